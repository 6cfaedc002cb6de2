"""Ruling codes are promised for ever, so codes.txt may only grow.

python tests/referee/test_codes.py adds the new ones to it, and takes none away.
"""

import ast
import re
from functools import cache
from pathlib import Path

import adjudicator
from adjudicator.games import package_of
from adjudicator.referee.rulesets import fault_codes, faults_of
from adjudicator.rules.conventional import RULES
from wargame import bundled_games, load_game

LIST = Path(__file__).with_name("codes.txt")
SOURCE = Path(adjudicator.__file__).parent
HEADING = """\
# Every ruling code that has been released: whose it is, the code, and `fault` if a house rule can name it.
# A * stands for a word that the referee fills in. Lines are only ever added, by python tests/referee/test_codes.py
"""
CODE = re.compile(r"([a-z]+|\*)\.[a-z][a-z0-9-]*")
NO_CODE = re.compile(r"(adjudicator|hexwright)\..*|.*\.(toml|html|css|js|json|csv|orders|vlog|vsav|vmod)")
SETTINGS = {"victory.sudden-death"}
"""Keys of `[rules.numbers]` that no ruling has as its code."""


def written_in(files):
    """A code that is only compared with, or only declared as a fault, is no longer ruled."""
    codes = set()
    for file in files:
        nodes = [ast.parse(file.read_text("utf-8"))]
        while nodes:
            node = nodes.pop()
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                codes.add(node.value)
            elif isinstance(node, ast.JoinedStr):
                codes.add(
                    "".join(part.value if isinstance(part, ast.Constant) else "*" for part in node.values)
                )
            declares = isinstance(node, ast.Assign | ast.AnnAssign) and ast.unparse(node).startswith(
                ("faults =", "faults:", "BY_FACTORS =")
            )
            compares = isinstance(node, ast.Compare) or (
                isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "startswith"
            )
            if not (declares and isinstance(node.value, ast.Tuple)) and not compares:
                nodes += ast.iter_child_nodes(node)
    return {code for code in codes - SETTINGS if CODE.fullmatch(code) and not NO_CODE.fullmatch(code)}


@cache
def today():
    """As the list would have them, and the lines that a shared code makes good for a game."""
    files = (
        file for file in SOURCE.rglob("*.py") if file.relative_to(SOURCE).parts[0] not in ("games", "report")
    )
    shared, faults = written_in(files), faults_of(RULES)
    lines = {f"shared {code}" for code in shared} | {f"shared {code} fault" for code in faults}
    inherited = set()
    for name in bundled_games():
        game = load_game(name)
        if not game.rules.ruleset:
            continue  # it has only the shared codes
        own = written_in((SOURCE.parent / package_of(game.rules.ruleset).replace(".", "/")).rglob("*.py"))
        lines |= {f"{name} {code}" for code in own} | {f"{name} {code} fault" for code in fault_codes(game)}
        inherited |= {f"{name} {code}" for code in shared}
    return lines, inherited


def listed():
    lines = LIST.read_text("utf-8").splitlines() if LIST.exists() else []
    return {line for line in lines if not line.startswith("#")}


def test_no_released_code_is_gone():
    lines, inherited = today()
    assert sorted(listed() - lines - inherited) == []


def test_every_code_is_on_the_list():
    assert sorted(today()[0] - listed()) == [], "add them with: python tests/referee/test_codes.py"


if __name__ == "__main__":
    LIST.write_text(HEADING + "".join(f"{line}\n" for line in sorted(listed() | today()[0])), "utf-8")
