"""Random fights, of which many never end, against a plain listing of all their plays.

TURNTO_SEEDS=1000:6000 tries other books.
"""

import os
import re
import shutil
from collections import Counter
from functools import cache
from random import Random

from support.books import ROOT, check_compiled, compile_text
from support.every_play import EveryPlay, TooManyStates, endless_rounds
from support.true_findings import TrueFindings
from turnto.model.program import Roll
from turnto.prove.progress import RuleLoops
from turnto.prove.survey import Survey
from turnto.states.budget import Budget
from turnto.states.games import offered_games

SEEDS = range(*map(int, os.environ.get("TURNTO_SEEDS", "0:150").split(":")))
BOOK = """```rules
life = number("Life", start={life}, max=3)
might = number("Might", start={might}, max=2)
hand = slot("Hand", edge="Edge")
axe = item("Axe", into=hand, edge=2)
twig = item("Twig", into=hand, edge={twig})
time = clock("Hours", boxes=2, then=[[doom]], strict=True)
{death}

def duel():
    \"""Duel it.\"""
    left = 2
    while {goes_on}:
        die = roll("1d3")
        if {hits}:
            {hit}
        elif {misses}:
            {miss}
        {last}
```

## gate
{{take(axe)}}

- [Go in](#yard).
- [Rest](#yard). {{{before}}}

## yard
{{duel()}} {{tick(time)}} {{{after}}} Turn to [[yard]].

## doom
{{end}}
"""
TESTS = (
    "die + might < 3",
    "die == 1",
    "die == 2",
    "die + might > 3",
    "die + might > 2",
    "die > life",
    'ask("Well?")',
    "True",
)
BLOWS = ("left -= 1", "left = max(0, left - hand.edge)", "left = max(left - might, 0)", "left = left // 2")
WOUNDS = ("life -= 1", "life -= left", "life -= die - 1", "left = min(left + 1, 3)", "might -= 1", "left = 2")
OTHERS = ("life += 1", "might += 1", "drop(axe)", "take(twig)", "life -= 1", "might -= 1", "life = 0")
INNER_LOOPS = (
    'while ask("More?"):\n                might += 1',
    "while might > 1:\n                life += 1",
)
TRADES = ("left -= 1\n            might += 1", "might -= 1\n            left = min(left + 1, 3)")
PARTS = {
    "life": "0233",
    "might": "012",
    "twig": "01",
    "death": ("", *["when(life <= 0, then=[[doom]], final=True)"] * 3),
    "goes_on": ("left > 0", "left > 0", "left > 0 and life > 0", "life > 0", "left > might"),
    "hits": TESTS,
    "hit": (*BLOWS, *BLOWS, *WOUNDS, *TRADES, "break"),
    "misses": TESTS,
    "miss": (*WOUNDS, *WOUNDS, *BLOWS, *OTHERS, *TRADES, *INNER_LOOPS),
    "last": (*[""] * 20, *WOUNDS, *OTHERS),
    "before": OTHERS,
    "after": OTHERS,
}


def survey_of(compiled):
    return Survey(compiled, offered_games(compiled.program), Budget(10**6))


@cache
def all_plays():
    found = {}
    for seed in SEEDS:
        dice = Random(seed)
        compiled = compile_text(BOOK.format(**{name: dice.choice(each) for name, each in PARTS.items()}))
        try:
            found[seed] = EveryPlay(compiled)
        except TooManyStates:
            continue
    return found


def fights_end(survey):
    loops, code = RuleLoops(survey.flow, survey.lone_values, survey.budget), survey.flow.program.code
    return [loops.is_sure_to_end({at}) for at in survey.flow.order if isinstance(code[at], Roll)]


def may_go_on_for_ever(plays):
    within = {
        state: [move for move in moves if not any(step.entered for _, step in move.outcomes)]
        for state, moves in plays.moves.items()
    }
    return any(state.moment.status == "failed" for state in plays.moves) or any(endless_rounds(within))


def test_no_fight_that_can_go_on_for_ever_is_said_to_end():
    verdicts = {
        seed: (all(fights_end(survey_of(plays.compiled))), may_go_on_for_ever(plays))
        for seed, plays in all_plays().items()
    }
    assert [seed for seed, each in verdicts.items() if all(each)] == []
    counts = Counter(verdicts.values())
    assert min(counts[True, False], counts[False, True]) > len(SEEDS) / 5


def test_an_inner_loop_counts_though_lucky_dice_avoid_it():
    parts = {name: each[0] for name, each in PARTS.items()} | {"hits": "die != 2", "misses": "True"}
    plain, nested = (
        compile_text(BOOK.format(**parts | {"miss": each})) for each in (WOUNDS[0], INNER_LOOPS[0])
    )
    assert may_go_on_for_ever(EveryPlay(nested))
    assert [fights_end(survey_of(each)) for each in (plain, nested)] == [[True], [False]]


def test_each_kind_of_reader_may_end_a_fight_in_a_way_of_their_own():
    fight = '{lasting_bonus(roll("1d12") - 6, 3)} {fight("Rat", 4, 9, backed_by=[5, 6])} {end}'
    compiled = compile_text(f"---\nrules: [skill-stamina-luck]\n---\n## 1\n\n{fight}\n")
    assert fights_end(survey_of(compiled))[-1]


def test_a_fight_ends_though_a_reader_may_spend_luck_on_a_blow_that_does_nothing():
    compiled = compile_text(
        '---\nrules: [skill-stamina-luck]\n---\n## 1\n\n{fight("Rat", 4, 9, blow=1)} {end}\n'
    )
    assert fights_end(survey_of(compiled))[-1]


def test_the_staged_search_finds_the_truth_about_fights():
    for seed, plays in all_plays().items():
        truth = TrueFindings(plays)
        # A rule that goes round for ever is told once, though a reader could also stall in it.
        told = {"missing: clock-stalls in ['yard']"} if "rule-fails" in truth.codes else set()
        assert set(truth.disagreements(check_compiled(plays.compiled, small=0))) <= told, seed


def test_a_variable_followed_alone_has_every_value_that_a_play_gives_it():
    narrowed = 0
    for seed, plays in all_plays().items():
        survey = survey_of(plays.compiled)
        for moment in (state.moment for state in plays.moves if state.moment.status in ("roll", "menu")):
            for field in survey.layout.fields_of(survey.flow.live[moment.position]):
                values = survey.lone_values.at(moment.position, field.variable)
                assert moment.values[field.variable] in values, seed
                narrowed += field.least not in values
    assert narrowed > len(SEEDS)


def test_foes_that_drain_cost_little_more_to_prove(tmp_path):
    for path in (ROOT / "book").glob("*.md"):
        text = re.sub(r"(fight\(.*hurt=\d)", r"\1, drains=True", path.read_text("utf-8"))
        (tmp_path / path.name).write_text(text, "utf-8")
    shutil.copytree(ROOT / "book/pictures", tmp_path / "pictures")
    budget = Budget(10**6)
    report = check_compiled(compile_text(tmp_path), budget=budget)
    assert set(report.proofs.values()) == {"proved"}
    assert budget.spent < 80_000
