"""The report in a terminal: faults first, then a line or two for each phase."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from adjudicator.checking.judgement import Judgement
from adjudicator.engine.findings import Tally
from adjudicator.rulings import RECONSTRUCTED, Ruling, Verdict
from wargame.sequence import Moment
from wargame.wording import counted

ROUTINE = {
    "move.legal": ("move", "moves"),
    "reinforcement.legal": ("arrival", "arrivals"),
    "replacement.legal": ("unit rebuilt", "units rebuilt"),
    "air.bought": ("purchase", "purchases"),
    "result.carried-out": ("result carried out", "results carried out"),
}
"""Legal rulings that the summary counts instead of spelling out."""
MOST_A_PHASE = 12
LATEST = 4
SHORTEST_SCREEN = 60
"""In lines. A shorter terminal scrolls."""
FAULTS, NOTES, PHASES, EVERYTHING = range(4)
"""How much is spelt out."""
WHAT_IS_RECONSTRUCTED = (
    "Reconstructed data is our stand-in for a part of the map, a counter or a chart that the rulebook does not print. "
    "If your copy of the game differs, go by your copy."
)
HEADINGS = {Verdict.ILLEGAL: "Faults", Verdict.UNCHECKED: "Could not be checked", Verdict.NOTE: "Notes"}


def report(judgement: Judgement, everything: bool = False, width: int = 100, height: int = 50) -> list[str]:
    """The verdict comes first and last. A report of several turns is cut to fit the screen, but for its faults."""
    one_turn = len({ruling.turn for ruling in judgement.rulings if ruling.turn}) < 2
    for detail in (EVERYTHING,) if everything else (PHASES,) if one_turn else (PHASES, NOTES, FAULTS):
        lines = "\n".join(_lines(judgement, detail, width)).split("\n")
        if len(lines) <= max(height, SHORTEST_SCREEN):
            break
    return lines


def _lines(judgement: Judgement, detail: int, width: int) -> Iterator[str]:
    def item(text: str, indent: str = "  ") -> list[str]:
        return textwrap.wrap(
            text, width, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
        )

    plays, result, verdict = (
        judgement.plays,
        judgement.referee.state.result,
        textwrap.wrap(summary(judgement), width),
    )
    files = plays[0].name if len(plays) == 1 else f"{len(plays)} logs, {plays[0].name} to {plays[-1].name}"
    yield f"{judgement.game.title}, {judgement.referee.scenario.name}: {files}"
    yield from verdict
    for kind, heading in HEADINGS.items():
        rulings = judgement.with_verdict(kind)
        brief = kind is not Verdict.ILLEGAL and detail <= (NOTES if kind is Verdict.NOTE else FAULTS)
        shown = [r for r in rulings[:-LATEST] if r.forgiven] + rulings[-LATEST:] if brief else rulings
        if rulings:
            yield f"\n{heading}" + (
                f" (the last {LATEST} of {len(rulings)}; --all lists them)" if shown != rulings else ""
            )
        for ruling in shown:
            yield from item(f"{_where(ruling, len(plays))} ({ruling.code}): {ruling.message}")
    if any(RECONSTRUCTED in ruling.message for ruling in judgement.rulings):
        yield from ["", *item(WHAT_IS_RECONSTRUCTED, "")]
    if legal := judgement.with_verdict(Verdict.LEGAL):
        yield "\nLegal play"
    if legal and detail <= NOTES:
        yield from item(_condensed(legal, False, most=0)[0])
    for moment, group in groupby(
        legal if detail > NOTES else (), key=lambda ruling: Moment(ruling.turn, ruling.phase)
    ):
        counts, spelt = _condensed(list(group), detail == EVERYTHING)
        yield from item(judgement.heading(moment) + (f": {counts}" if counts else ""))
        for ruling in spelt:
            yield from item(f"{_where(ruling, len(plays))}: {ruling.message}", "    ")
    for tally in judgement.tallies:
        yield from _table(
            tally,
            len(tally.rows) if detail == EVERYTHING else 2 * MOST_A_PHASE if detail == PHASES else LATEST,
        )
    yield f"\n{'The game is over' if result else 'Awaited'}"
    yield from item(result)
    for duty in judgement.awaited:
        yield from item(f"{judgement.player(duty.side)} is to {duty.what}.")
    if detail > FAULTS:
        yield "\nThis referee does not check"
        for rule in judgement.not_checked:
            yield from item(rule)
    else:
        yield f"\nThis referee leaves {counted(len(judgement.not_checked), 'thing')} to the players; --all lists them."
    yield from ["", *verdict]


def summary(judgement: Judgement) -> str:
    count, gaps = Counter(ruling.verdict for ruling in judgement.rulings), "; ".join(judgement.unfollowed)
    if count[Verdict.ILLEGAL]:
        headline = counted(count[Verdict.ILLEGAL], "fault") + (f", and {gaps}" if gaps else "")
    else:
        headline = f"Not all was followed: {gaps}. In the rest I found no fault" if gaps else "No faults"
    notes = counted(count[Verdict.NOTE], "note")
    return f"{headline}. {count[Verdict.LEGAL]} legal, {count[Verdict.UNCHECKED]} unchecked, {notes}."


def _where(ruling: Ruling, logs: int) -> str:
    return f"{ruling.log}, {ruling.when}" if logs > 1 or ruling.forgiven else ruling.when


def _condensed(
    rulings: Sequence[Ruling], everything: bool, most: int = MOST_A_PHASE
) -> tuple[str, Sequence[Ruling]]:
    if everything:
        return "", rulings
    routine = Counter(ruling.code for ruling in rulings if ruling.code in ROUTINE)
    rest = [ruling for ruling in rulings if ruling.code not in ROUTINE]
    counts = [counted(number, *ROUTINE[code]) for code, number in routine.items()]
    if len(rest) > most:
        return ", ".join([*counts, f"{len(rest)} {'other ' if counts else ''}rulings (--all lists them)"]), ()
    return ", ".join(counts), rest


def _table(tally: Tally, most: int) -> Iterator[str]:
    shown = tally.rows[-most:]
    yield f"\n{tally.title}" + (f" (the last {len(shown)} lines)" if len(shown) < len(tally.rows) else "")
    rows = [row for row in (tally.headings, *shown) if row]
    widths = [
        max(len(row[index]) for row in rows if index < len(row))
        for index in range(max(map(len, rows), default=0))
    ]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
