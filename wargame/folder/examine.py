"""Everything that can be said of a game folder in one run."""

from os import PathLike
from typing import NamedTuple

from wargame.folder.faults import Fault, FaultyGame, each_once
from wargame.folder.load import read
from wargame.folder.locate import locate
from wargame.folder.review import design
from wargame.folder.settings import Converter
from wargame.folder.stack import Stack
from wargame.game import Game
from wargame.values import Source


class Examination(NamedTuple):
    game: Game | None
    """As much of it as is sound; None if it is past the limits."""
    faults: list[Fault]
    reconstructed: dict[str, tuple[int, int]]
    """For each table that has stand-ins: how many of how many rows."""
    stack: Stack

    def source_of(self, setting: str) -> Source:
        return self.stack.source_of(tuple(setting.split(".")))


def examine(name: str | PathLike[str]) -> Examination:
    stack = Stack(locate(name))
    converter = Converter(stack.complain)
    try:
        game = read(stack, converter)
    except FaultyGame:
        return Examination(None, in_order(stack.faults), {}, stack)
    design.review(stack, game, converter.references)
    for layer in stack.layers:
        stack.faults += layer.unread()
    charts = sum(chart.reconstructed for chart in game.charts.values()), len(game.charts)
    counts = stack.stand_ins | {"charts": charts}
    return Examination(game, in_order(stack.faults), {table: n for table, n in counts.items() if n[0]}, stack)


def load_with_faults(name: str | PathLike[str]) -> tuple[Game, list[Fault]]:
    """A game that loads, with its faults of design and the tables that were passed over."""
    found = examine(name)
    if found.game is None or any(fault.severity == "error" for fault in found.faults):
        raise FaultyGame(fault for fault in found.faults if fault.severity == "error")
    unread = [fault for layer in found.stack.layers for fault in layer.unread()]
    return found.game, each_once(fault for fault in found.faults if fault.severity == "design") + unread


def in_order(faults: list[Fault]) -> list[Fault]:
    """By file and row, settings first. A row with an error is not also blamed for what follows from it."""
    broken = {(fault.source, fault.column) for fault in faults if fault.severity == "error"}
    kept = (f for f in faults if f.severity == "error" or (f.source, f.column) not in broken)
    return sorted(
        dict.fromkeys(kept), key=lambda f: (not f.source.file.endswith(".toml"), f.source.file, f.source.row)
    )
