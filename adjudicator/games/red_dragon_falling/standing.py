"""What a report says of the game as it stands: who is awaited, the score and the MHP ledger."""

from collections.abc import Iterator

from adjudicator.games.red_dragon_falling import administration, mandate, setup, turns
from adjudicator.games.red_dragon_falling.atomic import DETONATION
from adjudicator.games.red_dragon_falling.state import SIDES, enemy
from adjudicator.games.red_dragon_falling.war import ACTIONS, DAM, War
from adjudicator.referee.findings import Awaited, Tally, listed
from adjudicator.rulings import Verdict
from wargame.wording import counted


def awaited(war: War, bomber: str) -> Iterator[Awaited]:
    if not war.turn:
        yield from _setting_up(war)
        return
    for side in SIDES:
        yield from (Awaited(side, task) for task in _tasks(war, side))
    yield from _misplaced(war)
    yield from (
        Awaited(*waiting)
        for attack in war.postponed.values()
        if (waiting := attack.awaits()) and attack.in_earnest()
    )
    yield from (Awaited(*move.awaits()) for move in war.unrolled.values())
    if war.action and (waiting := war.action.awaits()):
        yield Awaited(*waiting)
    elif bomber:
        yield Awaited(bomber, "put a Detonation marker on the target of their atomic attack")
    elif war.phase != ACTIONS:
        if not any(purse.assessment for purse in war.purses.values()):
            yield Awaited("", f"begin turn {war.turn + 1}")
    elif len(war.order.passed) == len(SIDES):
        return
    elif side := turns.to_act(war) or war.order.next:
        yield Awaited(side, "take an action or pass")
    elif war.order.started or war.order.unseen:
        yield Awaited("", "take an action or pass")
    else:
        yield Awaited("", f"bid or roll for the first action of turn {war.turn}")


def _misplaced(war: War) -> Iterator[Awaited]:
    """Counters that the referee is not fooled by, though a player or a later log's reader might be."""
    for side in SIDES:
        for corps in war.air(side):
            if war.shown(corps.id).place == war.air_box(enemy(side)) and corps.id not in war.chores:
                yield Awaited(side, f"put {corps.name} in their own air box")
        seat = war.capital(side)
        if seat and war.shown(f"{side}-capital").place != seat:
            yield Awaited(side, f"put their capital's marker back in {war.land.name(seat)}", (seat.id,))
    for garrison in map(war.shown, filter(war.is_nudged, war.homes)):
        home = war.homes[garrison.id]
        yield Awaited(war.side(garrison), f"put {garrison.name} back in {war.land.name(home)}", (home.id,))
    if war.monsoon >= war.turn and war.space(war.shown("monsoon").place, "turn") != war.monsoon:
        yield Awaited("", f"put the Monsoon marker on turn {war.monsoon}")
    marked = {marker.place for marker in war.table.select(DETONATION)}
    for place in sorted(war.land.ruins - marked, key=lambda place: place.id):
        yield Awaited("", f"put a Detonation marker in {place.id}", (place.id,))


def _setting_up(war: War) -> Iterator[Awaited]:
    for cup, (first, _) in setup.CUPS.items():
        place = war.world.places[cup]
        if left := len(war.table.at(place)):
            drawn = sum(line.waits == cup for line in war.referee.scenario.placements) - left
            side = enemy(first) if drawn % 2 else first
            yield Awaited(side, f"draw from the {war.world.title(place).lower()} ({left} left)")
            return
    flaws = [flaw for flaw in setup.flaws(war) if flaw.verdict == Verdict.ILLEGAL]
    yield from (Awaited(flaw.side, f"finish the set-up: {flaw.task}") for flaw in flaws)


def _tasks(war: War, side: str) -> Iterator[str]:
    purse = war.purses[side]
    if tasks := [chore.task for chore in war.chores.values() if chore.side == side]:
        yield listed(tasks)
    if purse.assessment:
        yield administration.task(war, side)
        return
    if (short := purse.owed - len(administration.hand(war, side))) > 0:
        yield f"draw {counted(short, 'deduction chit')}, face down"
    if purse.exact and mandate.marker(war, side) != purse.balance:
        yield f"put their MHP marker on {purse.balance}"
    if war.space(war.shown(f"{side}-atomic-attacks").place, "mhp") != war.strikes[side] > 0:
        yield f"put their Atomic Attacks marker on {war.strikes[side]}"


def tallies(war: War) -> Iterator[Tally]:
    if not war.turn:
        return
    headings = (
        "Side",
        "MHP",
        "On the track",
        "Cities north",
        "Cities south",
        "Dam",
        "Chits due",
        "Atomic attacks",
    )
    yield Tally("Mandate of Heaven", tuple(_score(war, side) for side in SIDES), headings)
    rows = tuple(
        (str(e.turn), str(e.at.step), war.game.sides[e.side].name, e.what, f"{e.change:+}", str(e.balance))
        for e in war.ledger
    )
    if rows:
        yield Tally("MHP ledger", rows, ("Turn", "Step", "Side", "Entry", "MHP", "Balance"))


def _score(war: War, side: str) -> tuple[str, ...]:
    purse, shown = war.purses[side], mandate.marker(war, side)
    banks = [war.land.bank(city) for city in war.cities(side)]
    return (
        war.game.sides[side].name,
        str(purse.balance),
        "off the track" if shown is None else str(shown),
        str(banks.count("north")),
        str(banks.count("south")),
        "held" if war.truth[DAM].on_map and war.side(war.truth[DAM]) == side else "",
        str(purse.assessment.held if purse.assessment else purse.owed),
        str(war.strikes[side]),
    )
