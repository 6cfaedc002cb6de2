"""Faults of design in where things are put: areas, boxes and tracks that would be cut off the map."""

from collections.abc import Iterator

from wargame.folder.faults import Fault
from wargame.grid import Point
from wargame.places import Board, Site, Track
from wargame.world import World

BORDER = 0.5
"""Round the map, in hex widths. A box may reach into it."""


def off_board_faults(world: World) -> Iterator[Fault]:
    for id_, place in world.places.items():
        if place.kind == "area" and place.board in world.boards:
            yield from _area(world.sites[id_], world.boards[place.board])
    boxes: list[Site | Track] = [world.sites[id_] for id_, one in world.places.items() if one.kind != "area"]
    for box in boxes + list(world.tracks.values()):
        if box.at and min(box.at) < -BORDER:
            message = f"{box.name} starts above or left of the map, where it is cut off. Count from 0 0."
            yield Fault(box.source, "at", message, "design", box.name)


def _area(site: Site, board: Board) -> Iterator[Fault]:
    width, height = board.grid.size if board.grid else board.size or (0, 0)

    def is_on_board(point: Point) -> bool:
        return 0 <= point[0] <= width and 0 <= point[1] <= height

    def is_seen(ring: tuple[Point, ...]) -> bool:
        xs, ys = zip(*ring, strict=True)
        return bool(min(xs) < width and max(xs) > 0 and min(ys) < height and max(ys) > 0)

    extent = f"which runs from 0 0 to {width:.3g} {height:.3g}" if width else "which has no `size`"
    if not all(map(is_seen, site.outline)):
        message = f"{site.name} lies off {board.name}, {extent}, and is not drawn. Move it, or make it a box."
        yield Fault(site.source, "outline", message, "design", site.name)
    elif site.at or site.outline:
        xs, ys = zip(*((site.at,) if site.at else site.outline[0]), strict=True)
        if not is_on_board((sum(xs) / len(xs), sum(ys) / len(ys))):
            message = (
                f"{site.name} has its pieces stand off {board.name}, {extent}. Give a spot on it under `at`."
            )
            yield Fault(site.source, "at", message, "design", site.name)
