"""Each counter as a piece: its pictures, its properties and its menu."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from builder.art.pictures import Pictures
from builder.conventions import names
from builder.module import attacks, controls, icons, moves, toolbar, turns
from builder.module.attacks import Attacks
from builder.module.table import Table
from vassal_io.write import traits
from vassal_io.write.keys import named
from vassal_io.write.text import INDENT, expression, label, literal, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame import select
from wargame.counters import Counter
from wargame.game import Game
from wargame.scenarios import Placement

LAYER, KIND, NATION, _TITLE = "Layer", "Kind", "Nation", "Title"
LAYERS = ("Units", "Support", "Markers", "Target")
DROPPED = named("dropped")
FACE_DOWN_CHIT = "a face-down chit"
_LAYER_OF = {"unit": "Units", "support": "Support", "marker": "Markers", "chit": "Markers", "choice": "Units"}
# What lies on top of units is smaller and off centre, so that they can still be read and picked up.
_SET_ASIDE = {"support": (0.86, -0.2, -0.2), "marker": (0.74, 0.24, -0.24)}
_BACKS = {"reduced": " (reduced)", "used": " (used)"}


@dataclass(frozen=True)
class Design:
    name: str
    gpid: str
    shared: tuple[Trait, ...]
    """The outer traits, which like counters have from one prototype."""
    own: tuple[Trait, ...]
    """The rest, down to the basic piece."""
    layer: str

    @cached_property
    def type(self) -> str:
        return traits.nest([trait.type for trait in (*self.shared, *self.own)])

    def state(self, states: Mapping[str, str], basic: str) -> str:
        outer = (*self.shared, *self.own[:-1])
        return traits.nest([*(states.get(trait.name, trait.state) for trait in outer), basic])


class Designer:
    """Refresh Counters keeps a trait's state only if its type is unchanged, so no trait that has a state
    holds a counter's name or factors."""

    def __init__(self, game: Game, pictures: Pictures) -> None:
        self.game, self.pictures = game, pictures
        self.size = pictures.counter_pixels
        self.table = Table(game, self.size)
        self.attacks = Attacks(game)
        self.controls = controls.GameControls(game)
        self.gpids = names.gpids([*game.counters, ""])
        self._designs: dict[str, Design] = {}
        self._lines: dict[str, list[Placement]] = {}
        for scenario in game.scenarios.values():
            for line in scenario.placements:
                self._lines.setdefault(line.counter, []).append(line)

    def design(self, counter: Counter) -> Design:
        if counter.id not in self._designs:
            shared, own = tuple(self._menu(counter)), tuple(self._body(counter))
            name, gpid = label(counter.name), self.gpids[counter.id]
            self._designs[counter.id] = Design(name, gpid, shared, own, _LAYER_OF[counter.kind])
        return self._designs[counter.id]

    def empty_target(self) -> Design:
        """Declares an attack on the place where it is dropped, and goes when that attack is over."""
        own = (
            traits.trigger([DROPPED], [controls.TARGET.key]),
            traits.trigger([attacks.STAND_DOWN], [controls.REMOVE.key]),
            *self.attacks.traits([], attacks=False),
            traits.delete(*controls.REMOVE),
            traits.markers({LAYER: "Target"}),
            traits.basic(icons.crosshairs(self.pictures), "Target"),
        )
        return Design(controls.EMPTY_TARGET, self.gpids[""], (), own, "Target")

    @cached_property
    def _frames(self) -> list[str]:
        return icons.role_frames(self.pictures)

    def _picked(self, selector: str, counter: Counter) -> bool:
        return any(
            select.picks_counter(self.game, selector, counter, back) for back in {False, bool(counter.back)}
        )

    def _menu(self, counter: Counter) -> Iterator[Trait]:
        if counter.kind == "unit":
            corner = (round(self.size * 0.3), round(self.size * -0.6))
            yield traits.trail("31,138,76", turns.UNMARK)
        if counter.kind in ("unit", "support"):
            yield from self.attacks.traits(self._frames)
            yield traits.separator()
        yield from self._actions(counter)
        yield from self._marks(counter)
        if counter.kind == "unit":
            yield traits.moved_mark(icons.moved_mark(self.pictures), corner, *controls.MOVED, turns.UNMARK)
        if counter.kind != "marker":
            # A scenario's own pieces are never deleted, but by an agreed correction.
            yield traits.restrict(
                [controls.REMOVE.key], expression(f'{names.PIECE}!=""&&!{names.CORRECTING}')
            )

    def _actions(self, counter: Counter) -> Iterator[Trait]:
        actions = [action for action in self.game.actions.values() if self._picked(action.on, counter)]
        keys = [self.controls.actions[action.id].key for action in actions]
        if once := [key for action, key in zip(actions, keys, strict=True) if action.ask or action.once]:
            # The first of the selected pieces drops the selection, which bars the command to the others.
            yield traits.restrict(once, expression("Selected!=true"))
            yield traits.trigger(once, [named("deselect")])
            yield traits.deselect_all(named("deselect"))
        if actions:
            yield traits.set_global(names.ACTOR, [Change(key, "$PieceUID$") for key in keys])
            yield traits.set_global(toolbar.ACTOR_TITLE, [Change(key, f"${_TITLE}$") for key in keys])
            yield from (traits.hotkey(*self.controls.actions[a.id], toolbar.call(a)) for a in actions)
            yield traits.separator()

    def _marks(self, counter: Counter) -> Iterator[Trait]:
        set_up_with = {mark for line in self._lines.get(counter.id, ()) for mark in line.marks}
        keys = []
        for index, (id_, (text, key)) in enumerate(self.controls.marks.items()):
            marker = self.game.counters[id_]
            if id_ in set_up_with or self._picked(marker.worn_by, counter):
                # Down the left edge, and then down the right.
                column, row = divmod(index % 6, 3)
                offset = (round(self.size * (column - 0.5)), round(self.size * (row * 0.38 - 0.34)))
                badge = self.pictures.badge(marker).name
                keys.append(key)
                yield traits.layer(
                    names.WORN + id_, [badge], suffixes=[f" [{text}]"], menu=text, key=key, offset=offset
                )
        if keys:
            yield traits.report(keys, f"{INDENT}$oldPieceName$ in $location$ is now $newPieceName$.")

    def _body(self, counter: Counter) -> Iterator[Trait]:
        lines = self._lines.get(counter.id, [])
        secret = counter.kind in ("chit", "choice")
        yield from moves.shortcuts(self.table, counter, lines)
        yield traits.report([controls.REMOVE.key], f"{INDENT}$newPieceName$ is removed.")
        yield traits.delete(*controls.REMOVE)
        if secret:
            yield from self._secret(counter)
        elif moves.cups(self.game, lines):
            covered = expression('DeckName==""?0:1')
            lid = ["", icons.cup_lid(self.pictures)]
            yield traits.layer("Lid", lid, follows=covered)
        scale, right, down = _SET_ASIDE.get(counter.kind, (1, 0, 0))
        offset = round(self.size * right), round(self.size * down)
        if counter.back:
            text, key = controls.FLIP_HIDDEN if secret else controls.FLIP
            back, suffix = self.pictures.face(counter, back=True).name, self._back_name(counter)
            yield traits.report([key], f"{INDENT}$oldPieceName$ in $location$ flips to $newPieceName$.")
            yield traits.layer(
                names.BACK, [back], suffixes=[suffix], menu=text, key=key, offset=offset, scale=scale
            )
        front = self.pictures.face(counter).name
        if counter.kind in _SET_ASIDE:
            yield traits.layer("Front", [front], offset=offset, scale=scale)
        yield from self._properties(counter)
        yield traits.basic("" if counter.kind in _SET_ASIDE else front, label(counter.name))

    def _back_name(self, counter: Counter) -> str:
        side = self.game.sides.get(self.game.side_of(counter.face(True)))
        if counter.back_is == "other-side" and side:
            return f" ({label(side.name)})"
        return _BACKS.get(counter.back_is, " (back)")

    def _secret(self, counter: Counter) -> Iterator[Trait]:
        text, turn_over = controls.TURN_OVER
        is_choice = counter.kind == "choice"
        options = {
            named(f"option {number}"): label(option) for number, option in enumerate(counter.options, 1)
        }
        yield traits.report([turn_over], f"{INDENT}Turned over in $location$: $newPieceName$.")
        if is_choice:
            yield traits.report(options, INDENT + literal(f"{counter.name} is chosen in secret."))
            yield traits.trigger(options, [turn_over], expression("ObscuredToOthers!=true"))
        called = f"{label(counter.name)} (secret)" if is_choice else FACE_DOWN_CHIT
        image = self.pictures.hidden(counter).name
        yield traits.mask(names.MASK, text, turn_over, image, called, owner_sees=is_choice)
        if is_choice:
            yield traits.submenu(controls.CHOOSE, options.values())
            yield traits.set_global(names.CHOOSER, [Change(key, "$PieceUID$") for key in options])
            changes = (Change(key, str(n), option) for n, (key, option) in enumerate(options.items(), 1))
            yield traits.dynamic(names.OPTION, "0", changes)
            images = ["", *(self.pictures.choice(counter, option).name for option in counter.options)]
            suffixes = ["", *(f": {option}" for option in options.values())]
            yield traits.layer("Choice", images, suffixes=suffixes, follows=names.OPTION)

    def _properties(self, counter: Counter) -> Iterator[Trait]:
        fixed = {names.COUNTER: counter.id, KIND: counter.kind, LAYER: _LAYER_OF[counter.kind]}
        if any(self._picked(action.on, counter) for action in self.game.actions.values()):
            fixed[_TITLE] = markup(counter.name)
        if "turn" in counter.tags:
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


def _constant(value: str) -> str:
    return value if value.isdecimal() else quoted(value)
