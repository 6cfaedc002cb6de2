"""Who may go on which mission, and against what [S18.2, S20.1, S23, S26, S17.3, S17.5, 5.6.5, 14.1 to 14.3, 16.5]."""

from collections.abc import Iterator

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.missions import MISSIONS, SPECIAL_FORCES, Kind, Mission
from adjudicator.games.next_war_poland.combat.support import SHIP_RANGE, Aid, Support
from adjudicator.games.next_war_poland.setting.campaign import HOMELANDS, OPENING_PHASES, WarRule
from adjudicator.games.next_war_poland.setting.steps import Sequence as Steps
from adjudicator.games.next_war_poland.setting.steps import Step
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, OPERATIONAL_MAP, is_a, is_within
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.strikes.targets import Targets, row_of
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import chart_of
from wargame.charts import BLANK
from wargame.places import Place
from wargame.sequence import SETUP

LAND_BASED_CRUISE, BALLISTIC, BEFORE_THE_GAME = 5, 10, 10
MOST_STRIKERS = 2
STOCKS = {Kind.CRUISE: "cruise", Kind.BALLISTIC: "missiles", Kind.NUCLEAR: "nuclear"}
COLUMNS = {
    Kind.AIR: "Air",
    Kind.HELICOPTER: "Helicopter",
    Kind.HQ: "Guns",
    Kind.ARTILLERY: "Guns",
    Kind.BOMBARDMENT: "Ship",
    Kind.SURFACE: "Ship",
    Kind.SUBMARINE: "Ship",
    Kind.CRUISE: "Cruise",
    Kind.BALLISTIC: "Ballistic",
    Kind.NUCLEAR: "Nuclear",
    Kind.RAID: "Raid",
    Kind.RECON: "Recon",
    Kind.TARGETING: "Targeting",
}
STEPS = {
    Kind.AIR: Step.AIR_STRIKES,
    Kind.HELICOPTER: Step.AIR_STRIKES,
    Kind.HQ: Step.HEADQUARTERS_STRIKES,
    Kind.ARTILLERY: Step.ARTILLERY_STRIKES,
    Kind.BOMBARDMENT: Step.NAVAL_BOMBARDMENT,
    Kind.CRUISE: Step.MISSILES,
    Kind.BALLISTIC: Step.MISSILES,
    Kind.NUCLEAR: Step.NUCLEAR_ATTACKS,
}

THIS_TURN = Fact[frozenset[tuple[str, str]]](frozenset(), "turn")
"""What may be done once a turn: a kind of mission, and the piece that it was done by or to."""
RELEASED = Fact(False)
"""Whether the Allies may use nuclear weapons."""


