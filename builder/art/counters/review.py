"""What a proof-reader would say of the counters."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from builder.art import font
from builder.art.advice import advice
from builder.art.colour import colour, contrast
from builder.art.counters.backs import pools
from builder.art.counters.faces import CounterArt, counter_art
from builder.art.counters.painted import SIDE
from builder.art.counters.symbols import read_echelon, read_symbol
from builder.art.images import read_image
from builder.art.themes import theme_of
from builder.art.workshop import Workshop
from wargame.counters import Counter
from wargame.errors import InputError
from wargame.game import Game
from wargame.values import Source

LEAST_CONTRAST = 3.0
SMALLEST_POINTS = 3.0
POINTS_PER_MM = 72 / 25.4
SETTINGS = Source("game.toml")


class Remark(NamedTuple):
    message: str
    source: Source = SETTINGS
    column: str = ""
    error: bool = False
    """Whether it stops a build."""

    def __str__(self) -> str:
        row = f", row {self.source.row}" if self.source.row else ""
        return f"{self.source.file}{row}: {self.message}" if self.source.file else self.message


def review(game: Game, workshop: Workshop | None = None) -> list[Remark]:
    """Unknown symbols, colours and layouts, which are errors; poor contrast, tiny text and missing glyphs."""
    remarks = list(_colours(game))
    try:
        art = counter_art(game)
    except InputError as error:
        return [*remarks, Remark(str(error).removeprefix("game.toml: "), error=True)]
    if workshop:
        art.take_stock(workshop)
    settings_sound = not remarks
    remarks += _layout_values(game, art)
    for counter in game.counters.values():
        errors = list(_errors(art, counter))
        remarks += errors
        if settings_sound and not errors:
            for back in (False, True)[: 1 + bool(counter.back)]:
                remarks += _legibility(art, counter, back)
    if not any(remark.error for remark in remarks):
        remarks += _telling_backs(art)
    # A nation's colours are at fault once, not on each of its counters.
    return list(dict.fromkeys((*remarks, *_glyphs(game))))


def _colours(game: Game) -> Iterator[Remark]:
    given = [("[print.formations]", shade) for shade in game.printing.formations.values()]
    given += [(f"[sides.{side.id}]", side.colour) for side in game.sides.values()]
    for nation in game.nations.values():
        given += [
            (f"[nations.{nation.id}]", each) for each in (nation.colour, nation.ink, nation.symbol_colour)
        ]
    for where, shade in given:
        try:
            colour(shade or "#fff", where)
        except InputError as error:
            yield Remark(str(error), error=True)


def _layout_values(game: Game, art: CounterArt) -> Iterator[Remark]:
    faces = (counter.face(back) for counter in game.counters.values() for back in (False, True))
    known = {name for face in faces for name in face.values}
    for name in game.printing.layouts:
        for value in sorted(art.layouts[name].values - known):
            hint = advice(value, sorted(known))
            yield Remark(f"[print.layouts.{name}]: no counter has a value named '{value}'; {hint}")


def _errors(art: CounterArt, counter: Counter) -> Iterator[Remark]:
    def layout(name: str) -> None:
        if name not in art.layouts:
            raise InputError(f"unknown layout '{name}'; {advice(name, art.layouts)}")

    readers: dict[str, Callable[[str], object]] = {
        "symbol": read_symbol,
        "colour": colour,
        "layout": layout,
        "image": lambda name: read_image(art.game.file(name)),
    }
    cells: list[tuple[str, str, Callable[[str], object]]] = [("echelon", counter.echelon, read_echelon)]
    for column, read in readers.items():
        front, back = (getattr(counter.face(back), column) for back in (False, True))
        cells += [(column, front, read), (f"back {column}", back * (back != front), read)]
    for column, text, read in cells:
        try:
            if text:
                read(text)
        except InputError as error:
            yield Remark(f"{counter.id}: {error}", counter.source, column, error=True)


def _legibility(art: CounterArt, counter: Counter, back: bool) -> Iterator[Remark]:
    points = art.shrink * art.game.printing.counter_size / SIDE * POINTS_PER_MM
    for each in art.paint(counter, back).lettering:
        ratio = contrast(each.style.fill, each.behind)
        if ratio < LEAST_CONTRAST:
            face = counter.face(back)
            colours = (
                f"{each.style.fill} on {each.behind} is {ratio:.1f} to 1, under {LEAST_CONTRAST:.0f} to 1"
            )
            if face.nation and not face.colour:
                yield Remark(f"poor contrast for {face.nation}: {colours}", column=f"nations.{face.nation}")
            else:
                yield Remark(f"{counter.id}: poor contrast: {colours}", counter.source, "colour")
        if each.style.size * points < SMALLEST_POINTS:
            size = each.style.size * points
            message = f"{counter.id}: '{each.text}' fits only at {size:.1f} pt, too small to read; shorten it"
            yield Remark(message, counter.source, "label")


def _telling_backs(art: CounterArt) -> Iterator[Remark]:
    """A back that the designer wrote is printed as written, so they must hear if it gives a chit away."""
    for id_, pool in sorted(pools(art.game).items()):
        chit = art.game.counters[id_]
        in_a_cup = chit.kind == "chit" and pool.cups
        if in_a_cup and art.paint(chit, back=True).drawing.digest != art.hidden(chit).drawing.digest:
            message = (
                "on paper its back tells it from the others in its cup; clear it, or give them all the same"
            )
            yield Remark(f"{id_}: {message}", chit.source)


def _glyphs(game: Game) -> Iterator[Remark]:
    world = game.world
    texts = [(text, SETTINGS) for text in (game.title, game.subtitle, *game.credits)]
    texts += [
        (each.name, SETTINGS)
        for group in (game.nations, game.sides, game.scenarios, game.actions, world.boards, world.tracks)
        for each in group.values()
    ]
    texts += [(f"{phase.name} {phase.text}", SETTINGS) for phase in game.sequence.phases.values()]
    texts += [(f"{site.name} {site.note}", site.source) for site in world.sites.values()]
    texts += [(f"{kind.name} {kind.note}", kind.source) for kind in world.terrain.values()]
    texts += [(label.text, label.source) for label in world.labels]
    for chart in game.charts.values():
        cells = (
            chart.name,
            chart.note,
            *chart.columns,
            *chart.rows,
            *(cell for row in chart.cells for cell in row),
        )
        texts += [(cell, chart.source) for cell in cells]
    for counter in game.counters.values():
        for face in (counter.front, counter.face(True)):
            texts += [
                (text, counter.source) for text in (counter.name, face.label, *map(str, face.values.values()))
            ]
    fonts = theme_of(game).sheet.font
    for text, source in texts:
        if not text.isascii() and (lacking := fonts.missing(text)):
            listed = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in lacking[:5])
            remedy = f"put a font that has them in the game's folder '{font.OWN_FOLDER}'"
            yield Remark(
                f"no font has {listed}, so '{text.strip()}' prints with a box in its place; {remedy}", source
            )
