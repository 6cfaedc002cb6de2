"""Dice in any report format. The real engine plays each button, and made logs stand in for older ones."""

from collections import Counter

import pytest
from support import made_modules as made
from support.engine import needs_vassal
from support.made_logs import Table
from support.other_modules import seated

from adjudicator.history.audit import audit
from adjudicator.history.fairness import missed_rolls, tabulate, tally_lines
from adjudicator.history.sequence import read_history
from vassal_io.module import Module
from vassal_io.sequence import join
from vassal_io.write import traits

PICTURE = '!$PlayerName$ rolls <img src="d$result$.png">'
TENS = '{"** "+name+" = "+(result1*10+result2)+" *** <"+PlayerName+">"}'
NUMBERS = [(str(number), 0) for number in range(6, 0, -1)]
HITS = [("Miss", 0), ("Hit", 1)]


def button(name, report, count=1, sides=6, tag="DiceButton", **more):
    settings = {"nDice": count, "nSides": sides, "reportTotal": True, "reportFormat": report, **more}
    return made.element(tag, name=name, text=name, **settings)


def symbolic(name, faces, report="$name$ shows $result1$, thrown by $PlayerName$"):
    die = made.element(
        "SpecialDie", *(made.element("SpecialDieFace", text=t, value=v, icon="") for t, v in faces)
    )
    return made.element(
        "SpecialDiceButton", die, name=name, text=name, format=report, resultChatter=bool(report)
    )


def action(name, report):
    return made.element("DoActionButton", name=name, text=name, doReport=True, reportFormat=report)


def setter(kind, name, *values):
    """A trait whose menu entries, `Set NAME 0` and so on, give a property these values."""
    entries = (
        join([f"Set {name} {n}", f"{65 + n + len(name)},130", join(["P", value], ",")], ":")
        for n, value in enumerate(values)
    )
    fields = [kind, name, "false,0,100,false", join(entries, ","), "", "Current Zone/Current Map/Module", ""]
    return traits.Trait(join(fields, ";"), "0" if kind == "PROP" else "")


def module(folder, *components, outer=()):
    stack = made.at_start(made.centre("0101"), made.slot("gun", *outer, gpid=1), owningBoard="Field")
    field = made.map_("Main", [made.board("Field", made.hex_grid({}))], stack)
    return made.write_module(folder / "dice.vmod", field, made.roster("Red", "Blue"), *components)


def rolls(log, vmod=None):
    [chapter] = read_history([log], Module(vmod).dice if vmod else None).chapters
    return [(r.button, r.result, r.numbers, r.player) for found in chapter.rolls.values() for r in found]


# Each button, the sides that its dice fall on, and the result, numbers and player to be read.
BUTTONS = [
    (button("Picture", PICTURE), [5], ("5", (5,), "Ann Lee")),
    (button("Tens", TENS, 2), [5, 2], ("52", (5, 2), "Ann Lee")),
    (button("Digits", "$PlayerName$ $result1$$result2$", 2), [1, 4], ("1,4", (1, 4), "Ann Lee")),
    (button("Percent", TENS, 2, 10, plus=-1), [1, 8], ("7", (0, 7), "Ann Lee")),
    (button("Plus", "$PlayerSide$: $rawRolls$ + 3 = $result$", plus=3), [2], ("5", (5,), "Ann Lee")),
    (button("Silent", "", 2), [6, 3], ("9", (9,), "")),
    (symbolic("Symbol", NUMBERS), [2], ("5", (5,), "Ann Lee")),
    (symbolic("Fire", HITS), [2], ("Hit (1)", (1,), "Ann Lee")),
    (symbolic("Window", NUMBERS, ""), [6], ("1", (1,), "")),
    (
        button("Weather", "$result$ ($PlayerName$)", 1, 2, "RandomTextButton", faces="Sun,Mud"),
        [2],
        ("Mud", (), "Ann Lee"),
    ),
    (action("Act", '{PlayerName+" rolls: "+Random(6)}'), [4], ("4", (4,), "Ann Lee")),
    (action("Sum", '{"2d6 for "+PlayerName+": "+(Random(6)+Random(6))}'), [4, 6], ("10", (10,), "Ann Lee")),
]


