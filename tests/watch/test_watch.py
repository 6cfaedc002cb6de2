"""`hexwright watch`, as a real process, in real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from zipfile import ZipFile

import pytest
from support.games import AWKWARD, awkward_game, rewrite, set_cells

from builder.watch.display import Display
from builder.watch.server import serve
from wargame.errors import InputError


@pytest.fixture
def watched(tmp_path):
    """Run from inside the game's folder, so that the build lands in what is being watched.

    The locale cannot spell the folder's name.
    """
    folder = awkward_game(tmp_path / "moja gra, Łódź")
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", "from builder.cli import main; main()", "watch", "--port", "0"]
    with (
        (tmp_path / "progress").open("w") as progress,
        subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=progress, text=True, env=bare
        ) as process,
    ):
        try:
            yield folder, re.search(r"http://127.0.0.1:\d+/", process.stdout.readline())[0], process
        finally:
            process.terminate()


def test_a_designer_s_session(page, watched):
    folder, url, process = watched
    card = page.locator("#card")
    page.goto(url)
    page.wait_for_selector("body[data-status=built]")
    assert page.inner_text("h1") == f"The Marmalade War {AWKWARD}"

    page.hover('[data-place="0604"]')
    assert card.locator("h2").inner_text() == f"0604 {AWKWARD}"
    assert all(
        text in card.inner_text() for text in ("hexes.csv, row 50", "Breakfast Road", "routes.csv, row 3")
    )
    page.click('[data-counter="zest"]')
    page.hover('[data-place="0101"]')
    assert all(
        text in card.inner_text() for text in ("Zest Hussars", "counters.csv, row 8", "setup.csv, row 9")
    )

    board, zest = page.locator("#view image").first, page.locator('[data-counter="zest"]')
    pictures = board.get_attribute("href"), zest.get_attribute("href")
    module = folder / "output" / "marmalade-war" / "marmalade-war.vmod"
    built = module.read_bytes()

    set_cells(folder / "counters.csv", "zest", nation="<i>quince", attack="9")
    page.wait_for_selector("body[data-status=failed]")
    fault = 'counters.csv, row 8, column nation: There is no nation "<i>quince". Did you mean "quince"?'
    assert fault in page.inner_text("#faults")
    assert zest.is_visible() and module.read_bytes() == built

    set_cells(folder / "counters.csv", "zest", nation="quince")
    page.wait_for_selector("body[data-status=built]")
    assert page.locator("#faults .error").count() == 0
    assert re.search(r"Attack\s+9", card.inner_text())
    assert board.get_attribute("href") == pictures[0] and zest.get_attribute("href") != pictures[1]
    with page.expect_download() as download:
        page.click("#kit >> text=Module")
    assert download.value.path().read_bytes() == module.read_bytes() != built
    assert ZipFile(module).testzip() is None

    page.click("#tabs >> text=Counters")
    page.click('button[data-counter="spoons"]')
    assert card.locator("h2").inner_text() == AWKWARD
    page.wait_for_function("() => [...document.querySelectorAll('#card img')].every(img => img.naturalWidth)")

    # Its own output never sets it off.
    assert (folder.parent / "progress").read_text(errors="replace").count("Built in") == 2
    rewrite(folder / "game.toml", "turns = 6", "turns = six")
    page.wait_for_selector("#faults >> text=turns = six")
    process.terminate()
    page.wait_for_selector("body[data-status=stopped]")


def test_a_folder_that_is_replaced_is_still_watched(page, watched):
    folder, url, _ = watched
    page.goto(url)
    page.wait_for_selector("body[data-status=built]")
    old = folder.rename(folder.with_name("old"))
    page.wait_for_selector("#faults >> text=there is no such folder")
    shutil.copytree(old, folder)
    page.wait_for_selector("body[data-status=built]")
    rewrite(folder / "game.toml", "turns = 6", "turns = six")
    page.wait_for_selector("#faults >> text=turns = six")


@pytest.fixture
def server():
    with serve(Display(), 0) as running:
        yield running


def status(server, path, **headers):
    connection = HTTPConnection(*server.server_address)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_this_computer_is_served_and_only_the_page(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert [status(server, "/", Host=host) for host in ("localhost:1", "game.example")] == [200, 403]
    assert {status(server, path) for path in ("/server.py", "/../cli.py", "/kit/%2e%2e/game.toml")} == {404}


def test_the_page_says_why_it_is_empty_until_the_map_is_drawn(page, server):
    page.goto(server.url)
    page.wait_for_selector("body[data-status=working]")
    assert "once it is drawn" in page.inner_text("#view")


def test_a_port_in_use_is_named(server):
    with pytest.raises(InputError, match=f"port {server.server_address[1]}: "):
        serve(Display(), server.server_address[1]).__enter__()
