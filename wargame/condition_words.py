"""Conditions, selectors and modifiers in a player's words, for the player aid and for rulings."""

from collections.abc import Iterable, Mapping
from typing import Any

from wargame import conditions
from wargame.conditions import LAST_TURN, MARKED, MOVED_BY, Test
from wargame.game import Game
from wargame.modifiers import Modifier, Restriction
from wargame.values import spell

QUANTITIES = {
    "movement": "movement allowance",
    "cost": "cost of a hex",
    "attack": "attack strength",
    "defense": "defence strength",
    "shift": "odds",
    "die": "combat die",
    "range": "range",
    "stacking": "stacking limit",
    "attack-total": "attacker's total",
    "defense-total": "defender's total",
    "advance": "hexes of advance",
    "rally": "roll needed to rally",
    "roll": "roll",
    "supply": "length of a supply line",
    "radius": "radius",
}
DEEDS = {"move": "move", "enter": "enter the hex", "attack": "attack"}
_AMOUNTS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}
_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">="}
_STATES = {
    "same-formation": "own formation's",
    "in-zoc": "in an enemy zone",
    "unsupplied": "out of supply",
    "out-of-command": "out of command",
}
_PHRASES = {
    "turn": ("on {}", "not on {}"),
    "phase": ("in {}", "not in {}"),
    "phasing": ("in a {} phase", "not in a {} phase"),
    "impulse": ("in an impulse", "not in an impulse", "{}the impulse is number {}"),
    "chit": ("with {} drawn", "without {} drawn"),
    "scenario": ("in {}", "not in {}"),
    "option": ("with the option {}", "without the option {}"),
    "count": ("there is {}", "there is no {}", "the count of {} is {}"),
    "track": ("{} is above 0", "{} is not above 0", "{} is at {}"),
    "held": ("{} is held", "no {} is held", "the count of {} is {}"),
    "points": ("the {} side has points", "the {} side has no points", "{} victory points are {}"),
    "lead": ("the {} side leads", "the {} side does not lead", "the {} lead in points is {}"),
    "ratio": ("the {} side has points", "the {} side has no points", "{} points are {} times the enemy's"),
    "weather": ("in {} weather", "not in {} weather"),
    "event": ("after {}", "unless {} has happened"),
    "losses": ("{} has had losses", "{} has had no losses", "{} losses are {}"),
    "rolling": ("for {}", "not for {}"),
    "up": ("up {}", "not up {}"),
    "down": ("down {}", "not down {}"),
    "climb": ("uphill", "not uphill", "{}the levels climbed are {}"),
    "side": ("for the {} side", "not for the {} side"),
    "unit": ("for {}", "not for {}"),
    "with": ("stacked with {}", "not stacked with {}", "the count of other {} in the hex is {}"),
    "distance": ("", "", "the distance to the nearest {} is {}"),
    "in": ("in {}", "not in {}"),
    "into": ("into {}", "not into {}"),
    "across": ("across {}", "not across {}"),
    "along": ("along {}", "not along {}"),
    "attackers": ("{} attacks", "no {} attacks", "the count of attacking {} is {}"),
    "defenders": ("{} defends", "no {} defends", "the count of defending {} is {}"),
    "all-attackers": ("every attacker is {}", "not every attacker is {}"),
    "all-defenders": ("every defender is {}", "not every defender is {}"),
}
"""For each test: when it holds, when it does not, and when it is compared."""


def condition_words(game: Game, text: str) -> str:
    """`on turns 3–5, for armour; or in forest`. Empty for a condition that always holds."""
    groups = (", ".join(_test_words(game, test) for test in group) for group in conditions.parse(text))
    return "; or ".join(groups)


def piece_words(game: Game, selector: str) -> str:
    """`German armour or cavalry in forest`."""
    pieces, places = conditions.parted(selector, "in")
    named = _selector_words(game, pieces, game.sides, game.nations, game.counters)
    return f"{named} in {place_words(game, places)}" if places else named


def place_words(game: Game, selector: str) -> str:
    world = game.world
    return _selector_words(game, selector, world.regions, world.terrain, world.sites)


