"""Made-up boards that use every style, and their rendered pictures."""

from dataclasses import replace
from functools import cache
from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image

from builder.art import render
from builder.art.map import BoardArt
from wargame import load_game
from wargame.grid import Grid
from wargame.places import Board, Label, Place, Region, Route, Site
from wargame.terrain import Terrain
from wargame.world import Hexside, World, pair

STYLES = {
    "ground": "clear,woods,rough,marsh,highland,mountain,desert,urban,dense,sea,lake,rough woods",
    "feature": "town,city,capital,port,industry,airbase,airfield,installation,dam,fort,objective",
    "hexside": "river,major-river,canal,water,bridge,border,ridge",
    "route": "track,road,primary-road,highway,railway,corridor,road blue",
}
TERRAIN = {
    style.replace(" ", "-"): Terrain(id=style.replace(" ", "-"), name=style.title(), kind=kind, style=style)
    for kind, styles in STYLES.items()
    for style in styles.split(",")
}
NAMES = ("Ash", "Great Missenden", "Łódź", "Stow-on-the-Wold", "Нарва", "Bishop's <b>Lydeard</b>")


@pytest.fixture(scope="session")
def visegrad():
    return load_game("visegrad")


@pytest.fixture(scope="session")
def bundled():
    """The art of each board of a bundled game, drawn once."""

    @cache
    def boards(name):
        game = load_game(name)
        return [BoardArt(game, board) for board in game.world.boards]

    return boards


@pytest.fixture(scope="session")
def made_up(visegrad):
    """A random board. Each of `features`, `hexsides` and `routes` names the terrain to strew."""

    def make(grounds, features=(), hexsides=(), routes=(), *, size=(9, 7), gaps=0.0, seed=1, **grid):
        dice = Random(seed)
        board = Board(id="map", name="Map", grid=Grid(columns=(1, size[0]), rows=(1, size[1]), **grid))
        hexes = [hex_ for hex_ in board.grid.hexes() if dice.random() >= gaps]
        at = {hex_: Place(board.grid.name(hex_), "hex", "map", hex_) for hex_ in hexes}
        sites = {}
        for place in at.values():
            signs = (
                dice.sample(features, dice.randint(1, len(features[:2])))
                if features and dice.random() < 0.3
                else []
            )
            name = dice.choice(NAMES) if signs else ""
            sites[place.id] = Site(terrain=(dice.choice(grounds), *signs), name=name)
        links = [(at[hex_], at[other]) for hex_ in at for other in hex_.neighbours()[:3] if other in at]
        ways = []
        for terrain in routes:
            run = [dice.choice(hexes)]
            for _ in range(12):
                onward = [other for other in run[-1].neighbours() if other in at and other not in run]
                run += dice.sample(onward, min(1, len(onward)))
            ways.append(Route(terrain=terrain, places=tuple(at[hex_] for hex_ in run)))
        middle = at[hexes[len(hexes) // 2]]
        world = World(
            boards={"map": board},
            terrain=TERRAIN,
            places={place.id: place for place in at.values()},
            sites=sites,
            hexsides={
                pair(*link): Hexside(terrain=(dice.choice(hexsides),))
                for link in links
                if hexsides and dice.random() < 0.25
            },
            routes=tuple(ways),
            labels=(Label(text="The Wolds", style="range", place=middle, angle=20),) * bool(features),
        )
        return replace(visegrad, world=world)

    return make


@pytest.fixture(scope="session")
def area_game(visegrad):
    """Two countries and an island, in one sea."""

    def area(name, terrain, country, left, top, right, bottom, *neighbours):
        outline = (((left, top), (right, top), (right, bottom), (left, bottom)),)
        regions = (country,) * bool(country)
        return Site(name=name, terrain=terrain, regions=regions, outline=outline, neighbours=neighbours)

    sites = {
        "west": area("Westmark", ("woods", "capital"), "one", 0, 0, 3, 3, "east", "isle"),
        "east": area("Eastmark", ("mountain",), "two", 3, 0, 6, 3),
        "south": area("Southmark", ("clear", "port"), "two", 3, 3, 6, 6, "east"),
        "isle": area("Isle", ("marsh",), "one", 0.4, 4.6, 1.8, 5.8),
        "bay": area("The Bay", ("sea",), "", 0, 3, 3, 6),
    }
    places = {id_: Place(id_, "area", "map") for id_ in sites}
    world = World(
        boards={"map": Board(id="map", name="Map", size=(6, 6))},
        terrain=TERRAIN,
        places=places,
        sites=sites,
        regions={id_: Region(id=id_, name=id_) for id_ in ("one", "two")},
        hexsides={("east", "south"): Hexside(terrain=("major-river",))},
    )
    return replace(visegrad, world=world)


@pytest.fixture(scope="session")
def pixels():
    """A drawing, or only some of its layers, as rows of red, green, blue and alpha."""

    def draw(drawing, *layers):
        if layers:
            drawing = replace(drawing, layers={name: drawing.layers[name] for name in layers})
        return np.asarray(Image.open(BytesIO(render.png(drawing))).convert("RGBA"), np.int16)

    return draw
