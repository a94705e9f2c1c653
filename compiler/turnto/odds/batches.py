"""Listing a space's states a wave at a time in numpy, for when a state fits in one machine word."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from turnto.model.program import Menu, Roll, Set
from turnto.model.sheet import Clock, Option
from turnto.records import record
from turnto.states.flow import Flow, as_bits
from turnto.states.levels import Indices, spread, starts_of
from turnto.states.packing import PLACE, Layout
from turnto.states.space import Space
from turnto.states.state_graph import StateGraph

Words = NDArray[np.uint64]
_WORD = (1 << 64) - 1
# What any wave costs, in states.
_COST_OF_A_WAVE = 100
_RUN_RATIO = 10


@record
class Listing:
    """For each node, the `serial` of its moves; then the nodes that all their outcomes lead to, in order."""

    space: Space
    kinds: Indices
    targets: Indices
    state: Callable[[int], int]


def listing_of(graph: StateGraph) -> Listing:
    kinds = np.fromiter((each.serial for each in graph.moves), np.intp, len(graph.moves))
    return Listing(
        graph.space, kinds, np.frombuffer(graph.targets, np.intc).astype(np.intp), graph.states.__getitem__
    )


def narrow_layout(flow: Flow) -> Layout:
    """A layout for an exact space, with the variables that differ between one character's states first."""
    program, live = flow.program, 0
    for position in flow.order:
        live |= flow.live[position]
    in_setup = [
        each for each, origin in zip(program.code, program.origins, strict=True) if origin.paragraph is None
    ]
    is_rolled = any(isinstance(each, Roll | Menu) for each in in_setup)
    changed = as_bits(
        each.variable
        for each, origin in zip(program.code, program.origins, strict=True)
        if isinstance(each, Set) and (is_rolled or origin.paragraph is not None)
    )
    return Layout(program, exact_with_first=changed & live)


class _LastLap:
    """With one box left on a clock, the next tick ends the day, and most of what is remembered is moot."""

    def __init__(self, space: Space, presets: Mapping[int, int], clock: Clock) -> None:
        program, field = space.program, space.layout.fields[clock.variable]
        boxes = presets[clock.boxes.variable] if isinstance(clock.boxes, Option) else clock.boxes
        self.mask, self.bits = field.mask, boxes - 1 << field.shift if boxes else -1
        afterwards = space.flow.live[program.entries[clock.then]] | 1 << clock.variable
        ticks = [
            at
            for at, each in enumerate(program.code)
            if isinstance(each, Set) and each.variable == clock.variable
        ]
        self.flow = space.flow.ending_at(dict.fromkeys(ticks, afterwards), also_kept=1 << clock.variable)


def fits_a_word(space: Space) -> bool:
    return space.layout.first_bits <= 64


def list_states(space: Space, root: int, presets: Mapping[int, int], clock: Clock | None) -> Listing:
    """`clock`, if any, must be one whose last tick always takes the reader to its paragraph."""
    if not fits_a_word(space):
        return listing_of(StateGraph(space, [root]))
    if clock and space.layout.fields[clock.variable].mask > _WORD:
        clock = None
    return _Waves(space, root, _LastLap(space, presets, clock) if clock else None).listing()


class _Numbering:
    """Words, numbered in the order met. They lie in a few sorted runs, so that a wave moves few of them."""

    def __init__(self) -> None:
        self._runs: list[tuple[Words, Indices]] = []
        self._count = 0

    def add(self, words: Words) -> tuple[Indices, Words]:
        """Takes distinct words in order. Gives the number of each, and those that are new."""
        numbers = np.full(len(words), -1)
        for known, theirs in self._runs:
            nearest = np.minimum(np.searchsorted(known, words), len(known) - 1)
            is_known = known[nearest] == words
            numbers[is_known] = theirs[nearest[is_known]]
        is_new = numbers < 0
        run = new = words[is_new]
        numbers[is_new] = theirs = np.arange(self._count, self._count + len(new))
        self._count += len(new)
        while self._runs and len(run) * _RUN_RATIO >= len(self._runs[-1][0]):
            known, earlier = self._runs.pop()
            # A stable sort sees that there are two sorted runs, and only merges them.
            order = np.argsort(both := np.concatenate((known, run)), kind="stable")
            run, theirs = both[order], np.concatenate((earlier, theirs))[order]
        self._runs += [(run, theirs)] if len(run) else []
        return numbers, new


