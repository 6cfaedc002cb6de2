"""The tables that say which places there are: hexes, areas and places."""

import re
from collections.abc import Mapping
from dataclasses import replace

from wargame import limits
from wargame.counters import Side
from wargame.folder import cells
from wargame.folder.faults import quoted
from wargame.folder.lookup import Names
from wargame.folder.manifest import ValueColumns
from wargame.folder.parts.grids import hex_boards
from wargame.folder.parts.key import TerrainNames, read_regions, read_terrain
from wargame.folder.settings import name_from
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import PLACE_TABLES
from wargame.folder.tables.records import Record
from wargame.places import Board, Place, Site, Track
from wargame.world import World


class Atlas:
    def __init__(
        self, stack: Stack, boards: Mapping[str, Board], sides: Mapping[str, Side], values: ValueColumns
    ) -> None:
        self.stack, self.boards, self.sides, self.values = stack, boards, sides, values
        self.terrain, self.regions = read_terrain(stack, values), read_regions(stack)
        self.places: dict[str, Place] = {}
        self.sites: dict[str, Site] = {}
        self.tracks: dict[str, Track] = {}
        self._joined: dict[str, Record] = {}
        self._ground = TerrainNames(stack, self.terrain, "ground", "feature")
        self._regions = stack.names("region", self.regions, "regions")
        self._boards = stack.names("board", boards, "boards")
        self._sides = stack.names("side", sides, "sides")

    def read(self) -> World:
        hexes = self._read_hexes()
        for table, usual in (("areas", "area"), ("places", "box")):
            for id_, row in self.stack.by_id(table, self.values.places):
                self._read_place(id_, row, usual)
        self._add_boxes()
        names = self.stack.names("place", self.places, *PLACE_TABLES)

        def is_deleted(text: str) -> bool:
            """`import` joins every hex along a seam, and the owner then deletes those that are not in play."""
            return "binding" in self.stack.settings and not names.find(text) and bool(hexes.find(text))

        for id_, row in self._joined.items():
            joins = row.each("neighbours", lambda text: "" if is_deleted(text) else names(text))
            self.sites[id_] = replace(self.sites[id_], neighbours=tuple(filter(None, joins)))
        return World(
            boards=self.boards,
            terrain=self.terrain,
            places=self.places,
            sites=self.sites,
            regions=self.regions,
            tracks=self.tracks,
        )

    def _read_hexes(self) -> Names:
        """Returns every hex of the grids, on the map or not."""
        grids = hex_boards(self.stack, self.boards.values())
        names = self.stack.names("hex", grids, "boards")
        if grids:
            names.otherwise = f"The grid in game.toml names its hexes like {next(iter(grids))}."
        rows: dict[str, Record] = dict(
            self.stack.table("hexes", lambda row: row.need("hex", names), self.values.hexes)
        )
        for board in self.boards.values():
            fill = (board.fill,) if board.fill in self.terrain else ()
            blank = Site(terrain=fill)
            for name, hex_ in board.grid.named.items() if board.grid else ():
                row = rows.get(name)
                if row and "board" in row.cells and row.read("board", self._boards, board.id) != board.id:
                    row = None
                if not (row or board.fill):
                    continue
                if name in self.places:
                    message = (
                        f"Board {self.places[name].board} has a hex {name} too. Give one grid a `prefix`."
                    )
                    self.stack.complain(("boards", board.id, "grid"), message)
                    break
                self.places[name] = Place(name, "hex", board.id, hex_)
                self.sites[name] = self._hex(name, row, fill) if row else blank
        for name, row in rows.items():
            if name not in self.places:
                row.complain("board", f"Hex {name} is on board {grids[name]}.")
        return names

    def _hex(self, name: str, row: Record, fill: tuple[str, ...]) -> Site:
        if "neighbours" in row.cells:
            self._joined[name] = row
        terrain = self._terrain_in(row)
        if fill and not (terrain and self.terrain[terrain[0]].kind == "ground"):
            terrain = fill + terrain
        if not terrain and "terrain" not in row.cells:
            row.complain("terrain", "This hex has no terrain. Give it some, or give its board a `fill`.")
        return Site(
            name=row["name"],
            terrain=terrain,
            regions=row.each("regions", self._regions),
            values=row.values(self.values.hexes),
            note=row["note"],
            reconstructed=row.reconstructed,
            source=row.source,
        )

    def _terrain_in(self, row: Record) -> tuple[str, ...]:
        found = row.each("terrain", self._ground)
        if len(found) < 2:
            return found
        return tuple(sorted(dict.fromkeys(found), key=lambda id_: self.terrain[id_].kind != "ground"))

    def _read_place(self, id_: str, row: Record, usual: str) -> None:
        if id_ in self.places or id_ in self.tracks:
            row.complain("id", f"Another place is called {quoted(id_)} already.")
            return
        kind = row.choice("kind", *dict.fromkeys((usual, "area", "box", "cup", "track")))
        role = row.choice("role", "", *(("turn",) if kind == "track" else ("tray", "dead")))
        beside = role in ("tray", "dead")
        board = row.read("board", self._boards, "" if beside else next(iter(self.boards), ""))
        side = row.need("side", self._sides) if beside else row.read("side", self._sides, "")
        name, at = row["name"] or name_from(id_), row.read("at", cells.point, None)
        if kind == "track":
            spaces = self._spaces(id_, board, row)
            across = row.read("across", cells.count, Track.across)
            self.tracks[id_] = Track(
                id=id_, name=name, board=board, spaces=spaces, side=side, role=role, note=row["note"], at=at,
                across=across, **row.row,
            )  # fmt: skip
            return
        if kind == "area" and not (row["outline"] or row["at"]):
            row.complain("outline", "An area needs an outline.")
        if "neighbours" in row.cells:
            self._joined[id_] = row
        self.places[id_] = Place(id_, kind, board)
        self.sites[id_] = Site(
            name=name,
            terrain=self._terrain_in(row),
            regions=row.each("regions", self._regions),
            values=row.values(self.values.places),
            side=side,
            role=role,
            note=row["note"],
            outline=row.read("outline", cells.outline, ()),
            at=at,
            size=row.read("size", _size, None),
            **row.row,
        )

    def _spaces(self, track: str, board: str, row: Record) -> tuple[Place, ...]:
        spaces = []
        for label in row.read("spaces", _labels, ()) if row.need("spaces") else ():
            word = re.sub(r"[^\w+%/-]+", "-", label.lower().replace("−", "-"))
            place = Place(f"{track}.{word.removesuffix('-') or word}", "space", board)
            if place.id in self.places:
                row.complain("spaces", f"Two spaces are called {quoted(label)}.")
                continue
            self.places[place.id], self.sites[place.id] = place, Site(name=label, **row.row)
            spaces.append(place)
        return tuple(spaces)

    def _add_boxes(self) -> None:
        declared = {(site.role, site.side) for site in self.sites.values() if site.role}
        for side in self.sides.values():
            for id_, site in (
                (f"tray-{side.id}", Site(name=f"{side.name} tray", side=side.id, role="tray")),
                (f"dead-{side.id}", Site(name=f"{side.name} dead pile", side=side.id, role="dead")),
            ):
                if (site.role, side.id) not in declared:
                    self.places[id_], self.sites[id_] = Place(id_, "box", ""), site


def _labels(text: str) -> tuple[str, ...]:
    """`1-10`, `-3 to 3`, or labels parted by commas."""
    if found := re.fullmatch(r"(-?\d{1,9}) *(?:-|–|to|\.\.) *(-?\d{1,9})", text):
        first, last = int(found[1]), int(found[2])
        step = 1 if last >= first else -1
        labels = tuple(map(str, range(first, last + step, step)[: limits.SPACES + 1]))
    else:
        labels = tuple(label.strip() for label in text.split(",") if label.strip())
    if len(labels) > limits.SPACES:
        raise ValueError(f"A track can have {limits.SPACES:,} spaces at most.")
    return labels


def _size(text: str) -> tuple[float, float]:
    size = cells.point(text)
    if min(size) <= 0:
        raise ValueError(f"{quoted(text)} is not a size: both figures must be above 0.")
    return size
