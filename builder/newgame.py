"""The first files of a new game folder."""

import json
import os
from pathlib import Path

from builder.newfolder import drafted
from wargame import bundled_games, load_game
from wargame.files import is_device, typed
from wargame.folder.locate import SETTINGS, bundled, id_from, locate
from wargame.folder.schema import schema_text
from wargame.folder.tables.tablefile import table_bytes
from wargame.game import FORMAT

STARTER = Path(__file__).parent / "starter"
SCHEMA = "game.schema.json"
CORRECTIONS = """\
#:schema ./{schema}
# Corrections to another game. A setting given here replaces that game's.
# In a table, name a row and fill in only the cells to change; `remove` = yes takes the row out.

format = {format}
extends = {extends}
"""


def start_game(folder: Path) -> None:
    paths = sorted(path for path in STARTER.rglob("*") if path.is_file())
    files = {path.relative_to(STARTER).as_posix(): path.read_bytes() for path in paths}
    id_ = id_from(folder)
    # A log names its game by id, and would be refereed as the bundled one.
    id_ = f"my-{id_}" if id_ in bundled_games() or is_device(id_) else id_
    files[SETTINGS] = files[SETTINGS].replace(b'"marmalade-war"', f'"{id_}"'.encode(), 1)
    _write(folder, files)


def start_corrections(folder: Path, base: str) -> None:
    game, source = load_game(base), locate(base)
    if bundled().get(base) != source:
        try:
            base = Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
        except ValueError:  # On another drive.
            base = source.resolve().as_posix()
    values = dict.fromkeys(name for counter in game.counters.values() for name in counter.front.values)
    headings = {
        "hexes": ("hex", "terrain", "name", "regions"),
        "hexsides": ("hex", "neighbour", "terrain"),
        "routes": ("route", "name", "hexes"),
        "counters": ("id", *values, *(f"back {name}" for name in values)),
        "setup": ("scenario", "counter", "where", "turn"),
    }
    files = {f"{table}.csv": table_bytes((*columns, "remove"), ()) for table, columns in headings.items()}
    settings = CORRECTIONS.format(
        schema=SCHEMA, format=FORMAT, extends=json.dumps(typed(base), ensure_ascii=False)
    )
    _write(folder, files | {SETTINGS: settings.encode()})


def _write(folder: Path, files: dict[str, bytes]) -> None:
    with drafted(folder) as draft:
        for name, data in (files | {SCHEMA: f"{schema_text()}\n".encode()}).items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(data)
