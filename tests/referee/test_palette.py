"""Pieces that are copied from the module's palette, or deleted. Orders files cannot say either."""

from support.casebook import faults, game_named

from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from wargame.sequence import Moment

GAME = game_named("visegrad")
PRAGUE, NEXT = GAME.world.places["2623"], ev.Phased(Moment(1, "allied-combat"))


def refereed(*logs):
    """From the Allied Movement of turn 1, when the Czech 4th Rapid is due in Prague."""
    orders = "turn 1 allied-movement\nempty\nat 2017 pl-20-mech\nat tray-allied cz-4-rapid"
    table, plays = parse_orders(orders, game=GAME).plays[0].opening, []
    for events in logs:
        steps = tuple(Step(number, (event,)) for number, event in enumerate(events, 1))
        plays.append(Play("log", "standard", table, steps, whole=True))
        table = plays[-1].end()
    return Referee(plays)


def unchecked(referee):
    return [(ruling.step, ruling.code) for ruling in referee.rulings if ruling.verdict == "unchecked"]


def test_the_reinforcement_is_due():
    assert faults(refereed([NEXT]).rulings) == [(1, "reinforcement.withheld")]


def test_a_copy_from_the_palette_is_neither_passed_in_silence_nor_called_a_fault():
    referee = refereed([ev.Added("cz-4-rapid@1", "cz-4-rapid", PRAGUE), NEXT])
    assert (faults(referee.rulings), unchecked(referee)) == ([], [(1, "table.extra-piece")])


def test_a_copy_that_is_deleted_again_is_nothing():
    copy = ev.Added("pl-20-mech@1", "pl-20-mech", PRAGUE)
    referee = refereed([copy, ev.Removed(copy.piece)])
    assert (faults(referee.rulings), unchecked(referee)) == ([], [])


def test_a_unit_that_is_deleted_in_a_correction_is_out_of_the_game_in_later_logs():
    referee = refereed([ev.Correcting(True), ev.Removed("cz-4-rapid"), ev.Correcting(False)], [NEXT])
    assert (faults(referee.rulings), unchecked(referee), referee.state.known) == ([], [], True)
    assert "table.deleted" in {ruling.code for ruling in referee.rulings}
