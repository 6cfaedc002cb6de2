"""Next War: Poland. Rule numbers that start with S are the series rulebook's; the others are this game's own."""

from adjudicator.engine.rules import Rule
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.breaking_off import BreakOff, GiveWay
from adjudicator.games.next_war_poland.air.cover import AirDefenses
from adjudicator.games.next_war_poland.air.defenses import Aaa, Detection, PressOn, Sam
from adjudicator.games.next_war_poland.air.dogfights import Shot
from adjudicator.games.next_war_poland.air.early_fire import EarlyFire
from adjudicator.games.next_war_poland.air.engagements import Engagements
from adjudicator.games.next_war_poland.air.escorts import Accompany
from adjudicator.games.next_war_poland.air.flak import AirCover, Flak
from adjudicator.games.next_war_poland.air.flights import Flights
from adjudicator.games.next_war_poland.air.points import AirPoints, CapturedBase
from adjudicator.games.next_war_poland.air.readiness import (
    AirArrivals,
    BetweenBoxes,
    GermanSpending,
    Maintenance,
)
from adjudicator.games.next_war_poland.air.replacements import AirReplacements
from adjudicator.games.next_war_poland.air.superiority import Sortie, Superiority
from adjudicator.games.next_war_poland.air.take_offs import TakeOffs
from adjudicator.games.next_war_poland.by_hand import Handling, LeftToPlayers, TurnedBack, UncheckedLoss
from adjudicator.games.next_war_poland.combat.advances import AdvanceAfterCombat, Follow
from adjudicator.games.next_war_poland.combat.attackers import Attackers
from adjudicator.games.next_war_poland.combat.attrition import Attrition, Surrender
from adjudicator.games.next_war_poland.combat.battles import Aftermath, UnknownResults
from adjudicator.games.next_war_poland.combat.checks import EfficiencyCheck
from adjudicator.games.next_war_poland.combat.chemicals import ChemicalWeapons
from adjudicator.games.next_war_poland.combat.declarations import (
    AlliedAir,
    DeclareNoMore,
    Defend,
    EarlyDeclaration,
    FlyIn,
    GiveSupport,
    Lead,
    NetSupport,
    NonAlliedAir,
)
from adjudicator.games.next_war_poland.combat.efficiency import Efficiency
from adjudicator.games.next_war_poland.combat.odds import Arithmetic
from adjudicator.games.next_war_poland.combat.results import StepLoss, Withdrawal
from adjudicator.games.next_war_poland.combat.retreats import Withdrawals
from adjudicator.games.next_war_poland.combat.roll import Combat
from adjudicator.games.next_war_poland.combat.screening import Screening
from adjudicator.games.next_war_poland.combat.shown_support import FiredAt, MarkedSupport
from adjudicator.games.next_war_poland.combat.spending import Spending
from adjudicator.games.next_war_poland.combat.spoken import Hearing
from adjudicator.games.next_war_poland.combat.support import Support
from adjudicator.games.next_war_poland.combat.workings import Workings
from adjudicator.games.next_war_poland.forces.article_5 import Article5
from adjudicator.games.next_war_poland.forces.coups import Coups
from adjudicator.games.next_war_poland.forces.draws import Draws
from adjudicator.games.next_war_poland.forces.late_setup import LateSetUp, SetUpCard
from adjudicator.games.next_war_poland.forces.reductions import Reductions
from adjudicator.games.next_war_poland.forces.reinforcements import Arrivals
from adjudicator.games.next_war_poland.forces.replacements import Rebuilding
from adjudicator.games.next_war_poland.forces.setup import Deployment
from adjudicator.games.next_war_poland.forces.setup_limits import SetUpLimits
from adjudicator.games.next_war_poland.movement.bridges import (
    BridgeMarker,
    BridgeRoll,
    Bridges,
    UnsaidBridgeWork,
)
from adjudicator.games.next_war_poland.movement.capacity import Capacity
from adjudicator.games.next_war_poland.movement.configurations import Configurations
from adjudicator.games.next_war_poland.movement.helicopters import Helicopters
from adjudicator.games.next_war_poland.movement.infiltration import Infiltration, SlipThrough
from adjudicator.games.next_war_poland.movement.marches import HoldingBoxes, Marches
from adjudicator.games.next_war_poland.movement.means import Means, UnsaidMeans
from adjudicator.games.next_war_poland.movement.paradrops import Paradrop
from adjudicator.games.next_war_poland.movement.stacking import IslandStacking
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.movement.zones import StackZones
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.naval.beaches import Beaches
from adjudicator.games.next_war_poland.naval.beachheads import Beachheads
from adjudicator.games.next_war_poland.naval.contested import ContestedMove
from adjudicator.games.next_war_poland.naval.fleets import Fleets
from adjudicator.games.next_war_poland.naval.mines import Minefields, Sweeping
from adjudicator.games.next_war_poland.naval.sea_control import SeaControl
from adjudicator.games.next_war_poland.naval.ships import Steaming
from adjudicator.games.next_war_poland.naval.withdrawals import Limping, Refloating, Withdraw
from adjudicator.games.next_war_poland.setting.campaign import Campaign
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.markers import Markers
from adjudicator.games.next_war_poland.setting.options import Options
from adjudicator.games.next_war_poland.setting.steps import Sequence
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import OpeningWeather, Weather, Winter
from adjudicator.games.next_war_poland.strikes.blows import AircraftLoss, Blows, CollateralDamage
from adjudicator.games.next_war_poland.strikes.columns import Columns
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.strikes.detection import Listening, Searching
from adjudicator.games.next_war_poland.strikes.eligibility import Eligibility
from adjudicator.games.next_war_poland.strikes.nuclear import Escalation, Fallout
from adjudicator.games.next_war_poland.strikes.orders import Aim, Send
from adjudicator.games.next_war_poland.strikes.repair import Demolition, Repair
from adjudicator.games.next_war_poland.strikes.resolution import Strike, Survival
from adjudicator.games.next_war_poland.strikes.targets import Targets
from adjudicator.games.next_war_poland.supply.kaliningrad import KaliningradSupply
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.points import (
    Airdrop,
    Building,
    SecondSupply,
    Siting,
    SupplyPoints,
)
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.supply.us_units import UsSupplyUnits
from adjudicator.games.next_war_poland.territory.clearing import Clearing, ClearingDraw, ClearingReturn
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.games.next_war_poland.territory.points import Count
from adjudicator.games.next_war_poland.territory.railway import Railway
from adjudicator.games.next_war_poland.territory.surrender import AutomaticVictory
from adjudicator.games.next_war_poland.territory.victory import Scoring
from adjudicator.rules.conventional import adapted
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.replacements import Replacements

