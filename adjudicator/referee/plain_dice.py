"""What else a plain die may be: part of a roll, a slip, or meant for something later."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import unchecked
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Otherwise, Verb
from adjudicator.engine.state import State
from adjudicator.referee.clues import Clues
from adjudicator.referee.reading import Reading, Task
from adjudicator.referee.trail import Deed, Entry, Trails
from adjudicator.rulings import Verdict


class PlainDice:
    def __init__(self, book: Rulebook, trails: Trails, clues: Clues) -> None:
        self.book, self.trails, self.timeline, self.clues = book, trails, trails.timeline, clues

    def kept_for_later(self, reading: Reading, task: Task, best: Entry | None) -> Reading:
        """The reading, as it must be if the die is for a later phase than its best meaning's."""
        is_due = best and (_is_awaited(reading.state, best) or self._is_called_for(task, best))
        if not (best and is_due):
            return reading
        return self._passing_over(reading, task, best, slips.DIE_FOR_LATER)

    def is_rolled_for_with(self, dice: int) -> bool:
        """Whether anything is rolled for with that many."""
        verbs = self.book.showing_as(Action("", Form.ROLL))
        buttons = self.book.game.actions.values()
        return any(verb.dice in (0, dice) for verb in verbs) or any(button.dice == dice for button in buttons)

    def otherwise(self, reading: Reading, task: Task, best: Entry | None) -> Iterator[Reading]:
        sign, index = task.sign, task.at
        if len(sign.dice) > 1 and not task.regrouped:
            singly = (Task(sign._replace(dice=(die,)), index, regrouped=True) for die in sign.dice)
            yield reading.paying(slips.DICE_REGROUPED * len(sign.dice[1:])).doing(*singly)
        last = reading.held[-1] if reading.held else None
        if last and last.sign.form is Form.ROLL and not last.sign.option:
            together = Task(sign._replace(dice=last.sign.dice + sign.dice), index, regrouped=True)
            yield (
                reading.paying(slips.DICE_REGROUPED - slips.TOO_SOON)
                ._replace(held=reading.held[:-1])
                .doing(together)
            )
        if best and not task.regrouped:
            entry = self.trails.enter(reading.trail, Deed(sign._replace(verb=Otherwise.id), index, sign))
            if best.deed.action and best.deed.action.cues and not self.timeline.talk(index).disowns:
                return  # The players have said what it is for.
            if not _is_awaited(reading.state, best):
                found = reading.then(entry, 0 if 0 < best.price < slips.FAULT else slips.DIE_IGNORED)
                yield self.against_the_chat(found, task, reading.state, self.book[Otherwise], sign)
                return
            yield self._passing_over(reading, task, best)

    def against_the_chat(
        self, found: Reading, task: Task, state: State, verb: Verb, action: Action
    ) -> Reading:
        if not (doubt := self.clues.meant_otherwise(state, task.at, verb, action)):
            return found
        if any(each.code and each.verdict is Verdict.UNCHECKED for _, each in found.trail.findings):
            return found
        deed = Deed(None, task.at, remarks=(doubt,), strained=True)
        return found.then(self.trails.enter(found.trail, deed), doubt.unlikely)

    def _passing_over(
        self, reading: Reading, task: Task, awaited: Entry, price: float = slips.DIE_PASSED_OVER
    ) -> Reading:
        assert awaited.deed.action
        waiting = reading.state.words(awaited.deed.action)
        doubt = unchecked(
            "dice.passed-over", f"The play fits only if the {task.sign.total} was not the {waiting}."
        )
        entry = self.trails.enter(reading.trail, Deed(None, task.at, remarks=(doubt,), strained=True))
        entry.price = slips.DIE_DISOWNED if self.timeline.talk(task.at).disowns else price
        return reading.then(entry)

    def _is_called_for(self, task: Task, entry: Entry) -> bool:
        """Whether the players have just said that the die is for this, and spoken of no attack."""
        action, talk = entry.deed.action, self.timeline.talk(task.at)
        is_named = bool(action and action.pieces and action.verb in action.cues)
        return is_named and not any(talk.has_just(verb.heralds) for verb in self.book.showing_as(task.sign))


def _is_awaited(state: State, entry: Entry) -> bool:
    """Whether the game cannot go on without this roll, be it legal or not."""
    action = entry.deed.action
    if action is None or 0 < entry.price < slips.FAULT:
        return False
    return any(
        not duty.optional and (duty.verbs[:1] == (action.verb,) or action.place in duty.places)
        for duty in state.owed()
    )
