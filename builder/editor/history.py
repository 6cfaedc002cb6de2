"""Undo and redo, and a copy of each file as it was before the editor first changed it."""

from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from pathlib import Path

from builder.editor.reading import PRIVATE
from wargame.errors import InputError
from wargame.folder.tables.sheets import WORKBOOKS
from wargame.saving import save

Files = dict[Path, bytes | None]
"""None for a file that is not there."""

MOST_BYTES = 200_000_000


@dataclass
class Step:
    label: str
    before: Files
    after: Files


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._backups = folder / PRIVATE / f"before {datetime.now():%Y-%m-%d %H.%M.%S}"
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def write(self, label: str, files: Files) -> Step:
        step = Step(label, {path: _read(path) for path in files}, files)
        backups: Files = {
            self._backups / path.name: data
            for path, data in step.before.items()
            if data is not None and not self._is_private(path) and not (self._backups / path.name).exists()
        }
        _write(backups | files)
        return step

    def keep(self, step: Step) -> None:
        self.undone.clear()
        self.done.append(step)
        sizes = [sum(len(data or b"") for data in each.after.values()) for each in self.done]
        while len(self.done) > 1 and 2 * sum(sizes) > MOST_BYTES:
            del self.done[0], sizes[0]

    def take_back(self, step: Step) -> None:
        self._apply(step.after, step.before)

    def undo(self) -> Files:
        if not self.done:
            return {}
        self.take_back(self.done[-1])
        self.undone.append(self.done.pop())
        return self.undone[-1].after

    def redo(self) -> Files:
        if not self.undone:
            return {}
        self._apply(self.undone[-1].before, self.undone[-1].after)
        self.done.append(self.undone.pop())
        return self.done[-1].after

    def _apply(self, old: Files, new: Files) -> None:
        _write(
            {
                path: new[path] if self._is_private(path) else _merged(path, old[path], new[path])
                for path in new
            }
        )

    def _is_private(self, path: Path) -> bool:
        return path.is_relative_to(self._folder / PRIVATE)


def _merged(path: Path, old: bytes | None, new: bytes | None) -> bytes | None:
    """The file with the change from old to new, keeping whatever else has been done to it."""
    now = _read(path)
    if now in (old, new):
        return new
    clash = InputError(f"{path.name} has since been changed elsewhere, and this would overwrite that change.")
    if now is None or old is None or new is None or path.suffix.lower() in WORKBOOKS:
        raise clash
    was, wanted, lines = (data.splitlines(keepends=True) for data in (old, new, now))
    kept = SequenceMatcher(None, was, lines, autojunk=False).get_matching_blocks()[:-1]
    for tag, start, end, first, last in reversed(
        SequenceMatcher(None, was, wanted, autojunk=False).get_opcodes()
    ):
        if tag != "equal":
            shift = next((b - a for a, b, size in kept if a <= start and end <= a + size), None)
            if shift is None:
                raise clash
            lines[start + shift : end + shift] = wanted[first:last]
    return b"".join(lines)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _write(files: Files) -> None:
    written = {path: data for path, data in files.items() if data is not None}
    for path in written:
        path.parent.mkdir(parents=True, exist_ok=True)
    save(written)
    for path in files.keys() - written.keys():
        path.unlink(missing_ok=True)
