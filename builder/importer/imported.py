"""What a module holds that a game folder can use."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import get_args

from builder.importer import counters
from builder.importer.boards import fields_of
from builder.importer.setups import setups_of
from builder.importer.words import Ids
from builder.importer.zones import zones_of
from vassal_io.module import Module
from vassal_io.palette import Palette
from wargame import limits
from wargame.counters import CounterKind
from wargame.errors import InputError
from wargame.places import PlaceKind

BLANK = "blank"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_RESERVED = (BLANK, "clear", *get_args(PlaceKind), *get_args(CounterKind))
"""Words that selectors know already."""


class Import:
    def __init__(self, module: Module, warn: Callable[[str], None]) -> None:
        self.module = module
        self.pictures: dict[str, str] = {}
        """The name in the folder of each of the module's entries that is copied."""
        self._picture_ids, ids = Ids(), Ids(_RESERVED)
        self.fields = fields_of(module, ids)
        if not self.fields:
            raise InputError(f"{module.path}: has no hex grid, and only hex games can be imported.")
        palette = Palette(module)
        if palette.unreadable:
            warn(
                f"{palette.unreadable:,} of the module's piece definitions cannot be read, and are left out."
            )
        self.setups = list(setups_of(module, palette, warn))
        self.zones = zones_of(module, self.fields, ids)
        placed = [[piece for piece, _ in setup.pieces] for setup in self.setups]
        self.kinds = counters.kinds_of(palette.pieces, placed, Ids(_RESERVED))
        if sum(kind.count for kind in self.kinds.values()) > limits.COUNTERS:
            raise InputError(f"{module.path}: has more pieces than the limit of {limits.COUNTERS:,}.")
        side_ids = Ids((*_RESERVED, *(kind.id for kind in self.kinds.values())))
        self.sides = {
            name: side_ids.new(name, "side")
            for name in counters.side_names(module.sides, self.kinds.values())
        }
        self.columns = counters.value_columns(self.kinds.values())
        scenario_ids = Ids()
        self.scenarios = {scenario_ids.new(setup.name, "scenario"): setup for setup in self.setups}

    def picture(self, image: str) -> str:
        """Where an image goes in the folder; it is noted for copying. The module's own path for it is never used."""
        entry = self.module.image_entry(image)
        path = PurePosixPath(entry or "")
        if entry is None or path.suffix.lower() not in _PICTURES:
            return ""
        if entry not in self.pictures:
            # The prefix keeps clear of the names that Windows reserves.
            name = self._picture_ids.new(f"i-{path.stem}", "image")
            self.pictures[entry] = f"images/{name}{path.suffix.lower()}"
        return self.pictures[entry]
