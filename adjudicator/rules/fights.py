"""The attacks of a phase: those that are planned, and those that have been fought."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from adjudicator.engine.findings import Finding, illegal, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.inferred import Attackers
from wargame.places import Place


class Plan(NamedTuple):
    pieces: tuple[str, ...]
    guessed: bool = False
    inherited: bool = False
    """Whether it was declared in a log that was not given, where its support may have been too."""
    inferred: Attackers | None = None
    carried: bool = False
    """Whether it has outlasted a phase. The table has then dropped it, so the players may mean another."""


class Fight(NamedTuple):
    attackers: frozenset[str]
    defenders: frozenset[str]
    guessed: bool = False
    """If so, only the attackers that its result has shown are recorded."""
    corrected: bool = False
    """Whether the players have put one of its units right since."""
    guns: frozenset[str] = frozenset()
    """The defender's, that fired in support."""
    inferred: Attackers | None = None

    @property
    def units(self) -> frozenset[str]:
        return self.attackers.union(
            self.defenders, self.guns, self.inferred.likeliest if self.inferred else ()
        )


PLANS = Fact[Mapping[Place, Plan]]({})
FIGHTS = Fact[tuple[Fight, ...]]((), "phase", about=lambda fight: fight.units)


def have_attacked(state: State) -> set[str]:
    return {id_ for fight in state[FIGHTS] for id_ in fight.attackers}


def shown_attacking(state: State, attacker: str, defenders: Set[str]) -> None:
    """A unit that shares in the result of an undeclared attack was surely in it."""
    state[FIGHTS] = tuple(
        fight._replace(attackers=fight.attackers | {attacker}) if fight.defenders == defenders else fight
        for fight in state[FIGHTS]
    )


def have_defended(state: State) -> set[str]:
    return {id_ for fight in state[FIGHTS] for id_ in fight.defenders}


def fresh(state: State, defenders: Sequence[Piece]) -> list[Piece]:
    """A unit that has retreated here from another attack adds nothing, and shares the result."""
    attacked = have_defended(state)
    return [unit for unit in defenders if unit.id not in attacked] or list(defenders)


def blame(
    target: Place, code: str, units: Sequence[Piece], message: str, rule: str = ""
) -> Iterator[Finding]:
    """A fault in an attack, if any units are guilty of it."""
    if units:
        places = tuple(dict.fromkeys((target, *places_of(units))))
        yield illegal(code, f"{names(units)} {message}.", rule=rule, pieces=tuple(units), places=places)
