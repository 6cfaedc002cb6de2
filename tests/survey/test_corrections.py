import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.maps import having, named, steps

from builder.survey.merge import merged
from wargame.errors import InputError

ROAD = '[[routes]]\nterrain = "lane"\nthrough = "{}"\n'
WOODS = '[[ground]]\nterrain = "wood"\nhexes = "{}"\n'


def edit(island, name, pattern, replacement):
    text, count = re.subn(pattern, replacement, island.read(name), count=1, flags=re.MULTILINE)
    assert count
    island.write(name, text)


def test_a_second_survey_changes_no_byte(island):
    island.survey()
    edit(island, "hexes.csv", "^0505,", "# A note\n0505,")
    before = island.files()
    island.survey()
    assert island.files() == before


def test_edited_cells_survive_while_the_rest_follows_the_new_survey(island):
    island.survey(WOODS.format("0505"))
    edit(island, "hexes.csv", "^0505,wood,", "0505,wood fort,")
    edit(island, "hexes.csv", "^0606,plain,", "0606,plain,Mill")
    for hexes in ("0606 0707", "0606 0708"):
        world = island.survey(WOODS.format(hexes))
        assert having(world, "wood") == {"0505", *hexes.split()}
        assert having(world, "fort") == {"0505"}
        assert named(world)["Mill"] == "0606"
        assert any("2 of your corrections kept" in line for line in island.outcome.results)


def test_a_correction_that_is_undone_gives_the_cell_back(island):
    island.survey(WOODS.format("0101"))
    edit(island, "hexes.csv", "^0505,plain,", "0505,plain fort,")
    island.survey()
    edit(island, "hexes.csv", "^0505,plain fort,", "0505,plain,")
    assert having(island.survey(WOODS.format("0505")), "wood") == {"0505"}


def test_added_and_deleted_rows_survive(island):
    world = island.survey()
    dried = next(pair for pair, side in world.hexsides.items() if side.terrain == ("stream",))
    edit(island, "hexsides.csv", f"^{dried[0]},{dried[1]},.*\n", "1502,1501,stream\n")
    edit(island, "labels.csv", "^Westland,.*", "Here be dragons,sea,0101,")
    world = island.survey(WOODS.format("0505") + '[[hexsides]]\nterrain = "stream"')
    assert dried not in world.hexsides
    assert world.hexsides["1501", "1502"].terrain == ("stream",)
    assert {label.text for label in world.labels} & {"Westland", "Here be dragons"} == {"Here be dragons"}


def test_a_diverted_road_stays_diverted_when_the_survey_lengthens_it(island):
    island.survey(ROAD.format("0502, 0505"))
    edit(island, "routes.csv", "0503 0504", "0503 0603 0504")
    for _ in range(2):
        world = island.survey(ROAD.format("0502, 0507"))
        way = ["0502", "0503", "0603", "0504", "0505", "0506", "0507"]
        assert steps(world) == {frozenset(way[index : index + 2]) for index in range(6)}


def test_nothing_is_put_in_a_hex_taken_off_the_map(island):
    island.survey(ROAD.format("0902, 0903"))
    edit(island, "hexes.csv", "^0503,.*\n", "")
    world = island.survey(ROAD.format("0501, 0505"))
    assert "0503" not in world.places
    assert steps(world) == {frozenset(("0501", "0502")), frozenset(("0504", "0505"))}


def test_a_spreadsheets_habits_are_no_corrections_and_extra_columns_stay(island):
    island.survey(WOODS.format("0505"))
    lines = [line.lstrip("0").replace(",", ";") + ";" for line in island.read("hexes.csv").splitlines()]
    lines[0], lines[1] = "Hex;Terrain;Name;Regions;Note", lines[1] + "mine"
    (island.folder / "hexes.csv").write_text("\r\n".join(lines), encoding="utf-16")
    world = island.survey(WOODS.format("0606"))
    assert having(world, "wood") == {"0606"}
    assert world.sites["0101"].note == "mine"
    assert any("1 of your corrections kept" in line for line in island.outcome.results)


