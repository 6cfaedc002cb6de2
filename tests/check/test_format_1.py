"""What players stored with format 1 still opens. VASSAL 3.7.26 wrote the log and the save: never replace them."""

import shutil
from pathlib import Path

import pytest
from support.engine import needs_vassal, vassal

import adjudicator
from adjudicator.checking.inputs import read_inputs
from builder.kit import build
from wargame import load_game

STORED = Path(__file__).parent / "format-1"
GAME = Path(__file__).parents[1] / "folder" / "format-1"

# Where first-turn.orders, from which the log was played, leaves them.
ENDS = {"spoons": "0604", "kettle": "0505", "zest": "0807", "toast": "0707"}


@pytest.mark.parametrize("name", ["turn.vlog", "end.vsav", "match.toml"])
def test_it_opens_to_the_same_table(name):
    end = read_inputs([STORED / name], GAME).plays[-1].end()
    assert {piece: end[piece].place.id for piece in ENDS} == ENDS
    assert end.moment == (2, "quince-movement")


def test_the_log_gets_no_fault_and_both_its_combats_are_seen():
    codes = [(ruling.verdict, ruling.code) for ruling in adjudicator.check([STORED / "match.toml"])]
    assert "illegal" not in dict(codes)
    assert codes.count(("legal", "combat.resolved")) == 2
    assert ("note", "history.data-changed") not in codes


def test_a_log_of_an_earlier_build_is_refereed_with_a_note(tmp_path):
    shutil.copytree(GAME, tmp_path / "game")
    terrain = tmp_path / "game" / "terrain.csv"
    terrain.write_text(terrain.read_text("utf-8").replace("marsh,3", "marsh,4"), "utf-8")
    codes = [ruling.code for ruling in adjudicator.check([STORED / "turn.vlog"], tmp_path / "game")]
    assert codes.count("history.data-changed") == 1
    assert codes.count("combat.resolved") == 2


@needs_vassal
def test_todays_module_replays_the_log(tmp_path):
    game = load_game(GAME)
    module = build(game, tmp_path, only="module").folder / f"{game.id}.vmod"
    with vassal(game, module) as player:
        assert player.open(STORED / "turn.vlog") > 20
