"""One hex of each terrain, for keys and charts."""

import math
from functools import lru_cache

import numpy as np

from builder.art.drawing import Drawing
from builder.art.map import barriers, buildings, farmland, hills, paths, rivers, strokes, symbols, textures
from builder.art.map.ground import layered
from builder.art.map.lattice import Lattice
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Box
from builder.art.map.relief import mountains
from builder.art.map.ways import bridge, ways
from builder.art.svg import Markup, clipped, moved, path, rect, stroke
from builder.art.themes import Style, Theme, load_theme, theme_of
from builder.art.themes.theme import BARRIERS, BUILDINGS, FARMLAND, HILLS
from wargame.game import Game
from wargame.grid import RADIUS

SIZE = 0.72 * HEX
"""A swatch is a small hex with its marks at their size on the map."""
REACH = SIZE * RADIUS


def swatch(game: Game, terrain_id: str, theme: str = "") -> Drawing:
    chosen = (load_theme(game, theme) if theme else theme_of(game)).at_scale(
        next(iter(game.world.boards.values())).scale
    )
    terrain = game.world.terrain[terrain_id]
    pointy = any(board.grid and board.grid.orientation == "pointy" for board in game.world.boards.values())
    hex_ = sample(chosen.styles_of(terrain), chosen, pointy)
    side = math.ceil(2 * REACH + 4)
    layer = moved(hex_, side / 2, side / 2)
    return Drawing(side, side, {"Swatch": layer}, terrain.name)


def hexagon(pointy: bool) -> Array:
    turns = np.radians(np.arange(6) * 60 + 30 * pointy)
    return np.stack((np.cos(turns) * REACH, np.sin(turns) * REACH), axis=1)


def divide(pointy: bool) -> Array:
    """A run of hexsides across a swatch."""
    line = np.array([(-SIZE / 2, 10), (-15, -8), (15, 8), (SIZE / 2, -10)])
    return line if pointy else line[:, ::-1].copy()


@lru_cache(maxsize=256)
def sample(styles: tuple[Style, ...], theme: Theme, pointy: bool) -> Markup:
    """Drawn about the origin."""
    corners, clear = hexagon(pointy), theme.styles["clear"]
    outline = paths.polygons([corners])
    markup = path(outline, clear.fill)
    for style, sparse in layered(styles, clear):
        if style.shape in HILLS:
            markup += clipped(_hill(style, theme), outline)
        elif style.shape in FARMLAND:
            markup += farmland.farmland([corners], [(0, 0)], style)
        else:
            markup += textures.cover(outline, style, sparse, swatch=True)
        if style.shape == "peaks":
            lattice = Lattice.over(Box.around(0, 0, HEX, HEX), 3.5)
            markup += mountains(lattice, lattice.blurred(lattice.painted([corners * 0.9]), 3), style)
    across = divide(pointy)
    way = paths.rounded(across * ((1, 0.6) if pointy else (0.6, 1)) * 0.97, 3)
    for style in styles:
        if style.shape in BUILDINGS:
            garden, walls, _, reach = buildings.built(style, theme, (0, 0), [])
            markup += moved(garden + walls, 0, 0, min(1.25, 34 / reach))
        elif style.kind == "feature":
            markup += symbols.symbol(style, theme, 0, 0, 1.3 if symbols.radius(style) > 20 else 1.7)
        elif style.kind == "route":
            markup += ways({style: [way * (0.7 if style.shape == "band" else 1)]})
        elif style.shape == "bridge":
            river, road = theme.styles["river"], theme.styles["road"]
            markup += hexside(way, river, theme)
            crossing = np.array([(0, -REACH + 3), (0, REACH - 3)])
            span = bridge(0, 0, 90 * pointy, river.width + 4, road.width, style)
            markup += ways({road: [crossing if pointy else crossing[:, ::-1]]}, span)
        elif style.kind == "hexside":
            line = paths.rounded(across, 3) if style.shape == "river" else across
            markup += hexside(line * (0.88 if style.shape == "strait" else 0.96), style, theme)
    return markup + path(outline, "none", **stroke(theme.sheet.muted, 1.5))


def _hill(style: Style, theme: Theme) -> Markup:
    lattice = Lattice.over(Box.around(0, 0, HEX, HEX), 3.5)
    below = (*theme.beneath(style), theme.styles["clear"])[0].fill
    height = lattice.blurred(lattice.painted([hexagon(False) * (0.78, 0.68)]), 17) * 1.1
    return rect(-HEX, -HEX, 2 * HEX, 2 * HEX, below) + hills.hill(lattice, height, style, below)


def hexside(through: Array, style: Style, theme: Theme) -> Markup:
    """Any hexside style along any line."""
    if style.shape == "border":
        return strokes.ribbon(through, style) + strokes.dashed(through, style)
    if style.shape in BARRIERS:
        return barriers.barrier(through, style)
    if style.shape == "strait":
        sea = theme.styles["sea"]
        return strokes.line(through, sea.edge or sea.fill, style.width + 3) + strokes.line(
            through, sea.light or sea.fill, style.width
        )
    return rivers.inked({style: [rivers.Course(through, np.ones(len(through)))]})