def test_a_map_made_by_hand_is_replaced_only_on_request_and_kept(island):
    mine = "hex,terrain\n0505,wood fort\n"
    island.write("hexes.csv", mine)
    with pytest.raises(InputError, match="--replace"):
        island.survey()
    assert not having(island.survey(replace=True), "fort")
    edit(island, "hexes.csv", "^0505,plain,", "0505,plain fort,")
    assert not having(island.survey(replace=True), "fort")
    assert island.read("hexes.csv.1.bak") == mine


def test_a_map_from_before_the_grid_was_renumbered_is_replaced_too(island):
    edit(island, "game.toml", "^rows = ", 'row_style = "letters"\nrows = ')
    island.write("hexes.csv", "hex,terrain\n0505,wood fort\n0506,plain\n")
    island.write("hexsides.csv", "hex,neighbour,terrain\n0505,0506,stream\n")
    island.write("routes.csv", "route,hexes\nlane,0505 0506\n")
    with pytest.raises(InputError, match="--replace"):
        island.survey()
    assert not having(island.survey(replace=True), "fort")
    assert "0505" in island.read("routes.csv.1.bak")


def test_a_table_that_is_thrown_away_is_written_afresh(island):
    island.survey()
    before = island.files()
    (island.folder / "hexes.csv").unlink()
    island.survey()
    assert island.files() == before


def test_a_damaged_record_stops_the_survey(island):
    island.survey()
    island.write("survey.lock", island.read("survey.lock")[:500])
    with pytest.raises(InputError, match=r"survey\.lock: the file is damaged"):
        island.survey()
    assert "Norton" in named(island.survey(replace=True))


def test_another_boards_rows_are_left_alone(island):
    inset = '[boards.inset]\ngrid = { prefix = "N", columns = [1, 2], rows = [1, 2] }\n'
    island.write("game.toml", island.read("game.toml") + inset)
    island.write("hexes.csv", "hex,terrain\nN0101,wood fort\n")
    assert having(island.survey(), "fort") == having(island.survey(replace=True), "fort") == {"N0101"}


ways = st.lists(st.lists(st.sampled_from("abcdef"), min_size=2, max_size=5, unique=True), max_size=3)


@given(ways, ways, ways)
def test_any_steps_added_by_hand_stay_and_any_removed_stay_out(last, edited, fresh):
    def links(rows):
        return {frozenset(way[index : index + 2]) for way in rows for index in range(len(way) - 1)}

    tables = [[{"route": "lane", "hexes": " ".join(way)} for way in rows] for rows in (last, edited, fresh)]
    result = links([row["hexes"].split() for row in merged("routes", *tables)[0]])
    assert links(edited) - links(last) <= result <= links(edited) | links(fresh)
    assert result.isdisjoint(links(last) - links(edited))
    assert links(fresh) - links(last) <= result


def test_comments_are_never_lost(island):
    island.survey()
    island.write("hexes.csv", mine := "# Ask about the woods\n" + island.read("hexes.csv"))
    island.layer("landcover", [])
    island.survey()
    assert island.read("hexes.csv.1.bak") == mine


@pytest.mark.parametrize("step", ["open", "replace"], ids=["while drafting", "while moving"])
def test_a_survey_that_cannot_finish_changes_nothing(island, monkeypatch, step):
    really = getattr(Path, step)

    def refuse(path, *arguments, **options):
        if "hexsides.csv" in f"{path} {arguments}" and "rb" not in (*arguments, *options.values()):
            raise OSError(28, "No room")
        return really(path, *arguments, **options)

    island.survey()
    before = island.files()
    monkeypatch.setattr(Path, step, refuse)
    with pytest.raises(InputError, match=r"hexsides.csv: cannot be written \(No room\). No file was changed"):
        island.survey("hex_km = 8")
    assert island.files() | {"survey.toml": b""} == before | {"survey.toml": b""}


def test_layers_are_found_in_any_case(island):
    (island.layers / "land.geojson").rename(island.layers / "Land.GeoJSON")
    assert island.survey().sites["0101"].terrain == ("ocean",)
