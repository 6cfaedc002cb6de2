"""3.0 Set-up. It is judged whole when play begins, since counters are drawn, flipped and placed in any order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import (
    Cause,
    Finding,
    Owed,
    ids,
    illegal,
    legal,
    names,
    note,
    places_of,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.forces import (
    Forces,
    air_box,
    capital,
    cities,
    is_a,
    is_in_play,
    marker_at,
    side_of,
    units_at,
)
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.land import MONSOON, land, named
from adjudicator.games.red_dragon_falling.ledger import MOST_MHP, marker
from adjudicator.games.red_dragon_falling.spare_dice import SPARE_DICE
from adjudicator.games.red_dragon_falling.terms import (
    ACTIONS,
    COMMUNIST,
    DAM,
    REBEL,
    SIDES,
    enemy,
    space,
    who,
)
from adjudicator.games.red_dragon_falling.unknowns import take_as_shown
from wargame import select
from wargame.scenarios import Placement
from wargame.sequence import Moment

CUPS = {"garrison-cup": (REBEL, "3.2"), "unit-cup": (COMMUNIST, "3.3")}
"""Who draws first from each."""

SETTING_UP = Fact[bool](False)
"""It outlasts its phase if the button is pressed before it is right."""
DRAWS = Fact[tuple[str, ...]](())
MONSOON_ROLL = Fact[int](0)


def _drawer(first: str, number: int) -> str:
    return enemy(first) if number % 2 else first


def _wrong(code: str, rule: str, what: str, *pieces: Piece, stand_in: bool = False) -> Finding:
    return illegal(
        code,
        f"The set-up is not right: {what}.",
        rule=rule,
        pieces=pieces,
        places=places_of(pieces),
        reconstructed=stand_in,
        cause=Cause(pieces=ids(pieces)) if pieces else None,
    )


class Setup(DragonVerb):
    id = "set-up"
    forms = (Form.DRAG, Form.FLIP)
    faults = (
        "setup.missing",
        "setup.wrong-capital",
        "setup.wrong-draw",
        "setup.wrong-monsoon",
        "setup.wrong-place",
    )
    routine = in_setup = True

    def prepare(self) -> None:
        self.lines = {line.piece: line for line in self.book.scenario.placements}

    def join(self, state: State) -> None:
        state[MONSOON] = space(marker_at(state, "monsoon"), "turn") or 0
        if not state.moment.turn and self._is_long_over(state):
            if state.known:
                message = "The display shows the set-up, but play has begun in logs that were not given."
                state.say(unchecked("history.unknown", f"{message} Whatever depends on them is not checked."))
            state.turn_to(Moment(1, ACTIONS))
            state.known, state.joined = False, state.moment
        state[SETTING_UP] = not state.moment.turn

    def _is_long_over(self, state: State) -> bool:
        """Whether the set-up is done and has changed since: the phase button has never been pressed."""
        if self._cup(state) or not is_on_map(marker_at(state, "rebel-capital")):
            return False
        drawn = (line for line in self._present(state) if line.waits in CUPS and state[line.piece].is_unit)
        moved = any(not self._is_home(state, line) for line in drawn)
        return moved or any(marker(state, side) != MOST_MHP for side in SIDES)

    def _present(self, state: State) -> Iterator[Placement]:
        return (line for line in self.lines.values() if line.piece in state.position)

    def _is_home(self, state: State, line: Placement) -> bool:
        place = state[line.piece].place
        return bool(place and select.picks_place(state.world, line.where, place))

    def _cup(self, state: State) -> str:
        """The first that is not empty."""
        return next((cup for cup in CUPS if state.position.at(state.world.places[cup])), "")

    def is_complete(self, state: State) -> bool:
        landed = all(corps.on_map for corps in state.position.select("taiwanese"))
        seated = is_on_map(marker_at(state, "rebel-capital"))
        return bool(landed and seated and state[MONSOON] and not self._cup(state))

    # What is wrong with it.

    def flaws(self, state: State) -> list[Finding]:
        checks = self._places, self._draws, self._capitals, self._monsoon
        return state.remember("set-up flaws", lambda: [flaw for check in checks for flaw in check(state)])

    def _places(self, state: State) -> Iterator[Finding]:
        missing = []
        for line in self._present(state):
            piece = state[line.piece]
            if not is_a(state, "unit, air", piece) or self._is_home(state, line):
                continue
            if not is_in_play(state, piece):
                missing += [piece] if piece.id != DAM else []
            elif piece.is_unit:
                region, home = state.world.regions.get(line.where), state.world.places.get(line.where)
                what = f"{piece.name} is in {named(state, piece.place)}, and belongs in "
                what += region.name if region else named(state, home)
                yield _wrong("setup.wrong-place", "3.3", what, piece, stand_in=line.reconstructed)
        if any(piece.place and piece.place.kind == "cup" for piece in missing):
            yield _wrong(
                "setup.missing", "3.3", f"{len(missing)} of the counters must still be drawn or placed"
            )
        elif missing:
            yield _wrong("setup.missing", "3.3", f"{names(missing)} must still be placed", *missing)
        corps = [piece for piece in state.position.select("taiwanese") if piece.on_map]
        if len(places_of(corps)) < len(corps) or any(piece.back for piece in corps):
            what = "the Taiwanese corps start at full strength, in three different hexes"
            yield _wrong("setup.wrong-place", "3.2", what, *corps)

    def _draws(self, state: State) -> Iterator[Finding]:
        for cup, (first, rule) in CUPS.items():
            pieces = [state[line.piece] for line in self._present(state) if line.waits == cup]
            if not all(is_in_play(state, piece) for piece in pieces):
                continue
            name = state.world.title(state.world.places[cup]).lower()
            seen = [state[id_] for id_ in state[DRAWS] if self.lines[id_].waits == cup]
            skipped = len(pieces) - len(seen)
            wrong = [
                p for number, p in enumerate(seen, skipped) if side_of(state, p) != _drawer(first, number)
            ]
            share, due = sum(side_of(state, piece) == first for piece in pieces), (len(pieces) + 1) // 2
            if share != due:
                what = (
                    f"{who(first)} have {share} counters from the {name}, and alternate draws give them {due}"
                )
                what += f" (the first out of turn is {wrong[0].name})" if wrong else ""
                cause = Cause((Draw.id,), (wrong[0].id,)) if wrong else None
                yield replace(_wrong("setup.wrong-draw", rule, what, *wrong[:1]), cause=cause)
            elif wrong:
                # One side drawing its whole share and then the other is just as blind.
                runs = sum(side_of(state, one) != side_of(state, other) for one, other in pairwise(seen))
                message = f"The draws from the {name} did not alternate, though each side has its share."
                yield (note if runs <= 1 and not skipped else unchecked)(
                    "setup.draw-order", message, rule=rule
                )

    def _capitals(self, state: State) -> Iterator[Finding]:
        for side, rule, where in (
            (COMMUNIST, "3.1", "Beijing, which is theirs"),
            (REBEL, "3.7", "one of their cities"),
        ):
            id_ = f"{side}-capital"
            if id_ in state.position and not (capital(state, side) and self._is_home(state, self.lines[id_])):
                yield _wrong("setup.wrong-capital", rule, f"{who(side)}' capital goes in {where}", state[id_])

    def _monsoon(self, state: State) -> Iterator[Finding]:
        shown, markers = space(marker_at(state, "monsoon"), "turn"), state.position.select("monsoon")
        die = state[MONSOON_ROLL]
        rolled = [die] if die else [roll[0] for roll in state[SPARE_DICE] if len(roll) == 1]
        if (
            shown
            and not rolled
            and len(state[DRAWS]) < sum(line.waits in CUPS for line in self.lines.values())
        ):
            message = "The monsoon's roll is not in these logs, which begin in the middle of the set-up."
            yield unchecked("monsoon.unknown", message, rule="3.5")
        elif not rolled or state[MONSOON] == 0:
            yield _wrong(
                "setup.wrong-monsoon", "3.5", "the Rebels must roll for the monsoon's turn", *markers
            )
        elif shown and shown not in rolled:
            what = f"the monsoon marker is on turn {shown}, and the roll was {rolled[-1]}"
            yield _wrong("setup.wrong-monsoon", "3.5", what, *markers)

    # Its end.

    def close(self, state: State) -> None:
        if not state[SETTING_UP]:
            return
        flaws = self.flaws(state)
        for flaw in flaws:
            state.say(flaw)
            take_as_shown(state, (piece for piece in flaw.pieces if not piece.on_map))
        if not any(flaw.is_fault for flaw in flaws):
            state.say(self._summary(state))
        state[SETTING_UP], state[DRAWS], state[SPARE_DICE] = False, (), ()

    def _summary(self, state: State) -> Finding:
        counts = " and ".join(f"{who(side)} {len(cities(state, side))}" for side in SIDES)
        return legal("setup.legal", f"The set-up is complete. Cities: {counts}.", rule="3.0")

    def end_phase(self, state: State) -> None:
        if state[SETTING_UP] and (state.moment.turn or not any(flaw.is_fault for flaw in self.flaws(state))):
            self.close(state)

    def action_begins(self, state: State, side: str) -> None:
        self.close(state)

    def side_passes(self, state: State, side: str) -> None:
        self.close(state)

    def left_open(self, state: State) -> list[Finding]:
        if not (state[SETTING_UP] and state.moment.turn and self.is_complete(state)):
            return []
        flaws = self.flaws(state)
        return flaws if any(flaw.is_fault for flaw in flaws) else [*flaws, self._summary(state)]

    # The verb.

    def steps(self, state: State) -> Iterator[tuple[Owed, list[Action]]]:
        """In the rulebook's order."""
        places, last = state.world.places, state[DRAWS][-1:]
        for corps in (corps for corps in state.position.select("taiwanese") if not corps.on_map):
            free = (place for place in sorted(land(state).taiwan) if not units_at(state, place))
            yield (
                Owed(REBEL, f"set up {corps.name}", verbs=(self.id,)),
                [self.action(corps, place=p) for p in free],
            )
        for id_ in last:
            cup = self.lines[id_].waits
            side = self._next_drawer(state, cup, back=1)
            if state.position.side(state[id_]) != side:
                what = f"flip {state[id_].name}, if they drew it"
                yield Owed(side, what, verbs=(self.id,)), [self.action(state[id_], form=Form.FLIP)]
        if cup := self._cup(state):
            side, left = self._next_drawer(state, cup), state.position.at(places[cup])
            what = f"draw from the {state.world.title(places[cup]).lower()} ({len(left)} left)"
            homes = (places.get(self.lines[piece.id].where) or air_box(state, side) for piece in left)
            draws = [Action(Draw.id, Form.DRAG, (p.id,), home) for p, home in zip(left, homes, strict=True)]
            yield Owed(side, what, verbs=(Draw.id,), blind=True), draws
        if not state[MONSOON]:
            yield Owed(REBEL, "roll for the monsoon", verbs=(MonsoonRoll.id,)), []
        for piece in state.position.select("monsoon"):
            if state[MONSOON] and space(piece.place, "turn") != state[MONSOON]:
                owed = Owed(REBEL, f"put the Monsoon marker on turn {state[MONSOON]}", verbs=(self.id,))
                yield owed, [self.action(piece, place=places[f"turn.{state[MONSOON]}"])]
        if not capital(state, REBEL) and "rebel-capital" in state.position:
            seats = [self.action(state["rebel-capital"], place=city) for city in cities(state, REBEL)]
            yield Owed(REBEL, "put their capital in one of their cities", verbs=(self.id,)), seats

    def _next_drawer(self, state: State, cup: str, back: int = 0) -> str:
        left = len(state.position.at(state.world.places[cup]))
        return _drawer(CUPS[cup][0], sum(line.waits == cup for line in self.lines.values()) - left - back)

    @only_with(SETTING_UP)
    def owed(self, state: State) -> Iterator[Owed]:
        if not state[SETTING_UP]:
            return
        if steps := [owed for owed, _ in self.steps(state)]:
            yield from steps
            return
        for flaw in (flaw for flaw in self.flaws(state) if flaw.is_fault):
            yield Owed(
                "", f"finish the set-up: {flaw.message.partition(': ')[2].removesuffix('.')}", flaw.places
            )
        if not state.moment.turn:
            yield Owed(REBEL, "end the set-up", verbs=(END_PHASE,), optional=True)

    def offered(self, state: State, verb: str) -> list[Action]:
        step = next(self.steps(state), None) if state[SETTING_UP] else None
        return [action for action in step[1] if action.verb == verb] if step else []

    @only_with(SETTING_UP)
    def offers(self, state: State) -> list[Action]:
        return self.offered(state, self.id)

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        if not (state[SETTING_UP] and is_a(state, "unit, air, capital, monsoon", piece)):
            return False
        return not Draw.is_draw(piece, seen)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        line = self.lines.get(action.piece)
        if action.form is Form.DRAG and line and self._is_home(state, line) and self.is_complete(state):
            yield silent("The set-up is done.", unlikely=slips.LESS_COMMON)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        piece = state[action.piece]
        self.book[Forces].corrected(state, piece)
        self.corrected(state, piece)
        if piece.id in state[DRAWS] and piece.place and piece.place.kind == "cup":
            state[DRAWS] = tuple(id_ for id_ in state[DRAWS] if id_ != piece.id)
            message = f"{piece.name} is put back in the cup after it was drawn."
            state.say(note("setup.redrawn", message, rule="3.3", pieces=(piece,)))

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.id == "monsoon":
            state[MONSOON] = space(piece.place, "turn") or state[MONSOON]

    def words(self, state: State, action: Action) -> str:
        name = state[action.piece].name
        return f"flip {name}" if action.form is Form.FLIP else f"put {name} in {named(state, action.place)}"


