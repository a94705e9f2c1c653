"""Exact odds, from every state that one character can reach."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from turnto.diagnostics import Play
from turnto.model.program import Program, Stop
from turnto.odds.batches import Listing
from turnto.odds.chains import Floats
from turnto.odds.figures import CharacterOdds, EndingOdds, ScoreOdds
from turnto.odds.forced import Shortened
from turnto.odds.scoring import final_score, score_variables
from turnto.odds.solver import Decisions, Truths
from turnto.states.flow import as_bits
from turnto.states.witness import play_of


class ExactOdds:
    """`program` is the book's own, which the listing's may be a simpler form of."""

    def __init__(
        self, program: Program, listing: Listing, presets: Mapping[int, int], tally: int | None = None
    ) -> None:
        self._program, self._space, self._presets = program, listing.space, presets
        self._tally = None if tally is None else listing.space.layout.fields[tally]
        self._shortened = Shortened(listing, self._tally)
        self._listing = self._shortened.listing
        self._decisions = Decisions(self._listing, self._tally)
        self.size = len(listing.kinds)
        self._endings: dict[str | None, list[int]] = {}
        for moves in listing.space.all_moves:
            stop = program.code[moves.place.position]
            if isinstance(stop, Stop) and stop.kind == "end":
                paragraph = program.origins[moves.place.position].paragraph
                self._endings.setdefault(paragraph, []).append(moves.serial)

    def _ends_at(self, ending: str | None) -> Truths:
        return np.isin(self._decisions.kind, self._endings.get(ending, []))

    def add_endings(self, odds: CharacterOdds, endings: Sequence[str]) -> None:
        decisions = self._decisions
        for ending in endings:
            final = self._ends_at(ending).astype(float)
            if not final.any():
                odds.endings.append(EndingOdds(ending, 0.0, 0.0, 0.0))
                continue
            best = decisions.solve("max", final)
            chances = (best[0], decisions.solve("min", final)[0], decisions.solve("random", final)[0])
            most, least, random = (round(float(each), 12) for each in chances)
            odds.endings.append(EndingOdds(ending, most, least, random))
            if ending == odds.goal:
                odds.route = self._route(decisions.best_moves(best)[decisions.edge_move], final > 0)
                odds.is_route_best = True

    def add_score(self, odds: CharacterOdds) -> None:
        """Leaves the score unset if the tally turns out not to behave as one."""
        decisions, final = self._decisions, self._final_scores()
        counts = np.isfinite(final)
        in_loop = decisions.component[decisions.source] == decisions.component[decisions.target]
        if decisions.gain[in_loop].any():
            return
        if self._tally:
            most = self._space.program.variables[self._tally.variable].most
            if decisions.highest(np.zeros(decisions.size))[0] >= most:
                return
        if not counts.any():
            odds.score = ScoreOdds(0.0, 0.0, None)
            return
        # The solver takes no negative values, so every score that counts is raised by the same amount.
        lift = max(-float(final[counts].min()), 0.0)
        lifted = np.where(counts, final + lift, 0.0)
        chance = decisions.solve("random", counts.astype(float))
        random = decisions.solve("random", lifted, self._rewards(chance))[0] - lift * chance[0]
        chance = decisions.solve("max", counts.astype(float))
        safe, rewards = decisions.best_moves(chance), self._rewards(chance)
        careful = decisions.solve("max", lifted, rewards, safe)
        highest = decisions.highest(final)
        odds.score = ScoreOdds(
            round(float(random), 9), round(float(careful[0] - lift * chance[0]), 9), int(highest[0])
        )
        edges = decisions.best_moves(careful, rewards, safe)[decisions.edge_move]
        odds.route = self._route(edges, counts & self._ends_at(odds.goal)) or odds.route
        odds.top_route = self._route(
            highest[decisions.target] + decisions.gain == highest[decisions.source], counts
        )

    def _rewards(self, chance_of_counting: Floats) -> Floats:
        decisions = self._decisions
        return decisions.per_move(decisions.chance * decisions.gain * chance_of_counting[decisions.target])

    def _final_scores(self) -> Floats:
        space, final = self._space, np.full(self._decisions.size, -np.inf)
        variables = as_bits(score_variables(space.program.sheet.score))
        serials = [serial for each in self._endings.values() for serial in each]
        for node in np.flatnonzero(np.isin(self._decisions.kind, serials)).tolist():
            if (score := final_score(space, self._listing.state(node), variables)) is not None:
                final[node] = score
        return final

    def _route(self, edges: Truths, goals: Truths) -> Play | None:
        decisions = self._decisions
        nodes = decisions.likeliest_route(edges, goals, self._shortened.lengths)
        if nodes is None:
            return None
        steps = []
        for node, following in pairwise(nodes):
            first, last = np.searchsorted(decisions.source, [node, node + 1])
            fits = edges[first:last] & (decisions.target[first:last] == following)
            steps.append(int(np.where(fits, decisions.chance[first:last], 0.0).argmax()))
        route = list(self._shortened.in_full(nodes, steps))
        states = [*(state for state, _ in route), self._listing.state(nodes[-1])]
        return play_of(self._program, self._space, states, self._presets, [step for _, step in route])
