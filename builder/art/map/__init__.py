"""Maps, drawn from a game's data alone."""

from builder.art.map.board import BoardArt
from builder.art.map.swatches import swatch

__all__ = ["BoardArt", "swatch"]
