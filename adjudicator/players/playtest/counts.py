"""What is counted in a game. Counts add up, so a batch takes no more memory than one game."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from adjudicator.engine.actions import Form
from adjudicator.engine.figures import Question
from adjudicator.engine.state import State
from adjudicator.players.declared import reckoning_of
from adjudicator.players.game import Deed


class Ending(NamedTuple):
    seed: int
    winner: str
    turns: int
    result: str
    finished: bool = True
    """If not, `result` says what the players could not get past."""


@dataclass
class Counts:
    losses: Counter[tuple[str, int]] = field(default_factory=Counter)
    """Steps, by side and turn."""
    fights: Counter[str] = field(default_factory=Counter)
    """By the defender's place."""
    columns: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By chart and heading."""
    results: Counter[str] = field(default_factory=Counter)
    fighters: Counter[str] = field(default_factory=Counter)
    """Attacks that each unit made or met."""
    movers: Counter[str] = field(default_factory=Counter)
    eliminated: Counter[str] = field(default_factory=Counter)
    trodden: Counter[str] = field(default_factory=Counter)
    """Places that a unit stood in or went through."""
    taken: Counter[str] = field(default_factory=Counter)
    """Objectives that changed hands."""
    offered: Counter[str] = field(default_factory=Counter)
    used: Counter[str] = field(default_factory=Counter)
    """Verbs, as `offered` is."""
    reasons: Counter[str] = field(default_factory=Counter)
    """The names of the game's own modifiers that applied."""
    marks: Counter[str] = field(default_factory=Counter)
    """Markers that a unit came to wear."""

    def add(self, other: "Counts") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))

    def begin(self, state: State) -> None:
        self.trodden.update(unit.place.id for unit in state.position.units() if unit.place)

    def note(self, deed: Deed) -> None:
        before, action, after, _ = deed
        self.used[action.verb] += 1
        if action.form is Form.ROLL:
            self._fight(deed)
        for passage in after.passages:
            self.trodden.update([place.id for place in (*passage.route, passage.end)])
            if passage.kind in ("move", "arrival"):
                self.movers[passage.unit.id] += 1
                if before.game.rules.modifiers:
                    figure = before.figure(0, Question("movement", passage.unit))
                    self.reasons.update(modifier.why for modifier in figure.modifiers)
        for finding in after.findings:
            if finding.code in ("victory.objective", "control.taken"):
                self.taken.update(place.id for place in finding.places)
        for was, now in after.position.changes_since(before.position):
            if not (was and was.is_unit and was.on_map and before.moment.turn):
                continue
            side = before.position.side(was)
            gone = not now or after.position.is_dead(now) or after.position.side(now) != side
            if steps := was.steps if gone or not now else max(was.steps - now.steps, 0):
                self.losses[side, min(before.moment.turn, before.book.last_turn)] += steps
            self.eliminated[was.id] += gone
            if now and now.marks:
                self.marks.update(now.marks - was.marks)

    def _fight(self, deed: Deed) -> None:
        before, action = deed.before, deed.action
        if not (action.place and (reckoning := reckoning_of(before, action))):
            return
        self.fights[action.place.id] += 1
        self.columns[reckoning.chart.id, reckoning.column] += 1
        self.results[reckoning.result(action.total)] += 1
        self.fighters.update({*action.pieces, *(unit.id for unit in before.position.units_at(action.place))})
        if modifiers := before.game.rules.modifiers:
            words = reckoning.words()
            self.reasons.update(each.name for each in modifiers.values() if each.name in words)
