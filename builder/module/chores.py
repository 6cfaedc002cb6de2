"""The game's chores as toolbar buttons: dealing from cups, paying on a track, and putting pieces back."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from xml.etree.ElementTree import Element

from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module import controls, moves
from builder.module.menus import DROPPED
from builder.module.script import FALSE, Code, all_of, among, any_of, choice, negated, text
from builder.module.table import Table
from builder.module.zones import HEX_ZONE
from vassal_io.sequence import join
from vassal_io.write import components as parts
from vassal_io.write import traits
from vassal_io.write.components import component
from vassal_io.write.keys import Key, named
from vassal_io.write.text import expression, label, literal, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame import select
from wargame.chores import ChoreButton
from wargame.counters import Counter
from wargame.places import Place
from wargame.scenarios import Placement

_PRICE = "Price"
"""What either side would pay now. A chore also has a price of its own, for the actions of one side."""
_LAST_BOX = "LastBox"
"""The box of a base that a piece last left."""
DOES_CHORES = "DoesChores"
"""A piece lacks this if a module without chores made it. It ignores the buttons until Refresh Counters."""
_TOO_OLD = "An older module made these pieces. Choose Tools, Refresh Counters, and press the button again."


def _key(chore: ChoreButton, *more: str) -> Key:
    return named(" ".join(("chore", chore.id, *more)))


def _own_price(chore: ChoreButton) -> str:
    return f"{_PRICE}_{stable_name(chore.id)}"


def _price(chore: ChoreButton) -> str:
    own = f"GetProperty({quoted(_own_price(chore))})"
    return f"({own}>0?{own}:{_PRICE})"


def _base(chore: ChoreButton) -> str:
    """The number of a piece's base, among those that it may have."""
    return f"Base_{names.number_for(chore.id, 10**4)}"


def _by_base(chore: ChoreButton, values: Sequence[str | int]) -> str:
    """A field that has one of these values for each base."""
    if len(set(values)) == 1:
        return literal(str(values[0]))
    tests = "".join(f"{_base(chore)}=={at}?{quoted(str(value))}:" for at, value in enumerate(values[:-1]))
    return expression(tests + quoted(str(values[-1])))


