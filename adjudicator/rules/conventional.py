"""The rules of a game that is set by its data alone."""

from adjudicator.engine.rules import Rule
from adjudicator.rules.advances import AdvancePaths
from adjudicator.rules.attacks import Attack
from adjudicator.rules.attrition import Attrition
from adjudicator.rules.battles import Battles
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.breakdowns import Breakdowns
from adjudicator.rules.bridges import BridgeRoll, Bridges, LetStand
from adjudicator.rules.chits import Chits, TidyChits
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.combat_tables import ChooseTable, DropTable
from adjudicator.rules.command import Command
from adjudicator.rules.defensive_fire import DefensiveFire
from adjudicator.rules.displacement import Displace
from adjudicator.rules.disruption import Disrupt, Rally, StrayMarks
from adjudicator.rules.ending import Ending
from adjudicator.rules.events import Events
from adjudicator.rules.exits import Exits
from adjudicator.rules.impulses import Impulses
from adjudicator.rules.landscape import Landscape
from adjudicator.rules.late_attackers import LateAttackers
from adjudicator.rules.loss_tally import LossTally
from adjudicator.rules.mandatory import MandatoryAttacks
from adjudicator.rules.markers import Markers
from adjudicator.rules.modes import Modes
from adjudicator.rules.modifiers import Modifiers
from adjudicator.rules.moved import Moved
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import Odds
from adjudicator.rules.overrun_rolls import AutomaticOverrun, OverrunButton
from adjudicator.rules.overruns import Overruns
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.replacements import Replacements
from adjudicator.rules.restrictions import Restrictions
from adjudicator.rules.results import Advance, AdvanceAtOnce, Loss, Retreat, Stay
from adjudicator.rules.retreat_priorities import RetreatPriorities
from adjudicator.rules.retreats import RetreatPaths
from adjudicator.rules.rolls import Rolls
from adjudicator.rules.setup import Setup
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.supply import Supply
from adjudicator.rules.supply_lines import SupplyLines
from adjudicator.rules.support import Support
from adjudicator.rules.unexplained import Unexplained
from adjudicator.rules.unseen import UnseenResults
from adjudicator.rules.untried import Untried
from adjudicator.rules.victory import Victory
from adjudicator.rules.weather import Weather
from adjudicator.rules.withdrawals import Withdrawals
from adjudicator.rules.zoc import Zones

# Hooks are called in this order, modifiers applied in it, and of two verbs that fit equally the first is taken.
RULES: tuple[type[Rule], ...] = (
    Weather,
    Events,
    Rolls,
    TidyChits,
    Chits,
    Impulses,
    Bridges,
    BridgeRoll,
    LetStand,
    Landscape,
    Zones,
    Modes,
    Exits,
    SupplyLines,
    RetreatPaths,
    RetreatPriorities,
    AdvancePaths,
    Guns,
    Setup,
    Battles,
    Loss,
    Retreat,
    Disrupt,
    Advance,
    AdvanceAtOnce,
    Stay,
    Overruns,
    UnseenResults,
    Untried,
    Withdrawals,
    Replacements,
    Reinforcements,
    Breakdowns,
    Movement,
    Moved,
    Attack,
    LateAttackers,
    CombatRoll,
    OverrunButton,
    AutomaticOverrun,
    DefensiveFire,
    ChooseTable,
    DropTable,
    Rally,
    StrayMarks,
    Markers,
    MandatoryAttacks,
    Stacking,
    Displace,
    Restrictions,
    Support,
    Modifiers,
    Supply,
    Command,
    Attrition,
    Odds,
    LossTally,
    Victory,
    Ending,
    Unexplained,
)


def adapted(*own: type[Rule]) -> tuple[type[Rule], ...]:
    """A game's rules: each subclass in its shared rule's place, and the new ones first."""
    shared = tuple(next((kind for kind in own if issubclass(kind, base)), base) for base in RULES)
    return (*(kind for kind in own if kind not in shared), *dict.fromkeys(shared))
