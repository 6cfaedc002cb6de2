from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.newgame import STARTER
from wargame import load_game, select
from wargame.folder import cells
from wargame.sequence import SETTING_UP, Moment
from wargame.values import spell

GAME = load_game(STARTER)
WORLD = GAME.world


def picked(selector):
    return [place.id for place in select.places(WORLD, selector)]


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("capital", ["0204", "1105"]),
        ("capital !quince", ["1105"]),
        ("1105, 0204", ["0204", "1105"]),
        ("0101~1", ["0101", "0102", "0201"]),
        ("edge:west grove", ["0106", "0107"]),
        ("edge:north hills damson", ["1001", "1101", "1201"]),
        ("road 0204~1", ["0204", "0205", "0304"]),
        ("turn !turn.1 !turn.2 !turn.3", ["turn.4", "turn.5", "turn.6"]),
        ("", []),
    ],
)
def test_selectors_pick_places(selector, ids):
    assert picked(selector) == ids


words = st.sampled_from(["0404", "0101~2", "0609~1", "!0404", "!0505~1", "grove", "!sea", "vale", "turn.2"])


@given(st.lists(st.lists(words, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=3).map(", ".join))
def test_listing_places_agrees_with_asking_of_each(selector):
    assert picked(selector) == [
        id_ for id_, p in WORLD.places.items() if select.picks_place(WORLD, selector, p)
    ]


def test_selectors_pick_counters():
    found = [
        id_ for id_, c in GAME.counters.items() if select.picks_counter(GAME, "quince horse !artillery", c)
    ]
    assert found == ["zest", "toast"]


def test_joins_hexsides_and_routes_run_both_ways():
    for place in WORLD.places.values():
        for other in WORLD.neighbours(place):
            assert place in WORLD.neighbours(other)
            assert WORLD.terrain_between(place, other) == WORLD.terrain_between(other, place)
            assert WORLD.routes_between(place, other) == WORLD.routes_between(other, place)
    bridge = WORLD.places["0705"], WORLD.places["0604"]
    assert [each.id for each in (*WORLD.terrain_between(*bridge), *WORLD.routes_between(*bridge))] == [
        "river",
        "road",
    ]


def test_a_class_pays_its_own_cost_or_else_the_common_one():
    grove, hills = WORLD.terrain["grove"], WORLD.terrain["hills"]
    assert (grove.cost("horse"), grove.cost("foot"), hills.cost("horse")) == (3, 2, 2)


def test_phases_follow_one_another_round_the_turn():
    moments = [SETTING_UP]
    for _ in range(5):
        moments.append(GAME.sequence.after(moments[-1]))
    assert (moments[1], moments[5]) == (Moment(1, "quince-movement"), Moment(2, "quince-movement"))
    assert sorted(set(moments), key=GAME.sequence.order) == moments


def test_reinforcements_wait_in_their_tray():
    starts = {line.piece: GAME.starting_place(line).id for line in GAME.scenarios["harvest"].placements}
    assert (starts["spoons"], starts["scones"]) == ("0404", "tray-damson")


def test_a_back_copies_what_it_does_not_give():
    assert GAME.counters["spoons"].face(True).values == {"attack": 3, "defense": 3, "movement": 4}
    assert GAME.counters["game-turn"].back is None


def test_the_model_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        GAME.counters["spoons"].name = "Forks"


@given(st.fractions(-50, 50, max_denominator=12))
def test_a_number_reads_back_as_it_is_spelt(number):
    assert cells.number(spell(number)) == number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *((text, Fraction(3, 2)) for text in ("1.5", "1,5", "3/2", "1 1/2", "1½", "1 ½", "+1.50", "1.5E+00")),
        *((text, Fraction(1, 2)) for text in ("½", "1/2", ".5", "0,5", "0,500")),
        ("0.333333333333333", Fraction(1, 3)),
        ("0.33", Fraction(33, 100)),
        ("−2", -2),
        ("07.0", 7),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert cells.number(text) == number


@pytest.mark.parametrize("text", ["1,500", "1/0", "1-2", "nan", "inf", "2x", "--1", "1 2", "²"])
def test_what_is_not_surely_a_number_is_refused(text):
    with pytest.raises(ValueError, match=text):
        cells.number(text)


@pytest.mark.parametrize(
    ("text", "millimetres"), [("19", 19), ("1,9 cm", 19), ("5/8in", 15.875), ('½"', 12.7)]
)
def test_lengths(text, millimetres):
    assert cells.length(text) == pytest.approx(millimetres)
