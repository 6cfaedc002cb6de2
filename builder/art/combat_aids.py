"""The player aid's tables of how attacks are made and what their results do."""

from collections.abc import Iterator

from builder.art.charts import tint
from builder.art.rule_aids import paragraphs
from builder.art.tables import Block, Cell, Tables
from wargame.combat_settings import Combat, Result
from wargame.condition_words import condition_words, only_words, piece_words, place_words
from wargame.game import Game
from wargame.rule_words import result_words
from wargame.values import spell
from wargame.wording import counted

Line = tuple[str, str, list[str]]
"""A rule's name, the ruling code whose number it cites, and its sentences. Empty ones are left out."""

_ADVANCE = {"no": "", "may": "may", "must": "must", "after-retreat": "after a retreat"}
_PRIORITIES = {
    "no-zoc": "through the fewest enemy zones",
    "vacant": "into a vacant hex",
    "home": "toward home",
    "away": "furthest from the enemy",
}
_MEASURES = {
    "printed": "printed strength",
    "modified": "modified strength",
    "steps": "steps",
    "units": "units",
}
_AGAIN = {"nothing": "has no effect", "reduce": "costs a step", "eliminate": "eliminates the unit"}


def combat_results(game: Game, tables: Tables) -> list[Block]:
    results = game.rules.combat.results if game.rules.combat else {}
    advances = any(map(_advance, results.values()))
    headings = [Cell(), *(Cell(title, anchor="start") for title in ("Result", "Attacker", "Defender"))]
    body = [
        [
            Cell(code, "bold", fill=tint(result, tables.colours)),
            Cell(result.name, "semibold", "start"),
            *(
                Cell(result_words(effects).capitalize() or "–", anchor="start")
                for effects in (result.attacker, result.defender)
            ),
            *[Cell(_advance(result) or "–")] * advances,
        ]
        for code, result in results.items()
    ]
    table = tables.table(headings + [Cell("Advance")] * advances, body, stretch=3)
    return [tables.heading("What the results mean"), *table] if results else []


def _advance(result: Result) -> str:
    words = _ADVANCE[result.advance] or (
        result.defender_advance != "no" and f"defender {_ADVANCE[result.defender_advance]}"
    )
    far = f", {counted(result.advance_hexes, 'hex', 'hexes')}" if result.advance_hexes else ""
    return f"{words}{far}".capitalize() if words else ""


def combat_rules(game: Game, tables: Tables) -> list[Block]:
    return paragraphs(tables, "Combat rules", combat_lines(game))


def combat_lines(game: Game) -> Iterator[tuple[str, str, str]]:
    """Each rule that departs from the plainest combat: its name, its words and its number."""
    combat = game.rules.combat
    parts = (_attacks, _guns, _overruns, _leaders, _tables, _retreats, _advances, _losses) if combat else ()
    for name, code, sentences in (line for part in parts if combat for line in part(game, combat)):
        if text := " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences if each):
            yield name, text, game.rules.number_of(code)


def _if(applies: object, words: str) -> str:
    return words if applies else ""


def _attacks(game: Game, combat: Combat) -> Iterator[Line]:
    which = "all of them" if combat.several_hexes == "next-to-all" else "any of them"
    several = f"one attack may be on several hexes, with each attacker next to {which}; the defender's best one counts"
    yield "Several hexes", "combat.not-adjacent", [_if(combat.several_hexes != "no", several)]
    if combat.mandatory:
        excuse = _if(
            combat.need_not_attack, f"no attack is owed {condition_words(game, combat.need_not_attack)}"
        )
        duty = "every unit in contact with the enemy attacks, and every enemy in contact is attacked"
        yield "Mandatory attacks", "combat.not-made", [duty, excuse]
    low = _if(
        combat.below_result, f"an attack below the table gives {combat.below_result}, whatever the roll"
    )
    yield "Low odds", "combat.odds-too-low", [low]


def _guns(game: Game, combat: Combat) -> Iterator[Line]:
    if not (guns := combat.bombardment):
        return
    sentences = [
        f"a unit fires up to its {guns.range} away" + _if(guns.strength, f", with its {guns.strength}"),
        "it may attack alone" if guns.alone else "it only supports an adjacent attacker",
        _if(not guns.when_engaged, "it may not fire while the enemy is upon it"),
        "it shares the attacker's result" if guns.suffers else "it suffers no result",
        _if(guns.defends, "it may support a defence in range, once in a phase"),
    ]
    yield "Guns", "combat.out-of-range", sentences
    if sight := guns.sight:
        hexsides = (f"a {game.world.terrain[id_].name} hexside" for id_ in sight.not_across)
        things = [place_words(game, sight.blocked_by), piece_words(game, sight.units), *hexsides]
        things = [*filter(None, things), *["ground above both ends"] * bool(sight.height)]
        over = _if(sight.height, "nothing on ground below the higher end blocks it")
        yield (
            "Line of sight",
            "combat.no-sight",
            [_if(things, f"blocked on the way by {'; '.join(things)}"), over],
        )


