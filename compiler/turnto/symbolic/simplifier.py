"""Keeping a solution within its budget, by giving up the variables that would be least missed."""

from collections.abc import Callable, Collection, Mapping

from turnto.states.budget import OverBudget
from turnto.states.flow import as_bits
from turnto.symbolic.algebra import Algebra
from turnto.symbolic.diagrams import Node
from turnto.symbolic.influence import least_missed, size_of

Weights = Callable[[], Mapping[int, float]]
# Diagrams shrink again towards the start of a book, so an exact answer is not given up at once.
_PATIENCE = 2.0
_SHARE_IN_RESERVE = 5
# What a paragraph costs however small its diagram is, as a size.
_LEAST_SIZE = 60
_SMALL_ROOM, _LARGEST_ROOM = 200, 12_000
_FEW_PARAGRAPHS = 8
# Until there is more to go by: a size, and the states that it costs.
_FIRST_GUESS = 5_000, 20_000


class Simplifier:
    """A variable that is not followed has its best value whenever it is read, or else its worst.

    `bits` are for those that are not followed now, and `given_up` has all that ever were.
    """

    def __init__(self, algebra: Algebra, is_hopeful: bool) -> None:
        self._algebra, self.is_hopeful = algebra, is_hopeful
        self._began, self._reserve = algebra.budget.spent, algebra.budget.left // _SHARE_IN_RESERVE
        self.given_up: list[int] = []
        self.bits = 0
        self._sizes: dict[int, float] = {}

    def simplified(self, node: Node, is_chance: bool = True) -> Node:
        for variable in self.given_up if node.reads & self.bits else ():
            if (node.reads & self.bits) >> variable & 1:
                node = self._algebra.over_all(node, variable, self.is_hopeful, is_chance)
        return node

    def give_up_one(self, roots: Collection[Node], weights: Weights) -> None:
        if (variable := least_missed(self._algebra, roots, self.is_hopeful, weights())) is None:
            raise OverBudget
        self.given_up += [] if variable in self.given_up else [variable]
        self.bits |= 1 << variable

    def follow_again(self, variables: Collection[int]) -> None:
        if self.bits:
            self.bits &= ~as_bits(variables)

    def fitted(self, paragraph: int, worth: Node, paragraphs_left: int, weights: Weights) -> Node:
        """Small enough for the budget to last, if the paragraphs left cost as much for their size."""
        budget, (done, spent) = self._algebra.budget, _FIRST_GUESS
        rate = (spent + budget.spent - self._began) / (done + sum(self._sizes.values()))
        room = (budget.left - self._reserve) / rate / (paragraphs_left + _FEW_PARAGRAPHS)
        room = min(room * (1 if self.given_up else _PATIENCE), _LARGEST_ROOM)
        while (size := size_of([worth])) > (max(room, _SMALL_ROOM) if room > 0 else 3):
            self.give_up_one([worth], weights)
            worth = self.simplified(worth)
        self._sizes[paragraph] = size + _LEAST_SIZE
        return worth
