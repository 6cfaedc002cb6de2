"""Strike markers and lost steps: how they add up, what they do, and how they wear off [S27]."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, WarRule
from adjudicator.games.next_war_poland.setting.facts import count_up, forget
from adjudicator.games.next_war_poland.setting.theatre import is_a
from wargame.places import Place

MARKS = ("strike-1", "strike-2", "destroyed")
DESTROYED = 3
MAY_BE_MISTAKEN = "But not all that bears on it was done by the module's commands."


class Harm(NamedTuple):
    level: int
    worn: frozenset[str]
    """The markers that the table has shown so far."""


HARM = Fact[Mapping[str, Harm]]({})
"""Pieces whose markers the rules have put on or taken off. Others' were put on by hand, and have no effect here."""
MISSIONS_USED = Fact[Mapping[str, int]]({}, "turn")
FRESH = Fact[frozenset[str]](frozenset(), "phase")
DAZED = Fact[Mapping[str, int]]({})
"""The missions that headquarters and artillery will lack next turn."""


def level_of(marks: Iterable[str]) -> int:
    return max((MARKS.index(mark) + 1 for mark in marks if mark in MARKS), default=0)


def harm(state: State, piece: Piece) -> int:
    """0, 1, 2 or DESTROYED. A Target marker wears only what it is given, so it is believed."""
    if known := state[HARM].get(piece.id):
        return known.level
    return level_of(piece.marks) if piece.counter.id.startswith("site-") else 0


def site_harm(state: State, place: Place | None, site: str) -> int:
    """Of the airfield, port or ground there."""
    markers = (piece for piece in state.position.at(place) if piece.counter.id == f"site-{site}")
    return max((harm(state, marker) for marker in markers), default=0)


def is_in_doubt(state: State, piece: Piece) -> bool:
    """Whether it wears, or lies under, a Strike marker that was put on by hand."""
    loose = piece.place and any(state.position.has_marker(piece.place, mark) for mark in MARKS[:2])
    return bool(loose or (level_of(piece.marks) and piece.id not in state[HARM]))


def use_mission(state: State, piece: Piece) -> None:
    count_up(state, MISSIONS_USED, piece.id)


@dataclass(frozen=True)
class Result(Chore):
    """A piece is to be shown as a roll has left it."""

    moves: bool = False

    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        real, position = state.position.pieces.get(id_), state.position
        if real is None or position.role(real.place):
            return real is None or shown is None or shown.place is None or bool(position.role(shown.place))
        level = harm(state, real)
        if shown is None:
            return level in (0, DESTROYED) and not real.is_unit
        loose = level and real.place and position.has_marker(real.place, MARKS[level - 1])
        marked = id_ not in state[HARM] or level_of(shown.marks) == level or bool(loose)
        return marked and shown.back == real.back and (not self.moves or shown.place == real.place)

    def after(self, state: State, action: Action) -> Chore | None:
        return (
            replace(self, doubt=MAY_BE_MISTAKEN)
            if state[BY_HAND] and not self.doubt
            else super().after(state, action)
        )


