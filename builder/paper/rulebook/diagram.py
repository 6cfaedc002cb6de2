"""How to read a counter: its faces, with a line to each thing printed on them."""

from collections.abc import Iterator
from typing import NamedTuple

from builder.art.counters.faces import CounterArt
from builder.art.counters.layouts import FIELD, Slot, filled
from builder.art.counters.pictograms import pictograms
from builder.art.counters.words import SETUP_VALUES, words_of
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, circle, path, stroke
from builder.art.tables import QUIET
from builder.paper.pages import line
from builder.paper.tabletop import lying
from wargame.counters import Counter

SIZE = 26.0
PITCH = 4.2
_NAMES = {"label": "Designation", "setup": "Set-up", "class": "Movement class"}
_BACKS = {
    "reduced": "Back: reduced",
    "used": "Back: used",
    "untried": "Back: untried",
    "other-side": "Back: the other side's",
}


class Callout(NamedTuple):
    text: str
    x: float
    y: float
    """In hundredths of the counter."""
    side: str


def counter_diagram(art: CounterArt, counter: Counter, width: float) -> Drawing:
    label = art.theme.sheet.type(2.9, "medium")
    callouts = list(_callouts(art, counter))
    sides = {side: [each for each in callouts if each.side == side] for side in ("left", "right", "below")}
    back = SIZE * 0.55 if counter.back or counter.kind == "chit" else 0
    room = (width - SIZE - back) / 2 - 7
    left, top = room + 5, 2.0
    markup = lying(art.paint(counter), left + SIZE / 2, top + SIZE / 2, SIZE)
    bottom = top + SIZE + 1
    for side, edge, way in (("left", left, -1), ("right", left + SIZE, 1)):
        y = -PITCH
        for each in sorted(sides[side], key=lambda callout: callout.y):
            x, level = left + each.x * SIZE / 100, top + each.y * SIZE / 100
            y = max(level, y + PITCH)
            style = label.fitted(each.text, room)
            markup += _leader([(x, level), (edge + way, level), (edge + way * 3.5, y)])
            markup += style.text(each.text, edge + way * 4.3, y + 1, "start" if way > 0 else "end")
            bottom = max(bottom, y + 2)
    below = sorted(sides["below"], key=lambda callout: callout.x)
    spans = [label.width(each.text) + 4 for each in below]
    shrink = min(1, (width - 2) / max(sum(spans), 1))
    start, y = max(1, left + (SIZE - sum(spans) * shrink) / 2), bottom + 3.5
    for each, span in zip(below, spans, strict=True):
        x, middle = left + each.x * SIZE / 100, start + span * shrink / 2
        markup += _leader([(x, top + each.y * SIZE / 100), (x, top + SIZE + 1), (middle, y)])
        markup += label.scaled(shrink).text(each.text, middle, y + 3, "middle")
        start, bottom = start + span * shrink, y + 4.5
    if back:
        x, caption = width - back / 2 - 1.5, _BACKS.get(counter.back_is, "Back") if counter.back else "Back"
        markup += lying(art.paint(counter, back=True), x, top + SIZE - back / 2, back)
        style = art.theme.sheet.type(2.6, fill=QUIET, italic=True).fitted(caption, back + 3)
        markup += style.text(caption, x, top + SIZE - back - 1.5, "middle")
    return Drawing(width, bottom, {"Diagram": markup})


def _leader(points: list[tuple[float, float]]) -> Markup:
    data = line(*points[0], *points[1]) + line(*points[1], *points[2])
    casing = path(data, **stroke("#fff", 0.5))
    return (
        casing + path(data, **stroke("#000", 0.18)) + circle(*points[0], 0.4, "#000", **stroke("#fff", 0.15))
    )


def _callouts(art: CounterArt, counter: Counter) -> Iterator[Callout]:
    face, painted = counter.front, art.paint(counter)
    if face.image and not face.layout:
        return
    layout = art.layout(counter, face)
    words = words_of(art.game, counter, face, layout, False)
    unnamed = [name for name in face.values if name not in SETUP_VALUES]
    printed = {(each.text, each.level): each.style for each in painted.lettering}
    for name, slot in layout.slots.items():
        if style := printed.get((filled(slot.text, words).strip(), slot.y)):
            text = slot.text.replace("{values}", "-".join(f"{{{value}}}" for value in unnamed[:3]))
            for index, value in enumerate(unnamed[3:6], 4):
                text = text.replace(f"{{value{index}}}", f"{{{value}}}")
            yield from _of_slot(slot, text, words, style, slot.when or name)
    if face.symbol and (box := layout.symbol).height:
        kind = "Type" if counter.kind in ("unit", "support") else "Symbol"
        if face.symbol in pictograms():
            yield Callout(kind, box.x + 4, box.y, "right")
            return
        width = min(box.width, box.height * 1.5)
        yield Callout(kind, box.x + width / 2 - 3, box.y + box.height * 0.36, "right")
        if counter.echelon:
            yield Callout("Size", box.x + 12, box.y - box.height / 2 - 6, "right")


def _of_slot(slot: Slot, text: str, words: dict[str, str], style: Type, otherwise: str) -> Iterator[Callout]:
    """A line to each value along the foot, and to the nearer end of any other lettering."""
    width = min(style.width(filled(text, words)), slot.width)
    left = slot.x - width * {"start": 0, "middle": 0.5, "end": 1}[slot.anchor]
    fields = [found for found in FIELD.finditer(text) if words.get(found[1])]
    if slot.y > 70 and fields:
        for found in fields:
            through = style.width(filled(text[: found.end()], words))
            x = left + min(width, through - style.width(words[found[1]]) / 2)
            yield Callout(_named(found[1]), x, min(97, slot.y + style.cap_height / 2 + 3), "below")
        return
    name = ", ".join(_named(found[1]) for found in fields) or _named(otherwise)
    if left + width / 2 <= 55:
        yield Callout(name, max(2.5, left - 3), slot.y, "left")
    else:
        yield Callout(name, min(97.5, left + width + 3), slot.y, "right")


def _named(field: str) -> str:
    return _NAMES.get(field.lower()) or field.replace("_", " ").replace("-", " ").capitalize()
