"""Actions in which MHP buy die rolls, and the price is named first: subversion, and the appeal to Taiwan."""

from abc import ABC, abstractmethod

from adjudicator.games.red_dragon_falling import mandate, turns
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import listed
from adjudicator.rulings import Verdict
from wargame.wording import counted


class Attempt(ABC):
    price: int
    rule: str
    kind: str

    def __init__(self, war: War, side: str, what: str, spent: int | None) -> None:
        self.war, self.side, self.what, self.at = war, side, what, war.now
        self.spent = None if spent is None else max(0, spent)
        self.dice: list[int] = []
        self.succeeded = self.overrun = False
        self.resumed = spent is None and not war.referee.known and not war.actions
        self.rolled_ahead = bool(war.loose)
        turns.begin_action(war, side, what, self.spent or 0, war.now)

    @abstractmethod
    def needs(self) -> int:
        """The highest roll that succeeds."""

    @abstractmethod
    def succeed(self, verdict: Verdict) -> None: ...

    @abstractmethod
    def fail(self) -> None: ...

    @abstractmethod
    def leave_open(self) -> None:
        """Its result is to be taken from the table."""

    @property
    def rolled(self) -> str:
        return listed(map(str, self.dice))

    @property
    def left(self) -> int:
        return 0 if self.succeeded or self.spent is None else self.spent // self.price - len(self.dice)

    def name_price(self, spent: int) -> bool:
        """A price may be changed until a die is rolled. One named just after the first roll is meant for it."""
        if self.spent is not None and not self.dice:
            paid = -sum(e.change for e in self.war.ledger if e.at >= self.at and e.what == self.what)
            paid += sum(cost for cost, what in self.war.purses[self.side].deferred if what == self.what)
            mandate.pay(self.war, self.side, spent - paid, self.what, self.war.now)
            self.spent = spent
            return True
        if self.spent is not None or self.resumed or spent < self.price * len(self.dice):
            return False
        self.spent = spent
        mandate.pay(self.war, self.side, spent - self.price * len(self.dice), self.what, self.war.now)
        message = f"{self.war.who(self.side)} name the price of {self.what} after rolling."
        self.war.say(Verdict.NOTE, f"{self.kind}.price-late", self.rule, message)
        return True

    def roll(self, die: int) -> None:
        war = self.war
        if self.succeeded:
            return
        if self.spent is None and not self.resumed:
            mandate.pay(war, self.side, self.price, self.what, war.now)
        elif self.spent is not None and self.left <= 0 and not self.overrun:
            self.overrun = True
            bought = counted(self.spent // self.price, "roll")
            message = (
                f"{war.who(self.side)} roll again for {self.what}, but {self.spent} MHP bought {bought}."
            )
            war.say(Verdict.ILLEGAL, f"{self.kind}.extra-roll", self.rule, message)
            war.purses[self.side].exact = False
        self.dice.append(die)
        self.at = war.latest = war.now
        if die <= self.needs():
            self.succeeded = True
            self.succeed(Verdict.NOTE if self.overrun else Verdict.LEGAL)

    def take_die(self, die: int) -> bool:
        wanted = self.left > 0
        if wanted:
            self.roll(die)
        return wanted

    def close(self) -> None:
        war = self.war
        if self.spent is None:
            message = f"the price of {self.what} was not declared in these logs before the first roll."
            war.say(Verdict.UNCHECKED, f"{self.kind}.no-price", self.rule, message, at=self.at)
            war.purses[self.side].exact = False
        elif self.rolled_ahead and not self.dice:
            message = f"the only roll for {self.what} came before its price was named, so it is not judged."
            war.say(Verdict.UNCHECKED, f"{self.kind}.price-late", self.rule, message, at=self.at)
            self.leave_open()
        elif self.left > 0:
            message = f"{war.who(self.side)} leave {counted(self.left, 'roll')} unused; the MHP are spent."
            war.say(Verdict.NOTE, f"{self.kind}.rolls-unused", self.rule, message, at=self.at)
        if self.dice and not self.succeeded:
            self.fail()

    def awaits(self) -> tuple[str, str] | None:
        return (
            (self.side, f"make {counted(self.left, 'more roll')} for {self.what}") if self.left > 0 else None
        )
