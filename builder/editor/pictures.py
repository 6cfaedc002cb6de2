"""The pictures of boards and counters. Each is named by what it is made from, and made when the page asks."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from PIL import Image

from builder.art import render
from builder.art.boards import Boards
from builder.art.counters import face
from builder.art.drawing import Drawing, image
from builder.art.images import SVG, read_image
from builder.art.map.artwork import Calibration
from builder.art.map.paths import HEX
from builder.art.map.plan import Plan
from builder.art.themes import load_theme
from builder.art.workshop import Workshop
from builder.conventions.layout import MARGIN, BoardLayout
from builder.editor.proposals.board import BoardScan
from builder.editor.proposals.scan import Matrix
from wargame.counters import Counter
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Board

_SVG_PIXELS = 64
"""To a hex width, when a map that is an SVG is made a picture."""


class EditorPictures:
    def __init__(self) -> None:
        self._makers: dict[str, Callable[[], bytes]] = {}
        self._earlier: dict[str, Callable[[], bytes]] = {}
        self._edition = 0
        self._drawing_map, self._drawing_counter = Lock(), Lock()
        self._scan: tuple[object, BoardScan] | None = None
        self._sources: tuple[Game, str, str] | None = None

    def outdate(self) -> None:
        """Any picture in the folder may have changed."""
        self._edition += 1

    def start(self) -> None:
        """Forget all but the pictures of the last description of the game."""
        self._earlier, self._makers = self._makers, {}

    def make(self, address: str) -> bytes | None:
        maker = self._makers.get(address) or self._earlier.get(address)
        try:
            return maker() if maker else None
        except (InputError, OSError):
            return None

    def of_board(self, game: Game, board: Board) -> dict[str, Any]:
        if not board.artwork:
            scale = 1 / BoardLayout(game.world, board).scale
            address = self._offer(
                (board.id, self._keys(game)[0]), "png", partial(self._drawn, game, board.id)
            )
            return {"address": address, "matrix": (scale, 0, 0, scale, -MARGIN, -MARGIN), "artwork": False}
        calibration = _calibration(game, board)
        suffix = "jpg" if calibration.file.suffix.lower() in (".jpg", ".jpeg") else "png"
        address = self._offer(_version(calibration.file), suffix, lambda: _raster(calibration)[0])
        return {"address": address, "matrix": _matrix(calibration), "size": calibration.size, "artwork": True}

    def of_face(self, game: Game, counter: Counter, back: bool) -> str:
        if name := counter.face(back).image:
            suffix = "svg" if name.lower().endswith(".svg") else "png"
            return self._offer((name, self._edition), suffix, partial(_own_face, game, name))
        return self._offer(
            (counter, back, self._keys(game)[1]), "svg", partial(self._face, game, counter, back)
        )

    def scan(self, game: Game, board: Board) -> BoardScan:
        """The last is kept, since proposing again is then quick."""
        if not board.artwork:
            raise InputError("This map is drawn from its tables, so its picture has nothing to add to them.")
        calibration = _calibration(game, board)

        def picture() -> tuple[Image.Image, Matrix]:
            data, scale = _raster(calibration)
            return Image.open(BytesIO(data)), _matrix(calibration, scale)

        fresh = BoardScan(game.world, board.id, picture)
        key = _version(calibration.file), board, fresh.hexes
        if not self._scan or self._scan[0] != key:
            self._scan = key, fresh
        return self._scan[1]

    def _keys(self, game: Game) -> tuple[str, str]:
        """To what boards are drawn from, and what counters share."""
        if not self._sources or self._sources[0] is not game:
            drawn = not all(board.artwork for board in game.world.boards.values())
            boards = Boards(game, Workshop()).source if drawn else ""
            # A face may show where its counter is set up.
            lines = [
                (line.counter, line.where, line.turn)
                for each in game.scenarios.values()
                for line in each.placements
            ]
            self._sources = (
                game,
                boards,
                sha256(ascii((game.nations, game.printing, lines)).encode()).hexdigest(),
            )
        return self._sources[1:]

    def _offer(self, source: object, suffix: str, maker: Callable[[], bytes]) -> str:
        address = f"made/{sha256(repr(source).encode(errors='replace')).hexdigest()[:16]}.{suffix}"
        self._makers[address] = maker
        return address

    def _drawn(self, game: Game, board: str) -> bytes:
        with self._drawing_map, closing(Workshop()) as workshop:
            return Boards(game, workshop).on_screen(board).files["png"].result()

    def _face(self, game: Game, counter: Counter, back: bool) -> bytes:
        with self._drawing_counter:
            return face(game, counter, back).svg(outlines=True).encode()


def _own_face(game: Game, name: str) -> bytes:
    file = game.file(name)
    try:
        return read_image(file).data
    except InputError:
        # A browser can show live text, though a build cannot.
        return file.read_bytes()


def _version(file: Path) -> tuple[Path, int, int]:
    status = file.stat()
    return file, status.st_size, status.st_mtime_ns


def _calibration(game: Game, board: Board) -> Calibration:
    return Calibration(Plan(game, BoardLayout(game.world, board), load_theme(game)))


def _matrix(calibration: Calibration, scale: float = 1) -> Matrix:
    a, b, c, d, e, f = (calibration.matrix / HEX).ravel().tolist()
    return a / scale, b / scale, c / scale, d / scale, e - MARGIN, f - MARGIN


def _raster(calibration: Calibration) -> tuple[bytes, float]:
    """A PNG or a JPEG, and its pixels to one of the artwork's."""
    embedded = read_image(calibration.file)
    if embedded.kind != SVG:
        return embedded.data, 1
    scale = _SVG_PIXELS * float(np.hypot(*calibration.matrix[0])) / HEX
    drawing = Drawing(*calibration.size, {"Artwork": image(calibration.file, 0, 0, *calibration.size)})
    return render.png(drawing, scale), scale
