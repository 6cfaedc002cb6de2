"""A move in several drags takes nothing in passing that one straight drag would not."""

from adjudicator.engine.actions import Form
from adjudicator.engine.findings import listed, note
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.referee.reading import Reading
from adjudicator.referee.revisions import with_first_as
from adjudicator.referee.trail import Deed, Entry, agrees
from wargame.places import Place

OVERSHOT = "move.overshot"


def taken_in_passing(before: State, after: State) -> list[Place]:
    """What one action's units took without being put down there."""
    return [
        place
        for passage in after.passages
        for place in passage.places
        if place != passage.end
        and any(rule.would_take(before, passage.unit, place) for rule in before.book.having(Rule.would_take))
        and passage.enters({place})
    ]


def is_overshoot(entry: Entry) -> bool:
    return any(remark.code == OVERSHOT for remark in entry.deed.remarks)


def without_overshoot(reading: Reading, last: Entry) -> Reading | None:
    """The reading with `last` as a drag straight to its hex, if going by the earlier stops takes more."""
    passed, drags = _same_move(last)
    taken = [
        place for drag in drags if drag.before for place in taken_in_passing(drag.before.state, drag.state)
    ]
    if not (taken and drags[1:] and drags[-1] is last):
        return None
    start, first = drags[0].before, drags[0].deed.action
    assert start and first
    id_, book = first.piece, start.state.book
    unit, is_put_back = start.state[id_], agrees(start.state, id_, last.state[id_])
    kept = [entry for entry in passed if entry not in drags or (entry is last and not is_put_back)]
    trail = start.trails.replay(start, with_first_as(book.verbs[first.verb], kept, id_))
    if trail is None:
        return None
    rules = book.having(Rule.would_take)
    spared = [p for p in dict.fromkeys(taken) if any(rule.would_take(trail.state, unit, p) for rule in rules)]
    if not spared or trail.state.result:
        return None
    title = start.state.world.title
    stops = listed(title(place) for drag in drags[:-1] if (place := drag.state[id_].place))
    message = (
        f"{unit.name} was first dropped in {stops}, and going that way it cannot get round "
        f"{listed(map(title, spared))}. I take that for a slip. To take a place in passing, put the unit down in it."
    )
    remark = note(OVERSHOT, message, pieces=(last.state[id_],), places=tuple(spared))
    trail = trail.then(Deed(None, last.deed.at, remarks=(remark,)))
    return reading.revised(passed[:-1], start, trail, 0)


def _same_move(last: Entry) -> tuple[list[Entry], list[Entry]]:
    """The entries of a move, oldest first, and its own drags among them.

    It goes back no further than a stop that took something or that anything else was done from.
    """
    piece = last.deed.action.piece if last.deed.action else ""
    since = last.trails.timeline.events[last.deed.at].first_touch
    move: list[Entry] = []
    drags: list[Entry] = []
    for entry, before, passed in last.recent() if since < last.deed.at else ():
        action = entry.deed.action
        if entry.deed.at < since or entry.moment != last.moment or entry.deed.corrects == piece:
            break
        if action and piece in action.pieces and not entry.idle:
            if action.form is not Form.DRAG or entry.faults or not entry.state.passages:
                break
            if drags and entry.state.book.verbs[action.verb].takes_something(before.state, action):
                break
            move, drags = passed.copy(), [entry, *drags]
    return move, drags
