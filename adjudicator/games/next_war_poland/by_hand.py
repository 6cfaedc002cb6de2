"""Procedures that the players carry out without the module's commands. Each is reported by name, as unchecked."""

from collections.abc import Iterator, Mapping

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Details, Finding, illegal, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Otherwise, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import SPENT, TAKEN_FROM, Aircraft
from adjudicator.games.next_war_poland.air.missions import CREW, TRANSPORTS, mission_of, update
from adjudicator.games.next_war_poland.combat.attrition import steps_lost
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.steps import BY_PLAYERS, WarRoll
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import HARM, MARKS
from adjudicator.games.next_war_poland.strikes.eligibility import THIS_TURN
from adjudicator.games.next_war_poland.supply.us_units import comes_free
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.battles import Battles
from adjudicator.rules.travel import JOURNEYS
from adjudicator.rules.unseen import IN_FIGHT
from adjudicator.rulings import Verdict

PROCEDURES = {
    "air": ("Air missions and air combat", "13.0"),
    "air-points": ("Air points", "S6.1"),
    "air-defense": ("Air defense fire", "S6.6"),
    "strike": ("Strikes", "14.0"),
    "special-forces": ("Special forces missions", "6.5.1"),
    "naval": ("Sea control, mines and naval moves", "5.6"),
    "logistics": ("Depots and supply units that come or go", "S19.4"),
}
BY_ROLL = {"air-combat": "air", "sea-control": "naval"}
BY_PIECE = {
    "aircraft": "air",
    "sof": "special-forces",
    "naval": "naval",
    "strike": "strike",
    "nuclear": "strike",
}
MAY_HIDE_LOSSES = (*PROCEDURES, "action", "damage", "mission", "nuclear")
"""As the first part of an unchecked ruling's code."""
CAUSE_LOSSES = ("strike", "special-forces", "air-defense", "naval")

BEGUN = Fact[frozenset[str]](frozenset(), "phase")
"""The procedures that the players have been at."""
STRAYS = Fact[Mapping[str, str]]({}, "phase")
"""Pieces that were handled for no reason yet seen, each with its procedure. A mission may still be named for one."""
LAST_UNFOLLOWED = Fact[int | None](None)
"""The latest turn in which something that may cost steps was not followed."""
SHOT_AT = Fact[frozenset[str]](frozenset(), "phase")
"""Pieces that a command named though it fitted nothing. They may have flown, and been fired on."""
JUST_FLIPPED = Fact[Action | None](None, "phase")
STRUCK = Fact(False, "phase")
FIRED_ON = Fact(False, "phase")
AIRCRAFT_UP = Fact(False, "phase")
"""Since the last combat roll: a roll that may cost steps, and air defense fire, and such fire at aircraft."""


def has_stray_aircraft(state: State) -> bool:
    return state[AIRCRAFT_UP] or "air" in state[STRAYS].values()


def _unfollowed(procedure: str) -> str:
    return f"{PROCEDURES[procedure][0]}: what is done by hand is not checked."


