"""What both commands share: safe printing, exit codes and errors without tracebacks."""

import atexit
import codecs
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from vassal_io.errors import FormatError
from wargame.errors import InputError

FAULTS_FOUND = 1
UNUSABLE_INPUT = 2

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STAND_INS = dict(zip("łŁøØđĐı×–—−·‘’“”\u2044", "lLoOdDix---.''\"\"/", strict=True)) | {"→": "->", "ß": "ss"}


def plain(text: str) -> str:
    """Spell out control characters, so that a name or a chat line cannot steer the terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """For a console that lacks a letter: Slupsk reads better than S\\u0142upsk."""
    from unicodedata import combining, normalize

    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    near = "".join(_STAND_INS.get(part, part) for part in normalize("NFKD", letter) if not combining(part))
    if "\u2044" in normalize("NFKD", letter) and error.object[error.start - 1 : error.start].isdigit():
        near = f" {near}"
    return near if near.isascii() else letter.encode("unicode_escape").decode(), error.start + 1


def say(text: str = "") -> None:
    """Print a result."""
    print(plain(text))


def progress(text: str) -> None:
    """Print progress or a warning, apart from the results."""
    print(plain(text), file=sys.stderr)


def application(package: str, commands: Sequence[str], summary: str, examples: str) -> typer.Typer:
    """A program made of `package.<command>.run` for each command. One with dots in it names its own package."""
    app = typer.Typer(
        help=summary,
        epilog=examples,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    asked = [path for path in commands if path.rpartition(".")[2] in sys.argv[1:2]]
    for path in asked or commands:
        home, _, name = path.rpartition(".")
        # `import` is a keyword, so its file has a trailing underscore.
        module = import_module(f"{home or package}.{name}{'_' * (name == 'import')}")
        app.command(name)(module.run)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"Hexwright {version('hexwright')}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Print the version."),
) -> None:
    pass


def launch(app: typer.Typer, program: str) -> None:
    """Run a program, turning unusable input into one message and exit status 2."""
    codecs.register_error("nearest", _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")
    # Being told to stop unwinds as Ctrl+C does, which clears drafts away.
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    # A run makes many objects and few cycles, so look for those seldom, and not at all on the way out.
    # Each saves 5 to 10% of the processor time of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # numpy's threads would spin for a tenth of a second, and no matrix here is large enough for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name=program)
    except (InputError, FormatError) as error:
        progress(f"{program}: {error}")
        sys.exit(UNUSABLE_INPUT)
    except BrokenPipeError:
        # The reader has gone; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        progress(f"{program}: {where}{error.strerror or error}")
        sys.exit(UNUSABLE_INPUT)
