"""A save or a log: an opening position, then one step for each press of VASSAL's Step button."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from vassal_io import limits
from vassal_io.archive import Metadata, opened
from vassal_io.commands import Command, UseExtension, is_undo
from vassal_io.decoder import Decoder
from vassal_io.errors import FormatError
from vassal_io.passwords import marked, private_lines
from vassal_io.savedgame import BEGIN, END, unwrap
from vassal_io.sequence import unquote

_LOG = "LOG\t"
_QUOTED = re.compile(r"'+(?:$|LOG\t|[-+DM]/)")
_MOST_PASSWORDS = 1000


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    """Counts from 1."""
    commands: tuple[Command, ...]


@dataclass(frozen=True, slots=True)
class Log:
    """A save is a log with no steps."""

    source: str
    """The file, as errors name it."""
    metadata: Metadata
    opening: tuple[Command, ...]
    steps: tuple[Step, ...]
    checksum: int = field(default=0, compare=False)
    """Of the file's first bytes. VASSAL scrambles each file with a random key, so two recordings differ here."""

    @property
    def extensions(self) -> list[str]:
        return [command.name for command in self.opening if isinstance(command, UseExtension)]


def read_log(path: Path) -> Log:
    """Read a save or log of any VASSAL from 2.9 on, whatever the file is called."""
    with opened(path) as stream:
        return _read(stream, str(path))


def parse_log(data: bytes, source: str) -> Log:
    """Read a save or log that is already in memory, such as a module's set-up."""
    return _read(io.BytesIO(data), source)


def _read(stream: BinaryIO, source: str) -> Log:
    checksum = zlib.crc32(stream.read(1024))
    stream.seek(0)
    chunks, metadata = unwrap(stream, source)
    decoder = Decoder()
    opening: list[Command] = []
    steps: list[list[Command]] = []
    ended = in_step = False
    for text, outermost in _flattened(chunks, decoder, source):
        in_step = in_step and not outermost
        logged = text.startswith(_LOG)
        text = unquote(text.removeprefix(_LOG))
        if _QUOTED.match(text):
            # The engine would run these, so passing them over would let a move hide.
            raise FormatError(f"{source}: has commands in quotes, which VASSAL never writes")
        if text == "null":
            continue
        if logged and not in_step:
            in_step = True
            steps.append([])
            if len(steps) > limits.STEPS:
                raise FormatError(f"{source}: has more than the limit of {limits.STEPS:,} steps")
        if text.rstrip() == END:  # A file that was edited by hand ends its last line.
            ended, text = True, END
        if text in ("", BEGIN, END):
            continue
        try:
            (steps[-1] if in_step else opening).append(decoder.decode(text))
        except (ValueError, IndexError):
            where = f"step {len(steps)}" if in_step else "the opening position"
            # The cause may quote the command, and so a password.
            raise FormatError(f"{source}: {where} is cut off, damaged or nested too deeply") from None
    if not ended:
        raise FormatError(f"{source}: is cut off before the end of its opening position")
    if len(decoder.passwords) > _MOST_PASSWORDS:
        raise FormatError(f"{source}: has more than the limit of {_MOST_PASSWORDS:,} players")
    if sum(map(is_undo, steps)) > limits.UNDOS:
        raise FormatError(f"{source}: has more than the limit of {limits.UNDOS:,} undos")
    private = private_lines(decoder.passwords, [*opening, *chain.from_iterable(steps)])
    return Log(
        source,
        replace(metadata, version=metadata.version or decoder.module_version),
        marked([*decoder.refilled, *opening], private),
        tuple(Step(number, marked(step, private)) for number, step in enumerate(steps, 1)),
        checksum,
    )


def _flattened(chunks: Iterable[str], decoder: Decoder, source: str) -> Iterator[tuple[str, bool]]:
    """Each command, and whether it begins an outermost group.

    The backslashes before a separator count its depth, so no level need be unwrapped.
    """
    rest, outermost, count = "", True, 0
    for chunk in chunks:
        *parts, rest = decoder.without_empty_stacks(rest + chunk).split("\x1b")
        count += len(parts)
        if count + len(decoder.empty_stacks) > limits.COMMANDS:
            raise FormatError(f"{source}: has more than the limit of {limits.COMMANDS:,} commands")
        if len(rest) > limits.COMMAND_BYTES:
            most = limits.COMMAND_BYTES // limits.MEGABYTE
            raise FormatError(f"{source}: has a command longer than the limit of {most} MB")
        for part in parts:
            text = part.rstrip("\\")
            if len(part) - len(text) > limits.NESTING:
                raise FormatError(f"{source}: its commands are nested more than {limits.NESTING:,} deep")
            yield unquote(text), outermost
            outermost = len(text) == len(part)
    yield unquote(rest), outermost
