"""The paper wraps for a box's lid and base."""

from collections.abc import Iterator, Sequence

from builder.art.boards import Boards
from builder.art.colour import mix
from builder.art.counters.faces import counter_art
from builder.art.drawing import Drawing
from builder.art.svg import Markup, joined, path, rect, stroke
from builder.paper.cover import parade
from builder.paper.coverart import front
from builder.paper.pages import MARK, PRESS_BLEED, Area, Page, Underlay, crop_marks, line
from wargame.errors import InputError

TURN_IN = 15
"""What folds over the rim, to the inside."""
CLEARANCE = 4
"""How much narrower the base is than the lid."""
SLUG = 12
SMALLEST, LARGEST = (60, 60, 15), (600, 600, 200)


def box_wraps(boards: Boards, contents: Sequence[str]) -> list[Page]:
    width, height, depth = size = boards.game.printing.box
    if not all(least <= side <= most for least, side, most in zip(SMALLEST, size, LARGEST, strict=True)):
        limits = (" × ".join(map(str, each)) for each in (SMALLEST, LARGEST))
        raise InputError("game.toml: [print] box must be from {} mm to {} mm".format(*limits))
    corner = SLUG + TURN_IN + depth
    lid = Area(corner, corner, width, height)
    base = lid._replace(width=width - CLEARANCE, height=height - CLEARANCE)
    sides = " against ".join(side.name for side in boards.game.sides.values())
    caption = sides if len(boards.game.sides) == 2 else f"A game for {len(boards.game.sides)} sides"
    # The picture runs a little way round each edge, since no wrap is glued on quite true.
    top = front(boards, lid, lid.grown(PRESS_BLEED), caption)
    return [_wrap(boards, lid, "lid", *top), _wrap(boards, base, "base", *_back(boards, base, contents))]


def _wrap(boards: Boards, panel: Area, name: str, face: Markup, under: Underlay | None) -> Page:
    game, inks, depth = boards.game, boards.theme.sheet, boards.game.printing.box[2]
    trim = panel.grown(depth + TURN_IN)
    hole = under.window.grown(-0.2).outline if under else ""
    ground = path(trim.grown(PRESS_BLEED).outline + hole, inks.surround, fill_rule="evenodd")
    folds = "".join(_fold_marks(trim, panel.grown(reach)) for reach in (0, depth))
    slug = f"{game.title} · box {name} · {panel.width:g} × {panel.height:g} × {depth:g} mm · dashes mark the folds"
    marks = crop_marks(trim, PRESS_BLEED + 1, 5) + path(folds, **MARK, stroke_dasharray="1 .7")
    marks += inks.type(2.6).fitted(slug, trim.width - 8).text(slug, SLUG + 4, 2.8)
    layers = {
        "Ground": ground,
        "Face": face,
        "Sides": joined(_sides(boards, panel, depth, name == "lid")),
        "Marks": marks,
    }
    page = trim.grown(SLUG)
    return Page(Drawing(page.width, page.height, layers, f"Box {name}"), trim, PRESS_BLEED, under)


def _sides(boards: Boards, panel: Area, depth: float, lid: bool) -> Iterator[Markup]:
    """Each title is upright when the box lies lid up."""
    inks, text = boards.theme.sheet, boards.game.title.upper()
    x, y = panel.x + panel.width / 2, panel.y + panel.height / 2
    for angle, (right, down) in ((0, (0, 1)), (90, (-1, 0)), (180, (0, -1)), (270, (1, 0))):
        length, reach = (panel.height, panel.width) if right else (panel.width, panel.height)
        style = inks.title_type(depth * 0.42, "black", inks.title, spacing=depth / 80).fitted(
            text, length * 0.84
        )
        out = (reach + depth + style.cap_height * (1 if lid else -1)) / 2
        yield style.text(text, x + right * out, y + down * out, "middle", angle if lid else angle + 180)


def _back(boards: Boards, panel: Area, contents: Sequence[str]) -> tuple[Markup, Underlay]:
    """The title and the blurb, the whole map with counters under it, and what is in the box."""
    game, inks = boards.game, boards.theme.sheet
    unit = min(panel.width, panel.height * 0.76) / 100
    body = panel.grown(-7 * unit)
    title = inks.title_type(9 * unit, "black", inks.title, spacing=0.2 * unit).fitted(
        game.title.upper(), body.width
    )
    y = body.y + title.cap_height
    markup = title.text(game.title.upper(), body.x, y) + rect(
        body.x, y + 2.5 * unit, body.width, 0.4 * unit, inks.accent
    )
    y += 7 * unit
    blurb = (
        game.printing.blurb
        or ". ".join(
            text.rstrip(".")
            for text in (game.subtitle, next(iter(game.scenarios.values())).description)
            if text
        )
        + "."
    )
    if blurb != ".":
        style, lines = inks.type(3.2 * unit, fill=inks.title).boxed(blurb, body.width, 24 * unit, 1.35)
        markup += style.lines(lines, body.x, y + style.cap_height, leading=1.35)
        y += len(lines) * style.size * 1.35 + 2 * unit
    small = inks.type(1.8 * unit, fill=mix(inks.title, inks.surround, 0.25))
    small, credits = small.boxed(
        " ".join((*game.credits, f"Edition {game.edition}.")), body.width, 8 * unit, 1.25
    )
    bottom = body.bottom - (len(credits) - 1) * small.size * 1.25
    markup += small.lines(credits, body.x, bottom, leading=1.25)
    scenarios = [scenario.name for scenario in game.scenarios.values()]
    lists = {"In the box": contents, "Scenarios" if len(scenarios) > 1 else "Scenario": scenarios}
    listed = bottom - 9 * unit - min(max(map(len, lists.values())), 7) * 3.7 * unit
    for index, (heading, entries) in enumerate(lists.items()):
        left, room = body.x + index * body.width / 2, body.width / 2 - 3 * unit
        markup += inks.type(2.8 * unit, "bold", inks.accent, spacing=0.3 * unit).text(
            heading.upper(), left, listed
        )
        shown = entries if len(entries) <= 7 else [*entries[:6], f"and {len(entries) - 6} more"]
        for row, entry in enumerate(shown, 1):
            markup += (
                inks.type(2.8 * unit, fill=inks.title)
                .fitted(entry, room)
                .text(entry, left, listed + (row * 3.7 + 0.6) * unit)
            )
    sheet, size = boards.on_paper(next(iter(game.world.boards))), 8 * unit
    room = listed - y - size - 12 * unit
    scale = min(body.width / sheet.width, room / sheet.height)
    y += (room - sheet.height * scale) / 2
    window = Area(
        body.x + (body.width - sheet.width * scale) / 2, y, sheet.width * scale, sheet.height * scale
    )
    markup += rect(*window, **stroke(inks.accent, 0.25 * unit))
    markup += parade(counter_art(game), Area(body.x, window.bottom + 4 * unit, body.width, size))
    return markup, Underlay(sheet.files["pdf"], window.x, window.y, scale, window)


def _fold_marks(trim: Area, fold: Area) -> str:
    near, far = trim.grown(PRESS_BLEED + 1), trim.grown(PRESS_BLEED + 5)
    upright = (line(x, far.y, x, near.y) + line(x, near.bottom, x, far.bottom) for x in (fold.x, fold.right))
    level = (line(far.x, y, near.x, y) + line(near.right, y, far.right, y) for y in (fold.y, fold.bottom))
    return "".join((*upright, *level))
