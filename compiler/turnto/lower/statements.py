"""Lowering the statements of a procedure, and the assignments that prose shares with them."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from turnto.engine.intervals import ANYTHING, Interval
from turnto.lower import changes
from turnto.lower.coercion import check_alike, computed, condition, expect, numeric, snapshot
from turnto.lower.context import Context, Local
from turnto.lower.subset import (
    assignments_in,
    is_plain_number,
    names_in,
    needs_variable,
    plain_assignments,
)
from turnto.lower.values import NUMBER, TRUTH, Computed, Listed, Procedure, Sort, Value, is_fixed
from turnto.model.compiled import Cite, Meaning
from turnto.model.expression import Expr
from turnto.model.program import Set
from turnto.model.sheet import Container, Declared, Item, Slot
from turnto.syntax.rule_text import bad_rule, misplaced_sign, span_of


def lower_assignment(context: Context, statement: ast.Assign | ast.AugAssign) -> None:
    if isinstance(statement, ast.Assign):
        target, tree = _only_target(statement), statement.value
    else:
        target, tree = statement.target, ast.BinOp(statement.target, statement.op, statement.value)
        vars(tree)["span"] = span_of(statement)
    state = _state_named(context, target)
    if (sign := misplaced_sign(statement)) and (state or ast.unparse(target) in context.frame.locals):
        hint = "write `-=` to take away. To set it below zero, put a space after the `=`."
        raise bad_rule(
            statement, f"`={sign}` is back to front.", hint if sign == "-" else "write `+=` to add."
        )
    if state is None:
        assert isinstance(target, ast.Name)
        _assign_local(context, target, context.evaluate(tree), tree)
        return
    if context.frame.records:
        context.facts.meanings[target] = Meaning(declared=state)
    changes.assign(context, state, context.evaluate(tree), target, tree)


def lower_let(context: Context, statement: ast.AST) -> None:
    target = _only_target(statement) if isinstance(statement, ast.Assign) else None
    if not isinstance(statement, ast.Assign) or not isinstance(target, ast.Name):
        raise bad_rule(statement, "`let` names a value.", 'write it as `{let n = roll("1d6")}`.')
    if target.id == "rolled" or target.id in context.scopes.own[""]:
        hint = "to change it, leave out `let`; otherwise pick another name."
        raise bad_rule(target, f"`{target.id}` already means something.", hint)
    value = context.evaluate(statement.value)
    is_new = target.id not in context.frame.locals
    _assign_local(context, target, value, statement.value)
    local = context.frame.locals[target.id]
    if local.variable is not None:
        context.out.widen(local.variable, context.out.bounds(computed(context, value, target).expr), is_new)


def _only_target(statement: ast.Assign) -> ast.expr:
    if len(statement.targets) > 1:
        raise bad_rule(statement, "Set one thing at a time.", "write one `=` for each.")
    return statement.targets[0]


def _state_named(context: Context, target: ast.expr) -> Declared | None:
    """The declared state that an assignment changes, or None if it is to a local."""
    if (
        isinstance(target, ast.Attribute)
        and isinstance(target.value, ast.Name)
        and target.value.id == "sheet"
    ):
        return expect(context.evaluate(target), Declared, target, "something on the sheet")
    if not isinstance(target, ast.Name):
        raise bad_rule(
            target,
            "Only a name can be set.",
            "set one declared name or local at a time. Lists and tables never change.",
        )
    if local := context.frame.locals.get(target.id):
        if context.frame.in_prose and target.id == "rolled":
            raise bad_rule(target, "`rolled` cannot be set.", "keep a copy with `{let n = rolled}`.")
        if context.frame.in_prose and local.variable is not None:
            raise bad_rule(target, f"`{target.id}` is not on the sheet.", f"write `{{let {target.id} = …}}`.")
        return local.value if isinstance(local.value, Declared) and local.certain else None
    symbol = context.scopes.visible(context.frame.module).get(target.id)
    found = context.value_of(symbol) if symbol else None
    if isinstance(found, Declared):
        return found
    if context.frame.procedure:
        return None
    context.global_named(target.id, target)
    raise bad_rule(
        target,
        f"`{target.id}` is not on the sheet, so it cannot be changed.",
        "declare it with `number(…)` or `flag(…)`.",
    )


def _assign_local(
    context: Context, target: ast.Name, value: Value, at: ast.AST, may_be_fixed: bool = True
) -> None:
    out, frame = context.out, context.frame
    local = frame.locals.get(target.id)
    once = (
        may_be_fixed
        and frame.procedure
        and assignments_in(frame.procedure.tree)[target.id] == 1
        and not (local and local.certain)
    )
    if once and is_fixed(value) and not _reads_state(value):
        local = frame.locals[target.id] = Local(snapshot(context, value))
        out.note_assigned(local)
        return
    new = computed(context, value, at)
    if local is None or local.variable is None:
        if local and local.certain and context.conditional:
            hint = "use another name, and give it a value before the test."
            raise bad_rule(
                target, f"`{target.id}` was not given a number, so it cannot change in play.", hint
            )
        variable = out.scratch(out.bounds(new.expr) if once else _stated_range(context, target.id))
        sort = new.sort if new.is_numeric else Sort(new.sort.kind)
        local = frame.locals[target.id] = Local(Computed(("var", variable), sort), variable)
    held = computed(context, local.value, target)
    check_alike(context, held.sort, new, at, fixed_words=False)
    assert local.variable is not None
    if once:
        out.widen(local.variable, out.bounds(new.expr), first=False)
    if held.sort is TRUTH and new.sort is NUMBER:
        local.value = Computed(held.expr)
    held.sort.admit(new.sort)
    out.emit(Set(local.variable, new.expr))
    out.note_assigned(local)


def _stated_range(context: Context, name: str) -> Interval:
    """The range of a local that is only ever given plain numbers and plain rolls."""
    procedure = context.frame.procedure
    if procedure is None or name in (each.arg for each in procedure.tree.args.args):
        return ANYTHING
    values = plain_assignments(procedure.tree, name)
    if not values or not all(is_plain_number(context, each) for each in values):
        return ANYTHING
    with context.trial():
        ranges = [context.out.bounds(numeric(context, context.evaluate(each), each)) for each in values]
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def _reads_state(value: Value) -> bool:
    """`before = gold` keeps today's amount, whereas `prize = sword` names the item."""
    return isinstance(value, Declared) and not isinstance(value, Item | Container)


