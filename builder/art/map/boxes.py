"""The boxes, cups and tracks."""

import re
from collections.abc import Iterable, Sequence

from builder.art.colour import BLACK, colour, ink_on, mix
from builder.art.map.paths import HEX
from builder.art.map.plan import Box, Plan
from builder.art.svg import Markup, joined, path, rect, stroke
from builder.art.themes.theme import Sheet
from builder.conventions import layout
from wargame.places import Place, Track

HEADING = layout.HEADING * HEX
PAD = 16
_CHIP = 31
_CAPTIONED = re.compile(r"(\d{1,4}) \((.+)\)")
_CAPTION = 26
_CUP = "M-30-30h52v6h6a14 14 0 0 1 0 28h-7a24 24 0 0 1-22 22h-6a24 24 0 0 1-23-24zM22-17v14h6a7 7 0 0 0 0-14z"


def plate(box: Box, sheet: Sheet, heading: str, aside: str = "", band: str = "", fill: str = "") -> Markup:
    """A panel with its heading on a band. `aside` is set small at the band's far end."""
    band = band or sheet.heading
    left, top, width = box.left, box.top, box.width
    markup = rect(left, top, width, box.height, fill or sheet.card) + rect(left, top, width, HEADING, band)
    heading = heading.upper()
    style = sheet.title_type(26, "semibold", ink_on(band), spacing=1.6).fitted(
        heading, (width - 2 * PAD) * (0.7 if aside else 1)
    )
    baseline = top + (HEADING + style.cap_height) / 2
    if sheet.frame == "engraved":
        rule = sheet.ink if ink_on(band) == BLACK else mix(band, sheet.card, 0.7)
        markup += rect(left, top + HEADING - 1.5, width, 1.5, sheet.ink) + rect(
            left, top + HEADING - 5, width, 0.7, rule
        )
        centred = style.width(heading) + 2 * (sheet.type(20).width(aside) + 2 * PAD) < width or not aside
        markup += style.text(
            heading, left + (width / 2 if centred else PAD), baseline - 1, "middle" if centred else "start"
        )
    else:
        markup += style.text(heading, left + PAD, baseline)
    if sheet.frame == "survey":
        markup += rect(left, top + HEADING - 3.5, width, 3.5, sheet.accent)
    if aside:
        room = max(30, width - 3 * PAD - style.width(heading))
        small, lines = sheet.type(20, "regular", ink_on(band), italic=True).boxed(
            aside, room, HEADING - 18, 1.05
        )
        first = top + (HEADING + small.cap_height - (len(lines) - 1) * 1.05 * small.size) / 2
        markup += small.lines(lines, box.right - PAD, first, "end", 1.05)
    return markup


def keyline(box: Box, sheet: Sheet) -> Markup:
    if sheet.frame == "engraved":
        outer = box.grown(4.5)
        heavy = rect(outer.left, outer.top, outer.width, outer.height, **stroke(sheet.ink, 2.4))
        return heavy + rect(box.left, box.top, box.width, box.height, **stroke(sheet.ink, 0.9))
    return rect(
        box.left, box.top, box.width, box.height, "none", **stroke(mix(sheet.surround, sheet.title, 0.6), 1.6)
    )


def captioned(labels: list[str]) -> tuple[list[str], list[str]]:
    """Where every space is written like `3 (16 Oct)`, the numbers and their captions; else the labels and none."""
    found = [match for label in labels if (match := _CAPTIONED.fullmatch(label))]
    if len(found) < len(labels):
        return labels, []
    return [match[1] for match in found], [match[2] for match in found]


