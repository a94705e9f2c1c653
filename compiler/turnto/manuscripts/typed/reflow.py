"""Joining wrapped lines into blocks, and mending words that were broken between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from turnto.manuscripts.typed.cues import cues, ends_sentence
from turnto.manuscripts.typed.lines import Line, Run
from turnto.manuscripts.typed.scores import is_scores

BULLET = re.compile(r"[•◦▪▫■□●○▸▹►▶‣⁃∙➢➤\uf071\uf076\uf0a7\uf0b7\uf0d8\uf0fc]\s*|[-*+·]\s+(?=[^-*+\s])")
LIST_NUMBER = re.compile(r"([0-9]{1,3})[.)]\s+")
_LETTERED = re.compile(r"\(?[a-hA-H]\)\s")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)([-\u2010\xad])$")
_BRACKETED = re.compile(r"\([0-9]+\)\.?")
_LEADER = re.compile(r"(?:\. ?){5}\s*[0-9]+$")
_WIDEST_WRAP = 160


class Reflow:
    def __init__(self, lines: Sequence[Line], may_be_wrapped: bool) -> None:
        lengths = sorted(len(line.text) for line in lines if len(line.text) > 20) or [0]
        self._width = lengths[len(lengths) * 4 // 5]
        broken = [b.apart for a, b in pairwise(lines) if not ends_sentence(a.text) and b.text[:1].islower()]
        share = 0.02 if may_be_wrapped else 0.2
        self._is_wrapped = self._width <= _WIDEST_WRAP and len(broken) > share * len(lines)
        self._is_double_spaced = sum(broken) > 0.8 * len(broken)
        self._may_be_wrapped = may_be_wrapped
        self._words = Counter(word for line in lines for word in _WORD.findall(line.text.lower()))
        halves = [_halves(a.text, b.text) for a, b in pairwise(lines)]
        self._words.subtract(half for pair in halves if pair for half in pair)
        self._is_hyphenated = any(pair and self._words["".join(pair)] > 0 for pair in halves)

    def blocks(self, lines: Sequence[Line]) -> Iterator[Line]:
        group: list[Line] = []
        for line in lines:
            if group and not self._continues(group, line):
                yield self._joined(group)
                group = []
            group.append(line)
        if group:
            yield self._joined(group)

    def _continues(self, group: list[Line], line: Line) -> bool:
        last = group[-1]
        before, text = last.text, line.text
        if not before or not text or last.table or line.table or (last.level, line.level) != (None, None):
            return False
        so_far = " ".join(each.text[-80:] for each in group[-2:])
        if len(cues().targets(f"{so_far} {text[:40]}")) > len(cues().targets(f"{so_far} | {text[:40]}")):
            return True
        if (is_scores(before) and len(group) == 1) or (is_scores(text) and not _is_mid_sentence(before)):
            return False
        if BULLET.match(text) or _LETTERED.match(text):
            return False
        if BULLET.fullmatch(before) or (not line.apart and _BRACKETED.fullmatch(text)):
            return True
        is_title = len(before) < 0.5 * self._width and len(group) == 1 and text.split()[0] == "by"
        # "Will you:", and then a choice on a line of its own.
        offers_choices = before[-1] == ":" and text[0].isupper() and cues().closes(text)
        if is_title or offers_choices or _LEADER.search(before):
            return False
        # A file that was converted from a PDF has such breaks, even if few of its lines are wrapped.
        if len(before) > 70 and _is_mid_sentence(before) and text[0].islower():
            return True
        is_open = not ends_sentence(before) or (before[-1] == ":" and text[0].islower())
        is_apart = line.apart and not line.starts_page and not self._is_double_spaced
        # Short lines with a figure in each are a list of wares, in a file that is not wrapped.
        is_listed = all(len(each) < 50 and re.search("[0-9]", each) for each in (before, text))
        may_run_on = self._may_be_wrapped and not is_apart and not is_listed
        if is_open and text[0].islower() and (self._is_wrapped or may_run_on):
            return not is_apart or len(before) > 0.6 * self._width
        if (
            is_apart
            or not self._is_wrapped
            or (LIST_NUMBER.match(text) and (not is_open or len(before) < 40))
        ):
            return False
        is_full = len(before) + 1 + len(text.split()[0]) > 0.85 * self._width
        if is_open:
            return is_full and not re.search(r"[0-9][)\]]?$", before) if cues().closes(before) else is_full
        is_indented = line.indent > last.indent + 1 and not BULLET.match(last.text) and not line.starts_page
        if not ends_sentence(text) and len(text) < 0.5 * self._width:
            return False
        return is_full and not is_indented and not cues().closes(before) and not cues().closes(text[:12])

    def _joined(self, group: list[Line]) -> Line:
        runs = list(group[0].runs)
        for last, line in pairwise(group):
            pair = _halves(last.text, line.text)
            if pair and runs[-1].text.endswith(last.text[-1]):
                hyphen = "-" if last.text[-1] == "-" and self._keeps_hyphen(*pair) else ""
                runs[-1] = replace(runs[-1], text=runs[-1].text[:-1] + hyphen)
            elif not re.search(r"\w[-–—]$", last.text[-2:]):
                runs.append(Run(" "))
            runs += line.runs
        return replace(group[0], runs=runs, bookmarks=[name for line in group for name in line.bookmarks])

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        """The book's own spelling elsewhere decides. Failing that, two whole words make a compound."""
        with_hyphen, without = self._words[f"{head}-{tail}"], self._words[head + tail]
        if with_hyphen > 0 or without > 0:
            return with_hyphen > without
        known = [len(half) > 2 and self._words[half] > 0 for half in (head, tail)]
        return all(known) if self._is_hyphenated else any(known)


def _is_mid_sentence(text: str) -> bool:
    return len(text) > 40 and text[-1].islower()


def _halves(before: str, after: str) -> tuple[str, str] | None:
    head = _BROKEN.search(before[-40:]) if before.endswith(("-", "\u2010", "\xad")) else None
    tail = head and _WORD.match(after)
    if head and tail and (after[0].islower() or head[1].isupper() or head[2] != "-"):
        return head[1].lower(), tail[0].lower()
    return None
