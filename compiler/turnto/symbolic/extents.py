"""The range of each live variable at each position, in any play. No value outside it need be worked out."""

import heapq
from collections.abc import Iterator, Sequence

from turnto.engine.intervals import MIRRORED, OPPOSITE, Interval, bounds, limited, truth
from turnto.model.expression import Expr
from turnto.model.program import Branch, Enter, Menu, Roll, Set
from turnto.model.sheet import Number
from turnto.states.budget import UNLIMITED, Budget
from turnto.states.flow import Flow, members
from turnto.states.ranges import Ranges

_LAPS_BEFORE_WIDENING = 2
_LIKELY_LIMITS = (12, 100)
_RANGES_FOR_A_STATE = 40
# More would take too much memory, as in a hub with thousands of tick boxes. Such a book uses up any budget.
_MOST_RANGES = 15_000_000


def hull(parts: Sequence[Ranges]) -> Ranges:
    """Of the variables that they all have."""
    shared = (variable for variable in parts[0] if all(variable in each for each in parts))
    return {v: (min(each[v][0] for each in parts), max(each[v][1] for each in parts)) for v in shared}


class Extents:
    """`at` lacks the positions that no play comes to. `onward` has the ranges on each way that one takes."""

    def __init__(self, flow: Flow, entry: int, start: Ranges, budget: Budget) -> None:
        if sum(flow.live[at].bit_count() for at in flow.order) > _MOST_RANGES:
            budget.spend(UNLIMITED + 1)
        self._flow = flow
        numbers = flow.program.sheet.all(Number)
        self.caps = {each.variable: each.max.variable for each in numbers if isinstance(each.max, Number)}
        self._members: dict[int, list[int]] = {}
        self.at = {entry: self._live_at(entry, start)}
        self.onward: dict[int, dict[int, Ranges]] = {}
        rank, laps = {position: order for order, position in enumerate(flow.order)}, dict[object, int]()
        waiting = [(0, rank[entry])]
        # Most positions have one way in, and so nothing to join. The rest have -1.
        queued, sole_way_in = {rank[entry]}, {entry: -1}
        while waiting:
            sweep, order = heapq.heappop(waiting)
            queued.remove(order)
            position = flow.order[order]
            budget.spend(1 + len(self.at[position]) // _RANGES_FOR_A_STATE)
            ways = self.onward[position] = {}
            for onward, ranges in ranges_after(flow, position, self.at[position]):
                ranges, old = self._live_at(onward, ranges), self.at.get(onward)
                ways[onward] = hull([ways[onward], ranges]) if onward in ways else ranges
                if sole_way_in.setdefault(onward, position) != position or rank[onward] <= order:
                    sole_way_in[onward] = -1
                if sole_way_in[onward] == position:
                    ranges = ways[onward]
                if ranges == old:
                    continue
                if old is not None and sole_way_in[onward] != position:
                    changes = {}
                    for variable, (least, most) in ranges.items() - old.items():
                        low, high = old[variable]
                        if least < low or most > high:
                            laps[onward, variable] = laps.get((onward, variable), 0) + (rank[onward] <= order)
                            if laps[onward, variable] > _LAPS_BEFORE_WIDENING:
                                least, most = self._widened(variable, (low, high), (least, most), ranges)
                            changes[variable] = min(low, least), max(high, most)
                    if not changes:
                        continue
                    ranges = old | changes
                self.at[onward] = ranges
                if rank[onward] not in queued:
                    queued.add(rank[onward])
                    # An earlier paragraph waits for the next sweep of the book, so a hub is not redone for
                    # each way back to it.
                    is_earlier = rank[onward] <= order and isinstance(flow.program.code[onward], Enter)
                    heapq.heappush(waiting, (sweep + is_earlier, rank[onward]))

    def _live_at(self, position: int, ranges: Ranges) -> Ranges:
        live = self._flow.live[position]
        if live not in self._members:
            self._members[live] = list(members(live))
        wanted = self._members[live]
        return ranges if list(ranges) == wanted else {each: ranges.get(each, (0, 0)) for each in wanted}

    def _widened(self, variable: int, old: Interval, new: Interval, ranges: Ranges) -> Interval:
        """An end that keeps moving goes to the next likely stop, so that a loop is not run for ever."""
        (least, most), (low, high) = self._flow.range_of(variable), new
        cap = ranges.get(self.caps.get(variable, -1), (most, most))[1]
        if low < old[0]:
            low = next((each for each in (1, 0) if least <= each <= low), least)
        if high > old[1]:
            high = min(each for each in (*_LIKELY_LIMITS, cap, most) if each >= min(high, most))
        return low, high


def ranges_after(flow: Flow, position: int, ranges: Ranges) -> Iterator[tuple[int, Ranges]]:
    """Each way on that is open to some sheet. `ranges` must have every variable that is live."""
    instruction = flow.program.code[position]
    if position in flow.shortcuts:
        yield flow.shortcuts[position], ranges
    elif flow.is_idle(position):
        yield position + 1, ranges
    elif isinstance(instruction, Branch):
        for holds, onward in ((True, position + 1), (False, instruction.otherwise)):
            if (narrower := _given(ranges, instruction.test, holds)) is not None:
                yield onward, narrower
    elif isinstance(instruction, Menu):
        ways = [each.guard for each in instruction.choices if each.kind != "action"]
        for choice in instruction.choices:
            if (narrower := _given(ranges, choice.guard, True)) is not None:
                yield choice.target, narrower
        if not any(truth(bounds(guard, ranges.__getitem__)) for guard in ways):
            yield position + 1, ranges
    elif isinstance(instruction, Set):
        low, high = bounds(instruction.value, ranges.__getitem__)
        least, most = flow.range_of(instruction.variable)
        value = min(max(low, least), most), max(min(high, most), least)
        yield position + 1, {**ranges, instruction.variable: value}
    elif isinstance(instruction, Roll):
        value = instruction.count, instruction.count * instruction.sides
        yield position + 1, {**ranges, instruction.variable: value}
    else:
        # Scratch variables are not live at an `Enter`, so after it they are 0.
        yield from ((onward, ranges) for onward in flow.next[position])


def _given(ranges: Ranges, test: Expr, holds: bool) -> Ranges | None:
    """The ranges if the test comes out this way, or None if it cannot."""
    known = truth(bounds(test, ranges.__getitem__))
    if known is not None:
        return ranges if known == holds else None
    match test:
        case ("var", _):
            return _given(ranges, ("!=", test, 0), holds)
        case ("==", (symbol, *_) as inner, 0) if symbol in OPPOSITE or symbol == "if":
            return _given(ranges, inner, not holds)
        case ("if", first, then, otherwise):
            sides = ((_given(ranges, first, True), then), (_given(ranges, first, False), otherwise))
            found = [each for side, part in sides if side and (each := _given(side, part, holds))]
            return ranges if len(found) > 1 else next(iter(found), None)
        case (symbol, left, right) if symbol in OPPOSITE:
            symbol = symbol if holds else OPPOSITE[symbol]
            return _limited(_limited(ranges, left, symbol, right), right, MIRRORED[symbol], left)
    return ranges


def _limited(ranges: Ranges, subject: Expr, symbol: str, other: Expr) -> Ranges:
    if isinstance(subject, int) or subject[0] != "var":
        return ranges
    least, most = bounds(other, ranges.__getitem__)
    low, high = limited(ranges[subject[1]], symbol, (least, most))
    if symbol == "!=" and least == most:
        low, high = low + (low == least), high - (high == least)
    return {**ranges, subject[1]: (low, high)} if low <= high else ranges
