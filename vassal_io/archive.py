"""The zip files that hold modules, saves and logs."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from vassal_io import limits
from vassal_io.errors import FormatError
from vassal_io.xmltree import parse_xml

CHUNK = limits.MEGABYTE
BUILD_FILES = ("buildFile.xml", "buildFile")
_ALREADY_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".vsav", ".vlog")
# What `zipfile` raises on a damaged archive.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, OverflowError)


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a file says of itself. Old files say nothing."""

    module: str = ""
    version: str = ""
    extra1: str = ""
    extra2: str = ""
    vassal: str = ""
    saved: int = 0
    """When it was written, in milliseconds since 1970 by the writer's clock."""
    comment: str = ""

    def is_before(self, *version: int) -> bool:
        """Whether it was written by a VASSAL older than this."""
        return tuple(int(part) for part in re.findall(r"\d{1,9}", self.vassal)) < version


class Archive:
    """A zip file, read within the limits. Nothing is ever extracted by its own path."""

    def __init__(self, stream: BinaryIO, source: str, extensions: Sequence["Archive"] = ()) -> None:
        """An entry that this zip lacks is looked for in each of `extensions` in turn."""
        self.source = source
        try:
            own = zipfile.ZipFile(stream)
        except _DAMAGE as error:
            raise FormatError(f"{source}: the zip file is cut off or damaged") from error
        self._zips: dict[str, zipfile.ZipFile] = {}
        for extension in reversed(extensions):
            self._zips |= extension._zips
        self._zips |= dict.fromkeys(own.namelist(), own)
        self.names = frozenset(self._zips)
        if len(self.names) > limits.ARCHIVE_ENTRIES:
            raise FormatError(f"{source}: holds more than {limits.ARCHIVE_ENTRIES:,} files")

    def size(self, name: str) -> int:
        """How many bytes an entry unpacks to."""
        return self._zips[name].getinfo(name).file_size

    def chunks(self, name: str, limit: int) -> Iterator[bytes]:
        """An entry, a piece at a time."""
        if name not in self.names:
            raise FormatError(f"{self.source}: has no {name} in it")
        entry = self._zips[name].getinfo(name)
        if entry.file_size > limit:
            raise FormatError(
                f"{self.source}: {name} unpacks to {entry.file_size // limits.MEGABYTE:,} MB; "
                f"the limit is {limit // limits.MEGABYTE:,} MB"
            )
        # Other methods unpack without bound, and VASSAL cannot read them either.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FormatError(f"{self.source}: {name} is packed in a way that VASSAL does not use")
        try:
            with self._zips[name].open(entry) as stream:
                while chunk := stream.read(CHUNK):
                    yield chunk
        except _DAMAGE as error:
            raise FormatError(f"{self.source}: {name} is cut off, damaged or encrypted") from error

    def read(self, name: str, limit: int = limits.ENTRY_BYTES) -> bytes:
        return b"".join(self.chunks(name, limit))

    def metadata(self) -> Metadata:
        module, save = self._fields("moduledata"), self._fields("savedata")
        saved = save.get("dateSaved", "")
        return Metadata(
            module=module.get("name", ""),
            version=module.get("version", save.get("version", "")),
            extra1=module.get("extra1", ""),
            extra2=module.get("extra2", ""),
            vassal=(save or module).get("VassalVersion", ""),
            saved=int(saved) if saved.isdecimal() and len(saved) < 20 else 0,
            comment=save.get("description", ""),
        )

    def _fields(self, name: str) -> dict[str, str]:
        if name not in self.names:
            return {}
        root = parse_xml(self.read(name, limits.METADATA_BYTES), f"{self.source}: {name}")
        # A field with a language is a translation of the one without.
        return {child.tag: child.text or "" for child in root if "lang" not in child.attrib}


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A file opened for reading, or an error that names it."""
    if not path.is_file():
        cause = "is a folder, not a file" if path.is_dir() else "no such file"
        raise FormatError(f"{path}: {cause}")
    try:
        stream = path.open("rb")
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from error
    with stream:
        yield stream


def is_zip(stream: BinaryIO) -> bool:
    found = stream.read(2) == b"PK"
    stream.seek(0)
    return found


def zip_bytes(entries: Mapping[str, bytes | str], effort: int = 6) -> bytes:
    """A zip file of these entries in this order, with the same bytes on every run."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = 0o644 << 16
            stored = name.lower().endswith(_ALREADY_COMPRESSED)
            entry.compress_type = zipfile.ZIP_STORED if stored else zipfile.ZIP_DEFLATED
            archive.writestr(entry, content, compresslevel=effort)
    return buffer.getvalue()
