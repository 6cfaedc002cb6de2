"""10.8 Air corps: chosen in secret on a dial, dragged to the battle, and always lost."""

from collections.abc import Iterable, Iterator, Mapping

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, names, note, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.announcements import declared_air, declines_air
from adjudicator.games.red_dragon_falling.attacks import open_attacks
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    air,
    box_owner,
    follow_air,
    is_a,
    is_out_of_play,
    side_of,
)
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.odds import ATTACKS, has_air_defense, rolls_for_defense
from adjudicator.games.red_dragon_falling.recycling import (
    NOT_DONE,
    RECYCLE,
    eliminate,
    follow_loss,
    shows_loss,
)
from adjudicator.games.red_dragon_falling.spare_dice import AIR_OWED, SPARE_DICE
from adjudicator.games.red_dragon_falling.terms import SIDES, Who, space, updated, who, without
from adjudicator.games.red_dragon_falling.unknowns import take_as_shown
from adjudicator.rules.secrets import REVEALED, SEALED, SecretChoices
from wargame.places import Place

FLOWN = Fact[Mapping[str, Place]]({})
"""Corps that have been put on the map since the last battle."""


def _battle(state: State) -> tuple[Place, str] | None:
    """The target and the attacker of an attack that is ready for its air corps."""
    for target, attack in state[ATTACKS].items():
        if attack.side and not attack.die and (attack.garrison_die or not rolls_for_defense(state, target)):
            return target, attack.side
    return None


def _dialled(state: State, side: str) -> int | None:
    option = state[REVEALED].get(side)
    return int(option) if option and option.isdigit() else None


class Sorties:
    """What both sides send to one battle."""

    def __init__(self, state: State, target: Place) -> None:
        near = (target, *state.world.neighbours(target))
        came = [state[id_] for id_, place in sorted(state[FLOWN].items()) if place in near]
        self.corps = {side: [c for c in came if state[AIR].get(c.id) == side] for side in SIDES}
        self.grounded = tuple(corps for corps in came if corps.id not in state[AIR])
        self.number = {side: len(self.corps[side]) or _dialled(state, side) or 0 for side in SIDES}
        self.target = target
        self.by_word: list[str] = []
        """The sides whose numbers were given only in the chat."""
        for side in SIDES:
            if not self.is_shown(state, side) and (number := declared_air(state, side, target)):
                self.number[side] = number
                self.by_word.append(side)

    def is_shown(self, state: State, side: str) -> bool:
        """Whether a side has used its dial or its counters."""
        return bool(self.corps[side]) or side in state[REVEALED] or f"{side}-sortie" in state[SEALED]

    def objections(self, state: State) -> Iterator[Finding]:
        places = (self.target,)
        if self.grounded:
            message = (
                f"{names(self.grounded)} is sent to the battle, but has been eliminated and not reclaimed."
            )
            yield illegal("air.unavailable", message, rule="10.8", pieces=self.grounded, places=places)
        for side in SIDES:
            sent, held, chosen = self.number[side], len(air(state, side)), _dialled(state, side)
            if sent > held:
                message = f"{Who(side)} commit {sent} air corps, and have {held}."
                yield illegal("air.unavailable", message, rule="10.8", places=places)
            elif chosen is not None and sent != chosen:
                message = f"{Who(side)} chose {chosen} air corps in secret, and send {sent}."
                yield illegal(
                    "choice.changed", message, rule="10.8", pieces=tuple(self.corps[side]), places=places
                )
            elif f"{side}-sortie" in state[SEALED]:
                message = f"{Who(side)} never revealed their secret choice; the corps at the battle count."
                yield unchecked("choice.not-revealed", message, rule="10.8", places=places)

    def note_unasked(self, state: State, defender: str) -> None:
        """A defeat that the defender's air corps might have staved off."""
        chose = self.number[defender] or self.is_shown(state, defender)
        if (held := len(air(state, defender))) and not (chose or declines_air(state, defender, self.target)):
            message = f"{Who(defender)} hold {held} air corps, and the log shows no choice of theirs. None is counted."
            state.say(note("air.unasked", message, rule="10.8", places=(self.target,)))

    def expend(self, state: State) -> None:
        for side in self.by_word:
            message = (
                f"{Who(side)} send {self.number[side]} air corps to {named(state, self.target)}, by the chat."
            )
            state.say(note("air.inferred", message, rule="10.8", places=(self.target,)))
        for side in SIDES:
            for corps in self.corps[side]:
                eliminate(state, corps, NOT_DONE, "10.8")
            if self.number[side] and not self.corps[side]:
                state[AIR_OWED] = updated(
                    state[AIR_OWED], side, state[AIR_OWED].get(side, 0) + self.number[side]
                )
                what = f"eliminate and recycle {state[AIR_OWED][side]} air corps"
                state.chores[f"{side}-air"] = AirLosses(side, what, NOT_DONE, state.moment, "10.8")


def end_round(state: State) -> None:
    state[FLOWN], state[SEALED], state[REVEALED] = {}, frozenset(), {}


