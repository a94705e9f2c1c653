"""Picks, shops, stakes, routines and the rest: how they play, and what they print."""

import re

import pytest

from support.books import ROOT, compile_text, findings_of, project_for, report_for
from support.plays import Play
from support.wording import editions, plain
from turnto.graph.numbering import assign_numbers
from turnto.wording.sheet import sheet_view

RULES = """
gold = number("Gold", start=5, max=30)
life = number("Life", start=8, max=9)
meals = number("Meals", singular="Meal")
rope = item("Rope")
lamp = item("Lamp")
bags = number("Bags", start=1, max=1)
bag = container("Bag", size=3, count=bags)
nut = item("Nut", into=bag, most=3, plural="Nuts")
fig = item("Fig", into=bag)
swim = ability("Swimming", about="You float.")
sing = ability("Singing")
"""


def book(text, more="", settings=""):
    return f"---\ntitle: T\n{settings}\n---\n```rules\n{RULES}{more}\n```\n\n## 1\n\n{text}\n\n{{end}}\n"


def played(text, more="", character=None):
    return Play(compile_text(book(text, more)), character)


def printed(text):
    view, _ = editions(text)
    return " ".join(line for part in (*view.front, *view.paragraphs) for line in plain(part.html))


def sheet_of(text):
    project = project_for(text)
    rows = sheet_view(project.job(assign_numbers(project.compiled, {})), "").rows
    return {box.label: box for row in rows for box in row}


MANUAL = re.findall(r"^\| `(\{.*\})` \| (.*) \|$", (ROOT / "docs/short-forms.md").read_text("utf-8"), re.M)


@pytest.mark.parametrize(("rule", "words"), MANUAL)
def test_it_prints_what_the_manual_says(rule, words):
    assert words.removesuffix(".") in printed(book(rule))


def test_a_pick_must_be_made_and_each_thing_goes_once():
    play = played("{pick(2, [rope, lamp, meals])}")
    assert play.choices == ["answer rope", "answer lamp", "Meal"]
    assert play.pick("Meal").choices == ["answer rope", "answer lamp"]
    assert (play.pick("answer lamp").status, play["meals"], play["lamp"], play["rope"]) == ("end", 1, 1, 0)


def test_a_pick_ends_when_nothing_is_left_to_take():
    assert played("{take(rope)} {pick(2, [rope, lamp])}").pick("answer lamp").status == "end"


def test_taking_is_optional_and_a_lot_is_taken_whole():
    text = "{take_any({nut: 2, rope: 1, meals: 3}, most=2)}"
    assert played(text).pick("no").status == "end"
    play = played(text).pick("answer nut")
    assert play.choices == ["answer rope", "Meal × 3", "no"]
    assert (play.pick("Meal × 3").status, play["nut"], play["bag"], play["meals"]) == ("end", 2, 2, 3)


def test_a_thing_named_twice_can_be_taken_twice():
    assert played("{take_any([nut, nut, rope])}").pick("answer nut", "answer nut").choices == [
        "answer rope",
        "no",
    ]


def test_giving_up_offers_only_what_is_held_and_never_a_skill():
    play = played("{take(rope)} {take(fig)} {take(swim)} {give_up()}")
    assert play.choices == ["answer rope", "answer fig"]
    assert (play.pick("answer fig")["fig"], play["bag"], play["rope"]) == (0, 0, 1)


def test_a_reader_with_too_little_gives_up_what_they_have():
    text = "{take(nut)}\n\n{if give_up(bag, count=2)} {gold = 1}\n\n{else} {gold = 2}"
    play = played(text).pick("answer nut")
    assert (play["nut"], play["gold"]) == (0, 2)
    assert played("{take(nut)} " + text).pick("answer nut", "answer nut")["gold"] == 1


def test_a_shop_sells_only_what_can_be_paid_for_and_held():
    play = played("{shop(gold, {rope: 2, lamp: 4, nut: 1})}").pick("answer rope")
    assert play.choices == ["answer nut", "no"]
    assert play.pick("answer nut", "answer nut", "answer nut").choices == ["no"]
    assert (play["gold"], play["nut"]) == (0, 3)


