"""What the `rules` blocks declare. A `variable` is an index into a play's values."""

from collections.abc import Mapping
from dataclasses import field
from typing import TypeVar

from turnto.diagnostics import Span
from turnto.model.expression import Expr
from turnto.records import record, unique_record


@unique_record
class Declared:
    """`name` is unique in the book: where a rule set's name is hidden, it becomes `ruleset.name`."""

    name: str
    label: str
    span: Span


@unique_record
class Number(Declared):
    """`start` is None when it is rolled or worked out. `start_text` is then the source of its dice."""

    variable: int
    start: int | None
    min: "int | Number"
    max: "int | Number"
    singular: str = ""
    hidden: bool = False
    start_text: str = ""
    stated_max: bool = False
    # The screen shows it only while it is not 0.
    is_seldom_used: bool = False
    is_printed: bool = True


@unique_record
class Flag(Declared):
    variable: int
    start: bool = False
    hidden: bool = False


@unique_record
class OneOf(Declared):
    """One of several words. Its value, like every word's, is an index into `Program.names`.

    A test of it reads `yes` or `no`, then the `spoken` form of the value: "you are", "a Troll". With no
    `yes` it gets the standard wording. `spoken` has every value. The screen's sheet shows a value's
    `about` while `about_if` holds.
    """

    variable: int
    values: tuple[int, ...]
    spoken: Mapping[int, str] = field(default_factory=dict)
    yes: str = ""
    no: str = ""
    about: Mapping[int, str] = field(default_factory=dict)
    about_if: Expr = 1


@unique_record
class Bookmark(Declared):
    """Holds a paragraph to come back to, as an index into `Program.names`; 0 is none."""

    variable: int


@unique_record
class Option(Declared):
    """An optional rule, fixed when a play starts. `values` maps each to its label; the first is "off"."""

    variable: int
    values: Mapping[int, str]
    about: str = ""
    yes_or_no: bool = False


@unique_record
class Clock(Declared):
    """With 0 boxes the clock is off. `singular` is what one box is called."""

    variable: int
    boxes: int | Option
    then: str
    strict: bool
    singular: str


@unique_record
class Slot(Declared):
    """Holds one item, as an index into `Program.names`; 0 is none.

    `shows` maps the properties of its items to their labels.
    """

    variable: int
    shows: Mapping[str, str]


@unique_record
class Container(Declared):
    """`count` containers of `size` places each. `variable` counts the items inside."""

    variable: int
    size: int
    count: int | Number
    shows: Mapping[str, str]


@unique_record
class Item(Declared):
    """`variable` counts its copies, up to `most`; in a slot it is the slot's, and equals `value` if held.

    An ability is an item that the reader has learned, and does not carry.
    """

    variable: int
    value: int
    into: Slot | Container | None = None
    most: int = 1
    start: int = 0
    properties: Mapping[str, int] = field(default_factory=dict)
    plural: str = ""
    is_ability: bool = False
    about: str = ""


@unique_record
class Score(Declared):
    """The final score. `ranks` are (least score, name), rising. It does not count while `void` holds."""

    value: Expr
    ranks: tuple[tuple[int, str], ...]
    void: Expr = 0


@unique_record
class Notes(Declared):
    """Blank boxes on the printed sheet, such as those for foes."""

    fields: tuple[str, ...]
    count: int


@unique_record
class Character(Declared):
    """A ready-made character. `values` are the variables that it sets."""

    about: str
    values: Mapping[int, int]


@unique_record
class CustomCharacter(Declared):
    """The reader picks one value for each field, so that `cost` is at most `points`."""

    about: str
    fields: tuple[tuple["State", tuple[int, ...]], ...]
    cost: Expr
    points: int


State = Number | Flag | OneOf | Bookmark | Option | Clock | Slot | Container | Item
_Kind = TypeVar("_Kind", bound=Declared)


@record
class Sheet:
    """`declared` is in order of declaration. `rows` and `title` are the author's layout, if any.

    What a book withdraws is not in `declared`. Rules may still read such an option: `withdrawn` has it, with
    the one value that every new game gives it.
    """

    declared: tuple[Declared, ...] = ()
    title: str = ""
    rows: tuple[tuple[Declared, ...], ...] = ()
    withdrawn: tuple[Option, ...] = ()

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        return [each for each in self.declared if isinstance(each, kind)]

    @property
    def options(self) -> list[Option]:
        """All that rules can read, on offer or not."""
        return [*self.all(Option), *self.withdrawn]

    @property
    def score(self) -> Score | None:
        """The last one declared, so a book's own replaces its rule set's."""
        return next(reversed(self.all(Score)), None)
