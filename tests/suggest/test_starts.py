"""What the rules chapter says that the reader starts with."""

import re

import pytest

from support.suggesting import book_with, written

STORY = "Lose 1 Courage. You find 3 Gold Pieces. Gain 2 Courage. Turn to 2."
ROLLED = {"initial_skill": 'roll("1d6+4")', "initial_stamina": 'roll("2d6+10")'}
FIXED = {"initial_skill": "9", "initial_stamina": "18", "initial_luck": "8"}


def starts(rules, story=STORY):
    book = written(book_with(story, top=f"# Rules\n\n{rules}\n\n"))
    return dict(re.findall(r"(?m)^(\w+) = number\(.*start=(\d+|roll\(.*?\))", book))


@pytest.mark.parametrize(
    ("rules", "wanted"),
    [
        ("SKILL = 1d6 + 4, STAMINA = 2d6 + 10", ROLLED),
        ("For SKILL, add 4 to the roll of one die. For STAMINA, add 10 to the roll of two dice.", ROLLED),
        ("Roll one die and add 4 for your SKILL, and roll two dice and add 10 for your STAMINA.", ROLLED),
        ("You begin with a SKILL of 9, a STAMINA of 18 and a LUCK of 8.", FIXED),
        ("Here you are:\n\nSKILL 9 STAMINA 18 LUCK 8", FIXED),
        ("Roll three dice. This is your STAMINA.", {"initial_stamina": 'roll("3d6")'}),
        ("Roll two dice to see how many Gold Pieces you start with.", {"gold": 'roll("2d6")'}),
        ("What you carry. A sword, a cloak and 20 Gold Pieces.", {"gold": "20"}),
        (
            "Roll one die and add 4 for your Courage, which may rise without limit.",
            {"courage": 'roll("1d6+4")'},
        ),
        ("In your purse are 12 Gold Pieces.", {"gold": "12"}),
        ("You also have a Courage score, which begins at 5.", {"courage": "5"}),
        ("Be the monk:\n\nSKILL 9 STAMINA 18 LUCK 8\n\nOr the nun:\n\nSKILL 8 STAMINA 20 LUCK 9", {}),
        ("A foe is shown like this:\n\nTOAD SKILL 5 STAMINA 4", {}),
    ],
)
def test_a_start_is_read(rules, wanted):
    assert starts(rules) == wanted


def test_a_start_is_written_though_only_a_doubtful_rule_names_its_score():
    story = "Lose 1 LUCK. If you are a monk, add 1 to your Initial STAMINA. Turn to 2."
    assert starts("Roll three dice. This is your STAMINA.", story) == {"initial_stamina": 'roll("3d6")'}


def test_potions_may_be_listed_in_one_sentence():
    rules = (
        "You may take one potion: a Potion of Craft (restores SKILL), of Vigour (does the same for STAMINA) "
        "or of Chance (adds 1 to your Initial LUCK, then restores LUCK)."
    )
    book = written(book_with(STORY, top=f"# Rules\n\n{rules}\n\n"))
    assert "pick(1, [potion_of_craft, potion_of_vigour, potion_of_chance])" in book
    assert "restore(stamina)" in book and "initial_luck += 1" in book
