import io
import shutil
import zipfile
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from support.games import rewrite
from support.round_trip import ODDITIES, plays_in

from adjudicator.table.position import starting_position
from builder.art.pictures import Pictures
from builder.conventions import names
from builder.conventions.windows import Windows
from builder.module import write_module
from vassal_io.sequence import split
from vassal_io.write.traits import nest
from wargame import load_game


def entries(module):
    with zipfile.ZipFile(io.BytesIO(module)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def slots(module):
    build = ElementTree.fromstring(entries(module)["buildFile.xml"])
    return {slot.get("entryName"): slot.get("gpid") for slot in build.iter("VASSAL.build.widget.PieceSlot")}


def test_the_same_game_gives_the_same_bytes_in_another_process(hexwright, oddities_module, tmp_path):
    done = hexwright("build", ODDITIES, "--only", "module", "--out", tmp_path, env={"PYTHONHASHSEED": "7"})
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "oddities" / "oddities.vmod").read_bytes() == oddities_module.read_bytes()


def test_it_holds_no_code_and_only_stock_components(oddities_module):
    files = entries(oddities_module.read_bytes())
    assert {name.rpartition(".")[2] for name in files} == {"xml", "moduledata", "html", "vsav", "png"}
    tags = {element.tag for element in ElementTree.fromstring(files["buildFile.xml"]).iter()}
    assert {tag for tag in tags if not tag.startswith("VASSAL.build.")} == {"entry", "setup"}


def test_each_set_up_is_its_scenarios_starting_position(oddities, oddities_module, tmp_path):
    for scenario in oddities.scenarios:
        save = tmp_path / f"{scenario}.vsav"
        save.write_bytes(entries(oddities_module.read_bytes())[save.name])
        (play,) = plays_in(oddities, save)
        start = starting_position(oddities, scenario)
        assert (play.scenario, play.opening.pieces, play.opening.moment) == (
            scenario,
            start.pieces,
            start.moment,
        )


def test_slot_numbers_and_pictures_outlive_added_and_reordered_rows(oddities_module, second_edition):
    first, second = oddities_module.read_bytes(), write_module(second_edition, Pictures(second_edition))
    before, after = slots(first), slots(second)
    after["Marines"] = after.pop("Old Salts")
    assert after.pop("Recruits") not in before.values()
    assert after == before
    on_pieces = {
        name for name in entries(first) if "tray-" not in name and "dead-" not in name and "cover" not in name
    }
    assert on_pieces <= set(entries(second))


def test_a_board_that_looks_different_has_another_file_name(oddities_module, tmp_path):
    folder = shutil.copytree(ODDITIES, tmp_path / "wooded")
    rewrite(folder / "terrain.csv", "ground,clear", "ground,woods")
    wooded = load_game(folder)
    modules = oddities_module.read_bytes(), write_module(wooded, Pictures(wooded))
    before, after = ({name for name in entries(module) if "board-map" in name} for module in modules)
    assert len(before) == len(after) == 1
    assert before != after


def test_slot_numbers_that_collide_are_kept_apart(monkeypatch):
    monkeypatch.setattr(names, "GPID_LIMIT", 8)
    assert sorted(names.gpids("abcdefg").values()) == list("1234567")


def test_any_pixel_of_a_tray_is_the_tray(oddities):
    windows = Windows(oddities.world)
    assert {windows.place_at("Red tray", x, x).id for x in (-5, 0, 9999)} == {"tray-red"}
    assert windows.place_at("Map", 3, 3) is None


@given(st.lists(st.text("a;'\\\t", max_size=4), min_size=1, max_size=6))
def test_nested_traits_unwrap_as_the_engine_unwraps_them(texts):
    rest, found = nest(texts), []
    for _ in texts[1:]:
        outer, rest = split(rest, "\t")
        found.append(outer)
    assert [*found, rest] == texts
