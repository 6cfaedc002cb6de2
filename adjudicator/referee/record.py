"""The rulings so far."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from adjudicator.referee.findings import Finding, When
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table.play import Play
from wargame.game import Game

BY_FACTORS = ("move.too-far", "move.immobile", "combat.cannot-attack", "stacking.over-limit")
"""Faults that a counter's printed values decide."""


class Record:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.plays: list[Play] = []
        self._rulings: list[tuple[When, Ruling]] = []
        self.perhaps_agreed: set[tuple[int, int]] = set()
        """The logs and steps that may have been meant as part of a correction."""

    @property
    def log(self) -> int:
        return len(self.plays) - 1

    def open(self, play: Play) -> None:
        self.plays.append(play)

    def rulings(self) -> list[Ruling]:
        return [ruling for _, ruling in sorted(self._rulings, key=lambda entry: entry[0][:2])]

    def add(self, finding: Finding, when: When) -> None:
        play, numbers = self.plays[when.log], self.game.rules.numbers
        rule = finding.rule or numbers.get(finding.code) or numbers.get(finding.code.partition(".")[0], "")
        verdict, message = finding.verdict, finding.message
        if rule:
            message = f"{message.removesuffix('.')} [{rule}]."
        if finding.could_stop:
            message += f" It could have stopped in {self.game.world.title(finding.could_stop)}."
        guessed = play.foreign and any(piece.counter.reconstructed for piece in finding.pieces)
        if verdict is Verdict.ILLEGAL and (finding.reconstructed or (guessed and finding.code in BY_FACTORS)):
            message += " This rests on reconstructed data."
            # Someone else's map and counters may well differ from our stand-ins.
            verdict = Verdict.UNCHECKED if play.foreign else verdict
        if verdict is Verdict.ILLEGAL and when[:2] in self.perhaps_agreed:
            verdict = Verdict.UNCHECKED
            message += " That is a fault unless it was agreed: correction mode was on."
        ruling = Ruling(
            play.name,
            when.step,
            verdict,
            finding.code,
            rule,
            message,
            *when.moment,
            pieces=tuple(
                piece.id for piece in finding.pieces if not (piece.hidden and piece.counter.kind == "chit")
            ),
            places=tuple(place.id for place in finding.places),
            route=tuple(place.id for place in finding.route),
            could_stop=finding.could_stop.id if finding.could_stop else "",
            reconstructed=finding.reconstructed,
        )
        self._rulings.append((when, ruling))

    @contextmanager
    def muted(self) -> Iterator[None]:
        """For going over what has had its rulings."""
        kept = len(self._rulings)
        yield
        del self._rulings[kept:]

    def forgive(self, piece: str, now: When) -> bool:
        """A correction takes back the piece's latest fault, if it has one of this turn or the last."""
        for index, (when, ruling) in reversed(list(enumerate(self._rulings))):
            if when.moment.turn < now.moment.turn - 1:
                break
            if piece in ruling.pieces and ruling.code == "table.corrected":
                break
            if piece in ruling.pieces and ruling.verdict is Verdict.ILLEGAL:
                self._rulings[index] = (
                    when,
                    forgiven(ruling, f"corrected at step {now.step} of {self.plays[-1].name}"),
                )
                return True
        return False


def forgiven(ruling: Ruling, why: str) -> Ruling:
    return replace(ruling, verdict=Verdict.NOTE, forgiven=True, message=f"Forgiven ({why}): {ruling.message}")
