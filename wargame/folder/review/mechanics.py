"""Slips in settings that depend on one another, such as a modifier's number and its condition."""

from contextlib import suppress

from wargame import conditions, modifiers, select
from wargame.combat import first_number
from wargame.folder.conditions import out_of_scope
from wargame.folder.document import Key
from wargame.folder.faults import Fault, did_you_mean, quoted
from wargame.folder.stack import Stack
from wargame.game import Game
from wargame.movement_settings import NORMAL


def check_mechanics(stack: Stack, game: Game) -> None:
    for check in (
        _modifiers,
        _movement,
        _weather,
        _events,
        _terrain_changes,
        _victory,
        _command,
        _bridges,
        _units,
        _rounds,
    ):
        check(stack, game)


def _modifiers(stack: Stack, game: Game) -> None:
    for id_, modifier in game.rules.modifiers.items():
        key = ("rules", "modifiers", id_)
        for name in ("when", "per"):
            _in_scope(stack, (*key, name), getattr(modifier, name), modifier.of)
        scales = modifier.set is not None or modifier.times != 1
        if not (scales or modifier.add or modifier.least is not None or modifier.most is not None):
            stack.complain(key, "It changes nothing. Give it add, times, set, least or most.", "design")
        if {"shift", "die"}.intersection(modifier.of) and (scales or modifier.add != int(modifier.add)):
            stack.complain(key, "A shift or a die modifier takes only add, with a whole number.")
        _per(stack, key, modifier.per)
        if modifier.per and not modifier.add:
            stack.complain((*key, "per"), "per says how many times add is added, so it needs add.")
    for id_, restriction in game.rules.restrictions.items():
        _in_scope(stack, ("rules", "restrictions", id_, "when"), restriction.when, restriction.forbids)
        with suppress(ValueError):
            _never_holds(stack, game, ("rules", "restrictions", id_), restriction.when, restriction.forbids)
    if game.rules.zoc and game.rules.zoc.ignored_when and not game.rules.zoc.ignored_by:
        stack.complain(
            ("rules", "zoc", "ignored_when"), "Say which units ignore zones, with ignored_by.", "design"
        )


def _never_holds(stack: Stack, game: Game, key: Key, when: str, uses: tuple[str, ...]) -> None:
    """A rule that reads well on the player aid, and that the referee would never apply."""
    world = game.world
    for group in conditions.parse(when):
        wanted = {test.word: test for test in group if test.wanted}
        if "unit" in wanted and "support" not in uses:
            picked = [
                c for c in game.counters.values() if select.picks_counter(game, wanted["unit"].argument, c)
            ]
            if picked and all(counter.kind == "support" for counter in picked):
                message = 'It names only support counters. Hold those back with forbids = ["support"].'
                stack.complain((*key, "when"), message, "design")
        if "across" in wanted and "along" not in wanted and "attack" not in uses:
            ids = wanted["across"].ids
            sides = [ends for ends, each in world.hexsides.items() if not set(ids).isdisjoint(each.terrain)]
            routes = [world.routes_between(*(world.places[id_] for id_ in ends)) for ends in sides]
            if routes and all(routes):
                message = (
                    "A route crosses every such hexside, and a step along a route crosses none. "
                    f"To close the route too, add: across({', '.join(ids)}) along({routes[0][0].id})."
                )
                if not any(test.word == "along" for test in conditions.tests(when)):
                    stack.complain((*key, "when"), message, "warning")


def _in_scope(stack: Stack, key: tuple[str, ...], text: str, uses: tuple[str, ...]) -> None:
    # A condition that cannot be read has been blamed already.
    with suppress(ValueError):
        for use in uses:
            for message in out_of_scope(text, modifiers.SCOPES[use]):
                stack.complain(key, f'For "{use}", {message}')


def _per(stack: Stack, key: Key, per: str) -> None:
    try:
        if per:
            conditions.measure(per)
    except ValueError as error:
        stack.complain((*key, "per"), str(error))


