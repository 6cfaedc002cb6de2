"""8.0 Moving a friendly force: a roll and the drags of its units, in either order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Cause,
    Finding,
    Owed,
    illegal,
    legal,
    listed,
    names,
    note,
    places_of,
    silent,
)
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Reach
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling import routes, stacking, taiwan
from adjudicator.games.red_dragon_falling.chores import Duty
from adjudicator.games.red_dragon_falling.dice import LOOSE, UNRECYCLED
from adjudicator.games.red_dragon_falling.distances import (
    BEST_ROLL,
    Judgement,
    Move,
    judge,
    lacks_roll,
    weigh,
)
from adjudicator.games.red_dragon_falling.doubts import UNPROVEN, excuse, is_first_action
from adjudicator.games.red_dragon_falling.forces import (
    TAIWAN_IN,
    hex_of,
    holder,
    is_a,
    side_of,
    turned,
    units_at,
)
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, is_plain
from adjudicator.games.red_dragon_falling.land import FLOODED, is_monsoon, land
from adjudicator.games.red_dragon_falling.mandate import enter, marker, purse
from adjudicator.games.red_dragon_falling.order import Act, acting_sides, begin_action
from adjudicator.games.red_dragon_falling.routes import dice_of, ways
from adjudicator.games.red_dragon_falling.terms import DAM, SIDES, Who, enemy, updated, who, without
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted

NEW, MORE = "new", "more"
"""The `option` of a drag: whether it begins a move, or is part of the one under way."""
LATE, AGAIN = 1, 2
"""The `amount` of a roll that is for a move already dragged, or that mends a roll of the wrong dice."""
FOR_GOOD = 999

MOVES = Fact[Mapping[str, Move]]({})
"""Each side's latest, until its next action."""


def open_move(state: State) -> Move | None:
    return next((move for move in state[MOVES].values() if move.is_open), None)


def _keep(state: State, move: Move) -> None:
    state[MOVES] = updated(state[MOVES], move.side, move)


def _begun(state: State, unit: Piece, dice: tuple[int, ...], resumed: bool = False) -> Move:
    assert unit.place
    side = side_of(state, unit)
    own = purse(state, side)
    subject = "move", state.moment.turn, side, unit.place, own.balance, len(own.deferred)
    return Move(side, unit.place, is_monsoon(state), subject, dice, resumed=resumed)


def _is_intact(state: State, move: Move) -> bool:
    return all(u.place == move.ends[u.id] and side_of(state, u) == move.side for u in move.force(state))


def _flaw(state: State, move: Move) -> Finding | None:
    """What is wrong with it as it stands, and could yet be mended by another drag."""
    cause, ends = (
        Cause((Movement.id, MoveRoll.id), tuple(move.ends)),
        tuple(dict.fromkeys(move.ends.values())),
    )
    if move.faulted or not move.ends:
        return None
    if ends[1:]:
        message = f"The force from {move.start.id} ends in {listed(p.id for p in ends)}; it must stay whole."
        return illegal(
            "move.split",
            message,
            rule="8.1",
            pieces=tuple(move.force(state)),
            places=ends,
            cause=cause,
            subject=move.subject,
        )
    found = weigh(state, move, move.force(state), move.legs) if move.legs and move.dice else None
    return replace(found, cause=cause) if found and found.is_fault else None


def end_move(state: State) -> None:
    if move := open_move(state):
        if flaw := _flaw(state, move):
            state.say(flaw)
        move = move._replace(is_open=False, dam_from=None, faulted=move.faulted or bool(flaw))
        # Only one that had no dice can still matter.
        state[MOVES] = (
            without(state[MOVES], move.side) if move.dice else updated(state[MOVES], move.side, move)
        )


