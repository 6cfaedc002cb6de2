"""One self-contained page: a report to attach to an email, or an answer drawn on the map."""

from collections.abc import Mapping
from pathlib import Path

from adjudicator.advice.answer import Answer
from adjudicator.checking.inputs import Inputs
from adjudicator.checking.judgement import Judgement, judge
from adjudicator.report.panels import answer_panel, report_panel
from adjudicator.report.scene import Scene, marks_of, replay_of, still_of
from builder.web.packing import packed, page
from wargame.errors import InputError
from wargame.saving import save

_PARTS = Path(__file__).with_name("page_parts")


def write_report(inputs: Inputs, since: str, path: Path) -> Judgement:
    judgement = judge(inputs, since)
    scene = replay_of(judgement)
    _write(path, report_page(judgement, scene, *_drawn(scene)))
    return judgement


def write_answer(judgement: Judgement, answer: Answer, path: Path) -> None:
    scene, title = still_of(judgement, answer.title), judgement.game.title
    data = scene.data() | {"answer": marks_of(answer)}
    _write(path, _page(title, answer_panel(title, answer), data, *_drawn(scene)))


def report_page(judgement: Judgement, scene: Scene, atlas: str, pictures: Mapping[str, str]) -> bytes:
    """With art that is already drawn: the packed boards, and the pictures that the scene shows."""
    title = f"{judgement.game.title}: the referee's report"
    return _page(title, report_panel(judgement), scene.data(), atlas, pictures)


def _page(title: str, panel: str, data: dict[str, object], atlas: str, pictures: Mapping[str, str]) -> bytes:
    return page(
        _PARTS / "frame.html",
        title=title,
        panel=panel,
        entry=_PARTS / "report.js",
        styles=[_PARTS / "page.css"],
        blocks={"atlas": atlas, "packed": packed({"scene": data, "pictures": pictures})},
    )


def _drawn(scene: Scene) -> tuple[str, dict[str, str]]:
    # Not at the top: a browser has this module, and no libraries to draw with.
    from builder.web.art import PageArt

    art = PageArt(scene.game)
    return art.boards, art.pictures(scene.pictures)


def _write(path: Path, data: bytes) -> None:
    if path.suffix.lower() not in (".html", ".htm") and path.exists():
        raise InputError(
            f"{path}: is already there and is not a page. --html takes the name of a file to write."
        )
    save({path: data})
