"""Text files as editors and spreadsheets really save them."""

import codecs
import re
import unicodedata
from pathlib import Path

from wargame.errors import InputError

LARGEST_FILE = 50_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path}: the file is over the limit of {LARGEST_FILE // 1_000_000} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None


def read_text(path: Path, encoding: str = "", advice: str = "") -> str:
    return decode_text(read_bytes(path), str(path), encoding, advice)


def decode_text(data: bytes, name: str, encoding: str = "", advice: str = "") -> str:
    """Text with `\\n` line ends and composed accents.

    A byte-order mark decides, then UTF-8, then the `encoding` that the user named. A code page is never
    guessed: the error names the file and line, and ends with `advice` on how to name one.
    """
    marked = next((codec for mark, codec in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    text = None
    line = 1
    for codec in [marked] if marked else filter(None, ("utf-8", encoding)):
        try:
            text = data.decode(codec)
            break
        except UnicodeError as error:
            line = len(re.findall(rb"\r\n?|\n", data[: getattr(error, "start", 0)])) + 1
        except (LookupError, ValueError):
            raise InputError(
                f'{name}: there is no encoding "{codec}". Try one like "windows-1250".'
            ) from None
    if "\0" in (text if text is not None else "" if marked else data.decode("latin-1")):
        raise InputError(f"{name}: this is not a text file.")
    if text is None:
        tried = f"UTF-8 or {encoding}" if encoding and not marked else (marked or "utf-8").upper()
        raise InputError(
            f"{name}, line {line}: the text is not {tried}, and its code page cannot be told for sure. "
            f"Save it as UTF-8{advice and ', or ' + advice}."
        )
    text = (
        text.lstrip("\ufeff").rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    )
    return unicodedata.normalize("NFC", text)


def _unmarked_utf16(data: bytes) -> str | None:
    start = data[:200]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 > 8 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
