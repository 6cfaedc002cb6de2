"""SVG elements, made with svgwrite.

An element is never changed once it is made, so one can stand in many drawings: a counter's face is built once for
the sheet, the cards and the module. It brings the glyphs and patterns that it refers to along with it.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from hashlib import blake2b
from html import escape
from itertools import chain
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

from builder.imports import put_off

# Its fetching of web fonts and its validator are four fifths of the time that it takes to load.
with put_off("urllib.request", "urlopen"), put_off("svgwrite.validator2", "get_validator"):
    from svgwrite import base, container, drawing, image, masking, shapes, text
    from svgwrite import path as paths
    from svgwrite import pattern as patterns

Value = str | float | None
Attributes = Mapping[str, Value]

ROUND: Attributes = {"stroke_linecap": "round", "stroke_linejoin": "round"}


@lru_cache(maxsize=8192)
def number(value: float) -> str:
    """A coordinate, to two decimals and no longer than it need be."""
    # Adding zero turns -0.0 into 0.0, which the cache takes it for.
    return f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


class Element(base.BaseElement):  # type: ignore[misc]
    """What we add to svgwrite's elements. Each answer is worked out once."""

    debug = False
    """svgwrite's validation would take longer than the drawing."""
    _parameter = SimpleNamespace(debug=False, profile="full", get_version=lambda: "1.1")
    """As its `Parameter`, without the validator."""
    refers_to: Mapping[str, "Element | None"] = {}
    """Definitions by id. None stands for one that the drawing must supply."""
    text = ""
    _written = ""
    _with_definitions: Mapping[str, "Element | None"] | None = None

    def __init__(self, *_shape: Any, **attributes: Any) -> None:
        # svgwrite's own constructors take the shape, and end here.
        self.attribs: dict[str, Any] = attributes
        self.elements: list[Element] = []

    def having(self, attributes: Attributes) -> "Markup":
        """Finish it. As in svgwrite, `fill_rule` stands for `fill-rule`."""
        for name, value in attributes.items():
            self.attribs[name.replace("_", "-")] = round(value, 3) if isinstance(value, float) else value
        return (self,)

    def tostring(self) -> str:
        """What svgwrite would write, but remembered. Its own writer goes through a shared element for every
        file that shows it, which doubles the time of a rebuild."""
        if not self._written:
            name = self.elementname
            given = _attributes(self.attribs)
            inside = written(self.elements) if self.elements else self.text and escape(self.text)
            self._written = f"<{name}{given}>{inside}</{name}>" if inside else f"<{name}{given}/>"
        return self._written

    def definitions(self) -> Mapping[str, "Element | None"]:
        return self.refers_to

    def with_definitions(self) -> Mapping[str, "Element | None"]:
        """What something that refers to this needs."""
        if self._with_definitions is None:
            self._with_definitions = {**self.definitions(), self["id"]: self}
        return self._with_definitions

    def outlined(self) -> "Element":
        """The same with its text as shapes, which need no font."""
        return self


def written(elements: Iterable[Element]) -> str:
    return "".join([element._written or element.tostring() for element in elements])


def definitions_in(
    elements: Iterable[Element], besides: Mapping[str, Element | None] = {}
) -> dict[str, Element | None]:
    found = dict(besides)
    for element in elements:
        if needed := element.definitions():
            found.update(needed)
    return found


def _attributes(attributes: Attributes) -> str:
    parts = [f' {name}="{value}"' for name, value in attributes.items() if value is not None]
    text = "".join(parts)
    # Few values need escaping, and one look at them all is quicker than a look at each.
    if text.count('"') == 2 * len(parts) and "&" not in text and "<" not in text and ">" not in text:
        return text
    return "".join(
        f' {name}="{escape(str(value))}"' for name, value in attributes.items() if value is not None
    )


Markup = tuple[Element, ...]
"""Elements in the order that they are painted. Add two to paint one over the other."""


class Group(container.Group, Element):  # type: ignore[misc]
    _outlined: Element | None = None
    _definitions: Mapping[str, Element | None] | None = None

    def definitions(self) -> Mapping[str, Element | None]:
        if self._definitions is None:
            self._definitions = definitions_in(self.elements, self.refers_to)
        return self._definitions

    def outlined(self) -> Element:
        if self._outlined is None:
            children = [child.outlined() for child in self.elements]
            if children == self.elements:
                return self
            (outlined,) = group(children, **self.attribs)
            outlined.refers_to = self.refers_to
            self._outlined = outlined
        return self._outlined


class Stored(Element):
    """Elements from the cache, which keeps them as they were written with live text and with outlines."""

    def __init__(self, forms: "Forms") -> None:
        (self._written, needed), *self._others = forms
        if needed:
            self.refers_to = {name: _stored_definition(each) for name, each in needed.items()}

    @staticmethod
    def forms_of(markup: Markup, outlines: bool = True) -> "Forms":
        forms = [markup, tuple(element.outlined() for element in markup)] if outlines else [markup]
        return [
            (
                written(form),
                {name: each.tostring() if each else "" for name, each in definitions_in(form).items()},
            )
            for form in forms
        ]

    def tostring(self) -> str:
        return self._written

    def outlined(self) -> Element:
        return self._outlined if self._others else self

    @cached_property
    def _outlined(self) -> Element:
        return Stored(self._others)