class AirLosses(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return self.side not in state[AIR_OWED]

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return state[AIR].get(sign.piece) == self.side and shows_loss(state, sign)

    def give_up(self, state: State, shown: Piece | None) -> None:
        state[AIR_OWED] = without(state[AIR_OWED], self.side)
        take_as_shown(state, air(state, self.side))


class AirLoss(DragonVerb):
    id = "lose-air-corps"
    forms = (Form.DRAG, Form.ROLL)
    kinds = ("support",)
    buttons = (RECYCLE,)

    def readings(self, state: State, seen: Action) -> list[Action]:
        return [seen] if state[AIR].get(seen.piece) in state[AIR_OWED] and shows_loss(state, seen) else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if space(action.place, "turn") and not state[SPARE_DICE] and state.known:
            yield silent("Its die is still to come.", unlikely=slips.VERY_RARE)

    def perform(self, state: State, action: Action) -> None:
        side, owed = state[AIR][action.piece], state[AIR_OWED]
        state[AIR_OWED] = updated(owed, side, owed[side] - 1) if owed[side] > 1 else without(owed, side)
        eliminate(state, state[action.piece], NOT_DONE, "10.8")
        follow_loss(state, action)


class Dials(SecretChoices, DragonRule):
    def is_time(self, state: State) -> bool:
        return _battle(state) is not None and bool(state[AIR])

    def options(self, state: State, dial: Piece) -> list[str]:
        side, battle = state.position.side(dial), _battle(state)
        barred = battle and battle[1] == side and has_air_defense(state, battle[0])
        return [str(number) for number in range(1 if barred else len(air(state, side)) + 1)]

    def join(self, state: State) -> None:
        if not state.known:
            super().join(state)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        """A dial may be set as soon as an attack is thought of."""
        return (each for each in super().objections(state, action) if each.code)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.REVEAL and action.piece not in state[SEALED]:
            state.handle(action)  # One that is only turned up after its battle says nothing of the next.
        else:
            super().perform(state, action)

    @only_with(ATTACKS)
    def offers(self, state: State) -> Iterable[Action]:  # type: ignore[override]
        return super().offers(state) if self.is_time(state) else ()

    @only_with(ATTACKS)
    def owed(self, state: State) -> Iterator[Owed]:
        live = [target for target, attack in state[ATTACKS].items() if not (attack.is_over or attack.die)]
        verbs = (self.id,) if self.is_time(state) else ()
        for target in live[-1:] if state[AIR] else ():
            for side in map(state.position.side, self._unset(state)):
                if verbs or air(state, side):
                    yield Owed(
                        side,
                        f"say how many air corps they send to {named(state, target)}",
                        (target,),
                        verbs,
                        True,
                    )
            for id_ in sorted(state[SEALED]):
                what = f"reveal their choice of air corps for {named(state, target)}"
                yield Owed(state.position.side(state[id_]), what, (target,), verbs, True)

    def action_begins(self, state: State, side: str) -> None:
        if all(attack.is_over for attack in state[ATTACKS].values()):
            state[REVEALED] = {}


class Fly(DragonVerb):
    """An air corps may lie anywhere. It counts for a battle if it is put in or next to the target."""

    id = "fly"
    forms = (Form.DRAG, Form.FLIP)
    kinds = ("support",)
    faults = ("air.unavailable",)
    late = Leeway(
        "air.late",
        "This was shown only after the roll, which needs the other player's consent: {}.",
        within=5,
        price=-slips.LESS_COMMON,
    )
    unseen_before = ("garrison-roll", "combat-roll", "unrolled-attack")

    def _short(self, state: State) -> Iterator[tuple[str, Place, list[Piece]]]:
        if (battle := _battle(state)) and not state[SEALED]:
            sorties = Sorties(state, battle[0])
            for side in SIDES:
                if len(sorties.corps[side]) < (_dialled(state, side) or 0):
                    yield (
                        side,
                        battle[0],
                        [corps for corps in air(state, side) if corps not in sorties.corps[side]],
                    )

    @only_with(ATTACKS)
    def offers(self, state: State) -> list[Action]:
        return next(
            ([self.action(c, place=target) for c in corps] for _, target, corps in self._short(state)), []
        )

    @only_with(ATTACKS)
    def owed(self, state: State) -> Iterator[Owed]:
        for side, target, _ in self._short(state):
            yield Owed(
                side,
                f"send the air corps that they chose to {named(state, target)}",
                (target,),
                (self.id,),
                True,
            )

    def fits(self, state: State, seen: Action) -> bool:
        if seen.piece in state[AIR]:
            return seen.form is Form.FLIP or not is_out_of_play(state, seen.place)
        return is_a(state, "air", state[seen.piece]) and seen.form is Form.DRAG and is_on_map(seen.place)

    def may_be_late_for(self, state: State, action: Action) -> bool:
        """Or a corps could be hidden from its own battle, by counting it to an earlier one elsewhere."""
        near = (
            place for target in open_attacks(state) for place in (target, *state.world.neighbours(target))
        )
        return action.place in set(near)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        corps = state[action.piece]
        corps = corps.flipped() if action.form is Form.FLIP else corps.moved(action.place)
        if corps.id in state[AIR] and box_owner(state, corps.place) == state.position.side(corps) != side_of(
            state, corps
        ):
            message = (
                f"{corps.name} goes over to {who(state.position.side(corps))}, and no rule calls for it."
            )
            yield illegal("unit.flipped", message, rule="9.5", pieces=(corps,))

    def perform(self, state: State, action: Action) -> None:
        if action.piece in state[AIR]:
            state.handle(action)
        if state.at_fault:
            follow_air(state, state[action.piece])
        if action.form is Form.DRAG:
            flown = without(state[FLOWN], action.piece)
            state[FLOWN] = updated(flown, action.piece, action.place) if is_on_map(action.place) else flown

    def words(self, state: State, action: Action) -> str:
        return f"send {state[action.piece].name} to {named(state, action.place)}"