class Draw(DragonVerb):
    id = "draw"
    forms = (Form.DRAG,)
    kinds = ("unit", "support")
    routine = in_setup = True

    @staticmethod
    def is_draw(piece: Piece, seen: Action) -> bool:
        return seen.form is Form.DRAG and bool(piece.place and piece.place.id in CUPS)

    @only_with(SETTING_UP)
    def offers(self, state: State) -> list[Action]:
        return self.book[Setup].offered(state, self.id)

    def fits(self, state: State, seen: Action) -> bool:
        line = self.book[Setup].lines.get(seen.piece)
        return (
            state[SETTING_UP] and bool(line and line.waits in CUPS) and self.is_draw(state[seen.piece], seen)
        )

    def perform(self, state: State, action: Action) -> None:
        self.book[Setup].perform(state, action)
        state[DRAWS] = (*(id_ for id_ in state[DRAWS] if id_ != action.piece), action.piece)


class MonsoonRoll(DragonVerb):
    id = "monsoon-roll"
    forms = (Form.ROLL,)
    buttons = ("monsoon",)

    @only_with(SETTING_UP)
    def offers(self, state: State) -> list[Action]:
        return (
            [self.action(*state.position.select("monsoon"))]
            if state[SETTING_UP] and not state[MONSOON]
            else []
        )

    def readings(self, state: State, seen: Action) -> list[Action]:
        return [seen] if seen.option else []

    def perform(self, state: State, action: Action) -> None:
        if fixed := state[MONSOON_ROLL] or (not state[SETTING_UP] and state[MONSOON]):
            message = f"The monsoon is already fixed for turn {fixed}; the second roll does not count."
            state.say(note("monsoon.rolled-twice", message, rule="3.5"))
        else:
            state[MONSOON] = state[MONSOON_ROLL] = min(action.total, self.book.last_turn)
            state.say(legal("monsoon.rolled", f"The monsoon will blow in turn {action.total}.", rule="3.5"))
