"""Chit-pull: each impulse of a round goes to the units of a chit that is drawn from a cup."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, note, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.events import is_due
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.scene import Informant, Measures
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import Impulse, Round
from wargame.wording import counted

DRAWN = Fact[Mapping[tuple[str, int], str]]({}, "turn")
"""The chit of each round's each impulse. Empty if it was drawn in a log that was not given."""
SPENT = Fact[frozenset[str]](frozenset(), "turn")


class Chits(Verb, Informant):
    """Its verb draws a chit. `TidyChits` turns it over and puts it back."""

    id = "draw-chit"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("activation.wrong-draw", "activation.cup-short")

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return any(each.cup for each in game.sequence.rounds.values())

    def prepare(self) -> None:
        self.rounds = {id_: each for id_, each in self.game.sequence.rounds.items() if each.cup}
        self._lines = {
            id_: [line for line in self.book.scenario.placements if line.where == each.cup]
            for id_, each in self.rounds.items()
        }

    def round_now(self, state: State) -> Round | None:
        return self.rounds.get(state.phase.impulse.round) if state.phase.impulse else None

    def chit_for(self, state: State, impulse: Impulse) -> Piece | None:
        return state.position.pieces.get(state[DRAWN].get(impulse[:2], ""))

    def activates(self, state: State, settings: Round, chit: Piece, unit: Piece) -> bool:
        position = state.position
        if chit.counter.id in settings.chits:
            return position.picks(settings.chits[chit.counter.id], unit)
        side, formation = position.side(chit), chit.counter.formation
        if position.picks(settings.ends, chit) or not (side or formation):
            return False
        return side in ("", position.side(unit)) and formation in ("", unit.counter.formation)

    def side_of_chit(self, state: State, settings: Round, chit: Piece) -> str:
        """Its own, or else that of its units if they are all of one."""
        if side := state.position.side(chit):
            return side
        units = (
            unit for unit in state.position if unit.is_unit and self.activates(state, settings, chit, unit)
        )
        sides = set(map(state.position.side, units))
        return sides.pop() if len(sides) == 1 else ""

    def left(self, state: State, settings: Round) -> list[Piece]:
        lying = state.position.at(state.world.places[settings.cup])
        return [chit for chit in lying if chit.counter.kind == "chit" and chit.id not in state[SPENT]]

    def has_ended(self, state: State, settings: Round) -> bool:
        spent = (state[id_] for id_ in state[SPENT] if id_ in state.position)
        return any(state.position.picks(settings.ends, chit) for chit in spent)

    def missing(self, state: State, settings: Round) -> list[Piece]:
        """Chits that belong in the cup for this turn's first draw. One whose units are all lost may stay out."""
        if any(round_ == settings.id for round_, _ in state[DRAWN]):
            return []
        chits = (
            state.position.pieces.get(line.piece) for line in self._lines[settings.id] if is_due(state, line)
        )
        out = (chit for chit in chits if chit and not (chit.place and chit.place.id == settings.cup))
        return [chit for chit in out if not self._is_idle(state, settings, chit)]

    def _is_idle(self, state: State, settings: Round, chit: Piece) -> bool:
        units = [
            unit for unit in state.position if unit.is_unit and self.activates(state, settings, chit, unit)
        ]
        return bool(units) and not any(unit.on_map for unit in units)

    def is_to_draw(self, state: State) -> bool:
        impulse = state.phase.impulse
        return bool(impulse and impulse.round in self.rounds and impulse[:2] not in state[DRAWN])

    def measures(self) -> Measures:
        return {"chit": lambda state, test, _: self._is_active(state, test.ids)}

    def _is_active(self, state: State, counters: list[str]) -> bool | None:
        impulse = state.phase.impulse
        if impulse is None or impulse[:2] not in state[DRAWN]:
            return False
        return chit.counter.id in counters if (chit := self.chit_for(state, impulse)) else None

    def join(self, state: State) -> None:
        impulse, settings = state.phase.impulse, self.round_now(state)
        if not (impulse and settings):
            return
        chits = (
            state.position.pieces.get(line.piece) for line in self._lines[settings.id] if is_due(state, line)
        )
        out = [chit.id for chit in chits if chit and not (chit.place and chit.place.id == settings.cup)]
        drawn = {(settings.id, number): "" for number in range(1, impulse.number)}
        if len(out) >= impulse.number or (impulse.of != settings.phases[0] and not state.known):
            drawn[impulse[:2]] = out[0] if len(out) == 1 == impulse.number else ""
        state[DRAWN], state[SPENT] = drawn, frozenset(out)

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        impulse = state.phase.impulse
        is_play = action.form in (Form.DRAG, Form.ROLL) and action.piece in state.position
        if (
            impulse
            and state[DRAWN].get(impulse[:2]) == ""
            and is_play
            and (unit := state[action.piece]).is_unit
        ):
            message = f"I cannot tell which chit was drawn for {state.phase.name}, nor whose units may act."
            yield unchecked(
                UNKNOWN,
                message,
                pieces=(unit,),
                subject=("chit", state.moment),
                unlikely=slips.TO_BE_EXPECTED,
            )

    # The verb.

    def _tray(self, state: State, settings: Round) -> Place:
        return state.world.places.get(settings.drawn) or state.world.box("tray", next(iter(self.game.sides)))

    def offers(self, state: State) -> Iterator[Action]:
        if (settings := self.round_now(state)) and self.is_to_draw(state):
            yield from (
                self.action(chit, place=self._tray(state, settings)) for chit in self.left(state, settings)
            )

    def fits(self, state: State, seen: Action) -> bool:
        chit, settings = state[seen.piece], self.round_now(state)
        from_cup = chit.place and chit.place != seen.place and chit.counter.kind == "chit"
        cups = [settings.cup] if settings else [each.cup for each in self.rounds.values()]
        return bool(state.moment.turn and from_cup and chit.place and chit.place.id in cups)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        chit, settings, impulse = state[action.piece], self.round_now(state), state.phase.impulse
        if settings is None or impulse is None:
            (settings,) = [each for each in self.rounds.values() if chit.place and each.cup == chit.place.id][
                :1
            ]
            if not self._is_idle(state, settings, chit):
                message = f"A chit was drawn in {state.phase.name}, which has no draw."
                yield illegal("activation.wrong-draw", message, rule=settings.rule)
        elif chit.id in state[SPENT]:
            message = f"{chit.counter.name} was drawn again, and had been already in this turn."
            yield illegal("activation.wrong-draw", message, rule=settings.rule)
        elif state[DRAWN].get(impulse[:2]):
            # A chit with no units left is put aside, and another drawn.
            if not ((first := self.chit_for(state, impulse)) and self._is_idle(state, settings, first)):
                message = f"A second chit was drawn for {state.phase.name}."
                yield illegal("activation.wrong-draw", message, rule=settings.rule)
        elif missing := self.missing(state, settings):
            message = (
                f"The first chit of the turn was drawn with {counted(len(missing), 'chit')} not in the cup."
            )
            yield illegal("activation.cup-short", message, rule=settings.rule)

    def perform(self, state: State, action: Action) -> None:
        chit, settings, impulse = state[action.piece], self.round_now(state), state.phase.impulse
        state.handle(action)
        if settings and impulse:
            state[DRAWN] = {**state[DRAWN], impulse[:2]: chit.id}
            state[SPENT] |= {chit.id}
            state.say(legal("activation.drawn", f"{chit.counter.name} is drawn.", rule=settings.rule))

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.place and any(piece.place.id == each.cup for each in self.rounds.values()):
            state[DRAWN] = {key: id_ for key, id_ in state[DRAWN].items() if id_ != piece.id}
            state[SPENT] -= {piece.id}

    def unfinished(self, state: State) -> Iterator[Finding]:
        if (settings := self.round_now(state)) and state.moment != state.joined and any(self.offers(state)):
            message = f"No chit was drawn for {state.phase.name}, and the cup is not empty."
            yield note(
                "activation.not-drawn", message, rule=settings.rule, subject=("draw", state.moment.turn)
            )

    def owed(self, state: State) -> Iterator[Owed]:
        if any(self.offers(state)):
            yield Owed("", "draw a chit", verbs=(self.id,), blind=True)

    def side_of(self, state: State, action: Action) -> str:
        return ""

    def words(self, state: State, action: Action) -> str:
        return "draw a chit"


