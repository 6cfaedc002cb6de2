"""From a game's history on one of our modules to the plays that the referee follows."""

import re
from collections.abc import Iterable, Iterator

from adjudicator.history.chapters import Chapter
from adjudicator.history.sequence import History
from adjudicator.logs.pieces import PieceReader
from adjudicator.logs.stamp import check_stamp
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from adjudicator.table.position import Position
from builder.conventions import names
from vassal_io.commands import SetProperty
from vassal_io.pieces import Piece as ModulePiece
from vassal_io.replay import Effect
from vassal_io.sequence import split
from vassal_io.traits import whole_number
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import SETTING_UP, Moment


def read_plays(game: Game, history: History) -> list[Play]:
    """A play for each log or save."""
    pieces = PieceReader(game)
    return [_Reading(pieces, chapter).play() for chapter in history.chapters]


def dice_buttons(game: Game) -> dict[str, tuple[str, int]]:
    """Each of the module's dice buttons, with its purpose and how many dice it rolls."""
    own = {action.id: (action.id, action.dice) for action in game.actions.values() if action.dice}
    combat = (ev.COMBAT, game.rules.combat.dice if game.rules.combat else 1)
    return own | {names.COMBAT_DICE: combat} | {names.plain_dice(game, n): ("", n) for n in game.die.counts}


def moment_shown(game: Game, state: str) -> Moment:
    """What a state of the turn display says."""
    counter = split(split(state, "|")[-1], ";")
    entry = split(counter[-1], ";")[0]
    return names.moment_shown(game, whole_number(counter[0]), whole_number(entry))