class Boxes:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.sheet = plan, plan.theme.sheet

    def markup(self, items: Iterable[Place | Track]) -> Markup:
        """These, where the module has them."""
        plan, cells = self.plan, self.plan.layout.cells
        panel = plan.box(plan.layout.title)
        flush = any(abs(plan.box(cell).right - panel.right) < 1 for cell in cells.values())
        markup = []
        for item in items:
            if isinstance(item, Place):
                markup.append(self.box(item, plan.box(cells[item])))
                continue
            frame = plan.box(plan.layout.frames[item.id])
            if flush and 0 < panel.right - frame.right <= layout.GAP * HEX + 1:
                frame = frame._replace(right=panel.right)
            markup.append(
                self.track(item, frame, [plan.box(cells[space]) for space in item.spaces], item.across)
            )
        return joined(markup)

    def _colours(self, side: str) -> tuple[str, str]:
        own = self.plan.game.sides[side].colour if side else ""
        if not own:
            return self.sheet.heading, self.sheet.card
        return self.plan.tinted(own, self.sheet.card), self.plan.tinted(own, self.sheet.card, 0.1)

    def box(self, place: Place, box: Box) -> Markup:
        world, sheet = self.plan.world, self.sheet
        site = world.site(place)
        band, fill = self._colours(site.side)
        markup = plate(box, sheet, world.title(place), "", band, fill)
        x, y = box.centre[0], box.centre[1] + HEADING / 2
        if place.kind == "cup":
            faint = mix(fill, sheet.ink, 0.13)
            markup += path(
                _CUP, faint, fill_rule="evenodd", transform=f"translate({x - 4:.1f} {y - 8:.1f}) scale(1.3)"
            )
        joins = ", ".join(world.title(other) for other in world.neighbours(place))
        note = site.note or (joins and f"Joins {joins}")
        if note and box.height > HEADING + 30:
            style, lines = sheet.type(21, fill=sheet.muted, italic=True).boxed(
                note, box.width - 2 * PAD, (box.height - HEADING) * 0.5
            )
            markup += style.lines(lines, x, box.bottom - PAD - (len(lines) - 1) * 1.15 * style.size, "middle")
        return markup + keyline(box, sheet)

    def track(self, track: Track, frame: Box, cells: Sequence[Box], across: int) -> Markup:
        plan, sheet = self.plan, self.sheet
        band, fill = self._colours(track.side)
        turns = layout.turn_spaces(plan.world, track) if track.role == "turn" else {}
        chips = {
            space: plan.arrivals.turns[turn] for turn, space in turns.items() if turn in plan.arrivals.turns
        }
        aside = ". ".join(
            filter(
                None, (track.note.rstrip("." if chips else ""), f"+ {plan.arrivals.caption}" * bool(chips))
            )
        )
        markup = plate(frame, sheet, track.name, aside, band, band)
        if spare := -len(cells) % min(across, len(cells)):
            last = cells[-1]
            markup += rect(
                last.right, last.top, spare * last.width, last.height, mix(sheet.stripe, sheet.ink, 0.14)
            )
        labels, captions = captioned([plan.world.site(space).name for space in track.spaces])
        numbered = all(len(label) <= 4 and any(map(str.isdigit, label)) for label in labels)
        style = (
            sheet.type(54, "semibold", mix(sheet.ink, fill, 0.22))
            if numbered
            else sheet.type(25, "medium", sheet.ink)
        )
        width, foot = cells[0].width - 16, _CHIP * bool(chips) + _CAPTION * bool(captions)
        size = min(style.boxed(label, width, cells[0].height - 30 - foot)[0].size for label in labels)
        style = style._replace(size=size)
        small = sheet.type(22, "medium", sheet.muted)
        for caption in captions:
            small = small.fitted(caption, width)
        for index, (space, label, box) in enumerate(zip(track.spaces, labels, cells, strict=True)):
            tone = mix(fill, sheet.stripe, 0.9) if sum(divmod(index, across)) % 2 else fill
            markup += rect(
                box.left, box.top, box.width, box.height, tone, **stroke(mix(fill, sheet.ink, 0.4), 1.4)
            )
            lines = style.wrap(label, width + 0.1)
            x, y = box.centre
            baseline = y + (style.cap_height - (len(lines) - 1) * 1.15 * size - foot) / 2
            markup += style.lines(lines, x, baseline, "middle")
            if captions:
                markup += small.text(captions[index], x, baseline + _CAPTION, "middle")
            markup += self._chips(chips.get(space, []), box)
        return markup + keyline(frame, sheet)

    def _chips(self, chips: list[tuple[str, int]], box: Box) -> Markup:
        """Along the foot of a turn's space, a small counter for each nation that has pieces arriving."""
        markup: Markup = ()
        pitch = min(_CHIP + 12, (box.width - 6) / max(len(chips), 1))
        for index, (shade, count) in enumerate(chips):
            x, y = box.centre[0] + (index - (len(chips) - 1) / 2) * pitch, box.bottom - 7 - _CHIP / 2
            shade = colour(shade)
            markup += rect(
                x - pitch / 2 + 1.5, y - _CHIP / 2, pitch - 3, _CHIP, shade, rx=3, **stroke(self.sheet.ink, 1)
            )
            style = self.sheet.type(22, "bold", ink_on(shade)).fitted(f"+{count}", pitch - 8)
            markup += style.text(f"+{count}", x, y + style.cap_height / 2, "middle")
        return markup
