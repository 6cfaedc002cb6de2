"""Aircraft between missions: boxes, maintenance and arrivals [S22.4, 8.3, 16.1, 16.7, 16.16, 16.20]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, names, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import laid_out
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import (
    ABORTED,
    BASES,
    MOTHBALLED,
    SPENT,
    SUPERIORITY,
    Aircraft,
    box_of,
    is_long_range,
)
from adjudicator.games.next_war_poland.forces.article_5 import ENTRY
from adjudicator.games.next_war_poland.forces.draws import DRAWN_PIECE, is_in_hand
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, on_turn
from adjudicator.games.next_war_poland.setting.theatre import is_a, nation_of
from adjudicator.games.next_war_poland.setting.verbs import Ruled, WarVerb
from adjudicator.games.next_war_poland.territory.control import SWEDEN
from adjudicator.rules.chart_rolls import ChartRoll
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.sequence import SETUP

NATO_AIRCRAFT_A_TURN = 3
"""A stand-in."""

UNSERVICEABLE = Fact[frozenset[str]](frozenset())
"""Those that failed their roll, and will sit out the next turn."""
AWAITING = Fact[frozenset[str]](frozenset(), "turn")
FUNDED = Fact[frozenset[str]](frozenset())
"""German aircraft that have had their roll."""
CAME = Fact[Mapping[tuple[int, str], int]]({})
"""By turn and by cup or kind, how many have arrived."""


def option_for(optional: Piece) -> str:
    return {"russia": "su-57", "france": "carrier-rafale"}.get(optional.face.nation, "usn-f-35")


class GermanSpending(WarVerb):
    """The roll for each German aircraft before the game."""

    id = "roll-for-spending"
    forms = (Form.ROLL,)
    buttons = ("spending",)
    routine = True

    def fits(self, state: State, seen: Action) -> bool:
        return (
            self.uses("german-spending")
            and bool(seen.option and seen.piece)
            and seen.piece not in state[FUNDED]
        )

    def offers(self, state: State) -> Iterator[Action]:
        is_time = self.terms.advanced and state.moment.phase == SETUP and self.uses("german-spending")
        pieces = (
            state.position.select("germany aircraft") if is_time and "spending" in self.game.actions else ()
        )
        return (self.action(piece) for piece in pieces if piece.id not in state[FUNDED])

    def perform(self, state: State, action: Action) -> None:
        piece, is_out = state[action.piece], action.total % 2
        state[FUNDED] |= {piece.id}
        state[MOTHBALLED] |= {piece.id} if is_out else set()
        message = f"A roll of {action.total}: {piece.name} {'is out of the game' if is_out else 'stays in service'}."
        state.say(legal("air.maintained", message, rule="16.16", pieces=(piece,)))

    def end_phase(self, state: State) -> None:
        if pieces := [state[offer.piece] for offer in self.offers(state)]:
            message = f"I saw no roll for defense spending for {names(pieces)}, so I go by the table."
            state.say(unchecked("air.unknown", message, rule="16.16"))


class Maintenance(WarRoll):
    """Reorganization readies every aircraft but those that must roll. Players may move them whenever they like."""

    id = "maintain"
    buttons = ("maintenance",)
    codes = ("air.maintained", "air.unknown")

    def prepare(self) -> None:
        self.aircraft = self.book[Aircraft]

    def begin_phase(self, state: State) -> None:
        if state.moment.phase == "weather" and state[UNSERVICEABLE]:
            state[SPENT] = dict.fromkeys(state[UNSERVICEABLE], "it failed its maintenance roll")
            state[UNSERVICEABLE] = frozenset()
        if not (self.terms.advanced and "reorganization" in state.phase.does):
            return
        down = (
            piece for box in (SUPERIORITY, "flown", "recovery") for piece in self.aircraft.in_box(state, box)
        )
        for piece in list(down):
            if piece.id in state[ABORTED] or "aborted" in piece.marks or box_of(piece.place)[1] == "recovery":
                state[AWAITING] |= {piece.id}
            else:
                self._put(state, piece, "ready")
        state[SPENT], state[ABORTED] = {}, frozenset()

    def _put(self, state: State, piece: Piece, box: str) -> None:
        state.put(piece.moved(self.theatre[f"{self.aircraft.base(state, piece)}-{box}"]))

    def offers(self, state: State) -> Iterator[Action]:
        return (
            self.action(state[id_]) for id_ in sorted(state[AWAITING]) if "reorganization" in state.phase.does
        )

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[AWAITING]

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            piece = state[offer.piece]
            yield self.awaits(state.position.side(piece), f"roll maintenance for {piece.name}")

    def roll(self, state: State, action: Action) -> ChartRoll:
        piece = state[action.piece]
        column = "US bomber" if self.aircraft.base(state, piece) == "usa" else "Aborted"
        return self.on("maintenance", column, f"Maintenance of {piece.name}", piece)

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        state[AWAITING] -= {action.piece}
        self._put(state, state[action.piece], "ready" if result == "Ready" else "flown")
        state[UNSERVICEABLE] |= set() if result == "Ready" else {action.piece}


class BetweenBoxes(WarVerb):
    """Tidying, rebasing and the set-up's choice of boxes. Never offered: the rules put aircraft where they belong."""

    id = "shift-aircraft"
    forms = (Form.DRAG,)
    routine = True

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        if not (self.terms.advanced and is_a(piece, "aircraft") and box_of(seen.place)[0]):
            return False
        resting = state.moment.phase in (
            SETUP,
            "reorganization",
            "reinforcement",
            "victory",
            "weather",
            "supply",
        )
        on_display = (
            bool(box_of(piece.place)[0])
            or piece.on_map
            or bool(piece.place and piece.place.id == SUPERIORITY)
        )
        return on_display and (resting or piece.id in state[SPENT])

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        """Aircraft are made ready in Reorganization, so the last combat segment is likely to be over."""
        is_readied = box_of(action.place)[1] == "ready" and box_of(state[action.piece].place)[1] != "ready"
        if is_readied and state.moment.phase == "second-combat":
            yield silent(unlikely=slips.OCCASIONAL)

    def perform(self, state: State, action: Action) -> None:
        piece, (base, box) = state[action.piece], box_of(action.place)
        if box == "ready" and piece.id in state[AWAITING]:
            message = f"{piece.name} is made ready, and I saw no maintenance roll for it."
            state.say(
                unchecked(
                    "air.unknown",
                    message,
                    rule="S22.4",
                    pieces=(piece,),
                    subject=("ready", piece.id, state.moment.turn),
                )
            )
        side = NON_ALLIED if base in BASES[:2] else ALLIED
        if side != state.position.side(piece) or (base == "usa" and not is_long_range(piece)):
            message = f"{piece.name} is put in {self.at(action.place)}, which is no base for it."
            state.say(unchecked("air.unknown", message, rule="8.3", pieces=(piece,)))
        state.handle(action)


