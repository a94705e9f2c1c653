"""Each kind of declaration: `number(…)`, `item(…)`, `character(…)` and the rest."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from turnto.diagnostics import Span, did_you_mean
from turnto.lower.arguments import match_arguments
from turnto.lower.coercion import check_alike, computed, condition, expect, numeric, whole
from turnto.lower.context import Context
from turnto.lower.values import Computed, Listed, Sort, Table, Value
from turnto.model import limits, sheet
from turnto.model.compiled import Cite
from turnto.model.expression import Expr
from turnto.model.program import Variable
from turnto.syntax.rule_text import bad_rule, span_of

# Any other keyword is a property of the item, so these slips would pass in silence.
_MEANT_FOR_ITEMS = {"max": "most", "copies": "most", "container": "into", "slot": "into"}


@dataclass(slots=True)
class Declaration:
    """One call in a `rules` block, and ways to read its arguments. `start` is left for a play's set-up."""

    context: Context
    kind: str
    call: ast.Call
    name: str = ""
    given: dict[str, ast.expr] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    start: ast.expr | None = None

    def match(
        self, required: Sequence[str], optional: Sequence[str], any_other: bool = False
    ) -> dict[str, ast.expr]:
        self.given = match_arguments(self.call, self.kind, required, optional, any_other)
        self.others = [key for key in self.given if key not in (*required, *optional)]
        return self.given

    def value(self, key: str, default: Value = None) -> Value:
        if key not in self.given:
            return default
        with self.context.trial():
            return self.context.evaluate(self.given[key])

    def text(self, key: str) -> str:
        """Words to be shown, with the apostrophes that the prose around them has."""
        words = expect(self.value(key, ""), str, self.given.get(key, self.call), "a word")
        return re.sub(r"(?<=\w)'(?=\w)", "’", words)

    def whole(self, key: str, default: int = 0, least: int = -limits.VALUE, most: int = limits.VALUE) -> int:
        at = self.given.get(key, self.call)
        number = whole(self.value(key, Computed(default)), at)
        if not least <= number <= most:
            hint = "change it, or the limits: `min` is 0 and `max` 999 unless you give them."
            is_start = (self.kind, key) == ("number", "start")
            raise bad_rule(at, f"`{key}` must be from {least:,} to {most:,}.", hint if is_start else "")
        return number

    def truth(self, key: str) -> bool:
        return bool(self.whole(key, 0, 0, 1))

    def words(self, key: str) -> list[str]:
        items = expect(self.value(key), Listed, self.given[key], "a list").items
        if not items:
            raise bad_rule(
                self.given[key], "This list is empty.", "put at least one entry between its brackets."
            )
        return [expect(item, str, self.given[key], "a word") for item in items]

    def formula(self, key: str, read: Callable[[Context, Value, ast.AST], Expr] = numeric) -> Expr:
        if key not in self.given:
            return 0
        with self.context.trial() as (start, _):
            expr = read(self.context, self.context.evaluate(self.given[key]), self.given[key])
            if len(self.context.out.code) > start:
                raise bad_rule(
                    self.given[key],
                    "This must be a plain sum, with no dice and no steps.",
                    "keep the value in a number, and name that here.",
                )
        return expr

    def basics(self) -> tuple[str, str, Span]:
        return self.name, self.text("label"), span_of(self.call)

    def variable(self, least: int, most: int, holds_name: bool = False) -> int:
        return self.context.out.declare(Variable(self.name, least, most, holds_name))

    def limit(self, key: str, default: int) -> int | sheet.Number:
        value = self.value(key)
        return value if isinstance(value, sheet.Number) else self.whole(key, default)

    def range_of(self, limit: int | sheet.Number | sheet.Option) -> tuple[int, int]:
        return (limit, limit) if isinstance(limit, int) else self.context.out.range_of(limit.variable)


