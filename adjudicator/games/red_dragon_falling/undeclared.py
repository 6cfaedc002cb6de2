"""Attacks that are declared only in the chat, or are shown only by their dice and their losses."""

from collections.abc import Collection, Iterator
from itertools import chain, islice, product, zip_longest
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, ids, names, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.alternation import may_act
from adjudicator.games.red_dragon_falling.announcements import (
    SAID,
    heard,
    said_by,
)
from adjudicator.games.red_dragon_falling.attacks import (
    LAST_TARGET,
    UNSUPPORTED,
    Launch,
    Plan,
    attacking_side,
    open_attacks,
)
from adjudicator.games.red_dragon_falling.combat import RolledFirst
from adjudicator.games.red_dragon_falling.coming_losses import about_to_be_lost, moves_a_unit, with_losses
from adjudicator.games.red_dragon_falling.declarations import declared_by
from adjudicator.games.red_dragon_falling.forces import (
    hex_of,
    holder,
    is_a,
    side_of,
    units_at,
)
from adjudicator.games.red_dragon_falling.hooks import is_turn_held_up, rolled_together
from adjudicator.games.red_dragon_falling.ledger import note_guess
from adjudicator.games.red_dragon_falling.recycling import shows_loss
from adjudicator.games.red_dragon_falling.spare_dice import LAST_ROLL, UNRECYCLED
from adjudicator.games.red_dragon_falling.terms import SIDES, enemy
from adjudicator.rules.inferred import selections
from wargame.places import Place

MOST_GUESSES = 12
INFERRED = Leeway(
    "combat.inferred",
    "The attack was not declared in the module. From the chat and the play, it is: {}.",
    may_be_fault=True,
)


def _is_attack_die(sign: Action) -> bool:
    return bool(sign.dice) and sign.option in ("", "combat", "garrison-roll")


def _enters_for_good(state: State, hints: Hints, target: Place) -> bool:
    sign = hints.sign
    if not (moves_a_unit(state, sign) and sign.place == target):
        return False
    return not any(each.piece == sign.piece and each.form is Form.DRAG for each in hints.next_signs[1:])


def _hints_of_attack(state: State, hints: Hints, side: str) -> Hints:
    said, hints = declared_by(state, side), with_losses(state, hints, side)
    aims = [t for t in said.targets if said.about(t) and (said.sent(t) or t in said.able)]

    def names_piece(unit: Piece) -> bool:
        if side_of(state, unit) != side:
            # `With two armies` points to no enemy army.
            return said.is_named(unit, by_number=is_a(state, "group-army", unit))
        return any(unit in said.sent(target) and unit in said.able.get(target, ()) for target in said.targets)

    # A division that the declaration leaves out may be lost to the next attack instead.
    spent = (unit for unit in said.own if unit.id in hints.handled)
    unclear = {u.id for u in spent if aims and said.sent(aims[0]) and said.keeps_back(u, aims[0])}
    sent = (unit for target in said.targets for unit in said.sent(target))
    is_others_roll = hints.sign.by == enemy(side) and not said.targets
    return heard(hints, side, said.is_spoken or bool(aims))._replace(
        names_piece=names_piece,
        names_place=said.targets.__contains__,
        picked=frozenset(
            (*ids(sent), *ids(filter(said.is_named, about_to_be_lost(said.own, hints))), *unclear)
        ),
        handled=hints.handled - unclear,
        handled_later=hints.handled_later | unclear,
        is_fresh=bool(aims),
        is_others_roll=lambda _: is_others_roll,
    )


def _forces(state: State, hints: Hints, target: Place) -> Iterator[tuple[str, ...]]:
    """The likeliest first. Each has every unit that was declared and can go."""
    said = declared_by(state, hints.side)
    able, sent = said.able.get(target, []), said.sent(target)
    divisions = [unit for unit in able if is_a(state, "division", unit) and unit not in sent]
    armies = [unit for unit in able if not is_a(state, "division", unit) and unit not in sent]
    likely = ids(unit for unit in armies if said.goes_without_saying(unit, target))
    # The last to be lost may belong to the next attack.
    lost = ids(about_to_be_lost(divisions, hints))
    soon = tuple(id_ for id_ in lost if id_ in hints.handled)
    helpers = [soon, *(lost[:count] for count in range(len(lost), -1, -1))]
    helpers += [ids([unit for unit in divisions if said.is_named(unit)][:1])]
    if not (armies or sent):
        helpers += [ids(unit for unit in divisions if not is_a(state, "missile", unit))]
    sure = ids(unit for unit in sent if unit in able)
    spent = (unit for unit in said.own if unit.id in hints.handled and is_a(state, "division", unit))
    if unable := ids(unit for unit in dict.fromkeys((*sent, *spent)) if unit not in able):
        yield tuple(sorted((*sure, *likely, *soon, *unable)))
    for more, helping in product(dict.fromkeys((likely, *selections(armies), ())), dict.fromkeys(helpers)):
        if force := sorted((*sure, *more, *helping)):
            yield tuple(force)


