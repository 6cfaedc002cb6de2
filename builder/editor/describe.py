"""The game as the page needs it. Positions are in hex widths."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from builder.art.colour import colour, mix
from builder.art.themes import Theme, load_theme
from builder.conventions.layout import MARGIN, BoardLayout
from builder.editor.edits import lines, setups
from builder.editor.edits.rows import counter_values
from builder.editor.pictures import EditorPictures
from builder.editor.proposals.marks import LIKE
from builder.editor.reading import Reading
from builder.importer.imported import BLANK
from wargame.counters import CounterKind
from wargame.errors import InputError
from wargame.folder.faults import Fault, each_once
from wargame.grid import Point
from wargame.places import Board, Place
from wargame.terrain import Terrain

MOST_FAULTS = 200
_LEADING_COLUMNS = ("name", "kind", "nation")
_USUAL_COLUMNS = ("label", "symbol", "echelon", "class", "tags", "count")

Json = dict[str, Any]


def describe(reading: Reading, pictures: EditorPictures) -> Json:
    game, notes, faults = reading.game, reading.notes, [*reading.faults]
    theme = load_theme(game)
    pictures.start()
    boards = [_board(reading, board, pictures, faults) for board in game.world.boards.values()]
    return {
        "title": game.title,
        "extends": str(reading.layer.document.settings.get("extends", "")),
        "blank": BLANK,
        "boards": boards,
        "sites": dict(_sites(reading)),
        "lines": lines.drawn(reading),
        "terrain": [_terrain(reading, terrain, theme) for terrain in game.world.terrain.values()],
        "styles": [
            {"word": word, "kind": each.kind, "colour": each.fill} for word, each in theme.styles.items()
        ],
        "regions": [
            {
                "id": id_,
                "name": region.name,
                "kind": region.kind,
                "colour": region.colour and colour(region.colour),
            }
            for id_, region in game.world.regions.items()
        ],
        "proposals": {"sureness": notes.sureness, "scores": notes.scores, "like": LIKE},
        "counters": _counters(reading, pictures),
        "scenarios": list(_scenarios(reading)),
        "faults": listed(faults, reading.layer.folder),
    }


def listed(faults: list[Fault], folder: Path) -> list[Json]:
    worst_first = sorted(
        each_once(faults), key=lambda fault: ("error", "design", "warning").index(fault.severity)
    )
    return [
        {"severity": fault.severity, "text": shortened(fault, folder)} for fault in worst_first[:MOST_FAULTS]
    ]


def shortened(message: object, folder: Path) -> str:
    """The folder's own files go by their bare names."""
    return str(message).replace(str(folder / "x")[:-1], "")


def _board(reading: Reading, board: Board, pictures: EditorPictures, faults: list[Fault]) -> Json:
    world, grid = reading.game.world, board.grid
    layout, picture = BoardLayout(world, board), None
    try:
        picture = pictures.of_board(reading.game, board)
    except (InputError, OSError) as error:
        faults.append(Fault.of(error))
    hexes = [
        (name, *(round(part, 3) for part in grid.centre(hex_)))
        for name, hex_ in (grid.named.items() if grid else ())
        if grid and (name not in world.places or world.places[name].board == board.id)
    ]
    others = [place for place in world.places.values() if place.board == board.id and not place.hex]
    return {
        "id": board.id,
        "name": board.name,
        "pointy": bool(grid and grid.orientation == "pointy"),
        "size": _in_hex_widths(layout, (layout.width, layout.height)),
        "field": grid.size if grid else board.size,
        "filled": bool(board.fill),
        "picture": picture,
        "hexes": hexes,
        "others": [_other(layout, place) for place in sorted(others, key=lambda place: place.kind != "area")],
    }


def _other(layout: BoardLayout, place: Place) -> Json:
    """An area, a box or a space on a track."""
    if place in layout.cells:
        x, y, width, height = layout.cells[place]
        rings: Any = [((x, y), (x + width, y), (x + width, y + height), (x, y + height))]
    else:
        rings = layout.outlines[place]
    site = layout.world.site(place)
    return {
        "id": place.id,
        "kind": place.kind,
        "name": site.name if place.kind == "space" else layout.world.title(place),
        "title": layout.world.title(place),
        "neighbours": [other.id for other in layout.world.neighbours(place)],
        "at": _in_hex_widths(layout, layout.centre(place)) if rings or site.at else (0, 0),
        "rings": [[_in_hex_widths(layout, point) for point in ring] for ring in rings],
    }


def _in_hex_widths(layout: BoardLayout, pixel: Point) -> Point:
    return round(pixel[0] / layout.scale - MARGIN, 3), round(pixel[1] / layout.scale - MARGIN, 3)


def _sites(reading: Reading) -> Iterator[tuple[str, Any]]:
    """Terrain, regions, whether its ground is unconfirmed, and name."""
    world = reading.game.world
    for id_, place in world.places.items():
        if place.kind in ("hex", "area"):
            site = world.sites[id_]
            yield (
                id_,
                (
                    site.terrain,
                    site.regions,
                    int(site.reconstructed and id_ not in reading.notes.settled),
                    site.name,
                ),
            )


def _terrain(reading: Reading, terrain: Terrain, theme: Theme) -> Json:
    shade, row = "", reading.table("terrain").find(id=terrain.id)[0]
    with suppress(InputError):
        styles = theme.styles_of(terrain)
        if styles[0].fill and styles[-1].fill:
            shade = mix(styles[0].fill, styles[-1].fill, 0.5)
    return {"id": terrain.id, "name": terrain.name, "kind": terrain.kind, "colour": shade, "cells": row.cells}


def _counters(reading: Reading, pictures: EditorPictures) -> Json:
    game, values = reading.game, counter_values(reading)
    rows = {row.key: row for row in reading.table("counters")}
    used = {column for row in rows.values() for column, text in row.cells.items() if text}
    first = (*_LEADING_COLUMNS, *values, *(f"back {name}" for name in values), *_USUAL_COLUMNS)
    rest = sorted(column for column in reading.columns("counters") if column in used)
    faults: dict[object, Json] = {}
    for fault in reading.faults:
        if fault.severity == "error":
            faults.setdefault(fault.source, {})[fault.column] = fault.message
    return {
        "columns": [*dict.fromkeys((*first, *rest, "reconstructed"))],
        "values": values,
        "choices": [
            ("kind", get_args(CounterKind)),
            ("nation", [*game.nations]),
            ("unlimited", ["yes"]),
            ("reconstructed", ["yes"]),
        ],
        "rows": [
            {
                "id": id_,
                "name": counter.name,
                "count": counter.count,
                "cells": {column: text for column, text in rows[id_].cells.items() if text}
                | ({"reconstructed": "yes"} if counter.reconstructed else {}),
                "faces": [
                    pictures.of_face(game, counter, back) for back in (False, True)[: 1 + bool(counter.back)]
                ],
                "faults": faults.get(counter.source, {}),
            }
            for id_, counter in game.counters.items()
        ],
    }


def _scenarios(reading: Reading) -> Iterator[Json]:
    game, rows = reading.game, setups.rows_by_counter(reading)
    for id_, scenario in game.scenarios.items():
        pieces = [
            {"counter": counter.id, **setups.line_of(reading, row), "event": row["event"]}
            for counter in game.counters.values()
            for row in setups.pieces_of(reading, counter, rows.get(counter.id, ()), id_).elements()
        ]
        turns = {"first_turn": scenario.first_turn, "last_turn": scenario.last_turn}
        yield {"id": id_, "name": scenario.name, **turns, "pieces": pieces}
