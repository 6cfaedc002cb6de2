"""Writes actions down as tidy players would leave them on the table."""

from collections.abc import Iterable, Iterator

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.state import State
from adjudicator.players.game import Deed
from adjudicator.referee.overshoots import taken_in_passing
from adjudicator.rules.loss_tally import LossTally
from adjudicator.rules.movement import Movement
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from adjudicator.table.position import Position
from builder.conventions.layout import turn_spaces
from wargame.places import Place


def turn_markers(table: Pieces, turn: int) -> list[tuple[Piece, Place]]:
    """Those that are not on that turn's space, and the space. The rules leave them to the module."""
    world = table.game.world
    track = next((track for track in world.tracks.values() if track.role == "turn"), None)
    space = turn_spaces(world, track).get(turn) if track else None
    return [
        (piece, space) for piece in table if space and "turn" in piece.counter.tags and piece.place != space
    ]


def loss_markers(table: Pieces, state: State) -> list[tuple[Piece, Place]]:
    """Those that do not show their side's losses, and the space that would. The rules leave them to the players."""
    tally = state.book.find(LossTally)
    spaces = (
        ((table.pieces.get(piece.id), space) for _, piece, space in tally.markers(state)) if tally else ()
    )
    return [(piece, space) for piece, space in spaces if piece and piece.place != space]


class Recording:
    """One log. It opens on the table as the players left it, which may lag behind the rules."""

    def __init__(self, state: State, table: Position | None = None) -> None:
        self.scenario = state.book.scenario.id
        self.opening = table or Position(state.game, state.position, state.moment)
        self.table = self.opening.copy()
        self.steps: list[Step] = []
        self.remarks: dict[int, list[str]] = {}
        """What the rules made of each roll, by step."""

    def say(self, text: str) -> None:
        self._write([ev.Said(text)] * bool(text))

    def catch_up(self, state: State) -> None:
        """Does what the last log left undone, such as turning over a spent aircraft."""
        for id_, piece in sorted(state.position.pieces.items()):
            shown = self.table.pieces.get(id_)
            swept = shown and shown.place is None and state.position.is_dead(piece)
            if shown and not swept and "turn" not in piece.counter.tags:
                self._write(ev.changes(shown, piece))

    def follow(self, deeds: Iterable[Deed]) -> "Recording":
        for deed in deeds:
            self.add(deed)
        return self

    def add(self, deed: Deed) -> None:
        before, action, after, _ = deed
        self._turn_to(before)
        for marker, space in loss_markers(self.table, before) if action.verb == END_PHASE else ():
            self._write([ev.Moved(marker.id, space)])
        # A move that goes on from here takes in passing only what it is seen to have meant to.
        for place in taken_in_passing(before, after) if action.verb == Movement.id else ():
            self._write([ev.Moved(action.piece, place)])
        if self._write(self._shown(before, action)) and action.form is Form.ROLL:
            told = (each for each in after.findings if each.code and each.verdict is Verdict.LEGAL)
            self.remarks[len(self.steps)] = [each.message for each in told]
        old, new = before.position.pieces, after.position.pieces
        for id_ in sorted(id_ for id_ in old.keys() | new.keys() if old.get(id_) is not new.get(id_)):
            if old.get(id_) != new.get(id_):
                self._write(ev.changes(self.table.pieces.get(id_), new.get(id_)))
        self._turn_to(after)

    def play(self, name: str, player: str = "") -> Play:
        return Play(name, self.scenario, self.opening, tuple(self.steps), whole=True, player=player)

    def _write(self, events: Iterable[ev.Event]) -> bool:
        step = Step(len(self.steps) + 1, tuple(events))
        for event in step.events:
            self.table.apply(event)
        self.steps += [step] * bool(step.events)
        return bool(step.events)

    def _turn_to(self, state: State) -> None:
        """Presses the phase button, which also moves the turn marker."""
        order = state.game.sequence.order
        while order(self.table.moment) < order(state.moment):
            moment = state.book.after(self.table.moment)
            moves = (ev.Moved(marker.id, space) for marker, space in turn_markers(self.table, moment.turn))
            self._write([ev.Phased(moment), *moves])

    def _shown(self, state: State, action: Action) -> Iterator[ev.Event]:
        id_, place, table = action.piece, action.place, self.table
        match action.form:
            case Form.AIM if place:
                yield ev.Attacked(place, action.pieces)
            case Form.CANCEL if place in table.attacks:
                yield ev.Cancelled(place)
            case Form.PRESS:
                yield ev.Declared(action.option, id_, action.amount)
            case Form.ROLL:
                button = state.game.actions.get(action.option)
                yield ev.Rolled(action.dice, action.option, id_ if not button or button.on else "")
            case Form.DIAL:
                yield ev.Chose(id_, action.option)
                yield from [ev.Hidden(id_, True)] * (not table[id_].hidden)
            case Form.AIM | Form.CANCEL | Form.NONE:
                pass
            case _:
                after = state.draft()
                after.handle(action)
                yield from ev.changes(table.pieces.get(id_), after.position.pieces.get(id_))
