"""8.4 The roll for a move, which may come before its drag or after."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, note, places_of, silent
from adjudicator.engine.rules import only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import Act, acting_sides, side_numbered, to_act
from adjudicator.games.red_dragon_falling.announcements import has_announced, in_others_log, speaks_of_dice
from adjudicator.games.red_dragon_falling.distances import Move, judge_distance, lacks_roll
from adjudicator.games.red_dragon_falling.forces import TAIWAN_IN, is_a, side_of
from adjudicator.games.red_dragon_falling.hooks import actor_of, is_plain, passer_of
from adjudicator.games.red_dragon_falling.ledger import account, marker, note_guess
from adjudicator.games.red_dragon_falling.moves import (
    MOVES,
    end_move,
    is_intact,
    keep_move,
    legal_stay,
    new_move,
    open_move,
)
from adjudicator.games.red_dragon_falling.routes import dice_of
from adjudicator.games.red_dragon_falling.spare_dice import claim_latest, latest_dice, rolled_ahead
from adjudicator.games.red_dragon_falling.terms import SIDES, who

LATE, AGAIN = 1, 2
"""The `amount` of a roll that is for a move already dragged, or that mends a roll of the wrong dice."""
STAYED = Fact[str]("")
"""The side whose plain dice were taken for the last action, a move that went nowhere."""


def _begun(state: State, move: Move, roll: Action) -> int | None:
    """How many of the waiting plain rolls make up a force's dice with this one. None if they do not."""
    lacking = dice_of(*move.force(state)) - len(roll.dice) if is_plain(roll) else 0
    counts = (0, *rolled_ahead(state, roll.by or move.side, lacking))
    return next((rolls for rolls in counts if len(latest_dice(state, rolls)) == lacking), None)


class MoveRoll(Act):
    id = "roll-to-move"
    forms = (Form.ROLL,)
    buttons = ("move-1", "move-2", "move-3")

    def offers(self, state: State) -> Iterator[Action]:
        for unit in (unit for side in acting_sides(state) for unit in state.position.units(side)):
            if is_a(state, "mobile", unit) and not (
                is_a(state, "taiwanese", unit) and state[TAIWAN_IN] is False
            ):
                yield Action(self.id, Form.ROLL, (unit.id,), option=f"move-{dice_of(unit)}")

    def readings(self, state: State, seen: Action) -> Iterator[Action]:
        unrolled = [m for m in state[MOVES].values() if m.ends and not (m.dice or m.faulted)]
        if is_plain(seen):
            for move in unrolled:
                if (move.is_open or lacks_roll(state, move)) and _begun(state, move, seen) is not None:
                    yield seen._replace(pieces=(next(iter(move.ends)),), amount=LATE)
            return
        if not seen.pieces:
            return
        late = [move for move in unrolled if seen.piece in move.ends]
        sure = [seen._replace(amount=LATE) for move in late if move.is_open or lacks_roll(state, move)]
        yield from (*sure, seen, *([seen._replace(amount=LATE)] if late and not sure else []))
        last = open_move(state)
        if (
            last
            and not last.ends
            and state[seen.piece].place == last.start
            and len(seen.dice) != len(last.dice)
        ):
            yield seen._replace(amount=AGAIN)

    def actor(self, state: State, action: Action) -> str:
        return "" if action.amount else side_of(state, state[action.piece])

    def called(self, state: State, action: Action) -> str:
        return f"a move from {state.world.title(place)}" if (place := state[action.piece].place) else "a move"

    def _late_for(self, state: State, action: Action) -> tuple[Move, int]:
        """The move with its dice, and how many earlier rolls those include."""
        move = next(move for move in state[MOVES].values() if action.piece in move.ends and not move.dice)
        rolls = _begun(state, move, action) or 0
        return move._replace(dice=(*latest_dice(state, rolls), *action.dice)), rolls

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if not action.amount or is_plain(action):
            yield from in_others_log(state, action, side_of(state, unit))
        if not action.amount and (last := open_move(state)) and unit.id in last.ends and not last.dice:
            yield silent("It is likelier the roll for the drag just made.", unlikely=slips.COMMON)
        if action.amount == AGAIN:
            message = f"The force of {unit.name} rolls again with other dice. The second roll counts."
            yield note("move.rolled-twice", message, rule="8.4", pieces=(unit,), places=places_of([unit]))
        elif action.amount == LATE:
            move, _ = self._late_for(state, action)
            if is_plain(action) and has_announced(state, move.side):
                yield silent("Something else has been announced since.", unlikely=slips.RARE)
            found = judge_distance(state, move, move.force(state), move.legs) if move.legs else None
            # If it falls short the force may be drawn back, unless plain dice leave that to guesswork.
            if found and found.is_fault and not (is_intact(state, move) and (action.option or move.is_open)):
                yield found
            elif not move.is_open:
                yield silent("Play has gone on.", unlikely=slips.COMMON)
        elif not (unit.on_map and is_a(state, "mobile", unit)):
            message = f"{unit.name} is rolled for, but is not a unit on the map that can move."
            yield illegal("move.immobile", message, rule="8.1", pieces=(unit,))

    def carry_out(self, state: State, action: Action, side: str) -> None:
        unit = state[action.piece]
        if action.amount == LATE:
            move, rolls = self._late_for(state, action)
            move = move._replace(faulted=state.at_fault)
            claim_latest(state, rolls)
            found = judge_distance(state, move, move.force(state), move.legs) if move.legs else None
            if found and not found.is_fault:
                state.say(found)
            elif found and not (move.faulted or move.is_open):
                end_move(state)
                move = move._replace(is_open=True)
            keep_move(state, move)
        elif action.amount == AGAIN and (earlier := open_move(state)):
            keep_move(state, earlier._replace(dice=action.dice))
        elif unit.on_map and is_a(state, "mobile", unit):
            keep_move(state, move := new_move(state, unit, action.dice))
            state.say(legal_stay(move))

    def words(self, state: State, action: Action) -> str:
        return f"move a force that {state[action.piece].name} leads"


