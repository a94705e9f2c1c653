"""What the studio makes is what the command line makes, and a book that it opens is only data."""

import re
from collections import Counter
from io import BytesIO
from zipfile import ZipFile

from PIL import Image
from playwright.sync_api import expect

from support.books import ROOT, run, run_json
from support.photographs import PRIVATE, photograph, saved
from support.studio import zipped
from support.word_files import PICTURE, docx, p
from turnto.host.books import open_book
from turnto.wording.whole_book import book_view

CHECK_ALL = """async (books) => {
  const address = document.querySelector("script").src.replace("main.js", "worker.js");
  const worker = new Worker(address, {type: "module", name: "working"});
  const call = (name, ...given) => new Promise((resolve) => {
    worker.onmessage = ({data}) => data.kind === "answer" && resolve(JSON.parse(data.answer[0]));
    worker.postMessage({name, given: [JSON.stringify(given), []]});
  });
  const answers = [];
  for (const text of books) {
    await call("set_files", {"book.md": text});
    answers.push(await call("proof"));
  }
  worker.terminate();
  return answers;
}"""
ATTACK = "top.postMessage('run', '*'); top.hacked = 1"
HOSTILE = f"""---
title: <img src=x onerror="{ATTACK}">
---

## 1. <script>{ATTACK}</script>

<img src=x onerror="{ATTACK}"> [a](javascript:top.hacked=1) [web](http://localhost:9/) ![x](x.svg)

Turn to [[<img src=x onerror=hacked=1>]]. Turn to 2.

## 2

<img src=x onerror=hacked=1> The end. {{end("<img src=x onerror=hacked=1>")}}
"""


def parts(content):
    """Pictures are encoded by other libraries, so each is given as its shape."""
    archive = ZipFile(BytesIO(content))
    return {
        name: Image.open(archive.open(name)).size if name.endswith((".png", ".jpg")) else archive.read(name)
        for name in archive.namelist()
        if not name.endswith("turnto.xml")
    }


def without_fonts(page):
    """They are packed by another zlib. The policy and the seal have hashes of them."""
    return re.sub(r"data:font/woff;base64,[^)]*|style-src '[^']*'|, seal 1, sha256 \w+", "", page.decode())


def test_findings_and_proofs_are_the_command_lines(author):
    cases = sorted((ROOT / "tests/cases").glob("*.md"))
    answers = author.page.evaluate(CHECK_ALL, [each.read_text("utf-8") for each in cases])
    assert len(cases) > 40
    for case, answer in zip(cases, answers, strict=True):
        native, found = run_json("check", case)[1], answer["result"]
        assert [(each["code"], each["message"]) for each in found["notes"]] == [
            (each["code"], each["message"]) for each in native["findings"]
        ], case.name
        assert found["claims"] == {each["claim"]: each["status"] for each in native["proofs"]}


def test_the_page_the_epub_and_the_word_file_are_the_command_lines(author, tmp_path):
    author.start("Best Kept Town")
    expect(author.standing).to_have_text("Proved")
    author.press("Publish")
    made = dict(author.download(f"Download: {each}") for each in ("The playable page", "EPUB", "Word"))
    ZipFile(BytesIO(author.download("Download: The source")[1])).extractall(tmp_path)
    assert run("build", tmp_path / "Best Kept Town", "--to", "html,epub,docx", "-o", tmp_path / "out")[0] == 0
    native = {each.name: each.read_bytes() for each in (tmp_path / "out").iterdir()}
    assert made.keys() == native.keys()
    assert without_fonts(made["index.html"]) == without_fonts(native["index.html"])
    for name in ("best-kept-town.epub", "best-kept-town.docx"):
        assert parts(made[name]) == parts(native[name])


def test_the_reading_copy_has_every_word_and_its_sheet_on_one_page(author):
    author.start("Best Kept Town")
    author.press("Publish")
    author.press("Lay out: A reading copy")
    expect(author.page.get_by_role("dialog")).to_contain_text(re.compile(r"\d+ pages"))
    copy = author.frame("The pages")
    expect(copy.locator(".pagedjs_page:has(#sheet)")).to_have_count(1)
    expect(copy.locator("h2.number")).to_have_count(50)
    assert copy.locator("body").evaluate(HIDDEN_WORDS) == []
    sheet = copy.locator(".pagedjs_page:has(#sheet)").get_attribute("data-page-number")
    assert set(copy.locator("[data-page-of=sheet]").all_inner_texts()) == {sheet}
    printed = Counter(
        re.findall(r"\w+", " ".join(copy.locator("section.paragraph").all_inner_texts()).lower())
    )
    assert Counter(re.findall(r"\w+", printed_words().lower())) - printed == Counter()


