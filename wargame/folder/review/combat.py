"""Slips in the settings of combat that depend on one another."""

from collections.abc import Collection

from wargame.combat import duties
from wargame.combat_settings import Combat
from wargame.folder.faults import did_you_mean, quoted
from wargame.folder.stack import Stack
from wargame.game import Game

KEY = ("rules", "combat")


def check_combat(stack: Stack, game: Game) -> None:
    combat = game.rules.combat
    if combat is None or (game.rules.bespoke and not combat.results):
        return
    _results(stack, combat)
    _tables(stack, game, combat)
    _overrun(stack, game, combat)
    _disruption(stack, game, combat)
    homes = {*combat.retreat.home, *(game.rules.supply.sources if game.rules.supply else ())}
    if "home" in combat.retreat.priorities and (lost := [side for side in game.sides if side not in homes]):
        message = f'The priority "home" needs a home or a supply source for {" and ".join(lost)}.'
        stack.complain((*KEY, "retreat", "priorities"), message)
    if combat.below_result:
        _one_of(stack, (*KEY, "below_result"), combat.below_result, combat.results, "result")
        if combat.below_table == "forbidden":
            stack.complain(
                (*KEY, "below_result"), "An attack below the table is forbidden, so it has no result."
            )
    guns = combat.bombardment
    faces = (counter.face(back) for counter in game.counters.values() for back in (False, True))
    ranges = (face.values.get(guns.range, 0) for face in faces) if guns else ()
    if guns and not any(not isinstance(each, str) and each > 1 for each in ranges):
        stack.complain((*KEY, "bombardment"), f"No counter has a {guns.range} of 2 or more.", "design")


def _one_of(stack: Stack, key: tuple[str, ...], given: str, known: Collection[str], kind: str) -> None:
    if given and given not in known:
        stack.complain(key, f"There is no {kind} {quoted(given)}. {did_you_mean(given, known)}".strip())


def _results(stack: Stack, combat: Combat) -> None:
    for code, result in combat.results.items():
        key = (*KEY, "results", code)
        if "no" not in (result.advance, result.defender_advance):
            stack.complain(key, "Only one side may advance after a result.")
        for side, effects in (("attacker", result.attacker), ("defender", result.defender)):
            try:
                if any(duty.disrupt for duty in duties(effects)) and not combat.disruption:
                    raise ValueError("The effect disrupt needs a [rules.combat.disruption] table.")
            except ValueError as error:
                stack.complain((*key, side), str(error))


def _button(stack: Stack, game: Game, key: tuple[str, ...], id_: str, dice: int | None) -> None:
    """`dice` is None for any number but 0."""
    action = game.actions.get(id_)
    if action is None:
        return
    if dice == 0 and action.dice:
        stack.complain(key, f"The action {id_} only declares a choice, so it should roll no dice.")
    elif dice != 0 and not (action.on and action.dice and dice in (None, action.dice)):
        wanted = f"dice = {dice}" if dice else "dice"
        stack.complain(key, f"The action {id_} rolls for a unit, so it needs `on` and `{wanted}`.")


def _tables(stack: Stack, game: Game, combat: Combat) -> None:
    for id_, table in combat.tables.items():
        _button(stack, game, (*KEY, "tables", id_, "button"), table.button, 0)
        if not (table.when or table.button):
            stack.complain(
                (*KEY, "tables", id_), "Say `when` it is used, or give it a `button` to choose it by."
            )


def _overrun(stack: Stack, game: Game, combat: Combat) -> None:
    overrun, key = combat.overrun, (*KEY, "overrun")
    if overrun is None:
        return
    headings = [
        heading for id_ in combat.charts if id_ in game.charts for heading in game.charts[id_].columns
    ]
    _one_of(stack, (*key, "least"), overrun.least, headings, "column")
    _one_of(stack, (*key, "result"), overrun.result, combat.results, "result")
    _button(stack, game, (*key, "button"), overrun.button, combat.dice)
    if overrun.result and overrun.button:
        stack.complain((*key, "button"), "An overrun that has a `result` is not rolled for.")
    if overrun.cost < 0:
        stack.complain((*key, "cost"), "This cannot be below 0.")
    if not any("movement" in p.does and "combat" not in p.does for p in game.sequence.phases.values()):
        stack.complain(key, "Overruns need a phase that does movement and no combat.", "design")


def _disruption(stack: Stack, game: Game, combat: Combat) -> None:
    rules, key = combat.disruption, (*KEY, "disruption")
    if rules is None:
        return
    marker = game.counters.get(rules.marker)
    if not (marker and marker.kind == "marker" and marker.worn_by):
        message = f"Add a counter {quoted(rules.marker)} of the kind marker, and say who it is `worn by`."
        stack.complain((*key, "marker"), message, "design")
    _button(stack, game, (*key, "rally_button"), rules.rally_button, None)
    if bool(rules.rally_button) != bool(rules.rally_on or rules.rally_value):
        stack.complain(key, "A roll to rally needs a `rally_button`, and `rally_on` or a `rally_value`.")
    if not any("rally" in phase.does for phase in game.sequence.phases.values()):
        stack.complain(key, 'No phase has "rally" among what it `does`.', "design")
