"""From the winning reading's findings to rulings."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine.findings import Finding, Tally
from adjudicator.referee.joining import Logs
from adjudicator.referee.queue import NEAR
from adjudicator.referee.search import CROWD_LASTS, Crowded
from adjudicator.referee.timeline import Timeline
from adjudicator.referee.trail import Entry, Since
from adjudicator.rulings import RECONSTRUCTED, Ruling, Verdict
from wargame.sequence import Moment

BY_FACTORS = ("move.too-far", "move.immobile", "combat.cannot-attack", "stacking.over-limit")
"""Faults that a counter's printed values decide."""
ON_THE_MAP = ("move.", "reinforcement.", "replacement.", "stacking.")
"""Faults that the map shows, however earlier dice and attacks are read."""


class Dated(NamedTuple):
    log: int
    step: int
    ruling: Ruling


class Record:
    def __init__(self, logs: Logs) -> None:
        self.logs, self.game = logs, logs.plays[0].opening.game
        self._rulings: list[Dated | None] = []
        self._subjects: dict[Hashable, int] = {}
        self._ledgers: dict[str, Tally] = {}

    def rulings(self) -> list[Ruling]:
        return [each.ruling for each in sorted(filter(None, self._rulings), key=lambda each: each[:2])]

    def ledgers(self) -> list[Tally]:
        return list(self._ledgers.values())

    def add(self, line: Timeline, entry: Entry, crowded: Sequence[Crowded]) -> None:
        if entry.deed.corrects:
            self._forgive(entry.deed.corrects, *line.when(entry.deed.at), entry.moment)
        for index, finding in entry.findings:
            if isinstance(finding.subject, Since):
                log, step = line.when(finding.subject.event)
                arose = f"That arose at step {step} of {self.logs.plays[log].name}."
                finding = replace(finding, message=f"{finding.message} {arose}", subject=None)
            is_plain = finding.code.startswith(ON_THE_MAP) and not finding.code.endswith("wrong-phase")
            since = index - (NEAR if is_plain else CROWD_LASTS)
            is_doubted = finding.is_fault and not finding.evident
            if is_doubted and any(_casts_doubt(each, since, entry.deed.at) for each in crowded):
                doubt = (
                    "But I may have misread the dice or the chat before it, so please check this one by hand."
                )
                finding = replace(finding, verdict=Verdict.UNCHECKED, message=f"{finding.message} {doubt}")
            if finding.code == "move.wrong-phase" and self._is_unsure_of_phase(line, index, entry.moment):
                doubt = "But with the phase button unpressed I cannot be sure of the phase."
                message = f"{finding.message} {doubt}"
                finding = replace(
                    finding, verdict=Verdict.UNCHECKED, code="move.phase-unknown", message=message
                )
            moment = finding.cause.moment if finding.cause and finding.is_account else None
            self.write(finding, *line.when(index), moment or entry.moment)

    def _is_unsure_of_phase(self, line: Timeline, index: int, moment: Moment) -> bool:
        """Whether it is a guess among several in which a side moves, and no rules of the game's own tell them apart."""
        moving = sum("movement" in phase.does for phase in self.game.sequence.phases.values())
        guessed = line.events[index].shown != moment
        return guessed and moving > len(self.game.sides) and not self.game.rules.bespoke

    def write(self, finding: Finding, log: int, step: int, moment: Moment) -> None:
        if finding.ledger:
            self._post(finding.ledger, log, step)
        earlier = self._subjects.pop(finding.subject, None)
        if earlier is not None:
            self._rulings[earlier] = None
        if not finding.code:
            return
        if finding.subject and not finding.is_fault:
            self._subjects[finding.subject] = len(self._rulings)
        ruling, last = self._ruling(finding, log, step, moment), self._rulings[-1] if self._rulings else None
        if (
            finding.is_fault
            and last
            and (last.log, last.step, last.ruling.message) == (log, step, ruling.message)
        ):
            # A stack of like counters was dragged at once.
            self._rulings.pop()
            pieces, places = (*last.ruling.pieces, *ruling.pieces), (*last.ruling.places, *ruling.places)
            ruling = replace(ruling, pieces=tuple(dict.fromkeys(pieces)), places=tuple(dict.fromkeys(places)))
        self._rulings.append(Dated(log, step, ruling))

    def _post(self, lines: Tally, log: int, step: int) -> None:
        name = (self.logs.plays[log].name,) if self.logs.plays[1:] else ()
        empty = Tally(lines.title, (), (*["Log"][: len(name)], "Step", *lines.headings))
        ledger = self._ledgers.get(lines.title, empty)
        rows = ((*name, str(step), *row) for row in lines.rows)
        self._ledgers[lines.title] = replace(ledger, rows=(*ledger.rows, *rows))

    def _ruling(self, finding: Finding, log: int, step: int, moment: Moment) -> Ruling:
        play, rules = self.logs.plays[log], self.game.rules
        rule, verdict, message = rules.number_of(finding.code, finding.rule), finding.verdict, finding.message
        if rule:
            message = f"{message.removesuffix('.')} [{rule}]."
        if finding.could_stop:
            message += f" It could have stopped in {self.game.world.title(finding.could_stop)}."
        guessed = play.foreign and any(piece.counter.reconstructed for piece in finding.pieces)
        if finding.is_fault and (finding.reconstructed or (guessed and finding.code in BY_FACTORS)):
            message += RECONSTRUCTED
            # Someone else's map and counters may well differ from our stand-ins.
            verdict = Verdict.UNCHECKED if play.foreign else verdict
        # A folder imported from someone else's module need not say how units come and go, or how they retreat.
        unsaid = finding.code.startswith("unit.") or (finding.code == "move.wrong-phase" and not rules.combat)
        if finding.is_fault and play.foreign and unsaid and not rules.bespoke:
            verdict = Verdict.UNCHECKED
        if verdict is Verdict.ILLEGAL and (log, step) in self.logs.perhaps_agreed:
            verdict = Verdict.UNCHECKED
            message += " That is a fault unless it was agreed: correction mode was on."
        pieces = (piece for piece in finding.pieces if not (piece.hidden and piece.counter.kind == "chit"))
        return Ruling(
            play.name,
            step,
            verdict,
            finding.code,
            rule,
            message,
            *moment,
            pieces=tuple(piece.id for piece in pieces),
            places=tuple(place.id for place in finding.places),
            route=tuple(place.id for place in finding.route),
            could_stop=finding.could_stop.id if finding.could_stop else "",
            reconstructed=finding.reconstructed,
        )

    def _forgive(self, piece: str, log: int, step: int, now: Moment) -> None:
        """A correction takes back the piece's latest fault, if it has one of this turn or the last."""
        for index in reversed(range(len(self._rulings))):
            if (dated := self._rulings[index]) is None:
                continue
            ruling = dated.ruling
            if ruling.turn < now.turn - 1 or (piece in ruling.pieces and ruling.code == "table.corrected"):
                return
            if piece in ruling.pieces and ruling.verdict is Verdict.ILLEGAL:
                why = f"corrected at step {step} of {self.logs.plays[log].name}"
                self._rulings[index] = dated._replace(ruling=forgiven(ruling, why))
                return


def _casts_doubt(lost: Crowded, since: int, fault: int) -> bool:
    """One that was lost just after a fault might have got round it, unless it had a fault there itself."""
    until = fault + NEAR * (lost.last_fault < since)
    return since <= lost.at <= until and lost.last_fault != fault


def forgiven(ruling: Ruling, why: str) -> Ruling:
    return replace(ruling, verdict=Verdict.NOTE, forgiven=True, message=f"Forgiven ({why}): {ruling.message}")
