"""The pictures and documents that a game's data names."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath

from wargame import files
from wargame.folder.faults import quoted
from wargame.folder.lookup import Names


class Attachments:
    """Calling it gives a file's name with forward slashes, or raises ValueError."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._beside: dict[PurePosixPath, Names] = {}

    def __call__(self, text: str) -> str:
        if "\t" in text or "\n" in text:
            raise ValueError("In double quotes, \\t is a tab and \\n a new line. Write / in file names.")
        name = PurePosixPath(text.replace("\\", "/"))
        # A game from a stranger must not print the user's own files.
        if name.is_absolute() or PureWindowsPath(text).drive or ".." in name.parts:
            raise ValueError(f"{quoted(text)} is outside the game's folder. Copy the file into the folder.")
        for folder in self._folders:
            if os.path.isfile(path := files.find(folder, text)):  # noqa: PTH113, which raises on a long name
                if not path.resolve().is_relative_to(folder.resolve()):
                    raise ValueError(f"{quoted(text)} links to a file outside the game's folder. Copy it in.")
                return str(name)
        raise ValueError(self._near(name.parent).unknown(str(name)))

    def _near(self, parent: PurePosixPath) -> Names:
        if parent not in self._beside:
            places = filter(os.path.isdir, (files.find(folder, str(parent)) for folder in self._folders))
            found = (str(parent / files.typed(path.name)) for place in places for path in place.glob("*.*"))
            self._beside[parent] = Names("file", sorted(found))
        return self._beside[parent]
