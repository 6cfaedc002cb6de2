"""The game as the rules have it, beside the table as the players have left it.

Players tidy up late, so the two may differ for a while. Rules are worked on `truth`; a difference that
a rule caused is a chore, and any other is a fault.
"""

from collections.abc import Iterable
from dataclasses import replace

from adjudicator.games.red_dragon_falling.land import Land
from adjudicator.games.red_dragon_falling.state import (
    REBEL,
    SIDES,
    Accounts,
    Chit,
    Chore,
    Dial,
    Entry,
    Order,
    Postponed,
    Procedure,
    Purse,
    Roll,
    Stamp,
    Unrolled,
)
from adjudicator.referee.findings import Finding, When
from adjudicator.referee.referee import Referee
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece, Position
from wargame.places import Place
from wargame.sequence import Moment

DAM = "three-gorges"
ACTIONS, ADMINISTRATION = "actions", "administration"
BEHIND = "That is right if the display is behind, which a later log cannot show."
EXCUSED_FOR = 5
"""Actions: long enough for both sides to have tidied up."""


class War:
    def __init__(self, referee: Referee) -> None:
        table = referee.position
        self.referee = referee
        self.game = referee.game
        self.world = referee.game.world
        self.truth = table.copy()
        for line in referee.scenario.placements:
            if line.piece not in table.pieces:
                self.truth.put(Piece(line.piece, self.game.counters[line.counter]))
        self.land = Land(referee.game)
        self.now = Stamp(0, referee.now.log, 0)
        self.turn, self.phase = table.moment
        self.display = table.moment
        """The phase display or the turn marker, whichever is further on."""
        self.turn_sure = referee.known
        """False in a later log until the display shows a new turn: its button may have been forgotten."""
        self.order = Order()
        self.action: Procedure | None = None
        self.postponed: dict[str, Postponed] = {}
        """By the attacking side."""
        self.latest = self.now
        """The step of the action being judged, which may be a while ago."""
        self.last_move: Procedure | None = None
        """Until another action begins."""
        self.actions = 0
        self.purses = {side: Purse() for side in SIDES}
        self.ledger: list[Entry] = []
        self.chits: list[Chit] = []
        self.accounts: Accounts | None = None
        self.chores: dict[str, Chore] = {}
        self.touched: dict[str, Stamp] = {}
        """When each piece was last handled, since the table was last compared with the truth."""
        self.excused: dict[str, int] = {}
        """Pieces whose fate is taken from the table, until so many actions have begun."""
        self.unsure_until = 0
        """Before so many actions, the table may be catching up with a log that was not given."""
        self.unproven: set[str] = set()
        """Units that have not moved or fought in these logs, and may have been lost in one that was not given."""
        self.overrun: set[str] = set()
        """Those of them that a force has moved onto, as if they were gone."""
        self.unrolled: dict[str, Unrolled] = {}
        """By the moving side."""
        self.homes = {
            line.piece: self.world.places[line.where]
            for line in referee.scenario.placements
            if self.is_a("garrison", self.truth[line.piece])
        }
        self.askew: set[str] = set()
        """Garrisons that have been remarked on for lying beside their cities."""
        self.came_back: set[str] = set()
        """Units that have been put in play from off the map, since the table was last compared."""
        self.settled = self.now
        """Plain dice from before this are not for the next move."""
        self.loose: list[Roll] = []
        """Plain dice that nothing has claimed."""
        self.recycling: dict[str, int] = {}
        """Units that are owed a roll, and the turn when they fell."""
        self.recycle_rolls: dict[str, Roll] = {}
        self.dials = {side: Dial() for side in SIDES}
        self.draws: dict[str, Stamp] = {}
        self.monsoon = 0
        self.taiwan_in: bool | None = False
        """None if it may have joined in a log that was not given."""
        self.strikes = dict.fromkeys(SIDES, 0)
        self.last_target: tuple[Place | None, str, str] = (None, "", "")
        """The last attack or subversion that failed: its hex, the code for acting as if it had not, and why."""
        self.unmarked: list[Place] = []
        """Hexes hit by an atomic attack that have no marker yet."""
        self.dam_rolls = 0
        """Rolls for damage to the dam that are owed."""
        self.dam_allowed = -1
        """The action, if any, whose attack could not be judged but may be followed by a roll for the dam."""
        self.banks: dict[str, int] = {}
        """How many banks each side held cities on at its last assessment."""
        self.played_on = False

    # Rulings

    @property
    def result(self) -> str:
        return self.referee.result

    def say(
        self,
        verdict: Verdict,
        code: str,
        rule: str,
        message: str,
        *,
        at: Stamp | None = None,
        pieces: Iterable[Piece] = (),
        places: Iterable[Place | None] = (),
        route: Iterable[Place] = (),
        could_stop: Place | None = None,
        reconstructed: bool = False,
    ) -> None:
        if self.played_on:
            return  # Playing on after the end is one fault, whatever is done.
        at = at if at and at.log == self.now.log else self.now
        finding = Finding(
            verdict,
            code,
            message[0].upper() + message[1:],
            rule,
            tuple(pieces),
            tuple(place for place in places if place),
            tuple(route),
            could_stop,
            reconstructed,
        )
        self.referee.rule(finding, self.when(at))

    def when(self, at: Stamp) -> When:
        return When(at.log, at.step, Moment(self.turn, self.phase))

    def who(self, side: str) -> str:
        return f"the {self.game.sides[side].name}s"

    def stand_in(self, places: Iterable[Place | None] = (), pieces: Iterable[Piece] = ()) -> bool:
        return any(self.world.site(place).reconstructed for place in places if place) or any(
            piece.counter.reconstructed for piece in pieces
        )

    def monsoon_doubt(self) -> str:
        """Why a later log cannot show whether the monsoon is blowing; empty if it can."""
        if not (self.monsoon or self.referee.known):
            return "The monsoon's turn is not in these logs."
        if not self.turn_sure and self.monsoon >= self.turn:
            return f"The monsoon is in turn {self.monsoon}, and a later log's display may be behind."
        return ""

    # The truth

    def side(self, piece: Piece) -> str:
        return self.truth.side(piece)

    def is_a(self, selector: str, piece: Piece) -> bool:
        return self.truth.picks(selector, piece)

    def units_at(self, place: Place | None) -> list[Piece]:
        units = self.truth.units_at(place) if place and place.hex else []
        if ghosts := self.overrun & self.unproven:
            live = [unit for unit in units if unit.id not in ghosts]
            if live and len({self.side(unit) for unit in units}) > 1:
                return live + [unit for unit in units if unit not in live and self.is_a("static", unit)]
        return units

    def holder(self, place: Place | None) -> str:
        return next((self.side(unit) for unit in self.units_at(place)), "")

    def garrison(self, place: Place | None) -> Piece | None:
        return next((unit for unit in self.units_at(place) if self.is_a("static", unit)), None)

    def owner(self, city: Place | None) -> str:
        garrison = self.garrison(city)
        return self.side(garrison) if garrison and city in self.land.cities else ""

    def cities(self, side: str) -> list[Place]:
        return [city for city in self.land.cities if self.owner(city) == side]

    def capital(self, side: str) -> Place | None:
        marker = self.truth[f"{side}-capital"]
        return marker.place if marker.on_map else None

    def air_box(self, side: str) -> Place:
        return self.world.places[f"{side}-air"]

    def is_boxed(self, corps: Piece) -> bool:
        return any(corps.place == self.air_box(side) for side in SIDES)

    def air(self, side: str) -> list[Piece]:
        return [piece for piece in self.truth.at(self.air_box(side)) if self.is_a("air", piece)]

    def space(self, place: Place | None, track: str) -> int | None:
        """The number on a track's space."""
        if place and place.kind == "space" and place.id.partition(".")[0] == track:
            return int(self.world.site(place).name)
        return None

    def turned(self, piece: Piece, side: str) -> Piece:
        """A two-sided counter showing a side's colours. An air corps goes to that side's box."""
        piece = replace(piece, back=side == REBEL)
        return replace(piece, place=self.air_box(side)) if self.is_a("air", piece) else piece

    def eliminated(self, piece: Piece) -> Piece:
        return replace(piece, place=self.world.box("dead", self.side(piece)))

    # The table

    @property
    def table(self) -> Position:
        return self.referee.position

    def shown(self, piece: str) -> Piece:
        """A piece as the table has it. One that was deleted is nowhere, and a nudged garrison is at home."""
        if self.is_nudged(piece):
            return self.table[piece].moved(self.homes[piece])
        return self.table.pieces.get(piece) or replace(self.truth[piece], place=None)

    def is_nudged(self, piece: str) -> bool:
        """Whether it is a garrison that lies next to its city."""
        home = self.homes.get(piece)
        shown = self.table.pieces.get(piece)
        return bool(home and shown and shown.place in self.world.neighbours(home))

    def is_out(self, piece: Piece) -> bool:
        """Neither in play nor waiting on the Turn track."""
        boxed = self.is_a("air", piece) and self.is_boxed(piece)
        return not (piece.on_map or boxed or self.space(piece.place, "turn"))

    def agrees(self, piece: str) -> bool:
        """Whether the table shows a piece as the rules have it, give or take what does not matter."""
        real, shown = self.truth[piece], self.shown(piece)
        if due := self.space(real.place, "turn"):
            at = self.space(shown.place, "turn") or 0
            turn = max(self.turn, self.display.turn)
            return at == due or (due <= turn and 0 < at <= turn + 1)
        if self.is_out(real):
            return self.is_out(shown)
        if self.is_a("air", real):
            in_play = not self.is_out(shown) and not self.space(shown.place, "turn")
            return in_play and (shown.place == real.place or shown.back == real.back)
        return (real.place, real.back) == (shown.place, shown.back)

    def adopt(self, piece: str) -> None:
        """Carry on from the table."""
        shown = self.shown(piece)
        if self.is_a("air", shown) and not self.is_out(shown) and not self.space(shown.place, "turn"):
            boxed = (side for side in SIDES if shown.place == self.air_box(side))
            shown = self.turned(shown, next(boxed, self.side(shown)))
        if shown != self.truth.pieces.get(piece):
            self.unproven.discard(piece)
        self.truth.put(shown)
        self.recycling.pop(piece, None)
        self.chores.pop(piece, None)

    def ask_back(self, piece: Piece, code: str, rule: str, at: Stamp) -> None:
        """A counter has been put where it may not stay. The referee goes on as if it had not left."""

        def done() -> bool:
            return self.agrees(piece.id) or not self.shown(piece.id).on_map

        task = f"put {piece.name} back in {self.land.name(piece.place)}"
        self.owe(piece.id, Chore(self.side(piece), code, rule, task, done, lambda: None, (piece.id,)))
        self.chores[piece.id].since = at

    def excuse(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self.excused[piece.id] = self.actions + EXCUSED_FOR

    def owe(self, key: str, chore: Chore) -> None:
        self.chores[key] = replace(chore, turn=self.turn, cause=self.actions, since=self.latest)

    def expect(self, piece: Piece, side: str, code: str, rule: str, task: str) -> None:
        """The rules change a piece; a side must make the table show it."""

        def done() -> bool:
            return piece.id not in self.recycling and self.agrees(piece.id)

        def give_up() -> None:
            self.adopt(piece.id)
            self.excuse([piece])

        self.truth.put(piece)
        self.unproven.discard(piece.id)
        self.owe(piece.id, Chore(side, code, rule, task, done, give_up, (piece.id,)))
