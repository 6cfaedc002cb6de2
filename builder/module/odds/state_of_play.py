"""What the table shows of the game as a whole: the turn, the phase, tracks, the weather and losses."""

from collections.abc import Callable
from typing import NamedTuple

from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module.odds.roster import place_of_piece
from builder.module.odds.survey import count, is_flipped, is_one_of
from builder.module.script import (
    FALSE,
    TRUE,
    Code,
    Script,
    all_of,
    among,
    any_of,
    negated,
    text,
)
from vassal_io.write.text import label, quoted
from wargame import conditions, select
from wargame.conditions import MARKED, MOVED_BY, STATES, Test
from wargame.counters import Counter
from wargame.game import Game
from wargame.sequence import Phase
from wargame.tracks import space_value
from wargame.values import Number


class Truth(NamedTuple):
    surely: Code
    possibly: Code


UNKNOWN = Truth(FALSE, TRUE)


def in_phases(game: Game, phases: list[Phase]) -> Truth:
    """The display gives only a phase's name, which two may share."""
    inside = {label(phase.name) for phase in phases}
    outside = {label(phase.name) for phase in game.sequence.phases.values() if phase not in phases}

    def shown(titles: set[str]) -> Code:
        return any_of(*(f"{text('Phase')}.equals({quoted(title)})" for title in sorted(titles)))

    return Truth(shown(inside - outside), shown(inside))


def overrun_phases(game: Game) -> Truth:
    is_on = game.rules.combat and game.rules.combat.overrun
    every = game.sequence.phases.values()
    return in_phases(game, [p for p in every if is_on and "movement" in p.does and "combat" not in p.does])


class StateOfPlay:
    def __init__(self, game: Game, script: Script, truth: Callable[[str], Truth]) -> None:
        """`truth` reads a whole condition, as an event has one."""
        self.game, self.script, self._truth = game, script, truth

    def passes(self, test: Test) -> Truth | None:
        game, phases = self.game, list(self.game.sequence.phases.values())
        match test.word:
            case "turn":
                return known(self._on_turns(test.argument))
            case "phase":
                return in_phases(game, [phase for phase in phases if any(map(phase.is_called, test.ids))])
            case "phasing":
                surely = in_phases(game, [phase for phase in phases if phase.side in test.ids]).surely
                return Truth(
                    surely, in_phases(game, [p for p in phases if p.side in ("", *test.ids)]).possibly
                )
            case "scenario":
                return known(among(text(names.SCENARIO), test.ids))
            case "weather":
                return self._weather(test)
            case "event":
                events = [self._event(id_) for id_ in test.ids]
                return Truth(*(any_of(*(each[end] for each in events)) for end in (0, 1)))
            case "track":
                spaces = [
                    space.id
                    for track in game.world.tracks.values()
                    for space in track.spaces
                    if test.passes(space_value(game.world, space)) != test.passes(0)
                ]
                there = self._stands_on(test.argument, spaces)
                return known(negated(there) if test.passes(0) else there)
        return None

    def _on_turns(self, spans: str) -> Code:
        last = max([self.game.sequence.turns, *(each.last_turn for each in self.game.scenarios.values())])
        return among(
            text("Turn"), (str(turn) for turn in range(1, last + 1) if conditions.among(spans, turn))
        )

    def _stands_on(self, marker: str, spaces: list[str]) -> Code:
        return f"{count(self.game, all_of(among(text(names.COUNTER), [marker]), among(text('CurrentZone'), spaces)))}>0"

    def _weather(self, test: Test) -> Truth:
        weather, world = self.game.rules.weather, self.game.world
        if weather and not weather.roll:
            turns = range(1, self.game.sequence.turns + 1)
            return known(
                among(text("Turn"), (str(turn) for turn in turns if weather.scheduled(turn) in test.ids))
            )
        if not (weather and weather.marker):
            return UNKNOWN
        kinds = {
            place.id: kind for place in world.places.values() if (kind := weather.kind_of_space(world, place))
        }
        inside, outside = (
            [id_ for id_, kind in kinds.items() if (kind in test.ids) == it] for it in (True, False)
        )
        return Truth(
            self._stands_on(weather.marker, inside), negated(self._stands_on(weather.marker, outside))
        )

    def _event(self, id_: str) -> Truth:
        """One that only losses bring about, and that then lasts, is in force just when its condition holds."""
        event = self.game.rules.events[id_]
        grows = all(
            test.word == "losses" and test.wanted and test.sign in ("", ">", ">=")
            for test in conditions.tests(event.when)
        )
        is_plain = event.when and event.lasts == "game" and not (event.roll or event.phase)
        return self._truth(event.when) if grows and is_plain else UNKNOWN

    def losses(self, selector: str) -> Code | None:
        game, rules = self.game, self.game.rules.losses
        placements = [line for scenario in game.scenarios.values() for line in scenario.placements]
        if game.rules.replacements or not is_printed(selector):
            return None
        value, in_steps = (rules.value, rules.reduced) if rules else ("", False)

        def worth(counter: Counter, back: bool) -> Number:
            printed = counter.face(back).values.get(value, 0)
            if value:
                return 0 if isinstance(printed, str) else printed
            return 2 if in_steps and counter.back and counter.back_is == "reduced" and not back else 1

        piles = [game.world.box("dead", side) for side in game.sides]
        boards = [stable_name(id_) for id_ in game.world.boards]
        is_dead = any_of(
            among(text("CurrentMap"), (stable_name(pile.id) for pile in piles)),
            among(text("CurrentZone"), (pile.id for pile in piles)),
            # Players also sweep their losses into the margin.
            all_of(among(text("CurrentMap"), boards), f"{text('CurrentZone')}.isEmpty()"),
        )
        groups: dict[tuple[Code, Number], list[str]] = {}
        for id_, counter in game.counters.items():
            if counter.kind in ("unit", "support") and select.picks_counter(game, selector, counter):
                if any(line.counter == id_ and line.back for line in placements):
                    return None
                groups.setdefault((is_dead, worth(counter, False)), []).append(id_)
                if in_steps and counter.back and counter.back_is == "reduced":
                    is_reduced = all_of(is_flipped(), negated(is_dead))
                    groups.setdefault((is_reduced, worth(counter, False) - worth(counter, True)), []).append(
                        id_
                    )
        if any(lost.denominator > 1 for _, lost in groups):
            return None
        terms = [
            f"{lost}*{count(self.game, all_of(among(text(names.COUNTER), ids), state))}"
            for (state, lost), ids in groups.items()
        ]
        return self.script.variable("Losses", "+".join(terms) or "0")

    def count(self, selector: str) -> Code | None:
        pieces, places = conditions.parted(selector, "in")
        world = self.game.world
        if not is_printed(pieces) or MARKED in places:
            return None
        wanted = select.places(world, places or "hex, area")
        # A piece knows a hex by its name, and any other place by its zone or its window.
        there = any_of(
            among(place_of_piece(self.game), (place.id for place in wanted if place.hex)),
            among(text("CurrentZone"), (place.id for place in wanted if not place.hex and place.board)),
            among(text("CurrentMap"), (stable_name(place.id) for place in wanted if not place.board)),
        )
        return count(self.game, all_of(is_one_of(self.game, pieces), there))


def known(code: Code) -> Truth:
    return Truth(code, code)


def is_printed(selector: str) -> bool:
    """Whether a counter's face alone decides it."""
    return not any(word in STATES or word.startswith((MARKED, MOVED_BY)) for word in select.words(selector))
