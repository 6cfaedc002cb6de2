"""The rules of combat, control, supply and victory."""

from adjudicator.engine.rules import Rule
from adjudicator.games.next_war_poland.advanced import LeftToPlayers, UncheckedLoss
from adjudicator.games.next_war_poland.advances import AdvanceAfterCombat, Follow
from adjudicator.games.next_war_poland.attackers import Attackers
from adjudicator.games.next_war_poland.attrition import Attrition, Surrender
from adjudicator.games.next_war_poland.battles import Aftermath, UnknownResults
from adjudicator.games.next_war_poland.checks import EfficiencyCheck
from adjudicator.games.next_war_poland.chemicals import ChemicalWeapons
from adjudicator.games.next_war_poland.clearing import Clearing, ClearingDraw, ClearingReturn
from adjudicator.games.next_war_poland.combat import Combat
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.declarations import (
    AlliedAir,
    DeclareNoMore,
    Defend,
    FlyIn,
    GiveSupport,
    LateSupport,
    Lead,
    NetSupport,
    NonAlliedAir,
)
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.kaliningrad import KaliningradSupply
from adjudicator.games.next_war_poland.lines import Communications
from adjudicator.games.next_war_poland.odds import Arithmetic
from adjudicator.games.next_war_poland.railway import Railway
from adjudicator.games.next_war_poland.results import StepLoss, Withdrawal
from adjudicator.games.next_war_poland.retreats import Withdrawals
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.support import Support
from adjudicator.games.next_war_poland.victory import Scoring
from adjudicator.games.next_war_poland.workings import Workings

# In the order that their hooks are called.
COMBAT_RULES: tuple[type[Rule], ...] = (
    Communications,
    Efficiency,
    Railway,
    Attackers,
    Support,
    GiveSupport,
    AlliedAir,
    NonAlliedAir,
    LateSupport,
    NetSupport,
    Lead,
    Defend,
    DeclareNoMore,
    FlyIn,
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
    UncheckedLoss,
    Control,
    KaliningradSupply,
    Logistics,
    Scoring,
)
