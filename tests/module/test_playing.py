"""The module as a player meets it, in the real engine."""

import re

import pytest
from support.engine import needs_vassal, vassal
from support.games import AWKWARD
from support.round_trip import end_of, events_of, gist, plays_in

from adjudicator.history.rolls import rolls_in
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import parse_orders
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import starting_position
from builder.engine.verify import verify
from vassal_io.log import read_log
from wargame.sequence import Moment

pytestmark = [needs_vassal, pytest.mark.xdist_group("oddities")]


@pytest.fixture(scope="module")
def player(oddities, oddities_module):
    with vassal(oddities, oddities_module) as player:
        yield player


class Sitting:
    """A log being recorded from a set-up."""

    def __init__(self, player, log, scenario="early"):
        self.player, self.log, self.place = player, log, player.game.world.places
        player.start(Play("", scenario, starting_position(player.game, scenario), ()))
        player.begin_log()
        self._before = len(player.chat())

    def chat(self):
        return self.player.chat()[self._before :]

    def events(self):
        self.player.end_log(self.log)
        return events_of(plays_in(self.player.game, self.log))

    def seen(self, piece):
        return self.player.where()[self.player.ids[piece]]

    def property(self, name, piece):
        return self.player.ask("property", name, self.player.ids[piece])[0][0]


@pytest.fixture
def sitting(player, tmp_path):
    sitting = Sitting(player, tmp_path / "sitting.vlog")
    yield sitting
    if player.log:
        player.end_log(sitting.log)


def test_verify_is_clean(oddities, player):
    assert [check for check in verify(oddities, player.engine) if check.faults] == []


@pytest.mark.parametrize("untidy", [False, True])
def test_orders_come_back_from_the_engine_as_the_same_events(oddities, everything, player, tmp_path, untidy):
    logs = [tmp_path / f"{number}.vlog" for number in (1, 2, 3)]
    player.perform(everything, logs, untidy=untidy)
    assert list(map(gist, plays_in(oddities, *logs))) == list(map(gist, everything))


def test_the_engine_replays_a_recorded_log(oddities, everything, player, tmp_path):
    for play in everything:
        log = tmp_path / "recorded.vlog"
        log.write_bytes(log_bytes(play))
        assert player.open(log) == len(play.steps)
        found = {name: location for _, name, *_, location in player.ask("pieces", "Piece")}
        titles = {piece.id: oddities.world.title(piece.place) for piece in end_of(play)}
        decks = {"Event cup": "Events", "Levy cup": "Levies"}
        assert found == {name: decks.get(title, title) for name, title in titles.items()}
    player.find_pieces()
    assert player.where()[player.ids["lodz"]][0] == f"{AWKWARD} (reduced) [Shaken {AWKWARD}]"
    assert player.ask("property", "Turn") == [["2"]]


def test_an_awkward_name_reaches_menus_and_chat_unchanged(player, sitting):
    entries = {text for (text,) in player.ask("entries", player.ids["lodz"])}
    assert {f"Rally {AWKWARD}", f"Shaken {AWKWARD}"} <= entries
    player.do(ev.Moved("lodz", sitting.place["hand"]))
    player.do(ev.Rolled((4,), "rally", "lodz"))
    player.do(ev.Declared("pass"))
    player.do(ev.Phased(Moment(1, "orders")))
    player.do(ev.Attacked(sitting.place["coast"], ("fleet",)))
    assert sitting.chat() == [
        f"{AWKWARD}: 0202 → Hand {AWKWARD}",
        f"Rally {AWKWARD} ({AWKWARD}): 4 <Red {AWKWARD} player>",
        f"Pass {AWKWARD}.",
        f"Turn 1: Orders {AWKWARD}",
        f"Attack on Coast {AWKWARD}: 6 against 2 is 3:1.",
    ]


def test_an_attack_reports_its_odds_and_a_selected_stack_rolls_once(player, sitting):
    player.menu("Flip", "lodz")
    player.menu("Attack with this", "lodz", "guards")
    player.menu("Target this", "militia.1", "militia.2")
    player.ask("luck", 8)
    player.menu("Roll for the attack", "militia.1", "militia.2")
    assert sitting.chat()[1:] == [
        "Attack on 0302: 2.5+4 = 6.5 against 3+3 = 6 is 1:1.",
        f"Roll for the attack on 0302: 8 <Red {AWKWARD} player>",
        "A roll of 8 gives NE: no effect.",
    ]
    assert [sitting.property("Role", piece) for piece in ("lodz", "militia.2")] == ["0", "0"]
    assert [type(event) for event in sitting.events()] == [ev.Flipped, ev.Attacked, ev.Rolled]


