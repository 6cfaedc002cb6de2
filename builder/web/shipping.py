"""What the browser's Python is given: the referee's source, and one game."""

import io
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
    "wargame/**/*.py",
    "vassal_io/**/*.py",
    "adjudicator/**/*.py",
    "adjudicator/report/page_parts/**/*.*",
    "builder/__init__.py",
    "builder/conventions/*.py",
    *(f"builder/module/{name}.py" for name in ("designs", "saves", "table")),
    "builder/web/__init__.py",
    "builder/web/packing.py",
    "builder/web/pictures.py",
)
"""What the page imports must use the standard library alone."""
RULESETS = "hexwright.rulesets"


def sources(game: Game) -> dict[str, str]:
    """Each file's text, by its path. Of the games' own rules only this game's are needed."""
    own = game.rules.ruleset.replace("-", "_")
    # Not the package's own, which would bring in the art.
    files = {"builder/module/__init__.py": ""}
    found = {path.parts[len(ROOT.parts) :]: path for pattern in SHIPPED for path in ROOT.glob(pattern)}
    for parts, path in sorted(found.items()):
        of_another_game = parts[:2] == ("adjudicator", "games") and len(parts) > 3 and parts[2] != own
        if not of_another_game and not path.name.startswith("."):
            files["/".join(parts)] = path.read_text("utf-8")
    if own and not any(
        name.startswith((f"adjudicator/games/{own}/", f"adjudicator/games/{own}.")) for name in files
    ):
        files |= dict(_installed_ruleset(game.rules.ruleset))
    return files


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
        if isinstance(value, Source):
            return Source, (_file_name(value.file), value.row)
        if (names := _field_names(value.__class__)) and hasattr(value, "__dict__"):
            return object.__new__, (type(value),), {name: getattr(value, name) for name in names}
        return NotImplemented


@cache
def _file_name(path: str) -> str:
    return PurePath(path).name


@cache
def _field_names(shape: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(shape)) if is_dataclass(shape) else ()
