"""Items with a figure that a rule set's container counts: "a Roast Ox (2 Food Points)"."""

import ast
import re
from collections import Counter
from collections.abc import Sequence

from turnto.suggest.names import name_of
from turnto.suggest.patterns import Patterns
from turnto.suggest.sentences import Sentence
from turnto.suggest.system import System
from turnto.suggest.things import Things

_MOST_COPIES = 3


def note_properties(
    system: System, things: Things, sentences: Sequence[Sentence], patterns: Patterns
) -> None:
    """One that is to be had in several places can be carried several times."""
    holders = {
        str(each.value.value).lower(): f", into={holder.name}, {each.arg}="
        for holder in system.declared.values()
        if holder.kind == "container"
        for each in holder.call.keywords
        if isinstance(each.value, ast.Constant) and isinstance(each.value.value, str)
    }
    places = Counter[tuple[str, frozenset[str]]]()
    for sentence in (each for each in sentences if holders and "(" in each.text):
        for found in patterns.all("with_property", sentence.text):
            amount, label = re.findall(r"\w+", sentence.text[found.end() :])[:2]
            if label.lower() in holders:
                name = name_of(found["name"], patterns)
                places[key := (name.noun, name.telling)] += 1
                most = f", most={min(places[key], _MOST_COPIES)}" if places[key] > 1 else ""
                things.details[key] = f"{holders[label.lower()]}{patterns.number(amount)}{most}"
