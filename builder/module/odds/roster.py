"""The pieces in and around an attack, as the toolbar knows them.

Each answers a roll call with how it stands. The toolbar adds what the data says of its face and its hex.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from builder.conventions import names
from builder.conventions.layout import BoardLayout
from builder.conventions.windows import stable_name
from builder.module.script import Code, Script, all_of, among, any_of, choice, text
from builder.module.zones import HEX_ZONE
from vassal_io.write import traits
from vassal_io.write.keys import named
from vassal_io.write.text import expression, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame import conditions, select
from wargame.counters import Counter
from wargame.game import Game
from wargame.grid import PITCH
from wargame.heights import height
from wargame.places import Place
from wargame.values import Number

FAR = 99
LEVEL = 60
"""Heights are held in these parts of a level."""
_ANSWER, _ANSWERED = "OddsPiece", named("piece answered")
_FIELDS = (
    *("attack", "side", "kind", "place", "location", "map", "x", "y", "moved", "marks", "counter"),
    *("strength", "defense", "fire", "gun", "rating", "formation", "reduced", "words", "name"),
    *("ground", "height"),
)
"""The piece's own, then its face's, then its hex's."""


def place_of_piece(game: Game) -> Code:
    """For a piece's own expressions, and for filters."""
    if any(place.kind == "area" for place in game.world.not_hexes):
        return f'(CurrentZone.startsWith("{HEX_ZONE}")?{text("LocationName")}:{text("CurrentZone")})'
    return text("LocationName")


