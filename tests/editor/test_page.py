"""`hexwright edit`, as a real process, in real Chromium."""

import re
from urllib.parse import urlsplit

import openpyxl
import pytest
from support.editing import Hand, files_of, running_editor
from support.games import AWKWARD, rewrite, set_cells

from wargame import load_game


@pytest.fixture
def hand(page, folder):
    with running_editor(folder) as (url, _):
        yield Hand(page, url)


def test_painting_the_map(page, hand, folder):
    before = files_of(folder)
    hand.add("ground", name="Deep <b>wood", style="woods", cost="3")
    hand.drag("0103", "0203", "0303")
    hand.choose("hexside river")
    hand.drag("0901 0902 1001", "0902 1001 1002", "0902 0903 1002")
    hand.drag("0101 0102")
    hand.choose("route road")
    hand.drag("1105", "1107")
    page.keyboard.down("Shift")
    hand.drag("0404 0505")
    page.keyboard.up("Shift")
    hand.choose("region damson")
    page.click("#tools >> text=Fill")
    hand.drag("0101")
    page.keyboard.press("Escape")
    hand.drag("0203")
    page.fill("#hex-card input", AWKWARD)
    page.keyboard.press("Enter")
    hand.settle()

    world = load_game(folder).world
    assert [place.id for place in world.described["deep-b-wood"]] == ["0103", "0203", "0303"]
    assert world.terrain["deep-b-wood"].cost() == 3 and page.locator("#palette b").count() == 0
    assert {("0902", "1001"), ("0902", "1002"), ("0101", "0102")} <= world.hexsides.keys() and len(
        world.hexsides
    ) == 19
    assert ["1105", "1106", "1107"] in [[place.id for place in route.places] for route in world.routes]
    assert not world.routes_between(world.places["0404"], world.places["0505"])
    assert not any("quince" in site.regions for site in world.sites.values())
    assert world.sites["0203"].name == AWKWARD

    after = files_of(folder)
    for _ in range(8):
        page.keyboard.press("Control+z")
    hand.settle()
    assert files_of(folder) == before and page.is_disabled("#undo")
    for _ in range(8):
        page.keyboard.press("Control+y")
    hand.settle()
    assert files_of(folder) == after


