"""Playing anybody's module in the real VASSAL."""

from contextlib import contextmanager
from pathlib import Path

from builder.engine.session import Session
from support.engine import no_network
from vassal_io.log import read_log
from vassal_io.module import Module
from vassal_io.replay import replay


class Seat:
    """Pieces go by their basic names. Of several namesakes, the first by id is meant."""

    def __init__(self, engine, window):
        self.ask, self.window = engine.ask, window

    def pieces(self):
        """The engine's own word on each piece: id, name, map, x, y and location."""
        rows = sorted(self.ask("pieces", "BasicName"))
        return [(id_, name, window, int(x), int(y), place) for id_, name, _, window, x, y, place in rows]

    def ids(self, *names):
        pieces = self.pieces()
        return [next(row[0] for row in pieces if name in row[:2]) for name in names]

    def drag(self, pixel, *names, window=None):
        self.ask("drag", window or self.window, *pixel, *self.ids(*names))

    def menu(self, entry, *names):
        self.ask("menu", entry, *self.ids(*names))

    def roll(self, button, *dice):
        self.ask("luck", *(die - 1 for die in dice))
        self.ask("button", button)

    def watch(self, log):
        self.ask("open", log)
        self.ask("step")

    @contextmanager
    def recording(self, log):
        self.ask("begin-log", log)
        yield
        self.ask("end-log")


@contextmanager
def seated(module, window):
    with Session(module, driver=Path(__file__).with_name("Hands.java"), wrapper=no_network()) as engine:
        yield Seat(engine, window)


def as_we_read(log, module):
    """The same rows as `Seat.pieces`, by our own replay."""
    end = replay(read_log(log)).end
    atlas = Module(module).atlas(end)
    return [
        (id_, p.name, p.map or "", p.x, p.y, atlas.location(*p.spot) or "")
        for id_, p in sorted(end.pieces.items())
    ]
