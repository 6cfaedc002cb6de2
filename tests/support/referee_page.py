"""Drives referee.html in Chromium and Firefox, with a host on loopback that hears whatever they send."""

import io
import mimetypes
import os
import shutil
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image

from builder.web import pyodide
from support import made_modules as made
from support.firefox import PATIENCE, Firefox, Tab
from support.made_logs import Table
from support.skirmish import write_skirmish

PROGRAMS = {
    "chromium": (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"),
    "firefox": (os.environ.get("FIREFOX"), "firefox-esr", "firefox"),
}


class Heard(NamedTuple):
    method: str
    address: str
    headers: str
    body: bytes


class Host(ThreadingHTTPServer):
    """A static host, a stand-in for Pyodide's distribution, and the browsers' proxy. It passes nothing on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files: dict[str, bytes] = {}
        self.heard: list[Heard] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A browser that hangs up is no news."""


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.heard.append(Heard(self.command, self.path, str(self.headers), body))
        data = self.server.files.get(unquote(urlsplit(self.path).path)) if self.command == "GET" else None
        self.send_response(404 if data is None else 200)
        self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(data or b"")))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(data or b"")

    do_GET = do_POST = do_PUT = do_HEAD = do_OPTIONS = do_CONNECT = answer

    def log_message(self, *_):
        pass


@cache
def pyodide_files():
    if not os.environ.get(pyodide.SETTING):
        pytest.skip(f"needs Pyodide's npm package, named by {pyodide.SETTING}")
    return pyodide.read_package(Path(os.environ[pyodide.SETTING]))


def program(browser):
    return next(filter(None, map(shutil.which, filter(None, PROGRAMS[browser]))), None)


def launch(playwright, browser, host):
    """All that it asks of any address goes to the host instead."""
    if browser == "firefox":
        return Firefox(program(browser), host.server_port)
    return playwright.chromium.launch(executable_path=program(browser), proxy={"server": host.address})


class RefereePage:
    """A tab with storage of its own."""

    def __init__(self, browser, width=1400, height=900):
        viewport = {"width": width, "height": height}
        if isinstance(browser, Firefox):
            self.tab = self._owner = Tab(browser, viewport)
            self.errors = browser.errors
        else:
            self._owner, self.errors = browser.new_context(viewport=viewport), []
            self.tab = self._owner.new_page()
            self.tab.set_default_timeout(PATIENCE * 1000)
            self.tab.on("pageerror", lambda error: self.errors.append(error))

    def close(self):
        self._owner.close()

    def open(self, address):
        self.tab.goto(address)
        self.tab.wait_for_selector("body[data-ready], #no-python:not([hidden])")
        assert not self.tab.is_visible("#no-python"), self.tab.inner_text("#no-python")
        return self.settle()

    def settle(self):
        self.tab.wait_for_selector("body[aria-busy=false]")
        return self

    def choose(self, *files):
        self.tab.set_input_files("#file-chooser", [str(file) for file in files])
        return self.settle()

    def press(self, selector):
        self.tab.click(selector)
        return self.settle()

    def new_match(self):
        assert self.press("#match-tab").press("#new-match").text("#kept-logs") == "None yet."
        return self

    def click_place(self, place):
        """On the top piece there, as a player would."""
        self.tab.click("#fit")
        self.tab.evaluate(
            "Promise.allSettled(document.getAnimations().map(glide => glide.finished)).then(() => 0)"
        )
        frames = f"""document.querySelectorAll(".piece[data-place='{place}'] .frame")"""
        box = self.tab.evaluate(f"[...{frames}].at(-1).getBoundingClientRect().toJSON()")
        self.tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return self.settle()

    def rulings(self):
        """As the page lists them phase by phase, which is all of them."""
        return self.tab.evaluate(
            """[...document.querySelectorAll('#rulings .phase .ruling')]
               .map(ruling => [...ruling.children].map(part => part.textContent))"""
        )

    def text(self, selector):
        return " ".join(self.tab.inner_text(selector).split())


def as_listed(rulings):
    """Those of `hexjudge check --json`, in the form of `RefereePage.rulings`."""

    def when(ruling):
        return f"step {ruling['step']}" if ruling["step"] else "opening"

    return [[f"{r['verdict']} {r['log']}, {when(r)} · {r['code']}", r["message"]] for r in rulings]


def bound_game(folder):
    """A game, someone else's module of it, and a log in which the Archers go too far, to stand by the Bowmen."""
    (game := folder / "skirmish").mkdir()
    counters = "id,name,label,nation,combat,movement\narchers,Archers,Ar,red,3,2\nbowmen,Bowmen,Bo,blue,2,3\n"
    rules = 'rules.combat = { table = "combat", results.NE = { name = "No effect" } }'
    write_skirmish(game, counters, rules)
    Image.new("L", (600, 500)).save(picture := io.BytesIO(), "PNG")
    (module := folder / "theirs.vmod").write_bytes(
        made.module_bytes(
            made.map_("Main", [made.board("Field", made.hex_grid({}), image="field.png")]),
            made.tracker("red-move", "red-fight", "blue-move"),
            files={"images/field.png": picture.getvalue()},
        )
    )
    log = Table({"Archers": "0202", "Bowmen": "0207"}).move("Archers", "0206").write(folder / "1.vlog")
    return game, module, log
