"""The second part of an orders file: each line is something that a player does."""

from collections.abc import Iterator

from adjudicator.engine.rulebook import following
from adjudicator.orders import vocabulary as look
from adjudicator.orders.lines import Line
from adjudicator.orders.opening import next_marker
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.places import Place
from wargame.scenarios import Scenario

FORMS = {
    "move": "move PIECE... to PLACE...",
    "flip": "flip PIECE...",
    "eliminate": "eliminate PIECE...",
    "mark": "mark PIECE... MARKER",
    "unmark": "unmark PIECE... MARKER",
    "place": "place MARKER PLACE [back]",
    "remove": "remove MARKER@N...",
    "hide": "hide PIECE...",
    "reveal": "reveal PIECE...",
    "choose": "choose PIECE OPTION",
    "attack": "attack PLACE... with PIECE...",
    "join": "join PLACE with PIECE...",
    "cancel": "cancel PLACE",
    "resolve": "resolve PLACE DIE... [outside]",
    "roll": "roll DIE... [for ACTION] [on PIECE] [outside]",
    "declare": "declare ACTION [NUMBER] [on PIECE]",
    "next": "next [NUMBER]",
    "phase": "phase NUMBER PHASE",
    "correction": "correction on|off",
    "say": "say TEXT",
    "player": "player NAME",
}
KEYWORDS = {"to", "with", "for", "on", "off", "outside", "back", "margin"}

Events = tuple[ev.Event, ...]


def steps_of(line: Line, position: Position, scenario: Scenario, secrets: bool = False) -> Iterator[Events]:
    """The line's steps. Each must be applied to the position before the next is asked for.

    `secrets` says that face-down pieces have been left out of the position.
    """
    game = position.game
    words = [word.lower() if word.lower() in KEYWORDS else word for word in line.words[1:]]

    def pieces(names: list[str]) -> list[str]:
        return list(dict.fromkeys(look.piece(line, name, position, secrets) for name in names))

    match line.verb, words:
        case "move", [_, _, *_] if "to" not in (words[0], words[-1]):
            cut = words.index("to") if "to" in words else 1
            movers = pieces(words[:cut])
            for word in (word for word in words[cut:] if word != "to"):
                to = None if word == "margin" else look.place(line, word, game)
                yield tuple(ev.Moved(id_, to) for id_ in movers if position[id_].place != to)
        case "flip", [_, *_]:
            if one_sided := [id_ for id_ in pieces(words) if not position[id_].counter.back]:
                raise line.error(f"{one_sided[0]} has no back to flip to")
            yield tuple(ev.Flipped(id_, not position[id_].back) for id_ in pieces(words))
        case "eliminate", [_, *_]:
            sides = {id_: position.side(position[id_]) or next(iter(game.sides)) for id_ in pieces(words)}
            yield tuple(ev.Moved(id_, game.world.box("dead", side)) for id_, side in sides.items())
        case "mark" | "unmark", [*names, marker] if names:
            mark = look.one_of(line, marker, [id_ for id_, c in game.counters.items() if c.worn_by], "marker")
            yield tuple(ev.Marked(id_, mark, line.verb == "mark") for id_ in pieces(names))
        case "place", [name, where, *face] if face in ([], ["back"]):
            marker = look.one_of(
                line, name, [id_ for id_, c in game.counters.items() if c.unlimited], "marker"
            )
            yield (
                ev.Added(next_marker(marker, position), marker, look.place(line, where, game), bool(face)),
            )
        case "remove", [_, *_] if all(position[id_].counter.unlimited for id_ in pieces(words)):
            yield tuple(map(ev.Removed, pieces(words)))
        case "hide" | "reveal", [_, *_]:
            yield tuple(ev.Hidden(id_, line.verb == "hide") for id_ in pieces(words))
        case "choose", [name, option]:
            dial = position[pieces([name])[0]]
            chose = ev.Chose(dial.id, look.one_of(line, option, dial.counter.options, "option"))
            yield (chose,) if dial.hidden else (chose, ev.Hidden(dial.id, True))
        case "attack", [where, *rest] if "with" in rest[:-1]:
            cut, target = rest.index("with"), look.place(line, where, game)
            more = (_holders(line, look.place(line, word, game), position) for word in rest[:cut])
            named = (*pieces(rest[cut + 1 :]), *(id_ for ids in more for id_ in ids))
            yield (ev.Attacked(target, tuple(dict.fromkeys(named))),)
        case "join", [where, "with", *names] if names:
            target = _attack_on(line, where, position)
            yield (ev.Attacked(target, tuple(dict.fromkeys((*position.attacks[target], *pieces(names))))),)
        case "cancel", [where]:
            yield (ev.Cancelled(look.place(line, where, game)),)
        case "resolve", [where, *rest] if rest:
            attackers = position.attacks[_attack_on(line, where, position)]
            yield (_roll(line, rest, position, ev.COMBAT, attackers[0]),)
        case "roll", [_, *_]:
            piece = _take(line, words, "on")
            yield (_roll(line, words, position, piece=piece and pieces([piece])[0]),)
        case "declare", [name, *rest]:
            piece = _take(line, rest, "on")
            if len(rest) > 1:
                raise line.error(f"write `{FORMS['declare']}`")
            action = look.one_of(line, name, [id_ for id_, a in game.actions.items() if not a.dice], "action")
            yield (
                ev.Declared(
                    action, piece and pieces([piece])[0], look.whole(line, rest[0]) if rest else None
                ),
            )
        case "next", [] | [_]:
            for _ in range(look.whole(line, words[0], range(1, 500)) if words else 1):
                yield (ev.Phased(following(game, scenario, position.moment)),)
        case "phase", [_, *_]:
            yield (ev.Phased(look.moment(line, tuple(words), game)),)
        case "correction", ["on" | "off" as state]:
            yield (ev.Correcting(state == "on"),)
        case "say", _:
            yield (ev.Said(line.rest),)
        case _:
            raise line.error(f"write `{FORMS[look.one_of(line, line.verb, FORMS, 'order')]}`")


