"""Laying a designer's corrections over a new survey.

A correction is whatever differs between a table and the survey that it was last written from.
"""

from collections.abc import Callable, Hashable
from itertools import pairwise

from builder.survey.graphs import runs

Row = dict[str, str]
Link = tuple[str, frozenset[str]]

KEYS: dict[str, Callable[[Row], Hashable]] = {
    "hexes": lambda row: row.get("hex"),
    "hexsides": lambda row: frozenset((row.get("hex"), row.get("neighbour"))),
    "labels": lambda row: row.get("text"),
    "areas": lambda row: row.get("id"),
}


def merged(table: str, last: list[Row], edited: list[Row], fresh: list[Row]) -> tuple[list[Row], int]:
    """The rows to write, and how many corrections they keep. No row has an empty cell."""
    if table == "routes":
        return _routes(last, edited, fresh)
    before, now, new = (_keyed(rows, KEYS[table]) for rows in (last, edited, fresh))
    rows = []
    for key in new | now:
        old, own = before.get(key), now.get(key)
        if own == old:
            row = new.get(key)
        elif own and old and key in new:
            # Cell by cell, so that a renamed town still gets its new terrain.
            changed = {column for column in own | old if own.get(column) != old.get(column)}
            row = {column: cell for column, cell in new[key].items() if column not in changed}
            row |= {column: cell for column, cell in own.items() if column in changed}
        else:
            row = own
        if row:
            rows.append(row)
    return rows, sum(before.get(key) != now.get(key) for key in before | now)


def _keyed(rows: list[Row], key: Callable[[Row], Hashable]) -> dict[tuple[Hashable, int], Row]:
    """Rows may share a key, as a river and its bridge do; the nth matches the nth."""
    found: dict[tuple[Hashable, int], Row] = {}
    counts: dict[Hashable, int] = {}
    for row in rows:
        counts[key(row)] = counts.get(key(row), 0) + 1
        found[key(row), counts[key(row)]] = row
    return found


def _routes(last: list[Row], edited: list[Row], fresh: list[Row]) -> tuple[list[Row], int]:
    """Step by step, since a new survey may cut the same roads into different rows."""
    before, now, new = ({link for row in rows for link in _links(row)} for rows in (last, edited, fresh))
    wanted = (new - (before - now)) | (now - before)
    # A row that was only cut short or split by a correction is the survey's still.
    own = [row for row in edited if not any(_is_part(row, whole) for whole in last)]
    rows = [part for row in own for part in cut(row, lambda link: link in wanted)]
    left = wanted - {link for row in rows for link in _links(row)}
    surveyed = [part for row in fresh for part in cut(row, lambda link: link in left)]
    return surveyed + rows, len(before ^ now) + sum(set(_links(row)) <= before for row in own)


def cut(row: Row, kept: Callable[[Link], bool]) -> list[Row]:
    """A route without some of its steps."""
    if all(map(kept, _links(row))):
        return [row]
    ways = runs(
        row["hexes"].split(), lambda one, other: kept((row.get("route", ""), frozenset((one, other))))
    )
    return [row | {"hexes": " ".join(way)} for way in ways]


def _links(row: Row) -> list[Link]:
    return [(row.get("route", ""), frozenset(pair)) for pair in pairwise(row.get("hexes", "").split())]


def _is_part(row: Row, whole: Row) -> bool:
    same = row | {"hexes": ""} == whole | {"hexes": ""}
    return same and bool(_links(row)) and f" {row['hexes']} " in f" {whole.get('hexes')} "
