"""Checks, draws and builds a game each time that its folder changes."""

import os
import traceback
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from watchfiles import Change, watch

from builder import kit
from builder.kit.shelf import PRIVATE
from builder.proof import proofread
from builder.watch.display import Display
from builder.watch.preview import Preview
from wargame.errors import InputError
from wargame.folder.faults import Fault, each_once
from wargame.folder.locate import locate
from wargame.game import Game
from wargame.values import Source

MOST_FAULTS = 200


class Watcher:
    def __init__(self, game: str, out: Path, report: Callable[[str], None]) -> None:
        self.folder, self.out, self.report = locate(game), out, report
        self.display = Display()
        self._folders: tuple[Path, ...] = (self.folder.resolve(),)
        self._written = {out.resolve() / PRIVATE}

    def run(self) -> None:
        """Until interrupted."""
        while True:
            watched, fresh = tuple(folder for folder in self._folders if folder.is_dir()), True
            if not watched:
                raise InputError(f"{self.folder}: the folder has gone.")
            # The first look comes once the watch is set, so that no save can fall between the two.
            names = map(_in_utf8, watched)
            for changes in watch(*names, watch_filter=self._matters, rust_timeout=200, yield_on_timeout=True):
                if changes or fresh:
                    self.refresh()
                fresh = False
                if tuple(folder for folder in self._folders if folder.is_dir()) != watched:
                    break

    def _matters(self, _: Change, name: str) -> bool:
        """Not our own output, nor an editor's locks and backups."""
        path = Path(os.fsdecode(name.encode()))
        inside = next((path.relative_to(f).parts for f in self._folders if path.is_relative_to(f)), ())
        if any(part.startswith((".", "~")) for part in inside) or path.name.endswith(("~", ".tmp", ".bak")):
            return False
        return not any(path.is_relative_to(ours) or path in ours.parents for ours in self._written)

    def refresh(self) -> None:
        started = monotonic()
        self.display.show(status="working")
        faults: list[Fault] = []
        try:
            found = proofread(self.folder)
            game, faults = found.game, each_once(found.faults)
            self._folders = game.folders if game else self._folders
            if game and not any(fault.severity == "error" for fault in faults):
                self.display.show(faults=_listed(faults))
                said = {fault.message for fault in found.faults}
                new = (text for text in self._build(game) if not any(text.endswith(old) for old in said))
                faults += [Fault(Source(), "", text, "warning") for text in new]
        except (InputError, OSError) as error:
            faults.append(Fault.of(error))
        except Exception as error:  # One save that trips us up should not stop the watching.
            self.report(traceback.format_exc())
            faults.append(Fault(Source(), "", f"Hexwright failed on this game: {error!r}"))
        failed = any(fault.severity == "error" for fault in faults)
        self.display.show(status="failed" if failed else "built", faults=_listed(faults))
        for fault in faults[:MOST_FAULTS]:
            self.report(f"{'warning: ' * (fault.severity == 'warning')}{fault}")
        self.report("Not built." if failed else f"Built in {monotonic() - started:.1f} s.")

    def _build(self, game: Game) -> tuple[str, ...]:
        """The page comes first, and the print kit and module while the designer looks at it."""
        links = {"index.html": "All files", "print-and-play.pdf": "Print kit", f"{game.id}.vmod": "Module"}
        self._written |= {self.out.resolve() / game.id / name for name in ("print", *links)}
        preview = Preview(game, self.out)
        address = preview.address()
        self.display.pictures = preview.files
        self.display.show(game=address)
        built = kit.build(game, self.out)
        self.display.kit = {f"kit/{path.relative_to(built.folder).as_posix()}": path for path in built.files}
        self.display.show(
            kit=[(links[p.name], name) for name, p in self.display.kit.items() if p.name in links]
        )
        return built.warnings


def _in_utf8(folder: Path) -> str:
    """As `watchfiles` takes and gives names, whatever the locale."""
    try:
        return os.fsencode(folder).decode()
    except UnicodeDecodeError:
        raise InputError(f"{folder}: its name is not Unicode, so it cannot be watched. Rename it.") from None


def _listed(faults: list[Fault]) -> list[dict[str, str]]:
    worst_first = sorted(faults, key=lambda fault: fault.severity == "warning")
    return [{"severity": fault.severity, "text": str(fault)} for fault in worst_first[:MOST_FAULTS]]
