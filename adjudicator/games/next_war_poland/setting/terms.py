"""A scenario's own figures: its `special` table in game.toml [17.0]."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from wargame.errors import InputError
from wargame.folder.document import Key
from wargame.folder.settings import Converter
from wargame.game import Game
from wargame.scenarios import Scenario
from wargame.values import Number

ALLIED, NON_ALLIED, CONTESTED = "allied", "non-allied", "contested"
Holder = Literal["allied", "non-allied", "contested"]
Figure = TypeVar("Figure")


def enemy_of(side: str) -> str:
    return ALLIED if side == NON_ALLIED else NON_ALLIED


def on_turn(figures: Sequence[Figure], turn: int) -> Figure:
    """The last figure of a list holds for every later turn."""
    return figures[min(max(turn, 1), len(figures)) - 1]


@dataclass(frozen=True, kw_only=True)
class Draw:
    """So many pieces of a kind, taken at random."""

    pieces: str
    set_up: int = 0
    turns: tuple[int, ...] = ()
    where: str = ""
    """Where those drawn at set-up go, if not where they would arrive."""
    reconstructed: bool = False


@dataclass(frozen=True, kw_only=True)
class Terms:
    advanced: bool = False
    areas_only: bool = False
    """Played on the Strategic Display alone, where every Land Area in play is an ordinary one."""
    initiative: tuple[Holder, ...] = ("non-allied",)
    """For the first turns; after them it is earned, if there is an `initiative_vp`."""
    initiative_vp: int = 0
    surprise: tuple[str, ...] = ()
    """The phases of turn 1 in which Non-Allied attacks shift right."""
    border_guards: bool = False
    air_points: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    air_superiority: tuple[Holder, ...] = ()
    air_levels: tuple[int, ...] = (1,)
    """Of the side that has it: 1 for Advantage, up to 3 for Supremacy."""
    naval: bool = False
    """Whether a short scenario rolls for sea control."""
    airmobile: Mapping[str, int] = field(default_factory=dict)
    air_transport: bool = True
    sea_transport: bool = True

    reduce: Mapping[str, int] = field(default_factory=dict)
    """How many Non-Allied units with each symbol lose a step after set-up."""
    reduce_within: int = 0
    forward: int = 0
    """The divisions, and the helicopters, that may start in Kaliningrad."""
    cover_baltics: bool = False
    pre_game_move: Number = 0
    draws: tuple[Draw, ...] = ()
    by_air: str = ""
    article_5: int | None = None
    """The scenario's own modifier to that roll."""
    income: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """What each points marker gains, by turn."""
    nato_supply: int = 0
    """Supply Points a turn, once NATO has entered."""
    special_forces: tuple[int, ...] = ()
    """Non-Allied arrivals, by turn."""
    survival: str = ""
    """The modifier that Non-Allied special forces have on turn 1."""
    on_alert: str | None = None
    """The Allied aircraft that all fly on turn 1. If there are none, those in the USA do not fly at all."""
    replacements: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    citadel: str = ""
    """The hex that a besieged army's replacements come from."""

    victory: Literal["chart", "hexes", "areas", "rail"] = "chart"
    objectives: Mapping[str, int] = field(default_factory=dict)
    solitaire: tuple[int, ...] = ()
    line: tuple[str, ...] = ()
    levels: Mapping[str, int] = field(default_factory=dict)
    automatic_victory: int = 0
    option_vp: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @property
    def campaign(self) -> bool:
        """Whether weather and the initiative are played for, and victory goes by the chart."""
        return self.victory == "chart"


def read_terms(game: Game, scenario: Scenario) -> Terms:
    def complain(key: Key, message: str) -> None:
        file = game.folders[0] / "game.toml" if game.folders else "game.toml"
        raise InputError(f"{file}, {'.'.join(map(str, key))}: {message}")

    key = ("scenarios", scenario.id, "special")
    terms: Terms = Converter(complain).convert(Terms, dict(scenario.special), key)
    for name in (*terms.objectives, *terms.line, *filter(None, [terms.citadel])):
        if name not in game.world.places:
            complain(key, f'There is no hex "{name}".')
    if not all(
        (
            terms.initiative,
            terms.air_levels,
            *terms.income.values(),
            *terms.air_points.values(),
            *terms.replacements.values(),
        )
    ):
        complain(key, "A list of figures by turn is empty.")
    return terms
