import numpy as np
import pytest
from PIL import Image
from support.paper import pages, pixels, printed, spots, text_of, write_game

from builder.art import render
from builder.art.playingcards import card_art, review_cards
from builder.paper.decks import deck_sheets, press_page
from builder.paper.pages import home_paper
from builder.paper.press.pngs import png_size
from wargame import load_game
from wargame.errors import InputError
from wargame.folder.examine import examine

DECKS = '[decks]\nevents = { colour = "#3f6b4a" }\nplans = { side = "red" }\n'
CARDS = "id,name,deck,count,text,colour\nraid,Raid,events,7,Go.\\nStop.,#2f6fa8\nlull,Lull,events,4,,\nplan,,plans,,,\n"


def with_cards(folder, cards=CARDS, decks=DECKS):
    write_game(folder)
    (folder / "cards.csv").write_text(cards, encoding="utf-8")
    with (folder / "game.toml").open("a", encoding="utf-8") as settings:
        settings.write(decks)
    return folder


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return load_game(with_cards(tmp_path_factory.mktemp("cards")))


def sheets(game, **settings):
    game = printed(game, **settings)
    laid = deck_sheets(game, game.decks["events"], home_paper(game))
    return pages(render.pdf([page.drawing for sheet in laid for page in sheet]))


@pytest.mark.parametrize(("paper", "counts"), [("a4", [9, 2]), ("letter", [8, 3])])
def test_every_copy_is_printed_with_a_back(game, paper, counts):
    shown = [text_of(page).replace(" ", "") for page in sheets(game, paper=paper)]
    assert [text.count("Raid") + text.count("Lull") for text in shown[::2]] == counts
    assert [text.count("EVENTS") for text in shown[1::2]] == counts


def test_cards_are_true_to_size_and_their_backs_lie_behind_them(game):
    first, _, front, back = sheets(game)
    (left, top), (beside, _), _, (_, below) = spots(first, "Raid")[:4]
    assert (beside - left, below - top) == pytest.approx((63.5, 88.9), abs=0.05)
    inked = [(pixels(page, 4)[:500] < 250).any(axis=2)[40:300].all(axis=0) for page in (front, back)]
    ends = [np.flatnonzero(row)[[0, -1]] for row in (inked[0], inked[1][::-1])]
    assert ends[0] == pytest.approx(ends[1], abs=2) and np.ptp(ends[0]) / 4 == pytest.approx(129, abs=1)


def test_no_edge_tells_one_card_from_another(game):
    art = card_art(game)
    raid, lull = (press_page(art.front(game.cards[id_])) for id_ in ("raid", "lull"))
    one, other = (pixels(page, 4) for page in pages(render.pdf([raid.drawing, lull.drawing])))
    rows, columns = np.nonzero((one != other).any(axis=2))
    assert min(rows.min(), columns.min()) / 4 > 3.175 + 3
    assert png_size(raid) == (825, 1125)


def test_cards_change_no_ruling_and_the_report_says_so(game, tiny):
    assert game.fingerprint == tiny.fingerprint
    assert any(line.startswith("Cards") for line in game.rules.not_checked)


def test_a_picture_alone_is_the_whole_front(tmp_path):
    folder = with_cards(tmp_path, "id,image\nraid,raid.png\n", "[decks.events]\n")
    Image.new("RGB", (50, 70), "#3070b0").save(folder / "raid.png")
    game = load_game(folder)
    (page,) = pages(render.pdf([press_page(card_art(game).front(game.cards["raid"])).drawing]))
    assert np.abs(pixels(page, 2)[:-1, :-1].astype(int) - (0x30, 0x70, 0xB0)).max() <= 2


@pytest.mark.parametrize(
    ("cards", "decks", "severity", "cause"),
    [
        (CARDS.replace("plans,", "plnas,") + "b,,plans,,,\n", DECKS, "error", 'Did you mean "plans"'),
        (CARDS, DECKS + "spare = {}\n", "error", 'in the deck "spare"'),
        (CARDS.replace(",7,", ",7000,"), DECKS, "error", "the limit is 1,000"),
        ("what,ever\n", "", "warning", "only if game.toml has a deck"),
    ],
)
def test_a_fault_in_the_table_is_named(tmp_path, cards, decks, severity, cause):
    found = examine(with_cards(tmp_path, cards, decks)).faults
    assert [fault.severity for fault in found if cause in fault.message] == [severity]


def test_what_would_print_badly_is_named(tmp_path):
    cards = f"id,text,symbol\nlong,{'word ' * 500},\nodd,,eyes\n"
    long, odd = review_cards(load_game(with_cards(tmp_path, cards, "[decks.events]\n")))
    assert ("shorten it" in long.message, long.error, long.source.row) == (True, False, 2)
    assert ("did you mean eye?" in odd.message, odd.error) == (True, True)


def test_paper_that_is_too_small_is_refused(game):
    with pytest.raises(InputError, match="too small for a card"):
        sheets(game, paper="110x130mm", card_size=(100, 125))
