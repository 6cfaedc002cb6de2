"""Next War: Poland. Rule numbers that start with S are the series rulebook's; the others are this game's own."""

from adjudicator.games.next_war_poland.campaign import Campaign
from adjudicator.games.next_war_poland.combat_rules import COMBAT_RULES
from adjudicator.games.next_war_poland.initiative import Initiative
from adjudicator.games.next_war_poland.stacking import IslandStacking
from adjudicator.games.next_war_poland.weather import Weather, Winter
from adjudicator.games.next_war_poland.zones import StackZones
from adjudicator.rules.conventional import adapted

RULES = adapted(
    Campaign,
    Weather,
    Winter,
    Initiative,
    StackZones,
    IslandStacking,
    *COMBAT_RULES,
)
