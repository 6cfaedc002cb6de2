"""Making a game's folder: the whole of it or nothing, and never over anything."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from wargame.errors import InputError
from wargame.folder.locate import SETTINGS
from wargame.saving import clear_drafts, save


def require_unused(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and all(map(_is_nothing, folder.iterdir()))):
        raise InputError(f"{folder}: something is there already. Name a new or empty folder.")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A temporary folder to write in. Its files become `folder`'s if all goes well."""
    require_unused(folder)
    with TemporaryDirectory(prefix="hexwright-", ignore_cleanup_errors=True) as draft:
        yield Path(draft)
        drafts = sorted(path for path in Path(draft).rglob("*") if path.is_file())
        # Without its settings a folder is no game, so half of one is never taken for the whole.
        drafts.sort(key=lambda path: path.name == SETTINGS)
        _fill(folder, {folder / path.relative_to(draft): path for path in drafts})


def _fill(folder: Path, files: dict[Path, Path]) -> None:
    require_unused(folder)
    missing = sorted({parent for path in files for parent in path.parents if not parent.exists()})
    for parent in {path.parent for path in files}:
        clear_drafts(parent, older_than=0)
    try:
        for parent in missing:
            parent.mkdir(exist_ok=True)
        save(files)
    except BaseException:
        for parent in reversed(missing):
            with suppress(OSError):
                parent.rmdir()
        raise


def as_argument(path: Path) -> str:
    """As it is typed in a command."""
    return str(path) if all(letter.isalnum() or letter in "-_.:/\\" for letter in str(path)) else f'"{path}"'


def _is_nothing(path: Path) -> bool:
    """Hidden, or a folder of nothing else, as a killed run may leave."""
    if path.name.startswith(".") or path.name.lower() in ("desktop.ini", "thumbs.db"):
        return True
    return path.is_dir() and not path.is_symlink() and all(map(_is_nothing, path.iterdir()))
