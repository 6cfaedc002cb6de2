"""Next War: Poland. Rule numbers that start with S are the series rulebook's; the others are this game's own."""

from adjudicator.engine.rules import Rule
from adjudicator.games.next_war_poland.amphibious import Sailing
from adjudicator.games.next_war_poland.article_5 import Article5
from adjudicator.games.next_war_poland.bridges import Bridges
from adjudicator.games.next_war_poland.campaign import Campaign
from adjudicator.games.next_war_poland.combat_rules import COMBAT_RULES
from adjudicator.games.next_war_poland.configurations import Configurations
from adjudicator.games.next_war_poland.helicopters import Helicopters
from adjudicator.games.next_war_poland.initiative import Initiative
from adjudicator.games.next_war_poland.late_setup import LateSetUp, SetUpCard
from adjudicator.games.next_war_poland.movement import HoldingBoxes, Marches
from adjudicator.games.next_war_poland.paradrops import Paradrop
from adjudicator.games.next_war_poland.reductions import Reductions
from adjudicator.games.next_war_poland.reinforcements import Arrivals
from adjudicator.games.next_war_poland.replacements import Rebuilding
from adjudicator.games.next_war_poland.setup import Deployment
from adjudicator.games.next_war_poland.stacking import IslandStacking
from adjudicator.games.next_war_poland.transport import Means, Transport
from adjudicator.games.next_war_poland.weather import OpeningWeather, Weather, Winter
from adjudicator.games.next_war_poland.zones import StackZones
from adjudicator.rules.conventional import adapted
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.replacements import Replacements

_OWN: tuple[type[Rule], ...] = (
    Campaign,
    Bridges,
    Weather,
    OpeningWeather,
    Winter,
    Article5,
    Initiative,
    StackZones,
    Deployment,
    LateSetUp,
    SetUpCard,
    Reductions,
    Configurations,
    Rebuilding,
    Arrivals,
    Marches,
    HoldingBoxes,
    Transport,
    Means,
    Paradrop,
    Sailing,
    Helicopters,
    IslandStacking,
    *COMBAT_RULES,
)
# Arrivals and Rebuilding have nothing in common with the shared rules for those.
RULES = tuple(kind for kind in adapted(*_OWN) if kind not in (Reinforcements, Replacements))
