"""Learning from a coarse space: what it rules out, which variables it lacks, and which way to search."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from functools import partial, reduce
from itertools import product
from operator import or_
from random import Random

from turnto.model.program import Enter, Menu, Set
from turnto.model.reach import reachable
from turnto.model.sheet import Clock
from turnto.prove.survey import Goal, Survey
from turnto.states.flow import as_bits, members
from turnto.states.loops import Offer
from turnto.states.packing import PLACE, PLACE_BITS, Field, Place
from turnto.states.search import Novelty, NoveltySearch
from turnto.states.space import Move, Space
from turnto.states.state_graph import StateGraph, path_to

_MOST_LOCAL_CASES = 2_048
_MOST_LOCAL_PARAGRAPHS = 12


def ruled_out_locally(survey: Survey, coarse: Space) -> set[Goal]:
    """The faults that no state at all could cause, such as being stuck between `x` and `not x`."""
    doubts, suspects = defaultdict[str | None, int](int), defaultdict[str | None, set[Goal]](set)
    for goal in survey.open:
        if goal[1] or goal[0] in survey.faults:
            suspects[survey.paragraph_at(Place(goal[0]))].add(goal)
    code, before = survey.flow.program.code, survey.flow.before
    faults = (at for goals in suspects.values() for at, _ in goals)
    on_the_way = reachable(faults, lambda at: () if isinstance(code[at], Enter) else before[at])
    for moves in coarse.all_moves:
        for move in moves.moves if moves.place.position in on_the_way else ():
            doubts[survey.paragraph_at(moves.place)] |= 0 if move.is_action else move.doubt
    impossible: set[Goal] = set()
    for paragraph in sorted(filter(None, suspects)):
        with survey.budget.attempt(4 * _MOST_LOCAL_CASES):
            followed = coarse.all_culprits(doubts[paragraph])
            impossible |= _never_met(survey, paragraph, followed, suspects[paragraph])
    return impossible


def _never_met(survey: Survey, paragraph: str, followed: int, goals: set[Goal]) -> set[Goal]:
    """Those that a paragraph cannot meet, whatever these variables are when it starts."""
    if (waiting := _local_roots(survey, [paragraph], followed)) is None:
        return set()
    space, seen, left = survey.space(followed), set(waiting), set(goals)
    # Depth first and from scattered starts, so that where they can all be met, it soon sees that.
    Random(0).shuffle(waiting)
    while waiting and left:
        survey.budget.spend()
        moves = space.moves(state := waiting.pop())
        left.difference_update(survey.goals_at(moves))
        fresh = {state & keep | add for keep, add in moves.steps} - seen
        seen |= fresh
        waiting += sorted(each for each in fresh if not _leaves(space, [paragraph], each))
    return left


def _leaves(space: Space, paragraphs: Collection[str], state: int) -> bool:
    instruction = space.program.code[space.place_of(state).position]
    return isinstance(instruction, Enter) and instruction.paragraph not in paragraphs


def _local_graph(
    survey: Survey, paragraphs: Collection[str], followed: int, is_alive: bool = False
) -> StateGraph | None:
    if (roots := _local_roots(survey, paragraphs, followed, is_alive)) is None:
        return None
    space = survey.space(followed)
    return StateGraph(space, roots, partial(_leaves, space, paragraphs))


def _local_roots(
    survey: Survey, paragraphs: Collection[str], followed: int, is_alive: bool = False
) -> list[int] | None:
    """The starts of these paragraphs, with every value of these variables, unless there are too many.

    `is_alive` leaves out values with which a standing rule would have taken the reader away before now.
    """
    program, roots = survey.compiled.program, list[int]()

    def codes_of(field: Field, entry: int) -> Collection[int]:
        if field.variable in survey.flow.options:
            return [field.mask]
        if is_alive and field.mask & survey.vital:
            return list(map(field.holding, survey.lone_values.at(entry, field.variable)))
        return range(0, field.holding(program.variables[field.variable].most) + 1, 1 << field.shift)

    for entry in sorted(program.entries[each] for each in paragraphs):
        codes = [
            codes_of(each, entry) for each in survey.layout.fields_of(followed & survey.flow.live[entry])
        ]
        if math.prod(map(len, codes)) > _MOST_LOCAL_CASES:
            return None
        roots += [sum(case) | survey.layout.index_of(entry) for case in product(*codes)]
    return roots


def ends_locally(survey: Survey, coarse: StateGraph, suspect: set[int], clock: Clock | None) -> bool:
    """Whether a suspected loop has to end however it is entered, as a shop's does when the money is gone."""
    region = {survey.paragraph_at(coarse.place(node)) or "" for node in suspect}
    if "" in region or len(region) > _MOST_LOCAL_PARAGRAPHS:
        return False
    spent = _actions_that_run_out(survey, coarse, suspect, region, clock) if clock else set()

    def still_to_blame(followed: int) -> int | None:
        """None if no loop is left; 0 if following more cannot help."""
        graph = _local_graph(survey, region, followed, is_alive=True)
        if graph is None or survey.endless_rules(graph.space):
            return 0
        loops = survey.loops_in(graph, clock, spent=spent)
        return blamed_for_loop(graph, min(loops, key=min)) if loops else None

    followed, culprits = 0, blamed_for_loop(coarse, suspect)
    while culprits := culprits & ~survey.optional or culprits:
        # One number that dwindles is often enough, and far cheaper than all of them together.
        if any(
            still_to_blame(1 << each) is None
            for each in members(culprits)
            if 1 << each != followed | culprits
        ):
            return True
        followed |= culprits
        if (more := still_to_blame(followed)) is None:
            return True
        culprits = more
    return False


