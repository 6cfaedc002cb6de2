"""Conditions, selectors and modifiers in a player's words, for the player aid and for rulings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wargame import conditions
from wargame.conditions import LAST_TURN, MARKED, MOVED_BY, Test
from wargame.game import Game
from wargame.modifiers import Modifier, Restriction
from wargame.select import alternatives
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
DEEDS = {
    "move": "move",
    "enter": "enter the hex",
    "attack": "attack",
    "retreat": "retreat",
    "support": "give support",
    "supply-line": "trace supply",
}
_AMOUNTS = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}", "=": "{}"}
_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">="}
_ADJECTIVES = {
    **{word: word for word in ("friendly", "enemy", "reduced", "disrupted", "bombarding", "overrunning")},
    "same-formation": "own formation's",
}
_CLAUSES = {
    "moved": ("that moved this turn", "that did not move this turn"),
    "in-zoc": ("in an enemy zone", "not in an enemy zone"),
    "unsupplied": ("out of supply", "in supply"),
    "out-of-command": ("out of command", "in command"),
}
_PHRASES = {
    "turn": ("on {}", "not on {}"),
    "phase": ("in {}", "not in {}"),
    "phasing": ("in a {} phase", "not in a {} phase"),
    "impulse": ("in an impulse", "not in an impulse", "in impulse {1}"),
    "chit": ("with {} drawn", "without {} drawn"),
    "scenario": ("in {}", "not in {}"),
    "option": ("with the option {}", "without the option {}"),
    "count": ("there are {}", "there are no {}", "there are {1} {0}"),
    "track": ("{} is above 0", "{} is not above 0", "{} is at {}"),
    "held": ("the {} side holds {}", "the {} side does not hold {}", "the {0} side holds {2} of {1}"),
    "points": ("the {} side has points", "the {} side has no points", "{} victory points are {}"),
    "lead": ("the {} side leads", "the {} side does not lead", "the {} side leads by {}"),
    "ratio": ("the {} side has points", "the {} side has no points", "{} points are {} times the enemy's"),
    "weather": ("in {} weather", "not in {} weather"),
    "event": ("after {}", "unless {} has happened"),
    "losses": ("{} have had losses", "{} have had no losses", "{} have lost {}"),
    "rolling": ("for {}", "not for {}"),
    "up": ("up {}", "not up {}"),
    "down": ("down {}", "not down {}"),
    "climb": ("uphill", "not uphill", "climbing {1} levels"),
    "side": ("for the {} side", "not for the {} side"),
    "unit": ("for {}", "not for {}"),
    "with": ("stacked with {}", "not stacked with {}", "stacked with {1} {0}"),
    "distance": ("", "", "{1} hexes from the nearest {0}"),
    "into-distance": ("", "", "into a hex {1} hexes from the nearest {0}"),
    "from-zoc": ("from an enemy zone", "not from an enemy zone"),
    "into-zoc": ("into an enemy zone", "not into an enemy zone"),
    "in": ("in {}", "not in {}"),
    "into": ("into {}", "not into {}"),
    "across": ("across {}", "not across {}"),
    "along": ("along {}", "not along {}"),
    "attackers": ("with {} attacking", "with no {} attacking", "with {1} {0} attacking"),
    "defenders": ("with {} defending", "with no {} defending", "with {1} {0} defending"),
    "all-attackers": ("with only {} attacking", "with not only {} attacking"),
    "all-defenders": ("with only {} defending", "with not only {} defending"),
}
"""For each test: when it holds, when it does not, and when it is compared."""


def condition_words(game: Game, text: str) -> str:
    """`on turns 3–5, for armour; or in forest`. Empty for a condition that always holds."""
    return alternatives_words(game, conditions.parse(text))


def alternatives_words(game: Game, groups: Iterable[Iterable[Test]]) -> str:
    return "; or ".join(", ".join(_test_words(game, test) for test in group) for group in groups)


def only_words(game: Game, text: str) -> str:
    """A condition as a limit: `only for armour`, but `not in forest`."""
    words = condition_words(game, text)
    return words if words.startswith("not ") or not words else f"only {words}"


def piece_words(game: Game, selector: str, noun: str = "units") -> str:
    """`German armour or reduced units out of supply in forest`."""

    def clause(word: str, wanted: bool) -> str:
        if word in _CLAUSES:
            return _CLAUSES[word][not wanted]
        if word.startswith(MOVED_BY):
            mode = _name(word.removeprefix(MOVED_BY), game.rules.movement.modes)
            return f"that {'moved' if wanted else 'did not move'} by {mode}"
        if word.startswith(MARKED):
            return f"{'marked' if wanted else 'not marked'} {_name(word.removeprefix(MARKED), game.counters)}"
        return "" if wanted or word not in _ADJECTIVES else f"not {_ADJECTIVES[word]}"

    def name(word: str) -> str:
        return (
            "HQ"
            if word == "hq"
            else _ADJECTIVES.get(word) or _name(word, game.sides, game.nations, game.counters)
        )

    def group(words: Sequence[tuple[bool, str]]) -> str:
        plain = [(wanted, word) for wanted, word in words if word != "unit" and not clause(word, wanted)]
        named = [word for wanted, word in plain if wanted]
        has_noun = any(
            not (word in _ADJECTIVES or word in game.sides or word in game.nations) for word in named
        )
        others = " or ".join(name(word) for wanted, word in plain if not wanted)
        clauses = " and ".join(filter(None, (clause(word, wanted) for wanted, word in words)))
        parts = (*map(name, named), "" if has_noun else noun, others and f"other than {others}", clauses)
        return " ".join(filter(None, parts))

    pieces, places = conditions.parted(selector, "in")
    named = " or ".join(map(group, alternatives(pieces)))
    return f"{named} in {place_words(game, places)}" if places else named


def place_words(game: Game, selector: str) -> str:
    world = game.world

    def name(word: str) -> str:
        centre, _, radius = word.partition("~")
        if radius:
            return f"hexes within {radius} of {name(centre)}"
        if word.startswith(MARKED):
            return f"a hex marked {_name(word.removeprefix(MARKED), game.counters)}"
        if word.startswith("edge:"):
            return f"the {word.removeprefix('edge:')} edge"
        return _name(word, world.regions, world.terrain, world.sites)

    def group(words: Sequence[tuple[bool, str]]) -> str:
        named = " ".join(name(word) for wanted, word in words if wanted)
        others = " or ".join(name(word) for wanted, word in words if not wanted)
        return f"{named or 'any hex'} other than {others}" if others else named

    groups = alternatives(selector)
    pairs = [(each[0][1], each[1][1]) for each in groups if len(each) == 2 and each[0][0] and each[1][0]]
    regions, kinds = (dict.fromkeys(pair[index] for pair in pairs) for index in (0, 1))
    is_each_in_each = len(set(pairs)) == len(groups) == len(regions) * len(kinds)
    if is_each_in_each and min(len(regions), len(kinds)) > 1 and regions.keys() <= world.regions.keys():
        return f"{' or '.join(map(name, kinds))} in {' or '.join(map(name, regions))}"
    return " or ".join(map(group, groups))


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
        "losses": "point that any {} has lost",
        "with": "other {} in the hex",
        "distance": "hex to the nearest {}",
        "into-distance": "hex from there to the nearest {}",
        "climb": "level climbed",
        "impulse": "impulse so far",
        "points": "{} victory point",
        "lead": "point of {} lead",
    }
    return f"for each {each.get(test.word, '{}').format(_argument_words(game, test, 'unit'))}"


def restriction_words(restriction: Restriction) -> str:
    instead = "; it loses a step in place of a retreat" if "retreat" in restriction.forbids else ""
    return f"May not {' or '.join(DEEDS[deed] for deed in restriction.forbids)}{instead}"


def _test_words(game: Game, test: Test) -> str:
    phrases, things = _PHRASES[test.word], [_argument_words(game, test)]
    if test.word == "held":
        places, side = conditions.parted(test.argument, "by")
        things = [game.sides[side].name, place_words(game, places)]
    if not test.sign:
        return phrases[0 if test.wanted else 1].format(*things)
    sign = test.sign if test.wanted else _OPPOSITES.get(test.sign, "")
    if test.word == "climb" and not test.number and sign in ("<", ">"):
        return "uphill" if sign == ">" else "downhill"
    if test.word.endswith("distance") and sign in ("<=", "=", ">"):
        hexes = f"{spell(test.number)} {'hex' if test.number == 1 else 'hexes'}"
        how = {"<=": "within {} of", "=": "{} from the nearest", ">": "more than {} from the nearest"}[sign]
        return f"{'into a hex ' * (test.subject == 'step')}{how.format(hexes)} {things[0]}"
    return phrases[2].format(*things, _AMOUNTS.get(sign, "not {}").format(spell(test.number)))


def _argument_words(game: Game, test: Test, noun: str = "units") -> str:
    match conditions.WORDS[test.word].takes:
        case "turns":
            one = sum(map(len, conditions.spans(test.argument))) == 1
            return f"{'turn' if one else 'turns'} {span_words(test.argument, 'and later')}"
        case "pieces":
            return piece_words(game, test.argument, noun)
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