def _number(this: Declaration) -> sheet.Number:
    given = this.match(["label"], ["start", "min", "max", "singular", "hidden", "only_with", "printed"])
    low, high = this.limit("min", 0), this.limit("max", 999)
    least, most = this.range_of(low)[0], this.range_of(high)[1]
    if least > most:
        raise bad_rule(
            this.call,
            f"`min` is {least}, which is more than `max`, {most}.",
            "raise `max`, which is 999 unless you give it.",
        )
    first, start, dice = this.value("start", Computed(0)), None, ""
    if isinstance(first, Computed) and isinstance(first.expr, int):
        start = this.whole("start", 0, least, most) if "start" in given else min(max(0, least), most)
    else:
        numeric(this.context, first, given["start"])
        this.start = given["start"]
        if isinstance(this.start, ast.Call) and this.start.args and ast.unparse(this.start.func) == "roll":
            dice = str(this.context.evaluate(this.start.args[0]))
    singular, hidden = this.text("singular"), this.truth("hidden")
    variable = this.variable(least, max(most, this.range_of(low)[1]))
    number = sheet.Number(
        *this.basics(),
        variable,
        start,
        low,
        high,
        singular,
        hidden,
        dice,
        "max" in given,
        "only_with" in given,
        "printed" not in given or this.truth("printed"),
    )
    if isinstance(high, sheet.Number) and first is high:
        this.context.starts_at[number] = high
    return number


def _flag(this: Declaration) -> sheet.Flag:
    this.match(["label"], ["start", "hidden"])
    return sheet.Flag(*this.basics(), this.variable(0, 1), this.truth("start"), this.truth("hidden"))


def _one_of(this: Declaration) -> sheet.OneOf:
    given = this.match(["label", "values"], ["yes", "no", "about", "about_if"])
    if ("yes" in given) != ("no" in given):
        raise bad_rule(this.call, "`yes` and `no` go together.", 'write `yes="you are", no="you are not"`.')
    table, listed = this.value("values"), given["values"]
    if isinstance(table, Table) and table.entries:
        forms = {
            expect(k, str, listed, "a word"): expect(v, str, listed, "a word")
            for k, v in table.entries.items()
        }
    else:
        forms = {word: word for word in this.words("values")}
    spoken = {this.context.name_index("word", word): form for word, form in forms.items()}
    values = tuple(spoken)
    variable = this.variable(min(values), max(values), True)
    about = {}
    if at := given.get("about"):
        for word, note in expect(this.value("about"), Table, at, "a table of notes").entries.items():
            if word not in forms:
                raise bad_rule(at, f"`{word}` is not one of the values.", did_you_mean(str(word), forms))
            about[this.context.name_index("word", str(word))] = expect(note, str, at, "a word")
    about_if = this.formula("about_if", condition) if "about_if" in given else 1
    yes, no = this.text("yes"), this.text("no")
    declared = sheet.OneOf(*this.basics(), variable, values, spoken, yes, no, about, about_if)
    this.context.sorts[declared] = Sort("word", set(values))
    return declared


def _bookmark(this: Declaration) -> sheet.Bookmark:
    this.match(["label"], [])
    declared = sheet.Bookmark(*this.basics(), this.variable(0, limits.VALUE, True))
    this.context.sorts[declared] = Sort("paragraph")
    return declared


def _option(this: Declaration) -> sheet.Option:
    given = this.match(["label"], ["values", "about"])
    values = {0: "", 1: ""}
    if at := given.get("values"):
        entries = expect(this.value("values"), Table, at, 'a table such as `{5: "Five", 7: "Seven"}`').entries
        values = {whole(key, at): expect(label, str, at, "a word") for key, label in entries.items()}
        if not values:
            raise bad_rule(at, "This table is empty.", "put at least one entry between its brackets.")
    variable = this.variable(min(values), max(values))
    return sheet.Option(*this.basics(), variable, values, this.text("about"), "values" not in given)


