"""The manual's recipes load and reach the player aid, and `check` explains a slip in a setting."""

import pytest
from support.battlefields import FIELD, folder_with
from support.casebook import judge
from support.recipes import COMBAT_RECIPES, cooked_for_combat

from adjudicator.advice.odds import by_totals, by_units
from adjudicator.rules.sight import lines
from builder.art.combat_aids import combat_lines
from wargame import load_game
from wargame.errors import InputError
from wargame.hexes import Hex, nearest

ON_THE_AID = {
    "One attack on several hexes": "each attacker next to all of them",
    "Mandatory attacks and soak-offs": "No attack is owed in Town",
    "Bombardment and supporting fire": "Blocked on the way by Orange grove or Town",
    "Overruns": "for 2 MP and the cost of the hex. Only for cavalry, not into Town",
    "Leaders": "adds his rating to the strength",
    "A choice of tables": "may choose this table with cavalry attacking",
    "Retreats": "Go through the fewest enemy zones, then toward home",
    "Advances": "Any unit may follow the path of the retreat",
    "Exchanges": "by printed strength",
    "Disruption and rally": "Damson Combat ends. Not for units in an enemy zone",
}


@pytest.mark.parametrize("title", COMBAT_RECIPES)
def test_a_recipe(title, tmp_path):
    game = cooked_for_combat(tmp_path, title).game
    if title in ON_THE_AID:
        assert ON_THE_AID[title] in " ".join(text for _, text, _ in combat_lines(game))
    else:
        assert len(game.rules.modifiers) == 3


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("results.AR = { advance = 'may', defender_advance = 'may' }", "Only one side may advance"),
        ("results.AR.attacker = 'exchange 2'", 'no effect "exchange 2"'),
        ("below_result = 'AE'", "forbidden, so it has no result"),
        ("retreat.priorities = ['home']", "needs a home or a supply source for quince and damson"),
        ("tables.duel = {}", "Say `when` it is used"),
        ("tables.duel.button = 'rally'", "should roll no dice"),
        ("overrun.least = '5 to 2'", 'no column "5 to 2"'),
        ("overrun.result = 'DX'", 'no result "DX"'),
        ("overrun.button = 'duel'", "needs `on` and `dice = 1`"),
        ("disruption.rally_on = 3", "needs a `rally_button`"),
        ("disruption.rally_when = 'attackers(unit)'", "there is no attack here"),
    ],
)
def test_a_slip_is_explained(setting, complaint, tmp_path):
    with pytest.raises(InputError, match=r"game\.toml, line \d+, rules\.combat") as raised:
        load_game(folder_with(tmp_path, f"[rules.combat]\n{setting}"))
    assert complaint in str(raised.value)


def test_odds_of_several_hexes_with_guns_on_both_sides(tmp_path):
    settings = "rules.combat = { several_hexes = 'next-to-all', bombardment.defends = true }"
    orders = "blank meadow\nempty\nat 0604 spoons\nat 0601 kettle\nat 0605 jars\nat 0705 sloes\nat 0608 pan"
    state = judge(orders, load_game(folder_with(tmp_path, settings))).state
    answer = by_units(state, ["0605", "0705"], ["spoons", "kettle", "pan"], 0, "")
    assert answer.lines[0] == "6+6 = 12 against 4+3+6 = 13 is 1 to 2."
    assert "The Great Kettle cannot fire on 0605: that is 4 hexes away" in answer.lines[-1]


def test_odds_on_a_table_with_columns_of_its_own(tmp_path):
    settings = "rules.combat.tables.barrage = { when = 'turn(2)', odds = 'strength' }"
    answer = by_totals(load_game(folder_with(tmp_path, settings, FIELD)), 8, 20, -1, (), "barrage")
    assert (answer.data["column"], [each["result"] for each in answer.data["results"]]) == (
        "4-7",
        ["NE", "DR"],
    )


def test_a_line_of_sight_crosses_the_hexes_that_its_points_lie_in():
    for far in Hex(0, 0).within(5):
        steps = [step / 997 for step in range(998)]
        sampled = [
            list(dict.fromkeys(nearest(far.q * t + aside * 1e-7, far.r * t + aside * 3.1e-7) for t in steps))
            for aside in (1, -1)
        ]
        exact = lines(Hex(0, 0), far)
        # A line that is moved aside may also clip a hex whose corner the true line only touches.
        assert set().union(*sampled) <= set().union(*exact), far
        assert all(any(set(line) <= set(each) for each in exact) for line in sampled), far
        assert all(len(line) <= far.distance(Hex(0, 0)) * 2 + 1 for line in exact)
