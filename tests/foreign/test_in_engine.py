"""Other people's modules, played in the real VASSAL and refereed by the commands."""

import json
import zipfile

import pytest
from support import made_modules as made
from support.engine import needs_vassal
from support.games import write_table
from support.made_logs import FLIP
from support.other_modules import seated

from vassal_io.archive import zip_bytes
from vassal_io.module import Module
from vassal_io.write import commands
from vassal_io.write.files import game_bytes
from wargame import load_game
from wargame.folder.tables.tablefile import read_table

pytestmark = needs_vassal
RULES = """
[rules.zoc]
[rules.stacking]
limit = 2
[rules.supply]
sources = { aesir = "edge:west", jotun = "edge:east" }
marker = "mkr-inc"
length = 13
attack = "1/2"
[charts.combat]
[rules.combat]
table = "combat"
attack = "attack"
defense = "defense"
results.NE = { name = "No effect" }
results.DE = { name = "Defender eliminated", defender = "eliminate" }
"""
WOODS = ("1011", "1012", "0911", "0912", "1111", "1112")


def rulings(hexjudge, *arguments):
    done = hexjudge("check", *arguments, "--json")
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["rulings"]


def codes(found, verdict):
    return sorted(ruling["code"] for ruling in found if ruling["verdict"] == verdict)


def edit(path, change):
    headings, rows = read_table(path)
    rows = [dict(zip(headings, row, strict=True)) for row in rows]
    write_table(path, headings, [list((row | change(row)).values()) for row in rows])


def fill_in(folder):
    """What a user does after importing. The terrain, the factors and the rules are made up."""
    edit(folder / "hexes.csv", lambda row: {"terrain": "woods" if row["hex"] in WOODS else "clear"})
    write_table(folder / "terrain.csv", ("id", "cost", "shift"), [("clear", 1, 0), ("woods", 3, -1)])
    factors = {
        "attack": 4,
        "defense": 4,
        "movement": 5,
        "back attack": 2,
        "back defense": 2,
        "back movement": 5,
    }
    edit(
        folder / "counters.csv",
        lambda row: factors if row["id"].startswith(("hero", "unit")) else {"kind": "marker"},
    )
    (folder / "charts").mkdir()
    results = [(die, "NE", "DE" if die > 3 else "NE", "DE") for die in range(1, 7)]
    write_table(folder / "charts" / "combat.csv", ("Die", "1:1", "2:1", "3:1"), results)
    with (folder / "game.toml").open("a", encoding="utf-8") as settings:
        settings.write(RULES)


@pytest.fixture(scope="module")
def ragnarok(shared, tmp_path_factory):
    """The module, and logs of an honest turn, an honest reply and a faulty turn."""
    vmod, folder = shared / "real-files/ragnarok/ragnarok.vmod", tmp_path_factory.mktemp("ragnarok")
    grid = Module(vmod).maps[0].boards["Map"].grid.zones[0].grid
    at = {
        grid.location(*grid.centre(column, row)): grid.centre(column, row)
        for column in range(19)
        for row in range(28)
    }
    start = {
        "hero-tyr": "1010",
        "hero-odin": "1310",
        "hero-thor": "1310",
        "hero-vidar": "1410",
        "hero-freyr": "0510",
    }
    start |= {"hero-loki": "1314", "hero-garm": "0916"}
    # The dice button has only a picture, and the driver finds buttons by their text.
    with zipfile.ZipFile(vmod) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["buildFile.xml"] = entries["buildFile.xml"].replace(
        b'text="" tooltip="1d6"', b'text="1d6" tooltip="1d6"'
    )
    (folder / "labelled.vmod").write_bytes(zip_bytes(entries))
    with seated(folder / "labelled.vmod", "Main Map") as seat:
        seat.ask("set-up", "ragnarok-start.vsav")
        seat.ask("sit", "Ann", "Aesir")
        for name, hex_ in start.items():
            seat.drag(at[hex_], name)
        with seat.recording(folder / "honest.vlog"):
            seat.drag(at["1011"], "hero-tyr")
            seat.drag(at["1313"], "hero-odin", "hero-thor")
            seat.drag(at["0520"], "hero-freyr")
            seat.ask("undo")
            seat.ask("say", "phase Aesir Combat")
            seat.ask("say", "attack 1314 with 1313")
            seat.roll("1d6", 5)
            seat.menu("Deadpile", "hero-loki")
        seat.ask("open", folder / "honest.vlog")
        seat.ask("sit", "Bob", "Jotun")
        with seat.recording(folder / "reply.vlog"):
            seat.ask("step")
            seat.drag(at["0914"], "hero-garm")
        seat.ask("open", folder / "honest.vlog")
        seat.ask("sit", "Ann", "Aesir")
        with seat.recording(folder / "faulty.vlog"):
            seat.drag(at["1012"], "hero-tyr")
            seat.drag(at["1313"], "hero-odin", "hero-thor")
            seat.drag(at["1313"], "hero-vidar")
            seat.drag(at["0515"], "hero-freyr")
            seat.ask("say", "phase Aesir Combat")
            seat.ask("say", "attack 1314 with hero-odin, hero-thor")
            seat.roll("1d6", 2)
            seat.menu("Deadpile", "hero-loki")
    return vmod, folder


