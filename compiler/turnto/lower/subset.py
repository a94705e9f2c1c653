"""Refusing what is Python but not this language, and unknown names, even where no play would meet them."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from turnto.lower.context import Context
from turnto.lower.values import BUILTINS, AlreadyReported
from turnto.syntax.rule_text import bad_rule, paragraph_named, span_of

_ALLOWED = (
    ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.While, ast.For, ast.Break, ast.Continue, ast.Pass,
    ast.Return, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.Compare, ast.Call, ast.Constant, ast.Name,
    ast.Attribute, ast.Subscript, ast.List, ast.Tuple, ast.Dict,
)  # fmt: skip
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
}
_HINTS: dict[type[ast.AST], str] = {
    ast.Global: "leave it out: a procedure can change declared state without it.",
    ast.JoinedStr: 'leave out the `f`: "You have {gold}" is filled in as it stands.',
    ast.FunctionDef: "declare each procedure at the margin of a `rules` block.",
    ast.Div: "write `//`, which divides and rounds down.",
}


def check_subset(context: Context, trees: Iterable[ast.AST], module: str, local: set[str]) -> None:
    """Reports every fault in the trees, and then raises `AlreadyReported` if there was one."""
    visible, faulty = context.scopes.visible(module), False
    waiting = list(trees)
    while waiting:
        node = waiting.pop()
        error = None
        if isinstance(node, ast.Name):
            if not (node.id in local or node.id in BUILTINS or node.id in visible):
                error = context.undeclared(node.id, node, module, local)
        elif isinstance(node, ast.Constant):
            if not isinstance(node.value, int | str | bytes | None):
                error = bad_rule(node, "Only whole numbers can be used.", "to halve `x`, write `x // 2`.")
        elif (
            isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "sheet"
        ):
            continue
        elif isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) not in OPERATORS:
            hint = _HINTS.get(type(node.op), "the operators are `+`, `-`, `*`, `//` and `%`.")
            error = bad_rule(node, "Rules have no such operator.", hint)
        elif isinstance(node, ast.For | ast.While) and node.orelse:
            error = bad_rule(
                node, "A loop cannot have an `else`.", "set a local inside the loop, and test it afterwards."
            )
        elif isinstance(node, ast.expr | ast.stmt) and not isinstance(node, _ALLOWED):
            hint = _HINTS.get(type(node), "rules look like Python, but have only a small part of it.")
            error = bad_rule(span_of(node), "This cannot be written in a rule.", hint)
        else:
            waiting.extend(ast.iter_child_nodes(node))
        if (target := paragraph_named(node)) is not None:
            before = len(context.findings)
            with context.reporting():
                context.paragraph_id(target, span_of(node))
            faulty |= len(context.findings) > before
        if error:
            context.report(error.finding)
            faulty = True
    if faulty:
        raise AlreadyReported


@lru_cache(maxsize=128)
def assignments_in(procedure: ast.FunctionDef) -> Counter[str]:
    """How often each name is written to. `+=` counts double, as it needs a value to be there already."""
    counts: Counter[str] = Counter()
    for node in ast.walk(procedure):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            counts[node.id] += 1
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            counts[node.target.id] += 1
    counts.update(_carried_over(procedure))
    return counts


@lru_cache(maxsize=128)
def plain_assignments(procedure: ast.FunctionDef, name: str) -> list[ast.expr]:
    """Each value in a `name = value`; none if the name is set in any other way too."""
    nodes = list(ast.walk(procedure))
    stores = {n for n in nodes if isinstance(n, ast.Name) and n.id == name and isinstance(n.ctx, ast.Store)}
    values = [node.value for node in nodes if isinstance(node, ast.Assign) and node.targets[0] in stores]
    return values if len(values) == len(stores) else []


def is_plain_number(context: Context, tree: ast.expr) -> bool:
    match tree:
        case ast.Constant(value=int()) | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int())):
            return True
        case ast.Call(func=ast.Name(id="roll"), args=[ast.Constant(value=str())], keywords=[]):
            return _is_builtin(context, "roll")
    return False


def _carried_over(procedure: ast.FunctionDef) -> Iterator[str]:
    """Names set in a `for` loop whose value may be read in a later round, or after the loop."""
    everywhere = _mentions([procedure])
    for loop in (node for node in ast.walk(procedure) if isinstance(node, ast.For)):
        for node in ast.walk(loop):
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                for position, statement in enumerate(block if isinstance(block, list) else ()):
                    for name in names_in(statement.targets[0]) if isinstance(statement, ast.Assign) else ():
                        if _mentions(block[position + 1 :] if block else ())[name] + 1 < everywhere[name]:
                            yield name


@lru_cache(maxsize=128)
def needs_variable(procedure: ast.FunctionDef, name: str) -> bool:
    """Whether a loop's name is also set by something else, or used outside the loops that it belongs to."""
    loops = [
        node for node in ast.walk(procedure) if isinstance(node, ast.For) and names_in(node.target) == {name}
    ]
    inside = [node for loop in loops for statement in loop.body for node in ast.walk(statement)]
    uses = [node for node in inside if isinstance(node, ast.Name) and node.id == name]
    is_set = any(isinstance(node.ctx, ast.Store) for node in uses)
    return is_set or len(uses) + len(loops) < _mentions([procedure])[name]


def _mentions(trees: Iterable[ast.AST]) -> Counter[str]:
    return Counter(node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))


@lru_cache(maxsize=2048)
def names_in(tree: ast.AST) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))


def may_act(context: Context, tree: ast.AST) -> bool:
    """Whether working this out might change a value that was read before it."""
    return not all(_only_reads(context, each) for each in _called_in(tree))


@lru_cache(maxsize=2048)
def _called_in(tree: ast.AST) -> list[ast.expr]:
    return [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]


def _only_reads(context: Context, function: ast.expr) -> bool:
    name = function.id if isinstance(function, ast.Name) else ""
    return name in BUILTINS and BUILTINS[name].only_reads and _is_builtin(context, name)


def _is_builtin(context: Context, name: str) -> bool:
    return name not in context.frame.locals and not context.scopes.is_declared(name)
