"""Other people's logs, against the engine's own answers."""

import json
from collections import Counter

import pytest

LOGS = [f"longest-day/0606-{number}.log" for number in range(1, 5)] + ["ragnarok/1.vlog", "ragnarok/2.vlog"]


@pytest.fixture
def ragnarok(shared):
    return shared / "real-files" / "ragnarok"


@pytest.fixture
def audited(hexjudge, ragnarok):
    def run(*names):
        done = hexjudge(
            "audit", *(ragnarok / name for name in names), "--module", ragnarok / "ragnarok.vmod", "--json"
        )
        assert "probe-password" not in done.stdout and "secret-" not in done.stdout
        report = json.loads(done.stdout)
        assert done.returncode == any(ruling["verdict"] == "illegal" for ruling in report["rulings"])
        return report

    return run


def gist(report):
    return [(ruling["code"], ruling["verdict"], ruling["step"]) for ruling in report["rulings"]]


@pytest.mark.parametrize("name", LOGS)
def test_steps_and_pieces_are_the_engines(hexjudge, shared, name):
    log = shared / "real-files" / name
    done = hexjudge("read", log, "--module", next(log.parent.glob("*.vmod")), "--json")
    ours, theirs = json.loads(done.stdout), json.loads(log.with_suffix(".expected.json").read_text("utf-8"))
    assert ours["steps"] == theirs["steps"]
    rows = [
        {key: piece[key] for key in theirs["pieces"][0]} for piece in ours["pieces"] if not piece["face_down"]
    ]
    face_up = {row["id"] for row in rows}
    assert rows == [row for row in theirs["pieces"] if row["id"] in face_up]
    assert Counter((row["map"], row["x"], row["y"]) for row in ours["pieces"]) == Counter(
        (row["map"], row["x"], row["y"]) for row in theirs["pieces"]
    )
    assert "secret-" not in done.stdout and "probe-password" not in done.stdout


def test_the_account_tells_each_kind_of_step(hexjudge, ragnarok):
    text = hexjudge("read", ragnarok / "1.vlog", "--module", ragnarok / "ragnarok.vmod").stdout
    for line in (
        "4  hero-odin, hero-thor move from 1210 to 1114",
        "5  hero-heimdall moves from 0101 to 0305  [undone at step 6]",
        '8  Player A says: Białystok & Suwałki; a/b \\ "quoted" <b>bold</b>',
        "10  hero-loki in 0915 is flipped",
        "11  Player A rolls 2d6: 7",
        "12  hero-garm is eliminated",
    ):
        assert line in text


def test_without_a_module_places_are_pixels(hexjudge, ragnarok):
    assert "from Main Map (1147, 802) to Main Map (1260, 802)" in hexjudge("read", ragnarok / "1.vlog").stdout


def test_another_games_module_or_log_is_refused(hexjudge, ragnarok):
    other = ragnarok.parent / "longest-day"
    done = hexjudge("read", ragnarok / "1.vlog", "--module", other / "longest-day.vmod")
    assert done.returncode == 2 and "1.vlog: was not played on" in done.stderr
    done = hexjudge("audit", ragnarok / "1.vlog", other / "0606-4.log")
    assert done.returncode == 2 and "0606-4.log: is a log of" in done.stderr


def test_a_roll_undone_and_rolled_again_is_illegal_even_with_the_same_result(audited):
    assert gist(audited("1.vlog", "2.vlog")) == [("dice.rerolled", "illegal", 4)]


@pytest.mark.parametrize(("reply", "roll"), [("2-repeats-1.vlog", "1"), ("2-rewinds-1.vlog", "2")])
def test_a_repeat_is_honest_and_its_dice_count_once(audited, reply, roll):
    report = audited("1.vlog", reply)
    assert gist(report) == [("history.repeat", "note", 1)]
    assert {tally["player"]: tally["results"] for tally in report["dice"]} == {
        "Player A": {"2": 1, "5": 2},
        "Player B": {roll: 1},
    }
    assert gist(audited(reply)) == []


def test_a_hidden_move_is_a_gap_that_names_the_piece(audited):
    report = audited("1.vlog", "2-after-hidden-move.vlog")
    assert gist(report) == [("history.gap", "illegal", 0)]
    assert report["rulings"][0]["message"].endswith("ended: hero-odin was in 1114 and is in 1120.")


def test_logs_are_sorted_by_their_positions(hexjudge, shared, tmp_path):
    for number, name in enumerate("dbca", 1):
        (tmp_path / name).write_bytes((shared / f"real-files/longest-day/0606-{number}.log").read_bytes())
    report = json.loads(hexjudge("audit", tmp_path, "--json").stdout)
    assert [log["log"] for log in report["logs"]] == list("dbca")
