"""True bounds on the chance of best play, where there are too many states for the chance itself.

The upper one is for a reader who is let off some of the sheet. The lower one is for the real book, with only
the choices that such a reader makes.
"""

from collections.abc import Collection
from dataclasses import replace

from turnto.model.program import Program
from turnto.odds.backwards import BackwardOdds
from turnto.odds.figures import AS_GOOD_AS_EXACT, Bounds
from turnto.odds.informed import InformedReader
from turnto.odds.pruning import pruned
from turnto.odds.sampling import Sampler
from turnto.states.budget import OverBudget
from turnto.states.player import Playthrough, Watchers
from turnto.symbolic.question import Question
from turnto.symbolic.solution import Solution

_LAPS_AT_A_TIME = 2
# Plays, and states. Fewer plays leave fewer choices.
_TRIALS = (300, 100_000), (25, 20_000)


class Bounding:
    """`best` is the best way of playing that was found: a book or a copy of it, and its solution."""

    def __init__(self, odds: BackwardOdds, ending: str) -> None:
        self._odds, self._ending, self._budget = odds, ending, odds.budget
        self._least, self._most, self._blame = 0.0, 1.0, list[int]()
        self.best: tuple[BackwardOdds, Solution] | None = None

    def bounds(self, goes_round: bool) -> Bounds:
        """They are equal if all of the sheet could be followed after all.

        A reader who can go round can often heal at will, so then the first try is for one who always does.
        """
        question, worn = replace(self._odds.question(self._ending), may_simplify=True), self._odds.model.worn
        if goes_round and worn:
            with self._budget.attempt(self._budget.left * 2 // 3):
                self._narrow(replace(question, blurred=sorted(worn), refills={}), goes_round)
        if self._least < self._most / 2:
            with self._budget.attempt(self._budget.left):
                self._narrow(question, goes_round)
        return Bounds(
            self._least, max(self._most, self._least), _labels(self._odds.flow.program, self._blame)
        )

    def _narrow(self, question: Question, goes_round: bool) -> None:
        odds, budget = self._odds, self._budget
        with budget.at_most(budget.left * 2 // 3):
            hopeful = Solution(odds.model, question)
            try:
                hopeful.solved()
            except OverBudget:
                self._blame = self._blame or hopeful.unfollowed
                raise
        most, blame = odds.chance_in(hopeful), [*question.blurred, *hopeful.unfollowed]
        if most <= self._most:
            self._most, self._blame = most, blame
        if not blame:
            self._least, self.best = most, (odds, hopeful)
            return
        self.best = self.best or (odds, hopeful)
        for plays, states in _TRIALS:
            if self._least >= self._most - AS_GOOD_AS_EXACT:
                return
            reader = InformedReader(hopeful)
            sampler = Sampler(odds.flow, budget, odds.setup, odds.presets, set(), None)
            seen = sampler.sample(reader.read, plays, states, self._healers(question.blurred)).seen
            odds.model.forget(())
            with budget.attempt(budget.left * 3 // 4):
                if self._is_solved(odds.for_copy(pruned(odds.model, reader.made, seen)), goes_round):
                    return

    def _healers(self, variables: Collection[int]) -> Watchers:
        """They put these at their highest in each paragraph. A reader who comes back may need to fail a test,
        so then it is as often their lowest."""
        extents, origins = self._odds.model.extents, self._odds.flow.program.origins

        def heal(play: Playthrough) -> None:
            ranges, is_back = extents.at[play.position], origins[play.position].paragraph in play.path
            for each in (each for each in variables if each in ranges):
                low, high = ranges[each]
                high = min(high, play.values[extents.caps[each]] or high) if each in extents.caps else high
                play.values[each] = low if is_back and play.dice.random() < 0.5 else high

        return dict.fromkeys(self._odds.model.paragraphs, heal) if variables else {}

    def _is_solved(self, copy: BackwardOdds, goes_round: bool) -> bool:
        """Raises the lower bound. It goes round again for as long as that halves the gap."""
        question = replace(copy.question(self._ending), may_simplify=not goes_round, is_hopeful=False)
        solution = Solution(
            copy.model, replace(question, most_laps=_LAPS_AT_A_TIME) if goes_round else question
        )
        gap = 2.0
        while True:
            least = copy.chance_in(solution.solved())
            if least > self._least:
                self._least, self.best = least, (copy, solution)
            if not (goes_round and AS_GOOD_AS_EXACT < self._most - least < gap / 2):
                return not solution.unfollowed or least > self._most / 4
            gap = self._most - least


def _labels(program: Program, variables: list[int]) -> tuple[str, ...]:
    """As the sheet calls them. A slot comes before its items, which share its variable."""
    labels = {getattr(each, "variable", None): each.label for each in reversed(program.sheet.declared)}
    labels |= {variable: f"the box of {paragraph}" for paragraph, variable in program.boxes.items()}
    return tuple(labels[each] for each in dict.fromkeys(variables) if each in labels)
