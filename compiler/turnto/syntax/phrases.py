"""Links and endings that are written as plain prose: "turn to 12", "THE END"."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from turnto.languages import Language
from turnto.model.book import Block, Inline, Link, Mark, NoteMark, Paragraph, Text
from turnto.syntax.digits import with_plain_digits
from turnto.syntax.positions import span_in

# In the string that stands for a run of inlines: emphasis, which a phrase may span; a link; anything else.
SEE_THROUGH, SOLID, LINK = "\x01", "\x02", "\x03"
GAP = rf"[\s{SEE_THROUGH}]"
ARROW = r"(?:[→⇒⟶⟹➔➜➝➞➡⮕►▶☞]\ufe0f?|[-–—=]>)"
# What may open just before a link's number: a tag, or a mark that closes again just after it.
_WRAPPING = r"""<[a-z][^<>]{0,24}>|["“«<{](?= ?[0-9]++ ?["”»>}])"""
# "Go to section 3 quickly", but not "section 3 of the map" or "number 10 Mill Lane".
_NOT_AN_ADDRESS = rf"{GAP}++(?!(?:of|d[aeiou]\w{{0,3}}|rue|via)\b|(?-i:[A-Z]))"
# From Hebrew on, but for Latin letters with accents, punctuation and signs.
_OTHER_SCRIPTS = (("\u0590", "\u1cff"), ("\u3040", "\ud7ff"))
_OTHER_SCRIPT = f"[{''.join(map('-'.join, _OTHER_SCRIPTS))}]"
_REACH = 56
# Unlike `[0-9]+`, this lets the regex engine skip quickly to a digit.
_DIGITS = re.compile("[0-9][0-9]*")
# A figure or an address follows these.
_NO_LINK_FOLLOWS = ("=", "= ", "+", "+ ", "](#")
_FULL_STOP = re.compile(r"[.!?]")
_SCORE_BEFORE = re.compile(r"\b[A-Z]\w+:? [0-9]+ ?$")


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of them, longest first. Grouping them by initial makes it quick to fail."""
    in_order = sorted(
        {each.strip() for each in phrases} - {""}, key=lambda each: (each[0].lower(), -len(each), each)
    )
    patterns = []
    for _, alike in groupby(in_order, lambda each: each[0].lower()):
        group = list(alike)
        words = [map(re.escape, re.split(r"\s+", each[1:])) for each in group]
        patterns.append(f"{re.escape(group[0][0])}(?:{'|'.join(f'{GAP}++'.join(each) for each in words)})")
    # A hyphen may be typed as a dash or a space, or have a line break after it.
    return re.sub("['’]", "['’]", "|".join(patterns)).replace(r"\-", r"[-‐‑–\s]{1,2}") or "(?!)"


