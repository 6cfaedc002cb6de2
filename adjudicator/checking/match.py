"""The match file: a game's players and logs, and what they have agreed."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from adjudicator.filenames import same_log
from adjudicator.referee.record import forgiven
from adjudicator.rulings import Ruling, Verdict
from wargame.errors import InputError
from wargame.folder.document import explain
from wargame.folder.faults import did_you_mean
from wargame.folder.settings import Converter
from wargame.game import Game
from wargame.text import read_text

FORMAT = 1
# Comments and the other kinds of string come first, so that a quotation mark in one starts nothing.
_TOKEN = re.compile(r"""\xa0|#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|'[^'\n]*'|("(?:[^"\\\n]|\\.)*+"?)""")
_BACKSLASH = re.compile(r"""\\([btnfr"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})?""")
_ESCAPED = str.maketrans({"\b": "/b", "\t": "/t", "\n": "/n", "\f": "/f", "\r": "/r"})


@dataclass(frozen=True, kw_only=True)
class HouseRule:
    code: str
    """A ruling code that is never a fault in this match."""
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Waiver:
    log: str
    step: int
    code: str = ""
    reason: str = ""

    def covers(self, ruling: Ruling) -> bool:
        return same_log(self.log, ruling.log) and self.step == ruling.step and self.code in ("", ruling.code)


@dataclass(frozen=True, kw_only=True)
class Match:
    format: int = FORMAT
    game: str = ""
    module: str = ""
    logs: tuple[str, ...] = ()
    players: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    house_rules: tuple[HouseRule, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    def applied(self, rulings: Sequence[Ruling]) -> Iterator[Ruling]:
        """The rulings, with those that the players have forgiven turned into notes."""
        unused = list(self.waivers)
        for ruling in rulings:
            waiver = next((waiver for waiver in self.waivers if waiver.covers(ruling)), None)
            house = next((rule for rule in self.house_rules if rule.code == ruling.code), None)
            agreed = waiver or house
            if ruling.verdict is not Verdict.ILLEGAL or agreed is None:
                yield ruling
                continue
            unused = [other for other in unused if other is not waiver]
            yield forgiven(
                ruling, ("waived" if waiver else "house rule") + f": {agreed.reason}" * bool(agreed.reason)
            )
        for waiver in unused:
            message = f"The match file waives a fault at step {waiver.step}, and I find none there."
            name = PureWindowsPath(waiver.log).name
            yield Ruling(name, waiver.step, Verdict.NOTE, "match.unused-waiver", "", message)


def read_match(path: Path) -> Match:
    table = _parsed(read_text(path), path)
    if "sequence" in table or "extends" in table:
        raise InputError(f"{path}: describes a game, and is no match file. Name its folder with --game.")
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise InputError(f"{path}: is of match format {table['format']}. Upgrade Hexwright to read it.")
    faults: list[str] = []
    match = Converter(lambda key, cause: faults.append(f"{'.'.join(map(str, key))}: {cause}")).convert(
        Match, _paths_as_typed(table), ()
    )
    if faults:
        raise InputError("\n".join(f"{path}: {fault}" for fault in faults))
    assert isinstance(match, Match)
    return match


def as_toml(match: Match) -> str:
    def rows(values: Mapping[str, object]) -> str:
        # JSON's strings, lists and whole numbers are TOML's too.
        quoted = partial(json.dumps, ensure_ascii=False)
        return "".join(
            f"{quoted(key)} = {quoted(value)}\n" for key, value in values.items() if value not in ("", ())
        )

    def table(heading: str, values: Mapping[str, object]) -> str:
        return f"\n{heading}\n{rows(values)}" if values else ""

    tables = [
        table("[players]", match.players),
        table("[options]", match.options),
        *(table("[[house_rules]]", asdict(rule)) for rule in match.house_rules),
        *(table("[[waivers]]", asdict(waiver)) for waiver in match.waivers),
    ]
    files = rows({"game": match.game, "module": match.module, "logs": match.logs})
    return f"format = {match.format}\n{files}{''.join(tables)}"


def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_TOKEN.sub(_as_meant, text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(explain(path, text, str(error))) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: a setting is nested too deeply or is too long.") from None


def _as_meant(token: re.Match[str]) -> str:
    """A backslash that is no escape of TOML's stands for itself, and a mail's no-break space is a space."""
    if token[1]:
        return _BACKSLASH.sub(lambda found: found[0] if found[1] else "\\\\", token[0])
    return " " if token[0] == "\u00a0" else token[0]


def _paths_as_typed(value: object, key: str = "") -> object:
    r"""TOML reads a tab in `"new\turn1.vlog"`, and no file's name has one."""
    if isinstance(value, dict) and key in ("", "waivers"):
        return {name: _paths_as_typed(inner, name) for name, inner in value.items()}
    if isinstance(value, list) and key in ("logs", "waivers"):
        return [_paths_as_typed(item, key) for item in value]
    is_path = key in ("game", "module", "logs", "log")
    return value.translate(_ESCAPED) if isinstance(value, str) and is_path else value


def check_names(match: Match, game: Game, codes: set[str], path: Path) -> None:
    """A misspelt option or house rule would otherwise be dropped in silence."""

    def require(word: str, known: Sequence[str], what: str) -> None:
        if word not in known:
            raise InputError(
                f"{path}: {game.title} has no {what} '{word}'. {did_you_mean(word, known)}".rstrip()
            )

    for side in match.players:
        require(side, list(game.sides), "side")
    for name, choice in match.options.items():
        require(name, list(game.options), "option")
        require(choice, game.options[name].choices, f"choice for {name} called")
    for rule in match.house_rules:
        require(rule.code, sorted(codes), "fault with the code")
