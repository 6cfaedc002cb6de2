"""Where slow work is done: on every core, and never twice for the same input."""

import marshal
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from builder.art.drawing import Drawing

Made = TypeVar("Made")

MOST_WORKERS = 4
_ENTRY = re.compile(r"[0-9a-f]{40}")
_OWN_CODE = (
    "builder/art",
    "builder/paper",
    "builder/conventions",
    "builder/kit",
    "builder/module",
    "builder/web",
    "vassal_io",
    "wargame",
)
_LIBRARIES = ("typst", "shapely", "uharfbuzz", "pikepdf", "PIL", "jinja2", "fontpkg_fira_sans_condensed")


@cache
def _toolchain() -> bytes:
    """Changes whenever the code that draws does."""
    root = Path(__file__).parents[2]
    files = [file for folder in _OWN_CODE for file in _source_files(root / folder)]
    files += [Path(spec.origin) for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin]
    stamps = sorted((file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files)
    return sha256(repr((sys.version, stamps)).encode()).digest()


def _source_files(folder: Path | os.DirEntry[str]) -> Iterator[Path | os.DirEntry[str]]:
    for entry in list(os.scandir(folder)):
        if entry.name.endswith((".py", ".toml", ".svg", ".typ", ".html")):
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _source_files(entry)


def key(*parts: str | bytes | float) -> str:
    """The name of whatever is made from these."""
    digest = sha256(_toolchain())
    for part in parts:
        data = part if isinstance(part, bytes) else str(part).encode(errors="replace")
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()[:40]


@dataclass(frozen=True)
class Order:
    """Bytes that may still be in the making. Their name stands for them in a key."""

    name: str
    result: Callable[[], bytes] = field(repr=False, compare=False)


def finished(name: str, data: bytes) -> Order:
    return Order(name, lambda: data)


class Workshop:
    """Threads serve, since Typst lets go of the interpreter while it works. Without a folder nothing is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._used: set[str] = set()
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._pool = ThreadPoolExecutor(min(MOST_WORKERS, cores))

    def recall(self, name: str) -> bytes | None:
        self._used.add(name)
        if self._folder:
            with suppress(OSError), (self._folder / name).open("rb", buffering=0) as file:
                checksum, data = file.read(4), file.readall()
                if checksum == _checksum(data):
                    return data
        return None

    def keep(self, name: str, data: bytes) -> bytes:
        self._used.add(name)
        if self._folder:
            # A cache that cannot be written only makes the next build slower, and half an entry fails its checksum.
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                with (self._folder / name).open("wb") as file:
                    file.writelines((_checksum(data), data))
        return data

    def now(self, name: str, make: Callable[[], bytes]) -> bytes:
        """What was made under this name before, or else what `make` gives."""
        return self.recall(name) or self.keep(name, make())

    def drawings(
        self, name: str, make: Callable[[], Sequence[Drawing]], outlines: bool = True
    ) -> list[Drawing]:
        """The same for drawings."""
        stored = self.now(name, lambda: marshal.dumps([drawing.stored(outlines) for drawing in make()]))
        return list(map(Drawing.restored, marshal.loads(stored)))

    def later(self, name: str, make: Callable[[], bytes]) -> Order:
        """The same, made on another core."""
        if known := self.recall(name):
            return finished(name, known)
        return Order(name, self.start(lambda: self.keep(name, make())).result)

    def start(self, job: Callable[[], Made]) -> Future[Made]:
        return self._pool.submit(job)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def used(self) -> set[str]:
        """The names of the entries that this build has wanted so far."""
        return self._used.copy()

    def spare(self, names: Iterable[str]) -> None:
        """Have `tidy` leave these too."""
        self._used.update(names)

    def tidy(self) -> None:
        """Drop the entries that this build had no use for."""
        if self._folder:
            with suppress(OSError):
                for path in self._folder.iterdir():
                    if path.name not in self._used and _ENTRY.fullmatch(path.name):
                        path.unlink()


def _checksum(data: bytes) -> bytes:
    return zlib.adler32(data).to_bytes(4)
