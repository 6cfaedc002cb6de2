"""A playtest's report as one page, with the fighting drawn on the map."""

import math
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from adjudicator.players.playtest import wording
from adjudicator.players.playtest.batch import Playtest, opening
from adjudicator.players.playtest.figures import CAVEAT, Figures
from builder.art.map import BoardArt
from builder.conventions.layout import BoardLayout
from wargame.game import Game
from wargame.places import Place
from wargame.saving import save

COLOURS = ("#b5432f", "#2f5f9e", "#5b7f3a", "#8a5a9e")
"""For sides that have none."""


def write_page(test: Playtest, found: Figures, path: Path) -> None:
    versions = []
    for batch, figures in zip(test.batches, (found, found.get("other", found)), strict=False):
        game = opening(batch.trial).game
        colours = {id_: side.colour or COLOURS[n % 4] for n, (id_, side) in enumerate(game.sides.items())}
        versions.append({"found": figures, "colours": colours, "maps": list(_maps(game, figures))})
    parts = Environment(
        loader=PackageLoader("adjudicator.players.playtest", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = parts.get_template("page.html").render(found=found, versions=versions, say=wording, caveat=CAVEAT)
    save({path: page.encode("utf-8", "replace")})


def _maps(game: Game, found: Figures) -> Iterator[dict[str, object]]:
    """Each board that was fought on, or else the first."""
    world = game.world
    fights = {world.places[each["place"]]: each for each in found["fights"]}
    idle = [world.places[id_] for id_ in found["never"].get("entered", ())]
    most = max((each["attacks"] for each in found["fights"]), default=0) or 1
    for id_ in dict.fromkeys(place.board for place in fights) or list(world.boards)[:1]:
        layout, drawing = BoardLayout(world, world.boards[id_]), BoardArt(game, id_).light()
        yield {
            "name": world.boards[id_].name,
            "size": (drawing.width, drawing.height),
            "field": layout.field,
            "picture": b64encode(drawing.svg(outlines=True).encode()).decode(),
            "most": most,
            "idle": "".join(_outline(layout, place) for place in idle if place.board == id_),
            "heat": [
                (_outline(layout, place), round(0.12 + 0.73 * math.sqrt(each["attacks"] / most), 2), each)
                for place, each in fights.items()
                if place.board == id_
            ],
        }


def _outline(layout: BoardLayout, place: Place) -> str:
    (x, y), grid = layout.centre(place), layout.board.grid
    radius, first = layout.scale / math.sqrt(3), 30 if grid and grid.orientation == "pointy" else 0
    angles = (math.radians(first + 60 * corner) for corner in range(6))
    hexagon = tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles)
    rings = layout.outlines.get(place) or (hexagon,)
    return "".join("M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in ring) + "Z" for ring in rings)
