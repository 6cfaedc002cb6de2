"""How well each guess at an unseen action fits what the chat names and which pieces are handled."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import product, starmap
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, ids, names, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import State
from adjudicator.referee.chat import english
from adjudicator.referee.chat.names import goes_by
from wargame.places import Place


class Fit(NamedTuple):
    price: float
    against: tuple[str, ...] = ()
    """The weightier clues against it, each as a clause."""
    is_slight: bool = False
    """Whether those matter only where the guess excuses a fault."""
    doubts: tuple[str, ...] = ()
    """Lesser clues, which are told only where they add up to much."""

    def less_likely(self, price: float, why: str) -> "Fit":
        return Fit(self.price + price, (*self.against, why), doubts=self.doubts)

    def doubted(self, price: float, why: str) -> "Fit":
        return self._replace(price=self.price + price, doubts=(*self.doubts, why))


def fitting(state: State, verb: Verb, hints: Hints) -> Iterable[tuple[Action, Fit]]:
    guesses = list(verb.guesses_from(state, hints))
    if not guesses:
        return ()
    clues = (AttackClues if guesses[0].form is Form.AIM else GuessClues)(state, verb, hints, guesses)
    best: dict[Hashable, tuple[Action, Fit]] = {}
    for guess in guesses:
        fit, pieces, shown = clues.fit(guess), set(guess.pieces), clues.shown(guess.place)
        for doubt in (*clues.by_losses(guess), *verb.doubts(state, guess, hints)):
            fit = fit.doubted(doubt.unlikely, doubt.message)
        # Of guesses that come to the same, keep the likeliest, and the one of just the pieces that are handled.
        kind = verb.effect_of(state, guess), pieces == shown, shown <= pieces, fit.is_slight
        if kind not in best or fit.price < best[kind][1].price:
            best[kind] = guess._replace(certain=clues.certain(guess)), fit
    return best.values()


class GuessClues:
    """For all of one verb's guesses before one sign."""

    def __init__(self, state: State, verb: Verb, hints: Hints, guesses: list[Action]) -> None:
        self.state, self.verb, self.hints, self.guesses = state, verb, hints, guesses
        self.possible: dict[Place | None, set[str]] = {}
        """The pieces that could take part, by place."""
        for guess in guesses:
            self.possible.setdefault(guess.place, set()).update(guess.pieces)
        self.named = {place: self._named(place) for place in self.possible}
        """Those of them that the chat names."""

    def _named(self, place: Place | None) -> set[str]:
        """A number that a defender has too may be meant for him."""
        named = filter(self.hints.names_piece, (self.state[id_] for id_ in self.possible[place]))
        defenders = self.state.position.units_at(place)
        return {piece.id for piece in named if not self.hints.may_mean_another(piece, defenders)}

    def shown(self, place: Place | None) -> frozenset[str]:
        return self.hints.handled & self.possible[place]

    def certain(self, guess: Action) -> tuple[str, ...]:
        return ()

    def is_place_named(self, guess: Action) -> bool:
        return self.hints.names_place(
            guess.place or (self.state[guess.piece].place if guess.pieces else None)
        )

    def fit(self, guess: Action) -> Fit:
        pieces, named = set(guess.pieces), self.named[guess.place]
        wrong = len(self.shown(guess.place) - pieces) + (len(named ^ pieces) if named else 0)
        particulars = self.is_place_named(guess) + self.hints.names_amount(guess.amount)
        return Fit(slips.NAMED * particulars + slips.MISNAMED * wrong)

    def is_always_lost(self, piece: Piece) -> bool:
        return bool(self.verb.always_lost) and self.state.position.picks(self.verb.always_lost, piece)

    def by_losses(self, guess: Action) -> Iterator[Finding]:
        if not self.verb.always_lost:
            return
        state, hints, shown = self.state, self.hints, self.shown(guess.place)
        others = (state[id_] for id_ in sorted(shown.difference(guess.pieces)))
        if idle := list(filter(self.is_always_lost, others)):
            yield silent(
                f"that does not explain the loss of {names(idle)}", unlikely=slips.LOST_IDLY * len(idle)
            )
        unshown = (state[id_] for id_ in guess.pieces if id_ not in shown | hints.picked)
        if unnamed := [each for each in unshown if self.is_always_lost(each) and not hints.names_piece(each)]:
            price = slips.LOST_LATER if hints.handled_later.issuperset(ids(unnamed)) else slips.NOT_LOST
            why = f"nobody names {names(unnamed)}, and no loss follows at once"
            yield silent(why, unlikely=price + slips.COMMON * len(unnamed))


