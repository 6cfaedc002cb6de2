"""Signs that are not read at once: a piece on its way somewhere else, and a thing done too soon."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.state import State
from adjudicator.referee.reading import Astray, Reading, Task
from adjudicator.referee.timeline import Seen, Timeline
from adjudicator.referee.trail import Entry, agrees

LONGEST_NUDGE = 300
"""In events."""
SOON_FETCHED = 3
"""In presses: the phases that can pass before its owner sees that a piece was eliminated by mistake."""
CHORE_AHEAD = 4
"""How many events early a chore may be done."""


def nudged(
    timeline: Timeline, reading: Reading, tried: Finding | None, binding: bool, best: Entry | None
) -> Iterator[Reading]:
    """The piece is handled again, so this may be no more than a step on its way."""
    events, index = timeline.events, reading.at
    seen = events[index]
    if not (seen.sign and 0 < seen.next_touch - index <= LONGEST_NUDGE):
        return
    id_, following = seen.sign.piece, events[index + 1].sign
    if (
        following
        and following.dice
        and following.piece == id_
        and seen.sign.form is Form.DRAG
        and tried is None
    ):
        return  # It is rolled for where it stands, so it was meant to be there.
    if reading.state[id_].is_unit and timeline.is_used_before(id_, index, seen.next_touch):
        return  # The players have gone by the table.
    if _is_bought_back(reading.state, seen, events[seen.next_touch]):
        return
    returns = agrees(reading.state, id_, timeline.piece_at(id_, seen.next_touch))
    action = best.deed.action if best else None
    within = reading.state.book.verbs[action.verb].nudged_within if action else None
    if within is not None and timeline.buttons_between(index, seen.next_touch) > within + returns:
        return
    if returns or not (binding or events[seen.next_touch].presses > seen.presses):
        forms = (reading.astray[id_].forms if id_ in reading.astray else frozenset()) | {seen.sign.form}
        price = slips.NUDGE + slips.PHASE_PASSED * (events[seen.next_touch].presses - seen.presses)
        is_sent = events[seen.next_touch].sitting != seen.sitting
        price += slips.NUDGE_AFTER_ROLL * (is_sent and timeline.follows_roll(index))
        yield reading.paying(price)._replace(astray={**reading.astray, id_: Astray(forms, tried, returns)})


def _is_bought_back(state: State, lost: Seen, fetched: Seen) -> bool:
    """Whether a piece lies in the dead pile for some time, and leaves it in a replacement phase."""
    is_lost = lost.sign is not None and state.position.role(lost.sign.place) == "dead"
    phase = state.game.sequence.phase(fetched.shown)
    return is_lost and "replacement" in phase.does and fetched.presses - lost.presses > SOON_FETCHED


def held(reading: Reading, task: Task, fault: Finding | None) -> Iterator[Reading]:
    """It comes before something that it should follow."""
    if task.sign.dice and task.sign.place and fault and fault.code != "combat.restricted":
        return  # Its attack has been declared, so it waits for nothing, unless for its units' own phase.
    verbs = reading.state.book.showing_as(task.sign)
    if not task.sign.option and any(verb.keeps_dice(reading.state) for verb in verbs):
        return
    leeways = (verb.early for verb in verbs if verb.early)
    spans = [each.within for each in leeways if not each.excuses or (fault and fault.code in each.excuses)]
    # With no verb to wait for, it can only be a chore done early, or the first of several dice.
    if spans or task.sign.form in (Form.DRAG, Form.FLIP) or (task.sign.dice and not task.sign.option):
        moment = reading.state.moment if spans else None
        waiting = task._replace(patience=max(spans, default=CHORE_AHEAD), origin=None, moment=moment)
        yield reading.paying(slips.TOO_SOON)._replace(held=(*reading.held, waiting))
