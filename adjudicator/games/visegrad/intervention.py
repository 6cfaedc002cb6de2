"""12.0 to 12.2: the United States, Romania and Italy join the war."""

from collections.abc import Iterable, Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, Tally, illegal, legal, note, unchecked
from adjudicator.engine.rules import Leeway, Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.names import ALLIED, ITALY, ROMANIA, US, WIDER_WAR
from adjudicator.games.visegrad.occupation import ENTERED, OCCUPIED, Occupation, bring_about
from adjudicator.rules.events import Events, has_happened
from wargame.event_settings import Event
from wargame.wording import counted

NAMES = {US: "The United States", ROMANIA: "Romania", ITALY: "Italy"}

LAST_ROLLED = Fact(0)
"""The turn of the latest roll."""
ROLL_OWED = Fact(0)
"""The turn whose roll has not been made, until the next combat phase."""
ROLLED_EARLY = Fact(0)
"""A die from the Allied player turn, which counts once that is over."""
ROMANIA_IN_DOUBT = Fact(False)
"""Whether centers that were taken in passing may have kept it out."""


class VisegradEvents(Events):
    def listed(self) -> Iterable[Event]:
        """Ours have tallies of their own."""
        return (event for event in super().listed() if event.id not in (*NAMES, WIDER_WAR))


class Intervention(Verb):
    id = "intervention-roll"
    forms = (Form.ROLL,)
    buttons = (US,)
    faults = ("intervention.rolled-twice",)
    late = Leeway(within=25)

    def join(self, state: State) -> None:
        for line in self.book.scenario.placements:
            piece = state.position.pieces.get(line.piece)
            if line.event in NAMES and piece and piece.place != self.game.starting_place(line):
                bring_about(state, line.event)
                bring_about(state, US)

    def begin_phase(self, state: State) -> None:
        does, turn = state.phase.does, state.moment.turn
        if "end" in does:
            if die := state[ROLLED_EARLY]:
                state[ROLLED_EARLY] = 0
                self._resolve(state, die)
            self._follow_us(state)
            could_succeed = 1 - len(state[ENTERED]) < turn < self.book.last_turn
            if could_succeed and has_happened(state, US) is False and state[LAST_ROLLED] != turn:
                state[ROLL_OWED] = turn
        elif "combat" in does and state[ROLL_OWED]:
            message = (
                f"No roll for US intervention was made for turn {state[ROLL_OWED]}, so that chance is lost."
            )
            state.say(note("intervention.no-roll", message))
            state[ROLL_OWED] = 0

    @only_with("end")
    def offers(self, state: State) -> Iterator[Action]:
        turn = state.moment.turn
        if (
            "end" in state.phase.does
            and state[LAST_ROLLED] != turn < self.book.last_turn
            and not has_happened(state, US)
        ):
            yield self.action()

    def _turn(self, state: State) -> int:
        """Which turn a roll is for: in Administration, the one before."""
        return state.moment.turn - ("administration" in state.phase.does)

    def fits(self, state: State, seen: Action) -> bool:
        if "administration" in state.phase.does:
            return 0 < self._turn(state) == state[LAST_ROLLED] or (
                state.moment == state.joined and self._turn(state) > 0
            )
        return "end" in state.phase.does or (state.side == ALLIED and "interdiction" not in state.phase.does)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if state[LAST_ROLLED] == self._turn(state):
            message = (
                f"The roll for US intervention had been made for turn {state[LAST_ROLLED]}; the first stands."
            )
            yield illegal("intervention.rolled-twice", message)
        elif state.side == ALLIED:
            message = "The roll for US intervention was made before the End of Turn, and takes effect then."
            yield note("intervention.rolled-early", message, unlikely=slips.WRONG_PHASE_SIGN)

    def perform(self, state: State, action: Action) -> None:
        if state.at_fault:
            return
        state[LAST_ROLLED], state[ROLL_OWED] = self._turn(state), 0
        if state.side == ALLIED:
            state[ROLLED_EARLY] = action.total
        else:
            self._resolve(state, action.total)

    def _resolve(self, state: State, roll: int) -> None:
        if has_happened(state, US):
            return
        entered, turn = len(state[ENTERED]), self._turn(state)
        less = f", less {entered} for {counted(entered, 'country', 'countries')} entered," if entered else ""
        sums = f"A roll of {roll}{less} on turn {turn}"
        if roll - entered < turn:
            bring_about(state, US)
            state.say(legal("intervention.joins", f"{sums}: the United States intervenes."))
            self._follow_us(state)
        elif state.known:
            state.say(legal("intervention.stays-out", f"{sums}: the United States stays out."))
        else:
            state.say(
                unchecked(
                    "intervention.unknown", f"{sums} fails, unless earlier logs show more countries entered."
                )
            )

    def _follow_us(self, state: State) -> None:
        occupation, most = self.book[Occupation], self.game.rules.special["romania_centers"]
        few_centers = occupation.wrecked(state) <= most
        capital_fell = bool(state[OCCUPIED] & occupation.western_capitals)
        for ally, sure in ((ROMANIA, few_centers and state.known), (ITALY, capital_fell)):
            if sure and has_happened(state, US) and not has_happened(state, ally):
                bring_about(state, ally)
                if ally == ROMANIA:
                    state[ROMANIA_IN_DOUBT] = occupation.most_wrecked(state) > most
                rule = self.game.rules.events[ally].rule
                state.say(legal("intervention.joins", f"{NAMES[ally]} intervenes.", rule=rule))

    @only_with(ROLL_OWED)
    def owed(self, state: State) -> Iterator[Owed]:
        if state[ROLL_OWED]:
            verbs = (self.id,) if "end" in state.phase.does else ()
            yield Owed(ALLIED, f"roll for US intervention (turn {state[ROLL_OWED]})", verbs=verbs)

    def words(self, state: State, action: Action) -> str:
        return "roll for US intervention"

    def tallies(self, state: State) -> Iterator[Tally]:
        words = {True: "at war", False: "neutral", None: "not known"}
        yield Tally("Intervention", tuple((NAMES[ally], words[has_happened(state, ally)]) for ally in NAMES))
