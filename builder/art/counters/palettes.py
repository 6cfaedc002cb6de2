"""The colours of a face."""

from typing import NamedTuple

from builder.art.colour import BLACK, colour, contrast, darker, ink_on, lighter, luminance, mix
from builder.art.images import edge_colour, read_image
from builder.art.themes import theme_of
from wargame.counters import Counter, Face
from wargame.game import Game

NEUTRAL = "#d9d4c7"


class Palette(NamedTuple):
    background: str
    ink: str
    symbol: str
    """The inside of the unit symbol."""
    formation: str = ""


def palette_of(game: Game, counter: Counter, face: Face, back: bool) -> Palette:
    nation = game.nations.get(face.nation)
    where = f"game.toml: [nations.{face.nation}]"
    background = colour(nation.colour, where) if nation else NEUTRAL
    ink = colour(nation.ink, where) if nation and nation.ink else ""
    inside = colour(nation.symbol_colour, where) if nation and nation.symbol_colour else ""
    if face.colour:
        background = colour(face.colour)
        ink = ink if ink and contrast(ink, background) >= 4.5 else ""
    elif face.image:
        # The picture's own edge is what should bleed.
        background = edge_colour(read_image(game.file(face.image))) or background
    look = theme_of(game).counters
    if look.fade and not face.image:
        background, inside = (
            mix(background, look.paper, look.fade),
            inside and mix(inside, look.paper, 2 * look.fade),
        )
        # The lightest ink of an old counter is its card.
        ink = ink or max(
            (BLACK, look.paper), key=lambda plain: contrast(plain, background) + 0.8 * (plain != BLACK)
        )
    if back and counter.back_is == "used":
        background, ink, inside = mix(background, "#d4d4d2", 0.68), "#3c3e44", "#e9e9e7"
    band = game.printing.formations.get(counter.formation, "")
    band = band and colour(band, "game.toml: [print.formations]")
    return Palette(background, ink or ink_on(background), inside or lighter(background, 0.7), band)


def stripe_of(palette: Palette) -> str:
    """A shade that shows against the background, and still carries the ink."""
    if luminance(palette.background) > 0.62:
        return mix(palette.background, palette.ink, 0.22)
    if luminance(palette.ink) < luminance(palette.background):
        return lighter(palette.background, 0.62)
    pale = lighter(palette.background, 0.3)
    return pale if contrast(pale, palette.ink) >= 3 else darker(palette.background, 0.42)
