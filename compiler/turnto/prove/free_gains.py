"""Gains that a reader can go back for again and again, at no cost and no risk.

It plays them: round and round from a real arrival, until the gain adds nothing more.
"""

import ast
import heapq
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import cycle, islice
from random import Random

from turnto.engine.arithmetic import RuleFails, evaluate
from turnto.engine.intervals import bounds, truth
from turnto.engine.machine import replay
from turnto.model.expression import Expr
from turnto.model.program import Branch, Enter, Menu, Program, Roll, Set, Stop
from turnto.model.sheet import Clock, Container, Item, Number
from turnto.prove.survey import Survey
from turnto.states.loops import components
from turnto.states.player import Playthrough, at_random, new_game
from turnto.states.ranges import range_within

# A position, and the values there.
_State = tuple[int, tuple[int, ...]]
_PLAYS, _PATIENCE, _STEPS_OF_PLAY = 60, 300, 60_000
_ARRIVALS, _PLACES_TRIED = 4, 12
_STEPS_IN_A_LAP = 600
_STEPS_FOR_A_GAIN = 60_000
_STEPS_IN_ALL = 120_000
_STEPS_FOR_AN_INPUT = 300
_LEAST_LAPS = 3


def free_gains(survey: Survey) -> Iterator[tuple[int, Number | Item]]:
    """The position of each that it finds, and what is gained there."""
    program = survey.compiled.program
    goods: dict[int, Number | Item] = {
        each.variable: each for each in program.sheet.all(Item) if each.most > 1
    }
    goods |= {each.variable: each for each in program.sheet.all(Number)}
    gains = {
        at: goods[each.variable]
        for at, each in enumerate(program.code)
        if isinstance(each, Set) and each.variable in goods and _amount(each.variable, each.value)
    }
    if not gains:
        return
    farmer, tries = _Farmer(survey, set(goods)), Counter[object]()
    acting = {at for each in survey.compiled.facts.action_code for at in each}
    # A call that stands in many paragraphs is told once, as an action or a routine is.
    rules = (rule for each in survey.compiled.book.paragraphs.values() for rule in each.rules)
    authors = {rule.span: rule.source if isinstance(rule.tree, ast.Expr) else rule.span for rule in rules}
    for position in sorted(gains.keys() & farmer.loop_of.keys()):
        goods_gained = gains[position]
        key = goods_gained, None if position in acting else authors.get(program.origins[position].span)
        is_seen = not (isinstance(goods_gained, Number) and goods_gained.hidden)
        tries[key] += 1
        if is_seen and tries[key] <= _PLACES_TRIED and farmer.can_repeat(position):
            tries[key] = _PLACES_TRIED
            yield position, goods_gained


def _amount(variable: int, value: Expr) -> Expr | None:
    """What the value adds to the variable, under any limits."""
    match value:
        case ("min" | "max", inner, _):
            return _amount(variable, inner)
        case ("+", ("var", changed), amount) if changed == variable:
            return amount  # type: ignore[no-any-return]
    return None


