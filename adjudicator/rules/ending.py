"""How a game ends: by the first of its levels of victory that holds, by points, or just with its last turn."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.actions import COMBAT, Action
from adjudicator.engine.findings import Finding, illegal, note, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.rules.battles import ADVANCE, DISPLACE, LOSE, RETREAT, Battles
from adjudicator.rules.conditions import holds
from adjudicator.rules.movement import Movement
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.scene import Scene, Truth
from adjudicator.rules.victory import Victory, ends_game, ends_turn
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.sequence import Moment
from wargame.victory_settings import Level

DISPUTED = Fact[frozenset[str]](frozenset())
"""Levels that a fault brought about. They end no game early, unless they cease to hold and then hold again."""
UNSETTLED = Fact[tuple[Moment, str] | None](None)
"""A turn's end, and the result that it has given. By email, its last combat may be carried out after it."""


class Ending(Rule):
    faults: ClassVar[Sequence[str]] = ("sequence.game-over",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        """A bundled game's own rules may go on past the last turn, as with a roll for victory."""
        return not game.rules.bespoke

    def prepare(self) -> None:
        self.victory = self.book[Victory]
        self.levels = list(self.victory.rules.levels.values())

    def _holds(self, state: State, level: Level) -> Truth:
        return holds(state, level.when, Scene(level.winner))

    def after(self, state: State, action: Action) -> None:
        ended, result = state[UNSETTLED] or (None, "")
        if (
            ended
            and result == state.result
            and (not result or action.verb in (LOSE, RETREAT, DISPLACE, ADVANCE))
        ):
            self._settle(state, ended)
        for level in self.levels if state.moment.turn and not state.result else ():
            if level.tested != "at-once":
                continue
            if not self._holds(state, level):
                state[DISPUTED] -= {level.id}
            elif level.id not in state[DISPUTED] and state.at_fault:
                state[DISPUTED] |= {level.id}
                message = f"Only by a fault is it {level.name}, so I take the game to go on."
                state.say(note("victory.by-fault", message, rule=level.rule))
            elif level.id not in state[DISPUTED]:
                self._finish(state, level)

    def corrected(self, state: State, piece: Piece) -> None:
        state[DISPUTED] = frozenset(
            e.id for e in self.levels if e.id in state[DISPUTED] and self._holds(state, e)
        )

    def end_phase(self, state: State) -> None:
        if state.result or not ends_turn(state):
            return
        if ends_game(state) or any(level.tested == "each-turn" for level in self.levels):
            self._settle(state, state.moment)

    def _settle(self, state: State, ended: Moment) -> None:
        """Test the levels once no result of that turn is owed. The last turn's are tested again after an advance."""
        if any(battle.moment.turn == ended.turn for battle, _ in self.book[Battles].owing(state)):
            state[UNSETTLED] = ended, state.result
            return
        then = state.draft()
        if then.moment != ended:
            then.turn_to(ended)
        then.result = then.winner = ""
        self._test(then)
        state[UNSETTLED] = (ended, then.result) if then.result and ends_game(then) else None
        if then.result != state.result or not then.result:
            state.result, state.winner = then.result, then.winner
            state.findings += then.findings

    def _test(self, state: State) -> None:
        is_last = ends_game(state)
        for level in (each for each in self.levels if is_last or each.tested == "each-turn"):
            truth = self._holds(state, level)
            if truth:
                self._finish(state, level)
            elif truth is None:
                message = f"Whether it is {level.name} depends on earlier logs."
                state.say(unchecked("victory.unknown", message, rule=level.rule))
            if truth is not False:
                return
        if is_last and self.victory.has_points(state):
            self.victory.decide(state)
        elif is_last and (winner := self.victory.rules.tie):
            state.finish(f"{state.player(winner)} wins: the last turn is over.", winner=winner)
        elif is_last:
            state.finish(
                "The game is drawn." if self.levels else "The game is over: its last turn has been played."
            )

    def _finish(self, state: State, level: Level) -> None:
        result = f"{state.player(level.winner)} wins" if level.winner else "The game is drawn"
        why = f" ({words})" if (words := level.text or condition_words(self.game, level.when)) else ""
        totals = self.victory.totals(state) if self.victory.has_points(state) else ""
        state.finish(f"{result}: {level.name}{why}.{totals}", level.rule, level.winner)

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        is_play = action.verb in (Movement.id, Reinforcements.id) or action.option == COMBAT
        if is_play and state.moment.turn > self.book.last_turn:
            message = f"Play went on, but the game had ended with turn {self.book.last_turn}."
            # The length of someone else's game may only have been guessed.
            ruling = note if self.game.binding else illegal
            pieces = tuple(state[id_] for id_ in action.pieces)
            yield ruling("sequence.game-over", message, pieces=pieces)
