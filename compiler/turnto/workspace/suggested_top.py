"""What suggested rules need at the top of the book: settings, pinned conventions and declarations."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict

from turnto.diagnostics import Span
from turnto.diagnostics.spans import span_at
from turnto.model.book import Book, Text, all_inlines
from turnto.suggest.marks import Mark, Rank
from turnto.suggest.records import Declaration, Suggestion
from turnto.suggest.system import System
from turnto.syntax.positions import span_in
from turnto.syntax.source import SourceFile
from turnto.workspace.settings import FRONT_MATTER, setting_keys

# These are guessed differently once a book has rules.
_CHANGED_BY_RULES = ("round_brackets", "worded_endings", "typed_layout")
_RULES_AT_THE_TOP = re.compile(r"\s*^```rules\n(?:(?!```).*\n)*(?=```$)", re.M)


class Top:
    """`source` is the file that has the settings, or would have."""

    def __init__(self, book: Book, source: SourceFile) -> None:
        self._book, self._source = book, source
        found = FRONT_MATTER.match(source.text) if setting_keys(source) else None
        self._has_settings = bool(found)
        self._in_settings = self._at(found.end("yaml") if found else 0)
        self._below = self._at(found.end() + 1 if found else 0)
        # Routines run in the order written, so a new one must follow those that are there.
        block = _RULES_AT_THE_TOP.match(source.text, found.end() if found else 0)
        self._last_rules = self._at(block.end()) if block else None
        self._is_first_rule = not book.has_rules

    def _at(self, offset: int) -> Span:
        return span_at(Span(self._source.name), self._source.text, offset, 0)

    def preparation(self, system: System, explains_rules: bool, has_state: bool) -> Suggestion:
        """Whatever else is written, this comes first: with it, the book reads and prints as it did."""
        rule_set = system.rule_set if has_state else ""
        settings, lines = self._book.settings, [f"rules: [{rule_set}]"] if rule_set else []
        lines += (
            ["rules_chapter: false"]
            if rule_set and explains_rules and "rules_chapter" not in settings.spans
            else []
        )
        lines += (
            ["reminders: false"]
            if has_state and self._is_first_rule and "reminders" not in settings.spans
            else []
        )
        pins, marks = list(self._pins() if has_state else ()), set(self._escapes())
        for name, paragraph in system.named.items() if rule_set else ():
            heading = self._book.paragraphs[paragraph].span
            marks.add(Mark(heading.part(heading.length, 0).settled(), Rank.APPENDED, f" {{#{name}}}"))
        if pins and (span := settings.spans.get("conventions")):
            at = span._replace(length=0)
            is_inline = self._source.text.split("\n")[at.row - 1][at.column - 1] == "{"
            gap = ", " if is_inline else "\n" + " " * (at.column - 1)
            marks.add(Mark(at.part(is_inline, 0), Rank.BLOCK_BEFORE, "".join(each + gap for each in pins)))
        elif pins:
            lines += ["conventions:", *(f"  {each}" for each in pins)]
        text = "".join(f"{each}\n" for each in lines)
        if text:
            marks.add(
                Mark(self._in_settings, Rank.CLOSING, text if self._has_settings else f"---\n{text}---\n\n")
            )
        reason = (
            f"The book is written for `{rule_set}`." if rule_set else "The book should read as it does now."
        )
        return Suggestion("declare", self._in_settings, None, "", text, reason, "", frozenset(marks))

    def _pins(self) -> Iterator[str]:
        pinned = self._book.settings.conventions
        for name, value in asdict(self._book.conventions).items() if self._is_first_rule else ():
            is_own = name in ("headings", "link_words", "written_for") and value not in ((), "turnto")
            if name not in pinned and (is_own or name in _CHANGED_BY_RULES):
                yield f"{name}: {json.dumps(value, ensure_ascii=False)}"

    def _escapes(self) -> Iterator[Mark]:
        """Curly brackets that were text would become rules."""
        own = (each for each in self._book.parts if not getattr(each, "module", ""))
        for part in own if not self._book.conventions.curly_brackets else ():
            for text in (each for each in all_inlines(part.blocks) if isinstance(each, Text) and each.span):
                for at in (at for at, letter in enumerate(text.text) if letter == "{"):
                    span = span_in(text, at, at + 1)
                    if (
                        span.section
                        and span.section.text.split("\n")[span.row - 1][span.column - 2 : span.column]
                        != "\\{"
                    ):
                        yield Mark(span.settled()._replace(length=0), Rank.OPENING, "\\", 1)

    def declaration(self, declared: Declaration, turn: int, doubt: str) -> Suggestion:
        marks = {Mark(self._last_rules or self._below, Rank.BLOCK_AFTER, f"{declared.line}\n", turn)}
        if not self._last_rules:
            opening, closing = ("\n```rules\n", "```\n") if self._has_settings else ("```rules\n", "```\n\n")
            marks |= {Mark(self._below, Rank.APPENDED, opening), Mark(self._below, Rank.SPLIT, closing)}
        return Suggestion(
            "declare",
            self._last_rules or self._below,
            None,
            "",
            declared.line,
            declared.reason,
            doubt,
            frozenset(marks),
            frozenset({declared}),
        )
