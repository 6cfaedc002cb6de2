"""What a module holds that a game folder can use."""

from collections.abc import Callable, Mapping
from typing import get_args

from builder.importer import counters
from builder.importer.boards import fields_of
from builder.importer.guesses import guesses_of
from builder.importer.pictures import Pictures
from builder.importer.setups import is_tally, setups_of, where
from builder.importer.words import Ids
from builder.importer.zones import zones_of
from vassal_io.module import Module
from vassal_io.palette import Palette
from wargame import limits
from wargame.counters import CounterKind
from wargame.errors import InputError
from wargame.places import PlaceKind

BLANK = "blank"
_RESERVED = (BLANK, "clear", *get_args(PlaceKind), *get_args(CounterKind))
"""Words that selectors know already."""
_NAMED = 5


class Import:
    def __init__(
        self, module: Module, pictures: Pictures, printed: Mapping[str, str], progress: Callable[[str], None]
    ) -> None:
        self.module, self.pictures = module, pictures
        self.warnings = [f"{fault}. It is left out." for fault in module.extension_faults]
        ids = Ids(_RESERVED)
        progress("Reading the boards")
        self.fields = fields_of(module, ids, printed, self.warnings.append)
        if not self.fields:
            raise InputError(f"{module.path}: has no hex grid, and only hex games can be imported.")
        self.zones = zones_of(module, self.fields, ids)
        progress("Reading the pieces")
        palette = Palette(module)
        if palette.unreadable:
            self.warnings.append(
                f"{palette.unreadable:,} of the module's piece definitions cannot be read, and are left out."
            )
        self.setups = list(setups_of(module, palette, self.warnings.append, progress))
        scenario_ids = Ids()
        self.scenarios = {scenario_ids.new(setup.name, "scenario"): setup for setup in self.setups}
        placed = [[piece for piece, _ in setup.pieces] for setup in self.setups]
        self.kinds = counters.kinds_of(list(palette.origins()), placed, Ids(_RESERVED))
        kinds = list(self.kinds.values())
        if sum(kind.count for kind in kinds) > limits.COUNTERS:
            raise InputError(f"{module.path}: has more pieces than the limit of {limits.COUNTERS:,}.")
        self._copy_pictures(progress)
        sides, self.guesses = guesses_of(kinds, module.sides, pictures, self._tallies())
        side_ids = Ids((*_RESERVED, *(kind.id for kind in kinds)))
        self.sides = {name: side_ids.new(name, "side") for name in sides}
        shown = {name for guess in self.guesses.values() for name in guess.factors.front}
        self.factors = (
            ("attack", "defense", "movement") if shown & {"attack", "defense"} else ("combat", "movement")
        )
        self.columns = counters.value_columns(kinds)

    def _tallies(self) -> set[str]:
        starts: dict[str, set[str]] = {}
        for setup in self.setups:
            for piece, location in setup.pieces:
                place = where(setup, piece, location, self.fields, self.zones)
                starts.setdefault(self.kinds[counters.design_of(piece)].id, set()).add(place)
        return {id_ for id_, places in starts.items() if all(is_tally(one, self.zones) for one in places)}

    def _copy_pictures(self, progress: Callable[[str], None]) -> None:
        boards = list(dict.fromkeys(field.board for field in self.fields))
        faces = [image for kind in self.kinds.values() for image in (kind.piece.front_image, kind.back_image)]
        self.pictures.copy([board.image for board in boards], faces, progress)
        self.warnings += (f"The folder will not build. {cause}." for cause in self.pictures.unprintable)
        lost = dict(self.pictures.lost)
        for board in boards:
            if board.image in self.pictures.lost:
                lost.pop(board.image, None)
                self.warnings.append(
                    f"The picture of {board.name}, {board.image}, is absent from the module or damaged, so the "
                    f"size of its grid is a guess: {board.size[0]:,} by {board.size[1]:,} pixels. If an extension "
                    f"has it, put that in {self.module.path.stem}_ext and import again."
                )
        if lost:
            names = ", ".join(list(lost)[:_NAMED]) + (
                f" and {len(lost) - _NAMED:,} more" if len(lost) > _NAMED else ""
            )
            self.warnings.append(f"These counters' pictures are absent from the module or damaged: {names}.")