class RollCall:
    """The pieces' part."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.marks = sorted(id_ for id_, counter in game.counters.items() if counter.worn_by)
        # A piece from an edition with other markers does not answer, and so gives no wrong odds.
        self.key = named(f"roll call {names.number_for(' '.join(self.marks), 10**6)}")

    def traits(self) -> list[Trait]:
        worn = (f'({text(f"{names.WORN}{id_}_Active")}=="true"?"<{id_}>":"")' for id_ in self.marks)
        fields = (
            *map(text, (names.ATTACK, "Side", "Kind")),
            place_of_piece(self.game),
            *map(text, ("LocationName", "CurrentMap", "CurrentX", "CurrentY", "Moved")),
            "+".join(worn) or '""',
            f'{text(names.COUNTER)}+({text(f"{names.BACK}_Active")}=="true"?"_":"")',
        )
        answer = Change(self.key, expression('+"~"+'.join(fields)))
        return [traits.set_global(_ANSWER, [answer]), traits.hotkey("", self.key, _ANSWERED)]


class Roster:
    def __init__(self, game: Game, script: Script, scale: int) -> None:
        self.game, self.script, self.scale, self.call = game, script, scale, RollCall(game)
        self.name = script.variable("Roster")
        self.size = f'({text(self.name)}.isEmpty()?0:{text(self.name)}.split("\\\\|").length)'
        self.counter_words: set[str] = set()
        self.place_words: set[str] = set()
        self.terrain: set[str] = set()
        """What the code has asked about. Only these are looked up."""
        self.needs_heights = False
        script.set(_ANSWER, '""', on=script.forget)
        script.set(self.name, self._entry, on=_ANSWERED)

    def summon(self, who: Code) -> None:
        self.script.broadcast(self.call.key, ("Kind", "NOT_EQUALS", "marker"), who)

    @contextmanager
    def each(self) -> Iterator["Entry"]:
        with self.script.each(self.size) as index:
            yield Entry(self, index)

    def _entry(self) -> Code:
        def field(name: str) -> Code:
            return f'{text(_ANSWER)}.split("~",-1)[{_FIELDS.index(name)}]'

        fighters = (each for each in self.game.counters.values() if each.kind in ("unit", "support"))
        faces = "".join(
            f"|{counter.id}{'_' * back}={self._face(counter, back)}"
            for counter in fighters
            for back in (False, True)[: 1 + bool(counter.back)]
        )
        # A counter that the game no longer has counts for nothing.
        key = f'"|"+{field("counter")}+"="'
        face = f'({quoted(faces)}+{key}+"0~0~0~~0~~~~|").split("\\\\"+{key})[1].split("\\\\|")[0]'
        return f'{text(self.name)}+{text(_ANSWER)}+"~"+{face}+"~"+{self._ground(field("place"))}+"|"'

    def _face(self, counter: Counter, back: bool) -> str:
        combat, values = self.game.rules.combat, counter.face(back).values
        assert combat

        def number(name: str) -> Number:
            return 0 if isinstance(value := values.get(name, 0), str) else value

        guns, leaders = combat.bombardment, combat.leaders
        rating = (number(leaders.rating) if leaders.rating else 1) if leaders else 0
        strengths = (
            number(combat.attack),
            number(combat.defense),
            number((guns and guns.strength) or combat.attack),
        )
        said = (
            select.counter_words(self.game, counter, back) & self.counter_words if self.counter_words else ()
        )
        return "~".join((
            *(str(int(each * self.scale)) for each in strengths),
            "gun" if guns and number(guns.range) > 1 else "",
            str(int(rating * self.scale)),
            _plain(counter.formation),
            "reduced" if back and counter.back_is == "reduced" else "",
            "".join(f"<{_plain(word)}>" for word in sorted(said)),
            _plain(counter.name),
        ))  # fmt: skip

    def _ground(self, place: Code) -> Code:
        world, value = self.game.world, self.game.rules.movement.height
        picked = {word: select.place_set(world, word) for word in sorted(self.place_words)}
        alike: dict[object, list[Place]] = {}
        for each in (p for p in world.places.values() if p.kind in ("hex", "area")):
            level = height(world, each, value) if self.needs_heights else 0
            described = tuple(word for word, places in picked.items() if each in places)
            alike.setdefault((world.sites[each.id].terrain, described, level), []).append(each)
        profiles: dict[str, list[str]] = {}
        for first, *others in alike.values():
            terrain = (f"<:{id_}>" for id_ in world.site(first).terrain if id_ in self.terrain)
            called = (f"<{_plain(word)}>" for word, places in picked.items() if first in places)
            level = height(world, first, value) if self.needs_heights else 0
            profile = f"{''.join((*terrain, *called))}~{int(level * LEVEL)}"
            profiles.setdefault(profile, []).extend(each.id for each in (first, *others))
        # The commonest kind of hex needs no list.
        *listed, usual = sorted(profiles, key=lambda profile: len(profiles[profile])) or ["~0"]
        found = [choice(among(place, profiles[profile]), quoted(f"|{profile}")) for profile in listed]
        return f'({"+".join([*found, quoted(f"|{usual}")])}).split("\\\\|")[1]'


class Entry:
    """Code that asks about one piece of the roster, and about the place where it stands."""

    def __init__(self, roster: Roster, index: Code) -> None:
        self.roster, self.index = roster, index

    def __getitem__(self, field: str) -> Code:
        return f'{text(self.roster.name)}.split("\\\\|")[{self.index}].split("~",-1)[{_FIELDS.index(field)}]'

    def number(self, field: str) -> Code:
        return f"Integer.parseInt({self[field]})"

    def has(self, field: str, value: Code | None = None) -> Code:
        return f"!{self[field]}.isEmpty()" if value is None else f"{self[field]}.equals({value})"

    @property
    def is_unit(self) -> Code:
        return self.has("kind", '"unit"')

    def is_called(self, word: str) -> Code:
        """By a word of a selector of counters."""
        self.roster.counter_words.add(word)
        return f"{self['words']}.contains({quoted(f'<{_plain(word)}>')})"

    def is_picked(self, selector: str) -> Code:
        groups = select.alternatives(selector)
        return any_of(
            *(all_of(*(f"{'!' * (not wanted)}{self.is_called(w)}" for wanted, w in g)) for g in groups)
        )

    def is_under(self, marker: str) -> Code:
        wanted = quoted(expression(f'{text(names.COUNTER)}.equals("{marker}")'))
        return f"CountLocation({self['location']},{self['map']},{wanted})>0"

    def is_marked(self, marker: str) -> Code:
        return any_of(f'{self["marks"]}.contains("<{marker}>")', self.is_under(marker))

    def is_in(self, selector: str) -> Code:
        def holds(word: str) -> Code:
            if word.startswith(conditions.MARKED):
                return f"({self.is_under(word.removeprefix(conditions.MARKED))})"
            self.roster.place_words.add(word)
            return f"{self['ground']}.contains({quoted(f'<{_plain(word)}>')})"

        groups = select.alternatives(selector)
        return any_of(*(all_of(*("!" * (not wanted) + holds(word) for wanted, word in g)) for g in groups))

    def stands_on(self, terrain: str) -> Code:
        """As the map is printed."""
        self.roster.terrain.add(terrain)
        return f'{self["ground"]}.contains("<:{terrain}>")'

    def climb_to(self, other: "Entry") -> Code:
        self.roster.needs_heights = True
        return f"({other.number('height')}-{self.number('height')})"

    def offset(self, other: "Entry", board: str) -> tuple[Code, Code]:
        """In straight lines of hexes, and in half hexes along them."""
        (lines, pitch), (halves, half) = self._apart(other, board)
        return f"Math.round(({lines})/{pitch})", f"Math.round(({halves})/{half})"

    def _apart(self, other: "Entry", board: str) -> list[tuple[Code, float]]:
        """The pixels across the lines and along them, each with the pixels that make one."""
        world = self.roster.game.world
        grid, scale = world.boards[board].grid, BoardLayout(world, world.boards[board]).scale
        axes = "xy" if grid and grid.orientation == "flat" else "yx"
        steps = round(PITCH * scale, 3), scale / 2
        return [
            (f"{other.number(axis)}-{self.number(axis)}", step)
            for axis, step in zip(axes, steps, strict=True)
        ]

    def on_board(self, other: "Entry") -> Iterator[tuple[str, Code]]:
        """Each board that has hexes, with whether both stand in hexes of it."""
        world = self.roster.game.world
        areas = [place.id for place in world.not_hexes if place.board]
        for id_ in (id_ for id_, board in world.boards.items() if board.grid):
            there = (each.has("map", quoted(stable_name(id_))) for each in (self, other))
            titles = [*areas, *(world.title(world.places[area]) for area in areas)]
            boxed = (f"!{among(each['place'], titles)}" for each in (self, other) if areas)
            yield id_, all_of(*there, *boxed)

    def distance(self, other: "Entry") -> Code:
        """In hexes; `FAR` between two boards or areas, unless they join."""
        world, code = self.roster.game.world, str(FAR)
        for board, both in self.on_board(other):
            lines, halves = (f"Math.round(Math.abs({px})/{step})" for px, step in self._apart(other, board))
            code = choice(both, f"Math.max({lines},({lines}+{halves})/2)", code)
        joins = (
            pair
            for id_, site in world.sites.items()
            for to in site.neighbours
            for pair in (f"{id_}>{to}", f"{to}>{id_}")
        )
        code = choice(among(self.step_to(other), joins), "1", code)
        return choice(self.has("place", other["place"]), "0", code)

    def step_to(self, other: "Entry") -> Code:
        return f'{self["place"]}+">"+{other["place"]}'


def _plain(name: str) -> str:
    """As HTML, and with none of the signs that part an entry."""
    return markup(name).replace("|", "&#124;").replace("~", "&#126;").replace("=", "&#61;")
