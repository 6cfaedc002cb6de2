"""Writing an imported game's folder."""

from collections.abc import Callable, Mapping
from pathlib import Path

from builder.importer.imported import Import
from builder.importer.pictures import Pictures
from builder.importer.settings import settings_of
from builder.importer.tables import tables_of
from builder.newfolder import drafted
from vassal_io.module import Module
from wargame import load_game
from wargame.errors import InputError


def import_module(
    path: Path,
    folder: Path,
    progress: Callable[[str], None] = lambda step: None,
    printed: Mapping[str, str] | None = None,
) -> Import:
    """`printed` has the true names of a few hexes, by the names that an import without it gives them."""
    with drafted(folder) as draft:
        module = Module(path)
        with module.archive() as archive:
            imported = Import(module, Pictures(module, archive, draft), printed or {}, progress)
        progress("Writing the tables")
        for name, content in (tables_of(imported) | {"game.toml": settings_of(imported)}).items():
            (draft / name).write_bytes(content)
        try:
            load_game(draft)
        except InputError as error:
            raise InputError(f"{path}: does not make a game that loads. {error}") from error
    return imported
