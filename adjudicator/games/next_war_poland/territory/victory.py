"""Victory [17.1.1 to 17.1.6, 17.3, 2.5.2, 16.0]."""

from collections.abc import Iterator, Mapping
from functools import partial

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Tally, legal, listed, note, unchecked
from adjudicator.engine.rules import Objective, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.combat.chemicals import USED, VP_EACH
from adjudicator.games.next_war_poland.forces.coups import Coups
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, on_turn
from adjudicator.games.next_war_poland.setting.theatre import BALTIC_STATES
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.territory.control import SWEDEN, Control
from adjudicator.games.next_war_poland.territory.points import Count, award
from adjudicator.games.next_war_poland.territory.railway import Railway
from adjudicator.rules.battles import Battles
from adjudicator.rules.zoc import Zones
from wargame.places import Place

WESTERN_POLAND = ("1103", "1615", "1714", "1020")
FIRST_AUTOMATIC_TURN = 4
SWEDISH_PROTEST = 20
AWARDS: dict[tuple[str, str], tuple[str, int]] = {
    ("nato-readiness", "yes"): (ALLIED, 12),
    ("german-spending", "yes"): (ALLIED, 5),
    ("article-5-trumped", "absent"): (ALLIED, 50),
    ("article-5-trumped", "late"): (ALLIED, 25),
    ("ka-52", "1"): (ALLIED, 3),
    ("ka-52", "2"): (ALLIED, 6),
    ("su-57", "yes"): (ALLIED, 5),
    ("usn-f-35", "1"): (NON_ALLIED, 5),
    ("usn-f-35", "2"): (NON_ALLIED, 10),
    ("carrier-rafale", "yes"): (NON_ALLIED, 5),
    ("article-5-entry", "-1"): (ALLIED, 20),
    ("article-5-entry", "0"): (ALLIED, 10),
    ("article-5-entry", "+1"): (NON_ALLIED, 15),
    ("article-5-entry", "+2"): (NON_ALLIED, 25),
    ("article-5-entry", "+3"): (NON_ALLIED, 35),
    ("non-allied-support", "yes"): (NON_ALLIED, 5),
    ("allied-support", "yes"): (ALLIED, 10),
    ("wild-weasels", "yes"): (NON_ALLIED, 5),
    ("ah-1z-weasels", "yes"): (NON_ALLIED, 3),
    ("f-22-replacement", "yes"): (NON_ALLIED, 10),
    ("aegis-ashore", "yes"): (NON_ALLIED, 10),
    ("pre-positioned", "yes"): (NON_ALLIED, 10),
}
COUP_AWARDS = {"gotland": 10, "bornholm": 20, "suduva": 5, "tartu": 5, "latgale": 5, "aukstaitija": 5}

SCORES = Fact[Mapping[int, Mapping[str, int]]]({})
"""What each side has scored at the end of each turn."""
COUP = Fact(0)
"""The Allies' points for what a coup de main seized."""


