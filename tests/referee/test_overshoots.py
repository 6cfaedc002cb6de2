"""What cases/*/overshoots.txt cannot show: a verdict that comes much later, and the logs that we write ourselves."""

from dataclasses import replace
from pathlib import Path

from support.casebook import cases_in, check, referee_of

from adjudicator.engine.actions import Action, Form
from adjudicator.games.visegrad.occupation import ENTERED
from adjudicator.orders.lines import read_lines
from adjudicator.players.game import Deed
from adjudicator.players.recording import Recording
from adjudicator.referee.queue import WINDOW
from adjudicator.referee.referee import Referee

(MEANT,) = (c for c in cases_in(Path(__file__).parent / "cases/visegrad/overshoots.txt") if "meant" in c.name)
DRAGS = next(at for at, line in enumerate(MEANT.lines) if line.verb == "move")


def test_play_shows_that_it_was_meant_long_after_the_search_has_let_that_reading_go():
    talk = list(read_lines("say ok\n" * (WINDOW + 50), "talk"))
    check(replace(MEANT, lines=[*MEANT.lines[: DRAGS + 1], *talk, *MEANT.lines[DRAGS + 1 :]]))


def test_a_recorded_move_in_two_legs_is_read_as_it_was_played():
    state = referee_of(replace(MEANT, lines=MEANT.lines[:DRAGS]).orders()).state
    recording = Recording(state)
    for hex_ in ("2020", "2019"):
        move = Action("move", Form.DRAG, ("ru-4-armored",), state.world.places[hex_])
        recording.add(Deed(state, move, state := state.apply(move), "russian"))
    assert Referee([recording.play("1.vlog")]).state[ENTERED] == state[ENTERED] == {"slovakia"}
