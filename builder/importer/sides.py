"""A module's sides, and whose each piece is."""

import colorsys
import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from builder.importer.counters import Kind
from builder.importer.words import words_in

Colour = tuple[int, int, int]

_SIDE_PROPERTIES = ("side", "owner", "faction", "player")
_NOBODY = re.compile(r"solitaire|solo|referee|umpire|moderator|observer|spectator|both|all|gm", re.IGNORECASE)
_MOST_SIDES = 12
_NATIONS = {
    "allied": "allies anglo",
    "american": "us usa america",
    "austrian": "austria",
    "belgian": "belgium",
    "british": "uk br brit britain english commonwealth cw",
    "canadian": "canada cdn",
    "chinese": "china prc",
    "confederate": "csa rebel south confederacy",
    "dutch": "netherlands holland",
    "finnish": "finn finland",
    "french": "fr france",
    "german": "ge ger germany ss wehrmacht",
    "hungarian": "hungary",
    "italian": "ita italy",
    "japanese": "jp japan ija",
    "polish": "poland pole",
    "prussian": "prussia",
    "romanian": "romania rumanian rumania",
    "soviet": "su sov ussr russia russian",
    "spanish": "spain",
    "turkish": "turk turkey ottoman",
    "union": "federal north",
}
_NATION_OF = {word: nation for nation, words in _NATIONS.items() for word in (nation, *words.split())}
_COALITIONS = {
    "axis": "german italian japanese romanian hungarian finnish",
    "allie": "american british canadian french polish soviet belgian dutch prussian",
    "coalition": "allied british prussian austrian soviet spanish dutch",
    "central": "german austrian turkish",
    "entente": "allied british french soviet belgian italian american",
    "nato": "american british canadian german french belgian dutch",
    "warsaw": "soviet polish hungarian",
}
_HUES = {"red": 0, "orange": 30, "yellow": 55, "green": 120, "blue": 220, "purple": 285}
_SAME_COLOUR = 30
"""The distance in RGB within which two counters were printed in one ink."""


class Allegiance(NamedTuple):
    side: str
    source: str
    """What tells it, or nothing if the module says so outright."""


def side_names(roster: Sequence[str], units: Sequence[Kind]) -> list[str]:
    """The roster's sides or, without one, what the pieces call theirs, or the folders that part them."""
    named = [side for side in roster if side.strip() and not _NOBODY.fullmatch(side.strip())]
    marked = [value for kind in units for value in _side_markers(kind) if value]
    return list(dict.fromkeys(named or marked or _parting_folders(units)))[:_MOST_SIDES] or [
        "First",
        "Second",
    ]


def sides_of(
    kinds: Sequence[Kind],
    units: Sequence[Kind],
    sides: Sequence[str],
    colour: Callable[[Kind], Colour | None],
) -> dict[str, Allegiance]:
    """By id. Every piece is asked what it says; units that say nothing go with those that they are like."""
    found = {kind.id: said for kind in kinds if (said := _said(kind, sides))}
    if all(kind.id in found for kind in units):
        return found
    inks = _inks({kind.id: shade for kind in units if (shade := colour(kind))})
    for kind in units:
        if kind.id not in found and kind.id in inks and (side := _side_of_colour(inks[kind.id], sides)):
            found[kind.id] = Allegiance(side, "colours")
    likenesses: dict[str, Callable[[Kind], Iterable[Hashable]]] = {
        "folders": lambda kind: kind.folders,
        "colours": lambda kind: [inks[kind.id]] if kind.id in inks else [],
    }
    for source, groups_of in likenesses.items():
        found |= _like_their_fellows(units, found, groups_of, source, len(sides))
    for source, groups in (
        ("folders", _parting_folders(units)),
        ("colours", list(dict.fromkeys(inks.values()))),
    ):
        found |= _dealt_out(units, found, sides, groups, likenesses[source], source)
    return found


def _side_markers(kind: Kind) -> list[str]:
    return [value for key, value in kind.markers.items() if "".join(words_in(key)[-1:]) in _SIDE_PROPERTIES]


def _said(kind: Kind, sides: Sequence[str]) -> Allegiance | None:
    marked = {value.casefold() for value in kind.markers.values()}
    if side := next((side for side in sides if side.casefold() in marked), ""):
        return Allegiance(side, "")
    owners = (re.search(r";sides?:([^;]*)", type_) for type_ in kind.piece.types)
    restricted = [trait.field(0) for trait in kind.piece.traits if trait.kind == "restrict"]
    sources: dict[str, Iterable[str]] = {
        "properties": (
            *_side_markers(kind),
            *kind.markers.values(),
            *restricted,
            *(o[1] for o in owners if o),
        ),
        "prototypes": kind.prototypes,
        # The outermost folder is the army's. An inner one may be "Ex-French tanks".
        "folders": reversed(kind.folders),
        "names": [kind.piece.name],
        "image names": [kind.piece.front_image],
    }
    named = ((source, _side_in(text, tuple(sides))) for source, texts in sources.items() for text in texts)
    return next((Allegiance(side, source) for source, side in named if side), None)