class DamMarker(Duty):
    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and sign.form is Form.DRAG and sign.place == land(state).dam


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
                if (move.is_open or lacks_roll(state, move)) and len(seen.dice) == dice_of(
                    *move.force(state)
                ):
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

    def _late_for(self, state: State, action: Action) -> Move:
        return next(move for move in state[MOVES].values() if action.piece in move.ends and not move.dice)

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if action.amount == AGAIN:
            message = f"The force of {unit.name} rolls again with other dice. The second roll counts."
            yield note("move.rolled-twice", message, rule="8.4", pieces=(unit,), places=places_of([unit]))
        elif action.amount == LATE:
            move = self._late_for(state, action)
            found = (
                weigh(state, move._replace(dice=action.dice), move.force(state), move.legs)
                if move.legs
                else None
            )
            # If it falls short the force may be drawn back, unless plain dice leave that to guesswork.
            if found and found.is_fault and not (_is_intact(state, move) and (action.option or move.is_open)):
                yield found
            elif not move.is_open:
                yield silent("Play has gone on.", unlikely=1)
        elif not (unit.on_map and is_a(state, "mobile", unit)):
            message = f"{unit.name} is rolled for, but is not a unit on the map that can move."
            yield illegal("move.immobile", message, rule="8.1", pieces=(unit,))

    def carry_out(self, state: State, action: Action, side: str) -> None:
        unit = state[action.piece]
        if action.amount == LATE:
            move = self._late_for(state, action)._replace(dice=action.dice, faulted=state.at_fault)
            found = weigh(state, move, move.force(state), move.legs) if move.legs else None
            if found and not found.is_fault:
                state.say(found)
            elif found and not (move.faulted or move.is_open):
                end_move(state)
                move = move._replace(is_open=True)
            _keep(state, move)
        elif action.amount == AGAIN and (earlier := open_move(state)):
            _keep(state, earlier._replace(dice=action.dice))
        elif unit.on_map and is_a(state, "mobile", unit):
            _keep(state, move := _begun(state, unit, action.dice))
            state.say(_stays(move))

    def words(self, state: State, action: Action) -> str:
        return f"move a force that {state[action.piece].name} leads"


def _stays(move: Move) -> Finding:
    message = f"{Who(move.side)} roll to move from {move.start.id}, and stay there."
    return legal("move.legal", message, rule="8.5", places=(move.start,), subject=move.subject)


