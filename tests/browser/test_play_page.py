"""The Play tab in Chromium. tests/players/test_screen.py has the same calls with no browser.

A game takes about 20 seconds, so only `make browser-check` plays them all.
"""

import os
import random
from contextlib import closing, contextmanager

import pytest
from support.casebook import game_named
from support.engine import needs_vassal, vassal
from support.play_page import PlayPage, built
from support.random_play import start

import adjudicator
from adjudicator.checking.inputs import read_inputs
from adjudicator.players.screen.reply import reply_to
from adjudicator.players.screen.sitting import Sitting, Who
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from builder.newgame import STARTER
from wargame import bundled_games


@contextmanager
def opened(browser, game, folder):
    with closing(PlayPage(browser, width=1000, height=700)) as page:
        yield page.open(built(game, folder))
        assert page.errors == []


def verdicts(logs, game, *wanted):
    return [
        f"{r.log}, step {r.step}: {r.message}" for r in adjudicator.check(logs, game) if r.verdict in wanted
    ]


@pytest.mark.parametrize(
    "name", bundled_games() if os.environ.get("HEXWRIGHT_EVERY_BROWSER") else ["waterloo"]
)
def test_a_turn_of_each_game_is_played_by_clicks(name, browser, tmp_path):
    game = game_named(name)
    scenario = min(game.scenarios.values(), key=lambda each: len(each.placements))
    with opened(browser, game, tmp_path) as page:
        # The computer thinks longest in the games that have rules of their own.
        page.start("person" if game.rules.bespoke else "computer", scenario=scenario.id)
        whole_turn = scenario.first_turn + bool(scenario.first_phase)
        seen = page.play_on(whole_turn, patience=6)
        assert page.clicks and (seen["turn"] == whole_turn + 1 or seen["status"] == "over")
        assert verdicts([page.saved("#play-save", tmp_path)], game, "illegal") == []


def test_a_game_goes_on_by_keyboard_by_touch_and_after_the_tab_is_closed(browser, tmp_path):
    def where(piece):
        return page.tab.get_attribute(f".piece[data-piece={piece}]", "data-place")

    def type_(*hexes):
        for text in hexes:
            page.tab.keyboard.type(text)
            page.tab.keyboard.press("Enter")
            page.settle()

    with opened(browser, game_named(STARTER), tmp_path) as page:
        page.start("away", "quince")
        page.tab.keyboard.press("h")
        type_("0306", "1209")
        assert "[4]" in page.text("#play-refusal")
        type_("0305")
        page.tab.keyboard.press("Escape")
        page.tab.wait_for_selector("#play-clear:disabled", state="attached")
        assert where("crusts") == "0305"

        touch = page.tab.context.new_cdp_session(page.tab)
        for place, piece, answer in (
            ("0406", "zest", "#play-clear:enabled"),
            ("0506", "", ".piece[data-piece=zest][data-place='0506']"),
        ):
            # A finger would miss a counter that is still sliding.
            page.tab.wait_for_function(
                "!document.getAnimations().some((each) => each.playState === 'running')"
            )
            x, y = page.spot(place, piece)
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            page.tab.wait_for_selector(answer, state="attached")
            page.settle()

        page.open(page.tab.url).press("#play-tab")
        assert (where("crusts"), where("zest")) == ("0305", "0506")
        page.tab.keyboard.press("u")
        assert page.settle() and where("zest") == "0406"

        page.play_on(1)
        log = page.saved("#play-send", tmp_path)
        assert "Drop your opponent's log" in page.text("#play-hint")
        assert verdicts([log], game_named(STARTER), "illegal", "unchecked") == []


def reply_in_vassal(player, logs, side, path):
    """The computer decides, and the engine's own drags, menus and dice write the log. It says nothing in chat."""
    dice, game = random.Random(len(logs)), player.game
    if logs:
        referee = Referee(read_inputs(logs, game).plays)
        sitting = reply_to(referee, side, dice, own_log=False)
        assert player.open(logs[-1]) > 0
        player.position = referee.position.copy()
        player.find_pieces()
    else:
        sitting = Sitting(start(game), dict.fromkeys(game.sides, Who.AWAY), dice)
        player.start(sitting.recording().play("set-up"))
    sitting.seats = {**sitting.seats, side: Who.COMPUTER}
    sitting.settle()
    while sitting.seat and sitting.seat.side == side:
        assert sitting.let_computer_act()
    player.sit(side)
    player.begin_log()
    for step in sitting.recording().steps:
        # The module moves the turn marker itself.
        player.do(*step.events[: 1 if isinstance(step.events[0], ev.Phased) else None])
    player.do(ev.Said("Over to you."))
    player.end_log(path)
    return path


@needs_vassal
def test_two_turns_of_visegrad_alternate_between_the_page_and_vassal(browser, tmp_path):
    game, logs = game_named("visegrad"), []
    with opened(browser, game, tmp_path) as page, vassal(game) as player:
        while len(logs) < 80:
            logs.append(
                reply_in_vassal(player, logs, "russian", tmp_path / f"visegrad-{len(logs) + 1:03}.vlog")
            )
            page.choose(logs[-1])
            page.press("#play-tab") if logs[1:] else page.start("away", "allied")
            if (seen := page.play_on(2, patience=12))["status"] != "away":
                break
            logs.append(page.saved("#play-send", tmp_path))
    assert seen["turn"] == 3
    assert verdicts(logs, game, "illegal", "unchecked") == []