class AttackClues(GuessClues):
    """Of an attack, players also give the strengths, the number of units, and the defender's name."""

    def __init__(self, state: State, verb: Verb, hints: Hints, guesses: list[Action]) -> None:
        super().__init__(state, verb, hints, guesses)
        self._to_come = {sign.place for sign in hints.next_signs if sign.form is Form.AIM}
        """Where an attack is declared soon after, which accounts for any talk of that hex."""
        self._aiming = {verb.side_of(state, each) for each in guesses if self._is_named_target(each.place)}
        has_figures = hints.has_just(r"\d+\D{1,9}\d+")
        self._totalled = {
            each for each in guesses if has_figures and hints.has_just(verb.totals(state, each))
        }
        self._enemy_hexes = cache(self._enemy_hexes_by)
        self._held_by_name = {
            place for place in self.possible if any(map(hints.names_piece, state.position.units_at(place)))
        }

    def _is_named_target(self, place: Place | None) -> bool:
        return place not in self._to_come and self.hints.names_place(place)

    def _enemy_hexes_by(self, id_: str) -> list[Place]:
        unit, position = self.state[id_], self.state.position
        near = self.state.world.neighbours(unit.place) if unit.place and unit.on_map else ()
        side = position.side(unit)
        return [
            place for place in near if any(position.side(other) != side for other in position.units_at(place))
        ]

    def certain(self, guess: Action) -> tuple[str, ...]:
        """Those that are listed, or named as well as counted."""
        named = self.named[guess.place] if guess in self._totalled else self._listed(guess)
        return tuple(sorted(named.intersection(guess.pieces)))

    def _listed(self, guess: Action) -> set[str]:
        """The chat's one list of units that could all make this attack, if the guess has any of them."""
        named = [self.state[id_].counter for ids_ in self.named.values() for id_ in ids_]
        # Another list may be of the guns that support them.
        lists = [each for each in self.hints.lists if any(starmap(goes_by, product(named, each)))]
        if len(lists) != 1:
            return set()
        able = [self.state[id_] for id_ in self.named[guess.place]]
        meant = [[unit.id for unit in able if goes_by(unit.counter, word)] for word in lists[0]]
        listed, is_whole = {id_ for each in meant for id_ in each}, all(len(each) == 1 for each in meant)
        others = [place for place, ids_ in self.named.items() if place != guess.place and ids_ & listed]
        if not is_whole or sum(map(self.hints.names_place, (guess.place, *others))) > 1:
            return set()
        return set() if listed.isdisjoint(guess.pieces) else listed

    def is_place_named(self, guess: Action) -> bool:
        return self.hints.names_place(guess.place) or guess.place in self._held_by_name

    def fit(self, guess: Action) -> Fit:
        hints, target, price = self.hints, guess.place, super().fit(guess).price
        is_hinted = self.is_place_named(guess) or self.named[target] or self.shown(target)
        fit = self._by_its_units(
            guess, Fit(price + slips.UNHINTED * (not is_hinted and target not in hints.places))
        )
        if hints.names_place(target) or not self._could_attack_a_named_hex(guess):
            return fit
        if hints.is_fresh:
            return fit.less_likely(slips.ELSEWHERE, "the chat names another target")
        return fit._replace(price=fit.price + slips.SPOKEN_EARLIER)

    def _by_its_units(self, guess: Action, fit: Fit) -> Fit:
        if guess in self._totalled:
            return Fit(fit.price + slips.NAMED)
        if any(each.place == guess.place for each in self._totalled):
            return fit.less_likely(slips.OTHER_TOTALS, "the totals in the chat are those of other units")
        if left_out := sorted(self.named[guess.place].difference(guess.pieces)):
            why = f"the chat also names {names(self.state[id_] for id_ in left_out)}"
            is_split = not self._listed(guess).issubset(guess.pieces)
            return fit.less_likely(
                slips.LIST_SPLIT if is_split else slips.LEFT_OUT * min(len(left_out), 2), why
            )
        fewest = min(self.hints.fewest_attackers, len(self.possible[guess.place]))
        if not self._totalled and len(guess.pieces) < fewest:
            is_counted = self.hints.fewest_attackers == len(self.possible[guess.place])
            is_counted |= self.hints.has_just(english.ALL_ADJACENT)
            return fit.less_likely(
                slips.LIST_SPLIT if is_counted else slips.LEFT_OUT, "the chat speaks of more units"
            )
        unnamed = len(set(guess.pieces) - self.named[guess.place])
        count = min(self.hints.headcount or 0, len(self.possible[guess.place]))
        if count and not unnamed <= count <= len(guess.pieces):
            return fit.less_likely(slips.LEFT_OUT, f"the chat speaks of {count} units")
        rest = [self.state[id_] for id_ in guess.pieces if id_ not in self.named[guess.place]]
        unlisted = [unit for unit in rest if unit.id not in self.hints.handled]
        if unlisted and not count and self._listed(guess):
            return Fit(
                fit.price + slips.UNUSUAL, (f"the chat does not list {names(unlisted)}",), is_slight=True
            )
        is_vague = not (count or all(self._is_singled_out(unit, guess) for unit in rest))
        if idle := [
            unit for unit in self._idle(guess) if is_vague or self._is_of_kind_spoken(unit, guess.place)
        ]:
            return Fit(fit.price, (f"nothing shows that {names(idle)} stayed out of it",), is_slight=True)
        return fit

    def _is_singled_out(self, unit: Piece, guess: Action) -> bool:
        """By a part of its name that no idle unit or defender shares, as in `the 101st and the Polish tanks`."""
        others = (*self._idle(guess), *self.state.position.units_at(guess.place))
        own, *shared = (set(re.findall(r"\w\w+", each.counter.name)) for each in (unit, *others))
        return any(self.hints.has_just(f"{word}(?:st|nd|rd|th)?") for word in own.difference(*shared))

    def _is_of_kind_spoken(self, unit: Piece, target: Place | None) -> bool:
        """As in `both tank brigades`, unless that may be said of the defenders, or of `the 12th and 13th tanks`."""
        others = (*self.state.position.units_at(target), *(self.state[id_] for id_ in self.named[target]))
        is_shared = any(each.face.symbol == unit.face.symbol for each in others)
        return not is_shared and self.hints.has_just(english.KINDS.get(unit.face.symbol, ""))

    def _idle(self, guess: Action) -> list[Piece]:
        """Those that it leaves out, though they have no other enemy to attack."""
        state, others = self.state, self.possible[guess.place].difference(guess.pieces)
        side = self.verb.side_of(state, guess)
        units = (state[id_] for id_ in sorted(others) if state.position.side(state[id_]) == side)
        return [u for u in units if not self.is_always_lost(u) and self._enemy_hexes(u.id) == [guess.place]]

    def _could_attack_a_named_hex(self, guess: Action) -> bool:
        is_aiming = self.verb.side_of(self.state, guess) in self._aiming
        return is_aiming or any(
            self._is_named_target(place) for id_ in guess.pieces for place in self._enemy_hexes(id_)
        )
