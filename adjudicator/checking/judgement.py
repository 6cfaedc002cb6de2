"""Everything that a report says."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from adjudicator.checking.face_down import FaceDown
from adjudicator.checking.inputs import Inputs
from adjudicator.engine.findings import Tally
from adjudicator.filenames import same_log
from adjudicator.logs.cards import allowing_for
from adjudicator.referee.referee import Awaited, Referee
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table.play import Play
from wargame.errors import InputError
from wargame.game import Game
from wargame.sequence import Moment
from wargame.wording import counted


@dataclass(frozen=True)
class Judgement:
    inputs: Inputs
    referee: Referee
    plays: list[Play]
    """Those that are reported on."""
    rulings: list[Ruling]
    awaited: list[Awaited]
    tallies: list[Tally]

    @property
    def game(self) -> Game:
        return self.inputs.game

    def since(self, log: str) -> "Judgement":
        """The report from this log on, or on the `last`. Forgiven faults are always listed."""
        first = _first_reported(self.plays, log)
        earlier = {play.name for play in self.plays[:first]}
        rulings = [ruling for ruling in self.rulings if ruling.log not in earlier or ruling.forgiven]
        return replace(self, plays=self.plays[first:], rulings=rulings)

    def with_verdict(self, verdict: Verdict) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.verdict is verdict]

    def player(self, side: str) -> str:
        """`The Allied player (Ana)`."""
        if side not in self.game.sides:
            return "Either player"
        name = self.inputs.match.players.get(side) if self.inputs.match else None
        return f"The {self.game.sides[side].name} player" + (f" ({name})" if name else "")

    def heading(self, moment: Moment) -> str:
        if not moment.phase:
            return "The files"
        name = self.game.sequence.phase(moment).name
        return f"Turn {moment.turn}, {name}" if moment.turn else name

    @property
    def unfollowed(self) -> list[str]:
        """What of the play could not be followed, in a few words each. "No faults" is said only if nothing."""
        gaps, unchecked = [], self.with_verdict(Verdict.UNCHECKED)
        if not any(piece.is_unit for piece in self.referee.position):
            has_some = any(counter.kind == "unit" for counter in self.game.counters.values())
            gaps.append(
                "no unit is in play" if has_some else "the game has no units, so there was nothing to referee"
            )
        if any(ruling.code == "history.unknown" for ruling in unchecked):
            gaps.append("the game before these logs is not known")
        if any(ruling.code in ("binding.unbound", "binding.unknown-piece") for ruling in unchecked):
            gaps.append("some pieces or maps are not in the game's data")
        if self.inputs.missed_rolls and self.game.rules.combat:
            gaps.append("rolls may have been missed")
        others = sum(
            r.code not in ("history.unknown", "binding.unbound", "binding.unknown-piece") for r in unchecked
        )
        return [*gaps, f"{counted(others, 'thing')} could not be checked"] if others else gaps

    @property
    def not_checked(self) -> list[str]:
        """What this game's referee leaves to the players."""
        rules = self.game.rules
        own = " and its ruleset" if rules.ruleset else ""
        general = [] if rules.bespoke else [f"Any rule that the game's [rules] tables{own} do not describe."]
        dice = "That the dice were fair: a log that is thrown away and played again leaves no trace."
        return [*rules.not_checked, *general, *filter(None, [self.inputs.missed_rolls]), dice]


def judge(inputs: Inputs, since: str = "") -> Judgement:
    """Referee every play, and report on those from `since` on."""
    plays = inputs.plays
    _first_reported(plays, since)  # A slip in the name is told before the long work.
    referee = Referee(plays, inputs.options)
    order = {play.name: index for index, play in enumerate(plays)}
    face_down = FaceDown(plays, referee.position, inputs.invisible)
    of_play = allowing_for(inputs.cards, plays, face_down.rulings(referee.rulings))
    rulings = [*inputs.rulings, *_excusing_undo(of_play, inputs.rulings)]
    awaited = list(face_down.awaited(referee.awaited()))
    if inputs.match:
        rulings = list(inputs.match.applied(rulings))
    rulings.sort(key=lambda ruling: (order.get(ruling.log, len(plays)), ruling.step))
    return Judgement(inputs, referee, plays, rulings, awaited, referee.tallies()).since(since)


def _excusing_undo(rulings: Iterable[Ruling], audit: list[Ruling]) -> Iterator[Ruling]:
    """What VASSAL's Undo failed to put back is no player's doing."""
    botched = {(ruling.log, ruling.step) for ruling in audit if ruling.code == "history.undo"}
    for ruling in rulings:
        excused = ruling.verdict is Verdict.ILLEGAL and (ruling.log, ruling.step) in botched
        yield replace(ruling, verdict=Verdict.UNCHECKED) if excused else ruling


def _first_reported(plays: list[Play], since: str) -> int:
    names = [play.name for play in plays]
    if not since:
        return 0
    if since == "last":
        return len(plays) - 1
    for index, name in enumerate(names):
        if same_log(since, name):
            return index
    raise InputError(
        f"{since}: is not one of the logs given. --since takes `last` or one of: {', '.join(names)}"
    )
