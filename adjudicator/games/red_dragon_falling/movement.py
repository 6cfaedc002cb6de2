"""8.0 Moving a friendly force: a roll and the drags of its units, in either order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, listed, names, silent
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Reach, only_with
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling import routes, stacking, taiwan
from adjudicator.games.red_dragon_falling.alternation import AT_ONE_TABLE, Act, begin_action
from adjudicator.games.red_dragon_falling.announcements import in_others_log
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.distances import (
    Judgement,
    Move,
    judge,
    judge_distance,
    lacks_roll,
)
from adjudicator.games.red_dragon_falling.forces import hex_of, holder, is_a, side_of, turned, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, actor_of, passer_of
from adjudicator.games.red_dragon_falling.land import FLOODED, is_monsoon, land
from adjudicator.games.red_dragon_falling.ledger import account, enter, marker
from adjudicator.games.red_dragon_falling.move_rolls import MoveRoll
from adjudicator.games.red_dragon_falling.moves import (
    MOVES,
    end_move,
    flaw_in,
    is_intact,
    keep_move,
    legal_stay,
    new_move,
    open_move,
)
from adjudicator.games.red_dragon_falling.routes import dice_of, ways
from adjudicator.games.red_dragon_falling.spare_dice import (
    SPARE_DICE,
    UNRECYCLED,
    claim_latest,
    latest_dice,
    rolled_again,
)
from adjudicator.games.red_dragon_falling.terms import BEST_ROLL, DAM, enemy, without
from adjudicator.games.red_dragon_falling.unknowns import MAYBE_LOST, is_first_action, take_as_shown
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted

NEW, MORE = "new", "more"
"""The `option` of a drag: whether it begins a move, or is part of the one under way."""
FOR_GOOD = 999


class DamMarker(DragonChore):
    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and sign.form is Form.DRAG and sign.place == land(state).dam


class Movement(Act):
    id = "move"
    forms = (Form.DRAG,)
    kinds = ("unit",)
    faults = (
        "dam.marker-missing",
        "move.at-sea",
        "move.enemy-hex",
        "move.immobile",
        "move.inland",
        "move.no-roll",
        "move.no-route",
        "move.split",
        "move.too-far",
        "move.too-many-dice",
    )
    rethought_until = "next"
    rethought = Leeway(
        "move.waypoints",
        "On its way it was put down where it could not have stayed: {}. I judge only where it ends.",
        # A route may be shown in stages, over the sea or the enemy.
        excuses=("move.inland", "move.no-roll", "move.no-route", "move.too-far"),
    )

    # Strict play: one unit goes, and others from its hex may follow.

    @only_with(MOVES)
    def offers(self, state: State) -> Iterator[Action]:
        if not ((move := open_move(state)) and move.dice):
            return
        yield Action(self.id)
        for unit in self._followers(state, move):
            ends = move.ends.values() or ways(state, [unit], move.monsoon).reach(move.start, sum(move.dice))
            yield from (Action(self.id, Form.DRAG, (unit.id,), end, option=MORE) for end in ends)

    def _followers(self, state: State, move: Move) -> list[Piece]:
        units = (u for u in state.position.units_at(move.start, move.side) if is_a(state, "mobile", u))
        return [unit for unit in units if dice_of(unit) >= len(move.dice)]

    @only_with(MOVES)
    def owed(self, state: State) -> Iterator[Owed]:
        for move in state[MOVES].values():
            start, ends = move.start.id, listed(dict.fromkeys(place.id for place in move.ends.values()))
            if lacks_roll(state, move) and is_intact(state, move):
                what = f"roll for the move of {names(move.force(state))} from {start} to {ends}"
                yield Owed(move.side, what, (move.start,), tuple(self.book.verbs))
            elif move.is_open and not move.ends:
                what = f"move the force in {start} up to {sum(move.dice)} MF, or leave it"
                yield Owed(move.side, what, (move.start,), (self.id,), optional=True)
            elif move.is_open and move.dice and self._followers(state, move):
                what = f"take more units from {start} to {ends}, or leave them"
                yield Owed(move.side, what, (move.start,), (self.id,), optional=True)

    def reach(self, state: State, unit: Piece) -> Reach | None:
        """With the roll that has been made, if it is for this unit; otherwise with the best possible."""
        if not (unit.place and unit.on_map and is_a(state, "mobile", unit)):
            return None
        move, dice = open_move(state), dice_of(unit)
        if move and move.dice and not move.ends and move.start == unit.place:
            allowance, words = sum(move.dice), f"{sum(move.dice)} MF, as rolled"
        else:
            allowance, words = (
                BEST_ROLL * dice,
                f"up to {BEST_ROLL * dice} MF on {counted(dice, 'die', 'dice')}",
            )
        found = ways(state, [unit], is_monsoon(state)).reach(unit.place, allowance)
        paths = {end: (unit.place, *(leg.to.place for leg in legs)) for end, legs in found.items()}
        return Reach(words, {end: routes.cost(legs) for end, legs in found.items()}, paths)

    # The verb. A new move's `amount` is how many of the waiting plain rolls are its dice.

    def readings(self, state: State, seen: Action) -> list[Action]:
        unit, move, rolls = state[seen.piece], open_move(state), state[SPARE_DICE]
        if not (unit.on_map and is_on_map(seen.place) and is_a(state, "mobile", unit)):
            return []
        counts = [n for n in (3, 2) if n <= len(rolls) and len(latest_dice(state, n)) <= dice_of(unit)]
        counts += [1] if rolls else []
        counts += [0] if state[UNRECYCLED] or not rolls else []
        new = [seen._replace(option=NEW, amount=count) for count in counts]
        if not (
            move and side_of(state, unit) == move.side and (unit.id in move.ends or unit.place == move.start)
        ):
            return new
        more = seen._replace(option=MORE)
        return [*new, more] if rolls and not state[UNRECYCLED] else [more, *new]

    def actor(self, state: State, action: Action) -> str:
        return side_of(state, state[action.piece]) if action.option == NEW else ""

    def plain_rolls(self, action: Action) -> int:
        return action.amount or 0

    def called(self, state: State, action: Action) -> str:
        return self.book[MoveRoll].called(state, action)

    def _moved(self, state: State, action: Action) -> tuple[Move, Judgement | None]:
        def work_out() -> tuple[Move, Judgement | None]:
            unit, move = state[action.piece], open_move(state)
            if action.option == NEW or not move:
                dice = latest_dice(state, action.amount or 0)
                may_extend_last = bool(
                    not dice and move and (move.dice or move.may_extend_last) and move.start == unit.place
                )
                move = new_move(state, unit, dice, not dice and is_first_action(state))._replace(
                    may_extend_last=may_extend_last
                )
            assert action.place
            ends = without(move.ends, unit.id)
            move = move._replace(ends=ends if action.place == move.start else {**ends, unit.id: action.place})
            return move, judge(state, move, [*move.ends.values()][-1]) if move.ends else None

        return state.remember(("move", action), work_out)

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is Form.NONE:
            return
        (move, judgement), before = self._moved(state, action), open_move(state)
        yield from taiwan.neutrality(state, [state[action.piece]])
        if judgement and not move.faulted and judgement.finding.verdict is not Verdict.LEGAL:
            waits = lacks_roll(state, move._replace(legs=judgement.legs))
            # Dice that lie unused are far likelier to be its own than some that are still to come.
            rolls = state[SPARE_DICE]
            are_unused = any(len(roll) > 1 for roll in rolls) or len(rolls) > len(state[UNRECYCLED])
            price = slips.FAR_FETCHED if are_unused else slips.EVERYDAY
            yield silent("It has no roll yet.", unlikely=price) if waits else judgement.finding
        if action.option == NEW:
            yield from in_others_log(state, action, move.side)
            if action.amount and len(state[SPARE_DICE][-action.amount]) == 1:
                # Not at the roll, where a die that may be for a loss goes free: to suppose a loss would then pay.
                yield silent("A move's dice are mostly rolled together.", unlikely=slips.LESS_COMMON)
            yield from rolled_again(
                state, action.amount or 0, routes.cost(judgement.legs) if judgement else 0
            )
        if action.option == NEW and not move.dice:
            unused = before and not before.ends and before.start == move.start
            price = slips.UNUSUAL if unused else slips.EVERYDAY
            if before and action.piece in before.ends:
                # It is likelier to be the same move, thought better of.
                price = slips.COMMON if before.dice else slips.LESS_COMMON
            yield silent("It has no roll.", unlikely=price)
        elif not move.ends:
            yield silent("It is only put back.", unlikely=slips.EVERYDAY if move.dice else slips.OCCASIONAL)
        elif move.subject[1] != state.moment.turn:
            yield silent("Its turn is over.", unlikely=slips.COMMON)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.NONE:
            end_move(state)
            return
        (move, judgement), unit = self._moved(state, action), state[action.piece]
        if action.option == NEW:
            claim_latest(state, action.amount or 0)
            state[AT_ONE_TABLE] |= action.by == enemy(move.side)
            begin_action(state, move.side, self.called(state, action), int(not move.resumed))
            move = move._replace(subject=new_move(state, unit, ()).subject)
        found = replace(judgement.finding, subject=move.subject) if judgement else legal_stay(move)
        if not (move.faulted or any(each.code == found.code for each in state.objections)):
            state.say(found)
        if judgement:
            self._remove_lost(state, move, judgement.maybe_lost, action.place)
        # A verdict in doubt is not gone over again.
        doubt = found.verdict is Verdict.UNCHECKED and found.code != "move.no-roll"
        legs = judgement.legs if judgement and not doubt else ()
        move = move._replace(legs=legs, faulted=move.faulted or found.is_fault)
        if holder(state, action.place) == enemy(move.side):
            take_as_shown(state, [unit, *units_at(state, action.place)])
        state.handle(action)
        state[MAYBE_LOST] -= {unit.id}
        taiwan.join_if_used(state, [unit])
        keep_move(state, self._with_dam(state, move))
        stacking.arrive(state, state[unit.id])

    def _remove_lost(self, state: State, move: Move, maybe_lost: Sequence[Piece], end: Place | None) -> None:
        """Units that a force has ended its move on, as if they were gone, are taken to be gone."""
        take_as_shown(state, maybe_lost, FOR_GOOD)
        for unit in (unit for unit in maybe_lost if hex_of(state, unit) == end):
            static = is_a(state, "static", unit)
            state.put(
                turned(state, unit, move.side) if static else unit.moved(state.position.dead_pile(unit))
            )

    def _with_dam(self, state: State, move: Move) -> Move:
        """14.2 The first force to end a move there takes it, and places its garrison."""
        dam = land(state).dam
        if move.dam_from and dam not in move.ends.values():
            state.put(move.dam_from)
            return move._replace(dam_from=None)
        if dam not in move.ends.values() or state[FLOODED] or DAM not in state.position or state[DAM].on_map:
            return move
        before, what = state[DAM], f"put the dam's marker in {dam.id}, their side up"
        chore = DamMarker(move.side, what, "dam.marker-missing", state.moment, "14.2")
        state.put(turned(state, before.moved(dam), move.side), chore)
        return move._replace(dam_from=before)

    # Its end.

    @only_with(MOVES)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        for side, move in state[MOVES].items():
            # With its force as it was left, that is a fault at its side's next action.
            is_excused = side == passer_of(state, action) or (
                side == actor_of(state, action) and not is_intact(state, move)
            )
            if is_excused and lacks_roll(state, move):
                yield silent("Its side plays on, and the move never gets its dice.", unlikely=slips.RARE)

    def action_begins(self, state: State, side: str) -> None:
        end_move(state)
        if not (move := state[MOVES].get(side)):
            return
        if lacks_roll(state, move) and is_intact(state, move):
            state.say(self._unrolled(state, move))
        state[MOVES] = without(state[MOVES], side)

    def after(self, state: State, action: Action) -> None:
        """A unit that is given up, or the dam's marker, shows where a move ended."""
        if action.verb in (stacking.EliminateExcess.id, PlaceDam.id, "bid", "roll-to-go-first"):
            end_move(state)

    def left_open(self, state: State) -> list[Finding]:
        move = open_move(state)
        if move and move.may_extend_last and lacks_roll(state, move):
            paid = (marker(state, move.side) or 0) <= account(state, move.side).balance
            return [] if paid else [self._unrolled(state, move)]
        return [flaw] if move and (flaw := flaw_in(state, move)) else []

    def _unrolled(self, state: State, move: Move) -> Finding:
        found = judge_distance(state, move, move.force(state), move.legs)
        message = found.message.replace("its dice are still to be rolled", "no dice were rolled for it")
        return replace(
            found, verdict=Verdict.ILLEGAL, message=message, cause=Cause((self.id,), tuple(move.ends))
        )

    def corrected(self, state: State, piece: Piece) -> None:
        for move in state[MOVES].values():
            taken_back = move.is_open and not move.ends and piece.place == move.start and piece.is_unit
            if taken_back and marker(state, move.side) == account(state, move.side).balance + 1:
                enter(state, move.side, 1, "a move taken back")
            if taken_back or piece.id in move.ends:
                state[MOVES] = without(state[MOVES], move.side)

    def side_of(self, state: State, action: Action) -> str:
        move = open_move(state)
        return move.side if move and not action.pieces else super().side_of(state, action)

    def words(self, state: State, action: Action) -> str:
        return "end the move" if action.form is Form.NONE else super().words(state, action)


class PlaceDam(DragonVerb):
    id = "place-dam"
    forms = (Form.DRAG,)
    kinds = ("unit",)

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece == DAM and seen.place == state[DAM].place == land(state).dam
