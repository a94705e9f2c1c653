"""The Word file, as a word processor finds it, and as turnto reads it back."""

import io
import re

import docx
import pytest

from support.books import ROOT, job_for, links_of, project_for, run_json, write_files
from support.ebooks import HOSTILE, Packed, find, write_everything
from support.synthetic import synthetic_book
from turnto.files.bundled import bundled_path
from turnto.wording.whole_book import book_view

DOCUMENT, STYLES = "word/document.xml", "word/styles.xml"
# From the sequences in ECMA-376's wml.xsd, cut down to what turnto might write.
ORDERS = {
    "p": "pPr",
    "r": "rPr",
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr spacing ind jc "
    "outlineLvl sectPr",
    "rPr": "rStyle rFonts b bCs i iCs caps strike color spacing sz szCs u vertAlign rtl lang",
    "style": "name basedOn next semiHidden qFormat pPr rPr tblPr tblStylePr",
    "pBdr": "top left bottom right",
    "tbl": "tblPr tblGrid tr",
    "tblPr": "tblStyle tblW jc tblBorders tblLayout tblCellMar tblLook",
    "tc": "tcPr",
    "tcPr": "tcW tcBorders shd",
    "tcBorders": "top left bottom right",
    "sectPr": "headerReference footerReference pgSz pgMar",
    "numbering": "abstractNum num",
    "lvl": "start numFmt pStyle lvlText lvlJc pPr",
}


@pytest.fixture(scope="module")
def word(tmp_path_factory):
    return Packed("docx", write_everything(tmp_path_factory.mktemp("everything")))


def in_style(word, name):
    paragraphs = docx.Document(io.BytesIO(word.content)).paragraphs
    return [each.text.replace("\xa0", " ").strip() for each in paragraphs if each.style.name == name]


def test_elements_are_in_the_schemas_order(word):
    for part in (DOCUMENT, STYLES, "word/numbering.xml"):
        for parent, names in ORDERS.items():
            order = names.split()
            for element in word.find(part, f"//w:{parent}"):
                tags = [child.tag.rpartition("}")[2] for child in element]
                places = [order.index(tag) if tag in order else len(order) for tag in tags]
                assert places == sorted(places), (parent, tags)
                assert len(order) == 1 or len(order) not in places, (parent, tags)
    assert (
        word.find(
            DOCUMENT, "//w:tc[not(*[last()][self::w:p])] | //w:tbl[following-sibling::*[1][self::w:tbl]]"
        )
        == []
    )


def test_whatever_is_named_exists(word):
    used = set(word.find(DOCUMENT, "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val"))
    assert used <= set(word.find(STYLES, "//@w:styleId"))
    assert set(word.find(DOCUMENT, "//w:numId/@w:val")) <= set(word.find("word/numbering.xml", "//@w:numId"))
    bookmarks = word.find(DOCUMENT, "//w:bookmarkStart/@w:name")
    assert set(word.find(DOCUMENT, "//@w:anchor")) <= set(bookmarks)
    assert all(re.fullmatch(r"[a-z]\w{,39}", name, re.ASCII) for name in bookmarks)
    ids = word.find(DOCUMENT, "//w:bookmarkStart/@w:id | //wp:docPr/@id")
    assert (len(set(ids)), len(set(bookmarks))) == (len(ids), len(bookmarks))


def test_text_is_in_named_styles(word):
    assert word.find(DOCUMENT, "//w:p[not(w:pPr/w:pStyle)] | //w:sz | //w:color | //w:rFonts") == []
    assert in_style(word, "Title") == ["Salt & <Smoke>"]
    assert in_style(word, "Author") == ["by A. Writer"]
    assert in_style(word, "Choice")[1] == "Wade: turn to 3."
    assert in_style(word, "Branch Choice") == ["Run: turn to 3.", "Rest: turn to 4."]
    assert in_style(word, "Foe") == ["Troll"]
    assert in_style(word, "Quote") == ["A quotation.\nIts second line."]
    assert in_style(word, "Preformatted") == ["two\n\tlines"]
    assert in_style(word, "Caption") == ["The harbour"]
    nested = word.find(DOCUMENT, "//w:r[w:t='and bold']/w:rPr")[0]
    assert find(nested, "w:rStyle/@w:val") == ["Strong"]
    assert find(nested, "w:i")


def test_headings_are_in_the_navigation_pane(word):
    headings = in_style(word, "Heading 1")
    assert headings[-3:] == ["Before", "The Adventure", "Notes"]
    assert in_style(word, "toc 1") == headings
    assert in_style(word, "Paragraph Number") == ["1", "2", "3", "4", "5"]
    assert word.find(STYLES, "//w:style[@w:styleId='ParagraphNumber']//w:outlineLvl/@w:val") == ["1"]


