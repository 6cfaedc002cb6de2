"""Anybody's module, read for what its logs need: maps, dice and turn trackers."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element

from vassal_io import limits
from vassal_io.archive import BUILD_FILES, Archive, is_zip, opened
from vassal_io.buildfile import children, descendants, kind
from vassal_io.dice import BUTTONS, DiceButton, dice_button
from vassal_io.errors import FormatError
from vassal_io.extensions import extend, extension_files
from vassal_io.grids import fill
from vassal_io.images import image_size
from vassal_io.maps import Atlas, Map
from vassal_io.position import Position
from vassal_io.randoms import Randoms
from vassal_io.savedgame import ENTRY
from vassal_io.sequence import split
from vassal_io.traits import whole_number
from vassal_io.xmltree import parse_xml

_LEVELS = ("CounterTurnLevel", "ListTurnLevel")


class Module:
    def __init__(self, path: Path, data: bytes | None = None) -> None:
        """Read the module at `path`, or the one in `data`, which `path` then only names."""
        self.path = path
        self._data = data
        self.extensions: list[Path] = []
        """Those that are loaded. `root`, `maps` and `archive` include what they add."""
        self.extension_faults: list[str] = []
        """Why each of the others is not. VASSAL, too, opens the module without them."""
        with self.archive() as archive:
            name = next((name for name in BUILD_FILES if name in archive.names), None)
            if name is None:
                what = "a log or save" if ENTRY in archive.names else "a zip file with no buildFile"
                raise FormatError(f"{path}: is {what}, not a VASSAL module")
            self.root = parse_xml(archive.read(name, limits.XML_BYTES), f"{path}: {name}")
            self.name = self.root.get("name", "")
            self.metadata = replace(
                archive.metadata(), module=self.name, version=self.root.get("version", "")
            )
        # VASSAL numbers maps and turn trackers as it builds them, so an extension's come last.
        self.components = list(self.root.iter())
        for file in extension_files(path) if data is None else ():
            self._extend(file)
        with self.archive() as archive:
            self.entries = archive.names
        # A map is whatever has boards, which covers hands, private maps and modules' own kinds.
        maps = (one for one in self.components if any(True for _ in children(one, "BoardPicker")))
        self.maps = tuple(Map(element, index, self.image_size) for index, element in enumerate(maps))

    def _extend(self, file: Path) -> None:
        try:
            added = extend(self.root, file)
        except FormatError as error:
            self.extension_faults.append(str(error))
            return
        if added is not None:
            self.extensions.append(file)
            self.components += dict.fromkeys(part for component in added for part in component.iter())
        if len(self.components) > limits.XML_ELEMENTS:
            raise FormatError(f"{file}: takes the module past {limits.XML_ELEMENTS:,} XML elements")

    @contextmanager
    def archive(self) -> Iterator[Archive]:
        """The module's files, and its extensions'."""
        stream: BinaryIO
        with (
            opened(self.path) if self._data is None else io.BytesIO(self._data) as stream,
            ExitStack() as more,
        ):
            if not is_zip(stream):
                raise FormatError(f"{self.path}: is not a VASSAL module: it is not a zip file")
            extensions = [Archive(more.enter_context(opened(file)), str(file)) for file in self.extensions]
            yield Archive(stream, str(self.path), extensions)

    def atlas(self, position: Position) -> Atlas:
        """The maps as one game has them laid out."""
        return Atlas(self.maps, position.boards)

    def image_entry(self, image: str) -> str | None:
        """Where in the archive an image is, if it is there."""
        names = (f"images/{image}", f"images/{image}.gif", image.lstrip("/"))
        return next((name for name in names if image and name in self.entries), None)

    def image_size(self, image: str) -> tuple[int, int] | None:
        entry = self.image_entry(image)
        if entry is None:
            return None
        with self.archive() as archive:
            return image_size(next(archive.chunks(entry, limits.ENTRY_BYTES), b""))

    @cached_property
    def sides(self) -> tuple[str, ...]:
        rosters = descendants(self.root, "PlayerRoster")
        return tuple(entry.text or "" for roster in rosters for entry in children(roster, "entry"))

    @cached_property
    def dice(self) -> dict[str, DiceButton]:
        """Its dice buttons, then its uses of `Random()`."""
        buttons = {button.name: button for button in map(dice_button, descendants(self.root, *BUTTONS))}
        return buttons | {name: die for name, die in self._randoms.dice.items() if name not in buttons}

    @property
    def hides_rolls(self) -> bool:
        """Whether it can roll in a way that a log does not show for sure: by `Random()` or its own Java code."""
        own_code = any("." in one.tag and not one.tag.startswith("VASSAL.") for one in self.components)
        shadowed = any(self.dice[name] is not die for name, die in self._randoms.dice.items())
        return own_code or shadowed or self._randoms.untraced

    @cached_property
    def _randoms(self) -> Randoms:
        return Randoms(self.components)

    @cached_property
    def trackers(self) -> dict[str, Element]:
        """Each turn tracker, by the id that logs give it."""
        trackers = (component for component in self.components if kind(component) == "TurnTracker")
        return {f"TurnTracker{index}": tracker for index, tracker in enumerate(trackers)}

    def turn(self, tracker: str, state: str) -> list[tuple[str, str]]:
        """The value and the caption of each level of a turn tracker, the outermost first."""
        holder = self.trackers.get(tracker)
        current, *states = split(state, "|")
        shown = []
        while holder is not None:
            levels, index = list(children(holder, *_LEVELS)), whole_number(current)
            if not 0 <= index < min(len(levels), len(states)):
                break
            holder = levels[index]
            value, current, *rest = [*split(states[index], ";"), ""]
            states = rest[2:]
            if kind(holder) == "ListTurnLevel":
                value = dict(enumerate(split(holder.get("list", ""), ","))).get(whole_number(value), "")
            shown.append((value, fill(holder.get("turnFormat", "$value$"), {"value": value}, value)))
        return shown