class TidyChits(Verb):
    """Turns a drawn chit over, and fills the cup. In a log that may be done at any time."""

    id = "tidy-chit"
    forms = (Form.DRAG,)
    routine = True
    opens_phase = False

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return Chits.is_used_by(game)

    def fits(self, state: State, seen: Action) -> bool:
        """A chit that goes back in the turn of its draw is not merely being pushed about."""
        return seen.piece in state[SPENT] and seen.place is not None and seen.place.kind == "cup"

    def offers(self, state: State) -> Iterator[Action]:
        chits, impulse = self.book[Chits], state.phase.impulse
        if not (impulse and (settings := chits.round_now(state))) or state.moment.turn > self.book.last_turn:
            return
        if (drawn := chits.chit_for(state, impulse)) and drawn.hidden:
            yield self.action(drawn, form=Form.REVEAL)
        for chit in chits.missing(state, settings)[:1]:
            cup = state.world.places[settings.cup]
            yield (
                self.action(chit, place=cup, form=Form.DRAG)
                if chit.hidden
                else self.action(chit, form=Form.HIDE)
            )

    def owed(self, state: State) -> Iterator[Owed]:
        for action in self.offers(state):
            yield Owed(state.side, self.words(state, action), verbs=(self.id,), optional=True)

    def side_of(self, state: State, action: Action) -> str:
        return state.side

    def words(self, state: State, action: Action) -> str:
        deeds = {Form.REVEAL: "turn over {}", Form.HIDE: "turn {} face down", Form.DRAG: "put {} in the cup"}
        return deeds[action.form].format(state[action.piece].name)
