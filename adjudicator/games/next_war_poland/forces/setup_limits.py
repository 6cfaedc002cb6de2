"""What a set-up must keep to as a whole: the draws, the units in Kaliningrad, and the Baltic Land Areas [17.0]."""

from collections.abc import Collection, Iterator, Mapping

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, ids, illegal, listed, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES, is_a, nation_of
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.wording import counted


def stays_out(rule: WarRule, piece: Piece) -> bool:
    """Whether an option keeps it out of the set-up."""
    return (rule.uses("article-5-trumped") and nation_of(piece) == "us") or (
        rule.uses("lukashenka") and piece.face.nation == "belarus"
    )


class SetUpLimits(WarRule):
    faults = ("setup.wrong-draw", "setup.too-far-forward", "setup.area-empty")

    def cover(self, lines: Mapping[str, Placement], drawn: Collection[str]) -> None:
        """The pieces that are to be set up, and those of them that come from a draw."""
        self._lines, self._drawn = lines, drawn

    def in_play(self, state: State, selector: str) -> list[Piece]:
        return [piece for piece in state.position.select(selector) if self.theatre.is_in_play(piece.place)]

    def draws(self, state: State) -> Iterator[tuple[list[Piece], int, Piece]]:
        """For each draw: the pieces in play, how many there should be, and one of its kind."""
        for draw in (draw for draw in self.terms.draws if draw.set_up):
            pool = [piece for piece in state.position.select(draw.pieces) if piece.id in self._drawn]
            if pool and not stays_out(self, pool[0]):
                yield [piece for piece in pool if self.theatre.is_in_play(piece.place)], draw.set_up, pool[0]

    def kind(self, piece: Piece) -> str:
        line = self._lines[piece.id]
        return (
            f"from the cup {self.at(self.theatre[line.waits])}"
            if line.waits
            else "of the drawn brigade's helicopter"
        )

    def wrong_draws(self, state: State, whole: bool) -> Iterator[Finding]:
        """Until the set-up is `whole`, only too many is wrong."""
        for drawn, due, sample in self.draws(state):
            if len(drawn) > due or (whole and len(drawn) < due):
                message = (
                    f"The set-up has {counted(len(drawn), 'piece')} {self.kind(sample)}, and calls for {due}."
                )
                yield illegal("setup.wrong-draw", message, pieces=tuple(drawn), places=places_of(drawn))
        heavy = [piece for piece in self.in_play(state, "heavy") if piece.id in self._drawn]
        if (
            len(heavy) == 2
            and heavy[0].is_unit != heavy[1].is_unit
            and len({p.counter.formation for p in heavy}) > 1
        ):
            message = f"{names(heavy)} must be of one formation."
            yield illegal("setup.wrong-draw", message, pieces=tuple(heavy), places=places_of(heavy))

    def too_far_forward(self, state: State) -> Iterator[Finding]:
        hexes, pieces = self.theatre.where("kaliningrad hex"), state.position.select("russia !kalin")
        there = [piece for piece in pieces if piece.place in hexes and piece.id in self._lines]
        divisions = [piece for piece in there if is_a(piece, "divisional") and is_a(piece, "wmd")]
        helicopters = [piece for piece in there if is_a(piece, "helicopter")]
        most = self.terms.forward
        for found, number, kind in (
            (divisions, len({piece.counter.formation for piece in divisions}), "division"),
            (helicopters, len(helicopters), "helicopter"),
        ):
            if most and number > most:
                message = f"{counted(number, kind)} start in Kaliningrad, and {most} may."
                yield illegal("setup.too-far-forward", message, pieces=tuple(found), places=places_of(found))

    def _uncovered(self, state: State, country: str) -> list[Place]:
        """Its Land Areas that need a unit and have none."""
        if not self.terms.cover_baltics or self.uses("coup-de-main"):
            return []
        places = {unit.place for unit in state.position.units(ALLIED) if unit.place}
        areas = sorted(self.theatre.where(f"{country} area !saaremaa") - places)
        return [area for area in areas if not any(self.theatre.lies_in(p, f"in-{area.id}") for p in places)]

    def empty_areas(self, state: State) -> Iterator[Finding]:
        for country in BALTIC_STATES:
            enough = len(self.in_play(state, f"{country} unit")) >= len(
                self.theatre.where(f"{country} area !saaremaa")
            )
            if enough and (empty := self._uncovered(state, country)):
                message = f"{listed(map(self.at, empty))} must start with a unit."
                yield illegal("setup.area-empty", message, places=tuple(empty), reconstructed=True)

    def pool(self, state: State, sample: Piece) -> tuple[str, ...]:
        draw = next(d for d in self.terms.draws if d.set_up and state.position.picks(d.pieces, sample))
        return ids(state.position.select(draw.pieces))

    def are_kept(self, state: State, action: Action) -> bool:
        """Strict play goes over no limit, and fills the Land Areas that need a unit first."""
        unit = state[action.piece]
        forward = state.position.side(unit) == NON_ALLIED and action.place in self.theatre.where(
            "kaliningrad hex"
        )
        if not (forward or unit.id in self._drawn or unit.face.nation in BALTIC_STATES):
            return True
        assert action.place
        # All the hexes of one region come to the same.
        region = state.world.site(action.place).regions if action.place.hex else action.place
        return state.remember(
            ("helps", unit.id, region), lambda: self._is_within_limits(state, action, forward)
        )

    def _is_within_limits(self, state: State, action: Action, forward: bool) -> bool:
        unit, after = state[action.piece], state.draft()
        after.handle(action)
        if forward:
            return not any(self.too_far_forward(after))
        if unit.id in self._drawn and any(self.wrong_draws(after, whole=False)):
            return False
        if unit.face.nation not in BALTIC_STATES:
            return True
        before, left = (self._uncovered(each, unit.face.nation) for each in (state, after))
        could_fill = not self.theatre.is_in_play(unit.place) and self.theatre.where(
            self._lines[unit.id].where
        ).intersection(before)
        return len(left) < len(before) if could_fill else len(left) <= len(before)
