"""Searching for a high score, in a book with too many states for the highest to be worked out."""

import heapq
import math
from functools import cache

from turnto.engine.arithmetic import RuleFails
from turnto.model.expression import variables_in
from turnto.model.program import Enter, Stop
from turnto.model.sheet import Clock, Flag
from turnto.odds.scoring import final_score, score_variables
from turnto.states.closures import evaluator
from turnto.states.flow import as_bits
from turnto.states.packing import PLACE
from turnto.states.space import Moves, Space

# A linked list: a state, the outcome that led to it, and the trail before.
Trail = tuple[int, int, "Trail | None"]


def high_score(space: Space, root: int, tally: int | None) -> tuple[int, list[int], list[int]] | None:
    """A score, with the states and outcomes of a real play that makes it, given the best of luck.

    Of the states that agree on their place, clocks, codewords and tick boxes, only the best so far goes on.
    """
    program, layout, score = space.program, space.layout, space.program.sheet.score
    assert score is not None
    clocks = as_bits(each.variable for each in program.sheet.all(Clock))
    story = as_bits([*program.boxes.values(), *(each.variable for each in program.sheet.all(Flag))])
    clock_mask, alike = layout.mask_of(clocks), layout.mask_of(clocks | story) | PLACE
    rank = {position: order for order, position in enumerate(space.flow.order)}
    fields = layout.fields_of(as_bits(variables_in(score.value)))
    score_mask, vital = sum(field.mask for field in fields), layout.mask_of(space.flow.kept)
    scored, most = as_bits(score_variables(score)), 0 if tally is None else program.variables[tally].most
    standing, score_of = dict[int, int](), evaluator(score.value, may_fail=True)

    def points_now(state: int) -> int:
        if (key := state & score_mask) not in standing:
            try:
                standing[key] = score_of({each.variable: each.value_in(state) for each in fields})
            except RuleFails:
                standing[key] = 0
        return standing[key]

    @cache
    def ways_on(moves: Moves) -> list[tuple[int, int, int, int, int, bool]]:
        ways = []
        for step, ((keep, add), outcome) in enumerate(zip(moves.steps, moves.outcomes, strict=True)):
            gain = 0 if tally is None else layout.fields[tally].value_in(outcome)
            onward = space.place_of(outcome).position
            goes_back = rank[onward] < rank[moves.place.position] and isinstance(program.code[onward], Enter)
            ways.append((step, keep, add, gain, rank[onward], goes_back))
        return ways

    # The entries are flat, since comparing them is much of the work.
    heap: list[tuple[int, int, int, int, int, int, int, Trail]]
    heap = [(0, 0, 0, -points_now(root), 0, 0, 0, (root, 0, None))]
    done: dict[int, int] = {}
    best: tuple[int, Trail] | None = None
    pushed = 0
    while heap:
        ticks, lap, _, minus_points, _, _, gained, trail = heapq.heappop(heap)
        state = trail[0]
        if -minus_points <= done.get(state & alike, -math.inf):
            continue
        done[state & alike] = -minus_points
        space.budget.spend()
        moves = space.moves(state)
        stop = program.code[moves.place.position]
        if isinstance(stop, Stop) and stop.kind == "end":
            points = final_score(space, state, scored)
            if points is not None and tally is not None:
                points += gained
            best = (points, trail) if points is not None and (best is None or points > best[0]) else best
            del done[state & alike]
        for step, keep, add, gain, there, goes_back in ways_on(moves):
            target, total = state & keep | add, min(gained + gain, most)
            if (worth := total + points_now(target)) > done.get(target & alike, -math.inf):
                # Those that go back wait for the rest to catch up, so that the best arrives first.
                ticked = target & clock_mask
                laps, pushed = lap + goes_back if ticked == ticks else 0, pushed + 1
                entry = ticked, laps, there, -worth, -(target & vital), pushed, total, (target, step, trail)
                heapq.heappush(heap, entry)
    if best is None:
        return None
    links: list[Trail] = [best[1]]
    while earlier := links[-1][2]:
        links.append(earlier)
    return best[0], [link[0] for link in reversed(links)], [link[1] for link in reversed(links[:-1])]
