"""13.0 Atomic attacks."""

from collections.abc import Iterator, Mapping

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, names, places_of, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling import capitals, dam, taiwan
from adjudicator.games.red_dragon_falling.alternation import Act, acting_sides, may_act, side_numbered
from adjudicator.games.red_dragon_falling.announcements import heard, said_by
from adjudicator.games.red_dragon_falling.forces import hex_of, marker_at, units_at
from adjudicator.games.red_dragon_falling.hooks import actor_of
from adjudicator.games.red_dragon_falling.land import FLOODED, RUINS, Geography, land, named, redraw
from adjudicator.games.red_dragon_falling.ledger import charge_chits
from adjudicator.games.red_dragon_falling.recycling import destroy, shows_loss
from adjudicator.games.red_dragon_falling.terms import DAM, DETONATION, REBEL, SIDES, Who, space, updated
from wargame.places import Place
from wargame.wording import counted

BOMBING = (
    r"nuk\w+|nuclear|atom\w*|(?:a|the|h|\d\w\w|first|second|third|another) bomb|mushroom|glow\w*|warhead"
)
OFF_TARGET = "off-target"
"""Among the `cues` of a marker that is only on its way to the target."""
IDLE = 0
"""The `amount` of a press that begins no attack: it follows the marker, or nothing follows it."""

STRIKES = Fact[Mapping[str, int]]({})
BOMBER = Fact[str]("")
"""The side whose attack has no target yet."""
LAST_DETONATION = Fact[tuple[str, str] | None](None)
"""The last action's side and marker, if it was an attack by a marker."""


def _begin(state: State, side: str) -> None:
    state[STRIKES] = updated(state[STRIKES], side, state[STRIKES].get(side, 0) + 1)
    charge_chits(state, side, state[STRIKES][side])
    state[BOMBER] = side


def _strike(state: State, target: Place) -> None:
    side, units = state[BOMBER], units_at(state, target)
    number, state[BOMBER] = state[STRIKES][side], ""
    message = f"{Who(side)} make atomic attack number {number} on {named(state, target)},"
    message += f" for {counted(number, 'chit')}. It destroys {names(units)}, and leaves the hex rough."
    state.say(legal("atomic.resolved", message, rule="13.3", pieces=tuple(units), places=(target,)))
    for unit in units:
        destroy(
            state,
            unit,
            "atomic.not-carried-out",
            "13.5",
            side,
            f"An atomic attack destroys all in {named(state, target)}.",
        )
    redraw(state, state[RUINS] | {target}, state[FLOODED])
    capitals.drive_out(state, target, "12.3")
    taiwan.bring_in_if_attacked(state, side, target, "13.6")
    if target == land(state).dam:
        dam.flood(state, side, "An atomic attack destroys the dam")


def unmarked(state: State) -> list[Place]:
    return sorted(state[RUINS] - set(places_of(state.position.select(DETONATION))))


class AtomicAttack(Act):
    """The button, which may come after the marker."""

    id = "atomic-attack"
    forms = (Form.PRESS,)
    is_free = True
    buttons = tuple(f"{side}-atomic" for side in SIDES)
    faults = ("atomic.not-carried-out",)
    unseen = Leeway(
        "atomic.inferred",
        "No button or marker shows it yet, but from the chat and the play they {}.",
        may_be_fault=True,
    )
    unseen_before = ("detonate",)

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        """A hex is emptied, and the marker comes later or never."""
        return not state[BOMBER] and shows_loss(state, sign)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        for side in SIDES:
            yield heard(hints, side, any(r.has(BOMBING) and not r.is_tentative for r in said_by(state, side)))

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        target = hex_of(state, state[hints.sign.piece])
        is_marked = any(sign.option == DETONATION and sign.place == target for sign in hints.next_signs)
        if hints.spoken or (is_marked and may_act(state, hints.side)):
            yield Action(self.id, Form.PRESS, option=f"{hints.side}-atomic")

    def join(self, state: State) -> None:
        self._read_map(state)

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.counter.id == DETONATION:
            self._read_map(state)
        elif piece.id == DAM and piece.on_map:
            redraw(state, state[RUINS], land(state).dam in state[RUINS])

    def _read_map(self, state: State) -> None:
        """Attacks count by their markers' colours, unless the Atomic Attacks markers account for them all."""
        position, ground = state.position, land(state)
        bombs = [marker for marker in position.select(DETONATION) if marker.on_map]
        tracked = {side: space(marker_at(state, f"{side}-atomic-attacks"), "mhp") or 0 for side in SIDES}
        coloured = {side: sum(position.side(bomb) == side for bomb in bombs) for side in SIDES}
        counts = tracked if sum(tracked.values()) == len(bombs) else coloured
        state[STRIKES] = {side: count for side, count in counts.items() if count}
        ruins = frozenset(places_of(bombs))
        garrisons = self.book[Geography].garrisons
        spared = [
            garrisons[place] for place in ground.downriver - ruins if garrisons.get(place, "") in position
        ]
        drowned = bool(spared) and all(position.is_dead(state[id_]) for id_ in spared)
        broken = ground.dam in ruins or (DAM in position and position.is_dead(state[DAM]))
        redraw(state, ruins, bool(state.moment.turn) and (drowned or broken))

    def offers(self, state: State) -> list[Action]:
        return [Action(self.id, Form.PRESS, option=f"{side}-atomic") for side in acting_sides(state)]

    def readings(self, state: State, seen: Action) -> list[Action]:
        return [seen._replace(amount=None), seen._replace(amount=IDLE)]

    def actor(self, state: State, action: Action) -> str:
        return "" if action.amount == IDLE else action.option.removesuffix("-atomic")

    def called(self, state: State, action: Action) -> str:
        return "an atomic attack"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        if action.amount == IDLE:
            after_marker = (latest := state[LAST_DETONATION]) and action.option.startswith(latest[0])
            yield silent("It is not followed up.", unlikely=slips.COMMON if after_marker else slips.UNUSUAL)

    @only_with(BOMBER)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if state[BOMBER] and (action.verb == END_PHASE or actor_of(state, action)):
            yield silent(
                "An atomic attack has no target yet.",
                unlikely=slips.RULED_OUT if state[LAST_DETONATION] else slips.OCCASIONAL,
            )

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if side:
            _begin(state, side)

    def action_begins(self, state: State, side: str) -> None:
        state[LAST_DETONATION] = None

    def side_passes(self, state: State, side: str) -> None:
        if not state[BOMBER]:
            state[LAST_DETONATION] = None

    def holds_up_turn(self, state: State) -> bool:
        return bool(state[BOMBER])

    def words(self, state: State, action: Action) -> str:
        return "make an atomic attack"


