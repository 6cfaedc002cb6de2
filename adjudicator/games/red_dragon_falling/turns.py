"""5.0 and 7.0: alternating actions, passing, and the turn of the clock.

The two passes end a turn's actions; the phase display only speaks for players who forgot to pass.
"""

import re

from adjudicator.games.red_dragon_falling import administration, chores, mandate, setup
from adjudicator.games.red_dragon_falling.state import SIDES, Order, Stamp, enemy
from adjudicator.games.red_dragon_falling.war import ACTIONS, ADMINISTRATION, War
from adjudicator.referee.findings import listed
from adjudicator.rulings import Verdict


def begin_action(war: War, side: str, what: str, cost: int, at: Stamp) -> None:
    """Every action starts here: is it this side's turn, is the table in order, and can it pay?"""
    if abandoned := war.postponed.pop(side, None):
        abandoned.give_up()
    _play_on(war, side, at, acting=True)
    administration.judge_peeks(war, at)
    chores.age(war, side, at, acting=True)
    if not war.result:
        _judge_order(war, side, what, at)
    order = war.order
    # A side that acts after its pass leaves the other still free to act twice running.
    order.hogging = enemy(side) if side in order.passed - order.presumed else side * (order.hogging == side)
    for sides in (order.said_pass, order.presumed, order.unseen, order.passed):
        sides.discard(side)
    hand_over(war, side)
    count_action(war, side, what, cost, at)
    if unrolled := war.unrolled.pop(side, None):
        unrolled.give_up(at)


def hand_over(war: War, side: str) -> None:
    order = war.order
    order.started, order.next, order.why = True, enemy(side), f"{war.who(side)} took the last one"


def count_action(war: War, side: str, what: str, cost: int, at: Stamp) -> None:
    """Called alone for an attack that was declared in its turn, and is begun late."""
    war.actions += 1
    war.order.acted.add(side)
    war.order.relocating.discard(side)
    if not war.purses[side].moved_since(at):
        war.purses[side].rise = 0
    war.latest, war.last_target, war.last_move = at, (None, "", ""), None
    if not (war.recycling or "dam" in war.chores):
        for roll in [roll for roll in war.loose if roll.at <= at]:
            war.loose.remove(roll)
            for move in war.unrolled.values():
                move.stray_dice = True
            message = (
                f"a plain roll of {' + '.join(map(str, roll.dice))} goes with no action, and does not count."
            )
            war.say(Verdict.NOTE, "dice.no-purpose", "", message, at=roll.at)
    mandate.pay(war, side, cost, what, at)


def may_act(war: War, side: str) -> bool:
    order = war.order
    free = order.next != enemy(side) or enemy(side) in order.passed | order.unseen | order.said_pass
    return free and side not in order.passed and war.phase == ACTIONS and war.display.turn <= war.turn


def _judge_order(war: War, side: str, what: str, at: Stamp) -> None:
    order, other = war.order, enemy(side)
    if side in order.presumed:
        message = f"{war.who(side)} were taken to have passed, and go on with {what}."
        message += f" If they had not passed, {war.who(other)} acted out of turn."
        war.say(Verdict.UNCHECKED, "action.after-pass", "5.3", message, at=at)
    elif side in order.passed:
        message = f"{war.who(side)} have passed this turn, and cannot go on with {what}."
        war.say(Verdict.ILLEGAL, "action.after-pass", "5.3", message, at=at)
    elif other in order.passed or order.hogging == side:
        return
    elif order.next == other and other in war.postponed and war.postponed[other].in_turn:
        message = f"{war.who(side)} begin {what} while {war.who(other)}' attack still waits for its roll."
        war.say(Verdict.NOTE, "action.early", "7.1", message, at=at)
    elif order.next == other:
        message = f"{war.who(side)} begin {what}, but it is {war.who(other)}' action, as {order.why}."
        verdict = Verdict.UNCHECKED
        if other in order.unseen and order.started:
            message += " They may have passed in a log that was not given."
            _presume_pass(order, other)
        elif other in order.said_pass:
            message += " The chat or a second press speaks of passing, so they are taken to have passed."
            _presume_pass(order, other)
        elif order.started and any(roll.at < at for roll in war.loose) and not war.recycling:
            message += " A die was rolled in between, perhaps for an action that was not declared."
        else:
            verdict, order.hogging = Verdict.ILLEGAL, side
        war.say(verdict, "action.out-of-turn", "7.1" if order.started else "5.2", message, at=at)
    elif not (order.started or order.unseen or order.rolls or order.bids):
        message = f"{war.who(side)} act first with no bid and no roll from the two sides' own buttons."
        war.say(Verdict.NOTE, "action.no-first-roll", "5.2", message, at=at)


