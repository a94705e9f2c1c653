"""The printed book as HTML and CSS, for a browser to lay out."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from turnto.browser.holding import Holding
from turnto.editions.left_to_right import with_left_to_right_marked
from turnto.editions.pictures import media_type
from turnto.editions.print import marks
from turnto.editions.print.editions import SCREEN, load_edition
from turnto.editions.print.geometry import page_css, page_scale
from turnto.editions.print.typography import capital_labels, mark_capitals, raise_headings, tie_row_labels
from turnto.editions.tables import with_tables_split
from turnto.editions.theme import Font, font_face
from turnto.preview.site import Asset
from turnto.wording.paper import Paper
from turnto.wording.sheet import sheet_view
from turnto.wording.view import BookView
from turnto.wording.voice import Voice
from turnto.wording.whole_book import book_view, paragraph_view

# The width of an A5 page's text, in ems of a wide table's letters.
_TABLE_ROOM = 38
_BODY = re.compile(r"(?s)<body[^>]*>(.*)</body>")
_CSS_URL = re.compile(r"""url\(\s*(["']?)([^"'():]+)\1\s*\)""")
_SHEET_CITATION = re.compile(r'(?s)(<a [^>]*class="sheet"[^>]*>.*?)</a>')


class _Printer:
    """What `is_to_keep` may be saved as a PDF, so its pictures lose whatever a camera wrote in them."""

    def __init__(self, holding: Holding, is_draft: bool, is_to_keep: bool) -> None:
        workspace, self._address = holding.workspace, holding.address
        self.job = job = replace(workspace.project.job(workspace.numbering[0]), is_draft=is_draft)
        self.edition = load_edition(job, SCREEN)
        self._fit = self.edition.picture_fit if is_to_keep else None
        self._capitals = capital_labels(job.compiled.program.sheet)
        self._templates = job.theme.templates()
        self._templates.filters["small_caps"] = partial(mark_capitals, labels=self._capitals)
        self._templates.filters["raise_headings"] = raise_headings

    def picture_url(self, name: str) -> str:
        file = self.job.folder.look(name)
        if not self._fit:
            return self._address(file)
        picture = self.job.services.prepared(file.read(), self._fit)
        return self._address(Asset(media_type(picture), picture))

    def part(self, book: BookView, part: str, template: str, **values: object) -> str:
        job = self.job
        html = job.theme.render(
            self._templates,
            f"print-{template}.html",
            book=book,
            part=part,
            side="right",
            lang=book.lang,
            say=partial(job.language.say, "print"),
            page_of=_page_of,
            edition=SCREEN,
            has_columns=False,
            has_spare_dice=False,
            has_dice=False,
            has_capitals=bool(self._capitals),
            **values,
        )
        body, capitals = _BODY.search(html), "" if self._capitals else " small-cap-scores"
        html = body[1] if body else html
        html = tie_row_labels(html if part == "sheet" else with_tables_split(html, _TABLE_ROOM))
        direction = ' dir="rtl"' if job.language.direction == "rtl" else ""
        html = with_left_to_right_marked(html) if direction else html
        return f'<div class="part part-{part}{capitals}"{direction}>{html}</div>'

    def css(self) -> str:
        theme = self.job.theme

        def served(found: re.Match[str]) -> str:
            file = theme.find(found[2].strip())
            return f"url({self._address(file)})" if file else found[0]

        files = ((font, theme.find(font.file) or theme.find(f"fonts/{font.file}")) for font in theme.fonts)
        faces = [font_face(font, self._address(file)) for font, file in files if file]
        signs = self._address(Asset("font/ttf", marks.marks_font()))
        faces += (font_face(Font(marks.FAMILY, "", weight), signs) for weight in (400, 700))
        styles = (each.text() for each in theme.cascade("print-sheet.css", "print.css"))
        return "".join(faces) + _CSS_URL.sub(served, "\n".join(styles))


def _page_of(anchor: str) -> Markup:
    """The frame fills it in once the pages are laid out."""
    return Markup('<span data-page-of="{}">00</span>').format(anchor)


def printed_paragraph(holding: Holding, paragraph: str) -> dict[str, Any]:
    printer = _Printer(holding, is_draft=True, is_to_keep=False)
    job = printer.job
    if not ((found := job.compiled.book.paragraphs.get(paragraph)) and found.is_written):
        return {}
    view = paragraph_view(job, Paper(Voice(job, printer.picture_url)), found)
    book = replace(book_view(job, printer.picture_url, with_paragraphs=False), paragraphs=(view,))
    html = printer.part(book, "paragraphs", "paragraphs", sheet=None)
    ids = {f"p{number}": each for each, number in job.numbers.items() if f'"#p{number}"' in html}
    return holding.with_assets(html=html, css=printer.css(), lang=book.lang, ids=ids)


def reading_copy(holding: Holding, is_draft: bool) -> dict[str, Any]:
    printer = _Printer(holding, is_draft, is_to_keep=True)
    job, edition = printer.job, printer.edition
    book = book_view(job, printer.picture_url)
    sheet = sheet_view(job, book.sheet_title)
    part = partial(printer.part, book, sheet=sheet)
    parts = [
        part("opening", "opening"),
        *(part("front", "pages", pages=(each,), squeeze=0) for each in book.front),
        *([part("sheet", "sheet", fillable=False, scale=page_scale(edition), spare=0)] if sheet else []),
        *(part("prologue", "pages", pages=(each,), squeeze=0) for each in book.prologue),
        part("paragraphs", "paragraphs"),
        *([part("back", "pages", pages=book.back, squeeze=0)] if book.back else []),
    ]
    on_page = Markup.escape(job.language.say("print", "on_page", page="\0")).replace("\0", _page_of("sheet"))
    return {
        "html": _SHEET_CITATION.sub(lambda found: f"{found[1]} {on_page}</a>", "".join(parts)),
        "css": printer.css() + page_css(edition, 0).replace(" !important", ""),
        "lang": book.lang,
        "title": book.title,
        "draft": job.draft_mark,
    }