class Phrases:
    """`endings` are the book's own, and so is the `noun` that it calls its paragraphs by.

    `foreign` are conditions in other languages, which may mean something else in this book's.
    """

    def __init__(
        self,
        languages: Sequence[Language],
        endings: Sequence[str] = (),
        noun: str = "",
        foreign: Collection[str] = (),
    ) -> None:
        def entries(*keys: str) -> list[str]:
            tables = [language.tables["reading"] for language in languages]
            return [phrase for table in tables for key in keys for phrase in table.get(key, ())]

        def listed(*keys: str) -> str:
            return any_of(entries(*keys))

        self.nouns = any_of([*entries("nouns"), *(entries("pages") if noun in entries("pages") else [noun])])
        self.pages, self.followers = listed("pages"), listed("followers")
        self.strong, self.weak = listed("links"), listed("weak_links")
        self.bare, self.before_figures = listed("bare_links"), listed("before_figures")
        self.prepositions = any_of(each.split()[-1] for each in entries("links") if " " in each.strip())
        self.first_words = any_of(each.split()[0] for each in entries("links", "weak_links") if each.strip())
        # Text with none of these has no strong link, which is quicker to see than by a pattern.
        self.stems = {re.split(r"[\s'’-]", each.strip().lower())[0] for each in entries("links")}
        self.endings, self.closings = listed("endings"), listed("closings")
        self.firm_closings, self.quests = listed("firm_closings"), listed("quests")
        self.manners, self.wishes = listed("manners"), listed("wishes")
        self.ending_labels, self.restarts = listed("ending_labels"), listed("restarts")
        self.own_endings = any_of(re.sub(r"^\W+|\W+$", "", each) for each in endings)
        conditions = any_of(each for each in entries("conditions") if each not in foreign)
        self.condition = re.compile(rf"\b(?:{conditions})\b", re.I)
        self.ending = re.compile(rf"\W*+(?:{self.endings}|{self.own_endings})\W*", re.I)

        adverbs = rf"(?:,?{GAP}++(?:{listed('adverbs')})){{1,2}}"
        interrupted = rf"(?:{self.first_words}){adverbs},?{GAP}++(?:{self.prepositions})"
        letters = set(self.strong + self.weak)
        self._is_other_script = any(low <= each <= high for each in letters for low, high in _OTHER_SCRIPTS)
        # Chinese has no spaces between words, and Hebrew and Arabic join "and" to the next.
        edge = rf"(?:\b|(?={_OTHER_SCRIPT}))" if self._is_other_script else r"\b"
        goes_on = rf"(?={_OTHER_SCRIPT})|" if self._is_other_script else ""
        lead = rf"{edge}(?:(?P<strong>{self.strong})|{self.weak}|{interrupted})"
        # "Turn to 12 if it is even, or to 13 if not", with or without its second "to".
        ifs = any_of(set(entries("conditions")) - {*entries("range_also"), *foreign})
        echo = (
            rf"(?P<echo>(?:\b(?:{self.followers})|[,;]){GAP}++(?:{self.prepositions})"
            rf"|, (?:{listed('range_also')})(?={GAP}++[0-9]++{GAP}++(?:{ifs})\b))"
        )
        before_number = (
            rf"(?::| ?…| [-–—] )?{GAP}*+(?P<noun>(?:{self.nouns}|[#§]){GAP}*+){{0,2}}"
            rf"(?:(?:[#§(\[]|{_WRAPPING}){GAP}*+){{0,2}}"
        )
        number = rf"(?P<number>[0-9]{{1,6}})(?:{goes_on}(?![^\W¹²³⁰-⁹]|[.,:][0-9]|%))"
        self.after_option = (
            rf"(?:{GAP}*+(?:$|[{SOLID}{LINK}.,;:!?()\]}}|/—–…”»\"¹²³⁰-⁹†‡،؛؟।。，、；！？）]|-\s|</?[a-z]|(?:{self.followers})\b)"
            rf"|[ {SEE_THROUGH}]*+\n{GAP}*+(?-i:[^a-zß-ÿ]))"
        )
        self._link = re.compile(
            rf"(?:{lead}|{echo}|(?P<arrow>{ARROW})){before_number}{number}"
            rf"(?(strong)|(?={self.after_option}|(?(noun){_NOT_AN_ADDRESS}|(?!))))",
            re.I,
        )
        self._lead_in = rf"{lead}{before_number}$"
        self._pointer = rf"(?:{lead}|{echo}|{ARROW}){before_number}$"

    @cached_property
    def lead_in(self) -> re.Pattern[str]:
        """Matches words that stop just short of a link's number. Slow to compile, and seldom needed."""
        return re.compile(self._lead_in, re.I)

    @cached_property
    def pointer(self) -> re.Pattern[str]:
        """Like `lead_in`, but for arrows and "or to" as well."""
        return re.compile(self._pointer, re.I)

    def linked_numbers(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the number of each link phrase is, in the string that stands for some inlines."""
        last, text = None, with_plain_digits(text) if self._is_other_script else text
        for found in at_numbers(self._link, text):
            start = found.start()
            if found["echo"] and (last is None or _FULL_STOP.search(text, last, start)):
                continue
            is_plain_arrow = found["arrow"] and SEE_THROUGH not in found[0]
            if is_plain_arrow and _SCORE_BEFORE.search(text[max(start - 30, 0) : start]):
                continue
            last = found.end()
            yield found.span("number")

    def find_links(self, inlines: Sequence[Inline]) -> list[Inline]:
        """The inlines, with the number of each link phrase made a `Link`."""
        return with_links(inlines, list(self.linked_numbers(flattened(inlines))))


def at_numbers(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches of a pattern that ends in a `number`. Most text is far from any, and is not searched."""
    done = 0
    for digits in _DIGITS.finditer(text):
        if not text.endswith(_NO_LINK_FOLLOWS, 0, digits.start()):
            found = pattern.search(text, max(done, digits.start() - _REACH), digits.end() + _REACH // 2)
            if found and found.span("number") == digits.span():
                yield found
        done = digits.end()


def with_links(inlines: Sequence[Inline], numbers: Sequence[tuple[int, int]]) -> list[Inline]:
    """The inlines, with a `Link` for each of these stretches of `flattened(inlines)`."""
    waiting = sorted(numbers, reverse=True)
    linked: list[Inline] = []
    offset = 0
    for inline in inlines:
        while waiting and isinstance(inline, Text) and waiting[-1][0] < offset + len(inline.text):
            start, end = (each - offset for each in waiting.pop())
            span, number = span_in(inline, start, end), with_plain_digits(inline.text[start:end])
            linked += [Text(inline.text[:start], inline.span), Link(number.lstrip("0") or "0", span)]
            inline, offset = Text(inline.text[end:], span.part(span.length, 1)), offset + end
        linked.append(inline)
        offset += len(_stand_in(inline))
    return [inline for inline in linked if not isinstance(inline, Text) or inline.text]


def with_links_in(blocks: tuple[Block, ...], numbers: Iterable[tuple[Block, int, int]]) -> tuple[Block, ...]:
    """`with_links`, for these blocks and all inside them."""
    own: dict[Block, list[tuple[int, int]]] = {}
    for block, start, end in numbers:
        own.setdefault(block, []).append((start, end))

    def linked(block: Block) -> Block:
        inlines = tuple(with_links(block.inlines, own.get(block, ())))
        return replace(block, inlines=inlines, children=tuple(map(linked, block.children)))

    return tuple(map(linked, blocks)) if own else blocks


def linked_at(paragraph: Paragraph, *numbers: tuple[Block, int, int]) -> Paragraph:
    return replace(paragraph, blocks=with_links_in(paragraph.blocks, numbers))


def flattened(inlines: Sequence[Inline]) -> str:
    return "".join(map(_stand_in, inlines))


def _stand_in(inline: Inline) -> str:
    if isinstance(inline, Text):
        return inline.text
    if isinstance(inline, Mark) and inline.tag != "a":
        return "\n" if inline.tag == "br" else SEE_THROUGH
    if isinstance(inline, NoteMark):
        return SEE_THROUGH
    return LINK if isinstance(inline, Link) else SOLID
