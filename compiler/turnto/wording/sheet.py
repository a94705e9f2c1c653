"""The reader's sheet, drawn up from what the book declares. It knows no game system."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal

from turnto.model.sheet import (
    Bookmark,
    Character,
    Clock,
    Container,
    CustomCharacter,
    Declared,
    Flag,
    Item,
    Notes,
    Number,
    OneOf,
    Option,
    Score,
    Slot,
)
from turnto.records import record
from turnto.states.far_limits import far_limits
from turnto.wording.numbered import NumberedBook

# A longer list becomes blank lines, since it would fill the page.
_MOST_NAMED_FLAGS = 36
_MOST_LINES = 24
_MOST_CONTAINERS = 6
_MOST_TICKS_FOR_AN_ITEM = 6
_ROW_WIDTH = 12
_CROWDED_ROW_WIDTH = 18


@record
class Entry:
    """Something to tick or to ring. A `spare` box is only used under an optional rule."""

    label: str = ""
    ticked: bool = False
    spare: bool = False


@record
class Box:
    """One framed part of the sheet. `width` is its share of its row, of which 12 is comfortable.

    number      a space for a figure, or one for each of `columns`
    line        a space for a word or two, or `entries` to ring
    ticks       a row of boxes, one for each of `entries`
    checklist   `entries` with their names, then `lines` blank lines
    list        `lines` lines with `columns` at their right; `entries` are written in already
    card        a line for each of `columns`

    `tick` is a box beside the label, for a container that the reader may not have.
    """

    kind: Literal["number", "line", "ticks", "checklist", "list", "card"]
    label: str
    width: int
    note: str = ""
    columns: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    lines: int = 0
    tick: Entry | None = None


@record
class SheetView:
    title: str
    rows: tuple[tuple[Box, ...], ...]


def sheet_view(job: NumberedBook, title: str) -> SheetView | None:
    """The author's rows, then whatever they leave out. None if there is nothing to keep track of."""
    rows = _Drafter(job).rows()
    return SheetView(title, rows) if rows else None


def shares_box(number: Number) -> bool:
    """A box has one name. A reader can find the limit "Initial SKILL" under SKILL, but not "Vigour"."""
    return isinstance(number.max, Number) and number.label.casefold() in number.max.label.casefold()


