"""7.4, 10.14 and 13.6: bringing Taiwan into the war."""

from adjudicator.games.red_dragon_falling.attempts import Attempt
from adjudicator.games.red_dragon_falling.state import COMMUNIST, REBEL, Stamp
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame.places import Place

HIGHEST_NEEDED = 5


class Appeal(Attempt):
    price, rule, kind = 1, "7.4", "taiwan"

    def __init__(self, war: War, spent: int | None) -> None:
        super().__init__(war, REBEL, "an appeal to Taiwan", spent)
        if war.taiwan_in:
            war.say(
                Verdict.ILLEGAL,
                "taiwan.already-in",
                "5.4",
                "the Rebels appeal to Taiwan, which is already in the war.",
            )

    def needs(self) -> int:
        return min(self.war.turn, HIGHEST_NEEDED)

    def succeed(self, verdict: Verdict) -> None:
        self.war.taiwan_in = True
        message = f"Taiwan joins the Rebels: rolled {self.rolled}, needing {self.needs()} or less."
        self.war.say(verdict, "taiwan.resolved", "7.4", message)

    def leave_open(self) -> None:
        self.war.taiwan_in = self.war.taiwan_in or None

    def fail(self) -> None:
        near_miss = not self.war.turn_sure and min(self.dice) <= HIGHEST_NEEDED
        self.war.taiwan_in = self.war.taiwan_in or (None if near_miss else False)
        message = f"Taiwan stays neutral: rolled {self.rolled}, needing {self.needs()} or less."
        self.war.say(Verdict.LEGAL, "taiwan.resolved", "7.4", message, at=self.at)


def judge_use(war: War, pieces: list[Piece], at: Stamp) -> None:
    """Taiwanese corps neither move nor attack while their country is neutral."""
    corps = [piece for piece in pieces if war.is_a("taiwanese", piece)]
    if not corps or war.taiwan_in:
        return
    if war.taiwan_in is None:
        verdict, message = Verdict.UNCHECKED, "whether Taiwan had joined the war is not in these logs."
    else:
        verdict, message = Verdict.ILLEGAL, f"{corps[0].name} is used while Taiwan is neutral."
    war.say(verdict, "taiwan.neutral", "7.4", message, at=at, pieces=corps)
    war.taiwan_in = True


def provoke(war: War, side: str, target: Place, rule: str, at: Stamp) -> None:
    if side == COMMUNIST and target in war.land.taiwan:
        if war.taiwan_in is False:
            war.say(Verdict.NOTE, "taiwan.provoked", rule, "the attack brings Taiwan into the war.", at=at)
        war.taiwan_in = True
