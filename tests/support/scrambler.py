"""Writes a game's actions down as untidy, honest players would leave them on the table. It knows no game."""

import random
from dataclasses import replace

from adjudicator.engine.actions import COMBAT, Form
from adjudicator.referee.overshoots import taken_in_passing
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from adjudicator.table.position import Position

SLIPS = (
    "nudge",
    "peek",
    "overshoot",
    "waypoint",
    "margin",
    "plain-dice",
    "undeclared",
    "roll-first",
    "chat",
    "forgotten-button",
    "early-button",
    "late-chore",
    "split-log",
)
CHATTER = (
    "Nice move.",
    "No support from me.",
    "I may attack 2017 next turn",
    "ok",
    "Your turn!",
    "pass the salt",
)


class Scrambler:
    def __init__(self, state, seed, slips=SLIPS, rate=0.08):
        self.random, self.slips, self.rate = random.Random(seed), set(slips), rate
        self.scenario = state.book.scenario.id
        self.table = Position(state.game, state.position, state.moment)
        self.logs = [(self.table.copy(), [], "")]
        self.chores = {}
        """Pieces that the rules have changed, as they should be, and how many more actions they may wait."""
        self.lag = 0
        self.unsaid = None
        """An attack that is not declared yet."""
        self.supported = None
        """The target of the last such attack that a button was pressed for."""

    def slips_on(self, name, times=1):
        return name in self.slips and self.random.random() < self.rate * times

    def plays(self):
        return [
            Play(f"{number}.vlog", self.scenario, opening, tuple(steps), whole=True, player=player)
            for number, (opening, steps, player) in enumerate(self.logs, 1)
        ]

    @property
    def where(self):
        """The log and step last written."""
        return f"{len(self.logs)}.vlog", len(self.logs[-1][1])

    def write(self, *events):
        steps = self.logs[-1][1]
        for event in events:
            self.table.apply(event)
        if events:
            steps.append(Step(len(steps) + 1, events))

    def hand_to(self, side):
        opening, steps, player = self.logs[-1]
        if side not in self.table.game.sides:
            return
        if not (player and steps):
            self.logs[-1] = opening, steps, side
        elif side != player or self.slips_on("split-log", 0.3):
            self.logs.append((self.table.copy(), [], side))

    def follow(self, turns):
        turns = list(turns)
        for turn, following in zip(turns, [*turns[1:], None], strict=True):
            self.do(turn, following)
        self.finish(turns[-1].after)
        return self

    def finish(self, state):
        self.catch_up(everything=True)
        self.press(state)

    def do(self, turn, following=None):
        before, action, after, side = turn
        if action.form is not Form.NONE:
            self.hand_to(side)
        self.catch_up(
            everything=after.moment != before.moment or not self.chores.keys().isdisjoint(action.pieces)
        )
        self.fidget(before, action)
        early = following and self.presses_early(turn, following)
        if early:
            self.press(following.after)
        # Tidy players do as the manual asks, and put a unit down in what it takes on its way.
        for place in taken_in_passing(before, after) if action.verb == "move" and not self.slips else ():
            self.write(ev.Moved(action.piece, place))
        self.show(before, action, after)
        changed = (
            after.position.pieces.keys() | before.position.pieces.keys()
            if after.position != before.position
            else ()
        )
        for id_ in sorted(
            id_ for id_ in changed if after.position.pieces.get(id_) != before.position.pieces.get(id_)
        ):
            self.chores[id_] = after.position.pieces.get(id_), 2 * self.slips_on("late-chore", 4)
        self.catch_up()
        if after.moment != before.moment:
            self.unsaid = None
            # A whole phase may go unmarked, but the button is pressed again before a turn is out.
            if before.moment.turn and self.lag < 2 and self.slips_on("forgotten-button", 2):
                self.lag += 1
            else:
                self.press(after)

    def presses_early(self, turn, following):
        hands_over = following.after.moment != turn.after.moment == turn.before.moment == self.table.moment
        is_others = following.after.side not in (turn.side, "") and turn.action.form in (Form.DRAG, Form.FLIP)
        return hands_over and is_others and turn.before.moment.turn and self.slips_on("early-button", 3)

    def press(self, state):
        order, self.lag = self.table.game.sequence.order, 0
        while order(self.table.moment) < order(state.moment):
            self.write(ev.Phased(state.book.after(self.table.moment)))

    def catch_up(self, everything=False):
        for id_, (piece, wait) in list(self.chores.items()):
            if wait and not everything:
                self.chores[id_] = piece, wait - 1
            else:
                del self.chores[id_]
                shown = self.table.pieces.get(id_)
                if not (piece and shown and shown.place is None and self.table.is_dead(piece)):
                    self.write(*ev.changes(shown, piece))

    def fidget(self, state, action):
        if self.slips_on("chat"):
            self.write(ev.Said(self.random.choice(CHATTER)))
        if not (self.slips_on("nudge", 0.5) or self.slips_on("peek", 0.2)):
            return
        units = [unit for unit in self.table.units() if unit.place.hex and unit.id not in self.chores]
        if units and state.moment.turn:
            unit = self.random.choice(units)
            if "peek" in self.slips and unit.counter.back and self.random.random() < 0.3:
                self.write(ev.Flipped(unit.id, not unit.back))
                self.write(ev.Flipped(unit.id, unit.back))
            elif "nudge" in self.slips and (aside := self.beside(state, unit, unit.place)):
                self.write(ev.Moved(unit.id, aside))
                self.write(ev.Moved(unit.id, unit.place))

    def beside(self, state, unit, place):
        """A hex next to this one where the unit would take nothing."""
        hexes = [near for near in state.world.neighbours(place) if near.hex and near != unit.place]
        harmless = [
            near for near in hexes if not any(rule.would_take(state, unit, near) for rule in state.book.rules)
        ]
        return self.random.choice(harmless) if harmless else None

    def show(self, state, action, after):
        id_, place = action.piece, action.place
        match action.form:
            case Form.DRAG:
                self.drag(state, state[id_], place, after)
            case Form.AIM if action.verb == "attack" and (
                self.slips_on("undeclared") or self.slips_on("roll-first")
            ):
                self.unsaid = ev.Attacked(place, action.pieces) if place not in self.table.attacks else None
                if not self.unsaid:
                    self.write(ev.Attacked(place, action.pieces))
            case Form.AIM:
                self.unsaid = None
                self.write(ev.Attacked(place, action.pieces))
            case Form.CANCEL:
                # With no move to follow, a table or support stands unless its attack is seen to be called off.
                is_built_on = state[CHOSEN_TABLE] or self.supported == place
                if self.unsaid and is_built_on and "combat" in state.phase.does:
                    self.write(self.unsaid)
                self.unsaid = None
                self.write(*[ev.Cancelled(place)] * (place in self.table.attacks))
            case Form.PRESS:
                self.supported = self.unsaid and self.unsaid.target
                self.write(ev.Declared(action.option, id_, action.amount))
            case Form.ROLL:
                self.roll(state, action)
            case Form.DIAL:
                self.write(
                    ev.Chose(id_, action.option), *[ev.Hidden(id_, True)] * (not self.table[id_].hidden)
                )
            case Form.NONE:
                pass
            case _:
                after = state.draft()
                after.handle(action)
                self.write(*ev.changes(self.table.pieces.get(id_), after.position.pieces.get(id_)))

    def drag(self, state, unit, place, after):
        route = next((passage.route for passage in after.passages), ())
        if (
            unit.is_unit
            and place.hex
            and self.slips_on("overshoot")
            and (aside := self.beside(state, unit, place))
        ):
            self.write(ev.Moved(unit.id, aside))
        elif unit.on_map and len(route) > 2 and self.slips_on("waypoint"):
            stop = self.random.choice(route[1:-1])
            # A stop could bind the move to a way that takes something, where the straight drag does not.
            if not any(rule.would_take(state, unit, on) for on in route[1:-1] for rule in state.book.rules):
                self.write(ev.Moved(unit.id, stop))
        swept = (
            unit.is_unit
            and unit.on_map
            and state.position.role(place) == "dead"
            and self.slips_on("margin", 3)
        )
        self.write(ev.Moved(unit.id, None if swept else place))

    def roll(self, state, action):
        roll = ev.Rolled(action.dice, action.option, action.piece if self.is_on_a_piece(action) else "")
        unsaid = self.unsaid if action.option == COMBAT else None
        if unsaid or self.slips_on("plain-dice", 2):
            roll = replace(roll, purpose="", piece="")
        if unsaid and "undeclared" in self.slips and self.random.random() < 0.5:
            names = " and ".join(state[id_].name for id_ in unsaid.attackers)
            self.write(ev.Said(f"Attacking {unsaid.target.id} with {names}"))
            self.write(roll)
        else:
            self.write(roll)
            self.write(*[unsaid] if unsaid else [])
        if action.option == COMBAT:
            self.unsaid = None

    def is_on_a_piece(self, action):
        button = self.table.game.actions.get(action.option)
        return not button or bool(button.on)
