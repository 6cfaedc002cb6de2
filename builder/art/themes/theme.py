"""What a theme holds, and how a terrain's style words are read."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from builder.art.advice import advice
from builder.art.colour import colour, darker, lighter
from builder.art.font import HOUSE, Font, Fonts, Weight
from builder.art.lettering import Type
from wargame.errors import InputError
from wargame.places import Label
from wargame.record import record
from wargame.terrain import Terrain
from wargame.values import Row

RELIEF = ("hills", "peaks")
HILLS = ("contours", "hachures")
FARMLAND = ("fields", "orchard")
BUILDINGS = ("houses", "farm", "church", "windmill", "redoubt")
BARRIERS = ("ridge", "slope", "wall", "hedge", "trench")
WATER = ("water", "ripples")
SETTLEMENTS = ("capital", "city", "town")
SHAPES = {
    "ground": (
        *("plain", "trees", "rings", "reeds", "dunes", "specks", "blocks", "stipple", "hatch", "carets"),
        *("groves", "conifers", "scrub"),
        *RELIEF,
        *HILLS,
        *FARMLAND,
        *WATER,
    ),
    "feature": (
        *SETTLEMENTS,
        "anchor",
        "factory",
        "jet",
        "plane",
        "works",
        "dam",
        "fort",
        "bunker",
        "star",
        *BUILDINGS,
    ),
    "hexside": ("river", "canal", "strait", "bridge", "border", *BARRIERS),
    "route": ("road", "rail", "band", "sunken"),
}
FRAMES = ("plain", "engraved", "survey")
TACTICAL_METRES = 1000
_METRES = {"km": 1000, "kilomet": 1000, "mi": 1609, "m": 1, "y": 0.914, "f": 0.305, "pace": 0.75}
_DISTANCE = re.compile(rf"(?<![\d./])(\d+(?:\.\d+)?) ?({'|'.join(_METRES)})")
_PLAIN = {"ground": "clear", "feature": "installation", "hexside": "ridge", "route": "road"}


@record
class Style:
    """How one style word is drawn. A blank colour is left out."""

    word: str
    kind: str
    order: int
    shape: str = ""
    fill: str = ""
    ink: str = ""
    light: str = ""
    edge: str = ""
    width: float = 4
    dash: tuple[float, ...] = ()
    under: str = ""
    """The ground that this rises from."""

    def coloured(self, fill: str) -> "Style":
        edge = self.edge and darker(fill, 0.45)
        if self.kind != "ground":
            return replace(self, fill=fill, edge=edge)
        light = self.light and lighter(fill, 0.2)
        return replace(self, fill=fill, edge=edge, ink=self.ink and darker(fill, 0.25), light=light)


@record
class Lettering:
    size: float = 20
    weight: Weight = "regular"
    fill: str = "#000000"
    italic: bool = False
    capitals: bool = False
    spacing: float = 0
    font: Font = HOUSE

    def type(self, halo: str = "") -> Type:
        return Type(
            self.size, self.weight, self.fill, self.italic, self.spacing, halo, 2.2 * bool(halo), self.font
        )

    def spell(self, text: str) -> str:
        return text.upper() if self.capitals else text


@record
class Charts:
    """The colours of tables on cards. Each list of results runs from the mildest to the worst."""

    paper: str = "#ffffff"
    stripe: str = "#f4f3ee"
    headings: str = "#dfe2e4"
    rule: str = "#b4b8bc"
    bar: str = ""
    """Behind a table's title. By default it is the darker of the sheet's headings and its surround."""
    attacker: tuple[str, ...] = ("#fbe6df", "#f5c9bc", "#eba592")
    defender: tuple[str, ...] = ("#e6f1dd", "#c8e2b8", "#a2cd8e")
    both: str = "#fbeebb"


@record
class Counters:
    paper: str = "#ffffff"
    fade: float = 0
    """How much of the paper shows through a counter's colour."""
    pictures: Mapping[str, str] = field(default_factory=dict)
    """The picture that stands for a symbol's words."""


