"""A whole game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wargame.charts import Chart
from wargame.counters import Counter, Face, Nation, Side
from wargame.places import Place
from wargame.rules import Option, Rules
from wargame.scenarios import Placement, Scenario
from wargame.sequence import Action, Die, Sequence
from wargame.world import World

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Printing:
    """The `[print]` table. Lengths are in millimetres."""

    hex_size: float = 19.0
    """From side to opposite side."""
    counter_size: float = 12.7
    theme: str = "colour"
    paper: str = "a4"
    rules_pdf: str = ""
    formations: Mapping[str, str] = field(default_factory=dict)
    """The colour of each formation's stripe."""
    layouts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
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
    die: Die = field(default_factory=Die)
    actions: Mapping[str, Action] = field(default_factory=dict)
    options: Mapping[str, Option] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    printing: Printing = field(default_factory=Printing)
    folders: tuple[Path, ...] = field(default=(), compare=False)
    """This game's folder, then those that it extends."""
    fingerprint: str = field(default="", compare=False)
    """A short hash of the data that rulings rest on."""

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
        paths = [folder / name for folder in self.folders]
        return next((path for path in paths if path.is_file()), paths[0])
