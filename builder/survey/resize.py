"""Giving a board as many columns and rows as a bounding box needs."""

import math
import re
import tomllib
from dataclasses import replace
from pathlib import Path

from builder.survey.geography import SettingError
from builder.survey.settings import Settings
from builder.survey.warp import extent_km
from wargame import limits
from wargame.errors import InputError
from wargame.grid import PITCH, Grid
from wargame.places import Board


def resized(board: Board, settings: Settings) -> Board:
    """The grid keeps its first numbers, and the way that they run."""
    if settings.hex_km < 0 or (settings.hex_km and not settings.bounds):
        raise SettingError("hex_km is a hex's width in kilometres, and goes with `bounds`.")
    if not settings.hex_km or (board.size and not board.grid):
        return board
    grid = board.grid or Grid(columns=(1, 1), rows=(1, 1))
    width, height = (extent / settings.hex_km for extent in extent_km(settings.bounds))
    across, down = (width / PITCH, height) if grid.orientation == "flat" else (width, height / PITCH)
    if across * down > limits.HEXES:
        raise SettingError(f"that makes {across * down:,.0f} hexes, and the limit is {limits.HEXES:,}.")
    columns, rows = map(_counted, (grid.columns, grid.rows), (across, down), grid.steps)
    grid = replace(grid, columns=columns, rows=rows)
    if len(grid.named) < grid.width * grid.height:
        raise SettingError(f"{grid.width} by {grid.height} hexes need `digits = 3` in the board's grid.")
    return replace(board, grid=grid)


def with_grid(path: Path, text: str, board: str, grid: Grid) -> str:
    """game.toml with a board's columns and rows changed, and not a letter more."""
    wanted = tomllib.loads(text)
    lines = {"columns": list(grid.columns), "rows": list(grid.rows)}
    spelt = "\n".join(f"{key} = {ends}" for key, ends in lines.items())
    table = wanted.setdefault("boards", {}).setdefault(board, {}).setdefault("grid", {})
    if not table:
        table.update(lines)
        end = "\r\n" if "\r\n" in text else "\n"
        text += f"\n[boards.{board}.grid]\n{spelt}\n".replace("\n", end)
    for key, ends in lines.items():
        table[key] = ends
        edits = (
            f"{text[: found.end(1)]}{ends}{text[found.end() :]}"
            for found in re.finditer(rf"(\b{key}\s*=\s*)\[[^\]\[]*\]", text)
        )
        text = next((edit for edit in edits if _parsed(edit) == wanted), text)
    if _parsed(text) != wanted:
        raise InputError(
            f"{path}: please give the grid of board {board} these lines, then survey again:\n{spelt}"
        )
    return text


def _parsed(text: str) -> object:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _counted(ends: tuple[int, int], extent: float, step: int) -> tuple[int, int]:
    low = min(ends)
    high = low + step * max(math.ceil(round(extent, 3)), 2) - 1
    return (low, high) if ends[0] <= ends[1] else (high, low)
