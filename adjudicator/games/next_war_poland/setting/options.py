"""Which optional rules a scenario offers [16.0]."""

from adjudicator.engine.findings import note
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


class Options(WarRule):
    """A match file is both players' word, so an option that the scenario lacks is remarked on, and played."""

    def _is_offered(self, option: str) -> bool:
        if option == "lukashenka":
            return option in self.terms.option_vp
        if option == "coup-de-main":
            return self.terms.campaign
        return self.terms.advanced or option not in ADVANCED_ONLY

    def end_phase(self, state: State) -> None:
        for option in self.game.options.values() if state.moment.phase == SETUP else ():
            if self.uses(option.id) and not self._is_offered(option.id):
                message = f"The match has {option.name}, which the rulebook does not offer in this scenario."
                state.say(note("setup.option-not-offered", message, rule=option.rule))
