"""One run of the editor: each edit is made to the files as they are now, and saved before it is answered."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any

from builder.editor.describe import Json, describe, listed, shortened
from builder.editor.edits import areas, hexes, lines, rows, scenarios, setups
from builder.editor.edits.proposing import propose
from builder.editor.edits.removing import remove_counters
from builder.editor.history import Files, History
from builder.editor.pictures import EditorPictures
from builder.editor.reading import PRIVATE, Reading
from builder.editor.tables.export import as_csv
from builder.editor.tables.xlsx import WouldLose
from builder.watch.changes import Stamps, stamp, stamps
from wargame.errors import InputError
from wargame.folder.faults import Fault, FaultyGame
from wargame.folder.locate import SETTINGS, bundled, locate
from wargame.folder.tables.sheets import TEXT, WORKBOOKS

EDITS: Mapping[str, Callable[..., str | None]] = {
    "paint": hexes.paint,
    "confirm": hexes.confirm,
    "region": hexes.paint_region,
    "off-map": hexes.take_off_map,
    "line": lines.draw,
    "cells": rows.set_cells,
    "add": rows.add_row,
    "remove": remove_counters,
    "place": setups.place,
    "scenario": scenarios.write,
    "area": areas.add,
    "outline": areas.reshape,
    "name-area": areas.rename,
    "join": areas.join,
    "remove-area": areas.remove,
}
_FAR_REACHING = ("off-map", "add", "csv", "remove", "scenario", "area", "outline", "join", "remove-area")
"""These can break another table, or change what there is to paint and to set up."""


class Session:
    def __init__(self, game: str) -> None:
        self.folder = locate(game).absolute()
        if not Path(game).exists() and game in bundled():
            raise InputError(
                f"{game} comes with Hexwright, and an upgrade would replace your changes. Keep them in a folder:\n"
                f"  hexwright new my-{game} --extends {game}\n  hexwright edit my-{game}"
            )
        self.pictures = EditorPictures()
        self._history = History(self.folder)
        self._lock = Lock()
        self._folders: tuple[Path, ...] = (self.folder,)
        self._stamps = self._look()
        self._reading: Reading | None = None
        self._edits_since: set[str] = set()
        """The kinds of edit that the reading's tables have had since its game was made."""
        self._attached: dict[str, str] = {}
        self._version = 0
        self._changed_elsewhere: list[str] = []

    def finish(self) -> None:
        """Wait for an edit that is being saved, and allow no more."""
        self._lock.acquire()

    def news(self) -> Json:
        with self._lock:
            self._notice_changes()
            return self._status()

    def state(self) -> Json:
        with self._lock:
            self._notice_changes()
            name = sha256(bytes(self.folder)).hexdigest()[:16]
            try:
                return (
                    describe(self._read(anew=bool(self._edits_since)), self.pictures)
                    | self._status()
                    | {"folder": name}
                )
            except (InputError, OSError) as error:
                faults = [*error.faults] if isinstance(error, FaultyGame) else [Fault.of(error)]
                return self._status() | {
                    "folder": name,
                    "unreadable": True,
                    "faults": listed(faults, self.folder),
                }

    def edit(self, edit: Mapping[str, Any]) -> Json:
        """`do` says what, `label` is for the Undo button, and the rest are its arguments."""
        with self._lock:
            self._notice_changes()
            try:
                answer: Json = {"result": self._do(**edit)}
            except (InputError, OSError) as error:
                self._reading = None
                answer = {"refused": shortened(error, self.folder)}
                if isinstance(error, WouldLose):
                    answer["workbook"] = error.path.name
            except BaseException:
                self._reading = None
                raise
            return answer | self._status()

    def _do(self, do: str, label: str = "", **arguments: Any) -> str | None:
        if do in ("undo", "redo"):
            self._wrote(self._history.undo() if do == "undo" else self._history.redo())
            self._reading = None
            return None
        far_reaching = do in _FAR_REACHING or arguments.get("table") in ("terrain", "regions")
        # Most edits need only rows, which spares reading a large game again after each.
        outdated = do == "csv" or ((far_reaching or do == "place") and "cells" in self._edits_since)
        reading = self._read(anew=outdated)
        self._edits_since.add(do)
        files: Files = {}
        result = None
        if do == "csv":
            files = as_csv(reading.layer, self.folder / arguments["workbook"], reading.stack.charts)
        elif do == "propose":
            scan = self.pictures.scan(reading.game, reading.game.world.boards[arguments["board"]])
            result = propose(reading, scan, arguments["terrain"])
        else:
            result = EDITS[do](reading, **arguments)
        if files := files or reading.changes():
            self._save(label, files, reading, checked=far_reaching, same_game=do == "csv")
        if do == "paint" and not reading.game.world.places.keys() >= set(arguments["places"]):
            self._reading = None  # Hexes have come onto the map.
        return result

    def _save(self, label: str, files: Files, reading: Reading, *, checked: bool, same_game: bool) -> None:
        if any(stamp(name) != self._stamps.get(name) for name in self._watched(files)):
            raise InputError("The table was saved by another program at that very moment. Please try again.")
        step = self._history.write(label, files)
        self._wrote(files)
        if checked:
            try:
                self._check(reading, self._read(anew=True), same_game)
            except InputError:
                self._history.take_back(step)
                self._wrote(files)
                raise
        self._history.keep(step)

    def _check(self, before: Reading, after: Reading, same_game: bool) -> None:
        known = {(fault.column, fault.message) for fault in before.faults}
        for fault in after.faults:
            if fault.severity == "error" and (fault.column, fault.message) not in known:
                raise InputError(f"That would break the game, so it was not done. {fault}")
        if same_game and before.game.fingerprint != after.game.fingerprint:
            raise InputError(
                "As CSV the tables would read differently. Save them as CSV from your spreadsheet."
            )

    def _read(self, *, anew: bool = False) -> Reading:
        if anew or not self._reading:
            self._reading = None
            self._reading, self._edits_since = Reading(self.folder, self._attached), set()
            folders = (self.folder, *self._reading.game.folders[1:])
            if folders != self._folders:
                self._folders = folders
                self._stamps = self._look() | self._stamps
        return self._reading

    def _look(self) -> Stamps:
        return {name: each for folder in self._folders for name, each in stamps(folder).items()}

    def _watched(self, files: Files) -> list[str]:
        return [str(path) for path in files if not path.is_relative_to(self.folder / PRIVATE)]

    def _wrote(self, files: Files) -> None:
        for name in self._watched(files):
            self._stamps.pop(name, None)
            if now := stamp(name):
                self._stamps[name] = now
        self._version += 1

    def _notice_changes(self) -> None:
        now = self._look()
        changed = {Path(name) for name, _ in now.items() ^ self._stamps.items()}
        if changed:
            self._stamps, self._reading, self._attached = now, None, {}
            self.pictures.outdate()
            self._version += 1
            data = (
                path.name
                for path in changed
                if path.suffix.lower() in TEXT + WORKBOOKS or path.name == SETTINGS
            )
            self._changed_elsewhere = sorted({*self._changed_elsewhere, *data})

    def _status(self) -> Json:
        done, undone = self._history.done, self._history.undone
        elsewhere, self._changed_elsewhere = self._changed_elsewhere, []
        return {
            "version": self._version,
            "undo": done[-1].label if done else None,
            "redo": undone[-1].label if undone else None,
            "elsewhere": elsewhere,
            "open": self._open_elsewhere(),
        }

    def _open_elsewhere(self) -> list[str]:
        """Tables that LibreOffice or Excel has open, by the lock files that they keep beside them."""
        names = [lock.name[7:-1] for lock in self.folder.glob(".~lock.*#")]
        names += [lock.name[2:] for lock in self.folder.glob("~$*")]
        return sorted(
            name for name in names if Path(name).suffix.lower() in TEXT + WORKBOOKS and name[0] != "#"
        )
