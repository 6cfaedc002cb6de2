"""A folder of corrections laid over another game."""

import pytest
from support.games import append, rewrite

from wargame import load_game
from wargame.errors import InputError


@pytest.fixture
def corrected(folder):
    """Loads corrections to a starter game whose hexes, counters and chart are all stand-ins."""
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nreconstructed = ["hexes", "counters"]')
    rewrite(folder / "game.toml", '"Combat Results",', '"Combat Results", reconstructed = true,')

    def load(settings="", name="mine", base="../game", **tables):
        mine = folder.parent / name
        (mine / "charts").mkdir(parents=True, exist_ok=True)
        (mine / "game.toml").write_text(f'format = 1\nextends = "{base}"\n{settings}')
        for table, rows in tables.items():
            (mine / f"{table.replace('_', '/')}.csv").write_text(rows)
        return load_game(mine)

    return load


def test_no_corrections_change_nothing(corrected, folder):
    game, base = corrected(), load_game(folder)
    assert (game, game.fingerprint) == (base, base.fingerprint)
    assert [path.name for path in game.folders] == ["mine", "game"]


def test_a_corrected_row_keeps_its_other_cells_and_stops_being_a_stand_in(corrected, clean):
    game = corrected(counters="id,attack\nLadles,9\npeelers,")
    ladles = game.counters["ladles"]
    assert ladles.front.values == {"attack": 9, "defense": 5, "movement": 4}
    assert [game.counters[id_].reconstructed for id_ in ("spoons", "ladles", "peelers")] == [
        True,
        False,
        False,
    ]
    assert list(game.counters) == list(clean.counters)
    assert ladles.source.row == 2 and "mine" in ladles.source.file


def test_a_cell_is_cleared_and_a_correction_may_be_a_guess(corrected):
    site = corrected(hexes="hex,name,reconstructed\n604,(none),yes").world.sites["0604"]
    assert (site.name, site.terrain, site.reconstructed) == ("", ("meadow", "town"), True)


def test_rows_are_added_and_removed(corrected):
    game = corrected(
        counters="id,nation,attack,remove\nforks,quince,2,\nspoons,,,yes",
        setup="counter,where\nforks,0101\nladles,0102",
        hexsides="hex,neighbour,terrain,remove\n0705,0604,,yes\n0101,0102,river,",
        routes="route,hexes,remove\nroad,0502 0304,yes\nroad,0604 0704 0804 0904 1004,",
    )
    world, starts = game.world, {line.piece: line.where for line in game.scenarios["harvest"].placements}
    assert "spoons" not in game.counters and "spoons" not in starts
    assert (starts["forks"], starts["ladles"]) == ("0101", "0102")
    assert ("0604", "0705") not in world.hexsides and ("0101", "0102") in world.hexsides
    assert [route.name for route in world.routes] == ["Breakfast Road", "Coast Road", "Rind Lane"]
    assert world.routes[2].places[1].id == "0704"


def test_one_scenario_is_corrected_in_a_row_that_serves_all(corrected):
    game = corrected("[scenarios.frost]", setup="scenario,counter,where\nfrost,spoons,0101")
    starts = {
        id_: {line.piece: line.where for line in each.placements} for id_, each in game.scenarios.items()
    }
    assert (starts["harvest"]["spoons"], starts["frost"]["spoons"], starts["frost"]["ladles"]) == (
        "0404",
        "0101",
        "0404",
    )


def test_a_removed_hex_takes_its_hexsides_and_labels_with_it(corrected):
    world = corrected('remove = ["boards.map.fill"]', hexes="hex,remove\n0701,yes").world
    assert "0701" not in world.places and not any("0701" in key for key in world.hexsides)
    assert "Treacle" not in [label.text for label in world.labels]


def test_settings_are_changed_and_removed_one_at_a_time(corrected):
    game = corrected('remove = ["rules.zoc", "routes"]\n[rules.supply]\nlength = 9')
    assert (game.rules.zoc, game.world.routes) == (None, ())
    assert (game.rules.supply.length, game.rules.supply.roads) == (9, ("road",))


def test_a_chart_is_a_stand_in_until_every_cell_is_corrected(corrected, folder):
    chart = corrected(charts_combat="Die,2 to 1\n3,DE").charts["combat"]
    assert (chart.cell("3", "2 to 1"), chart.cell("3", "1 to 1"), chart.reconstructed) == ("DE", "NE", True)
    whole = (folder / "charts" / "combat.csv").read_text()
    assert not corrected(charts_combat=whole).charts["combat"].reconstructed


def test_a_chart_is_replaced(corrected):
    chart = corrected('remove = ["charts/combat"]', charts_combat="Die,1:1,9:1\n1-6,NE,DE").charts["combat"]
    assert (chart.columns, chart.rows, chart.reconstructed) == (("1:1", "9:1"), ("1-6",), False)


def test_corrections_of_corrections(corrected):
    corrected(counters="id,attack,defense\nspoons,7,7")
    game = corrected(name="yours", base="../mine", counters="id,attack\nspoons,8")
    assert game.counters["spoons"].front.values == {"attack": 8, "defense": 7, "movement": 4}


def test_a_bundled_game_is_extended(corrected):
    game = corrected(base="visegrad", counters="id,combat\npl-1-armored,11")
    assert (game.id, game.counters["pl-1-armored"].front.values["combat"]) == ("visegrad", 11)
    assert game.fingerprint != load_game("visegrad").fingerprint


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"base": "visegard"}, 'line 2, extends: visegard: .*Did you mean "visegrad"'),
        ({"base": "."}, "cannot extend itself"),
        ({"settings": 'remove = ["rules.zok"]'}, 'line 3, remove: .*Did you mean "zoc"'),
        ({"counters": "id,remove\nforks,yes"}, "row 2, column remove: .*no such row"),
        ({"counters": "id,attack\nspoon,7"}, 'row 2, column id: .*Did you mean "spoons"'),
        ({"settings": "[rules.stacking]\nlimit = 'x'"}, "mine.game.toml, line 4, rules.stacking.limit"),
    ],
)
def test_faulty_corrections(corrected, given, message):
    with pytest.raises(InputError, match=message):
        corrected(**given)


def test_the_fingerprint_follows_the_rules_and_not_the_looks(folder, clean):
    rewrite(folder / "game.toml", "#f2c14e", "gold")
    rewrite(folder / "counters.csv", "Spoon Guards", "Spoon Grenadiers")
    append(folder / "labels.csv", "Here be wasps,region,0909,")
    assert load_game(folder).fingerprint == clean.fingerprint
    seen = {clean.fingerprint}
    for file, old, new in [
        ("counters.csv", "6,6,4", "6,6,5"),
        ("hexes.csv", "0101,hills", "0101,bog"),
        ("routes.csv", " 0402 0502", " 0402"),
        ("setup.csv", "spoons,0404", "spoons,0405"),
        ("charts/combat.csv", "1,AE", "1,AR"),
        ("game.toml", "limit = 2", "limit = 3"),
    ]:
        rewrite(folder / file, old, new)
        seen.add(load_game(folder).fingerprint)
    assert len(seen) == 7
