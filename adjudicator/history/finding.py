"""Finds the logs in folders and zip files. A file that looks meant as a log is read or named."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from adjudicator.engine.records import record
from vassal_io import limits
from vassal_io.archive import BUILD_FILES, Archive, is_zip, opened
from vassal_io.errors import FormatError
from vassal_io.log import Log, parse_log, read_log
from vassal_io.savedgame import looks_like_saved_game

MOST_LOGS = 1000
_ZIPS_DEEP = 3
_SUFFIXES = (".vlog", ".vsav")
_MODULES = (".vmod", ".vmdx")
_NAMED_AS_A_LOG = re.compile(r"[._-]v(?:log|sav)\b", re.IGNORECASE)
_OTHER_PACKING = re.compile(r"\.(?:7z|rar|tar|tgz|gz|bz2|eml|emlx|msg|mbox)$|^winmail\.dat$", re.IGNORECASE)
# macOS puts a `._` file beside each one that it copies, and Windows lets nobody open a `~$` lock file.
_SYSTEM_FILES = ("._", "~$", ".DS_Store")


@record
class LogFile:
    path: Path
    """For a log in a zip file, such as `mail.zip/4.vlog`."""
    data: bytes | None = None

    def read(self) -> Log:
        return read_log(self.path) if self.data is None else parse_log(self.data, str(self.path))


@record
class Unread:
    path: Path
    cause: str
    deliberate: bool = False
    """Whether it is likely to have been left out on purpose."""


@dataclass
class Found:
    logs: list[LogFile] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def find_logs(paths: Iterable[Path]) -> Found:
    """The logs in these files, folders and zip files. Each path must give at least one."""
    found = Found()
    for path in paths:
        here = logs_in(path)
        if not here.logs and path.is_dir():
            causes = "".join(f"\n{one.path}: {one.cause}" for one in here.unread)
            raise FormatError(f"{path}: holds no VASSAL log or save{causes}")
        if not here.logs and here.unread:
            raise FormatError(f"{here.unread[0].path}: {here.unread[0].cause}")
        # Reading a file that is no log says what it is instead.
        found.logs += here.logs or [LogFile(path)]
        found.unread += here.unread
        if len(found.logs) > MOST_LOGS:
            raise FormatError(f"{path}: more than the limit of {MOST_LOGS:,} logs")
    return found


def logs_in(path: Path) -> Found:
    """Logs and saves are known by their content, and sorted with `2` before `10`."""
    search = _Search()
    if path.is_dir():
        search.folder(path)
    else:
        search.file(path)
    search.found.logs.sort(key=lambda log: re.sub(r"\d+", lambda n: n[0].zfill(20), log.path.stem.casefold()))
    return search.found


def is_otherwise_packed(path: Path) -> bool:
    """Whether it is a mail, or an archive that is no zip file."""
    return bool(_OTHER_PACKING.search(path.name))


class _Search:
    def __init__(self) -> None:
        self.found = Found()
        self._unpacked = 0

    def folder(self, folder: Path) -> None:
        for path in sorted(folder.iterdir()):
            if path.name.startswith(_SYSTEM_FILES):
                continue
            if path.is_dir():
                self._inner_folder(path)
            elif path.is_file() and not path.name.startswith("."):
                try:
                    self.file(path)
                except FormatError as error:
                    self._unread(path, f"cannot be opened ({_cause(error)}).")
            elif _NAMED_AS_A_LOG.search(path.name):
                self._unread(path, "is named like a log, but is hidden, a dead link or not downloaded yet.")

    def file(self, path: Path) -> None:
        with opened(path) as stream:
            self._sort(path, stream, None, depth=0)

    def _inner_folder(self, folder: Path) -> None:
        # Safari unzips a log that it downloads, and leaves a folder with `savedGame` in it.
        if any(folder.glob("savedGame")):
            self._unread(
                folder, "is a log that has been unzipped. Save the attachment again, as it was sent."
            )
        elif any(_NAMED_AS_A_LOG.search(path.name) for path in folder.glob("*")):
            cause = "is a folder with logs of its own. Name it too if they are part of this game."
            self.found.unread.append(Unread(folder, cause, deliberate=True))

    def _sort(self, path: Path, stream: BinaryIO, data: bytes | None, depth: int) -> None:
        zipped = is_zip(stream)
        if looks_like_saved_game(stream):
            self.found.logs.append(LogFile(path, data))
            return
        before = len(self.found.logs), len(self.found.unread)
        if zipped and path.suffix.lower() not in _MODULES:
            try:
                self._zip(path, Archive(stream, str(path)), depth + 1)
            except FormatError as error:
                self._unread(path, f"may hold a log, but cannot be unzipped ({_cause(error)}).")
        if (len(self.found.logs), len(self.found.unread)) != before:
            return
        if path.suffix.lower() in _SUFFIXES:
            self.found.logs.append(LogFile(path, data))
        elif is_otherwise_packed(path):
            self._unread(path, "may hold a log, but only zip files are opened. Take the log out of it.")
        elif _NAMED_AS_A_LOG.search(path.name):
            self._unread(path, "is named like a log, but is not one. Save the attachment again.")

    def _zip(self, path: Path, archive: Archive, depth: int) -> None:
        if not archive.names.isdisjoint(BUILD_FILES):
            return
        if depth > _ZIPS_DEEP:
            raise FormatError(f"zip files are opened only {_ZIPS_DEEP} deep")
        for name, inside in _members(archive):
            head = io.BytesIO(next(archive.chunks(name, limits.ENTRY_BYTES), b""))
            if is_zip(head) or looks_like_saved_game(head) or _NAMED_AS_A_LOG.search(inside.name):
                self._unpacked += archive.size(name)
                if self._unpacked > limits.ENTRY_BYTES:
                    raise FormatError(f"it unpacks to more than {limits.ENTRY_BYTES // limits.MEGABYTE} MB")
                data = archive.read(name)
                self._sort(path / inside, io.BytesIO(data), data, depth)
            else:
                self._sort(path / inside, io.BytesIO(), b"", depth)

    def _unread(self, path: Path, cause: str) -> None:
        self.found.unread.append(Unread(path, cause))


def _cause(error: FormatError) -> str:
    return str(error).rpartition(": ")[2]


def _members(archive: Archive) -> Iterator[tuple[str, Path]]:
    """Each entry that could be a log, and a path for it that stays inside the zip file."""
    for name in sorted(archive.names):
        *folders, file = name.replace("\\", "/").split("/")
        if file.strip(".") and not file.startswith(_SYSTEM_FILES) and not file.lower().endswith(_MODULES):
            yield name, Path(*(folder for folder in folders if folder.strip(".")), file)