@needs_vassal
def test_every_kind_of_roll_that_the_engine_makes_has_its_value_and_player(tmp_path):
    held = made.element("properties.GlobalProperties", made.element("properties.GlobalProperty", name="Die"))
    report = traits.Trait(
        join(["report", "71\\,130", '{"Gun of "+PlayerName+" fires "+Random(0,9)}', "", "", "Gun"], ";"), "-1"
    )
    outer = (report, setter("setprop", "Die", "{Random(8)}", "0"), setter("PROP", "Damage", "{Random(6)}"))
    vmod = module(tmp_path, held, *(element for element, _, _ in BUTTONS), outer=outer)
    log = tmp_path / "1.vlog"
    with seated(vmod, "Main") as seat:
        seat.ask("new")
        seat.ask("sit", "Ann Lee", "Red")
        with seat.recording(log):
            for element, sides, _ in BUTTONS:
                seat.roll(element.get("name"), *sides)
            for entry, luck in (("Set Die 0", [6]), ("Set Die 1", []), ("Set Damage 0", [2, 9])):
                seat.ask("luck", *luck)
                seat.menu(entry, "gun")
    assert rolls(log, vmod) == [
        *((element.get("name"), *read) for element, _, read in BUTTONS),
        ("Die", "7", (7,), ""),
        ("Gun", "9", (9,), "Ann Lee"),
        ("Damage", "3", (3,), "Ann Lee"),
    ]
    tallies = tabulate(read_history([log], Module(vmod).dice), Module(vmod).dice)
    assert {tally.player for tally in tallies} == {"Ann Lee"}
    # Picture 5, Tens 5 and 2, Digits 1 and 4, Plus 2, Symbol's second face, Window's sixth, Act 4.
    assert next(t.results for t in tallies if t.dice == "d6") == Counter([5, 5, 2, 1, 4, 2, 2, 6, 4])
    # Without the module, the buttons' own records still give the values.
    assert [roll[:3] for roll in rolls(log)[:2]] == [("Picture", "5", (5,)), ("Tens", "52", (5, 2))]


def pressed(table, name, report, result, summary):
    settings = {"result": result, "total": result, "keep": "2", "summary": summary}
    table.steps.append(
        [f"CHAT{report}", *(f"MutableProperty\t{name}_{k}\t1\t{v}\tModule" for k, v in settings.items())]
    )


def test_a_picture_is_no_player_and_tens_and_units_are_no_sum(tmp_path):
    table = Table({"a": "0101"})
    pressed(table, "Picture", '* !Ann rolls <img src="d5.png">', 5, "5 x1")
    pressed(table, "Tens", "*** Tens = 52 *** <Ann>", 7, "2 x1, 5 x1")
    log, vmod = table.write(tmp_path / "1.vlog"), module(tmp_path, BUTTONS[0][0], BUTTONS[1][0])
    assert rolls(log, vmod) == [("Picture", "5", (5,), "Ann"), ("Tens", "52", (5, 2), "Ann")]
    assert rolls(log) == [("Picture", "5", (5,), ""), ("Tens", "52", (5, 2), "Ann")]


def test_an_old_log_has_only_the_report_which_the_modules_format_reads(tmp_path):
    table = Table({"a": "0101"}).report('* !Ann rolls <img src="d5.png">').report("* Ann throws 3 and 4")
    table.report("* Ann throws caution and sense").say('!Ann rolls <img src="d6.png">')
    vmod = module(tmp_path, BUTTONS[0][0], button("Pair", "$playerName$ throws $result1$ and $result2$", 2))
    assert rolls(table.write(tmp_path / "new.vlog"), vmod) == []
    (tmp_path / "old.log").write_text(table.text())
    assert rolls(tmp_path / "old.log", vmod) == [
        ("Picture", "5", (5,), "Ann"),
        ("Pair", "3,4", (3, 4), "Ann"),
    ]


def test_a_roll_by_random_that_is_undone_and_made_again_is_a_reroll(tmp_path):
    table = (
        Table({"a": "0101"}).report("* Ann rolls: 4").undo().report("* Ann rolls: 6").report("* Ann rolls: 7")
    )
    vmod = Module(module(tmp_path, action("Act", '{PlayerName+" rolls: "+Random(6)}')))
    history = read_history([table.write(tmp_path / "1.vlog")], vmod.dice)
    assert [(r.code, r.verdict, r.step) for r in audit(history, vmod)] == [("dice.rerolled", "illegal", 3)]
    assert [(t.dice, t.results, t.undone) for t in tabulate(history, vmod.dice)] == [("d6", {6: 1}, 1)]


def test_a_global_property_is_no_roll_for_being_called_a_result(tmp_path):
    table = Table({"a": "0101"})
    table.steps.append(["MutableProperty\tcombat_result\t0\t3\tModule"])
    assert rolls(table.write(tmp_path / "1.vlog"), module(tmp_path, made.dice("1d6"))) == []


@pytest.mark.parametrize(
    ("components", "outer", "sure"),
    [
        ([made.dice("1d6"), BUTTONS[-1][0]], [setter("setprop", "Die", "{Random(6)}", "0")], True),
        ([], [setter("setprop", "Die", "{Random(6)}", "3")], False),
        ([], [setter("PROP", "Damage", "{Random(6)}")], False),
        ([action("Luck", '{IsRandom(30) ? "Rain" : "Sun"}')], [], False),
        ([], [traits.Trait("calcProp;Luck;{Random(6)};")], False),
        (None, [], False),
    ],
    ids=range(6),
)
def test_no_dice_were_rolled_is_said_only_when_none_can_have_been_missed(tmp_path, components, outer, sure):
    history = read_history([Table({"a": "0101"}).move("a", "0102").write(tmp_path / "1.vlog")])
    vmod = None if components is None else Module(module(tmp_path, *components, outer=outer))
    text = " ".join(tally_lines([], missed_rolls(history, vmod)))
    assert (
        (text == "No dice were rolled.")
        if sure
        else ("may have been missed" in text and "No dice" not in text)
    )
