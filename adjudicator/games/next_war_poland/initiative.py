"""Who has the initiative, and so who acts in each segment [S3.0, S5.0]."""

from adjudicator.games.next_war_poland.campaign import OPENING_PHASES, WarChapter
from adjudicator.games.next_war_poland.terms import ALLIED, CONTESTED, NON_ALLIED, enemy_of, on_turn
from adjudicator.referee.findings import When, illegal, legal, unchecked
from adjudicator.table import events as ev
from wargame.sequence import Moment

MARKER = "initiative-marker"
INITIATIVE_SEGMENTS = {
    "initiative-movement",
    "initiative-combat",
    "exploitation-movement",
    "exploitation-combat",
}
REACTION_SEGMENTS = {"elite-reaction", "reaction-movement", "reaction-combat"}
FIRST_SEGMENTS = {"first-movement", "first-combat"}
SECOND_SEGMENTS = {"second-movement", "second-combat"}


class Initiative(WarChapter):
    faults = ("initiative.wrong",)

    def join(self) -> None:
        self._held: dict[int, str] = {}
        self._scored: dict[int, dict[str, int]] = {}
        """What the VP This Turn markers showed as each Victory Phase began."""
        self._moved: When | None = None

    def holder(self, turn: int) -> str:
        """A side, or CONTESTED."""
        if turn <= len(self.terms.initiative) or not self.terms.initiative_vp:
            return on_turn(self.terms.initiative, turn)
        if turn in self._held:
            return self._held[turn]
        earned = None if self._was_moved(turn) else self._earned(turn)
        return earned or self.space(MARKER, "initiative") or CONTESTED

    def first_player(self, turn: int) -> str:
        """The side that has, or last had, the initiative; empty if that was before the logs."""
        for earlier in range(min(turn, self.referee.last_turn), 0, -1):
            if earlier < self.turn and not self._is_known(earlier):
                return ""
            if (holder := self.holder(earlier)) != CONTESTED:
                return holder
        return NON_ALLIED

    def has_air_superiority(self, side: str) -> bool:
        if self.terms.air_superiority:
            return on_turn(self.terms.air_superiority, self.turn) == side
        shown = self.space("air-marker", "air-superiority") or ""
        return shown.startswith("al-" if side == ALLIED else "na-")

    def skips(self, moment: Moment) -> bool:
        only_with_initiative = moment.phase in INITIATIVE_SEGMENTS or moment.phase in REACTION_SEGMENTS
        return only_with_initiative and self.holder(moment.turn) == CONTESTED

    def side_in(self, moment: Moment) -> str | None:
        if moment.phase in INITIATIVE_SEGMENTS or moment.phase in FIRST_SEGMENTS:
            return self.first_player(moment.turn)
        if moment.phase in REACTION_SEGMENTS or moment.phase in SECOND_SEGMENTS:
            first = self.first_player(moment.turn)
            return first and enemy_of(first)
        return None

    def _is_known(self, turn: int) -> bool:
        return turn <= len(self.terms.initiative) or not self.terms.initiative_vp or turn in self._held

    def _was_moved(self, turn: int) -> bool:
        return self._moved is not None and self._moved.moment.turn == turn

    def _earned(self, turn: int) -> str | None:
        """None where the markers do not tell: they were not used, or ran off the end of their track."""
        scored = self._scored.get(turn - 1, {})
        top = len(self.world.tracks["records"].spaces) - 1
        if not any(scored.values()) or min(scored.values()) == top or not self._is_known(turn - 1):
            return None
        contested = self.holder(turn - 1) == CONTESTED
        needed = max(scored.values()) if contested else self.terms.initiative_vp
        sides = [side for side, points in scored.items() if points >= needed]
        return sides[0] if len(sides) == 1 else CONTESTED

    def _read_markers(self) -> None:
        scored = self._scored.setdefault(self.turn, {})
        for side in self.game.sides:
            scored[side] = max(scored.get(side, 0), self.reading(f"{side}-turn-vp") or 0)

    def begin_phase(self) -> None:
        if "victory" in self.referee.phase.does:
            self._read_markers()
        elif self.referee.moment.phase not in OPENING_PHASES and self.turn:
            self._held.setdefault(self.turn, self.holder(self.turn))

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and event.piece == MARKER:
            self._moved = self.referee.now
        elif isinstance(event, ev.Moved) and "victory" in self.referee.phase.does:
            self._read_markers()

    def end_phase(self) -> None:
        if "initiative" not in self.referee.phase.does or self._is_known(self.turn):
            return
        earned, holder = self._earned(self.turn), self.holder(self.turn)
        self._held[self.turn] = holder
        if earned is None:
            message = f"The VP This Turn markers do not settle the initiative. By its marker, {self._words(holder)}."
            self.referee.rule(unchecked("initiative.unknown", message))
            return
        scores = " to ".join(f"{self.named(s)} {vp}" for s, vp in self._scored[self.turn - 1].items())
        message = f"Last turn's VP were {scores}, so {self._words(earned)}"
        if earned == holder:
            self.referee.rule(legal("initiative.earned", f"{message}."))
        else:
            self.referee.rule(
                illegal("initiative.wrong", f"{message}; the marker says otherwise."), self._moved
            )

    def _words(self, holder: str) -> str:
        return (
            "the turn is contested"
            if holder == CONTESTED
            else f"the {self.named(holder)} side has the initiative"
        )
