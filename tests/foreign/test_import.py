import math
from io import BytesIO
from itertools import combinations, product

import pytest
from PIL import Image
from support import made_modules as made
from support.made_logs import FLIP, Table

from adjudicator.foreign.places import Places
from builder.importer.write import import_module
from builder.proof import proofread
from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.pieces import Piece
from vassal_io.write import traits
from wargame import load_game
from wargame.errors import InputError

EITHER = (False, True)


def imported(tmp_path, *components, printed=None, **settings):
    vmod = made.write_module(tmp_path / "made.vmod", *components, **settings)
    result = import_module(vmod, tmp_path / "game", printed=printed)
    return result, load_game(tmp_path / "game")


def picture(colour, size=(40, 40)):
    saved = BytesIO()
    Image.new("RGB", size, colour).save(saved, "PNG")
    return saved.getvalue()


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
    assert len(result.fields) == len(grids)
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
            "images/g.png": picture("red"),
            "images/back.png": picture("pink"),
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
    assert not guards.reconstructed
    faces = [game.file(face.image).read_bytes() for face in (guards.front, guards.back)]
    assert faces == [picture("red"), picture("pink")]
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
        tmp_path, field(), *slots, made.roster('a"]\nb'), files={"images/../../../evil.png": picture("red")}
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


def sheet(name, left, right, **numbering):
    return made.zone(
        name, [(left, 0), (right, 500)], made.hex_grid(numbering), locationFormat="$name$$gridLocation$"
    )


def names_found(result, game):
    """The referee's name for each hex, and the engine's."""
    atlas = Atlas(result.module.maps, {})
    places = Places(game, game.binding, atlas)
    pixels = [one.theirs.centre(*cell) for one in result.fields for cell in one.names]
    pieces = [Piece("", (), (), (), "Main", *pixel) for pixel in pixels]
    return [places.of(piece, "first").id for piece in pieces], [
        atlas.location(*piece.spot) for piece in pieces
    ]


@pytest.mark.parametrize(("east", "boards"), [({"hOff": -5}, 1), ({"hOff": 4, "hDescend": True}, 2)])
def test_sheets_keep_their_prefixes(tmp_path, east, boards):
    result, game = imported(
        tmp_path, field(grid=made.zoned(sheet("W", 0, 326), sheet("E", 326, 600, **east)))
    )
    ours, theirs = names_found(result, game)
    assert ours == theirs and not result.warnings and len(game.world.boards) == boards
    assert sum(place.id[0] == "E" for place in game.world.neighbours(game.world.places["W0603"])) == 2


def test_a_town_on_a_sheet_hides_no_hex(tmp_path):
    town = made.zone("Caen", [(70, 45), (115, 95)])
    result, game = imported(tmp_path, field(grid=made.zoned(town, sheet("W", 0, 600))))
    assert game.world.sites["W0201"].regions == ("caen",) and "W0201" in names_found(result, game)[0]


@pytest.mark.parametrize(("stagger", "sideways"), list(product(EITHER, EITHER)))
def test_oblique_numbering_keeps_its_names(tmp_path, stagger, sideways):
    grid = made.hex_grid({"stagger": stagger, "hType": "A", "hOff": 0, "vOff": 7}, sideways=sideways)
    grid[0].tag = grid[0].tag.replace("HexGridNumbering", "ObliqueHexGridNumbering")
    result, game = imported(tmp_path, field(grid=grid))
    ours, theirs = names_found(result, game)
    assert ours == theirs and not result.warnings
    # As VASSAL's class gives them for the first hex of the third line.
    x, y = (40, 144) if sideways else (144, 40)
    assert Atlas(result.module.maps, {}).location("Main", x, y) == ("C08" if stagger else "C07")
    assert game.world.boards["field"].grid.numbering == ("oblique-up" if stagger else "oblique-down")


def test_made_up_names_are_owned_up_to_and_can_be_corrected(tmp_path):
    grid = made.hex_grid()
    grid.append(made.element("VASSAL.my.DoubledNumbering"))
    (tmp_path / "first").mkdir()
    (warning,) = imported(tmp_path / "first", field(grid=grid))[0].warnings
    assert "VASSAL.my.DoubledNumbering" in warning and "made up" in warning
    with pytest.raises(InputError, match="more than one numbering"):
        imported(tmp_path, field(grid=grid), printed={"0102": "A1"})
    with pytest.raises(InputError, match="no numbering gives"):
        imported(tmp_path, field(grid=grid), printed={"0102": "A1", "0103": "F9"})
    result, game = imported(tmp_path, field(grid=grid), printed={"0102": "A1", "0203": "B4", "0906": "I9"})
    assert not result.warnings
    assert {place.id for place in game.world.neighbours(game.world.places["C5"])} == {
        *("C3", "C7", "B4", "B6", "D4", "D6")
    }
    piece = Piece("", (), (), (), "Main", *made.centre("0303"))
    assert Places(game, game.binding, Atlas(result.module.maps, {})).of(piece, "first").id == "C5"


