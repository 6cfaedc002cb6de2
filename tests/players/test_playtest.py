"""`hexwright playtest`, on a starter game that is cut short."""

import json

import pytest
from support.games import AWKWARD, awkward_game, rewrite, starter_game

import adjudicator
from adjudicator.players.playtest.figures import interval, paired_change


def short_game(folder, make=starter_game):
    rewrite(make(folder) / "game.toml", "turns = 6", "turns = 3")
    return folder


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return short_game(tmp_path_factory.mktemp("playtest") / "game", awkward_game)


@pytest.fixture(scope="module")
def report(hexwright, game):
    page = game.parent / "report.html"
    run = hexwright(
        "playtest", game, "--games", 4, "--seed", 7, "--json", "--html", page, env={"PYTHONHASHSEED": "1"}
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout), page.read_text("utf-8")


def test_the_figures_add_up(report):
    found, _ = report
    assert found["games"] == 4 == sum(found["wins"].values()) + found["draws"]
    assert found["wins"].keys() == {"quince", "damson"}
    attacks = sum(found["columns"]["Combat Results"].values())
    assert attacks == sum(found["results"].values()) == 4 * found["attacks"] > 0
    assert sum(each["attacks"] for each in found["fights"]) == pytest.approx(found["attacks"])
    assert not {each["place"] for each in found["fights"]} & set(found["never"]["entered"])
    assert "not people" in found["note"]


def test_a_seed_gives_the_same_games_on_any_number_of_cores(hexwright, game, report):
    run = hexwright(
        "playtest", game, "--games", 4, "--seed", 7, "--json", "--jobs", 1, env={"PYTHONHASHSEED": "2"}
    )
    assert json.loads(run.stdout) == report[0]


def test_the_page_keeps_a_designers_words_as_text(report):
    found, page = report
    assert AWKWARD not in page and "&lt;b&gt;" in page
    assert page.count('class="heat"') == len(found["fights"])


def test_a_kept_game_is_the_one_in_the_batch_and_the_referee_passes_it(hexwright, game, report, tmp_path):
    example = report[0]["examples"][0]
    (tmp_path / f"marmalade-war-harvest-{example['seed']}.vlog").write_text("mine")
    assert hexwright("playtest", game, "--keep", example["seed"], cwd=tmp_path).returncode == 0
    log = tmp_path / f"marmalade-war-harvest-{example['seed']}-2.vlog"
    assert {str(ruling.verdict) for ruling in adjudicator.check([log], game)} <= {"legal", "note"}
    assert adjudicator.state_after([log], game).result == example["result"]


def test_two_versions_are_compared_seed_by_seed(hexwright, tmp_path):
    """With no objectives worth anything, the side that wins ties wins every game."""
    old, new = short_game(tmp_path / "old"), short_game(tmp_path / "new")
    for folder, winner in ((old, "damson"), (new, "quince")):
        rewrite(folder / "game.toml", "turns = 3", "turns = 1")
        rewrite(folder / "game.toml", 'objectives = "town"', 'objectives = "0101"')
        rewrite(folder / "game.toml", 'tie = "damson"', f'tie = "{winner}"')
    found = json.loads(hexwright("playtest", old, new, "--games", 6, "--json", "--jobs", 1).stdout)
    assert (found["wins"]["damson"], found["other"]["wins"]["quince"]) == (6, 6)
    assert found["change"]["quince"] | {"interval": None} == {
        "share": 1, "gained": 6, "lost": 0, "clear": True, "interval": None
    }  # fmt: skip


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--scenario", "winter"], "harvest"),
        (["--random", "plum"], "quince"),
        (["--html", "no/a.html"], "no folder"),
    ],
)
def test_a_mistake_is_named_before_any_game_is_played(hexwright, game, arguments, cause):
    run = hexwright("playtest", game, "--games", 1_000_000, *arguments)
    assert run.returncode == 2 and cause in run.stderr


def test_the_intervals_are_the_textbooks():
    # Wilson's for 8 of 10; Agresti and Min's worked by hand for 15 gained and 5 lost in 100.
    assert interval(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)
    assert paired_change(15, 5, 100) == pytest.approx((0.1, 0.012, 0.184), abs=0.001)
