"""Settings become the model's dataclasses, field by field, as their type hints say."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from wargame.folder import cells
from wargame.folder.document import Key
from wargame.folder.faults import did_you_mean, quoted

SPELLINGS: dict[str, Callable[[str], Any]] = {
    "colour": cells.colour,
    "length": cells.length,
    "margin": cells.margin,
    "offset": cells.offset,
    "count": cells.count,
}
NOT_SETTINGS = ("source", "placements", "impulse")
"""Fields that the loader fills from elsewhere."""
FAILED: Any = object()


class Setting(NamedTuple):
    hint: Any
    required: bool


class Reference(NamedTuple):
    """A name in the settings, to be checked once the tables are read."""

    kind: str
    text: str
    key: Key


@cache
def settings_of(shape: Any) -> dict[str, Setting]:
    written = any(isinstance(field.type, str) for field in fields(shape))
    hints = get_type_hints(shape, include_extras=True) if written else {}
    return {
        field.name: Setting(
            hints.get(field.name, field.type), field.default is MISSING and field.default_factory is MISSING
        )
        for field in fields(shape)
        if field.name not in NOT_SETTINGS
    }


def alternatives(hint: Any) -> tuple[Any, ...]:
    """The members of a union, but for None, which a setting says by being left out."""
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return tuple(member for member in members if member is not NoneType)


class Converter:
    """Reports every fault that it meets and carries on, leaving a faulty setting at its default."""

    def __init__(self, complain: Callable[[Key, str], None]) -> None:
        self.complain = complain
        self.references: list[Reference] = []

    def convert(self, hint: Any, given: Any, key: Key, id_: str = "") -> Any:
        """The value, or FAILED."""
        try:
            return self._convert(hint, given, key, id_)
        except ValueError as error:
            self.complain(key, str(error))
            return FAILED

    def fill(self, settings: Mapping[str, Setting], given: Any, key: Key) -> dict[str, Any]:
        """The settings that are given and sound."""
        found, meant = {}, ""
        for name, value in _table(given).items():
            if name not in settings:
                hint = did_you_mean(name, settings)
                meant += hint if hint.startswith("Did") else ""
                self.complain((*key, name), f"There is no setting {quoted(name)} here. {hint}".strip())
            elif (converted := self.convert(settings[name].hint, value, (*key, name))) is not FAILED:
                found[name] = converted
        for name, setting in settings.items():
            if setting.required and name not in given and f'"{name}"' not in meant:
                self.complain(key, f'The setting "{name}" is missing.')
        return found

    def _convert(self, hint: Any, given: Any, key: Key, id_: str) -> Any:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint is Any:
            return given
        if origin is Annotated:
            return self._annotated(arguments[0], arguments[1], given, key)
        if origin in (Union, UnionType):
            return self._union(alternatives(hint), given, key, id_)
        if origin is Literal:
            if given not in arguments:
                hint = did_you_mean(str(given), map(str, arguments))
                raise ValueError(f"{quoted(given)} is not one of the choices. {hint}")
            return given
        if origin is tuple:
            return self._tuple(arguments, given, key)
        if origin in (Mapping, dict):
            return self._mapping(arguments[0], arguments[1], given, key)
        if is_dataclass(hint):
            return self._dataclass(hint, given, key, id_)
        # Text pasted from a page has spaces that do not break. A binding must spell a module's names exactly.
        if isinstance(given, str) and key[:1] != ("binding",):
            given = given.replace("\u00a0", " ")
        return _scalar(hint, given)

    def _annotated(self, hint: Any, kind: str, given: Any, key: Key) -> Any:
        if kind in SPELLINGS:
            return given if given == "" and hint is str else SPELLINGS[kind](_scalar(str, given))
        value = self._convert(hint, given, key, "")
        if value and isinstance(value, str):
            self.references.append(Reference(kind, value, key))
        return value

    def _union(self, members: tuple[Any, ...], given: Any, key: Key, id_: str) -> Any:
        if Fraction in members:
            members = (Fraction, *(member for member in members if member not in (int, Fraction)))
        errors = []
        for member in members:
            try:
                return self._convert(member, given, key, id_)
            except ValueError as error:
                errors.append(error)
        raise errors[0]

    def _tuple(self, members: tuple[Any, ...], given: Any, key: Key) -> Any:
        any_length = members[-1] is ...
        if any_length and not isinstance(given, list):
            given = [given]
        if not any_length and (not isinstance(given, list) or len(given) != len(members)):
            raise ValueError(f"This should be a list of {len(members)}, in square brackets.")
        items = [
            self.convert(members[0 if any_length else index], item, (*key, str(index + 1)))
            for index, item in enumerate(given)
        ]
        sound = tuple(item for item in items if item is not FAILED)
        return sound if any_length or len(sound) == len(items) else FAILED

    def _mapping(self, key_hint: Any, hint: Any, given: Any, key: Key) -> dict[Any, Any]:
        pairs = (
            (self.convert(key_hint, name, (*key, name)), self.convert(hint, value, (*key, name), name))
            for name, value in _table(given).items()
        )
        return {name: value for name, value in pairs if name is not FAILED and value is not FAILED}

    def _dataclass(self, shape: Any, given: Any, key: Key, id_: str) -> Any:
        settings, implied = dict(settings_of(shape)), {}
        if id_ and "id" in settings:
            del settings["id"]
            implied["id"] = cells.identifier(id_)
            if "name" in settings:
                implied["name"] = name_from(id_)
                settings["name"] = Setting(str, required=False)
        found = implied | self.fill(settings, given, key)
        if "name" in implied and not found["name"].strip():
            found["name"] = implied["name"]
        if any(setting.required and name not in found for name, setting in settings.items()):
            return FAILED
        return shape(**found)


def name_from(id_: str) -> str:
    """The name of something that was given only an id."""
    return (id_[:1].upper() + id_[1:]).replace("-", " ")


def _table(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError("This should be a table of settings: a [heading] of its own, or { name = ... }.")
    return given


def _scalar(hint: Any, given: Any) -> Any:
    if isinstance(given, list | dict):
        raise ValueError(f"This should be one value, not a {'list' if isinstance(given, list) else 'table'}.")
    if hint is bool:
        return cells.flag(str(given))
    if isinstance(given, bool):
        raise ValueError(
            f"This should be {'text in quotes' if hint is str else 'a number'}, not true or false."
        )
    if hint is str:
        if not str(given).isprintable() and (
            found := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", str(given))
        ):
            raise ValueError(f"The text holds the invisible character U+{ord(found[0]):04X}. Type it again.")
        return str(given)
    if hint is int:
        return cells.whole(str(given))
    if hint is float and isinstance(given, float) and math.isfinite(given):
        return given
    number = cells.number(str(given))
    return float(number) if hint is float else number
