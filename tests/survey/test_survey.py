import math
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.maps import having, named, networks, reaches_shore, river_links, steps

from builder.survey.warp import Warp
from wargame.errors import InputError


def under(world, longitude, latitude):
    """The hex at a spot, by plain proportion: the box of 1.4 by 1.2 degrees just fills the board's width."""
    grid = world.boards["map"].grid
    scale = grid.size[0] / 1.4
    return grid.name(grid.hex_under((longitude * scale, grid.size[1] / 2 - latitude * scale)))


def test_one_line_of_settings_finds_ground_coast_and_countries(island):
    world = island.survey()
    assert under(world, 0.05, 0) in having(world, "ocean")
    assert under(world, 1.1, 0.35) in having(world, "wood", "eastland")
    assert under(world, 0.5, -0.45) in having(world, "plain", "west")
    # The forest is 0.4 by 0.3 degrees, and a hex is 0.0084 square degrees.
    assert 11 <= len(having(world, "wood")) <= 17
    assert all(not world.sites[id_].regions for id_ in having(world, "ocean"))
    assert {label.text for label in world.labels} >= {"Westland", "Eastland", "Long"}


def test_a_border_runs_between_the_two_countries_from_edge_to_edge(island):
    world = island.survey()
    sides = [pair for pair, hexside in world.hexsides.items() if "frontier" in hexside.terrain]
    assert {frozenset(world.sites[id_].regions[0] for id_ in pair) for pair in sides} == {
        frozenset(("west", "eastland"))
    }
    assert len(networks(river_links(world, "frontier"))) == 1


def test_towns_keep_apart_and_ashore(island):
    world = island.survey()
    towns = named(world)
    assert set(towns) == {"Norton", "Łęka", "Port"}
    assert towns["Norton"] == under(world, 0.4, 0.4)
    assert towns["Port"] in having(world, "plain", "city")


@pytest.mark.parametrize("grid", ["", 'shifted = "odd"', 'orientation = "pointy"'])
def test_rivers_and_roads_have_no_breaks(island, grid):
    island.write("game.toml", island.read("game.toml").replace("rows =", f"{grid}\nrows ="))
    world = island.survey()
    links = river_links(world, "stream")
    (river,) = networks(links)
    assert len(river) == len(links) + 1, "a river has no loops"
    assert sum(reaches_shore(world, [corner], "ocean") for corner in river) >= 2
    (roads,) = networks(steps(world))
    assert having(world, "city") <= roads
    assert not roads & having(world, "ocean")
    wet = {frozenset(pair) for pair, side in world.hexsides.items() if "stream" in side.terrain}
    spans = {frozenset(pair) for pair, side in world.hexsides.items() if "span" in side.terrain}
    assert spans == wet & steps(world) != set()


def test_a_traced_road_turns_the_corner_that_the_real_one_does(island):
    world = island.survey('[[routes]]\nterrain = "lane"\nlayer = "roads"\nwhere = { type = "main" }')
    (route,) = world.routes
    assert {route.places[0].id, route.places[-1].id} == {under(world, 0.4, 0.4), under(world, 1.25, -0.35)}
    corner = world.places[under(world, 0.4, -0.35)].hex
    assert min(place.hex.distance(corner) for place in route.places) <= 1


def test_a_route_passes_its_stops_in_order(island):
    world = island.survey('[[routes]]\nterrain = "lane"\nname = "A1"\nthrough = "Port, 1202, Leka"')
    (route,) = world.routes
    way = [place.id for place in route.places]
    assert (route.name, way[0], way[-1]) == ("A1", named(world)["Port"], named(world)["Łęka"])
    assert "1202" in way


def test_patches_pick_blocks_neighbours_and_clumps(island):
    world = island.survey("""
        ground = [
            { terrain = "ocean", hexes = "0101:0212 0801:0812" },
            { terrain = "wood", hexes = "0505 1010:1111", smallest = 2 },
            { terrain = "fort", within = "land", reaching = "0303" },
        ]
        omit = [{ hexes = "1601:1612" }]
        regions = [{ region = "shore", within = "land !fort", beside = "ocean" }]
        routes = []
    """)
    assert having(world, "wood") == {"1010", "1011", "1110", "1111"}
    assert having(world, "fort") == {f"{column:02}{row:02}" for column in range(3, 8) for row in range(1, 13)}
    assert having(world, "shore") == {f"09{row:02}" for row in range(1, 13)}
    assert "1601" not in world.places


def test_anchors_turn_and_bend_the_geography(island):
    world = island.survey('[anchors]\nNorton = "1210"\nLeka = "0403"\nPort = "1304"', bounds="")
    assert named(world) == {"Norton": "1210", "Łęka": "0403", "Port": "1304"}


def test_a_hex_size_resizes_the_grid_and_leaves_the_rest_of_the_file(island):
    before = island.read("game.toml")
    island.survey("hex_km = 20")
    # 155.7 km in columns 17.3 km apart, and 133.4 km in rows of 20.
    assert island.read("game.toml") == before.replace("[1, 16]", "[1, 9]").replace("[1, 12]", "[1, 7]")


def test_a_board_without_a_grid_is_given_one(island):
    text = island.read("game.toml")
    island.write("game.toml", text[: text.index("[boards.map.grid]")] + text[text.index("[sequence]") :])
    island.survey("hex_km = 20")
    assert tomllib.loads(island.read("game.toml"))["boards"]["map"]["grid"] == {
        "columns": [1, 9],
        "rows": [1, 7],
    }


