"""Plays with random choices, which show cheaply that most of a book can be played."""

import math
from collections import Counter
from random import Random

from turnto.model.program import Enter, Menu
from turnto.model.reach import reachable
from turnto.prove.survey import Survey
from turnto.states.player import Playthrough, new_game

_PATIENCE = 100
_STEPS_FOR_A_STATE = 4
_PLACES_KEPT = 8
# Aiming goes through the whole book, which costs as much as many plays.
_SHARE_LEFT_TO_AIM_AGAIN = 0.9
# How many plays in a row may find nothing new.
_IDLE_PLAYS = 400


def wander(survey: Survey, idle_plays: int = _IDLE_PLAYS) -> None:
    """Closes the open goals that its plays meet, except faults, which need a play to show."""
    wanderer, idle = _Wanderer(survey), 0
    watchers = {at: wanderer.arrive for at in survey.flow.order if survey.flow.stops[at]}
    while wanderer.wanted and idle < idle_plays:
        before = len(wanderer.wanted)
        if play := wanderer.start():
            play.run(wanderer.choose, _PATIENCE, watchers)
            survey.budget.spend(1 + play.steps // _STEPS_FOR_A_STATE)
        idle = idle + 1 if len(wanderer.wanted) == before else 0


class _Wanderer:
    """Each play goes on from where an earlier one entered a paragraph, most often one near a goal.

    It favours choices seldom taken.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, self._dice = survey, Random(0)
        self.wanted = {at for at, fails in survey.open if not fails and at not in survey.faults}
        self._setups = {setup.entry: setup for setup in survey.games.setups}
        self._places: dict[int, list[list[int]]] = {entry: [] for entry in self._setups}
        self._taken: Counter[int] = Counter()
        self._nearness: dict[int, float] = {}
        self._aimed_at = math.inf

    def start(self) -> Playthrough | None:
        survey, dice = self._survey, self._dice
        if len(self.wanted) < _SHARE_LEFT_TO_AIM_AGAIN * self._aimed_at:
            self._aimed_at, self._nearness = len(self.wanted), self._near_to_wanted()
        (position,) = dice.choices(
            list(self._places), [self._nearness.get(each, 0) + 1e-9 for each in self._places]
        )
        if (setup := self._setups.get(position)) is None:
            return Playthrough(survey.flow, dice, position, list(dice.choice(self._places[position])))
        build = survey.builds[setup].at_random(dice)
        options = {variable: dice.choice(each) for variable, each in survey.games.options.items()}
        return None if build is None else new_game(survey.flow, dice, setup, options | build)

    def _near_to_wanted(self) -> dict[int, float]:
        """By position, more where fewer paragraphs lie between it and a goal."""
        flow, nearness = self._survey.flow, dict[int, float]()
        ring, paragraphs = set(self.wanted), 0

        def earlier(at: int) -> list[int]:
            is_top = isinstance(flow.program.code[at], Enter)
            return [] if is_top else [each for each in flow.before[at] if each not in nearness]

        while ring:
            within, paragraphs = reachable(ring, earlier), paragraphs + 1
            nearness |= dict.fromkeys(within, 1 / paragraphs)
            ring = {each for at in within for each in flow.before[at] if each not in nearness}
        return nearness

    def arrive(self, play: Playthrough) -> None:
        self._meet(play.position)
        if isinstance(play.flow.program.code[play.position], Enter):
            kept = self._places.setdefault(play.position, [])
            kept.append(list(play.values))
            if len(kept) > _PLACES_KEPT:
                del kept[self._dice.randrange(len(kept))]

    def choose(self, _: Playthrough, menu: Menu, offered: list[int]) -> int:
        choices = [menu.choices[each] for each in offered]
        for choice in choices:
            if choice.kind != "order":
                self._meet(choice.target)
        (picked,) = self._dice.choices(offered, [1 / (1 + self._taken[each.target]) for each in choices])
        self._taken[menu.choices[picked].target] += 1
        return picked

    def _meet(self, position: int) -> None:
        if position in self.wanted:
            self.wanted -= {at for at, _ in self._survey.note_played(position)}
