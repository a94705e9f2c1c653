"""The tests, fights and death of a book that no rule set fits, as its rules chapter tells them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from turnto.diagnostics import Span
from turnto.suggest.dice import dice_of
from turnto.suggest.patterns import Patterns, either, part
from turnto.suggest.records import Declaration
from turnto.suggest.sentences import Sentence
from turnto.suggest.system import Score, System, plain
from turnto.syntax.rule_text import parse_rules_block

_NO_TEST = "the book's way of testing was not read, so check the `test` that this declares"
_NO_FIGHT = "the book's way of fighting was not read, so the `fight` that this declares only asks who won"

_TEST_UNDER = '''def test(score, plus=0):
    """Test your {{score}}."""
    total = roll("{dice}", "{{score.label}}") + plus
    passed = total {sign} score{cost}
    return passed'''
_TEST_OVER = '''def test(score, target, plus=0):
    """Test your {{score}} against {{target}}."""
    return roll("{dice}", "{{score.label}}") + score + plus {sign} target'''
_ROUNDS = """def fight(name, {parameters}, escape=None, bonus=0):
    \"\"\"stats: {{name}}; {stats}\"\"\"
    left = {foe_life}
    while left > 0:
        if escape and not ask("", yes="Fight", no="Escape", default=True):{parting}
            turn_to(escape)
        mine = roll("{dice}", "You") + sheet.{attack} + bonus
        theirs = roll("{dice}", name) + {foe_attack}
        if mine > theirs:
            left = max(0, left - {blow})
            meter(name, left, {foe_life})
        elif mine < theirs:
            sheet.{life} -= {wound}"""
_ON_HONOUR = """def fight(name, {parameters}):
    \"\"\"stats: {{name}}; {stats}\"\"\"
    # Write the rounds of a fight here.
    if not ask("Did you win?", default=True):
        {defeat}"""


def add_procedures(
    system: System, front: Sequence[Sentence], every: Sequence[Sentence], patterns: Patterns
) -> None:
    """`front` has the sentences of the rules chapter."""
    blocks = [" ".join(each.text for each in group) for _, group in groupby(front, lambda each: each.block)]
    whole = " ".join(each.text for each in every)
    labels = _stat_labels(system, whole, patterns)
    life = _life(system, labels, every, patterns)
    system.life = system.life or (life.name if life else "")
    if "test" not in system.procedures and patterns.search("test", whole):
        _declare(system, "test", "The book tests its scores.", *_test(system, blocks, patterns))
    if labels and "fight" not in system.procedures:
        _declare(system, "fight", "The book has fights.", *_fight(system, labels, " ".join(blocks), patterns))


def _declare(system: System, name: str, reason: str, lines: str, doubt: str) -> None:
    system.read(parse_rules_block(lines, lambda _: Span(name), []))
    system.new[name] = Declaration(name, lines, reason, doubt)


def _stat_labels(system: System, text: str, patterns: Patterns) -> list[str]:
    """Those that stand most often before the figures of a stat block."""
    gap, between = patterns.expanded("<stat_gap>"), patterns.expanded("<between_stats>")
    label = rf"\b((?i:{either(each for each in system.scores if ' ' in each)})|[A-Z][A-Za-z]+)"
    figure = re.compile(rf"{label}{gap}\d{{1,3}}\b")
    blocks = re.finditer(rf"{figure.pattern}(?:{between}{figure.pattern}){{1,3}}", text)
    found = Counter(tuple(figure.findall(each[0])) for each in blocks)
    for labels, count in found.most_common(1):
        is_known = any(plain(each) in system.scores for each in labels)
        if count > (1 if is_known else 3) and len({*map(plain, labels)}) == len(labels):
            return list(labels)
    return []


def _life(
    system: System, labels: list[str], sentences: Sequence[Sentence], patterns: Patterns
) -> Score | None:
    """The score whose loss kills, with the standing rule that says so if no paragraph is named."""
    for sentence in sentences:
        found = patterns.search("if_spent", sentence.text)
        if (
            found
            and part(found, "what")
            and (sentence.links or patterns.search("its_the_end", sentence.text))
        ):
            life = system.score(found["what"])
            if not sentence.links and life.name in system.new:
                name, line = f"{life.name} at 0", f"when({life.name} <= 0, then=[[death]], final=True)"
                system.new[name] = Declaration(name, line, f"A reader with no {life.label} is dead.")
                system.standing[life.name] = ""
            return life
    return next((system.scores[plain(each)] for each in labels[::-1] if plain(each) in system.scores), None)


def _test(system: System, blocks: list[str], patterns: Patterns) -> tuple[str, str]:
    told = []
    for text in (each for each in blocks if patterns.search("about_tests", each)):
        roll = patterns.search("roll", text)
        if not roll or not part(roll, "dice") or not (dice := dice_of(roll["dice"], patterns)):
            continue
        if patterns.match("adding_the_score", text, roll.end()):
            if found := patterns.search("beating_a_target", text, roll.end()):
                told.append(_TEST_OVER.format(dice=dice, sign=">=" if part(found, "or_equal") else ">"))
        elif found := patterns.search("rolling_under", text, roll.end()):
            spent = patterns.search("test_cost", text, found.end())
            name = system.score(spent["what"]).name if spent else ""
            cost = f"\n    if score is {name}:\n        {name} -= 1" if name else ""
            told.append(
                _TEST_UNDER.format(dice=dice, sign="<=" if part(found, "at_most") else "<", cost=cost)
            )
    if not told:
        return _TEST_UNDER.format(dice="2d6", sign="<=", cost=""), _NO_TEST
    # A book may tell once of a test that costs a point, and once of those that are free.
    is_alike = len({tuple(each.split("\n")[:4]) for each in told}) == 1
    return max(told, key=len), "" if is_alike else _NO_TEST


def _fight(system: System, labels: list[str], rules: str, patterns: Patterns) -> tuple[str, str]:
    names = {plain(each): _parameter(system, each) for each in labels}
    head = {
        "parameters": ", ".join(names.values()),
        "stats": "; ".join(f"{each} {{{names[plain(each)]}}}" for each in labels),
    }
    if terms := _exchange(system, names, rules, patterns):
        return _ROUNDS.format(**head, **terms), ""
    return _ON_HONOUR.format(**head, defeat=f"sheet.{system.life} = 0" if system.life else "pass"), _NO_FIGHT


def _parameter(system: System, label: str) -> str:
    score = system.scores.get(plain(label))
    return score.name if score else system.free_name(label, "figure")


def _exchange(system: System, names: dict[str, str], rules: str, patterns: Patterns) -> dict[str, str]:
    """The terms of a fight in which both sides roll and add a score, and the lower is wounded."""
    patterns = patterns.supplying(stat=either(names))
    mine, theirs = patterns.search("own_attack", rules), patterns.search("foes_attack", rules)
    if not (mine and theirs and system.life in names.values()):
        return {}
    if (attack := plain(part(theirs, "stat") or mine["what"])) not in names:
        return {}
    rest = rules[min(mine.start(), theirs.start()) :]
    dice = {dice_of(part(each, "dice") or mine["dice"], patterns) for each in (mine, theirs)}
    blows = [
        each for each in patterns.all("fight_loss", rest) if system.score(each["what"]).name == system.life
    ]
    own_harm = patterns.search("foes_own_harm", rest)
    used = {
        names[attack],
        system.life,
        *([names[plain(own_harm["stat"])]] if own_harm else []),
    }
    if (
        len(dice) > 1
        or "" in dice
        or not blows
        or used != {*names.values()}
        or not patterns.search("comparing", rest)
    ):
        return {}
    blow = str(patterns.number(blows[0]["amount"]))
    parting = patterns.search("parting_blow", rest)
    return {
        "dice": dice.pop(),
        "attack": system.score(mine["what"]).name,
        "foe_attack": names[attack],
        "life": system.life,
        "foe_life": system.life,
        "blow": blow,
        "wound": names[plain(own_harm["stat"])] if own_harm else blow,
        "parting": f"\n            sheet.{system.life} -= {patterns.number(parting['amount'])}"
        if parting
        else "",
    }
