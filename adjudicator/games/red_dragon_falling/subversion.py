"""9.0 Subverting an enemy force."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, ids, illegal, legal, names, note, places_of, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.alternation import LAST_FAILURE, Failure, acting_sides, may_act
from adjudicator.games.red_dragon_falling.announcements import said_by
from adjudicator.games.red_dragon_falling.attempts import Attempt, Attempts, Rolls
from adjudicator.games.red_dragon_falling.chores import Flip, change_with_chore
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    air,
    box_owner,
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
from adjudicator.games.red_dragon_falling.ledger import paid
from adjudicator.games.red_dragon_falling.recycling import destroy
from adjudicator.games.red_dragon_falling.terms import Who, enemy, updated
from adjudicator.games.red_dragon_falling.unknowns import take_as_shown
from adjudicator.games.red_dragon_falling.vocabulary import BRIBERY, buys_rolls

MOST_SUSPECTS = 3
FLIPPED_WITHIN = 16
"""Signs."""
PERSUASION = (
    r"buy\w*|bought|cash|money|gold|envelopes?|persua\w+|convinc\w+|talk\w*|woo\w*|tempt\w*|sides|com(?:e|ing) over"
    r"|win(?:ning)? over|agents?|propaganda|hearts|loyal\w*|mutin\w+|whisper\w*|corrupt\w*"
)
PLAINLY, LOOSELY, UNPOINTED = 0, 1, (2, 0)


def _flipped(state: State, hints: Hints) -> set[str]:
    """The pieces that soon change sides."""
    signs = hints.next_signs[:FLIPPED_WITHIN]
    return {sign.piece for sign in signs if sign.form is Form.FLIP or box_owner(state, sign.place)}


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
        "The subversion was not declared in the module. From the chat and the play, it is: {}.",
        price=slips.OCCASIONAL,
        may_be_fault=True,
    )
    unseen_before = ("subversion-roll",)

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

    def is_spoken_of(self, state: State, side: str, hints: Hints) -> bool | None:
        said = said_by(state, side)
        if any(remark.has(BRIBERY) or buys_rolls(remark) for remark in said):
            return True
        if not may_act(state, side):
            return None
        if hints.sign.option or any(remark.has(PERSUASION) for remark in said):
            return True
        own = state.position.units(side)
        is_attack = any(r.speaks_of_attack or any(r.names(u.id, by_number=True) for u in own) for r in said)
        return None if is_attack else False

    def suspects(self, state: State, hints: Hints) -> list[Action]:
        foe, sign = enemy(hints.side), hints.sign
        is_paid = any(amount >= self.price for amount in paid(state, hints.side, hints)[:2])
        if not (hints.spoken or is_paid or _flipped(state, hints)):
            return []
        forces = [self.action(units_at(state, place)[-1], place=place) for place in held_by(state, foe)]
        forces += [self.action(corps) for corps in air(state, foe)]
        if sign.option:
            return [each for each in forces if sign.piece in self.target(state, each)]
        ranks = {each: self._rank(state, hints, each, hints.spoken or is_paid) for each in forces}
        found = sorted((each for each in forces if ranks[each] < UNPOINTED), key=ranks.__getitem__)
        if not found and may_act(state, hints.side) and (hints.spoken or is_paid):
            # It failed, and nothing says where.
            return [each for each in forces if not any(self.bars(state, each))][:1]
        return found[:MOST_SUSPECTS]

    def _rank(self, state: State, hints: Hints, attempt: Action, heeds_words: bool = True) -> tuple[int, int]:
        """How plainly its force is pointed to, and how many remarks ago."""
        force, said = self.target(state, attempt), said_by(state, hints.side)
        is_flipped = not _flipped(state, hints).isdisjoint(force)
        for age, remark in enumerate(said[::-1]) if heeds_words or is_flipped else ():
            if attempt.place in remark.places or any(remark.names(id_, by_number=True) for id_ in force):
                return (LOOSELY if remark.is_tentative else PLAINLY), age
        # Only a plain word is held against a player.
        is_of_kind = heeds_words and any(remark.names(id_) for remark in said for id_ in force)
        return (
            (LOOSELY, len(said))
            if is_flipped or (is_of_kind and not any(self.bars(state, attempt)))
            else UNPOINTED
        )

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        yield from super().doubts(state, guess, hints)
        rank = (PLAINLY, 0) if hints.sign.option else self._rank(state, hints, guess)
        if rank == UNPOINTED:
            yield silent("nothing shows its target", unlikely=slips.RARE if hints.spoken else slips.UNUSUAL)
        elif rank[0] == LOOSELY and hints.spoken:
            yield silent("its target is not plainly named", unlikely=slips.COMMON)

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
                change_with_chore(state, turned(state, unit, side), chore)
            message = f"{Who(side)} win over {names(defectors)}: rolled {attempt.rolled}."
            state[LAST_FAILURE] = None
        else:
            why = f"{attempt.what} failed: rolled {attempt.rolled}, needing a 1"
            message = f"{why[0].upper()}{why[1:]}."
            state[LAST_FAILURE] = Failure(hex_of(state, force[0]), "subvert.wrong-result", "9.4", why)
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
