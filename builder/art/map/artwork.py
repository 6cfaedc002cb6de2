"""An artist's picture of the map, calibrated to the grid, and the proof that it fits."""

from pathlib import Path

import numpy as np

from builder.art.colour import BLACK, WHITE
from builder.art.drawing import image
from builder.art.images import read_image
from builder.art.map import hexsides, paths, rivers, swatches, symbols, textures
from builder.art.map.field import FieldArt
from builder.art.map.ground import grounds
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Plan
from builder.art.svg import Markup, group, joined, moved, path, stroke
from wargame.errors import InputError
from wargame.grid import Point

_LOOSE, _WRONG = 0.05, 0.25
"""How far, in hex widths, an anchor may miss before a warning, and before an error."""
_COARSE_DPI = 100
_PROOF_INK = "#e4007c"


class Calibration:
    def __init__(self, plan: Plan) -> None:
        artwork = plan.board.artwork
        assert artwork
        self.plan, self.file = plan, plan.game.file(artwork.image)
        self._where = f"{plan.game.file('game.toml')}: boards.{plan.board.id}.artwork"
        self.size = _size(self.file)
        centres = {place.id: centre for place, centre in plan.centres.items()}
        # An anchor may be a hex that is left off the map.
        named = plan.grid.named if plan.grid else {}
        centres |= {name: plan.centre(named[name]) for name in artwork.anchors if name in named}
        for name, (x, y) in artwork.anchors.items():
            if name not in centres:
                raise InputError(f"{self._where}: the anchor '{name}' is not a place on this board")
            if not (0 <= x <= self.size[0] and 0 <= y <= self.size[1]):
                size = f"{self.size[0]:g} by {self.size[1]:g}"
                raise InputError(
                    f"{self._where}: the anchor '{name}' is outside {self.file.name}, which is {size}"
                )
        if len(set(map(tuple, artwork.anchors.values()))) < 2:
            raise InputError(f"{self._where}: give the pixels of at least two hexes, far apart")
        pixels = np.array([(*point, 1) for point in artwork.anchors.values()], float)
        wanted = np.array([centres[name] for name in artwork.anchors])
        self.matrix = _fitted(pixels, wanted)
        """Takes a row of x, y and 1 in the picture to drawing units."""
        self.landed = dict(zip(artwork.anchors, pixels @ self.matrix, strict=True))
        self.misses = dict(
            zip(artwork.anchors, np.hypot(*(pixels @ self.matrix - wanted).T) / HEX, strict=True)
        )
        self.warnings = self._judged()

    def _judged(self) -> list[str]:
        plan, warnings = self.plan, []
        worst = max(self.misses, key=self.misses.__getitem__)
        miss = f"the anchors disagree: '{worst}' misses its centre by {self.misses[worst]:.2f} of a hex"
        stretch = np.linalg.svd(self.matrix[:2], compute_uv=False)
        if self.misses[worst] > _WRONG:
            raise InputError(f"{self._where}: {miss}; check each anchor's name and pixels")
        if np.linalg.det(self.matrix[:2]) <= 0 or stretch[0] > 1.25 * stretch[1]:
            raise InputError(
                f"{self._where}: these anchors would mirror or squash the picture; check each one"
            )
        if self.misses[worst] > _LOOSE:
            warnings.append(f"{self._where}: {miss}")
        spots = (np.array([plan.centres[place] for place in plan.places]) - self.matrix[2]) @ np.linalg.inv(
            self.matrix[:2]
        )
        off = [
            place.id
            for place, spot in zip(plan.places, spots, strict=True)
            if min(*spot, *(self.size - spot)) < 0
        ]
        if off:
            warnings.append(
                f"{self.file}: the picture misses {len(off)} of the board's places, such as {off[0]}"
            )
        dpi = 25.4 * HEX / plan.game.printing.hex_size / stretch[0]
        if dpi < _COARSE_DPI and self.file.suffix.lower() != ".svg":
            warnings.append(f"{self.file}: it prints at {dpi:.0f} dpi, and will look coarse; 300 is usual")
        return warnings

    def markup(self) -> Markup:
        matrix = " ".join(f"{value:.6f}" for value in self.matrix.ravel())
        return group(image(self.file, 0, 0, *self.size), transform=f"matrix({matrix})")

    def proof(self, field: FieldArt) -> dict[str, Markup]:
        """Our grid and terrain, open enough that the picture shows through."""
        plan = self.plan
        chips: Markup = ()
        for place in plan.places:
            x, y = plan.centres[place]
            chip = f"M{x - 24:.0f} {y:.0f}a24 24 0 0 0 48 0a24 24 0 0 0-48 0z"
            chips += path(chip, plan.theme.styles["clear"].fill)
            chips += joined(textures.cover(chip, style, sparse) for style, sparse in grounds(plan, place))
            chips += path(chip, "none", **stroke(BLACK, 1))
        label = plan.theme.sheet.type(16, "bold", _PROOF_INK, halo=WHITE)
        anchors: Markup = ()
        for name, (x, y) in self.landed.items():
            cross = symbols.disc(36, "none", **stroke(_PROOF_INK, 3)) + path(
                "M-52 0h20m64 0h20M0-52v20m0 64v20", "none", **stroke(_PROOF_INK, 2)
            )
            anchors += moved(cross, x, y)
            anchors += label.lines([name, f"{self.misses[name]:.2f} off"], x, y - 4, "middle")
        outlines = path(
            paths.polygons(ring for rings in plan.areas.values() for ring in rings),
            "none",
            **stroke(_PROOF_INK, 2),
        )
        straits = (
            swatches.hexside(course.points, style, plan.theme)
            for style, courses in field.courses.items()
            if style.shape == "strait"
            for course in courses
        )
        number = plan.theme.sheet.type(14, "semibold", _PROOF_INK, halo=WHITE)
        return {
            "Terrain": chips + joined(straits) + rivers.inked(field.courses),
            "Grid": (hexsides.grid(plan, _PROOF_INK, 0.9, whole=True) if plan.hexes else ()) + outlines,
            **{name: field.layers[name] for name in ("Borders", "Routes", "Symbols")},
            "Hex numbers": joined(
                number.text(place.id, plan.centres[place][0], plan.centres[place][1] + 42, "middle")
                for place in plan.places
            ),
            "Anchors": anchors,
        }


def _fitted(pixels: Array, wanted: Array) -> Array:
    """By least squares. Anchors in a line can only move, turn and scale a picture; others also stretch it."""
    spread = np.linalg.svd(wanted - wanted.mean(axis=0), compute_uv=False)
    if len(pixels) > 2 and spread[1] > 0.1 * spread[0]:
        return np.asarray(np.linalg.lstsq(pixels, wanted, rcond=None)[0], float)
    source = np.stack((pixels[:, 0] + 1j * pixels[:, 1], pixels[:, 2]), axis=1)
    turn, shift = np.linalg.lstsq(source, wanted @ (1, 1j), rcond=None)[0]
    return np.array([(turn.real, turn.imag), (-turn.imag, turn.real), (shift.real, shift.imag)])


def _size(file: Path) -> Point:
    """In pixels, or in the units of an SVG's view box."""
    if size := read_image(file).size:
        return size
    raise InputError(f"{file}: the SVG has no viewBox, so its anchors mean nothing; save it with one")
