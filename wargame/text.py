"""Text files as editors and spreadsheets really save them."""

import re
import unicodedata
from json import detect_encoding
from pathlib import Path

from wargame.errors import InputError

LARGEST_FILE = 50_000_000

_STRAIGHT = str.maketrans("‘’ʼ´“”„", "''''\"\"\"")
_FIRST_WORD = re.compile(rb"(?s)(?!\xff\xfe|\xfe\xff|\0\0)(?:..){0,200}?(?=[\t\n\r ,;]\0|\0[\t\n\r ,;])")


def unicode_form(data: bytes) -> str:
    """The library needs a byte-order mark or an ASCII character to go by, so it starts after the first word."""
    return detect_encoding(data[word.end() :] if (word := _FIRST_WORD.match(data)) else data)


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

    The `encoding` is the code page that the user declared for files that are not Unicode. An error names the
    file and line, and ends with `advice` on how to declare one.
    """
    for codec in filter(None, (unicode_form(data), encoding)):
        try:
            text = data.decode(codec)
            break
        except UnicodeError as error:
            line = len(re.findall(rb"\r\n?|\n", data[: getattr(error, "start", 0)])) + 1
        except (LookupError, ValueError):
            raise InputError(
                f'{name}: there is no encoding "{codec}". Try one like "windows-1250".'
            ) from None
    else:
        if b"\0" in data:
            raise InputError(f"{name}: this is not a text file.")
        raise InputError(
            f"{name}, line {line}: the text is not UTF-8{encoding and ' or ' + encoding}, and a code page is "
            f"never guessed. Save it as UTF-8{advice and ', or ' + advice}."
        )
    if "\0" in text:
        raise InputError(f"{name}: this is not a text file.")
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a")))


def straightened(text: str) -> str:
    """With the straight apostrophes and quotation marks that phones and spreadsheets curl as one types."""
    return text if text.isascii() else text.translate(_STRAIGHT)