class _Reading:
    """Events are the differences from the referee's own position, so it ends where the table does."""

    def __init__(self, pieces: PieceReader, chapter: Chapter) -> None:
        self.game, self.pieces, self.chapter = pieces.game, pieces, chapter
        self.stamp = check_stamp(self.game, chapter)
        self.buttons = dice_buttons(self.game)
        self.names: dict[str, str] = {}
        """The referee's name for each piece, by the engine's id."""
        self.targets: dict[str, Place] = {}
        """What each attacker's frame says that it attacks."""
        self.picked: set[str] = set()
        opening = chapter.opening
        self.position = Position(self.game, moment=self._moment(opening.turns.values()) or SETTING_UP)
        self.position.correcting = opening.properties.get(names.CORRECTING) == "true"
        for _ in self._applied(self._piece_events(opening.pieces.items())):
            pass
        self.position.attacks = self._plans()

    def play(self) -> Play:
        opening = self.position.copy()
        steps = [Step(e.number, tuple(self._applied(self._signed(e)))) for e in self.chapter.judged]
        steps.append(Step(len(self.chapter.effects), tuple(self._applied(self._leftovers()))))
        kept = tuple(step for step in steps if step.events)
        return Play(
            self.chapter.name,
            self.stamp.scenario,
            opening,
            kept,
            self.stamp.fingerprint,
            player=self.chapter.author,
        )

    def _applied(self, events: Iterable[ev.Event]) -> Iterator[ev.Event]:
        for event in events:
            self.position.apply(event)
            yield event

    def _signed(self, effect: Effect) -> Iterator[ev.Event]:
        player = self.chapter.signer_of(effect.number)
        return (ev.signed(event, player) for event in self._events(effect))

    def _events(self, effect: Effect) -> Iterator[ev.Event]:
        settings = effect.properties
        # Before the pieces: the turn marker follows the phase, and a roll ends the attack that they show.
        yield from self._phase(turn.state for turn in effect.turns)
        yield from self._signals(settings)
        choosers = {setting.value for setting in settings if setting.name == names.CHOOSER}
        states = {change.piece.id: change.after for change in effect.pieces}
        yield from self._piece_events(states.items(), choosers)
        for id_ in sorted(choosers - states.keys()):
            if piece := self.position.pieces.get(self.names.get(id_, "")):
                yield ev.Chose(piece.id, piece.option)
        if any(setting.name == names.TARGET for setting in settings):
            yield from self._plan_events()
        yield from (ev.Said(typed[1]) for chat in effect.chat if (typed := chat.typed))

    def _leftovers(self) -> Iterator[ev.Event]:
        """Whatever undos have left otherwise than the steps that stand would have it."""
        chapter, end = self.chapter, self.chapter.end
        passed_over = (e for e in chapter.effects if e.number in chapter.undone or e.is_undo)
        touched = {change.piece.id: None for effect in passed_over for change in effect.pieces}
        yield from self._piece_events((id_, end.pieces.get(id_)) for id_ in touched)
        yield from self._phase(end.turns.values())

    def _piece_events(
        self, states: Iterable[tuple[str, ModulePiece | None]], choosers: Iterable[str] = ()
    ) -> Iterator[ev.Event]:
        # Refresh Counters removes each piece and adds it again under another id, which is no change.
        gone, there = [], {}
        for id_, piece in states:
            if read := piece and self.pieces.read(piece):
                self.names[id_] = read[0].id
                there[read[0].id] = (*read, id_ in choosers)
            elif id_ in self.names:
                gone.append(self.names.pop(id_))
        for name in gone:
            if name not in there:
                self.targets.pop(name, None)
                yield from ev.changes(self.position.pieces.get(name), None)
        for name, (after, target, picked, chosen) in there.items():
            (self.picked.add if picked else self.picked.discard)(name)
            self.targets.pop(name, None)
            if target:
                self.targets[name] = target
            yield from ev.changes(self.position.pieces.get(name), after, chosen)

    def _plans(self) -> dict[Place, tuple[str, ...]]:
        plans: dict[Place, tuple[str, ...]] = {}
        for name, target in self.targets.items():
            plans[target] = (*plans.get(target, ()), name)
        return plans

    def _plan_events(self) -> Iterator[ev.Event]:
        plans, known = self._plans(), dict(self.position.attacks)
        yield from (ev.Cancelled(target) for target in known if target not in plans)
        for target, attackers in plans.items():
            if set(attackers) != set(known.get(target, ())):
                yield ev.Attacked(target, attackers)

    def _signals(self, settings: Iterable[SetProperty]) -> Iterator[ev.Event]:
        actor, target = "", None
        for setting in settings:
            first, _, rest = setting.value.partition(" ")
            match setting.name:
                case names.ACTOR:
                    actor = self.names.get(setting.value, "")
                case names.TARGET:
                    target = self.pieces.target(setting.value)
                case names.JOINING if setting.value and target:
                    yield self._joined(target)
                case names.CORRECTING if (setting.value == "true") != self.position.correcting:
                    yield ev.Correcting(not self.position.correcting)
                case names.DECLARED if first in self.game.actions:
                    yield ev.Declared(first, actor, whole_number(rest) if rest else None)
                case names.OUTSIDE_ROLL:
                    yield from self._roll(first, rest, actor, target, outside=True)
                case name if name.endswith(names.RESULT):
                    yield from self._roll(name.removesuffix(names.RESULT), setting.value, actor, target)

    def _joined(self, target: Place) -> ev.Attacked:
        named = (*self.position.attacks.get(target, ()), *sorted(self.picked))
        self.picked.clear()
        return ev.Attacked(target, tuple(dict.fromkeys(name for name in named if name in self.position)))

    def _roll(
        self, button: str, text: str, actor: str, target: Place | None, outside: bool = False
    ) -> Iterator[ev.Event]:
        dice = tuple(map(whole_number, re.findall(r"-?\d+", text)))
        if button not in self.buttons or not dice or any(die not in self.game.die.rolls for die in dice):
            return
        purpose = self.buttons[button][0]
        if purpose == ev.COMBAT and target:
            actor = self._witness(target)
        yield from (ev.Picked(name) for name in sorted(self.picked) if name in self.position)
        yield ev.Rolled(dice, purpose, actor, outside)

    def _witness(self, target: Place) -> str:
        """A piece by which the referee will find this attack and no other."""
        involved = (*self.position.attacks.get(target, ()), *(piece.id for piece in self.position.at(target)))
        return next((name for name in involved if self.position.attack_with(name) == target), "")

    def _phase(self, states: Iterable[str]) -> Iterator[ev.Phased]:
        moment = self._moment(states)
        if moment and moment != self.position.moment:
            yield ev.Phased(moment)

    def _moment(self, states: Iterable[str]) -> Moment | None:
        """The last of these states of the turn display."""
        last = list(states)[-1:]
        return moment_shown(self.game, last[0]) if last else None
