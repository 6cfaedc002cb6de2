"""Another package's ruleset. HOUSE is written as a stranger would write it: later releases must run it unchanged."""

import sys
from pathlib import Path

import pytest
from support.casebook import fault_codes, faults, judge

from adjudicator import ruleset
from wargame import load_game
from wargame.errors import InputError

GROUND = Path(__file__).parent / "cases" / "shared" / "ground"
HOUSE = """
from adjudicator.ruleset import Attack, Move, Rule, Table, Unit, illegal, note, unchecked


def told(unit: Unit):
    return f"{unit.id} {unit.side} {unit.place} {unit.values['attack']}"


class Bog(Rule):
    faults = ["bog.entered", "bog.attacked"]

    def moved(self, table: Table, move: Move):
        yield note("seen.move", f"{move.kind} from '{move.start}': {told(move.unit)}")
        if move.enters(table.places("bog")):
            yield illegal("bog.entered", f"{move.unit.name} entered the bog.", rule="10")

    def attacked(self, table: Table, attack: Attack):
        yield note("seen.attack", ", ".join(map(told, [*attack.attackers, *attack.defenders])))
        if attack.target in table.places("bog"):
            yield illegal("bog.attacked", "The bog is neutral.")


class Curfew(Rule):
    faults = ("curfew.broken",)

    def __init__(self):
        self.warned = set()

    def phase_ended(self, table: Table):
        out = [unit for unit in table.units("wasps") if unit not in self.warned]
        self.warned.update(out)
        if out and table.options["curfew"] == "yes":
            message = f"{len(table.units())} units after {table.phase} of turn {table.turn}, {table.side}'s."
            yield (illegal if table.known else unchecked)("curfew.broken", message, units=out)


RULES = [Bog, Curfew]
"""
FIELD = "blank meadow\nempty\nterrain 0605 bog\n"
MOVING = FIELD + "turn 1 quince-movement\nat 0604 spoons\n"


