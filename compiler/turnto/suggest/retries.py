"""Tests that are made over again: "You may try again as often as you like"."""

import json

from turnto.suggest.passage import Passage, saying
from turnto.suggest.patterns import part
from turnto.suggest.records import Declaration

_ASK = "offer_another_try"


def read_retries(passage: Passage) -> None:
    """The reader goes back to the paragraph's top, so nothing may happen between there and the dice."""
    patterns, system = passage.patterns, passage.system
    said = saying([passage], "again")
    dice = [each for key in ("test", "roll") for _, each, _ in saying([passage], key)] if said else []
    if len(said) != 1 or len(dice) != 1 or saying([passage], "counted_tries"):
        return
    (_, sentence, found), top = said[0], [*passage.before(dice[0]), dice[0]]
    is_busy = any(each.sentence in top or each.kind == "fight" for each in passage.steps)
    if sentence in top or is_busy or not passage.claim(sentence, *found.span()):
        return
    here = f"[[{passage.paragraph.id}]]"
    if part(found, "may") and _ASK not in system.procedures:
        question = json.dumps(patterns.table["again_label"], ensure_ascii=False)
        lines = f"def {_ASK}(back):\n    if ask({question}):\n        turn_to(back)"
        system.new[_ASK] = Declaration(_ASK, lines, "The reader may try again.")
    kind, rule = ("retry", f"{_ASK}({here})") if part(found, "may") else ("return", f"turn_to({here})")
    passage.steps.append(passage.step(sentence, found.span(), kind, "The dice are rolled again.", rule))
