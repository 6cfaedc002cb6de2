"""The steps of a build, in the order that keeps every core busy."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from builder.art.boards import Boards
from builder.art.counters import Remark, review
from builder.art.pictures import Pictures
from builder.art.workshop import Workshop
from builder.kit.output import Output
from builder.preflight import card_faults, module_faults, print_faults
from builder.web.pyodide import Pyodide
from wargame.errors import InputError
from wargame.game import Game
from wargame.select import counter_words, picks_counter, words

if TYPE_CHECKING:
    from builder.paper.kit import PrintKit
    from builder.paper.press.inks import Inks

Part = Literal["", "module", "print", "referee"]
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Built:
    folder: Path
    files: tuple[Path, ...]
    warnings: tuple[str, ...]


def build(
    game: Game,
    out: Path,
    *,
    only: Part = "",
    inks: "Inks | None" = None,
    python: Pyodide | None = None,
    progress: Progress = lambda step: None,
) -> Built:
    """Write `out/<game>`. Nothing there changes until every file has been made.

    With `inks` the kit has files for that press too. `python` is where the referee's page gets Pyodide.
    """
    with closing(Output(out, game.id)) as output:
        parts, warnings = make(
            game, output.cache, only, inks, python or Pyodide(), progress, output.write_ahead
        )
        return Built(output.folder, output.publish(parts), tuple(warnings))


def make(
    game: Game,
    cache: Path,
    only: Part,
    inks: "Inks | None",
    python: Pyodide,
    progress: Progress,
    write_ahead: Callable[[str, bytes], None] | None = None,
) -> tuple[dict[str, dict[str, bytes]], list[str]]:
    """Each part's files, and the warnings."""
    for_vassal, for_print, for_browser = (only in ("", part) for part in ("module", "print", "referee"))
    if for_vassal:
        _accepted(module_faults(game))
    if for_print:
        _accepted(print_faults(game))
    parts: dict[str, dict[str, bytes]] = {}
    with closing(Workshop(cache)) as workshop:
        warnings = _accepted([*review(game, workshop), *card_faults(game)])
        boards = Boards(game, workshop)
        pictures = Pictures(game, boards)
        kit = _print_kit(game, boards) if for_print else None
        if kit:
            kit.start_counters()
        if for_vassal:
            pictures.start_faces()
        if kit:
            kit.start_rules()
        for board in game.world.boards.values():
            progress(f"Drawing {board.name}")
            if for_vassal:
                boards.on_screen(board.id)
            if kit:
                kit.add_board(board)
        if kit:
            progress("Laying out the counter sheets and cards")
            kit.add_counters()
            kit.add_decks()
            kit.add_aids()
            kit.add_rules()
            kit.add_book()
            warnings += kit.warnings
        designer = None
        if for_vassal:
            from builder.module import start_module
            from builder.module.pieces import Designer

            progress("Writing the module")
            # Jobs start in order, so its pictures are all under way by the time that it waits for them.
            module = workshop.start(start_module(designer := Designer(game, pictures)))
        if for_browser:
            from builder.web import referee
            from builder.web.art import PageArt

            progress("Packing the referee")
            packing = workshop.start(referee.start_page(PageArt(game, boards), python, designer))
        if kit:
            progress("Binding the PDFs")
            if for_vassal and write_ahead:
                workshop.start(lambda: write_ahead(f"{game.id}.vmod", module.result()))
            parts["print"] = kit.files()
            # By now the faces' outlines are drawn, which a module alone has no need of.
            kit.art.keep_stock()
        parcel = None
        if kit and inks:
            from builder.paper.press.parcel import Parcel

            progress("Making the files for the press")
            parcel = Parcel(kit, inks)
            # Part of the print kit, so that a later build leaves no outdated file to be sent by mistake.
            parts["print"] |= parcel.files()
            warnings += parcel.warnings
        if for_vassal:
            parts["module"] = {f"{game.id}.vmod": module.result()}
        if for_browser:
            parts["referee"] = {referee.NAME: packing.result()}
    warnings += boards.warnings
    if kit:
        from builder.kit.index import index_page

        made = {name: data for part in parts.values() for name, data in part.items()}
        page = index_page(kit, parcel, made, warnings)
        parts["print"]["index.html"] = page.encode()
    if not only:
        workshop.tidy()
    return dict(sorted(parts.items())), warnings


def build_errata(game: Game, out: Path, selector: str) -> Built:
    """Write a sheet of the counters that a selector picks, and nothing else."""
    warnings = _accepted(review(game))
    printed = [counter for counter in game.counters.values() if counter.kind != "choice"]
    known = {word for counter in printed for word in counter_words(game, counter)}
    for word in words(selector):
        if word not in known:
            from wargame.folder.faults import did_you_mean

            raise InputError(
                f"--errata: no counter is, or has, '{word}'. {did_you_mean(word, sorted(known))}".strip()
            )
    chosen = [counter for counter in printed if picks_counter(game, selector, counter)]
    if not chosen:
        raise InputError(f"--errata: no counter is all of '{selector}'; part several counters with commas")
    output = Output(out, game.id)
    with closing(Workshop()) as workshop:
        kit = _print_kit(game, Boards(game, workshop))
        kit.add_errata(chosen)
        return Built(output.folder, output.publish({"errata": kit.files()}), tuple(warnings))


def _accepted(found: Iterable[Remark]) -> list[str]:
    remarks = list(found)
    if errors := [str(remark) for remark in remarks if remark.error]:
        raise InputError("\n".join(errors))
    return [str(remark) for remark in remarks]


def _print_kit(game: Game, boards: Boards) -> "PrintKit":
    from builder.paper.kit import PrintKit

    return PrintKit(game, boards)
