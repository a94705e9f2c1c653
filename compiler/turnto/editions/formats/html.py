"""The playable page: one file that holds the book, its program and the player.

A theme supplies its body and styles; the head and the script are ours.
"""

from markupsafe import Markup

from turnto.editions.job import Job, Output
from turnto.editions.web.assets import Pictures, player_script, stylesheet, with_plain_drawings
from turnto.editions.web.colours import without_light_dark
from turnto.editions.web.draft import draft_label, draft_style
from turnto.editions.web.fonts import font_faces
from turnto.editions.web.marks import paragraph_marks
from turnto.editions.web.outside import incomplete_drawings
from turnto.editions.web.page import book_data, compact_json, page_body, policy_hash
from turnto.model.isbn import isbn_digits
from turnto.wording.view import BookView
from turnto.wording.whole_book import book_view

# The body comes last, so that nothing a template leaves open can turn the data into markup.
_PAGE = Markup("""<!doctype html>
<html lang="{lang}"{direction}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="turnto">
{about}<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="application/json" id="turnto-book">{data}</script>
<script type="module">{script}</script>
</head>
<body>
{body}
</body>
</html>
""")


def _about(view: BookView) -> Markup:
    """For search engines, and for the card that a shared link gets."""
    facts = {
        "author": view.author,
        "description": view.description,
        "dcterms.publisher": view.publisher,
        "dcterms.isPartOf": view.series,
        "dcterms.identifier": view.isbn and f"urn:isbn:{isbn_digits(view.isbn)}",
        "dcterms.rights": view.copyright,
    }
    return Markup().join(
        Markup('<meta name="{}" content="{}">\n').format(*each) for each in facts.items() if each[1]
    )


def render(job: Job) -> Output:
    pictures = Pictures(job)
    view = book_view(job, pictures.inline)
    body = draft_label(job) + with_plain_drawings(page_body(job, view))
    data = book_data(job, view, pictures.reference)
    data["pictures"] = pictures.missing_from(body)
    data["marks"] = sorted(paragraph_marks(job.compiled.book).items())
    # Only "</" and "<!" can end a script element or change how it is read.
    packed = compact_json(data).replace("</", "<\\/").replace("<!", "\\u003c!")
    css, script = draft_style(job) + without_light_dark(stylesheet(job)), player_script()
    prose = "".join([body, *data["program"]["texts"], *(page["html"] for page in data["pages"])])
    style = font_faces(job.theme, css, body + packed + css + script, prose) + css
    policy = (
        f"default-src 'none'; script-src {policy_hash(script)}; style-src {policy_hash(style)}; "
        "img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
    )
    page = _PAGE.format(
        lang=view.lang or job.language.tag,
        direction=Markup(' dir="rtl"' if job.language.direction == "rtl" else ""),
        title=view.title,
        about=_about(view),
        policy=Markup(policy),
        style=Markup(style),
        body=Markup(body),
        data=Markup(packed),
        script=Markup(script),
    )
    return Output({"index.html": page.encode()}, tuple(incomplete_drawings(pictures.files)))
