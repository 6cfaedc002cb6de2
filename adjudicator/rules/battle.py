"""One resolved attack, and what each side has done about its result."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from functools import cache
from typing import Literal

from adjudicator.engine.findings import listed, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from adjudicator.rules.losses import Fate, Outcome
from adjudicator.rules.zoc import Front
from wargame.combat import duties
from wargame.places import Place
from wargame.rules import Result
from wargame.sequence import Moment
from wargame.values import Number

Overtaken = Literal["", "attack", "move", "turn"]


@cache
def farthest(effects: str) -> int:
    return max(duty.retreat for duty in duties(effects))


@record
class Party:
    """The attackers or the defenders."""

    side: str
    effects: str
    units: dict[str, Piece]
    """As they stood at the roll."""
    now: dict[str, Piece]
    """As the result has left them."""
    front: Front
    """The enemy at the roll, if it may retreat. Later attacks must not spoil a retreat that is made by email."""
    moment: Moment
    trapped: frozenset[str] = frozenset()
    standing: frozenset[str] = frozenset()
    """Those that lose a step in place of a retreat, as things were at the roll."""
    leaving: frozenset[str] = frozenset()
    """Enemies that stood at the roll only because an earlier result was yet to be carried out."""
    excused: bool = False
    worth: Mapping[str, Number] = field(default_factory=dict)
    """What each unit counts for in an exchange."""
    tolls: Mapping[str, int] = field(default_factory=dict)
    """The steps that a unit's retreat through enemy zones of control costs it."""
    pushing: tuple[Piece, ...] = ()
    """Units that have gone into a full hex, which a friend has yet to be displaced from."""
    displaced: frozenset[str] = frozenset()

    @property
    def hexes(self) -> tuple[Place, ...]:
        """Where it stood at the roll."""
        return places_of(self.units.values())

    @property
    def retreat(self) -> int:
        """How far the result may send it back."""
        return farthest(self.effects)

    def has_moved(self, id_: str) -> bool:
        return self.now[id_].place != self.units[id_].place


@record
class Battle:
    target: Place
    code: str
    result: Result
    attackers: Party
    defenders: Party
    moment: Moment
    reconstructed: bool = False
    faulted: bool = False
    """Whether the way that its result was carried out has had its one ruling."""
    declined: bool = False
    """Whether the attacker has let his chance to advance go by."""
    overtaken: Overtaken = ""
    """What has come since its hex was emptied: another attack, a move, or the end of a movement phase."""
    overrun: bool = False
    """If so, the attackers go on by movement, and nobody advances."""
    far_advances: bool = False
    """Whether an advance may go past the emptied hex."""
    odds: str = field(default="", compare=False)
    """The arithmetic, as a sentence. Players who carry out another result have mostly gone wrong there."""
    fates: dict[str, list[Fate]] = field(default_factory=dict, init=False, compare=False, repr=False)
    outcomes: dict[str, Outcome] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Each side's, once they have been worked out."""

    @property
    def parties(self) -> tuple[Party, Party]:
        return self.attackers, self.defenders

    @property
    def victors(self) -> Party:
        """The party that the result may let advance."""
        return self.attackers if self.result.defender_advance == "no" else self.defenders

    @property
    def losers(self) -> Party:
        return self.defenders if self.result.defender_advance == "no" else self.attackers

    @property
    def advance(self) -> str:
        if self.overrun:
            return "no"
        return self.result.advance if self.result.defender_advance == "no" else self.result.defender_advance

    @property
    def is_closed(self) -> bool:
        return self.overtaken in ("move", "turn")

    def party_of(self, piece: str) -> Party | None:
        if piece in self.attackers.units:
            return self.attackers
        return self.defenders if piece in self.defenders.units else None

    def other(self, party: Party) -> Party:
        return self.attackers if party.side == self.defenders.side else self.defenders

    def passed_over(self, overtaken: Overtaken = "", declined: bool = False) -> "Battle":
        """Play goes on without its advance. That changes nothing about the result, so what is worked out is kept."""
        later = replace(self, overtaken=overtaken or self.overtaken, declined=declined or self.declined)
        later.fates.update(self.fates)
        later.outcomes.update(self.outcomes)
        return later

    def with_party(self, party: Party) -> "Battle":
        """What is worked out for the other party is kept, unless it has this one's losses to match."""
        other = self.other(party)
        later = replace(self, defenders=party) if other is self.attackers else replace(self, attackers=party)
        if other.side in self.fates:
            later.fates[other.side] = self.fates[other.side]
        if other.side in self.outcomes and not other.worth:
            later.outcomes[other.side] = self.outcomes[other.side]
        return later

    def with_unit(self, unit: Piece) -> "Battle":
        party = self.party_of(unit.id)
        assert party
        return self.with_party(replace(party, now={**party.now, unit.id: unit}))

    def called(self, title: Callable[[Place], str]) -> str:
        where = listed(map(title, dict.fromkeys((self.target, *self.defenders.hexes))))
        return f"{self.code} at {where} ({self.result.name.lower()})"

    def is_forward(self, id_: str, to: Place | None) -> bool:
        """Whether a victor that goes there advances: into a loser's hex, or where no retreat of its own could end."""
        party, start = self.victors, self.victors.units[id_].place
        if to in self.losers.hexes or not party.retreat:
            return True
        if not (self.far_advances and start and start.hex and to and to.hex):
            return False
        return start.hex.distance(to.hex) > party.retreat

    def advanced(self) -> list[Piece]:
        party = self.victors
        return [
            unit
            for id_, unit in party.now.items()
            if unit.on_map and unit.place != party.units[id_].place and self.is_forward(id_, unit.place)
        ]

    def deeds(self, title: Callable[[Place], str]) -> Iterator[str]:
        """What has become of each unit, in words."""
        for party in self.parties:
            for id_, unit in party.now.items():
                deeds = []
                if not unit.on_map:
                    deeds.append("is eliminated")
                elif unit.steps < party.units[id_].steps:
                    deeds.append("is reduced")
                if unit.on_map and unit.marks - party.units[id_].marks and "disrupt" in party.effects:
                    deeds.append("is disrupted")
                if unit.on_map and unit.place and party.has_moved(id_):
                    deeds.append(
                        f"{'advances' if unit in self.advanced() else 'retreats'} to {title(unit.place)}"
                    )
                if deeds:
                    yield f"{unit.name} {' and '.join(deeds)}"
