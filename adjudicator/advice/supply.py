"""Who could trace a supply line as the table stands."""

from adjudicator.advice.answer import Answer, chosen
from adjudicator.engine.state import State
from adjudicator.rules.supply_lines import Line, SupplyLines
from wargame.errors import InputError


def supply_lines(state: State, side: str | None = None) -> dict[str, Line | None]:
    """Of the units that are face up. Empty if the game has no supply rules."""
    tracer = state.book.find(SupplyLines)
    if tracer is None or state.game.rules.supply is None:
        return {}
    position = state.position
    units = (unit for unit in position.units(side) if not unit.hidden)
    return tracer.lines(state, (unit for unit in units if not position.picks(tracer.rules.exempt, unit)))


def supply(state: State, side: str | None = None) -> Answer:
    game, position, title = state.game, state.position, state.world.title
    if game.rules.supply is None:
        raise InputError(f"{game.title} has no supply rules")
    if side is not None:
        side = chosen(side, game.sides, "side", "--side")
    traced = supply_lines(state, side)
    lines, units = [], []
    for id_, line in sorted(
        traced.items(), key=lambda entry: (entry[1] is not None, position[entry[0]].name)
    ):
        unit = position[id_]
        where = title(unit.place) if unit.place else ""
        source = line and (state.world.site(line[-1]).name or title(line[-1]))
        lines.append(f"{unit.name} in {where}: " + (f"supplied from {source}" if line else "CUT OFF"))
        route = [place.id for place in line or ()]
        units.append(
            {"unit": id_, "place": unit.place and unit.place.id, "supplied": bool(line), "line": route}
        )
    cut_off = [place for id_, line in traced.items() if not line and (place := position[id_].place)]
    if any(unit.hidden for unit in position.units(side)):
        lines.append("Face-down units are left out.")
    if not state.known:
        lines.append("Earlier logs were not given, and may have opened or closed sources.")
    return Answer(
        f"{len(traced) - len(cut_off)} of {len(traced)} units can trace supply",
        lines,
        {"units": units},
        ringed=cut_off,
        arrows=[line for line in traced.values() if line],
    )