def test_ragnarok_is_refereed_once_its_terrain_and_factors_are_filled_in(
    hexwright, hexjudge, ragnarok, tmp_path
):
    (vmod, logs), folder = ragnarok, tmp_path / "game"
    assert hexwright("import", vmod, folder).returncode == 0
    bound = ("--game", folder, "--module", vmod)
    assert codes(rulings(hexjudge, logs / "honest.vlog", *bound), "illegal") == []
    fill_in(folder)
    honest = rulings(hexjudge, logs / "honest.vlog", logs / "reply.vlog", *bound)
    assert codes(honest, "illegal") == []
    assert any("2:1" in ruling["message"] and ruling["verdict"] == "legal" for ruling in honest)
    assert any("hero-garm, 0916 to 0914" in ruling["message"] for ruling in honest)
    faulty = rulings(hexjudge, logs / "faulty.vlog", *bound)
    assert codes(faulty, "illegal") == ["move.too-far", "result.wrong", "stacking.over-limit"]
    assert any(
        ruling["code"].startswith("supply.") and "hero-freyr" in ruling["message"] for ruling in faulty
    )


def test_extends_binds_a_bundled_game_to_another_module(hexjudge, tmp_path):
    grid = load_game("visegrad").world.boards["map"].grid
    at = {name: tuple(round(30 + 50 * n) for n in grid.centre(hex_)) for name, hex_ in grid.named.items()}
    vmod = made.write_module(
        tmp_path / "theirs.vmod",
        made.map_("Europe", [made.board("Europe", width=1400, height=1200)]),
        made.roster("Russian", "Allied"),
        made.dice("1d6"),
    )
    start = {"RU 4 Tk": "2014", "RU 6 Tk": "2014", "PL 20": "2017"}
    pieces = (
        made.slot(name, FLIP)
        .text.replace("+/null/", f"+/{name}/")
        .replace("null;0;0", "Europe;{};{}".format(*at[hex_]))
        for name, hex_ in start.items()
    )
    (tmp_path / "start.vsav").write_bytes(game_bytes(made.IDENTITY, commands.saved_game(pieces)))
    with seated(vmod, "Europe") as seat:
        seat.ask("open", tmp_path / "start.vsav")
        with seat.recording(tmp_path / "turn.vlog"):
            seat.ask("say", "phase Russian Movement")
            seat.drag(at["2016"], "RU 4 Tk")
            seat.drag(at["3022"], "RU 6 Tk")
            seat.ask("say", "phase Russian Combat")
            seat.ask("say", "attack 2017 with 3022")
            seat.roll("1d6", 4)
    (tmp_path / "game.toml").write_text(f"""
        format = 1
        extends = "visegrad"
        [binding]
        boards.map = {{ map = "Europe", anchors = {{ 1024 = {list(at["1024"])}, 3401 = {list(at["3401"])} }} }}
        pieces = {{ ru-4-armored = "RU 4 Tk", ru-6-armored = "RU 6 Tk", pl-20-mech = "PL 20" }}
    """)
    found = rulings(hexjudge, tmp_path / "turn.vlog", "--game", tmp_path, "--module", vmod)
    assert codes(found, "illegal") == ["combat.not-adjacent"] and "move.legal" in codes(found, "legal")
    # Their map is the publisher's and ours is a stand-in, so the long move is not called a fault.
    assert {"move.too-far", "binding.unbound"} <= {*codes(found, "unchecked")}
