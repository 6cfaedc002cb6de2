"""Honest games stay unaccused however their logs are cut and stored, and no play at all breaks the referee."""

import random
from dataclasses import replace

import pytest
from support import casebook
from support.dragon_player import Players

from adjudicator.history.sequence import read_history
from adjudicator.logs.reader import read_plays
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import Orders, parse_orders
from wargame.errors import InputError

GAME = casebook.game_named("red-dragon-falling")


def accusations(plays):
    rulings = casebook.referee_of(Orders(tuple(plays), {}, None)).rulings
    return [ruling.message for ruling in rulings if ruling.verdict == "illegal"]


@pytest.mark.parametrize("presses_next", [True, False])
def test_no_later_log_is_accused_for_want_of_the_earlier_ones(presses_next):
    players = Players(GAME, 5)
    players.presses_next = presses_next
    plays = [replace(play, whole=False) for play in parse_orders(players.play(), game=GAME).plays]
    assert len(plays) > 20
    assert [
        found for start in range(0, len(plays), 3) for found in accusations(plays[start : start + 3])
    ] == []


def test_a_game_is_judged_alike_from_the_logs_written_of_it(tmp_path):
    players = Players(GAME, 2)
    (play,) = parse_orders(players.play().replace("\nlog", ""), game=GAME).plays
    (tmp_path / "game.vlog").write_bytes(log_bytes(play))
    referee = casebook.referee_of(Orders(read_plays(GAME, read_history([tmp_path / "game.vlog"])), {}, None))
    assert casebook.faults(referee.rulings) == []
    assert {row[0].lower(): int(row[1]) for row in referee.tallies()[0].rows} == players.mhp


def scrambled(seed):
    """A game with orders dropped, repeated, and aimed at the wrong piece or place."""
    chance, players = random.Random(seed), Players(GAME, seed % 3)
    players.play()
    pieces, places = list(players.position.pieces), list(GAME.world.places)
    lines = players.lines[:1]
    for line in players.lines[1:400]:
        if chance.random() < 0.1:
            line = chance.choice([*players.lines[1:], *["correction on", "log"] * 9])
        words = [
            chance.choice(kind) if kind and chance.random() < 0.08 else word
            for word in line.split()
            for kind in [pieces if word in pieces else places if word in places else None]
        ]
        lines += [" ".join(words)] * (chance.random() > 0.05)
        lines += ["correction off"] * ("correction on" in lines[-5:-3])
    while True:
        try:
            return parse_orders("\n".join(lines), game=GAME)
        except InputError as error:
            del lines[int(str(error).split("line ")[1].split(":")[0]) - 1]


@pytest.mark.parametrize("seed", range(2))
def test_scrambled_play_is_ruled_on_with_known_codes(seed):
    referee = casebook.referee_of(scrambled(seed))
    codes = {code for _, code in casebook.faults(referee.rulings)}
    assert codes and codes <= casebook.fault_codes(GAME)
    assert referee.state.result or referee.awaited()
    assert referee.tallies()
