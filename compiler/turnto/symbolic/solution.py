"""Answering a question for every step and sheet. Chances start at 0, and rise until none changes."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from turnto.states.budget import UNLIMITED, OverBudget
from turnto.states.flow import members
from turnto.symbolic.diagrams import Node
from turnto.symbolic.influence import size_of
from turnto.symbolic.model import Model
from turnto.symbolic.question import Question
from turnto.symbolic.schedule import Cycle
from turnto.symbolic.simplifier import Simplifier

# A rise of less than this share is rounding.
_NEGLIGIBLE = 1e-13
_STEPS_FOR_AN_UPDATE = 6
_MOST_BYTES_KEPT = 250_000_000
_SHARE_FOR_A_STEP = 3
_TIMES_SMALLER = 3
_LAST_RESORT = 1e12
_LARGEST_HISTORY = 40_000


class Solution:
    """`heads` are steps that every loop passes, but for the loops with dice that are sure to end."""

    def __init__(self, model: Model, question: Question) -> None:
        self.model, self._question, self._algebra = model, question, model.algebra
        self._loops, self.schedule = model.plan({*question.goals, *question.barred, *question.marked})
        self.heads = self.schedule.heads
        self.values: dict[int, Node] = {}
        self._history: dict[int, list[tuple[int, Node]]] = {}
        self._stale = self.schedule.rank.keys() & {*question.goals, *question.failures, *question.prizes}
        self._waiting: set[int] = set()
        self._finished: set[int] = set()
        self._changed: set[int] = set()
        self._updates = 0
        self._simplifier = Simplifier(self._algebra, question.is_hopeful)
        # For chances that are kept only to guide a simulated reader.
        self._abridger = Simplifier(self._algebra, is_hopeful=True)
        self._unfinished = set(model.paragraphs)

    def solved(self) -> "Solution":
        """If the laps were too few, it goes on from there when it is called again."""
        for part in self.schedule.parts:
            self._settle(part)
            # Loops with dice cost the most, so in a cycle they wait until all else has settled.
            laps = self._question.most_laps
            while self._waiting and laps:
                for step in sorted(self._waiting, key=self.schedule.rank.__getitem__):
                    self._work_out(step)
                self._waiting.clear()
                self._settle(part)
                laps -= 1
            while self._waiting:
                self._stale.add(self._waiting.pop())
            steps = part.steps if isinstance(part, Cycle) else [part]
            self._finished.update(steps)
            self._unfinished.difference_update(steps)
            # Money that matters little in one inn may matter much in the next.
            self._simplifier.follow_again(self.model.amounts)
        return self

    @property
    def unfollowed(self) -> list[int]:
        """The variables that were given up. With none, the answer is exact."""
        return self._simplifier.given_up

    @property
    def laps(self) -> float:
        """How often each step has been changed, on average."""
        return self._updates / max(len(self._changed), 1)

    def at(self, position: int) -> Node:
        return self.values.get(self.model.skip(position), self._algebra.zero)

    def value(self, position: int, values: Sequence[int]) -> float:
        return self._algebra.value_at(self.at(position), values)

    def lateness(self, position: int, values: Sequence[int], enough: float = 0.0) -> int:
        """When the chance first came to more than `enough`. Some next step had as much sooner."""
        history = self._history.get(self.model.skip(position), ())
        at = bisect_left(history, True, key=lambda each: self._algebra.value_at(each[1], values) > enough)
        return history[at][0] if at < len(history) else UNLIMITED

    def _settle(self, part: int | Cycle) -> None:
        if isinstance(part, Cycle):
            for _ in range(self._question.most_laps):
                if self._stale.isdisjoint(part.steps):
                    return
                for each in (*part.body, part.head):
                    self._settle(each)
        elif part in self._stale:
            self._stale.remove(part)
            if part in self._loops:
                self._waiting.add(part)
            else:
                self._work_out(part)

    def _work_out(self, step: int) -> None:
        algebra, question, values = self._algebra, self._question, self.values
        may_simplify = question.may_simplify and step not in self.model.setting_up
        new = self._affordable_worth(step) if may_simplify else self._worth(step)
        old = values.get(step, algebra.zero)
        if step in self.heads:
            new = self.model.tidied(step, algebra.raised(old, new, _NEGLIGIBLE))
        if may_simplify:
            new = self._simplifier.simplified(new)
            if new is not old and step in self.model.paragraphs:
                new = self._simplifier.fitted(step, new, len(self._unfinished), self._weights)
        if new is not old:
            values[step], self._updates = new, self._updates + 1
            self._changed.add(step)
            self._stale.update(self.schedule.before[step])
            if question.is_yes_or_no or step in self.model.answers:
                self._history.setdefault(step, []).append((self._updates, new))
        algebra.spend(_STEPS_FOR_AN_UPDATE)
        if algebra.is_crowded:
            self._make_room()

    def _affordable_worth(self, step: int) -> Node:
        """One dear step, such as a long fight, must not take it all. What follows it is made smaller."""
        budget, values, loop = self._algebra.budget, self.values, self._loops.get(step)
        while True:
            with budget.attempt(budget.left // _SHARE_FOR_A_STEP):
                return self._worth(step)
            self.model.forget(values.values())
            after = sorted(values.keys() & (loop.exits if loop else self.model.onward[step]))
            if not (size := self._size_at(after)):
                return self._worth(step)
            while self._size_at(after) > size / _TIMES_SMALLER:
                self._give_up_one(after)

    def _size_at(self, steps: Sequence[int]) -> float:
        """0 if there is nothing left to give up."""
        return size_of([self.values[each] for each in steps if self.values[each].reads])

    def _give_up_one(self, steps: Sequence[int]) -> None:
        self._simplifier.give_up_one([self.values[each] for each in steps], self._weights)
        self.values.update({step: self._simplifier.simplified(self.values[step]) for step in steps})
        self._stale.update(each for step in steps for each in self.schedule.before[step])

    def _weights(self) -> dict[int, float]:
        """How many times as often the whole book reads each variable as the steps worked out so far."""
        model, in_all, so_far = self.model, Counter[int](), Counter[int]()
        for step in model.onward:
            reads, is_done = (
                list(members(model.flow.reads[step])),
                model.loop_of.get(step, step) in self._changed,
            )
            in_all.update(reads)
            so_far.update(reads if is_done else ())
        weights = {each: count / max(so_far[each], 1) for each, count in in_all.items()}
        return weights | dict.fromkeys(model.worn, _LAST_RESORT)

    def _make_room(self) -> None:
        """Once the steps before it are worked out, a step's chances can only guide a simulated reader."""
        model, question, values, spent = self.model, self._question, self.values, set[int]()
        if question.most_laps == UNLIMITED and not question.is_yes_or_no:
            spent = (self._finished & values.keys()).difference(model.openings, question.asked)
            spent = {step for step in spent if self._finished.issuperset(self.schedule.before[step])}
        for step in spent - model.answers:
            del values[step]
        guides, others = sorted(spent & model.answers), sorted(values.keys() - spent - model.setting_up)
        values |= {step: self._abridger.simplified(values[step]) for step in guides}
        while model.forget(values.values()) > _MOST_BYTES_KEPT:
            is_guides = (
                size_of([values[each] for each in guides]) > size_of([values[each] for each in others]) / 2
            )
            if is_guides:
                self._abridger.give_up_one([values[each] for each in guides], self._weights)
                values |= {step: self._abridger.simplified(values[step]) for step in guides}
            elif question.may_simplify:
                self._give_up_one(others)
            else:
                raise OverBudget
        past = [node for each in self._history.values() for _, node in each]
        if not question.is_yes_or_no and size_of(past) > _LARGEST_HISTORY:
            self._history = {step: [(each[-1][0], values[step])] for step, each in self._history.items()}

    def _worth(self, step: int) -> Node:
        model, question, algebra = self.model, self._question, self._algebra
        if step in question.goals or step in question.barred:
            return algebra.one if step in question.goals else question.prizes.get(step, algebra.zero)
        if (loop := self._loops.get(step)) is None:
            is_simplified = self._simplifier.bits and step not in model.setting_up
            worth = model.worth(step, self.values, question, self._simplifier if is_simplified else None)
        elif question.changes_nothing:
            return algebra.zero
        else:
            after = {each: self.values.get(each, algebra.zero) for each in loop.exits}
            worth = loop.value(after, question.reader, question.is_yes_or_no)
        for variable in question.blurred if step in model.paragraphs else ():
            worth = model.blurred(worth, variable, question.is_hopeful)
        for is_free, variable, limit in question.refills.get(step, ()):
            refilled = algebra.substitute(worth, variable, limit)
            worth = algebra.higher(worth, algebra.where(is_free, refilled, algebra.zero))
        return algebra.higher(worth, question.prizes.get(step, algebra.zero))


def solve(model: Model, question: Question) -> Solution:
    return Solution(model, question).solved()
