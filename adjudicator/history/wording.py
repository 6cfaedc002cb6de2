"""Names for pieces, places and turns that give nothing secret away."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from adjudicator.filenames import legible
from builder.conventions.cards import CARD
from vassal_io.errors import FormatError
from vassal_io.extensions import extensions_folder
from vassal_io.log import Log
from vassal_io.pieces import OFF_BOARD, Piece
from vassal_io.position import Position
from vassal_io.replay import PieceChange
from vassal_io.sequence import split
from vassal_io.traits import Trait, layer_of

if TYPE_CHECKING:
    from adjudicator.logs.auditing import OwnModule
    from vassal_io.module import Module


class Wording:
    def __init__(self, position: Position, module: "Module | None" = None, own: "OwnModule | None" = None):
        self._module = module
        self._atlas = module.atlas(position) if module else None
        self._own = own

    def location(self, piece: Piece) -> str | None:
        """The engine's name for where a piece stands; None without a module."""
        if self._atlas:
            return self._atlas.location(*piece.spot)
        return self._own.location(piece) if self._own else None

    def map_name(self, piece: Piece) -> str | None:
        found = self._atlas.map(piece.map) if self._atlas else None
        return found.name if found else piece.map

    def place(self, piece: Piece, with_map: bool = False) -> str:
        if piece.invisible:
            return "a hidden place"
        if piece.map is None:
            return "no map"
        name = piece.deck or self.location(piece)
        if not name or name == OFF_BOARD:
            return f"{self.map_name(piece)} ({piece.x}, {piece.y})"
        return f"{name} ({self.map_name(piece)})" if with_map and name != self.map_name(piece) else name

    def same_place(self, one: Piece, other: Piece) -> bool:
        if CARD in one.properties and one.deck is None and other.deck is None:
            # Players sort their cards as they like.
            return one.map == other.map
        name = self.location(one)
        return one.spot == other.spot or (name not in (None, OFF_BOARD) and name == self.location(other))

    def turn(self, tracker: str, state: str) -> str:
        if self._module and (levels := self._module.turn(tracker, state)):
            return ", ".join(caption for _, caption in levels)
        if self._own:
            return self._own.turn(state)
        # Without the module a list's entries have no names, and only a counter's value means anything.
        level = split([*split(state, "|"), ""][1], ";")
        counted = level[2:3] in (["true"], ["false"])
        return level[0] + " (a later or earlier phase)" * (len(level) > 4) if counted else "another phase"


def name_of(piece: Piece) -> str:
    if piece.face_down:
        return "a hidden piece" if piece.invisible else "a face-down piece"
    return piece.name or piece.image or "an unnamed piece"


def seen_order(piece: Piece) -> tuple[bool, str, int, int]:
    """An order for face-down pieces that rests only on what the opponent sees."""
    return (True, "", 0, 0) if piece.invisible else (False, piece.map or "", piece.x, piece.y)


def alterations(change: PieceChange) -> list[tuple[str, str]]:
    """The kind of each change of state, and the words that follow the piece's name."""
    before, after = change.before, change.after
    if before is None or after is None:
        return []
    if after.face_down:
        return (
            []
            if before.face_down
            else [("hide", "is turned face down" if not after.invisible else "is hidden")]
        )
    if before.face_down:
        return [("reveal", "is revealed")]
    if not change.changed or before.kinds != after.kinds:
        return []
    traits = zip(after.kinds, after.types, before.states, after.states, strict=True)
    found = (
        _alteration(Trait(kind, type_, old), Trait(kind, type_, new))
        for kind, type_, old, new in traits
        if old != new
    )
    return [alteration for alteration in found if alteration]


def _alteration(was: Trait, now: Trait) -> tuple[str, str] | None:
    if now.kind in ("PROP", "mark", "label", "rotate"):
        what = {"label": "label", "rotate": "facing"}.get(now.kind) or now.field(0)
        return "change", f"has {what} {now.state or 'blank'} (was {was.state or 'blank'})"
    if now.kind not in ("emb", "emb2"):
        return None
    old, new = layer_of(was), layer_of(now)
    if old.level == new.level or new.follows:
        return None
    what = new.name or new.command or "layer"
    state = new.level_name.strip(" ()") or (
        "off" if new.level < 0 else "on" if old.level < 0 else f"level {new.level}"
    )
    if any(word in f"{what} {new.command}".lower() for word in ("flip", "reduce", "step")):
        return "flip", f"is flipped ({what}: {state})"
    return "change", f"shows {what}: {state}"


def listed(words: Sequence[str], most: int = 40, separator: str = ", ") -> str:
    more = f"{separator}and {len(words) - most} more" if len(words) > most else ""
    return separator.join(words[:most]) + more


def check_module(module: "Module", position: Position, source: str) -> None:
    """Refuse a module that has none of a log's boards: every place would be misnamed."""
    atlas = module.atlas(position)
    maps = [atlas.map(name) for name, boards in position.boards.items() if boards]
    if maps and not any(map_ and atlas.boards(map_) for map_ in maps):
        raise FormatError(f"{source}: was not played on {module.path}, which has none of its boards")


def missing_extensions(module: "Module", log: Log) -> str:
    """A sentence on the extensions that a log was played with and the module lacks; empty if there are none."""
    loaded = {legible(file.stem) for file in module.extensions}
    missing = [name for name in log.extensions if legible(name) not in loaded]
    if not missing:
        return ""
    folder = extensions_folder(module.path).name
    return " ".join(
        [
            f"It was played with the extension {listed(missing)}, which is not loaded from the folder {folder} "
            f"beside {module.path.name}, so any maps and dice of that are not known.",
            *(f"{fault}." for fault in module.extension_faults),
        ]
    )
