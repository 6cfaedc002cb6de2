"""Values that are made by the million."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Value = TypeVar("Value")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Value]) -> type[Value]:
    """A frozen dataclass, but only mypy holds it to that: a check at run time makes them far slower to build."""
    made: Any = cls
    # `dataclass` would work both out for each class, as every run starts.
    made.__doc__, made.__repr__ = cls.__doc__ or cls.__name__, _shown
    return dataclass(slots=True, unsafe_hash=True, repr=False)(cls)


def _shown(value: Any) -> str:
    parts = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value) if each.repr)
    return f"{type(value).__name__}({', '.join(parts)})"