def test_a_roll_names_the_player_who_made_it(player, sitting):
    player.sit("blue")
    player.do(ev.Rolled((5,)))
    player.end_log(sitting.log)
    assert [roll.player for step in read_log(sitting.log).steps for roll in rolls_in(step)] == ["Blue player"]


def test_slips_get_a_hint_and_are_no_events(player, sitting):
    player.menu("Target this", "militia.1", "militia.2")
    player.menu("Roll for the attack", "lodz", "guards")
    player.ask("will-type", "4 5")
    player.ask("button", "Outside roll")
    player.ask("button", "1d10")
    player.ask("will-type", "")
    player.ask("button", "{Bid}")
    player.nudge("lodz")
    player.nudge("bomber")
    assert sitting.chat() == [
        "First select the attackers and press Ctrl+A.",
        "No attack on 0202 is declared.",
        "The dice typed in do not fit this roll, which takes 1 of 0 to 9. Nothing was rolled.",
    ]
    assert sitting.events() == []


def test_an_action_is_done_for_each_selected_piece_unless_it_says_once(player, sitting):
    player.menu("Dig in", "lodz", "guards")
    player.menu("March", "lodz", "guards")
    player.ask("will-type", 2)
    player.menu("Bribe", "militia.1", "militia.2")
    assert [getattr(e, "action", "") or e.purpose for e in sitting.events()] == [
        "dig",
        "dig",
        "march",
        "bribe",
    ]


def test_what_is_undone_is_no_event(player, sitting):
    player.do(ev.Phased(Moment(1, "combat")))
    player.do(ev.Attacked(sitting.place["0302"], ("lodz",)))
    for slip in (
        lambda: player.drag(["guards"], sitting.place["0101"]),
        lambda: player.drag(["windfall.1"], sitting.place["hand"]),
        lambda: player.menu("Eliminate", "militia.1"),
        lambda: player.menu("Roll for the attack", "lodz"),
        lambda: player.menu("raid", "plan"),
        lambda: player.ask("button", "Next phase"),
        lambda: player.ask("button", "Correct"),
    ):
        slip()
        player.undo()
    player.do(ev.Rolled((3,), ev.COMBAT, "lodz"))
    assert sitting.events()[3:] == [
        ev.Attacked(sitting.place["0302"], ("lodz",)),
        ev.Rolled((3,), ev.COMBAT, "lodz"),
    ]


def test_nobody_sees_a_drawn_chit_until_it_is_turned_over(player, sitting):
    player.do(ev.Moved("windfall.1", sitting.place["hand"]))
    for side in ("red", "blue"):
        player.sit(side)
        assert sitting.seen("windfall.1")[0] == "Face-down chit"
    assert "Windfall" not in "".join(sitting.chat())
    player.menu("Turn over", "windfall.1")
    assert sitting.seen("windfall.1")[0] == "Windfall"
    player.drag(["windfall.1"], sitting.place["events"])
    assert sitting.property("DeckName", "windfall.1") == "Events"
    assert sitting.events()[1:] == [
        ev.Hidden("windfall.1", False),
        ev.Moved("windfall.1", sitting.place["events"]),
        ev.Hidden("windfall.1", True),
    ]


def test_only_its_maker_sees_or_changes_a_secret_choice(player, sitting):
    player.menu("raid", "plan")
    player.menu("storm", "plan")
    assert "storm" in sitting.seen("plan")[0]
    player.sit("blue")
    assert sitting.seen("plan")[0] == f"Plan {AWKWARD} (secret)"
    assert player.ask("entries", player.ids["plan"]) == [["Turn over"]]
    assert sitting.chat() == [f"Plan {AWKWARD} is chosen in secret."] * 2
    player.menu("Turn over", "plan")
    player.menu("storm", "plan")
    assert sitting.events() == [
        *(
            ev.Chose("plan", "raid"),
            ev.Hidden("plan", True),
            ev.Chose("plan", "storm"),
            ev.Hidden("plan", False),
        ),
        *(ev.Chose("plan", "storm"), ev.Hidden("plan", True)),
    ]


