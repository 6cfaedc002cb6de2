"""Proof-reading a game: the faults in its folder, and those that would show only when it is drawn."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike

from builder.art.counters import Remark, review
from builder.art.themes import load_theme
from builder.paper.dies import chosen_die
from builder.paper.pages import home_paper
from builder.preflight import card_faults, layout_faults, module_faults, print_faults, rules_faults
from wargame.errors import InputError
from wargame.folder.examine import Examination, examine, in_order
from wargame.folder.faults import Fault, did_you_mean, quoted
from wargame.folder.locate import SETTINGS
from wargame.game import Game
from wargame.values import Source

IN_SETTINGS = Source(SETTINGS)


def proofread(game: str | PathLike[str], *, laid_out: bool = False) -> Examination:
    """With `laid_out`, a game in which no error is found builds. A caller that builds next can do without."""
    found = examine(game)
    if found.game is None:
        return found
    sound = not any(fault.severity == "error" for fault in found.faults)
    # Counters and maps alike are drawn in the theme.
    seen = list(_tried(partial(load_theme, found.game), IN_SETTINGS, "print.theme"))
    sound = sound and not seen
    seen = seen or [*_faults(review(found.game), found.game), *_map(found.game, sound)]
    seen += _print(found.game)
    for step in (card_faults, rules_faults, module_faults, print_faults) if sound else ():
        seen += _faults(step(found.game), found.game)
    if laid_out and sound and not any(fault.severity == "error" for fault in seen):
        seen += _faults(layout_faults(found.game), found.game)
    placed = [
        fault._replace(source=found.source_of(fault.column)) if fault.source.file in ("", SETTINGS) else fault
        for fault in seen
    ]
    return found._replace(faults=in_order(found.faults + placed))


def _faults(remarks: Iterable[Remark], game: Game) -> Iterator[Fault]:
    for remark in remarks:
        id_ = remark.message.partition(": ")[0]
        subject = id_ if id_ in game.counters else ""
        yield Fault(
            remark.source, remark.column, remark.message, "error" if remark.error else "warning", subject
        )


def _map(game: Game, sound: bool) -> Iterator[Fault]:
    theme = load_theme(game)
    for terrain in game.world.terrain.values():
        yield from _tried(partial(theme.styles_of, terrain), terrain.source, "style")
    for label in game.world.labels:
        if label.style not in theme.lettering:
            hint = did_you_mean(label.style, theme.lettering)
            yield Fault(label.source, "style", f"There is no label style {quoted(label.style)}. {hint}")
    for board in game.world.boards.values() if sound else ():
        if board.artwork:
            yield from _tried(partial(_calibrate, game, board.id), IN_SETTINGS, f"boards.{board.id}.artwork")


def _calibrate(game: Game, board: str) -> None:
    from builder.art.map import BoardArt

    BoardArt(game, board)


def _print(game: Game) -> Iterator[Fault]:
    yield from _tried(partial(home_paper, game), IN_SETTINGS, "print.paper")
    if game.printing.die:
        yield from _tried(partial(chosen_die, game.printing), IN_SETTINGS, "print.die")


def _tried(step: Callable[[], object], source: Source, column: str) -> Iterator[Fault]:
    try:
        step()
    except InputError as error:
        yield Fault(source, column, str(error).removeprefix(f"{source.file}, row {source.row}: "))
