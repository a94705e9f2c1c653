"""Playing a story in the real Harlowe or SugarCube. The engines come from a copy of Twine, not from here."""

import html
import json
import random
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError

VERSIONS = {"Harlowe": "3.3.9", "SugarCube": "2.37.3"}
TWINE = "https://github.com/klembot/twinejs"
_COMMIT = "959f5ecf013260365df0a7a5f1c34eccac69a258"
_FORMATS = "public/story-formats"

# Both engines put off some of their work, so this waits until the page has stopped changing.
_LOOK = """async () => {
  const passage = () => [...document.querySelectorAll("tw-passage, #passages .passage")]
    .filter((each) => !each.closest(".transition-out, .passage-out")).pop();
  for (let seen, same = 0, turns = 0; same < 3 && turns < 150; turns++) {
    await new Promise((done) => setTimeout(done, 25));
    const now = passage();
    same = now && now === seen?.[0] && now.innerHTML === seen[1] ? same + 1 : 0;
    seen = [now, now?.innerHTML];
  }
  const page = passage(), copy = page.cloneNode(true), isNew = !page.wasSeen;
  page.wasSeen = true;
  const errors = [...copy.querySelectorAll("tw-error, .error-view")].map((each) => each.textContent);
  copy.querySelectorAll("tw-sidebar, tw-error, .error-view, .transition-out").forEach((x) => x.remove());
  copy.querySelectorAll("br").forEach((each) => each.replaceWith(" "));
  window.clickable = [...page.querySelectorAll("tw-link, .enchantment-link, a, button")]
    .filter((each) => !each.closest("tw-sidebar, tw-error, .error-view, .transition-out"));
  return { text: copy.textContent, links: clickable.map((each) => each.textContent.trim()), isNew, errors };
}"""


def installed(source, folder):
    """The story formats, in this empty folder. The commit's id vouches for their content."""
    steps = ["init"], ["fetch", "--depth=1", source, _COMMIT], ["restore", f"--source={_COMMIT}", _FORMATS]
    for command, *words in steps:
        subprocess.run(["git", command, "--quiet", *words], cwd=folder, check=True)
    return Path(folder, _FORMATS)


def published(formats, name, twee):
    """The page that Twine would publish. The first passage is the start."""
    script = (formats / f"{name.lower()}-{VERSIONS[name]}" / "format.js").read_text("utf-8")
    source = json.JSONDecoder().raw_decode(script, re.search(r'"source":\s*', script).end())[0]
    found = re.findall(r"^:: (.*?)(?: \[(.*)\])?\n((?s:.*?))(?=^::|\Z)", twee, re.M)
    passages = "".join(
        f'<tw-passagedata pid="{number}" name="{title}" tags="{tags}">'
        f"{html.escape(text.strip())}</tw-passagedata>"
        for number, (title, tags, text) in enumerate((each for each in found if each[0] != "StoryData"), 1)
    )
    data = (
        f'<tw-storydata name="Story" startnode="1" format="{name}" options="" hidden'
        f' ifid="00000000-0000-4000-8000-000000000000">{passages}</tw-storydata>'
    )
    return source.replace("{{STORY_NAME}}", "Story").replace("{{STORY_DATA}}", data)


def walk(browser, file, seed, clicks):
    """What the page showed at first, and after each random click. `clicked` is the link's words."""
    page, chance, steps = browser.new_page(), random.Random(seed), []
    try:
        page.goto(file.as_uri())
        steps.append(page.evaluate(_LOOK))
        while steps[-1]["links"] and len(steps) <= clicks:
            at = chance.randrange(len(steps[-1]["links"]))
            clicked = steps[-1]["links"][at]
            if clicked.startswith("Restart"):
                # Harlowe may refuse to restart, and show an error.
                with suppress(TimeoutError), page.expect_navigation(timeout=10_000):
                    page.evaluate("(at) => clickable[at].click()", at)
            else:
                page.evaluate("(at) => clickable[at].click()", at)
            steps.append({"clicked": clicked, **page.evaluate(_LOOK)})
    finally:
        page.close()
    return steps
