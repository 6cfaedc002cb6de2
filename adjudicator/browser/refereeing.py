"""The page's calls for a match and its report. page/types.d.ts has the shapes."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from adjudicator.browser.desk import Desk
from adjudicator.browser.dropped import Dropped, module_in, sort_out
from adjudicator.browser.kept import Kept
from adjudicator.checking.inputs import read_inputs
from adjudicator.checking.judgement import Judgement, judge
from adjudicator.checking.match import HouseRule, Match, Waiver
from adjudicator.filenames import same_log
from adjudicator.history.continuity import of_an_unread_file
from adjudicator.history.finding import LogFile
from adjudicator.report.data import report_data
from adjudicator.report.page import report_page
from adjudicator.report.panels import report_panel
from adjudicator.report.scene import replay_of
from adjudicator.rulings import Verdict
from vassal_io.extensions import extensions_folder
from vassal_io.module import Module


def update(desk: Desk, remove: str = "", agreed: dict[str, Any] | None = None) -> dict[str, object]:
    """Referees the match in `kept.zip` with what is in `dropped/`, and makes the `kept.zip` that has both.

    A save that comes alone is a position to plan from, and orders are a trial. Neither is kept.
    """
    kept, folder = Kept(desk.given / "kept.zip", desk.scratch / "match"), desk.given / "dropped"
    dropped = sort_out(folder, desk.game, desk.scratch / "unzipped")
    module = dropped.module or module_in(desk.given / "module")
    if len(dropped.logs) == 1 and not (dropped.steps or dropped.match or dropped.orders):
        desk.planned = [_as_saved(desk, kept, dropped.logs[0], module)]
        return {"save": dropped.logs[0].path.name, "module": _module_files(dropped, folder)}
    kept.remove(remove)
    added = {log.path: kept.add(log.path.name, _bytes_of(log)) for log in dropped.logs}
    names = {path: name for path, (name, _) in added.items()}
    kept.agree(dropped.agreed(_match_of(agreed) if agreed else kept.match, names))
    judged = _judged(desk, kept, dropped.orders, module, dropped) if kept.logs or dropped.orders else None
    files = _module_files(dropped, folder)
    kept.pack(desk.made / "kept.zip")
    desk.judged, desk.planned = judged, [judged] if judged else []
    played = [play.name for play in judged.plays] if judged else []
    new = {name for name, is_new in added.values() if is_new}
    listed = dropped.match.logs if dropped.match and not dropped.logs else ()
    return {
        "logs": list(dict.fromkeys([*(name for name in played if name in kept.logs), *kept.logs])),
        "played": played,
        "new": [name for name in played if name in new or name not in kept.logs],
        "known": [name for name, _ in added.values() if name not in new],
        "orders": [path.name for path in dropped.orders],
        "matchFile": dropped.match is not None,
        "wanted": [log for log in listed if not any(same_log(log, name) for name in kept.logs)],
        "agreed": asdict(kept.match),
        "module": files,
    }


def report(desk: Desk, since: str = "") -> dict[str, object]:
    """On the match that was last updated."""
    assert desk.judged
    judgement = desk.judged.since(since)
    faults = (len(each.with_verdict(Verdict.ILLEGAL)) for each in (desk.judged, judgement))
    return {
        "panel": report_panel(judgement),
        "scene": replay_of(judgement).data(),
        "earlierFaults": next(faults) - next(faults),
        "data": report_data(judgement),
    }


def page(desk: Desk, since: str = "") -> None:
    """Makes `report.html` as `hexjudge check --html` does, with the art in `atlas` and `pictures`."""
    assert desk.judged
    judgement = desk.judged.since(since)
    scene, drawn = replay_of(judgement), json.loads((desk.given / "pictures").read_bytes())
    pictures = {name: drawn[name] for name in sorted(scene.pictures)}
    atlas = (desk.given / "atlas").read_text("ascii")
    (desk.made / "report.html").write_bytes(report_page(judgement, scene, atlas, pictures))


def warm_up(desk: Desk) -> None:
    """Does, while the page loads, all the slow work that needs no log."""
    from adjudicator.engine.rulebook import Rulebook
    from adjudicator.history import audit, sequence  # noqa: F401
    from adjudicator.logs import auditing, reader, stamp  # noqa: F401
    from adjudicator.referee.rulesets import rules_of

    Rulebook(desk.game, rules_of(desk.game)).start()
    assert desk.game.fingerprint


def _judged(desk: Desk, kept: Kept, more: list[Path], module: Path | None, dropped: Dropped) -> Judgement:
    inputs = read_inputs([kept.file, *([kept.folder] if kept.logs else []), *more], desk.game, module)
    inputs.rulings += map(of_an_unread_file, dropped.unread)
    return judge(inputs)


def _as_saved(desk: Desk, kept: Kept, save: LogFile, module: Path | None) -> Judgement:
    """After the kept logs, which tell what the pieces alone do not, unless the save is older than they are."""
    path = desk.scratch / "save" / save.path.name
    path.parent.mkdir()
    path.write_bytes(_bytes_of(save))
    judgement = _judged(desk, kept, [path], module, Dropped())
    if judgement.plays[-1].name.endswith(path.name):
        return judgement
    return judge(read_inputs([kept.file, path], desk.game, module))


def _bytes_of(log: LogFile) -> bytes:
    return log.path.read_bytes() if log.data is None else log.data


def _module_files(dropped: Dropped, folder: Path) -> list[str]:
    """Those to keep, if a sound one was dropped."""
    if dropped.module is None:
        return []
    files = [Module(dropped.module).path, *extensions_folder(dropped.module).glob("*.*")]
    return [file.relative_to(folder).as_posix() for file in files]


def _match_of(agreed: dict[str, Any]) -> Match:
    return Match(
        players=agreed["players"],
        options=agreed["options"],
        house_rules=tuple(HouseRule(**rule) for rule in agreed["house_rules"]),
        waivers=tuple(Waiver(**waiver) for waiver in agreed["waivers"]),
    )
