"""A state of play as one integer, so that copying, comparing and forgetting variables are single operations.

The low bits name a place: a position in the program, with the scratch values that are live there. Above
them, each variable on the sheet has a field. A field of all ones means "unknown" or, for an optional
rule, "not picked yet".
"""

from typing import NamedTuple

from turnto.engine.intervals import Interval
from turnto.model.program import Program
from turnto.records import record
from turnto.states.budget import OverBudget
from turnto.states.flow import members

PLACE_BITS = 22
PLACE = (1 << PLACE_BITS) - 1


class Unknown(NamedTuple):
    """A value that depends on the variables in `culprits`, which are not being followed."""

    range: Interval
    culprits: int


Scratch = tuple[tuple[int, int | Unknown], ...]


class Place(NamedTuple):
    """`failure` says why the rule at `position` failed, in a place where play stops for that reason."""

    position: int
    scratch: Scratch = ()
    failure: str = ""


@record
class Field:
    variable: int
    shift: int
    ones: int
    least: int
    mask: int

    def value_in(self, state: int) -> int:
        return (state >> self.shift & self.ones) + self.least

    def is_known_in(self, state: int) -> bool:
        return state & self.mask != self.mask

    def holding(self, value: int) -> int:
        return value - self.least << self.shift


class Layout:
    """Shared by every view of one program, so that a state of one can be looked up in another.

    One made `exact_with_first` has no room for "unknown", and those variables take the `first_bits`.
    """

    def __init__(self, program: Program, exact_with_first: int | None = None) -> None:
        self.has_unknown, first = exact_with_first is None, exact_with_first or 0
        fields, shift, self.first_bits = {}, PLACE_BITS, PLACE_BITS
        for index in sorted(range(len(program.variables)), key=lambda each: not first >> each & 1):
            variable = program.variables[index]
            width = (variable.most - variable.least + self.has_unknown).bit_length()
            ones = (1 << width) - 1
            fields[index] = Field(index, shift, ones, variable.least, ones << shift)
            shift += width
            self.first_bits = shift if first >> index & 1 else self.first_bits
        self.fields = [fields[index] for index in range(len(fields))]
        self.on_sheet = (1 << len(self.fields)) - 1
        self.places: list[Place] = []
        self._indices: dict[tuple[int, Scratch, str], int] = {}
        self._masks: dict[int, int] = {}
        self._fields: dict[int, tuple[Field, ...]] = {}

    def index_of(self, position: int, scratch: Scratch = (), failure: str = "") -> int:
        # A plain tuple is equal to its place, and much quicker to make.
        index = self._indices.get(key := (position, scratch, failure))
        if index is None:
            if len(self.places) > PLACE:
                raise OverBudget
            self.places.append(place := Place(*key))
            index = self._indices[place] = len(self.places) - 1
        return index

    def fields_of(self, variables: int) -> tuple[Field, ...]:
        variables &= self.on_sheet
        if variables not in self._fields:
            self._fields[variables] = tuple(self.fields[variable] for variable in members(variables))
        return self._fields[variables]

    def mask_of(self, variables: int) -> int:
        variables &= self.on_sheet
        if variables not in self._masks:
            self._masks[variables] = sum(field.mask for field in self.fields_of(variables))
        return self._masks[variables]
