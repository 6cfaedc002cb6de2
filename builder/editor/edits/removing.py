"""Deleting counters, with what the other files say of them."""

from collections.abc import Sequence

from builder.editor.edits.setups import rows_by_counter
from builder.editor.reading import Reading
from wargame.errors import InputError


def remove_counters(reading: Reading, *, counters: Sequence[str]) -> None:
    table, set_up = reading.table("counters"), rows_by_counter(reading)
    for id_ in counters:
        if id_ not in reading.game.counters:
            raise InputError(f'The counters table has no "{id_}" any more.')
        table.remove(table.find(id=id_)[0])
        # Rows that are inherited go with their counter.
        for row in set_up.get(id_, ()):
            if not row.inherited:
                reading.table("setup").remove(row)
    _unbind(reading, counters)


def _unbind(reading: Reading, counters: Sequence[str]) -> None:
    """The module still has their pieces, and the referee is to pass those over."""
    binding = reading.game.binding
    if binding is None:
        return
    own = reading.layer.document.settings.get("binding", {}).get("pieces", {})
    ignored = list(binding.ignore)
    for id_ in counters:
        ignored += binding.pieces.get(id_) or (reading.game.counters[id_].name,)
        if id_ in own:
            reading.settings.table("binding", "pieces").pop(id_, None)
    reading.settings.table("binding")["ignore"] = [*dict.fromkeys(ignored)]
