"""The text of a save or log, in and out of its wrappings: zip, obfuscation and XZ."""

import binascii
import codecs
import lzma
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import BinaryIO

from vassal_io import limits
from vassal_io.archive import BUILD_FILES, CHUNK, Archive, Metadata, is_zip, zip_bytes
from vassal_io.errors import FormatError

ENTRY = "savedGame"
BEGIN = "begin_save"
END = "end_save"
_XZ = b"\xfd7zXZ\x00"
_KEY = 0x5A


def saved_game_bytes(text: str, entries: Mapping[str, bytes | str], effort: int = 6) -> bytes:
    """A `.vsav` or `.vlog` of this command text, beside such entries as `moduledata` and `savedata`."""
    hidden = binascii.hexlify(text.encode().translate(_xor(_KEY)))
    return zip_bytes({ENTRY: b"!VCSK%02x" % _KEY + hidden, **entries}, effort)


def unwrap(stream: BinaryIO, source: str) -> tuple[Iterator[str], Metadata]:
    """The command text, a piece at a time, and the metadata. The text holds passwords: never show it."""
    if not is_zip(stream):
        return _text(iter(lambda: stream.read(CHUNK), b""), source), Metadata()
    archive = Archive(stream, source)
    if ENTRY not in archive.names:
        what = "a module" if archive.names.intersection(BUILD_FILES) else "a zip file with no game in it"
        raise FormatError(f"{source}: is {what}, not a VASSAL log or save")
    # Obfuscation doubles the size.
    return _text(archive.chunks(ENTRY, 2 * limits.SAVED_GAME_BYTES), source), archive.metadata()


def looks_like_saved_game(stream: BinaryIO) -> bool:
    """Whether a file is meant as a save or log, sound or not."""
    if not is_zip(stream):
        return stream.read(16).startswith((b"!VCSK", b"VOBS", b"!VOXZ", _XZ, BEGIN.encode()))
    try:
        return ENTRY in Archive(stream, "").names
    except FormatError:
        stream.seek(0)
        return ENTRY.encode() in stream.read(128)


def _text(chunks: Iterator[bytes], source: str) -> Iterator[str]:
    head = next(chunks, b"")
    if head.startswith(_XZ):
        chunks = _unpacked(chain([head], chunks), source)
        head = next(chunks, b"")
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    size = 0
    for chunk in _revealed(head, chunks, source):
        if not size and not chunk.startswith(BEGIN.encode()):
            raise FormatError(f"{source}: is not a VASSAL log or save: it has no opening position")
        size += len(chunk)
        if size > limits.SAVED_GAME_BYTES:
            most = limits.SAVED_GAME_BYTES // limits.MEGABYTE
            raise FormatError(f"{source}: decodes to more than the limit of {most} MB")
        yield decoder.decode(chunk)


def _revealed(head: bytes, rest: Iterator[bytes], source: str) -> Iterator[bytes]:
    if head.startswith(b"!VCSK") and len(head) > 7:
        key = _xor(next(_from_hex([head[5:7]], source), b"\0").ljust(1, b"\0")[0])
        return (chunk.translate(key) for chunk in _from_hex(chain([head[7:]], rest), source))
    if head.startswith(b"VOBS") and len(head) > 5:
        key = _xor(head[4])
        return (chunk.translate(key) for chunk in chain([head[5:]], rest))
    if head.startswith(BEGIN.encode()):
        return chain([head], rest)
    if not head:
        raise FormatError(f"{source}: is empty")
    header = head[:5].decode("latin-1")
    raise FormatError(f"{source}: is not a VASSAL log or save that can be read: it starts with {header!a}")


def _from_hex(chunks: Iterable[bytes], source: str) -> Iterator[bytes]:
    odd = b""
    for chunk in chunks:
        # Mail programs add line ends.
        digits = odd + chunk.replace(b"\r", b"").replace(b"\n", b"")
        whole = len(digits) & ~1
        odd = digits[whole:]
        try:
            yield binascii.unhexlify(digits[:whole])
        except binascii.Error as error:
            raise FormatError(f"{source}: is damaged: its text does not decode") from error
    if odd:
        raise FormatError(f"{source}: is cut off")


def _unpacked(chunks: Iterator[bytes], source: str) -> Iterator[bytes]:
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=limits.XZ_MEMORY)
    size = 0
    while not unpacker.eof:
        packed = next(chunks, None) if unpacker.needs_input else b""
        if packed is None:
            raise FormatError(f"{source}: is cut off")
        try:
            chunk = unpacker.decompress(packed, CHUNK)
        except lzma.LZMAError as error:
            raise FormatError(f"{source}: its XZ stream is damaged, or needs too much memory") from error
        size += len(chunk)
        if size > 2 * limits.SAVED_GAME_BYTES:
            raise FormatError(f"{source}: its XZ stream unpacks past the limit")
        if chunk:
            yield chunk


def _xor(key: int) -> bytes:
    return bytes(byte ^ key for byte in range(256))
