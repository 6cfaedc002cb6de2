"""One decision, made by clicks: a piece and then its place, or a target and then its attackers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.players.screen import preview
from adjudicator.players.screen.sitting import Sitting
from adjudicator.players.screen.story import discreet, sentence
from adjudicator.players.seat import Seat
from adjudicator.rules.attacks import Attack
from adjudicator.rules.stacking import Stacking
from wargame.places import Place
from wargame.values import spell

FEW = 8
"""So many actions of one verb are listed outright. With more, the player picks a piece or a place first."""


class Option(NamedTuple):
    words: str
    do: Callable[[], object]
    piece: Piece | None = None
    """To picture beside it."""
    ticked: bool | None = None
    main: bool = False


class Group(NamedTuple):
    title: str
    options: list[Option]
    folded: bool = False
    """For those that the map offers too, and that are listed for the keyboard."""


@dataclass
class Offer:
    """All that the player is shown of the decision."""

    hint: str = ""
    groups: list[Group] = field(default_factory=list)
    lit: dict[str, str] = field(default_factory=dict)
    """Pieces, each `ready` or `chosen`."""
    shaded: dict[Place, tuple[str, str]] = field(default_factory=dict)
    """Places to go to, each `reach` or `crowded`, with its cost."""
    targets: list[Place] = field(default_factory=list)
    columns: dict[Place, str] = field(default_factory=dict)
    """For each target, with all who stand next to it."""
    odds: preview.Preview | None = None


def _is_placed(action: Action) -> bool:
    return action.place is not None and bool(action.place.board) and action.form is not Form.CANCEL


def _title(verb: str) -> str:
    return sentence(verb.replace("-", " "))


class Choosing:
    """Good for one state. `refusal` says why the last click did nothing."""

    def __init__(self, sitting: Sitting, seat: Seat) -> None:
        self.sitting, self.seat, self.state = sitting, seat, sitting.state
        self.refusal = ""
        self.piece = ""
        self.along: set[str] = set()
        """Others of its stack that go with it."""
        self.steps: list[Action] = []
        """The choices left, where the player has begun with a verb and not with a piece."""
        self.place: Place | None = None
        """One where several things could be meant."""
        self.joining: list[Option] = []
        """What the last click may have meant instead: to bring the piece that was picked before to this one."""
        self.aim: Action | None = None
        """An attack that is being put together."""
        self.openings: dict[tuple[str, Place], dict[str, None]] = {}
        self.others: list[Action] = []
        self.is_declared = any(each.form is Form.CANCEL or each.option == COMBAT for each in seat.offers)
        for offer in seat.offers:
            if offer.form is not Form.AIM or offer.verb != Attack.id or offer.place is None:
                self.others += [offer] * seat.allows(offer)
            elif not self.is_declared:
                self.openings.setdefault((offer.verb, offer.place), {}).update(dict.fromkeys(offer.pieces))
        self._by_piece: dict[str, list[Action]] = {}
        for offer in sorted(self.others, key=self._where):
            if (
                offer.piece in self.state.position
                and offer.option != COMBAT
                and offer.form not in (Form.DIAL, Form.AIM)
            ):
                self._by_piece.setdefault(offer.piece, []).append(offer)
        self._mobile = [
            id_ for id_, offers in self._by_piece.items() if any(map(self._goes_somewhere, offers))
        ]
        moved = () if seat.duty else sitting.dragged
        self._waiting = [id_ for id_ in self._mobile if id_ not in moved]
        self._wholes: dict[str, list[Action]] = {}
        self._begin()

    def _where(self, action: Action) -> tuple[bool, str]:
        """Sorts pieces so that the next is near the last, with those that are off the map first."""
        piece = self.state.position.pieces.get(action.piece)
        return (piece.on_map, piece.place.id) if piece and piece.place else (False, "")

    def _begin(self) -> None:
        """A duty saves the first click where it can, and so does a set-up."""
        if not self.seat.duty:
            self.piece = next(iter(self.unplaced), "")
        elif (self._mobile and len(self.others) > FEW) or (
            len(self._mobile) == 1 and any(map(self.seat.has_steps, self.others))
        ):
            self.piece = self._mobile[0]
        elif not self._by_piece and len(self.others) > FEW:
            self.steps = self.others

    def _goes_somewhere(self, offer: Action) -> bool:
        return offer.form is Form.DRAG and (is_on_map(offer.place) or self.seat.has_steps(offer))

    @property
    def has_focus(self) -> bool:
        return bool(self.piece or self.steps or self.aim)

    def clear(self) -> None:
        self.piece, self.along, self.steps, self.place, self.aim = "", set(), [], None, None
        self.joining = []

    # Clicks.

    def click(self, place: Place, piece: str = "") -> None:
        """`piece` is the one under the pointer, if it is face up."""
        stack = [each.id for each in reversed(self.state.position.at(place))]
        stack.sort(key=lambda id_: id_ != piece)
        here = [action for action in self._in_focus() if action.place == place and _is_placed(action)]
        ready = [id_ for id_ in stack if id_ in self._by_piece]
        attack = next((key for key in self.openings if key[1] == place), None)
        if self.aim and self.aim.place and (able := [i for i in stack if i in self._able(self.aim)]):
            self._toggle(*able)
        elif here and piece in self._waiting and not self.seat.duty:
            # A click on a counter that has yet to move more often picks it than joins it.
            joining = [self._option(each, main=len(here) == 1) for each in here]
            along = self.along
            self._pick(piece)
            self.joining = [
                each._replace(do=partial(self._take, a, along)) for each, a in zip(joining, here, strict=True)
            ]
        elif len(here) == 1:
            self._take(here[0])
        elif here:
            self.place = place
        elif attack:
            self._aim_at(attack)
        elif ready:
            # A second click on a stack goes on to its next piece.
            self._pick(ready[(ready.index(self.piece) + 1) % len(ready)] if self.piece in ready else ready[0])
        elif own := next((key for key, units in self.openings.items() if set(stack) & units.keys()), None):
            self._aim_at(own)
        elif only := [
            each for each in self.others if each.place == place and _is_placed(each) and not self.piece
        ]:
            self.steps, self.place = only, place
            if len(drags := [each for each in only if each.form is Form.DRAG]) == 1:
                self._take(drags[0])
        else:
            self._explain(place, stack)

    def _explain(self, place: Place, stack: Sequence[str]) -> None:
        state = self.state
        drag = next((each for each in self._by_piece.get(self.piece, ()) if self._goes_somewhere(each)), None)
        if drag and is_on_map(place):
            self._refuse(state.why_not(drag._replace(place=place)), state[self.piece])
        elif self.aim and stack and state.position.side(state[stack[0]]) == self.seat.side:
            self._refuse(
                state.barred(self.aim._replace(pieces=(*self.aim.pieces, stack[0]))), state[stack[0]]
            )
        else:
            self.clear()
            aim = self._wished_for(place)
            if aim and (objection := state.barred(aim)) and objection.is_fault:
                self._refuse(objection, state[aim.piece])

    def _wished_for(self, place: Place) -> Action | None:
        """The attack that a click on any other unit would mean: on an enemy by the nearest friend, or the reverse."""
        state, side = self.state, self.seat.side
        if self.seat.duty or not (place.hex and state.book.find(Attack) and state.is_for("combat", side)):
            return None

        def nearest(units: Iterable[Piece]) -> Piece | None:
            ranged = (
                (u, place.hex.distance(u.place.hex)) for u in units if place.hex and u.place and u.place.hex
            )
            return min(ranged, key=lambda each: each[1], default=(None, 0))[0]

        able = {id_ for ids in self.openings.values() for id_ in ids}
        if friends := state.position.units_at(place, side):
            unit, enemy = friends[-1], nearest(state.position.enemies(side))
            return Action(Attack.id, Form.AIM, (unit.id,), enemy.place) if enemy else None
        # Of two as near, one that has yet to attack has the more telling reason.
        friend = nearest(sorted(state.position.units(side), key=lambda each: each.id not in able))
        is_held = bool(state.position.units_at(place))
        return Action(Attack.id, Form.AIM, (friend.id,), place) if friend and is_held else None

    def _refuse(self, objection: Finding | None, *pieces: Piece) -> None:
        if objection is None or not objection.message:
            self.refusal = "The rules do not allow that now."
        elif any(each.hidden for each in (*objection.pieces, *pieces)):
            rule = self.state.game.rules.number_of(objection.code, objection.rule)
            self.refusal = f"The rules do not allow that{f' [{rule}]' * bool(rule)}."
        else:
            self.refusal = refusal(self.state, objection)

    def _pick(self, piece: str) -> None:
        self.clear()
        self.piece = piece

    def next_piece(self) -> None:
        """The next that has not moved, for the keyboard."""
        waiting = self._waiting or list(self._by_piece)
        if waiting:
            self._pick(
                waiting[(waiting.index(self.piece) + 1) % len(waiting) if self.piece in waiting else 0]
            )
        elif self.openings:
            keys = list(self.openings)
            at = keys.index((self.aim.verb, self.aim.place)) + 1 if self.aim and self.aim.place else 0
            self._aim_at(keys[at % len(keys)])

    @property
    def unplaced(self) -> list[str]:
        """In a set-up, the pieces that are still off the map."""
        return [id_ for id_ in self._waiting if not (self.state.moment.turn or self.state[id_].on_map)]

    @property
    def idle(self) -> int:
        """How many units could still move, and have not."""
        return sum(self.state[id_].is_unit for id_ in self._waiting) * ("movement" in self.state.phase.does)

    def _take(self, action: Action, others: set[str] | None = None) -> None:
        sitting, along = self.sitting, sorted(self.along if others is None else others)
        if self.seat.has_steps(action):
            self.clear()
            self.steps = self._expanded([action], 1)
            return
        if objection := self.state.barred(action):
            self._refuse(objection)
            return
        sitting.act(action)
        for id_ in along if action.form is Form.DRAG else ():
            follows = action._replace(pieces=(id_,))
            if sitting.seat and sitting.seat.side == self.seat.side and not sitting.state.why_not(follows):
                sitting.act(follows)
            else:
                self.refusal = f"{self.state[id_].name} could not go along."

    # Attacks.

    def _able(self, aim: Action) -> list[str]:
        """The units that could be in it. An enemy among them stands for one more hex to attack."""
        assert aim.place
        state, able = self.state, dict(self.openings[aim.verb, aim.place]) | dict.fromkeys(aim.pieces)
        combat = state.game.rules.combat
        if combat and combat.several_hexes != "no" and self._has_attackers(aim):
            more = state.book.verbs[aim.verb].offers(state.force(aim))
            able |= dict.fromkeys(id_ for each in more if each.place == aim.place for id_ in each.pieces)
        return sorted(able, key=lambda id_: state.position.side(state[id_]) != self.seat.side)

    def _has_attackers(self, aim: Action) -> bool:
        return any(self.state.position.side(self.state[id_]) == self.seat.side for id_ in aim.pieces)

    def _plain_aim(self, opening: tuple[str, Place]) -> Action:
        """With all that stand next to it. Those further off are more often kept for something else."""
        (verb, target), state = opening, self.state
        able = [id_ for id_ in self.openings[opening] if state.position.side(state[id_]) == self.seat.side]
        near = [id_ for id_ in able if state[id_].place in (target, *state.world.neighbours(target))]
        return Action(verb, Form.AIM, tuple(near or able[:1] or self.openings[opening]), target)

    def _aim_at(self, opening: tuple[str, Place]) -> None:
        self.clear()
        self.aim = self._plain_aim(opening)
        near, target = self.aim.pieces, opening[1]
        if self.seat.why_not_attack(self.aim):
            # The rules' own offers take in whatever must be attacked with it, and leave out who cannot be spared.
            offers = (each for each in self.seat.offers if each[:2] == self.aim[:2] and each.place == target)
            by_size = sorted(offers, key=lambda each: -len(set(near).intersection(each.pieces)))
            self.aim = next((each for each in by_size if not self.seat.why_not_attack(each)), self.aim)

    def _toggle(self, *pieces: str) -> None:
        assert self.aim
        chosen = set(self.aim.pieces)
        chosen = chosen.difference(pieces) if chosen.issuperset(pieces) else chosen.union(pieces)
        self.aim = self.aim._replace(pieces=tuple(id_ for id_ in self._able(self.aim) if id_ in chosen))

    def _declare(self, aim: Action, and_roll: bool) -> None:
        self.sitting.act(aim)
        seat = self.sitting.seat
        if and_roll and seat and (roll := _sole_roll(seat)):
            self.sitting.act(roll)

    def _attack(self, aim: Action) -> Offer:
        state = self.state
        assert aim.place
        offer = Offer(
            "Click a unit to put it in or leave it out.", targets=[place for _, place in self.openings]
        )
        offer.lit = {id_: "chosen" if id_ in aim.pieces else "ready" for id_ in self._able(aim)}
        ticks = [
            self._piece_option(id_, partial(self._toggle, id_), id_ in aim.pieces) for id_ in self._able(aim)
        ]
        if self._has_attackers(aim):
            offer.odds = preview.of_aim(self.seat.view, aim)
            if objection := self.seat.why_not_attack(aim):
                self._refuse(objection)
                offer.odds["chances"] = []
            else:
                after = state.force(aim)
                rolls = after.to_act == self.seat.side and _sole_roll(Seat(after, self.seat.side)) is not None
                words = (
                    f"{_title(aim.verb)} and roll" if rolls else f"Declare the {aim.verb.replace('-', ' ')}"
                )
                offer.groups.append(Group("", [Option(words, partial(self._declare, aim, rolls), main=True)]))
        for title, own in (("Attackers", True), ("Also attack", False)):
            listed = [t for t in ticks if t.piece and own == (state.position.side(t.piece) == self.seat.side)]
            offer.groups.append(Group(title, listed))
        return offer

    # What is shown.

    def _expanded(self, actions: Iterable[Action], depth: int) -> list[Action]:
        found: list[Action] = []
        for action in actions:
            if depth and self.seat.has_steps(action):
                found += self._expanded(self.seat.choices(action), depth - 1)
            elif self.seat.allows(action):
                found.append(action)
        return found

    def _in_focus(self) -> list[Action]:
        if self.piece and self.piece not in self._wholes:
            self._wholes[self.piece] = self._expanded(self._by_piece[self.piece], 1)
        return self._wholes[self.piece] if self.piece else self.steps

    def _option(self, action: Action, main: bool = False, after: str = "") -> Option:
        piece = self.state.position.pieces.get(action.piece) if not action.pieces[1:] else None
        words = sentence(discreet(self.state, action)) + ("…" if self.seat.has_steps(action) else after)
        return Option(
            words, partial(self._take, action), piece if action.form is not Form.DIAL else None, main=main
        )

    def _options(self, actions: Iterable[Action]) -> list[Option]:
        """Those that read alike are one."""
        ordered = sorted(
            actions, key=lambda each: (each.amount or 0, int(each.option) if each.option.isdecimal() else 0)
        )
        return list({option.words: option for option in map(self._option, ordered)}.values())

    def _piece_option(self, id_: str, do: Callable[[], object], ticked: bool | None = None) -> Option:
        piece = self.state[id_]
        where = f", {self.state.world.title(piece.place)}" if piece.place and piece.on_map else ""
        return Option(
            sentence(discreet(self.state, Action("", pieces=(id_,)), piece.name)) + where, do, piece, ticked
        )

    def offer(self) -> Offer:
        if self.aim:
            return self._attack(self.aim)
        offer = self._focused() if self.piece or self.steps else self._open()
        offer.lit = dict.fromkeys(self._waiting, "ready") | offer.lit
        if self.unplaced:
            rest = Option(f"Set up all {len(self.unplaced)} for me", self.sitting.set_up_the_rest)
            offer.groups.append(
                Group("", [rest if self.unplaced[1:] else rest._replace(words="Set it up for me")])
            )
        offer.odds = preview.of_declared(self.seat)
        return offer

    def _open(self) -> Offer:
        """With nothing picked."""
        state, offer = self.state, Offer(targets=[place for _, place in self.openings])
        plain: list[Option] = []
        for verb, each in groupby(self.others, key=lambda action: action.verb):
            actions = list(each)
            pieces = list(dict.fromkeys(a.piece for a in actions if a.piece in self._by_piece))
            in_steps = bool(pieces) and all(map(self._goes_somewhere, actions)) and not actions[0].place
            if len(options := self._options(actions) if len(actions) < 60 and not in_steps else []) in range(
                1, FEW + 1
            ):
                plain += options
                drags = (action for action in actions if action.form is Form.DRAG and is_on_map(action.place))
                offer.shaded |= {action.place: ("reach", "") for action in drags if action.place}
            elif pieces:
                for on_map in (False, True):
                    listed = (id_ for id_ in pieces if state[id_].on_map == on_map)
                    picks = (self._piece_option(id_, partial(self._pick, id_)) for id_ in listed)
                    offer.groups.append(
                        Group(_title(verb), list({p.words: p for p in picks}.values()), on_map)
                    )
                offer.hint = offer.hint or ("Click a unit, and then where it goes." if in_steps else "")
            else:
                plain.append(Option(f"{_title(verb)}…", partial(self._use, actions)))
        if self.openings:
            offer.hint = "Click a ringed enemy to see the odds of attacking it."
            offer.columns = {
                key[1]: preview.column_of(self.seat.view, self._plain_aim(key)) for key in self.openings
            }
            aims = [
                Option(f"{_title(v)} {state.world.title(p)}", partial(self._aim_at, (v, p)))
                for v, p in self.openings
            ]
            offer.groups.append(Group("Attack", aims, folded=True))
        if plain:
            # What an attack goes on by: its roll, or else the step that hands it to the defender.
            onward = [each for each in self.others if each.form is Form.NONE and self.is_declared]
            sole = _sole_roll(self.seat, alone=False) or next(iter(onward), None)
            rolls = self._option(sole).words if sole else ""
            plain = [
                each._replace(main=each.words == rolls or (len(plain) == 1 and bool(self.seat.duty)))
                for each in plain
            ]
            offer.groups.insert(0, Group("", sorted(plain, key=lambda each: not each.main)))
        return offer

    def _use(self, actions: list[Action]) -> None:
        self.clear()
        self.steps = actions

    def _focused(self) -> Offer:
        state, actions, offer = self.state, self._in_focus(), Offer()
        placed = [action for action in actions if _is_placed(action)]
        if len({action.place for action in placed}) == 1 and not any(map(self._goes_somewhere, placed)):
            placed = []
        costs, allowance = self._costs()
        stacking = state.book.find(Stacking)
        for action in placed:
            assert action.place
            full = bool(self.piece and stacking and state.position.units_at(action.place)) and not (
                stacking and stacking.has_room(state, state[self.piece], action.place)
            )
            cost = "" if state.position.at(action.place) else costs.get(action.place, "")
            offer.shaded[action.place] = "crowded" if full else "reach", cost
        offer.groups.append(Group("", self.joining))
        if self.place:
            here = [action for action in placed if action.place == self.place]
            options = [self._option(action, main=len(here) == 1) for action in here]
            others = [
                p.id for p in state.position.at(self.place) if p.id in self._by_piece and p.id != self.piece
            ]
            instead = [self._piece_option(id_, partial(self._pick, id_)) for id_ in others]
            offer.groups += [Group("", options), Group("Or pick", instead)]
        offer.groups.append(Group("", self._options(a for a in actions if not (placed and _is_placed(a)))))
        if self.piece:
            offer.lit = dict.fromkeys((self.piece, *self.along), "chosen")
            offer.groups += self._stack_groups(bool(placed))
            name = sentence(discreet(state, Action("", pieces=(self.piece,)), state[self.piece].name))
            offer.hint = f"{name}{f': {allowance}' * bool(allowance)}. "
            offer.hint += "" if actions else "It can go no further."
        if placed:
            offer.hint += "Choose how." if self.place else "Click a shaded place."
            ways = sorted(placed, key=lambda action: action.place.id if action.place else "")
            offer.groups.append(Group("Places", list(self._places(ways, costs)), folded=True))
        if self.seat.duty and self.piece:
            rest = [each for each in self.others if each.piece not in self._by_piece]
            pieces = [
                self._piece_option(id_, partial(self._pick, id_))
                for id_ in self._by_piece
                if id_ != self.piece
            ]
            offer.groups += [Group("", self._options(rest)), Group("Or pick", pieces, len(pieces) > FEW)]
        return offer

    def _places(self, actions: Sequence[Action], costs: dict[Place, str]) -> Iterator[Option]:
        """Each begins with its hex's number, which can be typed to find it."""
        world, points = self.state.world, self.state.game.rules.movement.points
        several = len({(action.verb, action.option) for action in actions}) > 1
        for action in actions:
            if place := action.place:
                words = [world.title(place), world.site(place).name if place.hex else ""]
                words += [f"({costs[place]} {points})"] if place in costs else []
                words += [f"- {discreet(self.state, action)}"] if several else []
                yield Option(" ".join(filter(None, words)), partial(self._take, action))

    def _costs(self) -> tuple[dict[Place, str], str]:
        state = self.state
        if self.piece and state[self.piece].is_unit and not state[self.piece].hidden:
            for rule in state.book.having(Rule.reach):
                if reach := rule.reach(state, state[self.piece]):
                    return {place: spell(cost) for place, cost in reach.costs.items()}, reach.allowance
        return {}, ""

    def _stack_groups(self, moves: bool) -> list[Group]:
        piece = self.state[self.piece]
        mates = [
            each.id
            for each in self.state.position.at(piece.place)
            if each.id in self._by_piece and each is not piece
        ]
        if not (piece.on_map and mates) or self.seat.duty:
            return []
        if not moves:
            return [Group("Or pick", [self._piece_option(id_, partial(self._pick, id_)) for id_ in mates])]
        ticks = [self._piece_option(id_, partial(self._take_along, id_), id_ in self.along) for id_ in mates]
        return [Group("Take along", ticks)]

    def _take_along(self, piece: str) -> None:
        self.along ^= {piece}


def _sole_roll(seat: Seat, alone: bool = True) -> Action | None:
    """The combat roll. If `alone`, only where there is nothing to add to the attack first, such as support."""
    allowed = [each for each in seat.offers if each.form not in (Form.AIM, Form.CANCEL) and seat.allows(each)]
    rolls = [each for each in allowed if each.form is Form.ROLL and each.option == COMBAT]
    return rolls[0] if len(rolls) == 1 and not (alone and allowed[1:]) else None


def refusal(state: State, objection: Finding) -> str:
    """A ruling speaks of what was done, so it is put as what the referee would say."""
    rule = state.game.rules.number_of(objection.code, objection.rule)
    cited = f" [{rule}]" * bool(rule)
    is_ruling = objection.is_fault and objection.code != "action.not-now"
    return (
        f"Not allowed{cited}. The referee would say: {objection.message}"
        if is_ruling
        else objection.message + cited
    )
