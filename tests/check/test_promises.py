"""The commands, flags and JSON keys of the first release. Add to these lists, and never take from them."""

import json
from pathlib import Path

import pytest
from typer.main import get_command

from adjudicator.cli import COMMANDS
from builder.terminal import application

ROOT = Path(__file__).parents[2]
LOG = ROOT / "source_data" / "visegrad" / "samples" / "eight-faults.vlog"
ONWARD = Path(__file__).with_name("to-russian-movement.orders")

FLAGS = {
    "check": "--game --module --json --html --since --all",
    "read": "--module --json",
    "audit": "--module --json",
    "odds": "--attack --defense --defence --shift --terrain --table --target --with --game --module --json --html",
    "reach": "--unit --game --module --json --html",
    "supply": "--side --game --module --json --html",
    "record": "--out -o --game --force",
    "samples": "--out",
}
RULING = "log step verdict code rule message"
DICE = "player dice count undone mean fair_mean p_value results"
# Each command's arguments; then its keys, under "", and those of the entries of its lists.
KEYS = {
    "check": (
        [LOG],
        {
            "": "game scenario logs turn phase result not_checked",
            "rulings": f"{RULING} turn phase pieces places route could_stop reconstructed forgiven",
            "awaited": "side what places",
            "tallies": "title headings rows",
            "dice": DICE,
        },
    ),
    "audit": ([LOG, LOG], {"": "caveat", "logs": "log steps player", "rulings": RULING, "dice": DICE}),
    "read": (
        [LOG],
        {
            "": "module version steps passed_over",
            "events": "step kind text undone",
            "pieces": "id name map x y location face_down",
        },
    ),
    "odds": (
        ["visegrad", "--attack", 3, "--defense", 1],
        {"": "column attack defense shift modifier table", "results": "result name chance"},
    ),
    "reach": (
        [LOG, ONWARD, "--unit", "ru-4-armored"],
        {"": "unit from allowance", "places": "place cost route"},
    ),
    "supply": ([LOG], {"units": "unit place supplied line"}),
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    commands = get_command(application("adjudicator.commands", COMMANDS, "", "")).commands
    assert set(FLAGS[command].split()) <= {
        flag for option in commands[command].params for flag in option.opts
    }


@pytest.mark.parametrize("command", KEYS)
def test_a_command_keeps_its_keys_and_the_manual_lists_them(hexjudge, command):
    arguments, promised = KEYS[command]
    data = json.loads(hexjudge(command, *arguments, "--json").stdout)
    manual = (ROOT / "docs" / "refereeing.md").read_text("utf-8").partition("## JSON")[2]
    for name, keys in promised.items():
        entries = data[name] if name else [data]
        assert entries and all(set(keys.split()) <= entry.keys() for entry in entries), name
        assert [key for key in keys.split() if f"`{key}`" not in manual] == []
