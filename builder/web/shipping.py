"""What the browser's Python is given: the referee's source, and one game."""

import io
import os
import pickle
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

from wargame.game import Game
from wargame.values import Source

ROOT = Path(__file__).parents[2]
SHIPPED = (
    ("wargame", ".py"),
    ("vassal_io", ".py"),
    ("adjudicator", ".py"),
    ("adjudicator/report/page_parts", ""),
    ("builder/conventions", ".py"),
    *((f"builder/{name}.py", "") for name in ("__init__", "module/designs", "module/saves", "module/table")),
    *((f"builder/web/{name}.py", "") for name in ("__init__", "packing", "pictures")),
)
"""Files, and folders with how their files' names end. What the page imports must use the standard library alone."""
RULESETS = "hexwright.rulesets"


def sources(game: Game) -> dict[str, str]:
    """Each file's text, by its path."""
    files = {name: Path(path).read_text("utf-8") for name, path in _own_files(game).items()}
    # Not the package's own, which would bring in the art.
    return {"builder/module/__init__.py": ""} | files | _added_files(game)


def stamp(game: Game) -> str:
    """Changes whenever the `sources` do, and is quicker to get."""
    files = {name: Path(path).stat() for name, path in _own_files(game).items()}
    return repr(
        ([(name, file.st_size, file.st_mtime_ns) for name, file in files.items()], _added_files(game))
    )


def _own_files(game: Game) -> dict[str, str]:
    """Of the games' own rules only this game's are needed."""
    own = game.rules.ruleset.replace("-", "_")
    found = {}
    for name in sorted(name for start, ending in SHIPPED for name in _files_under(start, ending)):
        parts = name.split("/")
        if not (parts[:2] == ["adjudicator", "games"] and len(parts) > 3 and parts[2] != own):
            found[name] = f"{ROOT}/{name}"
    return found


def _files_under(name: str, ending: str) -> Iterator[str]:
    if name.endswith(".py"):
        yield name
        return
    for entry in list(os.scandir(f"{ROOT}/{name}")):
        if entry.name.startswith((".", "__pycache__")):
            continue
        if entry.is_dir():
            yield from _files_under(f"{name}/{entry.name}", ending)
        elif entry.name.endswith(ending):
            yield f"{name}/{entry.name}"


def _added_files(game: Game) -> dict[str, str]:
    name = game.rules.ruleset
    bundled = ROOT / "adjudicator" / "games" / name.replace("-", "_")
    is_ours = (
        not name or (bundled / "__init__.py").is_file() or bundled.with_name(f"{bundled.name}.py").is_file()
    )
    return {} if is_ours else dict(_installed_ruleset(name))


def _installed_ruleset(name: str) -> Iterator[tuple[str, str]]:
    """Another package's rules, with the entry point by which the referee finds them."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=RULESETS, name=name):
        top = entry.module.partition(".")[0]
        yield f"{top}-0.dist-info/METADATA", f"Name: {top}\nVersion: 0\n"
        yield f"{top}-0.dist-info/entry_points.txt", f"[{RULESETS}]\n{entry.name} = {entry.value}\n"
        if spec := find_spec(top):
            for folder in map(Path, spec.submodule_search_locations or ()):
                for path in sorted(folder.rglob("*.py")):
                    yield f"{top}/{path.relative_to(folder).as_posix()}", path.read_text("utf-8")
            if spec.origin and not spec.submodule_search_locations:
                yield f"{top}.py", Path(spec.origin).read_text("utf-8")


def pickled(game: Game) -> bytes:
    """The game as it was read, since a browser has nothing to read workbooks with. Only its own page loads it."""
    buffer = io.BytesIO()
    _Portable(buffer, protocol=5).dump(replace(game, folders=()))
    return buffer.getvalue()


class _Portable(pickle.Pickler):
    """Leaves out the designer's folders, and whatever has been cached along the way."""

    def reducer_override(self, value: Any) -> Any:
        shape = value.__class__
        if shape is Source:
            return Source, (_file_name(value.file), value.row)
        if (names := _field_names(shape)) and (held := getattr(value, "__dict__", None)):
            kept = held if len(held) == len(names) else {name: held[name] for name in held if name in names}
            return object.__new__, (shape,), kept
        return NotImplemented


@cache
def _file_name(path: str) -> str:
    return PurePath(path).name


@cache
def _field_names(shape: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(shape)) if is_dataclass(shape) else ()