class Chores:
    def __init__(self, table: Table) -> None:
        self.table, self.game = table, table.game

    def properties(self) -> Iterator[Element]:
        paying = [chore for chore in self.game.chores.values() if chore.pay]

        def price(name: str, usual: str, chores: Sequence[ChoreButton], own: bool) -> Element:
            asked = dict.fromkeys(id_ for chore in chores for id_ in chore.answers)
            setters = [
                *(parts.property_setter(_key(chore, "paid"), usual) for chore in chores),
                *(
                    parts.property_setter(named(f"note {id_}"), "$Amount$")
                    for id_ in asked
                    if bool(self.game.actions[id_].side) == own
                ),
            ]
            return parts.global_property(name, usual, *setters, numeric=True)

        yield from (price(_own_price(chore), "0", [chore], own=True) for chore in paying)
        if paying:
            yield price(_PRICE, "1", paying, own=False)

    def components(self) -> Iterator[Element]:
        # Not "any piece is old": a refresh passes over those that are face down.
        is_new = expression(f'{text(DOES_CHORES)}!=""')
        for chore in self.game.chores.values():
            shown, words = literal(chore.name), quoted(markup(chore.name))
            if chore.pay:
                shown = expression(f'{quoted(label(chore.name))}+" "+{_price(chore)}')
                words += f'+" <b>"+{_price(chore)}+"</b>"'
            yield parts.action(
                f"chore {chore.id}",
                report=expression(f'Count({quoted(is_new)})==0?{quoted(_TOO_OLD)}:"|"+{words}+"."'),
                fires=[_key(chore, cup) for cup in chore.deal] or [_key(chore, "all")],
                text=shown,
                tooltip=label((chore.text or chore.name) + (f" [{chore.rule}]" if chore.rule else "")),
            )
            if not chore.deal:
                yield _command(
                    _key(chore, "all"), _key(chore), when=self._lying(chore) if chore.pieces else ""
                )
            for cup in chore.deal:
                yield from self._dealing(chore, self.game.world.places[cup])

    def _dealing(self, chore: ChoreButton, cup: Place) -> Iterator[Element]:
        """The sides draw in turn until the cup is empty, going on from any draws that were made by hand."""
        sides, deck = chore.deal[cup.id], stable_name(cup.id)
        counts = {
            id_: sum(line.waits == cup.id for line in scenario.placements)
            for id_, scenario in self.game.scenarios.items()
        }
        full = "".join(f"{names.SCENARIO}=={quoted(id_)}?{count}:" for id_, count in counts.items())
        left = f"GetMapProperty({quoted(f'{deck}_numPieces')},{quoted(self.table.windows.name(cup))})"
        turns = [_key(chore, cup.id, f"turn {turn}") for turn in range(len(sides))]
        rounds = {
            "doLoop": "true",
            "loopType": "counted",
            "loopCount": str(max(counts.values()) // len(sides) + 1),
        }
        yield parts.action(f"deal {cup.id}", _key(chore, cup.id), fires=turns, **rounds)
        for turn, side in enumerate(sides):
            draw, due = (
                _key(chore, cup.id, f"draw {turn}"),
                f"{left}>0&&(({full}0)-{left})%{len(sides)}=={turn}",
            )
            yield parts.action(f"deal {cup.id} {turn}", turns[turn], when=due, fires=[draw])
            yield _command(draw, _key(chore, "for", side), deck)

    def traits(self, counter: Counter, lines: Sequence[Placement]) -> Iterator[Trait]:
        based = [c for c in self.game.chores.values() if c.bases and counter.id in self._picked[c.id]]
        if boxes := [box for chore in based for base in self._bases(chore, counter) for box in base]:
            left = choice(among("OldZone", dict.fromkeys(boxes)), "OldZone", _LAST_BOX)
            yield traits.dynamic(_LAST_BOX, "", [Change(DROPPED, expression(left))])
        for chore in self.game.chores.values():
            if chore.pay == counter.id:
                yield from self._paying(chore, lines)
            elif counter.id in self._picked[chore.id]:
                yield from self._putting_back(chore, counter, lines)
            if chore.deal:
                for side in dict.fromkeys(side for line in lines for side in chore.deal.get(line.waits, ())):
                    yield from self._dealt(chore, counter, side)

    @cached_property
    def _picked(self) -> dict[str, dict[str, int]]:
        """For each chore, its counters, numbered from 1."""

        every = self.game.counters.values()
        faces = {c.id: {select.counter_words(self.game, c, back) for back in (False, True)} for c in every}

        def picks(selector: str, counter: Counter) -> bool:
            return bool(selector) and any(
                select.matches(selector, words.__contains__) for words in faces[counter.id]
            )

        return {
            id_: {c.id: number for number, c in enumerate((c for c in every if picks(chore.pieces, c)), 1)}
            for id_, chore in self.game.chores.items()
        }

    @cached_property
    def _common(self) -> dict[str, tuple[Trait, tuple[Trait, ...]]]:
        """What all a chore's pieces have: its menu entry, and the traits that send them and say so."""
        return {
            id_: (
                traits.trigger([], [_key(chore)], menu=(label(chore.name), _key(chore, "this"))),
                (
                    traits.trigger([_key(chore)], [_key(chore, "send")]),
                    traits.report([_key(chore, "send")], moves.ARRIVES),
                ),
            )
            for id_, chore in self.game.chores.items()
        }

    def _dealt(self, chore: ChoreButton, counter: Counter, side: str) -> Iterator[Trait]:
        key, home = _key(chore, "for", side), select.home_when_drawn(self.game, counter.id, side)
        assert home
        if counter.back_is == "other-side":
            yield _turning(key, counter, back=self.game.side_of(counter.face(True)) == side)
        # Only in a box is there room to lie side by side.
        turn = list(self.game.counters).index(counter.id) if home.kind == "box" else None
        window, x, y = self.table.spot(home, "", "", counter.id, turn)
        yield traits.send_to("", key, literal(window), x, y)

    def _paying(self, chore: ChoreButton, lines: Sequence[Placement]) -> Iterator[Trait]:
        track, down = moves.track_of(self.game, lines), _key(chore, "down")
        assert track
        yield traits.trigger([_key(chore)], [down], expression(moves.is_on(track)))
        yield traits.report([down], moves.ARRIVES)
        yield moves.along(self.table, track, controls.Control("", down), f"-{_price(chore)}")
        # Paying by hand settles the price too.
        yield traits.hotkey("", DROPPED, _key(chore, "paid"))

    def _putting_back(
        self, chore: ChoreButton, counter: Counter, lines: Sequence[Placement]
    ) -> Iterator[Trait]:
        """The button picks its pieces. A piece's own menu does the chore wherever it lies."""
        world, side = self.game.world, self.game.side_of(counter.front)
        key, send, turn = _key(chore), _key(chore, "send"), self._picked[chore.id][counter.id]
        entry, sending = self._common[chore.id]
        yield entry
        if chore.face != "same" and counter.back:
            yield _turning(key, counter, back=chore.face == "back")
        bases = (
            self._bases(chore, counter)
            or [[id_] for id_ in chore.to if world.sites[id_].side in (side, "")][:1]
        )
        if not bases:
            return
        # The last is for a piece that has been in none: the base that it is set up at.
        first = next((base for line in lines for base in bases if line.where in base), bases[0])
        bases = [*(base for base in bases if base is not first), first]
        spots = [self.table.spot(world.places[base[0]], "", "", counter.id, turn) for base in bases]
        if bases[1:]:
            box = choice(among("CurrentZone", chain(*bases)), "CurrentZone", _LAST_BOX)
            tests = "".join(f"{among(box, base)}?{at}:" for at, base in enumerate(bases[:-1]))
            yield traits.calculated(_base(chore), expression(f"{tests}{len(bases) - 1}"))
        yield from sending
        yield traits.send_to("", send, *(_by_base(chore, each) for each in zip(*spots, strict=True)))

    def _bases(self, chore: ChoreButton, counter: Counter) -> list[list[str]]:
        """Those of its side, each with the box that it goes to first."""
        sides = (self.game.side_of(counter.front), "")
        return [
            [home, *rest] for home, rest in chore.bases.items() if self.game.world.sites[home].side in sides
        ]

    def _lying(self, chore: ChoreButton) -> Code:
        """Code that is true of a piece that the button is for."""
        world, zone = self.game.world, text("CurrentZone")
        kinds = {"anywhere": ("area", "box", "space"), "on-map": ("area",), "in-box": ("box",)}[chore.lying]
        left = set(select.places(world, chore.leave)) if chore.leave else set()
        zones = (
            place.id
            for place in world.places.values()
            if place.kind in kinds and place.board and not world.site(place).role
            if place not in left and place.id not in chore.bases
        )
        in_hex = all_of(
            f"{zone}.startsWith({quoted(HEX_ZONE)})",
            negated(among(text("LocationName"), sorted(place.id for place in left if place.hex))),
        )
        is_marked = any_of(
            *(f'{text(f"{names.WORN}{id_}_Active")}.equals("true")' for id_ in chore.unless_marked)
        )
        return all_of(any_of(among(zone, zones), in_hex if "area" in kinds else FALSE), negated(is_marked))


def _turning(key: Key, counter: Counter, back: bool) -> Trait:
    flip = controls.FLIP_HIDDEN if counter.kind in ("chit", "choice") else controls.FLIP
    return traits.trigger(
        [key], [flip.key], expression(f"{names.BACK}_Active=={'false' if back else 'true'}")
    )


def _command(key: Key, sends: Key, deck: str = "", when: Code = "") -> Element:
    """To every piece outside the decks; or, with nothing said in chat, to the next piece of one deck."""
    return component(
        "module.GlobalKeyCommand",
        name=str(key),
        buttonText="",
        icon="",
        buttonHotkey=key,
        hotkey=sends,
        target=join(["MODULE", bool(deck), "DECK", "", "", "", "", 0, 0, deck, False], "|"),
        filter=expression(when) if when else "",
        deckCount=int(bool(deck)),
        reportSingle=bool(deck),
        reportFormat="",
    )