def _against_declaration(state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
    assert guess.place
    said, target, units = declared_by(state, hints.side), guess.place, [state[id_] for id_ in guess.pieces]
    if not said.sent(target):
        return
    unsent = [unit for unit in units if unit not in said.sent(target) and unit.id not in hints.handled]
    if kept := [unit for unit in unsent if said.keeps_back(unit, target)]:
        price = slips.RARE if hints.handled_later.issuperset(ids(kept)) else slips.RULED_OUT
        price = slips.OCCASIONAL if hints.picked.issuperset(ids(kept)) else price
        yield silent(f"the chat leaves out {names(kept)}", unlikely=price)
    elif unlisted := [unit for unit in unsent if said.passes_over(unit, target)]:
        is_army = not all(is_a(state, "division", unit) for unit in unlisted)
        yield silent(
            f"the chat does not list {names(unlisted)}", unlikely=slips.RARE if is_army else slips.UNUSUAL
        )
    armies = (unit for unit in said.able.get(target, ()) if not is_a(state, "division", unit))
    if idle := [unit for unit in armies if unit not in units and said.goes_without_saying(unit, target)]:
        yield silent(f"nothing keeps {names(idle)} out of it", unlikely=slips.EVERYDAY * len(idle))
    if any(unit not in units for unit in said.sent(target)):
        yield silent("the chat sends a unit that cannot go", unlikely=slips.LESS_COMMON)


class UndeclaredAttack(Plan):
    id = "undeclared-attack"
    forms = ()  # type: ignore[assignment]
    unseen = INFERRED
    unseen_before: ClassVar[Collection[str]] = ("garrison-roll", "combat-roll", "unrolled-attack")
    always_lost = "division"

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        if sign.dice:
            return len(sign.dice) == 1
        return sign.form is Form.FLIP or shows_loss(state, sign)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        sign = hints.sign
        for target, attack in open_attacks(state).items():
            if attack.side and not attack.attackers:
                # The garrison was rolled for by its menu.
                yield _hints_of_attack(state, hints, attack.side)._replace(
                    spoken=True,
                    names_place=[target].__contains__,
                    is_others_roll=lambda _: False,
                )
            if attack.side or may_act(state, attacking_side(state, target, attack)):
                return
        for side in SIDES:
            # With no die it takes a word, or any loss next to a strong army would pass.
            if (_is_attack_die(sign) or said_by(state, side)) and (
                sign.option or not declared_by(state, side).is_of_something_else()
            ):
                yield _hints_of_attack(state, hints, side)

    def _targets(self, state: State, hints: Hints) -> Iterator[list[Place]]:
        """Those that are named, those that a loss or an air corps shows, and then ever less likely ones."""
        said, sign = declared_by(state, hints.side), hints.sign
        if begun := [target for target, attack in open_attacks(state).items() if attack.side == hints.side]:
            yield begun[:1]
            return
        yield said.targets
        if _is_attack_die(sign) or said.is_spoken:
            yield sorted(
                place for place in hints.places if place and holder(state, place) == enemy(hints.side)
            )
        # Several dice at once are a move's, unless a word or a loss says otherwise.
        if not (_is_attack_die(sign) and rolled_together(hints) < 2 and may_act(state, hints.side)):
            return
        near = {t: [u for u in units if not is_a(state, "missile", u)] for t, units in said.able.items()}
        if said.mentions:
            yield [t for t in said.able if any(map(said.is_named, (*units_at(state, t), *near[t])))]
        later = (state[id_] for id_ in sorted(hints.handled_later))
        yield [t for unit in later if side_of(state, unit) != hints.side and (t := hex_of(state, unit))]
        if hints.is_fresh:
            return
        yield [t for t in said.able if t == state[LAST_TARGET] or not hints.handled.isdisjoint(ids(near[t]))]
        yield [target for target in said.able if near[target]]
        if said.able and not any(near.values()) and not hints.handled.isdisjoint(ids(said.own)):
            # Missiles were spent to no effect, and nothing says on what.
            yield [max(said.able, key=lambda t: sum(unit.number("defense") for unit in units_at(state, t)))]

    def guesses_from(self, state: State, hints: Hints) -> list[Action]:
        found: dict[Place, list[Action]] = {}
        guesses: list[Action] = []
        for targets in self._targets(state, hints):
            fresh = [target for target in dict.fromkeys(targets) if target not in found]
            found |= {target: self._attacks_on(state, hints, target) for target in fresh}
            # Each target's likeliest force comes before any target's second.
            guesses += filter(None, chain(*zip_longest(*map(found.__getitem__, fresh))))
        return guesses[:MOST_GUESSES]

    def _attacks_on(self, state: State, hints: Hints, target: Place) -> list[Action]:
        defenders = units_at(state, target)
        if hints.sign.option == "garrison-roll" and hints.sign.piece not in ids(defenders):
            return []
        is_borne_out = (
            hints.names_place(target) or target in hints.places or about_to_be_lost(defenders, hints)
        )
        forces = dict.fromkeys(islice(_forces(state, hints, target), MOST_GUESSES))
        return [
            Action(self.id, Form.AIM, f, target, option="" if is_borne_out else UNSUPPORTED) for f in forces
        ]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        yield from _against_declaration(state, guess, hints)
        if guess.option == UNSUPPORTED:
            yield silent("nothing shows its target", unlikely=slips.COMMON)
        if not _is_attack_die(hints.sign):
            yield silent("no die was rolled for it", unlikely=slips.COMMON)
        if guess.place in open_attacks(state) or declared_by(state, hints.side).targets:
            return
        if is_turn_held_up(state):
            yield silent("rolls that are paid for are waiting for this die", unlikely=slips.VERY_RARE)
        following = next((each for each in hints.next_signs[1:] if not each.piece.endswith("-mhp")), None)
        if following and moves_a_unit(state, following) and not (hints.spoken or hints.sign.option):
            yield silent("the die may be for the move that follows", unlikely=slips.OCCASIONAL)
        if state[UNRECYCLED] and not hints.sign.option:
            yield silent("the die may be for a loss", unlikely=slips.UNUSUAL)

    def offers(self, state: State) -> Iterator[Action]:
        return iter(())

    def owed(self, state: State) -> Iterator[Owed]:
        return iter(())


class AnnouncedAttack(Launch):
    """One that the other side answers with its own action, as it needs no roll or is rolled for later."""

    id = "announced-attack"
    forms = ()  # type: ignore[assignment]
    unseen = INFERRED
    always_lost = "division"

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        return bool(state[SAID]) and not open_attacks(state)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        for side in SIDES:
            said = declared_by(state, side)
            is_announced = may_act(state, side) and said.targets and not said.is_of_something_else()
            # To enter the hex for good is an advance, and no push to show the attack.
            if is_announced and not _enters_for_good(state, hints, said.targets[0]):
                yield _hints_of_attack(state, hints, side)

    def guesses_from(self, state: State, hints: Hints) -> list[Action]:
        target = declared_by(state, hints.side).targets[0]
        return [
            Action(self.id, Form.AIM, force, target) for force in islice(_forces(state, hints, target), 3)
        ]

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        yield from _against_declaration(state, guess, hints)
        yield silent("no die was rolled for it", unlikely=slips.UNUSUAL)
        if not declared_by(state, hints.side).is_spoken:
            yield silent("nobody calls it an attack", unlikely=slips.OCCASIONAL)

    def carry_out(self, state: State, action: Action, side: str) -> None:
        note_guess(state, side, self.called(state, action))

    def offers(self, state: State) -> list[Action]:
        return []

    def words(self, state: State, action: Action) -> str:
        return self.book[Plan].words(state, action)


class AnnouncedLate(RolledFirst):
    """One that the chat names only once a plain die has been rolled for its garrison, or for itself."""

    id = "announced-late"
    forms = ()
    unseen = INFERRED
    always_lost = "division"

    def may_be_shown_by(self, state: State, sign: Action) -> bool:
        return bool(state[LAST_ROLL]) and self.book[AnnouncedAttack].may_be_shown_by(state, sign)

    def hints_by_side(self, state: State, hints: Hints) -> Iterator[Hints]:
        return self.book[AnnouncedAttack].hints_by_side(state, hints)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        said, roll = declared_by(state, hints.side), state[LAST_ROLL]
        first = next((remark.text for remark in said.about(said.targets[0])), None)
        if roll and first and all(remark.text != first for remark in roll.said):
            for declared in self.book[AnnouncedAttack].guesses_from(state, hints):
                yield from self.after_dice(state, declared)

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        return _against_declaration(state, guess, hints)