class _Drafter:
    def __init__(self, job: NumberedBook) -> None:
        self._job = job
        self._sheet = job.compiled.program.sheet
        self._say = partial(job.language.say, "print")
        self._unreached = far_limits(job.compiled.program).never
        self._placed = {each for row in self._sheet.rows for each in row}
        self._characters = [*self._sheet.all(Character), *self._sheet.all(CustomCharacter)]
        self._set_by_character = {
            variable for character in self._sheet.all(Character) for variable in character.values
        }

    def rows(self) -> tuple[tuple[Box, ...], ...]:
        rows = [row for names in self._sheet.rows for row in _wrap(self._boxes(names), _CROWDED_ROW_WIDTH)]
        rows += self._rows_left_out()
        if rows and self._characters:
            name = Box("line", self._say("name"), 5)
            shares = all(box.kind == "line" for box in rows[0]) and len(rows[0]) < 3
            rows[:1] = [(name, *rows[0])] if shares else [(name,), rows[0]]
        return tuple(rows)

    def _rows_left_out(self) -> list[tuple[Box, ...]]:
        shown = self._placed | self._shown_by_others()
        shown |= {each for each in self._sheet.all(Number) if not each.is_printed}
        left = [each for each in self._sheet.declared if each not in shown]

        def boxes(*kinds: type) -> list[Box]:
            return self._boxes(each for each in left if isinstance(each, kinds))

        loose = [each for each in left if isinstance(each, Item) and each.into is None]
        abilities = [each for each in loose if each.is_ability]
        lists = [
            *([self._checklist(self._say("abilities"), abilities)] if abilities else []),
            *self._possessions([each for each in loose if not each.is_ability]),
            *self._codewords([each for each in left if isinstance(each, Flag)]),
            *self._options([each for each in left if isinstance(each, Option)]),
        ]
        groups = (
            boxes(Number, Score, Bookmark) + boxes(OneOf) + boxes(Slot) + boxes(Clock),
            boxes(Container) + lists,
            boxes(Notes),
        )
        return [row for group in groups for row in _wrap(group, _ROW_WIDTH)]

    def _shown_by_others(self) -> set[Declared]:
        """What needs no box of its own, being part of another's."""
        sheet = self._sheet
        return {
            *(limit for number in sheet.all(Number) if (limit := self._partner(number))),
            *(count for each in sheet.all(Container) if (count := _ticked_count(each))),
            *(clock.boxes for clock in sheet.all(Clock) if isinstance(clock.boxes, Option)),
            *(score for score in sheet.all(Score) if score is not sheet.score),
        }

    def _partner(self, number: Number) -> Number | None:
        """The number that caps this one and shares its box."""
        limit = number.max
        if not isinstance(limit, Number) or limit in self._placed or isinstance(limit.max, Number):
            return None
        return limit if shares_box(number) else None

    def _boxes(self, declared: Iterable[Declared]) -> list[Box]:
        return [box for each in declared for box in self._boxes_for(each)]

    def _boxes_for(self, each: Declared) -> Iterator[Box]:
        if isinstance(each, Number):
            yield self._number(each)
        elif isinstance(each, Score | Bookmark):
            yield Box("number", each.label, 3)
        elif isinstance(each, OneOf):
            names = self._job.compiled.program.names
            words = [names[value].label for value in each.values]
            is_given = each.variable in self._set_by_character
            yield _pick_one(each.label, words, "" if is_given else self._say("start_with", value=words[0]))
        elif isinstance(each, Option) and not each.yes_or_no:
            yield _pick_one(each.label, list(each.values.values()))
        elif isinstance(each, Option | Flag | Item):
            yield self._ticks(each)
        elif isinstance(each, Clock):
            yield self._clock(each)
        elif isinstance(each, Slot):
            columns = tuple(each.shows.values())
            yield Box("list", each.label, 6 + (3 if columns else 0), "", columns, self._held(each), lines=1)
        elif isinstance(each, Container):
            yield from self._containers(each)
        elif isinstance(each, Notes):
            for place in range(each.count):
                yield Box(
                    "card", "" if place else each.label, 3 if each.count % 3 else 4, columns=each.fields
                )

    def _number(self, number: Number) -> Box:
        partner = self._partner(number)
        notes = [self._start(partner or number)]
        if partner and number.start is not None and number.start != partner.start:
            columns: tuple[str, ...] = (self._say("most"), self._say("now"))
            notes = [self._start(number)]
            if partner.start is not None:
                notes.append(self._say("at_most", most=partner.start))
        else:
            keeps_start = partner or number in self._job.compiled.facts.restored
            columns = (self._say("starting"), self._say("now")) if keeps_start else ()
        notes += [self._limits(number, partner), *self._standing_rules(number)]
        return Box("number", number.label, 4 if columns else 3, " ".join(filter(None, notes)), columns)

    def _limits(self, number: Number, partner: Number | None) -> str:
        """A floor of 0 goes without saying, and so does a limit that no play can come to."""
        least, most = (
            each.label if isinstance(each, Number) else _figure(each) for each in (number.min, number.max)
        )
        has_floor = number.min != 0 and (number, "min") not in self._unreached
        if partner or (number, "max") in self._unreached:
            return self._say("at_least", least=least) if has_floor else ""
        return self._say("range" if has_floor else "at_most", least=least, most=most)

    def _start(self, number: Number) -> str:
        if number.variable in self._set_by_character:
            return ""
        if number.start is None:
            return number.start_text and self._say("roll", dice=number.start_text)
        return self._say("start", value=_figure(number.start))

    def _standing_rules(self, number: Number) -> Iterator[str]:
        """Reminders of the rules that compare just this number with a figure."""
        facts = self._job.compiled.facts
        for rule in facts.standing_rules:
            match rule.test:
                case ast.Compare(left, [operator], [ast.Constant(int(figure))]) if not number.hidden:
                    meaning = facts.meanings.get(left)
                    if not meaning or meaning.declared is not number or rule.then not in self._job.numbers:
                        continue
                    value = figure + isinstance(operator, ast.Gt) - isinstance(operator, ast.Lt)
                    if isinstance(operator, ast.Lt | ast.LtE):
                        key = "at" if value == number.min else "at_or_below"
                    elif isinstance(operator, ast.Gt | ast.GtE):
                        key = "at" if value == number.max else "at_or_above"
                    elif isinstance(operator, ast.Eq):
                        key = "at"
                    else:
                        continue
                    key += "" if self._job.compiled.book.paragraphs[rule.then].is_written else "_end"
                    yield self._say(key, value=_figure(value), number=self._job.numbers[rule.then])

    def _ticks(self, each: Option | Flag | Item) -> Box:
        most = each.most if isinstance(each, Item) else 1
        if most > _MOST_TICKS_FOR_AN_ITEM:
            return Box("number", each.label, 3)
        held = self._held_at_first(each)
        return Box("ticks", each.label, 3, entries=tuple(Entry(ticked=place < held) for place in range(most)))

    def _held_at_first(self, each: Option | Flag | Item) -> int:
        if isinstance(each, Option) or each.variable in self._set_by_character:
            return 0
        return int(each.start)

    def _clock(self, clock: Clock) -> Box:
        lengths = list(clock.boxes.values) if isinstance(clock.boxes, Option) else [clock.boxes]
        usual, longest = lengths[0], max(lengths)
        entries = tuple(Entry(spare=place >= usual) for place in range(longest))
        number = self._job.numbers.get(clock.then)
        notes = [self._say("last_box", number=number)] if number else []
        notes += [self._say("spare_boxes")] if longest > usual else []
        return Box("ticks", clock.label, 6 if longest <= 12 else 12, " ".join(notes), entries=entries)

    def _containers(self, container: Container) -> Iterator[Box]:
        counter = _ticked_count(container)
        count = _drawn(container)
        owned = (counter.start or 0) if counter and counter.variable not in self._set_by_character else 0
        held = self._held(container)
        lines = min(container.size, _MOST_LINES)
        for place in range(count):
            yield Box(
                "list",
                self._say("numbered", label=container.label, number=place + 1)
                if count > 1
                else container.label,
                6 if count in (1, 2, 4) else 4,
                note=self._say("holds", size=container.size) if lines < container.size else "",
                columns=tuple(container.shows.values()),
                entries=held[place * container.size : (place + 1) * container.size],
                lines=lines,
                tick=Entry(ticked=place < owned) if counter else None,
            )

    def _held(self, place: Slot | Container) -> tuple[Entry, ...]:
        items = (item for item in self._sheet.all(Item) if item.into is place)
        return tuple(Entry(item.label) for item in items for _ in range(self._held_at_first(item)))

    def _possessions(self, items: Sequence[Item]) -> Iterator[Box]:
        """Blank lines, since to name what can be found would give the story away."""
        held = tuple(
            Entry(self._say("copies", label=item.label, count=count) if count > 1 else item.label)
            for item in items
            if (count := self._held_at_first(item))
        )
        if items:
            lines = max(len(held) + 3, min(len(items), _MOST_LINES))
            yield Box("list", self._say("possessions"), 12 if lines > 8 else 6, entries=held, lines=lines)

    def _codewords(self, flags: Sequence[Flag]) -> Iterator[Box]:
        named = [flag for flag in flags if flag.start or not (flag.hidden or len(flags) > _MOST_NAMED_FLAGS)]
        unnamed = min(len(flags) - len(named), _MOST_LINES)
        if flags:
            yield self._checklist(self._say("codewords"), named, unnamed)

    def _options(self, options: Sequence[Option]) -> Iterator[Box]:
        if switches := [option for option in options if option.yes_or_no]:
            yield self._checklist(self._say("options"), switches)
        yield from self._boxes(option for option in options if not option.yes_or_no)

    def _checklist(self, label: str, things: Sequence[Option | Flag | Item], lines: int = 0) -> Box:
        # In alphabetical order, which is quick to search and tells nothing of the plot.
        ordered = sorted(things, key=lambda each: each.label.casefold())
        entries = tuple(Entry(each.label, bool(self._held_at_first(each))) for each in ordered)
        size = len(entries) + lines
        has_long_word = any(len(word) > 11 for entry in entries for word in entry.label.split())
        return Box(
            "checklist",
            label,
            3 if size < 3 and not has_long_word else 6 if size < 7 else 9,
            entries=entries,
            lines=lines,
        )


