"""The chapters of a game that is refereed by its data alone."""

from adjudicator.referee.chapter import Chapter
from adjudicator.rules.combat import Combat
from adjudicator.rules.duty_to_attack import DutyToAttack
from adjudicator.rules.missed_advances import MissedAdvances
from adjudicator.rules.movement import Movement
from adjudicator.rules.odds import Odds
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.replacements import Replacements
from adjudicator.rules.results import Results
from adjudicator.rules.retreats import Retreats
from adjudicator.rules.setup import Setup
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.supply import Supply
from adjudicator.rules.unseen import UnseenAttacks
from adjudicator.rules.victory import Victory
from adjudicator.rules.zoc import Zones

# The order in which they are offered an event, and in which they close a phase.
CHAPTERS: tuple[type[Chapter], ...] = (
    Zones,
    Odds,
    Retreats,
    Setup,
    Results,
    MissedAdvances,
    Replacements,
    Reinforcements,
    Movement,
    Combat,
    UnseenAttacks,
    DutyToAttack,
    Stacking,
    Supply,
    Victory,
)


def adapted(*own: type[Chapter]) -> tuple[type[Chapter], ...]:
    """A ruleset's chapters: each subclass in its shared chapter's place, and the new ones first."""
    shared = tuple(next((kind for kind in own if issubclass(kind, base)), base) for base in CHAPTERS)
    return (*(kind for kind in own if kind not in shared), *shared)
