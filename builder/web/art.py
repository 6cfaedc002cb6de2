"""What a page's map is drawn with: the boards, where each place lies, and the counters' pictures."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial

from builder.art.boards import Boards
from builder.art.counters.faces import counter_art
from builder.art.counters.painted import Painted
from builder.art.drawing import Drawing
from builder.art.workshop import Order, Workshop, key
from builder.conventions.layout import BoardLayout
from builder.web.packing import HASTY, packed
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place

ALBUM = 60
"""Pictures that are packed, and cached, together."""


class PageArt:
    def __init__(self, game: Game, boards: Boards | None = None) -> None:
        self.game, self._boards = game, boards
        self._workshop = boards.workshop if boards else Workshop()

    @cached_property
    def boards(self) -> str:
        """A packed `Atlas`, as types.d.ts has it. A build's boards keep it in their cache."""
        if boards := self._boards:
            return boards.workshop.now(
                key("atlas", boards.source), lambda: self._atlas(boards).encode()
            ).decode()
        return self._atlas(Boards(self.game, Workshop()))

    def pictures(self, names: Iterable[str]) -> dict[str, str]:
        """The SVG for each of `builder.web.pictures`."""
        return _svgs(self._drawings(names))

    def albums(self, names: Iterable[str]) -> Iterator[Order]:
        """The same in packed parts, so that an edit to one counter leaves most of them as they were."""
        drawings = sorted(self._drawings(names).items(), key=lambda item: item[0].split("/")[1])
        for first in range(0, len(drawings), ALBUM):
            album = dict(drawings[first : first + ALBUM])
            name = key("album", repr(list(album)), *(drawing.digest for drawing in album.values()))
            yield self._workshop.later(name, partial(_packed_album, album))

    def packed(self, data: bytes) -> str:
        """For what seldom changes from one build to the next."""
        return self.kept("packed", data, lambda: data)

    def kept(self, kind: str, stamp: str | bytes, make: Callable[[], object]) -> str:
        """The same for what is made only when its stamp changes."""
        return self._workshop.now(key(kind, stamp), lambda: packed(make()).encode()).decode()

    def _drawings(self, names: Iterable[str]) -> dict[str, Drawing]:
        return {name: self._painted(*name.split("/", 2)).drawing for name in sorted(names)}

    def _painted(self, kind: str, id_: str, option: str) -> Painted:
        game, art = self.game, counter_art(self.game)
        match kind:
            case "down":
                front = Face(colour=game.sides[id_].colour if id_ else "")
                return art.hidden(Counter(id="", name="a face-down piece", kind="marker", front=front))
            case "hidden":
                return art.hidden(game.counters[id_])
            case "choice":
                return art.choice(game.counters[id_], option)
            case "badge":
                return art.badge(game.counters[id_])
        return art.paint(game.counters[id_], back=kind == "back")

    def _atlas(self, drawn: Boards) -> str:
        world, printing = self.game.world, self.game.printing
        boards, places = [], {}
        for index, board in enumerate(world.boards.values()):
            drawing, layout = drawn.art(board.id).light(), BoardLayout(world, board)
            boards.append(
                {
                    "name": board.name,
                    "width": drawing.width,
                    "height": drawing.height,
                    "hex": layout.scale,
                    "pointy": bool(board.grid and board.grid.orientation == "pointy"),
                    "counter": layout.scale * min(printing.counter_size / printing.hex_size, 0.72),
                    "svg": drawing.svg(outlines=True),
                }
            )
            for place in world.places.values():
                if place.board == board.id:
                    places[place.id] = {"board": index, "title": world.title(place)} | _shape(layout, place)
        return packed({"boards": boards, "places": places})


def _svgs(drawings: Mapping[str, Drawing]) -> dict[str, str]:
    return {name: drawing.svg(outlines=True) for name, drawing in drawings.items()}


def _packed_album(drawings: Mapping[str, Drawing]) -> bytes:
    return packed(_svgs(drawings), HASTY).encode()


def _shape(layout: BoardLayout, place: Place) -> dict[str, object]:
    """A hex has no rings: the page works its corners out."""
    x, y = layout.centre(place)
    if cell := layout.cells.get(place):
        left, top, right, bottom = cell.x, cell.y, cell.x + cell.width, cell.y + cell.height
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        return {"x": x, "y": y, "room": cell.width, "rings": [corners]}
    if outline := layout.outlines.get(place):
        rings = [[(round(across), round(down)) for across, down in ring] for ring in outline]
        return {"x": x, "y": y, "room": layout.scale * 3, "rings": rings}
    return {"x": x, "y": y, "room": layout.scale * (1 if place.hex else 3)}
