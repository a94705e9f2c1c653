"""Dataclasses that never change, which mypy holds them to.

`frozen=True` would hold them to it as they run, but it doubles the time to define a class and to make an
instance: a tenth of a whole build.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type[Any])


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    """Equal to another with the same fields."""
    made: Any = _as_dataclass(cls)
    # `dataclass` would compile these two afresh for each class, at every start.
    values = attrgetter(*(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: type(other) is type(self) and values(self) == values(other)
    made.__hash__ = lambda self: hash(values(self))
    return cast(_Class, made)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def unique_record(cls: _Class) -> _Class:
    """Equal only to itself."""
    return _as_dataclass(cls)


def _as_dataclass(cls: _Class) -> _Class:
    cls.__repr__ = cast(Any, _shown)
    # With none, `dataclass` would take its time to write one from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return cast(_Class, dataclass(slots=True, repr=False, eq=False)(cls))


def _shown(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(values)})"
