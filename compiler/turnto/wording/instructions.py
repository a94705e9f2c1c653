"""What one rule tells the reader of a printed page to do, with its reminders."""

import ast
import re
from dataclasses import dataclass, field, replace

from turnto.model.book import Rule
from turnto.model.compiled import Effects, StandingRule
from turnto.model.sheet import Bookmark, Clock, Container, Declared, Flag, Item, Number, Slot
from turnto.wording.describing import Describer
from turnto.wording.voice import NO_BREAK, Clause, Voice, figure, text, with_stop

_SCALING: dict[tuple[type[ast.operator], object], str] = {(ast.Mult, 2): "double", (ast.FloorDiv, 2): "halve"}


@dataclass(slots=True)
class Instruction:
    """`reminders` are clauses such as "if you run out of Life, turn to 13"; `limits` go in brackets."""

    clauses: list[Clause] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)
    stats: list[list[str]] = field(default_factory=list)


def instruction_for(voice: Voice, rule: Rule, on_paper: bool = True) -> Instruction:
    """For a guard, the clauses are only what must be done before its condition can be read."""
    describer = Describer(voice)
    if rule.tree is not None:
        describer.expect_rolls(rule.tree)
    if not on_paper and (clause := _deed(describer, rule)):
        describer.steps.append(Clause(clause))
    elif isinstance(rule.tree, ast.stmt):
        if clause := _statement(describer, rule.tree, rule.kind == "let"):
            describer.steps.append(Clause(clause))
    elif isinstance(rule.tree, ast.expr):
        describer.condition(rule.tree)
    if voice.is_as_typed(rule):
        return Instruction(describer.steps)
    effects = voice.facts.effects.get(rule) or Effects()
    if voice.book.settings.reminders == "once":
        effects = replace(effects, fires=[], limits=[])
    is_tick = isinstance(rule.tree, ast.Expr) and describer.meaning(rule.tree.value).builtin == "tick"
    changed = describer.meaning(rule.tree.target).declared if isinstance(rule.tree, ast.AugAssign) else None
    named = changed if rule.words is None and len(effects.fires) == 1 else None
    reminders = [_reminder(voice, each, is_tick and rule.words is None, named) for each in effects.fires]
    return Instruction(describer.steps, _limits(describer, rule, effects), reminders, describer.stats)


def for_copies(voice: Voice, rule: Rule, copies: int) -> Instruction | None:
    """One instruction for a `take` or `drop` that is written several times running, if it can be said."""
    describer = Describer(voice)
    match rule.tree:
        case ast.Expr(value=ast.Call(args=[given]) as call) if describer.meaning(call).builtin in (
            "take",
            "drop",
        ):
            item, instruction = describer.meaning(given).declared, instruction_for(voice, rule)
            if isinstance(item, Item) and item.plural and not instruction.reminders:
                several = f"{voice.counted(copies)} {voice.quoted(item.plural)}"
                (clause,) = instruction.clauses
                if (words := clause.html.replace(voice.item(item), several)) != clause.html:
                    return replace(instruction, clauses=[Clause(words)])
    return None


def condition_of(voice: Voice, rule: Rule, holds: bool = True, among_all: bool = False) -> str:
    """`among_all` words it as one of several conditions that must all hold."""
    if not isinstance(rule.tree, ast.expr):
        return "…"
    describer = Describer(voice)
    describer.expect_rolls(rule.tree)
    return describer.part(rule.tree, holds, True) if among_all else describer.condition(rule.tree, holds)


def _deed(describer: Describer, rule: Rule) -> str:
    """Taking or dropping an item, with no word of the sheet."""
    match rule.tree:
        case ast.Expr(value=ast.Call(args=[item]) as call) if describer.meaning(call).builtin in (
            "take",
            "drop",
        ) and not isinstance(describer.meaning(item).declared, Container):
            return describer.voice.say(f"{describer.meaning(call).builtin}_deed", item=describer.amount(item))
    return ""


