"""Command: which units a leader reaches, as a phase begins."""

from collections.abc import Iterator

from adjudicator.engine.findings import Tally, about, ids, names, note, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.ground import Ground
from adjudicator.rules.modifiers import radius_of
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.search import flood
from adjudicator.rules.zoc import Zones
from wargame.game import Game
from wargame.places import Place

OUT_OF_COMMAND = Fact[frozenset[str]](frozenset())
PERHAPS_OUT = Fact[frozenset[str]](frozenset())
"""Those that were out as play was joined. They or their leaders may have moved since command was settled."""


class Command(Informant):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.command)

    def prepare(self) -> None:
        assert self.game.rules.command
        self.rules = self.game.rules.command
        self._grounds: dict[int, Ground] = {}

    def states(self) -> States:
        return {"out-of-command": self._is_out}

    def _is_out(self, state: State, unit: Piece, scene: Scene) -> bool | None:
        return None if unit.id in state[PERHAPS_OUT] else unit.id in state[OUT_OF_COMMAND]

    def unreached(self, state: State, side: str) -> list[Piece]:
        rules, position = self.rules, state.position

        def own(selector: str) -> list[Piece]:
            return [
                piece for piece in position.select(selector) if piece.on_map and position.side(piece) == side
            ]

        chiefs, leaders = own(rules.chiefs), own(rules.leaders)
        able, links = (list(chiefs), list(chiefs)) if rules.chiefs else (leaders, [])
        while links:
            # Between leaders, formations do not matter.
            waiting = [leader for leader in leaders if leader not in able]
            reached = self._reached(state, links.pop(), waiting)
            able += reached
            links += reached if rules.chain else []
        units = [u for u in position.units(side) if u not in able and not position.picks(rules.exempt, u)]
        left = [unit for unit in units if unit not in leaders]
        for leader in able:
            formation = leader.counter.formation if rules.own_formation else ""
            reached = self._reached(
                state, leader, [u for u in left if formation in ("", u.counter.formation)]
            )
            left = [unit for unit in left if unit not in reached]
        return [unit for unit in units if unit in left or unit in leaders]

    def _reached(self, state: State, leader: Piece, pieces: list[Piece]) -> list[Piece]:
        assert leader.place
        world, zones, blocked_by = state.world, self.book[Zones], self.rules.blocked_by
        closed, ground = frozenset[Place](), self._grounds.setdefault(id(world), Ground(world))
        if blocked_by != "nothing":
            front = zones.front(state, state.position.side(leader))
            closed = front.enemies | (zones.binding(front, "supply") if blocked_by == "zoc" else closed)

        def around(place: Place) -> frozenset[Place]:
            return frozenset(world.neighbours(place)) if blocked_by == "nothing" else ground.exits(place)

        radius, goals = int(radius_of(state, leader, self.rules.radius)), set(places_of(pieces))
        reached = flood(frozenset([leader.place]), around, closed - {leader.place}, radius, goals)
        return [piece for piece in pieces if piece.place in reached]

    def join(self, state: State) -> None:
        if state.moment.turn:
            for side in self.game.sides:
                self._settle(state, side)

    def begin_phase(self, state: State) -> None:
        named = self.rules.phases
        if 0 < state.moment.turn <= self.book.last_turn and (
            not named or any(map(state.phase.is_called, named))
        ):
            for side in [state.side] if named and state.side else self.game.sides:
                self._settle(state, side)

    def _settle(self, state: State, side: str) -> None:
        applies, before = (
            holds(state, self.rules.when, Scene(side)),
            state[OUT_OF_COMMAND] | state[PERHAPS_OUT],
        )
        out = [] if applies is False else self.unreached(state, side)
        is_sure = applies and state.moment != state.joined
        own = {id_ for id_ in before if id_ not in state.position or state.position.side(state[id_]) == side}
        state[OUT_OF_COMMAND] -= own
        state[PERHAPS_OUT] -= own
        state[OUT_OF_COMMAND if is_sure else PERHAPS_OUT] |= set(ids(out))
        if (new := [unit for unit in out if unit.id not in before]) and is_sure:
            message = f"{names(new)} {'are' if new[1:] else 'is'} out of command."
            state.say(note("command.out", message, rule=self.rules.rule, **about(*new)))

    def tallies(self, state: State) -> Iterator[Tally]:
        rows = [
            (side.name, names(out))
            for id_, side in self.game.sides.items()
            if (out := [u for u in state.position.units(id_) if u.id in state[OUT_OF_COMMAND]])
        ]
        if rows:
            yield Tally("Out of command", tuple(rows))
