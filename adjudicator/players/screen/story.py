"""What has happened, in words, with nothing in it that its reader may not know."""

from itertools import chain
from typing import Any, NamedTuple

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.state import State
from adjudicator.players.declared import reckoning_of
from adjudicator.players.game import Deed
from adjudicator.rules.battles import BATTLES, STAY
from adjudicator.rules.loss_tally import MARKER_STALE
from adjudicator.rulings import Verdict

CARRIED_OUT = "result.carried-out"
NAMELESS = "a face-down piece"


class Line(NamedTuple):
    side: str
    text: str
    kind: str = "deed"
    """`deed`, `roll` or `phase`."""
    dice: tuple[int, ...] = ()
    route: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    headline: str = ""
    topic: str = ""
    replaces: str = ""
    """The topic of earlier lines that this one makes needless."""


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
        before, _, after, _ = deed
        lines = [] if after is before else self._lines(deed)
        if after.moment != before.moment and not after.is_over:
            # A phase in which nothing happened keeps no heading.
            last = next((each[-1] for each in chain([lines], reversed(self._told)) if each), None)
            topic = last.topic if last and last.kind == "phase" else f"phase {len(self)}"
            heading = f"Turn {after.moment.turn}, {after.phase.name}"
            lines.append(Line(after.side, heading, "phase", topic=topic, replaces=topic))
        self._told.append(lines)

    def _lines(self, deed: Deed) -> list[Line]:
        before, action, after, side = deed
        # A ruling on a piece that is still face down would give its name or its factors.
        findings = [
            finding
            for finding in after.findings
            if finding.code not in ("", MARKER_STALE)
            and finding.verdict is not Verdict.ILLEGAL
            and not any(after.position.pieces.get(piece.id, piece).hidden for piece in finding.pieces)
        ]
        rulings = [finding.message for finding in findings]
        plain = Line(side, f"{sentence(discreet(before, action))}.", **_whereabouts(deed))
        declared = f"attack {before.moment} {action.place and action.place.id}"
        if action.form is Form.DIAL:
            return [plain._replace(text=f"{before[action.piece].name} is chosen in secret.")]
        if action.dice:
            text = " ".join(rulings) or plain.text
            roll = plain._replace(text=text, kind="roll", dice=action.dice, headline=_headline(deed, text))
            return [roll._replace(replaces=declared) if roll.headline else roll]
        if action.form is Form.AIM and not rulings:
            return [plain._replace(topic=declared)]
        if before[BATTLES] and before.pressing and action.verb in before.pressing.verbs:
            return self._result(plain, action, findings)
        if action.verb != END_PHASE and not (rulings and after.passages):
            rulings.insert(0, plain.text)
        return [plain._replace(text=" ".join(rulings))] if rulings else []

    def _result(self, plain: Line, action: Action, findings: list[Finding]) -> list[Line]:
        """Its steps are told as they are taken, and give way to the ruling that sums them up."""
        rolls = (at for at in reversed(range(len(self))) if any(line.dice for line in self._told[at]))
        topic = f"result {next(rolls, 0)}"
        whole = " ".join(each.message for each in findings if each.code == CARRIED_OUT)
        rest = " ".join(each.message for each in findings if each.code != CARRIED_OUT)
        step = plain._replace(text=whole or plain.text, topic=topic, replaces=topic if whole else "")
        return [step] * (action.verb != STAY or bool(whole)) + [Line(plain.side, rest)] * bool(rest)


def _whereabouts(deed: Deed) -> dict[str, Any]:
    before, action, after, _ = deed
    start = before[action.piece].place if action.piece in before.position else None
    ends = [start, action.place] if action.form is Form.DRAG and start and start.board else []
    # An arrival's passage lists its last hex first as well.
    routes = (
        each.route[each.kind == "arrival" and each.route[:1] == (each.end,) :] for each in after.passages
    )
    route = next((each for each in routes if each[1:]), ends)
    return {
        "route": tuple(place.id for place in route if is_on_map(place)),
        "places": tuple(place.id for place in [action.place or start] if is_on_map(place)),
    }


def _headline(deed: Deed, ruling: str) -> str:
    """`3 to 1 on 1514: DL, defender beaten`. Only where the ruling bears it out."""
    state, action = deed.before, deed.action
    if not (action.place and state.game.rules.combat and (reckoning := reckoning_of(state, action))):
        return ""
    code, results = reckoning.result(action.total), state.game.rules.combat.results
    if reckoning.column not in ruling or f"gives {code}" not in ruling:
        return ""
    name = f", {results[code].name.lower()}" if code in results else ""
    return f"{reckoning.column} on {state.world.title(action.place)}: {code}{name}"