@lru_cache(maxsize=32768)
def _stored_definition(text: str) -> Element | None:
    return Stored([(text, {})]) if text else None


Forms = list[tuple[str, dict[str, str]]]


class File(drawing.Drawing, Element):  # type: ignore[misc]
    """The root of a file."""


class Path(paths.Path, Element):  # type: ignore[misc]
    """Its data is the attribute `d`: bulk geometry is written with numpy, not command by command."""

    def get_xml(self) -> ElementTree.Element:
        self.commands = [self.attribs["d"]]
        xml: ElementTree.Element = super().get_xml()
        return xml


class Text(text.Text, Element): ...  # type: ignore[misc]


class Title(Element):
    elementname = "title"


class Defs(container.Defs, Element): ...  # type: ignore[misc]


class Rect(shapes.Rect, Element): ...  # type: ignore[misc]


class Circle(shapes.Circle, Element): ...  # type: ignore[misc]


class Use(container.Use, Element): ...  # type: ignore[misc]


class Image(image.Image, Element): ...  # type: ignore[misc]


class Pattern(patterns.Pattern, Element): ...  # type: ignore[misc]


class ClipPath(masking.ClipPath, Element): ...  # type: ignore[misc]


def joined(parts: Iterable[Markup]) -> Markup:
    return tuple(chain.from_iterable(parts))


def stroke(colour: str, width: float) -> dict[str, Value]:
    """The attributes of a line."""
    return {"stroke": colour, "stroke_width": number(width)}


def rect(x: float, y: float, width: float, height: float, fill: str = "none", /, **more: Value) -> Markup:
    element = Rect((number(x), number(y)), (number(width), number(height)))
    return element.having({"fill": fill, **more})


def circle(x: float, y: float, radius: float, fill: str = "none", /, **more: Value) -> Markup:
    return Circle((number(x), number(y)), number(radius)).having({"fill": fill, **more})


def path(data: str, fill: str | Element | None = "none", /, **more: Value) -> Markup:
    """`fill` is a colour, a pattern, or None to inherit it."""
    if not data:
        return ()
    element = Path()
    if isinstance(fill, Element):
        element.refers_to, fill = {fill["id"]: fill}, f"url(#{fill['id']})"
    return element.having({"d": data, "fill": fill, **more})


def group(children: Iterable[Element], /, **attributes: Value) -> Markup:
    element = Group()
    element.elements = list(children)
    return element.having(attributes)


def moved(markup: Markup, x: float, y: float, scale: float = 1) -> Markup:
    """With its origin at (x, y)."""
    if scale == 1:
        return group(markup, transform=f"translate({x:.3f} {y:.3f})")
    return group(markup, transform=f"matrix({scale:.6g} 0 0 {scale:.6g} {x:.3f} {y:.3f})")


def use(target: Element | str, /, **attributes: Value) -> Markup:
    """Another copy of an element whose id is its own alone, or of what the drawing will define under an id."""
    name = target if isinstance(target, str) else target["id"]
    element = Use(f"#{name}")
    element.refers_to = {name: None} if isinstance(target, str) else target.with_definitions()
    return element.having(attributes)


def pattern(markup: Markup, side: float, /, **more: Value) -> Element:
    """A square tile, to fill a path with."""
    element = Pattern(size=(side, side), patternUnits="userSpaceOnUse")
    element.elements.extend(markup)
    return element.having({"id": _name("tile", group(markup, side=side, **more)), **more})[0]


def clipped(markup: Markup, outline: str) -> Markup:
    """Only what lies inside some path data."""
    shape = path(outline, None, clip_rule="evenodd")
    clip = ClipPath(id=_name("clip", shape))
    clip.elements.extend(shape)
    (whole,) = group(markup, clip_path=f"url(#{clip['id']})")
    whole.refers_to = {clip["id"]: clip}
    return (whole,)


def _name(kind: str, markup: Markup) -> str:
    """An id that differs whenever the contents do."""
    return f"{kind}-{blake2b(markup[0].tostring().encode(), digest_size=5).hexdigest()}"


def from_xml(
    node: ElementTree.Element, paints: Mapping[str, str], parts: Mapping[str, ElementTree.Element]
) -> Markup:
    """The shapes inside a node of one of our own SVG files, with some paints exchanged for others.

    Each `use` becomes a copy of the part that it names.
    """
    made: Markup = ()
    for child in node:
        attributes = {name: paints.get(value, value) for name, value in child.items()}
        tag = child.tag.rpartition("}")[2]
        if tag in ("g", "use"):
            inside = parts[attributes.pop("href")[1:]] if tag == "use" else child
            made += group(from_xml(inside, paints, parts), **attributes)
        else:
            made += {"path": Path, "circle": Circle, "rect": Rect}[tag]().having(attributes)
    return made
