"""One self-contained page: a report to attach to an email, or an answer drawn on the map."""

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from adjudicator.advice.answer import Answer
from adjudicator.checking.inputs import Inputs
from adjudicator.checking.judgement import Judgement, judge
from adjudicator.history.fairness import tally_lines
from adjudicator.report.scene import Scene
from adjudicator.report.text import HEADINGS, WHAT_IS_RECONSTRUCTED, summary
from adjudicator.rulings import RECONSTRUCTED, Verdict
from wargame.errors import InputError
from wargame.saving import save
from wargame.sequence import Moment

_PARTS = Environment(
    loader=PackageLoader("adjudicator.report", "page_parts"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(inputs: Inputs, since: str, path: Path) -> Judgement:
    """Referee the plays, keeping a picture of each step."""
    scene = Scene(inputs.game, inputs.invisible)
    judgement = judge(inputs, since)
    referee = judgement.referee
    scene.replay(referee, len(inputs.plays) - len(judgement.plays))
    last = scene.frames[-1]
    scene.add_frame(
        referee.position, referee.state, str(last["log"]), -1, "The position at the end.", trace=True
    )
    numbered = list(enumerate(judgement.rulings))
    phases = groupby(numbered, key=lambda entry: (entry[1].log, Moment(entry[1].turn, entry[1].phase)))
    rulings = [
        (ruling.log, ruling.step, ruling.verdict, ruling.code, ruling.places, ruling.route, ruling.could_stop)
        for ruling in judgement.rulings
    ]
    _write(
        path,
        "report.html",
        scene.data() | {"rulings": rulings},
        title=f"{inputs.game.title}: the referee's report",
        judgement=judgement,
        reconstructed=WHAT_IS_RECONSTRUCTED
        if any(RECONSTRUCTED in r.message for r in judgement.rulings)
        else "",
        summary=summary(judgement),
        faults=len(judgement.with_verdict(Verdict.ILLEGAL)),
        sections=[
            (heading, [entry for entry in numbered if entry[1].verdict is verdict])
            for verdict, heading in HEADINGS.items()
        ],
        phases=[(judgement.heading(moment), list(entries)) for (_, moment), entries in phases],
        dice=list(tally_lines(inputs.dice)) if inputs.dice else [],
    )
    return judgement


def write_answer(judgement: Judgement, answer: Answer, path: Path) -> None:
    scene = Scene(judgement.game, judgement.inputs.invisible)
    scene.add_frame(judgement.referee.position, judgement.referee.state, "", 0, answer.title, trace=False)
    marks = {
        "shaded": {place.id: word for place, word in answer.shaded.items()},
        "ringed": [place.id for place in answer.ringed],
        "arrows": [[place.id for place in arrow] for arrow in answer.arrows],
    }
    _write(
        path,
        "answer.html",
        scene.data() | {"rulings": [], "answer": marks},
        title=judgement.game.title,
        answer=answer,
    )


def _write(path: Path, template: str, data: dict[str, object], **values: object) -> None:
    if path.suffix.lower() not in (".html", ".htm") and path.exists():
        raise InputError(
            f"{path}: is already there and is not a page. --html takes the name of a file to write."
        )
    assert _PARTS.loader is not None
    script, style = (_PARTS.loader.get_source(_PARTS, name)[0] for name in ("viewer.js", "page.css"))
    # Git on Windows may end lines with CR LF, and a browser drops the CR before it checks the script's hash.
    script = script.replace("\r\n", "\n")
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    page = _PARTS.get_template(template).render(
        script=script,
        style=style,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        packed=b64encode(packed).decode(),
        **values,
    )
    save({path: page.encode("utf-8", "replace")})