def test_selling_ends_with_the_last_thing_to_sell():
    play = played("{take(rope)} {sell(gold, {rope: 3, lamp: 1})}").pick("answer rope")
    assert (play.status, play["gold"], play["rope"]) == ("end", 8, 0)


def test_a_stake_is_no_more_than_the_reader_has():
    text = "{let bet = stake(gold, most=9, least=2)} {life = bet}"
    assert played(text).choices == ["2", "3", "4", "5"]
    assert played(text).pick("4")["life"] == 4
    assert played("{gold = 1} " + text)["life"] == 0


def test_restoring_goes_back_to_each_games_own_start():
    more = 'grit = number("Grit", start=roll("1d6"), max=9)\n'
    more += 'ann = character("Ann", gold=2)\nbo = character("Bo")'
    text = "{gold = 9} {grit = 0} {life = 1} {restore(gold, grit, life)}"
    for character, gold in (("ann", 2), ("bo", 5)):
        play = played(text, more, character).roll(4)
        assert (play["gold"], play["grit"], play["life"]) == (gold, 4, 8)
    boxes = sheet_of(book(text, more))
    assert (boxes["Grit"].columns, boxes["Life"].columns) == (("Starting", "Now"), ())


def test_a_container_goes_with_what_is_in_it_and_no_question():
    play = played("{take(nut)} {take(fig)} {drop(bag)}")
    assert (play.status, play["bags"], play["bag"], play["nut"], play["fig"]) == ("end", 0, 0, 0, 0)
    play = played("{take(nut)} {drop(bag)} {take(bag)} {take(fig)}")
    assert (play["bags"], play["bag"], play["nut"]) == (1, 1, 0)


def test_a_sum_leads_only_where_it_makes_sense():
    text = (
        book("{may} {gold += 2}\n\n{turn_to(gold, among=([[7]], [[9]]))}") + "## 7\n\n{end}\n\n## 9\n\n{end}"
    )
    assert [Play(compile_text(text)).pick(each).at for each in ("yes", "no")] == ["7", "1"]
    assert findings_of(text) == ["never-reached@9"]
    assert not re.search("[79]", printed(text))


ROUTINE = """
def heal():
    life += 1
def fight():
    \"""stats: Rat\"""
    life -= 9 * roll("1d2-1")
when(life <= 0, then=[[dead]], final=True)
every_paragraph(heal(), only_if=has(swim), with_a_fight=False)
at_start(pick(1, all_abilities))
"""
ROUTINE_BOOK = book(
    "{life = 3} Turn to 2.\n\n## 2\n\n{fight()} Turn to 3.\n\n## dead\n\n{end}\n\n## 3", ROUTINE
)


def test_a_routine_runs_in_each_quiet_paragraph_and_spares_the_dead():
    def ending(skill, die):
        play = Play(compile_text(ROUTINE_BOOK)).pick(f"answer {skill}", "2").roll(die)
        return (play.pick("3") if play.status == "menu" else play)["life"]

    assert [ending("swim", 1), ending("sing", 1), ending("swim", 2)] == [4, 3, 0]


def test_routines_and_skills_are_printed():
    text = printed(ROUTINE_BOOK)
    assert "Swimming. You float." in text
    assert "Choose one of these for your sheet: Swimming, Singing." in text
    assert "If the paragraph has no fight and you have the skill of Swimming, add 1 Life" in text
    assert [each.label for each in sheet_of(ROUTINE_BOOK)["Skills"].entries] == ["Singing", "Swimming"]


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("{shop(gold, [rope])}", "", "a table of prices"),
        ("{shop(gold, {rope: 0})}", "", "1 or more"),
        ("{shop(gold, {gold: 1})}", "", "traded for itself"),
        ("{pick(101, [rope])}", "", "from 1 to 100"),
        ('{pick(1, ["Rope"])}', "", "an item is needed"),
        ("{take_any([])}", "", "nothing here to choose"),
        ("{give_up({rope: 1})}", "", "no figures"),
        ("{let n = stake(gold, most=2, least=3)}", "", "from 3 to 100"),
        ("{restore(rope)}", "", "a score is needed"),
        ("{restore()}", "", "needs a score"),
        ("{drop(box)}", 'box = container("Box", size=2)', "always has the Box"),
        ("{turn_to(gold)}", "", "a paragraph is needed"),
        ("{turn_to(gold, among=[[vault]])}\n\n## vault", "", "no fixed number"),
        ("Hm.", "every_paragraph(rope)", "calls a procedure"),
        ("Hm.", 'at_start(take(rope), only_if=roll("1d2") == 1)', "cannot roll"),
        ('{table("A", [1], [1, 2], [[1, 2], [3, 4]])}', "", "not 1 rows of 2"),
    ],
)
def test_a_slip_is_named(text, more, message):
    (finding,) = [each for each in report_for(book(text, more)).findings if each.severity == "error"]
    assert (finding.code, message in finding.message) == ("bad-rule", True), finding.message


