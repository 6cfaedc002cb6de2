"""The model's classes: frozen dataclasses that take keywords, and are quick to define.

`dataclass` compiles each method of each class, which for a hundred classes is a fifth of a short run.
"""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields, is_dataclass
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Shape = TypeVar("Shape")


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def record(shape: type[Shape]) -> type[Shape]:
    """As `dataclass(frozen=True, kw_only=True)`."""
    made: Any = shape
    # Without a docstring, `dataclass` works one out from the signature.
    made.__doc__ = shape.__doc__ or shape.__name__
    # Freezing compiles two methods, so `_refuse` does it, unless a frozen parent makes `dataclass` insist.
    dataclass(made, frozen=is_dataclass(made), kw_only=True, init=False, repr=False, eq=False)
    made.__dataclass_params__.frozen = True
    every = fields(made)
    # In the fields' order, whatever that of the keywords, so that equal records are pickled alike.
    usual = {each.name: each.default for each in every}
    lacking = [(each.name, each.default_factory) for each in every if each.default is MISSING]
    compared = _getter([each.name for each in every if each.compare])
    names = [each.name for each in every if each.repr]
    shown, form = _getter(names), f"{shape.__qualname__}({', '.join(f'{name}=%r' for name in names)})"

    def __init__(self: Any, /, **given: Any) -> None:
        values = self.__dict__
        values |= usual
        values |= given
        if len(values) > len(usual):
            raise TypeError(f"{shape.__name__} has no field {min(given.keys() - usual)!r}")
        for name, make in lacking:
            if name not in given:
                if make is MISSING:
                    raise TypeError(f"{shape.__name__} needs the field {name!r}")
                values[name] = make()

    def __eq__(self: Any, other: Any) -> Any:
        return compared(self) == compared(other) if other.__class__ is self.__class__ else NotImplemented

    made.__init__, made.__eq__ = __init__, __eq__
    made.__setattr__ = made.__delattr__ = _refuse
    made.__hash__ = lambda self: hash(compared(self))
    made.__repr__ = lambda self: form % shown(self)
    return shape


def _refuse(_self: Any, name: str, *_value: Any) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _getter(names: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    """`attrgetter`, but always giving a tuple."""
    return attrgetter(*names) if len(names) > 1 else lambda item: tuple(getattr(item, name) for name in names)