def _overruns(game: Game, combat: Combat) -> Iterator[Line]:
    if overrun := combat.overrun:
        price = f"{spell(overrun.cost)} {game.rules.movement.points} and " * bool(overrun.cost)
        sentences = [
            f"an attack during movement{_if(overrun.one_stack, ', from one hex')}, for {price}the cost of the hex",
            only_words(game, overrun.when),
            _if(overrun.least, f"it needs {overrun.least} or better"),
            _if(overrun.result, f"it gives {overrun.result}, with no roll"),
            _if(overrun.limit, f"a unit may make {overrun.limit} in a phase"),
            "if the hex is emptied, enter it and move on; if not, the move is over",
        ]
        yield "Overrun", "overrun", sentences


def _leaders(game: Game, combat: Combat) -> Iterator[Line]:
    if leaders := combat.leaders:
        gives = {
            "strength": "to the strength, up to that of the troops led",
            "shift": "in columns, for his side",
            "die": "to the die; a defender's is subtracted",
        }[leaders.gives]
        near = f"within {counted(leaders.radius, 'hex', 'hexes')} of" if leaders.radius else "stacked with"
        whom = "a unit in the combat" if leaders.defend else "an attacker"
        sentences = [
            f"a leader {near} {whom} adds {f'his {leaders.rating}' if leaders.rating else 1} {gives}",
            _if(leaders.own_formation, "he helps only his own formation"),
            f"each side counts its best {leaders.limit if leaders.limit > 1 else 'one'}",
            "he pays no losses, and shares the fate of his hex",
        ]
        yield "Leaders", "combat", sentences


def _tables(game: Game, combat: Combat) -> Iterator[Line]:
    for id_, table in combat.tables.items():
        when = _if(table.when, f" {condition_words(game, table.when)}")
        how = "before he rolls, the attacker may choose this table" if table.button else "this table is used"
        yield game.charts[id_].name, "combat.wrong-table", [how + when]


def _retreats(game: Game, combat: Combat) -> Iterator[Line]:
    retreat = combat.retreat
    homes = (f"{game.sides[side].name}, {place_words(game, where)}" for side, where in retreat.home.items())
    sentences = [
        _if(retreat.chosen_by == "enemy", "the enemy chooses the way"),
        _if(retreat.priorities, f"go {', then '.join(_PRIORITIES[each] for each in retreat.priorities)}"),
        _if("home" in retreat.priorities, f"home is: {'; '.join(homes) or 'a supply source'}"),
        _if(combat.retreat_into_zoc == "step-loss", "each enemy zone entered costs a step"),
        _if(retreat.displace, "a unit with no other way out pushes a friend one hex aside"),
        _if(
            combat.never_retreats,
            f"never for {piece_words(game, combat.never_retreats)}: lose a step instead",
        ),
    ]
    yield "Retreats", "retreat", sentences


def _advances(game: Game, combat: Combat) -> Iterator[Line]:
    advance = combat.advance
    followers = "any unit" if advance.along_retreat == "unit" else piece_words(game, advance.along_retreat)
    sentences = [
        _if(advance.by != "unit", f"only {piece_words(game, advance.by)} may advance"),
        _if(advance.limit, f"{counted(advance.limit or 0, 'unit')} at most"),
        _if(advance.hexes > 1, f"up to {advance.hexes} hexes, the emptied one first"),
        _if(advance.along_retreat, f"{followers} may follow the path of the retreat"),
        _if(
            advance.zoc != "ignored",
            f"stop in an enemy zone{_if(advance.zoc != 'stops', ' after the first hex')}",
        ),
        _if(combat.advance_at_once, "advance before the next attack, or not at all"),
    ]
    yield "Advances", "advance", sentences


def _losses(game: Game, combat: Combat) -> Iterator[Line]:
    exchange = combat.exchange
    if any("exchange" in result.attacker + result.defender for result in combat.results.values()):
        whose = "the enemy's units in the combat" if exchange.of == "engaged" else "what the enemy loses"
        flips = _if(exchange.flips, "a reduced unit counts for what it loses")
        yield (
            "Exchange",
            "result",
            [f"lose at least as much as {whose}, by {_MEASURES[exchange.measure]}", flips],
        )
    if disruption := combat.disruption:
        phases = " or ".join(phase.name for phase in game.sequence.phases.values() if "rally" in phase.does)
        needed = " + ".join(
            filter(
                None,
                (
                    _if(disruption.rally_value, f"its {disruption.rally_value}"),
                    _if(disruption.rally_on, str(disruption.rally_on)),
                ),
            )
        )
        how = f"in {phases}, on a roll of {needed} or less" if needed else f"as {phases} ends"
        only = only_words(game, disruption.rally_when)
        yield (
            "Disruption",
            "rally",
            [
                f"a second disruption {_AGAIN[disruption.again]}",
                f"the units of the side whose phase it is rally {how}",
                only,
            ],
        )