def _pick_one(label: str, words: Sequence[str], note: str = "") -> Box:
    letters = sum(map(len, words))
    entries = tuple(Entry(word) for word in words) if letters <= 60 else ()
    return Box("line", label, 4 if letters > 24 else 3, note, entries=entries)


def _figure(value: object) -> str:
    return str(value).replace("-", "−")


def _highest(number: Number) -> int:
    return number.max if isinstance(number.max, int) else _highest(number.max)


def _ticked_count(container: Container) -> Number | None:
    """The number that counts these containers, if there are few enough to draw and tick every one."""
    count = container.count
    return count if isinstance(count, Number) and _highest(count) <= _MOST_CONTAINERS else None


def _drawn(container: Container) -> int:
    """How many of a container the sheet has. Where there is no real limit, three will do."""
    if isinstance(container.count, int):
        return min(container.count, _MOST_CONTAINERS)
    return _highest(container.count) if _ticked_count(container) else 3


def _wrap(boxes: Sequence[Box], room: int) -> list[tuple[Box, ...]]:
    """One row if there is room, or else as few as will do, filled evenly."""
    total = sum(box.width for box in boxes)
    if total <= room:
        return [tuple(boxes)] if boxes else []
    share = total / -(-total // _ROW_WIDTH)
    rows: list[list[Box]] = [[]]
    for box in boxes:
        used = sum(each.width for each in rows[-1])
        if used >= share or (used and used + box.width > _ROW_WIDTH):
            rows.append([])
        rows[-1].append(box)
    return [tuple(row) for row in rows]
