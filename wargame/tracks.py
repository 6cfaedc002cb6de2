"""What a marker's place on a track stands for."""

from wargame.places import Place
from wargame.values import Number
from wargame.world import World


def space_value(world: World, place: Place | None) -> Number:
    """The number on a track's space, or else how far along the space is. Off a track it is 0."""
    if place is None or place.kind != "space":
        return 0
    label = world.site(place).name.replace("−", "-")
    if label.lstrip("+-").isdecimal():
        return int(label)
    return world.tracks[place.id.partition(".")[0]].spaces.index(place) + 1
