"""A hash that changes when a ruling might, and not when only the look or the wording does."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

from wargame.places import Place

# fmt: off
LOOKS = frozenset((
    "title", "subtitle", "edition", "credits", "printing", "name", "note", "text", "description", "rule",
    "numbers", "not_checked", "segment", "key", "colour", "ink", "symbol_colour", "label", "labels", "layout",
    "image", "style", "artwork", "scale", "north", "reconstructed", "binding",
))
# fmt: on


def fingerprint(game: object) -> str:
    from hashlib import sha256

    return sha256(_spelt(game).encode()).hexdigest()[:12]


@cache
def _counted(shape: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (field.name, field.default if field.default_factory is MISSING else field.default_factory())
        for field in sorted(fields(shape), key=lambda field: field.name)
        if field.compare and field.name not in LOOKS
    )


def _spelt(value: Any) -> str:
    if isinstance(value, str):
        return repr(value)
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, Place):
        return value.id
    if isinstance(value, tuple | list):
        return f"[{','.join(map(_spelt, value))}]"
    if is_dataclass(value):
        # Defaults are left out, so a release that adds a setting keeps every game's fingerprint.
        given = [
            f"{name}={_part(name, item)}"
            for name, usual in _counted(value.__class__)
            if (item := getattr(value, name)) != usual
        ]
        return f"({','.join(given)})"
    if isinstance(value, Mapping):
        return f"{{{','.join(sorted(f'{key}:{_spelt(item)}' for key, item in value.items()))}}}"
    return str(value)


def _part(name: str, value: Any) -> str:
    """Phases mean something by their order; the rows of routes and set-ups do not."""
    if name == "phases":
        return _spelt(list(value.values()))
    if name in ("routes", "placements") and isinstance(value, tuple):
        return ",".join(sorted(map(_spelt, value)))
    return _spelt(value)
