"""Finding a game's folder from what a user typed."""

import re
from os import PathLike, fspath
from pathlib import Path

from wargame import files
from wargame.errors import InputError
from wargame.folder.faults import did_you_mean

SETTINGS = "game.toml"
SHIPPED = Path(__file__).resolve().parents[2] / "source_data"


def bundled() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(SHIPPED.glob(f"*/{SETTINGS}"))}


def id_from(folder: Path) -> str:
    """The id of a game that gives none."""
    return re.sub(r"\W+", "-", files.typed(folder.resolve().name).lower())[:60].strip("-") or "game"


def locate(game: str | PathLike[str], beside: Path | None = None) -> Path:
    """A game folder, or failing that the bundled game of that name."""
    path = files.find(beside, fspath(game)) if beside else Path(game)
    if path.name.lower() == SETTINGS and path.is_file():
        return path.parent
    if files.find(path, SETTINGS).is_file():
        return path
    games = bundled()
    if fspath(game) in games:
        return games[fspath(game)]
    if (path / f"{SETTINGS}.txt").is_file():
        raise InputError(f"{path / SETTINGS}.txt: your editor added .txt to the name. Rename it {SETTINGS}.")
    if path.is_dir():
        raise InputError(f"{path}: this folder has no {SETTINGS}. `hexwright new` starts a game.")
    if path.exists():
        raise InputError(f"{path}: a game is a folder with a {SETTINGS} in it, and this is a file.")
    hint = did_you_mean(fspath(game), games)
    if not beside and Path(SETTINGS).is_file() and Path.cwd().name == path.name:
        hint = "You are inside it: write a full stop (.) in place of its name."
    raise InputError(f"{fspath(game)}: there is no such folder, and no bundled game of that name. {hint}")
