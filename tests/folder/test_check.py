"""`hexwright check`: every fault at once, each in its place and with a likely fix."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.games import append, rewrite, starter_game

from builder.proof import proofread
from wargame import bundled_games, load_game
from wargame.errors import InputError
from wargame.folder.examine import examine
from wargame.folder.faults import Fault

SLIPS = [
    ("hexes.csv", "0503,grove", "0503,gorve", 'row 41, column terrain: .*Did you mean "grove"'),
    ("hexes.csv", "0101,hills", "0101,river", "row 3, column terrain: .*the kind hexside"),
    ("hexes.csv", "0102,", "0101,", "row 4, column hex: Row 3 has this already"),
    ("hexes.csv", "1209,", "1309,", 'row 110, column hex: There is no hex "1309"'),
    (
        "routes.csv",
        "0404 0505 0604",
        "0404 0604",
        "row 3, column hexes: .*jumps from 0404 to 0604.*0504 or 0505",
    ),
    ("hexsides.csv", "0604,0705", "0604,0805", r"row \d+, column neighbour: 0604 and 0805 do not touch"),
    (
        "setup.csv",
        "zest,0406",
        "zest,0409",
        "row 9, column where: Zest Hussars is set up in 0409, which is Sea",
    ),
    (
        "setup.csv",
        "peelers,0403",
        "peelers,0404",
        "row 5, column where: .*0404 is overstacked.*3 units.*limit is 2",
    ),
    ("setup.csv", "jars,0906", "jars,0402", "row 17, column where: .*both sides"),
    ("setup.csv", "quince capital", "quince capitol", 'row 12, column where: .*Did you mean "capital"'),
    ("setup.csv", "damson capital,2", "damson capital,7", "row 22, column turn: .*from 1 to 6"),
    ("setup.csv", "toast,0303", "toast,0303 0302", "row 10, column where: .*put commas between"),
    ("charts/combat.csv", "3,AR,NE", "3,AR,", "row 5, column 1 to 1: .*hole at Die 3"),
    ("charts/combat.csv", "6,BL,DR,DL,DE", "6,BL,DR,DL,DEE", 'row 8, column 3 to 1: .*Did you mean "DE"'),
    ("charts/combat.csv", "4,AR,BL,DR,DR,DL,DE", "", "row 2, column Die: .*no row for a roll of 4"),
    ("charts/combat.csv", "5 to 1", "0.49", "row 2, column 0.49: .*not a ratio"),
    ("counters.csv", "5,5,4,3,3", "5,S,4,3,3", 'row 4, column defense: "S" is not a number'),
    ("counters.csv", "unit,damson,Pan", "unit,damsen,Pan", 'row 21, column nation: .*Did you mean "damson"'),
    ("counters.csv", "Sloes,light infantry", "Sloes,light infantery", "row 16, column symbol: .*infantry"),
    ("counters.csv", "foot,3,5,3", "foot,3,5,", "row 7, column movement: Old Crusts has no movement"),
    ("terrain.csv", "shift,note", "shfit,note", 'row 2, column shfit: .*Did you mean "shift"'),
    ("terrain.csv", "cost horse", "cost hors", 'row 4, column cost hors: .*Did you mean "horse"'),
    ("terrain.csv", "ground,marsh", "ground,marhs", "row 6, column style: .*marsh"),
    ("labels.csv", "Bay,sea", "Bay,see", 'row 5, column style: .*Did you mean "sea"'),
    ("game.toml", 'paper = "a4"', 'paper = "foolscrap"', "line 21, print.paper: "),
    ("regions.csv", "vale,The Vale,country", "vale,,\nVale,,", "row 5, column id: Row 4 has this already"),
    ("setup.csv", "crusts,0306", "crusts,Pectine", 'row 7, column where: .*Did you mean "Pectin"'),
    (
        "counters.csv",
        "Toast Lancers,unit",
        "Toast Lancers,Leader",
        "row 10, column kind: .*support, and put leader in its tags",
    ),
    ("game.toml", 'damson = "damson capital"', 'damson = "Pectin"', '.*sources.damson: Spell it "0804" here'),
    ("places.csv", "1 to 6", "1 to 5", "row 3, column spaces: .*5 spaces.*6 turns"),
    ("game.toml", "stops = true", "stop = true", r'line \d+, rules.zoc.stop: .*Did you mean "stops"'),
    (
        "game.toml",
        'odds = "ratio"',
        'odds = "ratios"',
        r'line \d+, rules.combat.odds: .*Did you mean "ratio"',
    ),
    (
        "game.toml",
        'tie = "damson"',
        'tie = "damsel"',
        r'line \d+, rules.victory.tie: .*Did you mean "damson"',
    ),
    ("game.toml", '"22mm"', '"22 hands"', "line 19, print.hex_size: .*not a length"),
    ("game.toml", 'attacker = "retreat 1"', 'attacker = "retraet 1"', r".*AR.attacker: .*retreat"),
    (
        "game.toml",
        'quince = "quince capital"',
        'quince = "vale capital"',
        ".*sources.quince: No place is all of",
    ),
]


@pytest.mark.parametrize(("file", "old", "new", "expected"), SLIPS, ids=[slip[2] for slip in SLIPS])
def test_one_slip_is_one_fault(folder, file, old, new, expected):
    rewrite(folder / file, old, new)
    faults = [str(fault) for fault in proofread(folder).faults if fault.severity != "warning"]
    assert len(faults) == 1, faults
    assert re.match(f"{re.escape(str(folder / file))}, {expected}", faults[0]), faults[0]


def test_all_the_slips_are_found_in_one_run(folder, hexwright):
    for file, old, new, _ in SLIPS:
        rewrite(folder / file, old, new)
    run = hexwright("check", folder.name, cwd=folder.parent)
    assert [expected for *_, expected in SLIPS if not re.search(expected, run.stdout)] == []
    assert run.returncode == 1 and f": {len(SLIPS)} faults" in run.stdout


def test_warnings_and_stand_ins_are_no_faults(folder, hexwright):
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nreconstructed = ["routes"]')
    rewrite(folder / "game.toml", 'colour = "#f2c14e"', 'colour = "#f2c14e", ink = "yellow"')
    (folder / "budget.csv").write_text("item,price\n")
    run = hexwright("check", "--json", cwd=folder)
    found = json.loads(run.stdout)
    assert run.returncode == 0
    assert found["reconstructed"] == {"routes": {"reconstructed": 4, "rows": 4}}
    assert {(fault["file"], fault["severity"]) for fault in found["faults"]} == {
        ("game.toml", "warning"),
        ("budget.csv", "warning"),
    }


@pytest.mark.parametrize("name", bundled_games())
def test_the_bundled_games_have_no_fault(name):
    assert [str(fault) for fault in examine(name).faults if fault.severity != "warning"] == []


@pytest.mark.parametrize("name", ["counter", "Order of Battle"])
def test_a_misnamed_table_is_one_fault(folder, name):
    (folder / "counters.csv").rename(folder / f"{name}.csv")
    assert [fault.message for fault in examine(folder).faults] == [
        f'There is no table "{name}". Did you mean "counters"?'
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "in format 2, and this Hexwright reads up to format 1. Install a newer"),
        ("format = 1", "", "Make `format = 1` its first line"),
        ('"The Marmalade War"', "“The Marmalade War”", "line 9: .*straight quotes"),
        ('attack = "1/2"', "attack = 1/2", "fractions go in quotes"),
        ("columns = [1, 12]", "columns = [1, 900000000]", "8,100,000,000 hexes, and the limit is 50,000"),
        ("columns = [1, 12]", "columns = [1, 12]\ndigits = 900000000", "`digits` can be 9 at most"),
        ('paper = "a4"', 'rules_pdf = "../secret.pdf"', "outside the game's folder"),
    ],
)
def test_settings_that_are_refused(folder, old, new, message):
    rewrite(folder / "game.toml", old, new)
    with pytest.raises(InputError, match=f"game.toml.*{message}"):
        load_game(folder)


def test_too_many_counters_are_refused(folder):
    append(folder / "counters.csv", "ants,Ants,marker" + "," * 12 + "900000000")
    with pytest.raises(InputError, match=r"row 25, column count: .*the limit is 10,000"):
        load_game(folder)


def test_a_fault_of_no_file_is_its_message():
    assert str(Fault.of(InputError("The disk is full."))) == "The disk is full."


def test_a_game_that_is_not_there(hexwright, tmp_path):
    run = hexwright("check", "visegard", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert 'Did you mean "visegrad"?' in run.stderr and "Traceback" not in run.stderr


JUNK = [
    "",
    "0",
    "-1",
    "x",
    '"',
    '""',
    "[]",
    "{}",
    "[[1]]",
    "true",
    "1e99",
    "½",
    "!",
    "~",
    "(none)",
    "a,b",
    "nan",
]


@settings(max_examples=30)
@given(st.data())
def test_no_slip_anywhere_is_a_crash(tmp_path_factory, data):
    folder = starter_game(tmp_path_factory.mktemp("slip") / "game")
    path = data.draw(st.sampled_from([folder / "game.toml"] * 6 + sorted(folder.rglob("*.csv"))))
    text = path.read_text(encoding="utf-8")
    words = [found for found in re.finditer(r'#.*|\[.*?\]|"[^"]*"|[\w.-]+', text) if found[0][0] != "#"]
    word = data.draw(st.sampled_from(words))
    path.write_text(
        text[: word.start()] + data.draw(st.sampled_from(JUNK)) + text[word.end() :], encoding="utf-8"
    )
    try:
        faults = proofread(folder).faults
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert all(str(folder) in fault.source.file and fault.message for fault in faults)
    shutil.rmtree(folder)


def test_loading_imports_nothing_heavy():
    code = "import sys, wargame; wargame.load_game('visegrad'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"python_calamine", "pydantic", "PIL", "difflib", "typer"}.isdisjoint(loaded.split())


def test_a_slip_in_many_rows_is_told_once(folder, hexwright):
    for name, old, new in (("hexes", ",grove", ",gorve"), ("counters", ",cavalry", ",cavalery")):
        path = folder / f"{name}.csv"
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    lines = (folder / "hexes.csv").read_text(encoding="utf-8").splitlines()
    first, *rest = (str(number) for number, line in enumerate(lines, 1) if "gorve" in line)
    told = (
        f'hexes.csv, row {first}, column terrain: There is no terrain "gorve". Did you mean "grove"? '
        f"The same in {len(rest)} more rows: {', '.join(rest[:5])}..."
    )
    symbols, terrain, _, summary = hexwright("check", cwd=folder).stdout.splitlines()
    assert re.fullmatch(r"counters.csv, row 9, .*cavalery.* The same in 3 more rows: 10, 19, 20\.", symbols)
    assert (terrain, summary) == (told, "The Marmalade War: 2 faults, no warnings.")
    assert hexwright("build", ".", cwd=folder).stderr == f"hexwright: {told}\n"
    assert len(json.loads(hexwright("check", "--json", cwd=folder).stdout)["faults"]) == 4 + 1 + len(rest)


def test_a_column_of_different_faults_is_cut_short(folder, hexwright):
    append(folder / "hexes.csv", "\n".join(f"50{row},meadow" for row in range(10, 60)))
    *faults, others, _, summary = hexwright("check", cwd=folder).stdout.splitlines()
    assert len(faults) == 20 and "50 faults" in summary
    assert others.startswith("hexes.csv, column hex: There are others in 30 more rows: 131, 132,")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("hexes.csv", "hex\n" + "0101\n" * 50_001, "50,001 hexes, and the limit is 50,000"),
        ("counters.csv", "id\n" + "ant\n" * 10_001, "10,001 counters, and the limit is 10,000"),
        ("labels.csv", "text" + ",x" * 1_000, "more columns than the limit of 1,000"),
        (
            "charts/combat.csv",
            "Die,1 to 1,2 to 1\n" + "1,DE,DE\n" * 4_000,
            "more cells than the limit of 10,000",
        ),
    ],
    ids=["hexes", "counters", "columns", "chart"],
)
def test_a_table_past_the_limits_is_one_fault(folder, file, text, message):
    (folder / file).write_text(text)
    assert [message in fault.message for fault in examine(folder).faults] == [True]


def test_a_game_named_from_inside_its_folder(hexwright, folder):
    assert "You are inside it" in hexwright("check", folder.name, cwd=folder).stderr


def test_another_packages_ruleset_spares_the_folder_no_check(tmp_path):
    settings = starter_game(tmp_path / "game") / "game.toml"
    text = settings.read_text("utf-8").replace('does = ["combat"]', 'does = ["combta"]')
    settings.write_text(text + '\n[rules]\nruleset = "house"\n', "utf-8")
    assert any('does not know "combta"' in fault.message for fault in proofread(settings.parent).faults)
