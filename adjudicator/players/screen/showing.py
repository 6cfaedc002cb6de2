"""Lays out a decision as far as it has been made: what is lit on the map, and the buttons beside it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.rules import Rule
from adjudicator.players.screen import preview
from adjudicator.players.screen.aiming import sole_roll
from adjudicator.players.screen.choosing import FEW, Choosing, is_placed
from adjudicator.players.screen.offer import Group, Offer, Option
from adjudicator.players.screen.story import discreet, sentence
from adjudicator.players.seat import Seat
from adjudicator.rules.stacking import Stacking
from wargame.places import Place
from wargame.values import spell


def _title(verb: str) -> str:
    return sentence(verb.replace("-", " "))


class Showing:
    def __init__(self, choosing: Choosing) -> None:
        self.choosing, self.aiming = choosing, choosing.aiming
        self.seat, self.state = choosing.seat, choosing.state

    def _option(self, action: Action, main: bool = False, after: str = "") -> Option:
        piece = self.state.position.pieces.get(action.piece) if not action.pieces[1:] else None
        words = sentence(discreet(self.state, action)) + ("…" if self.seat.has_steps(action) else after)
        return Option(
            words,
            partial(self.choosing.take, action),
            piece if action.form is not Form.DIAL else None,
            main=main,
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
        choosing = self.choosing
        if choosing.aim:
            return self._attack(choosing.aim)
        offer = self._focused() if choosing.piece or choosing.steps else self._open()
        offer.lit = dict.fromkeys(choosing.waiting, "ready") | offer.lit
        if choosing.unplaced:
            rest = Option(f"Set up all {len(choosing.unplaced)} for me", choosing.sitting.set_up_the_rest)
            offer.groups.append(
                Group("", [rest if choosing.unplaced[1:] else rest._replace(words="Set it up for me")])
            )
        offer.odds = preview.of_declared(self.seat)
        return offer

    def _open(self) -> Offer:
        """With nothing picked."""
        choosing = self.choosing
        state, offer = self.state, Offer(targets=[place for _, place in self.aiming.openings])
        plain: list[Option] = []
        for verb, each in groupby(choosing.others, key=lambda action: action.verb):
            actions = list(each)
            pieces = list(dict.fromkeys(a.piece for a in actions if a.piece in choosing.by_piece))
            in_steps = bool(pieces) and all(map(choosing.goes_somewhere, actions)) and not actions[0].place
            if len(options := self._options(actions) if len(actions) < 60 and not in_steps else []) in range(
                1, FEW + 1
            ):
                plain += options
                drags = (action for action in actions if action.form is Form.DRAG and is_on_map(action.place))
                offer.shaded |= {action.place: ("reach", "") for action in drags if action.place}
            elif pieces:
                for on_map in (False, True):
                    listed = (id_ for id_ in pieces if state[id_].on_map == on_map)
                    picks = (self._piece_option(id_, partial(choosing.pick, id_)) for id_ in listed)
                    offer.groups.append(
                        Group(_title(verb), list({p.words: p for p in picks}.values()), on_map)
                    )
                offer.hint = offer.hint or ("Click a unit, and then where it goes." if in_steps else "")
            else:
                plain.append(Option(f"{_title(verb)}…", partial(choosing.use, actions)))
        if self.aiming.openings:
            offer.hint = "Click a ringed enemy to see the odds of attacking it."
            offer.columns = {
                key[1]: preview.column_of(self.seat.view, self.aiming.plain_aim(key))
                for key in self.aiming.openings
            }
            aims = [
                Option(f"{_title(v)} {state.world.title(p)}", partial(choosing.aim_at, (v, p)))
                for v, p in self.aiming.openings
            ]
            offer.groups.append(Group("Attack", aims, folded=True))
        if plain:
            # What an attack goes on by: its roll, or else the step that hands it to the defender.
            onward = [each for each in choosing.others if each.form is Form.NONE and self.aiming.is_declared]
            sole = sole_roll(self.seat, alone=False) or next(iter(onward), None)
            rolls = self._option(sole).words if sole else ""
            plain = [
                each._replace(main=each.words == rolls or (len(plain) == 1 and bool(self.seat.duty)))
                for each in plain
            ]
            offer.groups.insert(0, Group("", sorted(plain, key=lambda each: not each.main)))
        return offer

    def _attack(self, aim: Action) -> Offer:
        choosing = self.choosing
        state = self.state
        assert aim.place
        offer = Offer(
            "Click a unit to put it in or leave it out.", targets=[place for _, place in self.aiming.openings]
        )
        offer.lit = {id_: "chosen" if id_ in aim.pieces else "ready" for id_ in self.aiming.able(aim)}
        ticks = [
            self._piece_option(id_, partial(choosing.toggle, id_), id_ in aim.pieces)
            for id_ in self.aiming.able(aim)
        ]
        if self.aiming.has_attackers(aim):
            offer.odds = preview.of_aim(self.seat.view, aim)
            if objection := self.seat.why_not_attack(aim):
                choosing.refuse(objection)
                offer.odds["chances"] = []
            else:
                after = state.force(aim)
                rolls = after.to_act == self.seat.side and sole_roll(Seat(after, self.seat.side)) is not None
                words = (
                    f"{_title(aim.verb)} and roll" if rolls else f"Declare the {aim.verb.replace('-', ' ')}"
                )
                offer.groups.append(
                    Group("", [Option(words, partial(choosing.declare, aim, rolls), main=True)])
                )
        for title, own in (("Attackers", True), ("Also attack", False)):
            listed = [t for t in ticks if t.piece and own == (state.position.side(t.piece) == self.seat.side)]
            offer.groups.append(Group(title, listed))
        return offer

    def _focused(self) -> Offer:
        choosing = self.choosing
        state, actions, offer = self.state, choosing.in_focus(), Offer()
        placed = [action for action in actions if is_placed(action)]
        if len({action.place for action in placed}) == 1 and not any(map(choosing.goes_somewhere, placed)):
            placed = []
        costs, allowance = self._costs()
        stacking = state.book.find(Stacking)
        for action in placed:
            assert action.place
            full = bool(choosing.piece and stacking and state.position.units_at(action.place)) and not (
                stacking and stacking.has_room(state, state[choosing.piece], action.place)
            )
            cost = "" if state.position.at(action.place) else costs.get(action.place, "")
            offer.shaded[action.place] = "crowded" if full else "reach", cost
        offer.groups.append(Group("", [*map(self._joining, choosing.joining)]))
        if choosing.place:
            here = [action for action in placed if action.place == choosing.place]
            options = [self._option(action, main=len(here) == 1) for action in here]
            others = [
                p.id
                for p in state.position.at(choosing.place)
                if p.id in choosing.by_piece and p.id != choosing.piece
            ]
            instead = [self._piece_option(id_, partial(choosing.pick, id_)) for id_ in others]
            offer.groups += [Group("", options), Group("Or pick", instead)]
        offer.groups.append(Group("", self._options(a for a in actions if not (placed and is_placed(a)))))
        if choosing.piece:
            offer.lit = dict.fromkeys((choosing.piece, *choosing.along), "chosen")
            offer.groups += self._stack_groups(bool(placed))
            name = sentence(discreet(state, Action("", pieces=(choosing.piece,)), state[choosing.piece].name))
            offer.hint = f"{name}{f': {allowance}' * bool(allowance)}. "
            offer.hint += "" if actions else "It can go no further."
        if placed:
            offer.hint += "Choose how." if choosing.place else "Click a shaded place."
            ways = sorted(placed, key=lambda action: action.place.id if action.place else "")
            offer.groups.append(Group("Places", list(self._places(ways, costs)), folded=True))
        if self.seat.duty and choosing.piece:
            rest = [each for each in choosing.others if each.piece not in choosing.by_piece]
            pieces = [
                self._piece_option(id_, partial(choosing.pick, id_))
                for id_ in choosing.by_piece
                if id_ != choosing.piece
            ]
            offer.groups += [Group("", self._options(rest)), Group("Or pick", pieces, len(pieces) > FEW)]
        return offer

    def _joining(self, action: Action) -> Option:
        choosing = self.choosing
        option = self._option(action, main=len(choosing.joining) == 1)
        return option._replace(do=partial(choosing.take, action, choosing.joining_with))

    def _places(self, actions: Sequence[Action], costs: dict[Place, str]) -> Iterator[Option]:
        """Each begins with its hex's number, which can be typed to find it."""
        world, points = self.state.world, self.state.game.rules.movement.points
        several = len({(action.verb, action.option) for action in actions}) > 1
        for action in actions:
            if place := action.place:
                words = [world.title(place), world.site(place).name if place.hex else ""]
                words += [f"({costs[place]} {points})"] if place in costs else []
                words += [f"- {discreet(self.state, action)}"] if several else []
                yield Option(" ".join(filter(None, words)), partial(self.choosing.take, action))

    def _costs(self) -> tuple[dict[Place, str], str]:
        choosing = self.choosing
        state = self.state
        if choosing.piece and state[choosing.piece].is_unit and not state[choosing.piece].hidden:
            for rule in state.book.having(Rule.reach):
                if reach := rule.reach(state, state[choosing.piece]):
                    return {place: spell(cost) for place, cost in reach.costs.items()}, reach.allowance
        return {}, ""

    def _stack_groups(self, moves: bool) -> list[Group]:
        choosing = self.choosing
        piece = self.state[choosing.piece]
        mates = [
            each.id
            for each in self.state.position.at(piece.place)
            if each.id in choosing.by_piece and each is not piece
        ]
        if not (piece.on_map and mates) or self.seat.duty:
            return []
        if not moves:
            return [Group("Or pick", [self._piece_option(id_, partial(choosing.pick, id_)) for id_ in mates])]
        ticks = [
            self._piece_option(id_, partial(choosing.take_along, id_), id_ in choosing.along) for id_ in mates
        ]
        return [Group("Take along", ticks)]
