"""The page's calls for playing by the rules. page/play/types.d.ts has the shapes."""

import pickle
import random
from typing import Any

from adjudicator.browser.desk import Desk
from adjudicator.browser.kept import Kept
from adjudicator.engine.rulebook import Rulebook
from adjudicator.history.sequence import read_history
from adjudicator.logs.writer import log_bytes
from adjudicator.players.screen.reply import reply_to
from adjudicator.players.screen.screen import Screen
from adjudicator.players.screen.sitting import Sitting, Who
from adjudicator.referee.rulesets import rules_of
from builder.module.designs import Stencilled
from wargame.errors import InputError

DICE: random.Random = random.SystemRandom()
CHANGED = "The game has changed since this was played, so it goes on from the last action that still holds."


def begin(
    desk: Desk,
    scenario: str,
    seats: dict[str, str],
    options: dict[str, str],
    journal: list[list[Any]],
    reply: bool = False,
    own_log: bool = False,
) -> dict[str, object]:
    """From a scenario, or as a `reply` to the open match, and then through all that the journal has."""
    game, who = desk.game, {side: Who(seats[side]) for side in desk.game.sides}
    if reply:
        assert desk.judged
        side = next(side for side in who if who[side] is Who.PERSON)
        sitting = reply_to(desk.judged.referee, side, DICE, own_log)
    elif scenario in game.scenarios:
        sitting = Sitting(Rulebook(game, rules_of(game), scenario, options).start(), who, DICE)
    else:
        raise InputError(f"{game.title} no longer has the scenario '{scenario}'.")
    whole = sitting.resume(journal)
    sitting.settle()
    desk.screen = Screen(sitting)
    return desk.screen.shown() | ({} if whole else {"refusal": CHANGED})


def click(desk: Desk, place: str, piece: str) -> dict[str, object]:
    _screen(desk).click(place, piece)
    return _screen(desk).shown()


def typed(desk: Desk, text: str) -> dict[str, object]:
    _screen(desk).typed(text)
    return _screen(desk).shown()


def press(desk: Desk, button: int) -> dict[str, object]:
    _screen(desk).press(button)
    return _screen(desk).shown()


def command(desk: Desk, name: str) -> dict[str, object]:
    _screen(desk).command(name)
    return _screen(desk).shown()


def log(desk: Desk, name: str, speaker: str, last: str = "") -> None:
    """Makes `log`, with the pieces of `stencil`. A reply follows the `last` log of `kept.zip`."""
    recording, after = _screen(desk).sitting.recording(), None
    if last:
        kept = Kept(desk.given / "kept.zip", desk.scratch / "match")
        after = read_history([kept.folder / last]).chapters[-1].end
    designs = Stencilled(desk.game, pickle.loads((desk.given / "stencil").read_bytes()))
    # A line of chat signs the log, and gives it a step even if its player only declined something.
    recording.say("Played in the referee's page." if speaker else "")
    data = log_bytes(
        recording.play(name), recording.remarks, "rolled in the browser", designs, after, speaker
    )
    (desk.made / "log").write_bytes(data)


def _screen(desk: Desk) -> Screen:
    assert desk.screen
    return desk.screen