def _words(*texts: str) -> set[str]:
    with suppress(ValueError):
        return {test.word for text in texts for test in conditions.tests(text)}
    return set()


def _of_kind(stack: Stack, game: Game, key: Key, ids: tuple[str, ...], kind: str) -> None:
    for id_ in ids:
        if (terrain := game.world.terrain.get(id_)) and terrain.kind != kind:
            stack.complain(key, f"{quoted(id_)} is of the kind {terrain.kind}, and a {kind} is wanted.")


def _rolls_dice(stack: Stack, game: Game, key: Key, id_: str, on_pieces: bool = False) -> None:
    action = game.actions.get(id_)
    if action and not action.dice:
        stack.complain(key, f"The action {quoted(id_)} rolls no dice. Give it dice = 1.")
    if action and bool(action.on) != on_pieces:
        where = "a unit's menu, so give it `on`" if on_pieces else "the toolbar, so take its `on` away"
        stack.complain(key, f"The action {quoted(id_)} must be on {where}.")


def _movement(stack: Stack, game: Game) -> None:
    modes = game.rules.movement.modes
    for id_, mode in modes.items():
        key: Key = ("rules", "movement", "modes", id_)
        _of_kind(stack, game, (*key, "along"), mode.along, "route")
        if id_ == NORMAL:
            stack.complain(key, f'"{NORMAL}" stands for the usual way to move. Choose another id.')
        if mode.cost is not None and mode.cost <= 0:
            stack.complain(
                (*key, "cost"), "A hex must cost something. For any distance, give a large allowance."
            )
    for phase in game.sequence.phases.values():
        for id_ in phase.modes:
            if id_ not in (known := (NORMAL, *modes)):
                message = f"[rules.movement.modes] has no {quoted(id_)}. {did_you_mean(id_, known)}"
                stack.complain(("sequence", "phases", phase.id, "modes"), message)
    for id_, exit_ in game.rules.exits.items():
        box, key = game.world.places.get(exit_.box), ("rules", "exits", id_)
        if box and (box.kind != "box" or game.world.site(box).role):
            stack.complain((*key, "box"), "Units leave into a box of their own: add one to the places table.")
        elif box and not (exit_.hexes or game.world.neighbours(box)):
            stack.complain(key, "Say where units leave from: give it hexes, or give the box neighbours.")


def _weather(stack: Stack, game: Game) -> None:
    weather, key = game.rules.weather, ("rules", "weather")
    if weather is None:
        return
    if not weather.kinds:
        stack.complain((*key, "kinds"), "Name each kind of weather: kinds = { clear = {}, mud = {} }.")
    if bool(weather.chart) != bool(weather.roll):
        stack.complain(key, "Weather that is rolled for needs both a chart and the action to roll.")
    if "weather" in _words(weather.when):
        stack.complain(
            (*key, "when"), "For weather that follows from the last, name the chart's columns after it."
        )
    _rolls_dice(stack, game, (*key, "roll"), weather.roll)
    shown = [
        {weather.kind_of_space(game.world, s) for s in track.spaces} for track in game.world.tracks.values()
    ]
    if weather.marker and not any(kinds >= weather.kinds.keys() for kinds in shown):
        message = f"No track has a space for each kind of weather: {', '.join(weather.kinds)}."
        stack.complain((*key, "marker"), message, "design")
    chart = game.charts.get(weather.chart)
    for (row, column), source in chart.sources.items() if chart else ():
        assert chart
        if not weather.kind_called(cell := chart.cell(row, column)):
            message = f"There is no weather {quoted(cell)}. {did_you_mean(cell, weather.kinds)}"
            stack.faults.append(Fault(source, column, message.strip()))
        try:
            first_number(row)
        except ValueError as error:
            stack.faults.append(Fault(source, chart.corner, f"{error} Each row of this chart is a roll."))


