"""What has happened, in words, with nothing in it that its reader may not know."""

from typing import NamedTuple

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.state import State
from adjudicator.players.game import Deed
from adjudicator.rulings import Verdict

NAMELESS = "a face-down piece"


class Line(NamedTuple):
    side: str
    text: str
    kind: str = "deed"
    """`deed`, `roll` or `phase`."""
    dice: tuple[int, ...] = ()
    route: tuple[str, ...] = ()
    places: tuple[str, ...] = ()


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def _face_down(state: State, action: Action) -> list[Piece]:
    pieces = [state[id_] for id_ in action.pieces if id_ in state.position]
    return [piece for piece in (*pieces, *state.position.at(action.place)) if piece.hidden]


def discreet(state: State, action: Action, text: str = "") -> str:
    """An action's words, or others about it, with no face-down piece named."""
    text = text or state.words(action)
    for piece in _face_down(state, action):
        text = text if piece.counter.kind == "choice" else text.replace(piece.counter.name, NAMELESS)
    return text


class Story:
    def __init__(self) -> None:
        self._told: list[list[Line]] = []
        """For each deed."""

    def __len__(self) -> int:
        return len(self._told)

    def since(self, deeds: int) -> list[Line]:
        return [line for lines in self._told[deeds:] for line in lines]

    def take_back(self) -> None:
        self._told.pop()

    def tell(self, deed: Deed) -> None:
        before, action, after, side = deed
        if after is before:
            self._told.append([])
            return
        # A ruling on a piece that is still face down would give its name or its factors.
        rulings = [
            finding.message
            for finding in after.findings
            if finding.code
            and finding.verdict is not Verdict.ILLEGAL
            and not any(after.position.pieces.get(piece.id, piece).hidden for piece in finding.pieces)
        ]
        if action.form is Form.DIAL:
            rulings = [f"{before[action.piece].name} is chosen in secret."]
        elif action.verb != END_PHASE and not (rulings and (after.passages or action.dice)):
            rulings.insert(0, f"{sentence(discreet(before, action))}.")
        lines = []
        if rulings:
            start = before[action.piece].place if action.piece in before.position else None
            ends = [start, action.place] if action.form is Form.DRAG and start and start.board else []
            route = next((passage.route for passage in after.passages if passage.route[1:]), ends)
            places = [action.place or start] if action.verb != END_PHASE else []
            lines.append(
                Line(
                    side,
                    " ".join(rulings),
                    "roll" if action.dice else "deed",
                    action.dice,
                    tuple(place.id for place in route if is_on_map(place)),
                    tuple(place.id for place in places if is_on_map(place)),
                )
            )
        if after.moment != before.moment and not after.is_over:
            lines.append(Line(after.side, f"Turn {after.moment.turn}, {after.phase.name}", "phase"))
        self._told.append(lines)
