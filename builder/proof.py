"""Proof-reading a game: the faults in its folder, and those that show only when it is drawn."""

from os import PathLike

from builder.art.counters import review
from wargame.folder.examine import Examination, examine, in_order
from wargame.folder.faults import Fault
from wargame.folder.locate import SETTINGS, locate
from wargame.values import Source


def proofread(game: str | PathLike[str]) -> Examination:
    found = examine(game)
    if found.game is None:
        return found
    settings = Source(str(locate(game) / SETTINGS))
    remarks = [
        Fault(
            settings if remark.source.file in ("", SETTINGS) else remark.source,
            remark.column,
            remark.message,
            "error" if remark.error else "warning",
        )
        for remark in review(found.game)
    ]
    return found._replace(faults=in_order(found.faults + remarks))
