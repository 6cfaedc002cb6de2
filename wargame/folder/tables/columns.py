"""The tables of a game folder and their columns."""

import re
from functools import lru_cache
from typing import NamedTuple


class Columns(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


FACE = _listed("nation, label, symbol, colour, layout, image")
EVERY_TABLE = ("reconstructed", "remove")
_PLACES = Columns(
    ("id",),
    _listed(
        "name, kind, board, side, role, terrain, regions, neighbours, outline, at, size, spaces, across, note"
    ),
)
TABLES = {
    "terrain": Columns(("id",), _listed("name, kind, style, cost, shift, modifier, multiplier, note")),
    "regions": Columns(("id",), _listed("name, kind, colour")),
    "hexes": Columns(("hex",), _listed("board, terrain, name, regions, neighbours, note")),
    "hexsides": Columns(("hex", "neighbour"), ("terrain",)),
    "routes": Columns(("route",), ("name", "hexes")),
    "labels": Columns(("text",), _listed("style, hex, angle")),
    "areas": _PLACES,
    "places": _PLACES,
    "counters": Columns(
        ("id",),
        (
            *_listed("name, kind, echelon, formation, class, tags, count, unlimited, worn by, key, options"),
            *FACE,
            "back is",
            *(f"back {column}" for column in FACE),
        ),
    ),
    "setup": Columns(("counter",), _listed("scenario, copies, where, turn, event, waits, face, marks, note")),
    "cards": Columns(
        ("id",), _listed("name, deck, count, value, type, text, flavour, symbol, image, colour, hand")
    ),
}
PLACE_TABLES = ("boards", "hexes", "areas", "places")
"""Where places come from. The first is a group of settings."""

SYNONYMS = {
    "setup": {"unit": "counter", "hex": "where", "place": "where", "qty": "copies", "quantity": "copies"},
    "cards": {"qty": "count", "quantity": "count", "copies": "count", "title": "name", "flavor": "flavour"},
    "counters": {"qty": "count", "quantity": "count", "copies": "count"},
}
"""Headings that designers reach for. They count only where the proper one is absent."""

OTHER_NAMES = {
    "counters": ("units", "pieces", "oob", "orderofbattle", "ordersofbattle", "countermanifest"),
    "terrain": ("tec", "terraineffects", "terraineffectschart", "terrainchart"),
}
"""What designers call a table. Where it is missing, a sheet of such a name is pointed out."""


@lru_cache(maxsize=1024)
def squeezed(heading: str) -> str:
    """The same for `Worn By`, `worn_by` and `WornBy`, and for either spelling of colour and neighbour."""
    return (
        re.sub(r"[\W_]+", "", heading.casefold()).replace("color", "colour").replace("neighbor", "neighbour")
    )
