"""What all wording shares: the language's phrases, numbers and labels as HTML, and joining clauses."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from html import escape, unescape

from turnto.model.book import Page, Paragraph, Rule, Text, all_inlines
from turnto.model.sheet import Clock, Container, Declared, Item, Number, Slot
from turnto.records import record
from turnto.states.far_limits import Limit, far_limits
from turnto.syntax.phrases import Phrases
from turnto.wording.grammar import filled
from turnto.wording.numbered import NumberedBook

NO_BREAK = "\xa0"
_FIRST_LETTER = re.compile(r"^((?:<[^>]*>|&\w+;|[\s“‘«„‚»¿¡(])*)(\w+)")
_JOINT_REACH = 60
_TAG = re.compile(r"<[^>]*>")
_STOPS = re.compile(r"[.!?…؟۔।。！？][”’»“‘«)」\s]*$")


@record
class Clause:
    """HTML. A clause can be joined to others; `whole` sentences, from a docstring, have their own stops."""

    html: str
    whole: bool = False


class Voice:
    def __init__(self, job: NumberedBook, picture_url: Callable[[str], str]) -> None:
        self.job, self.picture_url = job, picture_url
        self.book, self.facts, self.program = job.compiled.book, job.compiled.facts, job.compiled.program
        self.table = job.language.tables["wording"]
        self.phrases = Phrases([job.language])

    def is_as_typed(self, rule: Rule) -> bool:
        """With `reminders: false`, nothing is done to the author's own words for a rule."""
        return rule.words is not None and not self.book.settings.reminders

    def say(self, key: str, /, **html: object) -> str:
        return self.filled(self.table[key], html)

    def filled(self, template: str, html: Mapping[str, object]) -> str:
        values = {name: str(value) for name, value in html.items()}
        values |= {name.capitalize(): capitalised(value) for name, value in values.items()}
        return filled(template, values, self.table["contractions"])

    def after(self, opening: str, clause: str, is_prose: bool = False) -> str:
        """A clause after "if…" or "otherwise". Unlike a command, the author's prose cannot be reordered."""
        if not is_prose and opening == self.say("otherwise"):
            return self.say("otherwise_command", clause=clause)
        return self.say("if_prose" if is_prose else "if_command", condition=opening, clause=clause)

    def starts_with(self, words: str, kind: str) -> bool:
        """Whether the first word is in one of the language's lists. An elided one, such as "l’", counts."""
        first = words.partition(" ")[0].lower().replace("'", "’")
        return first in self.table[kind] or "".join(first.partition("’")[:2]) in self.table[kind]

    def tied(self, words: str) -> str:
        """Plain text, with no place for a line to break inside the language's spaced punctuation."""
        for mark in self.table["tied_before"]:
            words = words.replace(f" {mark}", NO_BREAK + mark)
        for mark in self.table["tied_after"]:
            words = words.replace(f"{mark} ", mark + NO_BREAK)
        return words

    def in_quotes(self, html: str) -> str:
        return text(self.table["quotes"][0]) + html + text(self.table["quotes"][1])

    def counted(self, number: int) -> str:
        words = self.table["counting"]
        return text(words[number]) if 0 <= number < len(words) else figure(number)

    def number(self, paragraph: str | None, attributes: str = "") -> str:
        number = self.job.numbers.get(paragraph or "")
        if number is None:
            return '<b class="missing">??</b>'
        if not self.book.paragraphs[paragraph or ""].is_written:
            return self.say("the_end")
        return f'<a class="turn" href="#p{number}"{attributes}>{number}</a>'

    def turn_to(self, paragraph: str | None, key: str = "turn_to") -> str:
        return self.filled(self.table[key].replace(" ", NO_BREAK), {"number": self.number(paragraph)})

    def lead_in(self, html: str) -> int | None:
        """Where the "turn to" with which `html` ends begins, if it has one."""
        tail = html[-120:]
        masked = re.sub(r"<[^>]*>", lambda tag: "\x01" * len(tag[0]), tail)
        found = self.phrases.lead_in.search(masked)
        return len(html) - len(tail) + found.start() if found else None

    def before_number(self, html: str) -> str:
        """With no place for a line to break in the "turn to" that ends it, or after."""
        start = self.lead_in(html)
        if start is None or "<a" in html[start:] or "<span" in html[start:]:
            return re.sub(r" ((?:<\w+>)*)$", NO_BREAK + r"\1", html)
        return html[:start] + html[start:].replace(" ", NO_BREAK)

    def curly(self, words: str) -> str:
        """Plain text that did not pass through Markdown, with the language's quotation marks."""
        double_open, double_close, single_open, single_close = self.table["quotes"]
        words = re.sub(
            r"(?<![^\s(\[—–\"])'(?=\w[^']*'(?!\w))([^']*)'",
            lambda found: single_open + found[1] + single_close,
            words,
        )
        words = re.sub(r'(?<![^\s(\[—–])"(?=\S)', lambda _: double_open, words)
        return self.tied(words.replace('"', double_close).replace("'", "’"))

    def quoted(self, words: str) -> str:
        return text(self.curly(words))

    def without_joint(self, words: str) -> str:
        """Without the comma, colon, "and" or "so" that was to lead on to a rule."""
        joints = "|".join(map(re.escape, self.table["joints"])) or "(?!)"
        pattern = re.compile(rf"(?:\s*(?:[,:—]|(?<!&amp)(?<!&[lg]t);)|\s+(?:{joints})\b)+\s*$")
        found = pattern.search(words, max(len(words) - _JOINT_REACH, 0))
        return words[: found.start()] if found else words

    @cached_property
    def explained(self) -> set[Container]:
        """The containers that an ordinary page speaks of, so that their rules need no repeating."""
        prose = _prose_of(self.book.pages)
        return {each for each in self.program.sheet.all(Container) if self.curly(each.label) in prose}

    @cached_property
    def far_limits(self) -> frozenset[Limit]:
        """Those that need no reminder at each change. The sheet states any that a play can come to."""
        far = far_limits(self.program)
        return far.never | far.seldom

    def label(self, declared: Declared, words: str = "") -> str:
        return f'<span class="score">{self.quoted(words or declared.label)}</span>'

    @cached_property
    def _score_labels(self) -> re.Pattern[str]:
        scores = [each for each in self.program.sheet.declared if isinstance(each, Number | Clock)]
        labels = {self.quoted(label) for each in scores for label in (each.label, each.singular) if label}
        names = "|".join(map(re.escape, sorted(labels, key=lambda label: (-len(label), label)))) or "(?!)"
        return re.compile(rf'<span class="score">.*?</span>|<[^>]*>|&\w+;|\b(?P<label>{names})\b')

    def with_scores_marked(self, html: str) -> str:
        """Sets a score's label the same way whether a rule printed it or a docstring spelt it out."""
        return self._score_labels.sub(
            lambda found: f'<span class="score">{found[0]}</span>' if found["label"] else found[0], html
        )

    def item(self, item: Item, with_properties: bool = False) -> str:
        name = self.quoted(item.label)
        if item.is_ability:
            return self.say("the_ability", item=name)
        if not self.starts_with(item.label, "articles"):
            name = self.say("the_item" if item.most == 1 else "an_item", item=name)
        shown = properties(item) if with_properties else ""
        return f"{name} ({text(shown)})" if shown else name

    def joined(self, parts: Sequence[str], key: str = "and") -> str:
        # Between conditions, a comma would seem to end the "if".
        head, middle = parts[0], key if key.endswith("_if") else "list"
        for part in parts[1:-1]:
            head = self.say(middle, first=head, second=part)
        return self.say(key, first=head, second=parts[-1]) if len(parts) > 1 else head

    def sentences(self, clauses: Sequence[Clause]) -> str:
        """The clauses as sentences. The first keeps its case, so that it can follow "If…,"."""
        done: list[str] = []
        run: list[str] = []
        for clause in (*clauses, Clause("", whole=True)):
            if not clause.whole:
                run.append(clause.html)
                continue
            if run:
                # After a clause with a comma of its own, a bare "and" would seem to belong to it.
                is_apart = len(run) > 1 and "," in bare(run[-2])
                done.append(self.joined(run, "and_apart" if is_apart else "and") + ".")
            run = []
            done += [clause.html] if clause.html else []
        return " ".join([*done[:1], *map(capitalised, done[1:])])

    @cached_property
    def _prose(self) -> str:
        return _prose_of(self.book.parts)

    @cached_property
    def _names(self) -> set[str]:
        pairs = re.findall(r" (?![a-z])(?<=([\w,]) )(\w\w+)", self._prose)
        return {word for before, word in pairs if word[0].isupper() and (before.islower() or before == ",")}

    def infinitive(self, html: str) -> str:
        """As `continued`, for the author's words after "you may"."""
        return self.continued(html, is_ours=not self.table["capital_nouns"])

    def commanded(self, html: str) -> str:
        """As `continued`, for the words of a choice, which start with a verb unless with a known name."""
        found = _FIRST_LETTER.match(html)
        return self.infinitive(html) if found and found[2] not in self._names else self.continued(html)

    @cached_property
    def _plain_words(self) -> set[str]:
        words = re.findall(r"\w+", " ".join(set(self._prose.split())))
        seen = {word for word in set(words) if word.capitalize() not in self._names}
        ours = {each.partition(" ")[0] for each in self.table.values() if isinstance(each, str)}
        return (set() if self.table["capital_nouns"] else seen) | ours | set(self.table["plain_words"])

    def continued(self, html: str, is_ours: bool = False) -> str:
        """In lower case, to go on from a comma; unless its first word may be a name."""
        found = _FIRST_LETTER.match(html)
        if not found or not found[2][0].isupper() or found[2][1:] != found[2][1:].lower():
            return html
        if found[2] in self.table["always_capital"]:
            return html
        if not (is_ours or found[2].lower() in self._plain_words) or re.search('[“‘«„‚»]|"score"', found[1]):
            return html
        return found[1] + found[2].lower() + html[found.end() :]


def _prose_of(parts: Iterable[Paragraph | Page]) -> str:
    blocks = tuple(block for part in parts for block in part.blocks)
    return " ".join(inline.text for inline in all_inlines(blocks) if isinstance(inline, Text))


def text(words: str) -> str:
    return escape(words, quote=False)


def figure(number: int) -> str:
    return str(number).replace("-", "−")


def bare(html: str) -> str:
    return _TAG.sub("", html)


def unescaped(html: str) -> str:
    return unescape(bare(html))


def capitalised(html: str) -> str:
    return _FIRST_LETTER.sub(lambda found: found[1] + found[2][0].upper() + found[2][1:], html, count=1)


def ends_sentence(html: str) -> bool:
    return bool(_STOPS.search(bare(html[-400:])))


def with_stop(html: str) -> str:
    return html if not bare(html).strip() or ends_sentence(html) else html.rstrip() + "."


def properties(item: Item) -> str:
    """Those that the item's slot or container has a column for, as in "Food 2"."""
    shows = item.into.shows if isinstance(item.into, Slot | Container) else {}
    return ", ".join(
        f"{shows[key]}{NO_BREAK}{value}" for key, value in item.properties.items() if key in shows
    )
