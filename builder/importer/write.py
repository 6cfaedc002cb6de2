"""Writing an imported game's folder."""

from collections.abc import Callable
from pathlib import Path

from builder.importer.imported import Import
from builder.importer.settings import settings_of
from builder.importer.tables import tables_of
from builder.newfolder import drafted, require_unused
from vassal_io import limits
from vassal_io.module import Module
from wargame import load_game
from wargame.errors import InputError

PICTURE_BYTES = 2048 * limits.MEGABYTE


def import_module(path: Path, folder: Path, warn: Callable[[str], None]) -> Import:
    require_unused(folder)
    imported = Import(Module(path), warn)
    files = tables_of(imported) | {"game.toml": settings_of(imported)}
    with drafted(folder) as draft:
        for name, content in files.items():
            (draft / name).write_bytes(content)
        _copy_pictures(imported, draft)
        try:
            load_game(draft)
        except InputError as error:
            raise InputError(f"{path}: does not make a game that loads. {error}") from error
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
