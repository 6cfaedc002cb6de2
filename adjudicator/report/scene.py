"""What the page's map shows: the table after each step, and where each ruling is. types.d.ts has the shapes."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TypedDict

from adjudicator.advice.answer import Answer
from adjudicator.advice.supply import supply_lines
from adjudicator.checking.face_down import NAMELESS, is_secret
from adjudicator.checking.judgement import Judgement
from adjudicator.engine.pieces import Piece, Pieces, is_on_map
from adjudicator.engine.state import State
from adjudicator.report.narration import narrate
from adjudicator.rules.supply import OUT
from adjudicator.rulings import Ruling
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from builder.web import pictures
from wargame.game import Game

SMALL_REGION = 12


class Shown(TypedDict):
    """A piece, as far as both players may know it."""

    id: str
    """Empty if it is face down."""
    name: str
    side: str
    unit: bool
    place: str
    picture: str
    markers: list[tuple[str, str]]
    """The name and picture of each that it wears."""


class Frame(TypedDict, total=False):
    log: str
    step: int
    phase: str
    caption: str
    pieces: dict[int, Shown | None]
    """Only those that have changed."""
    focus: list[str]
    """The places where the step happens, those that matter most first."""
    out: list[int]
    attacks: list[tuple[str, str]]
    supply: dict[int, list[str]]
    """Each unit's line, which is empty if it is cut off."""


