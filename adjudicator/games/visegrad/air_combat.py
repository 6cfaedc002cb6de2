"""13.1 to 13.5: two aircraft meet over a hex."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.names import is_roll, other
from adjudicator.referee.chapter import Chapter, Need
from adjudicator.referee.findings import Awaited, illegal, legal, listed, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place

ABORT = 1


@dataclass
class Dogfight:
    aircraft: dict[str, Piece]
    """By side."""
    rolls: dict[str, int] = field(default_factory=dict)
    beaten: set[str] = field(default_factory=set)
    """Sides whose aircraft aborted or was shot down."""
    plain: bool = True
    """Whether no roll has said whose it is."""
    unclear: bool = False
    """After a fault, whichever aircraft the players leave in the hex is the one that stayed."""


class AirCombat(Chapter):
    faults = ("air.combat-skipped", "air.rolled-twice", "cyberwar.against-sac")

    def join(self) -> None:
        self._fights: dict[Place, Dogfight] = {}
        sides_over = [(p.place, self.position.side(p)) for p in self.position.select("air") if p.on_map]
        self.unseen = {
            place
            for place, side in sides_over
            if not self.referee.known and (place, other(side)) in sides_over
        }
        """Where an air combat may have been begun, or fought, before the first log."""

    @property
    def aircraft(self) -> Aircraft:
        return self.referee.chapter(Aircraft)

    def survivor(self, place: Place, side: str) -> Piece | None:
        """The side's aircraft that goes on with its mission in a hex."""
        fight = self._fights.get(place)
        if fight and len(fight.rolls) == 2 and not fight.unclear:
            return None if side in fight.beaten else fight.aircraft[side]
        return self.aircraft.fly(place, side)

    def is_beaten(self, place: Place, side: str) -> bool:
        return place in self._fights and side in self._fights[place].beaten

    def conclude(self, place: Place) -> None:
        """The mission's own roll has been made."""
        fight = self._fights.pop(place, None)
        if place in self.unseen:
            self.unseen.remove(place)
            message = f"Only earlier logs would show how the air combat over {place.id} went."
            self.referee.rule(unchecked("air.unknown", message, places=(place,)))
        elif self._is_contested(place) and not (fight and len(fight.rolls) == 2):
            pieces = tuple(self.aircraft.over(place))
            message = f"Both sides had aircraft in {place.id}, and no air combat was fought."
            self.referee.rule(illegal("air.combat-skipped", message, pieces=pieces, places=(place,)))
        self.aircraft.land(place)

    def _is_contested(self, place: Place) -> bool:
        return all(self.aircraft.over(place, side) for side in self.game.sides)

    def _pending(self) -> Iterator[tuple[Place, str]]:
        """Each side that has yet to roll: first any whose aircraft came in this log, then the phasing side."""
        places = dict.fromkeys(
            piece.place for piece in self.position.select("air") if piece.on_map and piece.place
        )
        for place in filter(self._is_contested, places):
            rolled = self._fights[place].rolls if place in self._fights else {}
            logs = {
                side: self.aircraft.placed(self.aircraft.over(place, side)[0])[0] for side in self.game.sides
            }
            sides = sorted(
                logs, key=lambda side: (logs[side] != self.referee.now.log, side != self.referee.side)
            )
            yield from ((place, side) for side in sides if side not in rolled)

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if not (isinstance(event, ev.Rolled) and event.purpose == "air-combat" and event.piece):
            return None
        place = position[event.piece].place
        ground = position.units_at(place) if place else []
        does = "combat" if place in position.attacks else "interdiction"
        return Need(does, other(position.side(ground[0])), plain=True) if ground else None

    def judge(self, event: ev.Event) -> bool:
        does = self.referee.phase.does
        need = self.needs(event, self.position)
        in_phase = (
            self.referee.is_for(need.does, need.side) if need else "combat" in does or "interdiction" in does
        )
        return in_phase and self.out_of_phase(event)

    def out_of_phase(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Rolled) and is_roll(event, "", dice=2):
            pending = [place for place, _ in self._pending()]
            both = len(pending) > 1 and pending[0] == pending[1]
            return both and all(self.out_of_phase(replace(event, dice=(die,))) for die in event.dice)
        if not (isinstance(event, ev.Rolled) and is_roll(event, "air-combat")):
            return False
        if event.piece:
            piece = self.position[event.piece]
            place, side = piece.place, self.position.side(piece)
        else:
            place, side = next(self._pending(), (None, ""))
        fight = self._fights.get(place) if place else None
        if fight and side in fight.rolls and fight.aircraft[side].id == event.piece:
            message = f"{fight.aircraft[side].name} had rolled for this air combat; the first roll stands."
            self.referee.rule(illegal("air.rolled-twice", message, pieces=(fight.aircraft[side],)))
            fight.unclear = True
            self.aircraft.pardoned.update(piece.id for piece in fight.aircraft.values())
            for piece in fight.aircraft.values():
                self.aircraft.doomed.pop(piece.id, None)
            return True
        if place is None or not (self._is_contested(place) or (fight and len(fight.rolls) == 1)):
            return False
        if fight is None or len(fight.rolls) == 2:
            flying = ((each, self.aircraft.fly(place, each)) for each in self.game.sides)
            fight = self._fights[place] = Dogfight({each: piece for each, piece in flying if piece})
        fight.rolls[side] = event.total
        fight.plain &= not event.piece
        fight.unclear |= place in self.unseen
        if len(fight.rolls) == 2 and place not in self.unseen:
            self._decide(fight, place)
        return True

    def _taken_off_next(self, fight: Dogfight) -> set[str]:
        """The sides whose aircraft the players go on to eliminate."""
        rest = takewhile(
            lambda event: not isinstance(event, ev.Attacked | ev.Phased), self.referee.upcoming()
        )
        lost = {e.piece for e in rest if isinstance(e, ev.Moved) and e.to and self.world.site(e.to).role}
        return {side for side, piece in fight.aircraft.items() if piece.id in lost}

    def _share_out(self, fight: Dogfight, markers: dict[str, int]) -> None:
        """Plain dice are the other way round if that, and only that, explains what the players do next."""

        def shot_down(rolls: dict[str, int]) -> set[str]:
            return {s for s in rolls if rolls[s] + markers[s] <= rolls[other(s)] + markers[other(s)]}

        swapped = {side: fight.rolls[other(side)] for side in fight.rolls}
        if shot_down(fight.rolls) != self._taken_off_next(fight) == shot_down(swapped):
            fight.rolls = swapped
            message = "Plain dice do not say whose they are, so I go by the aircraft that is taken off."
            self.referee.rule(unchecked("air.unknown", message, pieces=tuple(fight.aircraft.values())))

    def _decide(self, fight: Dogfight, place: Place) -> None:
        totals, words = {}, []
        played = {side: self.referee.chapter(Cyberwar).take(side) for side in fight.rolls}
        if fight.plain and ABORT not in fight.rolls.values():
            self._share_out(fight, {side: len(markers) for side, markers in played.items()})
        for side, roll in fight.rolls.items():
            markers = played[side]
            totals[side] = roll + len(markers)
            words.append(f"{fight.aircraft[side].name} rolls {roll}" + f"+{len(markers)}" * bool(markers))
            if markers and "sac" in fight.aircraft[other(side)].counter.tags:
                marker, when = markers[0]
                message = f"A {marker.name} was played against a SAC unit."
                self.referee.rule(
                    illegal("cyberwar.against-sac", message, pieces=(marker,), places=(place,)), when
                )
                fight.unclear = True
        aborted = {side for side, roll in fight.rolls.items() if roll == ABORT}
        fight.beaten = aborted or {side for side in totals if totals[side] <= totals[other(side)]}
        for side in fight.aircraft:
            if fight.unclear:
                self.aircraft.pardoned.add(fight.aircraft[side].id)
            elif side in fight.beaten and not aborted:
                self.aircraft.doomed[fight.aircraft[side].id] = self.referee.now
        fates = [
            f"{fight.aircraft[side].name} {'aborts' if aborted else 'is shot down'}"
            for side in sorted(fight.beaten)
        ]
        message = f"Air combat over {place.id}: {listed(words)}, so {listed(fates)}."
        self.referee.rule(
            legal("air.combat-resolved", message, pieces=tuple(fight.aircraft.values()), places=(place,))
        )

    def end_phase(self) -> None:
        self._fights.clear()

    def awaited(self) -> Iterator[Awaited]:
        for place, side in self._pending():
            yield Awaited(side, f"roll for the air combat over {place.id}", (place.id,))
