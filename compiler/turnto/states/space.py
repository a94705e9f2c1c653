"""The states of a book and the moves between them, following only some of its variables.

With every variable followed, the space is exact. With fewer it has every real play and perhaps more: a
test that it cannot decide becomes a state with two uncertain moves. Either way it forgets dead variables,
and works out each stretch of program once for each distinct input that the stretch looks at.

An optional rule is picked only when a rule first reads it, by a move for each value. No move undoes that, so
each play and each loop belongs to a real game, and rules that are never read together are never combined.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from turnto.engine.arithmetic import RuleFails
from turnto.engine.intervals import truth
from turnto.model.expression import Expr, negation
from turnto.model.program import Branch, Menu, Roll, Set, Setup, Stop
from turnto.states import dice
from turnto.states.budget import Budget
from turnto.states.flow import Flow
from turnto.states.packing import PLACE, Layout, Place, Unknown
from turnto.states.runner import EVERYTHING, Runner, Values


class Move(NamedTuple):
    """`choice` indexes a menu. With `doubt`, the variables that it depends on, the move may not be open.
    It is open only if every test in `needs` holds.

    `first` is the state that it comes to first, perhaps a roll; `outcomes` are where the rolls come out.
    Both hold only the variables that the move looks at.
    """

    choice: int | None
    doubt: int
    first: int
    outcomes: tuple[tuple[int, float], ...]
    is_action: bool = False
    needs: tuple[Expr, ...] = ()


@dataclass(eq=False, slots=True)
class Moves:
    """All that can happen in a state. Each outcome in turn is the state `state & keep | add` of `steps`."""

    place: Place
    moves: tuple[Move, ...]
    steps: tuple[tuple[int, int], ...]
    serial: int

    @property
    def outcomes(self) -> list[int]:
        return [outcome for move in self.moves for outcome, _ in move.outcomes]


class Space(Runner):
    """A `tally` is a variable that is emptied into each outcome, and not carried from state to state.

    `is_possible` may know better than to take a move that is in doubt. A `coarsest` space, which follows
    nothing that play changes, lends its moves in the paragraphs that use no variable which it lacks.
    """

    def __init__(
        self,
        flow: Flow,
        layout: Layout,
        budget: Budget,
        followed: int = EVERYTHING,
        tally: int | None = None,
        is_possible: Callable[[Move], bool] = lambda _: True,
        coarsest: "Space | None" = None,
    ) -> None:
        super().__init__(flow, layout, budget, followed)
        self._is_possible, self._coarsest = is_possible, coarsest
        self.all_moves: list[Moves] = []
        # Place by place, the bits of a state on which its moves depend.
        self.looks_at: dict[int, int] = {}
        self.known_moves: dict[int, Moves] = {}
        self._not_tally = -1 if tally is None else ~layout.fields[tally].mask
        self._past_pauses: dict[int, dice.Chances] = {}
        self._resolved: dict[int, dice.Chances] = {}

    def start(self, setup: Setup, presets: Mapping[int, int]) -> int:
        state = 0
        for field in self.layout.fields_of(self.followed):
            if field.variable in self.flow.options and field.variable not in presets:
                state |= field.mask
                continue
            # A variable that cannot be 0 is set before anything reads it.
            value = max(presets.get(field.variable, 0), field.least)
            state |= min(value - field.least, field.ones) << field.shift
        return state & self._shape(setup.entry)[1] | self.layout.index_of(setup.entry)

    def state_at(self, position: int, values: Sequence[int]) -> int:
        known = Values(dict(enumerate(values)), {}, set(range(len(values))))
        return self._pack(position, known, 0) & self._not_tally

    def unpicked(self, state: int, among: int = EVERYTHING) -> int:
        """The bits of the optional rules that are not picked yet."""
        fields = self.layout.fields_of(self.options & among)
        return sum(field.mask for field in fields if not field.is_known_in(state))

    def moves(self, state: int) -> Moves:
        looked_at = self.looks_at.get(state & PLACE) or self._looked_at(state)
        if (known := self.known_moves.get(key := state & looked_at)) is None:
            places, shapes, not_tally = self.layout.places, self._shapes, self._not_tally
            place, moves, steps = places[state & PLACE], [], []
            is_setup = self.program.origins[place.position].paragraph is None
            for move in self._borrowed(key) or self._moves(key):
                if is_setup or not move.doubt or self._is_possible(move):
                    moves.append(move)
                    for outcome, _ in move.outcomes:
                        position = places[outcome & PLACE].position
                        kept = (shapes.get(position) or self._shape(position))[1]
                        steps.append((kept & ~looked_at, outcome & not_tally))
            known = self.known_moves[key] = Moves(place, tuple(moves), tuple(steps), len(self.all_moves))
            self.all_moves.append(known)
        return known

    def _borrowed(self, key: int) -> Sequence[Move]:
        if (lender := self._coarsest) is None or (known := lender.known_moves.get(key)) is None:
            return ()
        # What is kept of a count at the end of a lap depends on all that the loop reads.
        position = known.place.position
        used = self.flow.touches(position) | self.flow.used_in[self.program.origins[position].paragraph]
        return () if used & (self.followed ^ lender.followed) else known.moves

    def _looked_at(self, state: int) -> int:
        touched = self.flow.touches(self.place_of(state).position)
        self.looks_at[state & PLACE] = self.layout.mask_of(touched & self.followed) | PLACE
        return self.looks_at[state & PLACE]

    def _with_scratch(self, state: int, values: Mapping[int, int | Unknown]) -> int:
        if not values:
            return state
        place = self.place_of(state)
        scratch = tuple([(variable, values.get(variable, value)) for variable, value in place.scratch])
        return state & ~PLACE | self.layout.index_of(place.position, scratch, place.failure)

    def after_roll(self, state: int) -> Iterator[tuple[int, float, int]]:
        """Each total, its chance, and the state that follows, for a state that waits on a roll."""
        position = self.place_of(state).position
        roll, values = self.program.code[position], self._unpack(state)
        assert isinstance(roll, Roll)
        is_read = self.flow.live[position + 1] >> roll.variable & 1
        for total, chance in dice.totals(roll.count, roll.sides) if is_read else ((roll.count, 1.0),):
            after = values.copy()
            after.known[roll.variable] = total
            yield total, chance, self._run(position + 1, after, state)

    def outcomes_of(self, state: int) -> tuple[tuple[int, float], ...]:
        """Where the rolls from this state come out."""
        if not self.flow.pauses:
            return self._until_pause(state)

        def following(each: int) -> Iterable[tuple[int, float]]:
            return self._until_pause(each) if self.is_roll(each) else ((self.after_pause(each), 1.0),)

        known = self._past_pauses
        return tuple(
            (
                known.get(state) or dice.resolve(state, following, self.is_passing, self._endless, known)
            ).items()
        )

    def _until_pause(self, roll: int) -> tuple[tuple[int, float], ...]:
        """What only passes through the rolls is set aside, so that they are worked out less often."""
        place = self.place_of(roll)
        touched = self.flow.touches(place.position, past_pauses=False)
        looked_at = self.layout.mask_of(touched & self.followed) | PLACE
        passing = {variable: value for variable, value in place.scratch if not touched >> variable & 1}
        plain = self._with_scratch(roll & looked_at, dict.fromkeys(passing, 0))

        def following(each: int) -> Iterable[tuple[int, float]]:
            return ((after, chance) for _, chance, after in self.after_roll(each))

        chances = self._resolved.get(plain) or dice.resolve(
            plain, following, self.is_roll, self._endless, self._resolved
        )
        outcomes = []
        for outcome, chance in chances.items():
            if not (end := self.place_of(outcome)).failure:
                outcome = (
                    self._with_scratch(outcome, passing) | roll & ~looked_at & self._shape(end.position)[1]
                )
            outcomes.append((outcome, chance))
        return tuple(outcomes)

    def _endless(self, state: int) -> int:
        return self._failure(self.place_of(state).position, "endless")

    def after_pause(self, state: int) -> int:
        return self._run(self.place_of(state).position, self._unpack(state), state, is_resuming=True)

    def is_passing(self, state: int) -> bool:
        """Whether the state is a roll or a pause, which a move goes straight through."""
        place = self.layout.places[state & PLACE]
        is_roll = type(self.program.code[place.position]) is Roll
        return (is_roll or place.position in self.flow.pauses) and not place.failure

    def is_roll(self, state: int) -> bool:
        place = self.layout.places[state & PLACE]
        return isinstance(self.program.code[place.position], Roll) and not place.failure

    def _moves(self, state: int) -> Iterator[Move]:
        place = self.place_of(state)
        position, instruction = place.position, self.program.code[place.position]
        if place.failure or isinstance(instruction, Stop):
            return
        if isinstance(instruction, Roll):
            yield self._move(None, 0, state)
            return
        values, risks = self._unpack(state), list[str]()
        if self.options and (option := self._to_pick(position, values)) is not None:
            field = self.layout.fields[option]
            for picked in self.flow.options[option]:
                yield self._move(None, 0, state & ~field.mask | field.holding(picked))
            return
        try:
            if isinstance(instruction, Menu):
                yield from list(self._menu_moves(state, instruction, values, risks))
            elif isinstance(instruction, Branch):
                test = self._value(position, values, risks)
                holds, doubt = (
                    (bool(test), 0) if isinstance(test, int) else (truth(test.range), test.culprits)
                )
                for side, onward in ((True, position + 1), (False, instruction.otherwise)):
                    if holds in (side, None):
                        first = self._run(onward, self._after_jump(values.copy(), position, onward), state)
                        needs = instruction.test if side else negation(instruction.test)
                        yield self._move(None, doubt if holds is None else 0, first, needs=(needs,))
            elif isinstance(instruction, Set):
                value = self._value(position, values, risks)
                cases = self._cases(instruction, value)
                doubt = value.culprits if cases and isinstance(value, Unknown) else 0
                for case in cases or [value]:
                    after = values.copy()
                    after.assign(instruction.variable, case)
                    yield self._move(None, doubt, self._run(position + 1, after, state))
            else:
                yield self._move(None, 0, self._run(position + 1, values, state))
        except RuleFails as error:
            yield self._move(None, 0, self._failure(position, error.reason))
            return
        if risks:
            doubt = self._culprits(self.flow.reads[position], self._unpack(state))
            yield self._move(None, doubt, self._failure(position, risks[0]))

    def _menu_moves(self, state: int, menu: Menu, values: Values, risks: list[str]) -> Iterator[Move]:
        offered: list[tuple[int, int]] = []
        position = self.place_of(state).position
        for index, choice in enumerate(menu.choices):
            guard = 1 if choice.guard == 1 else self._value(position, values, risks, index)
            holds = bool(guard) if isinstance(guard, int) else truth(guard.range)
            if holds is not False:
                offered.append((index, guard.culprits if holds is None and isinstance(guard, Unknown) else 0))
        doubts = [doubt for index, doubt in offered if menu.choices[index].kind != "action"]
        none_open = 0
        if all(doubts):
            for doubt in doubts:
                none_open |= doubt
            closed = tuple(negation(each.guard) for each in menu.choices if each.kind != "action")
            yield self._move(None, none_open, self._run(position + 1, values.copy(), state), needs=closed)
        for index, doubt in offered if doubts else ():
            choice = menu.choices[index]
            first = self._run(choice.target, values.copy(), state)
            is_action = choice.kind == "action"
            yield self._move(
                index, doubt | none_open if is_action else doubt, first, is_action, (choice.guard,)
            )

    def _move(
        self,
        choice: int | None,
        doubt: int,
        first: int,
        is_action: bool = False,
        needs: tuple[Expr, ...] = (),
    ) -> Move:
        if not self.is_passing(first):
            return Move(choice, doubt, first, ((first, 1.0),), is_action, needs)
        with self.budget.at_most(self.budget.for_one_move):
            return Move(choice, doubt, first, self.outcomes_of(first), is_action, needs)
