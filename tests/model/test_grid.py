"""The grid against plain geometry, for every orientation, stagger and direction of numbering."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wargame.grid import Grid, Section, letters
from wargame.hexes import Hex

ends = st.tuples(st.integers(1, 12), st.integers(1, 12))
grids = st.builds(
    Grid,
    columns=ends,
    rows=ends,
    orientation=st.sampled_from(["flat", "pointy"]),
    shifted=st.sampled_from(["even", "odd"]),
    numbering=st.sampled_from(["offset", "oblique-down", "oblique-up", "doubled"]),
    order=st.sampled_from(["column-row", "row-column"]),
    column_style=st.sampled_from(["numbers", "letters"]),
)
hexes = st.builds(Hex, st.integers(-30, 30), st.integers(-30, 30))


def around(grid, name):
    return {grid.name(hex_) for hex_ in grid.named[name].neighbours() if hex_ in grid}


@given(grids)
def test_every_hex_has_a_name_of_its_own(grid):
    assert len(grid.named) == grid.width * grid.height
    assert all(hex_ in grid and grid.hex_at(*grid.offset(hex_)) == hex_ for hex_ in grid.hexes())


@given(grids, hexes, st.floats(0, 2 * math.pi), st.floats(0, 0.499))
def test_a_point_near_a_centre_is_in_that_hex(grid, hex_, angle, distance):
    x, y = grid.centre(hex_)
    assert grid.hex_under((x + distance * math.cos(angle), y + distance * math.sin(angle))) == hex_


@given(grids, st.floats(-5, 20), st.floats(-5, 20))
def test_no_centre_is_nearer_a_point_than_that_of_its_hex(grid, x, y):
    under = grid.hex_under((x, y))
    nearest_other = min(math.dist(grid.centre(other), (x, y)) for other in under.neighbours())
    assert math.dist(grid.centre(under), (x, y)) <= nearest_other + 1e-9


@given(grids, hexes)
def test_each_side_lies_midway_to_its_neighbour(grid, hex_):
    corners, centre = grid.corners(hex_), grid.centre(hex_)
    for side, other in enumerate(hex_.neighbours()):
        assert math.dist(centre, grid.centre(other)) == pytest.approx(1)
        for axis in (0, 1):
            middle = corners[side][axis] + corners[(side + 1) % 6][axis]
            assert middle == pytest.approx(centre[axis] + grid.centre(other)[axis], abs=1e-9)


@given(grids)
def test_the_size_holds_every_hex(grid):
    corners = [corner for hex_ in grid.hexes() for corner in grid.corners(hex_)]
    assert all(-1e-9 <= corner[axis] <= grid.size[axis] + 1e-9 for corner in corners for axis in (0, 1))


@given(hexes, st.integers(0, 6))
def test_distance_is_the_number_of_steps(start, radius):
    reached = {start}
    for _ in range(radius):
        reached |= {other for hex_ in reached for other in hex_.neighbours()}
    assert set(start.within(radius)) == reached
    assert {hex_ for hex_ in start.within(radius + 1) if start.distance(hex_) <= radius} == reached


@given(hexes)
def test_opposite_hexes_are_three_sides_apart(hex_):
    ring = hex_.neighbours()
    assert tuple(map(hex_.opposite, ring)) == ring[3:] + ring[:3]


def test_even_columns_sit_lower_unless_told_otherwise():
    assert around(Grid(columns=(1, 5), rows=(1, 5)), "0202") == {
        "0201",
        "0203",
        "0102",
        "0103",
        "0302",
        "0303",
    }
    odd = Grid(columns=(1, 5), rows=(1, 5), shifted="odd")
    assert around(odd, "0202") == {"0201", "0203", "0101", "0102", "0301", "0302"}


def test_numbering_may_start_in_the_south_east():
    grid = Grid(columns=(9, 1), rows=(6, 1))
    assert (grid.name(grid.hex_at(0, 0)), grid.name(grid.hex_at(8, 5))) == ("0906", "0101")


def test_letters_double_after_z():
    assert [letters(number) for number in (1, 26, 27, 37, 53)] == ["A", "Z", "AA", "KK", "AAA"]


def test_a_section_is_numbered_in_its_own_way():
    extension = Section(columns=(4, 5), rows=(1, 3), prefix="E", first_column=11)
    grid = Grid(columns=(1, 5), rows=(1, 3), sections=(extension,))
    assert around(grid, "0302") == {"0301", "0303", "0201", "0202", "E1101", "E1102"}


@pytest.mark.parametrize(
    ("numbering", "name", "clockwise"),
    [
        ("oblique-down", "C5", "D5 C6 B6 B5 C4 D4"),
        ("oblique-up", "C5", "D6 C6 B5 B4 C4 D5"),
        ("doubled", "C5", "D6 C7 B6 B4 C3 D4"),
    ],
)
@pytest.mark.parametrize("shifted", ["even", "odd"])
def test_oblique_and_doubled_numbering(numbering, name, clockwise, shifted):
    first = 2 if (numbering, shifted) == ("doubled", "odd") else 1
    settings = {"numbering": numbering, "shifted": shifted, "digits": 1}
    flat = Grid(columns=(1, 6), rows=(first, 12), column_style="letters", **settings)
    assert [flat.name(hex_) for hex_ in flat.named[name].neighbours()] == clockwise.split()
    pointy = Grid(
        columns=(first, 12),
        rows=(1, 6),
        row_style="letters",
        order="row-column",
        orientation="pointy",
        **settings,
    )
    assert around(pointy, name) == set(clockwise.split())