class Eligibility(WarRule):
    """Each question's answer is why not."""

    def prepare(self) -> None:
        self.aircraft, self.targets, self.tracks = self.book[Aircraft], self.book[Targets], self.book[Tracks]

    def step(self, state: State, kind: Kind, side: str) -> Step | None:
        if kind in SPECIAL_FORCES:
            holder = state.side_in(state.moment._replace(phase="initiative-movement"))
            leads = holder == side and not state.skips(state.moment._replace(phase="initiative-movement"))
            return Step.FIRST_SPECIAL_FORCES if leads else Step.SECOND_SPECIAL_FORCES
        return STEPS.get(kind)

    def is_time_for(self, state: State, kind: Kind, side: str) -> bool:
        if step := self.step(state, kind, side):
            return self.book[Steps].is_time_for(state, step) and (
                bool(state.moment.turn) or side == NON_ALLIED
            )
        if kind is Kind.ENGAGEMENT:
            is_up = self.book[Steps].is_time_for(state, Step.AIR_SUPERIORITY) or bool(state[MISSIONS])
            return self.terms.advanced and (is_up or state.moment.phase not in OPENING_PHASES)
        return self.terms.advanced and "combat" in state.phase.does

    def is_weasel(self, piece: Piece) -> bool:
        """Whether it strikes a track on the Wild Weasel column."""
        label = piece.face.label
        by_option = {"F-22": "wild-weasels", "F-35": "wild-weasels", "AH-1Z": "ah-1z-weasels"}.get(
            label[:4] if label[0] == "F" else label
        )
        chosen = bool(by_option and self.uses(by_option) and piece.face.nation in ("usaf", "usn", "usmc"))
        return is_a(piece, "weasel") or chosen or label in ("Su-57", "Ka-52")

    def unable(self, state: State, kind: Kind, piece: Piece) -> str:
        """Whatever the target."""
        side, earlier = state.position.side(piece), [m for m in state[MISSIONS] if m.kind is kind]
        if kind is Kind.AIR:
            return self.aircraft.unready(state, piece, "strike")
        if kind in SPECIAL_FORCES:
            spent = ("mission", piece.id) in state[THIS_TURN] or self.aircraft.taken_from(
                state, piece
            ) != self.theatre[f"{side}-sof"]
            return "it is not in its Available box" if spent else ""
        if kind in STOCKS:
            return self._no_missile(state, kind, piece, side)
        if kind is Kind.SUBMARINE:
            if not self.tracks.value(state, piece.id):
                return "the Submarine Threat is 0"
            return (
                "the submarines have had this turn's attack" if (kind, piece.id) in state[THIS_TURN] else ""
            )
        if not self.theatre.is_in_play(piece.place):
            return "it is not in play"
        if any(piece.id in mission.pieces for mission in earlier):
            return "it has made one in this phase already"
        if is_a(piece, "naval"):
            return "" if self.theatre.is_afloat(piece) else "it is in port"
        if piece.is_unit and (self.theatre.is_afloat(piece) or self.book[Control].is_clearing(state, piece)):
            return "it is aboard ship, or clearing its hex"
        return self.book[Support].exhaustion(state, piece)

    def _no_missile(self, state: State, kind: Kind, piece: Piece, side: str) -> str:
        own = [m for m in state[MISSIONS] if m.side == side and m.kind in (Kind.CRUISE, Kind.BALLISTIC)]
        if not self.tracks.value(state, f"{side}-{STOCKS[kind]}"):
            return "there are no points left"
        if kind is Kind.NUCLEAR:
            return "" if side == NON_ALLIED or state[RELEASED] else "the Allies have no nuclear release"
        if state.moment.phase == SETUP:
            return f"{BEFORE_THE_GAME} may be fired before the game" if len(own) >= BEFORE_THE_GAME else ""
        fired = sum(piece.id in mission.pieces for mission in own)
        if is_a(piece, "arsenal"):
            most = LAND_BASED_CRUISE if kind is Kind.CRUISE else BALLISTIC
            return f"{most} may be fired from land in a Strike Phase" if fired >= most else ""
        if is_a(piece, "aircraft"):
            return self.aircraft.unready(state, piece, "")
        if not self.theatre.is_afloat(piece) or piece.place == self.theatre["north-sea"]:
            return "it is in port, or in the North Sea"
        return (
            "it has launched its one"
            if fired or (is_a(piece, "amph") and (kind, piece.id) in state[THIS_TURN])
            else ""
        )

    def wrong_target(self, state: State, mission: Mission, target: Piece) -> str:
        kind, row, chart = mission.kind, row_of(target), chart_of(self.game, "targets")
        crew, place = [state[id_] for id_ in mission.pieces], self.targets.place(target)
        if self.targets.owner(state, target) == mission.side:
            return "that is its own side's"
        if why := self.targets.absence(state, target):
            return why
        at_radars = is_a(target, "defenses") and all(map(self.is_weasel, crew))
        if at_radars and kind is Kind.HELICOPTER and not self._is_forward(crew[0]):
            return "it is based too far back to strike the air defenses"
        if row not in chart.rows or (chart.cell(row, COLUMNS[kind]) in BLANK and not at_radars):
            return "that is no target for such a mission"
        if any(is_a(piece, "weasel") for piece in crew) and not is_a(target, "defenses"):
            return "a Wild Weasel strikes only the air defense tracks"
        if (row == "Ship") != (kind in (Kind.SURFACE, Kind.SUBMARINE)) and COLUMNS[kind] == "Ship":
            return "ships fight ships in a combat segment, and bombard the shore in a Strike Phase"
        if row == "Ship" and kind is not Kind.AIR and self.theatre.is_afloat(target) == (kind is Kind.RAID):
            return "a ship in port is hit only by aircraft and raids, and one at sea is not raided"
        if mission.stand_off and row == "Ground":
            return "a stand-off strike cannot interdict"
        if kind is Kind.NUCLEAR and (why := self._no_nuclear_target(mission.side, row, place)):
            return why
        return self._repeated(
            state, mission, target, at_radars and kind is Kind.AIR and all(is_a(p, "weasel") for p in crew)
        )

    def _is_forward(self, helicopter: Piece) -> bool:
        """A Ka-52 on the hex map; an AH-1Z also in an Inshore Box or on the mainland [16.21.1, 16.6]."""
        base, theatre = helicopter.place, self.theatre
        if base is None or base.board == OPERATIONAL_MAP:
            return base is not None
        at_sea = base.kind == "area" and theatre.is_sea(base)
        return helicopter.face.nation == "usmc" and not (at_sea or theatre.lies_in(base, "island"))

    def _no_nuclear_target(self, side: str, row: str, place: Place | None) -> str:
        if place is None or self.theatre.is_rear(place) or place.id == "north-sea":
            return "nuclear weapons may not be used there"
        if not place.hex:
            return ""
        own_city = side == ALLIED or self.theatre.lies_in(place, "kaliningrad")
        if own_city and self.theatre.has(place, {"urban", "city"}):
            return "that side may not use them on that city"
        abroad = self.theatre.lies_in(place, "kaliningrad" if side == ALLIED else "poland")
        is_empty = row == "Ground" or (row == "Airfield or installation" and not abroad)
        return (
            "the hex must hold a detected enemy, or an installation in Poland or Kaliningrad"
            if is_empty
            else ""
        )

    def _repeated(self, state: State, mission: Mission, target: Piece, weasels: bool) -> str:
        kind = mission.kind
        if kind in (Kind.RAID, Kind.RECON):
            again = (kind, target.id) in state[THIS_TURN] and not is_a(target, "arsenal")
            return f"it has had one {kind} this turn" if again else ""
        if kind in (*STOCKS, Kind.SURFACE, Kind.SUBMARINE, Kind.TARGETING) or (
            weasels and row_of(target) != "AAA track"
        ):
            return ""
        earlier = (
            m for m in state[MISSIONS] if (m.kind, m.target, m.side) == (kind, target.id, mission.side)
        )
        plain = (
            m
            for m in earlier
            if row_of(target) == "AAA track" or not all(is_a(state[id_], "weasel") for id_ in m.pieces)
        )
        return f"it has had one {kind} in this phase" if any(plain) else ""

    def is_unseen(self, state: State, mission: Mission, target: Piece) -> bool:
        scouted = mission.kind in SPECIAL_FORCES and (Kind.RECON, target.id) in state[THIS_TURN]
        return not (mission.kind is Kind.RECON or scouted or self.targets.is_detected(state, target))

    def out_of_range(self, state: State, mission: Mission, target: Piece) -> Iterator[Piece]:
        place = self.targets.place(target)
        for piece in (state[id_] for id_ in mission.pieces if place):
            assert place
            if not self._reaches(state, mission, piece, target, place):
                yield piece

    def _reaches(self, state: State, mission: Mission, piece: Piece, target: Piece, place: Place) -> bool:
        kind, theatre, here = mission.kind, self.theatre, piece.place
        if kind is Kind.AIR:
            return self.aircraft.reaches(state, piece, place)
        if kind in (Kind.HELICOPTER, Kind.HQ, Kind.ARTILLERY):
            return self.book[Support].reaches(state, Aid(mission.side, piece), place)
        if kind is Kind.SUBMARINE:
            return place.id != "north-sea"
        if kind is Kind.SURFACE:
            return here == place or is_within(here, place, SHIP_RANGE)
        if kind is Kind.BOMBARDMENT:
            return self.book[Support].can_bombard(state, piece, place)
        if kind in STOCKS and is_a(piece, "arsenal") and kind is not Kind.NUCLEAR:
            return self._from_land(state, mission, place)
        if kind is Kind.CRUISE and here and is_a(piece, "naval") and is_a(target, "naval"):
            near = {other for sea in theatre.seas(here) for other in (sea, *self.game.world.neighbours(sea))}
            return not near.isdisjoint(theatre.seas(place))
        return True

    def _from_land(self, state: State, mission: Mission, place: Place) -> bool:
        if mission.side == ALLIED and mission.kind is Kind.CRUISE:
            return place.id not in HOMELANDS
        if mission.side == ALLIED:
            return place.board == OPERATIONAL_MAP or place.id in (
                "kaliningrad-area",
                "suduva",
                "belarus-area",
            )
        pads = (self.theatre[id_] for id_ in ("kaliningrad-area", "bornholm", "gotland"))
        if any(self.book[Control].holder(state, pad) == NON_ALLIED for pad in pads):
            return place.id != "north-sea"
        return self.theatre.lies_in(place, *BALTIC_STATES)