def _events(stack: Stack, game: Game) -> None:
    for id_, event in game.rules.events.items():
        key = ("rules", "events", id_)
        if bool(event.roll) != bool(event.on) or (event.roll and not event.phase):
            stack.complain(key, "An event that is rolled for needs roll, on and phase.")
        elif not (event.when or event.phase or game.rules.ruleset):
            stack.complain(key, "Nothing makes it happen. Give it when, or a phase and a roll.", "design")
        _rolls_dice(stack, game, (*key, "roll"), event.roll)
    lines = (line for scenario in game.scenarios.values() for line in scenario.placements)
    for line in lines if game.rules.events and not game.rules.ruleset else ():
        if line.event and line.event not in game.rules.events:
            message = (
                f"[rules.events] has no {quoted(line.event)}. {did_you_mean(line.event, game.rules.events)}"
            )
            stack.faults.append(Fault(line.source, "event", message.strip(), "design"))


def _terrain_changes(stack: Stack, game: Game) -> None:
    for id_, change in game.rules.terrain_changes.items():
        for old, new in change.becomes.items():
            key, terrain = ("rules", "terrain_changes", id_, "becomes", old), game.world.terrain.get(old)
            if terrain and terrain.kind == "ground" and not new:
                stack.complain(key, "Ground cannot become nothing. Name the ground that it counts as.")
            elif terrain:
                _of_kind(stack, game, key, (new,), terrain.kind)


def _victory(stack: Stack, game: Game) -> None:
    for id_, score in game.rules.victory.scores.items() if game.rules.victory else ():
        key = ("rules", "victory", "scores", id_)
        _per(stack, key, score.per)
        if _words(score.per, score.when) & {"points", "lead", "ratio"}:
            stack.complain(key, "A score cannot depend on the points that it is a part of.")


def _rolled_on_a_unit(stack: Stack, game: Game, key: Key, roll: str, on: str) -> None:
    _rolls_dice(stack, game, key, roll, on_pieces=True)
    if bool(roll) != bool(on):
        stack.complain(key, "A roll needs both its action and the rolls that count.")


def _command(stack: Stack, game: Game) -> None:
    rules = game.rules
    holders = (
        [("command", f"{rules.command.leaders}, {rules.command.chiefs}", rules.command.radius)]
        if rules.command
        else []
    )
    holders += [("supply", rules.supply.relays, rules.supply.radius)] if rules.supply else []
    for table, selector, radius in holders:
        for counter in game.counters.values() if isinstance(radius, str) else ():
            if select.picks_counter(game, selector, counter) and isinstance(
                counter.front.values.get(str(radius)), str | None
            ):
                message = f"{counter.name} has no {radius}. Give it one, or set radius to a number."
                stack.complain(("rules", table, "radius"), message, "design")
    if rules.supply and not (rules.supply.direct or rules.supply.relays):
        stack.complain(("rules", "supply", "direct"), "With no relays, no unit could be supplied.", "design")
    if rules.attrition:
        _rolled_on_a_unit(
            stack, game, ("rules", "attrition", "roll"), rules.attrition.roll, rules.attrition.on
        )
        if not any("attrition" in phase.does for phase in game.sequence.phases.values()):
            stack.complain(("rules", "attrition"), 'No phase has "attrition" among what it `does`.', "design")
    if "out-of-command" in _words_in_use(game) and not rules.command:
        stack.complain(
            ("rules",), "A condition asks for out-of-command, and there is no [rules.command].", "design"
        )


def _words_in_use(game: Game) -> frozenset[str]:
    with suppress(ValueError):
        return conditions.words_in_use(game)
    return frozenset()


