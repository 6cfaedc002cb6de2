"""Random edits do to the game just what they say, in its own folder and through corrections."""

import random
from collections import Counter
from itertools import pairwise

import pytest
from support.editing import done, files_of
from support.games import append, rewrite, set_cells

from builder.editor.session import Session
from builder.newgame import start_corrections
from wargame import load_game

TOWNS = ["0603", "0604", "0605", "0703", "0704", "0705", "0504", "0505"]


def facts(game):
    """All that the edits below can change."""
    world = game.world
    found = Counter(("terrain", id_, each) for id_, site in world.sites.items() for each in site.terrain)
    found.update(("river", *ends) for ends in world.hexsides)
    found.update(
        {("road", *sorted((a.id, b.id))) for route in world.routes for a, b in pairwise(route.places)}
    )
    found.update(
        ("piece", id_, line.counter, line.where, str(line.turn or ""))
        for id_, scenario in game.scenarios.items()
        for line in scenario.placements
    )
    return found


def random_edit(chance, world, wanted):
    """Also changes `wanted` as the edit should."""
    place, on = chance.choice(TOWNS), chance.random() < 0.5
    kind = chance.choice(["ground", "town", "river", "road", "road", "piece", "piece"])
    if kind == "ground":
        ground = chance.choice(grounds := ["meadow", "grove", "hills", "bog", "sea"])
        for each in grounds:
            wanted["terrain", place, each] = each == ground
        return {"do": "paint", "terrain": ground, "places": [place]}
    if kind == "town":
        wanted["terrain", place, "town"] = on
        return {"do": "paint", "terrain": "town", "places": [place], "on": on}
    if kind != "piece":
        others = [other.id for other in chance.sample(world.neighbours(world.places[place]), 3)]
        for other in others:
            wanted[kind, *sorted((place, other))] = on
        return {"do": "line", "terrain": kind, "between": [f"{place} {other}" for other in others], "on": on}
    scenario, counter = chance.choice(["harvest", "winter", "spring"]), chance.choice(["zest", "scouts"])
    there = [fact for fact in wanted.elements() if fact[:3] == ("piece", scenario, counter)]
    old = (
        None if len(there) < {"zest": 1, "scouts": 4}[counter] and (on or not there) else chance.choice(there)
    )
    new = (
        ("piece", scenario, counter, place, chance.choice(["", "", "2"]))
        if not old or chance.random() < 0.7
        else None
    )
    wanted.subtract([old] if old else [])
    wanted.update([new] if new else [])
    lines = [fact and {"where": fact[3], "turn": fact[4], "face": ""} for fact in (old, new)]
    return {"do": "place", "scenario": scenario, "moves": [(counter, *lines)]}


@pytest.mark.parametrize("corrections", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_random_edits(folder, tmp_path, seed, corrections):
    append(folder / "game.toml", "\n[scenarios.winter]\n[scenarios.spring]")
    append(folder / "counters.csv", "scouts,Scouts,unit,quince,,infantry,,foot,1,1,5,,,,4,,,,")
    rewrite(folder / "setup.csv", "where,turn", "where,turn,copies")
    append(folder / "setup.csv", ",scouts,0101,,3\nwinter spring,scouts,0102,,2\nwinter,zest,0201,,")
    append(folder / "routes.csv", "road,Twin,0604 0704 0705\nroad,,0604 0705\nroad,,0705 0605 0604")
    if corrections:
        start_corrections(tmp_path / "mine", str(folder))
        folder = tmp_path / "mine"
    game, before, session, chance = (
        load_game(folder),
        files_of(folder),
        Session(str(folder)),
        random.Random(seed),
    )
    wanted = facts(game)
    for step in range(45):
        done(session, **random_edit(chance, game.world, wanted))
        if step % 5 == 4:
            assert facts(load_game(folder)) == +wanted
        if step % 15 == 14:
            session.state()
    after = files_of(folder)
    while session.news()["undo"]:
        done(session, "undo")
    assert files_of(folder) == before
    while session.news()["redo"]:
        done(session, "redo")
    assert files_of(folder) == after != before


def test_a_road_that_is_cut_keeps_its_name_and_one_that_is_carried_on_is_one_row(folder):
    session = Session(str(folder))
    done(session, "line", terrain="road", between=["0303 0402"], on=False)
    for link in ("0101 0102", "0103 0102"):
        done(session, "line", terrain="road", between=[link])
    rows = (folder / "routes.csv").read_text().splitlines()[-3:]
    assert rows == ["road,Pip Lane,0304 0303", "road,Pip Lane,0402 0502", "road,,0101 0102 0103"]


def test_a_hex_is_in_one_country_and_any_zones(folder):
    session = Session(str(folder))
    zone = done(session, "add", table="regions", cells={"name": "Quince", "kind": "zone"})
    for region in (zone, "vale"):
        done(session, "region", region=region, places=["0101"])
    assert load_game(folder).world.sites["0101"].regions == ("quince-2", "vale")


def test_a_hex_comes_back_onto_the_map(folder):
    session = Session(str(folder))
    done(session, "off-map", places=["0703"])
    assert not any("0703" in fact for fact in facts(load_game(folder)))
    done(session, "paint", terrain="bog", places=["0703"])
    done(session, "line", terrain="river", between=["0702 0703"])
    assert {fact for fact in facts(load_game(folder)) if "0703" in fact} == {
        ("terrain", "0703", "bog"),
        ("river", "0702", "0703"),
    }


def test_only_ground_and_figures_confirm_a_stand_in(folder):
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nreconstructed = ["hexes", "counters"]')
    set_cells(folder / "hexes.csv", "0101", name="Top")
    session = Session(str(folder))
    done(session, "paint", terrain="hills", places=["0101"])
    done(session, "region", region="vale", places=["0102"])
    done(session, "cells", table="counters", rows={"zest": {"attack": "5"}, "toast": {"name": "Crumbs"}})
    game = load_game(folder)
    rows = game.world.sites["0101"], game.world.sites["0102"], game.counters["zest"], game.counters["toast"]
    assert [row.reconstructed for row in rows] == [False, True, False, True]
