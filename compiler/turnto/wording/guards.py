"""How a guarded block opens on paper: "If you have the Key,", "Otherwise,", "You may"."""

from collections.abc import Sequence
from itertools import takewhile

from turnto.model.book import Block, Link, Rule, Text, plain_text, walk
from turnto.wording.edition import Edition
from turnto.wording.instructions import condition_of, instruction_for
from turnto.wording.sentences import in_full, noted
from turnto.wording.voice import Voice, bare, capitalised, ends_sentence, with_stop


def choice_condition(voice: Voice, block: Block, earlier: Sequence[Block]) -> str:
    """Choices are read in any order, so each spells out that those before it in its chain are closed."""
    guards = [(each.guard, each is block) for each in (*earlier, block) if each.guard and each.guard.tree]
    parts = [condition_of(voice, guard, holds, among_all=len(guards) > 1) for guard, holds in guards]
    return voice.say("if", condition=voice.joined(parts, "and_if")) if parts else ""


def guarded(paper: Edition, block: Block, earlier: Sequence[Block], body: str) -> str:
    voice, guard = paper.voice, block.guard
    assert guard is not None
    is_prose = not (paper.opens_with_rule(block) or _opens_with_turn(voice, block))
    if guard.words is not None:
        return _in_own_words(paper, guard, body, is_prose)
    steps = in_full(voice, [instruction_for(voice, guard)], bracketed=True)
    if voice.facts.roles.get(block) == "choice":
        opening = choice_condition(voice, block, earlier)
        if not opening:
            return capitalised(body)
        # "If you have the Key, turn to 7" would be an order.
        if paper.ways(block) or bare(body).lower().startswith(tuple(voice.table["purposes"])):
            return capitalised(voice.say("choice_if", condition=opening, choice=voice.commanded(body)))
    elif guard.kind == "else":
        opening = _else(paper, earlier)
    else:
        opening = voice.say("if", condition=condition_of(voice, guard)) if guard.tree else ""
        if guard.kind == "elif":
            # Once a later guard has a sentence of its own, "otherwise" could answer just that one.
            is_far = any(each.guard and instruction_for(voice, each.guard).clauses for each in earlier[1:])
            failing = voice.say("if_none" if is_far else "otherwise")
            if steps:
                steps = voice.after(failing, voice.continued(steps, is_ours=True))
            else:
                opening = voice.say("elif_far" if is_far else "elif", condition=condition_of(voice, guard))
        if guard.kind == "may":
            key = "may_command" if paper.opens_with_rule(block) else "may"
            opening = voice.say(f"{key}_if", condition=opening) if opening else voice.say(key)
            joint = " " if _has_words(body) else ""
            return _sentences(steps, opening + (joint or _colon(voice)) + voice.infinitive(body))
    if not _has_words(body):
        return _sentences(steps, opening + _colon(voice) + body)
    is_command = voice.facts.roles.get(block) == "choice" or _opens_with_link(block)
    body = voice.commanded(body) if is_command else voice.continued(body)
    return _sentences(steps, voice.after(opening, body, is_prose))


def _opens_with_turn(voice: Voice, block: Block) -> bool:
    before = takewhile(lambda each: not isinstance(each, Link), block.inlines)
    return voice.lead_in(plain_text(tuple(before)).lstrip()) == 0


def _opens_with_link(block: Block) -> bool:
    return isinstance(next((each for each in block.inlines if each != Text(" ")), None), Link)


def _has_words(body: str) -> bool:
    return bool(bare(body).strip()) and not body.startswith("\x03")


def _colon(voice: Voice) -> str:
    return voice.say("colon").rstrip()


def _sentences(*sentences: str) -> str:
    return " ".join(capitalised(each) for each in sentences if each)


def _in_own_words(paper: Edition, guard: Rule, body: str, is_prose: bool) -> str:
    voice, opening = paper.voice, paper.inlines(guard.words or ())
    if voice.is_as_typed(guard) and _has_words(body):
        return f"{opening} {body}".lstrip()
    before = instruction_for(voice, guard)
    # The test comes first in play, and so must whatever it can set off.
    opening = noted(voice, opening, [*before.limits, *before.reminders])
    if not opening or ends_sentence(opening):
        return _sentences(opening, body)
    if not _has_words(body):
        return opening.rstrip(",:\xa0") + _colon(voice) + body
    body = voice.continued(body if body.endswith((":", "\x04")) else with_stop(body))
    if guard.kind == "may" or opening.endswith((",", ":")):
        return f"{opening} {body}"
    return voice.after(opening, body, is_prose)


def _else(paper: Edition, earlier: Sequence[Block]) -> str:
    voice, guard = paper.voice, earlier[0].guard if earlier else None
    if len(earlier) > 1:
        return voice.say("if_none")
    if guard and guard.kind == "may":
        return voice.say("if_declined")
    # "If you fail" stays true whatever the other branch did, whereas "if you have no Gold" may not.
    if guard and guard.words is None and voice.facts.effects.get(guard):
        phrasing = paper.meaning(guard).phrasing
        if phrasing and phrasing.no:
            return voice.say("if", condition=condition_of(voice, guard, False))
    # After guards within guards, a bare "otherwise" could answer any of them.
    inside = list(walk(tuple(earlier)))
    rules = [rule for each in inside for rule in (each.guard, *each.rules) if rule]
    is_nested = any(each.guard for each in inside[1:])
    if guard and guard.words is None and is_nested and not any(map(voice.facts.effects.get, rules)):
        return voice.say("if", condition=condition_of(voice, guard, False))
    return voice.say("otherwise")
