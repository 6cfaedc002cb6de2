"""What the report's map shows of each ruling and step, on screens and on paper."""

from pathlib import Path

import pypdfium2
import pytest

from adjudicator.checking.inputs import read_inputs
from adjudicator.checking.judgement import judge
from adjudicator.report.page import write_report
from adjudicator.report.scene import replay_of

GAMES = Path(__file__).parents[2] / "source_data"
FAR_APART = """game next-war-poland
empty
turn 1 initiative-movement
at 4508 ru-138-6
at 2615 ru-25-6
at riga ru-61
move ru-138-6 4408
move ru-61 kurzeme
move ru-25-6 2515
move ru-138-6 4508
move ru-138-6 4408
"""
IN_VIEW = """selector => {
    const view = document.getElementById("view").getBoundingClientRect();
    const tools = document.getElementById("tools").getBoundingClientRect();
    return [...document.querySelectorAll(selector)].filter(node => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        return left > view.left - 1 && right < view.right + 1 && top > tools.bottom - 1 && bottom < view.bottom + 1;
    }).map(node => node.dataset.place ?? node.id);
}"""


def sample(game, name="eight-faults"):
    return read_inputs([GAMES / game / "samples" / f"{name}.vlog"])


@pytest.fixture(scope="module")
def poland(tmp_path_factory):
    """The largest map."""
    path = tmp_path_factory.mktemp("report") / "report.html"
    inputs = sample("next-war-poland")
    return path, write_report(inputs, "", path)


@pytest.fixture
def tab(page):
    page.emulate_media(reduced_motion="reduce")
    return page


def show(tab, path):
    tab.goto(path.as_uri())
    tab.wait_for_selector("body[data-ready]")


@pytest.mark.parametrize(
    "game", sorted(log.parents[1].name for log in GAMES.glob("*/samples/eight-faults.vlog"))
)
def test_every_fault_and_every_ruling_on_a_piece_or_place_has_its_mark(game):
    judgement = judge(sample(game))
    pairs = zip(judgement.rulings, replay_of(judgement).rulings, strict=True)
    concerning = [(r, marks) for r, marks in pairs if r.verdict == "illegal" or r.pieces or r.places]
    assert len(concerning) > 8
    assert [ruling.code for ruling, marks in concerning if not (marks["places"] or marks["aside"])] == []
    assert [r.code for r, marks in concerning if r.verdict == "illegal" and not marks["places"]] == []


def test_a_rolls_caption_names_who_fought_and_the_result():
    captions = {frame["step"]: frame["caption"] for frame in replay_of(judge(sample("visegrad"))).frames}
    assert "Belarusian 11th Mechanized" in captions[61] and "Polish 34th Armored Cavalry" in captions[61]
    assert "A roll of 6" in captions[61] and "bloodbath" in captions[61]
    assert "Ukrainian 17th Armored rolls 4 and defects" in captions[16]
    assert captions[35] == "Russian 288th Artillery: from 1308 to 1216."


def test_a_fault_shows_its_offender_and_its_target(tab, poland):
    show(tab, poland[0])
    tab.click("text=supports the attack of 4514 from 4605")
    assert sorted(tab.evaluate(IN_VIEW, "#over g.illegal[data-place]")) == ["4514", "4605"]
    assert tab.locator(".piece.lit title").all_text_contents() == ["Russian 275/4 GT Artillery"]


def test_the_replay_opens_at_the_play_and_follows_it_both_ways_across_boards(tab, tmp_path):
    (tmp_path / "turn.orders").write_text(FAR_APART)
    inputs = read_inputs([tmp_path / "turn.orders"])
    frames = replay_of(write_report(inputs, "", tmp_path / "report.html")).frames
    board_of = {id_: place.board for id_, place in inputs.game.world.places.items()}
    show(tab, tmp_path / "report.html")
    assert {"4408", "2515"} <= set(tab.evaluate(IN_VIEW, ".piece"))
    assert tab.evaluate(IN_VIEW, "#map") == []
    # The pieces that each step has moved, and whether they are in view once the key has led to it.
    walk = f"""([key, steps]) => steps.map(place => {{
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
        return !place || ({IN_VIEW})(`.piece[data-place="${{place}}"]`).length > 0;
    }})"""
    reached = [
        frame["focus"][0] if frame["focus"] and any(frame["pieces"].values()) else None for frame in frames
    ]
    assert len({board_of[place] for place in reached if place}) > 1
    tab.focus("#boards")
    assert all(tab.evaluate(walk, ["ArrowLeft", reached[-2::-1]]))
    assert tab.inner_text("#caption") == "The opening position."
    assert all(tab.evaluate(walk, ["ArrowRight", reached[1:]]))


def test_a_stack_lists_its_markers_and_supply_and_fit_shows_all(tab, tmp_path):
    orders = "game visegrad\nempty\nturn 2 russian-movement\nat 2823 ru-4-armored out-of-supply\nat 1309 ru-6-armored\n"
    (tmp_path / "turn.orders").write_text(orders + "at 2822 pl-2-mech\nat 2824 pl-12-mech\nsay done\n")
    write_report(read_inputs([tmp_path / "turn.orders"]), "", tmp_path / "report.html")
    show(tab, tmp_path / "report.html")
    tab.keyboard.press("0")
    assert tab.evaluate(IN_VIEW, "#map") == ["map"]
    tab.click(".piece[data-place='2823']")
    assert tab.inner_text("#stack .marker") == "Out of Supply"
    assert "No supply line" in tab.inner_text("#stack")
    tab.click(".piece[data-place='1309']")
    assert "Supply line to" in tab.inner_text("#stack") and tab.locator("#stack .marker").count() == 0


def test_printing_gives_every_ruling(tab, poland):
    path, judgement = poland
    show(tab, path)
    printed = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tab.pdf()))

    def letters(text):
        return "".join(filter(str.isalnum, text))

    assert len(judgement.rulings) > 20
    assert [r.message for r in judgement.rulings if letters(r.message) not in letters(printed)] == []


@pytest.mark.parametrize(("width", "height"), [(320, 640), (640, 320)])
def test_nothing_runs_off_a_phone(tab, poland, width, height):
    tab.set_viewport_size({"width": width, "height": height})
    show(tab, poland[0])
    tab.evaluate("document.querySelectorAll('details').forEach(section => { section.open = true })")
    beyond = """[...document.querySelectorAll("#tools > *, #buttons > *, #stepper p, main, main :not(.tally *)")]
        .filter(node => {
            const { left, right, bottom } = node.getBoundingClientRect();
            return left < 0 || right > innerWidth + 0.5 || (!node.closest("main *") && bottom > innerHeight + 0.5);
        }).map(node => node.id || node.tagName)"""
    assert tab.evaluate(beyond) == []
    assert tab.locator("#boards").bounding_box()["width"] > 60
    assert tab.locator("#view").bounding_box()["height"] > 180
