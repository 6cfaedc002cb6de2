"""referee.html in real browsers. Whatever they ask of any address goes to a host on loopback, which notes it.

Starting Pyodide takes seconds, so a plain run has one game in Firefox from a server, and one in Chromium from a file.
`make browser-check` sets HEXWRIGHT_EVERY_BROWSER, which tries every game in every way.
"""

import json
import os
import re
import shutil
import zipfile
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest
from support.referee_page import (
    PROGRAMS,
    Host,
    RefereePage,
    as_listed,
    bound_game,
    launch,
    program,
    pyodide_files,
)

from builder.kit import build
from builder.web.pyodide import Pyodide
from wargame import bundled_games, load_game

TESTS = Path(__file__).parents[1]
LOGS = sorted((TESTS / "referee" / "logs").glob("*.vlog"))
FAULTY = TESTS.parent / "source_data" / "visegrad" / "samples" / "eight-faults.vlog"
WAYS = list(product(PROGRAMS, ("file", "server")))
EVERY_WAY = bool(os.environ.get("HEXWRIGHT_EVERY_BROWSER"))
SAMPLED = [name for name in bundled_games() if any(FAULTY.parents[2].glob(f"{name}/samples/*.vlog"))]
MAKERS = re.compile(r"(https?://)?[\w.-]+\.(mozilla\.(com|org|net)|(google|googleapis|gvt1)\.com)[:/]")


@pytest.fixture(scope="module")
def host():
    with closing(Host()) as running:
        yield running


@pytest.fixture(scope="module")
def browsers(host):
    """Gives a tab in the named browser, which starts when first asked for."""
    running = {}
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:

        def tab(name):
            if not program(name):
                pytest.skip(f"needs {name} on the PATH, or named by {name.upper()}")
            if name not in running:
                running[name] = launch(playwright, name, host)
            return RefereePage(running[name])

        yield tab
        for browser in running.values():
            browser.close()


@pytest.fixture
def opened(browsers, host):
    """A script error fails the test."""
    pages = []
    host.heard.clear()
    yield lambda name: pages.append(browsers(name)) or pages[-1]
    for page in pages:
        page.close()
        assert page.errors == []


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    """Builds a game's page with Pyodide in it."""
    python, out, pages = Pyodide((), pyodide_files()), tmp_path_factory.mktemp("kits"), {}

    def page_of(game):
        if game not in pages:
            (pages[game],) = build(load_game(game), out, only="referee", python=python).files
        return pages[game]

    return page_of


def served(host, page):
    """From plain http under a name, where a browser withholds what it gives to secure pages."""
    host.files["/kit/referee.html"] = page.read_bytes()
    return "http://kits.test/kit/referee.html"


def requests(host):
    """All that was heard, but for each browser's tries at its maker's own services."""
    ours = [one for one in host.heard if not MAKERS.match(one.address)]
    assert [one for one in ours if one.body or one.method != "GET" or "cookie" in one.headers.lower()] == []
    return [one.address for one in ours]


def by_command(hexjudge, *arguments):
    return as_listed(json.loads(hexjudge("check", *arguments, "--json").stdout)["rulings"])


