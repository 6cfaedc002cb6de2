"""What the rendered map shows in each hex and on each hexside."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from builder.art.colour import channels
from builder.art.map import BoardArt
from wargame.world import pair

GRIDS = [{"orientation": way, "shifted": shift} for way in ("flat", "pointy") for shift in ("even", "odd")]
FLAT = {"clear": "#ffffff", "woods": "#00ff00", "rough": "#ff0000", "mountain": "#000000", "sea": "#0000ff"}


def sides(art):
    """Each pair of adjacent hexes, with the middle of their hexside."""
    world = art.game.world
    for place in art.plan.hexes.values():
        for other in world.neighbours(place):
            if place.id < other.id:
                yield place, other, np.mean([art.layout.centre(place), art.layout.centre(other)], axis=0)


def inked(picture, point, reach):
    x, y = map(round, point)
    return bool((picture[y - reach : y + reach + 1, x - reach : x + reach + 1, 3] > 200).any())


def in_flat_colours(game, folder):
    lines = [
        f'{word} = {{ shape = "{"water" if word == "sea" else "plain"}", fill = "{fill}", ink = "", light = "" }}'
        for word, fill in FLAT.items()
    ]
    (folder / "flat.toml").write_text("\n".join(["[ground]", *lines]))
    return BoardArt(replace(game, folders=(folder,)), "map", "flat.toml")


def assert_middles_are_their_own(art, picture, places):
    reach = 0.27 * art.layout.scale
    for place in places:
        x, y = art.layout.centre(place)
        wanted = channels(FLAT[art.game.world.site(place).terrain[0]])
        ring = [(x + reach * math.cos(turn / 2), y + reach * math.sin(turn / 2)) for turn in range(13)]
        for east, south in [(x, y), *ring]:
            assert tuple(picture[round(south), round(east), :3]) == wanted, place.id


@pytest.mark.parametrize(("grid", "gaps"), list(zip(GRIDS, (0, 0.15, 0.15, 0), strict=True)))
def test_the_middle_of_each_hex_is_its_own_terrain(made_up, pixels, tmp_path, grid, gaps):
    art = in_flat_colours(made_up(list(FLAT), gaps=gaps, **grid), tmp_path)
    picture = pixels(art.sheet(), "Plain", "Ground", "Cover", "Water", "Frame")
    assert_middles_are_their_own(art, picture, art.plan.hexes.values())


def test_a_monster_map_is_drawn_in_its_layouts_smaller_pixels(made_up, pixels, tmp_path):
    art = in_flat_colours(made_up(["clear"] * 30 + list(FLAT), size=(72, 70)), tmp_path)
    assert art.layout.scale == 64
    picture = pixels(replace(art.sheet(), width=900, height=900), "Plain", "Ground", "Cover", "Water")
    shown = [place for place in art.plan.hexes.values() if max(art.layout.centre(place)) < 860]
    assert len({art.game.world.site(place).terrain for place in shown}) == len(FLAT)
    assert_middles_are_their_own(art, picture, shown)


def test_each_visegrad_hex_looks_more_like_its_own_terrain_than_any_other(visegrad, bundled, pixels):
    (art,) = bundled("visegrad")
    picture = pixels(art.sheet(), "Plain", "Ground", "Relief", "Cover", "Water")
    seen = {}
    for place in art.plan.hexes.values():
        x, y = art.layout.centre(place)
        tone = picture[y - 32 : y + 32, x - 32 : x + 32, :3].mean(axis=(0, 1))
        seen.setdefault(visegrad.world.site(place).terrain[0], []).append(tone)
    usual = {name: np.median(tones, axis=0) for name, tones in seen.items()}
    assert len(usual) == 6
    for name, tones in seen.items():
        assert {min(usual, key=lambda other: math.dist(usual[other], tone)) for tone in tones} == {name}


@pytest.mark.parametrize("grid", GRIDS)
def test_water_runs_along_its_hexsides_and_no_others(made_up, pixels, grid):
    game = made_up(["clear"], hexsides=["river", "river", "major-river", "canal", "water"], **grid)
    art = BoardArt(game, "map")
    picture = pixels(art.sheet(), "Water")
    for one, other, middle in sides(art):
        wet = pair(one, other) in game.world.hexsides
        assert inked(picture, middle, 2 if wet else 8) == wet, (one.id, other.id)


@pytest.mark.parametrize("grid", GRIDS)
def test_routes_cross_only_their_own_hexsides(made_up, pixels, grid):
    game = made_up(["clear"], routes=["road", "highway", "railway", "primary-road"], **grid)
    art = BoardArt(game, "map")
    picture = pixels(art.sheet(), "Routes")
    crossed = {pair(*ends) for route in game.world.routes for ends in pairwise(route.places)}
    for one, other, middle in sides(art):
        east, south = np.subtract(art.layout.centre(one), art.layout.centre(other)) / art.layout.scale
        along = [middle + step * np.array([south, -east]) for step in range(-27, 28)]
        assert any(inked(picture, point, 1) for point in along) == (pair(one, other) in crossed)


def test_borders_part_countries_and_nothing_else(visegrad, bundled, pixels):
    (art,), world = bundled("visegrad"), visegrad.world
    picture = pixels(art.sheet(), "Borders")
    for one, other, middle in sides(art):
        sites = world.site(one), world.site(other)
        countries = [{id_ for id_ in site.regions if world.regions[id_].kind == "country"} for site in sites]
        frontier = countries[0] != countries[1] and all("sea" not in site.terrain for site in sites)
        assert inked(picture, middle, 8) == frontier, (one.id, other.id)


def test_a_missing_hex_is_off_the_map(made_up, pixels):
    art = BoardArt(made_up(["clear"], gaps=0.1), "map")
    picture = pixels(art.sheet(), "Plain", "Ground", "Frame")
    missing = [hex_ for hex_ in art.plan.grid.hexes() if hex_ not in art.plan.hexes]
    assert missing
    for x, y in map(art.plan.centre, missing):
        assert tuple(picture[round(y), round(x), :3]) == channels(art.plan.theme.sheet.surround)


def test_areas_have_their_terrain_rivers_borders_and_joins(area_game, pixels):
    art = BoardArt(area_game, "map")
    picture, styles = pixels(art.sheet(), "Plain", "Ground", "Areas"), art.plan.theme.styles

    def shown(x, y, reach=8):
        east, south = map(round, art.layout.pixel((x, y)))
        patch = picture[south - reach : south + reach + 1, east - reach : east + reach + 1, :3]
        return set(map(tuple, patch.reshape(-1, 3).tolist()))

    for point, word in (((1.5, 1.5), "woods"), ((4.5, 4.5), "clear"), ((1, 5.2), "marsh"), ((2, 3.8), "sea")):
        assert channels(styles[word].fill) in shown(*point)
    assert shown(4.5, 3, 2) == {channels(styles["major-river"].fill)}
    assert channels(styles["border"].ink) in shown(3, 1.5)
    strait = set().union(*(shown(x / 10, 3.8) for x in range(3, 20)))
    assert channels(art.plan.theme.sheet.ink) in strait
