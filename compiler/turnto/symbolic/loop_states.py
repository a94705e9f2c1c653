"""Listing the states of a loop with dice, such as a fight, in the few variables that it uses."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice
from operator import or_

import numpy as np

from turnto.model.expression import Expr
from turnto.model.program import Branch, Menu, Roll, Set
from turnto.states.budget import Budget, OverBudget
from turnto.states.dice import totals
from turnto.states.flow import Flow, as_bits, members
from turnto.states.levels import spread, starts_of
from turnto.states.ranges import Ranges
from turnto.symbolic.contests import contests_in, first_rolls
from turnto.symbolic.loop_kinds import FixedValues
from turnto.symbolic.rows import Columns, Rows, Tables, Whole, distinct, joined, summed, values_of

# Stands for the position of the states in which the loop is entered.
ENTRY = -1
_ROWS_FOR_A_STATE = 400
_STATES_FOR_A_STEP = 3
_ROWS_WORTH_MERGING = 12
_MOST_CELLS = 24_000_000


@dataclass(slots=True)
class Place:
    """The states at one position. Each is a value for each of the `variables`, and has a node's number."""

    variables: list[int]
    nodes: dict[bytes, int] = field(default_factory=dict)
    done: int = 0

    def table(self, start: int = 0) -> tuple[Whole, Columns]:
        nodes = np.fromiter(islice(self.nodes.values(), start, None), np.int64)
        values = np.frombuffer(b"".join(islice(self.nodes, start, None)), np.int32).astype(np.int64)
        columns = values.reshape(len(nodes), len(self.variables)).T
        return nodes, dict(zip(self.variables, columns, strict=True))


