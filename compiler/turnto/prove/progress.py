"""Showing that a loop within a rule, such as a fight, is sure to end, without listing its states.

Whatever the sheet is and the reader picks, some dice must leave the loop, or move one number the same way
in every lap. It may be the sum of two, where a reader chooses between a blow and a point of luck.
No number can do that for ever, and any dice may fall.
"""

import math
from contextlib import suppress
from itertools import product

from turnto.engine.intervals import Interval, bounds
from turnto.model.expression import Expr
from turnto.model.program import Enter, Roll, Set
from turnto.states.budget import Budget
from turnto.states.flow import Flow, members
from turnto.states.lone_values import LoneValues
from turnto.states.loops import components
from turnto.states.ranges import Ranges
from turnto.symbolic.extents import ranges_after

_STEPS_FOR_A_LOOP = 2_000
_STEPS_FOR_CASES = 10_000
_MOST_CASES = 200
# One variable or two, each with 1 if it rises or -1 if it falls.
_Measure = frozenset[tuple[int, int]]


class RuleLoops:
    def __init__(self, flow: Flow, lone_values: LoneValues, budget: Budget) -> None:
        self._flow, self._lone_values, self._budget, code = flow, lone_values, budget, flow.program.code
        edges = {at: list(flow.next[at]) for at in flow.order if not isinstance(code[at], Enter)}
        self._loop_of = {at: loop for loop in map(frozenset, components(edges)) for at in loop}
        self._verdicts: dict[frozenset[int], bool] = {}

    def is_sure_to_end(self, positions: set[int]) -> bool:
        """Whether no real play can keep to these positions for ever. False may mean that it cannot tell."""
        loop = self._loop_of.get(min(positions))
        if loop is None or not positions <= loop:
            return False
        if loop not in self._verdicts:
            flow, rest = self._flow, loop - {min(loop)}
            has_dice = any(isinstance(flow.program.code[at], Roll) for at in loop)
            self._verdicts[loop] = (
                not any(map(flow.is_risky, loop))
                # An inner loop could hold a reader whose dice are not the lucky ones.
                and not any(components({at: list(flow.next[at]) for at in rest}))
                and (
                    self._is_shown(loop, looks_back=False)
                    or (has_dice and self._is_shown(loop, looks_back=True))
                )
            )
        return self._verdicts[loop]

    def _is_shown(self, loop: frozenset[int], looks_back: bool) -> bool:
        """One that `looks_back` finds what the sheet can be on the way in, which is slower."""
        flow, head, start = self._flow, min(loop), Ranges()
        for variable in members(flow.live[head] & flow.involved(loop)):
            start[variable] = flow.scratch_ranges(head).get(variable, flow.range_of(variable))
            if looks_back and variable < len(flow.program.variables):
                values = self._lone_values.at(head, variable) or start[variable]
                start[variable] = values[0], values[-1]
        code = flow.program.code
        changed = {each.variable for at in loop if isinstance(each := code[at], Set | Roll)}
        steady = [each for each in start if looks_back and each not in changed]
        # Each loop has a small allowance of its own, so that a long book's last fights are tried too.
        budget, steps = self._budget, _STEPS_FOR_CASES if looks_back else _STEPS_FOR_A_LOOP
        with budget.unlimited(), budget.attempt(steps), suppress(RecursionError):
            return self._in_every_case(loop, start, steady)
        return False

    def _in_every_case(self, loop: frozenset[int], start: Ranges, steady: list[int]) -> bool:
        """A strong reader's fight ends by the foe's wounds, and a weak one's by their own.

        The loop leaves the `steady` variables alone, so each part of their ranges may have its own measure.
        """
        if self._makes_progress(loop, start):
            return True
        if not (open_ones := [each for each in steady if 0 < start[each][1] - start[each][0] <= _MOST_CASES]):
            return False
        variable = max(open_ones, key=lambda each: start[each][1] - start[each][0])
        low, high = start[variable]
        halves = (low, (low + high) // 2), ((low + high) // 2 + 1, high)
        return all(self._in_every_case(loop, {**start, variable: each}, steady) for each in halves)

    def _makes_progress(self, loop: frozenset[int], start: Ranges) -> bool:
        flow, head = self._flow, min(loop)
        changed = {each.variable for at in loop if isinstance(each := flow.program.code[at], Set | Roll)}
        ways = [(variable, sign) for variable in start if variable in changed for sign in (1, -1)]
        # A lap that leaves the loop must count for something, even if the loop changes nothing.
        every = {frozenset(), *map(frozenset, product(ways, ways))}
        known: dict[tuple[object, ...], set[_Measure]] = {}

        def measures(position: int, ranges: Ranges, moved: Ranges) -> set[_Measure]:
            """Those that some dice are sure to advance in this lap, which has `moved` them so far."""
            self._budget.spend()
            each, found = flow.program.code[position], every
            if isinstance(each, Set | Roll) and not flow.is_idle(position):
                values = [each.value] if isinstance(each, Set) else [each.count, each.count * each.sides]
                return set().union(*(assigned(position, each.variable, to, ranges, moved) for to in values))
            for onward, narrower in ranges_after(flow, position, ranges):
                found = found and found & arrived(onward, narrower, moved)
            return found

        def assigned(at: int, variable: int, value: Expr, ranges: Ranges, moved: Ranges) -> set[_Measure]:
            if variable in start:
                (low, high), (least, most) = moved.get(variable, (0, 0)), _change(variable, value, ranges)
                moved = {**moved, variable: (low + least, high + most)}
            return arrived(at + 1, {**ranges, variable: self._bounds(at, value, ranges)}, moved)

        def arrived(position: int, ranges: Ranges, moved: Ranges) -> set[_Measure]:
            if position == head:
                least = {way: min(way[1] * each for each in moved.get(way[0], (0, 0))) for way in ways}
                ahead, not_behind = ([way for way in ways if least[way] >= step] for step in (1, 0))
                return set(map(frozenset, product(ahead, not_behind)))
            if position not in loop:
                return every
            # Dice that have had their say make no more difference.
            mattering = members(flow.live[position] | flow.live[head])
            key = position, *map(ranges.get, mattering), *sorted(moved.items())
            if key not in known:
                known[key] = measures(position, ranges, moved)
            return known[key]

        return bool(measures(head, start, {}))

    def _bounds(self, position: int, value: Expr, ranges: Ranges) -> Interval:
        """Names are tried one by one, since a range of them says little, as of the weapons in a slot."""
        variables = self._flow.program.variables
        read = () if isinstance(value, int) else members(self._flow.reads[position])
        names = [each for each in read if each < len(variables) and variables[each].holds_name]
        cases = [[(name, name) for name in self._lone_values.at(position, each)] for each in names]
        if not 0 < math.prod(map(len, cases)) <= _MOST_CASES:
            return bounds(value, ranges.__getitem__)
        sheets = (ranges | dict(zip(names, case, strict=True)) for case in product(*cases))
        ends = [end for each in sheets for end in bounds(value, each.__getitem__)]
        return min(ends), max(ends)


def _change(variable: int, value: Expr, ranges: Ranges) -> Interval:
    """By how much the value exceeds the variable."""
    match value:
        case ("var", same) if same == variable:
            return 0, 0
        case ("min" | "max" as symbol, one, other):
            ends = zip(_change(variable, one, ranges), _change(variable, other, ranges), strict=True)
            low, high = map(min if symbol == "min" else max, ends)
            return low, high
        case ("+" | "-" as symbol, first, step):
            (low, high), (least, most) = _change(variable, first, ranges), bounds(step, ranges.__getitem__)
            return (low + least, high + most) if symbol == "+" else (low - most, high - least)
    (low, high), (least, most) = bounds(value, ranges.__getitem__), ranges[variable]
    return low - most, high - least