def on(rule_set, text, more=""):
    head = f"---\nrules: [{rule_set}]\n---\n```rules\n{more}\n```\n"
    return f"{head}\n## 1\n\n{text}\n\n{{end}}\n\n## 2\n\n{{end}}\n"


def fighter(text, more=""):
    """SKILL 7, STAMINA 14, LUCK 7."""
    return Play(compile_text(on("skill-stamina-luck", text, more))).roll(1, 1, 1, 1)


HIT, MISS, TIE = (6, 6, 1, 1), (1, 1, 6, 6), (3, 3, 3, 3)


def test_a_foes_own_damage_and_luck_against_it():
    play = fighter('{fight("Ogre", 7, 9, damage=4)}').roll(*MISS).pick("no")
    assert play["stamina"] == 10
    assert play.roll(*MISS).pick("yes").roll(1, 1)["stamina"] == 7
    assert play.roll(*MISS).pick("yes").roll(6, 6)["stamina"] == 2


def test_the_first_hit_wins():
    text = '{fight("Duellist", 7, 20, first_wound=[[2]], luck=False)}'
    assert (play := fighter(text).roll(*TIE, *HIT)).status == "end"
    assert (play.at, (play := fighter(text).roll(*MISS)).at, play["stamina"]) == ("1", "2", 12)


def test_a_book_can_do_without_luck_in_fights():
    text, more = '{fight("Rat", 7, 4)}', "luck_in_fights = setting(False)"
    assert fighter(text, more).roll(*MISS, *HIT, *HIT).status == "end"
    assert "Luck in a fight" in printed(on("skill-stamina-luck", text))
    assert "Luck in a fight" not in printed(on("skill-stamina-luck", text, more))


def test_a_bonus_lasts_for_so_many_foes():
    play = fighter("{lasting_bonus(1, foes=2)} " + '{fight("Rat", 7, 2, luck=False)} ' * 3).roll(*TIE, *TIE)
    assert (play.roll(*TIE).status, play["bonus_held"], play["bonus_foes"]) == ("roll", 0, 0)
    assert play.roll(*HIT).status == "end"


def test_a_book_with_no_lasting_bonus_has_no_box_for_one():
    assert "Fighting bonus" not in sheet_of(on("skill-stamina-luck", '{fight("Rat", 7, 2)}'))
    assert "Fighting bonus" in sheet_of(on("skill-stamina-luck", "{lasting_bonus(1, 2)}"))


def test_death_needs_no_paragraph():
    text = on("skill-stamina-luck", "{stamina -= 20}\n\n{may} turn to 2.")
    play = Play(compile_text(text)).roll(1, 1, 1, 1)
    assert (play.at, play.status, findings_of(text)) == ("death", "end", [])
    assert [each.number for each in editions(text)[0].paragraphs] == [1, 2]
    assert "if you run out of STAMINA, your adventure is over" in printed(text)
    assert "your adventure is over" in sheet_of(text)["STAMINA"].note
    assert "??" not in printed(text)


def test_a_book_that_links_to_death_must_write_it():
    assert "broken-link@1" in findings_of(on("skill-stamina-luck", "{may} turn to [[death]] or [[2]]."))