def _clock(this: Declaration) -> sheet.Clock:
    given = this.match(["label", "boxes", "then"], ["strict", "singular"])
    option = this.value("boxes")
    boxes = option if isinstance(option, sheet.Option) else this.whole("boxes", 0, 1, limits.BOXES)
    if not 0 <= this.range_of(boxes)[0] <= this.range_of(boxes)[1] <= limits.BOXES:
        raise bad_rule(
            given["boxes"],
            f"A clock has at most {limits.BOXES} boxes.",
            "for a longer count, use a `number` and a `when`.",
        )
    then = expect(this.value("then"), Cite, given["then"], "a paragraph").paragraph
    variable = this.variable(0, this.range_of(boxes)[1])
    return sheet.Clock(*this.basics(), variable, boxes, then, this.truth("strict"), this.text("singular"))


def _slot(this: Declaration) -> sheet.Slot:
    this.match(["label"], [], any_other=True)
    declared = sheet.Slot(
        *this.basics(), this.variable(0, 0, True), {key: this.text(key) for key in this.others}
    )
    this.context.sorts[declared] = Sort("item")
    return declared


def _container(this: Declaration) -> sheet.Container:
    this.match(["label", "size"], ["count"], any_other=True)
    size, count = this.whole("size", 0, 1, limits.BOXES), this.limit("count", 1)
    least, most = this.range_of(count)
    if least < 0 or size * most > limits.LIST_LENGTH:
        message = f"All of these together must have from 0 to {limits.LIST_LENGTH:,} places."
        raise bad_rule(this.given["count"], message, "give the number that counts them a small `max`.")
    shows = {key: this.text(key) for key in this.others}
    # One more than fits: an item is taken first, and then something is left behind.
    return sheet.Container(*this.basics(), this.variable(0, size * most + 1), size, count, shows)


def _item(this: Declaration) -> sheet.Item:
    given, context = this.match(["label"], ["into", "most", "start", "plural"], any_other=True), this.context
    into = this.value("into")
    if not isinstance(into, sheet.Slot | sheet.Container | None):
        raise bad_rule(
            given["into"],
            "An item goes into a slot or a container.",
            "give `into` the name of a `slot(…)` or a `container(…)`.",
        )
    for key in this.others:
        if key in _MEANT_FOR_ITEMS:
            raise bad_rule(given[key], f"An item has no `{key}`.", f"write `{_MEANT_FOR_ITEMS[key]}`.")
        if hint := did_you_mean(key, into.shows if into else ()) if into and key not in into.shows else "":
            raise bad_rule(given[key], f"The {into.label if into else ''} has no column `{key}`.", hint)
    most = this.whole("most", 1, 1, 1 if isinstance(into, sheet.Slot) else limits.LIST_LENGTH)
    start, properties = this.whole("start", 0, 0, most), {key: this.whole(key) for key in this.others}
    value = context.name_index("item", this.name, this.text("label"))
    if not isinstance(into, sheet.Slot):
        return sheet.Item(
            *this.basics(), this.variable(0, most), value, into, most, start, properties, this.text("plural")
        )
    context.out.variables[into.variable] = Variable(into.name, 0, value, True)
    context.sorts[into].domain.add(value)
    return sheet.Item(*this.basics(), into.variable, value, into, most, start, properties)


def _ability(this: Declaration) -> sheet.Item:
    this.match(["label"], ["about", "start"])
    value = this.context.name_index("item", this.name, this.text("label"))
    start, about = this.whole("start", 0, 0, 1), this.text("about")
    return sheet.Item(*this.basics(), this.variable(0, 1), value, start=start, is_ability=True, about=about)


def _score(this: Declaration) -> sheet.Score:
    given = this.match(["label", "value"], ["ranks", "void_if"])
    ranks: list[tuple[int, str]] = []
    if at := given.get("ranks"):
        entries = expect(
            this.value("ranks"), Table, at, 'a table such as `{0: "Novice", 10: "Hero"}`'
        ).entries
        ranks = sorted((whole(least, at), expect(name, str, at, "a word")) for least, name in entries.items())
    this.context.frame.records = True
    score = sheet.Score(
        *this.basics(), this.formula("value"), tuple(ranks), this.formula("void_if", condition)
    )
    this.context.facts.trees.update(
        {(score.name, key): given[key] for key in ("value", "void_if") if key in given}
    )
    return score


