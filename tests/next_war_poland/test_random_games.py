"""A few random games; support.trials plays any number."""

import pytest
from support.casebook import judge
from support.random_play import play
from support.trials import accusations, honest_game, opening

from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.referee.referee import Referee


def test_a_game_is_played_to_its_end_by_the_listed_actions():
    turns = list(play(opening("next-war-poland", "suwalki-gap"), seed=0, patience=4))
    assert "wins" in turns[-1].after.result or "drawn" in turns[-1].after.result
    assert {"move", "combat-roll", "lose", "advance"} <= {turn.action.verb for turn in turns}
    assert not [finding for turn in turns for finding in turn.after.findings if finding.is_fault]


@pytest.mark.parametrize("scenario", ["suwalki-gap", "red-storm"])
def test_an_untidy_honest_turn_is_not_accused(scenario):
    plays, _ = honest_game(opening("next-war-poland", scenario), seed=0, turns=1)
    referee = Referee(plays)
    assert accusations(referee) == []
    assert "combat.resolved" in {ruling.code for ruling in referee.rulings}


OUTFLOWN = """
game next-war-poland
scenario extended-buildup
empty
turn 2 reaction-movement
at 3322 pl-6
at air-superiority-box ru-su-35.1
declare air-transport on pl-6
move pl-6 1520
roll 0 for detect on pl-6
declare engage on ru-su-35.1
declare aim on pl-6
roll 9 for medium-range on ru-su-35.1
"""


def test_an_outflown_transport_gives_way_and_the_rules_still_bind():
    referee = judge(OUTFLOWN)
    assert accusations(referee) == []
    state = referee.state
    choices = {state.words(action): action for action in state.actions()}
    assert set(choices) == {"lose a step from Polish 6 Airborne", "turn Polish 6 Airborne back"}
    assert not any(state.apply(action)[BY_HAND] for action in choices.values())


@pytest.mark.parametrize("choice", ["move pl-6 3322", "flip pl-6"])
def test_an_outflown_transport_shows_its_choice_on_the_table(choice):
    codes = {ruling.code for ruling in judge(f"{OUTFLOWN}{choice}\n").rulings}
    assert codes.isdisjoint({"loss.unknown", "move.wrong-phase", "sequence.button-forgotten"})


def test_an_escort_shows_that_a_dragged_unit_flew():
    opening = OUTFLOWN[: OUTFLOWN.index("at 3322")] + "at germany-area us-82-hq\nat nato-ready af-f-16cj.1\n"
    rulings = judge(f"{opening}move us-82-hq riga\ndeclare suppress on af-f-16cj.1\n").rulings
    assert [ruling.code for ruling in rulings] == ["transport.legal"]


OVERFLOWN = """
game next-war-poland
scenario defense-of-the-baltics
blank flat
empty
turn 2 reaction-combat
at 4002 pl-mi-24.1
at 4006 ru-1-2gds
at 4015 pl-6
at 4014 ru-752-3
attack 4014 with pl-6
declare support on pl-mi-24.1
"""


def test_flak_that_a_log_leaves_in_doubt_has_one_result_in_strict_play():
    in_a_log = judge(f"{OVERFLOWN}roll 1 for flak on pl-mi-24.1\n")
    assert "defense.unknown" in {ruling.code for ruling in in_a_log.rulings}
    state = judge(OVERFLOWN).state
    for verb in ("declare-no-more", "declare-no-more", "fire-flak"):
        state = state.apply(next(action for action in state.actions() if action.verb == verb))
    for roll in state.actions():
        after = state.apply(roll)
        assert "defense.fired" in {finding.code for finding in after.findings}
        assert not after[BY_HAND]


def test_a_stray_die_is_read_afresh_when_its_result_is_missed_long_after():
    """The 8 may be for the bridge, and the attack never rolled."""
    orders = """game next-war-poland
        scenario defense-of-the-baltics
        empty
        turn 2 first-movement
        at 4206 ru-752-3
        at 4306 fr-11
        at 3005 pl-6
        roll 8
        next
        attack 4306 with ru-752-3
        next
        move pl-6 3006
        """
    referee = judge(orders + "say ok\n" * 260 + "phase 3 second-combat")
    assert accusations(referee) == []


def test_an_attack_that_is_declared_after_its_dice_waits_for_no_more():
    referee = judge("""game next-war-poland
        scenario defense-of-the-baltics
        empty
        turn 2 first-combat
        at 3803 ru-mi-24.1
        at 4206 ru-752-3
        at 4306 fr-11
        declare support on ru-mi-24.1
        roll 9
        roll 7
        attack 4306 with ru-752-3
        eliminate ru-752-3""")
    assert "result.carried-out" in {ruling.code for ruling in referee.rulings}
    assert not [each for each in referee.awaited() if "roll" in each.what]


ADVANCED = """
game next-war-poland
scenario defense-of-the-baltics
blank flat
empty
turn 2 first-combat
at 4210 ru-252-3 ru-26-6
at 4310 pl-18-recon reduced
attack 4310 with ru-252-3
resolve 4310 0
eliminate pl-18-recon
move ru-252-3 4310
"""


@pytest.mark.parametrize(("then", "follows"), [("", True), ("move ru-26-6 4310", False), ("next", False)])
def test_artillery_may_follow_an_advance_once_and_at_once(then, follows):
    referee = judge(ADVANCED + then)
    assert accusations(referee) == []
    assert any(action.verb == "follow-advance" for action in referee.state.actions()) == follows


def test_a_victor_that_is_rebuilt_and_then_nudged_owes_no_loss():
    plays, _ = honest_game(opening("next-war-poland", "suwalki-gap"), seed=29167)
    assert accusations(Referee(plays)) == []


def test_the_second_strike_phase_waits_for_an_attack_at_sea():
    opening = "game next-war-poland\nscenario extended-buildup\nempty\nturn 2 reaction-combat\n"
    ships = "at southern-baltic pl-sag ru-sag.1\n"
    for attack, may_go_on in (("", True), ("declare mission on ru-sag.1\ndeclare aim on pl-sag\n", False)):
        verbs = {action.verb for action in judge(opening + ships + attack).state.actions()}
        assert ("next-step" in verbs) == may_go_on
        assert verbs.isdisjoint({"fire-aaa", "roll-mission"}) == may_go_on