def _holders(line: Line, place: Place, position: Position) -> list[str]:
    """An attack names each hex but its first by the units in it."""
    combat = position.game.rules.combat
    if not combat or combat.several_hexes == "no":
        raise line.error("in this game an attack is on one hex")
    if not position.units_at(place):
        raise line.error(f"there is no unit in {place.id} to attack")
    return [unit.id for unit in position.units_at(place)]


def _attack_on(line: Line, name: str, position: Position) -> Place:
    """The target of the declared attack that takes in a place."""
    place = look.place(line, name, position.game)
    targets = (place, *(position.attack_with(unit.id) for unit in position.units_at(place)))
    target = next((each for each in targets if each and position.attacks.get(each)), None)
    if target is None:
        raise line.error(f"no attack on {name} has been declared")
    return target


def _take(line: Line, words: list[str], keyword: str) -> str:
    """Takes `keyword WORD` out of the list, and gives the word."""
    if keyword not in words:
        return ""
    index = words.index(keyword)
    if index + 1 == len(words):
        raise line.error(f"something must follow '{keyword}'")
    return (words.pop(index), words.pop(index))[1]


def _roll(line: Line, words: list[str], position: Position, purpose: str = "", piece: str = "") -> ev.Rolled:
    game, rest = position.game, [word for word in words if word != "outside"]
    if action := _take(line, rest, "for"):
        purpose = look.one_of(
            line, action, [id_ for id_, each in game.actions.items() if each.dice], "roll called"
        )
    if name := _take(line, rest, "on"):
        piece = look.piece(line, name, position)
    wanted = game.actions[purpose].dice if purpose in game.actions else len(rest) or 1
    if purpose == ev.COMBAT and game.rules.combat:
        wanted = game.rules.combat.dice
    if len(rest) != wanted:
        raise line.error(f"give {wanted} {'die' if wanted == 1 else 'dice'}, each as its own number")
    dice = tuple(look.whole(line, word, game.die.rolls) for word in rest)
    return ev.Rolled(dice, purpose, piece, "outside" in words)
