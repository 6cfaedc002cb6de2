"""14.0, 7.5 and 8.13: opening and breaking the Three Gorges Dam."""

from collections.abc import Iterable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, listed, note, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling import capitals
from adjudicator.games.red_dragon_falling.alternation import (
    Act,
    acting_sides,
    forget_whose_action,
    side_numbered,
    to_act,
)
from adjudicator.games.red_dragon_falling.announcements import has_announced, heard, said_by
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import dam_holder, garrison, hex_of, is_a, is_out_of_play
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, is_plain
from adjudicator.games.red_dragon_falling.land import FLOODED, RUINS, land, named, redraw
from adjudicator.games.red_dragon_falling.ledger import charge_chits
from adjudicator.games.red_dragon_falling.recycling import destroy, shows_loss
from adjudicator.games.red_dragon_falling.terms import ACTIONS, COMMUNIST, DAM, SIDES, Who, who
from adjudicator.games.red_dragon_falling.unknowns import CATCHING_UP
from wargame.places import Place

CHITS_TO_OPEN, BREACH = 2, 6
ROLL = "roll for damage to the dam"

DAM_ROLLS = Fact[tuple[str, ...]](())
"""The sides that owe a roll for damage."""
MAY_ROLL = Fact[str]("")
"""The side whose attack could not be judged, and may be followed by one."""
OPENED = Fact[bool](False)
"""Whether the last action opened it without its menu."""


def flood(state: State, side: str, cause: str) -> None:
    """`cause` begins a sentence."""
    if state[FLOODED]:
        return
    before = land(state)
    drowned = tuple(city for city in before.cities if city in before.downriver)
    redraw(state, state[RUINS], flooded=True)
    state[DAM_ROLLS] = ()
    because = f"{cause}, and the flood takes {listed(named(state, city) for city in drowned)}."
    for place in (before.dam, *drowned):
        if unit := garrison(state, place):
            destroy(state, unit, "dam.garrisons-left", "8.13", side, because)
        capitals.drive_out(state, place, "12.1")
    state.say(note("dam.flooded", f"{because} The corridor becomes rough.", rule="8.13", places=drowned))