# In the order that their hooks are called.
_OWN: tuple[type[Rule], ...] = (
    Campaign,
    GiveWay,
    # It settles the AWACS Advantage before the tracks are read.
    Superiority,
    # What a roll leaves to be shown comes before anything else that is owed.
    Tracks,
    Markers,
    Damage,
    AircraftLoss,
    Withdraw,
    Sailing,
    Draws,
    Aircraft,
    AirDefenses,
    Shot,
    BreakOff,
    Send,
    Aim,
    Accompany,
    Flights,
    TakeOffs,
    EarlyFire,
    Flak,
    AirCover,
    Detection,
    Sam,
    Aaa,
    PressOn,
    Engagements,
    Targets,
    Eligibility,
    Columns,
    Escalation,
    Strike,
    Survival,
    Blows,
    Fallout,
    CollateralDamage,
    Listening,
    Searching,
    Sortie,
    Bridges,
    BridgeRoll,
    UnsaidBridgeWork,
    BridgeMarker,
    Weather,
    OpeningWeather,
    Winter,
    Article5,
    Initiative,
    AirPoints,
    CapturedBase,
    Maintenance,
    BetweenBoxes,
    AirArrivals,
    AirReplacements,
    GermanSpending,
    Options,
    Screening,
    Fleets,
    SeaControl,
    Minefields,
    Sweeping,
    Refloating,
    Limping,
    Steaming,
    ContestedMove,
    SupplyPoints,
    Building,
    UsSupplyUnits,
    Siting,
    Airdrop,
    SecondSupply,
    Repair,
    Demolition,
    Infiltration,
    SlipThrough,
    StackZones,
    Coups,
    SetUpLimits,
    Deployment,
    LateSetUp,
    SetUpCard,
    Reductions,
    Configurations,
    Rebuilding,
    Arrivals,
    Marches,
    HoldingBoxes,
    Capacity,
    Transport,
    Means,
    UnsaidMeans,
    Paradrop,
    Beaches,
    Beachheads,
    Helicopters,
    IslandStacking,
    Communications,
    Efficiency,
    Railway,
    Attackers,
    Support,
    Hearing,
    EarlyDeclaration,
    FiredAt,
    MarkedSupport,
    GiveSupport,
    AlliedAir,
    NonAlliedAir,
    NetSupport,
    Lead,
    Defend,
    DeclareNoMore,
    FlyIn,
    Spending,
    Workings,
    Arithmetic,
    Combat,
    ChemicalWeapons,
    Aftermath,
    StepLoss,
    Withdrawals,
    Withdrawal,
    EfficiencyCheck,
    AdvanceAfterCombat,
    Follow,
    UnknownResults,
    Attrition,
    Surrender,
    ClearingReturn,
    ClearingDraw,
    Clearing,
    LeftToPlayers,
    Handling,
    TurnedBack,
    UncheckedLoss,
    Control,
    KaliningradSupply,
    Logistics,
    Count,
    AutomaticVictory,
    Scoring,
    Sequence,
)
# Arrivals and Rebuilding have nothing in common with the shared rules for those.
RULES = tuple(kind for kind in adapted(*_OWN) if kind not in (Reinforcements, Replacements))
