"""Edits that reach into game.toml, and areas in a folder of corrections."""

import pytest
from support.editing import done, files_of
from support.games import append

from builder.editor.session import Session
from wargame import load_game


def corrections(tmp_path, game):
    (tmp_path / "game.toml").write_text(f'format = 1\nextends = "{game}"\n')
    return Session(str(tmp_path))


def lines_of(scenario):
    return {line.piece: (line.where, line.turn, line.back) for line in scenario.placements}


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_new_scenario_only_adds_to_the_settings(folder, codec):
    text = (folder / "game.toml").read_text("utf-8").replace("\n", "\r\n")
    (folder / "game.toml").write_bytes(text.encode(codec))
    done(Session(str(folder)), "scenario", cells={"name": 'Łódź "39"', "last_turn": "2"})
    now = iter((folder / "game.toml").read_bytes().decode(codec).split("\r\n"))
    assert all(line in now for line in text.split("\r\n"))
    added = load_game(folder).scenarios["łódź-39"]
    assert (added.name, added.last_turn) == ('Łódź "39"', 2)


def test_a_scenario_is_copied_and_renamed_in_corrections(tmp_path):
    session = corrections(tmp_path, "next-war-poland")
    first = next(iter(load_game(tmp_path).scenarios.values()))
    done(session, "scenario", cells={"name": "Mine"}, like=first.id)
    done(
        session,
        "scenario",
        cells={"name": "Theirs", "last_turn": str(first.last_turn or "")},
        scenario=first.id,
    )
    scenarios = load_game(tmp_path).scenarios
    assert lines_of(scenarios["mine"]) == lines_of(scenarios[first.id]) == lines_of(first)
    assert (scenarios["mine"].play_area, scenarios["mine"].special) == (first.play_area, first.special)
    assert (scenarios[first.id].name, scenarios[first.id].special) == ("Theirs", first.special)

    done(session, "join", area="gotland", other="bornholm", on=True)
    done(session, "outline", outlines={"gotland": [[(1, 1), (2, 1), (2, 2)]]})
    gotland = load_game(tmp_path).world.sites["gotland"]
    assert (gotland.neighbours, gotland.at, gotland.terrain[-1]) == (("bornholm",), None, "port")


def test_a_turn_that_the_game_lacks_is_refused(folder):
    before = files_of(folder)
    answer = Session(str(folder)).edit({"do": "scenario", "cells": {"name": "Long", "last_turn": "7"}})
    assert "1 to 6" in answer["refused"] and files_of(folder) == before


def test_a_deleted_counter_s_pieces_are_ignored_in_the_module(folder):
    append(folder / "game.toml", '\n[binding]\n# Mine\n[binding.pieces]\nspoons = "Sp"\njars = "Ja"')
    done(Session(str(folder)), "remove", counters=["spoons", "sloes"])
    game = load_game(folder)
    assert game.binding.ignore == ("Sp", "Sloe Rifles") and game.binding.pieces == {"jars": ("Ja",)}
    assert "spoons" not in game.counters and "# Mine" in (folder / "game.toml").read_text("utf-8")


def test_an_inherited_counter_is_deleted_by_one_correction(tmp_path, folder):
    (mine := tmp_path / "mine").mkdir()
    done(corrections(mine, "../game"), "remove", counters=["spoons"])
    assert (mine / "counters.csv").read_text() == "id,remove\nspoons,yes\n"
    assert "spoons" not in load_game(mine).counters


def test_a_counter_that_the_rules_name_is_not_deleted(folder):
    append(folder / "game.toml", '\n[actions]\nboil = { on = "kettle" }')
    before = files_of(folder)
    assert "kettle" in Session(str(folder)).edit({"do": "remove", "counters": ["kettle"]})["refused"]
    assert files_of(folder) == before
