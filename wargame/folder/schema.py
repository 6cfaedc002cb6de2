"""The JSON Schema of game.toml, from the same type hints that load it."""

import ast
import inspect
import json
import textwrap
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, get_args, get_origin

from wargame.folder.manifest import FolderSettings, top_level
from wargame.folder.settings import Setting, alternatives, settings_of
from wargame.game import FORMAT, Game

Schema = dict[str, Any]

_LENGTH = {"type": ["number", "string"], "examples": ["19mm", "5/8in"]}
_KINDS: dict[str, Schema] = {
    "colour": {"type": "string", "format": "color", "examples": ["#b3352c"]},
    "length": _LENGTH,
    "margin": _LENGTH,
    "offset": _LENGTH,
    "count": {"type": "integer", "minimum": 1},
    "pieces": {"type": "string", "title": "Words that pick counters"},
    "places": {"type": "string", "title": "Words that pick places"},
    "spans": {"type": ["string", "integer"], "examples": ["3-5", "6+"]},
    "file": {"type": "string", "title": "A file in the game's folder"},
    "value": {"type": "string", "title": "A name listed under [values]"},
}
_SCALARS: dict[Any, Schema] = {
    Any: {},
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    Fraction: {"type": ["number", "string"], "examples": [2, "1/2"]},
}


def schema() -> Schema:
    """No nested setting is required, since a game that extends another gives only what it changes."""
    top = top_level()
    table = _table(top, Game, FolderSettings)
    table["properties"]["format"] |= {"minimum": 1, "maximum": FORMAT}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A Hexwright game",
        **table,
        "required": ["format"],
        "if": {"not": {"required": ["extends"]}},
        "then": {"required": [name for name, setting in top.items() if setting.required]},
    }


def schema_text() -> str:
    return json.dumps(schema(), indent=2)


def _table(settings: Mapping[str, Setting], *shapes: Any) -> Schema:
    notes = {name: note for shape in shapes for name, note in _notes(shape).items()}
    defaults = {field.name: field.default for shape in shapes for field in fields(shape)}
    properties = {}
    for name, setting in settings.items():
        described = {"description": notes[name]} if name in notes else {}
        properties[name] = _of(setting.hint) | described | _default(defaults.get(name, MISSING))
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _default(value: Any) -> Schema:
    if isinstance(value, tuple) and not any(map(is_dataclass, value)):
        return {"default": list(value)}
    if isinstance(value, Fraction):
        return {"default": str(value)}
    return {"default": value} if isinstance(value, str | int | float) else {}


def _of(hint: Any, keyed: bool = False) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    members = alternatives(hint)
    if members != (hint,):
        options = [_of(member, keyed) for member in members if member is not int or Fraction not in members]
        return options[0] if len(options) == 1 else {"anyOf": options}
    if origin is Annotated and arguments[1].startswith("when "):
        return {"type": "string", "title": "A condition", "examples": ["turn(3-5) unit(armour)"]}
    if origin is Annotated:
        return _KINDS.get(arguments[1]) or _of(arguments[0]) | {"title": f"The id of a {arguments[1]}"}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple and arguments[-1] is ...:
        return {"type": "array", "items": _of(arguments[0])}
    if origin is tuple:
        size = len(arguments)
        return {
            "type": "array",
            "items": [_of(item) for item in arguments],
            "minItems": size,
            "maxItems": size,
        }
    if origin in (Mapping, dict):
        return {"type": "object", "additionalProperties": _of(arguments[1], keyed=True)}
    if is_dataclass(hint):
        shape: Any = hint
        settings = {
            name: setting for name, setting in settings_of(shape).items() if name != "id" or not keyed
        }
        summary = _notes(hint).get("")
        return _table(settings, hint) | ({"description": summary} if summary else {})
    return _SCALARS[hint]


def _notes(shape: Any) -> dict[str, str]:
    """The docstring under each field, and under "" the class's own."""
    notes = {
        name: note for base in shape.__bases__ if is_dataclass(base) for name, note in _notes(base).items()
    }
    notes.pop("", None)
    definition = ast.parse(textwrap.dedent(inspect.getsource(shape))).body[0]
    assert isinstance(definition, ast.ClassDef)
    for before, node in pairwise((None, *definition.body)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            name = ast.unparse(before.target) if isinstance(before, ast.AnnAssign) else ""
            notes[name] = " ".join(str(node.value.value).split())
    return notes
