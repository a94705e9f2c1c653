"""Books whose scores, tests and fights are their own."""

import pytest

from support.books import compile_text, workspace_for
from support.plays import Play
from support.suggesting import suggestions_for, written
from turnto.workspace.suggestions import Advice

SCORES = """\
# Rules

Roll one die and add 4. This is your NERVE.

Roll two dice and add 8. This is your GRIT. Your GRIT may never rise above its starting level.

If your GRIT ever falls to zero, you are dead. You begin with 9 florins.

"""
UNDER = "To test a score, roll two dice. You pass if the total is equal to or less than your score.\n\n"
OVER = "For a check, roll two dice and add the score. You pass if you equal or beat the Difficulty.\n\n"
ROUNDS = """\
Roll one die and add your NERVE. Then roll one die and add the enemy's NERVE.

Whoever has the lower total loses 3 GRIT. If you flee, lose 1 GRIT.

"""
STORY = """\
## 1

{}

## 2

EEL NERVE 5 GRIT 6

If you win, turn to 3. You may flee; turn to 4.

## 3

You find 2 florins. Lose 1 GRIT.

PIKE NERVE 6 GRIT 3

If you win, turn to 4.

## 4

The ferry costs 3 florins, or 2 florins at night. THE END
"""


def playing(rules, first):
    """With NERVE 7 and GRIT 14."""
    book = written(SCORES + rules + STORY.format(first))
    assert not Advice(workspace_for(book)).suggestions or not rules
    play = Play(compile_text(book))
    return play.roll(3, 3, 3)


def test_scores_money_and_a_limit_come_from_the_rules():
    play = playing("", "Lose 1 GRIT, then regain 5 GRIT. Pay 2 florins. Turn to 2.")
    assert [play[each] for each in ("nerve", "grit", "florins")] == [7, 14, 7]


def test_a_reader_with_nothing_left_is_dead_though_no_paragraph_says_so():
    assert playing("", "Lose 20 GRIT. Turn to 2.").at == "death"


@pytest.mark.parametrize(
    ("rules", "words", "passing", "failing"),
    [
        (UNDER, "Test your NERVE.", (3, 4), (4, 4)),
        (OVER, "Make a NERVE check against 13.", (3, 3), (2, 3)),
    ],
)
def test_a_test_is_made_as_the_rules_say(rules, words, passing, failing):
    first = f"{words} If you pass, turn to 4. If you fail, turn to 2."
    assert playing(rules + ROUNDS, first).roll(*passing).choices == ["4"]
    assert playing(rules + ROUNDS, first).roll(*failing).choices == ["2"]


def test_a_fight_is_fought_as_the_rules_say():
    play = playing(ROUNDS, "Turn to 2.").pick("2")
    assert play.pick("yes").roll(1, 6)["grit"] == 11
    assert play.pick("yes").roll(4, 5).pick("yes").roll(4, 5).choices == ["3"]
    fled = playing(ROUNDS, "Turn to 2.").pick("2").pick("no")
    assert (fled.at, fled["grit"]) == ("4", 13)


def test_what_the_rules_do_not_tell_is_in_doubt_but_can_be_accepted():
    book = SCORES + STORY.format("Test your NERVE. If you pass, turn to 4. If you fail, turn to 2.")
    assert ["testing was not read" in each.doubt for each in suggestions_for(book)] == [True]
    assert ["only asks who won" in each.doubt for each in suggestions_for(book, "2")] == [True]
    assert "def " not in written(book)
    play = Play(compile_text(written(book, ["1", "2"]))).roll(3, 3, 3).roll(6, 6)
    assert play.pick("2", "no").at == "death"


def test_a_doubtful_fight_can_still_be_accepted_once_the_rest_is_written():
    book = written(SCORES + STORY.format("Lose 2 GRIT. Turn to 2."))
    assert "{grit -= 2}" in book and "{fight(" not in book and "{fight(" in written(book, ["2"])


def test_a_score_that_rises_to_a_limit_sends_the_reader_away():
    rules = "# Rules\n\nYour DREAD grows. It begins at zero. If your DREAD ever reaches 3, turn to 4.\n\n"
    book = written(rules + STORY.format("Gain 2 DREAD. Add 2 to your DREAD. Turn to 2."))
    assert Play(compile_text(book)).at == "4"
