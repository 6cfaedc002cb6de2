"""The properties, layers and ids by which a log is read."""

import hashlib
from collections.abc import Iterable

from wargame.game import Game
from wargame.sequence import SETTING_UP, SETUP, Moment

# Global properties that every save holds.
GAME = "HexwrightGame"
CONVENTIONS = "HexwrightConventions"
FINGERPRINT = "HexwrightFingerprint"
SCENARIO = "Scenario"
CORRECTING = "Correcting"

# Global properties that a step sets to say what was done.
ACTOR = "Actor"
"""The engine's id of the piece whose menu was used for the action or roll that follows."""
CHOOSER = "Chooser"
"""The engine's id of a secret choice that has just been set."""
TARGET = "Target"
"""The place of the attack that is being declared, resolved or cancelled, as `attack_on` spells it."""
JOINING = "Joining"
"""Is `true` for an instant, when the picked pieces join the attack that is being rolled for."""
TYPED_DICE = "OutsideDice"
"""Dice from a server, that wait for the next roll."""
DECLARED = "Declared"
"""An action's id, then its amount if it has one."""
OUTSIDE_ROLL = "OutsideRoll"
"""A dice button's name, then the dice that were typed in for it."""
RESULT = "_result"
"""Ends the name of the property in which a dice button leaves its roll."""
COMBAT_DICE = "combat"

# Properties and layers of pieces.
COUNTER = "Counter"
PIECE = "Piece"
"""Which copy of a counter this is. A piece from the palette has none."""
BACK = "Back"
MASK = "Mask"
OPTION = "Option"
"""Counts a choice's options from 1; 0 before the first choice."""
ATTACK = "Attack"
"""An attacker's target, as `attack_on` spells it. A defender has the same, and then `DEFENDS`."""
DEFENDS = "!"
NO_ROLE, ATTACKING, DEFENDING = "023"
ROLE, PICKED = "Role", "1"
"""A piece's part in an attack, and its value for one that is chosen and has no target yet."""
WORN = "Worn-"
"""Begins the name of a worn marker's layer; the marker's id follows."""

GPID_LIMIT = 2_000_000_000
PIECE_ID_LIMIT = 10**12


def attack_on(place: str) -> str:
    """The sign keeps the engine from taking a hex's name for a number."""
    return f"@{place}"


def plain_dice(game: Game, count: int) -> str:
    """The name of the button that rolls for no stated purpose. An action's button bears its id."""
    return f"{count}D{game.die.faces}"


def number_for(name: str, limit: int) -> int:
    return 1 + int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) % (limit - 1)


def gpids(counters: Iterable[str]) -> dict[str, str]:
    """Each counter's slot number. It comes from the counter's id, so other rows have no bearing on it."""
    owners: dict[int, str] = {}
    for counter in sorted(counters):
        number = number_for(counter, GPID_LIMIT)
        while number in owners:
            number = number % (GPID_LIMIT - 1) + 1
        owners[number] = counter
    return {counter: str(number) for number, counter in owners.items()}


def phase_list(game: Game) -> tuple[str, ...]:
    """The entries of the turn display. Set-up stands before each phase that a scenario starts with.

    Set-up entries are switched off, so the display can leave one but never comes to one.
    """
    openers = {next(iter(game.sequence.phases)), *(s.first_phase for s in game.scenarios.values())}
    return tuple(entry for id_ in game.sequence.phases for entry in (SETUP, id_)[id_ not in openers :])


def display_of(game: Game, scenario: str, moment: Moment) -> tuple[int, int]:
    """The turn number and the entry that show a moment."""
    entries = phase_list(game)
    if moment.phase != SETUP:
        return moment.turn, entries.index(moment.phase)
    start = game.scenarios[scenario]
    return start.first_turn, entries.index(start.first_phase) - 1 if start.first_phase else 0


def moment_shown(game: Game, turn: int, entry: int) -> Moment:
    entries = phase_list(game)
    phase = entries[min(max(entry, 0), len(entries) - 1)]
    return SETTING_UP if phase == SETUP or turn < 1 else Moment(turn, phase)
