"""Counter sheets, measured in the PDFs."""

from dataclasses import replace

import numpy as np
import pytest
from support.paper import MM, PIXELS_PER_MM, box, pages, patch, pixels, printed, spots, text_of, with_counters

from builder.art.boards import Boards
from builder.art.workshop import Workshop
from builder.paper.kit import PrintKit
from wargame import load_game
from wargame.counters import Counter, Face
from wargame.errors import InputError

SMALL = "120x150mm"
COLOURS = [(f"#{40 + 16 * n:02x}2080", f"#20{40 + 16 * n:02x}60") for n in range(9)]
TWO_FACED = [
    Counter(id=f"c{n}", name="", front=Face(colour=front), back=Face(colour=back), back_is="other")
    for n, (front, back) in enumerate(COLOURS)
]
PLAIN = [
    replace(each, front=replace(each.front, layout="unit"), back=replace(each.back, layout="unit"))
    for each in TWO_FACED
]


def sheets(game, name="counters", **settings):
    game = printed(game, **settings)
    kit = PrintKit(game, Boards(game, Workshop()))
    kit.add_counters()
    return pages(kit.files()[f"print/{name}.pdf"])


def dark(line):
    """The middle of each dark mark along a line of pixels, in millimetres."""
    marked = np.flatnonzero(line.max(axis=1) < 90)
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > 1) + 1)
    return [(run.mean() + 0.5) / PIXELS_PER_MM for run in runs if len(run)]


@pytest.mark.parametrize("size", [12.7, 14.2875, 15.875, 20])
def test_a_counter_is_its_size_between_its_cut_marks_with_bleed_beyond(tiny, size):
    front, _ = sheets(
        with_counters(tiny, replace(PLAIN[0], count=2)), paper=SMALL, counter_size=size, bleed=2
    )
    picture = pixels(front)
    left, top, right, bottom = patch(picture, COLOURS[0][0])
    for y in (top - 1, bottom + 1):
        assert dark(picture[round(y * PIXELS_PER_MM)]) == pytest.approx([left + 2, left + 2 + size], abs=0.1)
    for x in (left - 1, right + 1):
        cuts = dark(picture[: 100 * PIXELS_PER_MM, round(x * PIXELS_PER_MM)])
        assert cuts == pytest.approx([top + 2 + row * size for row in range(3)], abs=0.1)
    assert (right - left, bottom - top) == pytest.approx((size + 4, 2 * size + 4), abs=0.1)
    assert box(front, "bleed") == pytest.approx([left, top, right, bottom], abs=0.1)
    assert box(front, "trim") == pytest.approx([left + 2, top + 2, right - 2, bottom - 2], abs=0.1)
    x1, y1, x2, y2 = (round(edge * PIXELS_PER_MM) for edge in (left, top, right, bottom))
    assert len(np.unique(picture[y1:y2, x1:x2].reshape(-1, 3), axis=0)) == 1, "a mark strays into the bleed"


@pytest.mark.parametrize("offset", [(0, 0), (1.5, -0.7)])
@pytest.mark.parametrize("duplex", ["long-edge", "short-edge"])
def test_each_back_is_behind_its_front(tiny, duplex, offset):
    game = with_counters(tiny, *(replace(each, count=2) for each in PLAIN))
    fronts, backs = map(pixels, sheets(game, paper=SMALL, duplex=duplex, back_offset=offset))
    for front, back in COLOURS:
        left, top, right, bottom = patch(backs, back) - np.tile(offset, 2)
        turned_over = [120 - right, top, 120 - left, bottom]
        turned_up = [left, 150 - bottom, right, 150 - top]
        assert patch(fronts, front) == pytest.approx(
            turned_over if duplex == "long-edge" else turned_up, abs=0.1
        )


@pytest.mark.parametrize("duplex", ["long-edge", "short-edge"])
def test_counters_that_share_their_cuts_keep_their_own_backs(tiny, duplex):
    faces = [Face(nation="reds", label=f"N{n:02}", layout="unit") for n in range(23)]
    game = with_counters(tiny, *(Counter(id=face.label, name="", front=face, back=face) for face in faces))
    front, back = sheets(game, paper=SMALL, duplex=duplex)
    left, top, _, _ = box(front, "trim")
    # The reader finds words only the right way up.
    back.set_rotation(180 * (duplex == "short-edge"))

    def cell(x, y):
        return (x - left) // 12.7, min(range(6), key=lambda row: abs(y - rows[min(row, len(rows) - 1)]))

    rows = sorted({round(spots(front, face.label)[0][1], 1) for face in faces})
    assert len(rows) == 4 and top < rows[0]
    for face in faces:
        (here,), ((x, y),) = spots(front, face.label), spots(back, face.label)
        assert cell(*here) == (cell(120 - x, y) if duplex == "long-edge" else cell(x, 150 - y))


def test_a_folded_sheet_mirrors_backs_about_its_fold(tiny):
    (page,) = sheets(with_counters(tiny, *PLAIN[:6]), paper=SMALL, duplex="fold")
    picture = pixels(page)
    for front, back in COLOURS[:6]:
        left, top, right, bottom = patch(picture, back)
        assert patch(picture, front) == pytest.approx([150 - right, top, 150 - left, bottom], abs=0.1)
        assert left > 75


