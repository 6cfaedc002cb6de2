"""The shared rules, set by data alone.

A case's `set KEY VALUE` and `unset KEY` lines become the `[rules]` of a game folder that extends cases/shared/ground,
or the folder that `set .extends` names.
"""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from support.casebook import cases_in, check, codes_covered

from adjudicator.referee.rulesets import faults_of
from adjudicator.rules.conventional import RULES
from wargame import load_game, rules

BOOK = Path(__file__).parent / "cases" / "shared"
CASES = cases_in(BOOK)
TABLES = {
    "movement": rules.Movement,
    "zoc": rules.Zoc,
    "stacking": rules.Stacking,
    "supply": rules.Supply,
    "combat": rules.Combat,
    "reinforcements": rules.Reinforcements,
    "replacements": rules.Replacements,
    "victory": rules.Victory,
}


def settings_of(case):
    """TOML values by key. A key that starts with a dot is outside `[rules]`."""
    lines = (line.words[1:] for line in case.lines if line.verb in ("set", "unset"))
    return {key[1:] if key[0] == "." else f"rules.{key}": "".join(value) for key, *value in lines}


@pytest.fixture(scope="module")
def game_for(tmp_path_factory):
    @cache
    def load(settings):
        folder = tmp_path_factory.mktemp("game")
        lines = [
            "format = 1",
            f"extends = '{BOOK / dict(settings).get('extends', 'ground')}'",
            f"remove = {[k for k, v in settings if not v]}",
        ]
        lines += [f"{key} = {value}" for key, value in settings if value and key != "extends"]
        (folder / "game.toml").write_text("\n".join(lines), encoding="utf-8")
        return load_game(folder)

    return lambda case: load(tuple(settings_of(case).items()))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case, game_for):
    orders = [line for line in case.lines if line.verb not in ("set", "unset")]
    check(replace(case, lines=orders), game_for(case))


def test_each_shared_fault_has_an_illegal_case_and_a_legal_one():
    codes = faults_of(RULES)
    illegal, legal = codes_covered([*CASES, *cases_in(BOOK.with_name("visegrad"))])
    assert (codes - illegal, codes - legal) == (set(), set())


def test_each_setting_and_each_choice_has_a_case(game_for):
    games = [game_for(case) for case in CASES]
    missing = []
    for name, kind in TABLES.items():
        tables = [table for game in games if is_dataclass(table := getattr(game.rules, name))]
        for setting in fields(kind):
            values = [getattr(table, setting.name) for table in tables]
            choices = get_args(setting.type) if get_origin(setting.type) is Literal else ()
            missing += [f"{name}.{setting.name} {choice}" for choice in choices if choice not in values]
            if all(value == setting.default for value in values):
                missing.append(f"{name}.{setting.name}")
    # Only a ruleset can call for another table; Visegrad's book has that. `confirm` is the module's.
    assert missing == ["combat.other_tables", "combat.confirm"]
