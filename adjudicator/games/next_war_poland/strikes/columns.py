"""The chart and the column that a mission rolls on [S20.2, S23.4]."""

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.missions import Kind, Mission
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import is_a, nation_of
from adjudicator.games.next_war_poland.strikes.eligibility import Eligibility
from adjudicator.games.next_war_poland.strikes.targets import Targets, is_track, row_of
from adjudicator.rules.chart_rolls import chart_of, column_by

STRIKE_GROUND = {
    "flat": "Flat or Marsh",
    "rough": "Woods or Rough",
    "woods": "Woods or Rough",
    "highland": "Highland",
    "urban": "Urban",
}
RAID_GROUND = {"flat": "Open", "rough": "Open", "woods": "Woods", "highland": "Highland", "urban": "Urban"}
HARDENED = ("s-400", "aegis", "ppe", "site-sam", "beachhead", "non-allied-beachhead")
MISSILES = (Kind.CRUISE, Kind.BALLISTIC)


class Columns(WarRule):
    def of(self, state: State, mission: Mission, piece: Piece, target: Piece) -> tuple[str, str] | None:
        """None if the mission can do nothing to that target."""
        kind = mission.kind
        if kind in (Kind.NUCLEAR, Kind.TARGETING):
            return "nuclear" if kind is Kind.NUCLEAR else "targeting", ""
        if kind is Kind.RAID and is_track(target):
            return "raid", "Track"
        ground = self.book[Targets].ground(state, mission.place) if mission.place else "flat"
        if kind is Kind.RAID:
            chart, row, column = "raid", self._raided(mission, target), RAID_GROUND[ground]
        elif kind is Kind.RECON:
            row = "HQ" if is_a(target, "hq") else "Depot" if is_a(target, "depot") else "Other unit"
            chart, column = "reconnaissance", RAID_GROUND[ground]
        elif row_of(target) == "Ground":
            row = "HQ or artillery" if piece.is_unit else f"Strike {self._strength(state, piece)}"
            chart = "interdiction"
            column = STRIKE_GROUND[ground] if mission.place and mission.place.hex else ""
        else:
            chart, row = "strike", self._weapon(state, mission, piece, target)
            column = (
                "Track"
                if is_a(target, "defenses")
                else "Hardened or ship"
                if self._is_hard(mission, target)
                else STRIKE_GROUND[ground]
            )
        found = column_by(self.game, chart_of(self.game, chart), row, column)
        return (chart, found) if found else None

    def _strength(self, state: State, piece: Piece) -> int:
        if is_a(piece, "aircraft"):
            return min(self.book[Aircraft].rating(state, piece, "strike"), 6)
        return int(piece.number("support"))

    def _is_hard(self, mission: Mission, target: Piece) -> bool:
        id_ = target.counter.id
        nuclear_site = id_ == "site-installation" and mission.place is not None and not mission.place.hex
        by_kind = is_a(target, "supreme", "depot", "naval", "arsenal") or id_ in HARDENED
        return by_kind or nuclear_site or (id_ == "site-port" and mission.kind in MISSILES)

    def _weapon(self, state: State, mission: Mission, piece: Piece, target: Piece) -> str:
        kind, strength = mission.kind, self._strength(state, piece)
        if kind in MISSILES:
            return "Cruise" if kind is Kind.CRUISE else "Ballistic"
        if (
            is_a(target, "defenses")
            and self.book[Eligibility].is_weasel(piece)
            and piece.id not in mission.stand_off
        ):
            return "Wild Weasel"
        if piece.is_unit:
            is_us_hq = is_a(piece, "hq") and nation_of(piece) == "us"
            return (
                "Supreme HQ" if is_a(piece, "supreme") else "US HQ" if is_us_hq else "Other HQ or artillery"
            )
        if kind is Kind.HELICOPTER:
            return f"Helicopter {min(strength, 2)}"
        from_a_deck = kind is Kind.AIR and self.book[Aircraft].base(state, piece) == "carrier"
        if is_a(target, "naval") and (kind is not Kind.AIR or from_a_deck):
            return f"Naval {2 if kind is Kind.SUBMARINE else min(strength, 3)}"
        return f"Strike {strength}"

    def _raided(self, mission: Mission, target: Piece) -> str:
        if row_of(target) in ("Ground", "Supply unit"):
            return row_of(target) if mission.place and (mission.place.hex or target.is_unit) else ""
        if target.is_unit:
            return "HQ, artillery or depot"
        field = (
            target.counter.id == "site-airfield"
            and mission.place
            and self.theatre.has(mission.place, {"airfield"})
        )
        return "Airfield or helicopter" if field or is_a(target, "helicopter") else "Installation or ship"
