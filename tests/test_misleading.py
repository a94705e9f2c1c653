import pytest

from support.books import ROOT, check_compiled, compile_text, evidence_for
from support.wording import ENDINGS, RULES, book_with
from turnto.checks.evidence import Stage
from turnto.checks.report import findings_at
from turnto.languages import Language, bundled_table

SHOP = "- A key, 1 Gold. {gold -= 1} {take(key)}\n- A lamp, 1 Gold. {gold -= 1} {take(lamp)}\n\nTurn to 2."

# Each is a code, the text, and what the caret points at.
MISLEADING = [
    ("may-but-must", "You may take the key. {take(key)} Turn to 2.", "{take(key)}"),
    ("may-but-must", "You may {take(key)} take the key. Turn to 2.", "{take(key)}"),
    ("may-but-must", "Rest, if you wish, and [regain 2 Life]{life += 2}. Turn to 2.", "{life += 2}"),
    ("unguarded-link", "If you have the Brass Key, turn to 2. If not, turn to 3.", "2"),
    ("unguarded-link", "- If you have a key, turn to [[2]].\n- [Leave](#3).", "[[2]]"),
    ("unguarded-link", "If your Luck is 9 or more, turn to [[2]].", "[[2]]"),
    ("number-differs", "[Lose 2 Life.]{life -= 3} Turn to 2.", "{life -= 3}"),
    ("number-differs", "[Take three coins.]{gold += 2} Turn to 2.", "{gold += 2}"),
    ("number-differs", "[With 5 Gold]{if gold >= 4} turn to 2.\n\nTurn to 3.", "{if gold >= 4}"),
    ("unaffordable-cost", "- [Pay](#2). {gold -= 3}\n- [Leave](#3).", "{gold -= 3}"),
    ("unaffordable-cost", "- {if gold >= 2} [Pay](#2). {gold -= 5}\n- [Leave](#3).", "{gold -= 5}"),
    ("unaffordable-cost", "- [Buy a drink](#1). {gold -= 1}\n- [Leave](#3).", "{gold -= 1}"),
    ("unaffordable-cost", "You pay the toll. {gold -= 3} Turn to 2.", "{gold -= 3}"),
    ("unguarded-purchases", SHOP, "A"),
    ("rolled-twice", "{if lucky()} turn to 2.\n\n{if not lucky()} turn to 3.", "{if not lucky()}"),
    ("rolled-twice", '{if roll("1d6") < 3} go.\n\n{elif roll("1d6") < 5} stay.', '{elif roll("1d6") < 5}'),
    ("death-without-end", "You are dead. Turn to [[1]].", "[[1]]"),
    ("death-without-end", "Your adventure ends here.\n\n- To try again, turn to [[1]].", "[[1]]"),
]  # fmt: skip

SOUND = [
    "You may [regain 2 Life]{life += 2}. Turn to 2.",
    "- If you argue, [lose 9 Gold]{gold -= 9} and turn to 2.\n- [Leave](#3).",
    "{may} take the key. {take(key)}\n\nTurn to 2.",
    "“You may take it,” he says. {take(key)} Turn to 2.",
    "„You may take it“, he says. {take(key)} Turn to 2.",
    "»You may take it«, he says. {take(key)} Turn to 2.",
    "The key [snaps]{drop(key)}, but you may [add 2 Life]{life += 2}. Turn to 2.",
    "You may be hurt. {life -= 1} Turn to 2.",
    "- If you wish to take it, turn to 2. {take(key)}\n- [Leave](#3).",
    "{if has(key)} turn to 2.\n\nIf you do not have the key, turn to 3.",
    "If you have had enough, turn to 2.",
    "[Lose 3 Life to the two wolves.]{life -= 3} Turn to 2.",
    "[With 3 Gold or more]{if gold > 2} turn to 2.\n\nTurn to 3.",
    '[Roll two dice, and lose that much.]{life -= roll("2d6")} Turn to 2.',
    "- [Pay](#2). {gold -= 2}\n- [Leave](#3).",
    "- {if gold >= 3} [Pay](#1). {gold -= 3}\n- [Work](#1). {gold += 1}\n- [Leave](#3).",
    "{if gold < 3} turn to 3.\n\nYou pay. {gold -= 3} Turn to 1.",
    "A thief robs you. {gold -= 5} Turn to 2.",
    "- [Jump](#2). {life -= 20}\n- [Leave](#3).",
    SHOP.replace("- A", "- {may if gold >= 1} buy a"),
    "{if lucky()} turn to 2.\n\n{else} turn to 3.",
    "{if lucky()} turn to 2.\n\n{if lucky()} turn to 7.\n\nTurn to 3.",
    '{if roll("2d6") > luck} turn to 2.\n\n{if roll("2d6") > life} turn to 7.\n\nTurn to 3.',
    "You are dead. {end} Turn to 1.",
    "{if sworn} you die. {end}\n\nYou are lost. Turn to 1.",
]


