"""Running a stretch of program on a packed state, where some of the variables may be unknown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_

from turnto.engine.arithmetic import RuleFails
from turnto.engine.intervals import ANYTHING, OPPOSITE, Interval, bounds, truth
from turnto.model.expression import Expr, variables_in
from turnto.model.program import Branch, Enter, Menu, Set, expressions_in
from turnto.states.budget import Budget
from turnto.states.flow import Flow, as_bits, members
from turnto.states.packing import PLACE, Layout, Place, Unknown
from turnto.states.runaway import runs_away

EVERYTHING = -1
_LAPS_BEFORE_SUSPICION = 64
_LAPS_FOR_A_STATE = 4
_MOST_CASES = 4
_MOST_SHEET_CASES = 8
_LARGEST_IN_A_LOOP = 48
_WIDEST_WORTH_KNOWING = 300


@dataclass(slots=True)
class Values:
    """A state unpacked. A variable in neither dictionary could be anything in its range."""

    known: dict[int, int]
    unknown: dict[int, Unknown]
    assigned: set[int]

    def copy(self) -> "Values":
        return Values(self.known.copy(), self.unknown.copy(), self.assigned.copy())

    def assign(self, variable: int, value: int | Unknown) -> None:
        self.assigned.add(variable)
        if isinstance(value, int):
            self.known[variable] = value
            self.unknown.pop(variable, None)
        else:
            self.known.pop(variable, None)
            self.unknown[variable] = value

    def vague(self, variable: int) -> int | Unknown:
        """An unknown value without its range, which would only multiply states, and grow in loops."""
        return Unknown(ANYTHING, self.unknown[variable].culprits) if variable in self.unknown else 0

    def widen(self, unfollowed: int, largest: int, may_grow: Callable[[int], bool]) -> None:
        """Gives up on values that keep growing in a loop, if what would stop them is not being followed."""
        for variable, (_, culprits) in self.unknown.items():
            self.unknown[variable] = Unknown(ANYTHING, culprits)
        for variable, value in list(self.known.items()) if unfollowed else ():
            if abs(value) > largest and may_grow(variable):
                self.assign(variable, Unknown(ANYTHING, unfollowed))


class Runner:
    """It follows only the variables in `followed`, and takes any other to be anywhere in its range."""

    def __init__(self, flow: Flow, layout: Layout, budget: Budget, followed: int) -> None:
        self.flow, self.layout, self.budget = flow, layout, budget
        self.program, self.followed = flow.program, followed
        self.options = as_bits(flow.options) & followed
        self._packed = set(members(followed & layout.on_sheet))
        self._blame: dict[int, int] = {}
        self._unpacked: dict[int, list[tuple[int, int, int, int]]] = {}
        self._loop_reads: dict[int, int] = {}
        self._expressions: dict[tuple[int, int], tuple[Expr, dict[int, Interval]]] = {}
        self._bounds: dict[tuple[object, ...], Interval] = {}
        self._shapes: dict[int, tuple[list[int], int]] = {}

    def place_of(self, state: int) -> Place:
        return self.layout.places[state & PLACE]

    def _run(self, position: int, values: Values, origin: int, is_resuming: bool = False) -> int:
        """Runs to the next stop, roll or undecidable instruction. `origin` has the variables not unpacked."""
        stops, steps_from = self.flow.stops, self.flow.steps_from
        risks: list[str] = []
        laps, remembered, reads, options = 0, None, self.flow.reads, self.options
        known, unknown, assigned = values.known, values.unknown, values.assigned
        self.budget.spend()
        try:
            # Every search spends its time in this loop, hence the local names and the quick cases first.
            while True:
                position, instruction, evaluators = steps_from[position] or self.flow.step_from(position)
                if stops[position] and not is_resuming:
                    break
                is_resuming = False
                if options and reads[position] & options and self._to_pick(position, values) is not None:
                    break
                if type(instruction) is Set:
                    try:
                        known[instruction.variable] = evaluators[0](known)
                    except KeyError:
                        value = self._estimate(position, values, risks)
                        if risks or self._cases(instruction, value):
                            self._blur(position, value, values)
                            break
                        values.assign(instruction.variable, value)
                    else:
                        assigned.add(instruction.variable)
                        if unknown:
                            unknown.pop(instruction.variable, None)
                    position += 1
                elif type(instruction) is Branch:
                    try:
                        holds: int | None = evaluators[0](known) if instruction.test else 0
                    except KeyError:
                        test = self._estimate(position, values, risks)
                        holds = test if isinstance(test, int) else truth(test.range)
                        if risks or holds is None:
                            self._blur(position, test, values)
                            break
                    onward = position + 1 if holds else instruction.otherwise
                    if onward <= position:
                        self._after_jump(values, position, onward)
                    if onward <= position and not stops[onward]:
                        laps += 1
                        if laps >= _LAPS_BEFORE_SUSPICION:
                            # Brent's method: compare with one remembered lap, renewed at each power of two.
                            self.budget.spend(laps % _LAPS_FOR_A_STATE == 0)
                            if remembered == (onward, values) or onward not in self.flow.can_finish:
                                raise RuleFails("endless")
                            if laps & laps - 1 == 0:
                                if remembered and runs_away(
                                    self.flow, onward, remembered[1].known, values.known
                                ):
                                    raise RuleFails("endless")
                                remembered = (onward, values.copy())
                    position = onward
                elif isinstance(instruction, Menu):
                    position = instruction.choices[0].target
                else:
                    break
        except RuleFails as error:
            return self._failure(position, error.reason)
        return self._pack(position, values, origin)

    def _to_pick(self, position: int, values: Values) -> int | None:
        """An optional rule that has to be picked before this instruction can run."""
        waiting = [
            each for each in members(self.flow.reads[position] & self.options) if each in values.unknown
        ]
        for which, evaluate in enumerate(self.flow.evaluators(position)) if waiting else ():
            try:
                evaluate(values.known)
            except RuleFails:
                break
            except KeyError as missing:
                read = variables_in(expressions_in(self.program.code[position])[which])
                for variable in (missing.args[0], *waiting):
                    if variable in waiting and variable in read:
                        return int(variable)
        return None

    def _blur(self, position: int, test: int | Unknown, values: Values) -> None:
        """Forgets dice that are compared with something unknown, since they would only multiply states."""
        (expr,) = expressions_in(self.program.code[position])
        if isinstance(test, Unknown) and isinstance(expr, tuple) and expr[0] in OPPOSITE:
            for variable in () if self.flow.is_risky(position) else members(self.flow.reads[position]):
                if variable >= len(self.layout.fields):
                    values.assign(variable, Unknown(ANYTHING, test.culprits))

    def _after_jump(self, values: Values, position: int, onward: int) -> Values:
        if (
            onward <= position
            and self.followed != EVERYTHING
            and not isinstance(self.program.code[onward], Enter)
        ):
            if position not in self._loop_reads:
                self._loop_reads[position] = reduce(or_, self.flow.reads[onward : position + 1])
            reads = self._loop_reads[position] & self.layout.on_sheet
            # Where none of it is followed, as in most fights, counting would only multiply states.
            largest = _LARGEST_IN_A_LOOP if reads & self.followed else -1
            values.widen(reads & ~self.followed, largest, partial(self._may_grow, position))
        return values

    def _may_grow(self, position: int, variable: int) -> bool:
        if variable < len(self.layout.fields):
            return False
        low, high = self.flow.scratch_ranges(position).get(variable, ANYTHING)
        return high - low > _WIDEST_WORTH_KNOWING

    def _cases(self, instruction: Set, value: int | Unknown) -> range | None:
        """A value with only a few cases is better tried each way than lost track of."""
        if isinstance(value, int):
            return None
        low, high = value.range
        if instruction.variable >= len(self.layout.fields):
            return range(low, high + 1) if high - low < _MOST_CASES else None
        least, most = self.flow.range_of(instruction.variable)
        cases = range(max(low, least), min(high, most) + 1)
        return (
            cases if self.followed >> instruction.variable & 1 and len(cases) <= _MOST_SHEET_CASES else None
        )

    def _value(self, position: int, values: Values, risks: list[str], which: int = 0) -> int | Unknown:
        """The value of one of the expressions of the instruction at `position`."""
        try:
            return self.flow.evaluators(position)[which](values.known)
        except KeyError:
            return self._estimate(position, values, risks, which)

    def _estimate(self, position: int, values: Values, risks: list[str], which: int = 0) -> int | Unknown:
        """The same, where it reads something unknown."""
        if (position, which) not in self._expressions:
            expr = expressions_in(self.program.code[position])[which]
            self._expressions[position, which] = expr, {v: self.flow.range_of(v) for v in variables_in(expr)}
        expr, widest = self._expressions[position, which]
        ranges, culprits = widest.copy(), 0
        for variable in widest:
            if variable in values.known:
                ranges[variable] = (values.known[variable],) * 2
            elif variable in values.unknown:
                ranges[variable], blamed = values.unknown[variable]
                culprits |= blamed
            else:
                culprits |= 1 << variable
        if self.flow.is_risky(position):
            low, high = bounds(expr, ranges.__getitem__, risks)
        else:
            key = position, which, *ranges.values()
            low, high = self._bounds.get(key) or self._bounds.setdefault(
                key, bounds(expr, ranges.__getitem__)
            )
        return low if low == high else Unknown((low, high), culprits)

    def _culprits(self, variables: int, values: Values) -> int:
        culprits = 0
        for variable in members(variables):
            if variable not in values.known:
                culprits |= values.unknown[variable].culprits if variable in values.unknown else 1 << variable
        return culprits

    def _shape(self, position: int) -> tuple[list[int], int]:
        """The scratch variables that a state at this position holds, and the mask of its fields."""
        if position not in self._shapes:
            live, first_scratch = self.flow.live[position], len(self.layout.fields)
            scratch = [first_scratch + each for each in members(live >> first_scratch)]
            self._shapes[position] = scratch, self.layout.mask_of(live & self.followed)
        return self._shapes[position]

    def _unpack(self, state: int) -> Values:
        position, scratch, _ = self.layout.places[state & PLACE]
        known: dict[int, int] = {}
        unknown: dict[int, Unknown] = {}
        for variable, value in scratch:
            if isinstance(value, int):
                known[variable] = value
            else:
                unknown[variable] = value
        if type(self.program.code[position]) is Enter:
            known.update(dict.fromkeys(self._shape(position + 1)[0], 0))
        if position not in self._unpacked:
            fields = self.layout.fields_of(self.flow.touches(position, past_pauses=False) & self.followed)
            self._unpacked[position] = [(each.variable, each.shift, each.ones, each.least) for each in fields]
        for variable, shift, ones, least in self._unpacked[position]:
            if (code := state >> shift & ones) == ones and self.layout.has_unknown:
                unknown[variable] = Unknown(self.flow.range_of(variable), 1 << variable)
            else:
                known[variable] = code + least
        return Values(known, unknown, set())

    def _pack(self, position: int, values: Values, origin: int) -> int:
        scratch, mask = self._shapes.get(position) or self._shape(position)
        fields, known, state = self.layout.fields, values.known, origin
        for variable in values.assigned & self._packed:
            field = fields[variable]
            code = known[variable] - field.least & field.ones if variable in known else field.ones
            state = state & ~field.mask | code << field.shift
            if variable not in known:
                self._blame[variable] = self._blame.get(variable, 0) | values.unknown[variable].culprits
        if not scratch:
            return state & mask | self.layout.index_of(position)
        held = tuple([(each, known[each] if each in known else values.vague(each)) for each in scratch])
        return state & mask | self.layout.index_of(position, held)

    def _failure(self, position: int, reason: str) -> int:
        return self.layout.index_of(position, (), reason)

    def all_culprits(self, doubt: int) -> int:
        """The variables to follow as well, for a move with this doubt to be decided."""
        grown = doubt
        while True:
            for variable in members(grown):
                grown |= self._blame.get(variable, 0)
            if grown == doubt:
                return doubt & self.layout.on_sheet & ~self.followed
            doubt = grown
