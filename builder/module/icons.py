"""The module's own small pictures: toolbar icons, and the frames and marks drawn on pieces."""

from builder.art.drawing import Drawing
from builder.art.pictures import Pictures
from builder.art.svg import ROUND, Markup, circle, group, joined, moved, path, rect, stroke

INK = "#33383f"
PICKED, ATTACKING, DEFENDING, MOVED = "#ffc400", "#e0301e", "#7a1fa2", "#1f8a4c"

# Strokes on a square of 24.
_ICONS = {
    "next": "M5 5l7 7-7 7M13 5l7 7-7 7",
    "dice": "M6 3h12a3 3 0 0 1 3 3v12a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3z"
    "M8 8h.4M15.8 8h.4M11.8 12h.4M8 16h.4M15.8 16h.4",
    "outside": "M3 6h18v13H3zM3 7l9 7 9-7",
    "actions": "M6 22V3M6 4h13l-3 4.5 3 4.5H6",
    "correct": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "pieces": "M3 8h13v13H3zM8 8V3h13v13h-5",
    "cards": "M10 3h11v15H10zM7 6L2.5 7.5l4 14L14 19.5",
    "tray": "M3 13h5l2 3h4l2-3h5v8H3zM12 2v9M8 7l4 4 4-4",
    "board": "M7.5 4h9l5 8-5 8h-9l-5-8z",
    "charts": "M3 4h18v16H3zM3 9h18M3 14.5h18M9 4v16",
    "units": "M9 6h12M9 12h12M9 18h12M3.5 6h1M3.5 12h1M3.5 18h1",
    "notes": "M5 3h10l4 4v14H5zM9 11h6M9 16h6",
    "side": "M12 3a4 4 0 1 0 .01 0M4 21c0-9 16-9 16 0",
    "zoom-in": "M10 3a7 7 0 1 0 .01 0M15 15l6 6M7 10h6M10 7v6",
    "zoom-out": "M10 3a7 7 0 1 0 .01 0M15 15l6 6M7 10h6",
    "zoom": "M3 9V3h6M15 3h6v6M21 15v6h-6M9 21H3v-6",
    "overview": "M3 4h18v16H3zM3 12h9V4",
    "shown": "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
    "hidden": "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM4 20L20 4",
    "unmoved": "M3 12h11M10 8l4 4-4 4M17 4l5 5M22 4l-5 5",
    "camera": "M3 7h4l2-3h6l2 3h4v13H3zM12 9.5a3.5 3.5 0 1 0 .01 0",
}


def icon(pictures: Pictures, name: str) -> str:
    return _square(pictures, f"icon-{name}", 20, path(_ICONS[name], **stroke(INK, 2)))


def role_frames(pictures: Pictures) -> list[str]:
    """A frame for no role, and for a piece that is picked, attacking and defending."""
    side = pictures.counter_pixels + 12
    names = [""]
    for role, colour in (("picked", PICKED), ("attacking", ATTACKING), ("defending", DEFENDING)):
        dashes = None if role == "attacking" else f"{side / 9:.1f} {side / 18:.1f}"
        frame = rect(4, 4, side - 8, side - 8, rx=7, **stroke("#fff", 8))
        frame += rect(4, 4, side - 8, side - 8, rx=7, stroke_dasharray=dashes, **stroke(colour, 6))
        names.append(pictures.add(f"frame-{role}", Drawing(side, side, {"Frame": frame})).name)
    return names


def moved_mark(pictures: Pictures) -> str:
    side = round(pictures.counter_pixels * 0.28)
    disc = circle(12, 12, 11, MOVED, **stroke("#fff", 2))
    arrow = path("M6.5 12h11M13 7.5l4.5 4.5-4.5 4.5", **stroke("#fff", 2.4))
    return _square(pictures, "mark-moved", side, disc + arrow)


def crosshairs(pictures: Pictures) -> str:
    side = pictures.counter_pixels
    sight = "M12 4.5a7.5 7.5 0 1 0 .01 0M12 1.5v6M12 16.5v6M1.5 12h6M16.5 12h6"
    lines = joined(path(sight, **stroke(colour, width)) for colour, width in (("#fff", 3), (ATTACKING, 1.6)))
    return _square(pictures, "mark-target", side, lines)


def card_lock(pictures: Pictures, width: int, height: int) -> str:
    """Tells a card's holder that the others see only its back."""
    badge = circle(12, 12, 11, INK, **stroke("#fff", 1.5)) + rect(7.5, 11, 9, 7, "#fff", rx=1)
    badge += path("M9.3 11V8.7a2.7 2.7 0 0 1 5.4 0V11", **stroke("#fff", 1.6))
    return pictures.add(
        "mark-card", Drawing(width, height, {"Lock": moved(badge, width / 2 - 14, height - 30, 1.17)})
    ).name


def cup_lid(pictures: Pictures) -> str:
    """Covers whatever lies in a cup."""
    side = pictures.counter_pixels
    lid = rect(0, 0, 24, 24, "#5b5348", rx=0.8)
    cup = path("M6 7h10v7a4 4 0 0 1-4 4h-2a4 4 0 0 1-4-4zM16 9c4.5 0 4.5 5 0 5", **stroke("#efe6cf", 1.4))
    return _square(pictures, "mark-cup", side, lid + cup)


def padlock(pictures: Pictures) -> str:
    """Tells a player that the others cannot see this."""
    side = pictures.counter_pixels
    disc = circle(19.5, 4.5, 4.1, INK, **stroke("#fff", 0.6))
    lock = rect(17.6, 4, 3.8, 2.9, "#fff") + path("M18.3 4v-.7a1.2 1.2 0 0 1 2.4 0V4", **stroke("#fff", 0.6))
    return _square(pictures, "mark-secret", side, disc + lock)


def _square(pictures: Pictures, name: str, side: int, markup: Markup) -> str:
    """A picture drawn on a square of 24."""
    scaled = group(markup, transform=f"scale({side / 24:.4f})", **ROUND)
    return pictures.add(name, Drawing(side, side, {"Mark": scaled})).name
