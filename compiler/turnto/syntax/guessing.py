"""Guessing a book's conventions. The book as a whole settles what a single line leaves in doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from turnto.cache import Cache
from turnto.languages import Language
from turnto.model.book import Settings
from turnto.model.conventions import HEADING_STYLES, Conventions
from turnto.syntax.chapters import chapter_headings
from turnto.syntax.headings import Heading, link_key, loose_key, read_heading
from turnto.syntax.pandoc_marks import LABEL
from turnto.syntax.phrases import LINK, Phrases
from turnto.syntax.scene_files import is_of_scenes, scene_headings
from turnto.syntax.source import SourceFile
from turnto.syntax.typed_lines import HEADING, UNMARKED_STYLES, TypedFile, mend_lines, unmarked_headings
from turnto.syntax.vocabulary import foreign_conditions, paragraph_noun

_Value = TypeVar("_Value")

SHORT_LINK = re.compile(
    r"(?<![\w\]\[!\\])\[ *+[*_]{0,2}[#§]?(?P<target>[^\W_](?:[\w-]{0,80}[^\W_])?)[*_]{0,2} *+\]"
    r"(?![({\]]|\[(?!\^))"
)
_ADDRESS = re.compile(r"\]\(\s*+<?(?:[^()#\s:]*+#|(?=[0-9]))([^()<>\"\n]{1,200})")
_BY_LABEL = re.compile(
    rf"\[(?P<words>[^\[\]\n]{{1,200}})\]{LABEL}|^\[[^\[\]\n]++\]: *+#(?P<defined>\S++)", re.M
)
_DOUBLE = re.compile(r"\[\[ *+#?([\w-]+)")
_NAMED = re.compile(r"\[\[[a-z][\w-]*+\]\]")
RULES_BLOCK = re.compile(r"(?:```|~~~)[ \t]*rules\b", re.I)
# One of these shows that the author writes rules. "{if you dare}" and "{laughs}" are words.
LIKE_A_RULE = re.compile(
    r"(?<![\\`])\{\s*+(?:(?i:end|else|may)\s*+:?(?:\}|$)|(?:paper|screen|if|elif)\s*+\}|(?i:end)\(|(?!width|height|(?<=[\])]\{)(?:lang|dir|style|title|target)=)[a-z_][\w.]*+(?:\(|\s*+[-+*/]?=)"
    r"|(?:may\s++if|else\s++if|if|elif|let)\s++(?:not\s++)?(?:\w++\s*+(?:[^\w\s,'’]|(?:and|or)\b)|\())"
)
# A book's `[12]` are links if they are at least one in this many of all its links.
_SHORT_LINK_SHARE = 10


class TypedLinks(NamedTuple):
    """The targets of links like `[words](#12)`; of all sure links; and of those like `[12]`."""

    addresses: list[str]
    in_full: list[str]
    short: list[str]


def typed_links(file: TypedFile, phrases: Phrases, cache: Cache) -> TypedLinks:
    # Any cut between blocks will do. One before each heading keeps the pieces few.
    prose = "\n".join(file.prose)
    found = [cache(_links_in, each, phrases) for each in prose.split("\n#" if file.marked[9:] else "\n\n")]
    return TypedLinks(*([target for each in found for target in each[kind]] for kind in range(3)))


def _links_in(prose: str, phrases: Phrases) -> TypedLinks:
    # A link such as `[[room2]]` is one mark, as it is to the parser. Its digits would each cost a search.
    words = _NAMED.sub(LINK, prose).replace("*", "").replace("_", "")
    in_prose = [link_key(words[start:end]) for start, end in phrases.linked_numbers(words)]
    if "[" not in prose:
        return TypedLinks([], in_prose, [])
    addresses = [link_key(unquote(each)) for each in _ADDRESS.findall(prose)]
    in_full = [*addresses, *in_prose, *map(link_key, _DOUBLE.findall(prose))]
    labels = [
        link_key(each["defined"] or each["label"] or each["words"]) for each in _BY_LABEL.finditer(prose)
    ]
    short = [link_key(found["target"]) for found in SHORT_LINK.finditer(prose)]
    return TypedLinks([*addresses, *labels], in_full, [*short, *filter(str.isdigit, labels)])


class Guess:
    """The `conventions`, but for `link_words`, which show only once the links are read.

    `files` have their unmarked headings found. Where each file is a paragraph, `scenes` has their headings.
    `has_rules` says that the book declares some, or names a rule set.
    """

    def __init__(
        self, sources: Sequence[SourceFile], settings: Settings, language: Language, cache: Cache
    ) -> None:
        self._pinned, self._styles, self._cache = settings.conventions, list[str](), cache
        text = "\n".join(source.text for source in sources)
        noun = self.settle("paragraph_word", cache(paragraph_noun, text))
        foreign = frozenset(() if settings.lang else foreign_conditions(text))
        self.phrases = phrases = cache(Phrases, (language,), settings.endings, noun, foreign)
        opened = [cache(mend_lines, source, phrases) for source in sources]
        self.files = [replace(each, lines=list(each.lines), headings=dict(each.headings)) for each in opened]
        self.links = [cache(typed_links, each, phrases, cache) for each in opened]
        links = TypedLinks(*([target for each in self.links for target in each[kind]] for kind in range(3)))
        self.has_rules = bool(settings.rules) or any(map(has_rules_block, opened))
        marked = [each for file in opened for each in file.marked]
        self._titled, self._bare_titles = set[str](), set[str]()
        starts = sum(read_heading(text, phrases).number == 1 for _, text in marked)
        self._chapters = chapter_headings(_headed_texts(opened), phrases) if starts > 1 else set()
        self._find_bare_titles(marked, {*links.in_full, *links.short})
        headings = [self.heading(text) for _, text in marked]
        self._find_unmarked_headings(opened, {*links.in_full, *links.short})
        keys = {key for each in headings for key in each.keys}
        keys |= {
            key
            for file in self.files
            for text, _ in file.headings.values()
            for key in self.heading(text).keys
        }
        resolved = sum(each in keys for each in links.short)
        levels = {level for (level, _), each in zip(marked, headings, strict=True) if each.is_paragraph}
        is_like_pandoc = resolved > len(links.in_full) / 2 and levels <= {1} and not self.has_rules
        tool = self.settle("written_for", "pangamebook" if is_like_pandoc else "turnto")
        self._find_titles(headings, links, tool, len(keys))
        self.scenes = self._scenes()
        is_common = resolved > 0 and resolved * _SHORT_LINK_SHARE >= len(links.in_full)
        guessed = Conventions(
            written_for=tool,
            headings=tuple(self._styles),
            paragraph_word=noun,
            square_brackets=tool != "turnto" or is_common,
            round_brackets=not self.has_rules,
            curly_brackets=self.has_rules or any(cache(_has_rule, each) for each in opened),
            worded_endings=not self.has_rules,
            typed_layout=not self.has_rules,
        )
        self.conventions = replace(guessed, **self._pinned)

    def is_pinned(self, name: str) -> bool:
        return name in self._pinned

    def settle(self, name: str, guessed: _Value) -> _Value:
        pinned: _Value = self._pinned.get(name, guessed)
        return pinned

    def heading(self, text: str) -> Heading:
        if text in self._chapters:
            return Heading(False, text)
        heading = read_heading(text, self.phrases, text in self._bare_titles)
        if heading.is_paragraph or heading.classes or title_key(heading) not in self._titled:
            return heading
        return Heading(True, heading.title, None, heading.name or title_key(heading), aliases=heading.aliases)

    def _has_style(self, style: str, seems_so: bool) -> bool:
        if has_it := style in self.settle("headings", (style,) if seems_so else ()):
            self._styles.append(style)
        return has_it

    def _find_bare_titles(self, marked: Sequence[tuple[int, str]], linked: set[str]) -> None:
        """`## 12 The Mill` is a paragraph where a 12 is wanted, but `### 2 Goblins` only heads a fight."""
        phrases = self.phrases
        if all(self.heading(text).is_paragraph or not re.search("[0-9]", text) for _, text in marked):
            return
        taken = {self.heading(text).number for _, text in marked} - {None}
        numbered = [
            (level, text, number)
            for level, text in marked
            if (number := read_heading(text, phrases, True).number) is not None
        ]
        usual = next(iter(Counter(level for level, *_ in numbered).most_common(1)), (0, 0))[0]
        alike = [(text, number) for level, text, number in numbered if level == usual]
        bare = [(text, number) for text, number in alike if self.heading(text).number is None]
        found = {number for _, number in bare}
        is_needed = bool(linked & set(map(str, found))) or (1 in found and len(found) > 1)
        is_the_style = self._has_style("number-and-title", len(bare) > len(taken) and is_needed)
        wanted = {text for text, _ in bare} if is_the_style else set()
        for at, (text, number) in enumerate(alike):
            below, above = alike[at - 1][1] if at else 0, alike[at + 1][1] if at + 1 < len(alike) else 0
            if taken and number not in taken and below < number < above:
                wanted.add(text)
        taken |= {number for text, number in alike if text in wanted}
        needed = {text for _, text, number in numbered if number not in taken and str(number) in linked}
        self._bare_titles = wanted | needed

    def _find_unmarked_headings(self, opened: Sequence[TypedFile], linked: set[str]) -> None:
        """Among headings of another style, a number is one only if a link would otherwise lead nowhere."""
        marked = (read_heading(text, self.phrases) for file in opened for _, text in file.marked)
        taken, may_be = {each.keys[0] for each in marked if each.keys}, len(self._bare_titles) < 2
        by_file = [self._cache(unmarked_headings, file, self.phrases) for file in opened]
        for style, name in enumerate(list(HEADING_STYLES)[:UNMARKED_STYLES]):
            found = [
                (file, *each) for file, own in zip(self.files, by_file, strict=True) for each in own[style]
            ]
            is_needed = style < 2 or len({number for *_, number in found} & (linked - taken)) > len(taken)
            is_common = len(found) > 2 * len(taken) and (style == 0 or len(found) > 1)
            is_the_style = self._has_style(name, may_be and is_needed and is_common)
            is_short_of_some = may_be and style < 2 and (bool(linked - taken) or not taken)
            for file, row, text, length, number in found:
                is_wanted = is_short_of_some and number not in taken and (number in linked or number == "1")
                if row not in file.headings and (is_the_style or is_wanted):
                    file.lines[row], file.headings[row] = file.prose[row], (text, length)
            taken |= {number for file, row, _, _, number in found if row in file.headings}

    def _find_titles(self, headings: Sequence[Heading], links: TypedLinks, tool: str, count: int) -> None:
        """The headings that start paragraphs, though they are only titles. `count` others already do."""
        titles = {title_key(each) for each in headings if not each.is_paragraph} - {""}
        named = (*links.addresses, *(links.short if tool == "magebook" else ())) if titles else ()
        titled = titles.intersection(map(loose_key, named))
        is_unnumbered = all(each.number is None for each in headings)
        if tool == "magebook":
            titled |= {title_key(each) for each in headings if each.name and not each.is_paragraph}
            self._titled = titled - _before_first_paragraph(headings)
        elif self._has_style("title", len(titled) >= max(count, 1) and not self.has_rules and is_unnumbered):
            self._titled = titled.union(_titles_over_links(self.files, self.phrases))

    def _scenes(self) -> dict[int, Heading]:
        keys = [
            {key for text in _heading_texts(file) for key in self.heading(text).keys}
            for file in (self.files if len(self.files) > 1 else ())
        ]
        is_linked_within = any(
            len(own) > 1 and own & set(self.links[at].in_full) for at, own in enumerate(keys)
        )
        headed = sum(map(bool, keys))
        seems_so = (
            bool(keys) and not self.has_rules and not is_linked_within and is_of_scenes(self.files, headed)
        )
        return scene_headings(self.files, headed, self.phrases) if self._has_style("file", seems_so) else {}


def title_key(heading: Heading) -> str:
    return loose_key(heading.name or heading.title)


def has_rules_block(file: TypedFile) -> bool:
    return any(RULES_BLOCK.search(line) for line in file.lines if "```" in line or "~~~" in line)


def _has_rule(file: TypedFile) -> bool:
    return bool(LIKE_A_RULE.search("\n".join(line for line in file.prose if "{" in line)))


def _headed_texts(files: Sequence[TypedFile]) -> list[tuple[str, str]]:
    """Each heading that has a `#`, and what stands under it."""
    prose = "\n".join(line for file in files for line in file.prose)
    pieces = re.split(r"(?m)^#{1,6}[ \t]++(.*)$", prose)
    return [(text.rstrip("# "), under) for text, under in zip(pieces[1::2], pieces[2::2], strict=True)]


def _heading_texts(file: TypedFile) -> list[str]:
    return [*(text for _, text in file.marked), *(text for text, _ in file.headings.values())]


def _before_first_paragraph(headings: Sequence[Heading]) -> set[str]:
    first = next((index for index, each in enumerate(headings) if each.is_paragraph), 0)
    return {title_key(each) for each in headings[:first]}


def _titles_over_links(files: Sequence[TypedFile], phrases: Phrases) -> Iterator[str]:
    """In a book with titles for paragraphs, these are paragraphs even if nothing leads to them."""
    current = ""
    for line in (line for file in files for line in file.prose):
        if heading := HEADING.fullmatch(line):
            current = title_key(read_heading(heading["text"].rstrip("# "), phrases))
        elif current and (_ADDRESS.search(line) or re.search(rf"\]{LABEL}", line)):
            yield current