@pytest.fixture
def game_with(tmp_path, monkeypatch):
    def install(source=HOUSE, offers=("house_rules:RULES",), setup=""):
        (tmp_path / "house_rules.py").write_text(source, "utf-8")
        for number, offer in enumerate(offers):
            info = tmp_path / f"house{number}-1.dist-info"
            info.mkdir()
            (info / "METADATA").write_text(f"Name: house{number}\nVersion: 1\n", "utf-8")
            (info / "entry_points.txt").write_text(f"[hexwright.rulesets]\nhouse = {offer}\n", "utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        (folder := tmp_path / "game").mkdir()
        settings = (
            "format = 1",
            f"extends = '{GROUND}'",
            "remove = ['rules.supply']",
            "rules.ruleset = 'house'",
            "rules.combat.table = 'drill'",
            "options.curfew = { name = 'Curfew', choices = ['no', 'yes'] }",
        )
        (folder / "game.toml").write_text("\n".join(settings), "utf-8")
        if setup:
            (folder / "setup.csv").write_text(setup, "utf-8")
        return load_game(folder)

    yield install
    sys.modules.pop("house_rules", None)


def said(orders, game, code):
    return [ruling for ruling in judge(orders, game).rulings if ruling.code == code]


def seen(orders, game, code="seen.move"):
    return [ruling.message for ruling in said(orders, game, code)]


def test_every_promised_name_is_in_the_manual_and_in_use():
    manual = (Path(__file__).parents[2] / "docs" / "rulesets.md").read_text("utf-8")
    used = HOUSE + Path(__file__).with_name("test_added_hooks.py").read_text("utf-8")
    used += manual.partition("\n## Hooks")[0]
    kinds = [kind for name in ruleset.__all__ if isinstance(kind := getattr(ruleset, name), type)]
    members = {name for kind in kinds for name in (*vars(kind), *kind.__annotations__) if name[0] != "_"}
    assert [name for name in (*ruleset.__all__, *members) if name not in manual or name not in used] == []


def test_a_move_is_ruled_on_at_its_own_step(game_with):
    game = game_with()
    (ruling,) = said(MOVING + "move spoons 0605\nnext", game, "bog.entered")
    assert (ruling.verdict, ruling.step, ruling.rule) == ("illegal", 6, "10")
    assert (ruling.pieces, ruling.places) == (("spoons",), ("0605",))
    assert ruling.message == f"{game.counters['spoons'].name} entered the bog [10]."
    assert {"bog.entered", "curfew.broken", "move.too-far"} <= fault_codes(game)


@pytest.mark.parametrize(
    ("orders", "found"),
    [
        ("move spoons 0606", []),
        ("move spoons 0605\nmove spoons 0604", []),
        ("move spoons 0605\ncorrection on\nmove spoons 0604\ncorrection off", []),
        ("move spoons 0605\nlog\nmove spoons 0606", [(6, "bog.entered")]),
        ("at 0605 jars\nmove spoons 0605", [(7, "move.enemy-hex")]),
    ],
    ids=["a way round", "put back", "corrected", "two logs", "a shared fault"],
)
def test_one_fault_is_one_ruling_and_an_honest_move_none(game_with, orders, found):
    assert faults(judge(f"{MOVING}{orders}\nnext", game_with()).rulings) == found


def test_moves_attacks_retreats_and_advances_are_each_shown_once(game_with):
    game = game_with()
    orders = FIELD + (
        "turn 1 quince-movement\nat 0402 spoons\nat 0404 jars\nmove spoons 0403\nnext\n"
        "attack 0404 with spoons\nresolve 0404 2\nlog\nmove jars 0406\nlog\nmove spoons 0404\nnext 3"
    )
    assert seen(orders, game) == [
        "move from '0402': spoons quince 0403 6",
        "retreat from '0404': jars damson 0406 4",
        "advance from '0403': spoons quince 0404 6",
    ]
    assert seen(orders, game, "seen.attack") == ["spoons quince 0403 6, jars damson 0404 4"]


def test_an_attack_is_ruled_on_at_its_roll(game_with):
    orders = (
        FIELD + "turn 1 quince-combat\nat 0604 spoons\nat 0605 jars\nattack 0605 with spoons\nresolve 0605 3"
    )
    (ruling,) = said(orders, game_with(), "bog.attacked")
    assert (ruling.verdict, ruling.step, ruling.pieces, ruling.places) == (
        "illegal",
        8,
        ("spoons",),
        ("0605",),
    )


def test_an_arrival_that_waits_for_an_event_is_not_accused(game_with):
    game = game_with(setup="counter,where,event\nspoons,0403,muster\n")
    orders = "blank meadow\nturn 1 quince-movement\nmove spoons 0403\nnext"
    assert faults(judge(orders, game).rulings) == []
    assert seen(orders, game) == ["arrival from '': spoons quince 0403 6"]


@pytest.mark.parametrize(("history", "verdict"), [("", "illegal"), ("history unknown\n", "unchecked")])
def test_the_end_of_a_phase(game_with, history, verdict):
    game, orders = game_with(), f"{MOVING}at 0202 wasps\n{history}next 2"
    assert said(orders, game, "curfew.broken") == []
    (ruling,) = said(f"option curfew yes\n{orders}", game, "curfew.broken")
    assert (ruling.verdict, ruling.pieces, ruling.places) == (verdict, ("wasps",), ("0202",))
    assert ruling.message == "2 units after quince-movement of turn 1, quince's."


@pytest.mark.parametrize(
    ("source", "offers", "words"),
    [
        (HOUSE, (), "is not installed"),
        (HOUSE, ("house_rules:RULES", "other:RULES"), "more than once, as house_rules:RULES and other:RULES"),
        (HOUSE, ("house_rules:RULE",), "failed to load from house_rules:RULE .AttributeError"),
        ("import no_such_module", ("house_rules:RULES",), "failed to load .* 'no_such_module'"),
        ("RULES = [", ("house_rules:RULES",), "failed to load .*SyntaxError"),
        (HOUSE, ("house_rules:Bog",), "not a list of adjudicator.ruleset.Rule"),
        (HOUSE + "Bog.faults = 'bog.entered'", ("house_rules:RULES",), "Bog.faults is not a list"),
    ],
    ids=["absent", "twice", "no such name", "no such module", "syntax", "no list", "faults"],
)
def test_a_ruleset_that_cannot_be_loaded_says_why(game_with, source, offers, words):
    game = game_with(source, offers)
    with pytest.raises(InputError, match=f"game.toml: the ruleset 'house' .*{words}"):
        judge(MOVING, game)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("Bog.moved = lambda *_: 1 / 0", "ZeroDivisionError"),
        ("Bog.moved = lambda *_: ['no']", "must yield illegal"),
        ("Bog.faults = []", "'bog.entered' is not among its `faults`"),
    ],
)
def test_a_rule_that_fails_is_named(game_with, more, words):
    game = game_with(HOUSE + more)
    with pytest.raises(InputError, match=f"step 6: the ruleset 'house' failed in Bog.moved .*{words}"):
        judge(MOVING + "move spoons 0605", game)
