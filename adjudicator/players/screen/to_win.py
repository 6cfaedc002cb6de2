"""How the scenario is won, to stand beside the score."""

from collections.abc import Iterator

from adjudicator.engine.findings import Tally
from adjudicator.engine.state import State
from adjudicator.rules.ending import Ending
from wargame.condition_words import alternatives_words, place_words
from wargame.rule_words import TESTED


def to_win(state: State) -> list[Tally]:
    """None for a game that is decided by code of its own, whose tallies tell how it stands."""
    ending = state.book.find(Ending)
    rows = tuple(_ways(state, ending)) if ending and not state.game.rules.bespoke else ()
    return [Tally("To win", rows)] if rows else []


def _ways(state: State, ending: Ending) -> Iterator[tuple[str, str]]:
    game, victory = state.game, ending.victory
    for side, where in victory.rules.sudden_death.items():
        yield game.sides[side].name, f"at once: on entering {place_words(game, where)}"
    levels = victory.open_levels(state)
    for each in levels:
        level = each.level
        words = "otherwise" if each.is_certain else level.text or alternatives_words(game, each.ways)
        yield game.sides[level.winner].name if level.winner else "A draw", f"{TESTED[level.tested]}: {words}"
    if not any(each.is_certain for each in levels):
        if victory.has_points(state):
            yield "Either", "at the end: with more victory points"
        if victory.rules.tie:
            yield game.sides[victory.rules.tie].name, "at the end: otherwise"
