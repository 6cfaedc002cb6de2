"""The set-ups against the counts that the rulebook states, in the data and in the real VASSAL."""

import operator
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from support.casebook import game_named
from support.engine import needs_vassal, vassal

from adjudicator.engine.rulebook import Rulebook
from adjudicator.games.next_war_poland.combat.odds import Arithmetic
from adjudicator.games.next_war_poland.setting.terms import read_terms
from adjudicator.referee.rulesets import rules_of
from adjudicator.table.play import Play
from adjudicator.table.position import starting_position
from wargame.errors import InputError

GAME = game_named("next-war-poland")
GROUND = "unit !alternate !logistics"
POLISH = {"p11": 4, "p12": 4, "p16": 4, "p18": 4}
ADVANCED = {
    "kalin unit": 5,
    "cmd": 11,
    "smd": 10,
    "a5": 7,
    "a36": 5,
    "reserve": 17,
    "standard-only": 0,
    **POLISH,
}
ADVANCED |= {
    "russia aircraft !optional": 45,
    "belarus aircraft": 5,
    "poland aircraft": 8,
    "sweden aircraft": 4,
}
ADVANCED |= {"usaf": 28, "usn aircraft !optional": 8, "usmc aircraft !optional": 3, "s-400": 4, "ru-sag": 2}
ADVANCED |= {"ru-sof": 6, "bs-sof": 2}
DIVISIONS = {"d76 !alternate": 2, "d7 !alternate": 2, "d98 !alternate": 2, "d2gds": 4}
COUNTS = {
    "suwalki-gap": {"russia unit": 12, "belarus unit": 6, "allied unit": 17, "helicopter": 5},
    "red-storm": {**DIVISIONS, "d3": 4, "d144": 4, "d4gt": 4, f"russia {GROUND}": 30, "battlegroup": 14},
    "arctic-storm": {
        **DIVISIONS,
        "u82": 4,
        "u101": 4,
        "rrc": 6,
        "so": 2,
        "usmc": 9,
        "usn": 4,
        "russia control": 10,
    },
    "siege-of-warsaw": {"smd": 9, "d4gt": 4, "west": 3, "nw": 3, "allied unit": 10, "helicopter": 4},
    "defense-of-the-baltics": {
        "kalin": 5,
        "smd": 9,
        "a5": 6,
        "a36": 4,
        "p11": 3,
        "u82": 4,
        "reserve": 17,
        "hq": 0,
    },
    "take-the-line": {
        "d2gds": 4,
        "nw": 3,
        f"russia {GROUND}": 13,
        "belarus unit": 4,
        "lithuania": 2,
        "us": 2,
    },
    "strategic-surprise": ADVANCED,
    "tactical-surprise": ADVANCED,
    "extended-buildup": ADVANCED,
}
GARRISONS = {
    "pl-18-recon": "4514",
    "pl-20-16": "3206",
    "pl-9-16": "2704",
    "pl-15-16": "3808",
    "pl-7-12": "1103",
}
STANDS = {
    "suwalki-gap": {"us-1-82": "4514", "us-173": "4407", "ru-138-6": "4608", "bs-mi-24": "Belarus"},
    "arctic-storm": {"us-1-101": "Poland", "ru-sag.1": "Northern Baltic", "fr-11": "NATO Holding Box"},
    "defense-of-the-baltics": GARRISONS,
    "strategic-surprise": {**GARRISONS, "s-400.1": "3002", "s-400.2": "3803", "pl-16-hq": "2406"},
}


def counted(scenario, present):
    position = starting_position(GAME, scenario)
    return {kind: sum(piece.id in present for piece in position.select(kind)) for kind in COUNTS[scenario]}


@pytest.mark.parametrize("scenario", GAME.scenarios)
def test_a_scenario_has_the_units_that_the_rulebook_counts(scenario):
    assert counted(scenario, starting_position(GAME, scenario).pieces) == COUNTS[scenario]


