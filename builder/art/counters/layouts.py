"""Counter layouts: where the symbol and each piece of text go."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, get_args

from builder.art.advice import advice
from builder.art.colour import colour
from builder.art.counters.pictograms import Box
from builder.art.font import Weight
from builder.art.lettering import Anchor
from wargame.errors import InputError
from wargame.record import record

FIELD = re.compile(r"\{([^{}]+)\}")
_BLANKS = re.compile(r"^(?:\0[-–/· ]?)+|[-–/· ]?(?:\(\0\)|\[\0\]|\0)")
TEXT_FIELDS = ("label", "LABEL", "name", "formation", "class", "nation", "setup")
VALUE_FIELDS = ("values", "value4", "value5", "value6")
"""The values in the order of `[values]`, for layouts that do not name them."""

_CHOICES = {
    "badge": ("", "box", "circle", "hexagon", "band", "plate", "ring", "rules"),
    "anchor": get_args(Anchor),
    "weight": get_args(Weight),
}
_SYMBOL_KEYS = ("x", "y", "width", "height")


@record
class Slot:
    text: str = ""
    x: float = 50
    y: float = 50
    width: float = 86
    size: float = 15
    height: float = 0
    """Room for more than one line."""
    weight: Weight = "bold"
    font: str = ""
    anchor: Anchor = "middle"
    colour: str = ""
    badge: str = ""
    fill: str = ""
    when: str = ""
    """A selector of the counters that show it."""


@record
class Layout:
    symbol: Box
    slots: Mapping[str, Slot]

    @cached_property
    def values(self) -> set[str]:
        """The values that it prints by name."""
        named = {name for slot in self.slots.values() for name in FIELD.findall(slot.text)}
        return named - {*TEXT_FIELDS, *VALUE_FIELDS}


@cache
def built_in() -> dict[str, Layout]:
    source = files(__package__).joinpath("layouts.toml").read_text(encoding="utf-8")
    layouts: dict[str, Layout] = {}
    for name, table in tomllib.loads(source).items():
        layouts[name] = _read(
            table, layouts.get(table.get("like"), Layout(symbol=Box(0, 0, 0, 0), slots={})), name
        )
    return layouts


def read_layouts(tables: Mapping[str, Mapping[str, Any]]) -> dict[str, Layout]:
    """Ours and a game's own. One may be `like` any that comes before it."""
    layouts = dict(built_in())
    for name, table in tables.items():
        where = f"game.toml: [print.layouts.{name}]"
        like = str(table.get("like", name if name in layouts else "unit"))
        if like not in layouts:
            raise InputError(f"{where}: unknown layout '{like}'; {advice(like, layouts)}")
        layouts[name] = _read(table, layouts[like], where)
    return layouts


def _read(table: Mapping[str, Any], base: Layout, where: str) -> Layout:
    symbol, slots = base.symbol, dict(base.slots)
    for key, given in table.items():
        name = "centre" if key == "center" else key.replace("-", "_")
        if name == "like":
            continue
        settings = {"text": given} if isinstance(given, str) else given
        if not isinstance(settings, Mapping):
            raise InputError(f'{where}: {key} must be text such as "{{label}}", or a table')
        if name == "symbol":
            symbol = symbol._replace(**_checked(settings, _SYMBOL_KEYS, f"{where} symbol"))
            continue
        if name not in slots and not {"x", "y"} <= settings.keys():
            hint = advice(name, slots)
            raise InputError(f"{where}: unknown slot '{key}' (one of your own needs x and y); {hint}")
        keys = tuple(field.name for field in fields(Slot))
        slots[name] = replace(slots.get(name, Slot()), **_checked(settings, keys, f"{where} {key}"))
    return Layout(symbol=symbol, slots=slots)


def _checked(settings: Mapping[str, Any], keys: tuple[str, ...], where: str) -> dict[str, Any]:
    checked = {}
    for given, value in settings.items():
        key = "colour" if given == "color" else given
        if key not in keys:
            raise InputError(f"{where}: unknown setting '{key}'; {advice(key, keys)}")
        if key in (*_SYMBOL_KEYS, "size"):
            least = 1 if key in ("size", "width") else 0
            if not isinstance(value, int | float) or not least <= value <= 100:
                raise InputError(f"{where}: {key} must be from {least} to 100 hundredths of the counter")
        elif not isinstance(value, str):
            raise InputError(f"{where}: {key} must be text in quotes")
        elif key in _CHOICES and value not in _CHOICES[key]:
            raise InputError(
                f"{where}: unknown {key} '{value}'; use {', '.join(filter(None, _CHOICES[key]))}"
            )
        elif key in ("colour", "fill") and value and value != "formation":
            value = colour(value, where)
        checked[key] = value
    return checked


def filled(template: str, words: Mapping[str, str]) -> str:
    """A slot's text. A field that is blank takes the dash or slash beside it away too."""
    parts = list(_parts(template))
    if not any(map(words.get, parts[1::2])):
        return "" if parts[1:] else template
    parts[1::2] = [words.get(name) or "\0" for name in parts[1::2]]
    text = "".join(parts)
    return _BLANKS.sub("", text) if "\0" in text else text


@cache
def _parts(template: str) -> tuple[str, ...]:
    """Plain text and fields' names, by turns."""
    return tuple(FIELD.split(template))
