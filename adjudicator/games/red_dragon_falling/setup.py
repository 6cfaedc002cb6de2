"""3.0 Set-up. It is judged whole when play begins, since counters are drawn, flipped and placed in any order."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from adjudicator.games.red_dragon_falling.state import COMMUNIST, MOST_MHP, REBEL, SIDES, Stamp, enemy
from adjudicator.games.red_dragon_falling.war import ACTIONS, War
from adjudicator.referee.findings import names
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame import select
from wargame.scenarios import Placement

CUPS = {"garrison-cup": (REBEL, "3.2"), "unit-cup": (COMMUNIST, "3.3")}
"""Who draws first from each."""


class Flaw(NamedTuple):
    code: str
    rule: str
    task: str
    pieces: tuple[Piece, ...]
    side: str = ""
    reconstructed: bool = False
    verdict: Verdict = Verdict.ILLEGAL
    at: Stamp | None = None


def roll_monsoon(war: War, die: int) -> None:
    if war.monsoon:
        message = f"the monsoon is already fixed for turn {war.monsoon}; the second roll does not count."
        war.say(Verdict.NOTE, "monsoon.rolled-twice", "3.5", message)
    else:
        war.monsoon, war.land.monsoon = die, die == war.turn
        war.say(Verdict.LEGAL, "monsoon.rolled", "3.5", f"the monsoon will blow in turn {die}.")


def handled(war: War, before: Piece | None, piece: Piece) -> None:
    was_in_cup = before and before.place and before.place.kind == "cup"
    if piece.place and piece.place.kind == "cup":
        if war.draws.pop(piece.id, None):
            message = f"{piece.name} is put back in the cup after it was drawn."
            war.say(Verdict.NOTE, "setup.redrawn", "3.3", message, pieces=[piece])
    elif was_in_cup:
        war.draws[piece.id] = war.now


def is_over(war: War) -> bool:
    """Whether the display has left the set-up, and nothing of it is still to come."""
    return bool(war.display.turn) and _is_complete(war)


def is_under_way(war: War) -> bool:
    return not war.turn and not _is_complete(war)


def is_long_over(war: War) -> bool:
    """Whether a log opens with the set-up done and changed since, whatever its display says."""
    if not (_is_drawn(war) and war.shown(f"{REBEL}-capital").on_map):
        return False
    spent = any(war.space(war.shown(f"{side}-mhp").place, "mhp") != MOST_MHP for side in SIDES)
    lines = [line for line in war.referee.scenario.placements if line.waits in CUPS]
    return spent or any(_places(war, lines))


def _is_drawn(war: War) -> bool:
    return not any(war.table.at(war.world.places[cup]) for cup in CUPS)


def _is_complete(war: War) -> bool:
    placed = war.shown(f"{REBEL}-capital").on_map and (
        war.monsoon or war.space(war.shown("monsoon").place, "turn")
    )
    landed = all(corps.on_map for corps in war.table.select("taiwanese"))
    return bool(placed and _is_drawn(war) and landed)


def flaws(war: War) -> list[Flaw]:
    for piece in war.table:
        if piece.id in war.truth.pieces:
            war.adopt(piece.id)
    lines = [line for line in war.referee.scenario.placements if line.piece in war.truth.pieces]
    return [*_places(war, lines), *_draws(war, lines), *_capitals(war), *_monsoon(war)]


def finish(war: War) -> None:
    found = flaws(war)
    for flaw in found:
        handled = [war.touched[piece.id] for piece in flaw.pieces if piece.id in war.touched]
        lead = "the set-up is not right: " if flaw.verdict == Verdict.ILLEGAL else ""
        war.say(
            flaw.verdict,
            flaw.code,
            flaw.rule,
            f"{lead}{flaw.task}.",
            at=flaw.at or max(handled, default=None),
            pieces=flaw.pieces,
            places=[piece.place for piece in flaw.pieces],
            reconstructed=flaw.reconstructed,
        )
        war.excuse(piece for piece in flaw.pieces if not piece.on_map)
    if not any(flaw.verdict == Verdict.ILLEGAL for flaw in found):
        cities = " and ".join(f"{war.who(side)} {len(war.cities(side))}" for side in SIDES)
        war.say(Verdict.LEGAL, "setup.legal", "3.0", f"the set-up is complete. Cities: {cities}.")
    war.monsoon = war.space(war.shown("monsoon").place, "turn") or war.monsoon
    war.turn, war.phase, war.land.monsoon = 1, ACTIONS, war.monsoon == 1
    war.touched.clear()
    war.loose.clear()


def _places(war: War, lines: list[Placement]) -> Iterator[Flaw]:
    missing = []
    for line in lines:
        piece = war.truth[line.piece]
        air = war.is_a("air", piece)
        if not (piece.is_unit or air):
            continue
        if piece.place and piece.place.id != line.where and war.is_out(piece):
            missing.append(piece)
        elif not air and not (piece.place and select.picks_place(war.world, line.where, piece.place)):
            task = f"{piece.name} is in {war.land.name(piece.place)}, and belongs in {_where(war, line)}"
            yield Flaw("setup.wrong-place", "3.3", task, (piece,), war.side(piece), line.reconstructed)
    if missing:
        what = names(missing) if all(not p.place or p.place.kind != "cup" for p in missing) else ""
        task = f"{what or f'{len(missing)} of the counters'} must still be drawn or placed"
        yield Flaw("setup.missing", "3.3", task, tuple(missing) if what else ())
    corps = [piece for piece in war.truth.select("taiwanese") if piece.on_map]
    if len({piece.place for piece in corps}) < len(corps) or any(piece.back for piece in corps):
        task = "the Taiwanese corps start at full strength, in three different hexes"
        yield Flaw("setup.wrong-place", "3.2", task, tuple(corps), REBEL)


def _where(war: War, line: Placement) -> str:
    region = war.world.regions.get(line.where)
    return region.name if region else war.land.name(war.world.places.get(line.where))


def _draws(war: War, lines: list[Placement]) -> Iterator[Flaw]:
    for cup, (first, rule) in CUPS.items():
        pieces = [war.truth[line.piece] for line in lines if line.waits == cup]
        if any(war.is_out(piece) for piece in pieces):
            continue
        name = war.world.site(war.world.places[cup]).name.lower()
        seen = sorted((p for p in pieces if p.id in war.draws), key=lambda piece: war.draws[piece.id])
        skipped = len(pieces) - len(seen)
        wrong = [
            piece
            for number, piece in enumerate(seen, skipped)
            if war.side(piece) != (enemy(first) if number % 2 else first)
        ]
        share, due = sum(war.side(piece) == first for piece in pieces), (len(pieces) + 1) // 2
        at = war.draws[wrong[0].id] if wrong else None
        if share != due:
            task = (
                f"{war.who(first)} have {share} counters from the {name}, and alternate draws give them {due}"
            )
            task += f" (the first out of turn is {wrong[0].name})" if wrong else ""
            yield Flaw("setup.wrong-draw", rule, task, tuple(wrong[:1]), at=at)
        elif wrong:
            task = f"the draws from the {name} did not alternate, though each side has its share"
            runs = sum(war.side(a) != war.side(b) for a, b in pairwise(seen))
            # One side drawing its whole share and then the other is just as blind.
            verdict = Verdict.NOTE if runs <= 1 and not skipped else Verdict.UNCHECKED
            yield Flaw("setup.draw-order", rule, task, (), verdict=verdict, at=at)


def _capitals(war: War) -> Iterator[Flaw]:
    lines = war.referee.scenario.placements
    beijing = next(line.where for line in lines if line.piece == f"{COMMUNIST}-capital")
    for side in SIDES:
        city = war.capital(side)
        if war.owner(city) != side or (side == COMMUNIST and city and city.id != beijing):
            where = "one of their cities" if side == REBEL else "Beijing, which is theirs"
            marker = war.truth[f"{side}-capital"]
            rule = "3.7" if side == REBEL else "3.1"
            yield Flaw(
                "setup.wrong-capital", rule, f"{war.who(side)}' capital goes in {where}", (marker,), side
            )


def _monsoon(war: War) -> Iterator[Flaw]:
    marker = war.shown("monsoon")
    shown = war.space(marker.place, "turn")
    rolled = [war.monsoon] if war.monsoon else [roll.dice[0] for roll in war.loose if len(roll.dice) == 1]
    if (
        shown
        and not rolled
        and len(war.draws) < sum(line.waits in CUPS for line in war.referee.scenario.placements)
    ):
        task = "the monsoon's roll is not in these logs, which begin in the middle of the set-up"
        yield Flaw("monsoon.unknown", "3.5", task, (marker,), verdict=Verdict.UNCHECKED)
    elif not rolled or not (shown or war.monsoon):
        yield Flaw(
            "setup.wrong-monsoon", "3.5", "the Rebels must roll for the monsoon's turn", (marker,), REBEL
        )
    elif shown and shown not in rolled:
        task = f"the monsoon marker is on turn {shown}, and the roll was {rolled[-1]}"
        yield Flaw("setup.wrong-monsoon", "3.5", task, (marker,), REBEL)
