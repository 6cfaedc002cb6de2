"""Checks, draws and builds a game each time that its folder changes."""

import traceback
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from builder import kit
from builder.proof import proofread
from builder.watch.changes import stamps, wait_for_change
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
        # By their full names, since the working directory goes along with a folder that is moved away.
        self.folder, self.out, self.report = locate(game).absolute(), out.absolute(), report
        self.display = Display()
        self._folders: tuple[Path, ...] = (self.folder,)
        self._written: set[Path] = set()

    def run(self) -> None:
        """Until interrupted."""
        while True:
            # Taken first, so that no save can fall between reading and watching.
            seen = {folder: stamps(folder, self._written) for folder in self._folders}
            self.refresh()
            found_since = {
                folder: stamps(folder, self._written) for folder in self._folders if folder not in seen
            }
            wait_for_change(seen | found_since, self._written)

    def refresh(self) -> None:
        started = monotonic()
        self.display.show(status="working")
        faults: list[Fault] = []
        try:
            found = proofread(self.folder)
            game, faults = found.game, each_once(found.faults)
            self._folders = (self.folder, *game.folders[1:]) if game else self._folders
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
        links["referee.html"] = "Referee"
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


def _listed(faults: list[Fault]) -> list[dict[str, str]]:
    worst_first = sorted(faults, key=lambda fault: fault.severity == "warning")
    return [{"severity": fault.severity, "text": str(fault)} for fault in worst_first[:MOST_FAULTS]]
