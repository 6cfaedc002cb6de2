import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image
from support.paper import box, pages, pixels, printed, spots, text_of, write_game

from builder.art.boards import Boards
from builder.art.counters.faces import counter_art
from builder.art.workshop import Workshop
from builder.paper.binding import bind
from builder.paper.box import box_wraps
from builder.paper.kit import PrintKit
from builder.paper.pages import Section
from builder.paper.rulebook.example import read_example
from builder.paper.rulebook.outline import read_outline
from builder.paper.rulebook.scenes import cutting
from wargame import load_game
from wargame.errors import InputError

BOXED = Path(__file__).with_name("boxed")


@pytest.fixture(scope="module")
def boxed():
    return load_game(BOXED)


def typeset(game):
    """The rulebook alone, bound as the kit binds it, and its warnings."""
    kit = PrintKit(game, Boards(game, Workshop()))
    kit.start_rules()
    return bind("Rules", [Section("Rules", "", [kit.rulebook.run(kit.paper)])]), kit.rulebook.warnings


@pytest.fixture(scope="module")
def book(boxed):
    pdf, warnings = typeset(boxed)
    assert warnings == []
    return pdf


def written(folder, source):
    game = write_game(folder)
    (folder / "rules.md").write_text(source, encoding="utf-8")
    return game


@pytest.mark.parametrize(
    ("source", "numbers"),
    [
        (
            "# Title\n**Players:** two\n## A\n**B.** x\n\n**Note:** y\n### C\n**D.** z\n## E",
            "1.0 1.1 1.2 1.2.1 2.0",
        ),
        ("# A\n##\u00a0B\n# 1939 campaign", "1.0 1.1 2.0"),
        (
            "## 7. Combat\n**7.2 Odds.** x\n\n[7.21] Round down.\n\n7.3 The roll.\n\n1.5 hexes\n## Notes",
            "7 7.2 7.21 7.3 -",
        ),
        ("**1. Go.** x\n\n**2. Stop.** y", "1 2"),
    ],
)
def test_cases_keep_the_designers_numbers_or_get_ours(source, numbers):
    blocks = read_outline(source, lambda picture: []).blocks
    assert " ".join(block["number"] or "-" for block in blocks if "number" in block) == numbers


def test_a_paragraph_runs_the_way_that_most_of_its_words_do(tmp_path):
    source = "# Law\n\nאבג אבג אבג אבג FIRST אבג אבג LAST\n\nONE and אבג and TWO\n"
    (page,) = pages(typeset(written(tmp_path, source))[0])
    first, last, one, two = (spots(page, word)[0][0] for word in ("FIRST", "LAST", "ONE", "TWO"))
    assert last < first and one < two


def test_text_flows_whole_through_two_columns_and_stays_text(tmp_path):
    long = " ".join(f"word{n}" for n in range(1500))
    awkward = "<b> #panic() $x$ @y // z"
    source = f"# Law\n\n**1. Go.** Move *now*, {awkward}\n\n- one\n- two\n\n| A | B |\n|-|-|\n| x | y |\n\n{long}\n"
    shown = pages(typeset(written(tmp_path, source))[0])
    text = text_of(*shown)
    assert len(shown) > 1 and f"1 Go. Move now, {awkward} • one • two A B x y" in text
    assert re.findall(r"word\d+", text) == long.split()
    assert [spots(shown[0], f"word{n}")[0][0] > 105 for n in (0, 600)] == [False, True]


def test_the_contents_give_the_true_pages_and_lead_there(book):
    shown = pages(book)
    contents = re.findall(r"(\d\.0) ([A-Z][a-z ]+?) [. ]+(\d)", text_of(shown[0]))
    assert len(contents) == 9 and len({page for *_, page in contents}) > 1
    for number, title, page in contents:
        assert f"{number} {title.upper()}" in text_of(shown[int(page) - 1])
    with pikepdf.open(BytesIO(book)) as pdf:
        ends = [link.get("/Dest", link.get("/A", {}).get("/D")) for link in pdf.pages[0].Annots]
        assert {pikepdf.Page(end[0]).index + 1 for end in ends} == {int(page) for *_, page in contents}


