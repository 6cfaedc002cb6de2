"""9.0 Subverting an enemy force."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, ids, illegal, legal, names, note, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.alternation import LAST_FAILURE, acting_sides
from adjudicator.games.red_dragon_falling.attempts import Attempt, Attempts, Rolls
from adjudicator.games.red_dragon_falling.chores import Flip, expect
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    air,
    capital,
    held_by,
    hex_of,
    is_a,
    is_in_play,
    side_of,
    turned,
    units_at,
)
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.recycling import destroy
from adjudicator.games.red_dragon_falling.terms import Who, enemy, updated
from adjudicator.games.red_dragon_falling.unknowns import take_as_shown


class Subversion(Attempts):
    id = "subvert"
    buttons = ("subvert",)
    faults = (
        "subvert.capital",
        "subvert.extra-roll",
        "subvert.not-carried-out",
        "subvert.not-in-play",
        "subvert.taiwanese",
        "subvert.wrong-result",
    )
    price, rule = 2, "9.4"
    unseen = Leeway(
        "subvert.inferred",
        "No subversion was declared in the module. From the play, I take it to be: {}.",
        price=12,
        just_said=True,
    )
    unseen_before = ("subversion-roll",)
    spoken = r"subver\w*|defect\w*|brib\w*"

    def _force(self, state: State, action: Action) -> list[Piece]:
        """Any Taiwanese first, as the module has no menu for it on them."""
        piece = state[action.piece]
        units = units_at(state, hex_of(state, piece)) if piece.is_unit else []
        return sorted(units, key=lambda unit: not is_a(state, "taiwanese", unit)) or [piece]

    def readings(self, state: State, seen: Action) -> list[Action]:
        return super().readings(state, seen) if seen.pieces else []

    def attempter(self, state: State, action: Action) -> str:
        return enemy(side_of(state, state[action.piece]))

    def target(self, state: State, action: Action) -> tuple[str, ...]:
        return ids(self._force(state, action))

    def called(self, state: State, action: Action) -> str:
        piece = state[action.piece]
        return f"subverting {named(state, hex_of(state, piece)) if piece.is_unit and piece.on_map else piece.name}"

    def openings(self, state: State) -> Iterator[Action]:
        for foe in map(enemy, acting_sides(state)):
            for place in held_by(state, foe):
                units = [unit for unit in units_at(state, place) if not is_a(state, "taiwanese", unit)]
                if units and place != capital(state, foe):
                    yield self.action(units[-1], place=place)
            yield from (self.action(corps) for corps in air(state, foe))

    def bars(self, state: State, action: Action) -> Iterator[Finding]:
        force, side = self._force(state, action), self.attempter(state, action)
        first, place = force[0], hex_of(state, force[0]) if force[0].is_unit else None
        if not is_in_play(state, first):
            code, rule, why = "subvert.not-in-play", "9.1", f"{first.name}, which is not in play"
        elif place and place == capital(state, enemy(side)):
            code, rule, why = "subvert.capital", "9.2", f"{named(state, place)}, which is safe as a capital"
        elif all(is_a(state, "taiwanese", unit) for unit in force):
            code, rule, why = "subvert.taiwanese", "9.3", f"{first.name}, which is safe when it stands alone"
        else:
            return
        yield illegal(
            code,
            f"{Who(side)} try to subvert {why}.",
            rule=rule,
            pieces=tuple(force),
            places=places_of(force),
        )

    def resolve(self, state: State, attempt: Attempt) -> None:
        force, side = tuple(state[id_] for id_ in attempt.target), attempt.side
        if attempt.faulted:
            take_as_shown(state, force)
            return
        if attempt.succeeded:
            defectors = [unit for unit in force if not is_a(state, "taiwanese", unit)]
            for unit in force:
                if unit not in defectors:
                    destroy(state, unit, "subvert.not-carried-out", "9.3", side)
                    continue
                if unit.id in state[AIR]:
                    state[AIR] = updated(state[AIR], unit.id, side)
                chore = Flip(side, f"flip {unit.name}", "subvert.not-carried-out", state.moment, "9.4")
                expect(state, turned(state, unit, side), chore)
            message, state[LAST_FAILURE] = (
                f"{Who(side)} win over {names(defectors)}: rolled {attempt.rolled}.",
                None,
            )
        else:
            why = f"{attempt.what} failed: rolled {attempt.rolled}, needing a 1"
            message, state[LAST_FAILURE] = (
                f"{why[0].upper()}{why[1:]}.",
                (hex_of(state, force[0]), "subvert.wrong-result", why),
            )
        ruling = note if state.at_fault else legal
        state.say(
            ruling(
                "subvert.resolved",
                message,
                rule="9.4",
                pieces=force,
                places=places_of(force),
                subject=attempt.subject,
            )
        )

    def words(self, state: State, action: Action) -> str:
        what = self.called(state, action).replace("subverting", "subvert")
        return f"{what} with {action.amount} MHP" if action.amount else what


class SubversionRoll(Rolls):
    id = "subversion-roll"
    buttons = ("subversion-roll",)
    kind = Subversion

    def readings(self, state: State, seen: Action) -> list[Action]:
        return super().readings(state, seen) if seen.pieces or not seen.option else []
