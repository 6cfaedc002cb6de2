import random
from itertools import product

import pytest
from support import made_modules as made
from support.engine import needs_vassal
from support.other_modules import seated

from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.write.commands import saved_game
from vassal_io.write.files import game_bytes

EITHER = (False, True)
OPTIONS = {
    "first": "HV",
    "hType": "NA",
    "vType": "NA",
    "hDescend": EITHER,
    "vDescend": EITHER,
    "hLeading": (0, 2),
    "vLeading": (0, 1),
    "hOff": (-2, 24),
    "vOff": (1, 97),
    "sep": ("", "."),
}
SIZE = {"width": 330, "height": 250}


def every_numbering():
    return (dict(zip(OPTIONS, values, strict=True)) for values in product(*OPTIONS.values()))


def numbered_map(name, grids):
    boards = [made.board(f"b{index}", grid, **SIZE) for index, grid in enumerate(grids)]
    layout = [(f"b{index}", index % 32, index // 32) for index in range(len(boards))]
    return made.map_(name, boards, layout=layout, edgeWidth=35, edgeHeight=20)


def odd_map():
    """Zones of every kind, regions, formats, a deck, and boards of unlike sizes, one upside down."""
    down = {"hDescend": True, "vDescend": True}
    zones = made.zoned(
        made.zone(
            "Town",
            [(20, 20), (160, 45), (90, 80), (170, 150), (30, 140)],
            useParentGrid=True,
            locationFormat="$name$ $gridLocation$",
        ),
        made.zone(
            "Inset",
            [(100, 100), (330, 310)],
            made.hex_grid(down, sideways=True),
            locationFormat="I$gridLocation$",
        ),
        made.zone(
            "Track",
            [(340, 0), (600, 120)],
            made.square_grid({**down, "locationFormat": "$row$/$column$"}),
            locationFormat="$gridLocation$",
        ),
        made.zone(
            "Ports",
            [(340, 130), (600, 260)],
            made.region_grid(Brest=(361, 150), Kiel=(550, 211)),
            locationFormat="$gridLocation$ ($name$)",
        ),
        made.zone("Box", [(0, 400), (200, 500)], locationFormat="$name$$gridLocation$"),
        made.hex_grid({**down, "stagger": True}, dx=41.3, dy=47.9, x0=-13, y0=7),
    )
    boards = [
        made.board("zoned", zones),
        made.board(
            "regions",
            made.region_grid(North=(50, 10), South=(90, 281), East=(201, 100)),
            width=240,
            height=300,
        ),
        made.board("turned", made.hex_grid({}), width=400, height=220, reversible=True),
        made.board("bare", width=100, height=100),
        made.board("unnumbered", made.hex_grid(), width=100, height=100),
        made.board("usual", made.hex_grid({}, dx=55.42562584220407, dy=80.0), width=300, height=200),
    ]
    layout = [
        ("zoned", 0, 0),
        ("regions", 1, 0),
        ("turned/rev", 0, 1),
        ("bare", 1, 1),
        ("unnumbered", 2, 1),
        ("usual", 0, 2),
    ]
    deck = made.element("map.DrawPile", name="Cup", x=30, y=40, owningBoard="regions")
    return made.map_("odd", boards, deck, layout=layout, edgeWidth=50, edgeHeight=70)


@needs_vassal
def test_every_combination_of_numbering_options_names_pixels_as_the_engine_does(tmp_path):
    maps = [
        numbered_map(
            f"hexes {sideways} {stagger}",
            (
                made.hex_grid({**one, "stagger": stagger}, sideways=sideways, dx=43.7, dy=50.2, x0=61, y0=77)
                for one in every_numbering()
            ),
        )
        for sideways, stagger in product(EITHER, EITHER)
    ]
    maps.append(
        numbered_map(
            "squares", (made.square_grid(one, dx=41.5, dy=33.3, x0=70, y0=90) for one in every_numbering())
        )
    )
    maps.append(odd_map())
    # So that the engine names the very pixel that it is asked about.
    for grid in (element for map_ in maps for element in map_.iter() if element.tag.endswith("Grid")):
        grid.attrib.update(snapTo="false", snapto="false")
    vmod = made.write_module(tmp_path / "grids.vmod", *maps)
    (tmp_path / "empty.vsav").write_bytes(game_bytes(made.IDENTITY, saved_game([])))
    module, rng = Module(vmod), random.Random(7)
    atlas = Atlas(module.maps, {})
    with seated(vmod, "odd") as seat:
        seat.ask("open", tmp_path / "empty.vsav")
        for map_ in module.maps:
            laid = atlas.boards(map_)
            if map_.name == "odd":
                points = [*product(range(0, 950, 10), range(0, 1050, 10)), (680, 110)]
            else:
                assert len(laid) == 1024
                points = [
                    (one.left + rng.randrange(330), one.top + rng.randrange(250))
                    for one in laid
                    for _ in range(6)
                ]
            theirs = [
                row[0] for row in seat.ask("locate", map_.name, *(n for point in points for n in point))
            ]
            ours = [atlas.location(map_.name, *point) for point in points]
            assert [row for row in zip(points, ours, theirs, strict=True) if row[1] != row[2]][:5] == []
            assert len(set(theirs)) > 150


@pytest.mark.parametrize(
    ("pixel", "name"),
    [
        ((10, 10), "offboard"),
        ((680, 110), "Cup"),
        ((690, 110), "North"),
        ((100, 500), "Box"),
        ((600, 280), "Kiel (Ports)"),
        ((500, 600), "offboard"),
    ],
)
def test_zones_regions_and_decks_are_named_through_the_padding(tmp_path, pixel, name):
    module = Module(tmp_path, made.module_bytes(odd_map()))
    assert Atlas(module.maps, {}).location("Map0", *pixel) == name
