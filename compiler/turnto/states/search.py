"""Finding real plays in a space too big to list, by keeping only the states that bring something new."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from turnto.states.packing import PLACE
from turnto.states.space import Moves, Space

Novelty = Literal["first", "higher", "any"]


@dataclass(slots=True)
class _Seen:
    """Of the states at one place: the flags `carried` at each health, and each number at its `highest`."""

    carried: dict[int, int]
    always_held: int
    highest: int
    values: set[int]


class NoveltySearch:
    """Yields states and their moves, the lowest `priority` first. None means "not worth visiting".

    States that differ in the bits of `apart` are never compared. Among the rest, at one place, a state is
    kept if it is the `first`; or has a value `higher` than any before, which is what most guards ask for;
    or has `any` value not seen before. The best equipped go first, and then those highest in `vital` bits.
    Any value of an optional rule is as good as another, but the usual one goes first.
    The `later_roots` wait until the first ones have nothing more to show.
    """

    def __init__(
        self,
        space: Space,
        roots: list[int],
        priority: Callable[[int, int], int | None],
        keeps: Novelty,
        apart: int,
        vital: int,
        later_roots: Sequence[int] = (),
    ) -> None:
        self.space, self._priority, self._apart = space, priority, apart | PLACE
        self._roots, self._later_roots = roots, later_roots
        self._only_first, self._hopeful = keeps == "first", keeps == "higher"
        variables, fields = space.program.variables, space.layout.fields
        options = space.flow.options
        is_flag = [each.most - each.least == 1 and at not in options for at, each in enumerate(variables)]
        usual = sum(fields[at].holding(values[0]) for at, values in options.items())
        self._unusual = space.layout.mask_of(space.options) - usual
        self._flags = sum(1 << field.shift for field, flag in zip(fields, is_flag, strict=True) if flag)
        self._numbers = sum(1 << index for index, flag in enumerate(is_flag) if not flag)
        self._vital, self._top = vital, space.layout.mask_of(space.followed).bit_length()
        self._masks: dict[int, tuple[list[int], list[int], list[int]]] = {}
        self._firsts: set[int] = set()
        self._came_from: dict[int, int | None] = {}
        self._seen: dict[int, _Seen] = {}

    def run(self) -> Iterator[tuple[int, Moves]]:
        return chain(self._from(self._roots), self._from(self._later_roots))

    def _from(self, roots: Sequence[int]) -> Iterator[tuple[int, Moves]]:
        space, came_from, flags = self.space, self._came_from, self._flags
        # Flipping these bits makes the usual value of an optional rule its highest.
        flip = self._unusual
        heap: list[tuple[int, int, int, int, int | None]] = [
            (0, 0, 0, -(root ^ flip), None) for root in roots
        ]
        while heap:
            priority, _, _, state, parent = heapq.heappop(heap)
            state = -state ^ flip
            if state in came_from or not self._is_new(state):
                continue
            space.budget.spend()
            came_from[state], moves = parent, space.moves(state)
            yield state, moves
            for keep, add in moves.steps:
                target = state & keep | add
                if target not in came_from and (rank := self._priority(target, priority)) is not None:
                    held = (target & flags).bit_count()
                    heapq.heappush(heap, (rank, -held, -(target & self._vital), -(target ^ flip), state))

    def _is_new(self, state: int) -> bool:
        key, held, vital = state & self._apart, state & self._flags, state & self._vital
        to_pick, rising, varying = self._masks.get(state & PLACE) or self._masks_at(state)
        for mask in to_pick:
            # Picking an optional rule leaves play where it was, and yet is a step forward.
            key += (state & mask == mask) << self._top
        if self._only_first:
            is_new = key not in self._firsts
            self._firsts.add(key)
            return is_new
        if (seen := self._seen.get(key)) is None:
            self._seen[key] = _Seen({vital: held}, held, state, {state & each or -each for each in varying})
            return True
        # What is carried counts as new if no state at least as healthy has carried it here.
        carried = 0
        for health, flags in seen.carried.items():
            if health >= vital:
                carried |= flags
        is_new = bool(held & ~carried or (not self._hopeful and seen.always_held & ~held))
        seen.carried[vital] = seen.carried.get(vital, 0) | held
        seen.always_held &= held
        if gained := state & ~(seen.highest | self._flags):
            for mask in rising:
                if gained & mask and state & mask > seen.highest & mask:
                    seen.highest, is_new = seen.highest & ~mask | state & mask, True
        for mask in varying:
            if (value := state & mask or -mask) not in seen.values:
                seen.values.add(value)
                is_new = True
        return is_new

    def _masks_at(self, state: int) -> tuple[list[int], list[int], list[int]]:
        """Of the optional rules read here, the numbers that are new if higher, and the other numbers."""
        flow, fields_of, options = self.space.flow, self.space.layout.fields_of, self.space.options
        position = self.space.place_of(state).position
        numbers = flow.live[position] & self._numbers
        rising = numbers & ~options if self._hopeful else 0
        to_pick, higher, other = (
            [field.mask for field in fields_of(each)]
            for each in (flow.reads[position] & options, rising, numbers & ~rising)
        )
        return self._masks.setdefault(state & PLACE, (to_pick, higher, other))

    def trail(self, state: int) -> list[int]:
        """The states of a play that comes to this one."""
        states = [state]
        while (earlier := self._came_from[states[-1]]) is not None:
            states.append(earlier)
        return states[::-1]
