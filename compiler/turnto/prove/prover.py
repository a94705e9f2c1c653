"""Settling every question about a book's plays, by the cheapest means that can.

1. A small book is settled by listing its states.
2. Otherwise a coarse space, which follows hardly any variables, rules out most faults.
3. Novelty search, and then random play, find real plays for what can happen.
4. For each question left, variables are followed one group at a time, until the coarse space rules it out
   or guides the search to a real play.
5. If steps 2 to 4 take long, random play and step 4 try the last few questions again.
6. `backwards.py` tries what is left, and then steps 2 to 4 get the rest of the budget.

"Cannot happen" only ever comes from a space that contains every real play, and "can" from a real play.
Optional rules and the fields of a custom character are variables like any other, so this covers every game.
"""

from contextlib import suppress
from functools import partial

from turnto.model.sheet import Clock
from turnto.prove.loop_prover import LoopProver
from turnto.prove.refinement import (
    ruled_out_locally,
)
from turnto.prove.refiner import Refiner
from turnto.prove.survey import ShortestTrails, Survey
from turnto.prove.wandering import wander
from turnto.states.flow import as_bits
from turnto.states.search import Novelty, NoveltySearch
from turnto.states.state_graph import StateGraph

SMALL_BOOK = 6_000
_FIRST_LOOK = 120_000
_FIRST_LOOK_FOR_AN_INSTRUCTION = 2
_SHARE_WITH_NO_PICKS = 6
_A_LAST_LOOK = 100_000
_FEW_GOALS = 20
_IDLE_PLAYS_AT_LAST = 1_000
_LAST_GOALS = 12


def settle(survey: Survey, small: int = SMALL_BOOK) -> Survey:
    """`small` is how many states a book may have and still be settled by listing them."""
    prover, budget = _Prover(survey), survey.budget
    with budget.attempt(small):
        prover.list_every_state()
    first_look = _FIRST_LOOK + _FIRST_LOOK_FOR_AN_INSTRUCTION * len(survey.flow.order)
    # Working backwards is dear where the reader picks before play, and otherwise soon the better means.
    share = 1 if survey.built or survey.games.open else _SHARE_WITH_NO_PICKS
    if survey.is_open:
        with budget.attempt(budget.left // 2):
            prover.play(first_look)
        with budget.attempt(min(first_look // share, budget.left // 2)):
            prover.prove_in_stages()
    if survey.is_open:
        with budget.attempt(min(first_look, budget.left // 8)):
            wander(survey, _IDLE_PLAYS_AT_LAST)
        # Often these need only an item from far back. If not, a longer look seldom pays.
        if not survey.open_loops and len(survey.open) <= _LAST_GOALS:
            with budget.attempt(min(first_look // share, budget.left // 4)):
                prover.settle_goals()
    if survey.is_open:
        # Imported here, since numpy takes longer to load than most books take to prove.
        from turnto.prove.backwards import settle_backwards

        with budget.attempt(budget.left * 3 // 4), suppress(RecursionError):
            settle_backwards(survey)
    if survey.is_open:
        # Once a claim is refuted, further loops are worth only a short look.
        is_refuted = not survey.open and {each.clock for each in survey.loops}.issuperset(survey.open_loops)
        with budget.attempt(_A_LAST_LOOK if is_refuted else budget.left):
            prover = _Prover(survey)
            prover.play(budget.left // 2)
            prover.prove_in_stages()
    survey.open_loops = [
        each for each in survey.open_loops if all(loop.clock is not each for loop in survey.loops)
    ]
    return survey


class _Prover:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._budget = survey, survey.budget
        self._rank = {position: order for order, position in enumerate(survey.flow.order)}
        self._refiner = Refiner(survey)
        self._loops = LoopProver(survey, self._refiner)

    def list_every_state(self) -> None:
        survey = self._survey
        graph = StateGraph(survey.exact, survey.roots(survey.exact))
        trails = ShortestTrails(graph)
        survey.reached.clear()
        survey.loops.clear()
        for node in trails.came_from:
            survey.note(graph.moves[node], partial(trails.to, node))
        # To stop here would lose the loops that were found before, and their claims would seem proved.
        with self._budget.unlimited():
            for clock in (None, *survey.clocks):
                survey.note_loops(graph, clock, lambda root: [root])
        survey.open, survey.open_loops = set(), []

    def play(self, states: int) -> None:
        """Rules out what is plainly impossible, and plays what is plainly possible."""
        survey = self._survey
        if coarse := self._refiner.graph(self._refiner.basics):
            survey.open -= ruled_out_locally(survey, coarse.space)
        self._sweep("higher", states // 4)
        if len(survey.open) > _FEW_GOALS:
            with self._budget.attempt(states):
                wander(survey)
        if len(survey.open) > _FEW_GOALS:
            self._sweep("any", states // 8)

    def prove_in_stages(self) -> None:
        survey = self._survey
        for clock in list(survey.open_loops):
            self._loops.settle(clock)
        self.settle_goals()
        if survey.open or survey.open_loops:
            self.list_every_state()

    def settle_goals(self) -> None:
        survey, rank = self._survey, self._rank
        # Faults first, in case the budget runs out.
        for goal in sorted(
            survey.open, key=lambda each: (not (each[1] or each[0] in survey.faults), rank[each[0]])
        ):
            if not goal[1] or survey.flow.is_risky(goal[0]):
                with self._budget.attempt(self._budget.left):
                    self._refiner.settle(goal)

    def _sweep(self, keeps: Novelty, states: int) -> None:
        """Goes through the whole book in order, until only faults are left to look for."""
        survey = self._survey
        clocks = survey.layout.mask_of(
            as_bits(clock.variable for clock in survey.compiled.program.sheet.all(Clock))
        )

        def priority(state: int, _: int) -> int:
            return (state & clocks) + self._rank[survey.exact.place_of(state).position]

        wanted = [goal for goal in survey.open if not goal[1] and goal[0] not in survey.faults]
        with self._budget.attempt(states):
            # The first sweep keeps to the usual game, where most of a book can be played.
            usual = survey.games.usual if keeps == "higher" else {}
            roots = [survey.root(survey.exact, setup, usual | build) for setup, build in survey.starts(0)]
            # One character can most often play it all.
            search = NoveltySearch(survey.exact, roots[:1], priority, keeps, clocks, survey.vital, roots[1:])
            for _ in self._refiner.plays(search):
                while wanted and wanted[-1] not in survey.open:
                    wanted.pop()
                if not wanted:
                    return
