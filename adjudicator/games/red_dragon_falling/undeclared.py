"""Attacks and air support that are declared only in the chat, or are shown only by their dice and their losses."""

from collections.abc import Collection, Iterator
from itertools import accumulate, combinations, product, takewhile
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Owed, ids, listed
from adjudicator.engine.hints import Hints, WeighsHints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway
from adjudicator.engine.speech import YOURS, Mention, Role
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.air import FLOWN, Sorties
from adjudicator.games.red_dragon_falling.alternation import may_act
from adjudicator.games.red_dragon_falling.announcements import (
    declaration,
    has_answered,
    names_hex,
    said_by,
    said_for,
)
from adjudicator.games.red_dragon_falling.attacks import (
    LAST_TARGET,
    UNSUPPORTED,
    Launch,
    Plan,
    attacking_side,
    live,
)
from adjudicator.games.red_dragon_falling.forces import AIR, air, held_by, is_a, is_in_play, units_at
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, dragon_rules, rolled_together
from adjudicator.games.red_dragon_falling.land import named
from adjudicator.games.red_dragon_falling.ledger import account
from adjudicator.games.red_dragon_falling.recycling import shows_loss
from adjudicator.games.red_dragon_falling.spare_dice import UNRECYCLED
from adjudicator.games.red_dragon_falling.terms import SIDES, enemy, space, who
from adjudicator.games.red_dragon_falling.vocabulary import APPEALING, BRIBERY, OPEN_ENDED, own_air, prices
from adjudicator.rules.secrets import REVEALED, SEALED
from wargame.places import Place

MOST_ARMIES = 4
"""With more than this next to a hex, an undeclared attack leaves out one at most."""
MOST_GUESSES = 12
SHOWN = slips.LESS_COMMON
"""The price of a target that a loss or an air corps points to."""
ONLY = r"(?:just|only) (?:the |my )?(?:\d\d?\w\w|missiles?|rockets?)|(?:\d\w\w|missiles?|rockets?) (?:alone|only)"
INFERRED = Leeway(
    "combat.inferred", "The attack was not declared in the module. From the chat and the play, it is: {}."
)


def _moves_a_unit(state: State, sign: Action) -> bool:
    return sign.form is Form.DRAG and state[sign.piece].is_unit and is_on_map(sign.place)


def _coming_signs(state: State, hints: Hints) -> list[Action]:
    """Without nudges that are put back at once."""
    found: list[Action] = []
    for sign in (sign for sign in hints.next_signs if all(id_ in state.position for id_ in sign.pieces)):
        is_back = sign.form is Form.DRAG and sign.place == state[sign.piece].place
        if is_back and found[1:] and found[-1].form is Form.DRAG and found[-1].piece == sign.piece:
            found.pop()
        else:
            found.append(sign)
    return found


def _flown_to(state: State, hints: Hints) -> set[Place | None]:
    """Where air corps lie, or are sent before the next roll."""
    signs = takewhile(lambda sign: not sign.dice, _coming_signs(state, hints)[1:])
    return {
        *state[FLOWN].values(),
        *(s.place for s in signs if s.form is Form.DRAG and s.piece in state[AIR]),
    }


def _losses(state: State, hints: Hints, attacker: str) -> tuple[list[Piece], list[Piece]]:
    """The pieces that are lost, captured or reduced before there is a sign of another action, and those after."""
    soon: dict[str, Piece] = {}
    later: dict[str, Piece] = {}
    found = soon
    once_paid = account(state, attacker).balance - all(
        attack.side != attacker for attack in live(state).values()
    )
    for sign in _coming_signs(state, hints):
        is_beaten = sign.form is Form.FLIP and is_a(state, "static, taiwanese", state[sign.piece])
        if (is_beaten or shows_loss(state, sign)) and sign.piece not in soon:
            found[sign.piece] = state[sign.piece]
        elif (
            sign.form in (Form.AIM, Form.PRESS)
            or sign.piece == f"{enemy(attacker)}-mhp"
            or (sign.piece == f"{attacker}-mhp" and (space(sign.place, "mhp") or once_paid) < once_paid)
            or _moves_a_unit(state, sign)
        ):
            found = later
    return list(soon.values()), list(later.values())


def _enters_for_good(state: State, hints: Hints, target: Place) -> bool:
    sign = hints.sign
    if not (_moves_a_unit(state, sign) and sign.place == target):
        return False
    return not any(each.piece == sign.piece and each.form is Form.DRAG for each in hints.next_signs[1:])


