"""The base of the model's classes."""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class Frozen:
    """A subclass behaves as a `dataclass(frozen=True, kw_only=True)`.

    That decorator compiles six methods for each class, which for the model's forty takes as long as reading a
    game does. These are written once.
    """

    _usual: ClassVar[dict[str, Any]]
    """Every field's default, or MISSING."""
    _required: ClassVar[set[str]]
    _factories: ClassVar[dict[str, Callable[[], Any]]]
    _compared: ClassVar["attrgetter[Any]"]
    _form: ClassVar[str]
    """Its `repr`, as a format of its fields. Builds name what they cache by these."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` works one out, slowly.
        own = fields(dataclass(init=False, repr=False, eq=False, kw_only=True)(cls))  # type: ignore[arg-type]
        cls._usual = {each.name: each.default for each in own}
        cls._factories = {
            each.name: each.default_factory for each in own if each.default_factory is not MISSING
        }
        cls._required = {each.name for each in own if each.default is MISSING} - cls._factories.keys()
        cls._compared = attrgetter(*(each.name for each in own if each.compare))
        cls._form = (
            f"{cls.__name__}({', '.join(f'{each.name}=%({each.name})r' for each in own if each.repr)})"
        )

    def __init__(self, **given: Any) -> None:
        values = self._usual | given
        if len(values) > len(self._usual) or not self._required.issubset(given):
            wrong = (given.keys() - self._usual.keys()) | (self._required - given.keys())
            raise TypeError(f"{type(self).__name__}: unknown or missing: {', '.join(sorted(wrong))}")
        for name in self._factories:
            if name not in given:
                values[name] = self._factories[name]()
        object.__setattr__(self, "__dict__", values)

    def __eq__(self, other: object) -> bool:
        if other.__class__ is not self.__class__:
            return NotImplemented
        return self is other or bool(self._compared(self) == self._compared(other))

    def __hash__(self) -> int:
        return hash(self._compared(self))

    def __repr__(self) -> str:
        return self._form % self.__dict__

    def _refuse(self, name: str, *_: object) -> NoReturn:
        raise FrozenInstanceError(f"cannot change {name!r}")

    __setattr__ = __delattr__ = _refuse
