"""What would stop a build, found before anything is drawn: boards that are too large, and names that clash."""

from collections.abc import Callable, Iterable, Iterator

from builder.art import render
from builder.art.counters import Remark
from builder.art.drawing import Drawing
from builder.conventions.windows import Windows, stable_name
from builder.paper import names
from builder.paper.pages import check_size
from wargame.errors import InputError
from wargame.game import Game


def module_faults(game: Game) -> Iterator[Remark]:
    windows = Windows(game.world)
    for id_, layout in windows.layouts.items():
        yield from _refused(id_, render.pixels, Drawing(layout.width, layout.height, title=layout.board.name))
    shown = [*windows.layouts, *(place.id for place in windows.beside)]
    cups = [place.id for place in game.world.places.values() if place.kind == "cup"]
    for what, ids in (("window", shown), ("deck", cups)):
        yield from _clashes(what, ((id_, stable_name(id_)) for id_ in ids))


def print_faults(game: Game) -> Iterator[Remark]:
    for id_, layout in Windows(game.world).layouts.items():
        scale = game.printing.hex_size / layout.scale
        yield from _refused(id_, check_size, layout.board, layout.width * scale, layout.height * scale)
    files = [
        (id_, f"{names.of_board(game, id_)}{end}.pdf") for id_ in game.world.boards for end in names.MAPS
    ]
    files += [(id_, f"{names.of_card(id_)}.pdf") for id_ in game.scenarios]
    yield from _clashes("file", files)


def _refused(board: str, check: Callable[..., object], *given: object) -> Iterator[Remark]:
    try:
        check(*given)
    except InputError as error:
        yield Remark(str(error), column=f"boards.{board}", error=True)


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