class _Farmer:
    """`loop_of` has, for each position, the loop that it lies on without ticking a clock or risking dice."""

    def __init__(self, survey: Survey, goods: set[int]) -> None:
        self._survey, self._flow, self._program = survey, survey.flow, survey.compiled.program
        sheet, code = self._program.sheet, self._program.code
        self._goods = goods | {
            each.variable for each in sheet.all(Item) if isinstance(each.into, Container | None)
        }
        self._clocks = {each.variable for each in sheet.all(Clock)}
        barred = {
            at
            for at in self._flow.order
            if (isinstance(each := code[at], Set) and each.variable in self._clocks)
            or (isinstance(each, Roll) and not self._is_harmless(at))
        }
        edges = {at: [] if at in barred else list(self._flow.next[at]) for at in self._flow.order}
        self.loop_of = {at: loop for loop in map(frozenset, components(edges)) for at in loop}
        falls = (each.variable for each in code if isinstance(each, Set) and each.value != 1)
        # Once one of these is 1, as a ticked box is, it stays so.
        self._lasting = set(range(len(self._program.variables))).difference(falls)
        self._arrivals = cache(self._random_arrivals)
        self._steps_left = _STEPS_IN_ALL

    def _is_harmless(self, roll: int) -> bool:
        """However it falls, the reader loses nothing, and comes to the same paragraph or the same choices."""
        flow, code, first_scratch = self._flow, self._program.code, len(self._program.variables)
        places, waiting, seen = set[int](), [roll + 1], set[int]()
        while waiting and len(places) < 2:
            if (at := waiting.pop()) in seen:
                continue
            seen.add(at)
            each = code[at]
            if isinstance(each, Set) and each.variable < first_scratch and not self._only_adds(at, each):
                return False
            if at <= roll and not isinstance(each, Enter | Menu):
                return False
            if isinstance(each, Stop) or (isinstance(each, Set) and each.variable in self._clocks):
                return False
            is_choice = (
                isinstance(each, Menu) and len(each.choices) > 1 and not flow.reads[at] >> first_scratch
            )
            if is_choice or isinstance(each, Enter):
                places.add(at)
            else:
                waiting += flow.next[at]
        return len(places) == 1

    def _only_adds(self, position: int, change: Set) -> bool:
        range_of = range_within(self._program, self._program.scratch_ranges.get(position, {}))
        amount = _amount(change.variable, change.value)
        return amount is not None and bounds(amount, range_of)[0] >= 0

    def can_repeat(self, gain: int) -> bool:
        if self._steps_left <= 0:
            return False
        paragraph = self._program.origins[gain].paragraph
        starts = self._arrivals().get(paragraph) or self._known_arrival(paragraph)
        return any(self._farms(each, gain) for each in starts)

    def _random_arrivals(self) -> dict[str | None, list[_State]]:
        found: dict[str | None, list[_State]] = {}

        def note(paragraph: str, play: Playthrough) -> None:
            arrivals = found.setdefault(paragraph, [])
            if len(arrivals) < _ARRIVALS and (state := (play.position, tuple(play.values))) not in arrivals:
                arrivals.append(state)

        flow, dice, steps = self._flow, Random(0), 0
        watchers = {at: partial(note, paragraph) for paragraph, at in self._program.entries.items()}
        for setup in islice(cycle(self._survey.compiled.usual_setups), _PLAYS):
            if steps < _STEPS_OF_PLAY and setup in self._survey.games.setups:
                play = new_game(flow, dice, setup, self._survey.games.usual)
                play.run(at_random, _PATIENCE, watchers)
                steps += play.steps
        return found

    def _known_arrival(self, paragraph: str | None) -> Iterator[_State]:
        if trail := self._survey.reached.get((self._program.entries.get(paragraph or "", -1), False)):
            play = self._survey.play(trail)
            self._steps_left -= _STEPS_FOR_AN_INPUT * len(play.inputs)
            setups = self._program.setups
            setup = next(
                each for each in setups if (each.character, each.start) == (play.character, play.start)
            )
            *_, last = replay(self._program, setup, play.inputs, dict(play.presets))
            yield last.position, last.values

    def _farms(self, state: _State | None, gain: int) -> bool:
        """Whether the reader comes to the gain with the very same sheet, or with all there is room for."""
        laps, before, limit = 0, None, self._steps_left - _STEPS_FOR_A_GAIN
        distances, on_sheet = cache(partial(self._distances, gain)), len(self._program.variables)
        instruction = self._program.code[gain]
        assert isinstance(instruction, Set)
        while state and self._steps_left > max(limit, 0):
            lasting = frozenset(each for each in self._lasting if state[1][each] == 1)
            if (arrival := self._lap(state, gain, distances(lasting), before)) is None:
                return False
            if before and arrival[1][:on_sheet] == before[:on_sheet]:
                return self._is_full(instruction.variable, before)
            laps, before = laps + 1, arrival[1]
            state = next(iter(self._following(arrival)), None)
            if state and laps >= _LEAST_LAPS and self._is_full(instruction.variable, state[1]):
                return True
        return False

    def _is_full(self, variable: int, values: tuple[int, ...]) -> bool:
        caps = {each.variable: each.max for each in self._program.sheet.all(Number)}
        cap = caps.get(variable)
        most = values[cap.variable] if isinstance(cap, Number) else self._program.variables[variable].most
        return values[variable] == most

    def _distances(self, gain: int, lasting: frozenset[int]) -> dict[int, int]:
        """To the gain, by the ways that stay open now that these variables are 1."""
        code, origins, loop = self._program.code, self._program.origins, self.loop_of[gain]
        range_of = range_within(self._program, dict.fromkeys(lasting, (1, 1)))

        def is_open(at: int, onward: int) -> bool:
            if isinstance(each := code[at], Branch) and len(set(self._flow.next[at])) > 1:
                return truth(bounds(each.test, range_of)) is not (onward != at + 1)
            guards = [c.guard for c in each.choices if c.target == onward] if isinstance(each, Menu) else []
            return (
                not guards or onward == at + 1 or any(truth(bounds(g, range_of)) is not False for g in guards)
            )

        distances, layer = {gain: 0}, [gain]
        for onward in layer:
            fresh = [
                at
                for at in self._flow.before[onward]
                if at not in distances and (at in loop or origins[at].paragraph == origins[gain].paragraph)
            ]
            for at in (each for each in fresh if is_open(each, onward)):
                distances[at] = distances[onward] + 1
                layer.append(at)
        self._steps_left -= len(distances) // 4
        return distances

    def _lap(
        self, start: _State, gain: int, distances: dict[int, int], before: tuple[int, ...] | None
    ) -> _State | None:
        """A way to the gain on which nothing ends up lower than it was the time before."""
        waiting, seen = [(0, start)], {start}
        while waiting and len(seen) < _STEPS_IN_A_LAP:
            _, state = heapq.heappop(waiting)
            self._steps_left -= 1
            if state[0] == gain and (not before or all(state[1][v] >= before[v] for v in self._goods)):
                return state
            for each in self._following(state):
                if each not in seen and each[0] in distances:
                    seen.add(each)
                    heapq.heappush(waiting, (distances[each[0]], each))
        return None

    def _following(self, state: _State) -> list[_State]:
        with suppress(RuleFails):
            return list(_following(self._program, *state))
        return []


def _following(program: Program, position: int, values: tuple[int, ...]) -> Iterator[_State]:
    """After one instruction. The highest roll stands for all."""
    match program.code[position]:
        case Set(variable, value):
            yield position + 1, (*values[:variable], int(evaluate(value, values)), *values[variable + 1 :])
        case Roll(variable, count, sides):
            yield position + 1, (*values[:variable], count * sides, *values[variable + 1 :])
        case Branch(test, otherwise):
            yield position + 1 if evaluate(test, values) else otherwise, values
        case Enter():
            yield (
                position + 1,
                (*values[: len(program.variables)], *[0] * (program.size - len(program.variables))),
            )
        case Menu(choices):
            offered = [each for each in choices if evaluate(each.guard, values)]
            waits = any(each.kind != "action" for each in offered)
            yield from [(each.target, values) for each in offered] if waits else [(position + 1, values)]
        case Stop():
            pass
        case _:
            yield position + 1, values
