"""Times referee.html beside the command line, and panning on the largest map. Prints a table of docs/performance.md.

    python benchmarks/browser.py [--runs N] [chromium firefox]

It needs the test extras, and Pyodide's npm package named by HEXWRIGHT_PYODIDE.
"""

import argparse
import sys
import tempfile
from contextlib import closing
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
    await new Promise(done => setTimeout(done, 2000));
    board.style.willChange = "%s";
    await frame(); await frame();
    const start = performance.now();
    for (let step = 0; step < 90; step++) {
        board.style.transform = `translate(${200 * Math.sin(step / 9)}px, ${120 * Math.sin(step / 13)}px) ${rest}`;
        await frame();
    }
    board.style.transform = rest;
    return (performance.now() - start) / 90;
})()"""


def one_turn(browser, page_file):
    """Seconds to load, to referee the first log after that, and of the longest stall meanwhile."""
    with closing(RefereePage(browser)) as page:
        loaded = page.open(page_file.as_uri()).tab.evaluate("performance.now()")
        page.tab.evaluate(STOPWATCH)
        page.choose(TURN)
        assert page.rulings()
        return [milliseconds / 1000 for milliseconds in (loaded, *page.tab.evaluate("window.timed"))]


def panning(browser, report):
    """Milliseconds a frame: as the page has it, and without `will-change`."""
    with closing(RefereePage(browser)) as page:
        page.tab.goto(report.as_uri())
        page.tab.wait_for_selector("body[data-ready]")
        return [page.tab.evaluate(PANNING % setting) for setting in ("", "auto")]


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
        print("| browser | load | one turn | `hexjudge check` | ratio | longest stall | a frame of panning |")
        print("| --- " * 7 + "|")
        for name in given.browsers:
            with closing(launch(playwright, name, host)) as browser:
                check = Job([program("hexjudge"), "check", TURN])
                runs = [(*one_turn(browser, page), once(check).seconds) for _ in range(given.runs)]
                load, turn, stall, command = map(median, zip(*runs, strict=True))
                smooth, rough = panning(browser, report)
            print(
                f"| {name.title()} | {load:.1f} s | {turn:.2f} s | {command:.2f} s | {turn / command:.1f} "
                f"| {stall:.2f} s | {smooth:.0f} ms ({rough:.0f} without `will-change`) |",
                flush=True,
            )


if __name__ == "__main__":
    main()
