"""What the cards beside a map say: the terrain key, the combat results and the sequence of play."""

from collections.abc import Mapping

from builder.art.charts import combat_effects, tint
from builder.art.colour import ink_on, mix
from builder.art.map import swatches
from builder.art.map.borders import zone_line
from builder.art.map.cards import STAND_IN, Entry, ListCard
from builder.art.map.field import FieldArt
from builder.art.map.packing import Size
from builder.art.map.plan import Plan
from builder.art.map.sites import value_tag
from builder.art.map.symbols import disc
from builder.art.svg import Markup, moved, rect
from builder.art.themes import Style
from wargame.game import Game
from wargame.rules import Result
from wargame.terrain import PROHIBITED, Terrain
from wargame.values import spell

_SWATCH = 0.74


def terrain_key(field: FieldArt) -> ListCard | None:
    """The terrain that is on this board, and every other mark that needs a word."""
    plan = field.plan
    pointy = plan.grid is not None and plan.grid.orientation == "pointy"
    shown = _shown(plan)
    classes = _classes(shown)
    common = [terrain for terrain in shown if terrain.id in plan.common_ground]

    def picture(styles: tuple[Style, ...], more: Markup = ()) -> Markup:
        return moved(swatches.sample(styles, plan.theme, pointy) + more, 0, 0, _SWATCH)

    entries = [
        Entry(
            picture(plan.styles[terrain.id]),
            terrain.name + " †" * terrain.reconstructed,
            (effects(terrain, classes, plan.game.rules.movement.points), terrain.note),
        )
        for terrain in shown
        if terrain not in common
    ]
    if field.borders.frontiers:
        entries.append(Entry(picture((plan.theme.styles["border"],)), "Border"))
    entries += [
        Entry(picture((), zone_line(swatches.divide(pointy), zone)), zone.name)
        for zone in field.borders.zones
    ]
    for index, name in enumerate(field.values):
        tag = moved(value_tag("#", 0, 0, index, plan.theme.sheet), 0, 0, 1.4)
        entries.append(Entry(picture((), tag), name[:1].upper() + name[1:]))
    notes = [f"Costs: {' / '.join(class_ or 'others' for class_ in classes)}."] * any(
        " / " in "".join(entry.details[:1]) for entry in entries
    )
    notes += [f"All land areas are {' and '.join(t.name for t in common)}."] * bool(common)
    notes += [f"† Effects are {STAND_IN}."] * any(terrain.reconstructed for terrain in shown)
    across, along = swatches.SIZE * _SWATCH, 2 * swatches.REACH * _SWATCH
    size = Size(across, along) if pointy else Size(along, across)
    return (
        ListCard("Terrain key", entries, size, plan.theme.sheet, " ".join(notes))
        if len(entries) > 1
        else None
    )


def _classes(shown: list[Terrain]) -> list[str]:
    """The movement classes with costs of their own, and "" if the rest pay otherwise than all of them."""
    named = list(dict.fromkeys(class_ for terrain in shown for class_ in terrain.costs if class_))
    rest, *others = ([terrain.cost(class_) for terrain in shown] for class_ in ("", *named))
    return named + [""] * (rest not in others and any(cost is not None for cost in rest))


def _shown(plan: Plan) -> list[Terrain]:
    world = plan.world
    used = {name for place in plan.places for name in world.site(place).terrain}
    used |= {route.terrain for route in world.routes if any(place in plan.centres for place in route.places)}
    used |= {
        name
        for ids, side in world.hexsides.items()
        if world.places[ids[0]] in plan.centres
        for name in side.terrain
    }
    return [terrain for terrain in world.terrain.values() if terrain.id in used]


def effects(terrain: Terrain, classes: list[str], points: str) -> str:
    """`2 MP · 1 left`, with a cost for each class where they differ."""
    costs = [terrain.cost(class_) for class_ in classes or [""]]
    texts = ["–" if cost is None else "P" if cost == PROHIBITED else spell(cost) for cost in costs]
    parts = []
    if set(texts) == {"P"}:
        parts.append("Prohibited")
    elif set(texts) != {"–"}:
        shown = " / ".join(texts) if len(set(texts)) > 1 else texts[0]
        parts.append(f"{'+' * (terrain.kind == 'hexside')}{shown} {points}")
    text = ", ".join((*parts, *combat_effects(terrain)))
    return text[:1].upper() + text[1:]


def result_codes(game: Game) -> Mapping[str, Result]:
    return game.rules.combat.results if game.rules.combat else {}


def results(plan: Plan) -> ListCard | None:
    """What the codes in this board's charts stand for."""
    sheet = plan.theme.sheet
    cells = {cell for id_ in plan.board.charts for row in plan.game.charts[id_].cells for cell in row}
    entries = []
    for code, result in result_codes(plan.game).items():
        if code in cells and result.name and result.name != code:
            style = sheet.type(20, "bold", sheet.ink).fitted(code, 44)
            fill = mix(sheet.stripe, tint(result, sheet.charts) or sheet.stripe, sheet.tint)
            tag = rect(-25, -14, 50, 28, fill, rx=4) + style.text(code, 0, style.cap_height / 2, "middle")
            entries.append(Entry(tag, result.name))
    return ListCard("Result codes", entries, Size(50, 28), sheet) if entries else None


def neighbours(plan: Plan) -> ListCard | None:
    """Which areas join, since a glance at their outlines may not tell."""
    world = plan.world
    joins = {place: sorted(map(world.title, world.neighbours(place))) for place in plan.areas}
    entries = [
        Entry((), world.title(place), (", ".join(others),)) for place, others in joins.items() if others
    ]
    return ListCard("Adjacent areas", sorted(entries), Size(0, 24), plan.theme.sheet) if entries else None


def sequence(plan: Plan) -> ListCard | None:
    game, sheet = plan.game, plan.theme.sheet
    entries = []
    for number, phase in enumerate(game.sequence.phases.values(), 1):
        own = game.sides[phase.side].colour if phase.side else ""
        fill = plan.tinted(own, sheet.card) if own else sheet.heading
        tag = disc(15, fill) + sheet.type(19, "bold", ink_on(fill)).text(str(number), 0, 6.5, "middle")
        entries.append(Entry(tag, phase.name))
    return ListCard("Sequence of play", entries, Size(30, 30), sheet) if len(entries) > 1 else None
