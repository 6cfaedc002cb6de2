from pathlib import Path

import pytest

from adjudicator.orders.reader import parse_orders, read_orders
from wargame.errors import InputError

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"
LOG = SAMPLES / "clean-turn.vlog"


def refused(done, *words):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert "Traceback" not in done.stderr
    for word in words:
        assert word in done.stderr


def test_a_missing_file(hexjudge, tmp_path):
    refused(hexjudge("check", tmp_path / "lost.vlog"), "lost.vlog")


def test_a_cut_off_log_writes_no_report(hexjudge, tmp_path):
    (tmp_path / "cut.vlog").write_bytes(LOG.read_bytes()[:9000])
    (tmp_path / "report.html").write_text("the last good one")
    refused(hexjudge("check", tmp_path / "cut.vlog", "--html", tmp_path / "report.html"), "cut.vlog")
    assert (tmp_path / "report.html").read_text() == "the last good one"


def test_a_log_of_another_game(hexjudge):
    refused(hexjudge("check", LOG, "--game", "red-dragon-falling"), "clean-turn.vlog", "Visegrad")


def test_a_log_of_someone_elses_module(hexjudge, shared):
    done = hexjudge("check", shared / "real-files" / "ragnarok" / "1.vlog")
    refused(done, "1.vlog", "Ragnarok")
    assert "probe-password" not in done.stderr


def test_a_games_settings_in_place_of_a_match_file(hexjudge):
    refused(hexjudge("check", SAMPLES.parent / "game.toml"), "describes a game")


def test_a_folder_in_place_of_the_log_to_record(hexjudge, tmp_path):
    refused(hexjudge("record", LOG.with_suffix(".orders"), "--out", ".", "--force", cwd=tmp_path), "a folder")


def test_a_report_never_replaces_a_log(hexjudge, tmp_path):
    (tmp_path / "turn-2.vlog").write_bytes(b"precious")
    refused(hexjudge("check", LOG, "--html", tmp_path / "turn-2.vlog"), "turn-2.vlog")
    assert (tmp_path / "turn-2.vlog").read_bytes() == b"precious"


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ("mvoe pl-20-mech 2018", 'Did you mean "move"'),
        ("move pl-20-mehc 2018", 'Did you mean "pl-20-mech"'),
        ("move pl-20-mech 9999", "no place '9999'"),
        ("move pl-20-mech", "move PIECE... to PLACE..."),
        ("move ru-cas 2018", "say which"),
        ("roll 7", "between 1 and 6"),
        ("roll 3 for victory", "give 2 dice"),
        ("resolve 2017 3", "no attack on 2017"),
        ('say "open', "not closed"),
        ("at 2017 pl-15-mech", "before the first order"),
    ],
)
def test_a_faulty_order_is_named_with_its_line(order, cause):
    with pytest.raises(InputError, match=r"^plan\.orders, line 3: ") as error:
        parse_orders(f"game visegrad\nnext\n{order}\n", "plan.orders")
    assert cause in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_orders_as_a_word_processor_saves_them(encoding, tmp_path):
    typed = "Game: Visegrad\r\n\r\n\tMOVE “Polish 20th Mechanized”,\u00a0PL-15-MECH To Warsaw # home\r\n"
    (tmp_path / "plan.txt").write_bytes(typed.encode(encoding))
    end = read_orders(tmp_path / "plan.txt").end
    assert {piece.id for piece in end.at(end.game.world.places["2017"])} == {"pl-20-mech", "pl-15-mech"}


def test_a_unit_is_put_on_an_empty_table_by_its_name():
    end = parse_orders('game visegrad\nempty\nat 2018 "Polish 20th Mechanized" reduced').end
    assert [(unit.id, unit.place.id, unit.reduced) for unit in end.units()] == [("pl-20-mech", "2018", True)]