# 18.2: a type's pilot skills where the rulebook gives them, and otherwise its number.
AIRCRAFT = {
    "belgium": {"F-16": 2},
    "denmark": {"F-16": 2},
    "france": {"Rafale": [-2, -1, 0], "Mirage": [-1, 0, 0], "Rafale M": 1},
    "uk": {"Typhoon": [-2, -1, 0], "F-35B": 1},  # The F-35B is the carrier's [13.3.1].
    "netherlands": {"F-16": 1},
    "italy": {"Typhoon": [-1, 0], "Tornado WW": 1},
    "spain": {"Typhoon": 1, "F/A-18": 1},
    "germany": {"Typhoon": [-1, 0], "F/A-18": 1, "EA-18G": 1},
    "poland": {"F-16": [-1, 0, 1], "MiG-29": [0, 1], "Su-22": [-1, 0], "F-35A": 1},
    "canada": {"CF-18": 2},
    "sweden": {"JAS 39": [0, 0, 1, 1]},
    "russia": {
        **{"Su-34": [-1, -1, 0], "Su-25": [-1, -1, 0, 0], "Su-24": [-1, -1, -1, 0, 0, 0], "Su-35": 3},
        **{"MiG-31": [-1, -1, -1, -1, 0, 0], "MiG-29": [-1, -1, -1, 0], "MiG-35": [-1, -1, 0], "Su-30": 2},
        **{"Su-27": [-1, -1, -1, 0, 0, 0], "Tu-160": 1, "Tu-95": 3, "Tu-22": 4},
    },
    "belarus": {"MiG-29": 2, "Su-25": 2, "Su-30": 1},
    "usaf": {
        **{"B-52H": 3, "F-35A": [-2, -1], "F-22A": 2, "F-15C": [-1, 0], "F-16CJ": 2, "B-1B": 2, "B-2A": 2},
        **{"F-15E": [-2, -2, -2, -1], "F-16": [-2, -2, -1, -1, 0, 0], "A-10": [-1, -1, 0]},
    },
    "usn": {"EA-18G": 2, "F/A-18F": [-2, -1, -1, 0], "F/A-18E": 2},
    "usmc": {"F/A-18": 1, "AV-8B": 1, "F-35B": 1},
}
OPTIONAL = {
    "usn": {"F-35C": [-2, -1]},
    "usmc": {"F-35C": 1},
    "france": {"Rafale M": 1},
    "russia": {"Su-57": 1},
}
ONE_OF_EACH = ["Su-25", "Su-24", "MiG-31", "Su-30", "Su-27", "Su-34", "Su-35", "MiG-35", "Tu-22"]


@pytest.mark.parametrize("scenario", ["strategic-surprise", "tactical-surprise", "extended-buildup"])
@pytest.mark.parametrize(
    ("kind", "listed"), [("aircraft !optional", AIRCRAFT), ("aircraft optional", OPTIONAL)]
)
def test_the_air_order_of_battle(scenario, kind, listed):
    skills = defaultdict(list)
    for piece in starting_position(GAME, scenario).select(kind):
        skills[piece.face.nation, piece.face.label].append(piece.number("skill"))
    wanted = {(nation, type_): given for nation, types in listed.items() for type_, given in types.items()}
    found = {key: sorted(s) if isinstance(wanted.get(key), list) else len(s) for key, s in skills.items()}
    assert found == wanted


@pytest.mark.parametrize(
    ("scenario", "aircraft"),
    [
        ("strategic-surprise", [*ONE_OF_EACH, "Su-24", "Su-27", "Su-34", "Su-35", "MiG-35", "Tu-22"]),
        ("tactical-surprise", ONE_OF_EACH),
        ("extended-buildup", []),
    ],
)
def test_the_russian_air_cup(scenario, aircraft):
    cup = starting_position(GAME, scenario).at(GAME.world.places["russian-air-cup"])
    assert Counter(piece.face.label for piece in cup) == Counter(aircraft)


def test_the_combat_table_has_the_same_columns_as_the_odds_chart_gives():
    chart, arithmetic = GAME.charts["odds"], Rulebook(GAME, rules_of(GAME))[Arithmetic]
    for row, terrain in zip(chart.rows, ("flat", "marsh", "highland", "urban"), strict=True):
        for column in chart.columns:
            if (odds := chart.cell(row, column)) != "-":
                attack, defense = (int(2 * float(part)) for part in odds.split(":"))
                assert arithmetic.look_up(attack, defense, (), [GAME.world.terrain[terrain]]).column == column


@needs_vassal
def test_all_nine_set_ups_load_in_vassal_with_those_units():
    with vassal(GAME) as player:
        for scenario in GAME.scenarios:
            player.ids = {}
            player.start(Play("", scenario, starting_position(GAME, scenario), ()))
            assert counted(scenario, player.ids) == COUNTS[scenario], scenario
            assert set(player.ids) == set(player.position.pieces), scenario
            seen = player.where()
            stands = {piece: seen[player.ids[piece]][2] for piece in STANDS.get(scenario, ())}
            assert stands == STANDS.get(scenario, {})


@pytest.mark.parametrize(
    ("special", "cause"),
    [
        ({"objectives": {"9999": 1}}, "9999"),
        ({"initiative": ["nobody"]}, "nobody"),
        ({"initiative": []}, "empty"),
    ],
)
def test_faulty_terms_are_refused_by_file_and_cause(special, cause):
    scenario = replace(GAME.scenarios["suwalki-gap"], special=special)
    with pytest.raises(InputError, match=rf"game\.toml.*suwalki-gap.*{cause}"):
        read_terms(GAME, scenario)


def test_every_aircraft_has_a_weaker_side_that_is_marked_as_a_stand_in():
    aircraft = [counter for counter in GAME.counters.values() if "aircraft" in counter.tags]
    assert aircraft
    for counter in aircraft:
        front, back = (
            [face.values[name] for name in ("air", "support", "strike")]
            for face in (counter.front, counter.back)
        )
        assert counter.reconstructed and counter.back_is == "reduced"
        assert back != front and all(map(operator.le, back, front)), counter.id
