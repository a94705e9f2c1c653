"""Books with too many states to list. Small ones of the same shape are held to the listing of theirs."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from support.adventures import adventure
from support.books import check_without_gains, compile_text, run
from turnto.engine.machine import replay
from turnto.odds import estimates, solved, whole_book
from turnto.odds.backwards import BackwardOdds
from turnto.odds.bounding import Bounding
from turnto.odds.figures import FIGURES
from turnto.odds.sampling import Sample
from turnto.prove import prover
from turnto.states.budget import Budget, OverBudget
from turnto.states.counts import counts_in
from turnto.states.flow import Flow
from turnto.states.specialise import specialised
from turnto.symbolic import extents
from turnto.symbolic.solution import Solution

TOWER = """---
rules: [skill-stamina-luck]
---
```rules
key = item("Key")
HERO
```
## yard
- [Rest](#well).
- [Go down](#cellar).
- {if has(key)} [Go up](#roof).

## well
{stamina += 3} Turn to [[yard]].

## cellar
{fight("Rat", skill=8, stamina=3, escape=[[yard]])} {take(key)} {meals = 1} Turn to [[yard]].

## roof
{if lucky()} turn to [[won]].

{fight("Rook", skill=9, stamina=4)} Turn to [[won]].

## won
{end}

## death
{end}
"""
FIXED = TOWER.replace("HERO", 'ada = character("Ada", initial_skill=8, initial_stamina=7, initial_luck=3)')
ROLLED = TOWER.replace("HERO", "")
LEAP = """```rules
spring = number("Spring", start=roll("1d4"), max=4)
```
## 1
{if roll("1d5") <= spring} turn to [[2]].

You fall. {end}

## 2
{end}
"""


RETRY = """---
rules: [skill-stamina-luck]
---
## hall
- [Rest](#bed).
- [Try the lock](#lock).
- [Tease the dog](#dog).

## bed
{luck += 1} Turn to [[bath]].

## bath
- [Soak](#bath). {stamina += 2}
- [Get up](#hall).

## dog
{fight("Dog", 7, 4)} Turn to [[hall]].

## lock
{if not lucky()} turn to [[hall]].

- [Go in](#guard).
- [Rest first](#sofa).

## sofa
- [Doze](#sofa). {luck += 1}
- [Go in](#guard).

## guard
{fight("Guard", 10, 6)} Turn to [[won]].

## won
{end}
"""


def odds_of(text, states=2_000_000):
    (odds,) = whole_book.book_odds(compile_text(text), {}, states, goal="won" if "## won" in text else None)
    return odds


def backwards(text, budget):
    compiled = compile_text(text)
    return BackwardOdds(Flow(specialised(compiled.program, {})), compiled.usual_setups[0], {}, budget)


def test_fights_and_a_free_rest_come_to_what_a_listing_gives(monkeypatch):
    listed = odds_of(FIXED)
    monkeypatch.setattr(whole_book._BookOdds, "_add_exact", lambda *_: None)
    worked = odds_of(FIXED, 30_000_000)
    assert listed.is_route_best and not worked.is_route_best
    assert 0 < listed.endings[0].random < listed.endings[0].max < 1
    for one, other in zip(listed.endings, worked.endings, strict=True):
        assert other.exact
        for name in FIGURES:
            assert getattr(other, name) == pytest.approx(getattr(one, name), abs=1e-9)
    assert len(listed.fights) == 2
    for one, other in zip(listed.fights, worked.fights, strict=True):
        assert other.chance == pytest.approx(one.chance, abs=1e-9)
        assert other.costs == pytest.approx(one.costs, abs=1e-4)


def test_bounds_hold_the_truth_and_name_what_was_too_much():
    odds = backwards(ROLLED, Budget(10**7))
    truth, bounds = odds.chance("won", "max"), Bounding(odds, "won").bounds(goes_round=True)
    assert 0.9 * truth < bounds.least <= truth + 1e-12 <= bounds.most + 2e-12
    assert set(bounds.blame) == {"STAMINA", "LUCK"}


def test_bounds_that_meet_count_as_exact(monkeypatch):
    truth = backwards(RETRY, Budget(10**8)).chance("won", "max")
    monkeypatch.setattr(whole_book._BookOdds, "_add_exact", lambda *_: None)
    monkeypatch.setattr(solved, "_SHARE_FOR_THE_GOAL", 1_000)
    monkeypatch.setattr(BackwardOdds, "goes_round", True)
    won = next(each for each in odds_of(RETRY).endings if each.ending == "won")
    assert (won.bounds, won.exact_figures, 0 < truth < 1) == (None, ("max",), True)
    assert won.max == pytest.approx(truth, abs=2e-9)


def test_the_chance_by_starting_score_is_a_table_and_a_plot(tmp_path):
    (book := tmp_path / "leap.md").write_text(LEAP)
    (character,) = json.loads(run("odds", book, "--format", "json")[1])["characters"]
    assert character["starting_scores"] == [
        {"label": "Spring", "chances": {"1": 0.2, "2": 0.4, "3": 0.6, "4": 0.8}}
    ]
    assert f"     1   20.0%  {'█' * 8}\n     2   40.0%  {'█' * 16}\n" in run("odds", book)[1]


def test_a_whole_adventure_with_rolled_scores_is_exact_for_best_play():
    compiled = compile_text(adventure(120))
    (odds,) = whole_book.book_odds(compiled, {}, 2_000_000)
    goal = next(each for each in odds.endings if each.ending == odds.goal)
    assert "max" in goal.exact_figures
    by_skill = next(each for each in odds.starting_scores if each.label == "Initial SKILL").chances
    assert list(by_skill) == [7, 8, 9, 10, 11, 12]
    assert sum(by_skill.values()) / 6 == pytest.approx(goal.max, abs=1e-8)
    *_, last = replay(compiled.program, compiled.usual_setups[0], odds.route.inputs)
    assert compiled.program.origins[last.position].paragraph == odds.goal


def test_a_book_that_is_too_much_gets_close_bounds_and_a_route():
    compiled = compile_text(adventure(120, is_equipped=True))
    (odds,) = whole_book.book_odds(compiled, {}, 400_000)
    bounds = next(each for each in odds.endings if each.ending == odds.goal).bounds
    assert 0.7 * bounds.most < bounds.least < bounds.most
    assert bounds.blame and "STAMINA" not in bounds.blame
    *_, last = replay(compiled.program, compiled.usual_setups[0], odds.route.inputs)
    assert compiled.program.origins[last.position].paragraph == odds.goal


def test_it_proves_what_the_other_means_are_not_given_time_for(monkeypatch):
    monkeypatch.setattr(prover._Prover, "prove_in_stages", lambda _: None)
    report = check_without_gains(compile_text(ROLLED), small=0)
    assert (report.proofs, report.findings) == ({"finishes": "proved"}, ())


def test_it_finds_the_play_into_a_trap_that_needs_a_worn_out_reader(monkeypatch):
    monkeypatch.setattr(prover._Prover, "prove_in_stages", lambda _: None)
    pit = "## roof\n{if stamina == 1 and luck == 0} turn to [[pit]].\n\n"
    text = ROLLED.replace("## roof\n", pit) + "\n## pit\n- [Climb](#pit).\n"
    report = check_without_gains(compile_text(text), small=0)
    (trap,) = report.findings
    assert (report.proofs["finishes"], trap.code, trap.play.path[-1]) == ("refuted", "trap", "pit")


def test_a_count_that_only_picks_the_first_round_is_cut_short():
    duel = """def duel(first):
    "Fight."
    rounds = 0
    while roll("1d6") + (first if rounds == 0 else 0) < 5:
        rounds += 1"""
    program = compile_text(f'```rules\n{duel}\n```\n## 1\n{{duel(roll("1d2"))}} {{end}}\n').program
    assert (len(counts_in(program)), len(counts_in(specialised(program, {})))) == (1, 0)


NEVER_CURSED = """```rules
life = number("Life", start=4, max=4)
curse = number("Curse", max=1)
def duel():
    left = 4
    while left > 0 and life > 0:
        mine = roll("2d6")
        theirs = roll("2d6")
        if curse:
            curse = 0
            left += 1
        if mine > theirs:
            left -= 2
        elif mine < theirs:
            life -= 2
```
## 1
{duel()}

{if life == 0} you fall. {end}

{curse = 1} Turn to [[won]].

## won
{end}
"""


@pytest.mark.parametrize(
    ("rules", "fight"),
    [
        ("ratio-table", 'fight("Bear", 16, 10, escape=[[death]], escape_after=3)'),
        ("skill-stamina-luck", 'fight("Wolf", 7, 6, backed_by=[6, 8])'),
    ],
)
def test_a_fight_with_terms_of_its_own_is_still_one_step(rules, fight):
    text = f"---\nrules: [{rules}]\n---\n## 1\n{{{fight}}} {{end}}\n## death\n{{end}}\n"
    model = backwards(text, Budget(150_000)).model
    assert (len(model.plan(())[0]), model.flow.risky) == (1, [])


def test_a_test_that_never_holds_may_stand_between_the_dice_and_their_outcome():
    assert backwards(NEVER_CURSED, Budget(1_000_000)).chance("won", "max") == pytest.approx(0.5)


def test_a_score_that_is_set_by_what_is_given_up_keeps_the_bounds_true():
    text = """```rules
life = number("Life", start=6, max=6)
charm = item("Charm")
when(life <= 0, then=[[death]], final=True)
```
## a
{if roll("1d2") == 1} you find a charm. {take(charm)}

Turn to [[b]].
## b
{life = 6 if has(charm) else 1} Turn to [[c]].
## c
{life -= roll("1d6")} Turn to [[won]].
## won
{end}
## death
{end}
"""
    odds, found = backwards(text, Budget(10**6)), []
    for is_hopeful in (False, True):
        solution = Solution(
            odds.model, replace(odds.question("won"), may_simplify=True, is_hopeful=is_hopeful)
        )
        charm = next(each.variable for each in odds.flow.program.sheet.declared if each.name == "charm")
        solution._simplifier.given_up, solution._simplifier.bits = [charm], 1 << charm
        found.append(odds.chance_in(solution.solved()))
    assert found == pytest.approx([0, 5 / 6])


def test_a_fight_may_divide_by_a_score_that_it_has_seen_is_not_0():
    text = """```rules
might = number("Might", start=roll("1d2-1"), max=4)
def duel(power):
    "Fight."
    for_me = 0
    while roll("1d2") == 1 and not for_me:
        if power > 0:
            share = 6 // power
            for_me = roll("1d6") + share > roll("1d6")
    if for_me:
        turn_to([[won]])
```
## a
{duel(+might)} You lose. {end}
## won
{end}
"""
    assert backwards(text, Budget(10**6)).chance("won", "max") == pytest.approx(1 / 4)


def test_a_chance_too_small_for_a_number_is_still_a_chance():
    text = """```rules
def run():
    "Run."
    laps = 0
    while laps < 200:
        laps = min(laps + 1, 200)
        if roll("1d100") > 1:
            turn_to([[death]])
```
## a
{run()} Turn to [[won]].
## won
{end}
## death
{end}
"""
    odds = backwards(text, Budget(10**7))
    assert len(odds.model.plan(())[0]) == 1
    assert (
        odds.chance_in(Solution(odds.model, replace(odds.question("won"), is_yes_or_no=True)).solved()) == 1
    )


def test_best_and_worst_play_are_exact_for_every_ending_where_each_costs_about_what_the_goal_did():
    compiled = compile_text(adventure(60))
    (thrifty,), (lavish,) = (whole_book.book_odds(compiled, {}, states) for states in (60_000, 2_000_000))
    for one, other in zip(thrifty.endings, lavish.endings, strict=True):
        assert (one.exact_figures, other.exact) == (("max", "min"), True)
        assert (one.max, one.min) == pytest.approx((other.max, other.min), abs=1e-9)


LAST_FOE = """---
rules: [skill-stamina-luck]
---
```rules
charm = item("Charm")
def sting():
    face = roll("1d6")
    if face == 1:
        stamina -= 1
    if face == 6:
        stamina -= 2
```
## 1
{skill -= roll("1d13") - 1} {luck -= roll("1d12") - 1} {stamina -= roll("1d20") - 1}
{lasting_bonus(roll("1d4") - 1, 2)}

{if roll("1d2") == 1} {take(charm)}

{fight("Wizard", skill=13, stamina=30, on_wound=sting, damage=1 if has(charm) else 2)}

Turn to [[won]].
## won
{end}
"""


def test_a_long_last_fight_with_a_roll_for_each_wound_is_solved_as_one_step():
    model = backwards(LAST_FOE, Budget(10**7)).model
    assert model.plan(())[0].keys() == model.loops.keys() != set()


def test_what_is_to_blame_is_named_even_if_no_bound_is_reached():
    odds = backwards(adventure(120, is_equipped=True), budget := Budget(10**7))
    goal = whole_book.default_goal(compile_text(adventure(120, is_equipped=True)))
    with budget.at_most(6_000):
        bounds = Bounding(odds, goal).bounds(goes_round=False)
    assert (bounds.least, bounds.most) == (0, 1) and "Initial STAMINA" in bounds.blame


def test_a_few_lucky_plays_do_not_outweigh_thousands():
    many, few = Sample(2_000, Counter(won=200)), Sample(8, Counter(won=1, rare=1))
    common, rare = (estimates._row(each, [many, few], solved.Solved(), False) for each in ("won", "rare"))
    assert (common.max, common.min, common.margin < 0.02) == (0.1, 0.1, True)
    assert rare.max == 1 / 8


def test_a_book_with_too_many_ranges_to_hold_is_refused_before_any_is_worked_out(monkeypatch):
    monkeypatch.setattr(extents, "_MOST_RANGES", 100)
    monkeypatch.setattr(extents, "ranges_after", None)
    with pytest.raises(OverBudget):
        backwards(FIXED, Budget(10**7))
