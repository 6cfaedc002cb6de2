"""Visegrad's own rules, one module a chapter of its rulebook."""

from adjudicator.games.visegrad.air_combat import AirCombat, Interception
from adjudicator.games.visegrad.aircraft import Fly, Land, SpokenSupport, VisegradUnexplained
from adjudicator.games.visegrad.arrivals import VisegradReinforcements
from adjudicator.games.visegrad.combat import (
    CyberwarTable,
    VisegradAttack,
    VisegradOdds,
    VisegradRoll,
)
from adjudicator.games.visegrad.cyberwar import Expend, LevelChoices, LevelLeftUnshown, SetLevel
from adjudicator.games.visegrad.defections import Defect, DefectionRoll, VisegradSetup
from adjudicator.games.visegrad.interdiction import Interdiction
from adjudicator.games.visegrad.intervention import Intervention, VisegradEvents
from adjudicator.games.visegrad.motorway import TrafficRoll, VisegradMovement
from adjudicator.games.visegrad.occupation import Occupation, VictoryRoll
from adjudicator.games.visegrad.purchases import Buy, VisegradReplacements
from adjudicator.games.visegrad.supply import SupplyDrop, VisegradSupply
from adjudicator.rules.conventional import adapted

RULES = adapted(
    DefectionRoll,
    Defect,
    LevelChoices,
    SetLevel,
    LevelLeftUnshown,
    Expend,
    Buy,
    Fly,
    Land,
    SpokenSupport,
    AirCombat,
    Interception,
    Interdiction,
    TrafficRoll,
    SupplyDrop,
    CyberwarTable,
    Intervention,
    Occupation,
    VictoryRoll,
    VisegradEvents,
    VisegradSetup,
    VisegradMovement,
    VisegradReinforcements,
    VisegradReplacements,
    VisegradSupply,
    VisegradAttack,
    VisegradOdds,
    VisegradRoll,
    VisegradUnexplained,
)
