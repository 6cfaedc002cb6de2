"""A move in several drags that takes something in passing which one straight drag would not."""

from collections.abc import Hashable
from itertools import pairwise

from adjudicator.engine import slips
from adjudicator.engine.actions import Form
from adjudicator.engine.findings import listed, note, unchecked
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.referee.reading import Reading
from adjudicator.referee.revisions import with_first_as
from adjudicator.referee.trail import Deed, Entry, agrees
from wargame.places import Place

OVERSHOT, BY_STAGES = "move.overshot", "move.by-stages"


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


def choice_in(entry: Entry) -> Hashable:
    """How such a move was read, if this entry says so."""
    return next(
        ((entry.deed.at, each.code) for each in entry.deed.remarks if each.code in (OVERSHOT, BY_STAGES)),
        None,
    )


def both_ways(reading: Reading, staged: Reading, last: Entry, price: float) -> tuple[Reading, Reading] | None:
    """With `last` as one more stage, and as a drag straight to its hex, if the first takes more.

    Stages that lead ever further from the start show a route. One that turns back was likelier a slip.
    """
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
    # What was said of its earlier drags is said afresh.
    kept = [each for each in kept if not (choice_in(each) and each.deed.remarks[0].pieces[0].id == id_)]
    trail = start.trails.replay(start, with_first_as(book.verbs[first.verb], kept, id_))
    if trail is None:
        return None
    rules = book.having(Rule.would_take)
    spared = [p for p in dict.fromkeys(taken) if any(rule.would_take(trail.state, unit, p) for rule in rules)]
    if not spared or trail.state.result:
        return None
    title = start.state.world.title
    stops = listed(title(place) for drag in drags[:-1] if (place := drag.state[id_].place))
    seen = f"{unit.name} was first dropped in {stops}, and going that way it cannot get round "

    def told(code: str, how: str, is_sure: bool = True) -> Deed:
        message, ruling = f"{seen}{listed(map(title, spared))}. {how}", note if is_sure else unchecked
        remark = ruling(code, message, pieces=(last.state[id_],), places=tuple(spared))
        return Deed(None, last.deed.at, remarks=(remark,))

    # Who holds a place can decide the game, and a unit that goes there and turns back may have meant to.
    advice = "To take a place in passing, put the unit down in it."
    slip = told(OVERSHOT, f"I take that for a slip. {advice}", is_sure=is_put_back)
    straight = reading.revised(passed[:-1], start, trail.then(slip), price)
    staged = staged.adding(told(BY_STAGES, "I take that for its route."), 0)
    if _leads_on(unit.place, [drag.state[id_].place for drag in drags]):
        return staged, straight.paying(slips.OTHER_ROUTE)
    return staged.paying(slips.OTHER_ROUTE), straight


def _leads_on(start: Place | None, stops: list[Place | None]) -> bool:
    """An arrival is measured from where it is first put down."""
    hexes = [place.hex for place in (start, *stops) if place and place.hex]
    return all(hexes[0].distance(one) < hexes[0].distance(other) for one, other in pairwise(hexes))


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
