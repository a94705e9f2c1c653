"""A number for every sheet, stored as a decision diagram whose leaves are arrays.

Inner nodes test items, flags and other variables of which few values matter. The scores that a fight wears
down matter at every value, so each is an axis of the leaves. Equal parts are one object, and a leaf has no
axis along which it stays the same.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from turnto.engine.intervals import Interval
from turnto.states.budget import Budget, OverBudget
from turnto.states.flow import as_bits

LEAF = 1 << 30
# What a state of a search costs, in the cells of arrays and in steps through a diagram.
CELLS_FOR_A_STATE = 5_000
_STEPS_FOR_A_STATE = 4
_CELLS_FOR_A_STEP = CELLS_FOR_A_STATE // _STEPS_FOR_A_STATE
_STEPS_IN_A_BATCH = 3_000
_SMALL_LEAF = 256
_BYTES_FOR_A_STEP = 250
_BYTES_FOR_AN_ARRAY = 500
_MOST_BYTES = 100_000_000
_MOST_BYTES_FOR_A_STEP = 200_000_000


class Node:
    """`kids[i]` is for the values below `cuts[i]`, and the last for the rest. A leaf has `data` instead: a
    float or an array. `reads` has a bit for each variable that it depends on."""

    __slots__ = ("cuts", "data", "kids", "level", "reads")

    def __init__(
        self, level: int, cuts: tuple[int, ...], kids: tuple["Node", ...], data: Any, reads: int
    ) -> None:
        self.level, self.cuts, self.kids, self.data, self.reads = level, cuts, kids, data, reads


Nodes = tuple[Node, ...]
# Gives the result for these operands, or None if it must go further down. It never does for leaves.
Rule = Callable[[Nodes], Node | None]


def parts_of(roots: Iterable[Node], reading: int = 0) -> Iterator[Node]:
    """Every node once; or only those that depend on one of these variables."""
    # Not a set, whose order would depend on where nodes lie in memory.
    seen = dict.fromkeys(roots)
    waiting = list(seen)
    while waiting:
        node = waiting.pop()
        if not reading or node.reads & reading:
            yield node
            for kid in node.kids:
                if kid not in seen:
                    seen[kid] = None
                    waiting.append(kid)


class Diagrams:
    """`order` has the variables of inner nodes from the top down, and `axes` the ranges of the others."""

    def __init__(self, order: Sequence[int], axes: Mapping[int, Interval], budget: Budget) -> None:
        self.order, self.axes, self.budget = order, axes, budget
        self.level_of = {variable: level for level, variable in enumerate(order)}
        self.axis_of = {variable: axis for axis, variable in enumerate(axes)}
        self._known: dict[Hashable, Node] = {}
        self._memos: dict[Hashable, dict[Nodes, Node]] = {}
        self._reads: dict[tuple[int, ...], int] = {}
        self._steps = self._bytes = 0
        self.zero, self.one = self.leaf(0.0), self.leaf(1.0)

    def spend(self, steps: int = 0, cells: int = 0) -> None:
        self._steps += steps + cells // _CELLS_FOR_A_STEP
        self._bytes += steps * _BYTES_FOR_A_STEP
        if self._steps > _STEPS_IN_A_BATCH:
            states, self._steps = divmod(self._steps, _STEPS_FOR_A_STATE)
            self.budget.spend(states)

    def leaf(self, data: Any) -> Node:
        if type(data) is not float:
            data = np.asarray(data, float)
            self.spend(4, 2 * data.size)
            data = _without_idle_axes(data)
            if data.size > 1:
                # A view would keep the whole of a larger array alive.
                return self._array_leaf(
                    data if data.base is None and data.flags.c_contiguous else data.copy()
                )
            data = float(data.item())
        return self._known.get(data) or self._known.setdefault(data, Node(LEAF, (), (), data, 0))

    def _array_leaf(self, data: Any) -> Node:
        key = _key_of(data)
        known = self._known.get(key)
        if known is None or (data.size > _SMALL_LEAF and np.count_nonzero(known.data != data)):
            if (reads := self._reads.get(data.shape)) is None:
                along = (each for each, size in zip(self.axes, data.shape, strict=True) if size > 1)
                reads = self._reads[data.shape] = as_bits(along)
            known = self._known[key] = Node(LEAF, (), (), data, reads)
            self._bytes += _bytes_of(data)
            if self._bytes > _MOST_BYTES + _MOST_BYTES_FOR_A_STEP:
                self.keep_only(())
                raise OverBudget
        return known

    def inner(self, level: int, cuts: tuple[int, ...], kids: Nodes) -> Node:
        if len(kids) == 2:
            if kids[0] is kids[1]:
                return kids[0]
        else:
            changes = [at for at in range(len(cuts)) if kids[at] is not kids[at + 1]]
            if not changes:
                return kids[0]
            if len(changes) < len(cuts):
                cuts, kids = tuple([cuts[at] for at in changes]), (*[kids[at] for at in changes], kids[-1])
        known = self._known.get(key := (level, cuts, kids))
        if known is None:
            reads = 1 << self.order[level]
            for kid in kids:
                reads |= kid.reads
            known = self._known[key] = Node(level, cuts, kids, None, reads)
        return known

    def variable(self, variable: int, within: Interval) -> Node:
        low, high = within
        if variable in self.axes:
            least, most = self.axes[variable]
            shape = [-1 if each == variable else 1 for each in self.axes]
            return self.leaf(np.arange(least, most + 1).clip(low, high).reshape(shape))
        self.spend(10 * (high - low))
        kids = tuple([self.leaf(float(value)) for value in range(low, high + 1)])
        return self.inner(self.level_of[variable], tuple(range(low + 1, high + 1)), kids)

    def memo(self, name: Hashable) -> dict[Nodes, Node]:
        """The results of an operation so far. Those of one with no name are not kept."""
        return {} if name is None else self._memos.setdefault(name, {})

    def apply(self, name: Hashable, rule: Rule, *operands: Node) -> Node:
        """Goes down through the operands together."""
        memo = self._memos.get(name) or self.memo(name)
        return memo.get(operands) or self._apply(memo, rule, operands)

    def _apply(self, memo: dict[Nodes, Node], rule: Rule, operands: Nodes) -> Node:
        # All symbolic work goes through here, hence the plain loops.
        result = rule(operands)
        if result is None:
            level = LEAF
            cuts: tuple[int, ...] = ()
            for node in operands:
                if node.level < level:
                    level, cuts = node.level, node.cuts
                elif node.level == level and node.cuts != cuts:
                    cuts = tuple(sorted({*cuts, *node.cuts}))
            if len(cuts) == 1:
                below, above = [], []
                for node in operands:
                    below.append(node.kids[0] if node.level == level else node)
                    above.append(node.kids[1] if node.level == level else node)
                low = memo.get(row := tuple(below)) or self._apply(memo, rule, row)
                kids: Nodes = low, memo.get(row := tuple(above)) or self._apply(memo, rule, row)
            else:
                rows = zip(*[_kids_at(node, level, cuts) for node in operands])  # noqa: B905
                kids = tuple([memo.get(row) or self._apply(memo, rule, row) for row in rows])
            result = self.inner(level, cuts, kids)
            self.spend(len(kids))
        memo[operands] = result
        return result

    def value_at(self, node: Node, values: Sequence[int] | Mapping[int, int]) -> float:
        while node.kids:
            node = node.kids[bisect_right(node.cuts, values[self.order[node.level]])]
        if not node.reads:
            return float(node.data)
        sizes = zip(self.axes.items(), node.data.shape, strict=True)
        return float(node.data[tuple(min(max(values[v] - low, 0), n - 1) for (v, (low, _)), n in sizes)])

    @property
    def is_crowded(self) -> bool:
        return self._bytes > _MOST_BYTES

    def keep_only(self, roots: Iterable[Node]) -> int:
        """Forgets all other nodes and results, and gives the bytes that are left.

        A node that is used later still works, but shares less.
        """
        self._known, self._bytes, kept_bytes = {}, 0, 0
        self._memos.clear()
        for node in parts_of([self.zero, self.one, *roots]):
            is_array = node.reads and not node.kids
            key = (
                _key_of(node.data)
                if is_array
                else (node.level, node.cuts, node.kids)
                if node.kids
                else node.data
            )
            self._known[key] = node
            kept_bytes += _BYTES_FOR_A_STEP + (_bytes_of(node.data) if is_array else 0)
        return kept_bytes


def _kids_at(node: Node, level: int, cuts: tuple[int, ...]) -> Iterable[Node]:
    """What the node comes to in each span of a variable's values. Its own cuts are among these."""
    if node.level != level:
        return repeat(node)
    if node.cuts == cuts:
        return node.kids
    return [node.kids[0], *[node.kids[bisect_right(node.cuts, at)] for at in cuts]]


def _bytes_of(data: Any) -> int:
    return int(_BYTES_FOR_AN_ARRAY + data.nbytes * (2 if data.size <= _SMALL_LEAF else 1))


def _key_of(data: Any) -> Hashable:
    return data.shape, data.tobytes() if data.size <= _SMALL_LEAF else int(
        np.add.reduce(data.view(np.uint64), None)
    )


def _without_idle_axes(data: Any) -> Any:
    shape, place = data.shape, int(data.argmax())
    for axis in range(len(shape) - 1, -1, -1):
        place, index = divmod(place, shape[axis])
        # The first of the highest cells differs from those before it, which settles most axes at once.
        if shape[axis] > 1 and not index:
            before = (slice(None),) * axis
            first, last = data[(*before, slice(1))], data[(*before, slice(-1, None))]
            if not np.count_nonzero(first != last) and not np.count_nonzero(first != data):
                data = first
    return data
