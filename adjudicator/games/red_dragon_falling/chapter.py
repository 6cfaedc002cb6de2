"""The whole game as one chapter: with no phases by side, every event passes through the same hands."""

from collections.abc import Iterable, Iterator, Sequence

from adjudicator.games.red_dragon_falling import (
    administration,
    advice,
    chores,
    joining,
    mandate,
    setup,
    standing,
    turns,
)
from adjudicator.games.red_dragon_falling.atomic import DETONATION
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.handling import Handling
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.reader import Reader
from adjudicator.games.red_dragon_falling.state import SIDES, Stamp
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.games.red_dragon_falling.war import ACTIONS, War
from adjudicator.referee.chapter import Chapter, Reach
from adjudicator.referee.findings import Awaited, Tally
from adjudicator.rules.odds import Effect, Odds, Reckoning
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place


class CivilWar(Chapter):
    faults = (
        "action.after-pass",
        "action.out-of-turn",
        "advance.not-allowed",
        "air.unavailable",
        "atomic.not-carried-out",
        "bid.late",
        "capital.not-moved",
        "capital.wrong-place",
        "chit.peeked",
        "chit.penalty-unpaid",
        "chit.unpaid",
        "choice.changed",
        "combat.air-defense",
        "combat.cannot-attack",
        "combat.no-enemy",
        "combat.no-roll",
        "combat.not-adjacent",
        "combat.sea",
        "dam.cannot-open",
        "dam.garrisons-left",
        "dam.marker-missing",
        "dam.no-roll",
        "mhp.marker-too-high",
        "mhp.overspent",
        "move.at-sea",
        "move.enemy-hex",
        "move.immobile",
        "move.inland",
        "move.no-roll",
        "move.no-route",
        "move.split",
        "move.too-far",
        "move.too-many-dice",
        "reclaim.early",
        "reclaim.wrong-place",
        "recycle.no-roll",
        "recycle.wrong-turn",
        "result.not-carried-out",
        "result.wrong",
        "sequence.game-over",
        "setup.missing",
        "setup.wrong-capital",
        "setup.wrong-draw",
        "setup.wrong-monsoon",
        "setup.wrong-place",
        "stacking.over-limit",
        "subvert.capital",
        "subvert.extra-roll",
        "subvert.not-carried-out",
        "subvert.not-in-play",
        "subvert.taiwanese",
        "subvert.wrong-result",
        "taiwan.already-in",
        "taiwan.extra-roll",
        "taiwan.neutral",
        "unit.eliminated",
        "unit.flipped",
        "unit.returned",
    )

    def join(self) -> None:
        self.war = War(self.referee)
        self.stock = Stock(self.war)
        self.reader, self.handling = Reader(self.stock), Handling(self.stock)
        self._before: Piece | None = None
        joining.join(self.war)
        self.end_step()

    def _tick(self) -> None:
        now = self.referee.now
        self.war.now = Stamp(self.war.now.tick + 1, now.log, now.step)

    def judge(self, event: ev.Event) -> bool:
        self._tick()
        if self.position.correcting:
            if isinstance(event, ev.Declared) and event.action.endswith("-pass"):
                turns.take_back_pass(self.war, event.action.removesuffix("-pass"))
            return True
        match event:
            case ev.Declared(action, piece, amount):
                self.reader.declared(action, piece, amount)
            case ev.Rolled() if event.dice:
                self.reader.rolled(event)
            case ev.Attacked(target, attackers):
                self.reader.plans.attacked(target, attackers)
            case ev.Cancelled(target):
                self.reader.plans.cancelled(target)
            case ev.Said(text):
                turns.heard(self.war, text)
            case ev.Correcting():
                self.stock.take()
            case ev.Moved() | ev.Flipped() | ev.Hidden() | ev.Chose() | ev.Added() | ev.Removed():
                self._before = self.position.pieces.get(event.piece)
        return True

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Phased):
            self._tick()
            self.handling.clock_moved()
        elif not isinstance(event, ev.PieceEvent):
            return
        elif not self.position.correcting:
            self.handling.handled(event, self._before)
        elif isinstance(event, ev.Added | ev.Removed) and event.piece.startswith(DETONATION):
            joining.correct_map(self.war, bombs=True)

    def corrected(self, piece: Piece) -> None:
        joining.correct(self.war, piece)

    def end_step(self) -> None:
        self.referee.world = self.war.land.world

    def settle(self) -> None:
        war = self.war
        self._tick()
        if not war.turn and setup.is_over(war):
            setup.finish(war)
        if not war.turn or self.position.correcting:
            return
        if isinstance(war.action, Move):
            self.stock.drags.waiting = sorted([*self.stock.drags.waiting, *war.action.split_off()])
        self.stock.take(closing=self._is_finished())
        turns.read_tallies(war, war.now)
        if isinstance(war.action, Move) and war.action.side in war.order.passed:
            self.stock.take()
        turns.catch_up(war, war.now, restarting=bool(war.order.passed))
        for move in war.unrolled.values():
            move.remind()
        administration.advance(war)
        if war.display == (war.turn, war.phase) == (war.turn, ACTIONS) and not war.order.passed:
            administration.judge_peeks(war, war.now)
        for side in SIDES:
            # A side that has passed may have made its tally early; it is checked when the tally falls due.
            if war.phase != ACTIONS or side not in war.order.passed:
                mandate.check_track(war, side, war.now, playing_on=False)
        if war.result and war.phase != ACTIONS:
            chores.left_at_the_end(war)
        self.end_step()

    def _is_finished(self) -> bool:
        """Whether the action in hand is over, or goes on in the next log."""
        action = self.war.action
        if action is None or not action.awaits() or self.war.display.turn > self.war.turn:
            return True
        if isinstance(action, Attack) and action.carried_out():
            return True
        return isinstance(action, Move) and bool(self.stock.drags.lasting())

    def reach(self, unit: Piece) -> Reach | None:
        return advice.reach(self.war, unit.id)

    def awaited(self) -> Iterator[Awaited]:
        return standing.awaited(self.war, self.stock.drags.bomber)

    def tallies(self) -> Iterator[Tally]:
        return standing.tallies(self.war)


class Battles(Odds):
    """Answers `hexjudge odds` for named units."""

    def foresee(
        self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place, more: Iterable[Effect]
    ) -> Reckoning:
        return advice.foresee(self.referee.chapter(CivilWar).war, attackers, target, more)
