"""A ruleset brings its settings to any folder that names it, such as a copy that was stored before they were data."""

import shutil
from pathlib import Path

import pytest
from support.casebook import cases_in, check, referee_of

from wargame import load_game
from wargame.folder.load import read
from wargame.folder.locate import SHIPPED
from wargame.folder.settings import Converter
from wargame.folder.stack import Stack
from wargame.rule_words import command_and_supply

STORED = Path(__file__).parent / "format-1-visegrad" / "game.toml"
CASES = cases_in(Path(__file__).parents[1] / "referee" / "cases" / "visegrad")
BROUGHT = ("advance.late", "reinforcement.early", "intervention.joins")


def extending(folder, text, base="visegrad"):
    (folder / "game.toml").write_text(f'format = 1\nextends = "{base}"\n{text}')
    return load_game(folder)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored") / "mine"
    shutil.copytree(SHIPPED / "visegrad", folder, ignore=shutil.ignore_patterns("samples"))
    shutil.copy(STORED, folder)
    return load_game(folder)


@pytest.mark.parametrize(
    "case",
    [c for c in CASES if "Prague" in c.name or any(code in BROUGHT for _, code, _, _ in c.expectations())],
    ids=str,
)
def test_a_stored_copy_keeps_its_rulings(stored, case):
    check(case, stored)


def test_and_the_fingerprint_that_its_logs_are_stamped_with(stored):
    assert stored.fingerprint == load_game("visegrad").fingerprint == "c49ee86f85f8"


def test_a_corrected_figure_still_counts(tmp_path):
    game = extending(tmp_path, '[rules.special]\nwestern_sources = "austria capital"')
    assert game.rules.supply.more_sources["western"].places == "austria capital"


def test_a_folder_s_own_setting_comes_first_and_is_in_its_fingerprint(tmp_path):
    game = extending(tmp_path, '[rules.supply.more_sources.western]\nwhen = "turn(3+)"')
    western = game.rules.supply.more_sources["western"]
    assert (western.when, western.side) == ("turn(3+)", "allied")
    assert game.fingerprint != load_game("visegrad").fingerprint


def test_a_rule_that_the_folder_turned_off_stays_off(tmp_path):
    assert extending(tmp_path, 'remove = ["rules.supply"]').rules.supply is None


def test_a_folder_is_not_blamed_for_names_that_only_the_ruleset_asks_for(tmp_path):
    assert extending(tmp_path, '[rules.special]\nwestern_sources = "atlantis"').id == "visegrad"


@pytest.mark.parametrize("name", [path.stem for path in sorted(SHIPPED.glob("rulesets/*.toml"))])
def test_what_is_brought_names_only_what_the_bundled_game_has(name):
    stack = Stack(SHIPPED / name)
    assert stack.brought
    stack.brought = ()
    read(stack, Converter(stack.complain))
    assert not [fault for fault in stack.faults if fault.severity == "error"]


def test_the_player_aid_states_what_is_brought(stored):
    (line,) = command_and_supply(stored)
    assert line.when == "after US intervention or Wider war"
    assert line.effect.startswith("City or Capital in Germany or Czech Republic or Slovakia")


def test_next_war_poland_goes_by_a_folder_s_own_shifts_and_die_modifiers(tmp_path):
    text = """[rules.modifiers]
    exploitation.add = -1
    luck = { name = "luck", of = ["die"], add = -3 }"""
    cases = cases_in(Path(__file__).parents[1] / "next_war_poland" / "cases" / "odds.txt")
    (case,) = (each for each in cases if "for exploitation" in str(list(each.expectations())))
    rulings = referee_of(case.orders(extending(tmp_path, text, "next-war-poland"))).rulings
    said = " ".join(ruling.message for ruling in rulings)
    assert "1 left for exploitation" in said and "-3 for luck" in said
