"""Which optional rules a scenario offers, and where their markers start [16.0, 16.11, 16.12]."""

from collections.abc import Iterator

from adjudicator.engine.findings import Finding, illegal, note, unchecked
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from wargame.sequence import SETUP

ADVANCED_ONLY = (
    "usn-f-35",
    "non-allied-support",
    "allied-support",
    "nato-readiness",
    "wild-weasels",
    "ah-1z-weasels",
    "carrier-rafale",
    "aegis-ashore",
    "pre-positioned",
    "f-22-replacement",
    "ready-escorts",
    "su-57",
    "article-5-entry",
    "automatic-victory-roll",
)


SITES = {"aegis": ("aegis-ashore", "1204"), "ppe": ("pre-positioned", "1520")}


class Options(WarRule):
    """A match file is both players' word, so an option that the scenario lacks is remarked on, and played."""

    def _is_offered(self, option: str) -> bool:
        if option == "lukashenka":
            return option in self.terms.option_vp
        if option == "coup-de-main":
            return self.terms.campaign
        return self.terms.advanced or option not in ADVANCED_ONLY

    def _sites(self, state: State) -> Iterator[Finding]:
        for counter, (option, hex_) in SITES.items():
            for marker in (marker for marker in state.position.select(counter) if marker.on_map):
                starts = f"{marker.name} starts in {self.at(marker.place)}"
                rule = self.game.options[option].rule
                if not self.uses(option):
                    message = f"{starts}, but the match does not name that option."
                    yield unchecked("setup.unknown", message, rule=rule, pieces=(marker,))
                elif marker.place != self.theatre[hex_]:
                    yield illegal(
                        "setup.wrong-place", f"{starts}, and belongs in {hex_}.", rule=rule, pieces=(marker,)
                    )

    def end_phase(self, state: State) -> None:
        if state.moment.phase != SETUP:
            return
        for option in self.game.options.values():
            if self.uses(option.id) and not self._is_offered(option.id):
                message = f"The match has {option.name}, which the rulebook does not offer in this scenario."
                state.say(note("setup.option-not-offered", message, rule=option.rule))
        for finding in self._sites(state):
            state.say(finding)
