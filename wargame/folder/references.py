"""Checking that names and selectors point at something."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import get_args

from wargame.conditions import MARKED, MOVED_BY, SCOPES, STATES, spans
from wargame.counters import CounterKind
from wargame.folder.conditions import slips
from wargame.folder.faults import LISTED, apostrophes, quoted
from wargame.folder.lookup import Names
from wargame.folder.manifest import ValueColumns
from wargame.folder.settings import Reference
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import PLACE_TABLES
from wargame.game import Game
from wargame.places import PlaceKind
from wargame.select import EDGES, counter_words
from wargame.text import straightened


class References:
    def __init__(self, stack: Stack, game: Game, values: ValueColumns) -> None:
        self.stack, self.game = stack, game
        world = game.world
        grids = [board.grid.named for board in world.boards.values() if board.grid]
        self._sources: dict[str, tuple[Iterable[str], tuple[str, ...]]] = {
            "side": (game.sides, ("sides",)),
            "nation": (game.nations, ("nations",)),
            "chart": (stack.charts, ("charts",)),
            "counter": (game.counters, ("counters",)),
            "terrain": (world.terrain, ("terrain",)),
            "region": (world.regions, ("regions",)),
            "place": (world.places, PLACE_TABLES),
            "anchor": (chain(world.places, *grids), PLACE_TABLES),
            "track": (world.tracks, PLACE_TABLES),
            "board": (world.boards, ("boards",)),
            "phase": (game.sequence.phases, ("sequence",)),
            "action": (game.actions, ("actions",)),
            "weather": (game.rules.weather.kinds if game.rules.weather else (), ()),
            "event": (game.rules.events, ()),
            "mode": (game.rules.movement.modes, ()),
            "option": (game.options, ("options",)),
            "scenario": (game.scenarios, ("scenarios",)),
            "value": ((*values.counters, *values.terrain, *values.hexes, *values.places), ("values",)),
        }
        self._selectors: dict[str, str] = {}
        self._names: dict[str, Names] = {}

    def names(self, kind: str) -> Names:
        if kind not in self._names:
            known, tables = self._sources[kind]
            self._names[kind] = self.stack.names(kind.replace("anchor", "place"), known, *tables)
        return self._names[kind]

    def places(self, selector: str) -> str:
        """The selector with each word properly spelt."""
        if place := self.names("place").find(selector):
            return place
        if selector not in self._selectors:
            groups = map(self._whole_name, self._whole_name(selector).split(","))
            self._selectors[selector] = _respelt(",".join(groups), self._place_word)
        return self._selectors[selector]

    def place(self, text: str) -> str:
        """One place, by its id or else its name."""
        names = self.names("place")
        return names.find(text) or self._by_name(text) or names(text)

    def _whole_name(self, text: str) -> str:
        """An id in place of a name that has spaces in it, unless its words make a selector as they are."""
        return text if all(map(self._place_words.find, text.split())) else self._by_name(text) or text

    def _by_name(self, text: str) -> str:
        """The place that is called Berlin, or Turn 1. Nothing if none is."""
        found = self._called.get(_plain(text), [""])
        if len(found) > 1:
            raise ValueError(
                f"{quoted(text)} could be {' or '.join(found[:LISTED])}. Write the one that you mean."
            )
        return found[0]

    @cached_property
    def _called(self) -> dict[str, list[str]]:
        called: dict[str, list[str]] = {}
        for id_, name in self._place_names.items():
            called.setdefault(_plain(name), []).append(id_)
        return called

    @cached_property
    def _place_names(self) -> dict[str, str]:
        world = self.game.world
        return {
            id_: world.title(place) if place.kind == "space" else name
            for id_, place in world.places.items()
            if (name := world.sites[id_].name)
        }

    def pieces(self, selector: str) -> str:
        return _respelt(selector, self._printed_word)

    def _printed_word(self, word: str) -> str:
        if (word in STATES or word.startswith((MARKED, MOVED_BY))) and not self._piece_words.find(word):
            raise ValueError(f"Only a condition can ask for {quoted(word)}. This goes by what a counter is.")
        return self._piece_words(word)

    def pieces_in_play(self, selector: str) -> str:
        """In a condition, which has more words."""
        return _respelt(selector, lambda word: self._marked(word) or self._piece_words_in_play(word))

    def places_in_play(self, selector: str) -> str:
        if "in-zoc" in selector.replace("!", " ").split() and not self._place_words.find("in-zoc"):
            raise ValueError("For a step into an enemy zone write into-zoc, and for one out of it from-zoc.")
        if MARKED not in selector:
            return self.places(selector)
        return _respelt(selector, lambda word: self._marked(word) or self._place_word(word))

    def _marked(self, word: str) -> str:
        if word.startswith(MOVED_BY):
            return MOVED_BY + self.names("mode")(word.removeprefix(MOVED_BY))
        return MARKED + self.names("counter")(word.removeprefix(MARKED)) if word.startswith(MARKED) else ""

    def check(self, reference: Reference) -> None:
        kind, text, key = reference
        if kind.startswith("when "):
            for message in slips(self, text, SCOPES[kind.removeprefix("when ")]):
                self.stack.complain(key, message)
            return
        try:
            if kind in ("places", "pieces"):
                proper = self.places(text) if kind == "places" else self.pieces(text)
            elif kind == "spans":
                spans(text, "roll" if key[-1].endswith("on") else "turn")
                return
            elif kind == "file":
                self.stack.attachments(text)
                return
            else:
                proper = self.names(kind)(text) if kind in self._sources else text
        except ValueError as error:
            self.stack.complain(key, str(error))
            return
        if "".join(proper.split()).strip(",") != "".join(text.split()).strip(","):
            why = " Settings know a place by its id alone." * (kind == "places")
            why = apostrophes(text, proper) or why
            self.stack.complain(key, f"Spell it {quoted(proper)} here.{why}")

    def _place_word(self, word: str) -> str:
        centre, near, radius = word.partition("~")
        if not near:
            return self._place_words.find(word) or self._by_name(word) or self._place_words(word)
        if not (radius.isdecimal() and len(radius) < 5):
            raise ValueError(f"{quoted(word)} should be a hex and a distance, like 2017~2.")
        return f"{self.place(centre)}~{radius}"

    @cached_property
    def _place_words(self) -> Names:
        world = self.game.world
        known = (*world.places, *world.regions, *world.terrain, *world.tracks, *world.boards)
        known += (*get_args(PlaceKind), *(f"edge:{edge}" for edge in EDGES))
        names = self.stack.names("place, region or terrain", known, *PLACE_TABLES, "regions", "terrain")
        names.also = self._place_names.values
        return names

    @cached_property
    def _piece_words(self) -> Names:
        game = self.game
        known = {*get_args(CounterKind), *game.sides, *game.nations}
        for counter in game.counters.values():
            known |= counter_words(game, counter)
            if counter.back:
                known |= counter_words(game, counter, back=True)
        return self.stack.names("counter, nation, symbol or tag", sorted(known), "counters", "nations")

    @cached_property
    def _piece_words_in_play(self) -> Names:
        known = (*self._piece_words.known, *STATES)
        return self.stack.names(self._piece_words.kind, known, "counters", "nations")


def _plain(name: str) -> str:
    return " ".join(straightened(name).casefold().split())


def _respelt(selector: str, spell: Callable[[str], str]) -> str:
    errors = []

    def respelt(word: str) -> str:
        try:
            return "!" * word.startswith("!") + spell(word.lstrip("!"))
        except ValueError as error:
            errors.append(str(error))
            return word

    groups = [" ".join(map(respelt, group.split())) for group in selector.split(",")]
    if errors:
        raise ValueError(" ".join(dict.fromkeys(errors)).strip())
    return ", ".join(filter(None, groups))
