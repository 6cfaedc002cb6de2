"""A picture as SVG elements in named layers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from builder.art import font
from builder.art.images import read_image
from builder.art.lettering import printable
from builder.art.svg import (
    Defs,
    File,
    Forms,
    Image,
    Markup,
    Stored,
    Title,
    group,
    joined,
    moved,
    number,
    written,
)

_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
}
_FONT = {"font-family": f"{font.NAME}, Fira Sans", "font-stretch": "condensed"}


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    layers: Mapping[str, Markup] = field(default_factory=dict)
    """By the name that Inkscape shows, lowest first."""
    title: str = ""
    defs: Markup = ()
    """What the layers `use` by id alone."""

    def svg(self, *, outlines: bool = False, mm_per_unit: float = 0) -> str:
        """The whole file. With `outlines` it needs no font; with `mm_per_unit` it opens at true size."""
        sides = (self.width, self.height)
        size = [f"{side * mm_per_unit:.3f}mm" if mm_per_unit else number(side) for side in sides]
        file = File(size=size)
        file.having(
            {"viewBox": " ".join(map(number, (0, 0, *sides))), **_NAMESPACES, **({} if outlines else _FONT)}
        )
        title, defs = Title(), Defs()
        title.text = printable(self.title)
        file.elements = [title, defs] if self.title else [defs]
        layers = joined(_layer(name, markup) for name, markup in self.layers.items() if markup)
        needed = {}
        for parent, elements in ((defs, self.defs), (file, layers)):
            for element in elements:
                needed.update(parent.add(element.outlined() if outlines else element).definitions())
        defs.elements += [needed[name] for name in sorted(needed) if needed[name]]
        return f"{file.tostring()}\n"

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal drawings. What they refer to needs no hashing, since its id stands for it."""
        parts = [written(markup) for markup in (*self.layers.values(), self.defs)]
        shape = f"{self.width} {self.height} {self.title} {list(self.layers)} {list(map(len, parts))}"
        return sha256("".join([shape, *parts]).encode(errors="replace")).digest()

    def placed(self, x: float, y: float, scale: float = 1) -> Markup:
        """This, inside another drawing."""
        return moved(joined(self.layers.values()), x, y, scale)

    def stored(self, outlines: bool = True) -> "StoredDrawing":
        """As plain data, for the cache. One that will only be rendered can do without `outlines`."""
        layers = {name: Stored.forms_of(markup, outlines) for name, markup in self.layers.items()}
        return self.width, self.height, layers, self.title

    @staticmethod
    def restored(stored: "StoredDrawing") -> "Drawing":
        width, height, layers, title = stored
        return Drawing(width, height, {name: (Stored(forms),) for name, forms in layers.items()}, title)


StoredDrawing = tuple[float, float, dict[str, Forms], str]


def _layer(name: str, markup: Markup) -> Markup:
    labels = {"inkscape:groupmode": "layer", "inkscape:label": printable(name)}
    return group(markup, id=f"layer-{re.sub('[^a-z0-9]+', '-', name.lower())}", **labels)


def image(file: Path, x: float, y: float, width: float, height: float, fit: str = "none") -> Markup:
    """A designer's picture, embedded. `fit` is SVG's `preserveAspectRatio`."""
    address = read_image(file).address
    element = Image(address, (number(x), number(y)), (number(width), number(height)))
    return element.having({"preserveAspectRatio": fit})