def printed_words():
    workspace = open_book(ROOT / "book")
    view = book_view(workspace.project.job(workspace.numbering[0]), str)
    return " ".join(re.sub(r"<[^>]*>", " ", each.html) for each in view.paragraphs)


HIDDEN_WORDS = """(body) => [...body.querySelectorAll(".pagedjs_page")].flatMap((page) => {
  const [edge, range] = [page.getBoundingClientRect(), new Range()];
  return [...page.querySelectorAll("section :is(p, li, h2, td)")].filter((each) => {
    range.selectNodeContents(each);
    return [...range.getClientRects()].some((box) => box.width && box.right > edge.right);
  }).map((each) => each.textContent);
})"""


def test_a_photograph_is_added_and_published_without_its_cameras_notes(author):
    author.bring("snap.md", "## start\n\nLook. Turn to [[sea]].\n\n## sea\n\nThe sea. {end}\n")
    author.go_to("start")
    notes = Image.Exif()
    notes[0x013B], notes[0x0112] = PRIVATE.decode(), 6
    picture = saved(photograph((2000, 1500)), "JPEG", exif=notes)
    with author.page.expect_file_chooser() as chooser:
        author.pick("Insert", "A picture")
    chooser.value.set_files({"name": "my snap (1).JPG", "mimeType": "image/jpeg", "buffer": picture})
    author.fill({"What it shows": "A [big] wave"}, "Insert")
    expect(author.frame("The game").get_by_alt_text("A [big] wave")).to_have_js_property("naturalWidth", 1500)
    author.press("Publish")
    archive = ZipFile(BytesIO(author.download("Download: EPUB")[1]))
    (content,) = (archive.read(each) for each in archive.namelist() if "/picture-" in each)
    assert PRIVATE in picture and PRIVATE not in content
    assert Image.open(BytesIO(content)).size == (1500, 2000)
    assert b"data:image/webp" in author.download("Download: The playable page")[1]
    front = Image.open(BytesIO(author.download("Download: The front cover")[1]))
    assert (front.format, front.size) == ("JPEG", (1600, 2560))
    assert "sea: 2" in author.text("_numbers.txt")


def test_a_word_file_is_opened_and_a_book_with_errors_is_a_draft(author):
    author.bring("Cave.docx", docx(p("1"), p("Turn to 2 or turn to 7."), p(PICTURE), p("2"), p("THE END")))
    expect(author.standing).to_contain_text("1 error")
    author.press("Publish")
    assert b"Draft" in author.download("Download: The playable page")[1]
    expect(author.page.get_by_role("dialog")).to_contain_text("marked as a draft")


def test_a_book_cannot_run_script(author):
    files = {
        "book.md": HOSTILE,
        "x.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="{ATTACK}"><script>{ATTACK}</script></svg>',
        "<img src=x onerror=hacked=1>.txt": "",
        "theme/web.html": f'<img src="data:," onerror="{ATTACK}"><div id="player"></div>',
        "theme/print-paragraphs.html": f'<body><p>Mine<img src="data:," onerror="{ATTACK}"></p></body>',
    }
    author.page.evaluate("addEventListener('message', ({data}) => data === 'run' && (window.hacked = 1))")
    author.bring("bad.zip", zipped(files))
    author.go_to("1")
    expect(author.frame("The game").locator("article")).to_contain_text("onerror")
    author.editor.get_by_text("2", exact=True).first.hover()
    expect(author.page.locator(".cm-tooltip")).to_contain_text("2. <img")
    author.tab("Print")
    expect(author.frame("The printed paragraph").locator("main")).to_have_text("Mine")
    expect(author.tab("Findings")).to_contain_text("Error")
    author.tab("Map")
    expect(author.frame("The map").locator("h1")).to_contain_text("<img")
    author.pick("Book", "Files and pictures")
    expect(author.page.get_by_role("dialog")).to_contain_text("<img")
    assert author.page.evaluate("window.hacked") is None
    assert author.page.locator("img, iframe:not([sandbox]), iframe[sandbox*=same-origin]").count() == 0
