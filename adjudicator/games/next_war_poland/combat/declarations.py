"""What is declared between an attack and its roll: support, lead units, and a Land Area's stack [S9.2, 6.4]."""

from collections.abc import Collection, Iterable, Iterator
from typing import ClassVar, Literal, NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, ids, listed, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Otherwise, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.combat.attackers import NAMED_STACK, Attackers
from adjudicator.games.next_war_poland.combat.support import PLEDGED, Aid, Support
from adjudicator.games.next_war_poland.movement.helicopters import AWAY, is_base
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS, fresh
from wargame.places import Place
from wargame.wording import counted

LEADS = Fact[tuple[str, ...]]((), "phase")
NET_SUPPORT = Fact[int | None](None, "phase")
TURN_TO_DECLARE = Fact[Literal["attacker", "defender", "done"]]("attacker", "phase")
"""Only strict play hands over. On a table, either side declares when it likes."""
EARLY = Fact[tuple[Action, ...]]((), "turn")
"""Declarations that wait for the combat segment."""
DECLARATIONS = ("support", "allied-air", "non-allied-air", "lead", "defend", "declare-no-more")


class Fight(NamedTuple):
    target: Place
    attackers: list[Piece]
    defenders: list[Piece]


class Declaration(WarVerb):
    """Like the attack itself, it is a plan, and is judged at the roll."""

    forms: ClassVar[Collection[Form]] = (Form.PRESS,)
    provisional = slips.LESS_COMMON

    def fights(self, state: State) -> list[Fight]:
        """The attacks that wait for their rolls, the latest first."""
        attack, found = self.book[Attackers], []
        for target, plan in reversed(list(state[PLANS].items())):
            attackers = attack.attackers(state, target, plan.pieces)
            side = state.position.side(attackers[0]) if attackers else ""
            if attackers and state.is_for("combat", side):
                found.append(Fight(target, attackers, attack.defenders(state, target, side)))
        return found

    def fits(self, state: State, seen: Action) -> bool:
        return "combat" in state.phase.does and bool(self.fights(state) or not state[PLANS])

    def offers(self, state: State) -> Iterator[Action]:
        turn = state[TURN_TO_DECLARE]
        for fight in self.fights(state)[:1] if turn != "done" else ():
            units = fight.attackers if turn == "attacker" else fight.defenders
            needs_a_stack = turn == "defender" and not fight.target.hex and units[1:] and excess(state, units)
            if isinstance(self, Defend) or not needs_a_stack:
                yield from self.offers_to(state, fight, units)

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterable[Action]:
        """What the side with these units may declare."""
        return ()


class Pledge(Declaration):
    late = Leeway(
        "combat.declared-late",
        "This was declared only after the roll, which needs the other player's consent: {}.",
        within=4,
        past_attacks=False,
        price=slips.LESS_COMMON,
    )

    def aid(self, state: State, action: Action) -> Aid:
        raise NotImplementedError

    def meanings(self, state: State, seen: Action) -> list[Action]:
        """Support that follows each of several attacks belongs with each; otherwise with the next roll."""
        if not self.fits(state, seen):
            return []
        targets: list[Place | None] = [fight.target for fight in self.fights(state)]
        if not targets or (targets[1:] and not any(aid.target for aid in state[PLEDGED])):
            targets.insert(0, None)
        return [seen._replace(place=target) for target in targets]

    def _others(self, state: State, aid: Aid) -> list[Aid]:
        """A second declaration replaces the first, unless that is for another attack which still stands."""
        same = aid.side, aid.piece and aid.piece.id
        return [
            each
            for each in state[PLEDGED]
            if (each.side, each.piece and each.piece.id) != same
            or (each.target != aid.target and (each.target in state[PLANS] or len(state[PLANS]) > 1))
        ]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        aid = self.aid(state, action)
        for target, attackers, defenders in self.fights(state):
            if target == action.place:
                given = [*(each for each in self._others(state, aid) if each.target == target), aid]
                faults = self.book[Support].faults_in(state, given, [*attackers, *defenders], target)
                yield from (finding for each, finding in faults if each is aid)

    def perform(self, state: State, action: Action) -> None:
        likeliest = [meaning.place for meaning in self.meanings(state, action)][:1]
        aid = self.aid(state, action)
        aid = aid._replace(out_of_turn=likeliest != [action.place], is_ahead=not self.fights(state))
        state[PLEDGED] = (*self._others(state, aid), aid)


