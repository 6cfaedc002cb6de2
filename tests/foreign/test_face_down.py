"""A report must be the same whichever unit lies face down."""

import gzip
import json
import re
from base64 import b64decode

import pytest
from support import made_modules as made
from support.made_logs import Table
from support.skirmish import write_skirmish

from adjudicator.advice.odds import by_units
from adjudicator.advice.reach import reach
from adjudicator.advice.supply import supply
from adjudicator.checking.inputs import Inputs, read_inputs
from adjudicator.checking.judgement import judge
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import parse_orders
from adjudicator.report.data import report_data
from adjudicator.report.page import write_report
from adjudicator.report.text import report
from adjudicator.rulings import Verdict
from wargame.errors import InputError

RULES = """
rules.stacking = { limit = 5, points = "combat" }
rules.supply = { sources = { red = "0101", blue = "0707" } }
rules.combat = { table = "combat", results.EX = { name = "Exchange", defender = "eliminate", attacker = "exchange" } }
"""
COUNTERS = """id,name,label,kind,nation,combat,movement,unlimited
archers,Archers,Ar,unit,red,3,2,
lancers,Lancers,La,unit,red,4,3,
horse,Horse,Ho,unit,red,5,5,
bowmen,Bowmen,Bo,unit,blue,2,3,
yeomen,Yeomen,Ye,unit,blue,3,4,
trap,Trap,Tr,marker,,,,yes
dummy,Dummy,Du,marker,,,,yes
"""
MODULE = made.module_bytes(
    made.map_("Main", [made.board("Field", made.hex_grid({}))]),
    made.map_("Pile", [made.board("Pile")]),
    made.tracker("red-move", "red-fight", "blue-move"),
    made.dice("1d6"),
)


@pytest.fixture
def inputs(tmp_path):
    write_skirmish(tmp_path, COUNTERS, RULES, result="EX")
    (tmp_path / "made.vmod").write_bytes(MODULE)
    return lambda table: read_inputs([table.write(tmp_path / "1.vlog")], tmp_path, tmp_path / "made.vmod")


@pytest.fixture
def everything(inputs, tmp_path):
    """The text, the JSON, the page and what is packed in the page."""

    def run(table):
        judgement = write_report(inputs(table), "", tmp_path / "report.html")
        page = (tmp_path / "report.html").read_text("utf-8")
        packed = re.search(r'id="packed"[^>]*>([^<]*)', page)[1]
        text, data = "\n".join(report(judgement, everything=True, width=999)), report_data(judgement)
        return text, json.dumps(data), page.replace(packed, ""), gzip.decompress(b64decode(packed)).decode()

    return run


def laid(red="Archers", other_red="Lancers", blue="Bowmen", other_blue="Yeomen"):
    table = Table({red: "0202", other_red: "0102", "Horse": "0504", blue: "0505", other_blue: "0707"})
    table.masked = {red, other_red, blue, other_blue}
    return table.begin()


PLAYS = {
    "move.legal": lambda table, red, *_: table.move(red, "0203"),
    "move.too-far": lambda table, red, *_: table.move(red, "0207"),
    "stacking.over-limit": lambda table, red, *_: table.move("Horse", "0202").phase(1, 1),
    "mend a stack": lambda table, red, *_: table.move("Horse", "0202"),
    "combat.resolved": lambda table, *_: table.phase(1, 1).say("attack 0505 with 0504").roll(3),
    "eliminate units worth": lambda table, _, blue, __: (
        table.phase(1, 1).say("attack 0505 with 0504").roll(3).delete(blue)
    ),
    "result.not-carried-out": lambda table, _, blue, __: (
        table.phase(1, 1).say("attack 0505 with 0504").roll(3).delete(blue).phase(1, 2).phase(2, 1)
    ),
    "face-down piece: to 0404": lambda table, _, __, marker: (
        table.masked.add(marker) or table.add(marker, "0303").move(marker, "0404").delete(marker)
    ),
}


@pytest.mark.parametrize("sign", PLAYS)
def test_swapping_the_face_down_pieces_changes_nothing(everything, sign):
    one = everything(PLAYS[sign](laid(), "Archers", "Bowmen", "Trap"))
    other = everything(
        PLAYS[sign](laid("Lancers", "Archers", "Yeomen", "Bowmen"), "Lancers", "Yeomen", "Dummy")
    )
    assert sign in "".join(one)
    assert one == other


