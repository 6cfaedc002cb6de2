"""The report in real Chromium."""

import gzip
import re
from base64 import b64decode
from pathlib import Path

import pytest
from support.games import AWKWARD, awkward_game

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"
ONWARD = Path(__file__).with_name("to-russian-movement.orders")


@pytest.fixture(scope="module")
def report(hexjudge, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    assert hexjudge("check", SAMPLES / "eight-faults.vlog", "--html", path).returncode == 1
    return path


def show(tab, path):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(path.as_uri())
    tab.wait_for_selector("body[data-ready]")
    return asked


def place_of(tab, name):
    return tab.locator(".piece", has=tab.locator(f"title:text-is('{name}')")).get_attribute("data-place")


def test_it_is_one_small_file_that_fetches_nothing(page, report):
    asked = show(page, report)
    assert [url for url in asked if not url.startswith("blob:")] == [report.as_uri()]
    assert report.stat().st_size < 5_000_000
    assert page.evaluate("document.getElementById('map').decode().then(() => true)")
    assert "Administration of turn 2" in page.inner_text("#awaited")
    assert "1 of 10" in page.inner_text("main")


def test_a_click_on_a_fault_shows_its_route_in_red_and_where_to_stop(page, report):
    show(page, report)
    page.click("text=needs 7½ MF")
    assert (
        page.locator(".arrow.illegal .route").evaluate("node => getComputedStyle(node).stroke")
        == "rgb(192, 28, 28)"
    )
    assert page.get_attribute("g.could-stop", "data-place") == "1215"
    arrow, window = page.locator(".arrow.illegal").bounding_box(), page.locator("#view").bounding_box()
    assert 0 < arrow["x"] < arrow["x"] + arrow["width"] < window["width"]


def test_the_keys_step_through_the_log(page, report):
    show(page, report)
    page.click("text=needs 7½ MF")
    assert place_of(page, "Russian 288th Artillery") == "1216"
    page.keyboard.press("ArrowLeft")
    assert place_of(page, "Russian 288th Artillery") == "1308"
    page.keyboard.press("f")
    page.keyboard.press("f")
    assert "holds 4 units" in page.locator(".ruling.shown").first.inner_text()
    page.keyboard.press("Home")
    assert page.inner_text("#caption") == "The opening position."


def test_pan_zoom_and_supply_lines(page, report):
    show(page, report)
    before = page.locator("#map").bounding_box()
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(460, 430)
    page.mouse.up()
    assert page.locator("#map").bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    page.keyboard.press("+")
    assert page.locator("#map").bounding_box()["width"] > before["width"] * 1.2
    assert page.locator(".supply-line").count() == 0
    page.check("#supply")
    assert page.locator(".supply-line").count() > 5


def test_it_fits_a_phone(browser, report):
    phone = browser.new_context(
        viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True
    ).new_page()
    show(phone, report)
    phone.tap("#fault")
    assert "Russian Airborne" in phone.inner_text("#caption")
    assert (
        phone.evaluate(
            "Math.max(document.documentElement.scrollWidth, document.querySelector('main').scrollWidth)"
        )
        <= 360
    )
    assert phone.locator("#view").bounding_box()["height"] > 250


def test_names_and_chat_stay_text(page, hexjudge, tmp_path):
    awkward_game(tmp_path / "game")
    chat = "</script><img src=x onerror=alert(1)>\x1b[2J"
    (tmp_path / "turn.orders").write_text(f'game game\nmove spoons 1209\nsay "{chat}"\nnext\n', "utf-8")
    done = hexjudge("check", tmp_path / "turn.orders", "--html", tmp_path / "report.html")
    assert AWKWARD in " ".join(done.stdout.split())
    show(page, tmp_path / "report.html")
    assert AWKWARD in page.locator(".ruling.illegal").first.inner_text()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert chat in page.text_content("#caption")
    assert page.locator("main b:text-is(''), img[src=x]").count() == 0


def test_a_secret_choice_is_not_in_the_page_or_the_rulings(hexjudge, tmp_path):
    pages = []
    for level in (2, 5):
        (tmp_path / "turn.orders").write_text(
            f"game visegrad\nturn 2 administration\nchoose ru-level {level}\n"
        )
        done = hexjudge("check", tmp_path / "turn.orders", "--json", "--html", tmp_path / "report.html")
        text = (tmp_path / "report.html").read_text("utf-8")
        packed = re.search(r'id="packed"[^>]*>([^<]*)', text)[1]
        pages.append((done.stdout, text.replace(packed, ""), gzip.decompress(b64decode(packed))))
    assert pages[0] == pages[1]


@pytest.mark.parametrize(
    ("question", "drawn"),
    [
        (["reach", ONWARD, "--unit", "ru-4-armored"], "g.reach[data-place='1309']"),
        (["supply"], ".supply-line"),
        (["odds", "--target", "1918", "--with", "ru-25-motorized"], "g.illegal[data-place='1918']"),
    ],
)
def test_an_answer_is_drawn_on_the_map(page, hexjudge, tmp_path, question, drawn):
    hexjudge(question[0], SAMPLES / "clean-turn.vlog", *question[1:], "--html", tmp_path / "answer.html")
    show(page, tmp_path / "answer.html")
    assert page.locator(drawn).count() > 0
