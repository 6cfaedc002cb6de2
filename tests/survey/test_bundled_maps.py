"""The three maps against their rulebooks."""

import shutil
from functools import cache

import pytest
from support.maps import having, named, networks, reaches_shore, river_links, steps

from builder.survey.folder import survey
from wargame import load_game
from wargame.folder.locate import locate

VISEGRAD, DRAGON, POLAND = "visegrad", "red-dragon-falling", "next-war-poland"


@cache
def world(game):
    return load_game(game).world


def block(columns, rows):
    return {f"{column:02}{row:02}" for column in columns for row in rows}


@pytest.mark.parametrize(
    ("game", "words", "hexes"),
    [
        (VISEGRAD, "poland", "1620 2015 1716 1823 1723 2214 2413 2614 2518 2017 1718"),
        (VISEGRAD, "poland capital", "2017"),
        (VISEGRAD, "poland compressor", "1718"),
        (VISEGRAD, "lithuania capital", "1415"),
        (VISEGRAD, "hungary capital", "3118"),
        (VISEGRAD, "czechia capital", "2623"),
        (VISEGRAD, "slovakia capital", "2920"),
        (VISEGRAD, "poland polish-coast", "1724 1418"),
        (VISEGRAD, "hungary hungarian-edge", "3419 2813"),
        (VISEGRAD, "austria austrian-edge", "3423 3024"),
        (DRAGON, "hdp", "1919 1920"),
        (DRAGON, "dam", "1913"),
        (DRAGON, "china", "2219 2902"),
        (DRAGON, "north downriver city", "2612 2813"),
        (DRAGON, "south downriver city", "2712"),
        (POLAND, "sea", "2004 2104 2603 2703 2803"),
        (POLAND, "poland urban capital", "3321 3322 3422"),
        (POLAND, "poland urban", "1020 1615 1714"),
        (POLAND, "poland airbase", "2207 1817 1520"),
        (POLAND, "poland airfield", "3109"),
        (POLAND, "poland town", "3023 3122 3220 3722 3320 3421 3223 3522"),
        (POLAND, "poland", "1204 1013 4508 4007 4506 4608 4614 4615 4714 4713"),
        (POLAND, "kaliningrad", "3002 3803"),
        (POLAND, "lithuania in-suduva", "4703 5104 4706"),
        (POLAND, "lithuania in-vilnius", "5000 5802"),
        (POLAND, "belarus east-edge", "6303 6306 5009 5023"),
        (POLAND, "zemaitija-edge in-zemaitija", "J1 N1"),
        (POLAND, "vilnius-edge in-vilnius", "O2 GG2"),
        (POLAND, "aukstaitija-edge in-aukstaitija", "HH1 KK3"),
        (POLAND, "east-edge", "KK4"),
    ],
)
def test_hexes_that_the_rules_name(game, words, hexes):
    assert set(hexes.split()) <= having(world(game), *words.split())


@pytest.mark.parametrize(
    ("game", "towns"),
    [
        (VISEGRAD, "Warsaw 2017, Vilnius 1415, Kraków 2518, Budapest 3118, Kondratki 1718"),
        (DRAGON, "Beijing 2405, Nanjing 2612, Wuxi 2712, Shanghai 2813, Foshan 1920, Shantou 2220"),
        (POLAND, "Słupsk 1103, Poznań 1020, Bydgoszcz 1615, Malbork 2207, Elbląg 2406, Braniewo 2704"),
        (POLAND, "Kaliningrad 3002, Bartoszyce 3206, Warszawa 3322, Chernyakhovsk 3803, Giżycko 3808"),
        (POLAND, "Ełk 4108, Olecko 4207, Suwałki 4407, Augustów 4509, Białystok 4514, Marijampolė 4703"),
        (
            POLAND,
            "Kaunas 5000, Alytus 5104, Vilnius 5802, Legionowo 3320, Marki 3421, Pruszków 3223, Otwock 3522",
        ),
    ],
)
def test_towns_that_the_rules_name(game, towns):
    assert dict(map(str.split, towns.split(","))).items() <= named(world(game)).items()


