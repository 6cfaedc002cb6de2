"""The computer player, in small positions and in short games. benchmarks/players.py measures its strength."""

import random
from dataclasses import replace
from itertools import takewhile

import pytest
from support.casebook import game_named
from support.games import append, rewrite, starter_game
from support.random_play import start

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.players.computer.distances import Distances
from adjudicator.players.computer.fights import Fights
from adjudicator.players.computer.lookahead import Lookahead
from adjudicator.players.computer.outlook import Outlook
from adjudicator.players.computer.player import Computer
from adjudicator.players.computer.worth import Worth
from adjudicator.players.declared import reckoning_of
from adjudicator.players.game import play
from adjudicator.players.random_player import RandomPlayer
from adjudicator.players.recording import Recording
from adjudicator.referee.referee import Referee
from adjudicator.rules.supply_lines import SupplyLines
from builder.newgame import STARTER
from wargame import bundled_games, load_game
from wargame.sequence import Moment


def deeds(state, seed=1, random_side=""):
    players = {
        side: (RandomPlayer if side == random_side else Computer)(random.Random(f"{seed}{side}"))
        for side in state.game.sides
    }
    return play(state, players, random.Random(seed))


def position(game=None, phase="quince-movement", turn=1, **places):
    """The starter game with only these units, and no reinforcements."""
    book = start(game or game_named(STARTER)).book
    pieces = (p.moved(book.game.world.places[places[p.id]]) for p in book.start().position if p.id in places)
    return book.start(pieces, Moment(turn, phase))


def phases(state, count=1):
    """What the computer does in so many phases."""
    found = []
    for deed in deeds(state):
        found.append(deed)
        if not (count := count - (deed.after.moment != deed.before.moment)):
            break
    return found


def test_it_takes_an_open_capital():
    assert phases(position(zest="0904", stones="0101"))[-1].after.winner == "quince"


def test_it_guards_its_own_capital_before_it_goes_for_a_town():
    state = phases(position(spoons="0404", wasps="0206", stones="1105"))[-1].after
    assert state["spoons"].place.id == "0204"


def test_it_gives_the_place_that_decides_the_game_to_its_strongest_unit():
    book = start(game_named("waterloo"), "plancenoit").book
    places = {"jeanin": "1415", "morand": "1215", "losthin": "1614", "hiller": "1713"}
    pieces = (p.moved(book.game.world.places[places[p.id]]) for p in book.start().position if p.id in places)
    state = phases(book.start(pieces, Moment(10, "french-movement")))[-1].after
    assert state["morand"].place.id == "1415" != state["jeanin"].place.id


def test_it_masses_for_an_attack_at_good_odds(tmp_path):
    folder = starter_game(tmp_path / "game")
    rewrite(folder / "game.toml", 'objectives = "town"', "")
    state = position(
        load_game(folder),
        spoons="0504",
        ladles="0504",
        kettle="0505",
        bakers="0204",
        wasps="0606",
        stones="1105",
    )
    rolls = [deed for deed in phases(state, 2) if deed.action.option == COMBAT]
    assert reckoning_of(rolls[0].before, rolls[0].action).column in ("4 to 1", "5 to 1")


def test_it_makes_no_attack_at_bad_odds():
    state = position(phase="quince-combat", pickers="0605", stones="0606")
    assert [deed.action.verb for deed in phases(state)] == ["end-phase"]


def test_it_makes_the_attacks_that_are_mandatory(tmp_path):
    folder = starter_game(tmp_path / "game")
    rewrite(
        folder / "game.toml", 'below_table = "forbidden"', 'mandatory = true\nseveral_hexes = "next-to-all"'
    )
    state = position(
        load_game(folder), "quince-combat", pickers="0605", stones="0606", sieves="0705", zest="0506"
    )
    done = phases(state)
    assert done[-1].after.moment.phase == "damson-movement"
    assert not any(deed.after.objections for deed in done)


def test_it_uses_a_verb_that_it_has_no_code_for(tmp_path):
    """Replacements are only tried out, as any new verb would be."""
    folder = starter_game(tmp_path / "game")
    rewrite(folder / "game.toml", '["movement", "reinforcement", "supply"]', '["replacement", "movement"]')
    rewrite(folder / "game.toml", "[charts]\n", '[charts]\nsteps = { name = "Steps" }\n')
    append(
        folder / "game.toml",
        '[rules.replacements]\nchart = "steps"\ncolumns = { quince = "Q", damson = "D" }',
    )
    (folder / "charts/steps.csv").write_text("Turn,Q,D\n" + "".join(f"{turn},1,1\n" for turn in range(1, 7)))
    state = position(load_game(folder), spoons="0404", bakers="0204", stones="1105").draft()
    state.put(state["spoons"].flipped())
    state.put(state["bakers"].flipped())
    after = phases(state)[-1].after
    assert (after["spoons"].back, after["bakers"].back) == (False, True)


def test_its_first_march_keeps_its_supply():
    after = phases(start(game_named(STARTER)), 2)[-1].after
    units = after.position.units("quince")
    assert after.moment.phase == "quince-combat" and not after.book[SupplyLines].without_line(after, units)


def test_what_is_face_down_makes_no_difference_to_it():
    """A weak unit and a strong one change places under their backs."""

    def moves(first, second):
        state = position(
            spoons="0504", ladles="0504", kettle="0505", **{first: "0606", second: "0603"}
        ).draft()
        for id_ in (first, second):
            state.put(replace(state[id_], hidden=True))
        return [deed.action for deed in phases(state)]

    assert moves("wasps", "stones") == moves("stones", "wasps")


@pytest.mark.parametrize("side", ["quince", "damson"])
def test_it_beats_the_random_player(side):
    for seed in range(2):
        *_, last = deeds(start(game_named(STARTER)), seed, random_side=side)
        assert last.after.winner not in ("", side)


@pytest.mark.parametrize("name", bundled_games())
def test_the_referee_finds_no_fault_in_its_first_turn(name):
    game = game_named(name)
    state = start(game, min(game.scenarios, key=lambda id_: len(game.scenarios[id_].placements)))
    first = state.book.scenario.first_turn
    played = takewhile(
        lambda pair: pair[0] < 130 and pair[1].before.moment.turn <= first, enumerate(deeds(state))
    )
    recording = Recording(state).follow(deed for _, deed in played)
    rulings = Referee([recording.play("first.vlog")]).rulings
    assert [ruling.message for ruling in rulings if ruling.verdict == "illegal"] == []
    assert sum(ruling.verdict == "legal" for ruling in rulings) > 5


def test_a_place_that_decides_a_scenario_is_its_first_objective():
    state = start(game_named("waterloo"), "plancenoit")
    objectives = [each for rule in state.book.rules for each in rule.objectives(state)]
    first = max(objectives, key=lambda each: each.worth)
    assert (first.place.id, first.side) == ("1415", "allied")


def test_a_pass_that_ends_the_turn_is_no_worse_than_doing_nothing():
    """Otherwise it would do anything, at any price, to put off the turn's tally."""
    game = game_named("red-dragon-falling")
    state = next(deed.after for deed in deeds(start(game)) if deed.after.moment.turn)
    first, last = (Action("pass", Form.PRESS, option=f"{side}-pass") for side in game.sides)
    view, rng = state.force(first).view("rebel"), random.Random(1)
    fights = Fights(Worth(view.book), Distances(game.world))
    outlook = Outlook(view, "rebel", fights.worth, fights.distances, rng)
    assert view.force(last).moment != view.moment
    assert Lookahead(view, outlook, fights, rng).gain(last) == 0
