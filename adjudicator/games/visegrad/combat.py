"""11.0: air support, and the choice of combat table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, names, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad import cyberwar
from adjudicator.games.visegrad.air_combat import (
    ASKED,
    DOGFIGHTS,
    TABLE_MARKER,
    UNSEEN_FIGHTS,
    against_mission,
    end_mission,
)
from adjudicator.games.visegrad.missions import MISSIONS, Mission, assign, is_aircraft, over
from adjudicator.games.visegrad.names import other
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS
from adjudicator.rules.odds import Odds
from adjudicator.rules.reckoning import Reckoning
from wargame.charts import Chart
from wargame.places import Place

CALLED_OFF = Fact[Mapping[Place, tuple[Piece, ...]]]({}, "phase")
"""Attacks that were cancelled with aircraft committed, unless they are declared again."""


def has_the_edge(state: State, side: str) -> bool:
    return cyberwar.level(state, side) > cyberwar.level(state, other(side))


def uses_cyberwar_table(state: State, side: str) -> bool:
    """Expending a marker, with the higher Level, is choosing it too."""
    return bool(state[TABLE_MARKER] or (cyberwar.expended(state, side) and has_the_edge(state, side)))


class VisegradAttack(Attack):
    faults = ("combat.cancelled",)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if action.place and (
            over(state, action.place) or action.place in state[ASKED] or state[TABLE_MARKER]
        ):
            yield silent("The attack is settled once its support is.")

    def perform(self, state: State, action: Action) -> None:
        target = action.place
        assert target
        super().perform(state, action)
        called_off = {place: pieces for place, pieces in state[CALLED_OFF].items() if place != target}
        if action.form is Form.CANCEL:
            state[TABLE_MARKER] = ""
            called_off |= {target: tuple(over(state, target))} if over(state, target) else {}
        state[CALLED_OFF] = called_off
        # An aircraft that is selected with the attackers is their support.
        for piece in (state[id_] for id_ in action.pieces):
            if (
                is_aircraft(piece)
                and not state.position.role(piece.place)
                and piece not in over(state, target)
            ):
                assign(state, piece.id, Mission(target))

    def unfinished(self, state: State) -> Iterator[Finding]:
        for place, pieces in state[CALLED_OFF].items():
            message = (
                f"The attack on {place.id} was called off after {names(pieces)} had been committed to it."
            )
            yield illegal(
                "combat.cancelled",
                message,
                pieces=pieces,
                places=(place,),
                cause=Cause((self.id,), place=place),
            )
        for place, fight in state[DOGFIGHTS].items() if "combat" in state.phase.does else ():
            if place not in state[PLANS] and state.position.units_at(place, other(state.side)):
                message = f"Aircraft fought over {place.id}, and I saw no roll for an attack there."
                aircraft = tuple(state[id_] for id_ in fight.aircraft.values())
                yield unchecked("combat.cancelled", message, pieces=aircraft, places=(place,))
        for place in state[PLANS] if "combat" in state.phase.does else ():
            if committed := over(state, place):
                message = (
                    f"{names(committed)} was committed to an attack on {place.id} that I saw no roll for."
                )
                yield unchecked("combat.cancelled", message, pieces=tuple(committed), places=(place,))
            yield silent("An attack is declared, and not rolled for.")

    def end_phase(self, state: State) -> None:
        super().end_phase(state)
        if "combat" in state.phase.does:
            state[TABLE_MARKER] = ""
            # Aircraft that are still waiting may be meant for the other side's turn, with the button forgotten.
            state[MISSIONS] = {id_: mission for id_, mission in state[MISSIONS].items() if not mission.begun}


class CyberwarTable(Verb):
    id = "cyberwar-table"
    forms = (Form.PRESS,)
    buttons = ("cyberwar-table",)
    faults = ("cyberwar.level-too-low",)
    late = Leeway("cyberwar.declared-late", "The Cyberwar table was chosen only after the roll.", within=1)
    unseen = Leeway(
        "cyberwar.assumed",
        "From the chat, I take the attack to be on the Cyberwar table.",
        spoken_only=True,
        word_is_deed=True,
    )
    unseen_before = (COMBAT_ROLL,)
    spoken = r"(?:cyber\w*|cw|good|better) (?:combat )?(?:table|crt)"

    @only_with(PLANS)
    def offers(self, state: State) -> Iterator[Action]:
        side = state.side
        settled = not any(len(fight.rolls) < 2 for fight in state[DOGFIGHTS].values())
        if (
            state[PLANS]
            and "combat" in state.phase.does
            and not state[TABLE_MARKER]
            and settled
            and has_the_edge(state, side)
        ):
            yield from (self.action(marker) for marker in cyberwar.markers(state, side, "track")[:1])

    def guesses_from(self, state: State, hints: Hints) -> Iterable[Action]:
        """The word is enough, so that a marker that is never paid is ruled as that."""
        return self.guesses(state) if hints.spoken else super().guesses_from(state, hints)

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece)

    def perform(self, state: State, action: Action) -> None:
        state[TABLE_MARKER] = action.piece

    @only_with(TABLE_MARKER)
    def owed(self, state: State) -> Iterator[Owed]:
        side = state.position.side(state[state[TABLE_MARKER]]) if state[TABLE_MARKER] else ""
        if side and not cyberwar.expended(state, side):
            yield Owed(side, "expend a Cyberwar marker for the Cyberwar table", verbs=(cyberwar.Expend.id,))

    def words(self, state: State, action: Action) -> str:
        return "use the Cyberwar table"


class VisegradOdds(Odds):
    def supporters(self, state: State, target: Place) -> list[Piece]:
        return over(state, target)

    def table(self, state: State, side: str, target: Place) -> Chart:
        return (
            self.game.charts["cyberwar"]
            if uses_cyberwar_table(state, side)
            else super().table(state, side, target)
        )


class VisegradRoll(CombatRoll):
    cues: ClassVar[Mapping[str, str]] = {CyberwarTable.id: CyberwarTable.spoken}

    def _table_marker(self, state: State, action: Action) -> str:
        """Naming the table and giving up a marker is choosing it, whatever the Level."""
        paid = (
            cyberwar.expended(state, self.side_of(state, action)) if CyberwarTable.id in action.cues else []
        )
        return state[TABLE_MARKER] or next(iter(paid), "")

    def reckoning(self, state: State, action: Action) -> Reckoning:
        if (named := self._table_marker(state, action)) != state[TABLE_MARKER]:
            state = state.draft()
            state[TABLE_MARKER] = named
        return super().reckoning(state, action)

    def doubt(self, state: State, action: Action) -> str:
        side, plan = self.side_of(state, action), state[PLANS][action.place] if action.place else None
        if action.place in state[UNSEEN_FIGHTS]:
            return "only earlier logs would show the air combat"
        if plan and plan.inherited and not state[TABLE_MARKER] and has_the_edge(state, side):
            return "only earlier logs would show which table was chosen"
        return super().doubt(state, action)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        assert action.place
        yield from super().objections(state, action)
        yield from against_mission(state, action.place)
        side = self.side_of(state, action)
        if (named := self._table_marker(state, action)) and not has_the_edge(state, side):
            levels = f"{cyberwar.level(state, side)} against {cyberwar.level(state, other(side))}"
            message = f"The Cyberwar table needs the higher Level, and the attacker has {levels}."
            marker = state[named]
            cause = Cause((CyberwarTable.id,)) if state[TABLE_MARKER] else Cause(pieces=(named,))
            yield illegal(
                "cyberwar.level-too-low", message, pieces=(marker,), places=(action.place,), cause=cause
            )

    def perform(self, state: State, action: Action) -> None:
        side = self.side_of(state, action)
        assert action.place
        state[TABLE_MARKER] = self._table_marker(state, action)
        super().perform(state, action)
        if uses_cyberwar_table(state, side):
            paid = cyberwar.expended(state, side)[:1]
            cyberwar.use_up(state, paid)
            state[cyberwar.DEBTS] += () if paid else (state[TABLE_MARKER],)
            state[TABLE_MARKER] = ""
        end_mission(state, action.place)