def wolf(text, skills):
    more = f'one = character("One", combat_skill=15, endurance=20, sword=1, {skills})'
    return Play(compile_text(on("ratio-table", text, more)))


@pytest.mark.parametrize(
    ("skills", "extra", "lost"),
    [
        ("hiding=1", "", 4),
        ("mind_strike=1", "", 3),
        ("mind_strike=1", ", immune=True", 4),
        ('weapon_skill=1, favoured="Sword", mind_strike=1', ", first_round=5", 2),
        ('weapon_skill=1, favoured="Axe"', "", 4),
        ("hiding=1", ", unarmed=True", 5),
        ("hiding=1", ", mind_attack=4", 5),
        ("mind_guard=1", ", mind_attack=4", 4),
    ],
)
def test_the_ratio_picks_the_row(skills, extra, lost):
    assert wolf(f'{{fight("Orc", 15, 30{extra})}}', skills).roll(3)["endurance"] == 20 - lost


def test_escaping_and_running_out_of_rounds():
    play = wolf('{fight("Orc", 15, 30, escape=[[2]], escape_after=1)}', "hiding=1").roll(8).pick("no").roll(1)
    assert (play.at, play["endurance"]) == ("2", 15)
    assert wolf('{fight("Orc", 15, 30, rounds=2, too_slow=[[2]])}', "hiding=1").roll(8, 8).at == "2"


@pytest.mark.parametrize(
    ("extra", "lost"),
    [("first_round=-4, first_rounds=2", 5 + 5 + 4), ("unhurt=2", 4), ("drain=1", 4 + 3 * 4)],
)
def test_rules_that_last_for_some_rounds(extra, lost):
    assert wolf(f'{{fight("Orc", 15, 30, {extra})}}', "hiding=1").roll(3, 3, 3)["endurance"] == 20 - lost


def test_the_losses_of_the_table_can_be_doubled_for_either_side():
    def after_a_round(extra):
        return wolf(f'{{fight("Orc", 15, 8{extra})}}', "hiding=1").roll(3)

    plain = after_a_round("")
    assert 20 - after_a_round(", losses_times=2")["endurance"] == 2 * (20 - plain["endurance"]) > 0
    assert plain.status == "roll" != after_a_round(", blows_times=2").status


@pytest.mark.parametrize(("die", "at"), [(10, "1"), (3, "2")])
def test_a_rule_for_wounds_runs_only_if_the_table_costs_something(die, at):
    text = '{fight("Orc", 15, 30, on_wound=sting)}\n\n```rules\ndef sting():\n    turn_to([[2]])\n```'
    assert wolf(text, "hiding=1").roll(die).at == at


@pytest.mark.parametrize(("dice", "at"), [((10, 10), "1"), ((10, 8, 10), "2")])
def test_a_late_win_goes_elsewhere(dice, at):
    text = '{fight("Orc", 15, 24, rounds=2, late_win=[[2]])}\n\n{may} cheer.'
    assert wolf(text, "hiding=1").roll(*dice).at == at


def test_the_favoured_weapon_is_rolled_as_the_chapter_says():
    text = on("ratio-table", "Go.", "skills_to_pick = setting(1)")
    told = re.search("Favoured Weapon: (.*?)\\. You", printed(text))[1].replace(
        "5 or 7 Sword", "5 Sword, 7 Sword"
    )
    for die, weapon in (each.split(" ", 1) for each in told.split(", ")):
        assert (
            Play(compile_text(text)).roll(1, 1).pick("answer weapon_skill").roll(int(die))["favoured"]
            == weapon
        )


def test_skills_can_be_renamed_withdrawn_and_added():
    more = 'hiding = ability("Stealth")\nwithdraw(tracking)\nrunes = ability("Runes", about="Old letters.")'
    text = on("ratio-table", "Go.", more)
    choices = Play(compile_text(text)).roll(1, 1).choices
    assert (len(choices), "answer tracking" in choices, "answer runes" in choices) == (10, False, True)
    assert printed(text).count("Runes. Old letters.") == 1
    assert "Hiding" not in printed(text)
