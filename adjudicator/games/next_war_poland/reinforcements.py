"""Reinforcements: who is due, how many are drawn, and where they arrive [8.1, 8.2, 17.2.2]."""

from collections import Counter
from collections.abc import Iterator

from adjudicator.games.next_war_poland.article_5 import Article5
from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.initiative import Initiative
from adjudicator.games.next_war_poland.railway import Railway, Status
from adjudicator.games.next_war_poland.terms import ALLIED, Draw, enemy_of, on_turn
from adjudicator.games.next_war_poland.theatre import BALTIC_STATES, is_a, nation_of
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.referee.chapter import Need, Passage
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.scenarios import Placement
from wargame.wording import counted

NOT_SCHEDULED = ("switch", "built")


class Arrivals(WarChapter):
    faults = ("reinforcement.early", "reinforcement.wrong-place", "reinforcement.too-many")

    def join(self) -> None:
        lines = (line for line in self.referee.scenario.placements if line.piece in self.position.pieces)
        late_us = self.referee.options["article-5-trumped"] == "late"
        self.schedule = {
            line.piece: line
            for line in lines
            for piece in [self.position[line.piece]]
            if piece.is_unit or is_a(piece, "helicopter", "naval")
            if line.event not in NOT_SCHEDULED
            and not is_a(piece, "logistics")
            and (not line.at_start or (late_us and nation_of(piece) == "us"))
        }
        self._arrived: dict[str, When] = {}
        self._objections: dict[str, str] = {}
        self._equipped = False
        self._drawn: Counter[tuple[int, Draw]] = Counter()

    def waiting(self, piece: Piece) -> bool:
        return piece.id in self.schedule and not (
            self.theatre.is_in_play(piece.place) or self.position.is_dead(piece)
        )

    def _arrives(self, event: ev.Event, position: Position) -> bool:
        return (
            isinstance(event, ev.Moved)
            and self.theatre.is_in_play(event.to)
            and self.waiting(position[event.piece])
        )

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        return Need("reinforcement") if self._arrives(event, position) else None

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved) or not self.arrival_turn:
            return False
        if event.piece not in self._arrived and not self._arrives(event, self.position):
            return False
        if event.to and self.world.site(event.to).role == "dead":
            return False
        self._arrived[event.piece] = self.referee.now
        # What the other player brings on or rebuilds afterwards must not spoil it.
        piece, line = self.position[event.piece], self.schedule[event.piece]
        self._objections[piece.id] = self._misplaced(piece, line, event.to) if event.to else ""
        return True

    def corrected(self, piece: Piece) -> None:
        self._arrived.pop(piece.id, None)

    def settle(self) -> None:
        arrived, self._arrived = self._arrived, {}
        for id_, when in arrived.items():
            piece = self.position[id_]
            if piece.place and self.theatre.is_in_play(piece.place):
                self.referee.rule(self._on_arrival(piece, piece.place), when)
                self.referee.report_passage(Passage(piece, (piece.place,)))

    def end_phase(self) -> None:
        self.settle()

    def _on_arrival(self, piece: Piece, place: Place) -> Finding:
        line = self.schedule[piece.id]
        comes = f"{piece.name} arrives in {self.at(place)} on turn {self.arrival_turn}"
        if self._is_pre_positioned(piece, place):
            self._equipped = True
            if any(self.position.has_marker(place, marker) for marker in ("strike-2", "destroyed")):
                message = (
                    f"{comes}. I cannot tell whether the damage there is to its equipment or the airbase."
                )
                return unchecked("reinforcement.unknown", message, rule="16.12", pieces=(piece,))
            return legal(
                "reinforcement.legal", f"{comes}, on its stored equipment.", rule="16.12", pieces=(piece,)
            )
        timing = self._timing(piece, line, comes)
        if timing and timing.verdict == "illegal":
            return timing
        if (why := self._objections[piece.id]) and self._misplaced(piece, line, place):
            stand_in = line.reconstructed or self.world.site(place).reconstructed
            return illegal(
                "reinforcement.wrong-place",
                f"{comes}, but {why}.",
                pieces=(piece,),
                places=(place,),
                reconstructed=stand_in,
            )
        return timing or legal("reinforcement.legal", f"{comes}.", pieces=(piece,), places=(place,))

    def _is_pre_positioned(self, piece: Piece, place: Place) -> bool:
        first = not self._equipped
        return (
            self.uses("pre-positioned")
            and self.arrival_turn == 1
            and place.id == "1520"
            and is_a(piece, "abct")
            and first
        )

    def _timing(self, piece: Piece, line: Placement, comes: str) -> Finding | None:
        def early(why: str, rule: str = "") -> Finding:
            message = f"{comes}, but {why}."
            return illegal(
                "reinforcement.early", message, rule=rule, pieces=(piece,), reconstructed=line.reconstructed
            )

        entry = self.referee.chapter(Article5).earliest
        if self.uses("article-5-trumped") and nation_of(piece) == "us":
            if self.referee.options["article-5-trumped"] == "absent":
                return early("the US is staying out of the war", "16.10")
            if entry is None or self.arrival_turn < entry + (not self._would_have_started(piece, line)):
                return early("the US waits for NATO, and its lettered units come a turn later still", "16.10")
            message = f"{comes}. The order of the late US schedule is not checked."
            return unchecked("reinforcement.unknown", message, rule="16.10", pieces=(piece,))
        if piece.id == "ge-sag" and self.uses("german-spending"):
            return early("Germany has not paid for it", "16.16")
        if line.turn is not None:
            return early(f"it is due on turn {line.turn}") if self.arrival_turn < line.turn else None
        draw = next((d for d in self.terms.draws if d.turns and self.position.picks(d.pieces, piece)), None)
        if draw is None:
            return early("the scenario does not bring it on")
        if is_a(piece, "reserve") and self._has_fallen(piece.face.nation):
            return early("its country's capital has fallen", "6.6.1")
        self._drawn[self.arrival_turn, draw] += 1
        number, most = self._drawn[self.arrival_turn, draw], on_turn(draw.turns, self.arrival_turn)
        if draw.reconstructed and most:
            if entry is None:
                return early("there has been no Article 5 roll", "17.2.2")
            message = f"{comes}, as draw {number} of the {most} on our stand-in schedule."
            message += " The true one, and the Article 5 modifiers, are on a card that I lack."
            return unchecked("reinforcement.unknown", message, rule="17.2.2", pieces=(piece,))
        if number > most:
            message = f"{comes}, which makes {number} of its kind; the schedule has {most}."
            return illegal("reinforcement.too-many", message, pieces=(piece,))
        return None

    def _would_have_started(self, piece: Piece, line: Placement) -> bool:
        draws = (draw for draw in self.terms.draws if draw.set_up)
        return line.at_start or any(self.position.picks(draw.pieces, piece) for draw in draws)

    def _has_fallen(self, country: str) -> bool:
        control = self.referee.chapter(Control)
        flagged = self.theatre.where(f"{country} flagged") if country in BALTIC_STATES else ()
        return any(control.holder(area) != ALLIED and not control.is_contested(area) for area in flagged)

    def _misplaced(self, piece: Piece, line: Placement, place: Place) -> str:
        side, theatre, control = self.position.side(piece), self.theatre, self.referee.chapter(Control)
        allowed, ground = theatre.where(line.where), theatre.ground_of(place)
        if piece.is_unit and (barred := self.campaign.barred(side, place)):
            return barred[0]
        # A campaign's Holding Boxes take any arrival of their side [5.5].
        held = self.terms.campaign and theatre.is_rear(ground) and theatre.home(ground) == side
        if held and not is_a(piece, "naval"):
            return ""
        if place not in allowed and ground not in allowed and not self._is_diverted(side, allowed, place):
            return f"it may arrive only in: {line.where}"
        if theatre.is_sea(place):
            return "that is sea" if place.hex and piece.is_unit else ""
        if not place.hex:
            welcome = control.holder(ground) == side or control.is_contested(ground)
            drops = self.terms.areas_only and is_a(piece, "paratroops")
            return "" if welcome or drops else "the enemy controls that Land Area"
        if self.stack(place, enemy_of(side)):
            return "the enemy is there"
        if self.position.picks(self.terms.by_air, piece):
            return self._no_landing(side, place)
        if (
            place in theatre.railway
            and side != ALLIED
            and self.referee.chapter(Railway).status(place.id) is Status.NOT
        ):
            return "the railway is not operational that far"
        return (
            "the enemy controls that hex" if is_a(piece, "reserve") and control.holder(place) != side else ""
        )

    def _is_diverted(self, side: str, allowed: frozenset[Place], place: Place) -> bool:
        """With the enemy in every arrival hex, it may come by the Holding Box or another road on that edge."""
        if not all(other.hex and self.stack(other, enemy_of(side)) for other in allowed):
            return False
        edges = [edge for edge in ("west-edge", "south-edge") if allowed <= self.theatre.where(edge)]
        by_road = self.theatre.lies_in(place, *edges) and bool(self.theatre.roads(place))
        return by_road or (self.theatre.is_rear(self.theatre.ground_of(place)) and not place.hex)

    def _no_landing(self, side: str, place: Place) -> str:
        # A short scenario's schedule overrides the need for air superiority.
        if self.terms.campaign and not self.referee.chapter(Initiative).has_air_superiority(side):
            return "its side has no air superiority"
        lift = self.referee.chapter(Transport).lift(side)
        return (
            "it may not land in an enemy zone of control" if place in lift.front.zoc else lift.landing(place)
        )

    def awaited(self) -> Iterator[Awaited]:
        if "reinforcement" not in self.referee.phase.does:
            return
        due = [self.position[id_] for id_, line in self.schedule.items() if line.turn == self.arrival_turn]
        for side in self.game.sides:
            if pieces := [
                piece for piece in due if self.waiting(piece) and self.position.side(piece) == side
            ]:
                yield Awaited(side, f"bring on {names(pieces)}")
        for draw in self.terms.draws:
            pool = [piece for piece in self.position.select(draw.pieces) if self.waiting(piece)]
            left = on_turn(draw.turns or (0,), self.arrival_turn) - self._drawn[self.arrival_turn, draw]
            cup = self.schedule[pool[-1].id].waits if pool and not draw.reconstructed else ""
            if cup and left > 0:
                yield Awaited(
                    ALLIED, f"draw {counted(left, 'piece')} from the cup {self.at(self.world.places[cup])}"
                )
