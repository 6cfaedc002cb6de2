"""Attacks that nobody declared in the module: which ones the chat and the play may show."""

from collections.abc import Hashable, Iterator

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import ids, places_of
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import State
from adjudicator.rules.attacking import Attacking, holder
from adjudicator.rules.claims import TO
from adjudicator.rules.conditions import holds
from adjudicator.rules.fights import FIGHTS, PLANS, have_attacked
from adjudicator.rules.inferred import MOST_GUESSED, Attackers, selections
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.scene import Scene
from wargame.places import Place


class Undeclared(Attacking, Verb):
    """The part of `Attack` that guesses at one."""

    unseen = Leeway(
        "combat.inferred", "No attack was declared in the module. From the play, I take it to be: {}."
    )
    outlasts_other_dice = True
    spoken = r"att(?:ack|k)\w*|assault\w*|hit\w*|vs|versus|against|\d+ ?(?::|-|to) ?\d|\d+ ?%"

    def guesses(self, state: State) -> Iterator[Action]:
        for target, units in self.openings(state).items() if self.is_time(state, state.side) else ():
            plan = state[PLANS].get(target)
            for chosen in selections(units) if plan is None or plan.carried else ():
                yield Action(self.id, Form.AIM, chosen, target)
                others = [holder(state, place) for place in self.more_hexes(state, target, chosen)]
                # One more hex, or all of them: the mixtures between would swamp the search.
                for added in dict.fromkeys((*zip(others), tuple(others))) if others else ():
                    yield Action(self.id, Form.AIM, (*chosen, *added), target)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """Also with units that the chat names though they have fought, so that the fault is ruled as that."""
        guesses = list(super().guesses_from(state, hints))
        yield from guesses
        hinted = {guess.place for guess in guesses}
        for target, units in self.openings(state).items():
            # So many are guessed at by whole stacks, which the chat need not keep to.
            named = ids(filter(hints.names_piece, units)) if len(units) > MOST_GUESSED else ()
            if named and target in hinted:
                yield Action(self.id, Form.AIM, named, target)
        shown_later = {
            target
            for target, units in self.openings(state).items()
            if target not in hinted
            and not hints.handled_later.isdisjoint(ids((*units, *state.position.units_at(target))))
        }
        yield from (
            each for each in (self.guesses(state) if shown_later else ()) if each.place in shown_later
        )
        if state.is_for("combat", state.side) and state[FIGHTS]:
            yield from self._second_attacks(state, hints)

    def _second_attacks(self, state: State, hints: Hints) -> Iterator[Action]:
        """By units that have fought, or on units that have. The chat names the hex, or both sides' units."""
        position, fought, openings = state.position, have_attacked(state), self.openings(state)
        for target in places_of(position.enemies(state.side)):
            if not (hints.names_place(target) or any(map(hints.names_piece, position.units_at(target)))):
                continue
            near = [unit for unit in position.units(state.side) if self.reaches(state, unit, target)]
            able = openings.get(target, ())
            # `The 6th` means the one that can still attack, where two go by that.
            named = (unit for unit in near if unit.id in fought and hints.names_piece(unit))
            again = [unit for unit in named if not hints.may_mean_another(unit, able)]
            if again:
                for others in dict.fromkeys((ids(able), ids(filter(hints.names_piece, able)))):
                    yield Action(self.id, Form.AIM, (*others, *ids(again)), target)
            if near and hints.names_place(target) and target not in openings:
                fresh = [unit for unit in near if unit.id not in fought and hints.names_piece(unit)]
                yield Action(self.id, Form.AIM, ids(fresh or near), target)

    def totals(self, state: State, guess: Action) -> str:
        assert guess.place
        odds = self.reckoning(state, guess.place, guess.pieces)
        # `3 to 1` and `3 to 2` are ratios, which many attacks have.
        is_ratio = min(odds.attack, odds.defense) < 2 or max(odds.attack, odds.defense) < 6
        return "" if is_ratio else f"{int(odds.attack)}{TO}{int(odds.defense)}"

    def effect_of(self, state: State, guess: Action) -> Hashable:
        assert guess.place
        if self.overruns.are_made(state) and len(places_of(state[id_] for id_ in guess.pieces)) == 1:
            # Whatever the odds, these very units pay for it and may drive on.
            return guess
        odds, hexes = (
            self.reckoning(state, guess.place, guess.pieces),
            self.hexes(state, guess.place, guess.pieces),
        )
        attackers = self.attackers(state, guess.place, guess.pieces)
        if any(unit.untried for place in hexes for unit in (*attackers, *state.position.units_at(place))):
            return guess
        only_guns = all(self.guns.stands_off(state, unit, hexes) for unit in attackers)
        # One that is allowed must not give way to one that is not.
        table = combat_rules(self.game).tables.get(state[CHOSEN_TABLE])
        may_use = not table or holds(state, table.when, Scene.of_attack(state, attackers, guess.place))
        is_allowed = may_use is not False and not any(self.faults_of(state, guess.place, guess.pieces))
        return hexes, odds.chart.id, odds.column, odds.modifier, odds.too_weak, only_guns, is_allowed

    def inferred(self, state: State, guess: Action, target: Place) -> Attackers:
        def as_good() -> Iterator[tuple[str, ...]]:
            effect = self.effect_of(state, guess)
            others = (each for each in self.guesses(state) if each.place == target)
            others = (each for each in others if set(guess.certain) <= set(each.pieces))
            return (each.pieces for each in others if self.effect_of(state, each) == effect)

        return Attackers(target, frozenset(ids(self.attackers(state, target, guess.pieces))), as_good)
