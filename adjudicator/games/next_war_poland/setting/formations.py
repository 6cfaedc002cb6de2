"""Which units belong to a formation, and which headquarters commands them [9.3, S18.1, S18.6]."""

from adjudicator.engine.pieces import Piece
from adjudicator.games.next_war_poland.setting.theatre import nation_of

DIVISIONS = {"a58": "d42", "a41": "d90gt"}
"""The division that belongs to an army [17.4]."""
UNDER_20_ARMY = {"d3", "d144", ""}


def includes(piece: Piece, unit: Piece) -> bool:
    """Whether a unit is of a piece's formation, or of a division in it [S18.6]."""
    formation = piece.counter.formation
    return bool(formation) and unit.counter.formation in (formation, DIVISIONS.get(formation))


def commands(hq: Piece, unit: Piece) -> bool:
    """Whether a unit is subordinate to a headquarters [9.3, S18.1]."""
    id_, formation = hq.counter.id, unit.counter.formation
    if id_ == unit.counter.id or id_ == "ru-gfmc" or includes(hq, unit):
        return True
    if id_ in ("nato-mncne-hq", "nato-mnd-ne-hq"):
        return nation_of(unit) != "us"
    if id_ == "ru-20-hq":
        return formation in UNDER_20_ARMY and unit.face.nation == "russia"
    over_all = hq.face.nation == "us" or id_ in ("ru-wmd-hq", "pl-2-hq") or not formation
    return over_all and hq.face.nation == unit.face.nation