def test_every_counter_is_printed_as_often_as_the_data_says(tiny):
    counts = {"Alpha": 1, "Bravo": 7, "Charlie": 64, "Delta": 30}
    counters = [
        Counter(
            id=label,
            name="",
            count=count,
            front=Face(nation=nation, label=label),
            back=Face(label=label[::-1]),
        )
        for (label, count), nation in zip(counts.items(), ["reds", "blues"] * 2, strict=True)
    ]
    secret = Counter(id="dial", name="Dial", kind="choice", front=Face(label="Dial"), options=("1", "2"))
    shown = sheets(with_counters(tiny, *counters, secret), paper=SMALL)
    fronts, backs = text_of(*shown[::2]), text_of(*shown[1::2])
    assert len(shown) > 2 and "DIAL" not in fronts
    assert {label: fronts.count(label.upper()) for label in counts} == counts
    assert {label: backs.count(label[::-1].upper()) for label in counts} == counts


def test_red_dragon_falling_has_its_176_counters():
    game = load_game("red-dragon-falling")
    marked = [replace(c, front=Face(nation=c.front.nation, label="QQ")) for c in game.counters.values()]
    assert text_of(*sheets(with_counters(game, *marked))[::2]).count("QQ") == 176


def test_a_die_sheet_and_its_die_line_agree(tiny):
    die = {
        "sheet": "100x80mm",
        "columns": 2,
        "rows": 2,
        "across": 2,
        "down": 1,
        "left": "10mm",
        "top": "20mm",
    }
    game = printed(with_counters(tiny, replace(PLAIN[0], count=4), PLAIN[1]), die="mine", dies={"mine": die})
    (front, back), (line,) = sheets(game, "counters-die"), sheets(game, "die-line")
    left, top, right, bottom = box(front, "trim")
    assert (right - left, bottom - top) == pytest.approx((100, 80), abs=0.01)
    assert box(line, "trim") == pytest.approx(box(front, "trim"))
    block = np.array([left + 10, top + 20, left + 35.4, top + 45.4])
    bleed = np.array([-1.5, -1.5, 1.5, 1.5])
    assert patch(pixels(front), COLOURS[0][0]) == pytest.approx(block + bleed, abs=0.1)
    mirrored = np.array([right - 35.4, top + 20, right - 10, top + 45.4])
    assert patch(pixels(back), COLOURS[0][1]) == pytest.approx(mirrored + bleed, abs=0.1)
    magenta = pixels(line)[round((top + 25) * PIXELS_PER_MM)][:, 1:2]
    cuts = [left + 10 + step for step in (0, 12.7, 25.4, 28.4, 41.1, 53.8)]
    assert dark(magenta) == pytest.approx(cuts, abs=0.1)


@pytest.mark.parametrize(
    ("die", "size", "count"),
    [("half-inch-280", 12.7, 280), ("nine-sixteenths-216", 14.2875, 216), ("five-eighths-160", 15.875, 160)],
)
def test_a_bundled_die_holds_what_its_name_says(tiny, die, size, count):
    game = with_counters(tiny, Counter(id="a", name="", count=count + 1, front=Face(label="QQ")))
    fronts = sheets(game, "counters-die", die=die, counter_size=size)[::2]
    assert [text_of(page).count("QQ") for page in fronts] == [count, 1]


def test_the_calibration_cross_falls_on_both_zeros(tiny):
    front, back = sheets(tiny, "calibration", paper=SMALL, back_offset=(2, 2))
    cross, scales = pixels(front), pixels(back)
    assert dark(cross[50 * PIXELS_PER_MM]) == pytest.approx([60], abs=0.1)
    # Only the zero ticks are as long as 5 mm.
    assert dark(scales[round((75 - 26.5) * PIXELS_PER_MM)]) == pytest.approx([60], abs=0.1)
    assert dark(scales[1200:1800, round((60 + 26.5) * PIXELS_PER_MM)]) == pytest.approx([15], abs=0.1)


@pytest.mark.parametrize(
    ("paper", "size"),
    [("a4", (210, 297)), ("Letter", (215.9, 279.4)), ("a3", (297, 420)), ("tabloid", (279.4, 431.8))],
)
def test_papers(tiny, paper, size):
    assert np.array(sheets(tiny, paper=paper)[0].get_size()) * MM == pytest.approx(size, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"paper": "20x20mm"}, "too small for a counter of 12.7 mm"),
        ({"paper": "0x20mm"}, "too small for a counter"),
        ({"paper": "60x90mm"}, "too small for the kit"),
        ({"counter_size": 191}, "too small for a counter of 191 mm"),
        ({"paper": "foolscap"}, "unknown paper 'foolscap'; use a4"),
        ({"safe_zone": 7}, "safe_zone of 7 mm leaves no room"),
        ({"back_offset": (30, 0)}, "would push the backs off"),
        ({"die": "acme"}, "unknown die 'acme'; use half-inch-280"),
        ({"die": "five-eighths-160"}, "cuts counters of 15.875 mm"),
        ({"die": "d", "dies": {"d": {"sheet": "50x50mm"}}}, "sheet is too small for its blocks"),
        ({"die": "d", "dies": {"d": {"sheet": "a4", "colums": 3}}}, "unknown setting 'colums'"),
        ({"die": "d", "dies": {"d": {"sheet": "a4", "rows": 0}}}, "rows must be a whole number"),
        ({"die": "d", "dies": {"d": {}}}, "needs the size of its sheet"),
    ],
)
def test_settings_that_cannot_be_printed(tiny, settings, message):
    with pytest.raises(InputError, match=message):
        sheets(tiny, **settings)
