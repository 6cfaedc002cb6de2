"""`hexwright build`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from builder.commands.completion import games
from builder.terminal import progress, say
from builder.tuning import tune_for_a_build
from wargame.errors import InputError

if TYPE_CHECKING:
    from builder.paper.press.inks import Inks
    from wargame.game import Game


MOST_WARNINGS = 12


class Only(StrEnum):
    module = "module"
    print = "print"
    referee = "referee"


class Duplex(StrEnum):
    long_edge = "long-edge"
    short_edge = "short-edge"
    fold = "fold"


def _text(metavar: str, help_: str) -> Any:
    return typer.Option(metavar=metavar, help=help_, show_default=False)


Offline = Annotated[
    bool, typer.Option("--offline", help="Put Pyodide into referee.html, which then needs no network.")
]
PyodideCopy = Annotated[
    str, _text("FILE|URL", "Pyodide's npm package, which implies --offline; or where you serve its files.")
]


def run(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A bundled game's name, or a game's folder.", autocompletion=games
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The build goes into DIR/<game>.")] = Path(
        "output"
    ),
    only: Annotated[
        Only | None, typer.Option(help="Build the module, the print kit or referee.html alone.")
    ] = None,
    paper: Annotated[str, _text("SIZE", "a4, letter, a3, tabloid, or a size such as 210x280mm.")] = "",
    sheet: Annotated[str, _text("SIZE", "The main map's sheet, such as 22x17in, 22x34in or a2.")] = "",
    theme: Annotated[str, _text("NAME", "colour, low-ink, 19th-century, 1940s, or your own file.")] = "",
    duplex: Annotated[Duplex | None, typer.Option(help="How counter backs meet their fronts.")] = None,
    back_offset: Annotated[
        str, _text("ACROSS,DOWN", "Move the backs, as calibration.pdf says: 1mm,-0.5mm.")
    ] = "",
    counter_size: Annotated[str, _text("LENGTH", "Such as 1/2in, 9/16in, 5/8in or 15mm.")] = "",
    hex_size: Annotated[str, _text("LENGTH", "From side to opposite side, such as 19mm.")] = "",
    die: Annotated[str, _text("NAME", "Also lay the counters out for this cutting die.")] = "",
    press: Annotated[
        bool, typer.Option("--press", help="Also write CMYK PDF/X files and 300 dpi PNGs, in press/.")
    ] = False,
    profile: Annotated[Path | None, _text("FILE", "The shop's ICC profile. Implies --press.")] = None,
    ink_limit: Annotated[
        int | None, _text("PERCENT", "The shop's limit on total ink. Implies --press.")
    ] = None,
    errata: Annotated[
        str, _text("COUNTERS", "Write only a sheet of these: ids, nations or tags, with commas.")
    ] = "",
    offline: Offline = False,
    pyodide: PyodideCopy = "",
) -> None:
    """Build a game's print kit, its VASSAL module, and a referee that runs in a browser.

    The print options override the [print] table of game.toml.

    \b
    Examples:
      hexwright build visegrad
      hexwright build my-game --paper letter --duplex fold
      hexwright build my-game --only module
      hexwright build my-game --offline --pyodide pyodide-314.0.8.tgz
      hexwright build my-game --press --profile shop.icc
      hexwright build visegrad --errata "ru-4-armored, lithuania"
    """
    tune_for_a_build()
    from builder import kit
    from builder.web.pyodide import chosen
    from wargame.folder.examine import load_with_faults

    words = {"paper": paper, "theme": theme, "duplex": duplex.value if duplex else "", "die": die}
    lengths = {"counter_size": counter_size, "hex_size": hex_size, "back_offset": back_offset}
    loaded, faults = load_with_faults(game)
    loaded = _overridden(loaded, words, lengths)
    if sheet:
        main = replace(next(iter(loaded.world.boards.values())), sheet=sheet)
        loaded = replace(loaded, world=replace(loaded.world, boards={**loaded.world.boards, main.id: main}))
    inks = None
    if press or profile or ink_limit is not None:
        if errata or only in (Only.module, Only.referee):
            raise InputError(f"--press cannot go with {'--errata' if errata else f'--only {only}'}")
        inks = _inks(loaded, profile, ink_limit)
    if errata:
        built = kit.build_errata(loaded, out, errata)
    else:
        part: kit.Part = only.value if only else ""
        built = kit.build(
            loaded, out, only=part, inks=inks, python=chosen(offline, pyodide), progress=progress
        )
    warnings = [*map(str, faults), *built.warnings]
    for warning in warnings[:MOST_WARNINGS]:
        progress(f"Warning: {warning}")
    if len(warnings) > MOST_WARNINGS:
        progress(f"There are {len(warnings) - MOST_WARNINGS:,} more; hexwright check lists them all.")
    say(f"Built {loaded.title}:")
    names = {
        f"{loaded.id}.vmod": "Module",
        "print-and-play.pdf": "Print",
        "referee.html": "Referee",
        "errata.pdf": "Errata",
        "index.html": "All files",
    }
    for path in built.files:
        if path.name in names:
            say(f"  {names[path.name]:10} {path}")
    if inks:
        say(f"  {'Press':10} {built.folder / 'press'}")


def _inks(game: "Game", profile: Path | None, limit: int | None) -> "Inks":
    from builder.paper.press.inks import Inks

    if not profile and game.printing.profile:
        profile = game.file(game.printing.profile)
    return Inks(profile, game.printing.ink_limit if limit is None else limit)


def _overridden(game: "Game", words: dict[str, str], lengths: dict[str, str]) -> "Game":
    from wargame.folder.cells import length, offset

    settings: dict[str, Any] = {name: text for name, text in words.items() if text}
    for name, text in lengths.items():
        try:
            if text and name == "back_offset":
                if text.count(",") != 1:
                    raise ValueError("give two lengths, across and down, such as 1mm,-0.5mm.")
                settings[name] = tuple(offset(part.strip()) for part in text.split(","))
            elif text:
                settings[name] = length(text)
        except ValueError as error:
            raise InputError(f"--{name.replace('_', '-')}: {error}") from error
    return replace(game, printing=replace(game.printing, **settings)) if settings else game
