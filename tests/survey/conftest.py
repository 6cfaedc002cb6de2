"""An invented island on the equator, where a tenth of a degree is about one hex of 11 km."""

import json

import pytest

from builder.survey.folder import survey
from wargame import load_game

GAME = """format = 1
title = "Island"
[sides]
red = { colour = "#aa0000" }

[boards.map]
[boards.map.grid]
columns = [1, 16]  # west to east
rows = [1, 12]

[sequence]
turns = 1
[sequence.phases.move]
"""
TERRAIN = """id,kind,style,cost
plain,ground,clear,1
wood,ground,woods,2
ocean,ground,sea,P
city,feature,city,
fort,feature,fort,
stream,hexside,river,1
span,hexside,bridge,
frontier,hexside,border,
lane,route,road,1
"""
BOUNDS = "bounds = [0, -0.6, 1.4, 0.6]\n"


def box(west, south, east, north):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Polygon", "coordinates": [ring]}


def line(*points):
    return {"type": "LineString", "coordinates": points}


def town(name, pop, *point):
    return {"type": "Point", "coordinates": point}, {"NAME": name, "POP_MAX": pop}


LAYERS = {
    "land": [(box(0.2, -1, 2, 1), {})],
    "countries": [(box(0.2, -1, 0.8, 1), {"name": "Westland"}), (box(0.8, -1, 2, 1), {"name": "Eastland"})],
    "landcover": [
        (box(0.9, 0.2, 1.3, 0.5), {"kind": "forest"}),
        (box(0.3, -0.5, 0.6, -0.2), {"kind": "barren"}),
    ],
    # The river comes in two pieces, and its tributary stops just short of it, as real data's do.
    "rivers": [
        (line([1.6, 0.0], [1.0, 0.05], [0.7, -0.04]), {"name": "Long"}),
        (line([0.7, -0.04], [0.2, 0.02]), {"name": "Long"}),
        (line([1.1, -0.45], [1.0, 0.03]), {"name": "Short"}),
    ],
    "roads": [(line([0.4, 0.4], [0.4, -0.35], [1.25, -0.35]), {"type": "main"})],
    "towns": [
        town("Norton", 9000, 0.4, 0.4),
        town("Łęka", 8000, 1.25, -0.35),
        town("Suburb", 7000, 0.45, 0.42),
        town("Port", 6000, 0.201, -0.3),
        town("Norton", 99000, 40, 40),
    ],
}


class Island:
    def __init__(self, root):
        self.folder, self.layers = root / "game", root / "layers"
        self.folder.mkdir()
        self.layers.mkdir()
        self.write("game.toml", GAME)
        self.write("terrain.csv", TERRAIN)
        self.write("regions.csv", "id,name,kind\nwest,Westland,country\neastland,,country\nshore,,zone\n")
        self.write("survey.toml", BOUNDS)
        for name, features in LAYERS.items():
            self.layer(name, features)

    def layer(self, name, features):
        items = [{"type": "Feature", "geometry": shape, "properties": tags} for shape, tags in features]
        (self.layers / f"{name}.geojson").write_text(
            json.dumps({"type": "FeatureCollection", "features": items})
        )

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8-sig")

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def survey(self, settings=None, *, bounds=BOUNDS, **options):
        """The game's world after a survey."""
        if settings is not None:
            self.write("survey.toml", bounds + settings)
        self.outcome = survey(self.folder, self.layers, **options)
        return load_game(self.folder).world


@pytest.fixture
def island(tmp_path):
    return Island(tmp_path)
