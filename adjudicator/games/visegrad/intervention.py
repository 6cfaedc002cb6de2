"""12.0 to 12.2: the United States, Romania and Italy join the war."""

from collections.abc import Iterator

from adjudicator.games.visegrad.names import ALLIED, ITALY, ROMANIA, US, is_roll
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, Tally, counted, illegal, legal, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Position

NAMES = {US: "The United States", ROMANIA: "Romania", ITALY: "Italy"}


class Intervention(Chapter):
    faults = ("intervention.rolled-twice",)

    def join(self) -> None:
        self.joined: dict[str, bool | None] = dict.fromkeys(NAMES, False if self.referee.known else None)
        """None where earlier logs would have to say."""
        self._rolled_for: set[int] = set()
        for line in self.referee.scenario.placements:
            piece = self.position.pieces.get(line.piece)
            if line.event in NAMES and piece and piece.place != self.game.starting_place(line):
                self.joined[line.event] = self.joined[US] = True
        self._owed: int | None = None

    @property
    def occupation(self) -> Occupation:
        return self.referee.chapter(Occupation)

    def begin_phase(self) -> None:
        does, turn = self.referee.phase.does, self.referee.moment.turn
        if "end" in does:
            self._follow_us()
            could_succeed = 1 - len(self.occupation.entered) < turn < self.referee.last_turn
            self._owed = (
                turn if could_succeed and self.joined[US] is False and turn not in self._rolled_for else None
            )
        elif "combat" in does and self._owed:
            message = f"No roll for US intervention was made for turn {self._owed}, so that chance is lost."
            self.referee.rule(note("intervention.no-roll", message))
            self._owed = None

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        return Need("end", plain=True) if isinstance(event, ev.Rolled) and event.purpose == US else None

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Rolled) or not is_roll(event, US):
            return False
        does, turn = self.referee.phase.does, self.referee.moment.turn
        if "end" not in does:
            # The button is often pressed before the roll is remembered.
            late = self._owed is not None or (turn > 1 and "administration" in does)
            if not (late and (event.purpose or "administration" in does)):
                return False
            turn -= 1
        if turn in self._rolled_for:
            if event.purpose:
                message = f"The roll for US intervention had been made for turn {turn}; the first stands."
                self.referee.rule(illegal("intervention.rolled-twice", message))
            return bool(event.purpose)
        self._rolled_for.add(turn)
        self._owed = None
        if not self.joined[US]:
            self._roll(event.total, turn)
        return True

    def _roll(self, roll: int, turn: int) -> None:
        entered = len(self.occupation.entered)
        less = f", less {entered} for {counted(entered, 'country', 'countries')} entered," if entered else ""
        sums = f"A roll of {roll}{less} on turn {turn}"
        if roll - entered < turn:
            self.joined[US] = True
            self.referee.rule(legal("intervention.joins", f"{sums}: the United States intervenes."))
            self._follow_us()
        elif self.referee.known:
            self.referee.rule(legal("intervention.stays-out", f"{sums}: the United States stays out."))
        else:
            message = f"{sums} fails, unless earlier logs show more countries entered."
            self.referee.rule(unchecked("intervention.unknown", message))

    def _follow_us(self) -> None:
        occupation, known = self.occupation, self.referee.known
        few_centers = occupation.wrecked <= self.game.rules.special["romania_centers"]
        capital_fell = bool(occupation.occupied & occupation.western_capitals)
        for ally, rule, sure in ((ROMANIA, "12.1", few_centers and known), (ITALY, "12.2", capital_fell)):
            if sure and self.joined[US] and not self.joined[ally]:
                self.joined[ally] = True
                self.referee.rule(legal("intervention.joins", f"{NAMES[ally]} intervenes.", rule=rule))

    def awaited(self) -> Iterator[Awaited]:
        if self._owed:
            yield Awaited(ALLIED, f"roll for US intervention (turn {self._owed})")

    def tallies(self) -> Iterator[Tally]:
        words = {True: "at war", False: "neutral", None: "not known"}
        yield Tally(
            "Intervention", tuple((NAMES[ally], words[joined]) for ally, joined in self.joined.items())
        )
