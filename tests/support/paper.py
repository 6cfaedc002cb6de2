"""A tiny game to print, and rulers for the PDFs that come of it."""

import re
from dataclasses import replace

import numpy as np
import pypdfium2

from wargame import load_game

MM = 25.4 / 72
PIXELS_PER_MM = 20

SETTINGS = """
format = 1
id = "tiny"
title = "Tiny Łódź"
edition = "3"
credits = ["Drawn by the test."]
[values]
counters = ["combat", "movement"]
[print]
hex_size = "24mm"
counter_size = "1/2in"
[sides]
red = { name = "Red", colour = "#b3352c" }
blue = { name = "Blue", colour = "#2f5fa8" }
[nations]
reds = { name = "Reds", side = "red", colour = "#b3352c" }
blues = { name = "Blues", side = "blue", colour = "#2f5fa8" }
[boards.map]
name = "Map"
fill = "clear"
grid = { columns = [1, 6], rows = [1, 9] }
[sequence]
turns = 4
phases.march = { name = "Forced March", side = "red", does = ["movement"], text = "Walk briskly.", rule = "4.1" }
phases.fight = { name = "Fight", side = "red", does = ["combat"] }
[charts]
odds = { name = "Odds Table" }
[rules.combat]
table = "odds"
results.AR = { name = "Attacker runs", attacker = "retreat 2" }
results.DE = { name = "Defender gone", defender = "eliminate half or lose 1", advance = "may" }
[scenarios.only]
name = "The Only Battle"
"""
TABLES = {
    "terrain.csv": "id,name,kind,style,cost,shift\nclear,Clear,ground,clear,1,\n"
    "ford,Ford,hexside,river,1/2,-2\n",
    "charts/odds.csv": "Die,1:1,2:1\n1,AR,AR\n2,AR,AR\n3,AR,DE\n4,AR,DE\n5,DE,DE\n6,DE,DE\n",
    "counters.csv": "id,name,kind,nation,label,symbol,echelon,combat,movement,back combat,count,colour\n"
    "guard,Guard,unit,reds,Grd,infantry,division,7,4,3,,\n"
    "tank,Tank,unit,blues,Tnk,armour,brigade,9,8,5,3,\n"
    "smoke,Smoke,marker,,Smoke,cloud,,,,,5,#f3c742\n",
    "setup.csv": "counter,copies,where,turn\nguard,,0203,\ntank,3,edge:east,2\n",
}


def write_game(folder, more=""):
    (folder / "charts").mkdir(parents=True)
    (folder / "game.toml").write_text(SETTINGS + more, encoding="utf-8")
    for name, text in TABLES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return load_game(folder)


def printed(game, **settings):
    return replace(game, printing=replace(game.printing, **settings))


def with_counters(game, *counters):
    return replace(game, counters={counter.id: counter for counter in counters}, scenarios={})


def pages(pdf):
    return list(pypdfium2.PdfDocument(pdf))


def text_of(*shown):
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in shown)


def spots(page, words):
    """Where each printing of some words starts, in millimetres from the page's top left corner."""
    text, found = page.get_textpage(), []
    letters = "".join(chr(pypdfium2.raw.FPDFText_GetUnicode(text, n)) for n in range(text.count_chars()))
    # The reader sometimes takes widely spaced figures for words of their own.
    for hit in re.finditer(r"(?<!\S)" + r"\s*".join(map(re.escape, words)) + r"(?!\S)", letters):
        left, bottom, _, _ = text.get_charbox(hit.start(), loose=True)
        found.append((left * MM, (page.get_height() - bottom) * MM))
    return found


def pixels(page, per_mm=PIXELS_PER_MM):
    return page.render(scale=per_mm * MM, rev_byteorder=True).to_numpy()[..., :3].copy()


def patch(picture, colour):
    """The left, top, right and bottom of all that has a colour, in millimetres."""
    red, green, blue = bytes.fromhex(colour[1:])
    mask = (picture[..., 0] == red) & (picture[..., 1] == green) & (picture[..., 2] == blue)
    # A solid run, so that a stray pixel at the edge of a letter does not count.
    across, down = (np.flatnonzero(mask.sum(axis) > PIXELS_PER_MM) for axis in (0, 1))
    return np.array([across[0], down[0], across[-1] + 1, down[-1] + 1]) / PIXELS_PER_MM


def box(page, name):
    """A PDF box as left, top, right and bottom, in millimetres."""
    left, bottom, right, top = getattr(page, f"get_{name}box")(fallback_ok=False)
    return np.array([left, page.get_height() - top, right, page.get_height() - bottom]) * MM
