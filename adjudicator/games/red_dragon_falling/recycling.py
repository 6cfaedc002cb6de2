"""11.0 Recycling eliminated units, and reclaiming them."""

from dataclasses import replace

from adjudicator.games.red_dragon_falling.state import Roll
from adjudicator.games.red_dragon_falling.war import BEHIND, War
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece


def destroy(war: War, piece: Piece, code: str, rule: str, side: str = "") -> None:
    """Out of the game for good."""
    task = f"eliminate {piece.name} for good"
    war.expect(war.eliminated(piece), side or war.side(piece), code, rule, task)


def eliminate(war: War, piece: Piece, code: str, rule: str) -> None:
    if war.is_a("taiwanese", piece) or war.turn >= war.game.sequence.turns:
        destroy(war, piece, code, rule)
    else:
        war.expect(war.eliminated(piece), war.side(piece), code, rule, f"eliminate and recycle {piece.name}")
        war.recycling[piece.id] = war.turn


def rolled(war: War, piece: str, die: int) -> None:
    if piece in war.recycle_rolls:
        message = f"{war.truth[piece].name} is rolled for twice; the first roll counts."
        war.say(Verdict.NOTE, "recycle.rolled-twice", "11.2", message, pieces=[war.truth[piece]])
    else:
        war.recycle_rolls[piece] = Roll(war.now, (die,))


def settle(war: War) -> None:
    """Give each fallen unit its roll, and see where it has been put."""
    for piece, turn in list(war.recycling.items()):
        shown = war.shown(piece)
        placed = war.space(shown.place, "turn")
        roll = war.recycle_rolls.pop(piece, None) or (placed and _claim(war, {placed - turn}))
        if roll:
            _recycle(war, piece, turn, roll)
        elif (chore := war.chores.get(piece)) and (placed or war.is_out(shown)):
            chore.code, chore.rule, chore.task = "recycle.no-roll", "11.2", f"roll to recycle {shown.name}"


def settle_last(war: War) -> None:
    """Once moves have had their pick of the plain dice: units left in a dead pile, and units misplaced."""
    for piece, turn in list(war.recycling.items()):
        chore, too_high = war.chores.get(piece), set(range(war.game.sequence.turns - turn + 1, 7))
        shown = war.shown(piece)
        if chore and shown.place and war.is_out(shown) and (roll := _claim(war, too_high)):
            _recycle(war, piece, turn, roll)
            war.excuse([shown])
    for piece, at in war.touched.items():
        chore, shown = war.chores.get(piece), war.shown(piece)
        placed = war.space(shown.place, "turn")
        if not chore or piece in war.recycling or war.agrees(piece):
            continue
        due = war.space(war.truth[piece].place, "turn")
        later = due and ((placed or 0) > due or war.is_out(shown))
        if later and not war.turn_sure:
            message = f"{shown.name} is recycled later than its roll gives. {BEHIND}"
            war.say(Verdict.UNCHECKED, "recycle.wrong-turn", "11.2", message, at=at, pieces=[shown])
            chore.give_up()
        elif placed:
            message = f"{shown.name} is put on turn {placed}, but {war.who(chore.side)} had to {chore.task}."
            war.say(Verdict.ILLEGAL, "recycle.wrong-turn", chore.rule, message, at=at, pieces=[shown])
            chore.give_up()
    if not war.action:  # An attacking division is doomed, so it may be rolled for before the combat is.
        war.recycle_rolls.clear()


def _claim(war: War, wanted: set[int]) -> Roll | None:
    """Take one plain die that fits. Players often roll for several units at once."""
    for index, roll in enumerate(war.loose):
        for die in wanted.intersection(roll.dice):
            rest = list(roll.dice)
            rest.remove(die)
            war.loose[index : index + 1] = [Roll(roll.at, (other,)) for other in rest]
            return Roll(roll.at, (die,))
    return None


def _recycle(war: War, id_: str, turn: int, roll: Roll) -> None:
    del war.recycling[id_]
    piece, due = war.truth[id_], turn + roll.dice[0]
    sum_ = f"turn {turn} + a roll of {roll.dice[0]}"
    if due > war.game.sequence.turns:
        fate, task = "is out of the game", f"leave {piece.name} out of the game ({sum_})"
    else:
        fate, task = f"returns on turn {due}", f"put {piece.name} on turn {due} ({sum_})"
        war.truth.put(replace(piece, place=war.world.places[f"turn.{due}"]))
    if chore := war.chores.get(id_):
        chore.task, chore.rule = task, "11.2"
    war.say(
        Verdict.LEGAL, "recycle.rolled", "11.2", f"{piece.name} {fate}: {sum_}.", at=roll.at, pieces=[piece]
    )
