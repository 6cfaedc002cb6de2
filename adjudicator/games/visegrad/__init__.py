"""Visegrad's own rules, one module a chapter of its rulebook."""

from adjudicator.games.visegrad.advances import VisegradResults
from adjudicator.games.visegrad.air_combat import AirCombat
from adjudicator.games.visegrad.air_points import AirPoints, VisegradReplacements
from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.arrivals import VisegradReinforcements
from adjudicator.games.visegrad.cyberwar import Cyberwar, LevelChoices
from adjudicator.games.visegrad.defections import Defections, VisegradSetup
from adjudicator.games.visegrad.interdiction import Interdiction
from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.motorway import VisegradMovement
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.games.visegrad.supply import VisegradSupply
from adjudicator.games.visegrad.support import VisegradOdds
from adjudicator.rules.conventional import adapted

CHAPTERS = adapted(
    LevelChoices,
    Defections,
    AirPoints,
    Cyberwar,
    AirCombat,
    Interdiction,
    Aircraft,
    Intervention,
    Occupation,
    VisegradSetup,
    VisegradMovement,
    VisegradReinforcements,
    VisegradReplacements,
    VisegradSupply,
    VisegradOdds,
    VisegradResults,
)
