"""Artillery, headquarters, helicopters, ships and air points in a combat [S6.2, S6.5, S9.5.6, S9.6.1, 6.4]."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.helicopters import is_base
from adjudicator.games.next_war_poland.lines import commands, includes
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import on_turn
from adjudicator.games.next_war_poland.theatre import is_a
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.findings import Finding, When, illegal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.wording import counted

KINDS = ("artillery", "hq", "helicopter", "naval")
MOST_AIR_POINTS = {True: 4, False: 2}
MOST_OF_A_KIND = {True: 2, False: 1}
"""By whether the side attacks."""
MISSIONS = {"clear": 2, "overcast": 1, "storm": 0}
RULES = {"artillery": "S9.5.6", "hq": "S18.2.1", "helicopter": "S6.5", "naval": "6.4", "air": "S6.2.1"}


@dataclass(frozen=True)
class Aid:
    """One piece's support, or some air points."""

    side: str
    when: When
    piece: Piece | None = None
    air_points: int = 0
    after: Place | None = None
    """The attack that was declared last before it, if that was still to be rolled."""

    @property
    def kind(self) -> str:
        return next((kind for kind in KINDS if self.piece and is_a(self.piece, kind)), "air")

    @property
    def die(self) -> int:
        """What it is worth on the combat die."""
        return int(self.piece.number("support")) if self.piece else self.air_points


