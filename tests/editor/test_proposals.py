"""Terrain is proposed from a picture of the map, and stays a stand-in until a person confirms it."""

from statistics import mean

from support.editing import done
from support.proposals import drawn_map, ground_trial, scan_of

from builder.editor.proposals.marks import LIKE
from builder.editor.session import Session
from wargame import load_game


def test_ten_hexes_a_terrain_give_95_in_100_of_a_poor_scan():
    game = load_game("visegrad")
    scan = scan_of(game, drawn_map(game), worn=True)
    truth = {id_: game.world.sites[id_].terrain[0] for id_ in scan.hexes}
    for seed in range(3):
        assert mean(right for _, right in ground_trial(scan, truth, seed)) >= 0.95


def label_ground(session, starter):
    given = {
        ground: [place.id for place in starter.world.described[ground][::3][:10]]
        for ground in ("meadow", "grove", "hills", "bog", "sea")
    }
    for ground, places in given.items():
        done(session, "paint", terrain=ground, places=places)
    return {id_ for places in given.values() for id_ in places}


def test_proposed_ground_is_reconstructed_until_confirmed(imported, starter):
    session = Session(str(imported))
    assert "First paint" in session.edit({"do": "propose", "board": "map", "terrain": "bog"})["refused"]
    given = label_ground(session, starter)
    done(session, "propose", board="map", terrain="bog")
    sites, rest = load_game(imported).world.sites, starter.world.boards["map"].grid.named.keys() - given
    assert {id_ for id_, site in sites.items() if site.reconstructed} == rest
    assert mean(sites[id_].terrain[0] == starter.world.sites[id_].terrain[0] for id_ in rest) >= 0.95
    # The order of review outlasts the editor, and a person's word outlasts the next proposal.
    session = Session(str(imported))
    assert session.state()["proposals"]["sureness"].keys() == rest
    done(session, "paint", terrain="sea", places=["0104"])
    done(session, "confirm", places=["0105"])
    done(session, "propose", board="map", terrain="bog")
    sites = load_game(imported).world.sites
    assert [(*sites[id_].terrain, sites[id_].reconstructed) for id_ in ("0104", "0105")] == [
        ("sea", False),
        ("meadow", False),
    ]


def test_rivers_and_roads(imported, starter):
    session = Session(str(imported))
    truth = Session(str(starter.folders[0])).state()["lines"]
    for terrain in ("river", "road"):
        given = sorted(truth[terrain])[::3]
        done(session, "line", terrain=terrain, between=given)
        done(session, "propose", board="map", terrain=terrain)
        found = session.state()["lines"][terrain]
        assert len(found.keys() ^ truth[terrain].keys()) <= len(truth[terrain]) / 5
        assert {thing for thing, reconstructed in found.items() if not reconstructed} == set(given)
        yes, no, *_ = found.keys() - given
        done(session, "line", terrain=terrain, between=[yes])
        done(session, "line", terrain=terrain, between=[no], on=False)
        done(session, "propose", board="map", terrain=terrain)
        found = session.state()["lines"][terrain]
        assert found[yes] is False and no not in found
    world = load_game(imported).world
    assert any(route.reconstructed for route in world.routes)
    assert any(hexside.reconstructed for hexside in world.hexsides.values())


def test_a_proposed_town_keeps_a_confirmed_hex_reconstructed_until_it_is_answered(imported, starter):
    session, towns = Session(str(imported)), [place.id for place in starter.world.described["town"]]
    done(session, "paint", terrain="meadow", places=[*starter.world.boards["map"].grid.named])
    done(session, "paint", terrain="town", places=towns[:3])
    done(session, "propose", board="map", terrain="town")
    world = load_game(imported).world
    assert {place.id for place in world.described["town"]} == set(towns)
    assert {id_ for id_, site in world.sites.items() if site.reconstructed} == set(towns[3:])
    done(session, "paint", terrain="town", places=towns[3:5])
    done(session, "paint", terrain="town", places=towns[5:], on=False)
    assert not any(site.reconstructed for site in load_game(imported).world.sites.values())


def test_a_bridge_is_proposed_only_on_a_river(starter, starter_picture):
    scan = scan_of(starter, starter_picture)
    things = scan.things("hexside")
    river = [index for index, thing in enumerate(things) if tuple(thing.split()) in starter.world.hexsides]
    assert (scan.scores("hexside", river[::2], [])[river] > LIKE).sum() > 12
    marked = {things[index] for index in river[:10]}
    found = scan.scores("hexside", river[:10:2], [], marked) > LIKE
    assert {thing for thing, is_like in zip(things, found, strict=True) if is_like} <= marked
