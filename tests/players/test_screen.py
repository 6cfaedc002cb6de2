"""Playing through the page's calls, with no browser. The starter game's rules.md gives the expected values."""

import subprocess
import sys

import pytest
from support.casebook import game_named
from support.screens import Visitor, by_email

import adjudicator
from adjudicator.browser import playing
from adjudicator.engine.actions import Action, Form
from builder.newgame import STARTER
from builder.web import shipping

BOTH = {"quince": "person", "damson": "person"}


class Loaded:
    """Dice that always show one face."""

    def __init__(self, face):
        self.choice, self.random = lambda _: face, lambda: 0.5


@pytest.fixture
def page(tmp_path):
    visitor = Visitor(game_named(STARTER), tmp_path)
    visitor.begin(BOTH)
    return visitor


def move(page, unit, to):
    page.click(page.state[unit].place.id, unit)
    return page.click(to)


def to_battle(page, face):
    """6 and 5 next to a defense of 6 in a town: 1 to 1, shifted to 1 to 2."""
    page.desk.screen.sitting.dice = Loaded(face)
    move(page, "spoons", "0704")
    move(page, "ladles", "0704")
    page.press("End Quince Movement")
    return page.click("0804")


def test_a_picked_unit_shows_where_it_can_go_and_at_what_cost(page):
    assert {id_ for _, id_, _ in page.shown["lit"]} >= {"spoons", "zest"} and page.shown["side"] == "quince"
    shaded = {place: cost for place, _, cost in page.click("0404", "spoons")["shaded"]}
    assert shaded["0504"] == "2" and "0804" not in shaded and "1004" not in shaded


def test_a_refused_move_gives_the_rule_and_changes_nothing(page):
    before = page.state
    shown = move(page, "crusts", "0909")
    assert "[3]" in shown["refusal"] and "Old Crusts" in shown["refusal"] and page.state is before


def test_a_stack_moves_together_when_asked(page):
    page.click("0404", "spoons")
    page.press("Royal Ladles")
    page.click("0504")
    assert page.state["spoons"].place.id == page.state["ladles"].place.id == "0504"


def test_a_click_on_an_unmoved_friend_picks_it_and_offers_to_join_it(page):
    page.click("0404", "spoons")
    assert ["0403", "peelers", "chosen"] in page.click("0403", "peelers")["lit"]
    page.press("Move Spoon Guards to 0403")
    assert page.state["spoons"].place.id == "0403"


def test_a_phase_does_not_end_on_a_crowded_hex(page):
    move(page, "peelers", "0404")
    assert "[5]" in page.press("End Quince Movement")["refusal"]


def test_odds_are_shown_first_and_follow_the_attackers(page):
    odds = to_battle(page, 1)["odds"]
    assert "11 against 6 is 1 to 1" in odds["words"]
    assert {code: round(6 * chance) for code, _, chance, _ in odds["chances"]} == {
        "AE": 1,
        "AR": 3,
        "NE": 1,
        "BL": 1,
    }
    assert "5 against 6" in page.press("Spoon Guards")["odds"]["words"]
    assert "below the table" in page.shown["refusal"]
    assert "Attack and roll" not in page.buttons()


def test_undo_goes_back_to_the_last_roll_and_no_further(page):
    start = page.state
    move(page, "spoons", "0504")
    page.command("undo")
    assert page.state == start and not page.shown["canUndo"]
    to_battle(page, 2)
    assert not page.press("Attack and roll")["canUndo"]
    rolled = page.state
    assert "retreat" in page.shown["prompt"]
    page.ask("press", button=next(n for words, n in page.buttons().items() if words.startswith("Retreat")))
    page.command("undo")
    page.command("undo")
    assert page.state == rolled


def test_what_leaves_no_choice_is_done_unasked(page):
    to_battle(page, 1)
    page.press("Attack and roll")
    page.press("Eliminate Spoon Guards")
    assert page.state.position.is_dead(page.state["spoons"]) and page.state.position.is_dead(
        page.state["ladles"]
    )


def plancenoit(tmp_path, face):
    """Three Prussians stand round Simmer: 13 and 3 for Blücher against 4, and a column for combined arms."""
    page = Visitor(game_named("waterloo"), tmp_path / "waterloo")
    page.begin({"french": "person", "allied": "person"}, "plancenoit")
    page.desk.screen.sitting.dice = Loaded(face)
    for unit, to in (("losthin", "1811"), ("hiller", "1712"), ("wilhelm", "1710")):
        move(page, unit, to)
    page.click("2010", "bluecher")
    page.click("1811")
    page.press("End Allied Movement")
    return page


def told(page):
    """As the page lists it."""
    lines = []
    for line in page.story:
        lines = [old for old in lines if not line["replaces"] or old["topic"] != line["replaces"]] + [line]
    return [line["headline"] or line["text"] for line in lines]


def test_a_scenario_that_turns_on_one_village_shows_only_that(tmp_path):
    page = Visitor(game_named("waterloo"), tmp_path)
    shown = page.begin({"french": "computer", "allied": "person"}, "plancenoit")
    assert shown["objectives"] == {"1415": "objective"}
    tallies = {title: rows for title, _, rows in shown["tallies"]}
    assert "Victory points" not in tallies
    assert [side for side, _ in tallies["To win"]] == ["Allied", "French"]
    assert "Plancenoit" in tallies["To win"][0][1]
    # Six places with points, and the road to Brussels.
    assert len(page.begin({"french": "person", "allied": "person"}, "battle")["objectives"]) == 7


