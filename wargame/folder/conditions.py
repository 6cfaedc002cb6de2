"""Checking a condition: its tests, the names in their brackets, and whether its setting can answer them."""

from collections.abc import Callable, Collection, Iterator
from typing import Protocol

from wargame import conditions
from wargame.conditions import WORDS, Subject, Test, UnknownWord
from wargame.folder.faults import closest, did_you_mean, quoted
from wargame.folder.lookup import Names
from wargame.game import Game

LONGEST = 2000
_NOT_AT_HAND = {
    "side": "no side is in question here. Use phasing(...) for whose phase it is",
    "unit": "no one unit is in question here. Use count(...), or in combat attackers(...) and defenders(...)",
    "place": "no one hex is in question here. Use count(... in ...)",
    "step": "no hex is entered or attacked here. Use in(...) for where a unit stands",
    "route": "only a move goes along a route. Use in(...) or into(...) for a hex that has one",
    "roll": "no roll is being modified here",
    "attack": "there is no attack here",
}


class Vocabulary(Protocol):
    """A game's names. Each method gives the proper spelling, or raises ValueError."""

    game: Game

    def names(self, kind: str) -> Names: ...
    def pieces_in_play(self, selector: str) -> str: ...
    def places_in_play(self, selector: str) -> str: ...


def slips(known: Vocabulary, text: str, scope: Collection[Subject]) -> Iterator[str]:
    if len(text) > LONGEST:
        yield f"A condition may be {LONGEST:,} characters long."
        return
    try:
        tests = list(conditions.tests(text))
    except UnknownWord as error:
        yield f"{error} {_hint(known, error)}"
        return
    except ValueError as error:
        yield str(error)
        return
    yield from out_of_scope(text, scope)
    for test in tests:
        try:
            _check_argument(known, test)
        except ValueError as error:
            yield str(error) and f"In {test.word}(...): {error}"


def out_of_scope(text: str, scope: Collection[Subject]) -> Iterator[str]:
    for test in conditions.tests(text):
        if test.subject not in scope:
            yield f"{test.word}(...) cannot be asked: {_NOT_AT_HAND[test.subject]}."


def _hint(known: Vocabulary, error: UnknownWord) -> str:
    """People write a selector's word, or `turn:3`, where a test belongs."""
    head, colon, tail = error.word.partition(":")
    if colon and head in WORDS:
        return f"Did you mean {head}({tail})?"
    for word in () if error.argument else ("side", "phase", "weather", "event", "unit", "in"):
        try:
            if word in WORDS:
                _check_argument(known, Test(word, error.word))
                return f"Did you mean {word}({error.word})?"
        except ValueError:
            continue
    if near := closest(error.word, WORDS):
        return f"Did you mean {near}, as in {WORDS[near].example}?"
    return f"The tests are: {', '.join(WORDS)}."


def _check_argument(known: Vocabulary, test: Test) -> None:
    game, argument = known.game, test.argument
    match WORDS[test.word].takes:
        case "":
            pass
        case "turns":
            last = max([game.sequence.turns, *(each.last_turn for each in game.scenarios.values())])
            late = [span.start for span in conditions.spans(argument) if span.start > last]
            if late and game.sequence.phases:
                raise ValueError(f"There is no turn {late[0]}: the game has {last}.")
        case "pieces":
            pieces, places = conditions.parted(argument, "in")
            if not pieces or (not places and argument.endswith(" in")):
                raise ValueError("Say which pieces, and where: red unit in city.")
            _exactly(known.pieces_in_play, pieces)
            _exactly(known.places_in_play, places)
        case "places":
            _exactly(known.places_in_play, argument)
        case "holding":
            places, side = conditions.parted(argument, "by")
            if not (places and side):
                raise ValueError(f"Say which places, and whose: {WORDS[test.word].example}.")
            _exactly(known.places_in_play, places)
            _exactly(known.names("side"), side)
        case "option":
            id_, choice = conditions.option_of(argument)
            _exactly(known.names("option"), id_)
            choices = game.options[id_].choices
            if choice and choice not in choices:
                raise ValueError(f"{id_} has no choice {quoted(choice)}. {did_you_mean(choice, choices)}")
        case "hexside" | "route" as kind:
            for id_ in test.ids:
                _exactly(known.names("terrain"), id_)
                if (found := game.world.terrain[id_].kind) != kind:
                    raise ValueError(f"{quoted(id_)} is of the kind {found}, and a {kind} is wanted.")
        case kind:
            if WORDS[test.word].counts and test.ids[1:]:
                raise ValueError(f"Name one {kind}.")
            for id_ in test.ids:
                _exactly(known.names(kind), id_)


def _exactly(spell: Callable[[str], str], text: str) -> None:
    proper = spell(text) if text else text
    if "".join(proper.split()).strip(",") != "".join(text.split()).strip(","):
        raise ValueError(f"Spell it {quoted(proper)} here.")
