"""Keeping users' text as text, where the engine would read `$x$`, `{x}` or HTML."""

import html
import re

from vassal_io.sequence import join

INDENT = "\u00a0\u00a0"
"""Opens a plain chat line. It also keeps a leading `!` or `|` in a name from turning HTML on."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LIVE_IN_HTML = re.compile(r"[${}\\]")


def label(text: str) -> str:
    """Text for a menu, a tab or a piece's name."""
    text = _CONTROLS.sub(" ", text)
    return "\u00a0" + text if text.lower().startswith("<html") else text


def literal(text: str) -> str:
    """A message format that gives exactly this text."""
    text = label(text)
    if "$" in text or text.strip().startswith("{"):
        # The empty property name that follows gives nothing, but makes the engine undo the escapes.
        return join([text, "", ""], "$")
    return text


def markup(text: str) -> str:
    """Text for a chat line that allows HTML. It is safe in a format, and in a property, too."""
    return _LIVE_IN_HTML.sub(lambda found: f"&#{ord(found[0])};", html.escape(_CONTROLS.sub(" ", text)))


def quoted(text: str) -> str:
    """A BeanShell string."""
    escaped = _CONTROLS.sub(" ", text).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def expression(code: str) -> str:
    """BeanShell code, where a format or a filter is expected."""
    return f"{{{code}}}"


def rgb(colour: str) -> str:
    """`#rrggbb` as the engine writes a colour."""
    return ",".join(map(str, bytes.fromhex(colour[1:])))
