"""Cards in the real engine, and what the other player and the referee learn of them."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.engine import needs_vassal, vassal

import adjudicator
from adjudicator.table.play import Play
from adjudicator.table.position import starting_position
from builder.engine.verify import verify
from wargame import load_game

pytestmark = [needs_vassal, pytest.mark.xdist_group("cards")]

BOXED = Path(__file__).parents[1] / "paper" / "boxed"
BACK = "A face-down card"


@pytest.fixture(scope="module")
def player():
    with vassal(load_game(BOXED)) as player:
        yield player


class CardPlayer:
    def __init__(self, player):
        self.player, self.ask = player, player.ask
        player.start(Play("", "harvest", starting_position(player.game, "harvest"), ()))
        self._before = len(player.chat())

    def chat(self):
        return self.player.chat()[self._before :]

    def lying_in(self, place):
        """The engine's id for each card there, with the name that the seated player sees."""
        cards = {id_ for name, id_ in self.player.ids.items() if name.startswith("card ")}
        return {
            id_: seen[0] for id_, seen in self.player.where().items() if id_ in cards and seen[2] == place
        }

    def draw(self, side, deck="Events"):
        before = self.lying_in(f"{side} hand")
        self.ask("map-button", f"{side} hand", f"Draw from {deck}")
        (drawn,) = self.lying_in(f"{side} hand").keys() - before.keys()
        return drawn

    def id_of(self, card):
        return self.player.ids[f"card {card}"]

    def drag(self, id_, place, aside=0):
        window, x, y = self.player.designer.cards.table.spots[place]
        self.ask("drag", window, x + aside, y, id_)

    def names_in(self, text):
        return {card.name for card in self.player.game.cards.values() if card.name in text}


@pytest.fixture
def table(player):
    return CardPlayer(player)


def test_verify_is_clean(player):
    assert [check for check in verify(player.game, player.engine) if check.faults] == []


def test_a_hand_is_seen_by_its_holder_alone(table):
    drawn = [table.draw("Quince") for _ in range(3)]
    table.drag(next(iter(table.lying_in("Events deck"))), "Quince hand")
    mine = table.lying_in("Quince hand")
    assert len(mine) == 5 and all(table.names_in(name) for name in mine.values())
    assert len(table.lying_in("Events deck")) == 6
    table.ask("menu", "Put in the Damson hand", drawn[0])
    table.ask("menu", "Lay face down", drawn[1])
    table.ask("menu", "Shuffle into its deck", drawn[2])
    assert table.lying_in("Damson hand") == {drawn[0]: BACK}
    assert table.names_in(table.lying_in("Card table")[drawn[1]])
    table.player.sit("damson")
    assert set(table.lying_in("Quince hand").values()) == {BACK} == set(table.lying_in("Card table").values())
    assert table.names_in(table.lying_in("Damson hand")[drawn[0]])
    assert len(table.chat()) >= 7 and not table.names_in(" ".join(table.chat()))


def test_draws_are_shuffled(player):
    assert len({CardPlayer(player).draw("Quince") for _ in range(6)}) > 1


def test_played_and_discarded_cards_are_public_until_they_are_shuffled_back(table):
    crown, march, rain = map(table.id_of, ("crown.1", "march.1", "rain.1"))
    table.ask("menu", "Play", crown)
    table.drag(march, "Quince hand")
    table.drag(rain, "Quince hand")
    table.ask("menu", "Discard", march)
    table.drag(rain, "Events discards")
    table.player.sit("damson")
    assert table.lying_in("Card table") == {crown: "The Duke Rides Out"}
    assert table.lying_in("Events discards") == {march: "Forced March", rain: "A Wet Week"}
    for line in (
        "Quince plays The Duke Rides Out.",
        "Forced March is discarded.",
        "A Wet Week is discarded.",
    ):
        assert line in table.chat()
    table.ask("menu", "Remove from the game", crown)
    table.ask("map-button", "Card table", "Reshuffle Events")
    assert len(table.lying_in("Events deck")) == 10 and list(table.lying_in("Removed cards")) == [crown]
    since = len(table.chat())
    table.drag(march, "Damson hand")
    window, x, y = table.player.designer.cards.table.rows["damson"]
    table.ask("drag", window, x, y, rain)
    for _ in range(8):
        table.draw("Damson")
    assert not table.names_in(" ".join(table.chat()[since:]))
    table.player.sit("quince")
    assert {*table.lying_in("Damson hand").values(), *table.lying_in("Card table").values()} == {BACK}


def test_the_referee_accuses_nobody_and_names_no_hidden_card(table, tmp_path):
    player, logs = table.player, [tmp_path / "01.vlog", tmp_path / "02.vlog"]
    player.begin_log()
    hand = [table.id_of(card) for card in ("spy.1", "charge.1", "march.1")]
    for card in hand:
        table.drag(card, "Quince hand")
    player.ask("button", "Next phase")
    table.ask("menu", "Play", hand[2])
    player.drag(["spoons"], player.game.world.places["0505"])
    table.ask("menu", "Discard", hand[2])
    table.ask("menu", "Put in the Damson hand", hand[1])
    table.ask("menu", "Lay face down", hand[0])
    player.undo()
    player.end_log(logs[0])
    player.open(logs[0])
    player.sit("damson")
    assert set(table.lying_in("Quince hand").values()) == {BACK}
    # Sorting a hand before the log begins is no hidden move.
    table.drag(hand[1], "Damson hand", aside=400)
    player.begin_log()
    table.ask("map-button", "Card table", "Reshuffle Events")
    table.draw("Damson")
    table.drag(hand[1], "Events deck")
    player.end_log(logs[1])
    rulings = adjudicator.check(logs, BOXED)
    assert {ruling.code for ruling in rulings} == {"setup.legal", "move.legal"}
    page, told = tmp_path / "report.html", ""
    for command in (
        ["check", "--all", "--html", page],
        ["check", "--json"],
        ["read"],
        ["read", "--json"],
        ["audit"],
    ):
        program = [sys.executable, "-c", "from adjudicator.cli import main; main()"]
        game = ["--game", BOXED] * (command[0] == "check")
        done = subprocess.run(
            [*program, *command, *game, *logs[: 1 if command[0] == "read" else 2]],
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        told += done.stdout
    assert table.names_in(told + page.read_text(encoding="utf-8")) == {"Forced March"}
    assert "Cards: who may draw" in told and "spy" not in told and "charge" not in told


def test_a_fault_is_unchecked_while_a_card_may_allow_it(table, tmp_path):
    player, places, march = table.player, table.player.game.world.places, table.id_of("march.1")
    phases = len(player.game.sequence.phases)

    def far(unit, to, presses):
        player.drag([unit], places[to])
        for _ in range(presses):
            player.ask("button", "Next phase")

    table.drag(march, "Quince hand")
    player.begin_log()
    player.ask("button", "Next phase")
    far("spoons", "0109", phases)
    player.drag(["spoons"], places["0201"])
    table.ask("menu", "Play", march)
    far("spoons", "0101", phases)
    table.ask("menu", "Discard", march)
    far("spoons", "0108", phases)
    far("spoons", "0301", 0)
    player.end_log(tmp_path / "01.vlog")
    moves = [
        each for each in adjudicator.check([tmp_path / "01.vlog"], BOXED) if each.code.startswith("move.")
    ]
    assert [(each.turn, each.verdict, "Forced March" in each.message) for each in moves] == [
        (1, "illegal", False),
        (2, "unchecked", True),
        (3, "unchecked", True),
        (4, "illegal", False),
    ]
