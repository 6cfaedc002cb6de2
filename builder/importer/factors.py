"""A piece's combat and movement factors, from wherever a module's maker happened to put them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from builder.importer.counters import Kind, values_of
from vassal_io.grids import fill
from wargame.folder import cells
from wargame.folder.tables.columns import squeezed

_PROPERTIES = {
    "combat": r"combat(factor|strength|value)?|strength|str|cf|cs|cv|sp",
    "attack": r"attack(factor|strength|value)?|att|atk|af|offen[sc]e",
    "defense": r"defen[sc]e(factor|strength|value)?|def|df",
    "movement": r"move(ment)?(allowance|factor|points)?|ma|mf|mp|mv",
}
_BACK = r"back|reduced|flipped|flip|rev(?:erse)?"
_FIGURE = r"[(\[]?(\d{1,2}|\*)[)\]]?"
# Not a part of a date, a long number or a chain such as 1/2-3.
_PRINTED = re.compile(rf"(?<![\d/.])(?<!\d[-–]){_FIGURE}[-–]{_FIGURE}(?:[-–]{_FIGURE})?(?![\d/]|[-–.]\d)")
_FASTEST = 30
_MOST_SPEEDS = 16
"""A game has few movement allowances. More than this, and the figures are designations or rows on a sheet."""


class Factors(NamedTuple):
    front: dict[str, str]
    back: dict[str, str]
    source: str
    """Where they were found, or nothing if the module says outright what they are."""


Texts = Callable[[str], Sequence[str]]
"""The lettering in one of the module's pictures."""


def factors_of(kinds: Sequence[Kind], lettering: Texts) -> dict[str, Factors]:
    """By id, for the pieces that show any."""
    found = {kind.id: stated for kind in kinds if (stated := _stated(kind))}
    for source, front, back in _sources(lettering):
        printed = {kind.id: figures for kind in kinds if (figures := _printed(front(kind)))}
        # In a few names among many, such figures are likelier a battalion and its regiment.
        if not _are_factors(printed.values(), least=len(kinds) / 10 if "names" in source else 1):
            continue
        for kind in kinds:
            known = found.get(kind.id, Factors({}, {}, ""))
            if kind.id in printed and "movement" not in known.front:
                reverse = _printed(back(kind)) if kind.flip else {}
                found[kind.id] = Factors(printed[kind.id] | known.front, reverse | known.back, source)
    if any("attack" in one.front or "defense" in one.front for one in found.values()):
        return {id_: Factors(_split(one.front), _split(one.back), one.source) for id_, one in found.items()}
    return found


def _stated(kind: Kind) -> Factors | None:
    """From properties that are named for them."""
    faces: tuple[dict[str, str], dict[str, str]] = ({}, {})
    is_sure = True
    for key, value in values_of(kind).items():
        word, on_back = re.subn(rf"^({_BACK})|({_BACK})$", "", squeezed(key))
        for factor, names in _PROPERTIES.items():
            if re.fullmatch(names, word) and (kind.flip or not on_back):
                with suppress(ValueError):
                    cells.number(value)
                    faces[bool(on_back)].setdefault(factor, value)
                    is_sure = is_sure and word.replace("defence", "defense").startswith(factor)
    return Factors(*faces, "" if is_sure else "properties") if any(faces) else None


_Reader = Callable[[Kind], Iterable[str]]


def _sources(lettering: Texts) -> Iterator[tuple[str, _Reader, _Reader]]:
    """The surest first, each for the front and for the back."""

    def levels(kind: Kind) -> Sequence[str]:
        return kind.flip.names[kind.flip.always_on :][:1] if kind.flip else ()

    def stem(image: str) -> list[str]:
        return [PurePosixPath(image).stem]

    yield "labels", _labels, levels
    yield "properties", lambda kind: values_of(kind).values(), levels
    yield "pictures", lambda kind: lettering(kind.piece.front_image), lambda kind: lettering(kind.back_image)
    yield "prototypes", lambda kind: kind.prototypes, levels
    yield "names", _names, lambda kind: (*levels(kind), *stem(kind.back_image))
    yield "image names", lambda kind: stem(kind.piece.front_image), lambda kind: stem(kind.back_image)


def _labels(kind: Kind) -> Iterator[str]:
    labels = (trait.state for trait in kind.piece.traits if trait.kind == "label")
    return (fill(label, kind.piece.properties, "") for label in labels)


def _names(kind: Kind) -> Iterator[str]:
    yield kind.piece.name
    yield from kind.flip.names[:1] if kind.flip and kind.flip.always_on else ()


def _printed(texts: Iterable[str]) -> dict[str, str]:
    """`4-3` is combat and movement, and `4-5-3` is attack, defense and movement. A designation comes first."""
    for text in texts:
        if found := _PRINTED.findall(text[:200]):
            figures = [figure.lstrip("0") or "0" for figure in found[-1] if figure]
            names = ("combat", "movement") if len(figures) == 2 else ("attack", "defense", "movement")
            return dict(zip(names, figures, strict=True))
    return {}


def _are_factors(printed: Iterable[Mapping[str, str]], least: float) -> bool:
    speeds = [int(figures["movement"]) for figures in printed if figures["movement"] != "*"]
    plausible = [speed for speed in speeds if speed <= _FASTEST]
    return len(plausible) >= max(0.9 * len(speeds), least) and 0 < len(set(plausible)) <= _MOST_SPEEDS


def _split(figures: dict[str, str]) -> dict[str, str]:
    """Where some units have an attack and a defense, the others use one strength for both."""
    both = dict.fromkeys(("attack", "defense"), figures["combat"]) if "combat" in figures else {}
    return both | {name: figure for name, figure in figures.items() if name != "combat"}
