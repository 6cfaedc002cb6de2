"""How well each guess at an unseen action fits what the chat names and which pieces are handled."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import names
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.talk import nicknames
from wargame.places import Place


class Fit(NamedTuple):
    price: float
    against: tuple[str, ...] = ()
    """The weightier clues against it, each as a clause."""

    def less_likely(self, price: float, why: str) -> "Fit":
        return Fit(self.price + price, (*self.against, why))


def fitting(state: State, verb: Verb, hints: Hints) -> Iterable[tuple[Action, Fit]]:
    guesses = list(verb.guesses_from(state, hints))
    possible: dict[Place | None, set[str]] = {}
    for guess in guesses:
        possible.setdefault(guess.place, set()).update(guess.pieces)
    named = {id_ for id_ in set[str]().union(*possible.values()) if hints.names_piece(state[id_])}
    aimed = {
        verb.side_of(state, each)
        for each in guesses
        if each.form is Form.AIM and hints.names_place(each.place)
    }

    @cache
    def borders_named_enemy(id_: str) -> bool:
        unit, position = state[id_], state.position
        near = filter(
            hints.names_place, state.world.neighbours(unit.place) if unit.place and unit.on_map else ()
        )
        return any(
            position.side(other) != position.side(unit)
            for place in near
            for other in position.units_at(place)
        )

    @cache
    def is_held_by_name(target: Place | None) -> bool:
        return any(map(hints.names_piece, state.position.units_at(target)))

    @cache
    def named_against(target: Place | None) -> set[str]:
        """A number that a defender has too may be meant for him."""
        taken = {nicknames(unit.counter.name) for unit in state.position.units_at(target)}
        near = named & possible[target]
        return {id_ for id_ in near if nicknames(state[id_].counter.name) not in taken or id_ in hints.picked}

    has_figures = Form.AIM in verb.forms and hints.has_just(r"\d+\D{1,9}\d+")
    as_totalled = [each for each in guesses if has_figures and hints.has_just(verb.totals(state, each))]
    best: dict[Hashable, tuple[Action, Fit]] = {}
    for guess in guesses:
        where, pieces = guess.place or (state[guess.piece].place if guess.pieces else None), set(guess.pieces)
        spoken_of, shown = named_against(guess.place), hints.handled & possible[guess.place]
        wrong = len(shown - pieces) + (len(spoken_of ^ pieces) if spoken_of else 0)
        is_attack = guess.form is Form.AIM
        is_named = hints.names_place(where) or (is_attack and is_held_by_name(where))
        price = slips.NAMED * (is_named + hints.names_amount(guess.amount)) + slips.MISNAMED * wrong
        is_hinted = is_named or spoken_of or shown or where in hints.places
        fit = Fit(price + slips.UNHINTED * (is_attack and not is_hinted))
        if guess in as_totalled:
            # Those that are named as well as counted surely took part.
            fit, guess = Fit(fit.price + slips.NAMED), guess._replace(cues=tuple(sorted(spoken_of & pieces)))
        elif any(each.place == guess.place for each in as_totalled):
            fit = fit.less_likely(slips.OTHER_TOTALS, "the totals in the chat are those of other units")
        elif is_attack and (left_out := sorted(spoken_of - pieces)):
            why = f"the chat also names {names(state[id_] for id_ in left_out)}"
            fit = fit.less_likely(slips.LEFT_OUT * min(len(left_out), 2), why)
        elif not as_totalled and len(pieces) < min(hints.fewest_attackers, len(possible[guess.place])):
            fit = fit.less_likely(slips.LEFT_OUT, "the chat speaks of more units")
        if (
            is_attack
            and not hints.names_place(where)
            and (verb.side_of(state, guess) in aimed or any(map(borders_named_enemy, guess.pieces)))
        ):
            fit = (
                fit.less_likely(slips.ELSEWHERE, "the chat names another target")
                if hints.is_fresh
                else fit._replace(price=fit.price + slips.SPOKEN_EARLIER)
            )
        # Of guesses that come to the same, keep the likeliest, and the one of just the pieces that are handled.
        kind = verb.effect_of(state, guess), pieces == shown, shown <= pieces
        if kind not in best or fit.price < best[kind][1].price:
            best[kind] = guess, fit
    return best.values()
