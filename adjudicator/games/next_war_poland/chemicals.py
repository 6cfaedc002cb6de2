"""Chemical weapons: who may use them, how often, and at what price [16.9, S18.2.4]."""

from collections.abc import Sequence

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.lines import commands
from adjudicator.games.next_war_poland.terms import NON_ALLIED
from adjudicator.games.next_war_poland.theatre import is_a, is_within
from adjudicator.referee.findings import When, illegal, legal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place

POINTS, VP_EACH = 12, 5


class ChemicalWeapons(WarChapter):
    """A marker is spent by the first attack that it is put down for. What it does to that attack is not checked."""

    faults = ("chemical.no-headquarters", "chemical.too-many")

    def join(self) -> None:
        self.used = 0
        self._fresh: dict[Place, When] = {}

    def begin_phase(self) -> None:
        self._fresh.clear()

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Added | ev.Moved) and event.to and event.piece.startswith("chemical"):
            self._fresh[event.to] = self.referee.now

    def used_on(self, target: Place, attackers: Sequence[Piece]) -> None:
        when = self._fresh.pop(target, None)
        ours = self.position.side(attackers[0]) == NON_ALLIED
        if not (when and ours and self.position.has_marker(target, "chemical")):
            return
        self.used += 1
        use = f"Chemical weapons are used on {self.at(target)}"
        if not self.uses("chemical-weapons"):
            verdict, code, words = unchecked, "chemical.unknown", "but the match does not name that option"
        elif self.used > POINTS:
            verdict, code, words = illegal, "chemical.too-many", f"and all {POINTS} points are spent"
        # The Standard Game offers the option, and has no headquarters.
        elif self.terms.advanced and not self._has_headquarters(target, attackers):
            words = "but no Russian headquarters that commands an attacker is in range"
            verdict, code = illegal, "chemical.no-headquarters"
        else:
            verdict, code, words = legal, "chemical.used", f"which gives the Allies {VP_EACH} VP"
        stand_in = code == "chemical.no-headquarters"
        finding = verdict(code, f"{use}, {words}.", rule="16.9", places=(target,), reconstructed=stand_in)
        self.referee.rule(finding, when)

    def _has_headquarters(self, target: Place, attackers: Sequence[Piece]) -> bool:
        return any(
            hq.place == target or is_within(hq.place, target, int(hq.number("range")))
            for hq in self.position.units(NON_ALLIED)
            if is_a(hq, "hq") and hq.face.nation == "russia" and not is_a(hq, "supreme")
            if any(commands(hq, unit) for unit in attackers)
        )
