"""A piece as it stands at one moment."""

from dataclasses import dataclass
from functools import cached_property

from vassal_io.sequence import split
from vassal_io.traits import OWNED, Layer, Trait, layer_of, properties_of

OFF_BOARD = "offboard"
"""The engine's name for a spot that no grid names."""


@dataclass(frozen=True)
class Piece:
    """Immutable: a move or a change makes a new one. Traits are parsed only when asked for."""

    id: str
    kinds: tuple[str, ...]
    types: tuple[str, ...]
    states: tuple[str, ...]
    map: str | None = None
    x: int = 0
    y: int = 0
    deck: str | None = None
    """The name of the deck that it lies in."""
    in_face_down_deck: bool = False

    @cached_property
    def traits(self) -> tuple[Trait, ...]:
        """Outermost first; the basic piece is last."""
        return tuple(map(Trait, self.kinds, self.types, self.states))

    @property
    def name(self) -> str:
        """The engine's `BasicName`, face down or not."""
        if "basicName" in self.kinds:
            return self.traits[self.kinds.index("basicName")].field(0)
        return self._basic_field(3)

    @property
    def image(self) -> str:
        return self._basic_field(2)

    @property
    def front_image(self) -> str:
        """Its own image or, as many modules have it, the first of a layer that is always on."""
        under = (layer.images[0] for layer in reversed(self.layers) if layer.always_on and layer.images)
        return self.image or next(under, "")

    @property
    def gpid(self) -> str:
        """The id of its slot in the module, which outlives Refresh Counters. Empty before VASSAL 3.1."""
        fields = split(self.states[-1], ";")
        return fields[3] if len(fields) > 3 else ""

    @cached_property
    def properties(self) -> dict[str, str]:
        """Markers, dynamic properties, labels and `<layer>_Level`. An outer trait hides an inner one."""
        found: dict[str, str] = {}
        for trait in reversed(self.traits):
            found.update(properties_of(trait))
        return found

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        return tuple(layer_of(trait) for trait in self.traits if trait.kind in ("emb", "emb2"))

    @property
    def masked(self) -> bool:
        return self._owned("obs")

    @property
    def invisible(self) -> bool:
        return self._owned("hide")

    @property
    def face_down(self) -> bool:
        """Whether a player may not see what it is, so that no report may name it."""
        return self.in_face_down_deck or self.masked or self.invisible

    @property
    def stacks(self) -> bool:
        """False with a Does Not Stack trait that forbids it."""
        return "immob" not in self.kinds or "L" in self.traits[self.kinds.index("immob")].field(0)

    @property
    def spot(self) -> tuple[str | None, int, int]:
        return self.map, self.x, self.y

    def _basic_field(self, index: int) -> str:
        return "".join(split(self.types[-1], ";")[index + 1 : index + 2])

    def _owned(self, kind: str) -> bool:
        return kind in self.kinds and (kind, OWNED) in zip(self.kinds, self.states, strict=True)