def _statement(describer: Describer, tree: ast.stmt, is_let: bool) -> str:
    voice = describer.voice
    if isinstance(tree, ast.Expr):
        if isinstance(tree.value, ast.Call):
            return _call(describer, tree.value)
        describer.value(tree.value)
        return ""
    if not isinstance(tree, ast.Assign | ast.AugAssign):
        return ""
    target, value = tree.targets[0] if isinstance(tree, ast.Assign) else tree.target, tree.value
    declared, given = describer.meaning(target).declared, describer.meaning(value)
    if is_let:
        name = f"<em>{text(ast.unparse(target).replace('_', ' '))}</em>"
        if given.is_truth:
            return voice.say("let_truth", name=name, condition=describer.condition(value))
        if given.builtin in ("roll", "stake") or (given.phrasing and not given.phrasing.value):
            return voice.say("let_result", name=name, amount=describer.amount(value))
        return voice.say("let", name=name, amount=describer.amount(value))
    if declared is None:
        return ""
    if isinstance(declared, Flag):
        if given.constant is None:
            return voice.say("set_flag_if", label=voice.label(declared), condition=describer.condition(value))
        return voice.say("set_flag" if given.constant else "clear_flag", label=voice.label(declared))
    if isinstance(declared, Bookmark):
        return voice.say("note_paragraph", number=describer.amount(value), label=voice.label(declared))
    if isinstance(tree, ast.AugAssign):
        value = ast.BinOp(target, tree.op, value)
    if isinstance(value, ast.BinOp) and describer.meaning(value.left).declared is declared:
        if isinstance(value.op, ast.Add | ast.Sub):
            return _shift(describer, declared, value.right, isinstance(value.op, ast.Add))
        if (key := _SCALING.get((type(value.op), describer.meaning(value.right).constant))) is not None:
            return voice.say(key, target=describer.state(declared))
    key = "restore" if isinstance(declared, Number) and given.declared is declared.max else "set"
    key = key if isinstance(declared, Number) else "set_entry"
    return voice.say(key, target=describer.state(declared), amount=describer.amount(value))


def _shift(describer: Describer, declared: Declared, by: ast.expr, is_up: bool) -> str:
    voice, fixed = describer.voice, describer.meaning(by).constant
    if isinstance(fixed, int) and isinstance(declared, Number):
        label = voice.label(declared, declared.singular if abs(fixed) == 1 else "")
        key = ("add" if is_up == (fixed >= 0) else "deduct") + ("" if declared.singular else "_score")
        worded = voice.say(key, amount=abs(fixed), label=label)
        return worded.replace(" <span", "\xa0<span", 1)
    key = "add_to" if is_up else "deduct_from"
    return voice.say(key, amount=describer.amount(by), target=describer.state(declared))


def _call(describer: Describer, call: ast.Call) -> str:
    voice, meaning = describer.voice, describer.meaning(call)
    first = next(iter([*call.args, *(keyword.value for keyword in call.keywords)]), None)
    subject = describer.meaning(first).declared if first else None
    if meaning.builtin == "tick" and isinstance(subject, Clock):
        key = "tick_singular" if subject.singular else "tick"
        return voice.say(key, label=voice.label(subject), singular=voice.label(subject, subject.singular))
    if meaning.builtin == "take" and isinstance(subject, Item):
        key = "take_slot" if isinstance(subject.into, Slot) else "take_into" if subject.into else "take"
        holder = voice.quoted(subject.into.label) if isinstance(subject.into, Slot | Container) else ""
        return voice.say(key, item=voice.item(subject, with_properties=True), holder=holder)
    if meaning.builtin in ("take", "drop") and isinstance(subject, Container):
        is_one = isinstance(subject.count, Number) and subject.count.max == 1
        key = f"{meaning.builtin}_{'the' if is_one else 'a'}_container"
        describer.steps.append(
            Clause(with_stop(voice.say(key, label=voice.quoted(subject.label))), whole=True)
        )
        return ""
    if meaning.builtin == "turn_to" and describer.argument(call, 1, "among"):
        total = describer.amount(describer.argument(call, 0, "paragraph") or call)
        describer.steps.append(Clause(with_stop(voice.say("turn_to_sum", amount=total)), whole=True))
        return ""
    if describer.choose(call):
        return ""
    if meaning.builtin == "turn_to" and first:
        return voice.say("turn_to", number=describer.amount(first))
    if meaning.phrasing:
        describer.perform(call)
    elif meaning.builtin in ("roll", "ask"):
        describer.amount(call)
    elif not meaning.builtin:
        return text(ast.unparse(call.func).replace("_", " "))
    return describer.built_in(call)


