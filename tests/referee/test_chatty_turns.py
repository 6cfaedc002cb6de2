"""Two honest turns of Visegrad, model-played from the rulebook, with most attacks declared in chat."""

from pathlib import Path

from support.casebook import faults

import adjudicator


def test_nobody_is_accused():
    rulings = adjudicator.check([Path(__file__).parent / "logs" / "chatty-turns.orders"])
    assert faults(rulings) == []