def test_menus_move_pieces_to_their_places(player, sitting):
    for entry in ("Up one", "Up one", "Down one", "Down one"):
        player.menu(entry, "score")
    player.do(ev.Moved("turncoat", sitting.place["hand"]))
    player.menu("Send to 0404", "turncoat")
    player.menu("Flip", "turncoat")
    player.menu("Eliminate", "turncoat")
    moves = [event.to.id for event in sitting.events() if isinstance(event, ev.Moved)]
    assert moves == ["points.3", "points.4", "points.3", "points.2", "hand", "0404", "dead-blue"]


def test_a_phase_clears_moved_marks_and_the_turn_marker_follows(player, tmp_path):
    sitting = Sitting(player, tmp_path / "late.vlog", "late")
    player.ask("button", "Next phase")
    player.do(ev.Moved("lodz", sitting.place["0101"]))
    assert sitting.property("Moved", "lodz") == "true"
    player.ask("button", "Next phase")
    assert sitting.property("Moved", "lodz") == "false"
    assert sitting.events() == [
        ev.Phased(Moment(2, "combat")),
        ev.Moved("lodz", sitting.place["0101"]),
        ev.Phased(Moment(3, "orders")),
        ev.Moved("turn-marker", sitting.place["turn.3"]),
    ]


def test_a_unit_of_the_scenario_can_be_removed_only_in_a_correction(player, sitting):
    assert ["Remove"] not in player.ask("entries", player.ids["fort"])
    player.do(ev.Correcting(True), ev.Removed("fort"))
    assert sitting.events() == [ev.Correcting(True), ev.Removed("fort")]


def test_refresh_counters_carries_a_game_over_to_a_new_edition(oddities, second_edition, player, tmp_path):
    orders = """
        next 3
        move fleet to 0301
        flip lodz
        mark fleet shaken
        place flag 0101 back
        choose plan storm
        reveal plan
        move windfall.1 to hand
        attack 0302 with guards
    """
    (play,) = parse_orders(orders, game=oddities).plays
    old, new = tmp_path / "1.vlog", tmp_path / "2.vlog"
    player.perform([play], [old])
    with vassal(second_edition) as later:
        later.open(old)
        later.sit("red")
        later.ask("refresh")
        later.find_pieces()
        later.scenario, later.position = play.scenario, end_of(play)
        assert later.where()[later.ids["fleet"]] == (f"Old Salts [Shaken {AWKWARD}]", "Map", "0301")
        later.begin_log()
        later.do(ev.Attacked(oddities.world.places["0302"], ("fleet",)))
        assert later.chat()[-1] == "Attack on 0302: 8 against 3+3 = 6 is 1:1."
        later.end_log(new)
    before, after = plays_in(second_edition, old, new)
    assert after.opening.pieces == end_of(before).pieces
    assert after.opening.attacks == end_of(before).attacks
    assert (before.fingerprint, after.fingerprint) == (oddities.fingerprint, second_edition.fingerprint)
    assert gist(after) == [ev.Attacked(oddities.world.places["0302"], ("fleet",))]


@pytest.mark.parametrize("piece", ["reserve", "turncoat"])
def test_a_trail_starts_on_the_map_and_not_in_a_tray_or_a_cup(sitting, piece):
    def trail():
        (state,) = sitting.player.ask("state", sitting.player.ids[piece])[0]
        return re.search(r"true;\w*;\d+;((?:\d+,\d+;)*)true", state)[1].split(";")[:-1]

    for place in ("0502", "0503", "0504"):
        sitting.player.do(ev.Moved(piece, sitting.place[place]))
    centre = sitting.player.designer.table.windows.layouts["map"].centre
    spots = [tuple(map(int, spot.split(","))) for spot in trail()]
    assert [*map(list, spots)] == [
        pytest.approx(centre(sitting.place[n]), abs=1) for n in ("0502", "0503", "0504")
    ]
    sitting.player.ask("button", "Next phase")
    assert len(trail()) == 1


def test_a_spare_chit_comes_from_the_palette_face_up(sitting):
    gpid = sitting.player.designer.gpids["windfall"]
    ((id_,),) = sitting.player.ask("take", "Map", 200, 200, gpid)
    assert sitting.player.where()[id_][0] == "Windfall"


def test_a_cup_is_laid_once(sitting):
    sitting.player.ask("button", "Next phase")
    sitting.events()
    decks = [add.deck for add in read_log(sitting.log).opening if getattr(add, "deck", None)]
    assert sorted(decks) == ["Events", "Levies"]
