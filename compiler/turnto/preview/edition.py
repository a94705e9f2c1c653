"""The book as the preview's page loads it.

It is the built page's data and styles, without what makes that page slow to make: fonts are not cut down,
pictures are not packed in, and there is no second copy of the text for readers without JavaScript.
"""

import json

from turnto.editions.pictures import media_type
from turnto.editions.theme import font_face
from turnto.editions.web.assets import stylesheet
from turnto.editions.web.colours import without_light_dark
from turnto.editions.web.fonts import used_fonts
from turnto.editions.web.page import book_data, page_body
from turnto.files import File
from turnto.model.book import PICTURE_SUFFIXES
from turnto.preview.outline import outline_json, state_json
from turnto.preview.site import Asset, Edition
from turnto.wording.whole_book import book_view
from turnto.workspace.workspace import Workspace


def live_edition(workspace: Workspace) -> Edition:
    """Raises `BookError` if the theme is at fault."""
    job = workspace.project.job(workspace.numbering[0])
    assets: dict[str, Asset] = {}

    def served(asset: Asset) -> str:
        assets[asset.url] = asset
        return asset.url

    def picture_url(name: str) -> str:
        return served(job.cache(asset_of, job.folder.look(name)))

    # Outside <noscript> the bundled template has only the player, but the author's may show anything.
    has_template = bool(job.theme.own and job.theme.own.find("web.html"))
    view = book_view(job, picture_url, with_paragraphs=has_template)
    body = page_body(job, view) if has_template else ""
    css = without_light_dark(stylesheet(job))
    faces = "".join(
        font_face(font, served(job.cache(asset_of, file))) for font, file in used_fonts(job.theme, css)
    )
    data = {
        "book": {**book_data(job, view, picture_url), "pictures": []},
        "body": body,
        "style": served(Asset("text/css; charset=utf-8", (faces + css).encode())),
        "lang": view.lang or job.language.tag,
        "dir": job.language.direction,
        "outline": outline_json(workspace.project),
        "state": state_json(job.compiled.program),
    }
    return Edition(
        served(Asset("application/json", json.dumps(data, separators=(",", ":")).encode())), assets
    )


def asset_of(file: File) -> Asset:
    content = file.read()
    return Asset(
        media_type(content) if file.suffix in PICTURE_SUFFIXES else "application/octet-stream", content
    )
