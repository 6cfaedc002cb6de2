"""Missions that have been named: who flies or fires, at what, and how far each has come."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from adjudicator.engine.state import Fact, State
from wargame.places import Place


class Kind(StrEnum):
    AIR = "air strike"
    HELICOPTER = "helicopter strike"
    HQ = "headquarters strike"
    ARTILLERY = "artillery strike"
    BOMBARDMENT = "bombardment"
    SURFACE = "surface attack"
    SUBMARINE = "submarine attack"
    CRUISE = "cruise missile"
    BALLISTIC = "ballistic missile"
    NUCLEAR = "nuclear attack"
    RAID = "raid"
    RECON = "reconnaissance"
    TARGETING = "targeting mission"
    ENGAGEMENT = "engagement"
    AIR_SUPPORT = "air support"
    HELICOPTER_SUPPORT = "helicopter support"
    REBASING = "rebasing"
    AIRMOBILE = "airmobile"
    AIR_TRANSPORT = "air-transport"
    PARADROP = "paradrop"
    MINING = "mining mission"


SPECIAL_FORCES = (Kind.RAID, Kind.RECON, Kind.TARGETING)
SUPPORT = (Kind.AIR_SUPPORT, Kind.HELICOPTER_SUPPORT)
TRANSPORTS = (Kind.AIRMOBILE, Kind.AIR_TRANSPORT, Kind.PARADROP)
LOW_FLYING = (Kind.HELICOPTER, Kind.HELICOPTER_SUPPORT, Kind.REBASING, Kind.AIRMOBILE)
HIT, UNSEEN = "hit", "-"
MISS = 99
"""A hindrance that no roll overcomes."""
FIRE_FLAK, EARLY_FIRE = "fire-flak", "early-fire"
"""Verbs."""


class Mission(NamedTuple):
    kind: Kind
    side: str
    pieces: tuple[str, ...]
    """The Standard Game's air points fly as their marker."""
    target: str = ""
    place: Place | None = None
    """None for a track, and for support that was declared before its attack."""
    start: Place | None = None
    number: int = 0
    stand_off: frozenset[str] = frozenset()
    escorts: tuple[str, ...] = ()
    weasels: tuple[str, ...] = ()
    cover: int = 0
    """Air points in escort."""
    detection: str = ""
    rolls: frozenset[tuple[str, str]] = frozenset()
    """Those made: a button, and the piece that it was for."""
    hindrance: Mapping[str, int] = {}
    gone: frozenset[str] = frozenset()
    """Aborted or lost."""
    wavering: frozenset[str] = frozenset()
    """Those of them that may still press on."""
    intercepted: frozenset[str] = frozenset()
    plain_die_by: str = ""
    """If the last flak at it may have been some other roll: the side in whose log it stands, or BOTH."""
    loose: bool = False
    """Whether the players have been left to finish it by hand."""

    @property
    def flying(self) -> list[str]:
        return [id_ for id_ in self.pieces if id_ not in self.gone]

    @property
    def everyone(self) -> tuple[str, ...]:
        return (*self.pieces, *self.escorts, *self.weasels)

    def having_rolled(self, button: str, piece: str) -> "Mission":
        return self._replace(rolls=self.rolls | {(button, piece)})

    def hindered(self, piece: str, by: int) -> "Mission":
        return self._replace(hindrance={**self.hindrance, piece: self.hindrance.get(piece, 0) + by})


MISSIONS = Fact[tuple[Mission, ...]]((), "phase")
"""Each is at the index of its `number`. One that is called off has no pieces."""
CREW = Fact[Mission | None](None, "phase")
"""One that has yet to be given its target."""


def launch(state: State, mission: Mission) -> Mission:
    mission = mission._replace(number=len(state[MISSIONS]))
    state[MISSIONS] += (mission,)
    return mission


def update(state: State, mission: Mission) -> None:
    state[MISSIONS] = tuple(mission if each.number == mission.number else each for each in state[MISSIONS])


def fired_at_over(state: State, place: Place | None) -> set[str]:
    return {id_ for each in state[MISSIONS] if each.place == place and each.rolls for id_ in each.pieces}


def mission_of(state: State, piece: str) -> Mission | None:
    """The latest that it is part of."""
    return next((mission for mission in reversed(state[MISSIONS]) if piece in mission.everyone), None)
