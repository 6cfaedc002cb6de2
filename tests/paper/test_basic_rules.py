"""The player aid states the basic rules as the settings have them."""

import pytest

from builder.newgame import STARTER
from wargame import load_game
from wargame.basic_words import basic_rules


@pytest.mark.parametrize(
    ("setting", "name", "words"),
    [
        ("movement.ignores_terrain = 'cavalry'", "Moving", "Any hex costs 1 for cavalry."),
        ("zoc.leave_cost = 2", "Zones of control", "2 MP more to leave one."),
        ("zoc.not_across = ['river']", "Zones of control", "None reaches across River."),
        ("stacking = { limit = 3, terrain.hills = 1 }", "Stacking", "The limit is 3 in a hex, 1 in Hills."),
        (
            "supply = { length = 4, roads = ['road'] }",
            "Supply",
            "up to 4 hexes, then any distance along Road",
        ),
        ("supply = { defense = '1/2', rounding = 'up' }", "Supply", "defence ×½, rounded up."),
        ("combat.hexside_when = 'any'", "Odds", "if any adjacent attacker crosses it."),
        ("reinforcements.may_wait = false", "Reinforcements", "They come on as soon as they can."),
    ],
)
def test_a_setting_is_put_into_words(tmp_path, setting, name, words):
    (tmp_path / "game.toml").write_text(f"format = 1\nextends = '{STARTER}'\nrules.{setting}", "utf-8")
    assert words in {title: text for title, text, _ in basic_rules(load_game(tmp_path))}[name]
