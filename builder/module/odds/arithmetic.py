"""Strengths, shifts and die modifiers, in the referee's order and in its words."""

import math
from fractions import Fraction
from typing import NamedTuple

from builder.module.odds.conditions import Conditions, Scene
from builder.module.odds.roster import Entry
from builder.module.odds.survey import Survey
from builder.module.script import FALSE, TRUE, Code, all_of, any_of, choice, negated, text, words
from wargame import conditions
from wargame.conditions import Test
from wargame.game import Game
from wargame.modifiers import Modifier
from wargame.terrain import Terrain
from wargame.values import Number

STRENGTHS = ("attack", "defense", "attack-total", "defense-total")


def scale_of(game: Game) -> int:
    """The engine's sums are of whole numbers. In these parts of a point, every strength is one."""
    combat, supply = game.rules.combat, game.rules.supply
    assert combat
    used = (
        combat.attack,
        combat.defense,
        combat.bombardment and combat.bombardment.strength,
        combat.leaders and combat.leaders.rating,
    )
    faces = (face for counter in game.counters.values() for face in (counter.front, counter.back) if face)
    printed = [
        value
        for face in faces
        for name in used
        if name and isinstance(value := face.values.get(name), Fraction)
    ]
    modifiers = [each for each in game.rules.modifiers.values() if set(each.of) & set(STRENGTHS)]
    given = [number for each in modifiers for number in (each.add, each.set, each.least, each.most) if number]
    factors = [each.times for each in modifiers] + [each.multiplier for each in game.world.terrain.values()]
    factors += [supply.attack, supply.defense] if supply else []
    return math.lcm(*(each.denominator for each in (*printed, *given))) * math.prod(
        each.denominator for each in factors
    )


class Sum(NamedTuple):
    """Two variables: a number, and how it came about."""

    value: str
    words: str


