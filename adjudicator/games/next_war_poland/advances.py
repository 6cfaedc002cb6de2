"""Where attackers may advance to [S9.9, 6.4]."""

from adjudicator.games.next_war_poland.campaign import WarChapter, stacking_points
from adjudicator.games.next_war_poland.readings import verdict_of
from adjudicator.games.next_war_poland.stacking import HEX_LIMIT, excess
from adjudicator.games.next_war_poland.theatre import HIGH_GROUND, is_bridged, on_foot
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.findings import Finding, illegal
from adjudicator.rules.battle import Battle
from adjudicator.rules.movement import Movement
from adjudicator.rules.results import Results
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import spell


class Advances(Results, WarChapter):
    """The half of `Aftermath` that finds fault with an advance."""

    def advance_objection(self, battle: Battle, unit: Piece) -> Finding | None:
        start, advanced = battle.attackers.units[unit.id].place, battle.advanced()
        if unit.place is None or start is None:
            return None
        stack = [other for other in advanced if other.place == unit.place and unit.place.hex]
        if not battle.target.hex:
            code, why = "advance.not-allowed", "there is no advance in a Land Area"
        elif not self.may_advance(battle):
            code, why = "advance.not-allowed", "the defender still holds the hex"
        elif unit.place != battle.target and (why := self._second_hex(battle, unit, unit.place)):
            code = "advance.wrong-hex"
        elif excess(stack) and unit is max(stack, key=lambda other: battle.attackers.touched[other.id]):
            points = spell(stacking_points(stack))
            code, why = (
                "advance.not-allowed",
                f"that makes {points} stacking points, and {HEX_LIMIT} may advance",
            )
        else:
            return None
        move = f"{unit.name} went from {self.at(start)} to {self.at(unit.place)}"
        message = f"{move} after {self.called(battle)}, but {why}."
        route = (start, unit.place)
        return illegal(
            code, message, pieces=(unit,), places=route[1:], route=route, reconstructed=battle.reconstructed
        )

    def _second_hex(self, battle: Battle, unit: Piece, to: Place) -> str:
        """Why a unit may not go on beyond the defender's hex."""
        target, theatre, world = battle.target, self.theatre, self.world
        if to not in world.neighbours(target) and to != theatre.beyond.get(target):
            return "an advance ends in the defender's hex or next to it"
        if on_foot(unit):
            return "only mechanised and motorised units go a second hex"
        if self.referee.chapter(Weather).now == "storm":
            return "nobody goes a second hex in a storm"
        if theatre.is_built_up(target) or theatre.is_built_up(to):
            return "there is no second hex from or into a city, an Urban hex or an installation"
        if verdict_of(battle).hexes < 2 and any(other.on_map for other in battle.defenders.now.values()):
            return "the defender retreated only one hex"
        rough = theatre.has(to, HIGH_GROUND) or self.is_river(target, to)
        blocked = to in battle.attackers.front.enemies and self.stack(to, battle.defenders.side)
        if blocked or to in self.campaign.closed_to(battle.attackers.side):
            return "that hex is not open to it"
        if not self.referee.chapter(Movement).ground(unit).toll(target, to) or (
            rough and not is_bridged(world, target, to)
        ):
            return "that ground is crossed only by road"
        return ""
