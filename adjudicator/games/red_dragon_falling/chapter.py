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
        "air.changed",
        "air.unavailable",
        "atomic.losses",
        "bid.late",
        "capital.lost",
        "capital.place",
        "chit.peeked",
        "chit.regional",
        "chit.unpaid",
        "combat.air-defense",
        "combat.attacker",
        "combat.losses",
        "combat.no-roll",
        "combat.not-adjacent",
        "combat.wrong-result",
        "combat.sea",
        "combat.target",
        "dam.control",
        "dam.garrisons",
        "dam.marker",
        "dam.no-roll",
        "game.over",
        "mhp.overspent",
        "mhp.track",
        "move.at-sea",
        "move.blocked",
        "move.dice",
        "move.enemy-hex",
        "move.no-roll",
        "move.prohibited",
        "move.split",
        "move.static",
        "move.too-far",
        "reclaim.early",
        "reclaim.place",
        "recycle.no-roll",
        "recycle.turn",
        "setup.capital",
        "setup.draw",
        "setup.missing",
        "setup.monsoon",
        "setup.place",
        "stacking.over-limit",
        "subvert.capital",
        "subvert.extra-roll",
        "subvert.wrong-result",
        "subvert.taiwanese",
        "subvert.target",
        "taiwan.again",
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
        self.stock.take(closing=self._is_finished())
        turns.catch_up(war, war.now, restarting=bool(war.order.passed))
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