class Arithmetic:
    def __init__(self, survey: Survey, tests: Conditions) -> None:
        self.survey, self.tests, self.script, self.roster = survey, tests, survey.script, survey.roster
        self.game, self.combat, self.scale = survey.game, survey.combat, survey.roster.scale
        self.is_exact = True
        """Whether every number that the data calls for can be worked out or asked for."""

    def new_sum(self, name: str, first: Code = "0", said: Code = '""') -> Sum:
        return Sum(self.script.variable(name, first), self.script.variable(f"{name}Words", said))

    def shown(self, number: Code) -> Code:
        if self.scale == 1:
            return f'(""+{number})'
        return f'({number}%{self.scale}==0?""+{number}/{self.scale}:""+Math.round({number}*100.0/{self.scale})/100.0)'

    def _terrain(self, *kinds: str) -> list[Terrain]:
        return [each for each in self.game.world.terrain.values() if each.kind in kinds]

    # The game's modifiers.

    def _modifiers(self, what: str, scene: Scene, number: Sum) -> None:
        for modifier in (each for each in self.game.rules.modifiers.values() if what in each.of):
            with self.script.when(self.tests.holds(modifier.name, modifier.when, scene)):
                times = self.tests.amount(conditions.measure(modifier.per), scene) if modifier.per else "1"
                if times is None or modifier.per.strip().lower().startswith(("distance", "climb")):
                    self.is_exact = False
                    continue
                is_idle = (
                    f"{times}==0" if modifier.per and modifier.set is None and modifier.times == 1 else FALSE
                )
                with self.script.when(negated(is_idle)):
                    start = number.value if what in STRENGTHS else "0"
                    changed = self._applied(modifier, start, times, self.scale if what in STRENGTHS else 1)
                    self._change(what, number, changed, words(modifier.name))

    def _applied(self, modifier: Modifier, number: Code, times: Code, scale: int) -> Code:
        code = number if modifier.set is None else str(int(modifier.set * scale))
        code = _scaled(code, modifier.times, modifier.rounding, scale, f"{int(modifier.add * scale)}*{times}")
        for bound, keep in ((modifier.least, "max"), (modifier.most, "min")):
            code = code if bound is None else f"Math.{keep}({code},{int(bound * scale)})"
        return code

    def _change(self, what: str, number: Sum, code: Code, why: Code) -> None:
        """`code` is a strength's new value, or else what is added to the shift or the die."""
        script = self.script
        if what in ("attack", "defense"):
            said = f'", "+{why}'
        elif what in STRENGTHS:
            gain = f"({code}-{number.value})"
            said = f'({gain}<0?", -":", +")+{self.shown(f"Math.abs({gain})")}+" for "+{why}'
            said = choice(f"{gain}!=0", said)
        else:
            how = (
                f'Math.abs({code})+({code}<0?" left":" right")'
                if what == "shift"
                else f'({code}<0?"":"+")+({code})'
            )
            said, code = choice(f"{code}!=0", f'", "+{how}+" for "+{why}'), f"{number.value}+({code})"
        script.append(number.words, said)
        script.set(number.value, code)

    # Strengths.

    def find_who_is_unsupplied(self) -> None:
        """A unit regains supply as soon as it has a line, so its marker may be an old one."""
        supply, survey = self.game.rules.supply, self.survey
        if supply is None or supply.marker not in self.game.counters:
            return
        with self.roster.each() as piece:
            matters = any_of(
                TRUE if "unsupplied" in survey.uses else FALSE,
                survey.attacks(piece) if supply.attack != 1 else FALSE,
                any_of(survey.defends(piece), survey.fires_in_defence(piece))
                if supply.defense != 1
                else FALSE,
            )
            with self.script.when(all_of(piece.is_unit, matters, piece.is_marked(supply.marker))):
                what, question = f'"the supply of "+{piece["name"]}', "Is this unit still out of supply?"
                survey.note(
                    "unsupplied", piece, test=survey.confirmed(what, question, piece["name"], usual=True)
                )

    def add_strength(self, what: str, total: Sum, unit: Entry, hex_: Entry) -> None:
        script, supply, survey = self.script, self.game.rules.supply, self.survey
        printed = unit.number("strength" if what == "attack" else "defense")
        printed = choice(survey.bombards(unit), unit.number("fire"), printed)
        figure = self.new_sum("Figure", printed)
        self._modifiers(what, Scene(hex_, unit), figure)
        if supply and getattr(supply, what) != 1:
            with script.when(survey.fact("unsupplied", unit)):
                halved = _scaled(figure.value, getattr(supply, what), supply.rounding, self.scale)
                self._change(what, figure, halved, '"out of supply"')
        if what == "attack":
            kinds = [each for each in self._terrain("hexside") if each.multiplier != 1]
            applying = [(each, self.tests.has_terrain(each.id, hex_, unit)) for each in kinds]
        else:
            kinds = sorted(self._terrain("ground", "feature"), key=lambda each: -each.multiplier)
            while kinds and kinds[-1].multiplier == 1:
                kinds.pop()
            applying = [
                (each, all_of(there, survey.defends(unit))) for each, there in self._in_hex(kinds, hex_)
            ]
        for terrain, test in applying:
            if terrain.multiplier != 1:
                with script.when(test):
                    self._change(what, figure, _scaled(figure.value, terrain.multiplier), words(terrain.name))
        why = choice(
            f"!{text(figure.words)}.isEmpty()", f'" ("+{self.shown(printed)}+{text(figure.words)}+")"'
        )
        plus = choice(f"!{text(total.words)}.isEmpty()", '"+"')
        script.append(total.words, f"{plus}+{self.shown(figure.value)}+{why}")
        script.set(total.value, f"{total.value}+{figure.value}")

    def _in_hex(self, kinds: list[Terrain], hex_: Entry) -> list[tuple[Terrain, Code]]:
        """Each with whether it counts. They are given with the defender's best first."""
        there = [self.tests.has_terrain(each.id, hex_) for each in kinds]
        if self.combat.terrain == "best":
            there = [all_of(code, negated(any_of(*there[:index]))) for index, code in enumerate(there)]
        return list(zip(kinds, there, strict=True))

    def totalled(self, what: str, parts: Sum, hex_: Entry) -> Sum:
        """A side's sum, with the modifiers on the whole of it."""
        total = self.new_sum("Total", parts.value)
        self._modifiers(what, Scene(hex_), total)
        self._leaders("strength", what, total, defending=what == "defense-total")
        summed = choice(f'{text(parts.words)}.contains("+")', f'" = "+{self.shown(parts.value)}')
        changed = choice(
            f"!{text(total.words)}.isEmpty()", f'{text(total.words)}+" = "+{self.shown(total.value)}'
        )
        self.script.set(total.words, f"{text(parts.words)}+{summed}+{changed}")
        return total

    # Shifts and die modifiers.

    def net(self, what: str, hex_: Entry) -> Sum:
        """`what` is `shift` or `die`."""

        def effect(terrain: Terrain) -> int:
            return terrain.shift if what == "shift" else terrain.modifier

        number = self.new_sum(what.capitalize())
        kinds = [each for each in self._terrain("ground", "feature") if effect(each)]
        kinds.sort(
            key=lambda each: (
                (each.shift, each.name) if what == "shift" else (-abs(each.modifier), each.kind != "ground")
            )
        )
        for terrain, test in self._in_hex(kinds, hex_):
            with self.script.when(test):
                self._change(what, number, f"({effect(terrain)})", words(terrain.name))
        self._modifiers(what, Scene(hex_), number)
        for terrain in (each for each in self._terrain("hexside") if effect(each)):
            with self.script.when(f"{self.tests.of_all_attackers(Test('across', terrain.id), hex_)}>0"):
                self._change(what, number, f"({effect(terrain)})", words(terrain.name))
        for defending in (False, True):
            self._leaders(what, what, number, defending)
        if what == "shift":
            self._support(number)
            self._surrounding(number, hex_)
        return number

    def _leaders(self, gives: str, what: str, number: Sum, defending: bool) -> None:
        rules, script, survey = self.combat.leaders, self.script, self.survey
        if not rules or rules.gives != gives or (defending and not rules.defend):
            return
        used = script.variable("Used", '""')
        with script.each(str(rules.limit)):
            best, whose = script.variable("Best", "0"), script.variable("Whose", "0")
            with self.roster.each() as leader:
                is_ours = negated(survey.is_friend(leader)) if defending else survey.is_friend(leader)
                with script.when(
                    all_of(
                        survey.is_leader(leader), is_ours, f'!{text(used)}.contains("<"+{leader.index}+">")'
                    )
                ):
                    rating = self._rating(leader, defending)
                    with script.when(f"Math.abs({rating})>Math.abs({best})"):
                        script.set(best, rating)
                        script.set(whose, leader.index)
            with script.when(f"{best}!=0"):
                script.append(used, f'"<"+{whose}+">"')
                added = f"({'-' * defending}{best}/{self.scale})"
                self._change(
                    what,
                    number,
                    f"({number.value}+{best})" if gives == "strength" else added,
                    Entry(self.roster, whose)["name"],
                )

    def _rating(self, leader: Entry, defending: bool) -> Code:
        rules, script, survey = self.combat.leaders, self.script, self.survey
        assert rules
        led, strength = script.variable("Led", FALSE), script.variable("Troops", "0")
        with self.roster.each() as unit:
            is_own = any_of(negated(leader.has("formation")), leader.has("formation", unit["formation"]))
            is_near = (
                f"{leader.distance(unit)}<={rules.radius}"
                if rules.radius
                else leader.has("place", unit["place"])
            )
            fights = survey.defends(unit) if defending else survey.attacks(unit)
            with script.when(
                all_of(
                    fights, negated(survey.is_leader(unit)), is_own if rules.own_formation else TRUE, is_near
                )
            ):
                script.set(led, TRUE)
                script.set(strength, f"{strength}+{unit.number('defense' if defending else 'strength')}")
        rating = leader.number("rating")
        return choice(led, f"Math.min({rating},{strength})" if rules.gives == "strength" else rating, "0")

    def _support(self, number: Sum) -> None:
        combat, script, survey = self.combat, self.script, self.survey
        if not combat.support:
            return
        is_doubtful = bool(self.game.rules.ruleset)
        for sign in (1, -1):
            given = script.variable("Supports", "0")
            with self.roster.each() as piece:
                is_there = any_of(
                    survey.is_in_attacked_hex(piece), survey.is_named(piece) if is_doubtful else FALSE
                )
                is_ours = (
                    survey.is_friend(piece)
                    if sign > 0
                    else all_of(piece.has("side"), negated(survey.is_friend(piece)))
                )
                with script.when(
                    all_of(
                        piece.is_picked(combat.support), is_there, is_ours, f"{given}<{combat.support_limit}"
                    )
                ):
                    what = f'"the support of "+{piece["name"]}'
                    counts = (
                        survey.confirmed(what, "Does this support count?", piece["name"], True)
                        if is_doubtful
                        else TRUE
                    )
                    with script.when(counts):
                        script.set(given, f"{given}+1")
                        self._change("shift", number, f"({sign * combat.support_shift})", piece["name"])

    def _surrounding(self, number: Sum, hex_: Entry) -> None:
        script, survey = self.script, self.survey
        if not self.combat.surrounded_shift:
            return
        sides, found = script.variable("Sides", '""'), script.variable("Surrounded", FALSE)
        with self.roster.each() as piece:
            for board, both in piece.on_board(hex_):
                with script.when(all_of(survey.attacks(piece), survey.is_next_to(piece, hex_), both)):
                    lines, halves = piece.offset(hex_, board)
                    script.set(
                        found, any_of(found, f'{text(sides)}.contains("<"+(-{lines})+" "+(-{halves})+">")')
                    )
                    script.append(sides, f'"<"+{lines}+" "+{halves}+">"')
        with script.when(found):
            self._change("shift", number, f"({self.combat.surrounded_shift})", '"surrounding"')


def _scaled(number: Code, times: Number, rounding: str = "none", scale: int = 1, add: Code = "0") -> Code:
    code = f"({number}*{times.numerator}/{times.denominator}+{add})"
    if rounding == "none" or scale == 1:
        return code
    return (
        f"({code}-Math.floorMod({code},{scale}))"
        if rounding == "down"
        else f"({code}+Math.floorMod(-{code},{scale}))"
    )
