"""What the page's map shows: the boards, the counters, and the table after each step."""

from collections.abc import Container, Iterable
from itertools import chain, groupby

from adjudicator.advice.supply import supply_lines
from adjudicator.checking.face_down import NAMELESS, is_secret
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.referee.referee import Referee
from adjudicator.report.narration import narrate
from adjudicator.rules.supply import OUT
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from builder.art.counters.faces import counter_art
from builder.art.map import BoardArt
from builder.conventions.layout import BoardLayout
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place

Shown = tuple[str, int, str, tuple[int, ...]]
"""A piece's place, its picture, its name, and the pictures of the markers that it wears."""


class Scene:
    def __init__(self, game: Game, invisible: Container[str]) -> None:
        self.game, self._invisible = game, invisible
        self.frames: list[dict[str, object]] = []
        self._art = counter_art(game)
        self._pictures: dict[str, int] = {}
        self._faces: dict[tuple[str, bool, bool, str], int] = {}
        self._pieces: dict[str, Piece] = {}
        self._last_shown: dict[str, Shown | None] = {}
        self._numbers: dict[str, int] = {}

    def replay(self, referee: Referee, first: int) -> None:
        """A frame for the opening of each log from the `first`, and for each of its steps."""
        states, state, traced = referee.states(), referee.state, None
        coming = next(states, None)
        for log, play in enumerate(referee.plays):
            table, steps = play.opening.copy(), groupby(play.steps, key=lambda step: step.number)
            for number, group in chain([(0, iter(()))], steps):
                events = [event for step in group for event in step.events]
                for event in events:
                    table.apply(event)
                while coming and coming[:2] <= (log, number):
                    state, coming = coming[2], next(states, None)
                if log >= first:
                    seen = (
                        e
                        for e in events
                        if not (isinstance(e, ev.PieceEvent) and self._is_unseen(table.pieces.get(e.piece)))
                    )
                    caption = narrate(tuple(seen), table) if number else "The opening position."
                    self.add_frame(
                        table, state, play.name, number, caption, trace=not number or state.moment != traced
                    )
                    traced = state.moment

    def add_frame(
        self, table: Position, state: State, log: str, step: int, caption: str, trace: bool
    ) -> None:
        """Only what has changed. Supply lines are traced as each phase begins, and at the end."""
        now = {id_: piece for id_, piece in table.pieces.items() if not self._is_unseen(piece)}
        before, self._pieces = self._pieces, now
        changed = [id_ for id_ in now.keys() | before.keys() if now.get(id_) is not before.get(id_)]
        turn, phase = state.moment.turn, state.phase.name
        frame: dict[str, object] = {
            "log": log,
            "step": step,
            "phase": f"Turn {turn}, {phase}" if turn else phase,
            "caption": caption,
            "pieces": self._changes(sorted(changed, key=self._order)),
            "out": [place.id for place in self._places(state[OUT])],
            "attacks": [
                [place.id, target.id] for target, ids in table.attacks.items() for place in self._places(ids)
            ],
        }
        if trace:
            lines = {tuple(place.id for place in line) for line in supply_lines(state).values() if line}
            frame["lines"] = sorted(lines)
        self.frames.append(frame)

    def _is_unseen(self, piece: Piece | None) -> bool:
        return piece is not None and piece.hidden and piece.id in self._invisible

    def _order(self, id_: str) -> tuple[str, str]:
        """Face-down pieces go by their places, since the order of their ids would hint at their names."""
        piece = self._pieces.get(id_)
        return piece.place.id if piece and piece.place and is_secret(piece) else "", id_

    def _places(self, pieces: Iterable[str]) -> list[Place]:
        return sorted({place for id_ in pieces if id_ in self._pieces and (place := self._pieces[id_].place)})

    def _changes(self, pieces: Iterable[str]) -> dict[int, Shown | None]:
        """Pieces go by number, and get one only when seen: even the order of face-down chits would tell."""
        changes = {}
        for id_ in pieces:
            shown = self._shown(self._pieces.get(id_))
            if shown != self._last_shown.get(id_):
                changes[self._numbers.setdefault(id_, len(self._numbers))] = self._last_shown[id_] = shown
        return changes

    def _shown(self, piece: Piece | None) -> Shown | None:
        if piece is None or piece.place is None or not piece.place.board:
            return None
        if piece.hidden and piece.counter.kind == "chit":
            return None
        if is_secret(piece):
            return piece.place.id, self._back_of(self.game.side_of(piece.face)), NAMELESS, ()
        badges = (
            self._picture(self._art.badge(self.game.counters[mark]).drawing.svg(outlines=True))
            for mark in sorted(piece.marks)
        )
        return piece.place.id, self._face(piece), piece.name, tuple(badges)

    def _back_of(self, side: str) -> int:
        """One picture for all of a side's face-down pieces."""
        key = "", False, True, side
        if key not in self._faces:
            front = Face(colour=self.game.sides[side].colour if side else "")
            painted = self._art.hidden(Counter(id="", name=NAMELESS, kind="marker", front=front))
            self._faces[key] = self._picture(painted.drawing.svg(outlines=True))
        return self._faces[key]

    def _face(self, piece: Piece) -> int:
        counter, option = piece.counter, "" if piece.hidden else piece.option
        key = counter.id, piece.back, piece.hidden, option
        if key not in self._faces:
            if piece.hidden:
                painted = self._art.hidden(counter)
            elif counter.kind == "choice":
                painted = self._art.choice(counter, option)
            else:
                painted = self._art.paint(counter, piece.back)
            self._faces[key] = self._picture(painted.drawing.svg(outlines=True))
        return self._faces[key]

    def _picture(self, svg: str) -> int:
        return self._pictures.setdefault(svg, len(self._pictures))

    def data(self) -> dict[str, object]:
        world, printing = self.game.world, self.game.printing
        boards, places = [], {}
        for index, board in enumerate(world.boards.values()):
            drawing, layout = BoardArt(self.game, board.id).light(), BoardLayout(world, board)
            boards.append(
                {
                    "name": board.name,
                    "width": drawing.width,
                    "height": drawing.height,
                    "field": layout.field,
                    "hex": layout.scale,
                    "pointy": bool(board.grid and board.grid.orientation == "pointy"),
                    "counter": layout.scale * min(printing.counter_size / printing.hex_size, 0.72),
                    "svg": drawing.svg(outlines=True),
                }
            )
            for place in world.places.values():
                if place.board == board.id:
                    cell = layout.cells.get(place)
                    room = cell.width if cell else layout.scale * (1 if place.hex else 3)
                    places[place.id] = (index, *layout.centre(place), room, world.title(place))
        return {"boards": boards, "places": places, "pictures": list(self._pictures), "frames": self.frames}