def _limits(describer: Describer, rule: Rule, effects: Effects) -> list[str]:
    """Straight after "add 2 Gold" a limit needs no name. After a procedure's wording, it does."""
    voice, notes = describer.voice, []
    emptied = {_runs_out(describer, each) for each in effects.fires}
    changed = describer.meaning(rule.tree.target).declared if isinstance(rule.tree, ast.AugAssign) else None
    limits = [
        (number, side)
        for number, side in dict.fromkeys(effects.limits)
        if (number, side) not in voice.far_limits and not (side == "min" and number in emptied)
    ]
    for number, side in limits:
        limit = number.max if side == "max" else number.min
        shown = figure(limit) if isinstance(limit, int) else describer.state(limit)
        if number is not changed or len(limits) > 1 or rule.words == ():
            note = voice.say(f"named_{side}", target=describer.state(number), limit=shown)
        elif side == "min" and limit == 0:
            note = voice.say("all_you_have")
        else:
            note = voice.say("at_most_limit" if side == "max" else "at_least_limit", limit=shown)
        notes.append(re.sub(r" (?=−?[0-9]+$)", NO_BREAK, note))
    for item in dict.fromkeys(effects.copies):
        is_named = isinstance(rule.tree, ast.Expr) and describer.meaning(rule.tree.value).builtin == "take"
        key = "most_copies" if is_named else "most_copies_of"
        notes.append(voice.say(key, item=voice.quoted(item.plural or item.label), limit=item.most))
    return [*notes, voice.say("no_room")] if set(effects.fills) - voice.explained else notes


def _runs_out(describer: Describer, rule: StandingRule) -> Number | None:
    """The number whose reaching 0 is all that the rule waits for."""
    match rule.test:
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            number, bound = describer.meaning(left).declared, describer.meaning(right).constant
            is_empty = (type(operator), bound) in ((ast.LtE, 0), (ast.Eq, 0), (ast.Lt, 1))
            return number if is_empty and isinstance(number, Number) and number.min == 0 else None
    return None


def _reminder(voice: Voice, rule: StandingRule, follows_tick: bool, named: Declared | None) -> str:
    """`named` is what the sentence before has just changed."""
    describer = Describer(voice)
    if rule.clock:
        condition = voice.say("last_box" if follows_tick else "out_of_boxes", label=voice.label(rule.clock))
    elif number := _runs_out(describer, rule):
        key = "run_out_again" if number is named and not number.singular else "run_out"
        condition = voice.say(key, label=voice.label(number))
    else:
        assert rule.test is not None
        condition = voice.say("newly", condition=describer.condition(rule.test))
    return _standing(voice, condition, rule)


def stated_once(voice: Voice, rule: StandingRule) -> str:
    return _reminder(voice, rule, False, None)


def still_holds(voice: Voice, rule: StandingRule) -> str:
    assert rule.test is not None
    return _standing(voice, Describer(voice).condition(rule.test), rule)


def _standing(voice: Voice, condition: str, rule: StandingRule) -> str:
    if not voice.book.paragraphs[rule.then].is_written:
        return voice.say("standing_end", condition=condition)
    return voice.say("standing", condition=condition, turn=voice.turn_to(rule.then))
