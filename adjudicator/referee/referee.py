"""The referee of one game, from its first log to its last."""

from collections.abc import Iterator, Mapping, Sequence

from adjudicator.engine.findings import Owed, Tally
from adjudicator.engine.records import record
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.referee.joining import Logs
from adjudicator.referee.reader import Reader
from adjudicator.referee.record import Record
from adjudicator.referee.retrial import best_reading
from adjudicator.referee.rulesets import rules_of
from adjudicator.referee.second_opinion import add_second_opinions
from adjudicator.referee.timeline import Timeline
from adjudicator.referee.trail import FRESH, Entry
from adjudicator.table.play import Play


@record
class Awaited:
    side: str
    what: str
    places: tuple[str, ...] = ()


def _forgetting(trail: list[Entry]) -> Iterator[Entry]:
    """For a walk that asks each entry for its state."""
    for entry in trail:
        yield entry
        if entry.number % FRESH == 0:
            entry.forget(FRESH)


class Referee:
    def __init__(self, plays: Sequence[Play], options: Mapping[str, str] | None = None) -> None:
        self.plays, self.game = plays, plays[0].opening.game
        self.book = Rulebook(self.game, rules_of(self.game), plays[0].scenario, options)
        self.scenario = self.book.scenario
        self._logs = Logs(plays)
        self._record = Record(self._logs)
        self._trails = [(line, self._follow(line)) for line in self._logs.timelines]
        line, trail = self._trails[-1]
        self._last = trail[-1]
        self.state: State = self._last.state
        """The game as the rules have it when the last log ends."""
        self.position = line.table
        """The table as the players left it."""
        self.rulings = self._record.rulings()

    def _follow(self, line: Timeline) -> list[Entry]:
        reader = Reader(self.book, line)
        best = best_reading(reader)
        trail = list(best.reading.trail.back())[::-1]
        add_second_opinions(reader, best, trail)
        has_added_rules = self.game.rules.ruleset and not self.game.rules.bespoke
        for entry in self._shown_to_added_rules(line, trail) if has_added_rules else trail:
            self._record.add(line, entry, best.crowded)
        return trail

    def _shown_to_added_rules(self, line: Timeline, trail: list[Entry]) -> Iterator[Entry]:
        from adjudicator.referee.added_rules import AddedRules

        added = AddedRules(self.book, self._logs, line, self._record)
        for entry in _forgetting(trail):
            added.before(entry)
            yield entry
        added.finish()

    def states(self) -> Iterator[tuple[int, int, State]]:
        """Each log and step at which the game changed, and how it then stood."""
        for line, trail in self._trails:
            for entry in _forgetting(trail):
                seen = line.events[entry.deed.at] if entry.deed.at >= 0 else None
                yield (seen.log, seen.step, entry.state) if seen else (line.first_log, 0, entry.state)

    def awaited(self) -> list[Awaited]:
        state = self.state
        if state.result:
            return []
        chores = (Owed(due.chore.side, due.chore.what) for due in (self._last.chores or {}).values())
        owed = [*dict.fromkeys(chores), *state.owed()]
        if not any(not each.optional for each in owed):
            owed.append(Owed(state.side, f"go on with {state.when}"))
        if self._logs.switch.is_on:
            owed.append(Owed("", "turn correction mode off"))
        once = {(each.side, each.what): each for each in owed}.values()
        return [Awaited(each.side, each.what, tuple(place.id for place in each.places)) for each in once]

    def tallies(self) -> list[Tally]:
        return [*self.state.tallies(), *self._record.ledgers()]
