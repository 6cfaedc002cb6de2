"""Adding a scenario and changing its name and length, which game.toml holds."""

from builder.editor.edits.rows import new_id, typed
from builder.editor.edits.setups import scenarios_of
from builder.editor.reading import Reading
from builder.editor.tables.table import Cells
from wargame.errors import InputError

_TURNS = {"first_turn": 1, "last_turn": 0}
"""Each with what a blank means."""


def write(reading: Reading, *, cells: Cells, scenario: str = "", like: str = "") -> str:
    """Without `scenario` it is a new one. That has the rows that serve every scenario, and is otherwise as `like`."""
    known, name = reading.game.scenarios, typed(cells["name"])
    if not name:
        raise InputError("Give it a name.")
    if any(id_ and id_ not in known for id_ in (scenario, like)):
        raise InputError("That scenario is not in the game any more.")
    turns = {key: _turn(cells.get(key, ""), blank, reading) for key, blank in _TURNS.items()}
    if 0 < turns["last_turn"] < turns["first_turn"]:
        raise InputError("Its last turn comes before its first.")
    if not reading.stack.settings.get("scenarios"):
        # The one that a game has without saying so would give way to the first that is declared.
        for id_, standard in known.items():
            reading.settings.table("scenarios", id_)["name"] = standard.name
    id_, old = scenario or new_id(name, known), known.get(scenario)
    for key, value in {"name": name, **turns}.items():
        if value != (getattr(old, key) if old else _TURNS.get(key)):
            reading.settings.table("scenarios", id_)[key] = value
    if like:
        _copy(reading, like, id_)
    return id_


def _copy(reading: Reading, old: str, new: str) -> None:
    for key, value in reading.stack.settings.get("scenarios", {}).get(old, {}).items():
        if key not in ("name", "description", *_TURNS):
            reading.settings.set(("scenarios", new, key), value)
    for row in reading.table("setup"):
        if row["scenario"] and old in scenarios_of(reading, row):
            reading.table("setup").append(row.cells | {"scenario": new}, row.reconstructed)


def _turn(text: str, blank: int, reading: Reading) -> int:
    text, last = text.strip(), reading.game.sequence.turns
    if text and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= last):
        raise InputError(f'"{text}" is not a turn of this game, which has 1 to {last}.')
    return int(text) if text else blank
