"""What the first release promised of `hexwright` and the Python API. Add to these lists, and never take from them."""

import inspect
import json

import pytest
from support.games import starter_game
from typer.main import get_command

import adjudicator
import builder
import wargame
from builder.cli import COMMANDS
from builder.terminal import application

FLAGS = {
    "build": "--out --only --paper --theme --duplex --back-offset --counter-size --hex-size --die --errata",
    "check": "--json",
    "new": "--extends",
    "games": "--json",
    "watch": "--out --port --browser",
    "edit": "--port --browser",
    "survey": "--replace",
    "import": "",
    "verify": "--module --vassal",
    "schema": "",
    "playtest": "--scenario --games --seed --json --html --keep --option --random --jobs",
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    commands = get_command(application("builder.commands", COMMANDS, "", "")).commands
    assert set(FLAGS[command].split()) <= {
        flag for option in commands[command].params for flag in option.opts
    }


def test_the_json_keeps_its_keys(hexwright, tmp_path):
    folder = starter_game(tmp_path / "game")
    with (folder / "hexes.csv").open("a", encoding="utf-8") as hexes:
        hexes.write("9999,meadow\n")
    found = json.loads(hexwright("check", folder, "--json").stdout)
    assert {"faults", "reconstructed"} <= found.keys()
    assert {"file", "row", "column", "severity", "message"} <= found["faults"][0].keys()
    first, *_ = json.loads(hexwright("games", "--json").stdout)["games"]
    assert {"name", "title", "subtitle", "hexes", "counters", "scenarios", "folder"} <= first.keys()


@pytest.mark.parametrize(
    ("function", "arguments"),
    [(wargame.load_game, ["game"]), (builder.build, ["game", "out"]), (adjudicator.check, ["logs", "game"])],
)
def test_a_function_keeps_its_arguments(function, arguments):
    signature = inspect.signature(function)
    assert list(signature.bind(*arguments).arguments) == arguments
    signature.bind(**dict.fromkeys(arguments))
    signature.bind(arguments[0])
