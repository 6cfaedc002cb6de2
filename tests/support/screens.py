"""Plays through the page's calls without a browser, as a person who clicks on whatever is lit."""

import json
import pickle
import random
import shutil

from adjudicator.browser import playing
from adjudicator.browser.desk import Desk
from builder.art.pictures import PictureNames
from builder.module.designs import Stencil
from builder.module.pieces import Designer


def next_move(shown, rng, patience=6):
    """`("click", place, piece)` or `("press", words, number)`. A phase lasts about `patience` picks."""
    groups = [group for group in shown["groups"] if not group["folded"]]
    ends = [option for group in groups if group["title"] == "end" for option in group["options"]]
    others = [o for g in groups if g["title"] != "end" for o in g["options"] if o["ticked"] is None]
    buttons = [o for o in others if not o["words"].startswith("Call off")]
    # A large bid would lose the game on the spot.
    buttons = [o for o in buttons if not (o["words"].isdecimal() and int(o["words"]) > 8)]
    presses = [("press", option["words"], option["number"]) for option in buttons]
    if helped := [move for move in presses if move[1].endswith(" for me") and rng.random() < 0.5]:
        return helped[0]
    if main := [move for move, option in zip(presses, buttons, strict=True) if option["main"]]:
        return rng.choice(presses if shown["odds"] and rng.random() < 0.5 else main)
    places = [("click", place, "") for place, kind, _ in shown["shaded"] if kind == "reach"]
    if places and shown["focused"] and not (presses and rng.random() < 0.3):
        return rng.choice(places)
    pieces = [
        ("click", place, id_) for place, id_, kind in shown["lit"] if kind == "ready" and ":" not in place
    ]
    targets = [("click", place, "") for place in shown["targets"]] * (not shown["focused"])
    kinds = [kind for kind in (presses, pieces, targets) if kind]
    if ends and (not kinds or rng.random() < 1 / patience):
        return "press", ends[0]["words"], ends[0]["number"]
    if shown["focused"] and (not kinds or rng.random() < 0.2):
        return "command", "clear", None
    return rng.choice(rng.choice(kinds)) if kinds else ("command", "next", None)


class Visitor:
    """One browser's worth of the page."""

    def __init__(self, game, folder, seed=1):
        folder.mkdir(exist_ok=True)
        self.desk, self.rng, self.journal, self.pieces, self.story = (
            Desk(game, folder),
            random.Random(seed),
            [],
            {},
            [],
        )
        self.desk.given.mkdir()
        (self.desk.given / "stencil").write_bytes(
            pickle.dumps(Stencil.of(Designer(game, PictureNames(game))))
        )
        playing.DICE = random.Random(seed)
        self.heard = []
        """Every answer, but for the journal, which is stored and never shown."""

    def call(self, function, **keywords):
        answer = json.loads(self.desk.call(function, json.dumps(keywords)))
        assert "refused" not in answer, answer
        return answer["value"]

    def ask(self, function, **keywords):
        self.shown = shown = self.call(f"playing.{function}", **keywords)
        self.journal[shown["journal"]["from"] :] = shown["journal"]["entries"]
        self.story = ([] if shown["story"]["anew"] else self.story) + shown["story"]["lines"]
        self.pieces |= shown.get("pieces", {})
        self.heard.append(json.dumps(shown | {"journal": None}, ensure_ascii=False))
        return shown

    def begin(self, seats, scenario="", journal=(), **more):
        self.journal, self.pieces = [], {}
        scenario = scenario or next(iter(self.desk.game.scenarios))
        return self.ask("begin", scenario=scenario, seats=seats, options={}, journal=list(journal), **more)

    @property
    def state(self):
        return self.desk.screen.sitting.state

    def buttons(self):
        return {
            option["words"]: option["number"] for group in self.shown["groups"] for option in group["options"]
        }

    def press(self, start):
        return self.ask(
            "press", button=next(n for words, n in self.buttons().items() if words.startswith(start))
        )

    def click(self, place, piece=""):
        return self.ask("click", place=place, piece=piece)

    def command(self, name):
        return self.ask("command", name=name)

    def play_on(self, last_turn=99, most=20_000):
        """Until the opponent is awaited, or that turn is over."""
        for _ in range(most):
            status = self.shown["status"]
            if status in ("away", "over") or self.state.moment.turn > last_turn:
                return
            assert status != "stuck", self.shown["prompt"]
            kind, first, second = (
                ("command", "hurry", None) if status == "computer" else next_move(self.shown, self.rng)
            )
            if kind == "press":
                self.ask("press", button=second)
            elif kind == "click":
                self.click(first, second)
            else:
                self.command(first)
        raise AssertionError(f"no way on: {self.shown['prompt']} {list(self.buttons())}")

    def log(self, path, speaker="", last=""):
        self.call("playing.log", name=path.name, speaker=speaker, last=last)
        shutil.copy(self.desk.made / "log", path)
        return path

    def receive(self, *logs):
        """As if they were dropped on the page."""
        dropped = self.desk.given / "dropped"
        shutil.rmtree(dropped, ignore_errors=True)
        dropped.mkdir()
        for log in logs:
            shutil.copy(log, dropped)
        self.call("refereeing.update")
        shutil.copy(self.desk.made / "kept.zip", self.desk.given)


def by_email(game, folder, scenario="", last_turn=1, seed=1):
    """Both players use the page. Returns their logs, and the last of them."""
    sides, logs = list(game.sides), []
    pages = {side: Visitor(game, folder / side, seed) for side in sides}
    while len(logs) < 100:
        side = sides[len(logs) % 2]
        page, seats = pages[side], {each: "person" if each == side else "away" for each in sides}
        if logs:
            page.receive(*logs[-2:])
        page.begin(seats, scenario, reply=bool(logs))
        assert not logs or page.shown["status"] != "away" or page.journal, (
            f"each waits: {page.shown['prompt']}"
        )
        page.play_on(last_turn)
        path = folder / f"{len(logs) + 1:03}-{side}.vlog"
        logs.append(page.log(path, f"{side} player", logs[-1].name if logs else ""))
        if page.shown["status"] != "away":
            return logs, page
    raise AssertionError(f"the emails do not end: {page.shown['prompt']}")
