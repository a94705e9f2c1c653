"""Finding real plays in a space too big to list, by keeping only the states that bring something new."""

import heapq
from collections.abc import Callable, Iterator
from typing import Literal

from turnto.states.packing import PLACE
from turnto.states.space import Moves, Space

Novelty = Literal["first", "higher", "any"]


class NoveltySearch:
    """Yields states and their moves, the lowest `priority` first. None means "not worth visiting".

    States that differ in the bits of `apart` are never compared. Among the rest, at one place, a state is
    kept if it is the `first`; or has a value `higher` than any before, which is what most guards ask for;
    or has `any` value not seen before. The best equipped go first, and then those highest in `vital` bits.
    Any value of an optional rule is as good as another, but the usual one goes first.
    """

    def __init__(
        self,
        space: Space,
        roots: list[int],
        priority: Callable[[int, int], int | None],
        keeps: Novelty,
        apart: int,
        vital: int,
    ) -> None:
        self.space, self._priority, self._apart = space, priority, apart | PLACE
        self._roots = roots
        self._only_first, self._hopeful = keeps == "first", keeps == "higher"
        variables, fields = space.program.variables, space.layout.fields
        options = space.flow.options
        is_flag = [each.most - each.least == 1 and at not in options for at, each in enumerate(variables)]
        self._options = space.layout.mask_of(space.options)
        self._unusual = self._options - sum(fields[at].holding(values[0]) for at, values in options.items())
        self._flags = sum(1 << field.shift for field, flag in zip(fields, is_flag, strict=True) if flag)
        self._numbers = sum(1 << index for index, flag in enumerate(is_flag) if not flag)
        self._vital, self._top = vital, space.layout.mask_of(space.followed).bit_length()
        self._carried: dict[int, dict[int, int]] = {}
        self._firsts: set[int] = set()
        self._came_from: dict[int, int | None] = {}
        self._seen: dict[int, tuple[list[int], list[int], set[int]]] = {}
        self._counted: set[tuple[int, int]] = set()

    def run(self) -> Iterator[tuple[int, Moves]]:
        space, came_from, flags = self.space, self._came_from, self._flags
        # Flipping these bits makes the usual value of an optional rule its highest.
        flip = self._unusual
        heap: list[tuple[int, int, int, int, int | None]] = [
            (0, 0, 0, -(root ^ flip), None) for root in self._roots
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
        key, held = state & self._apart, state & self._flags
        if self._options and (read := self.space.flow.reads[self.space.place_of(state).position]):
            # Picking an optional rule leaves play where it was, and yet is a step forward.
            key |= self.space.unpicked(state, read).bit_count() << self._top
        if self._only_first:
            is_new = key not in self._firsts
            self._firsts.add(key)
            return is_new
        if key not in self._seen:
            self._carried[key] = {state & self._vital: held}
            live = self.space.flow.live[self.space.place_of(state).position]
            masks = [field.mask for field in self.space.layout.fields_of(live & self._numbers)]
            self._seen[key] = (
                masks,
                [held, *(state & mask for mask in masks)],
                {state & m or -m for m in masks},
            )
            return True
        masks, best, values = self._seen[key]
        # What is carried counts as new if no state at least as healthy has carried it here.
        vital, carried = state & self._vital, 0
        for health, flags in self._carried[key].items():
            if health >= vital:
                carried |= flags
        is_new = bool(held & ~carried) or (not self._hopeful and bool(best[0] & ~held))
        self._carried[key][vital] = self._carried[key].get(vital, 0) | held
        best[0] &= held
        if (numbers := (key, state ^ held)) in self._counted:
            return is_new
        self._counted.add(numbers)
        for position, mask in enumerate(masks, 1):
            value = state & mask
            if self._hopeful and not mask & self._options:
                if value > best[position]:
                    best[position], is_new = value, True
            elif (value or -mask) not in values:
                values.add(value or -mask)
                is_new = True
        return is_new

    def trail(self, state: int) -> list[int]:
        """The states of a play that comes to this one."""
        states = [state]
        while (earlier := self._came_from[states[-1]]) is not None:
            states.append(earlier)
        return states[::-1]