def misleading_text(compiled):
    return findings_at(evidence_for(compiled), Stage.STATE)


@pytest.mark.parametrize(("code", "text", "marked"), MISLEADING)
def test_misleading_text_is_pointed_out(code, text, marked):
    book = book_with(text)
    [finding] = misleading_text(compile_text(book))
    span = finding.span
    assert (finding.code, finding.severity, finding.paragraph) == (code, "warning", "1")
    assert book.splitlines()[span.line - 1][span.column - 1 :][: span.length] == marked
    assert finding.hint


@pytest.mark.parametrize("text", SOUND)
def test_sound_text_is_left_alone(text):
    assert misleading_text(compile_text(book_with(text))) == []


def test_the_paragraph_of_a_final_rule_is_a_death_whatever_it_says():
    book = f"{RULES}\n## 1\n\nTurn to 2.\n{ENDINGS}".removesuffix("THE END\n") + "Alas. Turn to 1.\n"
    assert [each.code for each in misleading_text(compile_text(book))] == ["death-without-end"]


def test_a_book_without_state_gets_no_warning():
    assert check_compiled(compile_text("## 1\n\nYou are dead. Turn to 1.\n")).findings == ()


def test_the_bundled_book_is_quiet():
    assert misleading_text(compile_text(ROOT / "book")) == []


@pytest.mark.parametrize(("note", "count"), [("", 1), ("<!-- allow: number-differs -->\n\n", 0)])
def test_a_check_reports_them_unless_allowed(note, count):
    report = check_compiled(compile_text(book_with(note + "[Lose 2 Life.]{life -= 3} Turn to 2.")))
    assert [each.code for each in report.findings].count("number-differs") == count


def test_the_phrases_come_from_the_language_given():
    compiled = compile_text(book_with("Pak de sleutel als je wilt. {take(key)} Turn to 2."))
    own = Language("nl", {"misleading": {**bundled_table("en", "misleading"), "wishes": ["als je wilt"]}})
    assert "may-but-must" in [each.code for each in check_compiled(compiled, language=own).findings]
    assert misleading_text(compiled) == []


@pytest.mark.parametrize(
    ("condition", "is_warned"),
    [
        ("If you have the key", True),
        ("If you have a key and wish to use it", True),
        ("If you have a key ring", False),
        ("If you have a skeleton key", False),
        ("If you have any tool (other than the Brass Key)", False),
        ("If you do not have the Brass Key, or if you do not wish to use it", False),
    ],
)
def test_a_condition_is_about_an_item_only_if_it_plainly_names_it(condition, is_warned):
    rules = '```rules\nkey = item("Brass Key", start=1)\n```\n\n'
    book = f"{rules}## 1\n\n- {condition}, turn to [[2]].\n- Go home. {{end}}\n\n## 2\n\n{{end}}\n"
    assert (
        any(each.code == "unguarded-link" for each in check_compiled(compile_text(book)).findings)
        == is_warned
    )


@pytest.mark.parametrize(
    ("text", "is_warned"),
    [
        ("OGRE SKILL 9 STAMINA 10", True),
        ("**Ogre** Skill: 9, Stamina: 10", True),
        ('[OGRE SKILL 9 STAMINA 10]{fight("Ogre", skill=9, stamina=8)}', False),
        ("OGRE SKILL 9 STAMINA 10 {brawl(9, 10)}", False),
        ("OGRE SKILL 9 STAMINA 10 <!-- allow: missing-fight -->", False),
        ("You need SKILL 9 to climb it.", False),
    ],
)
def test_figures_with_no_fight(text, is_warned):
    rules = '```rules\ndef brawl(a, b):\n    fight("Ogre", skill=a, stamina=b)\n```\n\n'
    dog = '## 1\n\n{fight("Dog", skill=5, stamina=4)} Turn to 2.\n\n'
    book = f"---\nrules: [skill-stamina-luck]\n---\n\n{rules}{dog}## 2\n\n{text}\n\n{{end}}\n"
    codes = [each.code for each in check_compiled(compile_text(book)).findings]
    assert ("missing-fight" in codes) == is_warned
