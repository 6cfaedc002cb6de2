"""Each counter as a piece: its pictures, its properties and its menu."""

import pickle
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from builder.art.counters.backs import pools
from builder.art.pictures import Pictures
from builder.conventions import names
from builder.module import attacks, controls, icons, moves, turns
from builder.module.attacks import Attacks
from builder.module.chores import DOES_CHORES, Chores
from builder.module.designs import Design, Stencil
from builder.module.menus import DROPPED, TITLE, Menu, menu_traits
from builder.module.table import Table, stance
from vassal_io.write import traits
from vassal_io.write.keys import Key, named
from vassal_io.write.text import INDENT, expression, label, literal, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame import select
from wargame.counters import Counter
from wargame.game import Game
from wargame.scenarios import Placement

if TYPE_CHECKING:
    from builder.module.cards import Cards

LAYER, KIND, NATION = "Layer", "Kind", "Nation"
FACE_DOWN_CHIT = "Face-down chit"
_LAYER_OF = {
    **{"unit": "Units", "choice": "Units", "support": "Support"},
    **{"marker": "Markers", "chit": "Markers", "rival": "Rival markers"},
}
_BACKS = {"reduced": " (reduced)", "used": " (used)"}
_REMOVAL = (
    traits.report([controls.REMOVE.key], f"{INDENT}$newPieceName$ is removed."),
    traits.delete(*controls.REMOVE),
)


