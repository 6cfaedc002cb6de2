"""The bound kit, its cards, its SVGs and its index page."""

import re
from dataclasses import replace
from urllib.parse import unquote

import pikepdf
import pypdfium2
import pytest
from lxml import etree, html
from support.drawings import found
from support.paper import pages, printed, spots, text_of, write_game

from builder.art import render
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import circle
from builder.art.tables import Block, Tables
from builder.art.wording import in_words
from builder.kit import build
from builder.paper.flow import fitted
from builder.paper.pages import home_paper
from wargame import load_game
from wargame.errors import InputError

AWKWARD = '3/82 "Łódź"; $x$ <b> #[a] {{b}}'


def test_the_contents_page_says_where_each_part_is(built):
    book = pypdfium2.PdfDocument(built.folder / "print/print-and-play.pdf")
    cover = text_of(book[0])
    marks = {mark.get_title(): mark.get_dest().get_index() for mark in book.get_toc()}
    assert list(marks) == [
        "Contents",
        "Map",
        "Calibration",
        "Counters",
        "Player aids",
        "Set-up: The Only Battle",
    ]
    assert f"on card {marks['Counters'] + 1}–{marks['Counters'] + 2}" in cover
    assert "Counters · sheet 1 of 1 · front" in text_of(book[marks["Counters"]])
    for words in ("TINY ŁÓDŹ", "Drawn by the test.", "Edition 3", "RGB"):
        assert words in cover


def test_the_ruler_is_true(built):
    cover = pages(built.folder / "print/print-and-play.pdf")[0]
    ((_, level),) = spots(cover, "0 cm")
    ten, fourteen = (next(x for x, y in spots(cover, n) if abs(y - level) < 0.1) for n in ("10", "14"))
    assert fourteen - ten == pytest.approx(40, abs=0.1)


def test_the_aids_say_what_the_referee_uses(built):
    text = text_of(*pages(built.folder / "print/player-aids.pdf"))
    for words in (
        "Forced March Walk briskly. [4.1]",
        "Ford +½ shift 2 left",
        "Die 1:1 2:1 1 AR AR",
        "5 DE DE",
    ):
        assert words in text
    assert "AR Attacker runs Retreats 2 hexes" in text
    assert "Half are eliminated or loses 1 step May" in text


def test_a_set_up_card_shows_each_counter_with_its_place_and_turn(built):
    text = text_of(*pages(built.folder / "print/setup-only.pdf"))
    assert re.search("RED AT START 0203 Grd.*7-4 BLUE TURN 2 The east edge Tnk.*9-8 ×3", text)


@pytest.mark.parametrize(
    ("selector", "words"),
    [
        ("2017", "2017 Warsaw"),
        ("poland city, poland port", "Poland (City or Port)"),
        ("edge:east !ukraine !sea", "The east edge, but not Ukraine or Sea"),
        ("2017~2, russian-air", "Within 2 of 2017 or Russian aircraft"),
    ],
)
def test_places_in_words(selector, words):
    assert in_words(load_game("visegrad"), selector) == words


def test_a_card_shrinks_only_to_save_a_page(tiny):
    paper = home_paper(tiny)

    def card(rows):
        blocks = [Block(paper.body.height / 10.5, circle(0, 0, 1))] * rows
        return [page.layers["Card"] for page in fitted(tiny, lambda _: [blocks], paper, Tables(190, 3), "")]

    for rows, counts, scale in ((10, [10], 1), (11, [11], 0.88), (12, [10, 2], 1)):
        assert [len(found(page, "circle")) for page in card(rows)] == counts
        assert card(rows)[0][0]["transform"].startswith("translate" if scale == 1 else f"matrix({scale} 0 0")


def test_pdfs_are_vector_with_their_fonts_inside(built):
    with pikepdf.open(built.folder / "print/print-and-play.pdf") as book:
        parts = [each for each in book.objects if isinstance(each, pikepdf.Dictionary | pikepdf.Stream)]
        fonts = [part for part in parts if part.get("/Type") == "/FontDescriptor"]
        assert fonts and all("/FontFile2" in font and "Fira" in str(font.FontName) for font in fonts)
        assert not [part for part in parts if part.get("/Subtype") == "/Image"]
        assert book.check_pdf_syntax() == []


def test_svgs_have_named_layers_true_size_and_no_need_of_a_font(built):
    for path in built.folder.glob("print/*.svg"):
        root = etree.parse(path).getroot()
        assert root.get("width").endswith("mm") and root.find(".//{*}text") is None
        ids = {f"#{each}" for each in root.xpath("//@id")}
        assert set() < set(root.xpath("//@*[local-name()='href']")) <= ids
    front = etree.parse(built.folder / "print/counters-1-front.svg")
    assert front.xpath("/*/*/@*[local-name()='label']") == ["Fronts", "Cut marks", "Notes"]


def test_the_index_links_every_file(built):
    page = html.fromstring((built.folder / "index.html").read_bytes())
    linked = {built.folder / unquote(link) for link in page.xpath("//a/@href")}
    assert linked == {path for path in built.folder.rglob("*.*") if path.name != "index.html"}


def test_users_text_stays_text(tiny, tmp_path):
    guard = replace(tiny.counters["guard"], front=replace(tiny.counters["guard"].front, label=AWKWARD))
    game = replace(tiny, subtitle=AWKWARD, credits=(AWKWARD,), counters={**tiny.counters, "guard": guard})
    folder = build(game, tmp_path, only="print").folder
    assert AWKWARD in text_of(*pages(folder / "print/counters.pdf"))
    page = html.fromstring((folder / "index.html").read_bytes())
    assert AWKWARD in page.text_content() and not page.xpath("//b")


def test_the_designers_rules_end_the_book(tmp_path):
    game = printed(write_game(tmp_path / "game"), rules_pdf="book.pdf")
    rules = [Drawing(100, 140, {"": Type(8).text(f"Chapter {n}", 10, 20)}) for n in (1, 2, 3)]
    for data, message in ((None, "no such file"), (b"Not a PDF", "not a PDF, or a damaged one")):
        if data:
            game.file("book.pdf").write_bytes(data)
        with pytest.raises(InputError, match=rf"book\.pdf: {message}"):
            build(game, tmp_path, only="print")
    game.file("book.pdf").write_bytes(render.pdf(rules))
    book = pages(build(game, tmp_path, only="print").folder / "print/print-and-play.pdf")
    assert text_of(*book[-3:]) == "Chapter 1 Chapter 2 Chapter 3"
    assert f"Rules On paper {len(book) - 2}–{len(book)}" in text_of(book[0])
