"""A whole book's text as HTML, as the editions ask for it."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markupsafe import Markup

from turnto.model.book import Page, Paragraph, Placement
from turnto.model.typography import with_dashes
from turnto.wording.edition import Edition
from turnto.wording.inserts import character_views, characters_page, score_page, sheet_title
from turnto.wording.numbered import NumberedBook
from turnto.wording.other_rules import other_rules_page
from turnto.wording.paper import Paper
from turnto.wording.screen import Screen
from turnto.wording.view import BookView, PageView, ParagraphView, PictureView, ScreenText
from turnto.wording.voice import Voice

PictureUrl = Callable[[str], str]


def book_view(job: NumberedBook, picture_url: PictureUrl, with_paragraphs: bool = True) -> BookView:
    voice = Voice(job, picture_url)
    paper, book, settings = Paper(voice), voice.book, voice.book.settings

    def pages(placement: Placement) -> tuple[PageView, ...]:
        return tuple(_page(paper, page) for page in book.printed_pages if page.placement == placement)

    written = (each for each in job.in_printed_order if with_paragraphs and each.is_written)
    paragraphs = tuple(paragraph_view(job, paper, each) for each in written)
    has_cover = settings.cover and settings.cover not in job.unusable_pictures
    # A notice that starts with its year lacks only the sign.
    notice = voice.curly(re.sub(r"(?i)^(?:\(c\) *|(?=[0-9]{4}))", "© ", settings.copyright))
    imprint = filter(
        None, (notice, voice.curly(settings.publisher), settings.isbn and f"ISBN {settings.isbn}")
    )
    return BookView(
        title=voice.curly(settings.title),
        subtitle=voice.curly(settings.subtitle),
        author=voice.curly(settings.author),
        lang=job.language.tag,
        credits=_markdown(voice, settings.credits) + Markup().join(map(Markup("<p>{}</p>").format, imprint)),
        cover=PictureView(picture_url(settings.cover), settings.cover_alt) if has_cover else None,
        frontispiece=_frontispiece(job, picture_url),
        front=(*pages("front"), *characters_page(voice), *other_rules_page(voice)),
        prologue=pages("prologue"),
        paragraphs=paragraphs,
        back=(*pages("back"), *score_page(voice)),
        characters=character_views(voice),
        sheet_title=sheet_title(voice),
        series=voice.curly(settings.series),
        publisher=voice.curly(settings.publisher),
        isbn=settings.isbn,
        copyright=notice,
        description=voice.curly(settings.description),
        dedication=_markdown(voice, settings.dedication),
    )


def _markdown(voice: Voice, typed: str) -> Markup:
    """A setting's words, with the quotation marks and dashes that the book's text gets."""
    options = {"html": False, "typographer": True, "quotes": voice.table["quotes"]}
    parser = MarkdownIt("commonmark", options).enable("smartquotes").disable(["image", "code"])
    tokens = parser.parse(typed)
    for token in (child for each in tokens for child in each.children or () if child.type == "text"):
        token.content = with_dashes(token.content)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def paragraph_view(job: NumberedBook, paper: Paper, paragraph: Paragraph) -> ParagraphView:
    return ParagraphView(
        id=paragraph.id,
        number=job.numbers[paragraph.id],
        anchor=f"p{job.numbers[paragraph.id]}",
        title=paragraph.title,
        has_box=paragraph.id in job.compiled.program.boxes,
        is_ending=paragraph.id in job.compiled.facts.endings,
        html=Markup(paper.numbered(paragraph)),
    )


def screen_text(job: NumberedBook, picture_url: PictureUrl) -> ScreenText:
    return Screen(Voice(job, picture_url)).text()


def screen_pages(job: NumberedBook, picture_url: PictureUrl) -> tuple[PageView, ...]:
    screen = Screen(Voice(job, picture_url))
    return tuple(_page(screen, page) for page in job.compiled.book.printed_pages)


def _frontispiece(job: NumberedBook, picture_url: PictureUrl) -> PictureView | None:
    settings = job.compiled.book.settings
    is_usable = settings.frontispiece and settings.frontispiece not in job.unusable_pictures
    url = picture_url(settings.frontispiece) if is_usable else ""
    return PictureView(url, settings.frontispiece_alt or settings.title) if url else None


def _page(edition: Edition, page: Page) -> PageView:
    return PageView(page.title, page.anchor, Markup(edition.page(page)))