def _presume_pass(order: Order, side: str) -> None:
    order.passed.add(side)
    order.presumed.add(side)


def heard(war: War, text: str) -> None:
    if re.search(r"\bpass(es|ed|ing)?\b", text, re.IGNORECASE):
        war.order.said_pass.update(SIDES)


def pass_(war: War, side: str) -> None:
    """A pass that is announced early takes nothing from the other side, so it is never out of turn."""
    before, on_time = war.order, war.display.turn <= war.turn
    owed = war.phase == ACTIONS and side not in before.passed - before.presumed
    before.presumed.discard(side)
    if side in before.passed and on_time and not _tallying(war):
        if war.phase == ADMINISTRATION:
            before.passed_again.add(side)
        return
    if not (owed and on_time and administration.has_tallied(war, side)):
        _play_on(war, side, war.now, acting=False)
        if side not in war.postponed:
            mandate.note_difference(war, side, war.now)
    chores.age(war, side, war.now, acting=False)
    war.order.passed.add(side)
    if owed and war.order is not before:
        war.order.presumed.add(side)  # It may be the last turn's pass, remembered late.
    war.order.unseen.discard(side)
    war.order.started = True
    war.say(Verdict.LEGAL, "action.pass", "5.3", f"{war.who(side)} pass.")
    if _all_done(war):
        administration.begin(war, war.now)


def _all_done(war: War) -> bool:
    """Both sides have passed, and no attack still waits for its roll."""
    waiting = any(attack.in_earnest() for attack in war.postponed.values()) or (
        war.action and war.action.awaits()
    )
    return len(war.order.passed) == len(SIDES) and not waiting and not war.result


def read_tallies(war: War, at: Stamp, acting: str = "") -> None:
    """A side that has made its tally has passed, button or no. Not so one that acts on while the other may too."""
    order = war.order
    if war.phase != ACTIONS or not order.started or war.result:
        return
    for side in sorted(set(SIDES) - order.passed, key=lambda side: (side == acting, side)):
        if war.purses[side].moved_since(at) or (side == acting and enemy(side) not in order.passed):
            continue
        # The next turn's first action may be paid for already.
        if administration.has_tallied(war, side, less=side == acting):
            _presume_pass(order, side)
            message = f"{war.who(side)} have made their tally for the turn, so they are taken to have passed."
            war.say(Verdict.NOTE, "action.no-pass", "5.3", message, at=at)


def take_back_pass(war: War, side: str) -> None:
    """The pass button is pressed in correction mode."""
    if side not in war.order.passed:
        return
    message = f"Correction: {war.who(side)} take back their pass. Both players must agree to it."
    if war.phase == ADMINISTRATION:
        administration.call_off(war)
        message += " The turn's tally is void."
    war.order.passed.discard(side)
    war.order.presumed.discard(side)
    war.order.next = ""
    war.say(Verdict.NOTE, "table.corrected", "5.3", message)


def _tallying(war: War) -> bool:
    """Whether the sides that are still to pass have begun their tally instead: revenue added, or chits shown."""
    # One that still owes the last turn's tally is finishing that.
    sides = [side for side in SIDES if side not in war.order.passed and not war.purses[side].assessment]
    raised = any((mandate.marker(war, side) or 0) > max(war.purses[side].stages) for side in sides)
    return raised or any(chit.shown and not chit.peeked and chit.side in sides for chit in war.chits)


