"""12.0 to 12.2: the United States, Romania and Italy join the war."""

from collections.abc import Iterator

from adjudicator.games.visegrad.names import ALLIED, ITALY, ROMANIA, US, is_roll
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, Tally, illegal, legal, note, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.wording import counted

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
        self._early: int | None = None
        """A roll made during the Allied player turn, which counts once that is over."""
        self._before_guess: dict[str, bool | None] | None = None
        """Who had joined before a plain roll was taken to be this turn's."""

    @property
    def occupation(self) -> Occupation:
        return self.referee.chapter(Occupation)

    def begin_phase(self) -> None:
        does, turn = self.referee.phase.does, self.referee.moment.turn
        if "end" in does:
            if self._early is not None:
                self._roll(self._early, turn)
                self._early = None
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
        if not event.purpose and turn == self.referee.last_turn and "end" in does:
            return False
        guessed = not event.purpose and self._closes_the_turn()
        if "end" not in does and not guessed:
            # The button is often pressed before the roll is remembered.
            quiet = "administration" in does or ("replacement" in does and self._owed is not None)
            if not ((turn > 1 and quiet) or (event.purpose and self._owed is not None)):
                return False
            turn -= 1
        return self._take(event, turn, guessed)

    def out_of_phase(self, event: ev.Event) -> bool:
        turn = self.referee.moment.turn
        if not (isinstance(event, ev.Rolled) and event.purpose == US and self.referee.side == ALLIED):
            return False
        if turn in self._rolled_for:
            return self._take(event, turn)
        self._rolled_for.add(turn)
        self._early = event.total
        message = "The roll for US intervention was made before the End of Turn, and takes effect then."
        self.referee.rule(note("intervention.rolled-early", message))
        return True

    def _closes_the_turn(self) -> bool:
        """Whether a plain roll is the last act of the Allied player turn, with nothing else to be for."""
        if not self.referee.is_for("combat", ALLIED) and not self.referee.is_for("movement", ALLIED):
            return False
        places = (unit.place for unit in self.position.units(ALLIED) if unit.place)
        on_e77 = any(way.id == "e77" for place in places for way in self.world.routes_in(place))
        if self.position.attacks or self.joined[US] or (on_e77 and "movement" in self.referee.phase.does):
            return False
        for event in self.referee.upcoming():
            if isinstance(event, ev.Phased):
                break
            piece = (
                self.position.pieces.get(event.piece) if isinstance(event, ev.Moved | ev.Flipped) else None
            )
            if isinstance(event, ev.Rolled | ev.Attacked) or (piece and piece.is_unit):
                return False
        return True

    def _take(self, event: ev.Rolled, turn: int, guessed: bool = False) -> bool:
        if turn in self._rolled_for and self._before_guess and event.purpose:
            self.joined = self._before_guess
        elif turn in self._rolled_for:
            if event.purpose:
                message = f"The roll for US intervention had been made for turn {turn}; the first stands."
                self.referee.rule(illegal("intervention.rolled-twice", message))
            return bool(event.purpose)
        self._before_guess = dict(self.joined) if guessed else None
        self._rolled_for.add(turn)
        self._owed = None
        self._roll(event.total, turn)
        return True

    def _roll(self, roll: int, turn: int) -> None:
        if self.joined[US]:
            return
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
