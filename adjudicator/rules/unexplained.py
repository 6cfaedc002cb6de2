"""What is wrong with a drag or a flip that none of the shared rules calls for."""

from adjudicator.engine import slips
from adjudicator.engine.actions import MARGIN, Action, Form
from adjudicator.engine.findings import Finding, illegal, unchecked
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.state import State
from adjudicator.rules.restrictions import why_idle
from adjudicator.rules.unaccounted import Unaccounted


class Unexplained(Unaccounted):
    def uncalled_for(self, state: State, action: Action) -> Finding | None:
        unit, to, phase, title = state[action.piece], action.place, state.phase.name, state.world.title
        if not (unit.is_unit and (unit.on_map or is_on_map(to))):
            return None
        places = tuple(place for place in (unit.place, to) if is_on_map(place))
        if action.form is Form.FLIP:
            how = "reduced" if unit.flipped().reduced else "turned over"
            code, message = "unit.flipped", f"{unit.name} was {how} in {phase}, and nothing called for it."
        elif places[1:]:
            code = "move.wrong-phase"
            message = f"{unit.name} moved from {title(places[0])} to {title(places[1])} in {phase}, when it may not."
            if state.is_for("movement", state.position.side(unit)) and (why := why_idle(state, unit)):
                message = f"{unit.name} moved from {title(places[0])} to {title(places[1])}, but {why}."
        elif not unit.on_map:
            code, message = (
                "unit.returned",
                f"{unit.name} was put in {title(places[0])} in {phase}, when it may not enter.",
            )
        elif action.option == MARGIN:
            message = (
                f"{unit.name} was left off the map, beside {title(places[0])}. I take it to be out of play."
            )
            return unchecked(
                "table.off-map", message, pieces=(unit,), places=places, unlikely=slips.LEFT_IN_MARGIN
            )
        else:
            code, message = (
                "unit.eliminated",
                f"{unit.name} was taken off {title(places[0])} in {phase}, and nothing called for it.",
            )
        return illegal(code, message, pieces=(unit,), places=places, route=places if places[1:] else ())