def test_areas_share_out_a_board_and_find_their_neighbours(island):
    island.write("game.toml", island.read("game.toml") + "[boards.display]\nsize = [14, 12]\n")
    world = island.survey("""
        [boards.map]
        [boards.display]
        areas = [
            { id = "keep", outline = "0.45 0.1, 0.55 0.1, 0.55 -0.1, 0.45 -0.1", enlarge = [2, 1] },
            { id = "left", layer = "countries", where = { name = "Westland" } },
            { id = "right", layer = "land" },
        ]
    """)
    assert {id_: set(world.sites[id_].neighbours) for id_ in ("keep", "left", "right")} == {
        "keep": {"left"},
        "left": {"keep", "right"},
        "right": {"left"},
    }
    sizes = {id_: sum(map(area, world.sites[id_].outline)) for id_ in ("keep", "left", "right")}
    assert sizes == pytest.approx({"keep": 4, "left": 68, "right": 72}, abs=0.5)


def area(ring):
    return (
        abs(
            sum(
                x * far_y - y * far_x
                for (x, y), (far_x, far_y) in zip(ring, ring[1:] + ring[:1], strict=True)
            )
        )
        / 2
    )


def test_natural_earths_own_file_names_serve(island):
    expected = named(island.survey())
    (island.layers / "towns.geojson").rename(island.layers / "ne_10m_populated_places.geojson")
    (island.layers / "landcover.geojson").unlink()
    assert named(island.survey()) == expected
    (island.layers / "ne_10m_populated_places.geojson").rename(island.layers / "mine.geojson")
    assert named(island.survey('layers = { towns = "mine" }')) == expected
    assert "No wood was looked for: there is no landcover.geojson." in island.outcome.warnings


@given(
    st.lists(
        st.tuples(*[st.integers(0, 20)] * 4),
        min_size=2,
        max_size=8,
        unique_by=(lambda a: a[:2], lambda a: a[2:]),
    )
)
def test_every_anchor_is_met(rows):
    anchors = [
        ((10 + east / 2, 45 + north / 2), (east + x / 50, 20 - north + y / 50)) for east, north, x, y in rows
    ]
    warp = Warp(anchors, (20, 20))
    assert max(math.dist(warp.point(degrees), spot) for degrees, spot in anchors) < 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("hex_kms = 3", 'Did you mean "hex_km"'),
        ("hex_km = 0.01", "the limit is"),
        ("hex_km = ten", "line 2"),
        ('[anchors]\nPort = "0101"', "either `bounds` or"),
        ("[boards.mop]", "Did you mean map"),
        ('[[ground]]\nterrain = "wod"', r"\[\[ground\]\] number 1: .* Did you mean wood"),
        ('[[ground]]\nterrain = "wood"\nlayer = "landcovr"', "Did you mean landcover"),
        ('[[ground]]\nterrain = "wood"\nlayer = "landcover"\nwhere = { knd = 1 }', "Did you mean kind"),
        ('[[ground]]\nterrain = "wood"\nlayer = "land"\ncover = 40', "between 0 and 1"),
        ('[[ground]]\nterrain = "wood"\noutline = "1 2, 3"', "not a longitude and a latitude"),
        ('[[ground]]\nterrain = "wood"\nhexes = "9999"', "no hex 9999"),
        ('[[ground]]\nterrain = "ocean"', "the map has no land"),
        ('[[towns]]\nterrain = "city"\nnames = ["Nortn"]', "Did you mean Norton"),
        ('[[routes]]\nterrain = "lane"\nthrough = "Port, 0101"', "no way by land from Port to 0101"),
        ('[[hexsides]]\nterrain = "stream"\nbetween = ["0505 0507"]', "not two hexes that touch"),
    ],
)
def test_a_bad_setting_is_named_and_the_last_map_stays(island, settings, message):
    island.survey("towns = []\nhexsides = []")
    before = island.files()
    with pytest.raises(InputError, match=rf"survey\.toml.*{message}"):
        island.survey(settings)
    assert island.files() | {"survey.toml": b""} == before | {"survey.toml": b""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"type": "FeatureCollection", "featu', "cut short"),
        ("[1, 2]", "not GeoJSON"),
        ('{"type": "FeatureCollection", "features": 7}', "not GeoJSON"),
        ('{"type": "FeatureCollection", "features": [{"geometry": {"type": "Blob"}}]}', "feature 1"),
        ('{"type": "Point", "coordinates": [500000, 5700000]}', "WGS 84"),
    ],
)
def test_a_bad_layer_is_named(island, text, message):
    (island.layers / "land.geojson").write_text(text)
    with pytest.raises(InputError, match=rf"land\.geojson: .*{message}"):
        island.survey()


def test_the_command_surveys_a_new_game_that_then_loads(hexwright, island, tmp_path):
    game = tmp_path / "mine"
    assert hexwright("new", game).returncode == 0
    (game / "survey.toml").write_text("bounds = [0, -0.6, 1.4, 0.6]\nhex_km = 10")
    refused = hexwright("survey", game, island.layers)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--replace" in refused.stderr
    done = hexwright("survey", game, island.layers, "--replace")
    assert done.returncode == 0
    assert "18 by 14 hexes" in done.stdout
    assert "Łęka" in (game / "hexes.csv").read_text(encoding="utf-8")
    assert "needs mending" not in done.stderr
