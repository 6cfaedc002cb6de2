"""Comparing what VASSAL makes of a module with the game that it was built from."""

from collections.abc import Iterator
from dataclasses import dataclass

from builder.conventions import cards, names
from builder.conventions.windows import Windows, stable_name
from builder.engine.session import Session
from builder.module.assembly import set_up_file
from wargame.game import Game
from wargame.places import Place

# A hex is tried at its centre, and this far towards each corner.
_TOWARDS_CORNER = 0.85
_SNAP_PIXELS = 2


@dataclass(frozen=True)
class Check:
    subject: str
    faults: tuple[str, ...]


def verify(game: Game, engine: Session) -> Iterator[Check]:
    windows = Windows(game.world)

    def check(subject: str, faults: list[str]) -> Check:
        warnings, engine.warnings = engine.warnings, []
        return Check(subject, (*(f"VASSAL warns: {text}" for text in dict.fromkeys(warnings)), *faults))

    yield check(f"The module opens in VASSAL {engine.ask('version')[0][0]}", [])
    yield check(f"Its pictures: {len(engine.ask('pictures')):,}", [])
    slots, wanted = {row[0] for row in engine.ask("palette")}, names.gpids([*game.counters, ""])
    missing = [f"{id_} is not in the palette" for id_ in game.counters if wanted[id_] not in slots]
    yield check(f"The palette: {len(game.counters):,} counters", missing)
    for id_, scenario in game.scenarios.items():
        engine.ask("set-up", set_up_file(id_))
        faults = list(_misplaced(game, windows, engine, id_))
        yield check(f"{scenario.name}: {len(scenario.placements):,} pieces", faults)
    for id_, board in game.world.boards.items():
        places = [place for place in game.world.places.values() if place.board == id_]
        faults = list(_misnamed(game, windows, engine, places))
        hexes = sum(place.kind == "hex" for place in places)
        yield check(f"{board.name}: {hexes:,} hexes and {len(places) - hexes:,} other places", faults)


def _names(game: Game, place: Place) -> set[str]:
    """The engine calls the middle of a cup by its deck's name."""
    return {game.world.title(place), *([stable_name(place.id)] if place.kind == "cup" else [])}


def _misplaced(game: Game, windows: Windows, engine: Session, scenario: str) -> Iterator[str]:
    found = {piece: rest for _, piece, _, *rest in engine.ask("pieces", names.PIECE)}
    for line in game.scenarios[scenario].placements:
        place = game.starting_place(line)
        if line.piece not in found:
            yield f"{line.piece} is missing"
            continue
        window, x, y, location = found.pop(line.piece)
        if location not in _names(game, place) or windows.place_at(window, int(x), int(y)) != place:
            yield f"{line.piece} should be in {game.world.title(place)}, but is in {location or 'no window'}"
    for card in game.cards.values():
        home = cards.hand(card.hand) if card.hand else cards.draw_pile(card.deck)
        lost = (piece for piece in cards.pieces(card) if found.pop(piece, [""])[-1] != home)
        yield from (f"{piece} is not in {home}" for piece in lost)
    yield from (f"{piece} is not part of this scenario" for piece in found)


def _misnamed(game: Game, windows: Windows, engine: Session, places: list[Place]) -> Iterator[str]:
    if not places:
        return
    layout = windows.layouts[places[0].board]
    trials = []
    for place in places:
        x, y = layout.centre(place)
        corners = layout.board.grid.corners(place.hex) if layout.board.grid and place.hex else ()
        outward = ((cx - x, cy - y) for cx, cy in map(layout.pixel, corners))
        near = [(round(x + dx * _TOWARDS_CORNER), round(y + dy * _TOWARDS_CORNER)) for dx, dy in outward]
        # A box may be printed over a part of a hex.
        trials += [(place, point) for point in ((x, y), *near) if layout.place_at(*point) not in layout.cells]
        trials += [(place, (x, y))] * (place in layout.cells)
    numbers = (number for _, point in trials for number in point)
    answers = engine.ask("locate", stable_name(layout.board.id), *numbers)
    faults = {}
    for (place, _), (name, x_text, y_text) in zip(trials, answers, strict=True):
        x, y = layout.centre(place)
        if name not in _names(game, place):
            faults[place] = f"VASSAL calls {game.world.title(place)} {name}"
        elif place.hex and max(abs(int(x_text) - x), abs(int(y_text) - y)) > _SNAP_PIXELS:
            faults[place] = f"a piece dropped in {place.id} does not snap to its centre"
    yield from faults.values()
