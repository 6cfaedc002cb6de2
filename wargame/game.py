"""A whole game."""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Literal

from wargame.binding import Binding
from wargame.cards import Card, Deck
from wargame.charts import Chart
from wargame.chores import ChoreButton
from wargame.conditions import words_in_use
from wargame.counters import Counter, Face, Nation, Side
from wargame.files import find
from wargame.fingerprint import fingerprint, without
from wargame.heights import height
from wargame.names import Colour, FileName, Margin, Millimetres, Offset
from wargame.places import Place
from wargame.record import record
from wargame.rules import Option, Rules
from wargame.scenarios import Placement, Scenario
from wargame.sequence import Action, Die, Sequence
from wargame.world import World

FORMAT = 1


@record
class Printing:
    """The `[print]` table. Lengths are in millimetres."""

    hex_size: Millimetres = 19.0
    """From side to opposite side."""
    counter_size: Millimetres = 12.7
    card_size: tuple[Millimetres, Millimetres] = (63.5, 88.9)
    """Width and height."""
    theme: str = "colour"
    font: str = ""
    """Families with commas between, in place of the theme's."""
    title_font: str = ""
    paper: str = "a4"
    bleed: Margin = 1.5
    """How far a counter's colour runs past its cut."""
    safe_zone: Margin = 0.8
    """How far a counter's lettering keeps from its cut."""
    margin: Margin = 7.0
    """The edge of the paper that a printer cannot reach."""
    overlap: Margin = 10.0
    """What neighbouring map tiles share."""
    duplex: Literal["long-edge", "short-edge", "fold"] = "long-edge"
    """How counter backs meet their fronts."""
    back_offset: tuple[Offset, Offset] = (0.0, 0.0)
    """Moves the backs right and down, for a printer whose two sides do not line up."""
    die: str = ""
    """The cutting die that counter sheets are laid out for."""
    dies: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    rules_pdf: FileName = ""
    cover: FileName = ""
    """The picture for the rulebook's cover and the box."""
    cover_title: bool = True
    """Whether the title is printed with that picture."""
    blurb: str = ""
    """The words on the back of the box."""
    box: tuple[Millimetres, Millimetres, Millimetres] = (229.0, 305.0, 38.0)
    """The lid's width, height and depth."""
    profile: FileName = ""
    """The ICC profile of the shop's press."""
    ink_limit: int = 300
    """The most ink on one spot, in per cent of a solid."""
    formations: Mapping[str, Colour] = field(default_factory=dict)
    """The colour of each formation's stripe."""
    layouts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@record
class Game:
    id: str
    title: str
    subtitle: str = ""
    edition: str = "1"
    credits: tuple[str, ...] = ()
    sides: Mapping[str, Side]
    nations: Mapping[str, Nation]
    world: World
    counters: Mapping[str, Counter]
    scenarios: Mapping[str, Scenario]
    sequence: Sequence
    charts: Mapping[str, Chart] = field(default_factory=dict)
    decks: Mapping[str, Deck] = field(default_factory=dict)
    cards: Mapping[str, Card] = field(default_factory=dict)
    die: Die = field(default_factory=Die)
    actions: Mapping[str, Action] = field(default_factory=dict)
    chores: Mapping[str, ChoreButton] = field(default_factory=dict)
    options: Mapping[str, Option] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    printing: Printing = field(default_factory=Printing)
    binding: Binding | None = None
    """How someone else's module shows this game."""
    folders: tuple[Path, ...] = field(default=(), compare=False)
    """This game's folder, then those that it extends."""
    brought: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    """The keys of the settings that no folder gives: the ruleset brought them, or another setting implies them."""

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the folder's data that rulings rest on."""
        own = reduce(without, self.brought, self)
        if words_in_use(self).isdisjoint(("up", "down", "climb")):
            return fingerprint(own)
        # Elsewhere these are only looks.
        world, value = self.world, self.rules.movement.height
        heights = {id_: height(world, place, value) for id_, place in world.places.items()}
        return fingerprint(
            (own, heights, {ends: side.written_first for ends, side in world.hexsides.items()})
        )

    def side_of(self, face: Face) -> str:
        return self.nations[face.nation].side if face.nation else ""

    def starting_place(self, line: Placement) -> Place:
        """Where a scenario lays a piece out: in its one place, or waiting to be placed."""
        if line.waits:
            return self.world.places[line.waits]
        if line.at_start and line.where in self.world.places:
            return self.world.places[line.where]
        side = self.side_of(self.counters[line.counter].face(line.back))
        return self.world.box("tray", side or next(iter(self.sides)))

    def file(self, name: str) -> Path:
        """A picture or document that the data names."""
        paths = [find(folder, name) for folder in self.folders]
        return next((path for path in paths if path.is_file()), paths[0])