def _side_in(text: str, sides: Sequence[str]) -> str:
    """The one side that a text names: outright, or by one of its nations."""
    words = words_in(text)
    nations = {_NATION_OF.get(word) or _NATION_OF.get(word.removesuffix("s")) for word in words} - {None}
    own = {side: [w for w in words_in(side) if sum(w in words_in(s) for s in sides) == 1] for side in sides}
    tests: Iterable[Callable[[str], bool]] = (
        lambda word: any(_same_stem(word, other) for other in words),
        lambda word: (_NATION_OF.get(word) or _NATION_OF.get(word.removesuffix("s"))) in nations,
        lambda word: any(
            word.startswith(name) and nations & {*of.split()} for name, of in _COALITIONS.items()
        ),
    )
    for test in tests:
        if found := [side for side in sides if any(map(test, own[side]))]:
            return found[0] if len(found) == 1 else ""
    return ""


def _same_stem(one: str, other: str) -> bool:
    """German and Germans, Allied and Allies, but not Side1 and Side2, nor Red and Reduced."""
    stem = max(5, len(one) - 2, len(other) - 2)
    shares_stem = (one + other).isalpha() and len(one) >= stem and one[:stem] == other[:stem]
    return shares_stem or one.removesuffix("s") == other.removesuffix("s")


def _inks(shades: Mapping[str, Colour]) -> dict[str, Colour]:
    """Each piece's colour, the same for all that are nearly alike."""
    inks: list[Colour] = []
    nearest = {}
    for shade, _ in Counter(shades.values()).most_common():
        nearest[shade] = next((ink for ink in inks if math.dist(ink, shade) < _SAME_COLOUR), shade)
        if nearest[shade] == shade:
            inks.append(shade)
    return {id_: nearest[shade] for id_, shade in shades.items()}


def _side_of_colour(ink: Colour, sides: Sequence[str]) -> str:
    """For sides that are called Red and Blue."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*ink)
    for side in sides if saturation > 0.2 else ():
        hues = (_HUES[word] for word in words_in(side) if word in _HUES)
        if any(abs((360 * hue - own + 180) % 360 - 180) < 35 for own in hues):
            return side
    return ""


def _like_their_fellows(
    units: Sequence[Kind],
    found: Mapping[str, Allegiance],
    groups_of: Callable[[Kind], Iterable[Hashable]],
    source: str,
    sides: int,
) -> Iterator[tuple[str, Allegiance]]:
    """A group tells a side if all its known units are of that side, and it is not simply every unit."""
    members: dict[Hashable, list[Kind]] = {}
    for kind in units:
        for group in groups_of(kind):
            members.setdefault(group, []).append(kind)
    told = {
        group: {found[kind.id].side for kind in kinds if kind.id in found}
        for group, kinds in members.items()
        if len(kinds) < len(units) or sides == 1
    }
    for kind in units:
        fellows = {side for group in groups_of(kind) if len(told.get(group, ())) == 1 for side in told[group]}
        if kind.id not in found and len(fellows) == 1:
            yield kind.id, Allegiance(fellows.pop(), source)


def _dealt_out(
    units: Sequence[Kind],
    found: Mapping[str, Allegiance],
    sides: Sequence[str],
    groups: Sequence[Hashable],
    groups_of: Callable[[Kind], Iterable[Hashable]],
    source: str,
) -> dict[str, Allegiance]:
    """Where as many groups are left over as sides that have no units, they are paired off in order."""
    free = [side for side in sides if all(found[kind.id].side != side for kind in units if kind.id in found)]
    taken = {group for kind in units if kind.id in found for group in groups_of(kind)}
    left = [group for group in groups if group not in taken]
    pairs = dict(zip(left, free, strict=True)) if len(left) == len(free) else {}
    source = source if len(pairs) == 1 else f"the order of the {source}"
    return {k.id: Allegiance(pairs[group], source) for k in units for group in groups_of(k) if group in pairs}


def _parting_folders(units: Sequence[Kind]) -> list[str]:
    """The outermost folders that do not hold every unit."""
    filed = [kind.folders for kind in units if kind.folders]
    uses = Counter(folder for folders in filed for folder in folders)
    outermost = (next((f for f in reversed(folders) if uses[f] < len(filed)), "") for folders in filed)
    found = list(dict.fromkeys(filter(None, outermost)))
    return found if 1 < len(found) <= _MOST_SIDES else []
