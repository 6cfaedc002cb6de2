"""Writing an imported game: the whole folder, or nothing."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from builder.importer.imported import Import
from builder.importer.settings import settings_of
from builder.importer.tables import tables_of
from vassal_io import limits
from vassal_io.module import Module
from wargame import load_game
from wargame.errors import InputError

PICTURE_BYTES = 2048 * limits.MEGABYTE


def import_module(path: Path, folder: Path, warn: Callable[[str], None]) -> Import:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: is there already. Name a new or empty folder, so that nothing is lost.")
    imported = Import(Module(path), warn)
    files = tables_of(imported) | {"game.toml": settings_of(imported)}
    folder = folder.resolve()
    draft = folder.with_name(f".{folder.name}.{os.getpid()}.part")
    draft.mkdir(parents=True)
    try:
        for name, content in files.items():
            (draft / name).write_bytes(content)
        _copy_pictures(imported, draft)
        try:
            load_game(draft)
        except InputError as error:
            raise InputError(f"{path}: does not make a game that loads. {error}") from error
        if folder.exists():
            # It may be the working directory, which must stay where it is.
            for entry in list(draft.iterdir()):
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return imported


def _copy_pictures(imported: Import, folder: Path) -> None:
    with imported.module.archive() as archive:
        if sum(map(archive.size, imported.pictures)) > PICTURE_BYTES:
            most = PICTURE_BYTES // limits.MEGABYTE
            raise InputError(
                f"{imported.module.path}: its pictures come to more than the limit of {most:,} MB."
            )
        for entry, name in imported.pictures.items():
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("wb") as file:
                file.writelines(archive.chunks(entry, limits.ENTRY_BYTES))
