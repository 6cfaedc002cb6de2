"""Processor time of the editor. Give the folder that `hexwright import` makes of The Longest Day; a copy is used."""

import json
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.editing import Hand, done

from builder.editor.server import serve
from builder.editor.session import Session
from wargame.folder.tables.tablefile import read_table

TIMES = 10


@contextmanager
def timed(job, times=1, clock=process_time):
    started = clock()
    yield range(times)
    print(f"{job}: {(clock() - started) / times * 1000:,.0f} ms", flush=True)


def in_the_server(session):
    with timed("open the game"):
        state = json.loads(json.dumps(session.state()))
    for ground, hexes in read_table(Path(__file__).with_name("longest-day-ground.csv"))[1]:
        id_ = done(session, "add", table="terrain", cells={"name": ground, "cost": "1"})
        done(session, "paint", terrain=id_, places=hexes.split()[:10])
    for job in ("propose the ground", "propose it again"):
        with timed(job):
            done(session, "propose", board="normandy", terrain="sea")
    with timed("save a stroke of 20 hexes", TIMES) as times:
        for time in times:
            done(session, "paint", terrain="sea", places=[f"{time + 10}{row}" for row in range(40, 60)])
    with timed("save a counter's cell", TIMES) as times:
        for time in times:
            done(
                session,
                "cells",
                table="counters",
                rows={state["counters"]["rows"][time]["id"]: {"movement": "7"}},
            )
    with timed("undo, and read the game again"):
        done(session, "undo")
        json.dumps(session.state())


def in_the_page(page, url):
    hand, tools = Hand(page, url), page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.wait_for_selector("[data-picture=current]")

    def clock():
        page.evaluate("() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        return next(
            m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
        )

    def presses(job, *keys):
        with timed(job, TIMES, clock) as times:
            for time in times:
                page.keyboard.press(keys[time % len(keys)])
                clock()

    page.focus("#pointer")
    presses("draw the whole board", "ArrowLeft", "ArrowRight")
    page.click("#begin-review")
    presses("draw it close up", "ArrowLeft", "ArrowRight")
    presses("answer a question of the review", "Enter")
    hand.settle()
    page.click("#tabs >> text=Counters")
    presses("move down the counters", "ArrowDown")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        session = Session(shutil.copytree(sys.argv[1], f"{scratch}/game"))
        in_the_server(session)
        with serve(session, 0) as url:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(120_000)
            in_the_page(page, url)
