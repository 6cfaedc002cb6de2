"""Puts a page's scripts, styles and data into one file, which is all that a browser may read from a disk."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

HASTY = 2
"""The effort of packing what an edit is likely to change."""
_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function|class|const) (\w+)", re.MULTILINE)


def packed(data: object, effort: int = 5) -> str:
    """Bytes, or anything else as JSON, in the form that `unpack` in dom.js reads. `effort` is zlib's level."""
    raw = data if isinstance(data, bytes) else json.dumps(data, separators=(",", ":")).encode()
    return b64encode(gzip.compress(raw, effort, mtime=0)).decode()


def bundle(entry: Path) -> str:
    """A JavaScript module and those that it imports, as one script. Only named imports and exports are known."""
    done: dict[Path, str] = {}

    def add(path: Path) -> str:
        """Returns the name of the constant that holds its exports."""
        if path not in done:

            def imported(found: re.Match[str]) -> str:
                other = add((path.parent / found[2]).resolve())
                return f"const {{{found[1].replace(' as ', ': ')}}} = {other};"

            source = _IMPORT.sub(imported, path.read_text("utf-8"))
            exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
            done[path] = _EXPORT.sub(r"\1 \2", source) + f"return {{ {exports} }};"
        return f"module{list(done).index(path)}"

    add(entry.resolve())
    modules = (
        f"const module{index} = (() => {{\n{text}\n}})();\n" for index, text in enumerate(done.values())
    )
    return '"use strict";\n' + "".join(modules)


def page(
    frame: Path,
    *,
    title: str,
    panel: str,
    entry: Path,
    styles: Sequence[Path],
    blocks: Mapping[str, str],
    scripts: str = "",
    allow: str = "",
) -> bytes:
    """`panel` is HTML, and `blocks` are packed. The page may do nothing that `scripts` and `allow` do not grant."""
    script = bundle(entry)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src blob: data:; style-src 'unsafe-inline'; "
        f"script-src 'sha256-{digest}' {scripts}; {allow}"
    )
    text = Template(frame.read_text("utf-8")).substitute(
        title=escape(title),
        policy=escape(policy.strip(), quote=False),
        style="".join(style.read_text("utf-8") for style in styles),
        panel=panel,
        blocks="\n".join(
            f'<script id="{id_}" type="text/plain">{text}</script>' for id_, text in blocks.items()
        ),
        script=script,
    )
    return text.encode("utf-8", "replace")
