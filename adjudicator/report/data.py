"""The report as JSON. Keys are promised to stay."""

from dataclasses import asdict

from adjudicator.checking.judgement import Judgement
from adjudicator.history.fairness import tally_data


def report_data(judgement: Judgement) -> dict[str, object]:
    referee = judgement.referee
    return {
        "game": judgement.game.id,
        "scenario": referee.scenario.id,
        "logs": [play.name for play in judgement.plays],
        "turn": referee.state.moment.turn,
        "phase": referee.state.moment.phase,
        "complete": not judgement.unfollowed,
        "rulings": [asdict(ruling) for ruling in judgement.rulings],
        "awaited": [asdict(duty) for duty in judgement.awaited],
        "tallies": [asdict(tally) for tally in judgement.tallies],
        "result": referee.state.result,
        "dice": [tally_data(tally) for tally in judgement.inputs.dice],
        "not_checked": judgement.not_checked,
    }
