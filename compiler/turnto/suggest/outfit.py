"""The things that the reader starts with, or picks before the first paragraph."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest

from turnto.suggest.marks import Marks, wrapped
from turnto.suggest.names import mention_at, name_of
from turnto.suggest.patterns import Patterns
from turnto.suggest.records import Declaration
from turnto.suggest.remedies import action_lines
from turnto.suggest.sentences import Sentence
from turnto.suggest.system import System
from turnto.suggest.things import Things, only

# In sentences.
_NEAR = 12


def read_outfit(system: System, things: Things, sentences: Sequence[Sentence], patterns: Patterns) -> None:
    """Of the things that the reader starts with, only a rule set's and those that a paragraph asks for
    matter.
    """
    for sentence in (each for each in sentences if not patterns.search("any_condition", each.text)):
        counted = (
            mention_at(sentence.text, each.start(), patterns)
            for each in patterns.all("several", sentence.text)
        )
        things.in_rules_chapter += (
            each.name for each in counted if each and patterns.is_whole("plural", each.name.words)
        )
        if sentence.is_item and sentence.is_first and (listed := mention_at(sentence.text, 0, patterns)):
            things.in_rules_chapter.append(listed.name)
        if given := patterns.search("starting", sentence.text):
            articles = patterns.all("article", sentence.text, given.end())
            mentions = (mention_at(sentence.text, each.start(), patterns) for each in articles)
            for mention in filter(None, mentions):
                if patterns.is_whole("none", mention.article):
                    continue
                if (own := only(things.known(mention.name))) and own.variable in system.declared:
                    reason, line = (
                        f"The reader starts with the {mention.name.words}.",
                        f"at_start(take({own.variable}))",
                    )
                    system.new |= (
                        {line: Declaration(line, line, reason, is_general=True)} if system.rule_set else {}
                    )
                    own.is_surely_given = True
                elif things.is_asked(mention.name) or mention.name.is_capitalised:
                    # Or else the rule set would take the reader to be unarmed.
                    is_weapon = "weapons" in system.declared and patterns.is_whole(
                        "weapon", mention.name.noun
                    )
                    more = ", start=1, into=weapons" if is_weapon else ", start=1"
                    things.given(mention.name, more).is_surely_given = True


def read_potions(system: System, things: Things, sentences: Sequence[Sentence], patterns: Patterns) -> Marks:
    """Of the words "Choose one of these potions", above a line for each. Gives their markers."""
    picks = (
        (at, found, potions)
        for at, each in enumerate(sentences if system.rule_set else ())
        if (found := patterns.search("potion_pick", each.text))
        and len(potions := _potions(sentences[at : at + _NEAR], patterns)) > 1
    )
    if not (pick := next(picks, None)):
        return Marks()
    at, found, potions = pick
    near, lines, names = sentences[max(at - 2, 0) : at + _NEAR], list[str](), list[str]()
    counts = {patterns.number(each["amount"]) for one in near for each in patterns.all("doses", one.text)}
    if len(counts) > 1:
        return Marks()
    rises = [rise for each in near for rise in patterns.all("initial_rises", each.text)]
    for name, words in potions.items():
        score = system.limited_by(system.score(words))
        effect, limit = f"restore({score.name})", system.limit_of(score)
        if limit and (rise := next((each for each in rises if system.score(each["what"]) == limit), None)):
            system.lift(limit, amount := patterns.number(rise["amount"]))
            effect = f"{limit.name} += {amount}\n    {effect}"
        thing = things.given(name_of(name, patterns))
        thing.is_surely_given = True
        lines += action_lines(system, patterns, thing.variable, effect, max(counts, default=1))
        names.append(thing.variable)
    text = "\n".join([f"at_start(pick(1, [{', '.join(names)}]))", *lines])
    system.new |= {each.name: replace(each, is_general=True) for each in system.needs(*names)}
    system.procedures |= {f"use_{each}": [] for each in names}
    system.new[text] = Declaration(text, text, "The reader picks a potion to start with.", is_general=True)
    return wrapped(sentences[at], *found.span(), "routines()", "actions()")


def _potions(sentences: Sequence[Sentence], patterns: Patterns) -> dict[str, str]:
    """By its name, the score that each restores."""
    potions: dict[str, str] = {}
    for text in (each.text for each in sentences):
        if kind := patterns.search("potion", text):
            named = list(patterns.all("potion_name", text))
            for each, end in zip_longest(named, map(re.Match.start, named[1:])):
                effect = patterns.match("potion_effect", text[each.end() : end])
                name = f"{kind[0]} of {each['name']}".lower()
                potions[name] = potions.get(name) or (effect["what"] if effect else "")
        # "They restore SKILL, STAMINA and LUCK respectively."
        listed = patterns.search("respectively", text)
        if listed and len(scores := list(patterns.all("score", listed["what"]))) == len(potions):
            return {name: each[0] for name, each in zip(potions, scores, strict=True)}
    return {name: score for name, score in potions.items() if score}


def read_pick(system: System, things: Things, sentences: Sequence[Sentence], patterns: Patterns) -> None:
    """Of the words "You may take any two of the following", above a list."""
    for at, sentence in enumerate(sentences if system.rule_set else ()):
        if not (found := patterns.search("outfit_pick", sentence.text)):
            continue
        below = [each for each in sentences[at + 1 :] if each.block is not sentence.block]
        lots = {}
        for line in (each for each in takewhile(lambda each: each.is_item, below) if each.is_first):
            if goods := patterns.match("outfit_goods", line.text):
                lots[system.score(goods["what"]).name] = patterns.number(goods["amount"])
            elif mention := mention_at(line.text, 0, patterns):
                thing = things.given(mention.name)
                thing.is_surely_given, lots[thing.variable] = True, 1
        if len(lots) > (count := patterns.number(found["amount"])):
            listed = ", ".join(f"{name}: {size}" for name, size in lots.items())
            rule = f"at_start(pick({count}, {{{listed}}}))"
            system.new |= {each.name: replace(each, is_general=True) for each in system.needs(rule)}
            system.new[rule] = Declaration(
                rule, rule, "The reader picks what to start with.", is_general=True
            )
            return
