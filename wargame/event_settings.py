"""What happens to a game apart from its players: weather, events, and the changes that they make to the map."""

from collections.abc import Mapping
from typing import Literal

from wargame import conditions
from wargame.charts import Chart
from wargame.combat import covers
from wargame.names import ActionId, ChartId, CounterId, GameWhen, PhaseId, Pieces, Places, Spans, TerrainId
from wargame.places import Place
from wargame.record import record
from wargame.world import World


@record
class WeatherKind:
    id: str
    name: str
    turns: Spans = ""
    """When it is the weather, unless that is rolled for."""
    text: str = ""


@record
class Weather:
    kinds: Mapping[str, WeatherKind]
    """The first serves on any turn that no other is given."""
    marker: CounterId = ""
    """It shows the weather, on a track with a space for each kind."""
    chart: ChartId = ""
    """A row for each roll, and a column for some turns or for the weather before."""
    roll: ActionId = ""
    phase: PhaseId = ""
    """When it is rolled for; the turn's first phase if left out."""
    when: GameWhen = ""
    """It is rolled for only while this holds."""
    rule: str = ""

    def scheduled(self, turn: int) -> str:
        named = (id_ for id_, kind in self.kinds.items() if conditions.among(kind.turns, turn))
        return next(named, next(iter(self.kinds)))

    def kind_called(self, text: str) -> str:
        """The id of the kind that a chart's cell or heading names; empty if none."""
        text = text.strip().casefold()
        return next((id_ for id_, kind in self.kinds.items() if text in (id_, kind.name.casefold())), "")

    def kind_of_space(self, world: World, place: Place) -> str:
        if place.kind != "space":
            return ""
        return self.kind_called(place.id.partition(".")[2]) or self.kind_called(world.site(place).name)

    def column(self, chart: Chart, turn: int, before: str) -> str | None:
        """The chart's column for a turn and the weather before it. A lone heading with no number serves always."""
        for heading in chart.columns:
            if kind := self.kind_called(heading):
                if kind == before:
                    return heading
            elif not any(map(str.isdecimal, heading)) or covers(heading, turn):
                return heading
        return None


@record
class Event:
    """Something that happens on a turn, a roll or a condition. Other rules then ask for it with `event(...)`."""

    id: str
    name: str
    when: GameWhen = ""
    phase: PhaseId = ""
    """It is tested as this phase begins; without one, after everything that is done."""
    roll: ActionId = ""
    on: Spans = ""
    """The rolls that make it happen."""
    lasts: Literal["game", "turn", "phase"] = "game"
    once: bool = False
    """Whether one that is over cannot happen again."""
    delay: int = 0
    """How many turns later its reinforcements are due."""
    withdraws: Pieces = ""
    """Units that their owner must take out of the game."""
    rule: str = ""
    text: str = ""


@record
class TerrainChange:
    """While a condition holds, some terrain counts as other terrain for every rule."""

    id: str
    name: str
    when: GameWhen
    becomes: Mapping[TerrainId, TerrainId]
    """Ground becomes other ground. Anything else may also become nothing: `""`."""
    where: Places = ""
    rule: str = ""