class _Waves:
    def __init__(self, space: Space, root: int, last_lap: _LastLap | None) -> None:
        self._space, self._root, self._last_lap = space, root, last_lap
        # Whatever lies beyond the first word is set at the start, and then is the same wherever it is live.
        self._beyond = 0
        for keep, add in space.moves(root).steps:
            self._beyond |= (root & keep | add) & ~_WORD
        self._looks_at, self._lasts = np.zeros(0, np.uint64), np.zeros(0, np.uint64)
        # What the moves of a state depend on; and by its number, the serial of those moves.
        self._keys, self._serials = _Numbering(), np.zeros(0, np.intp)
        # The steps of all the space's moves, one run after another.
        self._counts, self._keep, self._add = np.zeros(0, np.intp), _words([]), _words([])

    def _whole(self, node: int, word: int) -> int:
        return word | self._beyond if node else self._root

    def listing(self) -> Listing:
        numbering = _Numbering()
        _, wave = numbering.add(_words([self._root]))
        waves: list[Words] = []
        kinds, targets = [], []
        while len(wave):
            self._space.budget.spend(_COST_OF_A_WAVE + len(wave))
            serials, following = self._step(wave, is_root=not waves)
            distinct, inverse = np.unique(following, return_inverse=True)
            waves.append(wave)
            numbered, wave = numbering.add(distinct)
            kinds.append(serials)
            targets.append(numbered[inverse])
        words = np.concatenate(waves)
        return Listing(
            self._space,
            np.concatenate(kinds),
            np.concatenate(targets),
            lambda node: self._whole(node, int(words[node])),
        )

    def _step(self, wave: Words, is_root: bool) -> tuple[Indices, Words]:
        space = self._space
        self._meet_new_places()
        keys, which = np.unique(wave & self._looks_at[wave & np.uint64(PLACE)], return_inverse=True)
        numbers, new = self._keys.add(keys)
        states = [self._root] if is_root else map(self._beyond.__or__, new.tolist())
        serials = np.array([each.serial for each in map(space.moves, states)], np.intp)
        self._serials = np.concatenate((self._serials, serials))
        self._meet_new_moves()
        kinds = self._serials[numbers][which]
        counts = self._counts[kinds]
        chosen = spread(starts_of(self._counts)[kinds], counts)
        following = np.repeat(wave, counts) & self._keep[chosen] | self._add[chosen]
        if lap := self._last_lap:
            self._meet_new_places()
            is_last = following & np.uint64(lap.mask & _WORD) == np.uint64(lap.bits & _WORD)
            following[is_last] &= self._lasts[following[is_last] & np.uint64(PLACE)]
        return kinds, following

    def _meet_new_moves(self) -> None:
        fresh = [each.steps for each in self._space.all_moves[len(self._counts) :]]
        self._counts = np.concatenate((self._counts, np.array(list(map(len, fresh)), np.intp)))
        self._keep = np.concatenate((self._keep, _words([keep for steps in fresh for keep, _ in steps])))
        self._add = np.concatenate((self._add, _words([add for steps in fresh for _, add in steps])))

    def _meet_new_places(self) -> None:
        layout, lap = self._space.layout, self._last_lap
        positions = [place.position for place in layout.places[len(self._looks_at) :]]
        looks_at = [layout.mask_of(self._space.flow.touches(position)) | PLACE for position in positions]
        self._looks_at = np.concatenate((self._looks_at, _words(looks_at)))
        if lap:
            lasts = [layout.mask_of(lap.flow.live[position]) | PLACE for position in positions]
            self._lasts = np.concatenate((self._lasts, _words(lasts)))


def _words(numbers: Sequence[int]) -> Words:
    return np.array([number & _WORD for number in numbers], np.uint64)