def test_counters_from_the_keyboard_and_a_set_up_by_dragging(page, hand, folder):
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nreconstructed = ["counters"]')

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.click("#tabs >> text=Counters")
    page.wait_for_selector(".unconfirmed")
    picture = page.get_attribute("[data-counter=spoons] img", "src")
    page.click("[data-counter=spoons] [data-column=attack]")
    page.keyboard.type("9-8-7\n1\t2\n")
    press("Shift+ArrowDown", "Shift+ArrowDown")
    page.keyboard.type("6\n")
    press("Control+Enter")
    page.fill("#counter-search", "cavalry quince")
    page.click("[data-counter=zest] [data-column=nation]")
    press("Control+a")
    page.keyboard.type("plum\n")
    page.wait_for_selector("[data-counter=toast] [aria-invalid=true]")
    assert 'no nation "plum"' in page.inner_text("#counter-card")
    press("Control+a")
    page.keyboard.type("d\n")
    page.click("[data-counter=zest] [data-column=defense]")
    paste = """() => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "1\\t8\\r\\n3\\t9\\r\\n");
        document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.evaluate(paste)
    page.fill("#counter-search", "")
    hand.settle()
    counters = load_game(folder).counters
    names = ("spoons", "ladles", "peelers", "pickers", "crusts", "bakers", "zest", "toast")
    figures = ["".join(map(str, counters[id_].front.values.values())) for id_ in names]
    assert {id_ for id_, counter in counters.items() if not counter.reconstructed} == set(names)
    assert figures == ["987", "124", "644", "635", "653", "234", "418", "339"]
    assert [counters[id_].front.nation for id_ in ("zest", "toast", "kettle")] == [
        "damson",
        "damson",
        "quince",
    ]
    assert page.get_attribute("[data-counter=spoons] img", "src") != picture

    page.click("#tabs >> text=Set-up")
    hand.drag("0306", "0506")
    press("f")
    hand.drag("0406", hand.middle("#tray"))
    page.keyboard.down("Shift")
    hand.drag("0404", "0505")
    page.keyboard.up("Shift")
    hand.drag(hand.middle("#tray [data-counter=out-of-supply]"), "0101")
    page.fill("#stack-card input", "3")
    press("Enter")
    hand.settle()
    lines = {
        line.counter: (line.where, line.turn, line.back)
        for line in load_game(folder).scenarios["harvest"].placements
    }
    assert lines["crusts"] == ("0506", None, True) and lines["out-of-supply"] == ("0101", 3, False)
    assert lines["spoons"] == lines["ladles"] == ("0505", None, False) and "zest" not in lines


def test_proposing_and_reviewing(page, imported, hand, starter):
    for ground in ("meadow", "grove", "hills", "bog", "sea"):
        hand.choose(f"ground {ground}")
        for place in starter.world.described[ground][::4][:4]:
            hand.drag(place.id)
    page.click("#propose")
    page.click("#begin-review")
    sureness = page.evaluate("async () => (await (await fetch('state.json')).json()).proposals.sureness")
    asked = []
    for key in ("5", "s", "Enter"):
        asked.append(re.search(r"\d{4}", page.inner_text("#review h2"))[0])
        page.keyboard.press(key)
    hand.settle()
    assert [sureness[id_] for id_ in asked] == sorted(sureness.values())[:3]
    sites = load_game(imported).world.sites
    assert [sites[id_].reconstructed for id_ in asked] == [False, True, False] and sites[
        asked[0]
    ].terrain == ("sea",)
    page.click("#confirm-all")
    hand.settle()
    assert not any(
        site.reconstructed or "blank" in site.terrain for site in load_game(imported).world.sites.values()
    )


def test_edits_elsewhere_and_a_workbook_with_formulas(page, hand, folder):
    set_cells(folder / "terrain.csv", "bog", name="Mire")
    page.wait_for_selector("#palette >> text=Mire")
    rewrite(folder / "game.toml", "turns = 6", "turns = six")
    page.wait_for_selector("#faults >> text=turns = six")
    book = openpyxl.Workbook()
    for row in (["hex", "neighbour", "terrain", "# length"], ["0701", "0801", "river", "=1+1"]):
        book.active.append(row)
    (folder / "hexsides.csv").unlink()
    book.save(folder / "hexsides.xlsx")
    rewrite(folder / "game.toml", "turns = six", "turns = 6")
    hand.settle()
    hand.choose("hexside river")
    hand.drag("0101 0102")
    page.wait_for_selector("#notices >> text=it has formulas")
    page.click("button >> text=Move to CSV files")
    hand.settle()
    assert load_game(folder).world.hexsides.keys() == {("0701", "0801"), ("0101", "0102")}
    assert (folder / "#hexsides.xlsx").is_file()


def test_drawing_areas(page, hand, folder):
    before = files_of(folder)
    page.click("#tabs >> text=Areas")
    for name, corners in (("West", "0202 0502 0505 0205"), ("East", "0502 0802 0805 0505")):
        page.click("#add-area")
        for corner in (*corners.split(), corners[:4]):
            hand.drag(corner)
        page.fill("dialog [name=name]", name)
        page.click("dialog >> text=Save")
        page.wait_for_selector(f"#area-card h2 >> text={name}")
    hand.drag("0505", "0507")
    hand.drag("0502 0507", "0404")
    page.keyboard.down("Shift")
    hand.drag("0907")
    page.keyboard.up("Shift")
    hand.settle()

    world = load_game(folder).world
    [west], [east] = (world.sites[id_].outline for id_ in ("west", "east"))
    assert len(west) == len(east) == 5 and len(set(west) & set(east)) == 3
    assert {world.boards["map"].grid.hex_under(corner) for corner in set(west) & set(east)} == {
        world.places[id_].hex for id_ in ("0502", "0404", "0507")
    }
    assert {place.id for place in world.neighbours(world.places["east"])} == {"west", "0907"}
    page.click("#area-list >> text=West")
    page.click("text=Delete this area")
    hand.settle()
    assert load_game(folder).world.sites["east"].neighbours == ("0907",)
    for _ in range(6):
        page.keyboard.press("Control+z")
    hand.settle()
    assert files_of(folder) == before


def test_adding_a_scenario_and_deleting_a_counter(page, hand, folder):
    old = next(iter(load_game(folder).scenarios.values()))
    page.click("#tabs >> text=Set-up")
    page.click("#add-scenario")
    page.fill("dialog [name=name]", "Late start")
    page.fill("dialog [name=first_turn]", "3")
    page.click("dialog >> text=Save")
    page.wait_for_selector("#scenario option[value=late-start]:checked", state="attached")
    page.click("#tabs >> text=Counters")
    page.click("[data-counter=spoons] [data-column=name]")
    page.click("#remove-counters")
    page.wait_for_selector("[data-counter=spoons]", state="detached")
    game = load_game(folder)
    assert [(id_, each.first_turn) for id_, each in game.scenarios.items()] == [
        (old.id, 1),
        ("late-start", 3),
    ]
    wanted = [(line.piece, line.where) for line in old.placements if line.counter != "spoons"]
    assert [(line.piece, line.where) for line in game.scenarios["late-start"].placements] == wanted


def test_a_kill_loses_nothing(page, folder):
    with running_editor(folder) as (url, process):
        hand = Hand(page, url)
        hand.choose("ground bog")
        hand.drag("0101")
        hand.settle()
        page.mouse.move(*hand.spot("0102"))
        page.mouse.down()
        process.kill()
        process.wait()
        page.mouse.up()
        page.wait_for_selector("#notices >> text=offer to save your last 1 change")
    assert [load_game(folder).world.sites[id_].terrain for id_ in ("0101", "0102")] == [("bog",), ("hills",)]
    with running_editor(folder, urlsplit(url).port) as (url, _):
        hand = Hand(page, url)
        page.click("text=Save now")
        hand.settle()
    assert load_game(folder).world.sites["0102"].terrain == ("bog",)
