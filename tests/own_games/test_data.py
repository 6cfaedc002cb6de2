"""The folders of Waterloo and Moscow 1941 agree with themselves: counters, maps, rulebooks and samples."""

import re
import shutil

import pytest
from support import casebook

import adjudicator
from adjudicator.orders.reader import read_orders
from builder.survey.folder import survey
from wargame import select
from wargame.folder.locate import locate

GAMES = ("waterloo", "moscow-1941")
each_game = pytest.mark.parametrize("name", GAMES)


def valued(world, value):
    return {id_: site.values[value] for id_, site in world.sites.items() if value in site.values}


@each_game
def test_a_game_has_no_code_and_is_small(name):
    game = casebook.game_named(name)
    assert not game.rules.ruleset and not game.rules.not_checked
    assert 40 <= sum(counter.kind == "unit" for counter in game.counters.values()) <= 60


@each_game
def test_a_counter_prints_where_or_when_it_starts_the_full_game(name):
    game = casebook.game_named(name)
    lines = [line for line in next(iter(game.scenarios.values())).placements if not line.event]
    printed = {line.counter: game.counters[line.counter].front.values.get("start") for line in lines}
    wanted = {line.counter: f"T{line.turn}" if line.turn else line.where for line in lines}
    shown = {
        id_: start if isinstance(start, str) else f"{start:04}" for id_, start in printed.items() if start
    }
    assert len(shown) > 10
    assert shown.items() <= wanted.items()


@each_game
def test_the_places_with_points_are_the_objectives(name):
    game = casebook.game_named(name)
    objectives = select.places(game.world, game.rules.victory.objectives)
    assert set(valued(game.world, "points")) == {place.id for place in objectives}


def test_moscows_railhead_tags_give_the_turn_that_each_opens():
    game = casebook.game_named("moscow-1941")
    supply = game.rules.supply
    opens = {place.id: 1 for place in select.places(game.world, supply.sources["german"])}
    opens |= {
        each.places: int(re.search(r"turn\((\d+)", each.when)[1]) for each in supply.more_sources.values()
    }
    assert valued(game.world, "railhead") == opens


@each_game
def test_every_rule_that_is_cited_is_in_the_rulebook(name):
    settings, rules = ((locate(name) / file).read_text("utf-8") for file in ("game.toml", "rules.md"))
    numbers = {f"{n}.0" for n in re.findall(r"^## (\d+)\.", rules, re.M)}
    numbers |= set(re.findall(r"^\*\*(\d+\.\d+) ", rules, re.M))
    cited = set(re.findall(r'= "(\d+\.\d+)"', settings)) | set(re.findall(r"\((\d+\.\d+)\)", rules))
    assert len(cited) > 20
    assert cited <= numbers


@each_game
def test_the_example_of_play_is_legal(name):
    (example,) = locate(name).glob("*.orders")
    rulings = casebook.referee_of(read_orders(example)).rulings
    assert {ruling.verdict for ruling in rulings} <= {"legal", "note"}
    assert sum(ruling.code == "result.carried-out" for ruling in rulings) == 2


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("waterloo", ["on the Cannonade", "Combined arms", "for Marshal Ney", "out of command"]),
        ("moscow-1941", ["on the Mobile", "by Rail movement", "Stukas", "out of supply"]),
    ],
)
def test_the_turn_that_vassal_recorded_is_clean(name, shown):
    rulings = adjudicator.check([locate(name) / "samples" / "clean-turn.vlog"])
    assert {ruling.verdict for ruling in rulings} == {"legal", "note"}
    said = " ".join(ruling.message for ruling in rulings)
    assert [words for words in shown if words not in said] == []


def test_an_untried_division_is_offered_every_hex_that_is_left():
    state = adjudicator.new_game("moscow-1941", "gates")
    unit = next(action for action in state.actions() if action.pieces)
    hexes = {action.place.id for action in state.apply(unit).actions() if action.place}
    assert hexes == {"1405", "1507", "1606", "1607", "1811", "1714", "1804"}


def tables_after_a_survey(name, layers, tmp_path):
    """Only the values in hexes.csv are corrections, so every other table is surveyed afresh."""
    tables = ("hexsides.csv", "routes.csv", "labels.csv")
    copy = shutil.copytree(locate(name), tmp_path / name, ignore=shutil.ignore_patterns(*tables))
    survey(copy, layers)
    for file in (*tables, "hexes.csv", "survey.lock"):
        yield (copy / file).read_text("utf-8"), (locate(name) / file).read_text("utf-8")


def test_waterloos_own_layers_give_its_map(tmp_path):
    for fresh, kept in tables_after_a_survey("waterloo", locate("waterloo") / "geography", tmp_path):
        assert fresh == kept


def test_open_geography_gives_moscows_map(shared, tmp_path):
    for fresh, kept in tables_after_a_survey("moscow-1941", shared / "geography" / "europe", tmp_path):
        assert fresh == kept
