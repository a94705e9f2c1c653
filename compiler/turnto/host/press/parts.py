"""The book is laid out in parts, each starting a new page, and then bound.

A part whose text holds a page number is laid out again when that number changes. The long run of
paragraphs comes after everything that it can cite, so it is laid out once.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial

from weasyprint import Document, Page

from turnto.editions.job import Job
from turnto.editions.left_to_right import with_left_to_right_marked
from turnto.editions.print.dice import deal_dice, dice_needed
from turnto.editions.print.geometry import has_columns, page_scale
from turnto.editions.print.marks import FLICK_AGAIN
from turnto.editions.print.notes import notes_at_foot
from turnto.editions.print.plates import lift_plates, stray_plates
from turnto.editions.print.sizes import MILLIMETRES_PER_PIXEL
from turnto.editions.print.typography import (
    capital_labels,
    cite_sheet,
    mark_capitals,
    move_ties,
    raise_headings,
    tie_row_labels,
)
from turnto.host.press.facing import loans, making_way, page_numbers
from turnto.host.press.fetcher import picture_url
from turnto.host.press.internals import fullness, watching_pages
from turnto.host.press.margins import margin_views, side_of
from turnto.host.press.press import Press
from turnto.host.press.right_to_left import right_to_left
from turnto.host.press.wide_tables import with_tables_fitted
from turnto.records import record
from turnto.wording.sheet import sheet_view
from turnto.wording.view import PageView
from turnto.wording.whole_book import book_view

_ROUNDS = 8
_SHEET_SCALES = (1.0, 0.92, 0.84, 0.76, 0.68)
# A chapter whose last page is emptier than this is set tighter, in so many steps, if that saves the page.
_SPILL = 0.2
_SQUEEZES = (1, 2)
# From where dice are least missed to where they are most wanted.
_PARTS_WITH_DICE = ("plate", "front", "back", "prologue", "paragraphs")
_PARTS_OF_TEXT = ("front", "prologue", "paragraphs", "back")


@record
class _Part:
    name: str
    document: Document


class Binder:
    def __init__(self, job: Job, press: Press) -> None:
        self._job = job
        self._press = press
        self._book, self._plates = lift_plates(book_view(job, picture_url))
        if press.edition.is_interior:
            self._book = replace(self._book, cover=None)
        self._sheet = sheet_view(job, self._book.sheet_title)
        self._capitals = capital_labels(job.compiled.program.sheet)
        self._templates = job.theme.templates()
        self._templates.filters["small_caps"] = partial(mark_capitals, labels=self._capitals)
        self._templates.filters["raise_headings"] = raise_headings
        self._page_numbers: dict[str, int] = {}
        self._dice: dict[int, str] = {}
        self._plate_pages: set[Page] = set()

    def bind_sheet(self) -> bytes | None:
        return self._press.bind_form(self._fit_sheet(1)) if self._sheet else None

    def bind_book(self) -> bytes:
        for picture, reason, hint in stray_plates(self._job.compiled.book):
            message = f"The picture `{picture.path}` prints in the text, not as a plate, since {reason}."
            self._press.report.add("pdf-layout", "warning", picture.span, message, hint)
        dice = dice_needed(self._job.compiled.program)
        for _ in range(_ROUNDS):
            assumed = dict(self._page_numbers), self._dice, self._press.gutter
            parts = self._lay_out_parts()
            pages = [
                ("plate" if page in self._plate_pages else part.name, page)
                for part in parts
                for page in part.document.pages
            ]
            numbers = [
                number
                for wanted in _PARTS_WITH_DICE
                for number, (name, _) in enumerate(pages, 1)
                if name == wanted
            ]
            self._dice = deal_dice(numbers, dice)
            self._press.widen_gutter(len(pages))
            if assumed == (self._page_numbers, self._dice, self._press.gutter):
                break
        else:
            message = "The page numbers would not settle, so one that the book cites may be wrong."
            self._press.report.add("pdf-layout", "warning", None, message)
        views = margin_views(self._book, pages, self._dice)
        margins = self._lay_out("print-margins.html", "margins", 1, margins=tuple(views))
        of_text = [page for name, page in pages if name in _PARTS_OF_TEXT]
        return self._press.bind_book(parts[0].document, [page for _, page in pages], margins.pages, of_text)

    def _lay_out_parts(self) -> list[_Part]:
        parts = []
        start = 1
        for name, lay_out in self._plan():
            document = lay_out(start)
            parts.append(_Part(name, document))
            # Backwards, so that what runs over several pages is cited by its first.
            for number, page in reversed(list(enumerate(document.pages, start))):
                self._page_numbers.update(dict.fromkeys(page.anchors, number))
            start += len(document.pages)
        return parts

    def _plan(self) -> Iterator[tuple[str, Callable[[int], Document]]]:
        """Each part's name, and how to lay it out from a given page."""
        book = self._book
        yield "opening", partial(self._lay_out, "print-opening.html", "opening")
        for page in book.front:
            yield "front", partial(self._fit_pages, "front", (page,))
        if self._sheet:
            yield "sheet", self._fit_sheet
        for page in book.prologue:
            yield "prologue", partial(self._fit_pages, "prologue", (page,))
        yield "paragraphs", self._lay_out_paragraphs
        if book.back:
            yield "back", partial(self._fit_pages, "back", book.back)

    def _lay_out_paragraphs(self, start: int) -> Document:
        lay_out = partial(self._lay_out, "print-paragraphs.html", "paragraphs")
        if not (plates := self._plates):
            return lay_out(start)
        first = start + (start % 2 if plates[0].anchor == self._book.paragraphs[0].anchor else 0)
        with making_way(plates, first, {}):
            text = lay_out(first)
        if shares := loans(text.pages, plates, first):
            with making_way(plates, first, shares):
                text = lay_out(first, attempt=2)
        waiting, pages = {plate.anchor: plate for plate in plates}, list[Page]()
        lay_out_plate = partial(self._lay_out, "print-plate.html", "plate")
        for number, page in zip(page_numbers(text.pages, plates, first), text.pages, strict=True):
            if start + len(pages) < number:
                pages.append(copy(lay_out_plate(number - 1, plate=None).pages[0]))
            pages.append(page)
            for anchor in filter(waiting.__contains__, page.anchors):
                plate = lay_out_plate(number + 1, plate=waiting.pop(anchor)).pages
                self._plate_pages.update(plate)
                pages += plate
        for each in waiting.values():
            message = f"The plate of paragraph {each.number} is left out, since the theme gives it no anchor."
            hint = "in `print-paragraphs.html`, give each paragraph's `anchor` as an `id`."
            self._press.report.add("pdf-layout", "warning", None, message, hint)
        return text.copy(pages)

    def _fit_pages(self, part: str, pages: tuple[PageView, ...], start: int) -> Document:
        lay_out = partial(self._lay_out, "print-pages.html", part, start, pages=pages)
        document = lay_out(squeeze=0)
        if len(document.pages) > 1 and fullness(document.pages[-1]) < _SPILL:
            tighter = (lay_out(squeeze=squeeze) for squeeze in _SQUEEZES)
            return next((each for each in tighter if len(each.pages) < len(document.pages)), document)
        return document

    def _fit_sheet(self, start: int) -> Document:
        """The sheet at the largest scale that takes one page, told how much room it has to spare."""
        lay_out = partial(self._lay_out, "print-sheet.html", "sheet", start, fillable=self._press.fillable)
        scales = [round(scale * page_scale(self._press.edition), 3) for scale in _SHEET_SCALES]
        for scale in scales:
            document = lay_out(scale=scale, spare=0)
            if len(document.pages) == 1:
                anchors = document.pages[0].anchors
                if "sheet-end" not in anchors or "sheet-floor" not in anchors:
                    return document
                spare = (anchors["sheet-floor"][1] - anchors["sheet-end"][1]) * MILLIMETRES_PER_PIXEL
                filled = lay_out(scale=scale, spare=max(0, int(spare)))
                return filled if len(filled.pages) == 1 else document
        document = lay_out(scale=scales[0], spare=0)
        self._press.report.add(
            "pdf-layout",
            "warning",
            None,
            f"The sheet does not fit on one page, and takes {len(document.pages)}.",
            "put more in each row of `layout(…)`, or keep track of less.",
        )
        return document

    def _lay_out(self, template: str, part: str, start: int, attempt: int = 1, **values: object) -> Document:
        job = self._job
        html = job.theme.render(
            self._templates,
            template,
            book=self._book,
            sheet=self._sheet,
            part=part,
            side=side_of(start, job.language.direction),
            lang=self._book.lang or job.language.tag,
            say=partial(job.language.say, "print"),
            page_of=lambda anchor: self._page_numbers.get(anchor, 0),
            edition=self._press.edition.name,
            in_greys=self._press.is_grey,
            has_columns=has_columns(self._press.edition),
            has_spare_dice=any(FLICK_AGAIN in faces for faces in self._dice.values()),
            has_dice=bool(self._dice),
            has_capitals=bool(self._capitals),
            **values,
        )
        html = cite_sheet(html, self._page_numbers.get("sheet", 0), job.language)
        html = tie_row_labels(move_ties(html))
        is_from_right = job.language.direction == "rtl"
        html = right_to_left(html) if is_from_right else html
        if part not in ("sheet", "margins"):
            html = notes_at_foot(with_tables_fitted(html, self._press.lay_out))
        html = with_left_to_right_marked(html) if is_from_right else html
        task = "Numbering" if part == "margins" else "Laying out"
        with watching_pages(lambda index: job.progress(f"{task} page {start + index}")):
            return self._press.lay_out(html, attempt)
