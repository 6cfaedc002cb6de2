"""Whole modules, saves and logs."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, indent, tostring

from vassal_io.savedgame import saved_game_bytes
from vassal_io.write.components import plain_element

VASSAL_VERSION = "3.7.0"
"""The oldest engine that has every component that we write."""


@dataclass(frozen=True)
class Identity:
    """What a module says of itself, and what its saves and logs repeat."""

    name: str
    version: str
    description: str = ""
    extra1: str = ""
    extra2: str = ""

    @property
    def attributes(self) -> dict[str, str]:
        return {
            "name": self.name,
            "version": self.version,
            "description": self.description,
            "ModuleOther1": self.extra1,
            "ModuleOther2": self.extra2,
            "VassalVersion": VASSAL_VERSION,
        }

    @property
    def moduledata(self) -> bytes:
        extras = {"extra1": self.extra1, "extra2": self.extra2}
        return _data(self.version, self.description, name=self.name, **extras)


def module_files(identity: Identity, build: Element) -> dict[str, bytes | str]:
    """Those that come first in a module's zip."""
    return {"buildFile.xml": _xml(build), "moduledata": identity.moduledata}


def game_bytes(identity: Identity, text: str, description: str = "", effort: int = 6) -> bytes:
    """A `.vsav` or a `.vlog`. `effort` is zlib's level."""
    savedata = _data(identity.version, description)
    return saved_game_bytes(text, {"savedata": savedata, "moduledata": identity.moduledata}, effort)


def _data(version: str, description: str, **more: str) -> bytes:
    fields = {"version": version, "VassalVersion": VASSAL_VERSION, "description": description, **more}
    root = Element("data", version="1")
    root.extend(plain_element(tag, text) for tag, text in fields.items())
    return _xml(root)


def _xml(root: Element) -> bytes:
    indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode").encode()
