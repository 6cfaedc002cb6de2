"""A match as the browser keeps it: a zip of its logs and its match file. Unzipped, `hexjudge check` reads it."""

import zipfile
from itertools import count
from pathlib import Path

from adjudicator.checking.match import Match, as_toml, read_match
from adjudicator.filenames import folded, legible
from adjudicator.history.finding import MOST_LOGS
from wargame.errors import InputError

MATCH_FILE = "match.toml"


class Kept:
    def __init__(self, archive: Path, folder: Path) -> None:
        """Unpacks the archive, if there is one, into the folder."""
        self.folder, self.file = folder, folder / MATCH_FILE
        folder.mkdir()
        if archive.exists():
            with zipfile.ZipFile(archive) as packed:
                packed.extractall(folder)
        else:
            self.agree(Match())
        self.match = read_match(self.file)

    @property
    def logs(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir() if path != self.file)

    def add(self, name: str, data: bytes) -> tuple[str, bool]:
        """The name that a log is kept under, and whether it is new. It never takes another's place."""
        logs = [self.folder / log for log in self.logs]
        if same := next(
            (log for log in logs if log.stat().st_size == len(data) and log.read_bytes() == data), None
        ):
            return same.name, False
        if len(logs) == MOST_LOGS:
            raise InputError(f"{name}: more than the limit of {MOST_LOGS:,} logs")
        # A folder's hidden files are not searched for logs.
        path, taken = (
            Path(legible(name).lstrip(".~") or "log"),
            {MATCH_FILE, *(folded(log.name) for log in logs)},
        )
        names = (f"{path.stem} ({copy}){path.suffix}" if copy > 1 else path.name for copy in count(1))
        free = next(each for each in names if folded(each) not in taken)
        (self.folder / free).write_bytes(data)
        return free, True

    def remove(self, log: str) -> None:
        if log in self.logs:
            (self.folder / log).unlink()

    def agree(self, match: Match) -> None:
        self.file.write_text(as_toml(match), "utf-8")
        self.match = match

    def pack(self, archive: Path) -> None:
        with zipfile.ZipFile(archive, "w") as packed:
            for name in (MATCH_FILE, *self.logs):
                packed.write(self.folder / name, name)
