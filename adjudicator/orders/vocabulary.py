"""Looks up the names in an order: pieces, places, phases, numbers."""

from collections.abc import Collection, Iterable

from adjudicator.engine.pieces import Pieces
from adjudicator.filenames import folded
from adjudicator.orders.lines import Line
from wargame.folder.faults import did_you_mean
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import SETTING_UP, SETUP, Moment


def one_of(line: Line, word: str, known: Collection[str], what: str) -> str:
    for spelling in (word, folded(word), word.upper()):
        if spelling in known:
            return spelling
    raise line.error(f"there is no {what} '{word}'. {did_you_mean(word, known)}".rstrip())


def whole(line: Line, word: str, among: range | None = None) -> int:
    if not (word.isascii() and word.removeprefix("-").isdecimal()) or len(word) > 9:
        raise line.error(f"'{word}' is not a whole number")
    if among is not None and int(word) not in among:
        raise line.error(f"{word} is not between {among[0]} and {among[-1]}")
    return int(word)


def place(line: Line, word: str, game: Game) -> Place:
    """By its id, its id without leading zeros, or its name."""
    world = game.world
    if word in world.places:
        return world.places[word]
    wanted = folded(word)
    found = [
        id_
        for id_, site in world.sites.items()
        if wanted and wanted in (id_.casefold(), id_.lstrip("0"), site.name and folded(site.name))
    ]
    if len(found) > 1:
        raise line.error(f"'{word}' could be {' or '.join(found[:4])}")
    return world.places[found[0] if found else one_of(line, word, world.places, "place")]


def piece_names(game: Game) -> Iterable[str]:
    return (name for counter in game.counters.values() for name in counter.pieces)


def piece(line: Line, word: str, position: Pieces, secrets: bool = False) -> str:
    """By its id, or by its name if only one piece has that."""
    if word in position.pieces:
        return word
    wanted = folded(word)
    found = sorted(each.id for each in position if wanted in (folded(each.counter.name), each.counter.id))
    if len(found) > 1:
        raise line.error(f"'{word}' could be {found[0]}, {found[1]} or another copy: say which")
    if secrets and not found and wanted not in position.pieces:
        raise line.error(
            f"no piece called '{word}' lies face up, and orders cannot name one that the logs leave face down. "
            f"{did_you_mean(word, position.pieces)}".rstrip()
        )
    if not found and wanted not in position.pieces and wanted in piece_names(position.game):
        raise line.error(f"{word} is not on the table: put it there with an `at` line")
    return found[0] if found else one_of(line, word, position.pieces, "piece")


def moment(line: Line, words: tuple[str, ...], game: Game) -> Moment:
    """`2 russian-movement`, `2`, or `setup`."""
    if words and words[-1].lower() == SETUP:
        return SETTING_UP
    if len(words) not in (1, 2):
        raise line.error(f"write `{line.verb} NUMBER PHASE`")
    last = max(game.sequence.turns, *(scenario.last_turn for scenario in game.scenarios.values()))
    phases = game.sequence.phases
    phase = one_of(line, words[1], phases, "phase") if words[1:] else next(iter(phases))
    return Moment(whole(line, words[0], range(1, last + 2)), phase)