class Scoring(WarRule):
    def prepare(self) -> None:
        self.control = self.book[Control]

    # The score.

    def _holdings(self, state: State, side: str) -> int:
        if self.terms.victory == "hexes":
            objectives = self.terms.objectives.items()
            return sum(
                points for id_, points in objectives if self.control.holder(state, self.theatre[id_]) == side
            )
        if self.terms.victory == "areas":
            areas = self.theatre.where(", ".join(f"{country} area" for country in BALTIC_STATES))
            held = (area for area in areas if self.control.holder(state, area) == side)
            return sum(state.moment.turn + self.theatre.lies_in(area, "flagged") for area in held)
        return self.book[Railway].points(state) if side == NON_ALLIED else 0

    def score(self, state: State, side: str) -> int:
        if self.terms.victory == "hexes":
            return self._holdings(state, side)
        if self.terms.victory == "areas" and self._saw_every_turn(state):
            return sum(scores[side] for scores in state[SCORES].values())
        return self.book[Count].total(state, side)

    def objectives(self, state: State) -> Iterator[Objective]:
        points: Mapping[Place, int]
        if self.terms.victory == "hexes":
            points = {self.theatre[id_]: vp for id_, vp in self.terms.objectives.items()}
        elif self.terms.victory == "rail":
            blocked = self._blocked_rail(state)
            yield from (Objective(place, NON_ALLIED, 1 / max(len(blocked), 4)) for place in blocked)
            return
        else:
            areas = self.theatre.where(", ".join(f"{country} area" for country in BALTIC_STATES))
            cities = self.theatre.where("poland city") if self.terms.campaign else ()
            points = dict.fromkeys(sorted((*areas, *cities)), 1)
        for place, vp in points.items():
            takers = (side for side in self.game.sides if self.control.holder(state, place) != side)
            yield from (Objective(place, side, vp / sum(points.values())) for side in takers)

    def _saw_every_turn(self, state: State) -> bool:
        return state.known or 1 in state[SCORES]

    def _awards(self, state: State) -> Iterator[tuple[str, str, int]]:
        for id_, choice in self.book.options.items():
            given = self.terms.option_vp.get(id_, {}).items() if self.uses(id_) else ()
            for side, points in filter(None, (AWARDS.get((id_, choice)), *given)):
                yield self.game.options[id_].name, side, points
        if state[COUP]:
            yield self.game.options["coup-de-main"].name, ALLIED, state[COUP]
        if self.uses("chemical-weapons") and (used := state[USED]):
            yield self.game.options["chemical-weapons"].name, ALLIED, VP_EACH * used

    # Following the game.

    def begin_phase(self, state: State) -> None:
        if state.moment == (1, "weather") and self.uses("coup-de-main"):
            state[COUP] = sum(
                points for id_, points in COUP_AWARDS.items() if self.book[Coups].is_seized(state, id_)
            )
            state[SWEDEN] = ALLIED if self.book[Coups].is_seized(state, "gotland") else state[SWEDEN]
        for name, side, points in (
            self._awards(state) if state.moment == (1, "weather") and self.terms.campaign else ()
        ):
            award(state, side, points, name)

    def after(self, state: State, action: Action) -> None:
        if any(finding.code == "chemical.used" for finding in state.findings):
            award(state, ALLIED, VP_EACH, "the use of chemical weapons")

    def passed(self, state: State, passage: Passage) -> None:
        if state[SWEDEN] or not state.known or not self.theatre.lies_in(passage.end, "sweden"):
            return
        state[SWEDEN] = ALLIED if state.position.side(passage.unit) == NON_ALLIED else "neutral"
        if state.position.side(passage.unit) == NON_ALLIED:
            code = "sweden.joins"
            message = "The Non-Allied side is first on Gotland: Sweden joins the Allies."
        else:
            code = "sweden.stays-out"
            award(state, NON_ALLIED, SWEDISH_PROTEST, "the Allied landing on Gotland")
            message = f"The Allies are first on Gotland: Sweden stays out, and the enemy scores {SWEDISH_PROTEST} VP."
        state.say(note(code, message, rule="6.6.2", pieces=(passage.unit,)))

    def _is_seized(self, state: State, area: Place) -> bool:
        return self.control.holder(state, area) == NON_ALLIED

    def end_phase(self, state: State) -> None:
        if "victory" not in state.phase.does or state.result:
            return
        turn = state.moment.turn
        self.control.rule_on_claims(state)
        state[SCORES] = {
            **state[SCORES],
            turn: {side: self._holdings(state, side) for side in self.game.sides},
        }
        if self.terms.victory == "areas":
            self._report_areas(state)
        if self.terms.campaign:
            self._report_campaign(state)
        if turn == self.book.last_turn:
            self._report_debts(state)
            self._decide(state)

    def play_stops(self, state: State) -> None:
        """Players do not press on past the last Victory Phase."""
        self.end_phase(state)

    def _report_debts(self, state: State) -> None:
        """Nothing is awaited in a finished game, and no later segment makes these overdue."""
        for duty in (*self.book[Battles].owed(state), *self.book[Attrition].owed(state)):
            if not duty.optional:
                message = (
                    f"The game ends, and the {self.named(duty.side)} player has yet to {duty.what}. "
                    "I score the table as it stands."
                )
                state.say(note("result.still-owed", message, places=duty.places))

    def _report_areas(self, state: State) -> None:
        scores, rule = state[SCORES][state.moment.turn], self.book.scenario.rule
        message = f"Land Areas score {listed(f'{vp} for the {self.named(side)} side' for side, vp in scores.items())}."
        state.say(legal("victory.scored", message, rule=rule))
        if self.terms.solitaire and scores[NON_ALLIED] > (
            target := on_turn(self.terms.solitaire, state.moment.turn)
        ):
            message = f"Played solitaire, Russia wins now: {scores[NON_ALLIED]} beats this turn's {target}."
            state.say(note("victory.solitaire", message, rule=rule))

    def _report_campaign(self, state: State) -> None:
        railway = self.book[Railway]
        state.say(
            legal(
                "victory.rail",
                f"The railway is {railway.words(state)}: {railway.points(state)} VP.",
                rule="2.5.2",
            )
        )
        for finding in self.book[Count].compare(state):
            state.say(finding)
        for side in self.game.sides if not self.uses("automatic-victory-roll") else ():
            if self.has_overrun(state, side):
                message = f"The {self.named(side)} side meets the terms for an automatic victory."
                state.say(note("victory.automatic", message, rule="17.3", reconstructed=True))

    def has_overrun(self, state: State, side: str) -> bool:
        if not self.terms.advanced or state.moment.turn < FIRST_AUTOMATIC_TURN:
            return False
        network, theatre = self.book[Communications].network(state, side), self.theatre
        if side == NON_ALLIED:
            cities = [theatre[id_] for id_ in WESTERN_POLAND]
            return all(map(network.owns, cities)) and all(city in network.not_isolated() for city in cities)
        roads = network.by_road(network.at_home("capital hex"))
        ends = {area.id for place, area in theatre.beyond.items() if place in roads and network.owns(area)}
        north = any(id_ in ends for id_ in ("zemaitija", "aukstaitija"))
        bridge = any(network.owns(theatre[id_]) for id_ in ("zemaitija", "aukstaitija")) and "vilnius" in ends
        return (
            all(map(network.owns, theatre.where("flagged"))) and "germany-area" in ends and (north or bridge)
        )

    def _decide(self, state: State) -> None:
        rule = self.book.scenario.rule
        if self.terms.victory == "rail":
            blocked = self._blocked_rail(state)
            why = (
                f"the line is not open at {listed(map(self.at, blocked))}" if blocked else "the line is open"
            )
            winner = ALLIED if blocked else NON_ALLIED
            state.finish(f"The {self.named(winner)} player wins: {why}.", rule, winner)
            return
        if self._depends_on_earlier_logs(state):
            message = "The final score depends on earlier logs, and the markers do not settle it."
            state.say(unchecked("victory.unknown", message, rule=rule))
            return
        best, other = sorted(self.game.sides, key=partial(self.score, state), reverse=True)
        lead = self.score(state, best) - self.score(state, other)
        scores = f"{self.score(state, best)} to {self.score(state, other)}"
        if self.terms.victory == "hexes":
            self._report_doubtful(state, best, lead)
        if self.terms.victory == "hexes" and not state.known:
            scores += " by the control markers"
        levels = [
            name
            for name, least in sorted(self.terms.levels.items(), key=lambda level: level[1])
            if lead >= least
        ]
        if not lead or (self.terms.levels and not levels):
            state.finish(f"The game is drawn, {scores}.", rule)
        elif best == NON_ALLIED and self.terms.citadel and self._has_way_out(state):
            state.finish(f"The game is drawn, despite {scores}: a highway out of Warsaw is open.", rule)
        else:
            level = f" ({levels[-1].lower()}, by the markers)" if levels else ""
            state.finish(f"The {self.named(best)} player wins, {scores}{level}.", rule, best)

    def _report_doubtful(self, state: State, best: str, lead: int) -> None:
        """Objectives that a unit only passed by or was put down in, with no marker to say whether it took them."""
        places = (self.theatre[id_] for id_ in self.terms.objectives)
        if not (doubtful := tuple(place for place in places if self.control.rests_on_a_route(state, place))):
            return
        holders = {place: self.control.holder(state, place) for place in doubtful}
        swing = sum(2 * self.terms.objectives[p.id] for p in doubtful if holders[p] == best or not lead)
        counted = listed(f"{self.at(place)} as {self.named(side)}" for place, side in holders.items())
        message = (
            f"The score counts {counted}. The logs do not show whether a unit that went by meant to take "
            "a hex, and no control marker says."
        )
        ruling = unchecked if swing >= lead else note
        state.say(ruling("victory.unknown", message, rule=self.book.scenario.rule, places=doubtful))

    def _depends_on_earlier_logs(self, state: State) -> bool:
        return self.terms.victory == "areas" and not self._saw_every_turn(state)

    def _blocked_rail(self, state: State) -> list[Place]:
        start, end = self.terms.line
        front = self.book[Zones].front(state, NON_ALLIED)
        return [
            place
            for place in self.book[Railway].stretch(end, start)
            if place in front.held or not self._is_secured(state, place)
        ]

    def _is_secured(self, state: State, place: Place) -> bool:
        if not self.theatre.has(place, {"town", "city", "airfield", "urban"}) or self._is_seized(
            state, place
        ):
            return True
        return self.control.chit_in(state, place) is not None or bool(self.stack(state, place, NON_ALLIED))

    def _has_way_out(self, state: State) -> bool:
        network, outside = self.book[Communications].network(state, ALLIED), self.campaign.closed_to(ALLIED)
        garrisons = [
            place
            for place in map(self.theatre.__getitem__, self.terms.objectives)
            if self.stack(state, place, ALLIED)
        ]
        return not outside.isdisjoint(network.by_road(garrisons, ("highway",)).price)

    def tallies(self, state: State) -> Iterator[Tally]:
        if self.terms.victory != "rail":
            is_counted = self.terms.victory == "hexes" or (
                self.terms.victory == "areas" and self._saw_every_turn(state)
            )
            rows = tuple((self.named(side), str(self.score(state, side))) for side in self.game.sides)
            yield Tally("Victory points" if is_counted else "Victory points, by the markers", rows)
        if self.terms.campaign and (awards := list(self._awards(state))):
            yield Tally(
                "Points for options", tuple((name, self.named(side), str(vp)) for name, side, vp in awards)
            )
