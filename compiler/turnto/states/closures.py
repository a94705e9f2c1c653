"""Expressions as nested functions, which a search can call far faster than it can walk their trees."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

from turnto.engine.arithmetic import OPERATORS, apply
from turnto.model.expression import Expr

Evaluator = Callable[[Mapping[int, int] | Sequence[int]], int]


def evaluator(expr: Expr, may_fail: bool) -> Evaluator:
    """It raises KeyError for a variable with no value. Unless it `may_fail`, it leaves out the checks."""
    if isinstance(expr, int):
        return lambda _: expr
    symbol = expr[0]
    if symbol == "var":
        return itemgetter(expr[1])
    first, second = evaluator(expr[1], may_fail), evaluator(expr[2], may_fail)
    if symbol == "if":
        third = evaluator(expr[3], may_fail)
        return lambda values: second(values) if first(values) else third(values)
    if may_fail:
        return lambda values: apply(symbol, first(values), second(values))
    combine, constant = OPERATORS[symbol], expr[2]
    match expr[1], constant:
        # Nearly every change to a number has its limits, and a call of `min` or `max` is slow.
        case _, int() if symbol == "min":
            return lambda values: found if (found := first(values)) < constant else constant
        case _, int() if symbol == "max":
            return lambda values: found if (found := first(values)) > constant else constant
        case ("var", variable), int():
            return lambda values: combine(values[variable], constant)
        case ("var", variable), ("var", other):
            return lambda values: combine(values[variable], values[other])
        case _, int():
            return lambda values: combine(first(values), constant)
    return lambda values: combine(first(values), second(values))
