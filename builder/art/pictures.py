"""The module's pictures: named at once, and rendered together."""

from concurrent.futures import Future
from functools import cached_property, partial
from typing import NamedTuple

from builder.art import render
from builder.art.boards import Boards
from builder.art.charts import chart_blocks, natural_width
from builder.art.counters.faces import SIDE, Painted, counter_art
from builder.art.drawing import Drawing, path, rect, stroke
from builder.art.tables import Tables, stacked
from builder.art.workshop import Workshop, key
from builder.conventions.layout import BoardLayout
from wargame.counters import Counter
from wargame.game import Game

BATCH = 150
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
    def __init__(self, game: Game, boards: Boards | None = None) -> None:
        self.game = game
        self._boards = boards or Boards(game, Workshop())
        self._workshop = self._boards.workshop
        self._art = counter_art(game)
        self._pictures: dict[str, Picture] = {}
        self._files: dict[str, bytes] = {}
        self._waiting: list[tuple[str, str, Drawing]] = []
        self._jobs: list[Future[None]] = []
        self._maps: dict[str, Future[bytes]] = {}

    @cached_property
    def counter_pixels(self) -> int:
        """As large in its hex as on paper, within reason."""
        world, printing = self.game.world, self.game.printing
        hex_pixels = min(BoardLayout(world, board).scale for board in world.boards.values())
        return 2 * round(hex_pixels * min(max(printing.counter_size / printing.hex_size, 0.6), 0.74) / 2)

    def face(self, counter: Counter, back: bool = False) -> Picture:
        return self._counter(f"{'back' if back else 'front'}-{counter.id}", self._art.paint(counter, back))

    def badge(self, marker: Counter) -> Picture:
        return self._counter(f"badge-{marker.id}", self._art.badge(marker), BADGE)

    def hidden(self, counter: Counter) -> Picture:
        """Pieces that look alike share a file, so that its name gives none of them away."""
        painted = self._art.hidden(counter)
        return self._counter(f"hidden-{self._looks.get(painted.drawing.svg(), counter.id)}", painted)

    def choice(self, counter: Counter, option: str) -> Picture:
        name = (
            f"choice-{counter.id}-{counter.options.index(option) if option in counter.options else 'unset'}"
        )
        return self._counter(name, self._art.choice(counter, option))

    def board(self, board_id: str) -> Picture:
        rendered = self._boards.on_screen(board_id)
        name = f"board-{board_id}.png"
        self._maps[name] = rendered.files["png"]
        return Picture(name, int(rendered.width), int(rendered.height))

    def chart(self, chart_id: str) -> Picture:
        shown = self.game.charts[chart_id]
        tables = AID._replace(width=round(natural_width(self.game, shown, AID)))
        return self.add(
            f"chart-{chart_id}", stacked(chart_blocks(self.game, shown, tables), tables.width, AID_MARGIN)
        )

    def aids(self) -> dict[str, Picture]:
        from builder.art.aids import AIDS

        made = {title: blocks for title, make in AIDS.items() if (blocks := make(self.game, AID))}
        aids = {
            title: self.add(f"aid-{title.lower().replace(' ', '-')}", stacked(blocks, AID.width, AID_MARGIN))
            for title, blocks in made.items()
        }
        return aids | {chart.name: self.chart(chart.id) for chart in self.game.charts.values()}

    def add(self, name: str, drawing: Drawing) -> Picture:
        """Any drawing, at a pixel to its unit."""
        name = name.removesuffix(".png") + ".png"
        if name not in self._pictures:
            self._pictures[name] = Picture(name, *render.pixels(drawing))
            entry = key("png", drawing.svg())
            if known := self._workshop.recall(entry):
                self._files[name] = known
            else:
                self._waiting.append((name, entry, drawing))
                if len(self._waiting) == BATCH:
                    self._send()
        return self._pictures[name]

    def files(self) -> dict[str, bytes]:
        """Every picture that was asked for, by name."""
        self._send()
        for job in self._jobs:
            job.result()
        return dict(sorted((self._files | {name: job.result() for name, job in self._maps.items()}).items()))

    def _send(self) -> None:
        if self._waiting:
            self._jobs.append(self._workshop.start(partial(self._render, self._waiting)))
            self._waiting = []

    def _render(self, batch: list[tuple[str, str, Drawing]]) -> None:
        rendered = render.pngs([drawing for _, _, drawing in batch])
        for (name, entry, _), data in zip(batch, rendered, strict=True):
            self._files[name] = self._workshop.keep(entry, data)

    def _counter(self, name: str, painted: Painted, share: float = 1) -> Picture:
        side = round(self.counter_pixels * share)
        return self._pictures.get(f"{name}.png") or self.add(name, punched(painted, side))

    @cached_property
    def _looks(self) -> dict[str, str]:
        secret = (each for each in self.game.counters.values() if each.kind in ("chit", "choice"))
        looks: dict[str, str] = {}
        for counter in secret:
            name = f"like-{len(looks) + 1}" if counter.kind == "chit" else counter.id
            looks.setdefault(self._art.hidden(counter).drawing.svg(), name)
        return looks


def punched(painted: Painted, side: float) -> Drawing:
    """A face as a piece of card: clipped corners, a lit edge and a shaded one."""
    line = max(SIDE / side, 1.1)
    card = rect(0, 0, SIDE, SIDE, painted.background, 'rx="6"') + painted.stripe_across() + painted.content
    light = path("M2 94V6Q2 2 6 2H94", more=f'{stroke("#fff", 2)} stroke-opacity=".4"')
    shade = path("M98 6V94Q98 98 94 98H6", more=f'{stroke("#000", 2)} stroke-opacity=".28"')
    edge = rect(
        line / 2,
        line / 2,
        SIDE - line,
        SIDE - line,
        more=f'rx="5.5" {stroke("#222", line)} stroke-opacity=".75"',
    )
    whole = Drawing(SIDE, SIDE, {"Counter": card + light + shade + edge})
    return Drawing(side, side, {"Counter": whole.placed(0, 0, side / SIDE)})
