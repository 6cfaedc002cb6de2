"""Reading the state of the war from the pieces alone: at the first log given, and after a correction."""

from adjudicator.games.red_dragon_falling import administration, mandate, setup
from adjudicator.games.red_dragon_falling.atomic import DETONATION
from adjudicator.games.red_dragon_falling.land import Land
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.state import SIDES, Chit, Dial, Purse
from adjudicator.games.red_dragon_falling.war import ACTIONS, ADMINISTRATION, DAM, EXCUSED_FOR, War
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece


def join(war: War) -> None:
    if not war.turn and not war.referee.record.plays[-1].whole and setup.is_long_over(war):
        _join_without_display(war)
    known = war.referee.known
    for aircraft in war.table.select("air"):
        war.adopt(aircraft.id)
    for garrison in filter(war.is_nudged, war.homes):
        war.adopt(garrison)
    war.monsoon = war.space(war.shown("monsoon").place, "turn") or 0
    read_land(war)
    count_strikes(war)
    corps = war.table.select("taiwanese")
    waiting = all(piece.place in war.land.taiwan and not piece.back for piece in corps)
    war.taiwan_in = (False if known else None) if waiting or not war.turn else True
    for side in SIDES:
        shown = mandate.marker(war, side)
        balance = Purse().balance if shown is None or not war.turn else shown
        box = war.table.at(war.world.places[f"{side}-chits"])
        held = [
            Chit(chit.id, side, late=False) for chit in box if chit.counter.kind == "chit" and chit.hidden
        ]
        war.chits += held
        war.purses[side] = Purse(balance, [balance], anchored=known, exact=known, owed=len(held))
        dial = war.table.pieces.get(f"{side}-sortie")
        if dial and dial.hidden and war.table.attacks:
            war.dials[side] = Dial(sealed=True, number=int(dial.option or 0))
    if not known:
        war.unsure_until = EXCUSED_FOR
        war.order.unseen = set(SIDES)
        war.unproven = {unit.id for unit in war.truth if unit.is_unit and unit.on_map}
        _lift_pushed_attackers(war)
    if war.phase == ADMINISTRATION:
        _join_administration(war)


def _join_without_display(war: War) -> None:
    """The phase button has never been pressed, so a later log looks like the set-up to the shared referee."""
    if war.referee.known:
        message = "the display shows the set-up, but play has begun in logs that were not given."
        war.say(
            Verdict.UNCHECKED, "history.unknown", "", f"{message} Whatever depends on them is not checked."
        )
    war.turn, war.phase = 1, ACTIONS
    war.referee.known = war.turn_sure = False


def _lift_pushed_attackers(war: War) -> None:
    """Attackers that lie on their target have come from nobody knows where."""
    for target, attackers in war.table.attacks.items():
        units = war.units_at(target)
        if len({war.side(unit) for unit in units}) > 1:
            pushed = [unit for unit in units if unit.id in attackers]
            war.excuse(pushed)
            for unit in pushed:
                war.truth.put(unit.moved(None))


def _join_administration(war: War) -> None:
    """With the past known, the phase has only just begun. Otherwise any part of it may have been done."""
    if war.referee.known:
        war.phase, war.order.passed = ACTIONS, set(SIDES)
        administration.begin(war, war.now)
        return
    war.chits.clear()
    for purse in war.purses.values():
        purse.owed = 0


def read_land(war: War) -> None:
    war.land = land = Land(war.game)
    land.monsoon = war.monsoon == war.turn > 0
    for place in war.unmarked:
        land.bomb(place)
    for marker in war.table.select(DETONATION):
        if marker.place and marker.on_map:
            war.truth.put(marker)
            land.bomb(marker.place)
    spared = {place.id for place in land.downriver - land.ruins}
    lines = war.referee.scenario.placements
    garrisons = [war.truth[line.piece] for line in lines if line.where in spared]
    drowned = bool(garrisons) and all(map(war.truth.is_dead, garrisons))
    if war.turn and (drowned or war.truth.is_dead(war.truth[DAM]) or land.dam in land.ruins):
        land.flood()


def count_strikes(war: War) -> None:
    """By the markers' colours, unless the Atomic Attacks markers account for them all and say otherwise."""
    bombs = [war.side(marker) for marker in war.table.select(DETONATION) if marker.on_map]
    tracked = {side: war.space(war.shown(f"{side}-atomic-attacks").place, "mhp") or 0 for side in SIDES}
    war.strikes = (
        tracked if sum(tracked.values()) == len(bombs) else {side: bombs.count(side) for side in SIDES}
    )


def correct(war: War, piece: Piece) -> None:
    """The players agree that a piece is right as it now stands."""
    side = war.side(piece)
    if piece.id.endswith("-mhp"):
        mandate.follow_track(war, side, "an agreed correction", war.now)
        if war.purses[side].balance and war.phase == ACTIONS:
            war.referee.result, war.played_on = "", False
    elif piece.id == "monsoon":
        war.monsoon = war.space(piece.place, "turn") or war.monsoon
    elif piece.counter.kind == "chit":
        _correct_chit(war, piece)
    elif piece.id in war.truth.pieces:
        if _undoes_action(war, piece) and war.ledger:
            # Its price goes with it, unless the marker shows that it was paid and is to stay paid.
            war.purses[war.ledger[-1].side].anchored = False
        war.adopt(piece.id)
        war.unrolled = {mover: move for mover, move in war.unrolled.items() if not move.moves(piece.id)}
    correct_map(war, bombs=piece.counter.id == DETONATION)


def _undoes_action(war: War, piece: Piece) -> bool:
    """Whether a unit goes back to where its move began, or returns from the dead."""
    move = war.last_move
    moved_back = isinstance(move, Move) and piece.id in move.trails and piece.place == move.start
    return moved_back or (piece.is_unit and piece.on_map and not war.truth[piece.id].on_map)


def _correct_chit(war: War, piece: Piece) -> None:
    """A chit that is put back is no longer owed."""
    for chit in [chit for chit in war.chits if chit.piece == piece.id]:
        war.chits.remove(chit)
        if chit.side and piece.place and piece.place.kind == "cup":
            war.purses[chit.side].owed = max(0, war.purses[chit.side].owed - 1)
    if owner := piece.place and war.world.site(piece.place).side:
        war.chits.append(Chit(piece.id, owner, late=False))
        war.purses[owner].owed = max(war.purses[owner].owed, len(administration.hand(war, owner)))


def correct_map(war: War, *, bombs: bool) -> None:
    if bombs:
        count_strikes(war)
    read_land(war)
    # What was taken back may have been a whole action.
    war.order.next, war.action, war.last_move = "", None, None