class Designer:
    """Refresh Counters finds a layer by its name, but keeps any other trait's state only if its type is unchanged."""

    def __init__(self, game: Game, pictures: Pictures) -> None:
        self.game, self.pictures = game, pictures
        self.size = pictures.counter_pixels
        self.table = Table(game, self.size, boards=pictures.boards if pictures.is_of_a_build else None)
        self.attacks = Attacks(game)
        self.chores = Chores(self.table)
        self.controls = controls.GameControls(game)
        self.gpids = names.gpids([*game.counters, ""])
        self._designs: dict[str, Design] = {}
        self._menus: dict[Menu, tuple[Trait, ...]] = {}
        self._selectors = {game.counters[id_].worn_by for id_ in self.controls.marks}
        self._selectors |= {action.on for action in game.actions.values()}
        self._selector_words = frozenset(word for each in self._selectors for word in select.words(each))
        self._picked: dict[frozenset[str], set[str]] = {}
        self._lines: dict[str, list[Placement]] = {}
        for scenario in game.scenarios.values():
            for line in scenario.placements:
                self._lines.setdefault(line.counter, []).append(line)

    @cached_property
    def cards(self) -> "Cards | None":
        if not self.game.cards:
            return None
        from builder.module.cards import Cards

        return Cards(self.game, self.pictures)

    @cached_property
    def stencil(self) -> bytes:
        """Its `Stencil`, pickled."""
        return pickle.dumps(Stencil.of(self), protocol=5)

    def card_commands(self) -> list[str]:
        return list(self.cards.opening()) if self.cards else []

    def design(self, counter: Counter) -> Design:
        if counter.id not in self._designs:
            lines = self._lines.get(counter.id, [])
            menu = self._menu_of(counter, lines)
            if menu not in self._menus:
                self._menus[menu] = tuple(menu_traits(self.controls, self.pictures, self.attacks, menu))
            own = tuple(self._body(counter, lines, acts=bool(menu.actions)))
            name, gpid = label(counter.name), self.gpids[counter.id]
            self._designs[counter.id] = Design(
                name, gpid, self._menus[menu], own, _LAYER_OF[self._lies_as(counter)]
            )
        return self._designs[counter.id]

    def empty_target(self) -> Design:
        """Declares an attack on the place where it is dropped, and goes when that attack is over."""
        own = (
            traits.trigger([DROPPED], [controls.TARGET.key]),
            traits.trigger([attacks.STAND_DOWN], [controls.REMOVE.key]),
            *self.attacks.traits(attacks=False),
            traits.delete(*controls.REMOVE),
            traits.markers({LAYER: "Target"}),
            traits.basic(icons.crosshairs(self.pictures), "Target"),
        )
        return Design(controls.EMPTY_TARGET, self.gpids[""], (), own, "Target")

    def _lies_as(self, counter: Counter) -> str:
        """The second side's markers on a track keep apart from the first's, so that one click takes just one."""
        if counter.kind != "marker":
            return counter.kind
        second_side = [self.game.side_of(counter.front)] == list(self.game.sides)[1:2]
        on_track = moves.track_of(self.game, self._lines.get(counter.id, []))
        return "rival" if second_side and on_track else counter.kind

    def _menu_of(self, counter: Counter, lines: list[Placement]) -> Menu:
        front, back = (
            self._picking(select.counter_words(self.game, counter, back)) for back in (False, True)
        )
        picked = front | back
        set_up_with = {mark for line in lines for mark in line.marks}
        counters = self.game.counters
        marks = [id_ for id_ in self.controls.marks if id_ in set_up_with or counters[id_].worn_by in picked]
        actions = [id_ for id_, action in self.game.actions.items() if action.on in picked]
        return Menu(counter.kind, tuple(actions), tuple(marks))

    def _picking(self, words: frozenset[str]) -> set[str]:
        """The selectors of marks and actions that pick a face. Few of its words matter to them."""
        words &= self._selector_words
        if words not in self._picked:
            self._picked[words] = {
                each for each in self._selectors if select.matches(each, words.__contains__)
            }
        return self._picked[words]

    def _body(self, counter: Counter, lines: list[Placement], acts: bool) -> Iterator[Trait]:
        secret = counter.kind in ("chit", "choice")
        # A log names a piece by its basic name, so an untried unit's own comes only with its front.
        untried = counter.untried_name
        yield from self.chores.traits(counter, lines)
        yield from moves.shortcuts(self.table, counter, lines)
        yield from _REMOVAL
        # The engine shows a cup's top piece. Only chits can be face down, so any other needs a lid, and then all do.
        pool = pools(self.game).get(counter.id)
        lidded = pool and pool.cups and any(each.kind != "chit" for each in pool.counters)
        covered = expression('DeckName==""?0:1') if lidded else ""
        if covered:
            yield traits.layer("Lid", ["", icons.cup_lid(self.pictures)], follows=covered)
        if secret:
            yield from self._secret(counter)
        scale, offset = stance(self._lies_as(counter), self.size)
        if counter.back:
            text, key = controls.FLIP_HIDDEN if secret else controls.FLIP
            back, suffix = self.pictures.face(counter, back=True).name, self._back_name(counter)
            yield _flip_report(key)
            suffixes = [] if untried else [suffix]
            yield traits.layer(
                names.BACK, [back], suffixes=suffixes, menu=text, key=key, offset=offset, scale=scale
            )
        if untried:
            tried = expression(f"{names.BACK}_Active?0:1")
            yield traits.layer("Name", ["", ""], called=["", label(counter.name)], follows=tried)
        front = self.pictures.face(counter).name
        if scale != 1:
            yield traits.layer(
                "Front", [front, ""] if covered else [front], follows=covered, offset=offset, scale=scale
            )
        yield from self._properties(counter, acts)
        yield traits.basic("" if scale != 1 else front, label(untried or counter.name))

    def _back_name(self, counter: Counter) -> str:
        side = self.game.sides.get(self.game.side_of(counter.face(True)))
        if counter.back_is == "other-side" and side:
            return f" ({label(side.name)})"
        return _BACKS.get(counter.back_is, " (back)")

    def _secret(self, counter: Counter) -> Iterator[Trait]:
        mask = named("mask")
        is_choice = counter.kind == "choice"
        options = {
            named(f"option {number}"): label(option) for number, option in enumerate(counter.options, 1)
        }
        yield traits.report([controls.TURN_OVER.key], f"{INDENT}Turned over in $location$: $newPieceName$.")
        yield traits.trigger([], [mask], menu=controls.TURN_OVER)
        if is_choice:
            yield traits.report(options, INDENT + literal(f"{counter.name} is chosen in secret."))
            yield traits.trigger(options, [mask], expression("ObscuredToOthers!=true"))
        called = f"{label(counter.name)} (secret)" if is_choice else FACE_DOWN_CHIT
        image = self.pictures.hidden(counter).name
        yield from spare(self.pictures.face(counter).name, mask)
        yield traits.mask(names.MASK, mask, image, called, icons.padlock(self.pictures) if is_choice else "")
        if is_choice:
            yield traits.submenu(controls.CHOOSE, options.values())
            yield traits.set_global(names.CHOOSER, [Change(key, "$PieceUID$") for key in options])
            changes = (Change(key, str(n), option) for n, (key, option) in enumerate(options.items(), 1))
            yield traits.dynamic(names.OPTION, "0", changes)
            images = ["", *(self.pictures.choice(counter, option).name for option in counter.options)]
            suffixes = ["", *(f": {option}" for option in options.values())]
            yield traits.layer("Choice", images, suffixes=suffixes, follows=names.OPTION)

    def _properties(self, counter: Counter, acts: bool) -> Iterator[Trait]:
        fixed = {names.COUNTER: counter.id, KIND: counter.kind, LAYER: _LAYER_OF[self._lies_as(counter)]}
        if acts and counter.untried_name:
            titles = (quoted(markup(name)) for name in (counter.untried_name, counter.name))
            yield traits.calculated(TITLE, expression(f"{names.BACK}_Active?{':'.join(titles)}"))
        elif acts:
            fixed[TITLE] = markup(counter.name)
        if self.game.chores and not counter.unlimited:
            fixed[DOES_CHORES] = "true"
        if "turn" in counter.tags or moves.follows_weather(self.game, counter):
            fixed[turns.FOLLOWS_TURN] = "true"
        if counter.kind in ("unit", "support"):
            front, back = (self._of_face(counter, back) for back in (False, True))
            for name, value in front.items():
                if value == back[name]:
                    fixed[name] = value
                else:
                    code = f"{names.BACK}_Active?{_constant(back[name])}:{_constant(value)}"
                    yield traits.calculated(name, expression(code))
        yield traits.markers(fixed)

    def _of_face(self, counter: Counter, back: bool) -> dict[str, str]:
        face = counter.face(back)
        nation = label(self.game.nations[face.nation].name) if face.nation else "Neutral"
        return {NATION: nation, **self.attacks.factors(face, counter.kind == "unit")}


@cache
def _flip_report(key: Key) -> Trait:
    return traits.report([key], f"{INDENT}Flipped in $location$: $newPieceName$.")


def spare(front: str, mask: Key) -> Iterator[Trait]:
    """A piece in the palette is face down, for the sake of Refresh Counters. This shows its front there, and turns
    it up as it is taken."""
    yield traits.trigger([DROPPED], [mask], expression('OldMap==""&&ObscuredToOthers==true'))
    yield traits.layer("Spare", ["", front], follows=expression('CurrentMap==""?1:0'))


def _constant(value: str) -> str:
    return value if value.isdecimal() else quoted(value)
