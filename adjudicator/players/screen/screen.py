"""A sitting as one person sees it. browser/page/play/types.d.ts has the shapes."""

from collections.abc import Callable
from dataclasses import replace

from adjudicator.engine.actions import Form
from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.filenames import folded
from adjudicator.players.recording import loss_markers, turn_markers
from adjudicator.players.screen.choosing import Choosing
from adjudicator.players.screen.offer import Group, Offer, Option
from adjudicator.players.screen.refusals import refusal
from adjudicator.players.screen.showing import Showing
from adjudicator.players.screen.sitting import Sitting, Who
from adjudicator.players.screen.story import sentence
from adjudicator.players.screen.to_win import to_win
from adjudicator.players.seat import Seat
from adjudicator.report.scene import Scene
from builder.web import pictures

MOST_AT_ONCE = 25
"""Of the computer's actions, before the page may draw again."""


class Screen:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.people = [side for side, who in sitting.seats.items() if who is Who.PERSON]
        self._viewer = "" if self.people[1:] else self.people[0]
        """Whose secrets are on show."""
        self._alone = ""
        """The side that has said that the other is not looking."""
        self._choosing: Choosing | None = None
        self._buttons: list[Callable[[], object]] = []
        self._refusal = ""
        self._is_stuck = self._stands_in = False
        self._told = self._stored = 0
        """How much of the story and of the journal the page has."""
        self._to_win = to_win(sitting.state)
        self.redraw()

    def redraw(self) -> None:
        """The page has lost its pieces and its story."""
        self._scene, self._told = Scene(self.sitting.state.game), 0
        self._drawn: tuple[State, str] | None = None

    # What the player does.

    def click(self, place: str, piece: str = "") -> None:
        if choosing := self._choosing:
            choosing.click(self.sitting.state.world.places[place], piece)

    def typed(self, text: str) -> None:
        """A place's number or name counts as a click on it."""
        world, wanted = self.sitting.state.world, folded(text.strip())
        named = (id_ for id_, site in world.sites.items() if wanted in (folded(id_), folded(site.name)))
        if place := next(named, None):
            self.click(place)
        else:
            self._refusal = f"There is no place called {text.strip()}."

    def press(self, button: int) -> None:
        self._buttons[button]()

    def command(self, name: str) -> None:
        sitting, choosing = self.sitting, self._choosing
        if name == "undo" and sitting.can_undo:
            sitting.undo()
            self._told, self._stored = 0, 0
        elif name == "redraw":
            self.redraw()
        elif name == "clear" and choosing:
            choosing.clear()
        elif name == "next" and choosing:
            choosing.next_piece()
        elif name in ("step", "hurry"):
            for _ in range(1 if name == "step" else MOST_AT_ONCE):
                if self._who is Who.COMPUTER and not self._is_stuck:
                    self._is_stuck = not sitting.let_computer_act()

    def _stop(self) -> None:
        if objection := self.sitting.why_not_stop():
            self._refusal = refusal(self.sitting.state, objection)
        else:
            self.sitting.stop()

    @property
    def _who(self) -> Who | None:
        seat = self.sitting.seat
        return self.sitting.seats[seat.side] if seat else None

    # What the player sees.

    def shown(self) -> dict[str, object]:
        sitting, state, seat = self.sitting, self.sitting.state, self.sitting.seat
        old = self._choosing
        if old and (old.state is not state or old.seat is not seat):
            self._choosing, self._stands_in, self._is_stuck = None, False, False
        status = self._status()
        self._refusal = self._refusal or (old.refusal if old else "")
        if seat and status == "deciding":
            self._choosing = self._choosing or Choosing(sitting, seat)
            self._choosing.refusal = ""
            offer = Showing(self._choosing).offer()
            self._refusal = self._refusal or self._choosing.refusal
            self._choosing.refusal = ""
            offer.groups = [*map(_compact, offer.groups), *self._stopping(seat, self._choosing, offer)]
        else:
            offer = self._waiting(status, seat)
        view, turn, last = self._view(), state.moment.turn, state.book.last_turn
        self._buttons = [option.do for group in offer.groups for option in group.options]
        numbers = iter(range(len(self._buttons)))
        found: dict[str, object] = {
            "status": status,
            "phase": f"Turn {min(turn, last)} of {last}" if turn else "",
            "side": seat.side if seat else state.winner,
            "prompt": self._prompt(status, seat),
            "hint": offer.hint,
            "picked": _picture(view, state[picked])
            if (picked := self._choosing and self._choosing.piece)
            else "",
            "refusal": self._refusal,
            "groups": [
                {
                    "title": group.title,
                    "folded": group.folded,
                    "options": [self._button(view, option, next(numbers)) for option in group.options],
                }
                for group in offer.groups
                if group.options
            ],
            "lit": [
                (place.id, id_ if id_ in view.position else "", kind)
                for id_, kind in offer.lit.items()
                if (place := state[id_].place)
            ],
            "shaded": [(place.id, *how) for place, how in offer.shaded.items()],
            "targets": [place.id for place in offer.targets],
            "columns": {place.id: column for place, column in offer.columns.items()},
            "odds": offer.odds,
            "focused": bool(self._choosing and self._choosing.has_focus and status == "deciding"),
            "canUndo": sitting.can_undo,
            "story": {
                "anew": not self._told,
                "lines": [line._asdict() for line in sitting.story.since(self._told)],
            },
            "journal": {"from": self._stored, "entries": sitting.journal[self._stored :]},
        }
        if self._drawn is None or self._drawn[0] is not state or self._drawn[1] != self._viewer:
            self._drawn = state, self._viewer
            found["pieces"] = self._scene.add_frame(self._table(view), view)["pieces"]
            self._scene.frames.clear()
            found["objectives"] = {
                each.place.id: "objective" if each.side == self._viewer else "to-guard"
                for rule in state.book.having(Rule.objectives)
                for each in sorted(rule.objectives(view), key=lambda each: each.side == self._viewer)
            }
            tallies = (*self._to_win, *state.tallies())
            found["tallies"] = [(each.title, each.headings, each.rows) for each in tallies]
        self._refusal, self._told, self._stored = "", len(sitting.story), len(sitting.journal)
        return found

    def _view(self) -> State:
        seat, state = self.sitting.seat, self.sitting.state
        return seat.view if seat and seat.side == self._viewer else state.view(self._viewer)

    def _table(self, view: State) -> Pieces:
        """A view has blanks for what the viewer may not know, so any unit that is left face down is his to see."""
        own = [
            unit for unit in view.position.units() if unit.hidden and unit.counter.id in view.game.counters
        ]
        table = view.position.copy()
        for unit in own:
            table.put(replace(unit, hidden=False))
        for marker, space in (
            *turn_markers(table, view.moment.turn),
            *loss_markers(table, self.sitting.state),
        ):
            table.put(marker.moved(space))
        return table

    def _status(self) -> str:
        seat, who = self.sitting.seat, self._who
        if seat is None:
            return "over"
        if self._stands_in:
            return "deciding"
        if who is Who.COMPUTER:
            return "stuck" if self._is_stuck else "computer"
        if who is Who.AWAY:
            return "away"
        if not (self.people[1:] and _has_secrets(self.sitting.state, seat)):
            self._alone = ""
        elif self._alone != seat.side:
            self._viewer = ""
            return "curtain"
        self._viewer = seat.side
        return "deciding"

    def _prompt(self, status: str, seat: Seat | None) -> str:
        state = self.sitting.state
        if seat is None:
            return state.result or "The game is over."
        name = state.game.sides[seat.side].name
        if status == "curtain":
            return f"Only the {name} player should look now."
        if not seat.duty:
            return state.phase.name if name in state.phase.name else f"{state.phase.name}: {name}"
        what = seat.duty.what
        for piece in (each for each in state.position if each.hidden and each.is_unit):
            what = what.replace(piece.name, "a face-down piece")
        return f"{name}: {what}."

    def _stopping(self, seat: Seat, choosing: Choosing, offer: Offer) -> list[Group]:
        if self._stands_in or (seat.duty and not seat.may_stop):
            return []
        state, idle = self.sitting.state, choosing.idle
        owed = [
            each.what for each in state.owed() if each.side == seat.side and not (each.optional or each.verbs)
        ]
        if owed and not (
            choosing.has_focus or offer.odds or any(piece.hidden for piece in state.position.units())
        ):
            offer.hint = f"You have yet to {_short(owed[0])}. {offer.hint}"
        offer.hint = offer.hint or ("" if seat.duty or choosing.has_focus else state.phase.text)
        words = f"End {state.phase.name}" if state.to_act == seat.side else "Done"
        words += f" ({idle} not moved)" * bool(idle)
        return [] if choosing.aiming.is_declared else [Group("end", [Option(words, self._stop)])]

    def _waiting(self, status: str, seat: Seat | None) -> Offer:
        if seat and status == "curtain":
            name = self.sitting.state.game.sides[seat.side].name
            show = Option(f"I am the {name} player", lambda: setattr(self, "_alone", seat.side), main=True)
            return Offer(groups=[Group("", [show])])
        stand_in = Option("Make this choice for them", lambda: setattr(self, "_stands_in", True))
        if status == "stuck":
            return Offer("The computer can find no way on.", [Group("", [stand_in])])
        is_open = (
            seat and seat.duty and all(each.form not in (Form.DIAL, Form.REVEAL) for each in seat.offers)
        )
        if status == "away" and is_open and seat and not _has_secrets(self.sitting.state, seat):
            return Offer(groups=[Group("If you have agreed to, save an email", [stand_in])])
        return Offer()

    def _button(self, view: State, option: Option, number: int) -> dict[str, object]:
        return {
            "number": number,
            "words": option.words,
            "picture": _picture(view, option.piece) if option.piece else "",
            "ticked": option.ticked,
            "main": option.main,
        }


