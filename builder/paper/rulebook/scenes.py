"""A scene from an example of play: a cutting of the map, and the counters and arrows to lay over it."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from builder.art.colour import WHITE
from builder.art.counters.faces import CounterArt
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import ROUND, Markup, circle, joined, moved, number, path, stroke
from builder.paper.pages import Area
from builder.paper.rulebook.example import Caption, Mark, Scene, Shown
from builder.paper.tabletop import Tabletop, lying
from wargame.errors import InputError
from wargame.grid import Point
from wargame.places import Place

MOVE, HARM = "#1f4fa3", "#c4261d"
LARGEST, SMALLEST = 1.1, 0.5
"""How large the map is printed. Under the smallest, a scene takes both columns."""


class Cutting(NamedTuple):
    board: str
    area: Area
    """Of the printed map."""
    scale: float
    overlay: Drawing
    wide: bool


def cutting(art: CounterArt, scene: Scene, widths: tuple[float, float], tallest: float) -> Cutting:
    """`widths` are those of a column and of the page."""
    marked = [place for caption in scene.captions for mark in caption.marks for place in mark.places]
    places = [place for place in marked or [piece.place for piece in scene.pieces] if place.board]
    if not places:
        raise InputError("it has no piece on a board to show")
    table = Tabletop(art.game, places[0].board)
    xs, ys = zip(*(table.centre(place) for place in places if place.board == table.board), strict=True)
    needed = Area(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)).grown(
        art.game.printing.hex_size * 0.8
    )
    wide = widths[0] / needed.width < SMALLEST and widths[1] > widths[0]
    scale = min(LARGEST, widths[wide] / needed.width, tallest / needed.height)
    area = table.around(needed, widths[wide] / scale, needed.height)
    stacks: dict[Point, list[Shown]] = {}
    for piece in scene.pieces:
        if piece.place.board == table.board and area.grown(table.counter).holds(*table.centre(piece.place)):
            stacks.setdefault(table.centre(piece.place), []).append(piece)
    pieces = joined(_stack(art, stack, *spot) for spot, stack in stacks.items())
    arrows: Markup = ()
    keys: Markup = ()
    taken: list[Point] = []
    attacks = {mark.places for caption in scene.captions for mark in caption.marks if mark.kind == "attack"}
    for count, caption in enumerate((each for each in scene.captions if not each.said), 1):
        marks = [mark for mark in caption.marks if all(place.board == table.board for place in mark.places)]
        arrows += joined(_mark(table, mark, caption.legal, attacks) for mark in marks)
        if marks:
            taken.append(
                max(_key_spots(table, marks[0]), key=lambda spot: _clearance(spot, stacks, taken, table))
            )
            keys += _key(str(count), *taken[-1], 2.3 / scale, ink_of(caption))
    layers = {"Example": moved(pieces + arrows + keys, -area.x, -area.y)}
    return Cutting(table.board, area, scale, Drawing(area.width, area.height, layers), wide)


def ink_of(caption: Caption) -> str:
    return MOVE if caption.legal and all(mark.kind == "move" for mark in caption.marks[:1]) else HARM


def _stack(art: CounterArt, stack: Sequence[Shown], x: float, y: float) -> Markup:
    size = art.game.printing.counter_size
    step = size * min(0.3, 0.6 / len(stack))
    markup: Markup = ()
    for index, piece in enumerate(sorted(stack, key=lambda each: each.counter.kind != "unit")):
        shift = (index - (len(stack) - 1) / 2) * step
        markup += lying(art.paint(piece.counter, piece.back), x + shift, y - shift, size)
        for count, mark in enumerate(piece.marks):
            badge = art.badge(art.game.counters[mark])
            markup += lying(badge, x + shift - size / 2, y - shift + (count * 0.4 - 0.35) * size, size * 0.4)
    return markup


def _mark(table: Tabletop, mark: Mark, legal: bool, attacks: set[tuple[Place, ...]]) -> Markup:
    points, size = [table.centre(place) for place in mark.places], table.counter
    if mark.places in attacks:
        # To opposite sides, so that an advance does not hide the attack that it follows.
        (left, top), (right, bottom) = points
        aside = size * (0.22 if mark.kind == "attack" else -0.22) / (math.dist(*points) or 1)
        points = [(x + (bottom - top) * aside, y + (left - right) * aside) for x, y in points]
    if mark.kind == "move":
        return _arrow(
            points, size * 0.55, size * 0.25, size * 0.07, MOVE if legal else HARM, dashed=not legal
        )
    if mark.kind == "attack":
        return _arrow(points, size * 0.5, size * 0.42, size * 0.12, HARM, dashed=False)
    (x, y), reach = points[0], size * 0.42
    data = _line([(x - reach, y + reach), (x + reach, y - reach)])
    if mark.kind == "elimination":
        data += _line([(x - reach, y - reach), (x + reach, y + reach)])
    return _cased(data, HARM, size * 0.08)


def _arrow(points: list[Point], after: float, short: float, width: float, ink: str, dashed: bool) -> Markup:
    """It starts `after` its first point, and stops `short` of its last."""
    points = [point for point, before in zip(points, [None, *points], strict=False) if point != before]
    if len(points) < 2:
        return ()
    start, tip = _towards(points[0], points[1], after), _towards(points[-1], points[-2], short)
    neck = _towards(tip, points[-2], width * 2.2 + 1)
    across, down = (tip[1] - neck[1]) * 0.6, (neck[0] - tip[0]) * 0.6
    head = _line([tip, (neck[0] + across, neck[1] + down), (neck[0] - across, neck[1] - down)]) + "Z"
    shaft = _line([start, *points[1:-1], neck])
    dashes = f"{number(width)} {number(width * 2.2)}" if dashed else None
    casing = path(head, WHITE, **stroke(WHITE, 0.9), **ROUND) + path(
        shaft, **stroke(WHITE, width + 0.9), **ROUND
    )
    return casing + path(shaft, **stroke(ink, width), **ROUND, stroke_dasharray=dashes) + path(head, ink)


def _cased(data: str, ink: str, width: float) -> Markup:
    return path(data, **stroke(WHITE, width + 0.9), **ROUND) + path(data, **stroke(ink, width), **ROUND)


def _key(text: str, x: float, y: float, radius: float, fill: str) -> Markup:
    style = Type(radius * 1.35, "bold", WHITE)
    disc = circle(x, y, radius, fill, **stroke(WHITE, radius / 6))
    return disc + style.text(text, x, y + style.cap_height / 2, "middle")


def _key_spots(table: Tabletop, mark: Mark) -> Iterator[Point]:
    """Where its number might go, the best first: on the arrow, and then beside it."""
    points = [table.centre(place) for place in mark.places]
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(points)]
    yield from points[1:-1]
    for x, y in middles or points:
        for reach in (0.45, 0.75):
            for turn in range(8):
                angle = turn * math.pi / 4
                yield x + table.counter * reach * math.cos(angle), y + table.counter * reach * math.sin(angle)


def _clearance(spot: Point, stacks: dict[Point, list[Shown]], taken: list[Point], table: Tabletop) -> float:
    """How free a spot is of counters and of other numbers. Beyond a little, more is no better."""
    from_stacks = (max(abs(spot[0] - x), abs(spot[1] - y)) - table.counter / 2 for x, y in stacks)
    return min(
        [table.counter / 5, *from_stacks, *(math.dist(spot, key) - table.counter / 3 for key in taken)]
    )


def _towards(start: Point, end: Point, length: float) -> Point:
    share = length / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _line(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)
