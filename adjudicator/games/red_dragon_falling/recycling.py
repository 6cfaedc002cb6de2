"""11.1 to 11.3 and 11.6: units are lost, rolled for, and put on the Turn track."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, listed, note, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.chores import DragonChore, change_with_chore
from adjudicator.games.red_dragon_falling.forces import AIR, is_a, is_in_play, is_out_of_play, side_of
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, is_plain
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.spare_dice import SPARE_DICE, UNRECYCLED, claim_die
from adjudicator.games.red_dragon_falling.terms import BEST_ROLL, space, updated, without
from adjudicator.games.red_dragon_falling.unknowns import (
    AS_SHOWN,
    CATCHING_UP,
    DISPLAY_BEHIND,
    TURN_UNKNOWN,
    as_unchecked,
    take_as_shown,
)

RECYCLE = "recycle"
NOT_DONE = "result.not-carried-out"
NEVER_RECYCLED = Fact[Mapping[str, tuple[str, str]]]({})
"""Units that are lost with no roll, each with the reason and its rule."""


def is_on_time(state: State, due: int, shown: int | None) -> bool:
    """Unclaimed units slide along the track as turns end."""
    return shown == due or (shown is not None and due <= state.moment.turn and shown <= state.moment.turn + 1)


class Loss(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool | None:
        if id_ in state[UNRECYCLED]:
            return False
        if due := space(state[id_].place, "turn"):
            return bool(shown and is_on_time(state, due, space(shown.place, "turn")))
        if is_in_play(state, state[id_]):
            return None
        return shown is None or (is_out_of_play(state, shown.place) and space(shown.place, "turn") is None)

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.piece == id_ and is_putting_away(state, sign)

    def give_up(self, state: State, shown: Piece | None) -> None:
        super().give_up(state, shown)
        if shown:
            state[UNRECYCLED] = without(state[UNRECYCLED], shown.id)


def _remove(
    state: State, piece: Piece, side: str, what: str, code: str, rule: str, because: str = ""
) -> None:
    state[AIR] = without(state[AIR], piece.id)
    chore = Loss(side, what, code, state.moment, rule, inert=True, because=because)
    change_with_chore(state, piece.moved(state.position.dead_pile(piece)), chore)


def destroy(state: State, piece: Piece, code: str, rule: str, side: str = "", because: str = "") -> None:
    if is_a(state, "taiwanese", piece):
        state[NEVER_RECYCLED] = updated(
            state[NEVER_RECYCLED], piece.id, ("Taiwanese corps are lost for good", "10.12")
        )
    elif code.startswith("atomic."):
        why = "units that are lost to an atomic attack never recycle"
        state[NEVER_RECYCLED] = updated(state[NEVER_RECYCLED], piece.id, (why, "11.6"))
    _remove(
        state, piece, side or side_of(state, piece), f"eliminate {piece.name} for good", code, rule, because
    )


def eliminate(state: State, piece: Piece, code: str, rule: str) -> None:
    if is_a(state, "taiwanese", piece) or state.moment.turn >= state.book.last_turn:
        destroy(state, piece, code, rule)
    else:
        _remove(state, piece, side_of(state, piece), f"eliminate and recycle {piece.name}", code, rule)
        state[UNRECYCLED] = updated(state[UNRECYCLED], piece.id, state.moment.turn)


def _recycle(state: State, piece: Piece, die: int) -> None:
    turn = state[UNRECYCLED][piece.id]
    due, sum_ = turn + die, f"turn {turn} + a roll of {die}"
    state[UNRECYCLED] = without(state[UNRECYCLED], piece.id)
    if due > state.book.last_turn:
        fate, what = "is out of the game", f"leave {piece.name} out of the game"
        place = state.position.dead_pile(piece)
    else:
        fate, what = f"returns on turn {due}", f"put {piece.name} on turn {due}"
        place = state.world.places[f"turn.{due}"]
    chore = Loss(side_of(state, piece), f"{what} ({sum_})", NOT_DONE, state.moment, "11.2", inert=True)
    state.put(piece.moved(place), chore)
    state.say(legal("recycle.rolled", f"{piece.name} {fate}: {sum_}.", rule="11.2", pieces=(piece,)))


def too_high(state: State, lost_in: int) -> range:
    """The rolls that keep a unit which is lost in that turn out of the game."""
    return range(state.book.last_turn - lost_in + 1, BEST_ROLL + 1)


def claim_recycling_die(state: State, lost_in: int, due: int | None) -> int:
    """Takes the plain die that brings a loss back on that turn, or else leaves it out. 0 if there is none."""
    return claim_die(state, [due - lost_in] if due else too_high(state, lost_in))


class RecycleRoll(DragonVerb):
    id = "recycle"
    forms = (Form.ROLL,)
    buttons = (RECYCLE,)
    faults = ("recycle.no-roll", "result.not-carried-out")
    early = Leeway(within=3)

    @only_with(UNRECYCLED)
    def offers(self, state: State) -> list[Action]:
        return [self.action(state[id_]) for id_ in state[UNRECYCLED]][:1]

    @only_with(UNRECYCLED)
    def owed(self, state: State) -> Iterator[Owed]:
        for unit in (state[id_] for id_ in state[UNRECYCLED]):
            what = f"roll to recycle {unit.name}"
            yield Owed(side_of(state, unit), what, verbs=(self.id,), optional=True)

    def readings(self, state: State, seen: Action) -> list[Action]:
        if not is_plain(seen):
            return [seen] if seen.pieces and not is_in_play(state, state[seen.piece]) else []
        # A plain die that comes first waits for the unit that is put where it says.
        lost = state[UNRECYCLED].items()
        placed = (id_ for id_, turn in lost if space(state[id_].place, "turn") == turn + seen.total)
        dead = ((id_, turn) for id_, turn in lost if state.position.is_dead(state[id_]))
        out = (id_ for id_, turn in dead if seen.total in too_high(state, turn))
        units = [*placed][:1] or [*out][:3]
        return [seen._replace(pieces=(id_,), option=RECYCLE) for id_ in units if len(seen.dice) == 1]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if unit.id not in state[UNRECYCLED] and unit.id not in state[AS_SHOWN]:
            message = f"No roll is due for {unit.name}, so this one does not count."
            yield note("recycle.rolled-twice", message, rule="11.2", pieces=(unit,))

    def perform(self, state: State, action: Action) -> None:
        unit = state[action.piece]
        if unit.id in state[UNRECYCLED]:
            _recycle(state, unit, action.total)
        elif state[CATCHING_UP]:
            take_as_shown(state, [unit])

    def action_begins(self, state: State, side: str) -> None:
        """A plain die that is still unused, and too high to bring a loss back, was for that loss."""
        for id_, turn in state[UNRECYCLED].items():
            if state.position.is_dead(state[id_]) and (die := claim_die(state, too_high(state, turn))):
                _recycle(state, state[id_], die)

    def corrected(self, state: State, piece: Piece) -> None:
        state[UNRECYCLED] = without(state[UNRECYCLED], piece.id)


class PutAway(DragonVerb):
    """A unit that is out of play is put on the Turn track, or in a dead pile. The rules do that in strict play."""

    id = "shelve"
    forms = (Form.DRAG, Form.FLIP)
    kinds = ("unit", "support")
    faults = ("recycle.wrong-turn",)
    nudged_within = 1

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        lost = is_a(state, "unit, air", piece) and not is_in_play(state, piece)
        return lost and (seen.form is Form.FLIP or is_out_of_play(state, seen.place))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, shown = state[action.piece], space(action.place, "turn")
        due = space(piece.place, "turn")
        if shown and piece.id in state[UNRECYCLED]:
            yield from self._without_its_die(state, piece, shown)
        if (
            not shown
            or piece.id in state[UNRECYCLED]
            or piece.id in state[AS_SHOWN]
            or (due and is_on_time(state, due, shown))
        ):
            return
        why, rule = state[NEVER_RECYCLED].get(piece.id, ("is out of the game for good", "11.2"))
        fate = f"is due on turn {due}" if due else why
        message = f"{piece.name} is put on {named(state, action.place).lower()}, but {fate}."
        fault = illegal("recycle.wrong-turn", message, rule=rule, pieces=(piece,))
        if state[TURN_UNKNOWN] and due and shown > due:
            yield as_unchecked(fault, DISPLAY_BEHIND)
        elif state[CATCHING_UP] > 0:
            yield as_unchecked(fault, "The cause may be in a log that was not given.")
        else:
            yield fault

    def _without_its_die(self, state: State, piece: Piece, shown: int) -> Iterator[Finding]:
        turn, dice = state[UNRECYCLED][piece.id], [die for roll in state[SPARE_DICE] for die in roll]
        if shown - turn in dice:
            return
        if not dice or state[TURN_UNKNOWN]:
            yield silent("Its die is still to come.", unlikely=slips.VERY_RARE if state.known else 0)
            return
        sums = listed((f"turn {turn} + a roll of {die} is {turn + die}" for die in dice), "and")
        message = f"{piece.name} is put on turn {shown}, but {sums}."
        yield illegal("recycle.wrong-turn", message, rule="11.2", pieces=(piece,))

    def perform(self, state: State, action: Action) -> None:
        piece, shown = state[action.piece], space(action.place, "turn")
        if state.at_fault and piece.id in state[UNRECYCLED]:
            # One of the dice was its own. Which one, only the other losses can show.
            others = [state[id_] for id_ in state[UNRECYCLED] if id_ != piece.id]
            take_as_shown(state, others)
            state[SPARE_DICE], state[UNRECYCLED] = (), {}
            for each in (piece.moved(action.place), *others):
                state.put(each)
        elif shown and piece.id in state[UNRECYCLED] and piece.id not in state[AS_SHOWN]:
            self._unrolled(state, piece.moved(action.place), shown)
        elif action.form is Form.FLIP or state.objections or piece.id in state[AS_SHOWN]:
            state.handle(action)
        elif piece.id in state[UNRECYCLED]:
            self._unrolled(state, piece.moved(action.place), shown)
        elif (due := space(piece.place, "turn")) and not shown:
            what = f"put {piece.name} on turn {due}"
            chore = Loss(side_of(state, piece), what, "recycle.wrong-turn", state.moment, "11.2", inert=True)
            state.put(piece, replace(chore, doubt=DISPLAY_BEHIND) if state[TURN_UNKNOWN] else chore)
        elif not due:
            state.handle(action)

    def _unrolled(self, state: State, piece: Piece, shown: int | None) -> None:
        if die := claim_recycling_die(state, state[UNRECYCLED][piece.id], shown):
            _recycle(state, piece, die)
            return
        doubt = (
            f"No roll is due in the last turn. {DISPLAY_BEHIND}" if state[TURN_UNKNOWN] and not shown else ""
        )
        what = f"roll to recycle {piece.name}"
        if not shown and state[SPARE_DICE] and not (roll := state[SPARE_DICE][-1])[1:]:
            what += f", or put it on turn {state[UNRECYCLED][piece.id] + roll[0]} if the {roll[0]} was for it"
        state.put(
            piece, Loss(side_of(state, piece), what, "recycle.no-roll", state.moment, "11.2", doubt=doubt)
        )


def is_putting_away(state: State, seen: Action) -> bool:
    """Whether a sign puts a piece out of play, or rolls to recycle it."""
    return seen.option == RECYCLE or (seen.form is Form.DRAG and is_out_of_play(state, seen.place))


def shows_loss(state: State, seen: Action) -> bool:
    """Whether that is done with a piece that the rules still have in play."""
    return (
        is_putting_away(state, seen) and seen.piece in state.position and is_in_play(state, state[seen.piece])
    )


def follow_loss(state: State, action: Action) -> None:
    """The sign that showed a loss is also the first step in recycling it."""
    if action.form is Form.ROLL:
        state.book[RecycleRoll].perform(state, action)
    else:
        verb, objections = state.book[PutAway], state.objections
        state.objections = tuple(each for each in verb.objections(state, action) if each.is_fault)
        for fault in state.objections:
            state.say(fault)
        verb.perform(state, action)
        state.objections = objections
