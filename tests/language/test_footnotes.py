"""Footnotes, as people type them."""

import re

import pytest

from support.books import job_for, links_of, project_for, report_for, workspace_for, write_files
from turnto.wording.notes import NOTE
from turnto.wording.voice import unescaped
from turnto.wording.whole_book import book_view

END = "\n\n## 2\n\nTHE END\n"


def printed(book, folder):
    """Each paragraph's words, with each mark as ^1, and its notes."""
    found = {}
    for each in book_view(job_for(book, folder), str).paragraphs:
        notes = [unescaped(note["rest"].replace("</p><p>", " / ")) for note in NOTE.finditer(each.html)]
        words = NOTE.sub("", each.html).replace('<sup class="note-mark">', "^").replace("</p>", " ")
        found[each.id] = " ".join(unescaped(words).split()), notes
    return found


def codes(book):
    return [(each.code, each.span.line) for each in report_for(book).findings]


@pytest.mark.parametrize(
    "text",
    [
        "A groat.[^1] Turn to 2.\n\n[^1]: Four pence." + END,
        "A groat.[^1] Turn to 2.\n[^1]:Four\npence." + END,
        "[^1]: Four pence.\n\nA groat. [^1] Turn to 2." + END,
        "A groat.[^The Toll] Turn to 2.\n\n[^the toll] : Four pence." + END,
        "A groat.[^1] Turn to 2.\n\n---\n\n### Notes\n\n[^1]: Four pence." + END,
        f"A groat.[^1] Turn to 2.{END}\n[^1]: Four pence.",
        f"A groat.[^1] Turn to 2.{END}\n# Footnotes\n\n[^1]: Four pence.",
        f"A groat.[^1] Turn to 2.{END}\n## notes\n\n[^1]: Four pence.",
        "A groat.^[Four pence.] Turn to 2." + END,
    ],
)
def test_a_note_may_stand_anywhere(text, tmp_path):
    book = f"## 1\n\n{text}"
    assert printed(book, tmp_path) == {"1": ("A groat.^1 Turn to 2.", ["Four pence."]), "2": ("THE END", [])}
    assert codes(book) == []
    assert project_for(book).compiled.book.pages == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Turn to 2[^1].", "Turn to 2.^1"),
        ("Go to 2[^1].", "Go to 2.^1"),
        ("Run [2][^1].", "Run 2.^1"),
        ("Turn to [[2]][^1].", "Turn to 2.^1"),
        ("- [Run[^1]](#2)", "Run: turn to 2.^1"),
    ],
)
def test_a_mark_leaves_a_link_alone(text, words, tmp_path):
    book = f"## 1\n\n{text}\n\n[^1]: Fast.{END}"
    assert printed(book, tmp_path)["1"] == (words, ["Fast."])
    assert links_of(book) == {"1": ["2"], "2": []}


def test_labels_may_start_again_and_notes_are_numbered_as_printed(tmp_path):
    book = "## 2\n\nB[^1] C[^x] B[^1]\n\nTHE END[^2]\n\n[^1]: Bee.\n[^2]: Done.\n\n"
    book += "## 1\n\nA[^1] C[^x] Turn to 2.\n\n[^1]: Ay.\n\n    More.\n\n[^x]: Sea."
    assert printed(book, tmp_path) == {
        "1": ("A^1 C^2 Turn to 2.", ["Ay. / More.", "Sea."]),
        "2": ("B^3 C^4 B^3 THE END^5", ["Bee.", "Sea.", "Done."]),
    }


def test_notes_that_cite_each_other_are_printed_once(tmp_path):
    book = f"## 1\n\nA[^a] Turn to 2.\n\n[^a]: Ay.[^b]\n[^b]: Bee.[^a][^c]{END}"
    assert printed(book, tmp_path)["1"] == ("A^1^,^2 Turn to 2.", ["Ay.", "Bee.[^c]"])
    assert codes(book) == [("undefined-note", 6)]


def test_a_slip_is_reported_and_loses_no_words(tmp_path):
    book = f"## 1\n\nA groat.[^tol] Turn to 2.\n\n[^toll]: Four pence.{END}"
    assert printed(book, tmp_path)["1"] == ("A groat.[^tol] Turn to 2.^1", ["Four pence."])
    assert codes(book) == [("undefined-note", 3), ("unused-note", 5)]


def test_a_link_in_a_note_is_only_a_mention(tmp_path):
    book = "## 1\n\nA[^1] Turn to 2.\n\n[^1]: {}\n\n## 2\n\nTurn to 3.\n\n## 3\n\nTHE END"
    assert printed(book.format("See [[3]]."), tmp_path)["1"][1] == ["See\xa03."]
    assert codes(book.format("See [[3]].")) == []
    assert codes(book.format("Or turn to 3.")) == [("not-a-link", 5)]
    assert links_of(book.format("Or turn to 3."))["1"] == ["2"]
    assert codes(book.format("See [[9]].")) == [("broken-link", 5)]


def test_a_note_on_a_page_is_no_way_into_the_book():
    book = "# Foreword\n\nHello.[^1]\n\n[^1]: See [[2]].\n\n## 1\n\nTHE END" + END
    assert [code for code, _ in codes(book)] == ["unreachable"]


@pytest.mark.parametrize("rule", ["{gold += 1}", "{if gold} rich.", "[Done]{end}"])
def test_a_rule_in_a_note_is_an_error(rule):
    book = f'```rules\ngold = number("Gold")\n```\n## 1\n\nA[^1] Turn to 2.\n\n[^1]: {rule}{END}'
    assert codes(book) == [("bad-rule", 8)]


@pytest.mark.parametrize("name", ["footnotes.md", "notes.md"])
def test_a_file_of_notes_belongs_to_the_book(name, tmp_path):
    story = f"---\ntitle: Toll\n---\n## 1\n\nA[^1] Turn to 2.{END}"
    write_files(tmp_path, {"story.md": story, name: "# Notes\n\n[^1]: Ay.\n"})
    assert printed(tmp_path, None)["1"][1] == ["Ay."]
    assert (codes(tmp_path), project_for(tmp_path).compiled.book.settings.title) == ([], "Toll")


def test_private_notes_stay_private(tmp_path):
    write_files(tmp_path, {"story.md": f"## 1\n\nA[^1] Turn to 2.{END}", "notes.md": "Plans.\n\n[^1]: Ay."})
    assert {code for code, _ in codes(tmp_path)} == {"undefined-note", "withheld-file"}


def test_an_edit_to_a_note_reaches_the_paragraph_that_cites_it():
    book = f"## 1\n\nA[^1] Turn to 2.{END}\n"
    workspace = workspace_for(book)
    for note in ("[^1]: Apple.", "[^1]: Pear.", "", "[^2]: Plum.", "[^1]: Pear."):
        workspace.set_text("book.md", book + note)
        fresh = workspace_for(book + note)
        page = workspace.edition("html").files["index.html"]
        assert page == fresh.edition("html").files["index.html"]
        assert workspace.findings().findings == fresh.findings().findings
        assert set(re.findall(r"(?:Apple|Pear|Plum)\.", page.decode())) == set(note.split()[1:])
