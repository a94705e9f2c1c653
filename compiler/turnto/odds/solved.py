"""Working out as many figures as the budget allows, the goal's first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from turnto.model.program import Setup
from turnto.odds.backwards import BackwardOdds
from turnto.odds.bounding import Bounding
from turnto.odds.figures import AS_GOOD_AS_EXACT, Bounds, StartingScore
from turnto.odds.informed import InformedReader
from turnto.odds.starting_scores import by_starting_score, rolled_numbers
from turnto.states.budget import Budget
from turnto.states.flow import Flow
from turnto.states.player import Aim, Reader
from turnto.symbolic.model import Model
from turnto.symbolic.solution import Solution

_SHARE_FOR_THE_GOAL = 18
_SHARE_FOR_THE_REST = 18
_TIMES_THE_GOAL = 4
_CLOSE = 0.9
_ROUGHLY = 0.5
_STATES_FOR_STARTS = 200_000


@dataclass(slots=True)
class Solved:
    """`figures` are exact, by ending and reader. The `readers` head for the goal, each in its flow:
    the first with care, and the second in a hurry.

    The goal is known if its best chance is exact, or if its bounds leave a simulated reader little to add.
    """

    figures: dict[tuple[str, str], float] = field(default_factory=dict)
    bounds: Bounds | None = None
    starting_scores: list[StartingScore] = field(default_factory=list)
    readers: list[tuple[Flow, Reader]] = field(default_factory=list)
    model: Model | None = None
    is_goal_known: bool = False

    def work_out(
        self,
        flow: Flow,
        setup: Setup,
        presets: Mapping[int, int],
        goal: str,
        endings: Sequence[str],
        budget: Budget,
    ) -> None:
        allowance, odds = budget.left, BackwardOdds(flow, setup, presets, budget)
        self.model = odds.model
        before = budget.spent
        is_easy = self._tried(odds, goal, "max", allowance // _SHARE_FOR_THE_GOAL)
        goal_cost = budget.spent - before
        best = (odds, odds.best) if is_easy and odds.best else None
        if endings and not is_easy:
            goes_round, odds.best = odds.goes_round, None
            bounding = Bounding(odds, goal)
            with budget.at_most(budget.left * 7 // 8):
                self.bounds, best = bounding.bounds(goes_round), bounding.best
            if (gap := self.bounds.most - self.bounds.least) <= AS_GOOD_AS_EXACT:
                self.figures[goal, "max"], self.bounds = round(self.bounds.least, 9 if gap else 12), None
        self.is_goal_known = self._is_within(_ROUGHLY)
        if best:
            self._play(*best)
        rest, share = sorted(endings, key=lambda each: each != goal), allowance // _SHARE_FOR_THE_REST
        for_each, before = max(_TIMES_THE_GOAL * goal_cost, share // 2), budget.spent
        with budget.attempt(_TIMES_THE_GOAL * share if is_easy else 0):
            self._add_others(odds, rest, "max", for_each)
            self._add_others(odds, rest, "min", for_each)
            # Random play most often costs far more, so it is tried only if those were cheap.
            with budget.attempt(max(share - (budget.spent - before), 0)):
                self._add_others(odds, rest, "random", share // 2)

    def _add_others(self, odds: BackwardOdds, endings: Sequence[str], reader: Aim, states: int) -> None:
        """After one that is too dear, best play gets less for the next, and any other reader nothing."""
        for ending in endings:
            if self.figures.get((ending, "max")) == 0:
                self.figures[ending, reader] = 0.0
            if (
                states
                and (ending, reader) not in self.figures
                and not self._tried(odds, ending, reader, states)
            ):
                states = states // 2 if reader == "max" else 0

    def _is_within(self, share: float) -> bool:
        return self.bounds.least > share * self.bounds.most if self.bounds else bool(self.figures)

    def _play(self, odds: BackwardOdds, solution: Solution) -> None:
        if rolled_numbers(odds.flow.program) and self._is_within(_CLOSE):
            with odds.budget.attempt(_STATES_FOR_STARTS):
                self.starting_scores = list(
                    by_starting_score(
                        odds.flow.program, odds.setup, odds.presets, solution.value, odds.budget
                    )
                )
        self.readers = [(odds.flow, InformedReader(solution, hurries).read) for hurries in (False, True)]

    def _tried(self, odds: BackwardOdds, ending: str, reader: Aim, states: int) -> bool:
        with odds.budget.attempt(states):
            if (chance := odds.chance(ending, reader)) is not None:
                self.figures[ending, reader] = chance
        return (ending, reader) in self.figures