def test_targets_show_their_columns_and_any_other_enemy_says_why_not(tmp_path):
    page = plancenoit(tmp_path, 3)
    # Hiller's 5 against Jeanin's 4, both on the ridge.
    assert (page.shown["columns"]["1711"], page.shown["columns"]["1612"]) == ("5 to 1", "1 to 1")
    assert (
        "Defender: loses 2 steps, disrupted, retreats 2 hexes." in page.click("1711")["odds"]["chances"][-1]
    )
    page.command("clear")
    assert "Bardeleben" in page.click("2110")["refusal"]
    page.click("1610")
    page.desk.screen.sitting.dice = Loaded(1)
    page.press("Attack and roll")
    while "Allied Assault" not in page.shown["prompt"]:
        page.ask("press", button=0)
    assert "[6.1]" in page.click(page.state["domon"].place.id)["refusal"]


def test_a_fight_is_told_once_and_its_loss_is_marked_on_the_track(tmp_path):
    page = plancenoit(tmp_path, 3)
    page.click("1711")
    page.press("Attack and roll")
    # Only Simmer can lose the step, and he has one way back, so the French player is asked nothing.
    assert page.state["simmer"].reduced and page.shown["prompt"].startswith("Allied: advance")
    assert {id_ for _, id_, _ in page.shown["lit"]} == {"losthin", "hiller", "wilhelm", "bluecher"}
    page.press("Advance Losthin")
    page.press("Advance Field Marshal")
    roll, result = told(page)[told(page).index("Turn 6, Allied Assault") + 1 :][:2]
    assert roll == "5 to 1 on 1711: DL, defender beaten"
    assert "Simmer's 19th Division is reduced" in result and "Blücher advances" in result
    page.play_on(last_turn=7)
    rulings = adjudicator.check([page.log(tmp_path / "played.vlog")], page.desk.game)
    assert [each.message for each in rulings if each.verdict != "legal" and "I count" in each.message] == []
    # Rule 13.2: nobody needs orders.
    assert "command.out" not in {each.code for each in rulings}


def test_no_roll_closes_a_set_up_that_has_an_overfull_stack(tmp_path):
    """It could then be mended only by eliminating a unit, and play could never begin."""
    page = Visitor(game_named("visegrad"), tmp_path)
    page.begin({"russian": "person", "allied": "computer"})
    while page.shown["status"] == "computer":
        page.command("hurry")
    page.press("Set up all")
    assert any(words.startswith("Roll for the defection") for words in page.buttons())
    sitting = page.desk.screen.sitting
    for unit in sitting.state.position.select("ukraine unit"):
        drag = Action("set-up", Form.DRAG, (unit.id,), sitting.state.world.places["2208"])
        if unit.place != drag.place:
            sitting.act(drag)
    page.command("clear")
    assert not any(words.startswith("Roll for the defection") for words in page.buttons())


def test_a_stored_journal_gives_the_same_game(page):
    seats = {"quince": "person", "damson": "computer"}
    page.begin(seats)
    page.play_on(last_turn=2)
    position, story = page.state.position.pieces, page.story
    page.begin(seats, journal=page.journal)
    assert page.state.position.pieces == position and page.story == story


def test_a_journal_that_no_longer_holds_is_followed_as_far_as_it_does(page):
    move(page, "spoons", "0504")
    move(page, "zest", "0506")
    journal = [[("1209" if word == "0506" else word) for word in entry] for entry in page.journal]
    assert page.begin(BOTH, journal=journal)["refusal"] == playing.CHANGED
    assert (page.state["spoons"].place.id, page.state["zest"].place.id) == ("0504", "0406")


def test_a_secret_choice_is_covered_and_told_to_nobody(tmp_path):
    """Two games that differ only in the Russian dial look the same until it is revealed."""
    heard = []
    for level in "03":
        page = Visitor(game_named("visegrad"), tmp_path / level)
        page.begin({"russian": "person", "allied": "person"})
        page.play_on(last_turn=0)
        while page.shown["status"] != "curtain":
            page.ask("press", button=0)
        page.press("I am the Russian")
        page.heard.clear()
        assert page.press(level)["status"] == "curtain"
        page.press("I am the Allied")
        heard.append(page.heard)
    assert heard[0] == heard[1]


@pytest.mark.parametrize("name", [STARTER, "visegrad"], ids=["starter", "visegrad"])
def test_a_turn_by_email_between_two_pages_has_no_fault_and_nothing_unchecked(name, tmp_path):
    game = game_named(name)
    logs, page = by_email(game, tmp_path)
    assert [r.message for r in adjudicator.check(logs, game) if r.verdict in ("illegal", "unchecked")] == []
    read = adjudicator.state_after(logs, game)
    assert read.moment.turn == 2
    assert set(read.position.units()) == set(page.state.position.units())


def test_all_that_play_imports_goes_into_the_page(tmp_path):
    for name, text in shipping.sources(game_named(STARTER)).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    bare = [sys.executable, "-E", "-S", "-B", "-c", "import adjudicator.browser.playing"]
    assert subprocess.run(bare, cwd=tmp_path, capture_output=True, text=True).stderr == ""
