"""What holds in any random game, whichever game it is."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import pytest
from support.casebook import faults
from support.random_play import play
from support.scrambler import Scrambler
from support.trials import accusations, game_with_a_fault, honest_game, mistakes, opening

from adjudicator.engine.actions import NEXT_PHASE, Form
from adjudicator.engine.findings import places_of
from adjudicator.engine.rulebook import Rulebook
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulesets import rules_of
from adjudicator.rules.attacks import Attack
from adjudicator.rules.ground import Ground
from adjudicator.rules.search import as_price
from adjudicator.rules.supply_lines import SupplyLines
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step

GAMES = {
    "starter": ("", None),
    "visegrad": ("", 2),
    "red-dragon-falling": ("", 1),
    "next-war-poland": ("suwalki-gap", 1),
    "waterloo": ("", 2),
    "moscow-1941": ("", 2),
}
"""The scenario, and the last turn to play."""


@cache
def played(game):
    scenario, turns = GAMES[game]
    state = opening(game, scenario)
    return state, list(play(state, 0, turns))


def logs_of(game, slips=()):
    state, turns = played(game)
    return Scrambler(state, 0, slips).follow(turns).plays()


def verdicts(plays):
    return sorted((ruling.verdict, ruling.code, ruling.pieces) for ruling in Referee(plays).rulings)


@pytest.mark.parametrize("game", GAMES)
def test_what_is_listed_is_allowed_and_no_state_is_a_dead_end(game):
    rng = random.Random(0)
    for turn in rng.sample(played(game)[1], 25):
        actions = turn.before.actions()
        assert actions
        assert [a for a in rng.sample(actions, min(len(actions), 8)) if turn.before.why_not(a)] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_drag_is_allowed_only_if_it_is_listed(game):
    rng, refused = random.Random(0), 0
    drags = [turn for turn in played(game)[1] if turn.action.form is Form.DRAG and turn.action.place.hex]
    for state, action, _, _ in rng.sample(drags, min(len(drags), 10)):
        listed = [
            each for each in state.actions() if (each.verb, each.pieces) == (action.verb, action.pieces)
        ]
        listed += [step for each in listed if not each.place for step in state.apply(each).actions()]
        for other in mistakes(state, action, rng):
            assert (state.why_not(other) is None) == (other in listed), state.words(other)
            refused += other not in listed
    assert refused


def afresh(state):
    """The same state under rules that have seen no other, with nothing remembered."""
    twin, book = state.draft(), state.book
    twin.book = Rulebook(state.game, rules_of(state.game), book.scenario.id, book.options)
    twin._memo, twin.position._memo, twin.position._selected = {}, {}, {}
    return twin


def answers(state, action):
    after = state.force(action)
    return (
        state.owed(),
        [offer for verb in state.open_verbs() for offer in state.book.verbs[verb].offers(state)],
        state.barred(NEXT_PHASE),
        [*(state.book.verbs[action.verb].choices(state, action._replace(place=None)) or ())]
        if action.form is Form.DRAG
        else [],
        (after.objections, after.findings, list(after.position), after.owed()),
    )


@pytest.mark.parametrize("game", GAMES)
def test_what_the_rules_keep_from_earlier_states_changes_no_answer(game):
    turns = played(game)[1]
    # One of each verb, and as many at random. What is kept goes stale from one state to the next.
    picked = {turn.action.verb: at for at, turn in enumerate(turns)}.values()
    for at in sorted({*picked, *random.Random(0).sample(range(len(turns)), len(picked))} - {0}):
        answers(turns[at - 1].before, turns[at - 1].action)
        state, action = turns[at - 1].before.force(turns[at - 1].action), turns[at].action
        assert answers(state, action) == answers(afresh(state), action), state.words(action)


@pytest.mark.parametrize("game", GAMES)
def test_a_rule_that_is_not_asked_has_nothing_to_say(game):
    for state, action, after, _ in played(game)[1]:
        book, awake = state.book, state.book.awake(state)
        asked = {*awake.offering, *(id_ for x in state.duties() for id_ in x.verbs)}
        assert [x for id_, verb in book.verbs.items() if id_ not in asked for x in verb.offers(state)] == []
        assert [x for rule in book.rules if rule not in awake.owing for x in rule.owed(state)] == []
        assert [
            x for rule in book.rules if rule not in awake.forbidding for x in rule.forbids(state, action)
        ] == []
        asked_too = after.draft()
        for rule in (rule for rule in book.rules if rule not in awake.following):
            rule.after(asked_too, action)
        assert (asked_too, asked_too.findings) == (after, [])
        assert state.position.face_down == {p.id for p in state.position if p.hidden or p.untried}


@pytest.mark.parametrize("game", ["starter", "visegrad", "moscow-1941"])
def test_the_quick_ways_over_the_map_agree_with_the_long_ones(game):
    start, turns = played(game)
    for ground in (Ground(start.world), Ground(start.world, flat=True)):
        for place in start.world.places.values():
            tolls = ((end, ground.toll(place, end)) for end in start.world.neighbours(place))
            assert [*ground.steps(place)] == [(end, as_price(toll.cost)) for end, toll in tolls if toll]
    supply = start.book[SupplyLines]
    for state, _, _, _ in turns[:: len(turns) // 8]:
        lines = supply.lines(state, units := state.position.units())
        assert supply.without_line(state, units) == [unit for unit in units if not lines[unit.id]]


@pytest.mark.parametrize("game", ["starter", "visegrad", "waterloo", "moscow-1941"])
def test_a_unit_that_makes_for_a_hex_goes_by_one_of_its_listed_ways(game):
    rng, stopped = random.Random(0), 0
    moves = [turn for turn in played(game)[1] if turn.action.verb in ("move", "bring-on")]
    for state, action, _, _ in rng.sample(moves, min(len(moves), 15)):
        listed, quick, pick = afresh(state), afresh(state), action._replace(place=None)
        places = [*listed.book.verbs[pick.verb].choices(listed, pick).places()]
        headings, as_far_as = quick.book.verbs[pick.verb].choices(quick, pick).headings()
        for heading in rng.sample(headings, min(len(headings), 6)):
            stopped += (end := as_far_as(heading)) != heading
            if end:
                assert end in places
                after, expected = (each.force(pick._replace(place=end)) for each in (quick, listed))
                assert (after.objections, after.findings) == (expected.objections, expected.findings)
    assert stopped or game == "waterloo"


@pytest.mark.parametrize("game", ["starter", "visegrad", "moscow-1941"])
def test_the_units_that_could_join_an_attack_are_those_with_no_fault(game):
    states = [turn.before for turn in played(game)[1] if "combat" in turn.before.phase.does]
    for state in states[:: len(states) // 6]:
        attack, position = state.book[Attack], state.position
        pairs = product(places_of(position.enemies(state.side)), position.units(state.side))
        assert {(to, unit.id) for to, units in attack.openings(state).items() for unit in units} == {
            (to, unit.id) for to, unit in pairs if not any(attack.faults_in(state, [unit], to))
        }


def test_copies_of_a_position_keep_their_own_stacks_however_seldom_they_are_read():
    rng, start = random.Random(0), opening("visegrad").position
    places = [*rng.sample(sorted(start.game.world.places.values()), 12), None]
    # Each with its pieces in the order that they were put down.
    versions = [(start.copy(), {piece.id: piece for piece in start})]
    for _ in range(60):
        position, pieces = rng.choice(versions)
        if rng.random() < 0.7:
            position, pieces = position.copy(), dict(pieces)
            versions.append((position, pieces))
        for _ in range(rng.choice([1, 5, 100])):
            piece = pieces.pop(rng.choice(sorted(pieces)))
            if rng.random() < 0.02:
                position.remove(piece.id)
            else:
                position.put(pieces.setdefault(piece.id, piece.moved(rng.choice(places))))
        position, pieces = rng.choice(versions)
        assert position.pieces == pieces
        for place in places:
            assert position.at(place) == [piece for piece in pieces.values() if piece.place == place]
        units = [p for p in pieces.values() if p.is_unit and p.on_map and position.side(p) == "allied"]
        assert position.units("allied") == units == position.enemies("russian")


@pytest.mark.parametrize("game", GAMES)
def test_splitting_a_log_changes_no_verdict(game):
    whole, split = logs_of(game), []
    for log in whole:
        first = replace(log, steps=log.steps[: len(log.steps) // 2])
        split += [
            first,
            replace(log, name=f"more {log.name}", opening=first.end(), steps=log.steps[len(first.steps) :]),
        ]
    assert verdicts(split) == verdicts(whole)


@pytest.mark.parametrize(
    ("game", "scenario", "seed"),
    [
        ("starter", "", 0),
        ("starter", "", 1),
        ("visegrad", "", 2),
        ("waterloo", "plancenoit", 0),
        ("moscow-1941", "gates", 0),
    ],
)
def test_an_untidy_honest_game_is_played_out_with_no_fault(game, scenario, seed):
    plays, end = honest_game(opening(game, scenario), seed)
    referee = Referee(plays)
    assert accusations(referee) == []
    assert end.is_over
    assert referee.state.result == end.result


@pytest.mark.parametrize(("game", "seed"), [("starter", 0), ("starter", 1), ("starter", 2), ("visegrad", 2)])
def test_a_planted_fault_is_found_alone(game, seed):
    plays, code = game_with_a_fault(opening(game), seed)
    assert [found for _, found in faults(Referee(plays).rulings)] == [code]


@pytest.mark.parametrize("game", ["waterloo", "moscow-1941"])
def test_a_planted_fault_draws_one_ruling(game):
    """Its code may differ: a unit that arrives in the wrong hex may as well have arrived and gone too far."""
    plays, _ = game_with_a_fault(opening(game), 0, turns=1)
    assert len(faults(Referee(plays).rulings)) == 1


def test_correction_mode_that_is_left_on_accuses_nobody_and_hides_no_attack():
    logs = logs_of("visegrad")
    steps = [step.events for log in logs for step in log.steps]
    attacks = sum(turn.action.verb == "combat-roll" for turn in played("visegrad")[1])
    for at in range(5, len(steps), len(steps) // 4):
        events = [*steps[:at], (ev.Correcting(True),), *steps[at:]]
        log = Play(
            "all.vlog",
            logs[0].scenario,
            logs[0].opening,
            tuple(Step(*each) for each in enumerate(events, 1)),
            whole=True,
        )
        rulings = Referee([log]).rulings
        assert faults(rulings) == [], at
        assert sum(ruling.code == "combat.resolved" for ruling in rulings) == attacks > 0, at


def test_a_die_that_could_just_be_for_one_phase_is_still_tried_in_the_next():
    # The button is two phases behind an attack in the chat, and a traffic roll lies between.
    plays, _ = honest_game(opening("visegrad"), 51178, turns=7)
    assert accusations(Referee(plays)) == []