def effect_words(game: Game, modifier: Modifier) -> str:
    """`Movement allowance ×½, rounded down`."""
    what = " and ".join(QUANTITIES[quantity] for quantity in modifier.of)
    parts = [f"is {spell(modifier.set)}"] if modifier.set is not None else []
    parts += [f"×{spell(modifier.times)}"] if modifier.times != 1 else []
    if modifier.add and modifier.of == ("shift",):
        columns = "column" if abs(modifier.add) == 1 else "columns"
        parts.append(
            f"{spell(max(modifier.add, -modifier.add))} {columns} {'right' if modifier.add > 0 else 'left'}"
        )
    elif modifier.add:
        parts.append(f"{'+' if modifier.add > 0 else '−'}{spell(max(modifier.add, -modifier.add))}")
    if modifier.per and parts:
        parts[-1] += f" {per_words(game, modifier.per)}"
    parts += [f"rounded {modifier.rounding}"] if modifier.rounding != "none" else []
    bounds = {"at least": modifier.least, "at most": modifier.most}
    parts += [f"{words} {spell(bound)}" for words, bound in bounds.items() if bound is not None]
    return f"{what.capitalize()} {', '.join(parts)}"


def per_words(game: Game, per: str) -> str:
    """`for each attacking engineer`."""
    test = conditions.measure(per)
    each = {
        "attackers": "attacking {}",
        "defenders": "defending {}",
        "track": "point of {}",
        "losses": "point of {} losses",
        "with": "other {} in the hex",
        "distance": "hex to the nearest {}",
        "climb": "level climbed",
        "impulse": "impulse so far",
        "points": "{} victory point",
        "lead": "point of {} lead",
    }
    return f"for each {each.get(test.word, '{}').format(_argument_words(game, test))}"


def restriction_words(restriction: Restriction) -> str:
    return f"May not {' or '.join(DEEDS[deed] for deed in restriction.forbids)}"


def _test_words(game: Game, test: Test) -> str:
    phrases, thing = _PHRASES[test.word], _argument_words(game, test)
    if not test.sign:
        return phrases[0 if test.wanted else 1].format(thing)
    sign = test.sign if test.wanted else _OPPOSITES.get(test.sign, "")
    amount = _AMOUNTS.get(sign, "not {}").format(spell(test.number))
    return phrases[2].format(thing, amount)


def _argument_words(game: Game, test: Test) -> str:
    match conditions.WORDS[test.word].takes:
        case "turns":
            one = sum(map(len, conditions.spans(test.argument))) == 1
            return f"{'turn' if one else 'turns'} {span_words(test.argument, 'and later')}"
        case "pieces":
            return piece_words(game, test.argument)
        case "places":
            return place_words(game, test.argument)
        case "holding":
            places, side = conditions.parted(test.argument, "by")
            return f"{game.sides[side].name}-held {place_words(game, places)}"
        case "option":
            id_, choice = conditions.option_of(test.argument)
            return game.options[id_].name + (f" ({choice})" if choice else "")
        case kind:
            known: dict[str, Mapping[str, Any]] = {
                "phase": game.sequence.as_written,
                "side": game.sides,
                "weather": game.rules.weather.kinds if game.rules.weather else {},
                "event": game.rules.events,
                "action": game.actions,
                "scenario": game.scenarios,
                "counter": game.counters,
                "hexside": game.world.terrain,
                "route": game.world.terrain,
            }
            return " or ".join(_name(id_, known.get(kind, {})) for id_ in test.ids)


def span_words(text: str, onward: str = "or more") -> str:
    """Turns or rolls: `1, 3–4, 6 or more`."""

    def words(span: range) -> str:
        if span.step == 2:
            return "1, 3, 5…" if span.start == 1 else "2, 4, 6…"
        if span.stop == LAST_TURN:
            return f"{span.start} {onward}"
        if span.start < 0:
            return f"{span[-1]} or less"
        return f"{span.start}–{span[-1]}" if len(span) > 1 else str(span.start)

    return ", ".join(map(words, conditions.spans(text)))


def _name(id_: str, *tables: Mapping[str, Any]) -> str:
    return next((table[id_].name for table in tables if id_ in table and table[id_].name), id_)


def _selector_words(game: Game, selector: str, *tables: Mapping[str, Any]) -> str:
    def word(text: str) -> str:
        centre, _, radius = text.partition("~")
        if radius:
            return f"hexes within {radius} of {word(centre)}"
        if text.startswith(MARKED):
            return f"marked {_name(text.removeprefix(MARKED), game.counters)}"
        if text.startswith(MOVED_BY):
            return f"moved by {_name(text.removeprefix(MOVED_BY), game.rules.movement.modes)}"
        if text.startswith("edge:"):
            return f"the {text.removeprefix('edge:')} edge"
        return _STATES.get(text) or _name(text, *tables)

    def group(words: Iterable[str]) -> str:
        wanted = " ".join(word(each) for each in words if each[0] != "!")
        unwanted = " or ".join(word(each.lstrip("!")) for each in words if each[0] == "!")
        return f"{wanted or 'any'} (not {unwanted})" if unwanted else wanted

    return " or ".join(group(part.split()) for part in selector.split(",") if part.strip())
