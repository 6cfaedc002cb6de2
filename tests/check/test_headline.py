"""The verdict says "No faults" only of play that was followed, and is on the screen when the report ends."""

import json
from pathlib import Path

import pytest
from support import made_modules as made
from support.made_logs import Table
from support.skirmish import write_skirmish

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "source_data" / "visegrad" / "samples"
MATCH = ROOT / "tests" / "referee" / "logs"
SCREEN = {"COLUMNS": "110", "LINES": "60"}
MODULE = made.module_bytes(
    *(made.map_(name, [made.board("Field", made.hex_grid({}))]) for name in ("Main", "North"))
)


@pytest.fixture
def verdict(hexjudge, tmp_path):
    """The headline and `complete`, for a log of someone else's module in which one piece moves."""

    def run(kind, also_moved_on_north=False):
        counters = f"id,name,kind,nation,combat,movement\na,a,{kind},red,3,2\n"
        write_skirmish(tmp_path, counters, "", 'boards.field.map = "Main"')
        (tmp_path / "made.vmod").write_bytes(MODULE)
        table = Table({"a": "0101", "b": ("North", *made.centre("0101"))}).move("a", "0102")
        if also_moved_on_north:
            table.move("b", ("North", *made.centre("0505")))
        command = "check", table.write(tmp_path / "1.vlog"), "--game", tmp_path
        text, data = (
            hexjudge(*command, "--module", tmp_path / "made.vmod", *flags).stdout
            for flags in ([], ["--json"])
        )
        return " ".join(text.rpartition("\n\n")[2].split()), json.loads(data)["complete"]

    return run


def test_a_game_with_no_units_is_not_passed(verdict):
    headline, complete = verdict("marker")
    assert headline.startswith("Not all was followed: the game has no units")
    assert complete is False


def test_a_move_on_an_unknown_map_is_not_passed(verdict):
    gap = "some pieces or maps are not in the game's data"
    assert gap not in verdict("unit")[0]
    headline, complete = verdict("unit", also_moved_on_north=True)
    assert headline.startswith("Not all was followed") and gap in headline
    assert complete is False


@pytest.mark.parametrize(("log", "words"), [("clean-turn", "No faults. "), ("eight-faults", "8 faults. ")])
def test_the_verdict_comes_first_and_last(hexjudge, log, words):
    lines = hexjudge("check", SAMPLES / f"{log}.vlog").stdout.splitlines()
    assert lines[1] == lines[-1] and lines[-1].startswith(words)
    assert json.loads(hexjudge("check", SAMPLES / f"{log}.vlog", "--json").stdout)["complete"] is True


def test_a_long_match_fits_a_screen_unless_all_is_asked_for(hexjudge):
    brief, whole = (hexjudge("check", MATCH, *flags, env=SCREEN).stdout for flags in ([], ["--all"]))
    assert len(brief.splitlines()) <= 60 < len(whole.splitlines())
    assert "--all lists them" in brief and "--all lists them" not in whole
    assert brief.splitlines()[-1] == whole.splitlines()[-1]
