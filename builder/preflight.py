"""What would stop or spoil a build, found before anything is rendered."""

import math
from collections.abc import Callable, Iterable, Iterator

from builder.art import render
from builder.art.counters import Remark
from builder.art.drawing import Drawing
from builder.art.tables import Tables
from builder.art.themes import theme_of
from builder.conventions import cards
from builder.conventions.windows import Windows, stable_name
from wargame.errors import InputError
from wargame.folder.faults import Fault
from wargame.game import Game
from wargame.text import read_text
from wargame.values import Source

RULES = "rules.md"


def module_faults(game: Game) -> Iterator[Remark]:
    windows = Windows(game.world)
    for id_, layout in windows.layouts.items():
        yield from _refused(
            f"boards.{id_}", render.pixels, Drawing(layout.width, layout.height, title=layout.board.name)
        )
    shown = [*windows.layouts, *(place.id for place in windows.beside)]
    cups = [place.id for place in game.world.not_hexes if place.kind == "cup"]
    for what, ids, more in (("window", shown, cards.windows(game)), ("deck", cups, cards.piles(game))):
        named = [*((id_, stable_name(id_)) for id_ in ids), *((f"cards: {name}", name) for name in more)]
        yield from _clashes(what, named)


def card_faults(game: Game) -> Iterator[Remark]:
    if game.cards:
        from builder.art.playingcards import review_cards

        yield from review_cards(game)


def print_faults(game: Game) -> Iterator[Remark]:
    from builder.paper import names
    from builder.paper.pages import check_size

    for id_, layout in Windows(game.world).layouts.items():
        scale = game.printing.hex_size / layout.scale
        yield from _refused(
            f"boards.{id_}", check_size, layout.board, layout.width * scale, layout.height * scale
        )
    files = [
        (id_, f"{names.of_board(game, id_)}{end}.pdf") for id_ in game.world.boards for end in names.MAPS
    ]
    files += [(id_, f"{names.of_setup(id_)}.pdf") for id_ in game.scenarios]
    yield from _clashes("file", files)


def rules_faults(game: Game) -> Iterator[Remark]:
    """The designer's own PDF, or else their rules.md."""
    if game.printing.rules_pdf:
        from builder.paper.binding import read_rules

        yield from _refused("print.rules_pdf", read_rules, game.file(game.printing.rules_pdf))
    elif game.folders and (path := game.file(RULES)).is_file():
        try:
            lines = read_text(path).split("\n")
        except InputError as error:
            fault = Fault.of(error)
            yield Remark(fault.message, fault.source, error=True)
            return
        for number, line in enumerate(lines, 1):
            if lacking := theme_of(game).sheet.font.missing(line):
                message = f"no font has {' '.join(lacking[:5])}, so a box prints in its place"
                yield Remark(message, Source(str(path), number))


def layout_faults(game: Game) -> Iterator[Remark]:
    """What shows only once the sheets are laid out, which takes a second or two. A build meets these itself."""
    from builder.art.counters.faces import counter_art
    from builder.paper.decks import deck_sheets
    from builder.paper.pages import home_paper
    from builder.paper.sheets import home_sheets
    from builder.paper.tiling import tile

    paper = home_paper(game)
    yield from _refused("print", home_sheets, counter_art(game), list(game.counters.values()), paper, "")
    for deck in game.decks.values():
        yield from _refused("print.card_size", deck_sheets, game, deck, paper)
    yield from _refused("print.overlap", tile, paper.width, paper.height, paper, game.printing.overlap)
    for id_ in game.world.boards:
        yield from _refused(f"boards.{id_}", _measure_sheet, game, id_)
    if not game.printing.rules_pdf and game.folders and (path := game.file(RULES)).is_file():
        from builder.paper.rulebook.book import read_rulebook

        outline, _ = read_rulebook(game, path, paper, Tables(0, 0).themed(theme_of(game).sheet))
        yield from (Remark(message, Source(str(path), line)) for line, message in outline.warnings)


def _measure_sheet(game: Game, board: str) -> None:
    """The terrain key, the charts and the credits make a map's sheet larger than its hexes."""
    from builder.art.map import BoardArt
    from builder.paper.pages import check_size

    art = BoardArt(game, board)
    width, height = (math.ceil(side * art.plan.zoom) for side in art.arrangement[:2])
    paper = [side * art.plan.zoom * art.mm_per_pixel for side in art.on_paper[:2]]
    try:
        render.pixels(Drawing(width, height, title=art.layout.board.name))
        check_size(art.layout.board, *paper)
    except InputError as error:
        raise InputError(
            f"{error}, or shorten the notes, charts and credits that are printed beside it"
        ) from None


def _refused(setting: str, check: Callable[..., object], *given: object) -> Iterator[Remark]:
    try:
        check(*given)
    except InputError as error:
        yield Remark(str(error), column=setting, error=True)


def _clashes(what: str, named: Iterable[tuple[str, str]]) -> Iterator[Remark]:
    """Capitals tell no two files apart on Windows or a Mac."""
    owners: dict[str, str] = {}
    told = set()
    for id_, name in named:
        other = owners.setdefault(name.casefold(), id_)
        if other != id_ and id_ not in told:
            told.add(id_)
            yield Remark(
                f"the ids '{other}' and '{id_}' would both name the {what} '{name}'; change one", error=True
            )
