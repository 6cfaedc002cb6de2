"""Reads what the players do as the game's nine actions, and hands each to its chapter of the rules."""

from adjudicator.games.red_dragon_falling import (
    administration,
    air,
    atomic,
    chores,
    dam,
    recycling,
    setup,
    turns,
)
from adjudicator.games.red_dragon_falling.attempts import Attempt
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.drags import Drags
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.state import SIDES, Drag, Roll, enemy
from adjudicator.games.red_dragon_falling.subversion import Subversion
from adjudicator.games.red_dragon_falling.taiwan import Appeal
from adjudicator.games.red_dragon_falling.war import ACTIONS, DAM, War
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import Moment


class Reader:
    def __init__(self, war: War) -> None:
        self.war = war
        self.drags = Drags(war)
        self._attack: Attack | None = None
        """The latest, which a second combat roll repeats."""
        self._declared: set[Place] = set()

    def take_stock(self, *, closing: bool = True, strays: bool = True) -> None:
        """Something new begins: finish the action in hand, read the drags since, and look over the table."""
        war = self.war
        if not war.turn:
            return
        if closing and war.action:
            self._close()
        self._tidy()
        dam.claim_die(war, only_if_broken=True)
        self.drags.read()
        self._tidy()
        dam.claim_die(war)
        recycling.settle_last(war)
        chores.strike_off(war)
        if strays:
            chores.judge_strays(war)
        administration.advance(war)
        war.came_back.clear()

    def _close(self) -> None:
        action, self.war.action = self.war.action, None
        if action:
            action.close()

    def _tidy(self) -> None:
        chores.strike_off(self.war)
        recycling.settle(self.war)

    def _start(self, *, strays: bool = True) -> None:
        if not self.war.turn:
            setup.finish(self.war)
        self.take_stock(strays=strays)
        self.war.settled = self.war.now

    # Buttons and menus

    def declared(self, action: str, piece: str, amount: int | None) -> None:
        war, (side, _, verb) = self.war, action.partition("-")
        current = war.action
        if action == "subvert" and isinstance(current, Subversion) and current.aims_at(piece):
            if current.at.is_step_of(war.now):
                return  # One press, with the whole stack selected.
            if current.name_price(amount or 0):
                return
        if action == "taiwan" and isinstance(current, Appeal) and current.name_price(amount or 0):
            return
        opened, strikes = war.land.flooded, war.strikes.get(side)
        # The losses that an atomic attack or the flood will explain may have been taken off already.
        self._start(strays=verb != "atomic" and action != "open-dam")
        # Declared after its marker was put down, unless that was an attack of its own.
        bombed = strikes != war.strikes.get(side) and enemy(side) not in war.order.passed
        if side in SIDES and verb == "bid":
            turns.bid(war, side, amount or 0)
        elif side in SIDES and verb == "pass":
            turns.pass_(war, side)
        elif action == "taiwan":
            war.action = Appeal(war, amount)
        elif action == "subvert" and piece in war.truth.pieces:
            war.action = Subversion(war, piece, amount)
        elif action == "open-dam" and opened == war.land.flooded:
            dam.open_(war, war.now)
        self.drags.bomber = side if verb == "atomic" and not bombed else ""

    def attacked(self, target: Place, attackers: tuple[str, ...]) -> None:
        war, current = self.war, self.war.action
        self._declared.add(target)
        if isinstance(current, Attack) and current.target == target and not current.over:
            if current.attackers and current.garrison_die and set(attackers) != set(current.attackers):
                message = f"the attackers of {target.id} are changed after the garrison's roll."
                war.say(Verdict.NOTE, "combat.garrison", "10.5", message, places=[target])
            current.attackers = attackers
            return
        self._start()
        if any(dial.open and dial.sealed for dial in war.dials.values()):
            air.clear_dials(war)  # They were revealed for an earlier battle.
        war.action = self._attack = Attack(war, target, attackers)

    def cancelled(self, target: Place) -> None:
        current = self.war.action
        if isinstance(current, Attack) and current.target == target and not current.side:
            self.war.action = None
            air.clear_dials(self.war)

    def rolled(self, event: ev.Rolled) -> None:
        war, purpose, die = self.war, event.purpose, event.dice[0]
        piece = war.truth.pieces.get(event.piece)
        if purpose == "monsoon":
            setup.roll_monsoon(war, die)
        elif purpose.endswith("-first"):
            self._start()
            turns.roll_for_first(war, purpose.removesuffix("-first"), die)
        elif purpose.startswith("move-") and piece:
            self._move(piece, Roll(war.now, event.dice))
        elif purpose == "taiwan-roll":
            self._attempt(Appeal, "").roll(die)
        elif purpose == "subversion-roll" and piece:
            self._attempt(Subversion, piece.id).roll(die)
        elif purpose == "garrison-roll" and piece and piece.place and piece.on_map:
            self._attack_on(piece.place).roll_garrison(die)
        elif purpose == ev.COMBAT and (target := self._target(event.piece)):
            self._attack_on(target).roll(die)
        elif purpose == "recycle" and piece:
            recycling.rolled(war, piece.id, die)
        elif purpose == "dam-roll":
            self.take_stock()
            dam.rolled(war, Roll(war.now, event.dice))
        else:
            self._plain(event.dice)

    def _plain(self, dice: tuple[int, ...]) -> None:
        war = self.war
        if not war.turn and setup.is_over(war):
            setup.finish(war)
        action = war.action
        if isinstance(action, Attack) and not action.side:
            marching = any(not war.is_a("air", self.drags.piece(drag)) for drag in self.drags.lasting())
            if len(dice) > 1 or marching or action.carried_out():
                action = None
            else:
                self._before_dice(action.target, closing=False)
        taken = 0
        while action and taken < len(dice) and action.take_die(dice[taken]):
            taken += 1
            if isinstance(action, Attack) and len(dice) > 1:
                break
        if not taken:
            war.loose.append(Roll(war.now, dice))

    def _move(self, piece: Piece, roll: Roll) -> None:
        war, current = self.war, self.war.action
        if isinstance(current, Move) and not self.drags.waiting and current.reroll(piece, roll):
            return
        if not war.turn:
            setup.finish(war)
        if isinstance(current, Move):
            self.drags.waiting = sorted([*self.drags.waiting, *current.give_back(piece.id)])
        if isinstance(current, Move | Attack):
            self._close()
        early = self.drags.take_back(piece.id)
        self._start()
        real, shown = war.truth[piece.id], war.shown(piece.id)
        if not real.on_map or war.side(real) != war.side(shown) == turns.to_act(war):
            chores.used(war, [real], war.now)
        piece = war.truth[piece.id]
        if not (piece.place and piece.on_map and war.is_a("mobile", piece)):
            war.loose.append(roll)
            return
        war.action = move = Move(war, piece, piece.place, roll, war.now)
        for drag in early:
            move.drag(drag._replace(at=war.now))

    def _attempt(self, kind: type[Appeal] | type[Subversion], piece: str) -> Attempt:
        war, current = self.war, self.war.action
        if isinstance(current, kind) and (isinstance(current, Appeal) or current.aims_at(piece)):
            return current
        self._start()
        war.action = attempt = Subversion(war, piece, None) if kind is Subversion else Appeal(war, None)
        return attempt

    def _target(self, piece: str) -> Place | None:
        current = self.war.action
        planned = self.war.table.attack_with(piece)
        if isinstance(current, Attack) and not current.over and (not planned or piece in current.attackers):
            return current.target
        last = self._attack
        if not planned and last and (piece in last.attackers or self.war.shown(piece).place == last.target):
            return last.target
        return planned

    def _attack_on(self, target: Place) -> Attack:
        war, current = self.war, self.war.action
        if isinstance(current, Attack) and current.target == target and not current.over:
            if not current.side:
                self._before_dice(target, closing=False)
            return current
        self._before_dice(target, closing=True)
        last = self._attack
        again = last.attackers if last and last.target == target else ()
        attackers = war.table.attacks.get(target) or tuple(p for p in again if war.shown(p).on_map)
        resumed = target not in self._declared and not war.referee.known and not war.actions
        war.action = self._attack = Attack(war, target, attackers, resumed=resumed)
        return self._attack

    def _before_dice(self, target: Place, *, closing: bool) -> None:
        """Take stock of everything but the air corps that have come to the battle."""
        war = self.war
        flown = {
            corps.id: war.touched[corps.id] for corps in air.arrivals(war, target) if corps.id in war.touched
        }
        for corps in flown:
            self.drags.forget(corps)
            del war.touched[corps]
        if not war.turn:
            setup.finish(war)
        self.take_stock(closing=closing)
        war.touched.update(flown)

    def clock_moved(self) -> None:
        """The phase display or the turn marker: whichever is further on speaks for both."""
        war = self.war
        if self.drags.lasting():
            self.take_stock()
        turns_shown = (war.space(marker.place, "turn") or 0 for marker in war.table.select("turn"))
        turn = max(turns_shown, default=0)
        war.display = Moment(turn, ACTIONS) if turn > max(1, war.table.moment.turn) else war.table.moment

    # Counters

    def handled(self, event: ev.PieceEvent, before: Piece | None) -> None:
        war, piece = self.war, self.war.table.pieces.get(event.piece)
        if piece is None:
            if event.piece in war.truth.pieces:
                war.touched[event.piece] = war.now
        elif piece.counter.kind == "chit":
            administration.handled(war, before, piece)
        elif piece.counter.kind == "choice":
            if isinstance(event, ev.Chose | ev.Hidden):
                air.dial_handled(war, piece, turned=isinstance(event, ev.Chose))
        elif piece.id.endswith("-mhp"):
            war.purses[war.side(piece)].moved = war.now
        elif war.is_a("turn", piece):
            self.clock_moved()
        elif piece.id in war.truth.pieces or piece.counter.id == atomic.DETONATION:
            self._counter(piece, before, moved=isinstance(event, ev.Moved | ev.Added))

    def _counter(self, piece: Piece, before: Piece | None, *, moved: bool) -> None:
        war, bomb = self.war, piece.counter.id == atomic.DETONATION
        if bomb and not war.turn and setup.is_over(war):
            setup.finish(war)
        if not war.turn:
            setup.handled(war, before, piece)
        # A loss that is passed from a dead pile to the Turn track dates from when it left the map.
        passed_on = war.turn and before and not before.on_map and war.truth.pieces.get(piece.id, piece).on_map
        if not bomb and not (passed_on and piece.id in war.touched):
            war.touched[piece.id] = war.now
        if not (war.turn and moved and piece.place):
            return
        if bomb or war.is_a("capital", piece):
            if piece.on_map and not (bomb and piece.id in war.truth.pieces):
                self.drags.add(piece.id, piece.place)
        elif piece.id == DAM:
            self.drags.add(DAM, piece.place)
        elif war.is_a("mobile, air", piece) and not war.is_out(piece) and not war.space(piece.place, "turn"):
            self._dragged(piece, piece.place, before)

    def _dragged(self, piece: Piece, to: Place, before: Piece | None) -> None:
        war, current = self.war, self.war.action
        if before and (war.is_out(before) or war.space(before.place, "turn")):
            war.came_back.add(piece.id)
        if isinstance(current, Move) and current.includes(war.truth[piece.id]) and not self._is_over(current):
            current.drag(Drag(war.now, piece.id, to))
        else:
            self.drags.add(piece.id, to)

    def _is_over(self, move: Move) -> bool:
        """Whether play has gone on since a move: with plain dice, or with other counters."""
        rolled = any(roll.at > move.at for roll in self.war.loose)
        if move.drags:
            return rolled or any(
                not self.war.is_a("capital", self.drags.piece(d)) for d in self.drags.lasting()
            )
        return rolled and not self.war.recycling
