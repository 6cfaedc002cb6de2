"""Next War: Poland. Rule numbers that start with S are the series rulebook's; the others are this game's own."""

from adjudicator.games.next_war_poland.advanced import LeftToPlayers
from adjudicator.games.next_war_poland.article_5 import Article5
from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.bridges import Bridges
from adjudicator.games.next_war_poland.campaign import Campaign
from adjudicator.games.next_war_poland.checks import EfficiencyChecks
from adjudicator.games.next_war_poland.chemicals import ChemicalWeapons
from adjudicator.games.next_war_poland.clearing import Clearing
from adjudicator.games.next_war_poland.combat import Attacks
from adjudicator.games.next_war_poland.configurations import Configurations
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.helicopters import Helicopters
from adjudicator.games.next_war_poland.initiative import Initiative
from adjudicator.games.next_war_poland.movement import Marches
from adjudicator.games.next_war_poland.odds import Arithmetic
from adjudicator.games.next_war_poland.railway import Railway
from adjudicator.games.next_war_poland.reaction import Reaction
from adjudicator.games.next_war_poland.reductions import Reductions
from adjudicator.games.next_war_poland.reinforcements import Arrivals
from adjudicator.games.next_war_poland.replacements import Rebuilding
from adjudicator.games.next_war_poland.results import Aftermath
from adjudicator.games.next_war_poland.retreats import Withdrawals
from adjudicator.games.next_war_poland.setup import Deployment
from adjudicator.games.next_war_poland.stacking import IslandStacking
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.support import Support
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.games.next_war_poland.victory import Scoring
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.games.next_war_poland.zones import StackZones
from adjudicator.referee.chapter import Chapter
from adjudicator.rules.unseen import UnseenAttacks

# The order in which they are offered an event, and in which they close a phase.
CHAPTERS: tuple[type[Chapter], ...] = (
    Campaign,
    Bridges,
    Weather,
    Article5,
    ChemicalWeapons,
    Initiative,
    Reaction,
    StackZones,
    Efficiency,
    Railway,
    Transport,
    Support,
    Arithmetic,
    Withdrawals,
    Deployment,
    Reductions,
    Attrition,
    EfficiencyChecks,
    Aftermath,
    Configurations,
    Rebuilding,
    Arrivals,
    Marches,
    Helicopters,
    Attacks,
    UnseenAttacks,
    Clearing,
    IslandStacking,
    LeftToPlayers,
    Control,
    Logistics,
    Scoring,
)
