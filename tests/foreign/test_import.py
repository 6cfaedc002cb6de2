import math
from itertools import combinations, product

import pytest
from support import made_modules as made
from support.made_logs import FLIP, Table

from adjudicator.foreign.places import Places
from builder.importer.write import import_module
from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.pieces import Piece
from vassal_io.write import traits
from wargame import load_game
from wargame.errors import InputError

EITHER = (False, True)


def imported(tmp_path, *components, **settings):
    vmod = made.write_module(tmp_path / "made.vmod", *components, **settings)
    result = import_module(vmod, tmp_path / "game", pytest.fail)
    return result, load_game(tmp_path / "game")


def field(*more, grid=None, **board):
    return made.map_(
        "Main", [made.board("Field", made.hex_grid({}) if grid is None else grid, **board)], *more
    )


def test_every_kind_of_grid_keeps_its_names_and_its_shape(tmp_path):
    options = ("stagger", "hDescend", "vDescend", "first", "hType", "hOff")
    numberings = [
        dict(zip(options, values, strict=True))
        for values in product(EITHER, EITHER, EITHER, "HV", "NA", (0, 1))
    ]
    unlike = [None, {"hLeading": 0, "vLeading": 0, "hOff": 9, "vOff": 9}, {"hLeading": 2}]
    grids = [made.hex_grid(one, sideways=sideways) for one in (*numberings, *unlike) for sideways in EITHER]
    maps = [
        made.map_(f"m{n}", [made.board(f"b{n}", grid, width=230, height=230)]) for n, grid in enumerate(grids)
    ]
    result, game = imported(tmp_path, *maps)
    atlas = Atlas(result.module.maps, {})
    places = Places(game, game.binding, atlas)
    assert [one.named_alike for one in result.fields[:128]] == [True] * 128
    assert (
        len(result.fields) == len(grids) and sum(bool(b.anchors) for b in game.binding.boards.values()) == 4
    )
    for one in result.fields:
        pixels = {name: one.theirs.centre(*cell) for cell, name in one.names.items()}
        found = {
            name: places.of(Piece("", (), (), (), one.map.name, x + 3, y - 3), "first")
            for name, (x, y) in pixels.items()
            if y >= 3 and x < 227
        }
        assert len(found) >= 9 and all(place.id == name for name, place in found.items())
        for a, b in combinations(found, 2):
            assert (found[a].hex.distance(found[b].hex) == 1) == (math.dist(pixels[a], pixels[b]) < 65)


def test_zones_pieces_pictures_and_set_ups_come_across(tmp_path):
    grid = made.zoned(
        made.hex_grid({}),
        made.zone("Saint-Lô", [(70, 45), (115, 95)]),
        made.zone(
            "Turn",
            [(400, 0), (600, 50)],
            made.square_grid({"vOff": 0, "hOff": -7}),
            locationFormat="Turn $gridLocation$",
        ),
        made.zone("Reserves", [(400, 300), (600, 500)]),
    )
    red = made.element(
        "PrototypeDefinition", name="red", body=made.slot("", FLIP, traits.markers({"Side": "Red"})).text
    )
    guards = made.slot(
        "Guards", traits.prototype("red"), traits.markers({"Combat": "4", "Class": "foot"}), image="g.png"
    )
    tanks = [made.slot("Tanks", traits.markers({"Side": side})) for side in ("Red", "Blue")]
    starts = (
        made.at_start(made.centre("0303"), guards, guards, tanks[0]),
        made.at_start((0, 0), tanks[1], useGridLocation=True, location="0405"),
        made.at_start((500, 400), made.slot("Smoke")),
    )
    _, game = imported(
        tmp_path,
        field(*starts, grid=grid),
        made.map_("Graveyard", [made.board("Pile")]),
        made.element("PredefinedSetup", name="Later", file="later.vsav", useFile=True),
        made.roster("Red", "Blue"),
        made.tracker("Red Movement", "Red Combat", "Blue Movement"),
        made.dice("d10", sides=10, plus=-1),
        red,
        files={
            "images/g.png": b"front",
            "images/back.png": b"back",
            "later.vsav": Table({"Militia": "0202"}).flip("Militia").begin().text(),
        },
    )
    world, guards = game.world, game.counters["guards"]
    assert (
        world.sites["0201"].regions == ("saint-lo",)
        and world.terrain_in(world.places["0201"])[0].reconstructed
    )
    assert (
        world.places["reserves"].kind == "box"
        and "0906" not in world.places
        and len(world.tracks["turn"].spaces) == 4
    )
    assert (guards.kind, guards.count, guards.front.nation) == ("unit", 2, "red")
    assert guards.front.values == {"combat": 4, "module-class": "foot", "module-side": "Red"}
    assert [game.file(face.image).read_bytes() for face in (guards.front, guards.back)] == [b"front", b"back"]
    assert game.binding.pieces["tanks-v2"] == ("name=Tanks;image=;Side=Blue",) and game.binding.dead == (
        "Graveyard",
    )
    assert {id_: [(p.piece, p.where, p.back) for p in s.placements] for id_, s in game.scenarios.items()} == {
        "later": [("militia", "0202", True)],
        "new-game": [
            ("guards.1", "0303", False),
            ("guards.2", "0303", False),
            ("tanks", "0303", False),
            ("tanks-v2", "0405", False),
            ("smoke", "reserves", False),
        ],
    }
    assert [(phase.side, phase.does[0]) for phase in game.sequence.phases.values()] == [
        ("red", "movement"),
        ("red", "combat"),
        ("blue", "movement"),
    ]
    assert game.die.rolls == range(10)


