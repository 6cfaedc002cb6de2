"""The module's pictures: named at once, and rendered together."""

import marshal
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cached_property, partial
from typing import NamedTuple

from builder.art import render
from builder.art.boards import Boards
from builder.art.charts import chart_blocks, natural_width
from builder.art.collage import Collage
from builder.art.counters.backs import in_common
from builder.art.counters.faces import counter_art
from builder.art.counters.painted import Painted, punched
from builder.art.counters.palettes import palette_of
from builder.art.drawing import Drawing
from builder.art.tables import Tables, stacked
from builder.art.workshop import Order, Workshop, key
from builder.conventions.layout import BoardLayout
from wargame.counters import Counter, Face
from wargame.game import Game

BATCH = 150
LARGE = 400_000
"""Pixels in a picture that is worth starting without company."""
BADGE = 0.4
"""Of a counter's side."""
AID = Tables(width=860, size=17)
AID_MARGIN = 12


class Picture(NamedTuple):
    name: str
    """Saved games hold this, so it rests on ids alone."""
    width: int
    height: int


class Pictures:
    """Given a build's boards it starts rendering at once. Alone it waits until `files` is called."""

    def __init__(self, game: Game, boards: Boards | None = None) -> None:
        self.game = game
        self.is_of_a_build = boards is not None
        self.boards = boards or Boards(game, Workshop())
        self.workshop = self.boards.workshop
        self._art = counter_art(game)
        self._pictures: dict[str, Picture] = {}
        self.digests: dict[str, bytes] = {}
        """Each picture's digest, which equal drawings share."""
        self._rendered: dict[bytes, bytes] = {}
        self._waiting: dict[bytes, Drawing | Collage] = {}
        self._jobs: list[Future[None]] = []
        self._maps: dict[str, Order] = {}

    def start_faces(self) -> None:
        """Give another core the counters to render while this one draws the map."""
        for counter in self.game.counters.values():
            if counter.kind != "choice":
                for back in (False, True)[: 1 + bool(counter.back and counter.kind != "chit")]:
                    self.face(counter, back)
        self.send()

    @cached_property
    def counter_pixels(self) -> int:
        """As large in its hex as on paper, within reason."""
        world, printing = self.game.world, self.game.printing
        hex_pixels = min(BoardLayout(world, board).scale for board in world.boards.values())
        return 2 * round(hex_pixels * min(max(printing.counter_size / printing.hex_size, 0.6), 0.74) / 2)

    def face(self, counter: Counter, back: bool = False) -> Picture:
        return self._counter(
            f"{'back' if back else 'front'}-{counter.id}", lambda: self._art.paint(counter, back)
        )

    def badge(self, marker: Counter) -> Picture:
        return self._counter(f"badge-{marker.id}", lambda: self._art.badge(marker), BADGE)

    def hidden(self, counter: Counter) -> Picture:
        """What the opponent sees. It is the same picture for all the chits of a cup, whatever its name."""
        name = self._mask_names[counter.id] if counter.kind == "chit" else counter.id
        return self._counter(f"hidden-{name}", lambda: self._art.hidden(counter))

    def choice(self, counter: Counter, option: str) -> Picture:
        name = (
            f"choice-{counter.id}-{counter.options.index(option) if option in counter.options else 'unset'}"
        )
        return self._counter(name, lambda: self._art.choice(counter, option))

    def board(self, board_id: str) -> Picture:
        rendered = self.boards.on_screen(board_id)
        name = f"board-{board_id}.png"
        self._maps[name] = rendered.files["png"]
        return Picture(name, int(rendered.width), int(rendered.height))

    def chart(self, chart_id: str) -> Picture:
        name = f"chart-{chart_id}"
        (drawing,) = self.workshop.drawings(
            key(name, self.boards.source), lambda: [self._chart(chart_id)], outlines=False
        )
        return self.add(name, drawing)

    def aids(self) -> dict[str, Picture]:
        drawings = self.workshop.drawings(key("aids", self.boards.source), self._aids, outlines=False)
        aids = {aid.title: self.add(f"aid-{aid.title.lower().replace(' ', '-')}", aid) for aid in drawings}
        return aids | {chart.name: self.chart(chart.id) for chart in self.game.charts.values()}

    def add(self, name: str, drawing: Drawing | Collage) -> Picture:
        """Any drawing, at a pixel to its unit."""
        name = name.removesuffix(".png") + ".png"
        if name not in self._pictures:
            self._add(Picture(name, *render.pixels(drawing)), drawing.digest, lambda: drawing)
        return self._pictures[name]

    def _add(self, picture: Picture, entry: bytes, draw: Callable[[], Drawing | Collage]) -> None:
        self._pictures[picture.name], self.digests[picture.name] = picture, entry
        if entry not in self._rendered:
            self._rendered[entry] = self._known.get(entry, b"")
            if not self._rendered[entry]:
                self._waiting[entry] = draw()
                is_large = picture.width * picture.height > LARGE
                if self.is_of_a_build and (len(self._waiting) == BATCH or is_large):
                    self.send()

    def take_up(self, digests: Mapping[str, bytes]) -> bool:
        """Ask for the boards, and for the last build's pictures besides the faces. False if any of those is gone."""
        self.start_faces()
        rest = {name: digest for name, digest in digests.items() if name not in self.digests}
        if not self._known.keys() >= set(rest.values()):
            return False
        self.digests |= rest
        self._rendered |= {digest: self._known[digest] for digest in rest.values()}
        for board in self.game.world.boards:
            self.board(board)
        return True

    def files(self) -> dict[str, bytes]:
        """Every picture that was asked for, by name."""
        self.send()
        for job in self._jobs:
            job.result()
        if self._rendered.keys() != self._known.keys():
            self.workshop.keep(key("pictures"), marshal.dumps(self._rendered))
        files = {name: self._rendered[entry] for name, entry in self.digests.items()}
        return dict(sorted((files | {name: job.result() for name, job in self._maps.items()}).items()))

    @cached_property
    def _known(self) -> dict[bytes, bytes]:
        """The last build's pictures, kept in one file, since thousands of small ones are slow to write and read."""
        album = self.workshop.recall(key("pictures"))
        return marshal.loads(album) if album else {}

    def _chart(self, chart_id: str) -> Drawing:
        shown = self.game.charts[chart_id]
        tables = AID.themed(self.boards.theme.sheet)
        tables = tables._replace(width=round(natural_width(self.game, shown, tables)))
        return stacked(chart_blocks(self.game, shown, tables), tables.width, AID_MARGIN)

    def _aids(self) -> list[Drawing]:
        from builder.art.aids import AIDS

        made = ((title, make(self.game, AID.themed(self.boards.theme.sheet))) for title, make in AIDS.items())
        return [stacked(blocks, AID.width, AID_MARGIN, title) for title, blocks in made if blocks]

    def send(self) -> None:
        """Start rendering all that has been asked for."""
        waiting, self._waiting = list(self._waiting.items()), {}
        for first in range(0, len(waiting), BATCH):
            self._jobs.append(
                self.workshop.start(partial(self._render, dict(waiting[first : first + BATCH])))
            )

    def _render(self, batch: dict[bytes, Drawing | Collage]) -> None:
        self._rendered.update(zip(batch, render.pngs(list(batch.values())), strict=True))

    def _counter(self, name: str, paint: Callable[[], Painted], share: float = 1) -> Picture:
        side = round(self.counter_pixels * share)
        if f"{name}.png" not in self._pictures:
            painted = paint()
            self._add(
                Picture(f"{name}.png", side, side),
                b"%d%b" % (side, painted.drawing.digest),
                partial(punched, painted, side),
            )
        return self._pictures[f"{name}.png"]

    @cached_property
    def _mask_names(self) -> dict[str, str]:
        """Saves hold these, and Refresh Counters turns a chit face up if its mask's name has changed.

        So they are numbered as module conventions 1 has it: by the chit's own back, or by what its nation's
        one-sided chits have in common.
        """
        chits = [counter for _, counter in sorted(self.game.counters.items()) if counter.kind == "chit"]
        fronts: dict[str, list[Face]] = {}
        for chit in chits:
            if not chit.back:
                fronts.setdefault(chit.front.nation, []).append(chit.front)
        common = {nation: in_common(faces) for nation, faces in fronts.items()}
        looks: dict[object, str] = {}
        names = {}
        for chit in chits:
            look: object
            if chit.back:
                look = self._art.paint(chit, back=True).drawing.digest
            else:
                face = common[chit.front.nation]
                look = palette_of(self.game, chit, face, False)[:2], face.label.upper(), face.symbol
            names[chit.id] = looks.setdefault(look, f"like-{len(looks) + 1}")
        return names


class PictureNames(Pictures):
    """For saves and logs, which only name the counters' pictures, so that none need be painted."""

    def _counter(self, name: str, paint: Callable[[], Painted], share: float = 1) -> Picture:
        side = round(self.counter_pixels * share)
        return Picture(name.removesuffix(".png") + ".png", side, side)
