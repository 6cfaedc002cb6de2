"""The Non-Allied units that start reduced. They may be flipped until the first shot is fired [17.1]."""

from collections.abc import Iterator

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.theatre import is_within
from adjudicator.referee.findings import Awaited, When, illegal, listed, names
from adjudicator.table import events as ev
from wargame.sequence import SETUP
from wargame.wording import counted


class Reductions(WarChapter):
    """Consulted by `Deployment`, which knows when the set-up is over."""

    faults = ("setup.wrong-reductions",)

    def begin(self, whole: set[str]) -> None:
        self._whole = whole
        self._reduced: dict[str, When] = {}
        self._reducing = self.referee.moment.phase == SETUP and self.referee.known and bool(self.terms.reduce)

    def takes(self, event: ev.Event) -> bool:
        if not (self._reducing and isinstance(event, ev.Flipped) and event.piece in self._whole):
            return False
        unit = self.position[event.piece]
        if self.position.side(unit) != NON_ALLIED or not unit.is_unit:
            return False
        self._reduced.pop(unit.id, None)
        if event.back:
            self._reduced[unit.id] = self.referee.now
        return True

    def is_first_shot(self) -> bool:
        """Whether a roll is for an attack, and not to try out the dice."""
        coming = (event for event in self.referee.upcoming() if isinstance(event, ev.Attacked | ev.Flipped))
        return (
            bool(self.position.attacks)
            or not self._shortfall()
            or isinstance(next(coming, None), ev.Attacked)
        )

    def _shortfall(self) -> str:
        units = [self.position[id_] for id_ in self._reduced]
        found = {symbol: sum(unit.face.symbol == symbol for unit in units) for symbol in self.terms.reduce}
        if found != self.terms.reduce or len(units) != sum(found.values()):
            wanted = listed(counted(number, f"{symbol} unit") for symbol, number in self.terms.reduce.items())
            return f"reduce {wanted}"
        enemies, hexes = self.position.units(ALLIED), self.terms.reduce_within
        if hexes and not all(
            any(is_within(unit.place, enemy.place, hexes) for enemy in enemies) for unit in units
        ):
            return f"reduce units within {hexes} hexes of an Allied one"
        return ""

    def count(self) -> None:
        if self._reducing and (task := self._shortfall()):
            units = tuple(self.position[id_] for id_ in self._reduced)
            message = f"After set-up the Non-Allied player had to {task}, and reduced {names(units)}."
            finding = illegal("setup.wrong-reductions", message, pieces=units, reconstructed=bool(units))
            self.referee.rule(finding, max(self._reduced.values(), default=None))
        self._reducing = False

    def awaited(self) -> Iterator[Awaited]:
        if self._reducing and (task := self._shortfall()):
            yield Awaited(NON_ALLIED, task)
