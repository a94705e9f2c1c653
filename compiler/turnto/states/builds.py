"""What a reader can pick before play, for one character: searched without listing it.

Picks are made one at a time. Part-made builds that leave the same to be worked out are one case.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import takewhile

from turnto.engine.arithmetic import RuleFails, evaluate
from turnto.engine.folding import implied, remainder, substituted
from turnto.engine.intervals import Interval, bounds
from turnto.model.expression import Expr, folded, variables_in
from turnto.model.program import Instruction, Roll, Set, Setup, Show, expressions_in
from turnto.model.reach import reachable
from turnto.model.sheet import CustomCharacter
from turnto.states.budget import Budget
from turnto.states.flow import Flow, as_bits, members, read_by

# A value for each of a custom character's fields, and for some of the optional rules.
Build = dict[int, int]
Picks = Mapping[int, tuple[int, ...]]
_CASES_FOR_A_STATE = 4


class Builds:
    """A ready-made character has no `fields`. An optional rule that a cost reads counts as one."""

    def __init__(self, setup: Setup, flow: Flow, options: Picks) -> None:
        self._flow, self._entry, self._options = flow, setup.entry, options
        self.fields: dict[int, tuple[int, ...]] = {}
        self._cost: Expr = 0
        self._points = 0
        for custom in flow.program.sheet.all(CustomCharacter):
            if custom.name == setup.character:
                read = variables_in(custom.cost)
                self.fields = {each: options[each] for each in sorted(read & options.keys())}
                self.fields |= {state.variable: values for state, values in custom.fields}
                # The cost is counted before the rest of the sheet is filled in.
                self._cost = substituted(custom.cost, dict.fromkeys(read - self.fields.keys(), 0))
                self._points = custom.points
        self._ranges = {
            each: (min(values), max(values)) for each, values in {**options, **self.fields}.items()
        }
        self._may_fail = self._is_risky(self._cost)
        self._within_budget = 1 if self._may_fail else remainder(("<=", self._cost, self._points), {})
        self._found: dict[int, list[Build]] = {}

    @property
    def legality(self) -> Expr | None:
        """A test of whether a build is within the points. None if working that out might fail."""
        return None if self._may_fail else self._within_budget

    @cached_property
    def _played(self) -> dict[int, Instruction]:
        """The instructions that can bear on this character's play."""
        flow = self._flow
        played = {at: flow.program.code[at] for at in sorted(reachable([self._entry], flow.next.__getitem__))}
        return {
            at: each
            for at, each in played.items()
            if not (isinstance(each, Set) and each.value == ("var", each.variable))
        }

    @cached_property
    def _assignments(self) -> Counter[int]:
        return Counter(each.variable for each in self._played.values() if isinstance(each, Set))

    @cached_property
    def steady(self) -> int:
        """The picks that nothing changes afterwards."""
        return as_bits(self._options) | as_bits(each for each in self.fields if not self._assignments[each])

    @cached_property
    def _given(self) -> dict[int, int]:
        """The values that are not picked, and are the same in every paragraph of every play."""
        variables, code = range(len(self._flow.program.variables)), self._flow.program.code
        given = {each: 0 for each in variables if not self._assignments[each]}
        for each in takewhile(lambda first: isinstance(first, Set | Roll | Show), code[self._entry :]):
            if (
                isinstance(each, Set)
                and isinstance(each.value, int)
                and self._assignments[each.variable] == 1
            ):
                given[each.variable] = each.value
        return {each: given[each] for each in variables if each in given and each not in self._ranges}

    def telling_apart(self, followed: int, budget: Budget) -> list[Build]:
        """A legal build for each way in which these variables can bear on play. Any other plays alike."""
        followed &= self._flow.live[self._entry] & as_bits(self.fields)
        if followed not in self._found:
            self._found[followed] = self._search(self.fields, 1, self._terms(followed), budget)
        return self._found[followed]

    def meeting(self, tests: Iterable[Expr], budget: Budget) -> Build | None:
        """A legal build with which all of these might hold, in the paragraphs. None if they cannot."""

        def is_settled(expr: Expr) -> bool:
            return not read_by((expr,)) & ~self.steady and not self._is_risky(expr)

        needs = dict.fromkeys(implied(substituted(each, self._given), is_settled) for each in tests)
        needed = remainder(folded("min", [1, *needs]), {})
        options = {each: self._options[each] for each in sorted(variables_in(needed) & self._options.keys())}
        return next(iter(self._search(options | self.fields, needed, [], budget)), None)

    def at_random(self, dice: random.Random) -> Build | None:
        """None if the picks made leave no legal build."""
        build, within = Build(), self._within_budget
        for variable in dice.sample(list(self.fields), len(self.fields)):
            left = {value: self._after(within, variable, value) for value in self.fields[variable]}
            if not (values := [value for value in left if left[value] != 0]):
                return None
            build[variable] = dice.choice(values)
            within = left[build[variable]]
        return build if self._is_legal(build) else None

    def _terms(self, followed: int) -> list[Expr]:
        """All that play can learn of these fields. Of a steady one, that may be just `wits > 4`."""
        flow = self._flow
        steady = followed & self.steady & ~flow.kept

        def within(expr: Expr) -> Iterator[Expr]:
            reads = read_by((expr,))
            if isinstance(expr, tuple) and reads & steady:
                if reads & ~steady or self._is_risky(expr):
                    for part in expr[1:]:
                        yield from within(part)
                else:
                    yield expr

        terms: list[Expr] = [("var", each) for each in members(followed & ~steady)]
        for at, instruction in self._played.items() if steady else ():
            if flow.reads[at] & steady and at not in flow.shortcuts:
                terms += [term for expr in expressions_in(instruction) for term in within(expr)]
        return terms

    def _search(self, picks: Picks, needed: Expr, terms: list[Expr], budget: Budget) -> list[Build]:
        """Of the legal builds in which `needed` holds, one for each value that the terms can take."""
        if self._may_fail:
            terms = [*terms, *(("var", each) for each in sorted(variables_in(self._cost)))]
        cases = {(self._within_budget, needed, *dict.fromkeys(terms)): Build()}
        for variable, values in picks.items():
            earlier, cases = cases, {}
            after: dict[Expr, list[Expr]] = {}
            budget.spend(len(earlier) * (1 + len(values) // _CASES_FOR_A_STATE))
            for exprs, build in earlier.items():
                for expr in exprs:
                    if expr not in after:
                        is_read = variable in variables_in(expr)
                        after[expr] = [
                            self._after(expr, variable, each) if is_read else expr for each in values
                        ]
                for value, left in zip(values, zip(*map(after.__getitem__, exprs), strict=True), strict=True):
                    if left[0] and left[1] and left not in cases:
                        cases[left] = {**build, variable: value}
        return [build for left, build in cases.items() if left[1] and self._is_legal(build)]

    def _after(self, expr: Expr, variable: int, value: int) -> Expr:
        left = remainder(expr, {variable: value})
        low, high = bounds(left, self._range_of)
        return low if low == high and not self._is_risky(left) else left

    def _range_of(self, variable: int) -> Interval:
        return self._ranges[variable]

    def _is_risky(self, expr: Expr) -> bool:
        risks: list[str] = []
        bounds(expr, self._range_of, risks)
        return bool(risks)

    def _is_legal(self, build: Build) -> bool:
        try:
            return evaluate(self._cost, build) <= self._points
        except RuleFails:
            # As on the page, where a value that fails shows as 0.
            return self._points >= 0
