"""Dataclasses that never change, which mypy holds them to.

`frozen=True` would hold them to it as they run, but it doubles the time to define a class and to make an
instance: a tenth of a whole build.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type[Any])


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    """Equal to another with the same fields."""
    return _as_dataclass(cls, unsafe_hash=True)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def unique_record(cls: _Class) -> _Class:
    """Equal only to itself."""
    return _as_dataclass(cls, eq=False)


def _as_dataclass(cls: _Class, **options: bool) -> _Class:
    cls.__repr__ = cast(Any, _shown)
    # With none, `dataclass` would take its time to write one from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return cast(_Class, dataclass(slots=True, repr=False, **options)(cls))


def _shown(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(values)})"
