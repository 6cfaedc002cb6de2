"""10.8 Air corps: chosen in secret on a dial, dragged to the battle, and always lost."""

from adjudicator.games.red_dragon_falling import recycling
from adjudicator.games.red_dragon_falling.state import SIDES, Chore, Dial, Stamp, enemy
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import names
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.wording import counted


def dial_handled(war: War, piece: Piece, *, turned: bool) -> None:
    """`turned` is a new number; otherwise the dial was hidden or revealed."""
    side = war.side(piece)
    dial, number = war.dials[side], int(piece.option or 0)
    # The module's menu sets a dial and hides it in one go.
    hidden = piece.hidden or (turned and next(war.referee.upcoming(), None) == ev.Hidden(piece.id, True))
    flying = any(war.shown(corps.id).place in war.table.attacks for corps in war.air(enemy(side)))
    seen = war.dials[enemy(side)].open or flying
    if turned and dial.sealed and seen and number != dial.number:
        message = f"{war.who(side)} change their secret choice of air corps after seeing the other side's."
        war.say(Verdict.ILLEGAL, "choice.changed", "10.8", message)
        dial.sealed = False
    elif hidden and not seen:
        dial.sealed = True
    # A dial that is only turned face up after its battle says nothing of the next.
    dial.set = dial.set or turned or dial.sealed
    dial.number, dial.open = number, dial.set and not hidden


def arrivals(war: War, target: Place) -> list[Piece]:
    """Corps on the target, or just put down near it. Those left lying from an earlier battle do not count."""
    near = war.world.neighbours(target)
    return [
        war.truth[corps.id]
        for corps in war.table.select("air")
        if corps.id in war.truth.pieces
        and (corps.place == target or (corps.place in near and corps.id in war.touched))
        and (corps.id in war.touched or war.is_boxed(war.truth[corps.id]))
    ]


class Sorties:
    """What both sides send to one battle."""

    def __init__(self, war: War, target: Place) -> None:
        self.war = war
        came = arrivals(war, target)
        self.corps = {side: [corps for corps in came if corps in war.air(side)] for side in SIDES}
        self.grounded = [corps for corps in came if not any(corps in sent for sent in self.corps.values())]
        self.held = {side: len(war.air(side)) for side in SIDES}
        self.chose = {side for side in SIDES if self.corps[side] or war.dials[side].set}
        self.number = {
            side: len(self.corps[side]) or (war.dials[side].number if war.dials[side].open else 0)
            for side in SIDES
        }

    def judge(self) -> bool:
        """Whether all is in order."""
        war, fine = self.war, not self.grounded
        if self.grounded:
            message = (
                f"{names(self.grounded)} is sent to the battle, but has been eliminated and not reclaimed."
            )
            war.say(Verdict.ILLEGAL, "air.unavailable", "10.8", message, pieces=self.grounded)
        for side, dial in war.dials.items():
            sent, held = self.number[side], self.held[side]
            if sent > held:
                message = f"{war.who(side)} commit {sent} air corps, and have {held}."
                war.say(Verdict.ILLEGAL, "air.unavailable", "10.8", message)
            elif dial.open and dial.sealed and sent != dial.number:
                message = f"{war.who(side)} chose {dial.number} air corps in secret, and send {sent}."
                war.say(Verdict.ILLEGAL, "choice.changed", "10.8", message, pieces=self.corps[side])
            elif dial.sealed and not dial.open:
                message = (
                    f"{war.who(side)} never revealed their secret choice; the corps at the battle count."
                )
                war.say(Verdict.UNCHECKED, "choice.not-revealed", "10.8", message)
            fine = fine and sent <= held
        return fine

    def note_unasked(self, defender: str, at: Stamp) -> None:
        """A defeat that the defender's air corps might have staved off."""
        if self.held[defender] and defender not in self.chose and not self.war.dials[defender].sealed:
            held = counted(self.held[defender], "air corps", "air corps")
            message = f"{self.war.who(defender)} hold {held}, and the log shows no choice of theirs. None is counted."
            self.war.say(Verdict.NOTE, "air.unasked", "10.8", message, at=at)

    def expend(self) -> None:
        for side in SIDES:
            for corps in self.corps[side]:
                recycling.eliminate(self.war, corps, "result.not-carried-out", "10.8")
            if self.number[side] and not self.corps[side]:
                self._expend_any(side, self.number[side])

    def _expend_any(self, side: str, number: int) -> None:
        """The number was only dialled, so the owner says which by taking them away."""
        war = self.war
        lost: list[str] = []

        def done() -> bool:
            for corps in war.air(side):
                gone = corps.id in war.recycle_rolls or not war.agrees(corps.id)
                if gone and len(lost) < number and corps.id not in war.chores:
                    lost.append(corps.id)
                    recycling.eliminate(war, corps, "result.not-carried-out", "10.8")
            return len(lost) >= number

        task = f"eliminate and recycle {counted(number, 'air corps', 'air corps')}"
        chore = Chore(side, "result.not-carried-out", "10.8", task, done, lambda: war.excuse(war.air(side)))
        war.owe(f"air {side} {war.actions}", chore)


def clear_dials(war: War) -> None:
    war.dials = {side: Dial() for side in SIDES}
