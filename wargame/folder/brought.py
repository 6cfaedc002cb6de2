"""The settings that a bundled ruleset brings with it. They lie beneath those of any folder that names it.

So a rule can move from Python into data, and a copy of the game that was stored before the move keeps it.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from wargame.folder.document import Key
from wargame.folder.locate import SHIPPED, bundled
from wargame.rules import Rules

OFF_IF_LEFT_OUT = frozenset(field.name for field in fields(Rules) if field.default is None)


def brought_to(settings: dict[str, Any]) -> dict[str, Any]:
    rules = settings.get("rules")
    if not isinstance(rules, dict) or str(rules.get("ruleset")) not in bundled():
        return {}
    path = SHIPPED / "rulesets" / f"{rules['ruleset']}.toml"
    if not path.is_file():
        return {}
    tables = tomllib.loads(path.read_text(encoding="utf-8"))["rules"]
    # A rule that the folder has turned off stays off.
    wanted = {name: table for name, table in tables.items() if name in rules or name not in OFF_IF_LEFT_OUT}
    special = rules.get("special")
    return {"rules": _filled(wanted, special if isinstance(special, dict) else {})}


def _filled(table: dict[str, Any], special: dict[str, Any]) -> dict[str, Any]:
    """With the folder's own figure in place of each `{ special = "name" }`."""
    found = {}
    for name, value in table.items():
        if not isinstance(value, dict):
            found[name] = value
        elif "special" not in value:
            found[name] = _filled(value, special)
        elif value["special"] in special:
            found[name] = special[value["special"]]
    return found


def keys_besides(brought: dict[str, Any], own: dict[str, Any]) -> Iterator[Key]:
    """Each setting, or whole table, that is only brought."""
    for name, value in brought.items():
        if name not in own:
            yield (name,)
        elif isinstance(value, dict) and isinstance(own[name], dict):
            yield from ((name, *key) for key in keys_besides(value, own[name]))
