"""The page's body, and the data that its player reads."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from turnto.editions.job import Job
from turnto.editions.left_to_right import with_left_to_right_marked
from turnto.editions.tables import with_tables_scrolling
from turnto.editions.web.outside import check_body
from turnto.editions.web.program import ProgramEncoder
from turnto.editions.web.sheet import encode_sheet
from turnto.model.program import Program, Stop
from turnto.wording.sheet import sheet_view
from turnto.wording.view import BookView
from turnto.wording.whole_book import PictureUrl, screen_pages, screen_text

FORMAT_VERSION = 1


def compact_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _endings(program: Program) -> list[tuple[str, str]]:
    """The paragraph and the label of each `{end}`."""
    placed = zip(program.code, program.origins, strict=True)
    stops = ((each, origin) for each, origin in placed if isinstance(each, Stop) and each.kind == "end")
    return sorted({(origin.paragraph or "", each.label) for each, origin in stops})


def policy_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def page_body(job: Job, view: BookView) -> str:
    sheet, words = sheet_view(job, view.sheet_title), job.language.tables["player"]
    body = job.theme.render(job.theme.templates(), "web.html", book=view, sheet=sheet, words=words)
    check_body(body, job.theme)
    body = with_tables_scrolling(body)
    return with_left_to_right_marked(body) if job.language.direction == "rtl" else body


def _frontispiece(job: Job, view: BookView, picture_url: PictureUrl) -> list[dict[str, Any]]:
    """As a page, so that the reader can look at a map again during play."""
    if not view.frontispiece:
        return []
    url = picture_url(job.compiled.book.settings.frontispiece)
    html = Markup('<figure><img src="{}" alt="{}"></figure>').format(url, view.frontispiece.alt)
    return [{"title": "", "anchor": "", "html": html, "placement": "front", "own": True}]


def book_data(job: Job, view: BookView, picture_url: PictureUrl) -> dict[str, Any]:
    """What player/decode.js reads, but for the pictures themselves."""
    book, program, settings = job.compiled.book, job.compiled.program, job.compiled.book.settings
    encoder = ProgramEncoder(program, screen_text(job, picture_url), job.numbers)
    sheet = encode_sheet(program, view.sheet_title, view.characters, encoder.expression)
    encoded = encoder.encode()
    encoded["texts"] = [with_tables_scrolling(each) for each in encoded["texts"]]
    rules = {key: value for key, value in encoded.items() if key != "texts"}
    # In the order of the source, the list would give the story away.
    in_order = job.in_printed_order
    return {
        "version": FORMAT_VERSION,
        "id": settings.identity,
        "edition": sha256(compact_json(rules).encode()).hexdigest()[:12],
        "slug": job.slug,
        "title": view.title,
        "subtitle": view.subtitle,
        "author": view.author,
        "series": view.series,
        "dedication": view.dedication,
        "credits": view.credits,
        "cover": {"url": picture_url(settings.cover), "alt": view.cover.alt} if view.cover else None,
        "undo": settings.undo,
        "paragraphs": [
            (each.id, job.numbers[each.id] if each.is_written else None, each.title) for each in in_order
        ],
        "endings": _endings(program),
        "fatal": sorted({rule.then for rule in job.compiled.facts.standing_rules if not rule.clock}),
        "pages": [
            {
                "title": page.title,
                "anchor": page.anchor,
                "html": with_tables_scrolling(page.html),
                "placement": source.placement,
                "own": not source.module,
            }
            for source, page in zip(book.printed_pages, screen_pages(job, picture_url), strict=True)
        ]
        + _frontispiece(job, view, picture_url),
        "sheet": sheet,
        "program": encoded,
        "words": job.language.tables["player"],
    }
