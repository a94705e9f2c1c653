"""What `turnto odds` tells an author, and the shortcuts that let it be exact for a real book."""

import pytest

from support.books import ROOT, compile_text, run, run_json
from turnto.cli.odds import odds_text
from turnto.engine.arithmetic import evaluate
from turnto.engine.machine import default_presets, replay
from turnto.model.program import Menu
from turnto.odds import whole_book
from turnto.odds.figures import CharacterOdds, EndingOdds
from turnto.odds.treasures import with_treasures_alike
from turnto.states.budget import Budget

DUEL = """---
rules: [rampage]
---
## 1
{fight("Guard", strengf=5, tuff=4, hurt=3, boulder=False)}

{chaos += 7} Turn to 50.
## 13 {#death}
{end}
## 50 {#time-up}
{end}
"""

# Two places in the bag, three treasures and a cake: which is left behind decides who survives.
HOARD = """```rules
life = number("Life", start=2, max=3)
bag = container("Bag", size=2)
cake = item("Cake", into=bag)
cup = item("Cup", into=bag)
urn = item("Urn", into=bag)
gem = item("Gem", into=bag)
time = clock("Hours", boxes=4, then=[[home]])
when(life <= 0, then=[[dead]], final=True)
```
## hall
{tick(time)} Turn to [[larder]], turn to [[attic]], turn to [[crypt]] or turn to [[pit]].
## larder
{take(cake)} Turn to [[hall]].
## attic
{if been_here()} turn to [[hall]].

{tick_here()} {take(cup)} {take(urn)} Turn to [[hall]].
## crypt
{take(gem)} Turn to [[hall]].
## pit
{if not has(cake)} {life -= roll("1d2")}

Turn to [[hall]].
## home
{end}
## dead
{end}
"""


def odds_of(text, states=200_000):
    compiled = compile_text(text)
    return list(whole_book.book_odds(compiled, default_presets(compiled.program), states))


@pytest.fixture(scope="module")
def bundled():
    compiled = compile_text(ROOT / "book")
    return compiled, list(whole_book.book_odds(compiled, default_presets(compiled.program), 2_000_000))


def test_the_bundled_book_is_hard_but_fair(bundled):
    compiled, characters = bundled
    top_rank = compiled.program.sheet.score.ranks[-1][0]
    assert [each.character for each in characters] == ["hilga", "tor", "brindlebeard"]
    for odds in characters:
        death, escape = odds.endings
        assert (death.ending, death.exact, escape.exact) == ("13", True, True)
        assert 0.15 <= death.random <= 0.65
        assert death.random + escape.random == pytest.approx(1)
        assert death.min < death.random / 10
        assert odds.score.highest >= top_rank
        # The simulation knows nothing of the shortcuts that the exact figures rest on.
        assert abs(sum(each.fatal for each in odds.paragraphs) - death.random) < 1.5 * odds.margin


def test_the_bundled_books_routes_replay(bundled):
    compiled, characters = bundled
    program = compiled.program
    for odds in characters:
        setup = next(each for each in program.setups if each.character == odds.character)
        for play in (odds.route, odds.top_route):
            *_, last = replay(program, setup, play.inputs)
            assert (last.status, play.path[-1]) == ("end", "50")
        assert evaluate(program.sheet.score.value, last.values) == odds.score.highest


@pytest.mark.parametrize("boxes", [7, 10])
def test_the_bundled_book_is_proved_with_more_time_boxes(boxes):
    status, report = run_json("check", ROOT / "book", "--strict", "--option", f"time_boxes={boxes}")
    assert (status, [each["status"] for each in report["proofs"]]) == (0, ["proved", "proved"])


def test_a_fight_has_its_chance_and_cost():
    hilga = odds_of(DUEL)[0]
    (fight,) = hilga.fights
    # Two blows each settle it, so half of her wins come with one wound of 3.
    assert (fight.title, fight.chance, fight.costs) == ("Guard", pytest.approx(0.5), {"TUFF": 1.5})
    assert (hilga.score.random, hilga.score.highest, hilga.score.exact) == (3.5, 7, True)
    assert max(hilga.paragraphs, key=lambda each: each.fatal).paragraph == "1"


def test_only_what_is_untested_and_taken_once_is_a_treasure():
    program = compile_text(HOARD).program
    simpler = with_treasures_alike(program, Budget(10_000))
    position, menu = next(
        (at, each)
        for at, each in enumerate(program.code)
        if isinstance(each, Menu) and each.choices[0].kind == "leave"
    )
    pairs = zip(menu.choices, simpler.code[position].choices, strict=True)
    assert [program.names[one.item].key for one, other in pairs if one.guard != other.guard] == ["cup", "urn"]


def test_the_shortcuts_change_no_chance(monkeypatch):
    (quick,) = odds_of(HOARD)
    monkeypatch.setattr(whole_book, "with_treasures_alike", lambda program, _: program)
    monkeypatch.setattr(whole_book._BookOdds, "_ending_clock", None)
    (plain,) = odds_of(HOARD)
    assert 0 < quick.endings[0].random < 1
    for one, other in zip(quick.endings, plain.endings, strict=True):
        assert (one.max, one.min, one.random) == pytest.approx((other.max, other.min, other.random))


def test_beyond_the_budget_it_simulates_and_gives_the_margin():
    (exact,), (sampled,) = odds_of(HOARD), odds_of(HOARD, states=10)
    for truth, guess in zip(exact.endings, sampled.endings, strict=True):
        assert (truth.exact, guess.exact) == (True, False)
        assert abs(guess.random - truth.random) <= guess.margin < 0.03
        assert guess.max <= truth.max + guess.margin


def test_the_report_says_which_figures_are_simulated(tmp_path):
    book = tmp_path / "hoard.md"
    book.write_text(HOARD)
    assert "Endings (exact)" in run("odds", book)[1]
    assert "Endings (simulated, to within" in run("odds", book, "--budget", "10")[1]
    assert "A best route to dead" in run("odds", book, "--goal", "dead")[1]


def test_an_ending_that_no_simulated_play_came_to_has_no_figure():
    odds = CharacterOdds(None, "")
    odds.endings += [EndingOdds("rare", 0.0, 0.0, 0.0, False, 0.02, ()), EndingOdds("shut", 0.0, 0.0, 0.0)]
    rows = [each.split() for each in odds_text([odds], None)]
    assert ["rare", "not", "seen"] in [each[:3] for each in rows]
    assert ["shut", "0%", "0%", "0%"] in rows


def test_of_two_sure_routes_the_one_through_fewer_paragraphs_is_shown():
    turns = {1: (2, 6), 2: (3,), 3: (4,), 4: (5,), 5: (7,), 6: (7, 2)}
    text = "".join(f"## {at}\n" + "".join(f"- Turn to {to}.\n" for to in turns[at]) for at in turns)
    (odds,) = whole_book.book_odds(compile_text(text + "## 7\n{end}\n"), {}, 100_000)
    assert list(odds.route.path) == ["1", "6", "7"]
