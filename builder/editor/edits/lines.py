"""Drawing and erasing hexsides and routes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

from builder.editor.proposals.notes import thing_between
from builder.editor.reading import Reading, spelt
from builder.editor.tables.table import Row
from wargame.errors import InputError


def terrain_of(reading: Reading, id_: str, *kinds: str) -> str:
    terrain = reading.game.world.terrain.get(id_)
    if not terrain or terrain.kind not in kinds:
        raise InputError(f'There is no {kinds[0]} terrain "{id_}" any more.')
    return id_


def drawn(reading: Reading) -> dict[str, dict[str, bool]]:
    """For each hexside and route terrain: where it is, and whether it is reconstructed there."""
    found: dict[str, dict[str, bool]] = {}
    for terrain, thing, row in _every_line(reading):
        each = found.setdefault(terrain, {})
        each[thing] = each.get(thing, True) and row.reconstructed
    return found


def draw(reading: Reading, *, between: Sequence[str], terrain: str, on: bool = True) -> None:
    """Each of `between` is two hexes with a space. Drawing over a proposal confirms it."""
    id_, world = terrain_of(reading, terrain, "hexside", "route"), reading.game.world
    things = []
    for one, other in map(str.split, between):
        if one not in world.places or world.places.get(other) not in world.neighbours(world.places[one]):
            raise InputError(f"{one} and {other} are not neighbours on the map.")
        things.append(thing_between(one, other))
        board = world.boards.get(world.places[one].board)
        if board and board.artwork:
            reading.notes.answer(id_, things[-1], on)
    if not on:
        erase(reading, id_, things)
        return
    there = drawn(reading).get(id_, {})
    wanted = dict.fromkeys(thing for thing in things if there.get(thing, True))
    for row in reading.table("routes") if world.terrain[id_].kind == "route" else ():
        links = _links(reading, row)
        if reading.terrain.find(row["route"]) == id_ and row.reconstructed and wanted.keys() >= set(links):
            reading.table("routes").update(row, {}, reconstructed=False)
            wanted = {thing: None for thing in wanted if thing not in links}
    add(reading, id_, [*wanted], reconstructed=False)


def add(reading: Reading, terrain: str, things: Sequence[str], *, reconstructed: bool) -> None:
    if reading.game.world.terrain[terrain].kind == "route":
        erase(reading, terrain, things)
        for path in _paths(things):
            _add_route(reading, terrain, path, reconstructed)
        return
    table = reading.table("hexsides")
    for one, other in map(str.split, things):
        rows = table.find(hex=one, neighbour=other)
        if alone := next((row for row in rows if spelt(reading.terrain, row["terrain"]) == [terrain]), None):
            table.update(alone, {}, reconstructed)
            continue
        # A row of its own, so that a river and its bridge can be confirmed apart.
        erase(reading, terrain, [f"{one} {other}"])
        table.add({"hex": one, "neighbour": other, "terrain": terrain}, reconstructed)


def erase(reading: Reading, terrain: str, things: Collection[str]) -> None:
    if reading.game.world.terrain[terrain].kind == "route":
        _cut_routes(reading, set(things).__contains__, terrain)
        return
    table = reading.table("hexsides")
    for one, other in map(str.split, things):
        for row in table.find(hex=one, neighbour=other):
            words = spelt(reading.terrain, row["terrain"])
            if set(words) == {terrain}:
                table.remove(row)
            elif terrain in words:
                table.update(row, {"terrain": " ".join(word for word in words if word != terrain)})


def clear_around(reading: Reading, places: set[str]) -> None:
    for row in reading.table("hexsides"):
        # Those that are inherited go with their hex.
        if not row.inherited and places.intersection(_ends(reading, row)):
            reading.table("hexsides").remove(row)
    _cut_routes(reading, lambda link: not places.isdisjoint(link.split()))


def clear_between(reading: Reading, one: str, other: str) -> None:
    """Whatever lies on a border that is no more."""
    border = thing_between(one, other)
    for row in reading.table("hexsides"):
        if thing_between(*_ends(reading, row)) == border:
            reading.table("hexsides").remove(row)
    _cut_routes(reading, lambda link: link == border)


def _every_line(reading: Reading) -> Iterator[tuple[str, str, Row]]:
    for row in reading.table("hexsides"):
        for terrain in spelt(reading.terrain, row["terrain"]):
            yield terrain, thing_between(*_ends(reading, row)), row
    for row in reading.table("routes"):
        for link in _links(reading, row):
            yield reading.terrain.find(row["route"]) or "", link, row


def _ends(reading: Reading, row: Row) -> tuple[str, str]:
    return reading.places.find(row["hex"]) or "", reading.places.find(row["neighbour"]) or ""


def _links(reading: Reading, row: Row) -> list[str]:
    return [thing_between(*ends) for ends in pairwise(spelt(reading.places, row["hexes"]))]


def _cut_routes(reading: Reading, goes: Callable[[str], bool], terrain: str = "") -> None:
    """What is left of a route keeps its name."""
    table = reading.table("routes")
    for row in table:
        if (terrain and reading.terrain.find(row["route"]) != terrain) or not any(
            map(goes, _links(reading, row))
        ):
            continue
        path = spelt(reading.places, row["hexes"])
        parts = [path[:1]]
        for one, other in pairwise(path):
            if goes(thing_between(one, other)):
                parts.append([])
            parts[-1].append(other)
        left, cells = [" ".join(part) for part in parts if len(part) > 1], row.cells
        if left:
            table.update(row, {"hexes": left[0]})
        else:
            table.remove(row)
        for hexes in left[1:]:
            table.add(cells | {"hexes": hexes}, row.reconstructed)


def _add_route(reading: Reading, terrain: str, path: list[str], reconstructed: bool) -> None:
    """It carries on a nameless route of the folder's own that ends where it does, which is drawn as one curve."""
    table = reading.table("routes")
    for row in () if reconstructed else table:
        if row.inherited or row.reconstructed or row["name"] or reading.terrain.find(row["route"]) != terrain:
            continue
        old = spelt(reading.places, row["hexes"])
        for new in (path, path[::-1]):
            joined = old + new[1:] if old[-1:] == new[:1] else new + old[1:] if old[:1] == new[-1:] else []
            if joined:
                table.update(row, {"hexes": " ".join(joined)})
                return
    table.add({"route": terrain, "hexes": " ".join(path)}, reconstructed)


def _paths(links: Sequence[str]) -> Iterator[list[str]]:
    """Long paths that use each link once."""
    onward: dict[str, list[str]] = {}
    for one, other in map(str.split, links):
        onward.setdefault(one, []).append(other)
        onward.setdefault(other, []).append(one)
    # Dead ends first, then junctions, then rings.
    for start in sorted(onward, key=lambda hex_: (len(onward[hex_]) != 1, len(onward[hex_]) % 2 == 0)):
        while onward[start]:
            path = [start]
            while onward[path[-1]]:
                path.append(onward[path[-1]].pop(0))
                onward[path[-1]].remove(path[-2])
            yield path