@pytest.mark.parametrize(
    ("game", "way"),
    list(product(SAMPLED, WAYS)) if EVERY_WAY else [("red-dragon-falling", ("firefox", "server"))],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_every_sample_gets_the_command_lines_rulings_and_stays_in_the_browser(
    opened, offline, host, hexjudge, game, way
):
    browser, origin = way
    address = served(host, offline(game)) if origin == "server" else offline(game).as_uri()
    page = opened(browser).open(address)
    for log in sorted(FAULTY.parents[2].glob(f"{game}/samples/*.vlog")):
        page.new_match().choose(log)
        assert page.rulings() == by_command(hexjudge, log) != []
    pictures = "[...document.querySelectorAll('#map, .piece image')].map(image => image.decode())"
    assert page.tab.evaluate(f"Promise.all({pictures}).then(drawn => drawn.length)") > 9
    # The arrow keys step even from the board chooser, whose own keys they are.
    page.tab.evaluate("document.getElementById('boards').focus()")
    page.tab.keyboard.press("ArrowLeft")
    assert ", step " in page.text("#where")
    assert requests(host) == [address] * (origin == "server")


@pytest.mark.skipif(not EVERY_WAY, reason="is part of `make browser-check`")
@pytest.mark.parametrize("browser", PROGRAMS)
def test_a_game_bound_to_someone_elses_module(opened, offline, host, hexjudge, tmp_path, browser):
    game, module, log = bound_game(tmp_path)
    page = opened(browser).open(served(host, offline(game)))
    assert "drop the .vmod file together with the logs" in page.choose(log).text("#notices")
    page.choose(log, module)
    assert page.rulings() == by_command(hexjudge, log, "--game", game, "--module", module)
    assert "move.too-far" in page.text("#rulings .ruling.illegal")
    # The module is kept for later matches.
    assert page.new_match().choose(log).text("#rulings h1").startswith("1 fault")
    page.press("#plan-tab").press("#phase-on").click_place("0206").click_place("0207")
    assert "Archers against Bowmen" in page.text("#answer") and "100% NE No effect" in page.text("#answer")


def drop(page, *paths):
    """By the browser's own drag and drop, which alone can bring a folder."""
    session = page.tab.context.new_cdp_session(page.tab)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    return page.settle()


def downloaded(page, selector, folder):
    with page.tab.expect_download() as download:
        page.press(selector)
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_a_match_from_week_to_week(opened, host, hexjudge, tmp_path):
    python = Pyodide((f"{host.address}/pyodide/",))
    address = build(load_game("visegrad"), tmp_path, only="referee", python=python).files[0].as_uri()
    page = opened("chromium")
    tab, files = page.tab, {f"/pyodide/{name}": data for name, data in pyodide_files().items()}

    # With no Pyodide to be had, or a wrong one, the page says what to do. What was dropped meanwhile waits.
    tab.goto(address)
    tab.wait_for_selector("#no-python")
    assert "Connect to the internet" in page.text("#no-python") and "--offline" in page.text("#no-python")
    tab.set_input_files("#file-chooser", LOGS[0])
    host.files |= files | {"/pyodide/pyodide.mjs": files["/pyodide/pyodide.mjs"].replace(b"var", b"let", 1)}
    tab.click("#try-again")
    tab.wait_for_selector("text=pyodide.mjs is not that of Pyodide")
    host.files |= files
    tab.click("#try-again")
    tab.wait_for_selector("#stage:has-text('Starting Python')")
    assert tab.is_visible("#bar")
    assert page.settle().rulings() == by_command(hexjudge, LOGS[0])

    (folder := tmp_path / "our game").mkdir()
    for log in LOGS[:3]:
        shutil.copy(log, folder)
    drop(page, folder)
    assert tab.input_value("#since") == "02.vlog"
    (tmp_path / "04.vlog").write_bytes(LOGS[3].read_bytes()[:2000])
    message = hexjudge("check", "04.vlog", cwd=tmp_path).stderr.removeprefix("hexjudge: ").strip()
    assert page.choose(tmp_path / "04.vlog").text("#notices").startswith(message)
    assert set(requests(host)) == {host.address + name for name in files}

    # Next week there is no network, and only the new log is dropped.
    host.files.clear()
    host.heard.clear()
    page.open(address).choose(LOGS[3])
    assert page.rulings() == by_command(hexjudge, *LOGS[:4], "--since", "last") != []

    # A log of another match is moved out, and a fault in it is waived.
    page.choose(FAULTY).press("text=Start a new match with it")
    assert page.text("#rulings h1") == "8 faults" and page.rulings() == by_command(hexjudge, FAULTY)
    tab.click("li:has-text('needs 7½ MF') >> .waive")
    tab.fill("#reason", "<b>Half</b> a point")
    tab.press("#reason", "Enter")
    tab.wait_for_selector("h1:text-is('7 faults')")
    page.press("#match-tab")
    tab.select_option("select[name=supply-regained]", "at-next-check")
    page.settle()
    assert page.text("#matches").count("Export") == 2 and "4 logs" in page.text("#matches")
    with zipfile.ZipFile(downloaded(page, "#matches li:has(b) >> text=Export", tmp_path)) as export:
        export.extractall(tmp_path / "export")
    assert "at-next-check" in (tmp_path / "export" / "match.toml").read_text("utf-8")
    waived = page.press("#report-tab").rulings()
    assert waived == by_command(hexjudge, tmp_path / "export" / "match.toml")
    assert any(message.startswith("Forgiven (waived: <b>Half</b> a point)") for _, message in waived)
    report = downloaded(page, "#save-report", tmp_path)

    # Deleting it leaves the first, whose end is planned from.
    page.press("#match-tab").press("#matches li:has(b) >> text=Delete").tab.click("dialog >> text='Delete'")
    tab.wait_for_selector("#kept-logs >> text=04.vlog")
    assert page.settle().text("#matches").count("Export") == 1
    page.press("#plan-tab").click_place("1717")
    assert "It can trace supply to" in page.text("#answer") and tab.locator(".supply-line").count() == 1
    page.click_place("1620").click_place("1821").click_place("1717")
    asked = hexjudge("odds", *LOGS[:4], "--target", "1620", "--with", "ru-airborne").stdout
    assert page.text("#answer").startswith(" ".join(asked.split()))
    page.press("#match-tab").press("#new-match").press("#report-tab").press(
        "#samples >> text=clean-turn.vlog"
    )
    assert page.rulings() == by_command(hexjudge, FAULTY.with_name("clean-turn.vlog"))
    assert requests(host) == []

    tab.goto(report.as_uri())
    tab.wait_for_selector("body[data-ready]")
    assert page.text("h1") == "7 faults" and tab.locator(".piece").count() > 30