class Scene:
    def __init__(self, game: Game, invisible: Container[str] = ()) -> None:
        self.game, self._invisible = game, invisible
        self.frames: list[Frame] = []
        self.rulings: list[dict[str, object]] = []
        self.pictures: set[str] = set()
        """The names of those that it shows."""
        self._pieces: dict[str, Piece] = {}
        self._past: dict[str, list[tuple[int, Piece | None]]] = {}
        """Each piece's states, with the frames that they begin in."""
        self._last_shown: dict[str, Shown | None] = {}
        self._numbers: dict[str, int] = {}
        self._steps: dict[str, list[tuple[int, int]]] = {}
        """Each log's steps, with their frames."""

    def data(self) -> dict[str, object]:
        return {"frames": self.frames, "rulings": self.rulings, "opening": self._opening()}

    def add_frame(
        self,
        table: Pieces,
        state: State,
        caption: str = "",
        log: str = "",
        step: int = -1,
        trace: bool = False,
        about: Iterable[str] = (),
    ) -> Frame:
        """`about` are more places to look at than those where pieces changed. `trace` adds the supply lines."""
        now = {id_: piece for id_, piece in table.pieces.items() if not self.is_unseen(piece)}
        before, self._pieces = self._pieces, now
        changed = [id_ for id_ in now.keys() | before.keys() if now.get(id_) is not before.get(id_)]
        for id_ in changed:
            self._past.setdefault(id_, []).append((len(self.frames), now.get(id_)))
        changes, places = self._changes(sorted(changed, key=self._order))
        turn, phase = state.moment.turn, state.phase.name
        attacks = table.attacks if isinstance(table, Position) else {}
        frame: Frame = {
            "log": log,
            "step": step,
            "phase": f"Turn {turn}, {phase}" if turn else phase,
            "caption": caption,
            "pieces": changes,
            "focus": self._on_boards([*places, *about]) if step > 0 else [],
            "out": self._numbers_of(state[OUT]),
            "attacks": [
                (place, target.id) for target, ids in attacks.items() for place in self.places_of(ids)
            ],
        }
        if trace:
            lines = ((id_, line or ()) for id_, line in supply_lines(state).items() if id_ in self._numbers)
            frame["supply"] = dict(sorted((self._numbers[id_], [p.id for p in line]) for id_, line in lines))
        if step >= 0:
            self._steps.setdefault(log, []).append((step, len(self.frames)))
        self.frames.append(frame)
        return frame

    def add_ruling(self, ruling: Ruling) -> None:
        """Finds its pieces as they stood at its step. One that is off the boards is shown beside the map."""
        steps = self._steps.get(ruling.log, [])
        frame = steps[max(0, bisect_right(steps, ruling.step, key=_first) - 1)][1] if steps else 0
        numbers, places, aside = [], [], []
        # A forgiven fault may be of a log that is not replayed.
        for id_ in ruling.pieces if steps else ():
            past = self._past.get(id_, [])
            past = past[: bisect_right(past, frame, key=_first)]
            piece = past[-1][1] if past else None
            if piece and piece.place and piece.place.board and id_ in self._numbers:
                numbers.append(self._numbers[id_])
                places.append(piece.place.id)
                continue
            seen = [each for _, each in past if each and each.place]
            places += [each.place.id for each in seen if each.place and each.place.board][-1:]
            if seen and (shown := self._shown(seen[-1])):
                where = self.game.world.title(piece.place) if piece and piece.place else "Off the map"
                aside.append((where, shown))
        self.rulings.append(
            {
                "log": ruling.log,
                "step": ruling.step,
                "verdict": ruling.verdict,
                "code": ruling.code,
                "frame": frame,
                "places": self._on_boards([*ruling.places, *places]) or self._country_in(ruling.message),
                "route": ruling.route,
                "couldStop": ruling.could_stop,
                "pieces": numbers,
                "aside": aside,
            }
        )

    def is_unseen(self, piece: Piece | None) -> bool:
        return piece is not None and piece.hidden and piece.id in self._invisible

    def places_of(self, pieces: Iterable[str]) -> list[str]:
        """Where those of them stand that were seen in the last frame."""
        return sorted({shown["place"] for id_ in pieces if (shown := self._last_shown.get(id_))})

    def _country_in(self, message: str) -> list[str]:
        """For a ruling on no piece or place, such as an appeal to Taiwan: a small region that it names."""
        world = self.game.world
        for region in world.regions.values():
            if region.name and re.search(rf"\b{re.escape(region.name)}\b", message):
                places = [id_ for id_, site in world.sites.items() if region.id in site.regions]
                if len(places) <= SMALL_REGION:
                    return self._on_boards(places)
        return []

    def _numbers_of(self, pieces: Iterable[str]) -> list[int]:
        return sorted(self._numbers[id_] for id_ in pieces if self._last_shown.get(id_))

    def _on_boards(self, places: Iterable[str]) -> list[str]:
        known = self.game.world.places
        return [id_ for id_ in dict.fromkeys(places) if id_ in known and known[id_].board]

    def _opening(self) -> list[str]:
        """Where the play is: what the last logs touched on the map, or else where the units stand."""
        known = self.game.world.places
        logs = groupby(reversed(self.frames), key=lambda frame: frame["log"])
        touched = ([id_ for frame in frames for id_ in frame["focus"]] for _, frames in logs)
        units = [shown["place"] for shown in self._last_shown.values() if shown and shown["unit"]]
        for ids in chain(touched, [units]):
            if places := [known[id_] for id_ in sorted(set(ids)) if is_on_map(known[id_])]:
                ((board, _),) = Counter(place.board for place in places).most_common(1)
                return [place.id for place in places if place.board == board]
        return []

    def _order(self, id_: str) -> tuple[str, str]:
        """Face-down pieces go by their places, since the order of their ids would hint at their names."""
        piece = self._pieces.get(id_)
        return piece.place.id if piece and piece.place and is_secret(piece) else "", id_

    def _changes(self, pieces: Iterable[str]) -> tuple[dict[int, Shown | None], list[str]]:
        """Pieces go by number, and get one only when seen: even the order of face-down chits would tell.

        Also returns the places that they came to, and then those that they left.
        """
        changes, reached, left = {}, set(), set()
        for id_ in pieces:
            piece, old = self._pieces.get(id_), self._last_shown.get(id_)
            new = self._shown(piece) if piece and piece.place and piece.place.board else None
            if new != old:
                changes[self._numbers.setdefault(id_, len(self._numbers))] = self._last_shown[id_] = new
                reached |= {new["place"]} if new else set()
                left |= {old["place"]} if old else set()
        return changes, [*sorted(reached), *sorted(left)]

    def _shown(self, piece: Piece) -> Shown | None:
        if piece.place is None or (piece.hidden and piece.counter.kind == "chit"):
            return None
        side, place = self.game.side_of(piece.face), piece.place.id
        if is_secret(piece):
            picture = pictures.face_down(side)
            shown = Shown(
                id="", name=NAMELESS, side=side, unit=False, place=place, picture=picture, markers=[]
            )
        else:
            worn = (self.game.counters[mark] for mark in sorted(piece.marks))
            shown = Shown(
                id=piece.id,
                name=piece.name,
                side=side,
                unit=piece.is_unit,
                place=place,
                picture=pictures.face(piece.counter, piece.back, piece.hidden, piece.option),
                markers=[(marker.name, pictures.badge(marker)) for marker in worn],
            )
        self.pictures.update((shown["picture"], *(picture for _, picture in shown["markers"])))
        return shown


