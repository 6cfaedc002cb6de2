"""Writing out the phases that a turn repeats, so that the module, the logs and the referee see a plain list."""

from dataclasses import replace

from wargame.folder.faults import quoted
from wargame.folder.stack import Stack
from wargame.game import Game
from wargame.sequence import Impulse, Phase, Round

MOST_PHASES = 200


def with_repeats(stack: Stack, game: Game) -> Game:
    sequence, taken = game.sequence, set[str]()
    firsts: dict[str, Round] = {}
    for each in sequence.rounds.values():
        if slip := _slip(game, each, taken):
            stack.complain(("sequence", "rounds", each.id, "phases"), slip)
        elif sequence.phases.keys() >= set(each.phases):
            firsts[each.phases[0]] = each
            taken.update(each.phases)
    phases: list[Phase] = []
    for phase in sequence.phases.values():
        if repeated := firsts.get(phase.id):
            numbers = range(1, repeated.times + 1)
            phases += [_copy(game, repeated, id_, number) for number in numbers for id_ in repeated.phases]
        elif phase.id not in taken:
            phases.append(phase)
    return replace(game, sequence=replace(sequence, phases={p.id: p for p in phases})) if firsts else game


def _slip(game: Game, repeated: Round, taken: set[str]) -> str:
    ids, named = list(game.sequence.phases), list(repeated.phases)
    if not named:
        return "Name the phases that are repeated."
    if named[0] in ids and set(named) <= set(ids) and ids[ids.index(named[0]) :][: len(named)] != named:
        return "These phases must follow one another in the sequence of play, in this order."
    if not taken.isdisjoint(named):
        return "A phase can be in only one round."
    if repeated.times * len(named) > MOST_PHASES:
        return f"That makes {repeated.times * len(named):,} phases, and a round may have {MOST_PHASES}."
    copies = (f"{id_}-{number}" for id_ in named for number in range(2, repeated.times + 1))
    if clash := next((id_ for id_ in copies if id_ in ids), None):
        return f"A repeat would be called {quoted(clash)}, and another phase is. Rename that one."
    return ""


def _copy(game: Game, repeated: Round, id_: str, number: int) -> Phase:
    phase = game.sequence.phases[id_]
    side = repeated.side_for(number) if not (phase.side or repeated.reversed) else ""
    return replace(
        phase,
        id=f"{id_}-{number}" if number > 1 else id_,
        name=f"{phase.name} {number}" + (f" ({game.sides[side].name})" if side in game.sides else ""),
        side=phase.side or side,
        impulse=Impulse(repeated.id, number, id_, phase.name, shared=not phase.side),
    )
