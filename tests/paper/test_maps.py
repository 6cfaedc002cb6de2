"""The map on one sheet and in tiles, measured in the PDFs."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box as rectangle
from shapely import union_all
from support.paper import box, pages, spots, text_of

from builder.art.sizes import PAPERS
from builder.paper.pages import Paper
from builder.paper.tiling import tile
from wargame.errors import InputError

A4 = Paper("A4", 210, 297, 7)


def test_a_hex_is_its_size(built):
    (page,) = pages(built.folder / "print/map.pdf")
    ((_, top),), ((_, bottom),) = spots(page, "0301"), spots(page, "0309")
    ((west, _),), ((east, _),) = spots(page, "0105"), spots(page, "0505")
    assert bottom - top == pytest.approx(8 * 24, abs=0.1)
    # The digits differ a little in width, and each number is centred.
    assert (east - west) / 4 == pytest.approx(24 * math.sqrt(3) / 2, abs=0.1)
    assert box(page, "trim") - box(page, "bleed") == pytest.approx([3, 3, -3, -3], abs=0.01)


def test_the_tiles_are_the_whole_map_at_its_true_size(built):
    (whole,) = pages(built.folder / "print/map.pdf")
    diagram, *tiles = pages(built.folder / "print/map-tiles.pdf")
    windows = []
    for page in tiles:
        # A tile holds all the map's text, clipped, so two hex numbers show where it lies and its scale.
        shifts = [np.subtract(spots(whole, name)[0], spots(page, name)[0]) for name in ("0107", "0609")]
        assert shifts[0] == pytest.approx(shifts[1], abs=0.1)
        windows.append(rectangle(*(box(page, "trim") + np.tile(shifts[0], 2))))
        name = re.search(r"tile([A-Z]\d)", text_of(page).replace(" ", ""))[1]
        assert name in text_of(diagram).split()
    assert len(tiles) > 1
    assert union_all(windows).symmetric_difference(rectangle(*box(whole, "trim"))).buffer(-0.05).is_empty
    left, top, right, bottom = windows[0].intersection(windows[1]).bounds
    assert min(right - left, bottom - top) == pytest.approx(10, abs=0.1)
    assert re.search("(A2|B1)goeshere", text_of(tiles[0]).replace(" ", ""))


@settings(max_examples=40)
@given(st.floats(30, 1500), st.floats(30, 1500), st.sampled_from(sorted(PAPERS)), st.floats(0, 25))
def test_tiles_cover_any_map_on_no_more_pages_than_a_plain_grid(width, height, name, overlap):
    paper = Paper(name, *PAPERS[name], 7)
    tiles = tile(width, height, paper, overlap)
    covered = union_all([rectangle(*area[:2], area.right, area.bottom).buffer(1e-6) for _, area, _ in tiles])
    assert covered.contains(rectangle(0, 0, width, height))
    assert all(a.width <= p.body.width + 1e-6 and a.height <= p.body.height + 1e-6 for _, a, p in tiles)
    assert len({each.name for each in tiles}) == len(tiles)
    for _, _, across, down in (paper.body, paper.turned.body):
        plain = math.ceil((width - overlap) / (across - overlap)) * math.ceil(
            (height - overlap) / (down - overlap)
        )
        assert len(tiles) <= plain


def test_turning_one_row_of_pages_can_save_a_page():
    # Three upright pages over two on their side; either way round alone takes six.
    assert len(tile(550, 450, A4, 10)) == 5


def test_too_much_overlap():
    with pytest.raises(InputError, match="overlap of 150 mm is too much for A4"):
        tile(500, 500, A4, 150)