def _first(entry: tuple[int, object]) -> int:
    return entry[0]


def still_of(judgement: Judgement, caption: str) -> Scene:
    """The table as the last log leaves it."""
    scene, referee = Scene(judgement.game, judgement.inputs.invisible), judgement.referee
    scene.add_frame(referee.position, referee.state, caption, judgement.plays[-1].name, trace=True)
    return scene


def replay_of(judgement: Judgement) -> Scene:
    """A frame for the opening of each log that is reported on, for each of its steps, and for the end.

    Supply lines are traced as each phase begins, and at the end.
    """
    scene, referee = Scene(judgement.game, judgement.inputs.invisible), judgement.referee
    first = len(referee.plays) - len(judgement.plays)
    ruled: dict[tuple[str, int], list[Ruling]] = {}
    for ruling in judgement.rulings:
        ruled.setdefault((ruling.log, ruling.step), []).append(ruling)
    states, state, traced = referee.states(), referee.state, None
    coming = next(states, None)
    for log, play in enumerate(judgement.plays, first):
        table, steps = play.opening.copy(), groupby(play.steps, key=lambda step: step.number)
        for number, group in chain([(0, iter(()))], steps):
            events, before = [event for step in group for event in step.events], table.copy()
            for event in events:
                table.apply(event)
            while coming and coming[:2] <= (log, number):
                state, coming = coming[2], next(states, None)
            pieces = (getattr(event, "piece", "") for event in events)
            unseen = {
                id_ for id_ in pieces if scene.is_unseen(table.pieces.get(id_) or before.pieces.get(id_))
            }
            seen = tuple(event for event in events if getattr(event, "piece", "") not in unseen)
            rulings = ruled.get((play.name, number), [])
            caption = narrate(seen, table, before, rulings) if number else "The opening position."
            about = list(_about(seen, rulings, scene))
            scene.add_frame(
                table, state, caption, play.name, number, not number or state.moment != traced, about
            )
            traced = state.moment
    scene.add_frame(
        referee.position, referee.state, "The position at the end.", referee.plays[-1].name, trace=True
    )
    for ruling in judgement.rulings:
        scene.add_ruling(ruling)
    return scene


def _about(events: Iterable[ev.Event], rulings: Sequence[Ruling], scene: Scene) -> Iterator[str]:
    """The places of a step that moves nothing, such as a roll."""
    for event in events:
        match event:
            case ev.Attacked(target, attackers):
                yield from (target.id, *scene.places_of(attackers))
            case ev.Cancelled(target):
                yield target.id
            case ev.Rolled(piece=piece) | ev.Declared(piece=piece) | ev.Picked(piece):
                yield from (place for ruling in rulings for place in ruling.places)
                yield from scene.places_of([piece])


def marks_of(answer: Answer) -> dict[str, object]:
    return {
        "shaded": {place.id: word for place, word in answer.shaded.items()},
        "ringed": [place.id for place in answer.ringed],
        "arrows": [[place.id for place in arrow] for arrow in answer.arrows],
    }