class Support(WarChapter):
    faults = ("support.out-of-range", "support.not-allowed", "support.too-much")

    def join(self) -> None:
        self._missions: Counter[tuple[int, str]] = Counter()
        self._air_spent: Counter[tuple[int, str]] = Counter()
        self._bases: dict[str, set[Place]] = {}
        """Everywhere that each helicopter has been dragged from and could have been based."""
        self.begin_phase()

    def begin_phase(self) -> None:
        self._pledged: list[Aid] = []
        self._spare: list[Aid] = []
        self._flown: set[str] = set()
        self._dragged: set[str] = set()
        self._last_declared: Place | None = None
        self._markers = self._air_markers()
        self.forget()

    def forget(self) -> None:
        """What is said between two combat rolls is about the second."""
        self.fired_on = False
        self.net: int | None = None
        self.discussed = False
        self.has_aircraft = False
        """Whether air counters have taken off, been fired on or lost a step: the Advanced Game has no air points."""

    def _air_markers(self) -> dict[str, int]:
        return {side: self.reading(f"{side}-air") or 0 for side in self.game.sides}

    def hear(self, event: ev.Event) -> bool:
        """Take a declaration for a coming combat roll."""
        after = self._last_declared if self._last_declared in self.position.attacks else None
        match event:
            case ev.Declared("support", id_) if id_ in self.position.pieces:
                piece = self.position[id_]
                if not any(aid.piece and aid.piece.id == id_ and aid.after == after for aid in self._pledged):
                    self._pledged.append(Aid(self.position.side(piece), self.referee.now, piece, after=after))
            case ev.Declared("allied-air" | "non-allied-air" as action, _, amount):
                side = action.removesuffix("-air")
                # A second figure for the same attack replaces the first.
                self._pledged = [
                    a for a in self._pledged if (a.side, a.piece, a.after) != (side, None, after)
                ]
                self._pledged.append(Aid(side, self.referee.now, None, max(amount or 0, 0), after))
            case ev.Declared("net-support", _, amount):
                self.net = amount or 0
            case ev.Rolled(purpose="air-defense"):
                self.fired_on = True
                self.has_aircraft |= self.terms.advanced
            case _:
                return False
        return True

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Moved) and is_a(piece := self.position[event.piece], "helicopter"):
            place = piece.place
            if place and self.theatre.is_in_play(place) and is_base(self.theatre, place):
                self._bases.setdefault(piece.id, set()).add(place)
        if isinstance(event, ev.Moved) and is_a(piece := self.position[event.piece], "aircraft"):
            self.has_aircraft |= not piece.on_map
        self.has_aircraft |= self._flips_aircraft(event)
        return False

    def _flips_aircraft(self, event: ev.Event | None) -> bool:
        piece = self.position.pieces.get(event.piece) if isinstance(event, ev.Flipped) else None
        return piece is not None and is_a(piece, "aircraft")

    def may_have_aircraft(self, target: Place) -> bool:
        """As an attack is rolled. If an aircraft is flipped next, the roll may have been air defense fire."""
        following = next((event for event in self.referee.upcoming() if not isinstance(event, ev.Said)), None)
        overhead = any(is_a(piece, "aircraft") for piece in self.position.at(target))
        return self.has_aircraft or overhead or self._flips_aircraft(following)

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Attacked):
            self._last_declared = event.target
        elif isinstance(event, ev.Moved):
            self._dragged.add(event.piece)
        elif isinstance(event, ev.Said) and self.position.attacks:
            words = ("air", "helo", "heli", "art", "support", "drm", "shift", "lead", "stack", "column", "hq")
            self.discussed |= any(word.startswith(words) for word in event.text.lower().split())

    def aid_for(self, target: Place) -> tuple[list[Aid], list[Aid]]:
        """The support that an attack about to be rolled has, and what may have been meant for it or for another."""
        planned = set(self.position.attacks) - {target}
        # Support that follows each of several declarations belongs with each; otherwise with the next roll.
        in_turn = len({aid.after for aid in self._pledged if aid.after}) > 1
        mine = [aid for aid in self._pledged if not (in_turn and aid.after in planned)]
        self._pledged = [aid for aid in self._pledged if aid not in mine]
        unsure = [aid for aid in mine if aid.after in planned]
        self._pledged += [aid for aid in unsure if not self._reaches(aid, target)]
        mine = [aid for aid in mine if aid not in self._pledged]
        spare = [aid for aid in self._spare if aid.after == target]
        self._spare += [aid for aid in unsure if aid in mine]
        shown = mine + self._shown(target, mine)
        return shown, [aid for aid in unsure if aid in mine] + spare + self._hovering(target, shown)

    def _hovering(self, target: Place, given: list[Aid]) -> list[Aid]:
        """Helicopters that may be there for this attack: put on the hex earlier, or dragged into the Land Area."""
        already = {each.piece.id for each in given if each.piece}
        return [
            Aid(side, self.referee.now, piece)
            for piece in self.position.at(target)
            if is_a(piece, "helicopter") and piece.id not in already
            for side in [self.position.side(piece)]
            if piece.id in self._dragged or not (is_base(self.theatre, target) and self.stack(target, side))
        ]

    def _from_base(self, piece: Piece, target: Place) -> Aid:
        """A helicopter that was dragged onto the hex flies from a base that it has had, one in range if any is."""
        side, now = self.position.side(piece), self.referee.now
        bases = sorted(self._bases.get(piece.id, ())) if self.referee.known else []
        flights = [Aid(side, now, replace(piece, place=base)) for base in bases] or [Aid(side, now, piece)]
        return next((flight for flight in flights if self._reaches(flight, target)), flights[0])

    def _shown(self, target: Place, declared: list[Aid]) -> list[Aid]:
        """Support given as on a table: a helicopter put on the hex, an Air Points marker moved down."""
        now, aid = self.referee.now, []
        pledged = {each.piece.id for each in declared if each.piece}
        for piece in self.position.at(target) if target.hex else ():
            if is_a(piece, "helicopter") and piece.id not in pledged and piece.id in self._dragged:
                aid.append(self._from_base(piece, target))
        before, self._markers = self._markers, self._air_markers()
        for side, left in self._markers.items():
            said = sum(each.air_points for each in declared if each.side == side)
            if self.referee.known and (figures := self.terms.air_points.get(side)):
                # The marker may have been left behind, and only now be put right.
                unspent = on_turn(figures, self.turn) - self._air_spent[self.turn, side]
                before[side] = unspent if f"{side}-air" in self._dragged else left
                self._dragged.discard(f"{side}-air")
            if not said and before[side] > left:
                aid.append(Aid(side, now, None, before[side] - left))
            # The marker may be moved down only after the roll.
            self._markers[side] = min(left, max(before[side] - said, 0))
        return aid

    def _reaches(self, aid: Aid, target: Place) -> bool:
        place = aid.piece.place if aid.piece else None
        if aid.piece is None or aid.kind == "naval" or self.theatre.is_afloat(aid.piece):
            return True
        if place is None or not self.theatre.is_in_play(place):
            return False
        place = self.theatre.ground_of(place)
        if not (place.hex or target.hex):
            return place == target or (aid.kind == "helicopter" and place in self.world.neighbours(target))
        if aid.kind != "helicopter" and place.board != target.board:
            return False
        hexes = self.referee.chapter(Transport).lift(aid.side).flight(place, target)
        return hexes is not None and hexes <= aid.piece.number("range")

    def spend(self, aid: Sequence[Aid], units: Sequence[Piece], target: Place, attacker: str) -> None:
        """Rule on a combat's support. What was wrongly given still counts: the players counted it."""
        given: Counter[tuple[str, str]] = Counter()
        for each in aid:
            given[each.side, each.kind] += 1
            friends = [unit for unit in units if self.position.side(unit) == each.side]
            findings = self._objections(
                each, friends, target, each.side == attacker, given[each.side, each.kind]
            )
            if finding := next(findings, None):
                pieces = (each.piece,) if each.piece else ()
                self.referee.rule(
                    replace(finding, rule=RULES[each.kind], pieces=pieces, places=(target,)), each.when
                )
            self._air_spent[self.turn, each.side] += each.air_points
            if each.piece:
                self._missions[self.turn, each.piece.id] += 1
                self._flown.add(each.piece.id)

    def _objections(
        self, aid: Aid, friends: list[Piece], target: Place, attacks: bool, nth: int
    ) -> Iterator[Finding]:
        piece, role = aid.piece, "attack" if attacks else "defense"
        if piece is None:
            yield from self._air_objections(aid, attacks)
            return
        gives = f"{piece.name} supports the {role} of {self.at(target)}"
        if aid.kind == "naval":
            yield unchecked("naval.unknown", f"{gives}. Naval combat support is counted, and not checked.")
        if not self._reaches(aid, target):
            message = f"{gives} from {self.at(piece.place)}, and its range is {piece.number('range')}."
            yield illegal("support.out-of-range", message, reconstructed=piece.counter.reconstructed)
        if why := self._bar(piece, aid.kind, friends):
            yield illegal(
                "support.not-allowed", f"{gives}, but {why}.", reconstructed=piece.counter.reconstructed
            )
        if nth > MOST_OF_A_KIND[attacks]:
            yield illegal(
                "support.too-much", f"{gives}, which may have only {MOST_OF_A_KIND[attacks]} of its kind."
            )
        flies = aid.kind == "helicopter"
        missions = MISSIONS[self.referee.chapter(Weather).now if flies else "clear"]
        if self._missions[self.turn, piece.id] >= missions:
            yield illegal(
                "support.too-much", f"{gives}, and has only {counted(missions, 'mission')} this turn."
            )
        if flies and piece.id in self._flown:
            yield illegal("support.too-much", f"{gives}, and has already flown in this segment.")

    def _bar(self, piece: Piece, kind: str, friends: list[Piece]) -> str:
        if kind == "artillery" and piece.counter.formation and not any(includes(piece, u) for u in friends):
            return "no unit of its formation is in the combat"
        if kind == "hq" and (is_a(piece, "supreme") or not any(commands(piece, unit) for unit in friends)):
            return "it commands no unit in the combat"
        return (
            "it is isolated" if kind == "hq" and piece.id in self.referee.chapter(Logistics).isolated else ""
        )

    def _air_objections(self, aid: Aid, attacks: bool) -> Iterator[Finding]:
        given = f"The {self.named(aid.side)} side adds {counted(aid.air_points, 'air point')}"
        if aid.air_points > MOST_AIR_POINTS[attacks] and not self.terms.advanced:
            role = "an attack" if attacks else "a defense"
            yield illegal("support.too-much", f"{given}, and {role} may have {MOST_AIR_POINTS[attacks]}.")
        if figures := self.terms.air_points.get(aid.side):
            left = max(on_turn(figures, self.turn) - self._air_spent[self.turn, aid.side], 0)
            if aid.air_points > left:
                yield illegal("support.too-much", f"{given}, and has {left} left this turn.")
