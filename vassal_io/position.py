"""The state of a game, and what each command does to it, as the engine would."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from vassal_io import commands as c
from vassal_io.pieces import Piece
from vassal_io.sequence import split
from vassal_io.traits import whole_number

Spot = tuple[str | None, int, int]


@dataclass(frozen=True, slots=True)
class Position:
    """A game at one moment. Stacks and decks are left out: each piece knows where it is."""

    pieces: dict[str, Piece]
    properties: dict[str, str]
    """By `SetProperty.key`: a module's global property is under its bare name."""
    turns: dict[str, str]
    """The state of each turn tracker."""
    boards: dict[str, tuple[c.PlacedBoard, ...]]
    """The boards chosen for each map."""
    players: dict[int, c.Join]


@dataclass(eq=False, slots=True)
class _Stack:
    spot: Spot
    deck: str | None = None
    face_down: bool = False
    members: dict[str, None] = field(default_factory=dict)


class Tabletop:
    """A position that commands change. A stack's place counts over what its members' states say."""

    def __init__(self) -> None:
        self.now = Position({}, {}, {}, {}, {})
        """Changes with every command; `snapshot` gives one that stays."""
        self.touched: dict[str, Piece | None] = {}
        """Each piece that commands have touched since this was last cleared, as it was before."""
        self.work = 0
        """How many times a piece has been touched in all."""
        self._stacks: dict[str, _Stack] = {}
        self._parents: dict[str, _Stack] = {}
        self._stacks_at: dict[Spot, dict[_Stack, None]] = {}
        self._decks_at: dict[Spot, dict[_Stack, None]] = {}

    def snapshot(self) -> Position:
        now = self.now
        return Position(
            dict(now.pieces), dict(now.properties), dict(now.turns), dict(now.boards), dict(now.players)
        )

    def apply(self, command: c.Command) -> None:
        match command:
            case c.AddPiece(id_, kinds, types, states):
                self._leave_stack(id_)
                self._set(id_, Piece(id_, kinds, types, states, *_stated_spot(states)))
            case c.AddStack(id_, state, deck):
                self._stacks[id_] = _Stack((None, 0, 0), deck)
                self._restack(self._stacks[id_], state, state.members)
            case c.ChangePiece(id_) if id_ in self.now.pieces:
                self._change(self.now.pieces[id_], command)
            case c.ChangeStack(id_, new, old) if id_ in self._stacks:
                stack = self._stacks[id_]
                # The engine keeps a member that neither state speaks of.
                named = {*new.members, *old.members} if old and stack.deck is None else stack.members
                self._restack(stack, new, [*new.members, *(m for m in stack.members if m not in named)])
            case c.Move(id_) if id_ in self.now.pieces:
                self._move_piece(command)
            case c.Move(id_) if id_ in self._stacks:
                self._move_stack(self._stacks[id_], command)
            case c.Remove(id_) if id_ in self.now.pieces:
                self._leave_stack(id_)
                self._set(id_, None)
            case c.Remove(id_) if id_ in self._stacks:
                stack = self._stacks.pop(id_)
                self._relocate(stack, (None, *stack.spot[1:]))
            case c.SetProperty():
                self.now.properties[command.key] = command.value
            case c.SetTurn(tracker, turn):
                self.now.turns[tracker] = turn
            case c.SetBoards(map_, boards):
                self.now.boards[map_] = boards
            case c.Join(player):
                self.now.players[player] = command
            case c.Leave(player):
                self.now.players.pop(player, None)

    def _change(self, piece: Piece, change: c.ChangePiece) -> None:
        states = change.new
        if len(states) != len(piece.states):
            return
        if change.old is not None:
            # The engine sets only the traits whose two states differ.
            traits = zip(piece.states, change.old, change.new, strict=True)
            states = tuple(now if old == new else new for now, old, new in traits)
        placed = change.old is None or change.old[-1] != change.new[-1]
        spot = _stated_spot(states) if placed else piece.spot
        if spot[0] not in (None, piece.map):
            self._leave_stack(piece.id)
        self._place(piece, spot, states)

    def _move_piece(self, move: c.Move) -> None:
        piece, spot = self.now.pieces[move.id], (move.map, move.x, move.y)
        if move.map is None:
            # This takes a piece off its map, but not out of its stack.
            self._place(piece, spot)
            return
        stack = self._landing(move, piece.stacks)
        if stack is None and piece.stacks and move.id not in self._parents:
            stack = _Stack(spot)
        self._leave_stack(move.id)
        if stack is None:
            self._place(piece, spot)
        else:
            self._join(stack, move.id)

    def _move_stack(self, stack: _Stack, move: c.Move) -> None:
        target = self._landing(move, stacks=True) if stack.deck is None and move.map is not None else None
        if target is None or target is stack:
            self._relocate(stack, (move.map, move.x, move.y))
        else:
            for member in list(stack.members):
                self._join(target, member)

    def _landing(self, move: c.Move, stacks: bool) -> _Stack | None:
        """The stack or deck that a move ends in."""
        spot = (move.map, move.x, move.y)
        under = self.now.pieces.get(move.under or "")
        if under is not None and under.spot == spot:
            if under.id not in self._parents:
                self._join(_Stack(spot), under.id)
            return self._parents[under.id]
        there = self._decks_at.get(spot) or (self._stacks_at.get(spot) if stacks else None)
        return next(iter(there)) if there else None

    def _restack(self, stack: _Stack, state: c.StackState, members: Iterable[str]) -> None:
        for member in list(stack.members):
            self._leave_stack(member)
            self._place(self.now.pieces[member], (state.map, state.x, state.y))
        stack.face_down = state.face_down
        self._relocate(stack, (state.map, state.x, state.y))
        for member in members:
            if member in self.now.pieces:
                self._join(stack, member)

    def _relocate(self, stack: _Stack, spot: Spot) -> None:
        index = self._stacks_at if stack.deck is None else self._decks_at
        index.get(stack.spot, {}).pop(stack, None)
        stack.spot = spot
        if stack.members or stack.deck is not None:
            index.setdefault(spot, {})[stack] = None
        for member in stack.members:
            self._place(self.now.pieces[member], spot)

    def _join(self, stack: _Stack, id_: str) -> None:
        self._leave_stack(id_)
        stack.members[id_] = None
        self._parents[id_] = stack
        if stack.deck is None:
            self._stacks_at.setdefault(stack.spot, {})[stack] = None
        self._place(self.now.pieces[id_], stack.spot)

    def _leave_stack(self, id_: str) -> None:
        if stack := self._parents.pop(id_, None):
            del stack.members[id_]
            if not stack.members:
                self._stacks_at.get(stack.spot, {}).pop(stack, None)

    def _place(self, piece: Piece, spot: Spot, states: tuple[str, ...] | None = None) -> None:
        self.work += 1
        stack = self._parents.get(piece.id)
        where = (*stack.spot, stack.deck, stack.face_down) if stack else (*spot, None, False)
        if states or where != (*piece.spot, piece.deck, piece.in_face_down_deck):
            self._set(piece.id, Piece(piece.id, piece.kinds, piece.types, states or piece.states, *where))

    def _set(self, id_: str, piece: Piece | None) -> None:
        self.touched.setdefault(id_, self.now.pieces.get(id_))
        if piece is None:
            del self.now.pieces[id_]
        else:
            self.now.pieces[id_] = piece


def _stated_spot(states: tuple[str, ...]) -> Spot:
    map_, x, y = [*split(states[-1], ";"), "", ""][:3]
    return None if map_ == "null" else map_, whole_number(x), whole_number(y)
