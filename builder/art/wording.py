"""When and where a piece is set up, as cards and trays say it."""

from collections.abc import Callable
from functools import cache, partial

from builder.art.memo import for_the_last_game
from wargame.game import Game
from wargame.scenarios import Placement
from wargame.world import World


def arrival(game: Game, line: Placement) -> list[str]:
    """The event and the turn that bring a piece, where it has them."""
    action = game.actions.get(line.event)
    event = action.name if action else line.event.replace("-", " ").capitalize()
    return list(filter(None, (event, "" if line.turn is None else f"Turn {line.turn}")))


def in_words(game: Game, selector: str) -> str:
    """`poland city, poland port, edge:east !1718` is "Poland (City or Port); or the east edge, but not 1718"."""
    return _translator(game)(selector)


@for_the_last_game
def _translator(game: Game) -> Callable[[str], str]:
    return cache(partial(_translated, game.world))


def _translated(world: World, selector: str) -> str:
    groups: dict[tuple[str, ...], dict[str, list[str]]] = {}
    for alternative in filter(None, map(str.split, selector.split(","))):
        wanted = [_word(world, word) for word in alternative if word[0] != "!" and word != "hex"]
        barred = tuple(_word(world, word[1:]) for word in alternative if word[0] == "!")
        first, *rest = wanted or ["any hex"]
        groups.setdefault(barred, {}).setdefault(first, []).append(" and ".join(rest))
    parts = []
    for barred, places in groups.items():
        named = [f"{place} ({_either(kinds)})" if all(kinds) else place for place, kinds in places.items()]
        parts.append(_either(named) + (f", but not {_either(list(barred))}" if barred else ""))
    text = "; or ".join(parts)
    return text[:1].upper() + text[1:]


def _either(words: list[str]) -> str:
    *most, last = dict.fromkeys(words)
    return f"{', '.join(most)} or {last}" if most else last


def _word(world: World, word: str) -> str:
    if word in world.places:
        place = world.places[word]
        return f"{word} {world.site(place).name}".strip() if place.hex else world.title(place)
    for named in (world.terrain, world.regions, world.tracks, world.boards):
        if word in named:
            return named[word].name
    if word.startswith("edge:"):
        return f"the {word.removeprefix('edge:')} edge"
    centre, near, radius = word.partition("~")
    return f"within {radius} of {centre}" if near else word
