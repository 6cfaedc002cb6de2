"""A module's pieces as a game's counters."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from builder.importer.words import Ids, printable, slug
from vassal_io.palette import Origin
from vassal_io.pieces import Piece
from vassal_io.sequence import join
from vassal_io.traits import Layer, properties_of
from wargame.folder import cells
from wargame.folder.tables.columns import EVERY_TABLE, TABLES, squeezed

Design = tuple[str, str, tuple[tuple[str, str], ...]]
FACTORS = ("combat", "attack", "defense", "movement")
_FLIPS = re.compile(r"flip|reduc|step|back|reverse", re.IGNORECASE)
_MOST_VALUES = 30


@dataclass
class Kind:
    """All the pieces that look and are marked alike."""

    id: str
    piece: Piece
    test: str
    """What tells its pieces from all others."""
    count: int = 1
    prototypes: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()

    @property
    def flip(self) -> Layer | None:
        layers = [layer for layer in self.piece.layers if not layer.follows]
        return next((layer for layer in layers if _FLIPS.search(f"{layer.name} {layer.command}")), None)

    @property
    def markers(self) -> dict[str, str]:
        return dict(design_of(self.piece)[2])

    @property
    def back_image(self) -> str:
        images = self.flip.images[self.flip.always_on :] if self.flip else ()
        return images[0] if images else ""


def design_of(piece: Piece) -> Design:
    markers = (properties_of(trait) for trait in reversed(piece.traits) if trait.kind == "mark")
    merged = {key.strip(): value.strip() for found in markers for key, value in found.items()}
    return piece.name.strip(), piece.front_image.strip(), tuple(sorted(merged.items()))


def kinds_of(palette: Sequence[Origin], setups: Sequence[Sequence[Piece]], ids: Ids) -> dict[Design, Kind]:
    """A kind has as many copies as the set-up that uses the most."""
    pieces: dict[Design, Piece] = {}
    for piece in (*(origin.piece for origin in palette), *(piece for setup in setups for piece in setup)):
        pieces.setdefault(design_of(piece), piece)
    namesakes: dict[str, list[Design]] = {}
    for design in pieces:
        namesakes.setdefault(design[0], []).append(design)
    kinds = {
        design: Kind(ids.new(design[0] or design[1], "piece"), piece, _test(design, namesakes[design[0]]))
        for design, piece in pieces.items()
    }
    for piece, prototypes, folders in palette:
        kind = kinds[design_of(piece)]
        kind.prototypes = tuple(dict.fromkeys((*kind.prototypes, *prototypes)))
        kind.folders = tuple(dict.fromkeys((*kind.folders, *folders)))
    for setup in setups:
        for design, count in Counter(map(design_of, setup)).items():
            kinds[design].count = max(kinds[design].count, count)
    return kinds


def _test(design: Design, namesakes: list[Design]) -> str:
    name, image, markers = design
    if len(namesakes) == 1 and name and "=" not in name:
        return name
    clauses = [f"name={name}", f"image={image}"]
    twins = [dict(other[2]) for other in namesakes if other[1] == image and other != design]
    clauses += [f"{key}={value}" for key, value in markers if any(twin.get(key) != value for twin in twins)]
    return join(clauses, ";")


def value_columns(kinds: Iterable[Kind]) -> dict[str, str]:
    """A column for each of the commonest properties, by the property's name. Factors have their own."""
    values = [values_of(kind) for kind in kinds]
    used = Counter(key for one in values for key in one)
    worded = {key for one in values for key, value in one.items() if isinstance(cells.value(value), str)}
    reserved = {squeezed(name) for name in (*TABLES["counters"].optional, *EVERY_TABLE, "id", "side")}
    columns: dict[str, str] = {}
    for key, _ in used.most_common(_MOST_VALUES):
        column = slug(key, "value")
        # The rules do sums with the factors, so one like `(4)` or `U` is left for the user to copy across.
        if column in FACTORS and key not in worded:
            continue
        if column in FACTORS:
            column = f"module-{column}"
        if squeezed(column) in reserved or column.startswith(("back", "cost")) or not column[0].isalpha():
            column = f"module-{column}"
        if squeezed(column) not in map(squeezed, columns.values()):
            columns[key] = column
    return columns


def values_of(kind: Kind) -> dict[str, str]:
    """Markers and dynamic properties, less those that only the engine can work out."""
    found = (properties_of(trait) for trait in reversed(kind.piece.traits) if trait.kind in ("mark", "PROP"))
    values = {key: printable(value) for properties in found for key, value in properties.items()}
    return {key: value for key, value in values.items() if value and _is_value(value)}


def _is_value(text: str) -> bool:
    try:
        cells.value(text)
    except ValueError:
        return False
    return "$" not in text and not text.startswith("{")