@record
class Sheet:
    """The look of all that is not terrain."""

    surround: str
    title: str
    accent: str
    card: str
    stripe: str
    heading: str
    ink: str
    muted: str
    grid: str
    halo: str
    tint: float
    dash: tuple[float, ...]
    """For a route with a colour word, where colour cannot be relied on."""
    countries: tuple[str, ...]
    frame: str
    charts: Charts
    font: Font
    title_font: Font

    def type(self, *settings: Any, **named: Any) -> Type:
        """A `Type` in the theme's font."""
        return Type(*settings, **named)._replace(font=self.font)

    def title_type(self, *settings: Any, **named: Any) -> Type:
        return Type(*settings, **named)._replace(font=self.title_font)


@dataclass(frozen=True, kw_only=True, eq=False)
class Theme:
    sheet: Sheet
    counters: Counters
    fonts: Fonts = field(repr=False)
    colours: Mapping[str, str]
    """The inks that colour words stand for."""
    styles: Mapping[str, Style]
    lettering: Mapping[str, Lettering]
    tactical: Mapping[str, str]
    """The style that stands in for a word on a map of a battlefield."""

    def at_scale(self, scale: str) -> "Theme":
        """For a board whose hexes are so far across, such as `400 m`."""
        found = _DISTANCE.search(re.sub(r"[, ](?=\d{3}\b)", "", scale.lower()).replace(",", "."))
        if not found or float(found[1]) * _METRES[found[2]] >= TACTICAL_METRES:
            return self
        return self._battlefield

    @cached_property
    def _battlefield(self) -> "Theme":
        pairs = ((self.styles.get(word), self.styles.get(other)) for word, other in self.tactical.items())
        swapped = {old.word: new for old, new in pairs if old and new and old.kind == new.kind}
        return replace(self, styles={**self.styles, **swapped})

    def beneath(self, style: Style) -> list[Style]:
        """The grounds that a style rises from, the nearest first."""
        found = [style]
        while (under := self.styles.get(found[-1].under)) and under.kind == "ground" and under not in found:
            found.append(under)
        return found[1:]

    def lettering_of(self, label: Label) -> Lettering:
        word = label.style.lower() or "region"
        if word not in self.lettering:
            raise InputError(
                f"{_row_of(label, 'labels')}: unknown label style '{word}'; {advice(word, self.lettering)}"
            )
        return self.lettering[word]

    def styles_of(self, terrain: Terrain) -> tuple[Style, ...]:
        """A terrain with no style is drawn as its id says, or plainly."""
        kinds = ("ground", "feature") if terrain.kind in ("ground", "feature") else (terrain.kind,)
        known = {word: style for word, style in self.styles.items() if style.kind in kinds}
        words = terrain.style.lower().split()
        styles = [known[word] for word in words if word in known]
        styles = styles or [known.get(terrain.id) or self.styles[_PLAIN[terrain.kind]]]
        for word in words:
            if word not in known:
                styles[-1] = styles[-1].coloured(self.colours.get(word) or _colour_word(word, terrain, known))
                if terrain.kind == "route" and self.sheet.dash:
                    fill = self.sheet.halo if styles[-1].edge else styles[-1].fill
                    styles[-1] = replace(styles[-1], dash=self.sheet.dash, fill=fill)
        return tuple(styles)


def _colour_word(word: str, terrain: Terrain, known: Collection[str]) -> str:
    try:
        return colour(word)
    except InputError:
        raise InputError(
            f"{_row_of(terrain, 'terrain')}: '{word}' is neither a {terrain.kind} style nor a colour; "
            + advice(word, known)
        ) from None


def _row_of(row: Row, table: str) -> str:
    return f"{row.source.file}, row {row.source.row}" if row.source.file else table
