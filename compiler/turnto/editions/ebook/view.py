"""The printed wording, with its pictures converted."""

import re
from dataclasses import replace

from markupsafe import Markup, escape

from turnto.editions.ebook.markup import xml_text
from turnto.editions.ebook.pictures import Pictures
from turnto.editions.job import Job
from turnto.wording.view import BookView
from turnto.wording.whole_book import book_view

_NOTES_WITH_NUMBERS = ("at", "at_or_below", "at_or_above", "last_box")


def ebook_view(job: Job, pictures: Pictures) -> BookView:
    """It always has a title, and no cover that cannot be drawn."""
    book = book_view(job, pictures.url)
    cover = book.cover if book.cover and book.cover.url else None
    title, subtitle, author = (xml_text(each).strip() for each in (book.title, book.subtitle, book.author))
    return replace(book, title=title or job.slug, subtitle=subtitle, author=author, cover=cover)


def linked_note(job: Job, note: str) -> Markup:
    """A note on the sheet, with a link on each number that the reader is told to turn to."""
    html = str(escape(note))
    for key in _NOTES_WITH_NUMBERS:
        before, _, after = re.escape(escape(job.language.tables["print"][key])).partition(r"\{number\}")
        pattern = f"({before})([0-9]+)(?![0-9<])(?={after})".replace(r"\{value\}", "−?[0-9]+")
        html = re.sub(pattern, r'\1<a class="turn" href="#p\2">\2</a>', html)
    return Markup(html)
