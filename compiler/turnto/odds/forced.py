"""Leaving out of a listing the states that have only one way on. They are about half of all."""

from collections.abc import Iterator, Sequence

import numpy as np

from turnto.odds.batches import Listing
from turnto.states.levels import starts_of
from turnto.states.packing import Field
from turnto.states.space import Moves

# Of any run, the last 2 ** this many are left out. So a loop of them is kept.
_DOUBLINGS = 3


class Shortened:
    """`listing` has the same odds as the whole one, and the same first node.

    `lengths` has, for each of its edges, the number of moves that it stands for.
    """

    def __init__(self, whole: Listing, tally: Field | None) -> None:
        self._whole, all_moves, nodes = whole, whole.space.all_moves, np.arange(len(whole.kinds))
        counts = np.array([len(each.steps) for each in all_moves], np.intp)[whole.kinds]
        self._first_edge = starts_of(counts)
        is_forced = np.array([_is_forced(each, tally) for each in all_moves])[whole.kinds] & (nodes > 0)
        onward = nodes.copy()
        onward[is_forced] = whole.targets[self._first_edge[is_forced]]
        hops = is_forced.astype(np.uint8)
        for _ in range(_DOUBLINGS):
            hops, onward = hops + hops[onward], onward[onward]
        is_kept = ~is_forced | is_forced[onward]
        # A move that comes back by forced ones must not look idle, or as an action it would be barred.
        comes_back = onward[whole.targets] == np.repeat(nodes, counts)
        is_kept[whole.targets[comes_back]] = True
        kept = self._kept = np.flatnonzero(is_kept)
        numbers = (np.cumsum(is_kept) - 1)[np.where(is_kept, nodes, onward)]
        firsts = whole.targets[np.repeat(is_kept, counts)]
        targets, self.lengths = numbers[firsts], (1 + hops * ~is_kept)[firsts]
        self.listing = Listing(whole.space, whole.kinds[kept], targets, lambda at: whole.state(int(kept[at])))

    def in_full(self, nodes: Sequence[int], steps: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each state of a route but the last, with the outcome that follows it."""
        whole, kept = self._whole, self._kept[list(nodes)].tolist()
        for node, step, following in zip(kept, steps, kept[1:], strict=False):
            yield whole.state(node), step
            forced = int(whole.targets[self._first_edge[node] + step])
            while forced != following:
                yield whole.state(forced), 0
                forced = int(whole.targets[self._first_edge[forced]])


def _is_forced(moves: Moves, tally: Field | None) -> bool:
    if len(moves.steps) != 1 or moves.moves[0].is_action:
        return False
    return not (tally and moves.outcomes[0] & tally.mask)