class Damage(WarRule):
    faults = ("damage.not-shown",)

    def show(
        self, state: State, piece: Piece, what: str, rule: str, moves: bool = False, doubt: str = ""
    ) -> None:
        side = state.position.side(piece) or (self.theatre.home(piece.place) if piece.place else "")
        chore = Result(
            side,
            what,
            "damage.not-shown",
            state.moment,
            rule,
            inert=moves or not piece.is_unit,
            waits_for_email=True,
            doubt=doubt or (MAY_BE_MISTAKEN if state[BY_HAND] else ""),
            moves=moves or getattr(state.chores.get(piece.id), "moves", False),
        )
        state.put(piece, chore)

    def _marked(self, state: State, piece: Piece, level: int) -> Piece:
        known = state[HARM].get(piece.id)
        worn = known.worn if known else piece.marks.intersection(MARKS)
        if level or known or worn:
            state[HARM] = {**state[HARM], piece.id: Harm(level, worn)}
        return replace(piece, marks=piece.marks.difference(MARKS).union(MARKS[:level][-1:]))

    def mark(self, state: State, id_: str, level: int, rule: str, doubt: str = "") -> None:
        piece = state[id_]
        name = f"{piece.name} in {self.at(piece.place)}" if is_a(piece, "site") else piece.name
        what = f"mark {name} {self.game.counters[MARKS[level - 1]].name}" if level else f"unmark {name}"
        self.show(state, self._marked(state, piece, level), what, rule, doubt=doubt)

    def mark_to_stay(self, state: State, id_: str, level: int, rule: str) -> None:
        """In Reorganization, after the other markers have eased."""
        self.mark(state, id_, level, rule)
        state[FRESH] |= {id_}

    def eliminate(self, state: State, id_: str, rule: str) -> None:
        piece = self._marked(state, state[id_], 0)
        self.show(state, piece.moved(state.position.dead_pile(piece)), f"eliminate {piece.name}", rule)

    def lose_step(self, state: State, id_: str, rule: str) -> None:
        piece = state[id_]
        if piece.steps > 1:
            self.show(state, piece.flipped(), f"reduce {piece.name}", rule)
        elif not state.position.is_dead(piece):
            self.eliminate(state, id_, rule)

    def hit(self, state: State, id_: str, hits: int, rule: str) -> None:
        """A result of 1, 2 or X, which is 3."""
        piece = state[id_]
        if state.position.is_dead(piece):
            return
        before = harm(state, piece) if id_ in state[HARM] else level_of(piece.marks)
        total = before + hits
        if is_a(piece, "hq", "artillery"):
            use_mission(state, piece)
        if is_a(piece, "helicopter"):
            self.lose_step(state, id_, rule)
        elif piece.counter.id == "site-ground" or piece.counter.id.endswith("beachhead"):
            self.mark(state, id_, min(total, 2), rule)
        elif is_a(piece, "site") or total < DESTROYED:
            self.mark(state, id_, min(total, DESTROYED), rule)
        elif is_a(piece, "logistics") and hits < DESTROYED and total < 4:
            self.mark(state, id_, 2, rule)
        elif piece.steps == 1:
            self.eliminate(state, id_, rule)
        else:
            what = f"reduce {piece.name}" + (" and take its Strike marker off" if before else "")
            self.show(state, self._marked(state, piece, 0).flipped(), what, rule)

    # What the markers do.

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        unit, what = question.unit, question.what
        if not (state[HARM] and unit and what in ("attack", "defense", "movement") and unit.number(what)):
            return
        if not (level := harm(state, unit)):
            return
        why, printed = f"Strike {level}", unit.number(what)
        if what == "movement" and is_a(unit, "msu"):
            yield Modifier(why, times=Fraction(1, 2), rounding="up")
        else:
            yield Modifier(why, -min(level, printed - 1))

    def interdicted(self, state: State) -> dict[Place, int]:
        markers = state.position.select("site-ground")
        return {
            m.place: min(harm(state, m), 2) for m in markers if m.place and m.place.hex and harm(state, m)
        }

    # Following the table.

    def after(self, state: State, action: Action) -> None:
        if action.form not in (Form.MARK, Form.UNMARK) or action.option not in MARKS:
            return
        piece, known = state[action.piece], state[HARM].get(action.piece)
        if known:
            worn = known.worn | {action.option} if action.form is Form.MARK else known.worn - {action.option}
            # In Reorganization players take markers off before the phase's end has the rules do it.
            eases = "reorganization" in state.phase.does or state.position.is_dead(piece)
            if level_of(known.worn) != known.level or level_of(worn) == known.level or eases:
                state[HARM] = {**state[HARM], piece.id: known._replace(worn=worn)}
                return
            state.put(replace(piece, marks=piece.marks.difference(MARKS) | worn))
            self.corrected(state, piece)
        elif action.form is Form.UNMARK and "reorganization" in state.phase.does:
            return
        message = f"I followed no roll that changes the marker on {piece.name}, so I go by the table."
        state.say(
            unchecked(
                "strike.unknown",
                message,
                rule="S27.0",
                pieces=(piece,),
                subject=("marker", piece.id, state.moment),
            )
        )

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.id in state[HARM]:
            forget(state, HARM, piece.id)

    def begin_phase(self, state: State) -> None:
        if state.moment.phase == "weather" and state[DAZED]:
            state[MISSIONS_USED], state[DAZED] = state[DAZED], {}

    def end_phase(self, state: State) -> None:
        for id_, known in state[HARM].items() if "reorganization" in state.phase.does else ():
            piece = state.position.pieces.get(id_)
            if (
                not (piece and 0 < known.level < DESTROYED)
                or state.position.is_dead(piece)
                or id_ in state[FRESH]
            ):
                continue
            if is_a(piece, "hq", "artillery"):
                state[DAZED] = {**state[DAZED], id_: max(known.level, state[DAZED].get(id_, 0))}
            if id_.startswith("ppe") or (is_a(piece, "naval") and self.theatre.is_afloat(piece)):
                continue
            self.mark(
                state,
                id_,
                known.level - 1,
                "S27.9.1",
                "An installation that is cut off keeps its marker, so I go by the table.",
            )
