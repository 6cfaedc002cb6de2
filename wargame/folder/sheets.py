"""CSV files and workbooks as rows of text."""

import csv
import io
from collections.abc import Callable
from pathlib import Path

from wargame.text import read_text

Rows = list[list[str]]


def read_csv(path: Path, encoding: str, score: Callable[[Rows], int]) -> Rows:
    return [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(read_text(path, encoding)))]