def test_a_factor_that_is_not_a_number_is_kept_apart_from_the_rules(tmp_path):
    game = imported(tmp_path, field(), made.slot("Fort", traits.markers({"Combat": "(4)", "Movement": "0"})))[
        1
    ]
    assert game.counters["fort"].front.values == {"module-combat": "(4)", "movement": 0}


def test_boards_that_lie_side_by_side_are_joined(tmp_path):
    boards = [made.board(name, made.hex_grid({}), width=208, height=200) for name in ("West", "East")]
    world = imported(tmp_path, made.map_("Main", boards, layout=[("West", 0, 0), ("East", 1, 0)]))[1].world
    across = {place.id for place in world.neighbours(world.places["0401"]) if place.board == "east"}
    assert across == {"east-0101", "east-0102"}


def test_a_strangers_names_stay_text_and_inside_the_folder(tmp_path):
    names = ['=cmd|"/c" [x]\n[rules]', "../../up", "CON", "3/4"]
    slots = [
        made.slot(name, traits.markers({"@x": "+1+1", "big": "1,000"}), image="../../../evil.png")
        for name in names
    ]
    _, game = imported(
        tmp_path, field(), *slots, made.roster('a"]\nb'), files={"images/../../../evil.png": b"x"}
    )
    assert [counter.name for counter in game.counters.values()] == [name.replace("\n", " ") for name in names]
    assert {path.name for path in tmp_path.iterdir()} == {"made.vmod", "game"}
    assert [path.name for path in (tmp_path / "game" / "images").iterdir()] == ["i-evil.png"]
    table = (tmp_path / "game" / "counters.csv").read_text()
    assert ',"=' not in table and ",+" not in table


@pytest.mark.parametrize(
    ("grid", "size", "cause"),
    [
        (made.square_grid({}), 500, "has no hex grid"),
        (made.hex_grid({}), 2_000_000_000, "more hexes than the limit"),
    ],
)
def test_what_cannot_be_imported_leaves_nothing_behind(tmp_path, grid, size, cause):
    with pytest.raises(InputError, match=cause):
        imported(tmp_path, field(grid=grid, width=size, height=size))
    assert [path.name for path in tmp_path.iterdir()] == ["made.vmod"]


def test_the_command_writes_a_sound_folder_and_never_overwrites_one(hexwright, tmp_path):
    vmod, folder = made.write_module(tmp_path / "made.vmod", field(), made.slot("a")), tmp_path / "game"
    assert hexwright("import", vmod, folder).returncode == 0
    assert load_game(folder).binding.module == Module(vmod).name
    (folder / "hexes.csv").write_text("my work")
    again = hexwright("import", vmod, folder)
    assert again.returncode == 2 and "is there already" in again.stderr
    assert (folder / "hexes.csv").read_text() == "my work"