def _notes(this: Declaration) -> sheet.Notes:
    given = this.match(["label"], ["fields", "count"])
    fields = tuple(this.words("fields")) if "fields" in given else ()
    return sheet.Notes(*this.basics(), fields, this.whole("count", 1, 1, limits.BOXES))


def _field(this: Declaration, key: str) -> Any:
    state = this.context.global_named(key, this.given[key])
    if not isinstance(state, sheet.Number | sheet.Flag | sheet.OneOf | sheet.Slot | sheet.Item):
        raise bad_rule(
            this.given[key],
            f"A character cannot set `{key}`.",
            "it can set numbers, flags, items, slots and a `one_of`.",
        )
    if isinstance(state, sheet.Item) and isinstance(state.into, sheet.Slot):
        raise bad_rule(this.given[key], f"`{key}` goes in a slot.", f"write `{state.into.name}={key}`.")
    return state


def _first_value(this: Declaration, key: str, value: Value) -> int:
    context, state, at = this.context, _field(this, key), this.given[key]
    if isinstance(state, sheet.OneOf | sheet.Slot):
        named = computed(context, value, at)
        check_alike(context, context.sorts[state], named, at, fixed_words=True)
        if not isinstance(named.expr, int) or named.expr not in context.sorts[state].domain:
            raise bad_rule(
                at,
                f"This does not go into `{key}`.",
                "declare the item with `into=` and the name of this slot.",
            )
        return named.expr
    least, most = context.out.range_of(state.variable)
    if not least <= whole(value, at) <= most:
        raise bad_rule(at, f"`{key}` must be from {least:,} to {most:,}.")
    return whole(value, at)


def _character(this: Declaration) -> sheet.Character:
    this.match(["label"], ["about"], any_other=True)
    values = {_field(this, key).variable: _first_value(this, key, this.value(key)) for key in this.others}
    for key in this.others:
        if isinstance(state := _field(this, key), sheet.Number) and state in this.context.starts_at:
            _make_room(this, key, state, values)
    return sheet.Character(*this.basics(), this.text("about"), values)


def _make_room(this: Declaration, key: str, number: sheet.Number, values: dict[int, int]) -> None:
    """`skill=10` must not be cut down to a rolled Initial SKILL, or a lower one: it sets that instead."""
    limit, value = this.context.starts_at[number], values[number.variable]
    if limit.variable in values:
        if value > values[limit.variable]:
            message = f"`{key}` cannot be more than `{limit.name}`, which is {values[limit.variable]:,}."
            raise bad_rule(this.given[key], message, f"give only `{limit.name}`: `{key}` starts at that.")
    elif (limit.start is None or value > limit.start) and value >= this.range_of(limit)[0]:
        values[limit.variable] = values.pop(number.variable)


def _custom_character(this: Declaration) -> sheet.CustomCharacter:
    given = this.match(["label"], ["about", "points", "cost"], any_other=True)
    fields = []
    for key in this.others:
        offered = expect(this.value(key), Listed, given[key], "a list or a range to pick from").items
        if not offered:
            raise bad_rule(given[key], "This list is empty.", "put at least one entry between its brackets.")
        fields.append((_field(this, key), tuple(_first_value(this, key, each) for each in offered)))
    this.context.frame.records = True
    cost, points = this.formula("cost"), this.whole("points")
    custom = sheet.CustomCharacter(*this.basics(), this.text("about"), tuple(fields), cost, points)
    if "cost" in given:
        this.context.facts.trees[custom.name, "cost"] = given["cost"]
    return custom


KINDS: dict[str, Callable[[Declaration], sheet.Declared]] = {
    "number": _number,
    "flag": _flag,
    "item": _item,
    "ability": _ability,
    "clock": _clock,
    "one_of": _one_of,
    "bookmark": _bookmark,
    "option": _option,
    "slot": _slot,
    "container": _container,
    "score": _score,
    "notes": _notes,
    "character": _character,
    "custom_character": _custom_character,
}
LATE_KINDS = ("score", "character", "custom_character")
