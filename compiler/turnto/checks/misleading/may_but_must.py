"""**Warning.** The text says "you may take…" or "if you wish", but its rule always runs.

**Example.**

````markdown
```rules
lamp = item("Lamp")
```

## shed
You may take the lamp. {take(lamp)}

Night falls. {end}
````

**Fix.** Start the block with `{may}`, which prints "You may" and lets the reader decline.

```markdown
## shed
{may} take the lamp. {take(lamp)}

Night falls. {end}
```
"""

import ast
import re
from collections.abc import Iterator

from turnto.checks.evidence import Evidence, Stage
from turnto.checks.reading import Reading, sentence_of
from turnto.diagnostics import Finding
from turnto.model.book import Rule
from turnto.model.sheet import Number

STAGE = Stage.STATE


def check(evidence: Evidence) -> Iterator[Finding]:
    reading = evidence.reading
    wish = re.compile(reading.any_of("wishes"))
    offer = re.compile(f"{reading.any_of('permissions')} {reading.any_of('deeds')}|{wish.pattern}")
    for place in reading.places:
        rules = [rule for rule in place.block.rules if _is_plain_change(reading, rule)]
        if not rules or reading.is_chosen(place):
            continue
        gains = {sentence_of(place.block, rule) for rule in rules if _is_gain(reading, rule)}
        # In "Gain 1 LUCK for the hat, which you may keep if you wish", the wish has a rule of its own.
        asking = {sentence_of(place.block, rule) for rule in place.block.rules if _is_an_offer(reading, rule)}
        # In "She gives you a potion, which you may drink at any time", the "may" is about an action.
        actions = {sentence_of(place.block, rule) for rule in place.block.rules if rule.source == "actions()"}
        explained = (gains & asking) | actions
        for rule in (each for each in rules if sentence_of(place.block, each) not in explained):
            sentence = sentence_of(place.block, rule)
            if found := (wish if sentence in gains else offer).search(sentence):
                message = f"The text says “{found[0]}”, but this rule runs whatever the reader wants."
                hint = "start a block with `{may}`, which prints “You may”; or say that it happens."
                yield place.warning("may-but-must", rule.span, message, hint)
                break


def _is_plain_change(reading: Reading, rule: Rule) -> bool:
    """Not a procedure, whose wording may well describe choices of its own."""
    if rule.kind != "do" or rule.tree is None or rule in reading.facts.rule_links:
        return False
    meanings = [reading.meaning(node) for node in ast.walk(rule.tree) if isinstance(node, ast.Call)]
    if any(each.phrasing or each.builtin == "ask" for each in meanings):
        return False
    return not isinstance(rule.tree, ast.Expr) or any(each.builtin in ("take", "drop") for each in meanings)


def _is_an_offer(reading: Reading, rule: Rule) -> bool:
    calls = (node for node in ast.walk(rule.tree) if isinstance(node, ast.Call)) if rule.tree else ()
    return any(reading.meaning(each).builtin == "take_any" for each in calls)


def _is_gain(reading: Reading, rule: Rule) -> bool:
    """ "You may [regain 4 STAMINA]{stamina += 4}" is how books tell of a gain, which nobody declines.

    A hidden number stands for some other advantage, such as a weaker foe.
    """
    match rule.tree if rule.words else None:
        case ast.AugAssign(op=ast.Add()):
            return True
        case ast.Assign(targets=[target]):
            return isinstance(number := reading.meaning(target).declared, Number) and number.hidden
    return False