def catch_up(war: War, at: Stamp, *, restarting: bool = False, opening: bool = False) -> None:
    """Move the clock on for players who have not passed, or who press the phase button late."""
    ahead = war.display.turn > war.turn
    if war.phase == ACTIONS and not war.result:
        shown = war.display == (war.turn, ADMINISTRATION)
        passed_unseen = (
            opening and war.order.passed and len(war.order.passed | war.order.unseen) == len(SIDES)
        )
        if ahead or passed_unseen or _all_done(war) or ((shown or restarting) and _tallying(war)):
            silent = [war.who(side) for side in SIDES if side not in war.order.passed | war.order.unseen]
            if silent:
                message = f"the turn's actions end with no pass from {listed(silent)}."
                war.say(Verdict.NOTE, "action.no-pass", "5.3", message, at=at)
            war.order.passed.update(SIDES)
            administration.begin(war, at)
    if ahead and war.phase == ADMINISTRATION:
        _next_turn(war, at)


def _next_turn(war: War, at: Stamp) -> None:
    administration.advance(war)
    if war.result or war.turn >= war.game.sequence.turns:
        return
    turn = min(max(war.turn + 1, war.display.turn), war.game.sequence.turns)
    # A later log that opens on the Administrative Phase may be well into the next turn, its button forgotten.
    unseen = set() if war.order.passed else war.order.unseen
    war.order = Order(unseen, said_pass=war.order.passed_again)
    skipped, war.turn, war.phase = turn > war.turn + 1, turn, ACTIONS
    war.land.monsoon, war.last_move = war.monsoon == turn, None
    for purse in war.purses.values():
        purse.rise = purse.rise if purse.moved_since(at) else 0
    unsettled = [side for side in SIDES if war.purses[side].assessment]
    war.chits = [
        chit for chit in war.chits if not chit.shown or (unsettled and chit.side in ("", *unsettled))
    ]
    if skipped:
        message = f"the display jumps to turn {turn}. The MHP of the turns between are taken from the track."
        war.say(Verdict.UNCHECKED, "sequence.turn-skipped", "5.1", message, at=at)
        for purse in war.purses.values():
            purse.anchored = purse.exact = False


def keep_time(war: War, side: str, at: Stamp, *, opening: bool = False) -> None:
    """Bring the clock up to something that a side does. `opening` is a bid, or a roll to go first."""
    if not war.turn:
        if opening:
            return  # Sent ahead, while the set-up waits for the other player.
        setup.finish(war)
    catch_up(war, at, restarting=war.order.started and (opening or side in war.order.passed), opening=opening)
    if war.phase == ACTIONS and len(war.order.passed) == len(SIDES) and not war.result:
        administration.begin(war, at)  # The attack that was waited for is never rolled.
    if war.phase == ADMINISTRATION:
        _next_turn(war, at)
    if war.result or war.phase == ADMINISTRATION:
        message = f"{war.who(side)} play on after the game's end. {war.result}".strip()
        war.say(Verdict.ILLEGAL, "sequence.game-over", "4.6", message, at=at)
        war.played_on = True


def _play_on(war: War, side: str, at: Stamp, *, acting: bool) -> None:
    """An action or a pass is a side's own doing, so by now its accounts must be in order."""
    if acting:
        read_tallies(war, at, side)
    keep_time(war, side, at)
    if not war.result and not administration.turns_over_later(war, side):
        administration.overdue(war, side, at)
    mandate.check_track(war, side, at, playing_on=True)


def to_act(war: War) -> str:
    """The side whose action it is, if that is settled."""
    left = [side for side in SIDES if side not in war.order.passed]
    if len(left) == 1:
        return left[0]
    may_have_passed = war.order.unseen | war.order.said_pass
    return war.order.next if left and war.order.next not in may_have_passed else ""
