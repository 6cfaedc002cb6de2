"""A play as a log that VASSAL replays, or a position as a save."""

from collections.abc import Iterator, Mapping, Sequence

from adjudicator.logs.carried import Carried
from adjudicator.logs.reader import dice_buttons
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import Position
from builder.conventions import names
from builder.module import saves
from builder.module.designs import Designs
from vassal_io.position import Position as ModulePosition
from vassal_io.write import commands
from vassal_io.write.commands import Spot
from vassal_io.write.files import game_bytes
from vassal_io.write.text import INDENT, label
from wargame.errors import InputError
from wargame.places import Place

SPEAKER = "Orders"
FROM_ORDERS = "from orders, not rolled"


def log_bytes(
    play: Play,
    remarks: Mapping[int, Sequence[str]] = {},
    dice: str = FROM_ORDERS,
    designs: Designs | None = None,
    after: ModulePosition | None = None,
    speaker: str = SPEAKER,
) -> bytes:
    """With no steps, this is a save. `remarks` follow their steps in chat, and `dice` says who rolled.

    A reply is given the end of the log that it comes `after`, so that it opens on the very same pieces.
    """
    if designs is None:
        from builder.art.pictures import PictureNames
        from builder.module.pieces import Designer

        designs = Designer(play.opening.game, PictureNames(play.opening.game))
    return _Recording(play, remarks, dice, designs, after, speaker).file()


