"""A hash that changes when a ruling might, and not when only the look or the wording does."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from operator import attrgetter
from typing import Any

from wargame.places import Place

# fmt: off
LOOKS = frozenset((
    "title", "subtitle", "edition", "credits", "printing", "name", "note", "text", "description", "rule",
    "numbers", "not_checked", "segment", "key", "colour", "ink", "symbol_colour", "label", "labels", "layout",
    "image", "style", "artwork", "scale", "north", "reconstructed", "binding", "sheet", "decks", "cards",
    "chores", "confirm",
))
# fmt: on


def fingerprint(game: object) -> str:
    from hashlib import sha256

    return sha256(_spelt(game).encode()).hexdigest()[:12]


def without(settings: Any, key: tuple[str, ...]) -> Any:
    """As if a setting had not been given."""
    name, rest = key[0], key[1:]
    if isinstance(settings, Mapping):
        if rest and name in settings:
            return {**settings, name: without(settings[name], rest)}
        return {id_: each for id_, each in settings.items() if id_ != name}
    if not is_dataclass(settings) or isinstance(settings, type):
        return settings
    usual = _default(next(field for field in fields(settings) if field.name == name))
    return replace(settings, **{name: without(getattr(settings, name), rest) if rest else usual})


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


class _Spellers(dict[type, Callable[[Any], str]]):
    def __missing__(self, shape: type) -> Callable[[Any], str]:
        return self.setdefault(shape, _speller(shape))


_SPELLERS = _Spellers()


def _spelt(value: Any) -> str:
    return _SPELLERS[value.__class__](value)


def _speller(shape: Any) -> Callable[[Any], str]:
    if issubclass(shape, str):
        return repr
    if issubclass(shape, Place):
        return attrgetter("id")
    if issubclass(shape, tuple | list):
        return _in_order
    if issubclass(shape, Mapping):
        return _by_key
    return _fields_speller(shape) if is_dataclass(shape) else str


def _fields_speller(shape: Any) -> Callable[[Any], str]:
    counted = [
        (field.name, _default(field), _ORDERS.get(field.name))
        for field in sorted(fields(shape), key=attrgetter("name"))
        if field.compare and field.name not in LOOKS
    ]

    def spelt(value: Any) -> str:
        # Defaults are left out, so a release that adds a setting keeps every game's fingerprint.
        given = [
            f"{name}={(spell or _SPELLERS[item.__class__])(item)}"
            for name, usual, spell in counted
            if (item := getattr(value, name)) is not usual and item != usual
        ]
        return f"({','.join(given)})"

    return spelt


def _in_order(items: Iterable[Any]) -> str:
    return f"[{','.join(map(_spelt, items))}]"


def _in_any_order(items: Iterable[Any]) -> str:
    return ",".join(sorted(map(_spelt, items)))


def _by_key(items: Mapping[Any, Any]) -> str:
    return (
        f"{{{','.join(sorted([f'{key}:{_SPELLERS[item.__class__](item)}' for key, item in items.items()]))}}}"
    )


def _as_written(items: Any) -> str:
    return _in_order(items.values() if isinstance(items, Mapping) else items)


_ORDERS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("phases", "kinds", "levels", "modifiers", "modes"), _as_written),
    "routes": _in_any_order,
    "placements": _in_any_order,
}
"""Phases and the like mean something by their order; the rows of routes and set-ups do not."""
