"""Finding a game's folder from what a user typed."""

from os import PathLike, fspath
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.faults import did_you_mean

SETTINGS = "game.toml"
SHIPPED = Path(__file__).resolve().parents[2] / "source_data"


def bundled() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(SHIPPED.glob(f"*/{SETTINGS}"))}


def locate(game: str | PathLike[str], beside: Path | None = None) -> Path:
    """A bare bundled name always means the bundled game; `./visegrad` is a folder of that name."""
    games = bundled()
    if isinstance(game, str) and game in games:
        return games[game]
    path = beside / game if beside else Path(game)
    if path.name == SETTINGS and path.is_file():
        return path.parent
    if (path / SETTINGS).is_file():
        return path
    if (path / f"{SETTINGS}.txt").is_file():
        raise InputError(f"{path / SETTINGS}.txt: your editor added .txt to the name. Rename it {SETTINGS}.")
    if path.is_dir():
        raise InputError(f"{path}: this folder has no {SETTINGS}. `hexwright new` starts a game.")
    if path.exists():
        raise InputError(f"{path}: a game is a folder with a {SETTINGS} in it, and this is a file.")
    hint = did_you_mean(fspath(game), games)
    raise InputError(f"{fspath(game)}: there is no such folder, and no bundled game of that name. {hint}")
