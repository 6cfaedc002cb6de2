"""The output folder. It changes only once a build is whole, and loses only what a build put there."""

import json
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from wargame.errors import InputError
from wargame.saving import Draft, blocks_of, clear_drafts, holds, save

PRIVATE = ".hexwright"
MOST_NAMED = 10
_AT_ONCE = 8
"""Files that are read or written together."""

Record = dict[str, dict[str, str]]
"""For each part of a build, the files that it wrote, each with the checksums that it may have."""


class Output:
    def __init__(self, out: Path, game_id: str) -> None:
        self.folder = _spellable(out / game_id)
        self.cache = out / PRIVATE / game_id / "cache"
        # Apart from the cache, which may be deleted at any time. Release 1.0.0 kept it there.
        self._record = out / f"{PRIVATE}-{game_id}.json"
        self._first_record = self.cache.with_name("written.json")
        self._drafts: dict[str, Draft] = {}
        for path in (*out.parents, out, self.folder, self.folder / "print"):
            if path.exists() and not path.is_dir():
                raise InputError(f"{path}: is a file, and the build needs a folder there")

    def write_ahead(self, name: str, data: bytes) -> None:
        """Get a file that will be replaced onto the disk while the rest are being made. `close` clears it away."""
        path = _spellable(self.folder / name)
        # If this fails, `publish` tries again and says why.
        with suppress(OSError):
            if path.is_file() and not holds(path, data):
                self._drafts[name] = Draft(path, data)

    def close(self) -> None:
        for draft in self._drafts.values():
            draft.discard()

    def publish(self, parts: Mapping[str, Mapping[str, bytes]]) -> tuple[Path, ...]:
        """Write these parts, and remove what they no longer include."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            return self._publish(parts, pool)

    def _publish(
        self, parts: Mapping[str, Mapping[str, bytes]], pool: ThreadPoolExecutor
    ) -> tuple[Path, ...]:
        files = {name: data for part in parts.values() for name, data in part.items()}
        paths = {name: _spellable(self.folder / name) for name in files}
        before = self._read_record()
        known = {name: each for names in before.values() for name, each in names.items()}
        checksums = pool.submit(
            lambda: {
                part: {name: _checksum([data]) for name, data in made.items()} for part, made in parts.items()
            }
        )
        changed = [name for name, data in files.items() if not holds(paths[name], data)]
        self._refuse(
            [name for name in changed if os.path.lexists(paths[name]) and not self._is_ours(name, known)],
            known,
        )
        now = checksums.result()
        for folder in {path.parent for path in paths.values()}:
            folder.mkdir(parents=True, exist_ok=True)
            clear_drafts(folder)
        # Both versions are on record first, so that the next build owns whichever a kill leaves.
        both = {
            part: before.get(part, {}) | {name: f"{known.get(name, '')} {new}" for name, new in names.items()}
            for part, names in now.items()
        }
        if changed:
            save(
                {self._record: _json(before | both)}
                | {paths[name]: self._drafts.get(name, files[name]) for name in changed},
                pool.map,
            )
        with suppress(OSError, InputError):
            for part in now:
                for name in before.get(part, {}).keys() - files.keys():
                    if self._is_ours(name, known):
                        (self.folder / name).unlink()
            save({self._record: _json(before | now)})
        return tuple(paths.values())

    def _is_ours(self, name: str, known: Mapping[str, str]) -> bool:
        """Whether a build wrote this file, and nobody has changed it since."""
        path = self.folder / name
        if name not in known or ".." in Path(name).parts or not path.is_relative_to(self.folder):
            return False
        return path.is_file() and _checksum(blocks_of(path)) in known[name].split()

    def _refuse(self, theirs: list[str], known: Mapping[str, str]) -> None:
        if not theirs:
            return
        why = {True: "changed since it was built", False: "not known to be from a build"}
        lines = [f"  {self.folder / name} ({why[name in known]})" for name in theirs[:MOST_NAMED]]
        if len(theirs) > MOST_NAMED:
            lines.append(f"  and {len(theirs) - MOST_NAMED} more in {self.folder}")
        advice = "Move or rename what you want to keep and delete the rest, or build elsewhere with --out."
        raise InputError("\n".join(["Nothing was built, because it would replace:", *lines, advice]))

    def _read_record(self) -> Record:
        record: Record = {}
        for path in (self._first_record, self._record):
            with suppress(OSError, ValueError, TypeError, AttributeError):
                record = {
                    part: {name: str(checksums) for name, checksums in names.items()}
                    for part, names in json.loads(path.read_bytes()).items()
                }
        return record


def _spellable(path: Path) -> Path:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        advice = "set PYTHONUTF8=1, or use ids in plain letters"
        raise InputError(f"{path}: this system's locale cannot spell that name; {advice}") from None
    return path


def _checksum(blocks: Iterable[bytes]) -> str:
    size = checksum = 0
    for block in blocks:
        size, checksum = size + len(block), crc32(block, checksum)
    return f"{size}-{checksum:08x}"


def _json(record: Record) -> bytes:
    return json.dumps(record, indent=1, sort_keys=True).encode()
