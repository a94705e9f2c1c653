"""Whole-number expressions, as nested tuples that are also their own JSON.

    7                       a constant; truth values are 0 and 1
    ("var", 3)              variable 3
    (operator, a, b)        + - * // % min max == != < <= > >=
    ("if", test, a, b)      only the branch taken is evaluated; `and`, `or` and `not` lower to this

`//` and `%` round down, as in Python. Dividing by zero fails, and so does a result of `+`, `-` or `*`
beyond `limits.VALUE` either side of zero.
"""

from collections.abc import Sequence
from typing import Any

Expr = int | tuple[Any, ...]


def variables_in(expr: Expr) -> set[int]:
    found: set[int] = set()
    waiting = [expr]
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple):
            if part[0] == "var":
                found.add(part[1])
            else:
                waiting.extend(part[1:])
    return found


def does_arithmetic(expr: Expr) -> bool:
    """Nothing else can fail."""
    if isinstance(expr, int) or expr[0] == "var":
        return False
    return expr[0] in ("+", "-", "*", "//", "%") or any(map(does_arithmetic, expr[1:]))


def negation(expr: Expr) -> Expr:
    return int(not expr) if isinstance(expr, int) else ("==", expr, 0)


def both(first: Expr, second: Expr) -> Expr:
    if isinstance(first, int):
        return second if first else 0
    return first if second == 1 else ("if", first, second, 0)


def folded(symbol: str, terms: Sequence[Expr]) -> Expr:
    """The terms joined by an associative operator, in a tree shallow enough to walk; 0 if there are none."""
    if len(terms) < 2:
        return terms[0] if terms else 0
    middle = len(terms) // 2
    return (symbol, folded(symbol, terms[:middle]), folded(symbol, terms[middle:]))