def _first_few(pieces: list[Piece]) -> list[tuple[Piece, ...]]:
    """All of them, and then fewer, since the last may belong to the next attack."""
    return [*accumulate(((piece,) for piece in pieces), initial=tuple[Piece, ...]())][::-1]


class AttackClues:
    """What points to an attack by one side."""

    def __init__(self, state: State, hints: Hints, side: str) -> None:
        self.state, self.hints, self.side, self.said = state, hints, side, said_by(state, side)
        self.mentions = [each for remark in self.said for each in remark.mentions if not each.is_refused]
        self.able = state.book[Plan].able(state, side)
        self.own = [unit for unit in state.position.units(side) if is_a(state, "mobile", unit)]
        self.soon, self.later = _losses(state, hints, side)
        self.flown_to = _flown_to(state, hints)
        self.is_spoken = any(remark.speaks_of_attack and not remark.is_tentative for remark in self.said)

    def named_targets(self) -> list[Place]:
        """The last to be named comes first."""
        held = held_by(self.state, enemy(self.side)) if self.said else []
        latest_first = sorted(reversed(self.said), key=lambda remark: remark.is_tentative)  # noqa: C414
        return [
            *dict.fromkeys(t for remark in latest_first for t in held if names_hex(self.state, remark, t))
        ]

    def _is_named(self, unit: Piece, by_number: bool = False) -> bool:
        """`Your paras` are not the speaker's."""
        meant = (m for m in self.mentions if m.whose != YOURS or unit not in self.own)
        return any(unit.id in each.counters and each.by_number >= by_number for each in meant)

    def _is_hinted_at(self, unit: Piece) -> bool:
        """Also by a bare figure, or by its hex."""
        refused = (m for remark in self.said for m in remark.mentions if m.is_refused and m.by_number)
        is_loosely = any(unit.id in remark.named or unit.place in remark.places for remark in self.said)
        return self._is_named(unit) or (is_loosely and not any(unit.id in m.counters for m in refused))

    def is_borne_out(self, target: Place) -> bool:
        defenders = units_at(self.state, target)
        return target in (*self.named_targets(), *self.flown_to) or any(
            unit in defenders for unit in (*self.soon, *self.later)
        )

    def _is_near(self, unit: Piece) -> bool:
        return not is_a(self.state, "missile", unit)

    def speaks_of_something_else(self) -> bool:
        """Whether it has announced a subversion or an appeal, and no attack."""
        is_priced = any(price > 1 for remark in self.said for price in prices(remark, 0))
        is_other = is_priced or any(
            remark.has(f"{BRIBERY}|{APPEALING}") for remark in self.said if not remark.is_tentative
        )
        return is_other and not self.is_spoken and not any(self._is_named(unit, True) for unit in self.own)

    def targets(self) -> dict[Place, float]:
        state, spoken_of = self.state, self.named_targets()
        found: dict[Place, float] = {
            target: SHOWN if at else slips.COMMON for at, target in enumerate(spoken_of)
        }
        is_aimed = any(declaration(state, self.side, t) and any(self.forces(t)) for t in spoken_of)
        by_kind = [t for t in self.able if any(map(self._is_named, units_at(state, t)))]
        for target in held_by(state, enemy(self.side)):
            defenders, near = units_at(state, target), list(filter(self._is_near, self.able.get(target, ())))
            if target in found:
                continue
            if target in self.flown_to or any(unit in self.soon for unit in defenders):
                found[target] = slips.UNUSUAL if is_aimed else SHOWN
            elif not may_act(state, self.side):
                continue
            elif any(unit in self.later for unit in defenders):
                found[target] = slips.RARE if is_aimed else slips.UNUSUAL
            elif any(map(self._is_named, (*defenders, *near))) or self.hints.names_place(target):
                found[target] = slips.RARE if is_aimed else slips.OCCASIONAL
            elif not is_aimed and (target == state[LAST_TARGET] or any(unit in self.soon for unit in near)):
                found[target] = slips.UNUSUAL
            elif not is_aimed and near:
                found[target] = slips.UNUSUAL if self.is_spoken else slips.SELDOM
                found[target] += slips.UNSEEN * bool(by_kind)
        if not found and self.able and any(unit in self.soon for unit in self.own):
            # Missiles were spent to no effect, and nothing says on what.
            strongest = max(self.able, key=lambda t: sum(u.number("defense") for u in units_at(state, t)))
            found[strongest] = slips.RARE
        return found

    def _declared(self, target: Place) -> dict[Piece, Role]:
        """The units that the chat plainly sends, whether or not they can go."""
        found: dict[Piece, Role] = {}
        able, defenders = self.able.get(target, []), units_at(self.state, target)
        for mention in (each for r in declaration(self.state, self.side, target) for each in r.mentions):
            meant = [unit for unit in self.own if unit.id in mention.counters]
            units = [unit for unit in meant if unit in able] or (meant if mention.by_number else [])
            if mention.by_number and mention.kind and not meant:
                units = self._lost(mention)
            is_exact = len(units) == 1 or len(units) == mention.amount
            if mention.is_refused:
                found = {unit: role for unit, role in found.items() if unit not in meant}
            elif mention.role is not Role.OTHER and is_exact and mention.counters.isdisjoint(ids(defenders)):
                found |= dict.fromkeys(units, mention.role)
        return found

    def _lost(self, mention: Mention) -> list[Piece]:
        pieces = (self.state[id_] for id_ in mention.counters if id_ in self.state.position)
        return [piece for piece in pieces if piece.is_unit and not is_in_play(self.state, piece)]

    def _ruled_out(self, target: Place, able: list[Piece], declared: dict[Piece, Role]) -> list[Piece]:
        """`22nd fires on Jinan`, `just the 22nd`, or `the 40th stays home` (10.5)."""
        said = declaration(self.state, self.side, target) if declared else []
        is_listed = any(
            role is Role.LEADS or not is_a(self.state, "division", u) for u, role in declared.items()
        )
        is_listed |= any(remark.has(ONLY) and not remark.has("with") for remark in said)
        if is_listed and not any(remark.has(OPEN_ENDED) for remark in said):
            return [unit for unit in able if not self._is_hinted_at(unit)]
        staying = [m.counters for r in said for m in r.mentions if m.by_number and m.is_refused]
        return [u for u in able if any(u.id in each for each in staying) and not self._is_named(u, True)]

    def _armies(
        self, able: list[Piece], declared: dict[Piece, Role], ruled_out: list[Piece]
    ) -> Iterator[tuple[tuple[Piece, ...], float]]:
        spoken_of = [unit for unit in able if self._is_named(unit, by_number=True)]
        is_everyone = any(remark.has(r"every\w+|all|armies|both") for remark in self.said)
        is_listed = not is_everyone and (Role.LEADS in declared.values() or any(u in declared for u in able))
        sizes = range(len(able), -1 if len(able) <= MOST_ARMIES else len(able) - 2, -1)
        for group in dict.fromkeys(
            (tuple(spoken_of), *(g for size in sizes for g in combinations(able, size)))
        ):
            left_out = [unit for unit in able if unit not in group]
            if any(unit in declared for unit in left_out):
                continue
            unnamed = sum(not self._is_hinted_at(unit) for unit in group)
            price = sum(
                slips.LESS_COMMON if unit in spoken_of else slips.EVERYDAY * (not is_listed)
                for unit in left_out
            )
            price += slips.RULED_OUT * any(unit in ruled_out for unit in group)
            yield group, price + (slips.RARE if is_listed and unnamed else 0)

    def _divisions(
        self, able: list[Piece], declared: dict[Piece, Role], armies: list[Piece], ruled_out: list[Piece]
    ) -> Iterator[tuple[tuple[Piece, ...], float]]:
        """A division that attacks is always spent, so the losses tell which did."""
        sure, rest = (
            tuple(unit for unit in able if unit in declared),
            [unit for unit in able if unit not in declared],
        )
        soon, later = ([unit for unit in lost if unit in rest] for lost in (self.soon, self.later))
        # A bare `54th` is the army, if that can attack.
        said = [m for m in self.mentions if m.whose != YOURS and m.counters.isdisjoint(ids(armies))]
        is_named = [unit for unit in rest if any(unit.id in each.counters for each in said)]
        spoken_of = tuple(unit for unit in is_named if self._is_named(unit, by_number=True))

        def price(unit: Piece, takes_part: bool) -> float:
            if unit in ruled_out and unit in soon:
                return slips.COMMON * takes_part  # It may be lost to the next attack instead.
            if not takes_part:
                return slips.LESS_COMMON * (unit in soon) + slips.COMMON * (unit in spoken_of)
            if unit in soon or (unit in later and unit in is_named):
                return slips.EVERYDAY * (unit not in is_named)
            if unit in ruled_out and unit not in later:
                return slips.RULED_OUT
            if unit in spoken_of:
                return slips.OCCASIONAL
            return slips.UNUSUAL if unit in later and not declared else slips.RARE

        for group in dict.fromkeys((*_first_few([*soon, *later]), spoken_of, tuple(is_named[:1]))):
            yield (*sure, *group), sum(price(unit, unit in group) for unit in rest)

    def forces(self, target: Place) -> Iterator[tuple[tuple[Piece, ...], float]]:
        able, declared = self.able.get(target, []), self._declared(target)
        divisions = [unit for unit in able if is_a(self.state, "division", unit)]
        armies = [unit for unit in able if unit not in divisions]
        spent = [unit for unit in self.soon if unit in self.own and is_a(self.state, "division", unit)]
        unable = tuple(unit for unit in dict.fromkeys((*declared, *spent)) if unit not in able)
        ruled_out = self._ruled_out(target, able, declared)
        groups = product(
            self._armies(armies, declared, ruled_out),
            self._divisions(divisions, declared, armies, ruled_out),
        )
        found = sorted((((*one, *other), a + b) for (one, a), (other, b) in groups), key=lambda each: each[1])
        if unable and found:
            yield (*found[0][0], *unable), found[0][1]
        yield from ((units, price + slips.LESS_COMMON * bool(unable)) for units, price in found if units)
        if not armies and (near := tuple(filter(self._is_near, divisions))):
            yield near, slips.UNUSUAL if self.is_borne_out(target) else slips.RULED_OUT


