"""What each of a module's pieces is: its kind, its side and its factors, and how that was told."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from builder.importer.counters import Kind
from builder.importer.factors import Factors, factors_of
from builder.importer.pictures import Pictures
from builder.importer.sides import Allegiance, side_names, sides_of
from builder.importer.words import words_in

_FILED_AS_MARKER = re.compile(r"(markers?|mkrs?|chits?|cards?|tokens?|fortifications?|informational|admin)")
_MARKER = re.compile(
    r"(game)?turn|phase|weather|vps?|victory|control|initiative|oos|unsupplied|isolated|disrupt(ed|ion)|smoke"
    r"|demorali[sz]ed|routed|entrench(ed|ment)|trench|minefield|bridgehead|interdiction|objective|blown"
)
_SUPPORT = re.compile(
    r"aircraft|planes?|fighters?|bombers?|airpower|leaders?|generals|commanders?|ships?|naval"
)
_UNIT = re.compile(
    r"units?|inf(antry)?|cav(alry)?|art(y|illery)|armou?r|tanks?|panzer|div(ision)?|corps|brigade"
)


class Guess(NamedTuple):
    kind: str
    side: Allegiance
    factors: Factors

    @property
    def told(self) -> str:
        """What in it is a guess, and from what."""
        sources = {"side": self.side.source, "factors": self.factors.source}
        return "; ".join(f"{what} from {source}" for what, source in sources.items() if source)


def guesses_of(
    kinds: Sequence[Kind], roster: Sequence[str], pictures: Pictures, tallies: Container[str]
) -> tuple[list[str], dict[str, Guess]]:
    """The game's sides, and a guess for each piece by its id. `tallies` start on a track of points."""
    fighters = [kind for kind in kinds if kind.id not in tallies and not _is_filed_as_marker(kind)]
    factors = factors_of(fighters, pictures.lettering)
    sorts = {kind.id: _sort(kind, kind.id in factors) for kind in fighters}
    units = [kind for kind in fighters if sorts[kind.id] in ("unit", "support")]
    sides = side_names(roster, [kind for kind in fighters if sorts[kind.id] != "marker"])
    found = sides_of(kinds, units, sides, lambda kind: pictures.colour(kind.piece.front_image))
    guesses = {}
    for kind in kinds:
        sort = sorts.get(kind.id, "marker") or ("unit" if kind.id in found else "marker")
        side = found.get(kind.id, Allegiance("", ""))
        # A marker's side only colours it, which is not worth a guess.
        side = Allegiance("", "") if sort == "marker" and side.source else side
        guesses[kind.id] = Guess(sort, side, factors.get(kind.id, Factors({}, {}, "")))
    return sides, guesses


def _words(kind: Kind) -> tuple[list[str], list[str]]:
    """Those of how it is filed, and those of what it is called."""
    filed = (*kind.prototypes, *kind.folders[:1], *kind.markers.values())
    return words_in(" ".join(filed)), words_in(f"{kind.piece.name} {kind.piece.front_image}")


def _is_filed_as_marker(kind: Kind) -> bool:
    """A unit, too, may have a prototype called Moved Marker, but then it keeps track of its moves."""
    moves = "markmoved" in kind.piece.kinds
    prototypes = (words for words in map(words_in, kind.prototypes) if len(words) == 1 or not moves)
    if any(_FILED_AS_MARKER.fullmatch(words[-1]) for words in prototypes if words):
        return True
    for text in (*kind.folders, *kind.markers.values(), kind.piece.name):
        words = words_in(text)
        if any(map(_FILED_AS_MARKER.fullmatch, words)) and not any(map(_UNIT.fullmatch, words)):
            return True
    return False


def _sort(kind: Kind, has_factors: bool) -> str:
    """Nothing if it is a unit only should it turn out to have a side."""
    filed, called = _words(kind)
    if any(map(_SUPPORT.fullmatch, filed)) or (not has_factors and any(map(_SUPPORT.fullmatch, called))):
        return "support"
    if has_factors:
        return "unit"
    if any(map(_MARKER.fullmatch, called)) or not kind.piece.stacks:
        return "marker"
    return "unit" if "markmoved" in kind.piece.kinds or any(map(_UNIT.fullmatch, filed + called)) else ""


def summary(guesses: Mapping[str, Guess]) -> Iterator[str]:
    """What was guessed, and what could not be."""
    sorts = Counter(guess.kind for guess in guesses.values())
    if sorts:
        yield "Kinds: " + ", ".join(f"{count:,} {sort}" for sort, count in sorts.most_common()) + "."
    units = [guess for guess in guesses.values() if guess.kind == "unit"]
    if not units:
        yield "No piece looks like a unit. Until some have the kind unit, there is nothing to referee."
        return
    for what, sources in (
        ("Sides", Counter(one.side.source if one.side.side else None for one in units)),
        ("Factors", Counter(one.factors.source if one.factors.front else None for one in units)),
    ):
        parts = (
            f"{count:,} {'not found' if source is None else f'guessed from {source}' if source else 'as stated'}"
            for source, count in sources.most_common()
        )
        yield f"{what} of units: {', '.join(parts)}."
