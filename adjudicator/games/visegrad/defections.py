"""14.0: each Ukrainian unit may defect before play begins."""

from collections.abc import Iterator

from adjudicator.games.visegrad.names import RUSSIAN
from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names
from adjudicator.rules.setup import Setup
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.sequence import SETUP
from wargame.wording import counted

WAVERING = "ukraine unit"


class Defections(Chapter):
    """The rolls belong to set-up, but are taken until the first movement phase ends."""

    faults = ("defection.no-roll", "defection.wrong", "defection.rolled-twice")

    def join(self) -> None:
        at_start = self.referee.known and self.referee.moment.phase == SETUP
        self._units = [unit.id for unit in self.position.select(WAVERING)] if at_start else []
        self._rolls: dict[str, tuple[int, When]] = {}
        self._plain: list[int] = []
        self._removed: dict[str, When] = {}
        self.defectors: set[str] = set()

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Moved) and event.piece in self._units:
            role = self.world.site(event.to).role if event.to else ""
            leaves = role == "dead" or (role == "tray" and self.may_have_defected(event.piece))
            if leaves:
                self._removed[event.piece] = self.referee.now
            return leaves
        if not (self._units and isinstance(event, ev.Rolled) and event.purpose in ("defection", "")):
            return False
        if event.piece not in self._units:
            takes = "movement" not in self.referee.phase.does and len(self._plain) < len(self._unrolled())
            self._plain += event.dice * takes
            return takes
        unit = self.position[event.piece]
        if unit.id in self._rolls:
            message = f"{unit.name} had rolled for defection; the first roll stands."
            self.referee.rule(illegal("defection.rolled-twice", message, pieces=(unit,)))
        else:
            self._rolls[unit.id] = event.total, self.referee.now
            fate = "stays loyal" if event.total % 2 else "defects"
            self.referee.rule(
                legal("defection.rolled", f"{unit.name} rolls {event.total} and {fate}.", pieces=(unit,))
            )
        return True

    def may_have_defected(self, id_: str) -> bool:
        rolls = [self._rolls[id_][0]] if id_ in self._rolls else self._plain
        return id_ in self._units and any(roll % 2 == 0 for roll in rolls)

    def _unrolled(self) -> list[Piece]:
        return [self.position[id_] for id_ in self._units if id_ not in self._rolls]

    def corrected(self, piece: Piece) -> None:
        # One that is only put in another hex before it has rolled still has to roll.
        if piece.id in self._rolls or not piece.on_map:
            self._units = [id_ for id_ in self._units if id_ != piece.id]

    def end_phase(self) -> None:
        if self._units and "movement" in self.referee.phase.does:
            for finding, when in self._objections():
                self.referee.rule(finding, when)
            self.defectors = {id_ for id_ in self._units if not self.position[id_].on_map}
            self._units = []

    def _objections(self) -> Iterator[tuple[Finding, When | None]]:
        for id_, (roll, when) in self._rolls.items():
            unit = self.position[id_]
            if id_ in self._units and unit.on_map != bool(roll % 2):
                fate = (
                    "was removed, though it stays loyal"
                    if roll % 2
                    else "is still in play, though it defects"
                )
                finding = illegal("defection.wrong", f"{unit.name} rolled {roll} and {fate}.", pieces=(unit,))
                yield finding, self._removed.get(id_, when)
        rest = self._unrolled()
        gone = sum(not unit.on_map for unit in rest)
        evens = sum(roll % 2 == 0 for roll in self._plain[: len(rest)])
        if len(self._plain) < len(rest):
            yield (
                illegal(
                    "defection.no-roll",
                    f"No defection roll was made for {names(rest)}.",
                    pieces=tuple(rest),
                ),
                None,
            )
        elif gone != evens:
            message = (
                f"The defection dice show {counted(evens, 'even roll')}, and {gone} of {names(rest)} left."
            )
            yield illegal("defection.wrong", message, pieces=tuple(rest)), None

    def awaited(self) -> Iterator[Awaited]:
        if len(self._plain) < len(self._unrolled()):
            yield Awaited(RUSSIAN, f"roll for the defection of {names(self._unrolled())}")
        for id_, (roll, _) in self._rolls.items():
            if id_ in self._units and roll % 2 == 0 and self.position[id_].on_map:
                yield Awaited(RUSSIAN, f"remove {self.position[id_].name}, which has defected")


class VisegradSetup(Setup):
    def is_excused(self, unit: Piece) -> bool:
        removed = self.position.picks(WAVERING, unit) and self.position.is_dead(unit)
        return removed or self.referee.chapter(Defections).may_have_defected(unit.id)
