"""Which counter a module's piece is, and what state it shows."""

from collections.abc import Iterable
from functools import cache

from adjudicator.filenames import folded
from vassal_io.pieces import Piece
from vassal_io.sequence import split
from wargame.binding import Binding
from wargame.counters import Counter
from wargame.game import Game

Clauses = tuple[tuple[str, str], ...]


@cache
def _clauses(test: str, bare: str) -> Clauses:
    """`bare` is the key of a test that has none."""
    if "=" not in test:
        return ((bare, test.strip()),)
    parts = (clause.partition("=") for clause in split(test, ";") if clause.strip())
    return tuple((key.strip(), value.strip()) if sign else (bare, key.strip()) for key, sign, value in parts)


def _holds(piece: Piece, key: str, value: str) -> bool:
    if key == "layer":
        named = (
            layer for layer in piece.layers if folded(value) in (folded(layer.name), folded(layer.command))
        )
        return any(layer.raised for layer in named)
    if key == "image":
        return value in (piece.image.strip(), piece.front_image.strip())
    if key in ("name", "slot"):
        return (piece.name if key == "name" else piece.gpid).strip() == value
    return piece.properties.get(key, "").strip() == value


def shows(piece: Piece, tests: Iterable[str], bare: str = "layer") -> bool:
    return any(all(_holds(piece, *clause) for clause in _clauses(test, bare)) for test in tests)


class Counters:
    """Finds the counter for each of a module's pieces."""

    def __init__(self, game: Game, binding: Binding) -> None:
        self._ignored = binding.ignore
        # Tests that give a name are kept by it, so that a piece tries only a few.
        self._tests: dict[str | None, list[tuple[Clauses, Counter]]] = {}
        for id_, tests in binding.pieces.items():
            for clauses in (_clauses(test, "name") for test in tests):
                self._tests.setdefault(dict(clauses).get("name"), []).append((clauses, game.counters[id_]))
        self._named: dict[str, dict[str, Counter]] = {}
        for counter in game.counters.values():
            for name in (counter.id, counter.name) if counter.id not in binding.pieces else ():
                self._named.setdefault(folded(name), {})[counter.id] = counter

    def ignores(self, piece: Piece) -> bool:
        return shows(piece, self._ignored, bare="name")

    def of(self, piece: Piece) -> Counter | None:
        """None too for a unit that has not been given its nation: nothing it does can be judged."""
        counter = self._matching(piece)
        return None if counter and counter.kind == "unit" and not counter.front.nation else counter

    def _matching(self, piece: Piece) -> Counter | None:
        if self.ignores(piece):
            return None
        tests = self._tests.get(None, []) + self._tests.get(piece.name.strip(), [])
        passed = {len(test): counter for test, counter in tests if all(_holds(piece, *one) for one in test)}
        if passed:
            # The test that says the most wins.
            return passed[max(passed)]
        named = list(self._named.get(folded(piece.name), {}).values())
        return named[0] if len(named) == 1 else None
