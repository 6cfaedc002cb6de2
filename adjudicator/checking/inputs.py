"""Reads whatever `hexjudge check` is given: logs, saves, folders of them, orders files, a match file."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from adjudicator.filenames import legible, log_names, written_game, written_path
from adjudicator.history.finding import Unread, is_otherwise_packed, logs_in
from adjudicator.logs.cards import PlayedCard, cards_played
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table.play import Play
from vassal_io.archive import is_zip, opened
from vassal_io.savedgame import looks_like_saved_game
from wargame import load_game
from wargame.errors import InputError
from wargame.game import Game
from wargame.text import read_text

if TYPE_CHECKING:
    from adjudicator.checking.match import Match
    from adjudicator.history.fairness import Tally

HISTORY_FAULTS = {"history.gap", "dice.rerolled"}
_FIRST_SETTING = re.compile(r"\s*(?:\[|[\w.-]+[ \t]*=)")


@dataclass
class Inputs:
    game: Game
    plays: list[Play]
    options: dict[str, str] = field(default_factory=dict)
    rulings: list[Ruling] = field(default_factory=list)
    """On the files themselves: the audit's."""
    dice: "list[Tally]" = field(default_factory=list)
    match: "Match | None" = None
    invisible: set[str] = field(default_factory=set)
    """The pieces that someone else's module takes out of sight, and does not merely turn face down."""
    missed_rolls: str = ""
    """Why someone else's module may have rolled more than was found."""
    cards: list[PlayedCard] = field(default_factory=list)


def read_inputs(
    paths: Sequence[Path], game: Game | str | PathLike[str] | None = None, module: Path | None = None
) -> Inputs:
    if not paths:
        raise InputError("name at least one log, save, orders file or match file")
    for path in paths:
        _require(path)
    if is_match(paths[0]):
        return _read_match(paths[0], paths[1:], game, module)
    if late := next(filter(is_match, paths), None):
        raise InputError(f"{late}: is a match file. Name it first, and only one.")
    loaded = game if isinstance(game, Game) else load_game(game) if game else None
    logs = [path for path in paths if is_vassals(path)]
    orders = [path for path in paths if path not in logs]
    if logs and orders and paths[-1] in logs:
        raise InputError(
            f"{orders[0]}: is not a VASSAL log. If it is an orders file, name it after the logs."
        )
    inputs = _read_logs(logs, loaded, module) if logs else None
    return _read_orders(orders, loaded, inputs) if orders or not inputs else inputs


def _require(path: Path) -> None:
    if not os.path.lexists(path) and os.path.lexists(f"{path}.txt"):
        raise InputError(
            f"{path}: no such file, but there is {path.name}.txt: your editor added .txt to the name."
        )


def is_vassals(path: Path) -> bool:
    """Whether it is a log or save, holds some, or looks meant to."""
    if path.is_dir():
        return True
    with opened(path) as stream:
        by_name = path.suffix.lower() in (".vlog", ".vsav", ".vmod") or is_otherwise_packed(path)
        return by_name or is_zip(stream) or looks_like_saved_game(stream)


def is_match(path: Path) -> bool:
    """By its name or, since editors add `.txt`, by its first line."""
    if path.suffix.lower() == ".toml":
        return True
    return not is_vassals(path) and bool(_FIRST_SETTING.match(re.sub("#.*", "", read_text(path))))


def _read_match(
    path: Path, more: Sequence[Path], game: Game | str | PathLike[str] | None, module: Path | None
) -> Inputs:
    from adjudicator.checking.match import check_names, read_match
    from adjudicator.history.continuity import of_an_unread_file
    from adjudicator.referee.rulesets import fault_codes

    match, folder = read_match(path), path.parent
    if not game and match.game:
        game = written_game(folder, match.game)
    logs = [*(written_path(folder, log) for log in match.logs), *more]
    # Orders that are named after the match file go on from its folder's logs.
    if not logs or (not match.logs and not any(map(is_vassals, more)) and logs_in(folder).logs):
        logs.insert(0, folder)
    if nested := [log for log in logs if os.path.lexists(log) and is_match(log)]:
        raise InputError(f"{path}: its logs cannot include another match file, {nested[0].name}")
    inputs = read_inputs(logs, game, module or (written_path(folder, match.module) if match.module else None))
    check_names(match, inputs.game, fault_codes(inputs.game) | HISTORY_FAULTS, path)
    inputs.options |= match.options
    if match.logs:
        inputs.rulings += map(of_an_unread_file, _unlisted(folder, logs, path.name))
    inputs.match = match
    return inputs


def _unlisted(folder: Path, listed: Sequence[Path], match: str) -> list[Unread]:
    """The newest log is easily left off a match file's list. Saves are not missed."""
    named = {path.resolve() for path in listed}
    logs = (log.path for log in logs_in(folder).logs if log.path.suffix.lower() != ".vsav")
    return [
        Unread(log, f"lies beside {legible(match)}, which does not list it.", deliberate=True)
        for log in logs
        if named.isdisjoint((log.resolve(), *log.resolve().parents))
    ]


def _read_orders(paths: Sequence[Path], game: Game | None, before: Inputs | None) -> Inputs:
    """Orders go on from the logs before them, which lets a player try a turn before making it."""
    from adjudicator.orders.face_down import secrets_of
    from adjudicator.orders.reader import Orders, read_orders

    orders = None
    if before:
        end = before.plays[-1].end()
        orders = Orders(tuple(before.plays), {}, end, secrets_of(end))
    plays = list(before.plays) if before else []
    names = log_names(paths)
    for path in paths:
        orders = read_orders(path, plays[-1].opening.game if plays else game, orders)
        folder = names[path].removesuffix(legible(path.name))
        plays += [replace(play, name=folder + play.name) for play in orders.plays]
    assert orders is not None
    return replace(before or Inputs(plays[0].opening.game, []), plays=plays, options=dict(orders.options))


def _read_logs(paths: Sequence[Path], game: Game | None, module_path: Path | None) -> Inputs:
    from adjudicator.history.audit import audit
    from adjudicator.history.fairness import missed_rolls, tabulate
    from adjudicator.history.sequence import read_history
    from adjudicator.logs import reader, stamp
    from adjudicator.logs.auditing import OwnModule

    module = None
    if game and module_path:
        from vassal_io.module import Module

        module = Module(module_path)
    history = read_history(paths, module.dice if module else None)
    first = history.chapters[0]
    if game and (game.binding or module_path) and not stamp.stamp_of(first):
        from adjudicator.foreign.plays import read_plays

        if module is None:
            raise InputError(f"{first.path}: is of someone else's module. Name that with --module.")
        plays, unread, invisible = read_plays(game, module, history)
        rulings = [*audit(history, module), *unread]
        dice, missed = tabulate(history, module.dice), missed_rolls(history, module)
        return Inputs(game, plays, {}, rulings, dice, invisible=invisible, missed_rolls=missed)

    game = game or stamp.find_game(first)
    own = OwnModule(game)
    plays, rulings = reader.read_plays(game, history), audit(history, own=own)
    if stale := next((play for play in plays if play.fingerprint not in ("", game.fingerprint)), None):
        message = f"{game.title}'s data has changed since this log's module was built. I go by today's data."
        rulings.append(Ruling(stale.name, 0, Verdict.NOTE, "history.data-changed", "", message))
    return Inputs(
        game,
        plays,
        {},
        rulings,
        tabulate(history, own.dice),
        cards=cards_played(game, history.chapters, plays),
    )