def test_visegrads_capitals_centers_and_far_corners():
    map_, towns = world(VISEGRAD), named(world(VISEGRAD))
    for town, country in (
        ("Minsk", "belarus"),
        ("Kyiv", "ukraine"),
        ("Moscow", "russia"),
        ("Riga", "latvia"),
    ):
        assert towns[town] in having(map_, "capital", country)
    assert {towns["Berlin"], towns["Vienna"]} <= having(map_, "capital")
    assert towns["Kaliningrad"] in having(map_, "russia")
    assert towns["Simferopol"] in having(map_, "ukraine")
    centers = [map_.places[id_].hex for id_ in having(map_, "industry")]
    assert len(centers) == len(having(map_, "industry", "poland")) == 10
    near = [
        sum(map_.places[id_].hex.distance(hex_) <= reach for hex_ in centers)
        for id_, reach in (("2017", 2), ("1722", 2), ("2518", 3))
    ]
    assert near[:2] == [2, 3]
    assert near[2] >= 5


def test_visegrads_highways():
    map_ = world(VISEGRAD)
    (e77,) = (route.places for route in map_.routes if route.terrain == "e77")
    assert (e77[0].id, e77[-1].id) == ("3118", "2518")
    (network,) = networks(steps(map_))
    assert having(map_, "city") | having(map_, "capital") | having(map_, "industry") <= network
    for words in (["austria"], ["hungary"], ["marsh"], ["austrian-edge"], ["hungarian-edge"]):
        assert network & having(map_, *words)
    assert network & having(map_, "russia") & block(range(10, 35), [1])


@pytest.mark.parametrize(
    ("game", "rivers"), [(VISEGRAD, ["river"]), (POLAND, ["minor-river", "major-river"])]
)
def test_every_river_reaches_the_sea_or_the_edge(game, rivers):
    systems = networks(river_links(world(game), *rivers))
    assert len(systems) > 5
    assert [system for system in systems if not reaches_shore(world(game), system)] == []


def test_the_yangtze_parts_china():
    map_ = world(DRAGON)
    (corridor,) = ([place.id for place in route.places] for route in map_.routes)
    assert len(having(map_, "city")) == 30
    assert having(map_, "city") & set(corridor) == {"2612", "2712", "2813"}
    assert corridor.index("1913") < corridor.index("2612")
    assert not having(map_, "rough") & (having(map_, "city") | set(corridor))
    north, south = (having(map_, bank, "china") - set(corridor) for bank in ("north", "south"))
    assert north | south == having(map_, "china") - set(corridor)
    assert not south & {other.id for id_ in north for other in map_.neighbours(map_.places[id_])}


def test_taiwan_is_an_island():
    map_ = world(DRAGON)
    taiwan = having(map_, "taiwan")
    assert len(taiwan) >= 4
    assert {other.id for id_ in taiwan for other in map_.neighbours(map_.places[id_])} - taiwan <= having(
        map_, "sea"
    )


def test_the_kaliningrad_rail_line():
    map_ = world(POLAND)
    (line,) = ([place.id for place in route.places] for route in map_.routes if route.terrain == "rail")
    stations = ["6303", "6003", "5802", "5000", "4302", "3803", "3002"]
    assert [id_ for id_ in line if id_ in stations] == stations
    assert set(line[line.index("6003") : line.index("4302") + 1]) <= having(map_, "lithuania")


def test_polands_roads_join_every_town_and_edge_over_bridges():
    map_ = world(POLAND)
    roads = steps(map_, "highway", "primary-road", "secondary-road")
    mainland, gotland, bornholm = networks(roads)
    assert set(named(map_).values()) <= mainland | gotland | bornholm
    for edge in ("west", "south", "east", "zemaitija", "vilnius", "aukstaitija"):
        assert set().union(*steps(map_, "highway", "primary-road")) & having(map_, f"{edge}-edge")
    assert mainland & block([10], range(14, 24))
    for pair, hexside in map_.hexsides.items():
        assert ("bridge" in hexside.terrain) == (frozenset(pair) in steps(map_))


@pytest.mark.parametrize(("game", "layers"), [(VISEGRAD, "europe"), (DRAGON, "china"), (POLAND, "europe")])
def test_a_fresh_survey_gives_the_bundled_map(shared, tmp_path, game, layers):
    tables = {"hexes.csv", "hexsides.csv", "routes.csv", "labels.csv", "areas.csv", "survey.lock"}
    copy = shutil.copytree(locate(game), tmp_path / game, ignore=shutil.ignore_patterns(*tables))
    survey(copy, shared / "geography" / layers)
    for path in locate(game).iterdir():
        if path.name in tables:
            assert (copy / path.name).read_text("utf-8") == path.read_text("utf-8"), path.name
