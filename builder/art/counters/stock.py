"""The faces that the last build painted, so that an edit to one counter repaints only that one."""

import marshal
from collections.abc import Mapping
from typing import Any

from builder.art.counters.painted import Painted
from builder.art.counters.slots import Lettered
from builder.art.font import Font
from builder.art.lettering import Type
from builder.art.svg import Stored
from builder.art.workshop import Workshop


class Stock:
    """A face from here is written out just as a fresh one is."""

    def __init__(self, workshop: Workshop, name: str, fonts: Mapping[str, Font]) -> None:
        self._workshop, self._name, self._fonts = workshop, name, list(fonts.values())
        kept = workshop.recall(name)
        self._kept: dict[str, Any] = marshal.loads(kept) if kept else {}
        self._wanted: dict[str, Painted] = {}
        self._lettering: dict[tuple[Any, ...], Lettered] = {}

    def find(self, description: str) -> Painted | None:
        if description in self._wanted or description not in self._kept:
            return self._wanted.get(description)
        background, stripe, forms, lettering = self._kept[description]
        painted = Painted(background, stripe, (Stored(forms),), tuple(map(self._lettered, lettering)))
        return self.add(description, painted)

    def add(self, description: str, painted: Painted) -> Painted:
        self._wanted[description] = painted
        return painted

    def keep(self) -> None:
        if self._wanted.keys() != self._kept.keys():
            faces = {name: self._kept.get(name) or self._plain(each) for name, each in self._wanted.items()}
            self._workshop.keep(self._name, marshal.dumps(faces))

    def _plain(self, painted: Painted) -> tuple[Any, ...]:
        lettering = [
            (text, (*style[:-1], self._fonts.index(style.font)), *rest)
            for _, text, style, *rest in painted.lettering
        ]
        return painted.background, painted.stripe, Stored.forms_of(painted.content), lettering

    def _lettered(self, plain: tuple[Any, ...]) -> Lettered:
        if plain not in self._lettering:
            text, style, *rest = plain
            self._lettering[plain] = Lettered(
                (), text, Type._make((*style[:-1], self._fonts[style[-1]])), *rest
            )
        return self._lettering[plain]
