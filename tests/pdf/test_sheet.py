import io

import pytest
from pypdf import PdfReader

from support.books import job_for
from support.printed import print_book
from turnto.editions.formats.sheet import render as render_fillable_sheet
from turnto.wording.sheet import Entry, sheet_view


def book(rules, settings=""):
    return (
        f"---\ntitle: T\n{settings}\n---\n\n```rules\n{rules}\n```\n\n## 1\n\nTurn to 2.\n\n## 2\n\nTHE END\n"
    )


RAMPAGE = """---
title: T
theme: rampage
rules: [rampage]
---

## 1

{tick(time)} Turn to 1.

## 13 {#death}

THE END

## 50 {#time-up}

THE END
"""


@pytest.fixture
def rows(tmp_path):
    return lambda rules: sheet_view(job_for(book(rules), tmp_path), "Sheet").rows


def labels(rows):
    return [[box.label for box in row] for row in rows]


def test_a_book_with_no_state_has_no_sheet(tmp_path):
    printed = print_book("## 1\n\nTurn to 2.\n\n## 2\n\nTHE END\n", tmp_path)
    assert "sheet" not in printed.reader.named_destinations
    assert len(printed.pages) == 3
    assert render_fillable_sheet(printed.job).files == {}


def test_the_fillable_sheet_has_a_field_for_each_blank(tmp_path):
    rules = (
        'gold = number("Gold")\nrope = item("Rope", start=1)\nkey = item("Key")\nlayout("Log", [rope, key])'
    )
    output = render_fillable_sheet(job_for(book(rules), tmp_path))
    reader = PdfReader(io.BytesIO(output.files["t-sheet.pdf"]))
    assert (len(reader.pages), output.findings) == (1, ())
    fields = {field["/TU"]: field["/V"] for field in reader.get_fields().values()}
    assert fields == {"Gold": "", "Key": "/Off", "Rope": "/on", "Notes": ""}


def test_the_layout_is_kept_and_what_it_leaves_out_follows(rows):
    found = rows(
        'a = number("A")\nb = number("B")\nc = number("C")\nd = number("D")\nkey = item("Key")\n'
        'layout("Log", [c, a], [d])'
    )
    assert labels(found) == [["C", "A"], ["D"], ["B"], ["Possessions"]]


def test_a_number_shares_a_box_with_the_number_that_caps_it(rows):
    ((box,),) = rows(
        'top = number("First Life", start=roll("2d6+12"))\nlife = number("Life", start=top, max=top)'
    )
    assert (box.label, box.columns, box.note.split()) == ("Life", ("Starting", "Now"), ["Roll", "2d6+12."])


def test_a_number_says_where_it_starts_and_what_happens_at_its_limits(rows):
    ((box,),) = rows('life = number("Life", start=5, max=9)\nwhen(life < 1, then=[[2]])')
    assert " ".join(box.note.split()) == "Start at 5. At most 9. On reaching 0, turn to 2."


def test_items_get_blank_lines(rows):
    ((few,),) = rows('rope = item("Rope", start=1)\nkey = item("Key")')
    assert (few.entries, few.lines) == ((Entry("Rope"),), 4)
    ((many,),) = rows(
        'rope = item("Rope", start=1)\n' + "\n".join(f'i{n} = item("Thing {n}")' for n in range(15))
    )
    assert (many.entries, many.lines) == ((Entry("Rope"),), 16)


def test_a_hidden_codeword_has_a_line_but_is_not_named(rows):
    ((box,),) = rows('a = flag("Sworn")\nb = flag("Traitor", hidden=True)')
    assert (box.entries, box.lines) == ((Entry("Sworn"),), 1)


def test_a_number_that_is_not_printed_has_no_box(rows):
    ((box,),) = rows('a = number("Gold", hidden=True)\nb = number("Bites", printed=False)')
    assert box.label == "Gold"


def test_the_rampage_sheet_has_all_that_its_rules_ask_for_on_one_page(tmp_path):
    printed = print_book(RAMPAGE, tmp_path)
    assert printed.findings == ()
    assert printed.page_of("p1") == printed.page_of("sheet") + 1
    for label in ("name", "race", "sex", "smarts", "weapon", "boulder", "chaos points", "rampage points"):
        assert label in printed.sheet
    assert printed.sheet.count("strengf") == printed.sheet.count("hurt") == 5
    assert f"Rampage Sheet on page {printed.page_of('sheet')}" in printed.text
    boxes = {box.label: box for row in sheet_view(printed.job, "").rows for box in row}
    assert [boxes[f"Sack {number}"].lines for number in (1, 2, 3)] == [6, 6, 6]
    assert [entry.spare for entry in boxes["Time Boxes"].entries] == [False] * 5 + [True] * 5


def test_a_sheet_too_long_for_a_page_runs_on_with_a_warning(tmp_path):
    printed = print_book(book("\n".join(f'n{n} = number("Score{n}x")' for n in range(64))), tmp_path)
    assert ["does not fit" in finding.message for finding in printed.findings] == [True]
    assert [n for n in range(64) if printed.text.count(f"SCORE{n}X") != 1] == []
