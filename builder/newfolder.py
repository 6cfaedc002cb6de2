"""Making a game's folder: the whole of it or nothing, and never over anything."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wargame.errors import InputError
from wargame.folder.locate import SETTINGS


def require_unused(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and all(map(_is_hidden, folder.iterdir()))):
        raise InputError(f"{folder}: something is there already. Name a new or empty folder.")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. Its files become `folder`'s if all goes well."""
    require_unused(folder)
    is_new = not folder.exists()
    # Inside and not beside, since the folder may be a drive's root, or all that the user may write in.
    draft = folder / f".hexwright-{os.getpid()}.part"
    try:
        draft.mkdir(parents=True)
        yield draft
        # Without its settings a folder is no game, so half of one is never taken for the whole.
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == SETTINGS):
            entry.rename(folder / entry.name)
    except OSError as error:
        error.filename = str(error.filename or folder).replace(str(draft), str(folder))
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def as_argument(path: Path) -> str:
    """As it is typed in a command."""
    return str(path) if all(letter.isalnum() or letter in "-_.:/\\" for letter in str(path)) else f'"{path}"'


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name.lower() in ("desktop.ini", "thumbs.db")