class _Recording:
    def __init__(
        self,
        play: Play,
        remarks: Mapping[int, Sequence[str]],
        dice: str,
        designs: Designs,
        after: ModulePosition | None,
        speaker: str,
    ) -> None:
        self.remarks, self.dice, self.speaker = remarks, dice, speaker
        self.play, self.position, self.game = play, play.opening.copy(), play.opening.game
        self.designer, self.carried = designs, after and Carried(designs, after)
        self.spots: dict[str, Spot] = {}
        self.results: dict[str, str] = {}

    def file(self) -> bytes:
        position, scenario = self.position, self.play.scenario
        if self.carried:
            self.spots, self.results = self.carried.spots(), self.carried.results()
            opening = [*self.carried.opening(scenario, position.moment)]
        else:
            pieces = [standing(position, piece.id) for piece in position]
            self.spots = saves.lay_out(self.designer, scenario, pieces)
            opening = [*saves.opening(self.designer, scenario, pieces, position.moment)]
        opening.append(commands.set_global(names.CORRECTING, str(position.correcting).lower()))
        steps = []
        for step in self.play.steps:
            try:
                steps.append([command for event in step.events for command in self._commands(event)])
            except LookupError as error:
                raise InputError(f"{self.play.name}, line {step.number}: {error.args[0]}") from error
            steps[-1] += (
                commands.chat(f"* {INDENT}{label(text)}") for text in self.remarks.get(step.number, ())
            )
        text = commands.saved_game(opening, filter(None, steps))
        return game_bytes(saves.identity(self.game), text, label(self.play.name))

    def _commands(self, event: ev.Event) -> Iterator[str]:
        position = self.position
        named = [event.piece] if isinstance(event, ev.PieceEvent) else []
        named += event.attackers if isinstance(event, ev.Attacked) else ()
        if not isinstance(event, ev.PieceEvent):
            named += [name for attackers in position.attacks.values() for name in attackers]
        before = {name: self._state(name) for name in named if name in position.pieces}
        yield from self._signal(event)
        signature = f" &lt;{label(event.player)}&gt;" if isinstance(event, ev.Rolled) and event.player else ""
        yield from (commands.chat(f"* {INDENT}{label(text)}{signature}") for text in self._report(event))
        position.apply(event)
        match event:
            case ev.Added(name, counter, to):
                self.spots[name] = self._spot(name, to)
                design = self.designer.design(self.game.counters[counter])
                yield commands.add(self._id(name), design.type, self._state(name))
                yield commands.move(self._id(name), self.spots[name], self.spots[name])
            case ev.Removed(name):
                yield commands.remove(self._id(name))
            case ev.Moved(name, to):
                origin, self.spots[name] = self.spots[name], self._spot(name, to)
                yield commands.move(self._id(name), self.spots[name], origin)
            case _:
                changed = {name: new for name, old in before.items() if (new := self._state(name)) != old}
                if not changed and isinstance(event, ev.Marked | ev.Hidden) and not self._shows(event):
                    raise LookupError(
                        f"{position[event.piece].counter.name} has no such command in the module"
                    )
                yield from (commands.change(self._id(n), new, before[n]) for n, new in changed.items())

    def _shows(self, event: ev.Marked | ev.Hidden) -> bool:
        design = self.designer.design(self.position[event.piece].counter)
        wanted = names.WORN + event.mark if isinstance(event, ev.Marked) else names.MASK
        return any(trait.name == wanted for trait in (*design.shared, *design.own))

    def _id(self, name: str) -> str:
        return (
            self.carried.pieces[name].id
            if self.carried and name in self.carried.pieces
            else saves.engine_id(name)
        )

    def _state(self, name: str) -> str:
        if self.carried and name in self.carried.pieces:
            return self.carried.state(
                standing(self.play.opening, name), standing(self.position, name), self.spots[name]
            )
        return saves.piece_state(self.designer, standing(self.position, name), self.spots[name])

    def _spot(self, name: str, place: Place | None) -> Spot:
        turn = len(self.position.at(place)) - 1 if place else None
        return self.designer.table.spot(place, self.play.scenario, name, self.position[name].counter.id, turn)

    def _signal(self, event: ev.Event) -> Iterator[str]:
        """The properties that the module's buttons and menus would set."""
        match event:
            case ev.Attacked(target) | ev.Cancelled(target):
                yield commands.set_global(names.TARGET, names.attack_on(target.id))
            case ev.Chose(piece):
                yield commands.set_global(names.CHOOSER, self._id(piece))
            case ev.Rolled():
                yield from self._roll(event)
            case ev.Declared(action, piece, amount):
                yield commands.set_global(names.ACTOR, piece and self._id(piece))
                yield commands.set_global(names.DECLARED, action if amount is None else f"{action} {amount}")
                yield commands.set_global(names.DECLARED, "")
            case ev.Phased(moment):
                yield saves.turn_command(self.game, self.play.scenario, moment)
            case ev.Correcting(on):
                yield commands.set_global(names.CORRECTING, str(on).lower())
            case ev.Said(text, player):
                yield commands.chat(f"&lt;{label(player or self.speaker)}&gt; - {label(text)}")

    def _roll(self, roll: ev.Rolled) -> Iterator[str]:
        buttons = dice_buttons(self.game)
        button = next((name for name, use in buttons.items() if use == (roll.purpose, len(roll.dice))), None)
        if button is None:
            raise LookupError(f"the module has no button for that roll with {len(roll.dice)} dice")
        if roll.purpose == ev.COMBAT and (target := self.position.attack_with(roll.piece)):
            yield commands.set_global(names.TARGET, names.attack_on(target.id))
        elif roll.piece:
            yield commands.set_global(names.ACTOR, self._id(roll.piece))
        if roll.outside:
            yield commands.set_global(names.OUTSIDE_ROLL, " ".join(map(str, (button, *roll.dice))))
            yield commands.set_global(names.OUTSIDE_ROLL, "")
        else:
            result = ",".join(map(str, roll.dice))
            # A first roll goes over its own result, lest it pass for a copy of the last log's.
            yield commands.dice_result(button, result, self.results.get(button, result))
            self.results[button] = result

    def _report(self, event: ev.Event) -> list[str]:
        """What chat says of an event, before it happens."""
        game, position = self.game, self.position

        def where(place: Place | None) -> str:
            return game.world.title(place) if place else "the margin"

        def action(id_: str, piece: str) -> str:
            return game.actions[id_].name + (f" ({position[piece].name})" if piece else "")

        match event:
            case ev.Moved(piece, to):
                return [f"{position[piece].name}: {where(position[piece].place)} → {where(to)}"]
            case ev.Flipped(piece):
                return [f"{position[piece].name} flips."]
            case ev.Marked(piece, mark, on):
                return [
                    f"{position[piece].name} is {'now' if on else 'no longer'} {game.counters[mark].name}."
                ]
            case ev.Added(_, counter, to):
                return [f"{game.counters[counter].name} is placed in {where(to)}."]
            case ev.Removed(piece):
                return [f"{position[piece].name} is removed."]
            case ev.Hidden(piece):
                return [f"Turned over in {where(position[piece].place)}: {position[piece].name}."]
            case ev.Chose(piece):
                return [f"{position[piece].name} is chosen in secret."]
            case ev.Attacked(target, attackers):
                return [
                    f"Attack on {where(target)} by {', '.join(position[name].name for name in attackers)}."
                ]
            case ev.Cancelled(target):
                return [f"The attack on {where(target)} is cancelled."]
            case ev.Rolled(dice, purpose, piece):
                heading = action(purpose, piece) if purpose in game.actions else "Roll"
                return [f"{heading}: {' + '.join(map(str, dice))} ({self.dice})"]
            case ev.Declared(id_, piece, amount):
                return [action(id_, piece) + ("." if amount is None else f": {amount}")]
            case ev.Phased(moment):
                return [f"Turn {moment.turn}: {game.sequence.phase(moment).name}"]
            case ev.Correcting(on):
                return ["An agreed correction begins." if on else "The correction ends."]
        return []


def standing(position: Position, name: str) -> saves.Standing:
    piece = position[name]
    target = next((target for target, attackers in position.attacks.items() if name in attackers), None)
    return saves.Standing(
        name, piece.counter, piece.place, piece.back, piece.marks, piece.hidden, piece.option, target
    )
