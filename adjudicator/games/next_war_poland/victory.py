"""Victory [17.1.1 to 17.1.6, 17.3, 2.5.2, 16.0]."""

from collections.abc import Iterator

from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.chemicals import VP_EACH, ChemicalWeapons
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.railway import Railway
from adjudicator.games.next_war_poland.setup import Deployment
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.terms import ALLIED, NON_ALLIED, enemy_of, on_turn
from adjudicator.games.next_war_poland.theatre import BALTIC_STATES
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Tally, legal, listed, note, unchecked
from adjudicator.rules.results import Results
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
COUP_AWARDS = {"gotland": 10, "bornholm": 20, "suduva": 5, "tartu": 5, "latgale": 5}


class Scoring(WarChapter):
    def join(self) -> None:
        self.control = self.referee.chapter(Control)
        self._turns: dict[int, dict[str, int]] = {}
        """What each side has scored at the end of each turn."""
        self._coup = 0
        self._sweden_settled = not self.referee.known

    # The score.

    def _holdings(self, side: str) -> int:
        if self.terms.victory == "hexes":
            objectives = self.terms.objectives.items()
            return sum(points for id_, points in objectives if self.control.holder(self.theatre[id_]) == side)
        if self.terms.victory == "areas":
            areas = self.theatre.where(", ".join(f"{country} area" for country in BALTIC_STATES))
            held = (area for area in areas if self.control.holder(area) == side)
            return sum(self.turn + self.theatre.lies_in(area, "flagged") for area in held)
        return self.referee.chapter(Railway).points() if side == NON_ALLIED else 0

    def score(self, side: str) -> int:
        if self.terms.victory == "hexes":
            return self._holdings(side)
        if self.terms.victory == "areas" and self._saw_every_turn():
            return sum(scores[side] for scores in self._turns.values())
        return sum(power * (self.reading(f"{side}-vp-{power}", "vp") or 0) for power in (1, 10, 100))

    def _saw_every_turn(self) -> bool:
        return self.referee.known or 1 in self._turns

    def _awards(self) -> Iterator[tuple[str, str, int]]:
        for id_, choice in self.referee.options.items():
            given = self.terms.option_vp.get(id_, {}).items() if self.uses(id_) else ()
            for side, points in filter(None, (AWARDS.get((id_, choice)), *given)):
                yield self.game.options[id_].name, side, points
        if self._coup:
            yield self.game.options["coup-de-main"].name, ALLIED, self._coup
        if self.uses("chemical-weapons") and (used := self.referee.chapter(ChemicalWeapons).used):
            yield self.game.options["chemical-weapons"].name, ALLIED, VP_EACH * used

    # Following the game.

    def begin_phase(self) -> None:
        if self.referee.moment == (1, "weather") and self.uses("coup-de-main"):
            self._coup = sum(
                points
                for id_, points in COUP_AWARDS.items()
                if self.referee.chapter(Deployment).is_seized(id_)
            )

    def passed(self, passage: Passage) -> None:
        if self._sweden_settled or not any(self.theatre.lies_in(place, "sweden") for place in passage.stops):
            return
        self._sweden_settled = True
        if self.position.side(passage.unit) == NON_ALLIED:
            code, message = (
                "sweden.joins",
                "The Non-Allied side is first on Gotland: Sweden joins the Allies.",
            )
        else:
            code = "sweden.stays-out"
            message = f"The Allies are first on Gotland: Sweden stays out, and the enemy scores {SWEDISH_PROTEST} VP."
        self.referee.rule(note(code, message, rule="6.6.2", pieces=(passage.unit,)))

    def _is_seized(self, area: Place) -> bool:
        return self.control.holder(area) == NON_ALLIED

    def settle(self) -> None:
        self.end_phase()

    def end_phase(self) -> None:
        if "victory" not in self.referee.phase.does or self.referee.result:
            return
        self.control.rule_on_claims()
        fresh = self.turn not in self._turns
        self._turns[self.turn] = {side: self._holdings(side) for side in self.game.sides}
        if fresh and self.terms.victory == "areas":
            self._report_areas()
        if fresh and self.terms.campaign:
            self._report_campaign()
        if self.turn == self.referee.last_turn:
            if fresh:
                self._report_debts()
            self._decide()

    def _report_debts(self) -> None:
        """Nothing is awaited in a finished game, and no later segment makes these overdue."""
        for duty in (*self.referee.chapter(Results).awaited(), *self.referee.chapter(Attrition).awaited()):
            message = (
                f"The game ends, and the {self.named(duty.side)} player has yet to {duty.what}. "
                "I score the table as it stands."
            )
            self.referee.rule(note("result.still-owed", message))

    def _report_areas(self) -> None:
        scores, rule = self._turns[self.turn], self.referee.scenario.rule
        message = f"Land Areas score {listed(f'{vp} for the {self.named(side)} side' for side, vp in scores.items())}."
        self.referee.rule(legal("victory.scored", message, rule=rule))
        if self.terms.solitaire and scores[NON_ALLIED] > (target := on_turn(self.terms.solitaire, self.turn)):
            message = f"Played solitaire, Russia wins now: {scores[NON_ALLIED]} beats this turn's {target}."
            self.referee.rule(note("victory.solitaire", message, rule=rule))

    def _report_campaign(self) -> None:
        railway = self.referee.chapter(Railway)
        self.referee.rule(
            legal("victory.rail", f"The railway is {railway.words()}: {railway.points()} VP.", rule="2.5.2")
        )
        message = "The chart of other victory points is a stand-in, so I go by the markers."
        self.referee.rule(unchecked("victory.unknown", message, rule="S12.1"))
        for side in self.game.sides:
            if self.score(side) - self.score(enemy_of(side)) >= self.terms.automatic_victory:
                message = (
                    f"The {self.named(side)} lead earns a roll for automatic victory, which is not checked."
                )
                self.referee.rule(unchecked("victory.roll-earned", message, rule="S12.2"))
            if self.terms.advanced and self.turn >= FIRST_AUTOMATIC_TURN and self._has_overrun(side):
                message = f"The {self.named(side)} side meets the terms for an automatic victory"
                if self.uses("automatic-victory-roll"):
                    message += ", and so earns a roll for it, which is not checked."
                    self.referee.rule(unchecked("victory.roll-earned", message, rule="17.3.1"))
                else:
                    self.referee.rule(
                        note("victory.automatic", f"{message}.", rule="17.3", reconstructed=True)
                    )

    def _has_overrun(self, side: str) -> bool:
        network, theatre = self.referee.chapter(Logistics).network(side), self.theatre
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

    def _decide(self) -> None:
        rule = self.referee.scenario.rule
        if self.terms.victory == "rail":
            blocked = self._blocked_rail()
            why = (
                f"the line is not open at {listed(map(self.at, blocked))}" if blocked else "the line is open"
            )
            self.referee.finish(
                f"The {self.named(ALLIED if blocked else NON_ALLIED)} player wins: {why}.", rule
            )
            return
        if self._depends_on_earlier_logs():
            message = "The final score depends on earlier logs, and the markers do not settle it."
            self.referee.rule(unchecked("victory.unknown", message, rule=rule))
            return
        best, other = sorted(self.game.sides, key=self.score, reverse=True)
        lead, scores = self.score(best) - self.score(other), f"{self.score(best)} to {self.score(other)}"
        scores += " by the control markers" * (self.terms.victory == "hexes" and not self.referee.known)
        levels = [
            name
            for name, least in sorted(self.terms.levels.items(), key=lambda level: level[1])
            if lead >= least
        ]
        if not lead or (self.terms.levels and not levels):
            self.referee.finish(f"The game is drawn, {scores}.", rule)
        elif best == NON_ALLIED and self.terms.citadel and self._has_way_out():
            self.referee.finish(
                f"The game is drawn, despite {scores}: a highway out of Warsaw is open.", rule
            )
        else:
            level = f" ({levels[-1].lower()}, by the markers)" if levels else ""
            self.referee.finish(f"The {self.named(best)} player wins, {scores}{level}.", rule)

    def _depends_on_earlier_logs(self) -> bool:
        return self.terms.victory == "areas" and not self._saw_every_turn()

    def _blocked_rail(self) -> list[Place]:
        start, end = self.terms.line
        front = self.referee.chapter(Zones).front(NON_ALLIED)
        return [
            place
            for place in self.referee.chapter(Railway).stretch(end, start)
            if place in front.held or not self._is_secured(place)
        ]

    def _is_secured(self, place: Place) -> bool:
        if not self.theatre.has(place, {"town", "city", "airfield", "urban"}) or self._is_seized(place):
            return True
        return self.control.chit_in(place) is not None or bool(self.stack(place, NON_ALLIED))

    def _has_way_out(self) -> bool:
        network, outside = self.referee.chapter(Logistics).network(ALLIED), self.campaign.closed_to(ALLIED)
        garrisons = [
            place
            for place in map(self.theatre.__getitem__, self.terms.objectives)
            if self.stack(place, ALLIED)
        ]
        return not outside.isdisjoint(network.by_road(garrisons, ("highway",)).price)

    def tallies(self) -> Iterator[Tally]:
        if self.terms.victory != "rail":
            counted = self.terms.victory == "hexes" or (
                self.terms.victory == "areas" and self._saw_every_turn()
            )
            rows = tuple((self.named(side), str(self.score(side))) for side in self.game.sides)
            yield Tally("Victory points" if counted else "Victory points, by the markers", rows)
        if self.terms.campaign and (awards := list(self._awards())):
            yield Tally(
                "Points for options", tuple((name, self.named(side), str(vp)) for name, side, vp in awards)
            )
