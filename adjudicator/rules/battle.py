"""One resolved attack, and what each side has done about its result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from adjudicator.referee.findings import Finding, When
from adjudicator.rules.zoc import Front
from adjudicator.table.position import Piece
from wargame.combat import duties
from wargame.places import Place
from wargame.rules import Result


@dataclass
class Party:
    """The attackers or the defenders."""

    side: str
    effects: str
    units: dict[str, Piece]
    """As they stood at the roll."""
    front: Front
    """The enemy as it stood at the roll. Later attacks must not spoil a retreat that is made by email."""
    now: dict[str, Piece] = field(default_factory=dict)
    touched: dict[str, When] = field(default_factory=dict)
    trapped: set[str] = field(default_factory=set)
    objections: dict[str, Finding] = field(default_factory=dict)
    """To where each unit has retreated."""
    excused: bool = False
    leaving: frozenset[str] = frozenset()
    """Enemies that stood at the roll only because an earlier result was yet to be carried out."""

    def __post_init__(self) -> None:
        self.now = dict(self.units)

    @property
    def retreat(self) -> int:
        """How far the result may send it back."""
        return max(duty.retreat for duty in duties(self.effects))


@dataclass
class Battle:
    target: Place
    code: str
    result: Result
    attackers: Party
    defenders: Party
    when: When
    reconstructed: bool = False
    faulted: bool = False
    """Whether the way that its result was carried out has had its one ruling."""
    approved: bool = False
    stirred: bool = True
    """Whether any of its units has been touched since it was last ruled on."""
    late: set[str] = field(default_factory=set)
    """Attackers that advanced after a later attack, where the game forbids that."""

    @property
    def parties(self) -> tuple[Party, Party]:
        return self.attackers, self.defenders

    def party_of(self, piece: str) -> Party | None:
        return next((party for party in self.parties if piece in party.units), None)

    def deeds(self, title: Callable[[Place], str]) -> Iterator[str]:
        """What has become of each unit, in words."""
        for party in self.parties:
            for id_, unit in party.now.items():
                before = party.units[id_]
                deeds = ["is eliminated"] if not unit.on_map else ["is reduced"] * (unit.steps < before.steps)
                if unit.on_map and unit.place and unit.place != before.place:
                    deeds.append(
                        f"{'advances' if unit in self.advanced() else 'retreats'} to {title(unit.place)}"
                    )
                if deeds:
                    yield f"{unit.name} {' and '.join(deeds)}"

    def advanced(self) -> list[Piece]:
        """Attackers that went forward: into the target, or anywhere if the result sends nobody back."""
        party = self.attackers
        moved = (
            unit for id_, unit in party.now.items() if unit.on_map and unit.place != party.units[id_].place
        )
        return [unit for unit in moved if unit.place == self.target or not party.retreat]
