"""Plays in the Play tab of a real browser, by clicking on what is lit."""

import random
from pathlib import Path
from unittest.mock import patch

from builder.kit import build
from builder.web import shipping
from builder.web.pyodide import Pyodide
from support.referee_page import RefereePage, pyodide_files
from support.screens import next_move

# What a player sees, in the form that Python gave it. A button's number is its place among the buttons.
SEEN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const buttons = all("#play-choices button, #play-end button");
  const options = (holder) => buttons.filter((button) => button.closest(holder)).map((button) => ({
    number: buttons.indexOf(button), words: button.textContent, main: button.className === "main",
    ticked: button.ariaChecked,
  }));
  return {
    status: document.getElementById("play-table").dataset.status,
    turn: Number(document.getElementById("play-turn").textContent.split(" ")[1] ?? 0),
    prompt: document.getElementById("play-prompt").textContent,
    notices: document.querySelector("#notices .illegal")?.textContent,
    groups: [
      { title: "", folded: false, options: options("#play-choices") },
      { title: "end", folded: false, options: options("#play-end") },
    ],
    odds: all("#play-odds table").length > 0,
    focused: !document.getElementById("play-clear").disabled,
    lit: all(".piece.ready").map((piece) => [piece.dataset.place, piece.dataset.piece, "ready"]),
    shaded: all("g.reach").map((hex) => [hex.dataset.place, "reach", ""]),
    targets: all("g.attack[data-place]").map((hex) => hex.dataset.place),
  };
}"""
WHERE = """([place, piece]) => {
  const found = document.querySelector(
    piece ? `.piece[data-piece="${piece}"] .frame` : `g[data-place="${place}"] polygon`,
  ) ?? [...document.querySelectorAll(`.piece[data-place="${place}"] .frame`)].at(-1);
  const { x, y, width, height } = found.getBoundingClientRect();
  // Beside any counter, where a place is meant.
  const spot = [x + width / 2, y + height * (piece ? 0.5 : 0.93)];
  return document.elementFromPoint(...spot)?.closest("#board") ? spot : null;
}"""


def built(game, folder, seed=1):
    """The address of its page, which rolls seeded dice."""
    sources = shipping.sources(game)
    sources["adjudicator/browser/playing.py"] += f"\nDICE = random.Random({seed})\n"
    with patch.object(shipping, "sources", return_value=sources):
        (page,) = build(game, Path(folder), only="referee", python=Pyodide((), pyodide_files())).files
    return page.as_uri()


class PlayPage(RefereePage):
    def __init__(self, browser, seed=1, **size):
        super().__init__(browser, **size)
        self.tab.context.set_offline(True)
        self.tab.emulate_media(reduced_motion="reduce")
        self.rng, self.clicks = random.Random(seed), 0

    def start(self, against, side="", scenario=""):
        # With no graphics card, painting the board would take most of a test's time.
        self.tab.evaluate("document.getElementById('map').style.visibility = 'hidden'")
        self.press("#play-tab")
        self.tab.select_option("#play-against", against)
        for field, value in (("#play-side", side), ("#play-scenario", scenario)):
            if value:
                self.tab.select_option(field, value)
        return self.press("#play-begin")

    def seen(self):
        return self.tab.evaluate(SEEN)

    def spot(self, place, piece=""):
        if not (spot := self.tab.evaluate(WHERE, [place, piece])):
            self.tab.evaluate("document.getElementById('stack').hidden = true")
            self.tab.keyboard.press("0")
        return spot or self.tab.evaluate(WHERE, [place, piece])

    def click_on(self, place, piece=""):
        if spot := self.spot(place, piece):
            self.tab.mouse.click(*spot)
            self.clicks += 1
        return self.settle()

    def play_on(self, last_turn, patience=3):
        """Until the opponent is awaited, or that turn is over."""
        for _ in range(3000):
            seen = self.settle().seen()
            assert not seen.get("notices") and seen["status"] != "stuck", seen
            if seen["status"] in ("away", "over") or seen["turn"] > last_turn:
                return seen
            if seen["status"] == "computer":
                self.tab.evaluate("document.getElementById('play-hurry')?.click()")
                self.tab.wait_for_selector("#play-table:not([data-status=computer])")
                continue
            kind, first, second = next_move(seen, self.rng, patience)
            if kind == "click":
                self.click_on(first, second)
            elif kind == "press":
                self.tab.locator("#play-choices button, #play-end button").nth(second).click(force=True)
            else:
                self.tab.keyboard.press({"clear": "Escape", "next": "n"}[first])
        raise AssertionError(f"no way on: {seen}")

    def saved(self, button, folder):
        with self.tab.expect_download() as download:
            self.tab.click(button)
        self.settle()
        download.value.save_as(path := Path(folder) / download.value.suggested_filename)
        return path
