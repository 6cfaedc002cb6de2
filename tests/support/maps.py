"""Questions that tests ask of a map."""

from itertools import pairwise


def having(world, *words):
    """The ids of the hexes that have every one of some terrains and regions."""
    return {
        id_
        for id_, site in world.sites.items()
        if world.places[id_].hex and set(words) <= {*site.terrain, *site.regions}
    }


def named(world):
    return {site.name: id_ for id_, site in world.sites.items() if site.name and world.places[id_].hex}


def steps(world, *terrains):
    routes = (route for route in world.routes if not terrains or route.terrain in terrains)
    return {frozenset((one.id, other.id)) for route in routes for one, other in pairwise(route.places)}


def networks(links):
    """The sets of ends that links hold together, largest first."""
    found = []
    for link in links:
        joined = [network for network in found if network & link]
        found = [network for network in found if not network & link] + [set(link).union(*joined)]
    return sorted(found, key=len, reverse=True)


def river_links(world, *terrains):
    """Each hexside as its two corners; a corner is the three hexes that meet there."""
    links = []
    for pair, hexside in world.hexsides.items():
        if set(terrains) & set(hexside.terrain):
            one, other = (world.places[id_].hex for id_ in pair)
            thirds = set(one.neighbours()) & set(other.neighbours())
            links.append(frozenset(frozenset((one, other, third)) for third in thirds))
    return links


def reaches_shore(world, corners, sea="sea", board="map"):
    """Whether some corner is on the sea or on the map's edge."""
    places = [world.hex(board, hex_) for corner in corners for hex_ in corner]
    return any(place is None or sea in world.site(place).terrain for place in places)