class AirArrivals(Ruled):
    """Aircraft and special forces. Only the Non-Allied schedules are in the rulebook."""

    id = "bring-on-aircraft"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "turn"

    def prepare(self) -> None:
        scenario = self.book.scenario
        pieces = zip(scenario.placements, laid_out(self.game, scenario.id), strict=True)
        self.lines = {line.piece: line for line, piece in pieces if is_a(piece, "aircraft", "sof")}

    def _is_waiting(self, state: State, piece: Piece) -> bool:
        if piece.id not in self.lines or piece.place is None:
            return False
        role = state.position.role(piece.place)
        return role == "tray" or piece.place.kind == "cup" or (role == "dead" and is_a(piece, "sof"))

    def _home(self, state: State, piece: Piece) -> Place:
        if is_a(piece, "sof"):
            return self.theatre[f"{state.position.side(piece)}-sof"]
        return min(self.theatre.where(self.lines[piece.id].where or "nato-ready"))

    def _pool(self, state: State, piece: Piece) -> str:
        return f"{state.position.side(piece)}-sof" if is_a(piece, "sof") else self.lines[piece.id].waits

    def left(self, state: State, pool: str) -> int:
        turn = self.arrival_turn(state)
        draws = (d.turns for d in self.terms.draws if "aircraft" in d.pieces)
        schedule = {"russian-air-cup": next(draws, (0,)), "non-allied-sof": self.terms.special_forces or (0,)}
        entered = NATO_AIRCRAFT_A_TURN * (pool == "nato-air-cup" and state[ENTRY] is not None)
        return on_turn(schedule.get(pool, (entered,)), turn) - state[CAME].get((turn, pool), 0)

    def _is_paid_for(self, state: State, piece: Piece) -> bool:
        option = option_for(piece)
        others = (
            state[id_] for id_, line in self.lines.items() if line.event == "option" and id_ != piece.id
        )
        taken = sum(option_for(other) == option and not self._is_waiting(state, other) for other in others)
        return taken < self.game.options[option].choices.index(self.book.options[option])

    def _is_due(self, state: State, piece: Piece, line: Placement) -> bool:
        if line.event == "option":
            return self._is_paid_for(state, piece)
        if line.event == "sweden":
            return state[SWEDEN] == ALLIED
        if line.event == "schedule" and is_a(piece, "carrier-wing"):
            ships = state.position.select(f"naval carrier {piece.face.nation}")
            return any(self.theatre.is_in_play(ship.place) for ship in ships)
        if line.turn is not None and not state.position.is_dead(piece):
            return line.turn <= self.arrival_turn(state) and not (
                self.uses("article-5-trumped") and nation_of(piece) == "us"
            )
        return self.left(state, self._pool(state, piece)) > 0

    def offers(self, state: State) -> Iterator[Action]:
        candidates = [state[DRAWN_PIECE]] if state[DRAWN_PIECE] else self.lines
        for id_ in candidates if "reinforcement" in state.phase.does else ():
            piece = state[id_]
            if (
                is_in_hand(state, piece)
                and self._is_waiting(state, piece)
                and self._is_due(state, piece, self.lines[id_])
            ):
                yield self.action(piece, place=self._home(state, piece))

    def fits(self, state: State, seen: Action) -> bool:
        on_display = seen.place is not None and (box_of(seen.place)[0] or "-sof" in seen.place.id)
        in_time = (
            self.arrival_turn(state)
            or state.moment.phase == SETUP
            or (self.lines.get(seen.piece) and self.lines[seen.piece].event == "sweden")
        )
        return bool(on_display and in_time) and self._is_waiting(state, state[seen.piece])

    def ruling(self, state: State, action: Action) -> Finding:
        piece, line = state[action.piece], self.lines[action.piece]
        comes = f"{piece.name} arrives in {self.at(action.place)}"
        if self._is_due(state, piece, line) and (state.moment.turn or line.event == "option"):
            return legal(
                "reinforcement.legal",
                f"{comes}.",
                rule="8.3",
                pieces=(piece,),
                reconstructed=line.reconstructed,
            )
        if line.event == "option":
            option = self.game.options[option_for(piece)]
            if self.uses(option.id):
                message = f"{comes}, which makes more than the option {option.name} has paid for."
                return illegal("reinforcement.too-many", message, rule=option.rule, pieces=(piece,))
            message = f"{comes}, but the match does not name the option {option.name}."
            return unchecked("reinforcement.unknown", message, rule=option.rule, pieces=(piece,))
        if state.position.side(piece) == NON_ALLIED and state.moment.turn:
            message = f"{comes}, and the schedule has no more of its kind on turn {self.arrival_turn(state)}."
            return illegal("reinforcement.too-many", message, rule=self.book.scenario.rule, pieces=(piece,))
        message = f"{comes}. Our stand-in card has it later or not at all, and I lack the true one."
        return unchecked("reinforcement.unknown", message, rule="17.2.3", pieces=(piece,))

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        self.report(state, action)
        if self.lines[piece.id].turn is None or state.position.is_dead(piece):
            key = self.arrival_turn(state), self._pool(state, piece)
            count_up(state, CAME, key)
        state.handle(action)

    def words(self, state: State, action: Action) -> str:
        return f"bring on {state[action.piece].name}"