class UndeclaredAttack(Plan, WeighsHints):
    id = "undeclared-attack"
    forms = ()  # type: ignore[assignment]
    unseen = INFERRED
    unseen_before: ClassVar[Collection[str]] = ("garrison-roll", "combat-roll", "unrolled-attack")

    def priced_guesses(self, state: State, hints: Hints) -> list[tuple[Action, float]]:
        sign = hints.sign
        if not (sign.dice or sign.form is Form.FLIP or shows_loss(state, sign)) or len(sign.dice) > 1:
            return []
        found: dict[tuple[Place, frozenset[Piece]], tuple[Action, float]] = {}
        for clues, target, price in self._targets(state, hints):
            for units, more in clues.forces(target):
                guess = self.action(*sorted(units, key=lambda unit: unit.id), place=target, form=Form.AIM)
                guess = guess._replace(amount=None if clues.is_borne_out(target) else UNSUPPORTED)
                found.setdefault((target, frozenset(units)), (guess, price + more))
        return sorted(found.values(), key=lambda each: each[1])[:MOST_GUESSES]

    def _targets(self, state: State, hints: Hints) -> Iterator[tuple[AttackClues, Place, float]]:
        for target, attack in live(state).items():
            if attack.side and not attack.attackers:
                # The garrison was rolled for by its menu.
                yield AttackClues(state, hints, attack.side), target, slips.LESS_COMMON
            if attack.side or may_act(state, attacking_side(state, target, attack)):
                return
        sign = hints.sign
        is_for_attack = bool(sign.dice) and sign.option in ("", "combat", "garrison-roll")
        following = next(
            (each for each in _coming_signs(state, hints)[1:] if not each.piece.endswith("-mhp")), None
        )
        for side in SIDES:
            clues = AttackClues(state, hints, side)
            spoken_of = clues.named_targets()
            if clues.speaks_of_something_else() and not sign.option:
                continue
            price = slips.IN_OTHERS_LOG * (sign.by == enemy(side) and not spoken_of)
            price += slips.LESS_COMMON * (not may_act(state, side))
            if not spoken_of and any(rule.holds_up_turn(state) for rule in dragon_rules(state)):
                price += slips.VERY_RARE  # Rolls that are paid for are waiting for this die.
            if following and _moves_a_unit(state, following) and not (clues.is_spoken or sign.option):
                price += slips.OCCASIONAL  # The die is likelier to be that move's.
            if state[UNRECYCLED] and not (spoken_of or sign.option):
                price += slips.UNUSUAL  # Or a loss's.
            for target, more in clues.targets().items():
                # With no die it takes a word, or any loss next to a strong army would pass.
                is_possible = is_for_attack or target in spoken_of or (clues.is_spoken and more <= SHOWN)
                # Several dice at once are a move's, unless a word or a loss says otherwise.
                is_possible &= rolled_together(hints) < 2 or target in spoken_of or more <= SHOWN
                if is_possible and (
                    sign.option != "garrison-roll" or sign.piece in ids(units_at(state, target))
                ):
                    yield clues, target, price + more + slips.COMMON * (not is_for_attack)

    def offers(self, state: State) -> Iterator[Action]:
        return iter(())

    def owed(self, state: State) -> Iterator[Owed]:
        return iter(())


