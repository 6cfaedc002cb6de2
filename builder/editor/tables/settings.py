"""game.toml, changed setting by setting. Its comments, order and line ends stay."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from wargame.text import read_text, unicode_form


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._codec = unicode_form(data := path.read_bytes())
        self._line_end = "\r\n" if "\r\n" in data.decode(self._codec) else "\n"
        self._saved = read_text(path)
        self._document = tomlkit.parse(self._saved)

    def table(self, *key: str) -> MutableMapping[str, Any]:
        """It is made if need be, in the style of those beside it."""
        table: Any = self._document
        for depth, part in enumerate(key, 1):
            if part not in table:
                beside = [each for each in table.values() if isinstance(each, Mapping)] if depth > 1 else []
                inline = any(isinstance(each, InlineTable) for each in (table, *beside))
                table[part] = tomlkit.inline_table() if inline else tomlkit.table(depth < len(key))
            table = table[part]
        found: MutableMapping[str, Any] = table
        return found

    def set(self, key: tuple[str, ...], value: object) -> None:
        if not isinstance(value, Mapping):
            self.table(*key[:-1])[key[-1]] = value
        for part, inner in value.items() if isinstance(value, Mapping) else ():
            self.set((*key, part), inner)

    def changes(self) -> dict[Path, bytes | None]:
        text, saved = self._document.as_string(), self._saved
        self._saved = text
        return {} if text == saved else {self.path: text.replace("\n", self._line_end).encode(self._codec)}