class Detonation(Act):
    """A marker shows the target. Its `amount` is the side's place in SIDES, as is the face that it should show."""

    id = "detonate"
    forms = (Form.ADD, Form.DRAG)
    kinds = ("unit", "marker")
    is_free = True

    @only_with(BOMBER)
    def offers(self, state: State) -> list[Action]:
        if not state[BOMBER]:
            return []
        id_, face = (
            f"{DETONATION}@{sum(state[STRIKES].values())}-{state.moment.turn}",
            SIDES.index(state[BOMBER]),
        )
        hexes = (place for place in state.world.places.values() if place.hex)
        return [Action(self.id, Form.ADD, (id_,), place, amount=face, option=DETONATION) for place in hexes]

    @only_with(BOMBER)
    def owed(self, state: State) -> Iterator[Owed]:
        if state[BOMBER]:
            yield Owed(
                state[BOMBER],
                "put a Detonation marker on the target of their atomic attack",
                verbs=(self.id,),
            )

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.ADD:
            if seen.option != DETONATION or not is_on_map(seen.place):
                return []
            side = SIDES[bool(seen.amount)]
        elif state[seen.piece].counter.id == DETONATION and is_on_map(seen.place):
            marker = state[seen.piece]
            side = state.position.side(marker)
            if marker.on_map and not state[BOMBER]:
                return [seen]
        else:
            unit = state[seen.piece]
            # With no marker put down, the hex that is emptied is the target.
            lost = unit.is_unit and unit.on_map and (seen.place is None or state.position.role(seen.place))
            return [seen] if lost and state[BOMBER] and not state[LAST_DETONATION] else []
        if seen.place in unmarked(state) and not state[BOMBER]:
            return [seen._replace(amount=None)]
        # A marker comes from the palette red side up, whoever takes it.
        sides = (
            [state[BOMBER]] if state[BOMBER] else [REBEL] if side == REBEL else acting_sides(state) or [side]
        )
        found = [seen._replace(amount=SIDES.index(each)) for each in sides]
        return [*found, found[0]._replace(cues=(OFF_TARGET,))]

    def actor(self, state: State, action: Action) -> str:
        return "" if state[BOMBER] else side_numbered(action)

    def called(self, state: State, action: Action) -> str:
        return f"an atomic attack on {named(state, action.place)}"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        if OFF_TARGET in action.cues:
            yield silent("The marker is not on its target.", unlikely=slips.LESS_COMMON)
        elif action.amount is None and (latest := state[LAST_DETONATION]) and latest[1] == action.piece:
            yield silent("The marker has only just been put down.", unlikely=slips.UNUSUAL)

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if side:
            _begin(state, side)
        if action.form is Form.DRAG and (unit := state[action.piece]).is_unit:
            target = hex_of(state, unit)
            assert target
            _strike(state, target)
            return
        state.handle(action)
        if action.amount is not None and action.place:
            state[LAST_DETONATION] = state[BOMBER], action.piece
            if OFF_TARGET not in action.cues:
                _strike(state, action.place)

    def side_of(self, state: State, action: Action) -> str:
        return state[BOMBER] or self.actor(state, action)

    def words(self, state: State, action: Action) -> str:
        return f"drop the bomb on {named(state, action.place)}"
