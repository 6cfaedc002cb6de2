"""Referees many random games: honest and untidy ones, and ones with a fault planted.

PYTHONPATH=tests python -m support.trials GAME GAMES [FIRST_SEED [SCENARIO [TURNS]]] [--honest]
"""

import random
import sys
import time
from collections import Counter

from adjudicator.engine.actions import Action, Form
from adjudicator.referee.referee import Referee
from builder.newgame import STARTER
from support.casebook import game_named
from support.random_play import Turn, play, start
from support.scrambler import SLIPS, Scrambler


def opening(name, scenario=""):
    return start(game_named(STARTER if name == "starter" else name), scenario)


def honest_game(state, seed, turns=None, slips=SLIPS):
    """Its logs, and the state that they should lead to."""
    played = list(play(state, seed, turns))
    return Scrambler(state, seed, slips).follow(played).plays(), played[-1].after


def mistakes(state, action, rng):
    """The action with one thing changed, or something that nothing calls for."""
    units = state.position.units()
    if action.form is Form.DRAG and action.place.hex:
        near = [hex_ for hex_ in action.place.hex.within(2) if hex_ != action.place.hex]
        places = (state.world.hex(action.place.board, hex_) for hex_ in rng.sample(near, len(near)))
        yield from (
            action._replace(place=place) for place in places if place and place != state[action.piece].place
        )
    elif units and rng.random() < 0.1:
        unit = rng.choice(units)
        yield Action("otherwise", Form.DRAG, (unit.id,), state.position.dead_pile(unit))


def game_with_a_fault(state, seed, turns=2):
    """Its logs up to the end of the fault's phase, and the fault's code. None if no chance came."""
    rng, played = random.Random(seed), list(play(state, seed, turns))
    for at in rng.sample(range(len(played)), len(played)):
        before, action, _, side = played[at]
        # A second drag of one piece may be honestly read as a part of the first.
        is_fresh = not any(
            t.before.moment == before.moment and action.piece in t.action.pieces for t in played[:at]
        )
        for wrong in mistakes(before, action, rng) if before.moment.turn and is_fresh else ():
            verbs = before.book.showing_as(wrong)
            meanings = [
                each for verb in verbs for each in verb.meanings(before, wrong._replace(verb=verb.id))
            ]
            # It is a fault only if no verb allows it.
            if all(before.force(each).at_fault for each in meanings or [wrong]) and (
                wrong in meanings or not meanings
            ):
                after = before.force(wrong if meanings else wrong._replace(verb="otherwise"))
                rest = []
                for turn in play(after, seed):
                    if turn.before.moment != after.moment or wrong.piece in turn.action.pieces:
                        break
                    rest.append(turn)
                scrambler = Scrambler(state, seed).follow(
                    [*played[:at], Turn(before, wrong, after, side), *rest]
                )
                return scrambler.plays(), next(each.code for each in after.objections if each.is_fault)
    return None


def accusations(referee):
    return [
        f"{r.log}, step {r.step}: {r.code}: {r.message}" for r in referee.rulings if r.verdict == "illegal"
    ]


def main(name, games, first="0", scenario="", turns="", plants=True):
    state, verdicts, counts, clock = opening(name, scenario), Counter(), Counter(), Counter()
    for seed in range(int(first), int(first) + int(games)):
        began = time.process_time()
        plays, end = honest_game(state, seed, int(turns) if turns else None)
        clock["playing"] += (played := time.process_time()) - began
        referee = Referee(plays)
        clock["refereeing"] += time.process_time() - played
        verdicts.update(str(ruling.verdict) for ruling in referee.rulings)
        counts["with the same result"] += referee.state.result == end.result
        if found := accusations(referee):
            counts["accused"] += 1
            print("accused: seed", seed, found[0][:300], flush=True)
        if planted := plants and game_with_a_fault(state, seed):
            codes = [ruling.code for ruling in Referee(planted[0]).rulings if ruling.verdict == "illegal"]
            counts["faults planted"] += 1
            counts["found"] += bool(codes)
            counts["found alone, with their code"] += codes == [planted[1]]
            if codes != [planted[1]]:
                print("planted: seed", seed, planted[1], "gave", codes, flush=True)
    seconds = {what: round(total / int(games), 2) for what, total in clock.items()}
    print(f"{games} games: {dict(counts)}; rulings: {dict(verdicts)}; CPU seconds a game: {seconds}")


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--honest"]
    if not 2 <= len(words) <= 5:
        sys.exit(__doc__)
    main(*words, plants="--honest" not in sys.argv)