def test_each_numbered_list_counts_from_its_own_start(word):
    first, second, other = word.find(DOCUMENT, "//w:pPr[w:pStyle/@w:val='ListNumber']//w:numId/@w:val")[:3]
    starts = [
        word.find("word/numbering.xml", f"//w:num[@w:numId={each}]//w:startOverride/@w:val")
        for each in (first, second, other)
    ]
    assert starts == [["3"], ["3"], ["1"]]


def test_each_number_leads_to_its_paragraph(word):
    links = word.find(DOCUMENT, "//w:hyperlink[.//w:rStyle/@w:val='TurnTo']")
    assert len(links) > 8
    for link in links:
        target = f"//w:bookmarkStart[@w:name='{find(link, '@w:anchor')[0]}']/following-sibling::w:r[1]"
        assert word.find(DOCUMENT, f"string({target})") == find(link, "string(.)")


def test_boxes_can_be_ticked(word):
    assert word.find(
        DOCUMENT, "//w:p[w:pPr/w:pStyle/@w:val='ParagraphNumber'][.//w14:checkbox]//@w:name"
    ) == ["p1"]
    assert len(word.find(DOCUMENT, "//w:tc[contains(., 'On the last')]//w14:checkbox")) == 3


def test_properties_language_and_page_numbers(word):
    document = docx.Document(io.BytesIO(word.content))
    assert (document.core_properties.title, document.core_properties.author) == (
        "Salt & <Smoke>",
        "A. Writer",
    )
    assert word.find(STYLES, "//w:docDefaults//w:lang/@w:val") == ["en-US"]
    opening, rest = document.sections
    assert (rest.page_width.inches, rest.page_height.inches) == (8.5, 11)
    assert opening.footer.is_linked_to_previous
    assert "PAGE" in rest.footer._element.xml


def test_pictures_are_described_and_fit_the_page(word):
    alts = word.find(DOCUMENT, "//wp:docPr/@descr")
    assert alts == ["A lighthouse", "A dot", "A harbour", "A wall", "anchor"]
    shapes = docx.Document(io.BytesIO(word.content)).inline_shapes
    assert all(shape.width.inches <= 6.5 and shape.height.inches < 9 for shape in shapes)
    assert shapes[2].width / shapes[2].height == pytest.approx(3)


def test_text_stays_text(tmp_path):
    words = HOSTILE.replace("{", "\\{")
    word = Packed("docx", f"---\ntitle: '{HOSTILE}'\n---\n## 1\n\n{words} a\x01\x0b\ufffeb {{end}}", tmp_path)
    assert in_style(word, "Title") == [HOSTILE]
    assert in_style(word, "Body Text")[0].startswith(HOSTILE)


def test_a_table_too_wide_for_word_keeps_its_words(tmp_path):
    cells = [f"c{number}" for number in range(70)]
    word = Packed("docx", f"## 1\n\n|{'|'.join(cells)}|\n|{'-|' * 70}\n\nTHE END", tmp_path)
    assert len(word.find(DOCUMENT, "//w:tbl")) == 8
    assert [each for each in word.find(DOCUMENT, "//w:tbl//w:t/text()") if each != "c0"] == cells[1:]


BOOKS = {
    "everything": write_everything,
    "bundled": lambda folder: bundled_path("book"),
    "synthetic": lambda folder: synthetic_book(120),
    **{
        code: lambda folder, code=code: ROOT / f"tests/languages/{code}.md"
        for code in ("fr", "de", "it", "es", "pt")
    },
}


@pytest.mark.parametrize("name", BOOKS)
def test_it_reads_back_with_the_same_paragraphs_and_links(name, tmp_path):
    book = BOOKS[name](tmp_path)
    word, view = Packed("docx", book, tmp_path), book_view(job_for(book, tmp_path), str)
    printed = {str(each.number): set(re.findall(r'href="#p(\d+)"', each.html)) for each in view.paragraphs}
    path = write_files(tmp_path, {word.name: word.content}) / word.name
    status, imported = run_json("import", path, "-o", tmp_path / "again")
    assert (status, imported["paragraphs"], imported["findings"]) == (0, len(printed), [])
    for source in (path, tmp_path / "again"):
        assert {paragraph: set(links) for paragraph, links in links_of(source).items()} == printed
        assert project_for(source).compiled.book.settings.title == view.title


def test_a_sound_book_is_still_sound_when_read_back(tmp_path):
    word = Packed("docx", synthetic_book(50), tmp_path)
    status, report = run_json("check", write_files(tmp_path, {word.name: word.content}) / word.name)
    assert (status, report["findings"]) == (0, [])
