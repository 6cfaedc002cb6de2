"""A folder laid over those that it extends: settings merged key by key, and tables row by row."""

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

from wargame.errors import InputError
from wargame.folder import cells
from wargame.folder.attachments import Attachments
from wargame.folder.brought import brought_to, keys_besides
from wargame.folder.document import Key
from wargame.folder.faults import Fault, Severity, did_you_mean, quoted
from wargame.folder.layer import Layer
from wargame.folder.locate import locate
from wargame.folder.lookup import Names
from wargame.folder.tables.columns import OTHER_NAMES, TABLES, Columns, squeezed
from wargame.folder.tables.headings import Headings, slip_for
from wargame.folder.tables.records import CLEARED, Record
from wargame.values import Source

NOT_INHERITED = ("extends", "remove", "reconstructed", "encoding")


class Stack:
    def __init__(self, folder: Path) -> None:
        self.faults: list[Fault] = []
        self.unreadable: set[str] = set()
        """Tables that could not be read, so that nothing is blamed for naming their rows."""
        self.stand_ins: dict[str, tuple[int, int]] = {}
        """For each table read: how many rows are reconstructed, and how many there are."""
        self.removed: dict[str, set[Any]] = {}
        """The keys that a folder took out of each table or group of settings."""
        self.layers = [Layer(folder, self.faults)]
        """The base game first."""
        while base := self._base(self.layers[0]):
            self.layers.insert(0, base)
        self.attachments = Attachments([layer.folder for layer in reversed(self.layers)])
        self.settings: dict[str, Any] = {}
        for layer in self.layers:
            inherited = {name: value for name, value in self.settings.items() if name not in NOT_INHERITED}
            for dotted in layer.listed("remove"):
                if dotted not in TABLES and not dotted.startswith("charts/"):
                    inherited = self._without(inherited, dotted.split("."), layer)
                    self.removed.setdefault(dotted.partition(".")[0], set()).add(dotted.partition(".")[2])
            self.settings = _merged(inherited, layer.document.settings)
        brought = brought_to(self.settings)
        self.brought = tuple(keys_besides(brought, self.settings))
        """The settings that come from the ruleset, and from no folder."""
        self.settings = _merged(brought, self.settings)

    def is_brought(self, key: Key) -> bool:
        return any(key[: len(start)] == start for start in self.brought)

    @property
    def charts(self) -> tuple[str, ...]:
        """The id of each chart that is declared, whether or not it can be read."""
        charts = self.settings.get("charts")
        return tuple(charts) if isinstance(charts, dict) else ()

    def complain(self, key: Key, message: str, severity: Severity = "error") -> None:
        if message:
            self.faults.append(Fault(self.source_of(key), ".".join(key), message, severity))

    def source_of(self, key: Key) -> Source:
        """The last game.toml that gives a setting."""
        documents = [layer.document for layer in reversed(self.layers)]
        starts = (key[:end] for end in range(len(key), -1, -1))
        document = next(document for start in starts for document in documents if document.has(start))
        return Source(str(document.path), document.line(key))

    def names(self, kind: str, known: Iterable[str], *tables: str) -> Names:
        return Names(kind, dict.fromkeys(known), checked=self.unreadable.isdisjoint(tables))

    def gone(self, names: Names, *tables: str) -> Callable[[str], bool]:
        """A test for names that were removed. Rows about them go too, without a word."""
        removed = Names("", {key for table in tables for key in self.removed.get(table, ())})
        return lambda text: bool(removed.known and removed.find(text) and not names.find(text))

    def table(
        self,
        name: str,
        key: Callable[[Record], Hashable],
        more: Iterable[str] = (),
        *,
        repeats: bool = False,
    ) -> list[tuple[Any, Record]]:
        """Each row with its key. A row whose key is empty has been blamed already, and is left out.

        Where rows may share a key, a folder's nth row with that key corrects the nth that it inherits.
        """
        columns = Columns(TABLES[name].required, (*TABLES[name].optional, *more))
        rows: dict[tuple[Hashable, int], Record] = {}
        for layer in self.layers:
            seen: dict[Hashable, list[Record]] = {}
            stand_in = name in layer.listed("reconstructed")
            if name in layer.listed("remove"):
                self.removed.setdefault(name, set()).update(found for found, _ in rows)
                rows = {}
            inherited = bool(rows)
            for record in self._records(layer, name, columns):
                if not (found := key(record)):
                    continue
                same = seen.setdefault(found, [])
                if same and not repeats:
                    message = f"Row {same[0].source.row} has this already. Keep one of the two."
                    record.complain(columns.required[0], message)
                    continue
                record.reconstructed = record.read("reconstructed", cells.flag, stand_in)
                if "remove" not in record.cells or not record.read("remove", cells.flag, False):
                    _lay(rows, (found, len(same)), record)
                elif rows.pop((found, len(same)), None):
                    self.removed.setdefault(name, set()).add(found)
                else:
                    record.complain("remove", "The extended game has no such row to remove.")
                same.append(record)
            if inherited:
                rows = _renumbered(rows)
        self.stand_ins[name] = sum(record.reconstructed for record in rows.values()), len(rows)
        return [(found, record) for (found, _), record in rows.items()]

    def by_id(self, name: str, more: Iterable[str] = ()) -> list[tuple[str, Record]]:
        files: dict[str, str] = {}

        def key(record: Record) -> str:
            id_ = record.need("id", cells.identifier).lower()
            if id_ not in files and not record["name"] and len(self.layers) > 1:
                inherited = (other for other, file in files.items() if file != record.source.file)
                if near := slip_for(id_, inherited):
                    hint = f"Did you mean {quoted(near)}? If the row is new, give it a name."
                    record.complain("id", f"The extended game has no {quoted(id_)}. {hint}")
                    return ""
            files.setdefault(id_, record.source.file)
            return id_

        return self.table(name, key, more)

    def _records(self, layer: Layer, name: str, columns: Columns) -> list[Record]:
        try:
            headings = Headings(name, columns)
            sheet = layer.table(name, headings.score)
            if not sheet and (not layer.sound or self._misnamed(layer, name)):
                self.unreadable.add(name)
            return list(headings.records(sheet, self.faults)) if sheet else []
        except InputError as error:
            self.faults.append(Fault.of(error))
            self.unreadable.add(name)
            return []

    def _misnamed(self, layer: Layer, table: str) -> bool:
        """Whether a table that is missing is there under nearly its name."""
        known = (*TABLES, *map(squeezed, self.charts))
        for holder in layer.holders:
            if holder.form != "table" or holder.name in known or holder.name.startswith("chart"):
                continue
            nearly = (table[:-1], table[:-2], f"{table}csv", *OTHER_NAMES.get(table, ()))
            if holder.name in nearly or slip_for(holder.name, [table]):
                message = f"There is no table {quoted(holder.title)}. Did you mean {quoted(table)}?"
                self.faults.append(Fault(Source(str(holder)), "", message))
                return True
        return False

    def _base(self, layer: Layer) -> Layer | None:
        name = layer.document.settings.get("extends")
        if not name:
            return None
        where = f"{layer.document.path}, line {layer.document.line(('extends',))}, extends"
        try:
            folder = locate(str(name), beside=layer.folder)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if any(folder.samefile(other.folder) for other in self.layers):
            raise InputError(f"{where}: {quoted(name)} leads back to this game. A game cannot extend itself.")
        return Layer(folder, self.faults)

    def _without(self, settings: Any, key: list[str], layer: Layer) -> Any:
        if not isinstance(settings, dict) or key[0] not in settings:
            hint = did_you_mean(key[0], settings if isinstance(settings, dict) else ())
            source = Source(str(layer.document.path), layer.document.line(("remove",)))
            message = f"The extended game has no setting {quoted(key[0])} there. {hint}"
            self.faults.append(Fault(source, "remove", message.strip()))
            return settings
        if key[1:]:
            return settings | {key[0]: self._without(settings[key[0]], key[1:], layer)}
        return {name: value for name, value in settings.items() if name != key[0]}


def _lay(rows: dict[tuple[Hashable, int], Record], key: tuple[Hashable, int], record: Record) -> None:
    if key in rows:
        record.corrects(rows[key])
    if CLEARED in record.cells.values():
        record.cells = {column: text for column, text in record.cells.items() if text != CLEARED}
    rows[key] = record


def _renumbered(rows: dict[tuple[Hashable, int], Record]) -> dict[tuple[Hashable, int], Record]:
    counts: dict[Hashable, int] = {}
    found = {}
    for (key, _), record in rows.items():
        counts[key] = counts.get(key, -1) + 1
        found[key, counts[key]] = record
    return found


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    both = (name for name in new if isinstance(new[name], dict) and isinstance(old.get(name), dict))
    return old | new | {name: _merged(old[name], new[name]) for name in both}
