"""What a program's shape alone tells: which variables matter where, and which tests make no difference.

A set of variables is an integer with a bit for each.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import copy
from functools import cache, cached_property

from turnto.engine.intervals import ANYTHING, Interval, bounds
from turnto.model.expression import Expr, does_arithmetic
from turnto.model.program import (
    Branch,
    Enter,
    Instruction,
    Menu,
    Program,
    Roll,
    Set,
    Show,
    Stop,
    expressions_in,
    successors,
)
from turnto.model.reach import reachable
from turnto.states.closures import Evaluator, evaluator
from turnto.states.ranges import Ranges, range_within, ranges_in

Step = tuple[int, Instruction, list[Evaluator]]


def as_bits(variables: Iterable[int]) -> int:
    return sum(1 << variable for variable in set(variables))


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def read_by(parts: tuple[Expr, ...]) -> int:
    """The variables in these expressions."""
    bits = 0
    for each in parts:
        if isinstance(each, tuple):
            bits |= 1 << each[1] if each[0] == "var" else read_by(each[1:])
    return bits


def last_first(starts: Iterable[int], following: Callable[[int], Iterable[int]]) -> list[int]:
    """What can be reached, each after those that it leads to, loops aside."""
    seen, finished = set(starts), []
    stack = [(start, iter(following(start))) for start in sorted(seen)]
    while stack:
        for onward in stack[-1][1]:
            if onward not in seen:
                seen.add(onward)
                stack.append((onward, iter(following(onward))))
                break
        else:
            finished.append(stack.pop()[0])
    return finished


def has_actions(instruction: Instruction) -> bool:
    return isinstance(instruction, Menu) and instruction.choices[-1].kind == "action"


def is_formality(menu: Menu) -> bool:
    """Whether the menu has one choice, which is always open."""
    return len(menu.choices) == 1 and menu.choices[0].guard == 1


def way_of(variable: int, value: Expr) -> str:
    """The sign of a fixed step, under any limits; or nothing."""
    match value:
        case ("min" | "max", inner, _):
            return way_of(variable, inner)
        case ("+" | "-" as sign, ("var", changed), int(step)) if changed == variable and step > 0:
            return str(sign)
    return ""


class Flow:
    """`marks` are positions at which a search must stop. `kept` variables matter everywhere, and
    `final` ones at an ending. `options` has the values of each optional rule that a play has yet to pick."""

    def __init__(
        self,
        program: Program,
        marks: Collection[int] = (),
        kept: Iterable[int] = (),
        final: Iterable[int] = (),
        options: Mapping[int, tuple[int, ...]] | None = None,
    ) -> None:
        self.program, code, self.options = program, program.code, options or {}
        self.kept, self._final = as_bits(kept), as_bits(final)
        self.next = [successors(instruction, position) for position, instruction in enumerate(code)]
        self.stops = [self._is_stop(position) for position in range(len(code))]
        for position in marks:
            self.stops[position] = True
        expressions = list(map(expressions_in, code))
        self.reads = list(map(read_by, expressions))
        self._writes = [1 << each.variable if isinstance(each, (Set, Roll)) else 0 for each in code]
        self._paragraph_ranges: dict[str, dict[int, Ranges]] = {}
        self._risky = [
            any(map(does_arithmetic, each)) and self._may_fail(at) for at, each in enumerate(expressions)
        ]
        # Instructions that can be passed over, and where play goes on from them.
        self.shortcuts: dict[int, int] = {}
        self._ends: Mapping[int, int] = {}
        self.live = self._liveness()
        while self._find_shortcuts():
            self.live = self._liveness()
        self.pauses: set[int] = set()
        self._touches: dict[tuple[int, bool], int] = {}
        self.evaluators = cache(self._evaluators)
        self.steps_from: list[Step | None] = [None] * len(code)

    def _is_stop(self, position: int) -> bool:
        instruction = self.program.code[position]
        if isinstance(instruction, Menu):
            return not is_formality(instruction)
        if isinstance(instruction, Show):
            # A fight is then worked out once for its own inputs, whatever stands before and after it.
            return instruction.kind in ("scene", "scene-end")
        return isinstance(instruction, Enter | Stop)

    def range_of(self, variable: int) -> Interval:
        variables = self.program.variables
        return (
            (variables[variable].least, variables[variable].most) if variable < len(variables) else ANYTHING
        )

    def scratch_ranges(self, position: int) -> Ranges:
        paragraph = self.program.origins[position].paragraph
        if paragraph is None:
            return {}
        if paragraph not in self._paragraph_ranges:
            self._paragraph_ranges[paragraph] = ranges_in(self.program, paragraph)
        return self._paragraph_ranges[paragraph].get(position, {})

    def _may_fail(self, position: int) -> bool:
        """What lowering knew of the ranges is usually enough, and costs nothing."""
        known = self.program.scratch_ranges.get(position, {})
        return self._has_risk(position, known) and self._has_risk(position, self.scratch_ranges(position))

    def _has_risk(self, position: int, ranges: Mapping[int, Interval]) -> bool:
        risks: list[str] = []
        for expr in expressions_in(self.program.code[position]):
            bounds(expr, range_within(self.program, ranges), risks)
        return bool(risks)

    @cached_property
    def order(self) -> list[int]:
        """The positions that control can come to, each before those it leads to, loops aside."""
        return last_first((setup.entry for setup in self.program.setups), self.next.__getitem__)[::-1]

    @cached_property
    def before(self) -> list[list[int]]:
        before: list[list[int]] = [[] for _ in self.next]
        for position in self.order:
            for onward in self.next[position]:
                before[onward].append(position)
        return before

    @cached_property
    def can_finish(self) -> set[int]:
        """The positions from which control could come to a paragraph or to the end of play."""
        ends = [at for at in self.order if isinstance(self.program.code[at], Enter | Stop)]
        return reachable(ends, self.before.__getitem__)

    @cached_property
    def one_way(self) -> int:
        """The numbers on the sheet that play only ever counts up, or only ever down."""
        ways: dict[int, set[str]] = {}
        for instruction, origin in zip(self.program.code, self.program.origins, strict=True):
            if (
                isinstance(instruction, Set)
                and origin.paragraph
                and instruction.variable < len(self.program.variables)
            ):
                ways.setdefault(instruction.variable, set()).add(
                    way_of(instruction.variable, instruction.value)
                )
        return as_bits(variable for variable, found in ways.items() if found in ({"+"}, {"-"}))

    @property
    def risky(self) -> list[int]:
        """Where arithmetic might fail."""
        return [position for position in self.order if self._risky[position]]

    def _evaluators(self, position: int) -> list[Evaluator]:
        """One for each expression of an instruction."""
        return [
            evaluator(expr, self._risky[position]) for expr in expressions_in(self.program.code[position])
        ]

    def step_from(self, position: int) -> Step:
        """What runs next, past any shortcut. It is kept in `steps_from`, since a call is slow."""
        at = self.shortcuts.get(position, position)
        step = self.steps_from[position] = at, self.program.code[at], self.evaluators(at)
        return step

    def is_risky(self, position: int) -> bool:
        return self._risky[position]

    def is_idle(self, position: int) -> bool:
        """Whether the instruction only gives a variable a value that nothing reads."""
        each = self.program.code[position]
        is_unread = isinstance(each, Set | Roll) and not self.live[position + 1] >> each.variable & 1
        return is_unread and not self._risky[position]

    def ending_at(self, ends: Mapping[int, int], also_kept: int) -> "Flow":
        """The flow of plays in which, after these positions, only the variables given matter."""
        other = copy(self)
        other.kept, other._ends = self.kept | also_kept, ends
        other.live = other._liveness()
        return other

    def _liveness(self) -> list[int]:
        """A variable is live if its value can come to decide a test, or whether a rule fails."""
        code, live, before, kept = self.program.code, [0] * len(self.next), self.before, self.kept
        on_sheet, ends, reads = (1 << len(self.program.variables)) - 1, self._ends, self.reads
        backwards, stale = self.order[::-1], [True] * len(live)
        is_settled = False
        while not is_settled:
            is_settled = True
            for position in filter(stale.__getitem__, backwards):
                stale[position], instruction, needed = False, code[position], kept
                for onward in self.next[position]:
                    needed |= live[onward]
                if position in ends:
                    needed = kept | ends[position]
                if type(instruction) is Set:
                    if needed >> instruction.variable & 1 or self._risky[position]:
                        needed = needed & ~(1 << instruction.variable) | reads[position] | kept
                elif type(instruction) is Roll:
                    needed &= ~(1 << instruction.variable)
                elif type(instruction) is Enter:
                    needed &= on_sheet
                elif type(instruction) is Stop:
                    needed |= self._final
                elif position not in self.shortcuts:
                    needed |= reads[position]
                if needed != live[position]:
                    live[position], is_settled = needed, False
                    for earlier in before[position]:
                        stale[earlier] = True
        return live

    def _find_shortcuts(self) -> bool:
        """Finds assignments that nothing reads, and tests whose two sides differ only in what they show."""
        code, shortcuts, found_test = self.program.code, self.shortcuts, False
        for position in range(len(code) - 1, -1, -1):
            instruction = code[position]
            if self.stops[position] or self._risky[position]:
                continue
            onward = shortcuts.get(position + 1, position + 1)
            if isinstance(instruction, Branch) and instruction.otherwise > position:
                other = shortcuts.get(instruction.otherwise, instruction.otherwise)
                if instruction.test == 0 or other == onward:
                    found_test |= instruction.test != 0 and position not in shortcuts
                    shortcuts[position] = other
            elif isinstance(instruction, Show) or (
                isinstance(instruction, Set) and not self.live[position + 1] >> instruction.variable & 1
            ):
                shortcuts[position] = onward
        return found_test

    @cached_property
    def with_dice_in_hand(self) -> set[int]:
        """The positions at which some scratch value that is still needed comes from two or more rolls."""
        code, first_scratch, found = self.program.code, len(self.program.variables), set()
        waiting = [(at + 1, 1 << each.variable, 1) for at in self.order if isinstance(each := code[at], Roll)]
        seen = set(waiting)
        while waiting:
            position, from_dice, rolls = waiting.pop()
            instruction, from_dice = code[position], from_dice & self.live[position]
            # What was rolled before a loop began is one of its inputs, like any other.
            if (
                not from_dice
                or self.stops[position]
                or any(each > position for each in self.before[position])
            ):
                continue
            found.update([position] if rolls > 1 else [])
            if isinstance(instruction, Roll):
                from_dice, rolls = from_dice | 1 << instruction.variable, 2
            elif isinstance(instruction, Set) and instruction.variable >= first_scratch:
                is_derived = bool(self.reads[position] & from_dice)
                from_dice = from_dice & ~(1 << instruction.variable) | is_derived << instruction.variable
            fresh = {(onward, from_dice, rolls) for onward in self.next[position]} - seen
            seen |= fresh
            waiting += fresh
        return found

    def stop_after_contests(self, only_pause: bool = False) -> None:
        """Stops where the dice of a contest have had their say, so that it is worked out for its own inputs
        alone, and not again for every value of what it goes on to change. A pause is no state of its own."""
        code, in_hand = self.program.code, self.with_dice_in_hand
        after = {onward for each in in_hand for onward in self.next[each]} - in_hand
        for position in {self.shortcuts.get(each, each) for each in after}:
            if not self.stops[position] and not isinstance(code[position], Roll):
                self.stops[position] = True
                if only_pause:
                    self.pauses.add(position)
        self._touches.clear()

    def involved(self, positions: Iterable[int]) -> int:
        """The variables that these instructions read or write."""
        variables = 0
        for position in positions:
            variables |= self.reads[position] | self._writes[position]
        return variables

    @cached_property
    def used_in(self) -> dict[str | None, int]:
        """The variables that each paragraph reads or writes."""
        positions: dict[str | None, list[int]] = {}
        for position, origin in enumerate(self.program.origins):
            positions.setdefault(origin.paragraph, []).append(position)
        return {paragraph: self.involved(each) for paragraph, each in positions.items()}

    def touches(self, start: int, past_pauses: bool = True) -> int:
        """The variables that may be read or written between `start` and the next stops."""
        if (start, past_pauses) not in self._touches:
            passed = self.pauses if past_pauses else ()
            stretch = reachable(
                [start], lambda at: (to for to in self.next[at] if not self.stops[to] or to in passed)
            )
            self._touches[start, past_pauses] = self.involved(
                at for at in stretch if at not in self.shortcuts
            )
        return self._touches[start, past_pauses]
