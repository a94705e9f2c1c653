"""Seeing early that a book with rolled starting scores has too many states to list."""

from itertools import count

from turnto.model.program import Set
from turnto.states.flow import as_bits
from turnto.states.space import Space
from turnto.states.state_graph import StateGraph

_MANY_KINDS = 6
# The rest of the budget goes on working out the moves between them.
_SHARE_FOR_STATES = 0.75


def is_hopeless(space: Space, root: int, states: int) -> bool:
    """Readers who differ in a score that never changes share no states, so one of them is a fair sample."""
    with space.budget.attempt(states):
        starts = sorted({root & keep | add for keep, add in space.moves(root).steps})
        lasting = _lasting_bits(space) if len(starts) >= _MANY_KINDS else 0
        kinds = len({start & lasting for start in starts})
        if kinds < _MANY_KINDS:
            return False
        share, visits = _SHARE_FOR_STATES * states / kinds, count()
        graph = StateGraph(space, [starts[len(starts) // 2]], lambda _: next(visits) > share)
        return len(graph.states) > share
    return True


def _lasting_bits(space: Space) -> int:
    """Those of the variables that no paragraph changes, and that matter in at least half of them."""
    program, flow = space.program, space.flow
    changed = as_bits(
        each.variable
        for each, origin in zip(program.code, program.origins, strict=True)
        if isinstance(each, Set) and origin.paragraph is not None
    )
    entries = program.entries.values()
    lasting = as_bits(
        variable
        for variable in range(len(program.variables))
        if not changed >> variable & 1
        and 2 * sum(flow.live[at] >> variable & 1 for at in entries) >= len(entries)
    )
    return space.layout.mask_of(lasting)
