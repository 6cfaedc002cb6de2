"""The extensions in a module's `_ext` folder."""

import pytest
from support import made_modules as made
from support.engine import needs_vassal
from support.made_logs import Table
from support.other_modules import as_we_read, seated
from support.skirmish import write_skirmish

from adjudicator.checking.inputs import read_inputs
from adjudicator.history.audit import audit
from adjudicator.history.sequence import read_history
from vassal_io.module import Module

PICKER = "VASSAL.build.module.Map:{}/VASSAL.build.module.map.BoardPicker"


def north(*more):
    return made.map_("North", [made.board("Hills", made.hex_grid({"hOff": 21}))], *more)


@pytest.fixture
def vmod(tmp_path):
    main = made.map_("Main", [made.board("Field", made.hex_grid({}))])
    return made.write_module(tmp_path / "game.v2.vmod", main, made.map_("Pile", [made.board("Pile")]))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "game.v2_ext"


def test_they_add_maps_boards_dice_and_files_in_order_of_name(vmod, folder):
    made.write_extension(folder / "a.vmdx", ("", north()), ("", made.dice("1d8", sides=8)), files={"x": "a"})
    made.write_extension(
        folder / "b.ext",
        (PICKER.format("North"), made.board("Lakes")),
        (PICKER.format("Renamed"), made.board("Winter")),
        files={"x": "b", "moduledata": "<data/>"},
    )
    made.write_extension(folder / "inactive" / "c.vmdx", ("", made.dice("1d4")))
    (folder / "readme.txt").write_text("Put these beside the module.")
    module = Module(vmod)
    assert [(map_.id, *map_.boards) for map_ in module.maps] == [
        ("Map0", "Field", "Winter"),
        ("Map1", "Pile"),
        ("Map2", "Hills", "Lakes"),
    ]
    assert (list(module.dice), module.extension_faults) == (["1d8"], [])
    with module.archive() as archive:
        assert (archive.read("x"), archive.metadata().module) == (b"a", "Skirmish")


@pytest.mark.parametrize(
    ("target", "settings", "cause"),
    [
        ("", {"module": "Other"}, "is an extension of Other"),
        ("VASSAL.build.module.ChartWindow:Charts", {}, "extends Charts, which this module does not have"),
    ],
)
def test_a_log_whose_extension_does_not_load_is_unchecked(vmod, folder, tmp_path, target, settings, cause):
    table = Table({"a": "0101"}).move("a", "0102")
    table.opening.append("EXT\tmore\t1")
    history = read_history([table.write(tmp_path / "1.vlog")])
    made.write_extension(folder / "more.vmdx", ("", north()), (target, made.dice("1d8")), **settings)
    [ruling] = audit(history, Module(vmod))
    assert (ruling.code, ruling.verdict, len(Module(vmod).maps)) == ("history.extension", "unchecked", 2)
    assert "game.v2_ext" in ruling.message and cause in ruling.message
    made.write_extension(folder / "more.vmdx", ("", north()), module="Other", anyModule=True)
    assert audit(history, Module(vmod)) == []


def test_a_move_on_a_board_that_the_game_lacks_is_unchecked(vmod, folder, tmp_path):
    write_skirmish(
        tmp_path, "id,name,kind,nation,combat,movement\na,a,unit,red,3,2\n", "", 'boards.field.map = "Main"'
    )
    made.write_extension(folder / "more.vmdx", ("", north()))
    table = Table({"a": "0101", "b": ("North", *made.centre("0101"))})
    table.move("a", "0102").move("b", ("North", *made.centre("0505")))
    [ruling] = read_inputs([table.write(tmp_path / "1.vlog")], tmp_path, vmod).rulings
    assert (ruling.code, ruling.verdict, ruling.step) == ("binding.unbound", "unchecked", 2)


@needs_vassal
def test_places_on_an_extensions_map_have_the_engines_names(vmod, folder, tmp_path):
    stack = made.at_start(made.centre("0101"), made.slot("Bravo", gpid="abc:1"), owningBoard="Hills")
    made.write_extension(folder / "a.vmdx", ("", north()))
    made.write_extension(folder / "b.vmdx", ("VASSAL.build.module.Map:North", stack))
    with seated(vmod, "North") as seat:
        seat.ask("extensions")
        seat.ask("new")
        with seat.recording(tmp_path / "1.vlog"):
            seat.drag(made.centre("0403"), "Bravo")
        assert as_we_read(tmp_path / "1.vlog", vmod) == seat.pieces()
        assert seat.pieces()[0][-1] == "2403"
    assert audit(read_history([tmp_path / "1.vlog"]), Module(vmod)) == []