class GiveSupport(Pledge):
    id = "support"
    buttons = ("support",)

    def aid(self, state: State, action: Action) -> Aid:
        piece, away = state[action.piece], state[AWAY].get(action.piece)
        piece = piece.moved(away[0]) if away and state.known else piece
        unready = self.book[Support].unready(state, piece)
        return Aid(state.position.side(piece), piece, 0, action.place, self.id, unready=unready)

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece) and super().fits(state, seen)

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterator[Action]:
        pledged = [aid.piece for aid in state[PLEDGED]]
        side, support = state.position.side(units[0]), self.book[Support]
        ships = (
            ship
            for ship in state.position.select(f"naval {side}")
            if support.can_bombard(state, ship, fight.target)
        )
        planes = (
            piece for piece in self.book[Aircraft].in_box(state, "ready", side) if not is_a(piece, "weasel")
        )
        for piece in (*support.at_hand(state, side), *ships, *planes):
            if piece not in pledged:
                yield self.action(piece, place=fight.target)

    def words(self, state: State, action: Action) -> str:
        return f"support the combat with {state[action.piece].name}"


class AirSupport(Pledge):
    def side_of(self, state: State, action: Action) -> str:
        return self.id.removesuffix("-air")

    def aid(self, state: State, action: Action) -> Aid:
        return Aid(self.side_of(state, action), None, max(action.amount or 0, 0), action.place, self.id)

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterator[Action]:
        action, side = self.action(place=fight.target), state.position.side(units[0])
        if side == self.side_of(state, action) and not any(aid.verb == self.id for aid in state[PLEDGED]):
            left = self.book[Support].air_in_hand(state, side)
            yield from (action._replace(amount=points) for points in range(1, left + 1))

    def words(self, state: State, action: Action) -> str:
        return f"support the combat with {counted(action.amount or 0, 'air point')}"


class AlliedAir(AirSupport):
    id = "allied-air"
    buttons = ("allied-air",)


class NonAlliedAir(AirSupport):
    id = "non-allied-air"
    buttons = ("non-allied-air",)


class EarlyDeclaration(WarVerb):
    """An attack may be laid out, with its support, while units are still moving."""

    id = "early-declaration"
    forms = (Form.PRESS,)
    buttons = ("support", "allied-air", "non-allied-air", "lead")
    opens_phase = False

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        if "movement" in state.phase.does and state[PLANS]:
            yield seen._replace(place=list(state[PLANS])[-1])

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield silent(unlikely=slips.COMMON)

    @only_with(PLANS)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """A plain die that follows such an attack is its roll, with the button forgotten. So is fire at its support."""
        is_unread = action.verb == Otherwise.id and action.form is Form.ROLL
        if is_unread and action.option == "flak" and any(each.piece == action.piece for each in state[EARLY]):
            yield silent(unlikely=slips.RULED_OUT)
        if is_unread and not action.option and "movement" in state.phase.does and state[PLANS]:
            where = listed(map(self.at, state[PLANS]), "or")
            message = f"The play fits only if the {action.total} was not for the attack on {where}."
            yield unchecked("dice.passed-over", message, places=tuple(state[PLANS]), unlikely=slips.SELDOM)

    def perform(self, state: State, action: Action) -> None:
        state[EARLY] += (action._replace(verb=action.option),)

    def begin_phase(self, state: State) -> None:
        if "combat" in state.phase.does and (early := state[EARLY]):
            state[EARLY] = ()
            for action in (each for each in early if each.place in state[PLANS]):
                self.book.verbs[action.verb].perform(state, action)


class NetSupport(Declaration):
    id = "net-support"
    buttons = ("net-support",)

    def perform(self, state: State, action: Action) -> None:
        state[NET_SUPPORT] = action.amount or 0


class Lead(Declaration):
    id = "lead"
    buttons = ("lead",)

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterable[Action]:
        able = list(filter(is_combat_unit, fresh(state, units)))
        return map(self.action, able) if able[1:] and set(ids(able)).isdisjoint(state[LEADS]) else ()

    def perform(self, state: State, action: Action) -> None:
        state[LEADS] += action.pieces

    def words(self, state: State, action: Action) -> str:
        return f"lead the combat with {state[action.piece].name}"


