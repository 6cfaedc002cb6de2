"""Sorts out what a player dropped on the page: logs, folders, zips, a match file, a module, a save, orders."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from adjudicator.checking.inputs import HISTORY_FAULTS, is_match, is_vassals
from adjudicator.checking.match import Match, check_names, read_match
from adjudicator.filenames import same_log, written_path
from adjudicator.history.finding import LogFile, Unread, find_logs, logs_in
from adjudicator.referee.rulesets import fault_codes
from vassal_io import limits
from vassal_io.archive import Archive, is_zip, opened
from vassal_io.extensions import extensions_folder
from wargame.errors import InputError
from wargame.game import Game

_NOT_MATCH_FILES = ("game.toml", "survey.toml")


@dataclass
class Dropped:
    logs: list[LogFile] = field(default_factory=list)
    steps: int = 0
    """In all of them. A save has none."""
    unread: list[Unread] = field(default_factory=list)
    orders: list[Path] = field(default_factory=list)
    match: Match | None = None
    module: Path | None = None
    """Someone else's, for a game that is bound to it."""

    def agreed(self, before: Match, names: dict[Path, str]) -> Match:
        """What was agreed before, with what the match file adds. `names` are those that the logs are kept under."""
        if self.match is None:
            return before
        waivers = (
            replace(
                one, log=next((name for path, name in names.items() if same_log(one.log, str(path))), one.log)
            )
            for one in self.match.waivers
        )
        return Match(
            players={**before.players, **self.match.players},
            options={**before.options, **self.match.options},
            house_rules=tuple(dict.fromkeys((*before.house_rules, *self.match.house_rules))),
            waivers=tuple(dict.fromkeys((*before.waivers, *waivers))),
        )


def sort_out(folder: Path, game: Game, scratch: Path) -> Dropped:
    """Raises what `hexjudge check` would, for a file that cannot be used."""
    dropped = Dropped(module=module_in(folder) if game.binding else None)
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    modules = [path for path in paths if path.suffix.lower() == ".vmod"]
    # A module alone is no log, and is refused as one unless the game needs it.
    if dropped.module or len(modules) < len(paths):
        paths = [path for path in paths if path not in (*modules, *map(extensions_folder, modules))]
    for path in paths:
        if path.is_file() and is_match(path):
            _take_match(dropped, path, game)
        elif not is_vassals(path):
            dropped.orders.append(path)
        else:
            _take_logs(dropped, _with_match_file(path, scratch) or path, game)
    return dropped


def module_in(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.rglob("*")) if path.suffix.lower() == ".vmod"), None)


def _take_match(dropped: Dropped, path: Path, game: Game) -> Match:
    if dropped.match:
        raise InputError(f"{path}: is a second match file. Drop only one.")
    dropped.match = read_match(path)
    check_names(dropped.match, game, fault_codes(game) | HISTORY_FAULTS, path)
    return dropped.match


def _take_logs(dropped: Dropped, path: Path, game: Game) -> None:
    """A match file in a folder says which of its logs count."""
    paths, unlisted = [path], []
    for file in filter(_is_named_as_match_file, sorted(path.iterdir()) if path.is_dir() else ()):
        if listed := _take_match(dropped, file, game).logs:
            paths = [written_path(path, log) for log in listed]
            unlisted = [log.path for log in logs_in(path).logs if log.path.suffix.lower() != ".vsav"]
            cause = f"lies beside {file.name}, which does not list it."
            dropped.unread += [
                Unread(log, cause, True) for log in unlisted if set(paths).isdisjoint((log, *log.parents))
            ]
        elif not logs_in(path).logs:
            return
    found = find_logs(paths)
    # Each is read now: among the kept logs, a file that is none would be passed over, and not refused.
    dropped.steps += sum(len(log.read().steps) for log in found.logs)
    dropped.logs += found.logs
    dropped.unread += found.unread


def _is_named_as_match_file(path: Path) -> bool:
    name = path.name.lower().removesuffix(".txt")
    return name.endswith(".toml") and not name.startswith(".") and name not in _NOT_MATCH_FILES


def _with_match_file(path: Path, scratch: Path) -> Path | None:
    """Unzips a zip that holds a match file, such as one that this page exported. Gives that file's folder."""
    if path.is_dir():
        return None
    with opened(path) as stream:
        if not is_zip(stream) or path.suffix.lower() != ".zip":
            return None
        archive = Archive(stream, str(path))
        inside = {
            name: Path(
                scratch, path.name, *(part for part in name.replace("\\", "/").split("/") if part.strip("."))
            )
            for name in sorted(archive.names)
            if not name.endswith("/")
        }
        file = next(filter(_is_named_as_match_file, inside.values()), None)
        if file is None:
            return None
        if sum(map(archive.size, inside)) > limits.ENTRY_BYTES:
            raise InputError(f"{path}: it unpacks to more than {limits.ENTRY_BYTES // limits.MEGABYTE} MB")
        for name, target in inside.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(archive.read(name))
        return file.parent
