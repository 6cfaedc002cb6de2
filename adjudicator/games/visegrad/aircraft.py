"""13.0 and 13.6: which aircraft can fly, and which are lost.

An aircraft counts as flown when a roll or a supply drop uses it, so it may be dragged about freely until then.
"""

from collections.abc import Iterator, Sequence

from adjudicator.games.visegrad.air_points import AirPoints
from adjudicator.games.visegrad.names import RUSSIAN
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.referee.chapter import Chapter
from adjudicator.referee.findings import Awaited, When, illegal, names, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place


class Aircraft(Chapter):
    faults = ("air.spent", "air.too-many", "air.eliminated", "air.not-eliminated", "combat.cancelled")

    def join(self) -> None:
        self._flown: dict[str, tuple[Place, When] | None] = {
            p.id: None for p in self.position.select("air") if p.back
        }
        """This turn's missions; None for one that was flown before the referee joined."""
        self._joined = self.referee.moment
        self._placed = {
            piece.id: self.referee.now
            for piece in self.position.select("air")
            if piece.on_map and not piece.back
        }
        """When each aircraft that waits for its mission was put on the map."""
        self.doomed: dict[str, When] = {}
        self.pardoned = (
            set() if self.referee.known else {p.id for p in self.position.select("air") if p.on_map}
        )
        """Aircraft whose fate a fault, or an earlier log, has left unclear."""
        self._withdrawn: dict[Place, str] = {}
        """The last aircraft to leave each attack before its roll."""
        self._wrongly_lost: set[str] = set()
        self._lying: set[str] = set()
        """Aircraft that this step takes from a hex where their mission was over."""
        self._carriers: set[Place | None] = set()
        """Where this step takes units."""
        self._struck_off: dict[str, tuple[Piece, When]] = {}
        self._cancelled: dict[Place, tuple[list[Piece], When]] = {}

    def over(self, place: Place, side: str | None = None) -> list[Piece]:
        """The aircraft in a hex, but for any left lying there since an earlier mission."""
        return [
            p
            for p in self.position.at(place)
            if p.id in self._placed and side in (None, self.position.side(p))
        ]

    def astray(self, target: Place, units: Sequence[Piece]) -> list[Piece]:
        """Aircraft that were put on the attackers, or that went home spent before the roll."""
        places = dict.fromkeys(unit.place for unit in units if unit.place and unit.place != target)
        found = [piece for place in places for piece in self.over(place) if piece.id not in self._flown]
        for place in places:
            self.land(place)
        early = self._withdrawn.pop(target, "")
        if (
            early
            and early not in self._flown
            and self.position[early].back
            and not self.position[early].on_map
        ):
            found.append(self.position[early])
        return found

    def placed(self, piece: Piece) -> tuple[int, int]:
        """The log and step that brought an aircraft to its hex."""
        return self._placed[piece.id][:2]

    def is_ready(self, piece: Piece) -> bool:
        return (
            piece.place == self.world.places[f"{self.position.side(piece)}-air"]
            and piece.id not in self._flown
        )

    def fly(self, place: Place, side: str) -> Piece | None:
        """The side's aircraft for a mission in that hex, which is ruled on the first time that it is asked for."""
        pieces = self.over(place, side)
        fresh = [piece for piece in pieces if not self._is_on_mission(piece, place)]
        for piece in fresh:
            self.take_off(piece, place)
        if fresh and len(pieces) > 1:
            message = f"{len(pieces)} {self.game.sides[side].name} aircraft flew to {place.id}, and one is the most."
            finding = illegal("air.too-many", message, pieces=tuple(pieces), places=(place,))
            self.referee.rule(finding, max(self._placed[piece.id] for piece in pieces))
        if pieces and side == RUSSIAN:
            occupation = self.referee.chapter(Occupation)
            occupation.overflown |= bool(occupation.countries_of(place))
        return pieces[0] if pieces else None

    def land(self, place: Place) -> None:
        """The mission in a hex is over, whether or not its aircraft have been taken home."""
        for piece in self.over(place):
            del self._placed[piece.id]

    def _is_on_mission(self, piece: Piece, place: Place) -> bool:
        mission = self._flown.get(piece.id)
        return mission is not None and mission[0] == place and self._placed[piece.id][:2] <= mission[1][:2]

    def take_off(self, piece: Piece, place: Place) -> None:
        if piece.id in self._flown:
            seen = self.referee.known or self._flown[piece.id] is not None
            why = (
                "had already flown this turn"
                if seen
                else "shows its spent side, and may have flown this turn"
            )
            finding = (illegal if seen else unchecked)(
                "air.spent", f"{piece.name} {why}.", pieces=(piece,), places=(place,)
            )
            self.referee.rule(finding, self._placed.get(piece.id))
        self._flown[piece.id] = place, self.referee.now

    def begin_phase(self) -> None:
        if "administration" in self.referee.phase.does:
            self._flown.clear()
            self._placed.clear()

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Cancelled) and (committed := self.over(event.target)):
            self._cancelled[event.target] = committed, self.referee.now
        if not isinstance(event, ev.Moved) or "air" not in self.position[event.piece].counter.tags:
            return False
        piece, role = self.position[event.piece], self.world.site(event.to).role if event.to else ""
        if piece.on_map and piece.id not in self._placed:
            self._lying.add(piece.id)
        elif piece.place and piece.place in self.position.attacks:
            self._withdrawn[piece.place] = piece.id
        if piece.place and self.world.site(piece.place).role:
            # Back from the dead pile, where it had no cause to be, is a slip mended; anything else is a purchase.
            mended = self._struck_off.pop(piece.id, None) is not None or piece.id in self._wrongly_lost
            self._wrongly_lost.discard(piece.id)
            return mended
        if role and not self.doomed.pop(piece.id, None) and piece.id not in self.pardoned:
            bought_now = "replacement" in self.referee.phase.does and self.referee.chapter(
                AirPoints
            ).just_bought(piece)
            if not bought_now and role == "dead":
                self._struck_off[piece.id] = piece, self.referee.now
        return True

    def swept(self, piece: Piece) -> Place | None:
        if "air" not in piece.counter.tags:
            return None
        side = self.position.side(piece)
        if piece.id in self.doomed:
            return self.world.box("dead", side)
        return self.world.places[f"{side}-air"] if piece.on_map else None

    def given_up(self, piece: str) -> Piece | None:
        """As it stood before an elimination that nothing has explained yet."""
        return self._struck_off[piece][0] if piece in self._struck_off else None

    def account_for(self, piece: Piece) -> None:
        """An elimination that another rule explains."""
        self._struck_off.pop(piece.id, None)

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and self.position[event.piece].is_unit:
            self._carriers.add(event.to)
        elif isinstance(event, ev.Moved) and "air" in self.position[event.piece].counter.tags:
            piece = self.position[event.piece]
            if piece.on_map:
                self._placed[piece.id] = self.referee.now
            elif self.position.is_dead(piece):
                self.pardoned.discard(piece.id)
            if (
                self.referee.chapter(AirPoints).just_bought(piece)
                and "replacement" in self.referee.phase.does
            ):
                # One that is bought back can fly again in the same turn (10.3).
                self._flown.pop(piece.id, None)
        elif isinstance(event, ev.Attacked):
            self._cancelled.pop(event.target, None)

    def end_step(self) -> None:
        # An aircraft that was left on a stack, and is dragged along with it, is on no new mission.
        for id_ in self._lying:
            if self.position[id_].place in self._carriers:
                self._placed.pop(id_, None)
        self._lying.clear()
        self._carriers.clear()

    def corrected(self, piece: Piece) -> None:
        for record in (self.doomed, self._struck_off, self._flown):
            record.pop(piece.id, None)

    def settle(self) -> None:
        for piece, when in self._struck_off.values():
            seen = self.referee.known or when.moment != self._joined
            if seen:
                self._wrongly_lost.add(piece.id)
            message = f"{piece.name} was eliminated, and I saw nothing that called for it."
            self.referee.rule(
                (illegal if seen else unchecked)("air.eliminated", message, pieces=(piece,)), when
            )
        self._struck_off.clear()

    def end_phase(self) -> None:
        self.settle()
        for place, (pieces, when) in self._cancelled.items():
            message = (
                f"The attack on {place.id} was called off after {names(pieces)} had been committed to it."
            )
            self.referee.rule(
                illegal("combat.cancelled", message, pieces=tuple(pieces), places=(place,)), when
            )
        self._cancelled.clear()
        self._withdrawn.clear()
        for place in self.position.attacks if "combat" in self.referee.phase.does else ():
            if committed := self.over(place):
                message = (
                    f"{names(committed)} was committed to an attack on {place.id} that I saw no roll for."
                )
                self.referee.rule(
                    unchecked("combat.cancelled", message, pieces=tuple(committed), places=(place,))
                )
        if "movement" in self.referee.phase.does:
            for id_, when in list(self.doomed.items()):
                if when.moment != self.referee.moment:
                    piece = self.position[id_]
                    message = f"{piece.name} was lost, and is still in play."
                    self.referee.rule(
                        illegal("air.not-eliminated", message, pieces=(piece,)), self.doomed.pop(id_)
                    )
                    self.pardoned.add(id_)

    def awaited(self) -> Iterator[Awaited]:
        for id_ in self.doomed:
            yield Awaited(
                self.position.side(self.position[id_]),
                f"eliminate the {self.position[id_].name} that was lost",
            )