def _sorts_of(context: Context, names: frozenset[str]) -> dict[str, int]:
    """How many values each of these locals is known to take, unless it is already any number."""
    held = {name: each.value for name, each in context.frame.locals.items() if each.variable is not None}
    return {
        name: len(value.sort.domain)
        for name, value in held.items()
        if name in names and isinstance(value, Computed) and value.sort is not NUMBER
    }


def lower_body(context: Context, procedure: Procedure) -> Value:
    return _Body(context, context.conditional, context.out.label()).lower(procedure.tree)


@dataclass(slots=True)
class _Body:
    context: Context
    depth: int
    done: int
    loops: list[tuple[int, int]] = field(default_factory=list)
    returned: list[Value] = field(default_factory=list)
    result: int | None = None
    # Whether some plays have left a loop's round early, so that what follows is no longer certain.
    forked: bool = False

    def lower(self, tree: ast.FunctionDef) -> Value:
        out = self.context.out
        outside = out.assigned
        # Dead prose is still worded and checked, so its procedures are lowered as if it could be reached.
        out.assigned = outside or frozenset()
        self._block(tree.body)
        if out.assigned is not None:
            self.returned.append(None)
        out.place(self.done)
        self.context.conditional = self.depth
        out.assigned = outside if out.assigned is not None else None
        if self.result is None or None in self.returned:
            return self.returned[0] if len(self.returned) == 1 else None
        values = [computed(self.context, each, tree) for each in self.returned]
        if values[0].is_numeric:
            return Computed(("var", self.result), TRUTH if all(v.sort is TRUTH for v in values) else NUMBER)
        return Computed(("var", self.result), Sort(values[0].sort.kind).admit(*(v.sort for v in values)))

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.context.out.assigned is None:
                return
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        context, out = self.context, self.context.out
        out.spend()
        if isinstance(statement, ast.Assign | ast.AugAssign):
            lower_assignment(context, statement)
        elif isinstance(statement, ast.Expr):
            if isinstance(statement.value, ast.Compare):
                raise bad_rule(
                    statement, "This line compares, but does nothing.", "to set a value, write one `=`."
                )
            context.evaluate(statement.value)
        elif isinstance(statement, ast.If):
            self._if(statement)
        elif isinstance(statement, ast.While):
            self._while(statement)
        elif isinstance(statement, ast.For):
            self._for(statement)
        elif isinstance(statement, ast.Return):
            self._return(statement)
        elif isinstance(statement, ast.Break | ast.Continue):
            if not self.loops:
                raise bad_rule(
                    statement, "This belongs inside a loop.", "to leave a procedure early, write `return`."
                )
            self.forked |= context.conditional > self.depth
            out.jump(self.loops[-1][isinstance(statement, ast.Break)])

    def _test(self, tree: ast.expr) -> Expr:
        return condition(self.context, self.context.evaluate(tree), tree)

    def _if(self, statement: ast.If) -> None:
        out, test = self.context.out, self._test(statement.test)
        if isinstance(test, int):
            self._block(statement.body if test else statement.orelse)
            return
        other, done = out.label(), out.label()
        with self.context.uncertain():
            out.unless(test, other)
            self._block(statement.body)
            if statement.orelse and out.assigned is not None:
                out.jump(done)
            out.place(other)
            self._block(statement.orelse)
            out.place(done)

    def _while(self, statement: ast.While) -> None:
        """A later round can give a local a new kind of value, so rehearse the loop until none does."""
        changed, known = names_in(statement), None
        while (now := _sorts_of(self.context, changed)) and now != known:
            known = now
            with self.context.trial():
                _Body(self.context, self.depth, self.context.out.label())._loop(statement)
        self._loop(statement)

    def _loop(self, statement: ast.While) -> None:
        out = self.context.out
        again, done, start = out.label(), out.label(), len(out.code)
        out.place(again)
        self.loops.append((again, done))
        with self.context.uncertain():
            out.unless(self._test(statement.test), done)
            self._block(statement.body)
        self.loops.pop()
        out.jump(again)
        out.place(done)
        out.cap_counts(start)

    def _for(self, statement: ast.For) -> None:
        context, out = self.context, self.context.out
        over = snapshot(context, context.evaluate(statement.iter))
        if isinstance(over, Container | Slot):
            over = Listed(tuple(changes.contents(context, over)))
        target = statement.target
        if not isinstance(target, ast.Name):
            raise bad_rule(target, "A loop takes one name.", "write it as `for n in range(3):`.")
        assert context.frame.procedure
        done, is_variable = out.label(), needs_variable(context.frame.procedure.tree, target.id)
        for item in expect(over, Listed, statement.iter, "a fixed range or list").items:
            onward = out.label()
            out.spend()
            if is_variable and isinstance(item, Computed | str | Cite):
                _assign_local(context, target, item, target, may_be_fixed=False)
            else:
                context.frame.locals[target.id] = Local(item, certain=True)
            self.loops.append((onward, done))
            self._block(statement.body)
            self.loops.pop()
            out.place(onward)
        out.place(done)
        if (last := context.frame.locals.get(target.id)) and last.variable is None:
            # Which round was the last may depend on play, so the name means nothing after the loop.
            context.frame.locals[target.id] = Local(None)

    def _return(self, statement: ast.Return) -> None:
        context, out = self.context, self.context.out
        value = context.evaluate(statement.value) if statement.value else None
        if self.returned or self.forked or context.conditional > self.depth:
            if value is not None:
                new = computed(context, value, statement)
                for earlier in filter(None, self.returned[:1]):
                    check_alike(context, computed(context, earlier, statement).sort, new, statement, False)
                is_first = self.result is None
                self.result = out.scratch() if self.result is None else self.result
                out.widen(self.result, out.bounds(new.expr), is_first)
                out.emit(Set(self.result, new.expr))
            out.jump(self.done)
        else:
            # The only way out, so the caller can use the value as it stands, and nothing need jump.
            value = computed(context, value, statement) if _reads_state(value) else value
            out.leave_for(self.done)
        self.returned.append(value)
