"""The picture on the module's About screen, which the engine also shows as it starts."""

from builder.art import counters
from builder.art.drawing import Drawing
from builder.art.svg import rect
from builder.art.themes import theme_of
from builder.module.trays import INK, PAPER
from wargame.counters import Counter
from wargame.game import Game

WIDTH, MARGIN, COUNTER = 420, 28, 66
STEPS = 130.0
"""The engine writes the steps of its welcome over this much of the top."""


def on_the_cover(game: Game) -> list[Counter]:
    """A unit of each of the first nations."""
    firsts = {each.front.nation: each for each in reversed([*game.counters.values()]) if each.kind == "unit"}
    return [firsts[id_] for id_ in game.nations if id_ in firsts][:5]


def cover(game: Game) -> Drawing:
    """The title, some units and the credits."""
    sheet = theme_of(game).sheet
    room, y = WIDTH - 2 * MARGIN, STEPS
    title, lines = sheet.title_type(52, "black", INK).boxed(game.title, room, 100, 1.05)
    markup = title.lines(lines, MARGIN, y + title.cap_height, leading=1.05)
    y += len(lines) * title.size * 1.05
    subtitle = sheet.type(19, fill=INK, italic=True)
    lines = subtitle.wrap(game.subtitle, room)
    markup += subtitle.lines(lines, MARGIN, y + subtitle.cap_height)
    y += len(lines) * subtitle.size * 1.15 + 20
    for index, counter in enumerate(on_the_cover(game)):
        x = MARGIN + index * (room - COUNTER) / 4
        markup += rect(x + 2, y + 2, COUNTER, COUNTER, "#a39c8b")
        markup += counters.face(game, counter).placed(x, y, COUNTER / 100)
    y += COUNTER + 24
    small = sheet.type(13, fill=INK)
    for credit in (*game.credits, f"Edition {game.edition}. Made with Hexwright."):
        lines = small.wrap(credit, room)
        markup += small.lines(lines, MARGIN, y + small.cap_height)
        y += len(lines) * small.size * 1.15 + 7
    height = max(round(y + MARGIN), 460)
    return Drawing(WIDTH, height, {"Cover": rect(0, 0, WIDTH, height, PAPER) + markup})
