"""Playing in the real VASSAL, for tests and for the sample logs.

    python tests/support/engine.py turn.orders turn.vlog [--untidy] [--chat]

records an orders file by drags, menus and buttons, and keeps the log that the engine itself writes. Orders with
`log` lines give turn-1.vlog, turn-2.vlog and so on.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from adjudicator.orders.reader import read_orders
from builder.art.pictures import Pictures
from builder.engine.session import Session
from builder.module import write_module
from support.player import Player
from wargame import load_game

needs_vassal = pytest.mark.skipif(
    not os.environ.get("VASSAL_HOME"), reason="set VASSAL_HOME to run this in the real VASSAL (needs a JDK)"
)


@cache
def no_network():
    """A command prefix that cuts the network off, where the system allows it."""
    for wrapper in (["unshare", "--net"], ["unshare", "--net", "--map-root-user"]):
        if (
            shutil.which("unshare")
            and subprocess.run([*wrapper, "true"], capture_output=True).returncode == 0
        ):
            return wrapper
    return []


@contextmanager
def vassal(game, module=None):
    """A `Player` at the game's module, which is built afresh unless one is given. Any warning is a failure."""
    with tempfile.TemporaryDirectory() as folder:
        if module is None:
            module = Path(folder) / "module.vmod"
            module.write_bytes(write_module(game, Pictures(game)))
        with Session(module, driver=Path(__file__).with_name("Hands.java"), wrapper=no_network()) as engine:
            yield Player(game, engine, Path(folder))
            # Hands.java keeps the Module Manager from starting, and the engine says so.
            warnings = [text for text in engine.warnings if "VASSAL.launch.ModuleManager" not in text]
            assert not warnings, warnings


def perform(plays, logs, *, untidy=False, module=None):
    """Plays each Play in the engine, which writes a log for each. Returns the chat that it showed.

    Each later log starts as a player's would: by opening the one before and stepping through it.
    `untidy` adds slips that change nothing: nudges, and drags and flips that are undone.
    """
    with vassal(plays[0].opening.game, module) as player:
        player.perform(plays, logs, untidy=untidy)
        return player.chat()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("orders", type=Path)
    parser.add_argument("log", type=Path)
    parser.add_argument("--game", help="if the orders do not name it")
    parser.add_argument("--untidy", action="store_true", help="add nudges, and slips that are undone")
    parser.add_argument("--chat", action="store_true", help="print the engine's chat")
    given = parser.parse_args()
    plays = read_orders(given.orders, given.game and load_game(given.game)).plays
    numbered = [given.log.with_stem(f"{given.log.stem}-{n + 1}") for n in range(len(plays))]
    logs = numbered if plays[1:] else [given.log]
    chat = perform(plays, logs, untidy=given.untidy)
    print(*(chat if given.chat else []), *logs, sep="\n")


if __name__ == "__main__":
    main()