class DamageRoll(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return not state[DAM_ROLLS]

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.option == DamRoll.id

    def give_up(self, state: State, shown: Piece | None) -> None:
        state[DAM_ROLLS] = ()


def owe_dam_roll(state: State, target: Place, side: str, judged: bool) -> None:
    """An attack into or next to the dam's hex owes a roll."""
    dam = land(state).dam
    if state[FLOODED] or not (target == dam or target in state.world.neighbours(dam)):
        return
    if judged:
        state[DAM_ROLLS] = (*state[DAM_ROLLS], side)
        because = f"After an attack in or next to {named(state, dam)}, as on {target.id}, a {BREACH} destroys the dam."
        state.chores[DamRoll.id] = DamageRoll(
            side, ROLL, "dam.no-roll", state.moment, "8.13", because=because
        )
    else:
        state[MAY_ROLL] = side


class DamRoll(DragonVerb):
    id = "dam-roll"
    forms = (Form.ROLL,)
    buttons = ("dam-roll",)
    faults = ("dam.garrisons-left", "dam.no-roll")
    early = Leeway(within=3)

    @only_with(DAM_ROLLS)
    def offers(self, state: State) -> list[Action]:
        return [self.action(*state.position.select(DAM))] if state[DAM_ROLLS] else []

    @only_with(DAM_ROLLS)
    def owed(self, state: State) -> list[Owed]:
        return [Owed(side, ROLL, (land(state).dam,), (self.id,), optional=True) for side in state[DAM_ROLLS]]

    def readings(self, state: State, seen: Action) -> Iterable[Action]:
        if not is_plain(seen):
            return [seen]
        if not state[DAM_ROLLS]:
            return []
        # A die that follows an announcement is for what was announced.
        is_named = any(remark.has("dam") for remark in said_by(state, seen.by))
        return super().readings(state, seen) if is_named or not has_announced(state, seen.by) else []

    def _is_due(self, state: State) -> bool:
        return bool(state[DAM_ROLLS] or state[MAY_ROLL] or state[CATCHING_UP]) and not state[FLOODED]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not self._is_due(state):
            yield note(
                "dam.needless-roll",
                "No roll for the dam is due, so this one does not count.",
                rule="8.13",
                unlikely=slips.OCCASIONAL,
            )

    def perform(self, state: State, action: Action) -> None:
        if not self._is_due(state):
            return
        side = self.side_of(state, action)
        state[DAM_ROLLS], state[MAY_ROLL] = state[DAM_ROLLS][1:], ""
        fate = "is destroyed" if action.total == BREACH else "stands"
        state.say(
            legal(
                "dam.rolled",
                f"The dam {fate}: rolled {action.total}.",
                rule="8.13",
                places=(land(state).dam,),
            )
        )
        if action.total == BREACH:
            flood(state, side, f"A roll of {BREACH} for damage destroys the dam")

    def side_of(self, state: State, action: Action) -> str:
        return next(iter(state[DAM_ROLLS]), state[MAY_ROLL] or dam_holder(state) or COMMUNIST)

    def action_begins(self, state: State, side: str) -> None:
        state[MAY_ROLL] = ""

    def left_open(self, state: State) -> Iterator[Finding]:
        if state.result and state[DAM_ROLLS] and state.moment.phase != ACTIONS:
            message = f"{Who(state[DAM_ROLLS][0])} had to {ROLL}. A 6 could change the game's result."
            yield unchecked("dam.no-roll", message, rule="8.13", places=(land(state).dam,))


class OpenDam(Act):
    """By its menu, or just by removing its marker."""

    id = "open-dam"
    forms = (Form.PRESS, Form.DRAG)
    kinds = ("unit",)
    is_free = True
    buttons = ("open-dam",)
    faults = ("dam.cannot-open",)
    unseen = Leeway(
        "dam.inferred",
        "The dam's marker is still there, but from the chat and the play they {}.",
        price=slips.OCCASIONAL,
        may_be_fault=True,
    )

    def _opening(self, state: State, side: str) -> Action:
        return self.action(state[DAM])._replace(amount=SIDES.index(side))

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        """The cities downriver are taken off first."""
        unit = state[sign.piece] if shows_loss(state, sign) else None
        return bool(unit and is_a(state, "garrison", unit) and hex_of(state, unit) in land(state).downriver)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        for side in SIDES:
            yield heard(hints, side, any(r.has(r"dam|flood\w*|sluices?") for r in said_by(state, side)))

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        if DAM in state.position and (hints.spoken or hints.side == dam_holder(state)):
            yield self._opening(state, hints.side)

    def offers(self, state: State) -> list[Action]:
        side = dam_holder(state)
        return [self._opening(state, side)] if side in acting_sides(state) else []

    def readings(self, state: State, seen: Action) -> list[Action]:
        if seen.form is Form.DRAG and not (
            seen.piece == DAM and dam_holder(state) and is_out_of_play(state, seen.place)
        ):
            return []
        sides = dict.fromkeys(filter(None, (to_act(state), dam_holder(state)))) or SIDES
        found = [seen._replace(amount=SIDES.index(side)) for side in sides]
        # The menu may be used after the marker is gone.
        return [seen._replace(amount=None), *found] if state[OPENED] else found

    def actor(self, state: State, action: Action) -> str:
        return side_numbered(action)

    def called(self, state: State, action: Action) -> str:
        return "opening the dam"

    def faults_in(self, state: State, action: Action) -> Iterator[Finding]:
        side = self.actor(state, action)
        if side and side != dam_holder(state):
            why = "it is already destroyed" if state[FLOODED] else "they do not hold it"
            message = f"It is {who(side)}' action, and they cannot open the dam: {why}."
            yield illegal("dam.cannot-open", message, rule="7.5", places=(land(state).dam,))

    def carry_out(self, state: State, action: Action, side: str) -> None:
        if side and side == dam_holder(state):
            message = f"{Who(side)} open the dam, for two chits."
            state.say(legal("dam.opened", message, rule="7.5", places=(land(state).dam,)))
            charge_chits(state, side, CHITS_TO_OPEN)
        elif side:
            forget_whose_action(state)
        flood(state, side, "The dam is opened")
        state[OPENED] = action.form is Form.DRAG

    def action_begins(self, state: State, side: str) -> None:
        state[OPENED] = False

    def words(self, state: State, action: Action) -> str:
        return "open the dam"
