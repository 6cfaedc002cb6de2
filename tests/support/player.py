"""Does at VASSAL's table what an event says, the way that the module means it to be done."""

import random
import shutil
from dataclasses import replace
from itertools import groupby

from adjudicator.engine.rulebook import following
from adjudicator.logs.writer import log_bytes
from adjudicator.referee.joining import Logs
from adjudicator.table import events as ev
from adjudicator.table.position import starting_position
from builder.art.pictures import Pictures
from builder.conventions import names
from builder.engine.session import EngineError
from builder.module import controls
from builder.module.assembly import set_up_file
from builder.module.moves import cups
from builder.module.pieces import Designer
from vassal_io.write.text import label


def _sides_of(plays):
    """Whose each log is, as the referee would tell from the orders."""
    return {seen.log: line.sides[seen.sitting] for line in Logs(plays).timelines for seen in line.events}


class Player:
    def __init__(self, game, engine, folder):
        self.game, self.engine, self.folder = game, engine, folder
        self.ask = engine.ask
        self.designer = Designer(game, Pictures(game))
        self.ids = {}
        """The engine's id for each piece."""
        self.position = self.scenario = self.side = self.log = None
        self._choosers = {}
        self._random = random.Random(1)

    def perform(self, plays, logs, untidy=False):
        self.start(plays[0])
        sides = _sides_of(plays)
        for index, (play, log) in enumerate(zip(plays, logs, strict=True)):
            if index:
                self.open(logs[index - 1])
            self.sit(sides.get(index) or self.side)
            self.begin_log()
            for step in play.steps:
                try:
                    if untidy:
                        self._slip(step.events)
                    self.do(*step.events)
                except EngineError as error:
                    raise EngineError(f"{play.name}, line {step.number}: {error}") from None
            self.end_log(log)

    def start(self, play):
        """From the module's own set-up if the play starts there, and else from a save."""
        self.scenario, self.position = play.scenario, play.opening.copy()
        fresh = starting_position(self.game, play.scenario)
        if (fresh.pieces, fresh.moment) == (self.position.pieces, self.position.moment):
            self.ask("set-up", set_up_file(play.scenario))
        else:
            save = self.folder / "opening.vsav"
            save.write_bytes(log_bytes(replace(play, steps=())))
            self.ask("open", save)
        self.find_pieces()
        self.sit(next(iter(self.game.sides)))

    def find_pieces(self):
        self.ids |= {name: id_ for id_, name, *_ in self.ask("pieces", names.PIECE) if name}

    def open(self, log):
        """Opens a log and steps to its end. Returns the number of steps."""
        self.ask("open", log.resolve())
        return int(self.ask("step")[0][0])

    def sit(self, side, name=""):
        self.side, self.name = side, name
        self.ask("sit", name or f"{self.game.sides[side].name} player", self.game.sides[side].name)

    def begin_log(self):
        self.log = self.folder / "recording.vlog"
        self.ask("begin-log", self.log)

    def end_log(self, file):
        self.ask("end-log")
        shutil.move(self.log, file)
        self.log = None

    def chat(self):
        return [line for (text,) in self.ask("chat") if (line := text.strip("* \u00a0"))]

    def where(self):
        """The engine's own word on each piece: its name, window and location."""
        return {
            id_: (name, window, place)
            for id_, _, name, window, _, _, place in self.ask("pieces", names.PIECE)
        }

    def undo(self):
        self.ask("undo")

    def menu(self, entry, *pieces):
        self.ask("menu", entry, *(self.ids[piece] for piece in pieces))

    def drag(self, pieces, place, aside=0):
        window, x, y = self._spot(pieces[0], self.position[pieces[0]].counter.id, place)
        self.ask("drag", window, x + aside, y + aside, *(self.ids[piece] for piece in pieces))

    def nudge(self, piece):
        self.drag([piece], self.position[piece].place, aside=9)

    def do(self, *events):
        """Like events are done at once, to several selected pieces."""
        spots = {row[0]: tuple(row[3:6]) for row in self.ask("pieces", names.PIECE)} if events[1:] else {}
        for _, lot in groupby(events, lambda event: self._lot(event, spots)):
            lot = [event for event in lot if not self._is_so(event)]
            if lot:
                if (name := ev.signer(lot[0])) and name != self.name:
                    self.sit(self.side, name)
                self._do(lot[0], [getattr(event, "piece", "") for event in lot])
                self.ask("settled")
            for event in lot:
                self.position.apply(event)

    def _lot(self, event, spots):
        match event:
            case ev.Moved(piece, to) if self._is_eliminated(piece, to):
                return "eliminate"
            case ev.Moved(piece, to) if not any(
                p and p.kind == "cup" for p in (to, self.position[piece].place)
            ):
                return to, spots.get(self.ids[piece])
            case ev.Flipped():
                return "flip"
            case ev.Marked(_, mark):
                return "mark", mark
        return object()

    def _is_so(self, event):
        match event:
            case ev.Hidden(piece, hidden):
                return self.position[piece].hidden == hidden
            case ev.Marked(piece, mark, on):
                return (mark in self.position[piece].marks) == on
            case ev.Correcting(on):
                return self.position.correcting == on
        return False

    def _is_eliminated(self, piece, to):
        side = self.position.side(self.position[piece])
        fights = self.position[piece].counter.kind in ("unit", "support")
        return bool(side) and fights and to == self.game.world.box("dead", side)

    def _do(self, event, pieces):
        match event:
            case ev.Moved(piece, to):
                self._move(pieces, to)
            case ev.Flipped():
                self.menu(controls.FLIP.text, *pieces)
            case ev.Marked(_, mark):
                self.menu(self.designer.controls.marks[mark].text, *pieces)
            case ev.Added(piece, counter, to, back):
                self.ids[piece] = self.ask(
                    "take", *self._spot(piece, counter, to), self.designer.gpids[counter]
                )[0][0]
                if back:
                    self.menu(controls.FLIP.text, piece)
            case ev.Removed(piece):
                self.menu(controls.REMOVE.text, piece)
            case ev.Hidden(piece):
                self._choosers[piece] = self.side
                self.menu(controls.TURN_OVER.text, piece)
            case ev.Chose(piece, option):
                self._choose(piece, option)
            case ev.Attacked(target, attackers):
                self._attack(target, attackers)
            case ev.Cancelled(target):
                self.menu(controls.CANCEL.text, self.position.attacks[target][0])
            case ev.Rolled():
                self._roll(event)
            case ev.Declared(action, piece, amount):
                if amount is not None:
                    self.ask("will-type", amount)
                self._act(action, piece)
            case ev.Phased(moment):
                self._turn_to(moment)
            case ev.Correcting(on):
                self.ask("button", controls.CORRECT if on else controls.END_CORRECTION)
            case ev.Said(text):
                self.ask("say", text)

    def _spot(self, piece, counter, place):
        turn = len(self.position.at(place)) if place else None
        return self.designer.table.spot(place, self.scenario, piece, counter, turn)

    def _move(self, pieces, to):
        piece = self.position[pieces[0]]
        lines = [
            p for s in self.game.scenarios.values() for p in s.placements if p.counter == piece.counter.id
        ]
        if self._is_eliminated(piece.id, to):
            self.menu(controls.ELIMINATE.text, *pieces)
        elif to in cups(self.game, lines):
            self.menu(f"{controls.RETURN.text} {self.game.world.title(to)}", piece.id)
        else:
            self.drag(pieces, to)
        if to and to.kind == "cup" and piece.counter.kind == "chit":
            self.position.apply(ev.Hidden(piece.id, True))

    def _choose(self, piece, option):
        # Only whoever hid a choice can change it.
        mine, owner = self.side, self._choosers.get(piece, self.side)
        other = self.position[piece].hidden and owner != mine
        if other:
            self.sit(owner)
        self.menu(label(option), piece)
        self._choosers[piece] = self.side
        self.position.apply(ev.Hidden(piece, True))
        if other:
            self.sit(mine)

    def _attack(self, target, named):
        """Pieces are added to what is declared. Enemy units next to the attackers stand for more hexes."""
        position, world = self.position, self.game.world
        declared = position.attacks.get(target, ())
        if not set(declared) <= set(named):
            self.menu(controls.CANCEL.text, declared[0])
            declared = ()
        holders = {position.side(unit) for unit in position.units_at(target) if unit.id not in named}
        own = [position[id_].place for id_ in named if position.side(position[id_]) not in holders]
        new = [position[id_] for id_ in named if id_ not in declared]
        several = self.game.rules.combat and self.game.rules.combat.several_hexes != "no"
        attacked = [
            piece.id
            for piece in new
            if several and position.side(piece) in holders and set(own) & set(world.neighbours(piece.place))
        ]
        if picked := [piece.id for piece in new if piece.id not in attacked]:
            self.menu(controls.ATTACK.text, *picked)
        defenders = [piece.id for piece in position.units_at(target) if piece.id not in named] + attacked
        if defenders:
            self.menu(controls.TARGET.text, *defenders)
        else:
            self.ask("take", *self._spot("", "", target), self.designer.gpids[""])

    def _roll(self, roll):
        if roll.outside:
            self.ask("will-type", " ".join(map(str, roll.dice)))
            self.ask("button", controls.OUTSIDE)
        else:
            self.ask("luck", *(die - self.game.die.lowest for die in roll.dice))
        if roll.purpose == ev.COMBAT:
            self.menu(controls.RESOLVE.text, roll.piece)
        elif roll.purpose:
            self._act(roll.purpose, roll.piece)
        else:
            self.ask("button", controls.dice_button(self.game, len(roll.dice)).text)

    def _act(self, id_, piece):
        action = self.game.actions[id_]
        if action.on and not piece:
            raise EngineError(f"'{action.name}' is on a piece's menu: say `on PIECE`")
        if action.on:
            self.menu(label(action.name), piece)
        else:
            self.ask("button", label(action.name))

    def _turn_to(self, moment):
        """Through every phase between, as a player would."""
        sequence, now = self.game.sequence, self.position.moment
        while sequence.order(now) < sequence.order(moment):
            self.ask("button", controls.NEXT_PHASE.text)
            now = following(self.game, self.game.scenarios[self.scenario], now)
        while sequence.order(moment) < sequence.order(now):
            self.ask("back")
            moment = sequence.after(moment)

    def _slip(self, events):
        if not events or not isinstance(events[0], ev.Moved) or not self.position[events[0].piece].on_map:
            return
        piece, slip = self.position[events[0].piece], self._random.randrange(5)
        around = self.game.world.neighbours(piece.place)
        if slip == 0:
            self.nudge(piece.id)
        elif slip == 1 and around:
            self.drag([piece.id], self._random.choice(around))
            self.undo()
        elif slip == 2 and piece.counter.back:
            self.menu(controls.FLIP.text, piece.id)
            self.undo()
