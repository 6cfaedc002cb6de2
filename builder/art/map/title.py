"""The title block, with the scale bar and the north arrow."""

import re
from unicodedata import bidirectional, east_asian_width

from builder.art.colour import mix
from builder.art.font import CAP_HEIGHT
from builder.art.lettering import Anchor
from builder.art.map import frames
from builder.art.map.packing import Size
from builder.art.map.paths import HEX
from builder.art.map.plan import Box, Plan
from builder.art.map.symbols import disc
from builder.art.svg import Markup, group, path, rect, stroke

_DISTANCE = re.compile(r"(\d+(?:\.\d+)?) ?([^\W\d]+)")


class Title:
    name = "the title"

    def __init__(self, plan: Plan) -> None:
        self.plan, self.sheet = plan, plan.theme.sheet

    def sizes(self) -> list[Size]:
        more = 36 * (self.sheet.frame == "engraved")
        return [Size(660, 250 + more), Size(900, 230 + more)]

    def draw(self, box: Box) -> Markup:
        plan, sheet = self.plan, self.sheet
        game = plan.game
        if box.height > 330:
            box = Box(box.left, box.centre[1] - 165, box.right, box.centre[1] + 165)
        markup: Markup = ()
        engraved = sheet.frame == "engraved"
        if engraved:
            markup, box = (
                frames.cartouche(box, sheet),
                Box(box.left + 40, box.top + 20, box.right - 30, box.bottom - 16),
            )
        compass = min(box.height * 0.62, 150.0, box.width * 0.16) if plan.places else 0
        width = box.width - compass * 1.15
        first = plan.board is next(iter(plan.world.boards.values()))
        name, subtitle = (game.title, game.subtitle) if first else (plan.board.name, game.title)
        foot = (54 if engraved else 70) if plan.board.scale else 0
        free = box.height - foot - (58 if subtitle else 0) - 26 - 8 * engraved
        style = sheet.title_type(min(190, free / CAP_HEIGHT), "black", sheet.title, spacing=5)
        anchor: Anchor = "middle" if engraved else "start"
        x = box.left + width / 2 * engraved
        ways = [
            (style.fitted(name.upper(), width), [name.upper()]),
            style.boxed(name.upper(), width, free, 0.9),
        ]
        style, lines = max(ways, key=lambda way: way[0].size / len(way[1]) ** 0.3)
        # Ideographs and Arabic letters reach well above and below our capitals.
        sprawling = any(east_asian_width(letter) == "W" or bidirectional(letter) == "AL" for letter in name)
        drawn = style.scaled(0.76) if sprawling else style
        tall = style.cap_height + (len(lines) - 1) * 0.9 * style.size
        y = box.top + 6 + (free - tall) / 2
        baseline = y + (style.cap_height + drawn.cap_height) / 2
        markup += drawn.lines(lines, x - style.size * 0.03, baseline, anchor, 0.9 * style.size / drawn.size)
        # Only these capitals hang below the line.
        y += tall + max(
            17 + 5 * engraved, style.size * 0.22 * any(letter in "JQ,;()ÇĄĘŞŢȘȚ" for letter in lines[-1])
        )
        markup += frames.rule(box.left, y, width, sheet)
        if subtitle:
            small = sheet.type(36, "regular", sheet.accent, italic=True, spacing=0.6).fitted(subtitle, width)
            markup += small.text(subtitle, x, y + 16 + small.cap_height, anchor)
        if foot:
            markup += self._scale(box.left, box.bottom - 12, width)
        if compass:
            markup += self._compass(box.right - compass / 2, box.centre[1] + compass * 0.1, compass / 150)
        return markup

    def _scale(self, left: float, bottom: float, room: float) -> Markup:
        """A bar in round numbers, if the scale is a number and a unit."""
        sheet, scale = self.sheet, self.plan.board.scale
        style = sheet.type(21, "regular", sheet.title)
        caption = f"One hex is {scale}" if self.plan.hexes else scale
        found = _DISTANCE.fullmatch(scale.strip())
        if not found or not float(found[1]) or not self.plan.hexes:
            return style.fitted(caption, room).text(caption, left, bottom)
        unit = HEX / float(found[1])
        longest = min(room - style.width(caption) - 90, 5 * HEX)
        steps = (step * 10.0**power for power in range(-3, 6) for step in (1, 2, 2.5, 5))
        parts = 4 if longest > 440 else 2
        step = max((step for step in steps if parts * step * unit <= longest), default=0)
        markup: Markup = ()
        for index in range(parts + 1 if step else 0):
            x = left + index * step * unit
            if index < parts:
                fill = sheet.surround if index % 2 else sheet.title
                markup += rect(x, bottom - 9, step * unit, 9, fill, **stroke(sheet.title, 1.4))
            text = f"{index * step:g}" + f" {found[2]}" * (index == parts)
            markup += style.scaled(0.85).text(text, x, bottom - 17, "middle" if index else "start")
        return markup + style.fitted(caption, room).text(caption, left + room, bottom, "end")

    def _compass(self, x: float, y: float, scale: float) -> Markup:
        sheet = self.sheet
        rose = disc(43, "none", **stroke(sheet.accent, 1.6)) + disc(37, "none", **stroke(sheet.accent, 0.8))
        shade = mix(sheet.accent, sheet.surround, 0.35)
        for turn, reach in (*((45 + 90 * i, 34) for i in range(4)), (90, 58), (180, 58), (270, 58), (0, 72)):
            wide = reach / 6.5
            halves = path(f"M0 0l{-wide:.1f} {-wide:.1f}L0 {-reach}z", sheet.title)
            halves += path(f"M0 0l{wide:.1f} {-wide:.1f}L0 {-reach}z", shade)
            rose += group(halves, transform=f"rotate({turn})")
        rose += sheet.type(28, "bold", sheet.title).text("N", 0, -79, "middle")
        place = f"translate({x:.1f} {y:.1f}) scale({scale:.3f}) rotate({self.plan.board.north:g})"
        return group(rose, transform=place)
