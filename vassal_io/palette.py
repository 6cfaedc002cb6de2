"""The pieces that a module defines, prototypes filled in, and those that it lays out at the start."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vassal_io import limits
from vassal_io.buildfile import descendants, flag
from vassal_io.commands import AddPiece
from vassal_io.decoder import Decoder
from vassal_io.errors import FormatError
from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.pieces import Piece
from vassal_io.sequence import split

_SLOTS = ("PieceSlot", "CardSlot")
_DEEPEST = 100
_Traits = list[tuple[str, str, str]]


class Origin(NamedTuple):
    """How a module's maker filed a piece."""

    piece: Piece
    prototypes: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """The palette's tabs and lists, or the stack and the map, from the innermost out."""


class Palette:
    def __init__(self, module: Module) -> None:
        self._module = module
        definitions = descendants(module.root, "PrototypeDefinition")
        self._prototypes = {element.get("name", ""): element for element in definitions}
        self._expanded: dict[str, _Traits] = {}
        self._uses: dict[Element | None, dict[str, None]] = {}
        self._traits = 0
        self.unreadable = 0
        """How many definitions were passed over."""
        self._slots = {slot: self._piece(slot) for slot in descendants(module.root, *_SLOTS)}

    @property
    def pieces(self) -> list[Piece]:
        return [piece for piece in self._slots.values() if piece]

    def origins(self) -> Iterator[Origin]:
        parents = {child: parent for parent in self._module.root.iter() for child in parent}
        for slot, piece in self._slots.items():
            folders, holder = [], parents[slot]
            while holder in parents:
                folders.append(holder.get("entryName") or holder.get("mapName") or holder.get("name") or "")
                holder = parents[holder]
            if piece:
                yield Origin(piece, tuple(self._uses[slot]), tuple(filter(None, folders)))

    def at_start(self) -> list[tuple[Piece, str]]:
        """The pieces of at-start stacks and decks, each with any grid location that places it."""
        atlas, placed = Atlas(self._module.maps, {}), []
        for map_ in self._module.maps:
            laid = atlas.boards(map_)
            for stack in descendants(map_.element, "SetupStack", "DrawPile"):
                owner = stack.get("owningBoard")
                if owner in map_.boards and all(one.board.name != owner for one in laid):
                    continue
                x, y = map_.origin_of(stack, laid)
                location = stack.get("location", "") if flag(stack, "useGridLocation") else ""
                pieces = filter(None, (self._slots[slot] for slot in descendants(stack, *_SLOTS)))
                placed += [(replace(piece, map=map_.name, x=x, y=y), location) for piece in pieces]
        return placed

    def _piece(self, slot: Element) -> Piece | None:
        traits = self._read(slot, depth=0)
        if not traits:
            return None
        kinds, types, states = zip(*traits, strict=True)
        return Piece(slot.get("gpid", ""), kinds, types, states)

    def _read(self, element: Element, depth: int) -> _Traits:
        try:
            command = Decoder().decode(element.text or "")
        except (ValueError, IndexError):
            command = None
        if not isinstance(command, AddPiece):
            self.unreadable += 1
            return []
        traits: _Traits = []
        uses = self._uses[element] = {}
        for trait in zip(command.kinds, command.types, command.states, strict=True):
            if trait[0] == "prototype":
                name = [*split(trait[1], ";"), ""][1]
                traits += self._prototype(name, depth)
                uses |= {name: None} | self._uses.get(self._prototypes.get(name), {})
            else:
                traits.append(trait)
            if len(traits) > limits.NESTING or depth > _DEEPEST:
                raise FormatError(f"{self._module.path}: its prototypes are nested too deeply")
        self._traits += len(traits)
        if self._traits > limits.MODULE_TRAITS:
            raise FormatError(f"{self._module.path}: has more than {limits.MODULE_TRAITS:,} traits in all")
        return traits

    def _prototype(self, name: str, depth: int) -> _Traits:
        if name not in self._expanded:
            # A prototype that uses itself finds nothing there the second time.
            self._expanded[name] = []
            if name in self._prototypes:
                self._expanded[name] = self._read(self._prototypes[name], depth + 1)[:-1]
        return self._expanded[name]
