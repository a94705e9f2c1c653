"""Books with scores, food, skills and fights, worked backwards and held to a listing of all their plays.

TURNTO_SEEDS=1000:6000 tries other books.
"""

import os
from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from support.books import compile_text
from support.every_play import EveryPlay, TooManyStates, usual_games
from support.random_quests import random_quest
from support.true_odds import TrueOdds
from turnto.odds.backwards import BackwardOdds
from turnto.odds.bounding import Bounding
from turnto.odds.figures import FIGURES
from turnto.states.budget import Budget, OverBudget
from turnto.states.flow import Flow
from turnto.states.specialise import specialised
from turnto.symbolic import diagrams, simplifier, solution

SEEDS = range(*map(int, os.environ.get("TURNTO_SEEDS", "0:40").split(":")))
ROUNDING = 1e-9


@cache
def quests():
    """Each book, and its true chances of a win."""
    found = []
    for seed in SEEDS:
        compiled = compile_text(random_quest(seed))
        try:
            truth = TrueOdds(EveryPlay(compiled, 8_000, games=usual_games))
        except TooManyStates:
            continue
        found.append(
            (seed, compiled, {each: truth.chance(compiled.usual_setups[0], "won", each) for each in FIGURES})
        )
    assert len(found) > len(SEEDS) / 2
    return found


def backwards(compiled):
    return BackwardOdds(Flow(specialised(compiled.program, {})), compiled.usual_setups[0], {}, Budget(10**7))


def test_every_figure_is_exact():
    shapes = Counter()
    for seed, compiled, truth in quests():
        odds = backwards(compiled)
        assert {each: odds.chance("won", each) for each in FIGURES} == pytest.approx(truth, abs=ROUNDING), (
            seed
        )
        shapes.update(
            (loop._strengths > 1, len(loop._entries) > 1) for loop in odds.model.plan(())[0].values()
        )
    assert shapes.keys() >= {(True, False), (False, True), (True, True)}, "several strengths, kinds, or both"


@pytest.mark.parametrize("is_hopeful", [True, False])
def test_to_give_up_any_variables_leaves_a_true_bound(monkeypatch, is_hopeful):
    dice, gaps = Random(1), []

    def fitted(self, _paragraph, worth, _left, weights):
        if worth.reads and dice.random() < 0.4:
            self.give_up_one([worth], lambda: {each: 1e30 ** dice.random() for each in sorted(weights())})
        return self.simplified(worth)

    monkeypatch.setattr(simplifier.Simplifier, "fitted", fitted)
    for seed, compiled, truth in quests():
        odds = backwards(compiled)
        for _ in range(4):
            question = replace(odds.question("won"), may_simplify=True, is_hopeful=is_hopeful)
            gap = odds.chance_in(solution.solve(odds.model, question)) - truth["max"]
            gaps.append(gap if is_hopeful else -gap)
            assert gaps[-1] > -ROUNDING, seed
    assert sum(gap > 0.01 for gap in gaps) > len(gaps) / 5


@pytest.mark.parametrize("goes_round", [True, False])
def test_with_little_room_the_bounds_are_true_and_mostly_close(monkeypatch, goes_round):
    monkeypatch.setattr(simplifier, "_SMALL_ROOM", 3)
    monkeypatch.setattr(simplifier, "_LARGEST_ROOM", 9)
    found = []
    for seed, compiled, truth in quests():
        bounds = Bounding(backwards(compiled), "won").bounds(goes_round)
        assert bounds.least - ROUNDING <= truth["max"] <= bounds.most + ROUNDING, seed
        found += [bounds.least / truth["max"]] if bounds.blame and truth["max"] else []
    assert len(found) > len(SEEDS) / 5
    assert sum(share > 0.9 for share in found) > len(found) / 2


def test_with_little_memory_an_answer_is_exact_or_a_true_bound(monkeypatch):
    monkeypatch.setattr(diagrams, "_MOST_BYTES", 20_000)
    abridged = 0
    for seed, compiled, truth in quests():
        odds = backwards(compiled)
        monkeypatch.setattr(solution, "_MOST_BYTES_KEPT", 10**9)
        solution.solve(odds.model, question := replace(odds.question("won"), may_simplify=True))
        monkeypatch.setattr(solution, "_MOST_BYTES_KEPT", odds.model.forget(()) + 12_000)
        with odds.budget.attempt(200_000):
            chance = odds.chance_in(solved := solution.solve(odds.model, question))
            assert (
                truth["max"] - ROUNDING <= chance <= (1 if solved.unfollowed else truth["max"]) + ROUNDING
            ), seed
            abridged += bool(solved._abridger.given_up)
    assert abridged > len(SEEDS) / 10


@pytest.mark.parametrize("is_hopeful", [True, False])
def test_a_step_that_costs_too_much_is_tried_again_for_a_true_bound(monkeypatch, is_hopeful):
    dice, worth, gaps = Random(2), solution.Solution._worth, []

    def dear(self, step):
        is_on_a_share = self.model.budget.limit < 10**7
        if self._question.may_simplify and is_on_a_share and dice.random() < 0.02:
            raise OverBudget
        return worth(self, step)

    for seed, compiled, truth in quests():
        odds = backwards(compiled)
        with monkeypatch.context() as patch:
            patch.setattr(solution.Solution, "_worth", dear)
            question = replace(odds.question("won"), may_simplify=True, is_hopeful=is_hopeful)
            solved = solution.solve(odds.model, question)
        gaps.append((odds.chance_in(solved) - truth["max"]) * (1 if is_hopeful else -1))
        assert -ROUNDING < gaps[-1] < (1 if solved.unfollowed else 0) + ROUNDING, seed
    assert sum(gap > 0.01 for gap in gaps) > len(gaps) / 10


def test_a_step_that_needs_too_much_memory_is_refused_and_harms_no_later_answer(monkeypatch):
    refused = 0
    for seed, compiled, truth in quests():
        odds = backwards(compiled)
        with monkeypatch.context() as patch:
            patch.setattr(diagrams, "_MOST_BYTES_FOR_A_STEP", 60_000 - diagrams._MOST_BYTES)
            try:
                odds.chance("won", "max")
            except OverBudget:
                refused += 1
        assert odds.chance("won", "max") == pytest.approx(truth["max"], abs=ROUNDING), seed
    assert refused > len(SEEDS) / 4