def _compact(group: Group) -> Group:
    """Options that differ in one word alone, such as the size of a bid, are shown by that word."""
    worded = [option.words.split() for option in group.options]
    if group.title or len(worded) < 4 or len({len(words) for words in worded}) > 1:
        return group
    varying = [at for at, column in enumerate(zip(*worded, strict=True)) if len(set(column)) > 1]
    if len(varying) != 1:
        return group
    (at,) = varying
    options = zip(group.options, worded, strict=True)
    title = " ".join([*worded[0][:at], "…", *worded[0][at + 1 :]])
    return Group(title, [each._replace(words=words[at].rstrip(","), piece=None) for each, words in options])


def _picture(view: State, piece: Piece) -> str:
    if piece.counter.kind in ("chit", "choice"):
        return ""
    if piece.id not in view.position or (piece.hidden and view[piece.id].counter is not piece.counter):
        return pictures.face_down(view.position.side(piece))
    return pictures.face(piece.counter, piece.back)


def _has_secrets(state: State, seat: Seat) -> bool:
    """Whether the other player must look away while this one decides."""
    if any(offer.form is Form.DIAL for offer in seat.offers):
        return True
    common = state.view("").position
    return any(p.hidden and p.counter.kind != "choice" and p.id not in common for p in seat.view.position)


def _short(what: str, most: int = 140) -> str:
    return (
        what
        if len(what) <= most
        else f"{what[:most].rpartition(', ')[0] or sentence(what[:most])} and others"
    )
