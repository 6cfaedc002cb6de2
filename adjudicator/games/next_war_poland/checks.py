"""Efficiency checks, to stay in a hex or to cross an enemy zone [S9.8]."""

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.cells import Check
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.readings import verdict_of
from adjudicator.games.next_war_poland.results import Aftermath
from adjudicator.referee.findings import legal
from adjudicator.rules.battle import Battle
from adjudicator.rules.losses import Standing
from adjudicator.table import events as ev


class EfficiencyChecks(WarChapter):
    def join(self) -> None:
        self.results = self.referee.chapter(Aftermath)

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Rolled):
            return False
        retreating = [battle for battle in self.results.battles[::-1] if battle.defenders.retreat]
        if event.purpose == "efficiency":
            battle = next((battle for battle in retreating if event.piece in battle.defenders.units), None)
        else:
            battle = (
                None
                if event.purpose or self._is_for_an_attack()
                else next(filter(self._wants_check, retreating), None)
            )
        if battle is None:
            return False
        party, efficiency = battle.defenders, self.referee.chapter(Efficiency)
        alive = [unit for unit in party.now.values() if unit.on_map] or list(party.units.values())
        own = [unit for unit in alive if unit.id == event.piece]
        # A stack that stays checks on its lowest rating; a unit that runs, on its own.
        staying = [unit for unit in alive if unit.place == battle.target]
        stays = verdict_of(battle).may_stand or any(unit.id in party.trapped for unit in own)
        units = own if own and not (stays and own[0] in staying) else staying or alive
        unit = min(units, key=lambda each: efficiency.of(each).value)
        rating, before = efficiency.of(unit), self.results.ratings[unit.id]
        unpaid = all(now.steps == party.units[id_].steps and now.on_map for id_, now in party.now.items())
        highest = max(rating.value, before)
        check = Check(
            event.piece or unit.id, event.total <= highest, event.total > min(rating.value, before - unpaid)
        )
        verdict_of(battle).checks.append(check)
        fate = "passes" if event.total <= rating.value else "fails"
        message = f"{unit.name} rolls {event.total} against efficiency {rating.words}, and {fate}."
        self.referee.rule(
            legal("efficiency.rolled", message, rule="S9.8", pieces=(unit,), places=(battle.target,))
        )
        return True

    def _wants_check(self, battle: Battle) -> bool:
        return self.results.outcome(battle, battle.defenders).standing is Standing.OWED

    def _is_for_an_attack(self) -> bool:
        """Whether a plain roll is rather for an attack that is planned, or that is declared next with no roll."""
        kinds = ev.Attacked | ev.Rolled | ev.Moved | ev.Flipped | ev.Phased
        coming = (event for event in self.referee.upcoming() if isinstance(event, kinds))
        first = next(coming, None)
        if self.position.attacks:
            return not isinstance(first, ev.Rolled)
        return isinstance(first, ev.Attacked) and not isinstance(next(coming, None), ev.Rolled)
