"""The game as the page draws it: pictures, the shape of each place, and a card of facts for each thing."""

import json
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Any

from builder.art.boards import Boards
from builder.art.counters import face
from builder.art.pictures import Pictures
from builder.art.workshop import Workshop
from builder.conventions.layout import BoardLayout
from builder.kit.output import Output
from builder.watch.facts import Facts
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Board, Place


class Preview:
    def __init__(self, game: Game, out: Path) -> None:
        self.game, self.out = game, out
        self.files: dict[str, bytes] = {}
        self._facts = Facts(game)

    def address(self) -> str:
        """Make every file, and say which one describes the rest."""
        game = self.game
        # The build's own cache, so a map is drawn once for both, and only when it has changed.
        with closing(Workshop(Output(self.out, game.id).cache)) as workshop:
            art = Boards(game, workshop)
            for board in game.world.boards:
                art.on_screen(board)  # Started together, so that they share the cores.
            described = {
                "title": game.title,
                "counterSize": Pictures(game, art).counter_pixels,
                "boards": [self._board(board, art) for board in game.world.boards.values()],
                "counters": [self._counter(counter) for counter in game.counters.values()],
                "scenarios": [
                    {
                        "id": scenario.id,
                        "name": scenario.name,
                        "pieces": [
                            (p.counter, game.starting_place(p).id, p.back) for p in scenario.placements
                        ],
                    }
                    for scenario in game.scenarios.values()
                ],
            }
        return self._keep(json.dumps(described).encode(), "json")

    def _keep(self, data: bytes, suffix: str) -> str:
        address = f"made/{sha256(data).hexdigest()[:20]}.{suffix}"
        self.files[address] = data
        return address

    def _board(self, board: Board, art: Boards) -> dict[str, Any]:
        layout, drawn = BoardLayout(self.game.world, board), art.on_screen(board.id)
        # Later shapes lie over earlier ones, as in `BoardLayout.place_at`.
        places = [
            {"id": place.id, "at": layout.centre(place), "shape": _shape(layout, place)}
            | self._facts.of_place(place)
            for place in sorted(
                self.game.world.places.values(), key=lambda p: (p.kind != "hex", p.kind != "area")
            )
            if place.board == board.id
        ]
        return {
            "id": board.id,
            "name": board.name,
            "size": (drawn.width, drawn.height),
            "picture": self._keep(drawn.files["png"].result(), "png"),
            "places": places,
        }

    def _counter(self, counter: Counter) -> dict[str, Any]:
        faces = [face(self.game, counter, back) for back in (False, True)[: 1 + bool(counter.back)]]
        nation = self.game.nations.get(counter.front.nation)
        return self._facts.of_counter(counter) | {
            "id": counter.id,
            "group": nation.name if nation else "Markers",
            "faces": [self._keep(each.svg(outlines=True).encode(), "svg") for each in faces],
        }


def _shape(layout: BoardLayout, place: Place) -> str:
    """An SVG path."""
    if place in layout.cells:
        x, y, width, height = layout.cells[place]
        return f"M{x} {y}h{width}v{height}h{-width}z"
    grid = layout.board.grid
    rings = [map(layout.pixel, grid.corners(place.hex))] if grid and place.hex else layout.outlines[place]
    return "".join(f"M{' '.join(f'{x:.0f} {y:.0f}' for x, y in ring)}z" for ring in rings)