class IdleRoll(Act):
    """Plain dice that move nothing, and that the order of play shows to have been an action."""

    id = "roll-and-stay"
    dice = 0
    forms = (Form.ROLL,)

    def readings(self, state: State, seen: Action) -> list[Action]:
        sides = acting_sides(state) if 0 < len(seen.dice) <= max(self.game.die.counts) else []
        return [seen._replace(amount=SIDES.index(side)) for side in sides]

    def actor(self, state: State, action: Action) -> str:
        return side_numbered(action)

    def called(self, state: State, action: Action) -> str:
        return "a move that went nowhere"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        side = self.actor(state, action)
        yield from in_others_log(state, action, side)
        message = f"I take the plain roll of {action.total} for a move by {who(side)} that went nowhere."
        price = slips.OCCASIONAL if action.dice[1:] else slips.UNUSUAL
        price += slips.VERY_RARE * has_announced(state, side)
        price += slips.RARE * (speaks_of_dice(state, side) + (not to_act(state)))
        yield note("move.inferred", message, rule="8.5", unlikely=price)

    def carry_out(self, state: State, action: Action, side: str) -> None:
        state[STAYED] = side
        note_guess(state, side, self.called(state, action))

    @only_with(STAYED)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if (side := state[STAYED]) and (actor_of(state, action) or passer_of(state, action)):
            yield from self._unpaid(state, side)
        elif state.result and action.form is Form.DRAG and not action.piece.endswith("-mhp"):
            yield silent("Play goes on, so the dice did not spend the last point.", unlikely=slips.VERY_RARE)

    def left_open(self, state: State) -> Iterator[Finding]:
        return self._unpaid(state, state[STAYED])

    def _unpaid(self, state: State, side: str) -> Iterator[Finding]:
        if side and (marker(state, side) or 0) > account(state, side).balance:
            yield silent("Their marker does not show that the dice were an action.", unlikely=slips.RARE)

    def action_begins(self, state: State, side: str) -> None:
        state[STAYED] = ""

    def side_passes(self, state: State, side: str) -> None:
        state[STAYED] = ""
