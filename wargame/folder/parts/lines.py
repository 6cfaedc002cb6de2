"""The tables of what lies between and across places: hexsides, routes and labels."""

from dataclasses import replace
from itertools import pairwise

from wargame.folder import cells
from wargame.folder.lookup import Names
from wargame.folder.parts.key import TerrainNames
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import PLACE_TABLES
from wargame.folder.tables.records import Record
from wargame.places import Label, Place, Route
from wargame.world import Hexside, Pair, World, pair


def with_lines(stack: Stack, world: World) -> World:
    names = stack.names("hex or place", world.places, *PLACE_TABLES)
    return replace(
        world,
        hexsides=_hexsides(stack, world, names),
        routes=_routes(stack, world, names),
        labels=_labels(stack, world, names),
    )


def _touch(world: World, one: Place, other: Place) -> bool:
    if one.hex and other.hex and one.board == other.board and one.hex.distance(other.hex) == 1:
        return True
    return other in world.neighbours(one)


def _hexsides(stack: Stack, world: World, names: Names) -> dict[Pair, Hexside]:
    gone = stack.gone(names, *PLACE_TABLES)

    def key(row: Record) -> Pair | None:
        if gone(row["hex"]) or gone(row["neighbour"]):
            return None
        ends = row.need("hex", names), row.need("neighbour", names)
        if not all(ends):
            return None
        one, other = world.places[ends[0]], world.places[ends[1]]
        if _touch(world, one, other):
            return pair(one, other)
        around = ", ".join(sorted(place.id for place in world.neighbours(one))) or "nothing"
        row.complain("neighbour", f"{one.id} and {other.id} do not touch. {one.id} touches {around}.")
        return None

    terrain = TerrainNames(stack, world.terrain, "hexside")
    hexsides: dict[Pair, Hexside] = {}
    for between, row in stack.table("hexsides", key, repeats=True):
        row.need("terrain")
        # A river and its bridge may have a row each.
        before = hexsides[between].terrain if between in hexsides else ()
        hexsides[between] = Hexside(
            terrain=tuple(dict.fromkeys(before + row.each("terrain", terrain))),
            written_first=hexsides[between].written_first if before else names.find(row["hex"]) or "",
            **row.row,
        )
    return hexsides


def _routes(stack: Stack, world: World, names: Names) -> tuple[Route, ...]:
    def key(row: Record) -> tuple[str, ...]:
        path = [names.find(word) or word for word in cells.words(row["hexes"])]
        return (row["route"].casefold(), *sorted(path[:1] + path[-1:]))

    terrain = TerrainNames(stack, world.terrain, "route")
    routes = []
    for _, row in stack.table("routes", key, repeats=True):
        way, listed = row.need("route", terrain), cells.words(row["hexes"])
        row.each("hexes", names)
        path = [world.places.get(names.find(word) or "") for word in listed]
        if len(path) < 2:
            row.complain("hexes", "A route needs two hexes or more, parted by spaces.")
        for one, other in pairwise(path):
            if one and other and not _touch(world, one, other):
                row.complain("hexes", _jump(world, one, other))
        if way and all(path):
            routes.append(Route(terrain=way, places=tuple(filter(None, path)), name=row["name"], **row.row))
    return tuple(routes)


def _jump(world: World, one: Place, other: Place) -> str:
    if one == other:
        return f"{one.id} is given twice running."
    between = sorted(place.id for place in world.neighbours(one) if place in world.neighbours(other))
    hint = f"Did you leave out {' or '.join(between)}?" if between else "List every hex on the way."
    return f"The route jumps from {one.id} to {other.id}, which do not touch. {hint}"


def _labels(stack: Stack, world: World, names: Names) -> tuple[Label, ...]:
    gone = stack.gone(names, *PLACE_TABLES)
    return tuple(
        Label(
            text=text,
            style=row["style"].lower() or "region",
            place=world.places[place],
            angle=float(row.read("angle", lambda text: cells.number(text.rstrip("°")), 0)),
            **row.row,
        )
        for text, row in stack.table("labels", lambda row: row.need("text"), repeats=True)
        if not gone(row["hex"]) and (place := row.need("hex", names))
    )