def test_the_fault_is_still_given_with_what_the_opponent_sees(inputs):
    [fault] = judge(inputs(laid().move("Archers", "0207"))).with_verdict(Verdict.ILLEGAL)
    assert (fault.step, fault.code, fault.route) == (1, "move.too-far", ("0202", "0207"))
    assert "0202 to 0207" in fault.message


def test_a_unit_that_has_been_shown_since_is_no_secret(inputs):
    table = laid().move("Archers", "0207").mask("Archers")
    [fault] = [ruling for ruling in judge(inputs(table)).rulings if ruling.code == "move.too-far"]
    assert (fault.pieces, fault.could_stop) == (("archers",), "0204")


def test_an_invisible_unit_does_not_show_where_it_is(everything):
    tables = (laid().hide("Archers").move("Archers", place) for place in ("0203", "0302"))
    one, other = map(everything, tables)
    assert "move.legal" in one[1]
    assert one == other


def test_no_question_is_answered_of_a_face_down_unit(inputs):
    state = judge(inputs(laid())).referee.state
    assert [unit["unit"] for unit in supply(state).data["units"]] == ["horse"]
    with pytest.raises(InputError, match="face down"):
        reach(state, "archers")
    with pytest.raises(InputError, match="face down"):
        by_units(state, ["0505"], ["horse"], 0, "")


def test_nor_does_the_order_of_one_steps_rulings_tell(everything):
    def dragged(first, second):
        table = laid().move(first[0], first[1]).move(second[0], second[1])
        table.steps = [table.steps[0] + table.steps[1]]
        return everything(table)

    near, far = ("Archers", "0203"), ("Lancers", "0107")
    assert "move.too-far" in dragged(near, far)[1]
    assert dragged(near, far)[:3] == dragged(far, near)[:3]


def test_a_chit_is_not_placed_by_asking_for_it_by_its_id():
    [play] = parse_orders("game red-dragon-falling\nat communist-chits chit-2.4 hidden").plays
    referee = judge(Inputs(play.opening.game, [play])).referee
    for chit in ("chit-2.4", "chit-3.1"):
        with pytest.raises(InputError, match=r"^--unit: that piece is face down, and the answer would"):
            reach(referee, chit)


@pytest.mark.parametrize(
    "orders",
    [
        "move archers to 0203",
        "reveal Archers",
        "roll 3 on archers",
        "remove trap@1",
        "turn 2",
        "next\nattack 0505 with horse\nresolve 0505 3",
        "next\nsay attack 0505 with 0504\nroll 3",
    ],
)
def test_orders_after_the_logs_cannot_probe_a_face_down_piece(inputs, tmp_path, orders):
    (tmp_path / "probe.orders").write_text(orders)
    answers = set()
    for table in (laid(), laid("Lancers", "Archers", "Yeomen", "Bowmen")):
        files = [table.write(tmp_path / "1.vlog"), tmp_path / "probe.orders"]
        with pytest.raises(InputError, match=r"face.down") as refusal:
            read_inputs(files, tmp_path, tmp_path / "made.vmod")
        answers.add(str(refusal.value))
    assert len(answers) == 1


def test_orders_after_the_logs_may_move_what_is_face_up(inputs, tmp_path):
    (tmp_path / "plan.orders").write_text("move horse to 0503")
    files = [laid().write(tmp_path / "1.vlog"), tmp_path / "plan.orders"]
    rulings = judge(read_inputs(files, tmp_path, tmp_path / "made.vmod")).rulings
    assert [ruling.code for ruling in rulings if ruling.log == "plan.orders"] == ["move.legal"]


def test_a_held_chit_is_moved_by_its_place_and_not_by_its_id(tmp_path):
    log, orders = tmp_path / "1.vlog", tmp_path / "plan.orders"
    [play] = parse_orders("game red-dragon-falling\nat communist-chits chit-2.4 hidden\nsay hello").plays
    log.write_bytes(log_bytes(play))
    for chit in ("chit-2.4", "chit-3.1"):
        orders.write_text(f"reveal {chit}")
        with pytest.raises(InputError, match="orders cannot name one that the logs leave face down"):
            read_inputs([log, orders])
    orders.write_text("move chit@communist-chits to rebel-chits")
    assert read_inputs([log, orders]).plays[-1].end()["chit-2.4"].place.id == "rebel-chits"
