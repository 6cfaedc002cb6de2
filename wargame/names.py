"""What a setting's text stands for. The loader checks it, and the JSON Schema describes it."""

from typing import Annotated

Pieces = Annotated[str, "pieces"]
Places = Annotated[str, "places"]
PlaceId = Annotated[str, "place"]
Anchor = Annotated[str, "anchor"]
"""A place, or a hex of a grid that is not on the map."""
SideId = Annotated[str, "side"]
ChartId = Annotated[str, "chart"]
CounterId = Annotated[str, "counter"]
TerrainId = Annotated[str, "terrain"]
PhaseId = Annotated[str, "phase"]
BoardId = Annotated[str, "board"]
ActionId = Annotated[str, "action"]
ScenarioId = Annotated[str, "scenario"]
ValueName = Annotated[str, "value"]
FileName = Annotated[str, "file"]
Colour = Annotated[str, "colour"]
Millimetres = Annotated[float, "length"]
Margin = Annotated[float, "margin"]
"""Millimetres, or none."""
Offset = Annotated[float, "offset"]
"""Millimetres either way."""
Count = Annotated[int, "count"]
"""One or more."""
Spans = Annotated[str, "spans"]
"""Turns or rolls: `3`, `3-5`, `6+`, `odd`, with commas between."""

# Conditions (see `wargame.conditions`), by what they can ask about.
GameWhen = Annotated[str, "when game"]
SideWhen = Annotated[str, "when side"]
UnitWhen = Annotated[str, "when unit"]
StepWhen = Annotated[str, "when step"]
"""A unit, and a hex next to it."""
AttackWhen = Annotated[str, "when attack"]
FighterWhen = Annotated[str, "when fighter"]
"""An attack, and one unit in it."""
When = Annotated[str, "when any"]
"""Another setting says what it can ask about."""
