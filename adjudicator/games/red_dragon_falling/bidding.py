"""5.2 and 7.3: who takes a turn's first action."""

from adjudicator.games.red_dragon_falling import mandate, turns
from adjudicator.games.red_dragon_falling.state import SIDES, enemy
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.rulings import Verdict


def bid(war: War, side: str, amount: int) -> None:
    turns.keep_time(war, side, war.now, opening=True)
    order = war.order
    if order.started:
        message = f"{war.who(side)} bid {amount} after the turn's actions have begun."
        verdict = Verdict.ILLEGAL
        if war.latest.log < war.now.log and side not in {
            *order.bids,
            *order.rolls,
            *order.acted,
            *order.passed,
        }:
            verdict, message = (
                Verdict.UNCHECKED,
                f"{message} The log shows no earlier chance for them to bid.",
            )
        war.say(verdict, "bid.late", "7.3", message)
        war.purses[side].exact, order.next = False, ""
        return
    if amount and len(set(order.rolls.values())) == len(SIDES) and not any(order.bids.values()):
        message = f"{war.who(side)} bid after both sides have rolled to go first, which needs consent."
        war.say(Verdict.NOTE, "bid.after-roll", "5.2", message)
    order.unseen.clear()
    rise = max(0, amount - order.bids.get(side, 0))
    order.bids[side] = order.bids.get(side, 0) + rise
    own, other = order.bids[side], order.bids.get(enemy(side), 0)
    war.say(Verdict.LEGAL, "bid.legal", "5.2", f"{war.who(side)} bid {own} MHP, and pay it win or lose.")
    purse = war.purses[side]
    if not purse.anchored:
        mandate.check_track(war, side, war.now, playing_on=True)
    mandate.pay(war, side, rise, "a bid", war.now)
    if own != other:
        order.next = side if own > other else enemy(side)
        order.why = f"they won the bidding, {max(own, other)} to {min(own, other)}"
    elif own:
        order.next = ""


def roll_for_first(war: War, side: str, die: int) -> None:
    turns.keep_time(war, side, war.now, opening=True)
    order = war.order
    if len(order.rolls) == len(SIDES) and len(set(order.rolls.values())) == 1:
        order.rolls.clear()
    if order.started or any(order.bids.values()) or side in order.rolls:
        war.say(
            Verdict.NOTE, "action.needless-roll", "5.2", f"{war.who(side)} roll to go first, to no effect."
        )
        return
    order.unseen.clear()
    order.rolls[side] = die
    if (other := order.rolls.get(enemy(side), die)) != die:
        order.next = side if die > other else enemy(side)
        order.why = f"they won the roll, {max(die, other)} to {min(die, other)}"
