"""Packing referee.html, and the site."""

import gzip
import io
import json
import pickle
import re
import subprocess
import sys
import tarfile
from base64 import b64decode
from urllib.parse import unquote
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import html
from support.games import AWKWARD, awkward_game, rewrite, starter_game
from support.referee_page import bound_game, pyodide_files

import adjudicator
from builder.kit import build
from builder.web import pyodide
from wargame import load_game
from wargame.errors import InputError
from wargame.folder.tables.tablefile import read_table

RULESET = """
from adjudicator.ruleset import Rule, illegal

class Still(Rule):
    faults = ["still.moved"]

    def moved(self, table, move):
        yield illegal("still.moved", "Nobody may move.")

RULES = [Still]
"""
AS_THE_WORKER_DOES = """
import sys
sys.path.insert(0, "library")
from adjudicator.browser.desk import Desk
desk = Desk.of_page("desk")
for name in ("refereeing.warm_up", "refereeing.update", "planning.position", "refereeing.report"):
    answer = desk.call(name, "{}")
print(answer)
"""


def blocks(page):
    found = re.findall(r'<script id="([^"]+)" type="text/plain">([^<]*)', page.read_text("utf-8"))
    return {id_: gzip.decompress(b64decode(text)) for id_, text in found}


def bare_rulings(packed, folder, *dropped):
    """By a Python with no packages, from the page's blocks alone."""
    files = {f"library/{name}": text.encode() for name, text in json.loads(packed["sources"]).items()}
    files |= {
        "desk/game": packed["game"],
        **{f"desk/given/dropped/{f.name}": f.read_bytes() for f in dropped},
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    answer = subprocess.check_output([sys.executable, "-I", "-S", "-B", "-c", AS_THE_WORKER_DOES], cwd=folder)
    return json.loads(answer)["value"]["data"]["rulings"]


def test_a_bound_game_needs_no_library(tmp_path):
    game, module, log = bound_game(tmp_path)
    packed = blocks(build(load_game(game), tmp_path, only="referee").files[0])
    faults = [r for r in bare_rulings(packed, tmp_path, log, module) if r["verdict"] == "illegal"]
    assert [(fault["code"], fault["route"][-1]) for fault in faults] == [("move.too-far", "0206")]


def test_a_designers_game_needs_no_library_and_no_folder(tmp_path, monkeypatch):
    """A workbook, a colour by name and a package's own rules are all beyond a browser's Python."""
    folder = starter_game(tmp_path / "private-folder")
    headings, rows = read_table(folder / "counters.csv")
    book = openpyxl.Workbook()
    for row in (headings, *rows):
        book.active.append(row)
    book.save(folder / "counters.xlsx")
    (folder / "counters.csv").unlink()
    settings = folder / "game.toml"
    settings.write_text(re.sub('"#[0-9a-f]{6}"', '"olive"', settings.read_text("utf-8"), count=1), "utf-8")
    rewrite(settings, "[rules.movement]", '[rules]\nruleset = "still"\n[rules.movement]')
    (info := tmp_path / "site" / "still-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: still\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hexwright.rulesets]\nstill = still_rules:RULES\n")
    (info.parent / "still_rules.py").write_text(RULESET)
    monkeypatch.syspath_prepend(info.parent)

    packed = blocks(build(load_game(folder), tmp_path, only="referee").files[0])
    assert not any(b"private-folder" in data for data in packed.values())
    orders = folder / "first-turn.orders"
    rulings = bare_rulings(packed, tmp_path, orders)
    assert [r["message"] for r in rulings] == [r.message for r in adjudicator.check([orders], folder)]
    assert "still.moved" in [ruling["code"] for ruling in rulings]
    assert pickle.loads(packed["game"]) == load_game(folder)


def test_by_default_the_page_may_ask_for_the_pinned_pyodide_alone(tmp_path):
    (page,) = build(load_game(starter_game(tmp_path / "game")), tmp_path, only="referee").files
    (policy,) = html.fromstring(page.read_bytes()).xpath("//meta[@http-equiv]/@content")
    assert "default-src 'none'" in policy and "form-action 'none'" in policy
    assert re.findall(r"https?:[^ ;]*", policy) == list(pyodide.DISTRIBUTION)
    assert all(pyodide.VERSION in address for address in pyodide.DISTRIBUTION)
    assert blocks(page).keys().isdisjoint(pyodide.FILES) and page.stat().st_size < 1_500_000


@pytest.mark.parametrize(
    ("offline", "given", "message"),
    [
        (True, "", r"--offline needs a copy of Pyodide\. Run `npm pack pyodide@"),
        (True, "gone.tgz", r"gone\.tgz: no such file"),
        (False, "notes.txt", r"notes\.txt: is not the npm package"),
        (False, ".", "is not the npm package"),
        (False, "other.tgz", r"other\.tgz: its pyodide\.mjs is not that of Pyodide"),
        (True, "http://127.0.0.1/pyodide/", "needs Pyodide as a file"),
        (False, "http://127.0.0.1/; script-src *", "is not a folder's address"),
    ],
)
def test_a_wrong_pyodide_is_refused(tmp_path, monkeypatch, offline, given, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(pyodide.SETTING, raising=False)
    (tmp_path / "notes.txt").write_text("Beer")
    with tarfile.open("other.tgz", "w:gz") as archive:
        for name in pyodide.FILES:
            archive.addfile(tarfile.TarInfo(f"package/{name}"), io.BytesIO())
    with pytest.raises(InputError, match=message):
        pyodide.chosen(offline, given)


def test_an_unpacked_package_is_found_in_the_working_folder(tmp_path, monkeypatch):
    files = pyodide_files()
    (folder := tmp_path / "node_modules" / "pyodide").mkdir(parents=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(pyodide.SETTING)
    assert pyodide.chosen(True) == pyodide.Pyodide((), files)


def test_the_site_links_all_that_it_holds_and_nothing_else(hexwright, tmp_path):
    done = hexwright("site", awkward_game(tmp_path / "game"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    site, linked = tmp_path / "output" / "site", set()
    for page in site.rglob("index.html"):
        links = html.fromstring(page.read_bytes()).xpath("//a/@href | //img/@src")
        linked |= {page.parent / unquote(link) for link in links}
    assert linked | {site / "index.html", site / ".nojekyll"} == {p for p in site.rglob("*") if p.is_file()}
    assert site / "marmalade-war" / "referee.html" in linked
    assert AWKWARD in html.fromstring((site / "index.html").read_bytes()).findtext(".//h2")
    with ZipFile(site / "marmalade-war" / "marmalade-war.vmod") as module:
        assert any(
            b"referee.html" in module.read(name) for name in module.namelist() if name.endswith(".html")
        )