class LeftToPlayers(WarVerb):
    """Takes the rolls that name no mission. It is never offered."""

    id = BY_PLAYERS
    forms = (Form.ROLL, Form.DRAG)
    buttons = (*PROCEDURES, *BY_ROLL, "efficiency")

    def prepare(self) -> None:
        self._rolls = [verb for verb in self.book.verbs.values() if isinstance(verb, WarRoll)]
        self._commands = {button for verb in self._rolls for button in verb.buttons} | {"aim"}

    def _is_rolling_time(self, state: State) -> bool:
        """Whether it is a phase of rolls that a plain die cannot be told apart from, such as those for sea control."""
        if not {"movement", "combat"}.isdisjoint(state.phase.does):
            return False
        return self.terms.advanced or any(any(verb.offers(state)) for verb in self._rolls)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.DRAG:
            piece, is_in_play = state[seen.piece], self.theatre.is_in_play
            fits = is_a(piece, "logistics") and is_in_play(piece.place) != is_in_play(seen.place)
            fits = fits and not (comes_free(state, piece) and is_in_play(seen.place))
            fits = fits and not self.book[Battles].concerning(state, piece.id)
        else:
            is_due = not seen.option and self._is_rolling_time(state)
            fits = self.terms.advanced or is_due or seen.option not in ("", "efficiency")
        # Sea control and missiles are rolled for before the game too.
        return [seen] if fits and (state.moment.turn or (seen.dice and seen.option)) else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is Form.ROLL and action.option in ("", "efficiency"):
            procedure = "an Advanced procedure" if self.terms.advanced else "a procedure"
            message = f"I take the roll of {action.total} to be for {procedure} that is done by hand."
            is_expected = not action.option and self._is_rolling_time(state)
            unlikely = -slips.LESS_COMMON if is_expected else slips.OCCASIONAL
            yield unchecked("action.unread", message, unlikely=unlikely)
        elif action.form is Form.DRAG:
            yield silent(unlikely=slips.COMMON)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG:
            state.handle(action)
            self._begin(state, "logistics")
            return
        state[BY_HAND] = True
        if (procedure := BY_ROLL.get(action.option, action.option)) in PROCEDURES:
            self._begin(state, procedure)
        if procedure == "air-defense" or not procedure:
            state[FIRED_ON] = True
            state[AIRCRAFT_UP] |= self.terms.advanced and bool(procedure)
        state[STRUCK] |= self.terms.advanced and procedure in ("", "efficiency", "strike", "special-forces")

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A ship or a helicopter is no unit, but its moves and its steps matter as much."""
        if action.verb != Otherwise.id or action.form not in (Form.DRAG, Form.FLIP) or not state.moment.turn:
            return
        piece, theatre = state[action.piece], self.theatre
        is_followed = not (self.terms.advanced or state[BY_HAND] or "air-defense" in state[BEGUN])
        if (
            action.form is Form.FLIP
            and is_followed
            and is_a(piece, "helicopter")
            and theatre.is_in_play(piece.place)
        ):
            message = f"{piece.name} was turned over in {state.phase.name}, for no reason that I followed."
            yield unchecked("helicopter.unknown", message, rule="S6.5", pieces=(piece,))
        start, end = (
            place and theatre.is_in_play(place) and theatre.ground_of(place)
            for place in (piece.place, action.place)
        )
        if not (start and end) or start == end:
            return
        if is_a(piece, "naval") and not (state[BY_HAND] and "naval" in state[BEGUN]):
            yield silent(unlikely=-slips.COMMON)
        elif is_a(piece, "helicopter") and not mission_of(state, piece.id):
            moved = f"{piece.name} moved from {self.at(start)} to {self.at(end)} in {state.phase.name}"
            about = Details(rule="S6.5", pieces=(piece,), places=(start, end))
            if (
                "movement" in state.phase.does
                and not state.is_for("movement", state.position.side(piece))
                and not self.terms.advanced
            ):
                yield illegal("move.wrong-phase", f"{moved}, when it may not.", **about)
            else:
                yield unchecked("helicopter.unknown", f"{moved}, for no reason that I followed.", **about)

    def _begin(self, state: State, procedure: str) -> None:
        if procedure not in state[BEGUN] and state.moment.turn:
            state.say(
                unchecked(f"{procedure}.unknown", _unfollowed(procedure), rule=PROCEDURES[procedure][1])
            )
            state[BEGUN] |= {procedure}

    def _report_strays(self, state: State) -> None:
        for procedure in state[STRAYS].values():
            self._begin(state, procedure)
            state[BY_HAND] |= bool(state.moment.turn)
        state[STRAYS] = {}

    def after(self, state: State, action: Action) -> None:
        if self.terms.advanced and state[LAST_UNFOLLOWED] != state.moment.turn:
            unfollowed = (
                each for each in (*state.objections, *state.findings) if each.verdict is Verdict.UNCHECKED
            )
            if (
                state[BY_HAND]
                or state[STRAYS]
                or any(each.code.partition(".")[0] in MAY_HIDE_LOSSES for each in unfollowed)
            ):
                state[LAST_UNFOLLOWED] = state.moment.turn
        if action.form is Form.ROLL and any(each.code == "defense.unknown" for each in state.findings):
            state[BEGUN] |= {"air-defense"}
        if action.verb == COMBAT_ROLL:
            self._report_strays(state)
            state[STRUCK] = state[FIRED_ON] = state[AIRCRAFT_UP] = False
        elif action.verb == Otherwise.id and action.form in (Form.ROLL, Form.PRESS):
            # A command that fits nothing, or a plain die, may have been for anything.
            if action.option in self._commands or not action.option:
                state[BY_HAND] = state[FIRED_ON] = True
                state[BEGUN] |= {"air-defense"} if action.option else set()
                state[AIRCRAFT_UP] |= self.terms.advanced and bool(action.option)
                state[SHOT_AT] = state[SHOT_AT].union(action.pieces)
        elif action.verb in (Otherwise.id, Handling.id) and action.form in (Form.DRAG, Form.FLIP, Form.ADD):
            self._handled(state, action)
        elif action.form is Form.PRESS and action.piece in state[STRAYS]:
            forget(state, STRAYS, action.piece)

    def _handled(self, state: State, action: Action) -> None:
        piece, crew = state[action.piece], state[CREW]
        procedure = next(
            (BY_PIECE[word] for word in (piece.counter.id, *piece.counter.tags) if word in BY_PIECE), ""
        )
        named = (
            mission_of(state, piece.id)
            or (crew and piece.id in crew.pieces)
            or ("mission", piece.id) in state[THIS_TURN]
        )
        resting = procedure == "special-forces" and "reorganization" in state.phase.does
        is_tidied = action.form is Form.DRAG and not state.position.role(piece.place)
        if not procedure or (is_tidied and (resting or named or piece.id in state[SPENT])):
            return
        if procedure in ("air", "special-forces"):
            state[STRAYS] = {**state[STRAYS], piece.id: procedure}
        elif not self._is_called_for(state, piece):
            self._begin(state, procedure)

    def _is_called_for(self, state: State, marker: Piece) -> bool:
        """A loose marker may stand for one that a result put on a piece there, or for a nuclear attack."""
        if marker.counter.id == "nuclear":
            return any(kind == "nuclear attack" for kind, _ in state[THIS_TURN])
        harmed = (state[HARM].get(piece.id) for piece in state.position.at(marker.place))
        return any(known and marker.counter.id in MARKS[: known.level][-1:] for known in harmed)

    def end_phase(self, state: State) -> None:
        self._report_strays(state)

    def play_stops(self, state: State) -> None:
        self._report_strays(state)


class Handling(WarVerb):
    """An aircraft or a special forces counter is put on its target, perhaps before its mission is named."""

    id = "handle-counter"
    forms = (Form.DRAG,)
    provisional = 0.0
    opens_phase = False

    def fits(self, state: State, seen: Action) -> bool:
        others = (verb for verb in self.book.showing_as(seen) if verb is not self)
        return is_a(state[seen.piece], "aircraft", "sof") and not any(
            any(v.meanings(state, seen)) for v in others
        )

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        if piece.place and piece.place.kind == "box" and piece.id not in (*state[TAKEN_FROM], *state[SPENT]):
            state[TAKEN_FROM] = {**state[TAKEN_FROM], piece.id: piece.place}
            self.book[Aircraft].leave_base(state, piece)
        state.handle(action)


class TurnedBack(WarVerb):
    """Troops are put back after air defense fire whose result is in doubt. Never offered."""

    id = "turn-back"
    forms = (Form.DRAG,)

    def fits(self, state: State, seen: Action) -> bool:
        mission, journey = mission_of(state, seen.piece), state[JOURNEYS].get(seen.piece)
        to = seen.place and self.theatre.ground_of(seen.place)
        if mission:
            return (
                mission.loose
                and mission.kind in TRANSPORTS
                and seen.piece in mission.flying
                and to == mission.start
            )
        return bool(journey and seen.piece in state[SHOT_AT] and to == journey.starts[0].place)

    def perform(self, state: State, action: Action) -> None:
        if mission := mission_of(state, action.piece):
            update(state, mission._replace(gone=mission.gone | {action.piece}))
        state.handle(action)
        state[LANDED] -= {action.piece}
        self.book[Control].take_back(state, action.piece)


class UncheckedLoss(WarVerb):
    """A step that one of those procedures, or a roll in a log that was not given, may have cost. Never offered."""

    id = "unchecked-loss"
    forms = (Form.DRAG, Form.FLIP)

    def fits(self, state: State, seen: Action) -> bool:
        if not (state.moment.turn and steps_lost(state, seen)):
            return False
        # The Second Strike Phase has no place on the phase button, so it follows hard on a combat.
        fighting = seen.piece in state[IN_FIGHT] or any(
            battle.moment == state.moment or self.book[Battles].owes(state, battle, party)
            for battle, party in self.book[Battles].concerning(state, seen.piece)
        )
        unit = state[seen.piece]
        return (state[STRUCK] or not fighting) and bool(
            self._cause(state, unit) or self._is_from_before(state, unit)
        )

    def after(self, state: State, action: Action) -> None:
        if self.terms.advanced:
            state[JUST_FLIPPED] = action if action.form is Form.FLIP else None

    @only_with(JUST_FLIPPED)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A look at a unit's other side is likelier than such a loss and a replacement, in either order."""
        last = state[JUST_FLIPPED]
        if (
            last
            and (last.form, last.piece) == (action.form, action.piece)
            and self.id in (last.verb, action.verb)
        ):
            yield silent(unlikely=slips.UNUSUAL * (last.verb != action.verb))

    def _cause(self, state: State, unit: Piece) -> str:
        """In the Standard Game only a unit that travels is at risk."""
        causes = [cause for cause in CAUSE_LOSSES if cause in state[BEGUN]]
        if self.terms.advanced:
            # The owner may take a loss in his first log of the next turn.
            last = state[LAST_UNFOLLOWED]
            is_recent = (
                state[BY_HAND] or state[STRAYS] or (last is not None and last >= state.moment.turn - 1)
            )
            return causes[0] if causes else "strike" if is_recent or not state.known else ""
        travels = (
            unit.id in state[JOURNEYS] or unit.id in state[LANDED] or "reinforcement" in state.phase.does
        )
        at_risk = travels or self.theatre.is_afloat(unit)
        return next((cause for cause in causes if cause in ("air-defense", "naval") and at_risk), "")

    def _is_from_before(self, state: State, unit: Piece) -> bool:
        if not (
            state.joined and unit.place and state.moment in (state.joined, self.book.after(state.joined))
        ):
            return False
        clears = unit.place.kind == "area" or self.theatre.is_built_up(unit.place)
        return clears or is_a(unit, "paratroops") or state.position.is_marked(unit, "isolated")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if cause := self._cause(state, unit):
            message = f"{unit.name} takes a loss outside ground combat. {_unfollowed(cause)}"
            rule = PROCEDURES[cause][1]
        else:
            message, rule = f"{unit.name} takes a loss that a roll in an earlier log may have called for.", ""
        # After a strike it is to be expected, and no slip that a later replacement puts back.
        unlikely = slips.TO_BE_EXPECTED if state[STRUCK] else 0
        yield unchecked(
            "loss.unknown", message, rule=rule, pieces=(unit,), places=places_of([unit]), unlikely=unlikely
        )
