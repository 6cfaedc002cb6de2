"""Two honest turns of Visegrad, model-played from the rulebook, with most attacks declared in chat."""

from pathlib import Path

from support.casebook import judge

TURNS = (Path(__file__).parent / "logs" / "chatty-turns.orders").read_text("utf-8")


def test_everything_is_followed():
    rulings = judge(TURNS).rulings
    assert [r.message for r in rulings if r.verdict in ("illegal", "unchecked")] == []
    results = [r.message.rpartition(" gives ")[2][:2] for r in rulings if r.code == "combat.resolved"]
    # The player named these as he rolled them.
    assert (results[0], results[1], results[5], results[6], results[7]) == ("DD", "MA", "DP", "AW", "DW")
