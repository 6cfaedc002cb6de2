"""Makes the attacks of random games in the real VASSAL, and compares what chat says with the referee's arithmetic.

PYTHONPATH=tests python -m support.odds_in_vassal GAME ATTACKS [SEED]
"""

import re
import sys
from dataclasses import replace
from itertools import count, islice

from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import PLANS, fresh
from adjudicator.rules.odds import CHOSEN_TABLE
from adjudicator.rules.picking import LAPSED
from adjudicator.rules.supply import Supply
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import Position
from support.engine import vassal
from support.random_play import play, start
from wargame import load_game


def rolls_in(game, first_seed=0):
    """Each state with its roll, but for those with a beaten defender, whom a fresh table would not show as one."""
    for seed in count(first_seed):
        for state, action, _, _ in play(start(game), seed):
            if action.verb == COMBAT_ROLL:
                defenders = state.book[CombatRoll].parties(state, action)[1]
                if fresh(state, defenders) == defenders:
                    yield state, action


def as_shown(state):
    """With the markers that tidy players would have put on and taken off."""
    supply = state.game.rules.supply
    for piece in state.position:
        if supply and piece.is_unit:
            marks = piece.marks - {supply.marker} | (
                {supply.marker} if state.book[Supply].is_out(state, piece) else set()
            )
            piece = replace(piece, marks=frozenset(marks))
        yield replace(piece, marks=frozenset(m for m in piece.marks if (piece.id, m) not in state[LAPSED]))


def told(player, state, action):
    """What chat says from the declaration on, and what the module asked. Each question is answered with Yes."""
    game = state.game
    player.start(Play("", state.book.scenario.id, Position(game, as_shown(state), state.moment), ()))
    before = len(player.chat())
    player.do(ev.Attacked(action.place, state[PLANS][action.place].pieces))
    if state[CHOSEN_TABLE]:
        player.do(ev.Declared(game.rules.combat.tables[state[CHOSEN_TABLE]].button))
    player.ask("will-pick", *["Yes"] * 12)
    player.do(ev.Rolled(action.dice, ev.COMBAT, action.piece))
    return player.chat()[before:], [question for (question,) in player.ask("questions")]


def agrees(state, action, chat):
    reckoning = state.book[CombatRoll].reckoning(state, action)
    odds = [line for line in chat if line.startswith("Attack on")][-1]
    code = reckoning.result(action.total)
    gives = any(f"{word} {code}:" in line for line in chat[-2:] for word in ("gives", "or"))
    attack, defense = (f"{round(float(total), 2):g}" for total in (reckoning.attack, reckoning.defense))
    against = "" if reckoning.by_strength else rf" against (.* )?{defense}( \(.*\))?"
    is_summed = re.search(rf"[ ]{attack}( \(.*\))?{against} is ", odds)
    # Of several hexes that come to the same, either may be the one that is shown.
    is_summed = is_summed or " and " in odds.partition(":")[0]
    return (
        gives
        and bool(is_summed)
        and any(f"{before} {reckoning.column}" in odds for before in (":", "is", "under"))
    )


def main(name, attacks, seed="0"):
    game, wrong = load_game(name), 0
    with vassal(game) as player:
        for state, action in islice(rolls_in(game, int(seed)), int(attacks)):
            chat, questions = told(player, state, action)
            wrong += not (same := agrees(state, action, chat))
            if same and not questions:
                continue
            print("same" if same else "DIFFERENT", state.book[CombatRoll].reckoning(state, action).words())
            print(
                *(f"    {line}" for line in (*chat[-3:], *questions) if not line.startswith("Roll")),
                sep="\n",
                flush=True,
            )
    print(f"{attacks} attacks, {wrong} different")


if __name__ == "__main__":
    main(*sys.argv[1:])
