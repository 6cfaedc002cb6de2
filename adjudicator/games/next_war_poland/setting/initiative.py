"""Who has the initiative, and so who acts in each segment [S3.0, S5.0]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, legal, unchecked
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES
from adjudicator.games.next_war_poland.setting.terms import CONTESTED, NON_ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import WarVerb, drags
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

HELD = Fact[Mapping[int, str]]({})
"""By turn."""
SCORED = Fact[Mapping[tuple[int, str], int]]({})
"""By turn and side, the most that the VP This Turn marker showed in the Victory Phase, or a score beyond its track."""
MARKER_MOVED = Fact(False, "turn")


class Initiative(WarVerb):
    """Its verb moves the marker."""

    id = "take-initiative"
    faults = ("initiative.wrong",)

    def holder(self, state: State, turn: int) -> str:
        """A side, or CONTESTED."""
        if self._is_fixed(turn):
            return on_turn(self.terms.initiative, turn)
        if turn in state[HELD]:
            return state[HELD][turn]
        earned = None if turn == state.moment.turn and state[MARKER_MOVED] else self._earned(state, turn)
        return earned or self.space(state, MARKER, "initiative") or CONTESTED

    def first_player(self, state: State, turn: int) -> str:
        """The side that has, or last had, the initiative; empty if that was before the logs."""
        for earlier in range(min(turn, self.book.last_turn), 0, -1):
            if earlier < state.moment.turn and not self._is_known(state, earlier):
                return ""
            if (holder := self.holder(state, earlier)) != CONTESTED:
                return holder
        return NON_ALLIED

    def lead_in_the_air(self, state: State, side: str) -> int:
        """From 3 for its Air Supremacy to -3 for the enemy's."""
        if not self.terms.air_superiority:
            return self.book[Tracks].lead_in_the_air(state, side)
        holder = on_turn(self.terms.air_superiority, state.moment.turn)
        level = min(on_turn(self.terms.air_levels, state.moment.turn), 3)
        return 0 if holder == CONTESTED else level if holder == side else -level

    def has_air_superiority(self, state: State, side: str) -> bool:
        return self.lead_in_the_air(state, side) > 0

    def skips(self, state: State, moment: Moment) -> bool:
        only_with_initiative = moment.phase in INITIATIVE_SEGMENTS or moment.phase in REACTION_SEGMENTS
        return only_with_initiative and self.holder(state, moment.turn) == CONTESTED

    def side_in(self, state: State, moment: Moment) -> str | None:
        if moment.phase in INITIATIVE_SEGMENTS or moment.phase in FIRST_SEGMENTS:
            return self.first_player(state, moment.turn)
        if moment.phase in REACTION_SEGMENTS or moment.phase in SECOND_SEGMENTS:
            first = self.first_player(state, moment.turn)
            return first and enemy_of(first)
        return None

    @property
    def top(self) -> int:
        """The last space of the VP This Turn markers' track."""
        return len(self.game.world.tracks["records"].spaces) - 1

    def count_beyond_the_track(self, state: State, side: str, points: int) -> None:
        """A marker that cannot show the score is left at the end, sent round again or taken off."""
        key = state.moment.turn, side
        shown, is_off = state[SCORED].get(key), self.reading(state, f"{side}-turn-vp") is None
        if points > self.top and (is_off or shown in (self.top, points % (self.top + 1))):
            state[SCORED] = {**state[SCORED], key: points}

    def _is_fixed(self, turn: int) -> bool:
        return turn <= len(self.terms.initiative) or not self.terms.initiative_vp

    def _is_known(self, state: State, turn: int) -> bool:
        return self._is_fixed(turn) or turn in state[HELD]

    def _scored(self, state: State, turn: int) -> dict[str, int]:
        return {side: state[SCORED].get((turn, side), 0) for side in self.game.sides}

    def _earned(self, state: State, turn: int) -> str | None:
        """None where the markers do not tell: they were not used, or both ran off the end of their track."""
        scored = self._scored(state, turn - 1)
        if not any(scored.values()) or not self._is_known(state, turn - 1):
            return None
        contested = self.holder(state, turn - 1) == CONTESTED
        if contested and min(scored.values()) == self.top:
            return None
        needed = max(scored.values()) if contested else self.terms.initiative_vp
        sides = [side for side, points in scored.items() if points >= needed]
        return sides[0] if len(sides) == 1 else CONTESTED

    def _read_markers(self, state: State) -> None:
        turn = state.moment.turn
        for side, before in self._scored(state, turn).items():
            if (shown := self.reading(state, f"{side}-turn-vp") or 0) > before:
                state[SCORED] = {**state[SCORED], (turn, side): shown}

    def begin_phase(self, state: State) -> None:
        turn = state.moment.turn
        if "victory" in state.phase.does:
            self._read_markers(state)
        elif state.moment.phase not in OPENING_PHASES and not self._is_known(state, turn):
            state[HELD] = {**state[HELD], turn: self.holder(state, turn)}

    def after(self, state: State, action: Action) -> None:
        if drags(action, MARKER):
            state[MARKER_MOVED] = True
        elif action.form is Form.DRAG and "victory" in state.phase.does:
            self._read_markers(state)

    def _is_at_stake(self, state: State) -> bool:
        return "initiative" in state.phase.does and not self._is_known(state, state.moment.turn)

    def _reckoning(self, state: State, earned: str) -> str:
        scored = self._scored(state, state.moment.turn - 1)
        scores = " to ".join(
            f"{self.named(side)} {points}{' or more' if points == self.top else ''}"
            for side, points in scored.items()
        )
        return f"Last turn's VP were {scores}, so {self._who(earned)}"

    def _who(self, holder: str) -> str:
        return (
            "the turn is contested"
            if holder == CONTESTED
            else f"the {self.named(holder)} side has the initiative"
        )

    def unfinished(self, state: State) -> Iterator[Finding]:
        earned = self._earned(state, state.moment.turn) if self._is_at_stake(state) else None
        if earned and earned != self.holder(state, state.moment.turn):
            message = f"{self._reckoning(state, earned)}; the marker says otherwise."
            yield illegal("initiative.wrong", message, pieces=(state[MARKER],), cause=Cause(pieces=(MARKER,)))

    def end_phase(self, state: State) -> None:
        if not self._is_at_stake(state):
            return
        turn = state.moment.turn
        earned, holder = self._earned(state, turn), self.holder(state, turn)
        state[HELD] = {**state[HELD], turn: holder}
        if earned is None:
            message = (
                f"The VP This Turn markers do not settle the initiative. By its marker, {self._who(holder)}."
            )
            state.say(unchecked("initiative.unknown", message))
        elif earned == holder:
            state.say(legal("initiative.earned", f"{self._reckoning(state, earned)}."))

    def offers(self, state: State) -> Iterator[Action]:
        if "initiative" not in state.phase.does:
            return
        turn = state.moment.turn
        holder = (self._is_at_stake(state) and self._earned(state, turn)) or self.holder(state, turn)
        if self.space(state, MARKER, "initiative") not in (None, holder):
            yield self.action(state[MARKER], place=self.theatre[f"initiative.{holder}"], form=Form.DRAG)

    def words(self, state: State, action: Action) -> str:
        return f"move the Initiative marker to {self.at(action.place)}"

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            yield self.awaits("", self.words(state, offer))
