"""One board's picture, with how each hex and hexside of it looks."""

from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from builder.editor.proposals.ground import describe_hexes
from builder.editor.proposals.marks import describe_centres, describe_hexsides, describe_links, find_like
from builder.editor.proposals.notes import thing_between
from builder.editor.proposals.scan import Floats, Matrix, Scan
from wargame.errors import InputError
from wargame.world import World

_ENOUGH = 5


class BoardScan:
    def __init__(self, world: World, board: str, picture: Callable[[], tuple[Image.Image, Matrix]]) -> None:
        self._grid, self._picture = world.boards[board].grid, picture
        self._hexes = {
            place.hex: id_ for id_, place in world.places.items() if place.board == board and place.hex
        }
        if not self._hexes:
            raise InputError("Only a board of hexes can be proposed from its picture.")
        self.hexes = list(self._hexes.values())
        self._looks: dict[str, Floats] = {}

    def things(self, kind: str) -> list[str]:
        """Where terrain of this kind can be."""
        if kind in ("ground", "feature"):
            return self.hexes
        return [thing_between(self.hexes[one], self.hexes[other]) for one, other in self._pairs.tolist()]

    def looks(self, kind: str) -> Floats:
        """A row for each of those."""
        if kind not in self._looks:
            if kind in ("ground", "feature"):
                self._looks[kind] = (describe_hexes if kind == "ground" else describe_centres)(self._scan)
            else:
                self._looks[kind] = (describe_links if kind == "route" else describe_hexsides)(
                    self._scan, self._pairs
                )
        return self._looks[kind]

    def scores(
        self, kind: str, examples: Collection[int], ruled_out: Collection[int], marked: Collection[str] = ()
    ) -> Floats:
        """How like the examples each of those is. `marked` have other terrain of this kind."""
        scores = find_like(self.looks(kind), examples, ruled_out, self._pairs if kind == "route" else None)
        shared = np.array([thing in marked for thing in self.things(kind)])
        # If every example lies on a river, as bridges do, what does not is at best a near miss.
        if kind == "hexside" and len(examples) >= _ENOUGH and shared[list(examples)].all():
            scores[~shared] = scores[~shared].clip(max=1) * 0.4
        return scores

    @cached_property
    def _scan(self) -> Scan:
        assert self._grid
        return Scan(*self._picture(), np.array([self._grid.centre(hex_) for hex_ in self._hexes], np.float32))

    @cached_property
    def _pairs(self) -> NDArray[np.intp]:
        index = {hex_: number for number, hex_ in enumerate(self._hexes)}
        pairs = [
            (index[hex_], index[other]) for hex_ in index for other in hex_.neighbours()[:3] if other in index
        ]
        return np.array(pairs, np.intp).reshape(-1, 2)
