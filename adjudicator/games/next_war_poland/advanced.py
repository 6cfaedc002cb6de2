"""The procedures that the referee leaves to the players, each reported by name [5.6, 6.5, 12.0 to 14.0]."""

from collections.abc import Sequence

from adjudicator.games.next_war_poland.attrition import steps_lost
from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.theatre import is_a
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import unchecked
from adjudicator.rules.movement import Movement
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, is_on_map
from wargame.places import Place

PROCEDURES = {
    "air": ("Air missions and air combat are not checked", "13.0"),
    "air-points": ("The air points roll is not checked", "S6.1"),
    "air-defense": ("Air defense fire is not checked", "S6.6"),
    "strike": ("Air, missile, artillery and nuclear strikes are not checked", "14.0"),
    "special-forces": ("Special forces missions are not checked", "6.5.1"),
    "naval": ("Sea control, detection, mines and naval movement are not checked", "5.6"),
    "logistics": ("Building depots, supply units and S-400 sites is not checked", "S19.4"),
    "bridge": ("Rolls for bridges are not checked: I go by the markers", "S8.3.4"),
}
BY_ROLL = {"air-combat": "air", "sea-control": "naval"}
BY_PIECE = {
    "aircraft": "air",
    "sof": "special-forces",
    "naval": "naval",
    "strike": "strike",
    "nuclear": "strike",
    "chemical": "strike",
    "mines": "naval",
}
CAUSE_LOSSES = ("strike", "special-forces", "air-defense", "naval")


class LeftToPlayers(WarChapter):
    def join(self) -> None:
        self._said: set[str] = set()
        self._landing: set[str] = set()
        """Units in an attack on an empty beach or a lone beachhead."""

    def begin_phase(self) -> None:
        self._said.clear()
        self._landing.clear()

    def leave_landing(self, attackers: Sequence[Piece], target: Place) -> None:
        self._landing.update(unit.id for unit in attackers)
        message = f"The attack on {self.at(target)} is not checked, being from the sea or on a beachhead."
        self.referee.rule(unchecked("naval.unknown", message, pieces=tuple(attackers), places=(target,)))

    def _say(self, procedure: str) -> None:
        if procedure not in self._said and self.turn:
            words, rule = PROCEDURES[procedure]
            self.referee.rule(unchecked(f"{procedure}.unknown", f"{words}.", rule=rule))
        self._said.add(procedure)

    def judge(self, event: ev.Event) -> bool:
        if (
            isinstance(event, ev.Rolled)
            and (procedure := BY_ROLL.get(event.purpose, event.purpose)) in PROCEDURES
        ):
            self._say(procedure)
            return True
        if isinstance(event, ev.Moved) and is_a(piece := self.position[event.piece], "logistics"):
            built = self.theatre.is_in_play(piece.place) != self.theatre.is_in_play(event.to)
            if built:
                self._say("logistics")
            return built
        if isinstance(event, ev.Moved) and event.piece in self._landing and is_on_map(event.to):
            self.referee.report_passage(Passage(self.position[event.piece], (event.to,)))
        return isinstance(event, ev.Moved | ev.Flipped) and event.piece in self._landing

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved | ev.Flipped | ev.Added | ev.Marked):
            piece = self.position[event.piece]
            words = (
                (piece.counter.id, *piece.counter.tags)
                if not isinstance(event, ev.Marked)
                else (event.mark[:-2],)
            )
            for word in words:
                if word in BY_PIECE:
                    self._say(BY_PIECE[word])

    def out_of_phase(self, event: ev.Event) -> bool:
        loss = steps_lost(event, self.position)
        if not loss or not loss[0].is_unit or not (cause := self._cause(loss[0])):
            return False
        words, rule = PROCEDURES[cause]
        message = f"{loss[0].name} takes a loss outside ground combat. {words}."
        self.referee.rule(unchecked("loss.unknown", message, rule=rule, pieces=(loss[0],)))
        return True

    def _cause(self, unit: Piece) -> str:
        """What may have cost a unit a step. In the Standard Game only a unit that travels is at risk."""
        causes = [cause for cause in CAUSE_LOSSES if cause in self._said]
        if self.terms.advanced:
            return causes[0] if causes else "strike"
        travels = (
            unit.id in self.referee.chapter(Movement).journeys or "reinforcement" in self.referee.phase.does
        )
        at_sea = self.theatre.is_afloat(unit)
        return next(
            (cause for cause in causes if cause in ("air-defense", "naval") and (travels or at_sea)), ""
        )
