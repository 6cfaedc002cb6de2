"""Logs in the shapes that the engine writes, for cases too many to record there."""

from support.made_modules import IDENTITY, centre
from vassal_io.sequence import join
from vassal_io.write import commands, traits
from vassal_io.write.files import game_bytes

MAP = "Main"
PASSWORDS = {"Ann": "hunter-one", "Bob": "hunter-two"}
FLIP = traits.Trait(
    "emb2;Flip;128;A;;128;;;128;;;;1;false;0;0;back.png;;true;Flip;;;false;;1;1;false;70,130;;", "-1"
)
INVISIBLE = traits.Trait("hide;72,130;Hide", "null")
MASK = traits.Trait("obs;77,130;back.png;Mask;I;?;player:;Peek", "null;")


class Table:
    """Pieces by name, each in a hex of `made_modules.centre` or at a map and pixel. Its methods make steps."""

    def __init__(self, places, player="Ann"):
        self.spots = {name: self._spot(place) for name, place in places.items()}
        self.flipped, self.masked, self.invisible = set(), set(), set()
        self.player, self.turn = player, (1, 0)
        self.begin()

    def begin(self, player=None):
        """Start a log here."""
        self.player = player or self.player
        self.opening = [
            *(self._add(name) for name in self.spots),
            *(join(["PLAYER", password, name, "Red"], "\t") for name, password in PASSWORDS.items()),
            commands.choose_board(MAP, "Field"),
            commands.set_turn(*self.turn, [True]),
        ]
        self.steps, self._inverses = [], []
        return self

    def text(self):
        return commands.saved_game(self.opening, self.steps)

    def write(self, path, identity=IDENTITY):
        path.write_bytes(game_bytes(identity, self.text()))
        return path

    def move(self, name, place):
        origin, to = self.spots[name], self._spot(place)
        self.spots[name] = to
        there, back = (
            "M/" + join([f"id-{name}", *one, "null", *other, "null", PASSWORDS[self.player]], "/")
            for one, other in ((to, origin), (origin, to))
        )
        return self._step([there], [back], lambda: self.spots.update({name: origin}))

    def flip(self, name):
        return self._toggle(name, self.flipped)

    def mask(self, name):
        return self._toggle(name, self.masked)

    def hide(self, name):
        return self._toggle(name, self.invisible)

    def add(self, name, place):
        self.spots[name] = self._spot(place)
        return self._step([self._add(name)], [f"-/id-{name}"], lambda: self.spots.pop(name))

    def delete(self, name):
        again, spot = self._add(name), self.spots.pop(name)
        return self._step([f"-/id-{name}"], [again], lambda: self.spots.update({name: spot}))

    def roll(self, result, button="1d6"):
        report = f"*** {button} = {result} *** &lt;{self.player}&gt;"
        done, undone = (
            f"MutableProperty\t{button}_result\t{a}\t{b}\tModule" for a, b in ((1, result), (result, 1))
        )
        return self._step([f"CHAT{report}", done], [undone, f"CHAT* UNDO: {report}"])

    def say(self, text):
        return self.report(f"&lt;{self.player}&gt; - {text}")

    def report(self, text):
        return self._step([f"CHAT{text}"], [f"CHAT* UNDO: {text}"])

    def phase(self, turn, phase):
        before, self.turn = self.turn, (turn, phase)
        done, undone = (commands.set_turn(*moment, [True]) for moment in (self.turn, before))
        return self._step([done], [undone], lambda: setattr(self, "turn", before))

    def undo(self):
        inverse, restore = self._inverses.pop()
        restore()
        self.steps.append(["UNDO\ttrue", *inverse, "UNDO\tfalse"])
        return self

    def _step(self, step, inverse, restore=lambda: None):
        self.steps.append(step)
        self._inverses.append((inverse, restore))
        return self

    def _toggle(self, name, members):
        before = self._state(name)
        members ^= {name}
        done, undone = (
            commands.change(f"id-{name}", *pair)
            for pair in ((self._state(name), before), (before, self._state(name)))
        )
        return self._step([done], [undone], lambda: members.symmetric_difference_update({name}))

    def _add(self, name):
        type_ = traits.nest(
            [INVISIBLE.type, MASK.type, FLIP.type, traits.basic("", name.partition("#")[0]).type]
        )
        return commands.add(f"id-{name}", type_, self._state(name))

    def _state(self, name):
        owner = PASSWORDS[self.player]
        mask = f"{owner};false|1|{owner}" if name in self.masked else MASK.state
        hide = owner if name in self.invisible else INVISIBLE.state
        return traits.nest(
            [hide, mask, "1" if name in self.flipped else "-1", join([*self.spots[name], ""], ";")]
        )

    @staticmethod
    def _spot(place):
        return (MAP, *centre(place)) if isinstance(place, str) else place
