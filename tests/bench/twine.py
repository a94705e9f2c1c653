"""Plays random stories in the real Harlowe and SugarCube, and follows each play in the imported book.

    python tests/bench/twine.py [--stories 100] [--first 0] [--record] [--source CLONE]

It installs the engines from Twine's repository, or from a clone of it. `--record` saves the plays,
for the tests to follow.
"""

import json
import sys
import tempfile
import zlib
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.browser import launch_chromium
from support.twine_engines import TWINE, VERSIONS, installed, published, walk
from support.twine_replay import compared, summary
from support.twine_stories import random_story

RECORDED = Path(__file__).resolve().parents[1] / "importers" / "twine_plays.jsonl"
CLICKS = 20
# These notes say that the book may play otherwise.
WARNINGS = ("not translated", "Going back is translated only")


def plays(browser, formats, name, seeds):
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            page, twee = Path(folder, f"{seed}.html"), random_story(name, seed)
            page.write_text(published(formats, name, twee), "utf-8")
            yield seed, twee, summary(walk(browser, page, seed, CLICKS))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--source", default=TWINE)
    parser.add_argument("--stories", type=int, default=100)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--engine", choices=VERSIONS, action="append")
    parser.add_argument("--record", action="store_true")
    options, rows, silent = parser.parse_args(), [], 0
    seeds = range(options.first, options.first + options.stories)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        formats = installed(options.source, folder)
        browser = launch_chromium(playwright)
        for name in options.engine or VERSIONS:
            counts = Counter(dict.fromkeys(("pages", "the same", "different, with a note", "different"), 0))
            for seed, twee, steps in plays(browser, formats, name, seeds):
                difference, notes = compared(twee, steps)
                is_noted = any(warning in note for warning in WARNINGS for note in notes)
                verdict = "different" + ", with a note" * is_noted if difference else "the same"
                counts.update({verdict: 1, "pages": len(steps)})
                if difference:
                    print(f"{name} {seed} is {verdict}: {difference}", flush=True)
                else:
                    rows.append([name, seed, zlib.crc32(twee.encode()), steps])
            print(f"{name} {VERSIONS[name]}:", "; ".join(f"{count} {what}" for what, count in counts.items()))
            silent += counts["different"]
    if options.record:
        RECORDED.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), "utf-8")
    return bool(silent)


if __name__ == "__main__":
    sys.exit(main())
