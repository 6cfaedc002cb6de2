"""Reading what a survey needs from a game folder: its settings, its boards and its terrain key."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from builder.survey.geography import hint
from builder.survey.settings import Settings
from builder.survey.sheet import Key
from wargame.errors import InputError
from wargame.folder.faults import Fault, FaultyGame
from wargame.folder.load import load_boards
from wargame.folder.manifest import ValueColumns
from wargame.folder.parts.key import read_regions, read_terrain
from wargame.folder.settings import Converter
from wargame.folder.stack import Stack
from wargame.places import Board
from wargame.text import read_text
from wargame.values import Source

SETTINGS = "survey.toml"


@dataclass(frozen=True)
class Plan:
    path: Path
    key: Key
    boards: dict[str, Board]
    settings: dict[str, Settings]
    """By board."""


def read_plan(folder: Path) -> Plan:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(
            f"{path}: there is no such file. Two lines make a start:\n"
            "    bounds = [18.5, 48.6, 21.5, 50.3]  # west, south, east, north\n"
            "    hex_km = 10"
        )
    try:
        shared = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        advice = "Text, and a name with spaces or accents, goes in straight quotes."
        raise InputError(f"{path}: {error}. {advice}") from None
    boards = load_boards(folder)
    if not boards:
        raise InputError(f"{folder / 'game.toml'}: there is no board to survey. Add [boards.map].")
    tables = shared.pop("boards", None)
    if tables is not None and not (
        isinstance(tables, dict) and all(isinstance(t, dict) for t in tables.values())
    ):
        raise InputError(f"{path}: each board's settings go under a heading of their own, like [boards.map].")
    first = next((board.id for board in boards.values() if board.grid), next(iter(boards)))
    faults: dict[Fault, None] = {}
    settings = {}
    for id_, own in (tables or {first: {}}).items():
        if id_ not in boards:
            raise InputError(f"{path}: game.toml has no board '{id_}'.{hint(id_, list(boards))}")
        settings[id_] = _settings(path, id_, shared, own, faults)
    if faults:
        raise FaultyGame(faults)
    return Plan(path, _key(folder), boards, settings)


def _settings(
    path: Path, board: str, shared: dict[str, Any], own: dict[str, Any], faults: dict[Fault, None]
) -> Any:
    def complain(key: tuple[str, ...], message: str) -> None:
        where = ("boards", board, *key) if key and key[0] in own else key
        faults[Fault(Source(str(path)), ".".join(where), message)] = None

    return Converter(complain).convert(Settings, shared | own, ())


def _key(folder: Path) -> Key:
    stack = Stack(folder)
    values = Converter(stack.complain).convert(ValueColumns, stack.settings.get("values", {}), ("values",))
    key = Key(
        read_terrain(stack, values if isinstance(values, ValueColumns) else ValueColumns()),
        read_regions(stack),
    )
    if errors := [fault for fault in stack.faults if fault.severity == "error"]:
        raise FaultyGame(errors)
    return key