def test_charts_the_diagram_and_references_come_from_the_data(book):
    text = text_of(*pages(book))
    for words in (
        "1 AE AR AR NE BL DR",
        "Orange grove 3 2 shift 1 left",
        "an enemy zone (4.0)",
        "Back: reduced",
    ):
        assert words in text
    first = pages(book)[0]
    across = [spots(first, value)[0][0] for value in ("Attack", "Defense")]
    assert across == sorted(across)


def test_an_example_has_the_referees_arithmetic_and_the_route_by_road(boxed, book):
    text = text_of(*pages(book))
    assert "4+3 = 7 against 2 is 3 to 1" in text and "Not allowed. Spoon Guards" in text
    march, fight = read_example(boxed, BOXED / "attack.orders")
    assert march.captions[0].said
    assert [place.id for place in march.captions[1].marks[0].places] == ["0406", "0507", "0606", "0707"]
    assert {piece.counter.id: piece.place.id for piece in fight.pieces}["zest"] == "0707"
    drawn = [
        (mark.kind, *(place.id for place in mark.places)) for each in fight.captions for mark in each.marks
    ]
    assert drawn == [("attack", "0707", "0807"), ("move", "0807", "0907"), ("move", "0707", "0807")]
    cut = cutting(counter_art(boxed), fight, (87, 180), 120)
    assert cut.area.width * cut.scale == pytest.approx(87) and not cut.wide


def test_a_figure_that_cannot_be_drawn_is_named_by_its_line(tmp_path):
    (tmp_path / "outside.png").write_bytes(b"")
    figures = (
        "chart:ods",
        "counter:gard",
        "../outside.png",
        "https://example.org/a.png",
        "bad.orders",
        "far.orders",
    )
    source = (
        "".join(f"![]({name})\n\n" for name in figures)
        + "See [](#nowhere).\n\n![A photo](Art/my%20photo.png)\n"
    )
    game = written(tmp_path / "game", source)
    game.file("bad.orders").write_text("move nobody to 0101")
    game.file("far.orders").write_text("turn 1 march\nmove guard to 0609\nnext")
    game.file("art").mkdir()
    Image.new("RGB", (40, 20), "#3070b0").save(game.file("art/my photo.png"))
    pdf, warnings = typeset(game)
    causes = (
        "mean odds?",
        "mean guard?",
        "outside the game's",
        "fetches nothing",
        "nobody",
        "breaks a rule",
        "nowhere",
    )
    for line, (warning, cause) in enumerate(zip(warnings, causes, strict=True)):
        assert warning.startswith(f"rules.md, line {2 * line + 1}: ") and cause in warning
    assert (pixels(pages(pdf)[0], 2) == (0x30, 0x70, 0xB0)).all(axis=2).sum() > 160 * 80


def test_the_box_wraps_fit_the_box_and_take_a_designers_cover(tmp_path):
    game = written(tmp_path, "")
    Image.new("RGB", (30, 40), "#3070b0").save(tmp_path / "cover.png")
    game = printed(game, box=(100, 140, 20), cover="cover.png", cover_title=False, blurb="Walk and fight.")
    kit = PrintKit(game, Boards(game, Workshop()))
    lid, base = pages(bind("Box", [kit.section("Box", "", [box_wraps(kit.boards, ["9 counters"])])]))
    for page, size in ((lid, (170, 210)), (base, (166, 206))):
        assert box(page, "trim")[2:] - box(page, "trim")[:2] == pytest.approx(size, abs=0.01)
    rows, columns = np.nonzero((pixels(lid, 2) == (0x30, 0x70, 0xB0)).all(axis=2))
    assert (np.ptp(columns) / 2, np.ptp(rows) / 2) == pytest.approx((106.35, 146.35), abs=1.5)
    assert "Walk and fight." in text_of(base) and "9 counters" in text_of(base)
    with pytest.raises(InputError, match="box must be from"):
        box_wraps(Boards(printed(game, box=(9, 12, 2)), Workshop()), [])