def _bridges(stack: Stack, game: Game) -> None:
    bridges, key = game.rules.bridges, ("rules", "bridges")
    if bridges is None:
        return
    _of_kind(stack, game, (*key, "over"), bridges.over, "hexside")
    _of_kind(stack, game, (*key, "terrain"), (bridges.terrain,), "hexside")
    _rolled_on_a_unit(stack, game, (*key, "blow_roll"), bridges.blow_roll, bridges.blow_on)
    _rolled_on_a_unit(stack, game, (*key, "mend_roll"), bridges.mend_roll, bridges.mend_on)
    if bridges.blow_roll and bridges.blow_roll == bridges.mend_roll:
        stack.complain((*key, "mend_roll"), "Blowing and mending need an action each.")
    if not bridges.over:
        stack.complain((*key, "over"), "Name the hexsides that bridges cross.")
    elif not bridges.sites(game.world):
        stack.complain((*key, "over"), "No route crosses such a hexside, so there is no bridge.", "design")
    for name, id_ in (("marker", bridges.marker), *(("pointing", id_) for id_ in bridges.pointing)):
        if (marker := game.counters.get(id_)) and not (marker.kind == "marker" and marker.unlimited):
            stack.complain((*key, name), f"Make {marker.name} of the kind marker, and unlimited.", "design")
    if bridges.marker in bridges.pointing:
        stack.complain(
            (*key, "pointing"), f"{quoted(bridges.marker)} downs every bridge of its hex, so it cannot point."
        )
    serving = {marker for marker, _ in bridges.shown_down(game.world)}
    for id_, way in bridges.pointing.items() if serving else ():
        if id_ not in serving:
            stack.complain((*key, "pointing", id_), f"No hex has a bridge on its {way} side.", "warning")


def _units(stack: Stack, game: Game) -> None:
    seen = set()
    for id_, marking in game.rules.markers.items():
        key = ("rules", "markers", id_, "marker")
        if (marker := game.counters.get(marking.marker)) and marker.kind != "marker":
            stack.complain(key, f"Make {marker.name} of the kind marker.", "design")
        if marking.marker in seen:
            stack.complain(key, "This marker has a rule already. Part the two conditions there with a comma.")
        seen.add(marking.marker)
    placed = {line.counter for scenario in game.scenarios.values() for line in scenario.placements}
    for id_, rule in game.rules.breakdowns.items():
        key = ("rules", "breakdowns", id_, "parts")
        parts = [each for each in game.counters.values() if select.picks_counter(game, rule.parts, each)]
        if both := [each.name for each in parts if select.picks_counter(game, rule.whole, each)]:
            stack.complain(key, f"{both[0]} cannot be both a whole and a part.")
        elif parts and placed.isdisjoint(each.id for each in parts):
            stack.complain(key, "No scenario has them. Give each a set-up row with `where` blank.", "design")
        if not 0 <= rule.reduced_into <= rule.into:
            stack.complain((*key[:-1], "reduced_into"), f"This should be from 0 to {rule.into}.")


def _rounds(stack: Stack, game: Game) -> None:
    for id_, each in game.sequence.rounds.items():
        key, cup = ("sequence", "rounds", id_), game.world.places.get(each.cup)
        if each.cup and each.sides:
            stack.complain(key, "Give it a cup for chit-pull, or sides that take turns, but not both.")
        if (each.chits or each.ends or each.drawn) and not each.cup:
            stack.complain(key, "Chits need a cup to be drawn from.")
        if "phasing" in _words(each.reversed):
            stack.complain((*key, "reversed"), "This settles whose phase it is, so it cannot ask that.")
        if cup and cup.kind != "cup":
            stack.complain((*key, "cup"), f"{quoted(cup.id)} is of the kind {cup.kind}, and a cup is wanted.")
        for scenario in game.scenarios.values() if cup and cup.kind == "cup" else ():
            chits = [game.counters[line.counter] for line in scenario.placements if line.where == each.cup]
            if not chits or any(chit.kind != "chit" for chit in chits):
                message = f"{scenario.name} must set up chits, and nothing else, in {each.cup}."
                stack.complain((*key, "cup"), message, "design")
            elif len(chits) > each.times and not (each.ends or each.until):
                message = f"{scenario.name} has {len(chits)} chits, so some are not drawn in every turn."
                stack.complain((*key, "times"), message, "warning")
