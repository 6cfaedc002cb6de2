"""Slips in settings that depend on one another, such as a modifier's number and its condition."""

from contextlib import suppress

from wargame import conditions, modifiers
from wargame.folder.conditions import out_of_scope
from wargame.folder.stack import Stack
from wargame.game import Game


def check_mechanics(stack: Stack, game: Game) -> None:
    _modifiers(stack, game)


def _modifiers(stack: Stack, game: Game) -> None:
    for id_, modifier in game.rules.modifiers.items():
        key = ("rules", "modifiers", id_)
        for name in ("when", "per"):
            _in_scope(stack, (*key, name), getattr(modifier, name), modifier.of)
        scales = modifier.set is not None or modifier.times != 1
        if not (scales or modifier.add or modifier.least is not None or modifier.most is not None):
            stack.complain(key, "It changes nothing. Give it add, times, set, least or most.", "design")
        if {"shift", "die"}.intersection(modifier.of) and (scales or modifier.add != int(modifier.add)):
            stack.complain(key, "A shift or a die modifier takes only add, with a whole number.")
        if modifier.per:
            try:
                if conditions.measure(modifier.per).subject in ("step", "route") or not modifier.add:
                    raise ValueError("per says how many times add is added, so it needs add, and a count.")
            except ValueError as error:
                stack.complain((*key, "per"), str(error))
    for id_, restriction in game.rules.restrictions.items():
        _in_scope(stack, ("rules", "restrictions", id_, "when"), restriction.when, restriction.forbids)


def _in_scope(stack: Stack, key: tuple[str, ...], text: str, uses: tuple[str, ...]) -> None:
    # A condition that cannot be read has been blamed already.
    with suppress(ValueError):
        for use in uses:
            for message in out_of_scope(text, modifiers.SCOPES[use]):
                stack.complain(key, f'For "{use}", {message}')
