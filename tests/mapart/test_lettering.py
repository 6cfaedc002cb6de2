"""Names, numbers and symbols keep clear of one another, and are really there."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pypdfium2
import pytest
from support.drawings import placed_texts, texts

from builder.art import render
from builder.art.counters import review
from builder.art.map import BoardArt
from wargame import bundled_games
from wargame.errors import InputError
from wargame.places import Label

SIGNS = ["town", "city", "capital", "port", "industry", "airbase", "fort"]


def overlaps(art):
    """Pairs of marks that share ground, found a strip at a time."""
    strips = {}
    for index, mark in enumerate(art.field.space.marks):
        for box in mark.boxes:
            for strip in range(int(box.top // 100), int(box.bottom // 100) + 1):
                strips.setdefault(strip, []).append((index, mark.text, box))
    pairs = (two for found in strips.values() for two in combinations(found, 2))
    return {(a[1], b[1]) for a, b in pairs if a[0] != b[0] and a[2].meets(b[2])}


@pytest.mark.parametrize("name", bundled_games())
def test_the_bundled_maps_have_every_name_and_no_collision(bundled, name):
    for art in bundled(name):
        game, board = art.game, art.plan.board.id
        assert art.warnings == []
        assert overlaps(art) == set()
        placed = {mark.text for mark in art.field.space.marks if mark.kind == "name"}
        wanted = {game.world.site(place).name for place in art.plan.places} - {""}
        assert placed == wanted | {label.text for label in game.world.labels if label.place.board == board}
        assert len(art.light().svg(outlines=True).encode()) < 2_500_000


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_no_ink_is_shared_on_a_crowded_map(made_up, pixels, orientation):
    art = BoardArt(made_up(["clear"], SIGNS, ["river"], ["road", "highway"], orientation=orientation), "map")
    layers = [pixels(art.sheet(), layer)[..., 3] > 0 for layer in ("Names", "Hex numbers", "Symbols")]
    assert all(layer.any() for layer in layers)
    assert sum(layer.astype(int) for layer in layers).max() == 1
    # Names cannot touch if their boxes do not, and each is inside its boxes.
    assert overlaps(art) == set()
    for mark in art.field.space.marks:
        for box in mark.boxes if mark.kind == "name" else ():
            left, top, right, bottom = map(round, box.grown(2))
            layers[0][top:bottom, left:right] = False
    assert not layers[0].any()


def test_each_hex_holds_its_own_number(bundled):
    (art,) = bundled("visegrad")
    found = placed_texts(art.sheet().layers["Hex numbers"])
    assert len(found) == len(art.plan.hexes)
    for x, y, text in found:
        assert art.layout.place_at(float(x) + 12, float(y) - 4).id == text


def test_an_areas_name_is_inside_it(area_game):
    art = BoardArt(area_game, "map")
    names = {mark.text: mark.boxes[0] for mark in art.field.space.marks if mark.kind == "name"}
    assert len(names) == 5
    for name, box in names.items():
        assert {area_game.world.title(art.layout.place_at(*corner)) for corner in box.corners} == {name}


def test_the_pdf_is_vector_at_true_size_with_real_text(made_up):
    game = made_up(["woods", "mountain", "rough", "sea", "marsh"], SIGNS, ["river"], ["road"])
    art = BoardArt(game, "map")
    page = pypdfium2.PdfDocument(render.pdf([art.sheet()], art.mm_per_pixel))[0]
    words = page.get_textpage()
    text = words.get_text_range()
    assert all(place in text for place in game.world.places)
    assert "Łódź" in text or "ŁÓDŹ" in text
    assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    assert page.get_width() / 72 * 25.4 / art.sheet().width * art.layout.scale == pytest.approx(22, abs=0.01)


def test_the_svg_has_named_layers_and_needs_no_font(made_up):
    from lxml import etree

    svg = (
        BoardArt(made_up(["woods", "mountain"], SIGNS, ["river"], ["road"]), "map").sheet().svg(outlines=True)
    )
    root = etree.fromstring(svg.encode())
    assert {"Ground", "Cover", "Water", "Grid", "Routes", "Names"} <= set(
        root.xpath("//@*[local-name()='label']")
    )
    assert not {etree.QName(element).localname for element in root.iter()} & {"text", "filter", "mask", "b"}
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', svg)) <= set(root.xpath("//@id"))


def test_names_that_cannot_be_printed_are_reported(made_up):
    game = made_up(["clear"], size=(2, 2))
    place = game.world.places["0101"]
    labels = tuple(Label(text=text, style="region", place=place) for text in ("W" * 90, "北京"))
    game = replace(game, world=replace(game.world, labels=labels))
    art = BoardArt(game, "map")
    (cramped,), (foreign,) = art.warnings, review(game)
    assert "no room for the name 'WWW" in cramped and "'北京' prints with a box" in foreign.message
    assert not any("WWW" in text for text in texts(art.sheet().layers["Names"]))


def test_an_unknown_label_style_is_an_error(made_up):
    game = made_up(["clear"], size=(2, 2))
    label = Label(text="Here", style="contry", place=game.world.places["0101"])
    with pytest.raises(InputError, match="unknown label style 'contry'; did you mean country"):
        BoardArt(replace(game, world=replace(game.world, labels=(label,))), "map")


def test_a_named_value_is_printed_in_its_hex(made_up, pixels):
    game = made_up(["clear"], size=(3, 3))
    sites = {**game.world.sites, "0202": replace(game.world.sites["0202"], values={"points": 7})}
    art = BoardArt(replace(game, world=replace(game.world, sites=sites)), "map")
    assert texts(art.sheet().layers["Symbols"]) == ["7"]
    south, east = np.nonzero(pixels(art.sheet(), "Symbols")[..., 3])
    assert {art.layout.place_at(x, y).id for x, y in zip(east, south, strict=True)} == {"0202"}


def test_halos_eat_no_letters_in_print(made_up):
    sheet = BoardArt(made_up(["clear"], SIGNS, size=(4, 4)), "map").sheet()
    names = replace(sheet, width=600, height=600, layers={"Names": sheet.layers["Names"]})
    bare = replace(
        names, layers={"Names": tuple(e for e in sheet.layers["Names"] if e.elementname == "text")}
    )
    pages = pypdfium2.PdfDocument(render.pdf([names, bare], 1))
    haloed, plain = (np.asarray(page.render(scale=1.5).to_pil().convert("L")) for page in pages)
    assert (plain < 60).sum() > 1000
    assert not ((plain < 60) & (haloed > 220)).any()