class LoopStates:
    """A move is numbered `node * width + choice`. Each of `outcomes` has moves, their chances and targets.

    `skip` gives the position at which play really goes on from another.
    """

    def __init__(
        self,
        flow: Flow,
        head: int,
        inside: Collection[int],
        ranges: Ranges,
        skip: Callable[[int], int],
        budget: Budget,
    ) -> None:
        self._flow, self._inside, self._skip, self._budget = flow, inside, skip, budget
        code, self._used = flow.program.code, flow.involved(inside)
        self.changed = as_bits(each.variable for at in inside if isinstance(each := code[at], Set | Roll))
        self._menus = {at: menu for at in inside if isinstance(menu := code[at], Menu)}
        self._stops = {*self._menus, *first_rolls(flow, inside, skip)}
        self._contests = contests_in(flow, inside, self._stops)
        self.exits = sorted({skip(each) for at in inside for each in flow.next[at]}.difference(inside))
        variables = list(members(self._used & flow.live[head]))
        self.ranges = {each: ranges[each] for each in variables if self.changed >> each & 1}
        fixed = FixedValues(flow, inside, reduce(or_, [flow.live[at] for at in (head, *self.exits)]), budget)
        self.strengths, self.kinds = fixed.strengths_and_kinds(
            {each: ranges[each] for each in variables if each not in self.ranges},
            {at for each in self._contests.values() for at in each.stretch},
        )
        # A kind is followed to the end of the loop, so that no two share a state.
        self._always, self._never = as_bits(self.kinds.ranges), as_bits(self.strengths.examples)
        self.width = 1 + max((len(menu.choices) for menu in self._menus.values()), default=0)
        self.places: dict[int, Place] = {}
        self.outcomes: list[tuple[Whole, np.ndarray, Whole]] = []
        self.size = 0
        self._tables: Tables = {}
        self.entries = self._entries()
        while fresh := [at for at, each in self.places.items() if each.done < len(each.nodes)]:
            waiting: dict[int, list[Rows]] = defaultdict(list)
            for position in fresh:
                place = self.places[position]
                nodes, columns = place.table(place.done)
                place.done, rows = (
                    len(place.nodes),
                    Rows(nodes * self.width, np.ones((len(nodes), 1)), columns),
                )
                if position == ENTRY:
                    waiting[head].append(rows)
                elif position in inside:
                    for onward, part in self._steps(position, rows):
                        waiting[skip(onward)].append(part)
            self._run(waiting)

    def _entries(self) -> Whole:
        """The node of each way in: by kind, and then by each variable that the loop changes."""
        shape = [self.kinds.size, *(high - low + 1 for low, high in self.ranges.values())]
        self._budget.spend(math.prod(shape) // 4)
        kind, *places = np.indices(shape).reshape(len(shape), -1)
        columns = {each: self.kinds.examples[each][kind] for each in self.kinds.ranges}
        columns |= {
            each: place + low for (each, (low, _)), place in zip(self.ranges.items(), places, strict=True)
        }
        return self._nodes_at(ENTRY, columns, len(kind)).reshape(shape)

    def _live(self, position: int) -> int:
        return (self._flow.live[position] | self._always) & ~self._never

    def _run(self, waiting: dict[int, list[Rows]]) -> None:
        while waiting:
            # States are numbered last, when all the rows that come to them are in.
            position = min(waiting, key=lambda at: (at in self._stops or at not in self._inside, at))
            rows = joined(waiting.pop(position), members(self._used & self._live(position)))
            self._budget.spend(_STATES_FOR_A_STEP + len(rows.move) // _ROWS_FOR_A_STATE)
            if position in self._stops or position not in self._inside:
                targets = self._nodes_at(position, rows.columns, len(rows.move))
                first, which = distinct([rows.move, targets], len(targets))
                self.outcomes.append((rows.move[first], summed(rows.chance, which), targets[first]))
            else:
                for onward, part in self._steps(position, rows):
                    waiting[self._skip(onward)].append(part)

    def _steps(self, position: int, rows: Rows) -> Iterator[tuple[int, Rows]]:
        return (self._contest if position in self._contests else self._step)(position, rows)

    def _value(self, position: int, expr: Expr, rows: Rows) -> Whole:
        """Only a contest reads a strength, and there a move's number tells which it is."""
        columns, strengths = rows.columns, self.strengths
        for each in members(self._flow.reads[position] & self._never):
            columns = columns | {each: strengths.examples[each][rows.move % strengths.size]}
        return np.broadcast_to(values_of(expr, columns, self._tables), len(rows.move))

    def _step(self, position: int, rows: Rows) -> Iterator[tuple[int, Rows]]:
        instruction, count = self._flow.program.code[position], len(rows.move)
        if (
            position in self._flow.shortcuts
            or self._flow.is_idle(position)
            or position in self.strengths.steps
        ):
            yield self._flow.shortcuts.get(position, position + 1), rows
        elif isinstance(instruction, Set):
            value = self._value(position, instruction.value, rows)
            yield position + 1, rows._replace(columns={**rows.columns, instruction.variable: value})
        elif isinstance(instruction, Roll):
            faces, chances = zip(*totals(instruction.count, instruction.sides), strict=True)
            if (rows.chance.size + count * len(rows.columns)) * len(faces) > _MOST_CELLS:
                raise OverBudget
            self._budget.spend(count * len(faces) // _ROWS_FOR_A_STATE)
            columns = {variable: each.repeat(len(faces)) for variable, each in rows.columns.items()}
            columns[instruction.variable] = np.tile(faces, count)
            chance = (rows.chance[:, None] * np.array(chances)[:, None]).reshape(count * len(faces), -1)
            yield position + 1, Rows(rows.move.repeat(len(faces)), chance, columns)
        elif isinstance(instruction, Branch):
            holds = self._value(position, instruction.test, rows) != 0
            yield from self._some(rows, holds, position + 1)
            yield from self._some(rows, ~holds, instruction.otherwise)
        elif isinstance(instruction, Menu):
            none_open = np.ones(count, bool)
            for number, choice in enumerate(instruction.choices, 1):
                is_open = self._value(position, choice.guard, rows) != 0
                none_open &= ~is_open
                yield from self._some(rows._replace(move=rows.move + number), is_open, choice.target)
            yield from self._some(rows, none_open, position + 1)
        else:
            yield position + 1, rows

    def _contest(self, position: int, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """Two rolls have many outcomes, and few results. They are made once for each case and strength."""
        (stretch, used), strengths = self._contests[position], self.strengths.size
        read = {variable: each for variable, each in rows.columns.items() if variable in used}
        first, which = distinct(read.values(), len(rows.move))
        cases = {variable: each[first].repeat(strengths) for variable, each in read.items()}
        waiting = {position: [Rows(np.arange(count := len(first) * strengths), np.ones((count, 1)), cases)]}
        while waiting:
            at = min(waiting, key=lambda each: (each not in stretch, each))
            part = joined(waiting.pop(at), [each for each in members(self._live(at)) if each in used])
            if at in stretch:
                for onward, after in self._step(at, part):
                    waiting.setdefault(self._skip(onward), []).append(after)
                continue
            case, strength = np.divmod(part.move, strengths)
            kept, result = distinct([case, *part.columns.values()], len(case))
            chance = np.bincount(result * strengths + strength, part.chance[:, 0], len(kept) * strengths)
            part = part.only(kept, -1)._replace(chance=chance.reshape(-1, strengths).astype(float))
            counts = np.bincount(case[kept], minlength=len(first))
            results = part.only(spread(starts_of(counts)[which], counts[which]), -1)
            whole = rows.only(np.arange(len(which)).repeat(counts[which]), ~as_bits(used))
            if len(whole.move):
                yield at, Rows(whole.move, whole.chance * results.chance, whole.columns | results.columns)

    def _some(self, rows: Rows, chosen: np.ndarray, onward: int) -> Iterator[tuple[int, Rows]]:
        if chosen.any():
            part = rows if chosen.all() else rows.only(np.flatnonzero(chosen), self._live(onward))
            part = part.only(slice(None), self._live(onward))
            has_forgotten = len(part.columns) < len(rows.columns)
            # Many small chances are the sign of dice that no longer matter.
            is_split = part.chance.size > _ROWS_WORTH_MERGING * part.chance.sum()
            yield onward, part.merged() if has_forgotten and is_split else part

    def _nodes_at(self, position: int, columns: Columns, count: int) -> Whole:
        known = self.places.setdefault(position, Place(list(columns))).nodes
        first, which = distinct(columns.values(), count)
        table = np.array([each[first] for each in columns.values()], np.int32).T.copy()
        states: list[bytes] = table.view(f"V{4 * len(columns)}").ravel().tolist() if columns else [b""]
        fresh = [each for each in states if each not in known]
        known.update(zip(fresh, range(self.size, self.size + len(fresh)), strict=True))
        self.size += len(fresh)
        self._budget.spend(len(states) // 8)
        return np.fromiter(map(known.__getitem__, states), np.int64)[which]
