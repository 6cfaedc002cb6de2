"""How a game shows in someone else's VASSAL module: the `[binding]` table of game.toml.

A *test* picks pieces of that module. It is a piece's name, or clauses parted by semicolons that must all
hold: `name=1st Guards; Side=Soviet`, `image=us-1.png`, `slot=197`. Any other key is a property of the piece.
Where a test asks about a piece's state, a bare word is the name or the menu entry of a layer that is on.
"""

from collections.abc import Mapping
from dataclasses import field

from wargame.grid import Point
from wargame.names import ActionId, Anchor, BoardId, CounterId, PhaseId, PlaceId, ScenarioId
from wargame.record import record


@record
class BoundBoard:
    map: str
    """The module's map window that shows this board."""
    board: str = ""
    """Which of that map's boards, if it matters."""
    zone: str = ""
    """Which zone of that board, if it has several with hex grids of their own."""
    anchors: Mapping[Anchor, Point] = field(default_factory=dict)
    """The pixel at the centre of two or more hexes, if the module does not number them as the game does."""


@record
class Binding:
    module: str = ""
    """The module's name."""
    scenario: ScenarioId = ""
    """What is being played; without it, the scenario whose set-up is nearest to the first log's opening."""
    boards: Mapping[BoardId, BoundBoard] = field(default_factory=dict)
    """Without any, a hex is known by its number on whichever map."""
    places: Mapping[PlaceId, tuple[str, ...]] = field(default_factory=dict)
    """The module's names for a box, an area or a track space: locations, zones, decks or whole maps."""
    dead: tuple[str, ...] = ()
    """The same, for wherever eliminated units are put. Deleting a unit always eliminates it."""
    pieces: Mapping[CounterId, tuple[str, ...]] = field(default_factory=dict)
    """Tests for the pieces that are a counter. A piece that has a counter's name or id needs none."""
    ignore: tuple[str, ...] = ()
    """Tests for pieces that the rules do not care about."""
    back: tuple[str, ...] = ("Flip",)
    """Tests, any of which means that a piece shows its back."""
    marks: Mapping[CounterId, tuple[str, ...]] = field(default_factory=dict)
    """Tests, any of which means that a piece wears a marker."""
    phases: Mapping[PhaseId, str] = field(default_factory=dict)
    """What the turn tracker, a phase marker's location or a chat line calls a phase, if not by its name."""
    turn_marker: CounterId = ""
    """A marker whose location ends in the turn's number."""
    phase_marker: CounterId = ""
    """A marker whose location is the phase."""
    phase_line: str = "phase {phase}"
    turn_line: str = "turn {turn}"
    attack_line: str = "attack {target} with {attackers}"
    """A chat line that declares an attack. The attackers are hexes or units, parted by commas."""
    cancel_line: str = "cancel {target}"
    attack_marker: CounterId = ""
    """A marker that declares an attack on the hex where it is put, by every enemy unit next to it."""
    attacker_marker: CounterId = ""
    """A marker that, where any is in use, picks the hexes that attack."""
    combat_dice: tuple[str, ...] = ()
    """The buttons whose roll resolves the declared attack; without any, whichever rolls the right dice."""
    actions: Mapping[ActionId, str] = field(default_factory=dict)
    """A chat line for each of the game's actions, with `{piece}` and `{amount}` where it has them."""
