"""Plays many games, on every core. A game depends on nothing but its seed."""

import gc
import os
import random
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.players.computer.player import Computer
from adjudicator.players.game import Deed, Stuck, play
from adjudicator.players.playtest.counts import Counts, Ending
from adjudicator.players.random_player import RandomPlayer
from adjudicator.players.seat import Player, Seat
from adjudicator.referee.rulesets import rules_of
from wargame import load_game

MOST_UNFINISHED = 5
"""How many are named."""
SELDOM = 200_000
"""Objects between collections of garbage. A game makes millions, and few are in cycles."""


class Trial(NamedTuple):
    """One version of a game, and who plays it."""

    game: str
    scenario: str
    options: tuple[tuple[str, str], ...] = ()
    random_sides: tuple[str, ...] = ()


@cache
def opening(trial: Trial) -> State:
    game = load_game(trial.game)
    return Rulebook(game, rules_of(game), trial.scenario, dict(trial.options)).start()


def players_of(trial: Trial, seed: int) -> dict[str, Player]:
    return {
        side: (RandomPlayer if side in trial.random_sides else Computer)(random.Random(f"{seed} {side}"))
        for side in opening(trial).game.sides
    }


def deeds_of(trial: Trial, seed: int, players: Mapping[str, Player] | None = None) -> Iterator[Deed]:
    return play(opening(trial), players or players_of(trial, seed), random.Random(f"{seed} dice"))


class _Watched(NamedTuple):
    """Notes which verbs a player had the choice of."""

    player: Player
    offered: Counter[str]

    def choose(self, seat: Seat) -> Action | None:
        action = self.player.choose(seat)
        self.offered.update(seat.verbs_seen)
        return action


def one_game(trial: Trial, seed: int) -> tuple[Ending, Counts]:
    state, counts, stuck = opening(trial), Counts(), ""
    players = {side: _Watched(player, counts.offered) for side, player in players_of(trial, seed).items()}
    counts.begin(state)
    try:
        for deed in deeds_of(trial, seed, players):
            counts.note(deed)
            state = deed.after
    except Stuck as error:
        stuck = str(error)
    book = state.book
    turns = max(min(state.moment.turn, book.last_turn) - book.scenario.first_turn + 1, 0)
    winner = state.winner if state.result else ""
    return Ending(seed, winner, turns, stuck or state.result or "Nobody has won.", not stuck), counts


@dataclass
class Batch:
    trial: Trial
    games: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    """By side; a draw is under the empty name."""
    lengths: Counter[int] = field(default_factory=Counter)
    counts: Counts = field(default_factory=Counts)
    unfinished: list[Ending] = field(default_factory=list)
    examples: dict[str, Ending] = field(default_factory=dict)
    """The quickest game with each outcome."""

    @property
    def finished(self) -> int:
        return self.wins.total()

    def add(self, ending: Ending, counts: Counts) -> None:
        self.games += 1
        if not ending.finished:
            self.unfinished += [ending] * (len(self.unfinished) < MOST_UNFINISHED)
            return
        self.wins[ending.winner] += 1
        self.lengths[ending.turns] += 1
        self.counts.add(counts)
        if ending.turns < self.examples.setdefault(ending.winner, ending).turns:
            self.examples[ending.winner] = ending


@dataclass
class Playtest:
    seed: int
    batches: list[Batch]
    pairs: Counter[tuple[str, ...]] = field(default_factory=Counter)
    """Who won in each version, for the seeds that were finished in all."""


def _each_version(trials: Sequence[Trial], seed: int) -> list[tuple[Ending, Counts]]:
    return [one_game(trial, seed) for trial in trials]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start_worker() -> None:
    # Ctrl+C is for the main process to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.set_threshold(SELDOM)


def _in_order(
    trials: Sequence[Trial], seeds: Iterable[int], jobs: int
) -> Iterator[list[tuple[Ending, Counts]]]:
    if jobs == 1:
        usual = gc.get_threshold()
        gc.set_threshold(SELDOM)
        try:
            yield from (_each_version(trials, seed) for seed in seeds)
        finally:
            gc.set_threshold(*usual)
        return
    # Windows allows no more.
    pool = ProcessPoolExecutor(min(jobs, 61), initializer=_start_worker)
    try:
        # Only a few are handed out ahead, so that results do not pile up.
        coming = (pool.submit(_each_version, trials, seed) for seed in seeds)
        waiting: deque[Future[list[tuple[Ending, Counts]]]] = deque(islice(coming, 4 * jobs))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(islice(coming, 1))
    finally:
        pool.shutdown(cancel_futures=True)


def playtest(
    trials: Sequence[Trial],
    games: int,
    seed: int,
    jobs: int = 1,
    advance: Callable[[], object] = lambda: None,
) -> Playtest:
    """The games have the seeds from `seed` on."""
    found = Playtest(seed, [Batch(trial) for trial in trials])
    for results in _in_order(trials, range(seed, seed + games), min(jobs, games)):
        for batch, (ending, counts) in zip(found.batches, results, strict=True):
            batch.add(ending, counts)
        if all(ending.finished for ending, _ in results):
            found.pairs[tuple(ending.winner for ending, _ in results)] += 1
        advance()
    return found
