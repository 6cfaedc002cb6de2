"""The words beside a page's map, as HTML. They read without scripts, as in a mail program's preview."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from adjudicator.advice.answer import Answer
from adjudicator.checking.judgement import Judgement
from adjudicator.engine.findings import Tally
from adjudicator.history.fairness import tally_lines
from adjudicator.report.text import HEADINGS, WHAT_IS_RECONSTRUCTED, summary
from adjudicator.rulings import RECONSTRUCTED, Ruling, Verdict
from wargame.sequence import Moment

Numbered = Sequence[tuple[int, Ruling]]
MOST_LOGS_NAMED = 6


def report_panel(judgement: Judgement) -> str:
    return _html(_report(judgement))


def answer_panel(title: str, answer: Answer) -> str:
    return _html([_tag("header", _tag("p.game", title), _tag("h1", answer.title)), _list(answer.lines)])


def _report(judgement: Judgement) -> Iterator[Element]:
    referee, names = judgement.referee, [play.name for play in judgement.plays]
    headline, _, counts = summary(judgement).partition(". ")
    faulty = judgement.with_verdict(Verdict.ILLEGAL)
    verdict = Verdict.ILLEGAL if faulty else Verdict.UNCHECKED if judgement.unfollowed else Verdict.LEGAL
    logs = f"{len(names)} logs, {names[0]} to {names[-1]}" if names[MOST_LOGS_NAMED:] else ", ".join(names)
    yield _tag(
        "header",
        _tag("p.game", f"{judgement.game.title} · {referee.scenario.name}"),
        _tag(f"h1.{verdict}", headline),
        _tag("p.logs", f"{counts} {logs}"),
    )
    result = referee.state.result
    yield _tag(
        "section",
        _tag("h2", "The game is over" if result else "Awaited"),
        *([_tag("p", result)] if result else []),
        *(
            _tag("p", _tag("b", judgement.player(duty.side)), f" is to {duty.what}.")
            for duty in judgement.awaited
        ),
        id="awaited",
    )
    numbered = list(enumerate(judgement.rulings))
    sections = ((title, [e for e in numbered if e[1].verdict is kind]) for kind, title in HEADINGS.items())
    for index, (title, entries) in enumerate(section for section in sections if section[1]):
        heading = _tag("h2", f"{title} ", _tag("small", str(len(entries))))
        yield _folding("details", [heading], _rulings(entries), is_open=not index or len(entries) < 6)
    if any(RECONSTRUCTED in ruling.message for ruling in judgement.rulings):
        yield _tag("p", WHAT_IS_RECONSTRUCTED)
    yield from map(_tally, judgement.tallies)
    yield _tag("h2", "Phase by phase")
    for (_, moment), group in groupby(numbered, key=lambda e: (e[1].log, Moment(e[1].turn, e[1].phase))):
        entries = list(group)
        words: list[Element | str] = [f"{judgement.heading(moment)} ", _tag("small", str(len(entries)))]
        yield _folding("details.phase", words, _rulings(entries))
    if judgement.inputs.dice:
        _, *lines = tally_lines(judgement.inputs.dice)
        yield _folding("details", [_tag("h2", "Dice")], _tag("pre", "\n".join(lines)))
    yield _tag("h2", "This referee does not check")
    yield _list(judgement.not_checked)


def _rulings(entries: Numbered) -> Element:
    def item(index: int, ruling: Ruling) -> Element:
        meta = _tag("span.meta", _tag("b", ruling.verdict), f" {ruling.log}, {ruling.when} · {ruling.code}")
        button = _tag(f"button.ruling.{ruling.verdict}", meta, _tag("span.message", ruling.message))
        button.set("data-ruling", str(index))
        return _tag("li", button)

    return _tag("ul", *(item(*entry) for entry in entries))


def _tally(tally: Tally) -> Element:
    rows = [("th", tally.headings), *(("td", row) for row in tally.rows)]
    table = _tag("table", *(_tag("tr", *(_tag(kind, cell) for cell in row)) for kind, row in rows if row))
    return _folding("details.tally", [_tag("h2", tally.title)], table, is_open=len(tally.rows) < 12)


def _list(lines: Iterable[str]) -> Element:
    return _tag("ul.plain", *(_tag("li", line) for line in lines))


def _folding(name: str, heading: Iterable[Element | str], body: Element, is_open: bool = False) -> Element:
    return _tag(name, _tag("summary", *heading), body, **({"open": ""} if is_open else {}))


def _tag(name: str, *children: Element | str, **attributes: str) -> Element:
    """`p.game` is a paragraph of that class. A string is always text."""
    name, *classes = name.split(".")
    element = Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def _html(elements: Iterable[Element]) -> str:
    return "\n".join(tostring(element, encoding="unicode", method="html") for element in elements)
