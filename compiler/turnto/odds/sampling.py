"""Odds from seeded plays, for what is too big to work out or is not worth it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from turnto.model.program import Menu, Setup
from turnto.odds.fights import scenes
from turnto.odds.learning import Learner
from turnto.odds.scoring import score_of
from turnto.states.budget import Budget
from turnto.states.flow import Flow
from turnto.states.player import Playthrough, Reader, Watchers, at_random, new_game

STATES_PER_PLAY = 150
_NINETEEN_IN_TWENTY = 1.96
_ARRIVALS_KEPT = 100
_STEPS_FOR_A_STATE = 2
_TRIALS = 4


def margin_of(share: float, plays: int) -> float:
    """How far the truth may be from a sampled share, on the wider side."""
    low, high = interval_of(share, plays)
    return max(share - low, high - share)


def interval_of(share: float, plays: int) -> tuple[float, float]:
    """Wilson's."""
    spread = _NINETEEN_IN_TWENTY**2 / plays
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(share * (1 - share) * spread + spread**2 / 4) / (1 + spread)
    return centre - half if share else 0.0, centre + half


@dataclass(slots=True)
class Sample:
    """`fatal` counts, for each paragraph, the plays that went from it to a mishap or to a losing ending.

    `arrivals` has, by position, the values with which readers came to each fight.
    """

    plays: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    seen: Counter[str] = field(default_factory=Counter)
    fatal: Counter[str] = field(default_factory=Counter)
    scores: list[int | None] = field(default_factory=list)
    arrivals: defaultdict[int, list[list[int]]] = field(default_factory=lambda: defaultdict(list))
    routes: list[Playthrough] = field(default_factory=list)

    def share(self, ending: str) -> float:
        return self.endings[ending] / self.plays

    def mean_score(self) -> tuple[float, float]:
        """The mean, counting a void score as 0, and its margin."""
        points = [score or 0 for score in self.scores]
        mean = sum(points) / len(points)
        variance = sum((each - mean) ** 2 for each in points) / max(len(points) - 1, 1)
        return mean, _NINETEEN_IN_TWENTY * math.sqrt(variance / len(points))


@dataclass(slots=True)
class Sampler:
    """A play that goes on far longer than the book is given up, and counts as never ending."""

    flow: Flow
    budget: Budget
    setup: Setup
    presets: Mapping[int, int]
    mishaps: set[str]
    goal: str | None

    def sample(self, reader: Reader, plays: int, states: int, watchers: Watchers | None = None) -> Sample:
        """Stops early once it has cost as much as searching this many states."""
        sample, score = Sample(), self.flow.program.sheet.score

        def note_fight(play: Playthrough) -> None:
            if len(sample.arrivals[play.position]) < _ARRIVALS_KEPT:
                sample.arrivals[play.position].append(list(play.values))

        if reader is at_random:
            watchers = {
                **{start: note_fight for start, _ in scenes(self.flow.program.code)},
                **(watchers or {}),
            }
        for play in self._plays(reader, Random(0), plays, states, watchers):
            self._record(sample, play)
            if score:
                sample.scores.append(None if play.ending is None else score_of(score, play.values))
        return sample

    def train(self, learner: Learner, plays: int, states: int) -> None:
        """Its dice are not those of any sample, so that what it has learnt is no luck of theirs."""
        for play in self._plays(learner.read, Random(1_000), plays, states):
            learner.learn(play.ending)

    def _plays(
        self, reader: Reader, dice: Random, plays: int, states: int, watchers: Watchers | None = None
    ) -> Iterator[Playthrough]:
        limit = self.budget.spent + states
        while plays > 0 and self.budget.spent < limit:
            play = new_game(self.flow, dice, self.setup, self.presets)
            play.run(reader, 2_000 + 40 * len(self.flow.program.entries), watchers)
            self.budget.spend(1 + play.steps // _STEPS_FOR_A_STATE)
            plays -= 1
            yield play

    def _record(self, sample: Sample, play: Playthrough) -> None:
        path, ending = play.path, play.ending
        sample.plays += 1
        sample.seen.update(set(path))
        if ending is None:
            return
        sample.endings[ending] += 1
        if ending == self.goal and (not sample.routes or len(path) < len(sample.routes[-1].path)):
            sample.routes.append(play)
        doom = next((at for at, paragraph in enumerate(path) if paragraph in self.mishaps), None)
        if doom is not None or (ending != self.goal and not self.mishaps):
            sample.fatal[path[max((len(path) - 1 if doom is None else doom) - 1, 0)]] += 1


def guided_by(flow: Flow, worth: Mapping[str, float], greedy_actions: bool) -> Reader:
    """A reader who takes the choice whose paragraph is worth most, and the usual answer to a question."""
    best: dict[tuple[int, ...], list[int]] = {}
    halts = {at: lambda _: True for at in flow.order if flow.stops[at] and at not in flow.pauses}

    def tried(play: Playthrough, target: int) -> float:
        """The worth of where a choice comes out, on a copy of the sheet."""
        trial = Playthrough(flow, play.dice, target, list(play.values))
        trial.run(at_random, 100, halts)
        return worth.get(flow.program.origins[trial.position].paragraph or "", 0.0)

    def read(play: Playthrough, menu: Menu, offered: list[int]) -> int:
        if len(offered) == 1:
            return offered[0]
        if (key := (play.position, *offered)) not in best:
            ways = [at for at in offered if menu.choices[at].kind != "action"]
            values = {at: sum(tried(play, menu.choices[at].target) for _ in range(_TRIALS)) for at in ways}
            tied = [at for at in ways if values[at] >= max(values.values()) - 1e-9]
            actions = offered[len(ways) :] if greedy_actions else []
            best[key] = [*([at for at in tied if at == menu.default] or tied), *actions]
        # A little wandering keeps the reader from going round one loop for ever.
        return at_random(play, menu, offered) if play.dice.random() < 0.002 else play.dice.choice(best[key])

    return read