class AnnouncedAttack(Launch, WeighsHints):
    """One that the other side answers with its own action, as it needs no roll or is rolled for later."""

    id = "announced-attack"
    forms = ()  # type: ignore[assignment]
    unseen = INFERRED

    def priced_guesses(self, state: State, hints: Hints) -> Iterator[tuple[Action, float]]:
        for side in (
            side for side in SIDES if may_act(state, side) and said_by(state, side) and not live(state)
        ):
            clues = AttackClues(state, hints, side)
            for target in [] if clues.speaks_of_something_else() else clues.named_targets()[:1]:
                if _enters_for_good(state, hints, target):
                    continue  # That is an advance, and no push to show the attack.
                for units, price in [*clues.forces(target)][:3]:
                    guess = Action(self.id, Form.NONE, ids(units), target)
                    yield guess, price + slips.UNUSUAL + slips.UNSEEN * (not clues.is_spoken)

    def offers(self, state: State) -> list[Action]:
        return []

    def words(self, state: State, action: Action) -> str:
        return self.book[Plan].words(state, action)


class UndeclaredAir(DragonVerb, WeighsHints):
    """It counts as a number that was dialled, so its owner shows which corps they were. `dice` has each side's."""

    id = "undeclared-air"
    unseen = Leeway(
        "air.inferred",
        "No air corps was dialled or put on the map. From the chat and the play, I take it that {}.",
    )
    unseen_before = ("combat-roll", "unrolled-attack")

    def priced_guesses(self, state: State, hints: Hints) -> Iterator[tuple[Action, float]]:
        for target, attack in live(state).items():
            attacker = attacking_side(state, target, attack)
            options = (self._numbers(state, hints, target, side, attacker).items() for side in SIDES)
            for (red, one), (blue, other) in product(*options):
                if red or blue:
                    yield Action(self.id, place=target, dice=(red, blue)), slips.EVERYDAY + one + other

    def _numbers(
        self, state: State, hints: Hints, target: Place, side: str, attacker: str
    ) -> dict[int, float]:
        """How many a side may have sent, with 0 for no more than is known already."""
        sorties, held = Sorties(state, target), air(state, side)
        if sorties.corps[side] or side in state[REVEALED] or f"{side}-sortie" in state[SEALED]:
            return {0: 0}
        soon, later = (sum(corps in held for corps in lost) for lost in _losses(state, hints, attacker))
        # `Any air?` asks about the other side's.
        remarks = said_for(state, side, target)
        said = [m.amount for r in remarks if (m := own_air(r)) and not (r.is_tentative and m.amount is None)][
            -1:
        ]
        # A defender's air corps are often recycled only after its own next action.
        could_answer = side != attacker and (hints.sign.by != attacker or has_answered(state, side, target))
        unasked = slips.OCCASIONAL * (side != attacker and not could_answer)
        found: dict[int, float] = {n: unasked + slips.EVERYDAY * abs(soon - n) for n in range(1, soon + 1)}
        late = slips.OCCASIONAL if could_answer or (said and said != [0]) else slips.SELDOM
        found |= {soon + n: late + n for n in range(1, later + 1)}
        for number in range(1, len(held) + 1) if said == [None] else filter(None, said):
            found[number] = min(
                found.get(number, slips.NEVER),
                slips.COMMON + number if number in said else slips.RARE + number,
            )
        against = slips.RARE * (said == [0])
        more = {
            n: price + against * (n > soon)
            for n, price in found.items()
            if sorties.number[side] < n <= len(held)
        }
        return {0: slips.EVERYDAY * soon, **more}

    def perform(self, state: State, action: Action) -> None:
        sent = {side: str(number) for side, number in zip(SIDES, action.dice, strict=True) if number}
        state[REVEALED] = {**state[REVEALED], **sent}

    def words(self, state: State, action: Action) -> str:
        sent = (
            f"{who(side)} send {number}" for side, number in zip(SIDES, action.dice, strict=True) if number
        )
        return f"{listed(sent)} to {named(state, action.place)}"