def test_ids_keep_their_script(tmp_path):
    names = {"第1師団": "第1師団", "Гвардия й": "гвардия-й", "Łódź Straße": "lodz-strasse", "सेना": "सेना"}
    game = imported(tmp_path, field(), *map(made.slot, names), made.roster("Красные", "白軍"))[1]
    assert list(game.counters) == list(names.values()) and list(game.sides) == ["красные", "白軍"]


def test_hexes_that_are_not_in_play_can_be_deleted(tmp_path):
    boards = [made.board(name, made.hex_grid(), image="map.png") for name in ("West", "East")]
    main = made.map_("Main", boards, layout=[("West", 0, 0), ("East", 1, 0)])
    game = imported(tmp_path, main, files={"images/map.png": picture("white", (416, 400))})[1]
    seam = next(site.neighbours[0] for site in game.world.sites.values() if site.neighbours)
    gone = {seam, *game.world.boards["west"].artwork.anchors}
    table = tmp_path / "game" / "hexes.csv"
    table.write_text(
        "".join(row for row in table.read_text().splitlines(True) if row.split(",")[0] not in gone)
    )
    found = proofread(tmp_path / "game", laid_out=True)
    assert gone.isdisjoint(found.game.world.places)
    assert [fault for fault in found.faults if fault.severity == "error"] == []


def test_a_missing_picture_is_named(tmp_path):
    result = imported(tmp_path, field(image="map.png"), made.slot("a", image="a.png"))[0]
    assert ["map.png" in result.warnings[0], "is a guess" in result.warnings[0]] == [True, True]
    assert "a.png" in result.warnings[1]


def test_an_svg_counter_keeps_its_text_and_the_parts_that_it_borrows(tmp_path):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50">{}</svg>'
    face = '<use href="parts.svg#back"/><text y="45" style="font-size:24px;font-family:Nowhere">{}</text>'
    parts = '<linearGradient id="ink"><stop stop-color="#f00"/></linearGradient>'
    parts += '<rect id="back" width="50" height="50" fill="url(#ink)"/>'
    figures = '<tspan x="2">4</tspan><tspan x="30">6</tspan>'
    files = {"images/a.svg": svg.format(face.format(figures)), "images/parts.svg": svg.format(parts)}
    result, game = imported(tmp_path, field(), made.slot("Alpha", image="a.svg"), files=files)
    front = game.counters["alpha"].front
    with Image.open(game.file(front.image)) as drawn:
        shades = {shade: count for count, shade in drawn.convert("RGB").getcolors(10**6)}
    assert shades[255, 0, 0] > 60_000 and shades[0, 0, 0] > 1000 and not result.warnings
    assert front.values == {"combat": 4, "movement": 6}


def test_units_in_a_tray_are_set_up_freely_or_arrive_on_its_turn(tmp_path):
    boxes = made.zoned(
        made.zone("Turn 3", [(300, 0), (400, 100)]), made.zone("Reserves", [(400, 0), (500, 100)])
    )
    stacks = (made.at_start((x, 50), made.slot(f"Red {x} 4-2")) for x in (50, 350, 450))
    tray = made.map_("Red Set-up", [made.board("Tray", boxes)], *stacks)
    game = imported(tmp_path, field(), tray, made.roster("Red", "Blue"))[1]
    assert [(line.where, line.turn, line.waits) for line in game.scenarios["new-game"].placements] == [
        ("hex", None, "red-set-up"),
        ("hex", 3, "turn-3"),
        ("reserves", None, ""),
    ]


def test_the_scenario_is_told_even_when_every_unit_has_moved(tmp_path, hexjudge):
    starts = {"Small": {"Militia": "0202"}, "Large": {"Militia": "0202", "Guards": "0303", "Tanks": "0404"}}
    files = {f"{name}.vsav": Table(start).begin().text() for name, start in starts.items()}
    setups = (
        made.element("PredefinedSetup", name=name, file=f"{name}.vsav", useFile=True) for name in starts
    )
    imported(tmp_path, field(), *setups, files=files)
    table = tmp_path / "game" / "counters.csv"
    table.write_text(table.read_text().replace(",unit,", ",marker,"))
    (tmp_path / "late.vsav").write_text(Table({"Militia": "0505", "Guards": "0606"}).begin().text())
    done = hexjudge("check", "late.vsav", "--game", "game", "--module", "made.vmod", cwd=tmp_path)
    assert done.stdout.startswith("Skirmish, Large"), done.stderr
    assert "No counter has the kind unit" in done.stdout
