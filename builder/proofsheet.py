"""What `hexwright check` prints."""

from collections.abc import Iterator
from typing import Any

from wargame.folder.examine import Examination
from wargame.folder.faults import Fault, each_once, more_rows
from wargame.values import Source
from wargame.wording import counted

MOST_IN_COLUMN = 20
"""So many different faults in one column mostly have one cause, such as a grid that is too small."""


def as_data(found: Examination) -> dict[str, Any]:
    return {
        "faults": [
            {
                **fault.source._asdict(),
                "column": fault.column,
                "severity": fault.severity,
                "message": fault.message,
            }
            for fault in found.faults
        ],
        "reconstructed": {
            table: {"reconstructed": some, "rows": rows}
            for table, (some, rows) in found.reconstructed.items()
        },
    }


def as_lines(found: Examination, name: str) -> Iterator[str]:
    faults = each_once(fault for fault in found.faults if fault.severity != "warning")
    warnings = each_once(fault for fault in found.faults if fault.severity == "warning")
    yield from map(str, _cut_short(faults))
    yield from (f"warning: {warning}" for warning in _cut_short(warnings))
    if found.faults:
        yield ""
    title = found.game.title if found.game else name
    yield f"{title}: {_counted(len(faults), 'fault')}, {_counted(len(warnings), 'warning')}."
    if found.reconstructed:
        parts = (f"{table} {some:,} of {rows:,}" for table, (some, rows) in found.reconstructed.items())
        total = sum(some for some, _ in found.reconstructed.values())
        yield f"Still reconstructed: {total:,} ({', '.join(parts)})."


def _cut_short(faults: list[Fault]) -> Iterator[Fault]:
    columns: dict[tuple[str, str], list[Fault]] = {}
    for fault in faults:
        columns.setdefault((fault.source.file, fault.column), []).append(fault)
    untold = {fault for column in columns.values() for fault in column[MOST_IN_COLUMN:]}
    for fault in faults:
        column = columns[fault.source.file, fault.column]
        if fault not in untold:
            yield fault
        elif fault is column[MOST_IN_COLUMN]:
            message = f"There are others in {more_rows(column[MOST_IN_COLUMN:])} --json lists them all."
            yield Fault(Source(fault.source.file), fault.column, message)


def _counted(number: int, thing: str) -> str:
    return counted(number, thing) if number else f"no {thing}s"
