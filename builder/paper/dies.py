"""A die maker's template: blocks of counters at fixed places on a sheet."""

import tomllib
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from builder.art.sizes import sheet_size
from builder.paper.pages import INCH
from wargame.errors import InputError
from wargame.folder.cells import offset
from wargame.game import Game, Printing

_COUNTS = ("columns", "rows", "across", "down")
_LENGTHS = ("gutter", "corner", "left", "top", "counter_size")


@dataclass(frozen=True)
class Die:
    name: str
    width: float
    height: float
    columns: int = 10
    rows: int = 2
    """Counters in a block."""
    across: int = 1
    down: int = 1
    """Blocks on a sheet."""
    gutter: float = 3.0
    corner: float = 0
    """The radius of a counter's corners."""
    left: float | None = None
    top: float | None = None
    """Where the first block starts; the blocks are centred without them."""

    def extent(self, size: float) -> tuple[float, float]:
        return (
            self.across * (self.columns * size + self.gutter) - self.gutter,
            self.down * (self.rows * size + self.gutter) - self.gutter,
        )

    def corners(self, size: float) -> list[tuple[float, float]]:
        """The top left corner of each block."""
        width, height = self.extent(size)
        left = (self.width - width) / 2 if self.left is None else self.left
        top = (self.height - height) / 2 if self.top is None else self.top
        return [
            (
                left + across * (self.columns * size + self.gutter),
                top + down * (self.rows * size + self.gutter),
            )
            for down in range(self.down)
            for across in range(self.across)
        ]


def chosen_die(printing: Printing) -> Die:
    source = files(__package__).joinpath("dies.toml").read_text(encoding="utf-8")
    tables = {**tomllib.loads(source), **printing.dies}
    if printing.die not in tables:
        raise InputError(
            f"unknown die '{printing.die}'; use {', '.join(tables)}, or describe it in [print.dies]"
        )
    where = (
        f"game.toml: [print.dies.{printing.die}]" if printing.die in printing.dies else f"die {printing.die}"
    )
    try:
        settings = {name: _setting(name, value) for name, value in tables[printing.die].items()}
    except (ValueError, InputError) as error:
        raise InputError(f"{where}: {error}") from error
    size = printing.counter_size
    if abs((cuts := settings.pop("counter_size", size)) - size) > 0.01:
        raise InputError(f"{where} cuts counters of {cuts:g} mm, but counter_size is {size:g} mm")
    if "sheet" not in settings:
        raise InputError(f'{where} needs the size of its sheet, such as sheet = "11x8.5in"')
    die = Die(printing.die, *settings.pop("sheet"), **settings)
    width, height = die.extent(size)
    if (die.left or 0) + width > die.width + 1e-6 or (die.top or 0) + height > die.height + 1e-6:
        raise InputError(
            f"{where}: the sheet is too small for its blocks, which take {width:.1f} by {height:.1f} mm"
        )
    if not die.gutter:
        # Blocks that touch are one block.
        return replace(die, columns=die.columns * die.across, rows=die.rows * die.down, across=1, down=1)
    return die


def plain_die(game: Game) -> Die:
    """For a game that names none: strips two counters deep, on a sheet that fits the usual box."""
    size, gutter, margin = game.printing.counter_size, INCH / 4, INCH / 4
    sheet = "letter" if game.printing.paper.strip().lower() in ("letter", "tabloid") else "a4"
    height, width = (max(side, 2 * size + 2 * margin) for side in sheet_size(sheet))
    columns = int((width - 2 * margin - gutter) / 2 / size)
    across, columns = (2, columns) if columns > 4 else (1, int((width - 2 * margin) / size + 1e-6))
    down = int((height - 2 * margin + gutter) / (2 * size + gutter) + 1e-6)
    return Die(f"{across * columns * 2 * down} counters", width, height, columns, 2, across, down, gutter)


def _setting(name: str, value: object) -> Any:
    if name == "sheet":
        return sheet_size(str(value))
    if name in _COUNTS:
        if not isinstance(value, int) or value < 1:
            raise ValueError(f"{name} must be a whole number, 1 or more")
        return value
    if name not in _LENGTHS:
        raise ValueError(f"unknown setting '{name}'; use sheet, {', '.join(_COUNTS + _LENGTHS)}")
    if offset(str(value)) < 0:
        raise ValueError(f"{name} cannot be less than nothing")
    return offset(str(value))