def _actions_that_run_out(
    survey: Survey, coarse: StateGraph, suspect: set[int], region: Collection[str], clock: Clock
) -> set[Offer]:
    """Eating may put off the end of a loop, but each meal goes only once, and each can be shown to alone."""
    doubts = {
        (coarse.place(node).position, move.choice): move.doubt
        for node in suspect
        for move in coarse.moves[node].moves
        if move.is_action
    }
    spent: set[Offer] = set()
    for variable in members(coarse.space.all_culprits(reduce(or_, doubts.values(), 0))):
        if (graph := _local_graph(survey, region, 1 << variable)) and not survey.endless_rules(graph.space):
            spent |= doubts.keys() - {
                (graph.place(node).position, move.choice)
                for loop in survey.loops_in(graph, clock)
                for node in loop
                for move, targets in graph.options(node)
                if loop.issuperset(targets)
            }
    return spent


def joins_paragraphs(graph: StateGraph, loop: set[int]) -> bool:
    return any(isinstance(graph.space.program.code[graph.place(node).position], Enter) for node in loop)


def doubts_on_the_way(graph: StateGraph, nodes: Iterable[int], goal: Goal | None = None) -> list[Move]:
    """The moves in doubt on the least doubtful way to one of these nodes."""
    came_from, wanted = graph.cheapest_paths(lambda move, _: bool(move.doubt)), set(nodes)
    node = next(each for each in came_from if each in wanted)
    moves = [move for _, move in path_to(node, came_from)]
    menu = graph.space.program.code[graph.place(node).position]
    if goal and isinstance(menu, Menu):
        offers = graph.moves[node].moves
        moves += [
            each for each in offers if each.choice is not None and menu.choices[each.choice].target == goal[0]
        ]
    return [move for move in moves if move.doubt]


def blamed(graph: StateGraph, way: list[Move]) -> int:
    """The variables behind the last doubt on a way."""
    return next(filter(None, (graph.space.all_culprits(move.doubt) for move in reversed(way))), 0)


