"""Where each variable goes in a book's diagrams."""

import math
from collections import Counter
from collections.abc import Collection

from turnto.engine.intervals import Interval
from turnto.model.program import Roll, Set
from turnto.model.sheet import Clock, Container, Item, Number, Option
from turnto.states.flow import Flow
from turnto.states.ranges import Ranges
from turnto.symbolic.extents import Extents
from turnto.symbolic.formulas import WIDEST_AXIS

_AXIS_SIZES = range(4, WIDEST_AXIS + 1)
# A wider one is more likely money, of which few amounts matter.
_WIDEST_ROLLED = 20
_MOST_CELLS = 400_000


def order_of(flow: Flow, axes: Collection[int]) -> list[int]:
    """Scratch values come first, since they come and go. Next is what never changes in play, such as skills.

    A container's items stay together.
    """
    program = flow.program
    early = [each.variable for each in program.sheet.declared if isinstance(each, Option | Clock)]
    placed = zip(program.code, program.origins, strict=True)
    changed = {each.variable for each, origin in placed if isinstance(each, Set) and origin.paragraph}
    early += [each for each in range(len(program.variables)) if each not in changed]
    for container in program.sheet.all(Container):
        early += [container.variable, *(i.variable for i in program.sheet.all(Item) if i.into is container)]
    scratch = range(program.size - 1, len(program.variables) - 1, -1)
    return [
        each for each in dict.fromkeys([*scratch, *early, *range(len(program.variables))]) if each not in axes
    ]


def axes_of(flow: Flow, extents: Extents, in_loops: Collection[int]) -> Ranges:
    """The scores that loops with dice change, those that are rolled at the start, or else the busiest."""
    program, code = flow.program, flow.program.code
    changes = Counter(each.variable for at in extents.at if isinstance(each := code[at], Set))
    fought = {each.variable for at in in_loops if isinstance(each := code[at], Set)}
    rolled = 0
    for at in sorted(at for at in extents.at if program.origins[at].paragraph is None):
        if isinstance(each := code[at], Roll) or (isinstance(each, Set) and flow.reads[at] & rolled):
            rolled |= 1 << each.variable
    hulls = {number.variable: _hull(extents, number.variable) for number in program.sheet.all(Number)}
    sizes = {variable: high - low + 1 for variable, (low, high) in hulls.items()}
    at_tops = [extents.at.get(at, {}) for at in program.entries.values()]
    carried = {variable for ranges in at_tops for variable, each in ranges.items() if each != (0, 0)}
    fitting = (each for each in hulls if each in carried and sizes[each] in _AXIS_SIZES)
    busiest = sorted(fitting, key=lambda each: -changes[each])
    wanted = [
        each for each in busiest if each in fought or (rolled >> each & 1 and sizes[each] <= _WIDEST_ROLLED)
    ] or busiest[:1]
    while math.prod(sizes[each] for each in wanted) > _MOST_CELLS:
        wanted.pop()
    # The last axis is the one that numpy runs along, so it is the busiest.
    return {each: hulls[each] for each in reversed(wanted)}


def _hull(extents: Extents, variable: int) -> Interval:
    found = {ranges[variable] for ranges in extents.at.values() if variable in ranges} or {(0, 0)}
    return min(low for low, _ in found), max(high for _, high in found)
