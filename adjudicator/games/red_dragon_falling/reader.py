"""Reads buttons, menus and dice as the game's actions, and hands each to its chapter of the rules."""

from adjudicator.games.red_dragon_falling import (
    bidding,
    chores,
    dam,
    recycling,
    setup,
    turns,
)
from adjudicator.games.red_dragon_falling.attempts import Attempt
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.late_dice import LateDice
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.plans import Plans
from adjudicator.games.red_dragon_falling.state import SIDES, Roll, enemy
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.games.red_dragon_falling.subversion import Subversion
from adjudicator.games.red_dragon_falling.taiwan import Appeal
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece


class Reader:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.war, self.drags = stock, stock.war, stock.drags
        self.plans, self.late = Plans(stock), LateDice(stock)

    def declared(self, action: str, piece: str, amount: int | None) -> None:
        war, (side, _, verb) = self.war, action.partition("-")
        current = war.action
        if action in ("subvert", "taiwan") and amount is not None and amount <= 0:
            message = "a declaration that spends no MHP buys no roll. It is not counted as an action."
            war.say(Verdict.UNCHECKED, f"{action}.no-price", "7.1", message)
            war.order.next = ""
            return
        if side in SIDES and verb == "bid" and setup.is_under_way(war):
            bidding.bid(war, side, amount or 0)
            return
        if action == "subvert" and isinstance(current, Subversion) and current.aims_at(piece):
            if current.at.is_step_of(war.now):
                return  # One press, with the whole stack selected.
            if current.name_price(amount or 0):
                return
        if (
            action == "subvert"
            and isinstance(current, Subversion)
            and current.change_target(piece, amount or 0)
        ):
            return
        if action == "taiwan" and isinstance(current, Appeal) and current.name_price(amount or 0):
            return
        if verb == "pass" and isinstance(current, Attempt) and current.left > 0 and self._is_roll_next():
            turns.pass_(war, side)  # The rolls that are paid for are still to come.
            return
        opened, strikes = war.land.flooded, war.strikes.get(side)
        # The losses that an atomic attack or the flood will explain may have been taken off already.
        self.stock.start(strays=verb != "atomic" and action != "open-dam")
        # Declared after its marker was put down, unless that was an attack of its own.
        bombed = strikes != war.strikes.get(side) and enemy(side) not in war.order.passed
        if side in SIDES and verb == "bid":
            bidding.bid(war, side, amount or 0)
        elif side in SIDES and verb == "pass":
            turns.pass_(war, side)
        elif action == "relocate" and piece in war.truth.pieces:
            if turns.may_act(war, owner := war.side(war.truth[piece])):
                war.order.relocating.add(owner)
        elif action == "taiwan":
            war.action = Appeal(war, amount)
        elif action == "subvert" and piece in war.truth.pieces:
            war.action = Subversion(war, piece, amount)
        elif action == "open-dam" and opened == war.land.flooded:
            dam.open_(war, war.now)
        self.drags.bomber = side if verb == "atomic" and not bombed else ""

    def _is_roll_next(self) -> bool:
        return isinstance(next(self.war.referee.upcoming(), None), ev.Rolled)

    def rolled(self, event: ev.Rolled) -> None:
        war, purpose, die = self.war, event.purpose, event.dice[0]
        piece, self.plans.pressed = war.truth.pieces.get(event.piece), war.now
        if purpose == "monsoon":
            setup.roll_monsoon(war, die)
        elif purpose.endswith("-first"):
            if not setup.is_under_way(war):
                self.stock.start()
            bidding.roll_for_first(war, purpose.removesuffix("-first"), die)
        elif purpose.startswith("move-") and piece:
            self._move(piece, Roll(war.now, event.dice))
        elif purpose == "taiwan-roll":
            self._attempt(Appeal, "").roll(die)
        elif purpose == "subversion-roll" and piece:
            self._attempt(Subversion, piece.id).roll(die)
        elif purpose == "garrison-roll" and piece and piece.place and piece.on_map:
            self.plans.attack_on(piece.place).roll_garrison(die)
        elif purpose == ev.COMBAT and (target := self.plans.target(event.piece)):
            self.plans.attack_on(target).roll(die)
        elif purpose == "recycle" and piece:
            recycling.rolled(war, piece.id, die)
        elif purpose == "dam-roll":
            self._dam(Roll(war.now, event.dice))
        else:
            self._plain(event.dice)

    def _dam(self, roll: Roll) -> None:
        war, attack = self.war, self.war.action
        open_ = isinstance(attack, Attack) and not (attack.over or attack.dam_roll or attack.carried_out())
        if isinstance(attack, Attack) and open_ and not war.dam_rolls and dam.is_at_risk(war, attack.target):
            attack.dam_roll = roll
            self.plans.attack_on(attack.target).begin(roll.at)
        else:
            self.stock.take()
            dam.rolled(war, roll)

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
                self.plans.before_dice(action.target, closing=False)
        taken = 0
        while action and taken < len(dice) and action.take_die(dice[taken]):
            taken += 1
            if isinstance(action, Attack) and len(dice) > 1:
                break
        if taken and isinstance(action, Attack) and action.over:
            self.plans.fought.add(action.target)
        if not taken and not self.late.plain(Roll(war.now, dice)):
            war.loose.append(Roll(war.now, dice))

    def _move(self, piece: Piece, roll: Roll) -> None:
        if self.late.rolled(piece, roll):
            return
        war, current = self.war, self.war.action
        if isinstance(current, Move) and not self.drags.waiting and current.reroll(piece, roll):
            return
        if not war.turn:
            setup.finish(war)
        if isinstance(current, Move):
            self.drags.waiting = sorted([*self.drags.waiting, *current.give_back(piece.id)])
        if isinstance(current, Move | Attack):
            self.stock.close_action()
        # A later log may open with a drag whose roll was in the log before.
        following = next(war.referee.upcoming(), None)
        moves_on = isinstance(following, ev.Moved) and following.piece == piece.id
        early = [] if moves_on and not (war.referee.known or war.actions) else self.drags.take_back(piece.id)
        self.stock.start()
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
        self.stock.start()
        war.action = attempt = Subversion(war, piece, None) if kind is Subversion else Appeal(war, None)
        return attempt
