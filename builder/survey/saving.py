"""Writing a survey's files together. Tables that are newer than the lock would pass for corrections."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from wargame.errors import InputError


def save_together(files: Mapping[Path, bytes]) -> None:
    """Replace every file, or leave all as they were."""
    old = {path: path.read_bytes() for path in files if path.is_file()}
    changed = [path for path, data in files.items() if old.get(path) != data]
    done: list[Path] = []
    try:
        # All that needs room on the disk comes first, the way back included.
        for path in changed:
            _write(_beside(path, "new"), files[path])
            if path in old:
                _write(_beside(path, "old"), old[path])
        for path in changed:
            _beside(path, "new").replace(path)
            done.append(path)
    except OSError as error:
        advice = " Is it open in a spreadsheet?" * isinstance(error, PermissionError)
        raise InputError(f"{path}: {error.strerror or error}.{advice} No file was changed.") from None
    finally:
        for path in reversed(done) if done != changed else ():
            if path in old:
                _beside(path, "old").replace(path)
            else:
                path.unlink()
        for path in changed:
            for version in ("new", "old"):
                with suppress(OSError):
                    _beside(path, version).unlink()


def _beside(path: Path, version: str) -> Path:
    return path.with_name(f".{path.name}.{version}")


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
