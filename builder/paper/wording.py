"""A selector of places, as a set-up card says it."""

from wargame.world import World


def in_words(world: World, selector: str) -> str:
    """`poland city !1718, edge:east` is "Poland: City, not 1718; or the east edge"."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for alternative in filter(None, map(str.split, selector.split(","))):
        wanted = [_word(world, word) for word in alternative if word[0] != "!" and word != "hex"]
        barred = tuple(_word(world, word[1:]) for word in alternative if word[0] == "!")
        first, *rest = wanted or ["any hex"]
        groups.setdefault(barred, []).append(f"{first} ({', '.join(rest)})" if rest else first)
    parts = [
        _either(places) + (f", but not {_either(list(barred))}" if barred else "")
        for barred, places in groups.items()
    ]
    text = "; or ".join(parts)
    return text[:1].upper() + text[1:]


def _either(words: list[str]) -> str:
    *most, last = dict.fromkeys(words)
    return f"{', '.join(most)} or {last}" if most else last


def _word(world: World, word: str) -> str:
    if word in world.places:
        place = world.places[word]
        return f"{word} {world.site(place).name}".strip() if place.hex else world.title(place)
    if word in world.terrain:
        return world.terrain[word].name.lower()
    for named in (world.regions, world.tracks, world.boards):
        if word in named:
            return named[word].name
    if word.startswith("edge:"):
        return f"the {word.removeprefix('edge:')} edge"
    centre, near, radius = word.partition("~")
    return f"within {radius} of {centre}" if near else word
