"""The top level of `game.toml`."""

from collections.abc import Mapping
from dataclasses import field, fields

from wargame.charts import ChartResult, DieModifier
from wargame.folder.settings import Setting, settings_of
from wargame.game import Game
from wargame.names import ChartId
from wargame.places import Board
from wargame.record import record


@record
class ValueColumns:
    """The columns of each table that hold named values."""

    counters: tuple[str, ...] = ()
    terrain: tuple[str, ...] = ()
    hexes: tuple[str, ...] = ()
    places: tuple[str, ...] = ()


@record
class ChartSettings:
    id: str
    name: str
    rule: str = ""
    note: str = ""
    modifiers: Mapping[str, DieModifier] = field(default_factory=dict)
    results: Mapping[str, ChartResult] = field(default_factory=dict)
    columns_from: ChartId = ""
    reconstructed: bool = False
    """Whether the chart's cells are stand-ins."""


@record
class FolderSettings:
    format: int
    """The version of the folder format."""
    extends: str = ""
    """A bundled game, or a folder relative to this one, that this folder corrects."""
    remove: tuple[str, ...] = ()
    """Settings of the extended game to drop, by dotted name: `rules.zoc`."""
    reconstructed: tuple[str, ...] = ()
    """Tables in this folder whose rows are all stand-ins."""
    encoding: str = ""
    """The code page of this folder's tables that are not Unicode: `windows-1250`."""
    values: ValueColumns = field(default_factory=ValueColumns)
    boards: Mapping[str, Board]
    charts: Mapping[str, ChartSettings] = field(default_factory=dict)


OWN = tuple(setting.name for setting in fields(FolderSettings))
"""Settings that are not simply fields of the game."""
FROM_TABLES = ("world", "counters", "cards", "charts", "folders", "brought")


def top_level() -> dict[str, Setting]:
    game = {name: setting for name, setting in settings_of(Game).items() if name not in FROM_TABLES}
    game["print"] = game.pop("printing")
    for name in ("id", "nations", "scenarios"):
        game[name] = game[name]._replace(required=False)
    own = settings_of(FolderSettings)
    return {"format": own["format"]} | game | own
