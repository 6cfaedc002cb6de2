"""Reading the elements of a module's `buildFile`, and their attributes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from vassal_io.traits import whole_number


def kind(element: Element) -> str:
    """The component's class, without its package."""
    return element.tag.rpartition(".")[2]


def children(element: Element, *kinds: str) -> Iterator[Element]:
    return (child for child in element if kind(child) in kinds)


def descendants(element: Element, *kinds: str) -> Iterator[Element]:
    return (child for child in element.iter() if kind(child) in kinds)


def number(element: Element, name: str, default: int = 0) -> int:
    return whole_number(element.get(name, ""), default)


def flag(element: Element, name: str, default: bool = False) -> bool:
    return element.get(name, str(default)).lower() == "true"