class Defend(Declaration):
    id = "defend"
    buttons = ("defend",)

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterator[Action]:
        if fight.target.hex or units is not fight.defenders:
            return
        side = state.position.side(units[0])
        # Support depends on who defends, so the stack comes first.
        if any(aid.side == side for aid in state[PLEDGED]):
            return
        waiting = fresh(state, self.stack(state, fight.target, side))
        named = [unit for unit in waiting if unit.id in state[NAMED_STACK]]
        for unit in waiting if waiting[1:] else ():
            if unit not in named and not (named and excess(state, [*named, unit])):
                yield self.action(unit)

    def perform(self, state: State, action: Action) -> None:
        state[NAMED_STACK] = state[NAMED_STACK].union(action.pieces)

    def words(self, state: State, action: Action) -> str:
        return f"put {state[action.piece].name} in the stack that defends"


class DeclareNoMore(Declaration):
    """The attacker declares first, and then the defender."""

    id = "declare-no-more"
    forms = ()

    def offers_to(self, state: State, fight: Fight, units: list[Piece]) -> Iterator[Action]:
        yield self.action(place=fight.target)

    def perform(self, state: State, action: Action) -> None:
        state[TURN_TO_DECLARE] = "defender" if state[TURN_TO_DECLARE] == "attacker" else "done"

    def owed(self, state: State) -> Iterator[Owed]:
        turn = state[TURN_TO_DECLARE]
        for target, attackers, _ in self.fights(state)[:1] if turn != "attacker" else ():
            side, where = state.position.side(attackers[0]), self.at(target)
            if turn == "defender":
                yield Owed(enemy_of(side), f"declare the defense of {where}", (target,), DECLARATIONS)
            else:
                yield Owed(side, f"roll for the attack on {where}", (target,), (COMBAT_ROLL,))

    def after(self, state: State, action: Action) -> None:
        """What was declared for an attack goes with it."""
        if action.form is Form.CANCEL and not state[PLANS]:
            state[PLEDGED], state[LEADS] = (), ()

    def side_of(self, state: State, action: Action) -> str:
        return state.side if state[TURN_TO_DECLARE] == "attacker" else enemy_of(state.side)

    def words(self, state: State, action: Action) -> str:
        return f"declare nothing more for the combat in {self.at(action.place)}"


class FlyIn(WarVerb):
    """A helicopter is put on an attack, as on a table, and later back at its base."""

    id = "fly-in"
    opens_phase = False
    forms = (Form.DRAG,)

    def fits(self, state: State, seen: Action) -> bool:
        piece, to = state[seen.piece], seen.place
        if not (
            to
            and is_a(piece, "helicopter")
            and self.theatre.is_in_play(piece.place)
            and self.theatre.is_in_play(to)
        ):
            return False
        away = state[AWAY].get(piece.id)
        enemies = self.stack(state, to, enemy_of(state.position.side(piece)))
        onto_enemy = enemies and (to.hex or not state.is_for("movement", state.position.side(piece)))
        return bool(
            "combat" in state.phase.does or (onto_enemy and state.moment.turn) or (away and away[0] == to)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, away = state[action.piece], state[AWAY].get(action.piece)
        goes_home = away and away[0] == action.place
        if state.is_for("movement", enemy_of(state.position.side(piece))) and not goes_home:
            # While the enemy moves, it is more likely that a press was missed and this is a rebasing.
            yield silent(unlikely=slips.IN_TROUBLE)

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        assert piece.place
        away = dict(state[AWAY])
        base, _ = away.pop(piece.id, (piece.place, None))
        is_overrun = base.hex and self.stack(state, base, enemy_of(state.position.side(piece)))
        has_fled = is_overrun and action.place and is_base(self.theatre, action.place)
        state[AWAY] = away if action.place == base or has_fled else {**away, piece.id: (base, state.moment)}
        state.handle(action)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and action.verb != self.id and action.piece in state[AWAY]:
            self.corrected(state, state[action.piece])

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, AWAY, piece.id)
