"""Three games that were played by email in VASSAL from the rulebooks, and their side branches.

The logs are reference files. What each should give is from the players' own account of what they did.
"""

import pytest

import adjudicator


@pytest.fixture
def rulings(shared):
    def check(game, last, branch=""):
        folder = shared / "faults" / "play" / game
        logs = [folder / f"{number:02}.vlog" for number in range(1, last + 1)]
        return adjudicator.check([*logs, *(sorted(folder.glob(f"{branch}*.vlog")) if branch else ())])

    return check


def faults(rulings):
    return [(r.log.removesuffix(".vlog"), r.step, r.code) for r in rulings if r.verdict == "illegal"]


def last(rulings, code):
    return [ruling for ruling in rulings if ruling.code == code][-1].message


def test_plain_dice_for_air_combat_go_by_the_chat(rulings):
    assert faults(rulings("visegrad", 9)) == []


def test_attackers_may_be_added_after_the_target_is_chosen(rulings):
    found = rulings("visegrad", 8, "late-attackers")
    assert faults(found) == []
    assert "42 against 9" in last(found, "combat.resolved")


def test_an_aircraft_among_the_attackers_is_their_support(rulings):
    found = rulings("visegrad", 8, "aircraft-as-attacker")
    assert faults(found) == []
    assert "1 right for Russian CAS" in last(found, "combat.resolved")


def test_chat_excuses_neither_a_wrong_result_nor_a_loss_with_no_roll(rulings):
    found = faults(rulings("visegrad", 8, "wrong-result-in-chat"))
    assert [code for *_, code in found] == ["result.wrong", "unit.eliminated"]


def test_a_drag_through_a_zone_names_the_hex_and_the_rule(rulings):
    message = last(rulings("visegrad", 2, "walk-through-zoc"), "move.waypoints")
    assert "1617" in message and "8.1" in message


def test_an_entry_hex_that_is_assumed_is_noted(rulings):
    message = last(rulings("visegrad", 8, "wrong-entry-hex"), "reinforcement.route-assumed")
    assert "2201" in message and "2101" in message


def test_an_appeal_and_a_subversion_in_chat_are_followed_and_paid_for(rulings):
    found = rulings("red-dragon", 18)
    assert faults(found) == []
    (appeal,) = [r for r in found if r.code == "taiwan.resolved"]
    assert appeal.log == "03.vlog" and "Taiwan joins" in appeal.message
    assert "Jinan (2507) with 4 MHP" in last(found, "subvert.inferred")


def test_a_whole_attack_in_chat_spends_its_air_corps(rulings):
    assert faults(rulings("red-dragon", 17, "attack-in-chat")) == []


REAL_FAULT = ("04", 14, "support.not-allowed")


def test_a_loss_left_to_the_next_log_and_a_plain_die_for_the_attack_named_first(rulings):
    assert faults(rulings("next-war", 11, "two-declared")) == [REAL_FAULT]


def test_light_infantry_defends_a_city_with_its_modifier(rulings):
    assert faults(rulings("next-war", 3, "light-infantry")) == []


def test_talk_of_no_support_switches_no_checking_off(rulings):
    real, planted = faults(rulings("next-war", 11, "no-support"))
    assert real == REAL_FAULT
    assert planted[0].startswith("no-support") and planted[2].startswith("result.")


@pytest.mark.parametrize("name", ["one-log", "two-logs"])
def test_where_a_log_ends_changes_no_verdict(shared, name):
    found = adjudicator.check([shared / "faults" / "play" / f"{name}.orders"])
    assert [code for *_, code in faults(found)] == ["move.wrong-phase"]
