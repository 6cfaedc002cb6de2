"""Times referee.html beside the command line, and panning on the largest map. Prints a table of docs/performance.md.

    python benchmarks/browser.py [--runs N] [chromium firefox]

It needs Linux, the test extras, and Pyodide's npm package named by HEXWRIGHT_PYODIDE.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import median

from measure import Job, once, program
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
from support.referee_page import PROGRAMS, Host, RefereePage, launch  # noqa: E402

TURN = ROOT / "source_data" / "visegrad" / "samples" / "clean-turn.vlog"
LARGEST = ROOT / "source_data" / "next-war-poland" / "samples" / "clean-turn.vlog"
# From the choice of the file until the report and its map are in the page. A timer that is late shows a frozen page.
STOPWATCH = """addEventListener("change", () => {
    const start = performance.now();
    let [last, stall] = [start, 0];
    const ticks = setInterval(() => { stall = Math.max(stall, performance.now() - last); last = performance.now() }, 5);
    window.timed = new Promise(done => new MutationObserver(() => {
        if (document.body.ariaBusy === "true") return;
        clearInterval(ticks);
        done([performance.now() - start, Math.max(stall, performance.now() - last)]);
    }).observe(document.body, { attributeFilter: ["aria-busy"] }));
}, { capture: true, once: true })"""
PANNING = """(async () => {
    const board = document.getElementById("board"), rest = board.style.transform;
    const frame = () => new Promise(requestAnimationFrame);
    board.style.willChange = "%s";
    await frame(); await frame();
    for (let step = 0; step < 90; step++) {
        board.style.transform = `translate(${200 * Math.sin(step / 9)}px, ${120 * Math.sin(step / 13)}px) ${rest}`;
        await frame();
    }
    board.style.transform = rest;
})()"""


def spent():
    """Processor seconds so far, of this process and of all that it started, a browser's many included."""
    parents, seconds = {}, {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields, id_ = stat.read_text().rpartition(")")[2].split(), int(stat.parent.name)
            parents[id_], seconds[id_] = (
                int(fields[1]),
                sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
            )

    def is_ours(id_):
        return id_ == os.getpid() or (id_ in parents and is_ours(parents[id_]))

    return sum(own for id_, own in seconds.items() if is_ours(id_)) - time.process_time()


def cost(work):
    """Its processor seconds, and what it returns. It starts once the browser has finished drawing and compiling."""
    before, earlier = spent(), -1
    while before - earlier > 0.03:
        time.sleep(1)
        before, earlier = spent(), before
    result = work()
    after = spent()
    return after - before, result


def one_turn(browser, page_file):
    """Processor seconds to load and then to referee a first log; and by the clock, that and the longest stall."""
    with closing(RefereePage(browser)) as page:
        load, _ = cost(lambda: page.open(page_file.as_uri()))
        page.tab.evaluate(STOPWATCH)
        turn, clock = cost(
            lambda: (
                page.tab.set_input_files("#file-chooser", [str(TURN)]) or page.tab.evaluate("window.timed")
            )
        )
        assert page.rulings()
        return load, turn, *(milliseconds / 1000 for milliseconds in clock)


def panning(browser, report):
    """Processor milliseconds a frame: as the page has it, and without `will-change`."""
    with closing(RefereePage(browser)) as page:
        cost(lambda: page.tab.goto(report.as_uri()) and page.tab.wait_for_selector("body[data-ready]"))
        # The first pass also draws the parts that come into view.
        page.tab.evaluate(PANNING % "")
        return [cost(partial(page.tab.evaluate, PANNING % how))[0] * 1000 / 90 for how in ("", "auto")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("browsers", nargs="*", default=list(PROGRAMS))
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, closing(Host()) as host, sync_playwright() as playwright:
        page, report = Path(scratch, "visegrad", "referee.html"), Path(scratch, "report.html")
        once(
            Job(
                [
                    program("hexwright"),
                    "build",
                    "visegrad",
                    "--only",
                    "referee",
                    "--offline",
                    "--out",
                    scratch,
                ]
            )
        )
        once(Job([program("hexjudge"), "check", LARGEST, "--html", report]))
        print(
            "| browser | load | one turn | `hexjudge check` | ratio | by the clock | longest stall | panning |"
        )
        print("| --- " * 8 + "|")
        check = partial(subprocess.run, [program("hexjudge"), "check", TURN], capture_output=True, check=True)
        for name in given.browsers:
            runs = []
            with closing(launch(playwright, name, host)) as browser:
                for _ in range(given.runs):
                    start, before = time.perf_counter(), sum(os.times()[2:4])
                    check()
                    command = sum(os.times()[2:4]) - before, time.perf_counter() - start
                    runs.append((*one_turn(browser, page), *command))
                smooth, rough = panning(browser, report)
            load, turn, clock, stall, command, command_clock = map(median, zip(*runs, strict=True))
            print(
                f"| {name.title()} | {load:.1f} s | {turn:.2f} s | {command:.2f} s | {turn / command:.1f} "
                f"| {clock / command_clock:.1f} | {stall:.2f} s "
                f"| {smooth:.0f} ms, or {rough:.0f} without `will-change` |",
                flush=True,
            )


if __name__ == "__main__":
    main()
