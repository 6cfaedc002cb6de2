"""A campaign's victory points, counted by the chart and compared with the markers [S12.1, 2.5.2, 14.3.7]."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, Tally, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.initiative import SCORED, Initiative
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm
from adjudicator.games.next_war_poland.territory.control import OWNERS, Control
from adjudicator.games.next_war_poland.territory.railway import Railway
from adjudicator.rules.chart_rolls import chart_of
from wargame.places import Place

POWERS = (1, 10, 100)


class Gain(NamedTuple):
    side: str
    points: int
    what: str
    direct: bool = False
    """Whether it goes straight to the total, and so does not count for the initiative."""


GAINS = Fact[tuple[Gain, ...]]((), "turn")
HOLDERS = Fact[Mapping[Place, str]]({})
GONE = Fact[frozenset[str]](frozenset())
"""Control and losses, as last counted."""
BLASTED = Fact[frozenset[str]](frozenset(), "turn")
"""Pieces that were under a nuclear attack [14.3.7]."""
COMPARED = Fact(False, "phase")
TOTALS = Fact[Mapping[str, int]]({})
"""As the turn began, with the points for options."""


def award(state: State, side: str, points: int, what: str) -> None:
    state[GAINS] += (Gain(side, points, what, direct=True),)


class Count(WarVerb):
    """Its verb moves a marker to the count. The chart is a stand-in, so markers that differ are believed."""

    id = "show-score"

    def total(self, state: State, side: str) -> int:
        return sum(power * (self.reading(state, f"{side}-vp-{power}", "vp") or 0) for power in POWERS)

    def _worth(self, row: str) -> int:
        chart = chart_of(self.game, "victory-points")
        cell = chart.cell(row, chart.columns[0]) if row in chart.rows else ""
        return int(cell) if cell.isdecimal() else 0

    def _for_place(self, place: Place) -> int:
        theatre = self.theatre
        if not place.hex:
            if theatre.is_sea(place) or (
                self.book[Control].keys_of(place) and not theatre.lies_in(place, "island", "flagged")
            ):
                return 0
            return self._worth(
                "Taking a Flagged area or an island"
                if theatre.lies_in(place, "flagged", "island")
                else "Taking a Land Area"
            )
        rows = (
            ({"capital"}, "Taking a hex of Warsaw"),
            ({"urban"}, "Taking another Urban hex"),
            ({"city"}, "Taking a city"),
            ({"airbase", "port", "installation"}, "Taking an installation"),
            ({"town", "airfield"}, "Taking a town or airfield"),
        )
        return next(
            (
                self._worth(row)
                for terrain, row in rows
                if theatre.has(place, terrain) and not place.board.endswith("-map")
            ),
            0,
        )

    def _for_piece(self, piece: Piece) -> int:
        if is_a(piece, "site"):
            return self._worth("Destroying an airfield or installation")
        if is_a(piece, "aircraft"):
            return self._worth("Eliminating an aircraft")
        if is_a(piece, "hq", "naval"):
            return self._worth("Eliminating a headquarters or ship")
        small = is_a(piece, "helicopter") or piece.counter.echelon == "battalion"
        return self._worth(
            "Eliminating a battalion or helicopter" if small else "Eliminating a brigade or regiment"
        )

    def _gone(self, state: State) -> dict[str, Piece]:
        piles = (self.game.world.box("dead", side) for side in self.game.sides)
        dead = (
            p
            for pile in piles
            for p in state.position.at(pile)
            if p.counter.kind != "marker" and not is_a(p, "sof", "logistics")
        )
        ruins = (site for site in state.position.select("site") if harm(state, site) == DESTROYED)
        return {piece.id: piece for piece in (*dead, *ruins)}

    def _count(self, state: State) -> None:
        gone, gains = self._gone(state), []
        for place, side in state[OWNERS].items():
            if side != state[HOLDERS].get(place, self.theatre.home(place)):
                gains.append(Gain(side, self._for_place(place), self.at(place)))
        for piece in (gone[id_] for id_ in gone if id_ not in state[GONE]):
            loser = state.position.side(piece) or (
                self.theatre.home(self.theatre.ground_of(piece.place)) if piece.place else ""
            )
            gains += (
                [Gain(enemy_of(loser), self._for_piece(piece), piece.name, piece.id in state[BLASTED])]
                if loser
                else []
            )
        state[GAINS] += tuple(gain for gain in gains if gain.points)
        state[HOLDERS], state[GONE] = state[OWNERS], frozenset(gone)

    def join(self, state: State) -> None:
        state[HOLDERS], state[GONE] = state[OWNERS], frozenset(self._gone(state))
        state[TOTALS] = {side: self.total(state, side) for side in self.game.sides}

    def begin_phase(self, state: State) -> None:
        if not self.terms.campaign or state.moment == state.joined:
            return
        if state.moment == (1, "weather"):
            # A coup de main scores nothing, and missiles before the game go straight to the total.
            state[HOLDERS] = state[OWNERS]
            self._count(state)
            state[GAINS] = tuple(gain._replace(direct=True) for gain in state[GAINS])
        elif {"reinforcement", "victory"}.intersection(state.phase.does):
            self._count(state)
        if "victory" in state.phase.does and (points := self.book[Railway].points(state)):
            state[GAINS] += (Gain(NON_ALLIED, points, "the railway"),)

    def scored(self, state: State, side: str, direct: bool = False) -> int:
        return sum(gain.points for gain in state[GAINS] if gain.side == side and gain.direct == direct)

    def due(self, state: State, side: str) -> int:
        """The total, once this turn's points are added."""
        return state[TOTALS].get(side, 0) + self.scored(state, side) + self.scored(state, side, direct=True)

    def compare(self, state: State) -> Iterator[Finding]:
        """As the Victory Phase ends."""
        is_whole = state.joined is None or state.joined.turn < state.moment.turn
        for side in self.game.sides:
            points, total = self.scored(state, side), self.due(state, side)
            rise = (
                self.total(state, side) - state[TOTALS].get(side, 0) - self.scored(state, side, direct=True)
            )
            self.book[Initiative].count_beyond_the_track(state, side, rise if is_whole else 0)
            shown = state[SCORED].get((state.moment.turn, side), 0), self.total(state, side)
            counts = f"I count {points} VP for the {self.named(side)} side this turn, and {total} in all"
            if shown == (points, total):
                yield legal(
                    "victory.counted", f"{counts}, as the markers show.", rule="S12.1", reconstructed=True
                )
            else:
                why = "The chart is a stand-in" if is_whole else "I did not see the whole turn"
                yield unchecked(
                    "victory.unknown",
                    f"{counts}; the markers show {shown[0]} and {shown[1]}. {why}, so I go by them.",
                    rule="S12.1",
                )
        state[TOTALS] = {side: self.total(state, side) for side in self.game.sides}
        state[COMPARED] = True

    def offers(self, state: State) -> Iterator[Action]:
        counting = "victory" in state.phase.does
        is_time = (counting or state.moment.phase == "weather") and not state[COMPARED]
        for side in self.game.sides if self.terms.campaign and is_time else ():
            shown = min(self.scored(state, side), self.book[Initiative].top) * counting
            places = {f"{side}-turn-vp": f"records.{shown}"}
            places |= {f"{side}-vp-{p}": f"vp.{self.due(state, side) // p % 10}" for p in POWERS if counting}
            for marker, place in places.items():
                if marker in state.position and state[marker].place != self.theatre[place]:
                    yield Action(self.id, Form.DRAG, (marker,), self.theatre[place])

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in list(self.offers(state))[:1]:
            yield self.awaits(self.side_of(state, offer), self.words(state, offer))

    def words(self, state: State, action: Action) -> str:
        return f"move the {state[action.piece].name} marker to {self.at(action.place)}"

    def tallies(self, state: State) -> Iterator[Tally]:
        if state[GAINS]:
            rows = tuple((self.named(gain.side), gain.what, str(gain.points)) for gain in state[GAINS])
            yield Tally("This turn's victory points, by the stand-in chart", rows)