def likely_roots(survey: Survey, way: list[Move]) -> list[int]:
    """The starts of games whose picks suit a way, if it turns on any."""
    picks, roots = survey.built | survey.exact.options, list[int]()
    if any(move.doubt & picks for move in way):
        with survey.budget.attempt(4 * _MOST_LOCAL_CASES):
            for start in survey.starts_meeting([test for move in way for test in move.needs]):
                roots.append(survey.root(survey.exact, *start))
    return roots


def blamed_for_loop(graph: StateGraph, loop: set[int]) -> int:
    """The variables behind the doubt that most likely makes this look like a loop."""
    flow, code = graph.space.flow, graph.space.program.code
    positions = {graph.place(node).position for node in loop}
    is_one_rule = not joins_paragraphs(graph, loop)
    inside = code[min(positions) : max(positions)] if is_one_rule else ()
    changed = as_bits(each.variable for each in inside if isinstance(each, Set))
    counts: Counter[int] = Counter()
    merits: dict[int, tuple[bool, ...]] = {}
    for node in sorted(loop):
        options = list(graph.options(node))
        may_leave = any(not loop.issuperset(targets) for move, targets in options if not move.is_action)
        is_contest = is_one_rule and graph.place(node).position in flow.with_dice_in_hand
        for move, _ in options:
            if culprits := graph.space.all_culprits(move.doubt):
                # A fight seems endless first because its dice seem not to matter; an action seldom matters.
                # What takes a reader out of a hub is most often something that only runs down, as days do.
                runs_down = not is_one_rule and not culprits & ~flow.one_way
                merit = (not move.is_action, is_contest, may_leave, runs_down, not culprits & changed)
                merits[culprits] = max(merit, merits.get(culprits, ()))
                counts[culprits] += 1
    return max(merits, key=lambda culprits: (merits[culprits], counts[culprits]), default=0)


def guided(
    survey: Survey,
    graph: StateGraph,
    nodes: Iterable[int],
    keeps: Novelty,
    apart: int,
    roots: list[int] | None = None,
) -> NoveltySearch:
    """A search of real plays that heads for these nodes, going by their distance in the coarser graph."""
    code, place_of = survey.compiled.program.code, survey.exact.place_of
    mask, states = survey.layout.mask_of(graph.space.followed) | PLACE, set(graph.states)
    distances = {graph.states[node]: distance for node, distance in graph.distances_to(nodes).items()}
    by_place: dict[int, int] = {}
    for state, distance in distances.items():
        by_place.setdefault(state & PLACE, distance)

    def priority(state: int, inherited: int) -> int | None:
        if state & mask in states:
            return distances.get(state & mask)
        # The coarse graph has this state only with something unknown in it.
        is_entry = isinstance(code[place_of(state).position], Enter)
        return by_place.get(state & PLACE, None if is_entry else inherited or len(states))

    if roots is None:
        hopeful = (
            each
            for each in survey.starts(graph.space.followed)
            if survey.root(graph.space, *each) in distances
        )
        roots = [survey.root(survey.exact, *each) for each in hopeful]
    return NoveltySearch(
        survey.exact, roots, priority, keeps, mask | survey.layout.mask_of(apart), survey.vital
    )


def neighbourhood(space: Space, root: int, is_inside: Callable[[int], bool], size: int) -> StateGraph:
    """Part of the graph from `root`: its nearest states, and those along plays that change little.

    Any loop found in a part is a real one, since whatever lies beyond counts as a way out.
    """
    chosen: set[int] = set()
    for goes_deep in (False, True):
        seen, waiting = {root}, deque([root])
        for _ in range(size):
            if not waiting:
                break
            state = waiting.pop() if goes_deep else waiting.popleft()
            chosen.add(state)
            targets = {state & keep | add for keep, add in space.moves(state).steps} - seen
            fresh = sorted(
                filter(is_inside, targets),
                key=lambda each: (-((each ^ state) >> PLACE_BITS).bit_count(), each),
            )
            seen.update(fresh)
            waiting += fresh
    return StateGraph(space, [root], lambda state: state not in chosen)
