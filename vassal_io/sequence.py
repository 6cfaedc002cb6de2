"""VASSAL's one escaping scheme, which nests in every command, trait and attribute.

A backslash goes before each delimiter inside a token, and single quotes go round a token that
starts with a backslash or is itself quoted. Both directions take linear time.
"""

import re
from collections.abc import Iterable
from functools import cache

_AWKWARD = ("\\", "'")


def join(tokens: Iterable[str | int | bool], delimiter: str) -> str:
    """Encode tokens as one string. Booleans are written as Java writes them."""
    words = [
        token
        if token.__class__ is str
        else "true"
        if token is True
        else "false"
        if token is False
        else str(token)
        for token in tokens
    ]
    last, plain = len(words) - 1, delimiter.join(words)
    if plain.count(delimiter) == last and (
        ("\\" not in plain and "'" not in plain)
        or not any(word[:1] in _AWKWARD or word[-1:] == "\\" for word in words)
    ):
        return plain
    return delimiter.join(_escape(word, delimiter, index == last) for index, word in enumerate(words))


def split(text: str, delimiter: str) -> list[str]:
    """Decode one level of a sequence. An empty text is one empty token."""
    escaped = "\\" + delimiter
    if escaped in text:
        tokens = [token.replace(escaped, delimiter) for token in _bare(delimiter).split(text)]
    else:
        tokens = text.split(delimiter)
    return [unquote(token) for token in tokens] if "'" in text else tokens


def unquote(token: str) -> str:
    """A token without the single quotes that protect it."""
    return token[1:-1] if len(token) > 1 and token[0] == "'" == token[-1] else token


def _escape(word: str, delimiter: str, last: bool) -> str:
    if not word:
        return word
    escaped = word.replace(delimiter, "\\" + delimiter)
    # VASSAL lets a closing backslash swallow the next delimiter; quotes, which it reads, prevent that.
    swallows = word[-1] == "\\" and not last
    return f"'{escaped}'" if word[0] == "\\" or word[0] == "'" == word[-1] or swallows else escaped


@cache
def _bare(delimiter: str) -> re.Pattern[str]:
    # The delimiter comes first so that the search can skip to it.
    literal = re.escape(delimiter)
    return re.compile(rf"{literal}(?<!\\{literal})")
