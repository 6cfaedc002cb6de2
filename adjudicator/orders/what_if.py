"""Lines that change the game itself, to ask "what if" or to set a case on simple ground."""

from dataclasses import replace
from itertools import pairwise

from adjudicator.orders import vocabulary as look
from adjudicator.orders.lines import Line
from wargame.folder.cells import number
from wargame.game import Game
from wargame.places import Place, Route, Site
from wargame.world import Hexside, pair

VERBS = ("blank", "terrain", "regions", "hexside", "route", "value")


def changed(game: Game, line: Line) -> Game:
    world, words = game.world, line.words[1:]

    def terrain(names: tuple[str, ...], *kinds: str) -> tuple[str, ...]:
        known = [id_ for id_, each in world.terrain.items() if each.kind in kinds]
        return tuple(look.one_of(line, name, known, f"{kinds[0]} terrain") for name in names)

    def chain(names: tuple[str, ...]) -> tuple[Place, ...]:
        places = tuple(look.place(line, name, game) for name in names)
        for one, other in pairwise(places):
            if other not in world.neighbours(one):
                raise line.error(f"{one.id} and {other.id} do not touch")
        return places

    match line.verb, words:
        case "blank", [ground]:
            hexes = (id_ for id_, place in world.places.items() if place.hex)
            sites = {**world.sites, **dict.fromkeys(hexes, Site(terrain=terrain((ground,), "ground")))}
            world = replace(world, sites=sites, hexsides={}, routes=())
        case "terrain", [name, _, *_]:
            id_ = look.place(line, name, game).id
            site = replace(world.sites[id_], terrain=terrain(words[1:], "ground", "feature"))
            world = replace(world, sites={**world.sites, id_: site})
        case "regions", [name, *regions]:
            id_ = look.place(line, name, game).id
            known = tuple(look.one_of(line, region, world.regions, "region") for region in regions)
            world = replace(world, sites={**world.sites, id_: replace(world.sites[id_], regions=known)})
        case "hexside", [_, _, *_]:
            hexside = Hexside(terrain=terrain(words[2:], "hexside"))
            world = replace(world, hexsides={**world.hexsides, pair(*chain(words[:2])): hexside})
        case "route", [_, _, _, *_]:
            route = Route(terrain=terrain(words[:1], "route")[0], places=chain(words[1:]))
            world = replace(world, routes=(*world.routes, route))
        case "value", [name, value, amount]:
            return _with_value(game, line, name, value, amount)
        case _:
            raise line.error(f"write `{_FORMS[line.verb]}`")
    return replace(game, world=world)


_FORMS = {
    "blank": "blank TERRAIN",
    "terrain": "terrain HEX TERRAIN...",
    "regions": "regions HEX REGION...",
    "hexside": "hexside HEX HEX TERRAIN...",
    "route": "route TERRAIN HEX HEX...",
    "value": "value COUNTER NAME NUMBER",
}


def _with_value(game: Game, line: Line, name: str, value: str, amount: str) -> Game:
    counter = game.counters[look.one_of(line, name, game.counters, "counter")]
    try:
        values = {
            **counter.front.values,
            look.one_of(line, value, counter.front.values, "value"): number(amount),
        }
    except ValueError as error:
        raise line.error(str(error)) from error
    counter = replace(counter, front=replace(counter.front, values=values))
    if counter.back and counter.back_is == "other-side":
        counter = replace(counter, back=replace(counter.back, values=values))
    return replace(game, counters={**game.counters, counter.id: counter})
