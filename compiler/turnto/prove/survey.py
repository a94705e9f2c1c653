"""What is being asked about a book's plays, and what is known so far."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from turnto.diagnostics import Play
from turnto.model.compiled import Compiled
from turnto.model.expression import Expr
from turnto.model.program import Enter, Menu, Set, Setup, Stop, expressions_in, successors
from turnto.model.reach import reachable
from turnto.model.sheet import Clock, Number, Option
from turnto.prove.progress import RuleLoops
from turnto.records import record
from turnto.states import loops
from turnto.states.budget import Budget
from turnto.states.builds import Build, Builds
from turnto.states.flow import Flow, as_bits, is_formality, read_by
from turnto.states.games import Games
from turnto.states.lone_values import LoneValues
from turnto.states.loops import Offer
from turnto.states.packing import Layout, Place
from turnto.states.space import Move, Moves, Space
from turnto.states.specialise import specialised
from turnto.states.state_graph import StateGraph, path_to
from turnto.states.witness import play_of

# A position that a play might come to, and whether the question is that the rule there fails.
Goal = tuple[int, bool]
# The states of a real play, worked out only if the play is to be shown.
Trail = Callable[[], list[int]]
_A_GLANCE = 10_000


@record
class Loop:
    """A trap, or with `clock` a stall. It has no `paragraphs` if it lies within one rule, at `position`."""

    clock: Clock | None
    paragraphs: tuple[str, ...]
    position: int
    trail: Trail


@dataclass
class Survey:
    """A goal that is not `reached`, `played` (with no trail to show) or `open` is proved out of reach.

    `open_loops` has None while a trap is not ruled out, and each strict clock that may yet stall.
    """

    compiled: Compiled
    games: Games
    budget: Budget
    reached: dict[Goal, Trail] = field(default_factory=dict)
    played: set[int] = field(default_factory=set)
    reasons: dict[int, str] = field(default_factory=dict)
    loops: list[Loop] = field(default_factory=list)
    open: set[Goal] = field(default_factory=set)
    open_loops: list[Clock | None] = field(default_factory=list)

    def __post_init__(self) -> None:
        program, facts = self.compiled.program, self.compiled.facts
        self.clocks = [clock for clock in program.sheet.all(Clock) if clock.strict]
        kept = [clock.variable for clock in self.clocks]
        stuck, forced, self._ticks = set(), set(), dict[int, int]()
        for position, each in enumerate(program.code):
            if isinstance(each, Stop) and each.kind == "stuck":
                stuck.add(position)
            elif isinstance(each, Menu) and is_formality(each) and each.choices[0].kind != "order":
                forced.add(position)
            elif isinstance(each, Set) and each.variable in kept:
                self._ticks[position] = each.variable
        marks = {probe.position for probe in facts.probes}
        marks |= {edge.position for edge in facts.edges if edge.kind == "order" and edge.position is not None}
        kept += [clock.boxes.variable for clock in self.clocks if isinstance(clock.boxes, Option)]
        stops, self._fixed = marks | forced | self._ticks.keys(), self.games.fixed
        self.flow = Flow(specialised(program, self._fixed), stops, kept, options=self.games.open)
        self.flow.stop_after_contests()
        self.layout = Layout(program)
        self.exact = Space(self.flow, self.layout, self.budget)
        self.builds = {each: Builds(each, self.flow, self.games.options) for each in self.games.setups}
        # The fields of custom characters.
        self.built = as_bits(each for builds in self.builds.values() for each in builds.fields)
        self._possible: dict[tuple[Expr, ...], bool] = {}
        self._built: dict[int, Build] = {}
        self._coarsest: Space | None = None
        self.faults = stuck | {probe.position for probe in facts.probes if probe.code != "last-box"}
        offers = {edge.position for edge in facts.edges if edge.position is not None}
        self.asked = {*stuck, *marks, *offers, *program.entries.values()}
        self.open = {(at, False) for at in self.asked.intersection(self.flow.order)}
        self.open |= {(at, True) for at in self.flow.risky}
        self.open_loops = [None, *(clock for clock in self.clocks if any(self.games.lengths_of(clock)))]
        last_ticks = map(self.last_ticks, program.sheet.all(Clock))
        self._alternatives = {goal: goals for goals in last_ticks for goal in goals}

    @property
    def is_open(self) -> bool:
        return bool(self.open or self.open_loops)

    @cached_property
    def vital(self) -> int:
        """The bits of the numbers that standing rules watch, which a play must keep up to get far."""
        facts = self.compiled.facts
        nodes = (node for rule in facts.standing_rules if rule.test for node in ast.walk(rule.test))
        watched = (facts.meanings[node].declared for node in nodes if node in facts.meanings)
        return self.layout.mask_of(as_bits(each.variable for each in watched if isinstance(each, Number)))

    @cached_property
    def optional(self) -> int:
        """The optional rules, and the variables that are read only when one of them is in use."""
        if not self.flow.options:
            return 0
        code, read = specialised(self.compiled.program, self.games.usual).code, 0
        for at in reachable((each.entry for each in self.games.setups), lambda at: successors(code[at], at)):
            own = 1 << each.variable if isinstance(each := code[at], Set) else 0
            read |= read_by(expressions_in(each)) & ~own
        return ~read

    @cached_property
    def lone_values(self) -> LoneValues:
        picks = {setup.entry: {**self.games.options, **each.fields} for setup, each in self.builds.items()}
        return LoneValues(self.flow, picks, self.budget)

    def starts(self, followed: int) -> Iterator[tuple[Setup, Build]]:
        """Enough to stand for every game, in a space that follows these variables."""
        for setup, builds in self.builds.items():
            yield from ((setup, build) for build in builds.telling_apart(followed, self.budget))

    def starts_meeting(self, tests: Collection[Expr]) -> Iterator[tuple[Setup, Build]]:
        for setup, builds in self.builds.items():
            if (build := builds.meeting(tests, self.budget)) is not None:
                yield setup, build

    def space(self, followed: int) -> Space:
        space = Space(self.flow, self.layout, self.budget, followed, None, self._is_possible, self._coarsest)
        if self._coarsest is None and followed == as_bits(self._fixed):
            self._coarsest = space
        return space

    def _is_possible(self, move: Move) -> bool:
        """False if it needs what no character has, such as more points than there are to spend."""
        if not (move.doubt & self.built and move.needs):
            return True
        if move.needs not in self._possible:
            self._possible[move.needs] = True
            with self.budget.attempt(_A_GLANCE):
                self._possible[move.needs] = any(self.starts_meeting(move.needs))
        return self._possible[move.needs]

    def root(self, space: Space, setup: Setup, build: Build) -> int:
        state = space.start(setup, self._fixed | build)
        if space is self.exact:
            self._built.setdefault(state, build)
        return state

    def roots(self, space: Space) -> list[int]:
        return [self.root(space, *start) for start in self.starts(space.followed)]

    def play(self, trail: Trail, stalled: Clock | None = None) -> Play:
        """An optional rule that the play never reads is as usual, unless a `stalled` clock would be off."""
        states = trail()
        presets = self.games.usual
        if stalled and isinstance(stalled.boxes, Option):
            presets[stalled.boxes.variable] = next(filter(None, self.games.lengths_of(stalled)))
        for state in states:
            place = self.exact.place_of(state)
            fields = self.layout.fields_of(
                0 if place.failure else self.flow.live[place.position] & self.exact.options
            )
            presets |= {each.variable: each.value_in(state) for each in fields if each.is_known_in(state)}
        with self.budget.unlimited():
            return play_of(self.compiled.program, self.exact, states, presets | self._built[states[0]])

    def goals_at(self, moves: Moves) -> Iterator[Goal]:
        """The goals that a state with these moves meets. A choice is met where it is offered."""
        place = moves.place
        if place.failure or place.position in self.asked:
            yield place.position, bool(place.failure)
        menu = self.compiled.program.code[place.position]
        if isinstance(menu, Menu):
            for choice in (menu.choices[move.choice] for move in moves.moves if move.choice is not None):
                if choice.kind != "order" and choice.target in self.asked:
                    yield choice.target, False

    def last_ticks(self, clock: Clock) -> set[Goal]:
        probes = self.compiled.facts.probes
        return {
            (probe.position, False) for probe in probes if probe.clock is clock and probe.code == "last-box"
        }

    def note(self, moves: Moves, trail: Trail) -> None:
        """Records a state of a real play."""
        for goal in self.goals_at(moves):
            if goal not in self.reached:
                self.reached[goal] = trail
                self.open.discard(goal)
                # One play that ticks a clock's last box is enough.
                self.open -= self._alternatives.get(goal, set())
        if moves.place.failure:
            self.reasons.setdefault(moves.place.position, moves.place.failure)

    def note_played(self, position: int) -> set[Goal]:
        """Records that a real play came here, and gives the goals that this closes."""
        closed = {(position, False), *self._alternatives.get((position, False), ())}
        self.played.add(position)
        self.open -= closed
        return closed

    def is_reached(self, position: int) -> bool:
        return position in self.played or (position, False) in self.reached

    def paragraph_at(self, place: Place) -> str | None:
        return self.compiled.program.origins[place.position].paragraph

    def loops_in(
        self,
        graph: StateGraph,
        clock: Clock | None,
        within: Iterable[int] | None = None,
        spent: Collection[Offer] = (),
    ) -> list[set[int]]:
        """The traps, or a clock's stalls, among these nodes and outside the paragraphs of those found."""
        known = [each for each in self.loops if each.clock is clock or not (each.clock or each.paragraphs)]
        told = {
            name for each in known for name in each.paragraphs or [self.paragraph_at(Place(each.position))]
        }
        nodes = set(range(len(graph.states)) if within is None else within)
        nodes.difference_update(*(graph.by_paragraph.get(each, ()) for each in told if each))
        self.budget.spend(len(nodes) // 4)

        def is_sure_to_end(loop: set[int]) -> bool:
            return self._rule_loops.is_sure_to_end({graph.place(node).position for node in loop})

        if clock is None:
            return loops.traps(graph, nodes, is_sure_to_end)
        is_running = self._is_running(clock, graph.space)
        idle = [
            node
            for node in nodes
            if is_running(graph.states[node])
            and self._ticks.get(graph.place(node).position) != clock.variable
        ]
        found = loops.stalls(graph, idle, lambda node: graph.place(node).position in self._action_code, spent)
        return [loop for loop in found if not is_sure_to_end(loop)]

    @cached_property
    def _rule_loops(self) -> RuleLoops:
        return RuleLoops(self.flow, self.lone_values, self.budget)

    def _is_running(self, clock: Clock, space: Space) -> Callable[[int], bool]:
        """Whether a state may have a box left to tick. Where the clock is not followed, its field is 0."""
        ticks, most = self.layout.fields[clock.variable], max(self.games.lengths_of(clock))
        length = None
        if isinstance(clock.boxes, Option) and space.options >> clock.boxes.variable & 1:
            length = self.layout.fields[clock.boxes.variable]

        def is_running(state: int) -> bool:
            boxes = length.value_in(state) if length and length.is_known_in(state) else most
            return not ticks.is_known_in(state) or ticks.value_in(state) < boxes

        return is_running

    def endless_rules(self, space: Space) -> set[Goal]:
        """Where a space has found a rule going round for ever, and no real play has been shown to."""
        found = {
            (moves.place.position, True) for moves in space.all_moves if moves.place.failure == "endless"
        }
        told = {self.compiled.program.origins[position] for position, fails in self.reached if fails}
        return {goal for goal in found if self.compiled.program.origins[goal[0]] not in told}

    @cached_property
    def _action_code(self) -> set[int]:
        return {position for each in self.compiled.facts.action_code for position in each}

    def note_loops(self, graph: StateGraph, clock: Clock | None, lead_in: Callable[[int], list[int]]) -> bool:
        """Records the loops of an exact graph, one for each set of paragraphs. `lead_in` comes to a root."""
        found = self.loops_in(graph, clock)
        if not found:
            return False
        trails = ShortestTrails(graph)
        rank = {node: position for position, node in enumerate(trails.came_from)}
        told: set[str | None] = set()
        for loop in sorted(found, key=lambda nodes: min(map(rank.__getitem__, nodes))):
            nodes = sorted(loop, key=rank.__getitem__)
            within = {self.paragraph_at(graph.place(node)) for node in nodes}
            if not within & told:
                told |= within
                self.loops.append(self._loop(graph, clock, nodes, trails, lead_in))
        return True

    def _loop(
        self,
        graph: StateGraph,
        clock: Clock | None,
        nodes: list[int],
        trails: "ShortestTrails",
        lead_in: Callable[[int], list[int]],
    ) -> Loop:
        code, book = self.compiled.program.code, self.compiled.book
        entries = {
            node: each.paragraph
            for node in nodes
            if isinstance(each := code[graph.place(node).position], Enter)
        }
        # It is reported where the author has said that they know of it, if they have.
        name = "clock-stalls" if clock else "trap"
        allowed = [node for node, paragraph in entries.items() if name in book.paragraphs[paragraph].allowed]
        node = next(iter([*allowed, *entries, *nodes]))

        def trail() -> list[int]:
            states = trails.to(node)
            return [*lead_in(states[0])[:-1], *states]

        return Loop(clock, tuple(dict.fromkeys(entries.values())), graph.place(node).position, trail)


class ShortestTrails:
    """The plays through the fewest paragraphs."""

    def __init__(self, graph: StateGraph) -> None:
        code = graph.space.program.code
        self._graph = graph
        self.came_from = graph.cheapest_paths(
            lambda _, node: isinstance(code[graph.place(node).position], Enter)
        )

    def to(self, node: int) -> list[int]:
        nodes = [*(earlier for earlier, _ in path_to(node, self.came_from)), node]
        return [self._graph.states[each] for each in nodes]
