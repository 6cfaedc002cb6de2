"""Set-up from a tray, on a module whose display shows the first phase all along."""

import pytest
from support import made_modules as made
from support.made_logs import Table
from support.skirmish import write_skirmish

from adjudicator.checking.inputs import read_inputs
from adjudicator.checking.judgement import judge

COUNTERS = """id,name,kind,nation,combat,movement
foot,Foot,unit,red,2,2
horse,Horse,unit,red,3,4
guard,Guard,unit,blue,2,2
fort,Fort,unit,blue,2,2
"""
SETUP = "counter,where,reconstructed\nfoot,0202~1,{0}\nhorse,0202~1,{0}\nguard,0606~1,{0}\nfort,0707,\n"
MODULE = made.module_bytes(
    made.map_("Main", [made.board("Field", made.hex_grid({}))]),
    made.map_("Pile", [made.board("Pile")]),
    made.map_("Tray", [made.board("Tray")]),
    made.tracker("red-move", "red-fight", "blue-move"),
)
TRAY = ("Tray", 9, 9)


@pytest.fixture
def play(tmp_path):
    """Each log is `Foot 0202, Horse 0203`, and the players take turns."""

    def run(*logs, guessed="", start=()):
        write_skirmish(tmp_path, COUNTERS, "")
        (tmp_path / "setup.csv").write_text(SETUP.format(guessed))
        (tmp_path / "made.vmod").write_bytes(MODULE)
        table, files = Table({"Foot": TRAY, "Horse": TRAY, "Guard": TRAY, "Fort": "0707"} | dict(start)), []
        for number, log in enumerate(logs):
            table.begin(("Ann", "Bob")[number % 2])
            for drag in log.split(", "):
                table.phase(1, 1) if drag == "next" else table.move(*drag.split())
            files.append(table.write(tmp_path / f"{number}.vlog"))
        rulings = judge(read_inputs(files, tmp_path, tmp_path / "made.vmod")).rulings
        return [f"{ruling.verdict} {ruling.code}" for ruling in rulings]

    return run


RED, BLUE, LEGAL = "Foot 0202, Horse 0203", "Guard 0606", "legal setup.legal"


@pytest.mark.parametrize(
    ("logs", "rulings"),
    [
        ([RED], []),
        ([RED, BLUE], [LEGAL]),
        ([RED, BLUE, "Foot 0204"], [LEGAL, "legal move.legal"]),
        ([RED, BLUE, "Foot 0206"], [LEGAL, "illegal move.too-far"]),
        ([BLUE, f"{RED}, Horse 0206, next"], [LEGAL, "legal move.legal"]),
        ([BLUE, f"{RED}, Foot 0207"], [LEGAL, "illegal move.too-far"]),
        (["Foot 0505, Foot 0202, Horse 0203, Horse 0201", BLUE], [LEGAL]),
        (["Foot 0505, Horse 0203", BLUE], ["illegal setup.wrong-place"]),
        (["Foot 0202", BLUE, "Foot 0203"], ["illegal setup.missing", "legal move.legal"]),
    ],
)
def test_set_up_is_judged_and_ends_at_the_first_real_play(play, logs, rulings):
    assert play(*logs) == rulings


def test_a_tray_that_the_import_guessed_accuses_nobody(play):
    assert play("Foot 0202", BLUE, "Foot 0203", guessed="yes")[0] == "unchecked setup.missing"


def test_a_later_log_with_a_unit_left_in_the_tray_is_no_set_up(play):
    rulings = play("Foot 0407", start={"Foot": "0401", "Guard": "0606"})
    assert "illegal move.too-far" in rulings
    assert LEGAL not in rulings