class Movement(Act):
    id = "move"
    forms = (Form.DRAG,)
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
    rethought = Leeway(
        "move.waypoints",
        "It was first put down where it could not have gone: {}. I judge only where it ends.",
    )

    # Strict play: one unit goes, and others from its hex may follow.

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

    def owed(self, state: State) -> Iterator[Owed]:
        for move in state[MOVES].values():
            start, ends = move.start.id, listed(dict.fromkeys(place.id for place in move.ends.values()))
            if lacks_roll(state, move) and _is_intact(state, move):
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
        unit, move, rolls = state[seen.piece], open_move(state), state[LOOSE]
        if not (unit.on_map and is_on_map(seen.place) and is_a(state, "mobile", unit)):
            return []
        counts = [n for n in (3, 2) if n <= len(rolls) and sum(map(len, rolls[-n:])) <= dice_of(unit)]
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
            unit, move, rolls = state[action.piece], open_move(state), state[LOOSE]
            if action.option == NEW or not move:
                dice = tuple(die for roll in rolls[len(rolls) - (action.amount or 0) :] for die in roll)
                rival = bool(not dice and move and (move.dice or move.has_rival) and move.start == unit.place)
                move = _begun(state, unit, dice, not dice and is_first_action(state))._replace(
                    has_rival=rival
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
            yield silent("It has no roll yet.", unlikely=0.5) if waits else judgement.finding
        if action.option == NEW and not move.dice:
            unused = before and not before.ends and before.start == move.start
            yield silent("It has no roll.", unlikely=5 if unused else 0.2)
        elif not (move.dice or move.ends):
            yield silent("It is only put back.", unlikely=3)
        elif move.subject[1] != state.moment.turn:
            yield silent("Its turn is over.", unlikely=1)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.NONE:
            end_move(state)
            return
        (move, judgement), unit = self._moved(state, action), state[action.piece]
        if action.option == NEW:
            state[LOOSE] = state[LOOSE][: len(state[LOOSE]) - (action.amount or 0)]
            begin_action(state, move.side, self.called(state, action), int(not move.resumed))
            move = move._replace(subject=_begun(state, unit, ()).subject)
        found = replace(judgement.finding, subject=move.subject) if judgement else _stays(move)
        if not (move.faulted or any(each.code == found.code for each in state.objections)):
            state.say(found)
        if judgement:
            self._lay_ghosts(state, move, judgement.ghosts, action.place)
        # A verdict in doubt is not gone over again.
        doubt = found.verdict is Verdict.UNCHECKED and found.code != "move.no-roll"
        legs = judgement.legs if judgement and not doubt else ()
        move = move._replace(legs=legs, faulted=move.faulted or found.is_fault)
        if holder(state, action.place) == enemy(move.side):
            excuse(state, [unit, *units_at(state, action.place)])
        state.handle(action)
        state[UNPROVEN] -= {unit.id}
        taiwan.use(state, [unit])
        _keep(state, self._with_dam(state, move))
        stacking.arrive(state, state[unit.id])

    def _lay_ghosts(self, state: State, move: Move, ghosts: Sequence[Piece], end: Place | None) -> None:
        """Units that a force has ended its move on, as if they were gone, are taken to be gone."""
        excuse(state, ghosts, FOR_GOOD)
        for ghost in (ghost for ghost in ghosts if hex_of(state, ghost) == end):
            static = is_a(state, "static", ghost)
            state.put(
                turned(state, ghost, move.side) if static else ghost.moved(state.position.dead_pile(ghost))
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

    def action_begins(self, state: State, side: str) -> None:
        end_move(state)
        if not (move := state[MOVES].get(side)):
            return
        if lacks_roll(state, move) and _is_intact(state, move):
            state.say(self._unrolled(state, move))
        state[MOVES] = without(state[MOVES], side)

    def after(self, state: State, action: Action) -> None:
        """A unit that is given up, or the dam's marker, shows where a move ended."""
        if action.verb in (stacking.GiveUp.id, PlaceDam.id, "bid", "roll-to-go-first"):
            end_move(state)

    def left_open(self, state: State) -> list[Finding]:
        move = open_move(state)
        if move and move.has_rival and lacks_roll(state, move):
            paid = (marker(state, move.side) or 0) <= purse(state, move.side).balance
            return [] if paid else [self._unrolled(state, move)]
        return [flaw] if move and (flaw := _flaw(state, move)) else []

    def _unrolled(self, state: State, move: Move) -> Finding:
        found = weigh(state, move, move.force(state), move.legs)
        message = found.message.replace("its dice are still to be rolled", "no dice were rolled for it")
        return replace(
            found, verdict=Verdict.ILLEGAL, message=message, cause=Cause((self.id,), tuple(move.ends))
        )

    def corrected(self, state: State, piece: Piece) -> None:
        for move in state[MOVES].values():
            taken_back = move.is_open and not move.ends and piece.place == move.start and piece.is_unit
            if taken_back and marker(state, move.side) == purse(state, move.side).balance + 1:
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

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece == DAM and seen.place == state[DAM].place == land(state).dam


class IdleRoll(Act):
    """Plain dice that move nothing, and that the order of play shows to have been an action."""

    id = "roll-and-stay"
    forms = (Form.ROLL,)

    def readings(self, state: State, seen: Action) -> list[Action]:
        sides = acting_sides(state) if 0 < len(seen.dice) <= max(self.game.die.counts) else []
        return [seen._replace(amount=SIDES.index(side)) for side in sides]

    def actor(self, state: State, action: Action) -> str:
        return SIDES[action.amount or 0]

    def called(self, state: State, action: Action) -> str:
        return "a move that went nowhere"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        message = f"I take the plain roll of {action.total} for a move by {who(self.actor(state, action))} that went nowhere."
        yield note("move.inferred", message, rule="8.5", unlikely=12)

    def carry_out(self, state: State, action: Action, side: str) -> None: ...
