"""11.3: an advance is made at once, and not after seeing how the next attack goes."""

from adjudicator.referee.findings import Finding, illegal
from adjudicator.rules.battle import Battle
from adjudicator.rules.results import Results
from adjudicator.table.position import Piece


class VisegradResults(Results):
    faults = ("advance.late",)

    def advances_late(self, battle: Battle, unit: Piece) -> None:
        # A roll in an earlier log may be one that the defender made for him, to save an email.
        if self.battles[-1].when.log == self.referee.now.log:
            battle.late.add(unit.id)
        else:
            super().advances_late(battle, unit)

    def advance_objection(self, battle: Battle, unit: Piece) -> Finding | None:
        objection = super().advance_objection(battle, unit)
        if objection or unit.id not in battle.late:
            return objection
        message = (
            f"{unit.name} advanced after {self.called(battle)} only once a later attack had been rolled. "
            "The hex was empty before that, and an advance is made at once or not at all."
        )
        return illegal("advance.late", message, pieces=(unit,), places=(battle.target,))
