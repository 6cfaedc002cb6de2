"""The printed sheet: its size, what lies on it, and the reinforcements on its turn track."""

import re
from dataclasses import replace
from itertools import combinations

import pytest
from support.drawings import placed_texts, texts
from support.paper import printed, write_game

from builder.art.boards import Boards
from builder.art.map import BoardArt
from builder.art.map.panel import BoxesCard, TrackCard
from builder.art.map.plan import Box
from builder.art.workshop import Workshop
from wargame import load_game
from wargame.errors import InputError

PLACES = """id,name,kind,role,spaces,at,size
turn,Time,track,turn,"Dawn, Noon, Dusk, Night",,
score,Score,track,,0 to 29,,
reserve,Reserve,box,,,,
fixed,Fixed,box,,,"6, 0","2, 2"
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    write_game(folder)
    (folder / "places.csv").write_text(PLACES)
    (folder / "setup.csv").write_text(
        "counter,copies,where,turn\nguard,,0203,4\ntank,3,edge:east,2\nsmoke,,0101,3\n"
    )
    return load_game(folder)


def on(game, sheet):
    board = replace(game.world.boards["map"], sheet=sheet)
    return BoardArt(replace(game, world=replace(game.world, boards={"map": board})), "map")


def millimetres(art):
    return [side * art.mm_per_pixel for side in (art.printed().width, art.printed().height)]


@pytest.mark.parametrize(
    ("sheet", "size"),
    [
        ("22x17in", (431.8, 558.8)),
        ("22×34in", (558.8, 863.6)),
        ("A2", (420, 594)),
        ("a3", (297, 420)),
        ("", None),
    ],
)
def test_everything_lies_on_the_sheet_and_every_space_holds_a_counter(small, sheet, size):
    art = on(small, sheet)
    assert size is None or sorted(millimetres(art)) == pytest.approx(size)
    paper, unit = art.on_paper, art.mm_per_pixel
    east, south = paper.shift
    kept = [art.plan.field, art.plan.box(art.layout.cells[small.world.places["fixed"]])]
    boxes = [Box(a + east, b + south, c + east, d + south) for a, b, c, d in kept] + [
        card.box for card in paper.cards
    ]
    assert not any(one.meets(other) for one, other in combinations(boxes, 2))
    assert all(min(box) > 0 and box.right < paper.width and box.bottom < paper.height for box in boxes)
    cells = {
        place.id: min(cell.width, cell.height) * zoom * unit
        for card, box, zoom in paper.cards
        if isinstance(card, TrackCard | BoxesCard)
        for place, cell in card.cells(Box(0, 0, box.width / zoom, box.height / zoom)).items()
    }
    assert len(cells) == 4 + 30 + 1 and min(cells.values()) >= 12.7 + 1.49


def test_a_sheet_changes_nothing_in_the_module(small):
    chosen = on(small, "a2")
    assert chosen.sheet().digest == on(small, "").sheet().digest
    assert chosen.game.fingerprint == small.fingerprint


def test_covers_and_examples_get_a_map_on_which_nothing_has_moved(tmp_path):
    game = write_game(tmp_path)
    # The second is a little wider than the map, which is centred on it.
    for sheet, same in (("", True), ("165x900mm", False)):
        boards = Boards(on(game, sheet).game, Workshop())
        assert (boards.backdrop("map") is boards.on_paper("map")) == same
        module = boards.on_screen("map").width / 120 * 24
        assert boards.as_laid_out("map").width == pytest.approx(module)
        boards.workshop.close()


def test_without_a_sheet_the_panel_is_narrower_than_the_modules(bundled):
    (art,) = bundled("visegrad")
    assert art.printed().height == pytest.approx(art.sheet().height, abs=1)
    assert art.layout.field.width > 0.73 * art.printed().width


@pytest.mark.parametrize(
    ("sheet", "message"),
    [("200x200mm", "the map and its margins alone take 216 × 252 mm"), ("230x290mm", "no room for .*Score")],
)
def test_what_does_not_fit_is_named_and_the_advice_is_good(small, sheet, message):
    with pytest.raises(InputError, match=f"Map does not fit a sheet of {sheet}: .*{message}") as caught:
        on(small, sheet).printed()
    if sheet == "230x290mm":
        size = float(re.search(r"hex_size of ([\d.]+)mm", str(caught.value))[1])
        assert millimetres(on(printed(small, hex_size=size), sheet)) == pytest.approx([230, 290])
        with pytest.raises(InputError):
            on(printed(small, hex_size=size + 0.5), sheet).printed()


def test_a_map_that_is_lost_on_its_sheet_is_told_how_large_it_could_be(small):
    art = on(small, "22x17in")
    art.printed()
    assert re.fullmatch(
        r"Map takes under half of its sheet, which has room for a hex_size of [\d.]+mm", *art.warnings
    )


def test_the_turn_track_counts_the_units_that_arrive(small):
    art = on(small, "")
    shown = placed_texts(art.sheet().layers["Boxes and tracks"])
    chips = {art.layout.place_at(x, y).id: text for x, y, text in shown if re.fullmatch(r"\+\d+", text)}
    noon, night = (small.world.tracks["turn"].spaces[index].id for index in (1, 3))
    assert chips == {noon: "+3", night: "+1"}
    assert "+3" in texts(art.printed().layers["Key and charts"])
