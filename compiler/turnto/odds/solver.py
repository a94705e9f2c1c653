"""The value of every state of a graph, for a reader who plays for the most, for the least, or at random.

States are taken a level at a time, from the endings back. A move that may come straight back to its state
is worked out in closed form, and any larger loop by policy iteration on its linear equations. So the
results are exact, but for the rounding of floating point.
"""

import heapq
import math
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from turnto.odds.batches import Listing
from turnto.odds.chains import Floats, solve_chain
from turnto.records import record
from turnto.states.levels import Indices, depths, spread, starts_of
from turnto.states.loops import components
from turnto.states.packing import Field
from turnto.states.player import Aim

Truths = NDArray[np.bool_]
TOLERANCE = 1e-11


@record
class _Level:
    """`first` has the offset in `moves` of each node's first move. `of_edge` has that of each edge's.

    `onward` has the chance of each edge, but 0 if it comes straight back; and `leaving` their sum by move.
    """

    nodes: Indices
    moves: Indices
    first: Indices
    owner: Indices
    edges: Indices
    of_edge: Indices
    has_loops: bool
    targets: Indices
    onward: Floats
    leaving: Floats


class Decisions:
    """A graph as arrays. Each node has a run of moves, and each move a run of edges, one for each outcome."""

    def __init__(self, listing: Listing, tally: Field | None = None) -> None:
        self.kind, self.target, self.size = listing.kinds, listing.targets, len(listing.kinds)
        # A fight's listing uses few of its space's moves. A node with none has the kind -1.
        all_moves = listing.space.all_moves
        is_used = np.zeros(len(all_moves) + 1, bool)
        is_used[self.kind] = True
        kinds = [each.moves for each in compress(all_moves, is_used.tolist())] + [()]
        kind = (np.cumsum(is_used) - 1)[self.kind]
        moves = [move for each in kinds for move in each]
        outcomes = [outcome for move in moves for outcome in move.outcomes]
        moves_per_kind = np.array([len(each) for each in kinds], np.intp)
        edges_per_move = np.array([len(move.outcomes) for move in moves], np.intp)
        self.move_counts = moves_per_kind[kind]
        pattern = spread(starts_of(moves_per_kind)[kind], self.move_counts)
        edge_pattern = spread(starts_of(edges_per_move)[pattern], edges_per_move[pattern])
        self.owner = np.repeat(np.arange(self.size), self.move_counts)
        self.is_action = np.array([move.is_action for move in moves], bool)[pattern]
        self.edge_move = np.repeat(np.arange(len(pattern)), edges_per_move[pattern])
        self.source = self.owner[self.edge_move]
        self.chance = np.array([chance for _, chance in outcomes], float)[edge_pattern]
        self.gain = np.zeros(len(edge_pattern))
        if tally:
            self.gain += np.array([tally.value_in(each) - tally.least for each, _ in outcomes])[edge_pattern]
        self._onward = np.where(self.source == self.target, 0.0, self.chance)
        self._leaving, self._edge_counts = self.per_move(self._onward), edges_per_move[pattern]
        self._budget = listing.space.budget
        # An action that changes nothing is no way of playing, though it would do for avoiding an ending.
        self.usable: Truths = ~self.is_action | (self._leaving > 0)

    def per_move(self, by_edge: Floats) -> Floats:
        return np.bincount(self.edge_move, by_edge, len(self.owner)).astype(float)

    @cached_property
    def _depths(self) -> Indices:
        leaves = self.source != self.target
        return depths(self.source[leaves], self.target[leaves], self.size)

    @cached_property
    def component(self) -> Indices:
        """For each node, the first of those that it is in a loop with."""
        labels, doubtful = np.arange(self.size), self._depths < 0
        among = doubtful[self.source] & doubtful[self.target] & (self.source != self.target)
        among &= (depths(self.target[among], self.source[among], self.size) < 0)[self.source]
        edges: dict[int, list[int]] = {}
        for node, onward in zip(self.source[among].tolist(), self.target[among].tolist(), strict=True):
            edges.setdefault(node, []).append(onward)
        for loop in components(edges):
            labels[list(loop)] = min(loop)
        return labels

    @cached_property
    def _levels(self) -> list[_Level]:
        component, depth = self.component, self._depths
        if (depth < 0).any():
            tails, heads = component[self.source], component[self.target]
            depth = depths(tails[tails != heads], heads[tails != heads], self.size)
        # Within a depth, the loops are solved apart from the many nodes that need no equations.
        rank = depth[component] * 2 + (np.bincount(component)[component] > 1)
        nodes = np.flatnonzero(self.move_counts)
        # Small integers sort several times faster.
        nodes = nodes[np.argsort(rank[nodes].astype(np.min_scalar_type(rank.max())), kind="stable")]
        first_moves, first_edges, levels = starts_of(self.move_counts), starts_of(self._edge_counts), []
        for group in np.split(nodes, np.flatnonzero(np.diff(rank[nodes])) + 1) if len(nodes) else ():
            counts = self.move_counts[group]
            moves, owner = spread(first_moves[group], counts), np.repeat(np.arange(len(group)), counts)
            outcomes = self._edge_counts[moves]
            edges, of_edge = spread(first_edges[moves], outcomes), np.repeat(np.arange(len(moves)), outcomes)
            has_loops, first = bool(rank[group[0]] % 2), starts_of(counts)
            ways = self.target[edges], self._onward[edges], self._leaving[moves]
            levels.append(_Level(group, moves, first, owner, edges, of_edge, has_loops, *ways))
        return levels

    def _expected(self, level: _Level, by_edge: Floats | Truths) -> Floats:
        """For each move, leaving out the outcomes that come straight back."""
        return np.bincount(level.of_edge, level.onward * by_edge, len(level.moves)).astype(float, copy=False)

    def solve(
        self, play: Aim, final: Floats, rewards: Floats | None = None, allowed: Truths | None = None
    ) -> Floats:
        """`final` has the value of each node without moves, and `rewards` that of making each move once.

        Values may not be negative. A play that never ends is worth what it has gathered.
        """
        values = np.where(self.move_counts == 0, final, 0.0)
        allowed = self.usable & (
            ~self.is_action if play == "random" else True if allowed is None else allowed
        )
        for level in self._levels:
            gained = self._expected(level, values[level.targets])
            if rewards is not None:
                gained += rewards[level.moves]
            is_open, leaving = allowed[level.moves], level.leaving
            if level.has_loops:
                values[level.nodes] = self._solve_loops(level, play, gained, is_open, leaving)
            elif play == "random":
                total = np.add.reduceat(np.where(is_open, leaving, 0.0), level.first)
                gains = np.add.reduceat(np.where(is_open, gained, 0.0), level.first)
                values[level.nodes] = _ratio(gains, total)
            else:
                values[level.nodes] = _best(level, play, _ratio(gained, leaving), is_open)
        return values

    def _solve_loops(
        self, level: _Level, play: Aim, gained: Floats, is_open: Truths, leaving: Floats
    ) -> Floats:
        count, targets, chances = len(level.moves), level.targets, level.onward
        places = np.minimum(np.searchsorted(level.nodes, targets), len(level.nodes) - 1)
        is_inside = level.nodes[places] == targets
        out = self._expected(level, ~is_inside)

        def inside(values: Floats | Truths) -> Floats:
            return self._expected(level, np.where(is_inside, values[places], 0.0))

        def evaluated(is_picked: Truths) -> Floats:
            steps = is_inside & is_picked[level.of_edge] & (chances > 0)
            sums = (np.add.reduceat(np.where(is_picked, each, 0.0), level.first) for each in (out, gained))
            sources = level.owner[level.of_edge[steps]]
            return solve_chain(sources, places[steps], chances[steps], next(sums), next(sums), self._budget)

        if play == "random":
            return evaluated(is_open)
        if play == "min":
            # From some nodes a reader can make sure of gaining nothing, for ever. Equations cannot tell that.
            idle = np.ones(len(level.nodes), bool)
            while True:
                keeps_idle = is_open & (gained == 0) & (inside(~idle) == 0)
                still = np.logical_or.reduceat(keeps_idle, level.first)
                if (still == idle).all():
                    break
                idle = still
            is_open = np.where(idle[level.owner], keeps_idle, is_open)
        sign, values = 1 if play == "max" else -1, np.zeros(len(level.nodes))
        policy: Indices | None = None
        while True:
            worth = _ratio(gained + inside(values), leaving)
            best = _best(level, play, worth, is_open)
            candidates = np.where(is_open & (worth == best[level.owner]), np.arange(count), count)
            better = np.minimum(
                np.minimum.reduceat(candidates, level.first),
                level.first + np.diff(level.first, append=count) - 1,
            )
            improves = sign * (best - values) > TOLERANCE * np.maximum(values, best)
            if policy is not None and not (improves & (better != policy)).any():
                return values
            policy = better if policy is None else np.where(improves, better, policy)
            values = evaluated(is_open & (np.bincount(policy, minlength=count) > 0))

    def best_moves(
        self, values: Floats, rewards: Floats | None = None, allowed: Truths | None = None
    ) -> Truths:
        """The moves that lose nothing, given the values of best play."""
        worth = self.per_move(self.chance * values[self.target]) + (0.0 if rewards is None else rewards)
        is_best: Truths = worth >= values[self.owner] * (1 - TOLERANCE * 100)
        return is_best & self.usable & (True if allowed is None else allowed)

    def highest(self, final: Floats) -> Floats:
        """The most that gains and a final value can come to from each node, given the best of luck."""
        values = np.where(self.move_counts == 0, final, -np.inf)
        for level in self._levels:
            by_component = np.full(len(level.nodes), -np.inf)
            labels = np.unique(self.component[level.nodes], return_inverse=True)[1]
            owners, chosen = labels[level.owner[level.of_edge]], level.edges
            np.maximum.at(by_component, owners, values[self.target[chosen]] + self.gain[chosen])
            values[level.nodes] = by_component[labels]
        return values

    def likeliest_route(self, edges: Truths, goals: Truths, lengths: NDArray[np.integer]) -> list[int] | None:
        """The likeliest play from the root to a goal along these edges; the shorter, on a tie."""
        ends = starts_of(np.bincount(self.source, minlength=self.size + 1))
        waiting, before = [(0.0, 0, 0)], dict[int, int]()
        while waiting:
            cost, node, earlier = heapq.heappop(waiting)
            if node in before:
                continue
            before[node] = earlier
            if goals[node]:
                route = [node]
                while route[-1]:
                    route.append(before[route[-1]])
                return route[::-1]
            for edge in range(ends[node], ends[node + 1]):
                if edges[edge] and (onward := int(self.target[edge])) not in before:
                    step = 1e-6 * int(lengths[edge]) - math.log(min(max(self.chance[edge], 1e-300), 1.0))
                    heapq.heappush(waiting, (cost + step, onward, node))
        return None


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)


def _best(level: _Level, play: Aim, worth: Floats, is_open: Truths) -> Floats:
    if play == "max":
        return np.maximum.reduceat(np.where(is_open, worth, 0.0), level.first)
    least = np.minimum.reduceat(np.where(is_open, worth, np.inf), level.first)
    return np.where(least < np.inf, least, 0.0)
