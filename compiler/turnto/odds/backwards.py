"""The chance of an ending in a book with too many states to list, by working back from it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from turnto.engine.machine import starting_values
from turnto.model.program import Program, Setup, Stop
from turnto.odds.fights import scenes
from turnto.states.budget import Budget
from turnto.states.flow import Flow, has_actions
from turnto.states.player import Aim
from turnto.symbolic.model import Model
from turnto.symbolic.question import Question, Refill
from turnto.symbolic.refills import refills_in
from turnto.symbolic.solution import Solution, solve

_SHARE_FOR_REFILLS = 10
_MANY_LAPS = 3


class BackwardOdds:
    """For one character. `best` is the latest solution for best play, finished or not."""

    def __init__(
        self,
        flow: Flow,
        setup: Setup,
        presets: Mapping[int, int],
        budget: Budget,
    ) -> None:
        self.flow, self.setup, self.presets, self.budget = flow, setup, presets, budget
        self._start = starting_values(flow.program, presets)
        marks = {position for scene in scenes(flow.program.code) for position in scene}
        start = {key: (value, value) for key, value in presets.items()}
        self.model = Model(flow, setup.entry, start, budget, marks)
        self.model.plan(())
        code = flow.program.code
        self._ends = [
            at for at in self.model.onward if isinstance(each := code[at], Stop) and each.kind == "end"
        ]
        self._refills: Mapping[int, list[Refill]] = {}
        with budget.attempt(budget.left // _SHARE_FOR_REFILLS):
            self._refills = refills_in(self.model)
        self.best: Solution | None = None

    def for_copy(self, program: Program) -> "BackwardOdds":
        return BackwardOdds(Flow(program), self.setup, self.presets, self.budget)

    def question(self, ending: str, reader: Aim = "max") -> Question:
        goals = {at for at in self._ends if self.flow.program.origins[at].paragraph == ending}
        return Question(goals, reader, refills=self._refills if reader == "max" else {})

    def chance_in(self, solution: Solution) -> float:
        return round(solution.value(self.setup.entry, self._start), 12)

    def chance(self, ending: str, reader: Aim) -> float | None:
        """None for the worst play, if a reader could go round by actions alone."""
        if reader == "min" and not self._actions_run_out:
            return None
        solution = Solution(self.model, self.question(ending, reader))
        self.best = solution if reader == "max" else self.best
        return self.chance_in(solution.solved())

    @property
    def goes_round(self) -> bool:
        """Whether it was the book's loops that made best play slow to work out, and not its size."""
        return self.best is not None and self.best.laps >= _MANY_LAPS

    @cached_property
    def _actions_run_out(self) -> bool:
        model, code = self.model, self.flow.program.code
        menus = [at for at in model.onward if has_actions(code[at])]
        ends = {at for at in model.onward if at in model.paragraphs or isinstance(code[at], Stop)}
        question = Question(ends, "min", True, set(self.flow.risky), dict.fromkeys(menus, model.algebra.zero))
        solution, algebra = solve(model, replace(question, only_acts=True)), model.algebra
        return all(algebra.within(solution.at(at), model.extents.at[at]) is algebra.one for at in menus)
