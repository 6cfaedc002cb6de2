"""Pyodide, the Python that runs in a browser: the one release that we use, and where a page gets it."""

import os
import re
import zlib
from base64 import b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from wargame.errors import InputError


class Pinned(NamedTuple):
    size: int
    sha256: str


VERSION = "314.0.8"
ABI = "2026_0"
FILES = {
    "pyodide.mjs": Pinned(17_758, "G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA="),
    "pyodide.asm.mjs": Pinned(1_250_259, "IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI="),
    "pyodide.asm.wasm": Pinned(9_597_892, "4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk="),
    "python_stdlib.zip": Pinned(2_545_550, "K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg="),
}
DISTRIBUTION = (
    f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/",
    f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/",
)
"""The project's own, and then the very package that the hashes were taken from."""
PACKAGE = f"pyodide-{VERSION}.tgz"
SETTING = "HEXWRIGHT_PYODIDE"
NOTICE = (
    f"Pyodide {VERSION} is under the Mozilla Public License 2.0, and Python under the PSF License. "
    "Their sources are at github.com/pyodide/pyodide and python.org."
)
_HOW = f"Run `npm pack pyodide@{VERSION}`, which saves {PACKAGE}, and name that with --pyodide."
# It goes into the page's security policy, where a space or a semicolon would start something else.
_ADDRESS = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~@%+/-]*)?", re.ASCII)


@dataclass(frozen=True)
class Pyodide:
    """Either the addresses that a page fetches it from, or the files that go into the page."""

    addresses: tuple[str, ...] = DISTRIBUTION
    files: dict[str, bytes] = field(default_factory=dict)


def chosen(offline: bool, given: str = "") -> Pyodide:
    """What `--offline` and `--pyodide` ask for."""
    if given.lower().startswith(("http:", "https:")):
        if offline:
            raise InputError(f"--offline needs Pyodide as a file, and {given} is an address. {_HOW}")
        if not _ADDRESS.fullmatch(given):
            raise InputError(
                f"--pyodide: {given} is not a folder's address, like https://example.org/pyodide/"
            )
        return Pyodide((given.removesuffix("/") + "/",))
    if not (offline or given):
        return Pyodide()
    usual = (path for path in (PACKAGE, "node_modules/pyodide") if Path(path).exists())
    if not (path := given or os.environ.get(SETTING) or next(usual, "")):
        raise InputError(f"--offline needs a copy of Pyodide. {_HOW}")
    return Pyodide((), read_package(Path(path)))


def read_package(path: Path) -> dict[str, bytes]:
    """From the npm package, packed or unpacked."""
    from tarfile import TarError

    if not path.exists():
        raise InputError(f"{path}: no such file or folder. {_HOW}")
    try:
        files = {name: (path / name).read_bytes() for name in FILES} if path.is_dir() else _unpacked(path)
    except (OSError, TarError, EOFError, zlib.error):
        files = {}
    for name, pinned in FILES.items():
        if name not in files:
            raise InputError(f"{path}: is not the npm package of Pyodide. {_HOW}")
        if b64encode(sha256(files[name]).digest()).decode() != pinned.sha256:
            raise InputError(f"{path}: its {name} is not that of Pyodide {VERSION}. {_HOW}")
    return files


def _unpacked(path: Path) -> dict[str, bytes]:
    import tarfile

    files = {}
    with tarfile.open(path) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if name in FILES and member.isfile() and (file := archive.extractfile(member)):
                files[name] = file.read(FILES[name].size + 1)
    return files
