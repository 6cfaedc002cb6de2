"""Values that are made by the million."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Value = TypeVar("Value")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[Value]) -> type[Value]:
    """A frozen dataclass, but only mypy holds it to that: a check at run time makes them far slower to build."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
