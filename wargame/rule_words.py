"""The rules that a game sets by data, as lines for its player aid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wargame import select
from wargame.condition_words import (
    condition_words,
    effect_words,
    only_words,
    per_words,
    piece_words,
    place_words,
    restriction_words,
    span_words,
)
from wargame.event_settings import Event
from wargame.game import Game
from wargame.movement_settings import NORMAL, Mode
from wargame.sequence import Phase, Round
from wargame.unit_settings import Breakdown
from wargame.values import spell
from wargame.wording import counted

TESTED = {"at-end": "at the end", "each-turn": "as any turn ends", "at-once": "at once"}
"""When a victory level is."""
_EFFECTS = (
    ("eliminate half", "half are eliminated"),
    (r"eliminate (\d+)", r"loses \1 of its units"),
    (r"eliminate\b", "eliminated"),
    (r"reduce\b", "each unit is reduced"),
    ("lose 1", "loses 1 step"),
    (r"lose (\d+)", r"loses \1 steps"),
    ("retreat 1", "retreats 1 hex"),
    (r"retreat (\d+)", r"retreats \1 hexes"),
    ("exchange half", "loses half as much as the enemy"),
    ("exchange", "loses as much as the enemy"),
    ("disrupt", "disrupted"),
)


class Line(NamedTuple):
    name: str
    when: str
    effect: str
    rule: str = ""


def _joined(*parts: object, by: str = ", ") -> str:
    """Those that are text, and not empty."""
    return by.join(part for part in parts if isinstance(part, str) and part)


def _terrain(game: Game, ids: tuple[str, ...]) -> str:
    return " or ".join(game.world.terrain[id_].name for id_ in ids)


def result_words(effects: str) -> str:
    """What a combat result does to one side: `loses 1 step, retreats 2 hexes`."""

    def spelt(found: re.Match[str]) -> str:
        effect = found[0]
        matches = ((re.fullmatch(pattern, effect), words) for pattern, words in _EFFECTS)
        return next((match.expand(words) for match, words in matches if match), effect)

    return re.sub(r"(?!or\b)\b[a-z]+(?: half| \d+)?", spelt, effects)


def phase_limits(game: Game, phase: Phase) -> str:
    """`Only on turns 3–5. Only armour. `"""
    modes = (
        game.rules.movement.modes[id_].name if id_ != NORMAL else "normal movement" for id_ in phase.modes
    )
    limits = [f"only {words}" for words in (piece_words(game, phase.units), " or ".join(modes)) if words]
    limits.insert(0, only_words(game, phase.when))
    return "".join(f"{words[0].upper()}{words[1:]}. " for words in limits if words)


def round_words(game: Game, settings: Round) -> str:
    sides = [game.sides[side].name for side in settings.sides]
    cup = settings.cup and game.world.title(game.world.places[settings.cup])
    chits = (
        f"{game.counters[id_].name}: {piece_words(game, units) or 'no units'}."
        for id_, units in settings.chits.items()
    )
    return _joined(
        sides and f"The sides take turns: {', then '.join(sides)}.",
        settings.reversed and f"They change places {condition_words(game, settings.reversed)}.",
        cup and f"Fill {cup} each turn. Draw a chit for each impulse: only its units act.",
        *chits,
        settings.units and f"At most {counted(settings.units, 'unit')} in an impulse.",
        settings.of_one != "any" and f"They must be of one {settings.of_one}.",
        settings.once and "A unit acts once in a turn.",
        settings.passes and f"It ends after {counted(settings.passes, 'pass', 'passes')} running.",
        settings.ends and f"It ends with {piece_words(game, settings.ends)}.",
        settings.until and f"It ends {condition_words(game, settings.until)}.",
        by=" ",
    )


def special_rules(game: Game) -> Iterator[Line]:
    rules = game.rules
    for modifier in rules.modifiers.values():
        yield Line(
            modifier.name,
            modifier.text or condition_words(game, modifier.when),
            effect_words(game, modifier),
            modifier.rule,
        )
    for ban in rules.restrictions.values():
        yield Line(ban.name, ban.text or condition_words(game, ban.when), restriction_words(ban), ban.rule)
    if rules.zoc and rules.zoc.unless:
        when = condition_words(game, rules.zoc.unless)
        yield Line("Zones of control", when, "no zone of control", rules.number_of("zoc"))
    if rules.zoc and rules.zoc.ignored_when:
        when = condition_words(game, rules.zoc.ignored_when)
        yield Line(
            "Zones of control",
            when,
            f"ignored by {piece_words(game, rules.zoc.ignored_by)}",
            rules.number_of("zoc"),
        )
    for kind, most in rules.stacking.most.items() if rules.stacking else ():
        yield Line(
            "Stacking",
            f"for {piece_words(game, kind)}",
            f"at most {most} in a hex",
            rules.number_of("stacking"),
        )
    if rules.replacements and rules.replacements.when:
        when = only_words(game, rules.replacements.when)
        yield Line("Replacements", when, "may take steps", rules.number_of("replacement"))
    if rules.reinforcements.in_column:
        how = "pay for the first hex again for each unit that came by it before"
        yield Line("Columns", "for reinforcements at a map edge", how, rules.number_of("reinforcement"))
    if rules.combat and rules.combat.support_uses != "any":
        when = f"for {piece_words(game, rules.combat.support)}"
        yield Line(
            "Support",
            when,
            f"each serves {rules.combat.support_uses.replace('-', ' ')}",
            rules.number_of("combat"),
        )
    for marking in rules.markers.values():
        how = _joined(
            f"may be marked {game.counters[marking.marker].name}",
            marking.until_it_moves and "until it leaves the hex",
        )
        yield Line(
            marking.name,
            _joined("in its side's phase", condition_words(game, marking.when)),
            how,
            marking.rule,
        )
    for split in rules.breakdowns.values():
        how = _joined(
            breakdown_words(game, split), "what replaces a unit that has moved goes no further", by="; "
        )
        yield Line(
            split.name,
            _joined("in its side's movement phase", condition_words(game, split.when)),
            how,
            split.rule,
        )
    if any(counter.back_is == "untried" for counter in game.counters.values()):
        yield Line(
            "Untried units", "as they first fight", "turn them up, and not before", rules.number_of("untried")
        )
    for change in rules.terrain_changes.values():
        swaps = (
            f"{_terrain(game, (old,))} {f'counts as {_terrain(game, (new,))}' if new else 'has no effect'}"
            for old, new in change.becomes.items()
        )
        where = change.where and f"in {place_words(game, change.where)}"
        yield Line(change.name, condition_words(game, change.when), _joined(*swaps, where), change.rule)


def breakdown_words(game: Game, rule: Breakdown) -> str:
    return _joined(
        f"one {piece_words(game, rule.whole, 'unit')} makes {rule.into} of {piece_words(game, rule.parts)}",
        f"or {rule.reduced_into} if it is reduced" if rule.reduced_into else "unless it is reduced",
        "and unreduced parts may recombine" if rule.recombine else "for good",
    )


def ways_to_move(game: Game) -> Iterator[Line]:
    world, points = game.world, game.rules.movement.points
    for mode in game.rules.movement.modes.values():
        yield Line(mode.name, condition_words(game, mode.when), _mode_words(game, mode), mode.rule)
    for exit_ in game.rules.exits.values():
        box = world.places[exit_.box]
        side = game.sides.get(world.site(box).side)
        hexes = place_words(game, exit_.hexes) or ", ".join(sorted(map(world.title, world.neighbours(box))))
        how = f"leave from {hexes} for {spell(exit_.cost)} {points}"
        back = "and come back the same way in a later phase" if exit_.returns else "for good"
        when = _joined(side and f"for the {side.name} side", condition_words(game, exit_.when))
        yield Line(exit_.name, when, _joined(how, back), exit_.rule)
    if bridges := game.rules.bridges:
        marker = game.counters[bridges.marker].name
        jobs = [
            (
                "Blow",
                bridges.blow_when,
                bridges.blow_on,
                f"put {marker} in either hex: the bridges on that hex's sides are down"
                + ", or with a marker that points, only the one on that side" * bool(bridges.pointing),
            )
        ]
        jobs += [("Mend", bridges.mend_when, bridges.mend_on, f"take {marker} off")] if bridges.mended else []
        for job, when, on, how in jobs:
            when = _joined("in its own phase, for a unit at either end", condition_words(game, when))
            yield Line(
                f"{job} a bridge", when, _joined(on and f"on a roll of {span_words(on)}", how), bridges.rule
            )
        if bridges.react_when:
            when = f"in the enemy's phase, {condition_words(game, bridges.react_when)}"
            yield Line("Blow a bridge", when, "as in its own phase", bridges.rule)


def _radius(radius: int | str, unit: str = "hexes") -> str:
    return f"its {radius}" if isinstance(radius, str) else f"{radius} {unit}"


def command_and_supply(game: Game) -> Iterator[Line]:
    command, supply, attrition = game.rules.command, game.rules.supply, game.rules.attrition
    if command:
        phases = " or ".join(game.sequence.as_written[id_].name for id_ in command.phases) or "each phase"
        blocked = {
            "zoc": "not through the enemy or his zones",
            "enemy": "not through the enemy",
            "nothing": "",
        }
        how = _joined(
            f"each {piece_words(game, command.leaders, 'unit')} commands units within {_radius(command.radius)}",
            command.own_formation and "of its own formation",
            blocked[command.blocked_by],
            command.chiefs and f"if it is itself within reach of {piece_words(game, command.chiefs)}",
            command.chiefs and command.chain and "or of another that is in command",
        )
        exempt = command.exempt and f"none is needed by {piece_words(game, command.exempt)}"
        yield Line(
            "Command",
            _joined(f"as {phases} begins", only_words(game, command.when)),
            _joined(how, exempt, by="; "),
            command.rule,
        )
    number = game.rules.number_of("supply")
    if supply and supply.depots:
        yield Line(
            "Depots", "", f"each {piece_words(game, supply.depots, 'unit')} is a source for its side", number
        )
    if supply and supply.relays:
        reach = _radius(supply.radius, "hexes" if supply.cost is None else game.rules.movement.points)
        how = _joined(
            f"each {piece_words(game, supply.relays, 'unit')} supplies units within {reach}",
            supply.own_formation and "of its own formation",
            not supply.direct and "and no other unit traces to a source",
        )
        yield Line(
            "Relays", "with a line to a source" + (", or to another" if supply.chain else ""), how, number
        )
    for more in supply.more_sources.values() if supply else ():
        how = f"{place_words(game, more.places)} supplies the {game.sides[more.side].name} side"
        yield Line(more.name, condition_words(game, more.when), how, more.rule)
    if attrition:
        running = attrition.after > 1 and f"in {attrition.after} attrition phases running"
        loss = "the unit loses a step" if attrition.effect == "step" else "the unit is eliminated"
        how = _joined(attrition.on and f"on a roll of {span_words(attrition.on)}", loss)
        yield Line("Attrition", _joined(condition_words(game, attrition.when), running), how, attrition.rule)


def _mode_words(game: Game, mode: Mode) -> str:
    points = game.rules.movement.points
    avoids = {"nothing": "", "zoc": "never in an enemy zone of control", "enemy": "never next to the enemy"}
    return _joined(
        mode.along and f"along {_terrain(game, mode.along)} only",
        mode.allowance is not None and f"up to {spell(mode.allowance)} {points}",
        mode.times != 1 and f"allowance ×{spell(mode.times)}",
        mode.cost is not None and f"{spell(mode.cost)} {points} a hex",
        avoids[mode.avoids],
        mode.limit is not None and f"{counted(mode.limit, 'unit')} a turn",
    )


def weather_and_events(game: Game) -> Iterator[Line]:
    weather, phases = game.rules.weather, game.sequence.as_written
    if weather and weather.chart:
        when = _joined(
            f"in {phases[weather.phase or next(iter(phases))].name}", condition_words(game, weather.when)
        )
        yield Line("Weather", when, f"roll on {game.charts[weather.chart].name}", weather.rule)
    for kind in weather.kinds.values() if weather else ():
        assert weather
        turns = kind.turns and condition_words(game, f"turn({kind.turns})")
        otherwise = "on other turns" if kind.id == next(iter(weather.kinds)) else "never"
        when = _joined(turns, weather.chart and "as rolled", by=", or ") or otherwise
        yield Line(kind.name, when, kind.text, "" if weather.chart else weather.rule)
    for event in game.rules.events.values():
        when = _joined(
            event.phase and f"as {phases[event.phase].name} begins",
            condition_words(game, event.when),
            event.roll and f"on a roll of {span_words(event.on)}",
        )
        yield Line(event.name, when or "by the game's own rules", _event_words(game, event), event.rule)


def _event_words(game: Game, event: Event) -> str:
    lines = (line for scenario in game.scenarios.values() for line in scenario.placements)
    later = f" {counted(event.delay, 'turn')} later" if event.delay else ""
    return _joined(
        event.text,
        any(line.event == event.id for line in lines) and f"Its reinforcements are due{later}.",
        event.withdraws and f"Withdraw {piece_words(game, event.withdraws)}.",
        event.lasts != "game"
        and f"It lasts for the {event.lasts}{', once in a game' if event.once else ''}.",
        by=" ",
    )


def victory(game: Game) -> Iterator[Line]:
    """Nothing for a game that is won by objectives alone, which its map shows."""
    rules, world, number = game.rules.victory, game.world, game.rules.number_of("victory")
    if rules is None or not (rules.scores or rules.levels):
        return
    sites = (world.site(place) for place in select.places(world, rules.objectives))
    ids = (place.id for place in select.places(world, rules.objectives))
    worth = [
        _joined(site.name or id_, rules.points and spell(site.values.get(rules.points, 0)), by=" ")
        for id_, site in zip(ids, sites, strict=True)
    ]
    if worth:
        each = "" if rules.points else "1 point each: "
        yield Line("Objectives", "for the side that last entered", each + ", ".join(worth), number)
    for score in rules.scores.values():
        whose = f"for the {game.sides[score.side].name} side" if score.side else "for each side"
        when = _joined(whose, score.each_turn and "as each turn ends", condition_words(game, score.when))
        points = f"{spell(score.points)} {'point' if score.points in (1, -1) else 'points'}"
        yield Line(
            score.name, when, _joined(points, score.per and per_words(game, score.per), by=" "), score.rule
        )
    if losses := game.rules.losses:
        counts = f"its {losses.value}" if losses.value else "its steps" if losses.reduced else "1"
        effect = _joined(
            f"a unit counts {counts}",
            losses.reduced and "a reduced unit what it has lost",
            losses.rebuilt == "taken-off" and "less what is rebuilt",
        )
        yield Line("Losses", "", effect, game.rules.number_of("losses"))
    for side, where in rules.sudden_death.items():
        when, cited = (
            f"at once, on entering {place_words(game, where)}",
            game.rules.numbers.get("victory.sudden-death"),
        )
        yield Line("Sudden death", when, f"the {game.sides[side].name} player wins", cited or number)
    for level in rules.levels.values():
        result = f"the {game.sides[level.winner].name} player wins" if level.winner else "a draw"
        when = level.text or condition_words(game, level.when) or "if none of those holds"
        yield Line(level.name, f"{TESTED[level.tested]}: {when}", result, level.rule)
    if rules.tie and all(level.when for level in rules.levels.values()):
        yield Line("A tie", "at the end", f"the {game.sides[rules.tie].name} player wins", number)
