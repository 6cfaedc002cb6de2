"""What the chat gives an attack: support that was only said, and what the players' words rule out [S9.6.1]."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.speech import OF_BOTH, YOURS, Mention, Mood, Remark, Role
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import MISSIONS
from adjudicator.games.next_war_poland.combat.attackers import TARGETS
from adjudicator.games.next_war_poland.combat.chat import (
    ANY,
    FLOWN_THERE,
    LEAD,
    MODELS,
    PEOPLES,
    VOCABULARY,
    WHOLE_STACK,
    Figures,
    figures_in,
)
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.support import (
    MOST_AIR_POINTS,
    MOST_OF_A_KIND,
    ONCE_A_SEGMENT,
    Aid,
    Support,
)
from adjudicator.games.next_war_poland.movement.lift import AIRMOBILE, can_use
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from adjudicator.rules.movement import Movement
from wargame.places import Place
from wargame.wording import counted

UNDECLARED_KINDS = ("artillery", "hq", "helicopter", "air")
MOST_LINES = 12


class Line(NamedTuple):
    remarks: tuple[Remark, ...]
    side: str
    """Empty if the logs do not show who spoke."""
    waiting: Place | None
    """The one attack that was then declared and not yet rolled."""
    is_old: bool = False
    """Whether a combat has been rolled or a unit moved since."""
    is_last: bool = True
    """Whether nothing at all has been done since."""

    @property
    def mentions(self) -> list[Mention]:
        """A question declares nothing. In `the rockets in support`, the last word adds nothing."""
        found = [m for remark in self.remarks for m in remark.mentions if m.mood is not Mood.ASKED]
        is_particular = any(each.kind not in ("", ANY, LEAD) and not each.is_refused for each in found)
        return [each for each in found if each.kind != ANY or each.is_refused or not is_particular]


class Word(NamedTuple):
    """A mention which says that support is given now, and how much or which."""

    mention: Mention
    model: str
    """A part of the ids of the counters that may be meant."""
    is_plain: bool
    """Whether it is a player's own word about this very attack."""
    is_sure: bool
    """Whether it is that, and no roll or move since may have changed his mind."""


class Said(NamedTuple):
    """An aid that the chat gave an attack."""

    aid: Aid
    phase: str
    is_sure: bool


LINES = Fact[tuple[Line, ...]]((), "turn")
SAID = Fact[tuple[Said, ...]]((), "turn")


@dataclass
class Heard:
    """The chat about one attack. Support is keyed by side and kind."""

    aid: list[Aid] = field(default_factory=list)
    """What it gives, in so many words."""
    sure: list[Aid] = field(default_factory=list)
    """The part of that which can have been meant for no other attack."""
    chosen: list[Aid] = field(default_factory=list)
    """The pieces that another just like them may stand for."""
    loose: set[tuple[str, str]] = field(default_factory=set)
    """Spoken of, with no word of how much."""
    models: set[str] = field(default_factory=set)
    """Of the helicopters that it speaks of. An empty one stands for any."""
    most: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many more points or pieces the words leave room for."""
    refused: list[str] = field(default_factory=list)
    """What it gives that the side cannot have."""
    barred: list[Aid] = field(default_factory=list)
    """The part of that which was surely meant for this attack, and is surely against the rules."""
    leads: list[Piece] = field(default_factory=list)
    sure_leads: list[Piece] = field(default_factory=list)
    """Those of them that are named in so many words, and not thought better of."""
    headcount: int | None = None
    whole_stacks: set[Place] = field(default_factory=set)
    """The hexes from which everything is said to attack."""
    named: set[str] = field(default_factory=set)
    """The attackers that it names."""
    figures: Figures = field(default_factory=Figures)
    """Those that were called out as the last thing before the roll."""
    is_silent: bool = True
    """If so, what was said before the last roll may have been meant for this one."""


class Hearing(Verb, WarRule):
    """Keeps the chat until the attack that it is about. It is never offered."""

    id = "say"
    forms = (Form.SAY,)
    provisional = 0.0
    routine = True
    opens_phase = False
    vocabulary = VOCABULARY

    def perform(self, state: State, action: Action) -> None:
        waiting = next(iter(state[PLANS])) if len(state[PLANS]) == 1 else None
        state[LINES] = (*state[LINES], Line(action.remarks, action.by, waiting))[-MOST_LINES:]

    def after(self, state: State, action: Action) -> None:
        if state[LINES] and state[LINES][-1].is_last and action.verb != self.id and not action.guessed:
            state[LINES] = (*state[LINES][:-1], state[LINES][-1]._replace(is_last=False))
        if action.verb in (COMBAT_ROLL, Movement.id) and state[LINES] and not state[LINES][-1].is_old:
            kept = (line for line in state[LINES] if any(mention.kind for mention in line.mentions))
            state[LINES] = tuple(line._replace(is_old=True) for line in kept)

    def end_phase(self, state: State) -> None:
        if "combat" in state.phase.does and state[TARGETS]:
            state[LINES] = tuple(line for line in state[LINES] if not line.is_old)

    def spend(self, state: State, heard: Heard) -> None:
        said = (
            Said(aid, state.moment.phase, aid in heard.sure and aid not in heard.chosen) for aid in heard.aid
        )
        state[SAID] += tuple(said)
        self.book[Support].assume(state, (), heard.aid)

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding:
        """A drag shows no helicopter, so a flight that the unit cannot make is judged as a march."""
        said = [r for line in state[LINES][-1:] if line.is_last for r in line.remarks if not r.is_tentative]
        is_flown = objection.code == "move.too-far" and any(remark.has(FLOWN_THERE) for remark in said)
        if not is_flown or can_use(state[action.piece], AIRMOBILE):
            return objection
        why = "The chat has it flown, but a unit of its kind cannot go by helicopter (S8.5.4)."
        return replace(objection, message=f"{objection.message} {why}")

    def just_named(self, state: State) -> frozenset[str]:
        """The counters that are said to lead, in a line that nothing has followed yet."""
        leads = (m for line in state[LINES][-1:] if line.is_last for m in line.mentions if m.kind == LEAD)
        return frozenset[str]().union(*(mention.named for mention in leads if mention.mood is Mood.PLAIN))

    # What is left to give.

    def air_left(self, state: State, side: str, surely: bool = True) -> int | None:
        """Less what the chat has given, or only what it has surely given."""
        left = self.book[Support].air_left(state, side)
        said = (each.aid for each in state[SAID] if each.aid.side == side and (each.is_sure or not surely))
        return None if left is None else max(left - sum(aid.air_points for aid in said), 0)

    def is_spent(self, state: State, piece: Piece, surely: bool = True) -> bool:
        phases = [
            each.phase
            for each in state[SAID]
            if each.aid.piece and each.aid.piece.id == piece.id and (each.is_sure or not surely)
        ]
        has_flown = is_a(piece, *ONCE_A_SEGMENT) and state.moment.phase in phases
        return has_flown or len(phases) >= self.book[Support].missions_left(state, piece)

    def able(self, state: State, fight: Engagement, side: str) -> list[Aid]:
        """The pieces that could still be added to an attack."""
        support, units = self.book[Support], [*fight.attackers, *fight.defenders]
        taken = {aid.piece.id for aid in fight.aid if aid.piece}
        offered = (Aid(side, piece) for piece in support.at_hand(state, side) if piece.id not in taken)
        return [
            aid
            for aid in offered
            if aid.piece
            and support.reaches(state, aid, fight.target)
            and not (
                self.is_spent(state, aid.piece) or any(support.faults_in(state, [aid], units, fight.target))
            )
        ]

    # What was said of an attack.

    def heard(self, state: State, fight: Engagement) -> Heard:
        """`fight` has what was declared in the module."""
        heard, lines = Heard(), state[LINES]
        firm: dict[tuple[str, str], list[Word]] = {}
        denied: set[tuple[str, str]] = set()
        attacker = state.position.side(fight.attackers[0])
        held = state[TARGETS].union(places_of(state.position.units(enemy_of(attacker))) if lines else ())
        for index, line in enumerate(lines):
            places = {place for remark in line.remarks for place in remark.places if place in held}
            if not line.is_old or fight.target in places:
                heard.is_silent = False
                heard.named.update(
                    unit.id for unit in fight.attackers for r in line.remarks if unit.counter.id in r.named
                )
                heard.headcount = next(filter(None, (r.headcount for r in line.remarks)), heard.headcount)
                sweeping = (
                    r for r in line.remarks if r.has(WHOLE_STACK) and not (r.is_tentative or line.is_old)
                )
                heard.whole_stacks.update(*(remark.places for remark in sweeping))
            is_amended_later = any(remark.amends for each in lines[index:] for remark in each.remarks)
            if line is lines[-1] and line.is_last and places <= {fight.target}:
                heard.figures = figures_in(line.remarks)
            # `Everything on the 25th` names the hex by its defender.
            meant = {id_ for mention in line.mentions if mention.by_number for id_ in mention.counters}
            is_aimed = not (places or line.is_old) and any(u.counter.id in meant for u in fight.defenders)
            for mention in line.mentions:
                about = {fight.target} if is_aimed else mention.about(held)
                if (about and fight.target not in about) or (not about and line.is_old):
                    continue
                if mention.kind == LEAD and not mention.is_refused and mention.mood < Mood.SUPPOSED:
                    leads = self._leaders(state, fight, mention, line)
                    heard.leads += leads
                    is_open = mention.mood is not Mood.PLAIN or is_amended_later or line.is_old
                    heard.sure_leads += [] if is_open else leads
                mention, model = self._exactly(state, fight, mention, line)
                if mention.kind in ("", LEAD):
                    continue
                kinds = UNDECLARED_KINDS if mention.kind == ANY else (mention.kind,)
                sides = self._sides(state, mention, model, line, attacker)
                keys = {(side, kind) for side in sides for kind in kinds}
                if mention.is_refused:
                    if _is_binding_denial(mention, sides, line) and not is_amended_later:
                        heard.loose -= keys  # What was said of them before was not of this attack.
                    # Who says "no air" has sent no helicopter either, unless he names one.
                    keys |= {(side, "helicopter") for side, kind in keys if kind == "air"}
                    denied |= (
                        keys if _is_binding_denial(mention, sides, line) and not is_amended_later else set()
                    )
                    continue
                heard.models.update([model] * ("helicopter" in kinds))
                is_firm = mention.mood is Mood.PLAIN and mention.kind != ANY and (mention.amount or model)
                if not is_firm or is_amended_later or sides[1:]:
                    heard.loose |= keys
                if is_firm:
                    is_new = any(remark.speaks_of_attack for remark in line.remarks)
                    is_placed = (about or places) == {fight.target} or (
                        line.waiting == fight.target and not (about or is_new)
                    )
                    is_last = index == len(lines) - 1 and not line.is_old
                    is_own = line.side != "" and (sides[0] == line.side or is_last)
                    # Whoever names the very gun, it can be only one side's.
                    is_own |= is_last and model in state.position
                    is_plain = is_placed and is_own and not is_amended_later
                    word = Word(mention, model, is_plain, is_plain and not line.is_old)
                    firm.setdefault((sides[0], mention.kind), []).append(word)
        for (side, kind), words in firm.items():
            # Both players may speak of the same thing, and the last word counts.
            for word in {word.model: word for word in words}.values():
                (self._add_air if kind == "air" else self._add_pieces)(state, fight, heard, side, word)
            if len({word.mention.amount for word in words if not word.model}) > 1:
                heard.loose.add((side, kind))
        heard.most = {key: heard.most.get(key, 0) for key in (*firm, *denied) if key not in heard.loose}
        return heard

    def _exactly(self, state: State, fight: Engagement, mention: Mention, line: Line) -> tuple[Mention, str]:
        """With the model that it names. `The 147th fires again` is as exact as a count, with no word for guns."""
        if mention.kind in MODELS:
            return mention._replace(kind="helicopter"), mention.kind
        if mention.words == "air point":
            return mention._replace(amount=mention.amount or 1), ""
        is_bare = mention.by_number and mention.kind in ("", ANY)
        if is_bare and (
            line.is_old or any(u.counter.id in mention.counters for u in (*fight.attackers, *fight.defenders))
        ):
            return mention, ""
        kind = "artillery" if is_bare else mention.kind
        meant = mention.counters if mention.by_number else mention.named
        pieces = state.position.select(kind) if kind in ("artillery", "hq") and not mention.amount else ()
        named = [piece for piece in pieces if piece.on_map and piece.counter.id in meant]
        named = [piece for piece in named if state.position.side(piece) == line.side] or named
        if len(named) != 1:
            return mention._replace(kind=kind) if named else mention, ""
        return mention._replace(kind=kind, amount=1, whose=state.position.side(named[0])), named[0].id

    def _sides(self, state: State, mention: Mention, model: str, line: Line, attacker: str) -> list[str]:
        """Whose it may be, the likelier first."""
        both = [attacker, enemy_of(attacker)]
        if mention.whose in both:
            sides = [mention.whose]
        elif mention.whose == OF_BOTH or not line.side:
            sides = both[::-1] if mention.whose == YOURS else both
        else:
            sides = [enemy_of(line.side) if mention.whose == YOURS else line.side]
        at_hand = self.book[Support].at_hand
        owners = [side for side in both if any(model in piece.id for piece in at_hand(state, side))]
        return owners if model and len(owners) == 1 else sides

    def _leaders(self, state: State, fight: Engagement, mention: Mention, line: Line) -> list[Piece]:
        units = [unit for unit in (*fight.attackers, *fight.defenders) if is_combat_unit(unit)]
        named = [unit for unit in units if unit.counter.id in mention.named]
        named = named or [unit for unit in units if _is_of_nation(unit, mention.phrase)]
        named = [unit for unit in named if state.position.side(unit) == line.side] or named
        return named if len(named) == 1 else []

    def _add_air(self, state: State, fight: Engagement, heard: Heard, side: str, word: Word) -> None:
        mention, _, is_plain, is_sure = word
        said, attacks = mention.amount or 0, side == state.position.side(fight.attackers[0])
        if given := sum(aid.air_points for aid in fight.aid if aid.side == side):
            # Fire at the points that it has does not take back the ones that it lacks.
            is_fired_at = any(m.rolls and f"{side}-air" in m.pieces for m in state[MISSIONS])
            if is_plain and is_fired_at and said > given == self.air_left(state, side):
                heard.refused.append(_too_many(self.named(side), said, given))
                heard.barred.append(Aid(side, None, said - given))
            else:
                heard.loose |= {(side, "air")} if said != given else set()
            return
        if self.terms.advanced:
            heard.loose.add((side, "air"))
            return
        left = self.air_left(state, side, surely=False)
        points = min(said, MOST_AIR_POINTS[attacks], said if left is None else left)
        if points < said:
            heard.refused.append(_too_many(self.named(side), said, points))
            heard.most[side, "air"] = said - points
            if is_plain and (said > MOST_AIR_POINTS[attacks] or left == self.air_left(state, side)):
                heard.barred.append(Aid(side, None, said - points))
        heard.aid += [Aid(side, None, points)] * bool(points)
        heard.sure += [Aid(side, None, points)] * bool(points and is_sure)

    def _add_pieces(self, state: State, fight: Engagement, heard: Heard, side: str, word: Word) -> None:
        mention, model, is_plain, is_sure = word

        def is_meant(aid: Aid) -> bool:
            return aid.side == side and aid.kind == mention.kind and bool(aid.piece and model in aid.piece.id)

        key, given = (side, mention.kind), [*fight.aid, *heard.aid]
        able = [aid for aid in self.able(state, fight, side) if is_meant(aid) and aid not in heard.aid]
        fresh = [aid for aid in able if aid.piece and not self.is_spent(state, aid.piece, surely=False)]
        nations = {unit.face.nation for unit in (*fight.attackers, *fight.defenders)}
        fresh.sort(key=lambda aid: (aid.piece and aid.piece.face.nation not in nations, -aid.die))
        wanted = (mention.amount or 1) - sum(map(is_meant, given))
        room = MOST_OF_A_KIND[side == state.position.side(fight.attackers[0])]
        room -= sum((aid.side, aid.kind) == key for aid in given)
        added = fresh[: max(min(wanted, room), 0)]
        if len(added) < wanted:
            heard.refused.append(f"'{mention.phrase}', which is out of range, used up or one too many")
        if is_plain and model and wanted > 0 and not able:
            at_hand = (Aid(side, piece) for piece in self.book[Support].at_hand(state, side))
            heard.barred += [aid for aid in at_hand if is_meant(aid) and not any(map(is_meant, given))][:1]
        # `The Hinds` may be one counter or two.
        heard.most[key] = heard.most.get(key, 0) + (
            len(able) - len(added) if not mention.amount or len(added) < wanted else 0
        )
        heard.aid += added
        heard.sure += added * is_sure
        heard.chosen += added * (len(able) > len(added))


def _too_many(side: str, said: int, most: int) -> str:
    return f"{counted(said, f'{side} air point')}, where it can have {most}"


def _is_of_nation(unit: Piece, words: str) -> bool:
    """`The Belgians lead`."""
    adjective = re.escape(unit.counter.name.split()[0].casefold())
    return bool(re.search(rf"\b(?:{adjective}s?|{PEOPLES.get(unit.face.nation, adjective)})\b", words))


def _is_binding_denial(mention: Mention, sides: list[str], line: Line) -> bool:
    """Only a player's own flat `no air` is. `No defensive air` is likelier said of the other side."""
    if mention.role is not Role.DENIED or mention.mood >= Mood.SUPPOSED:
        return False
    return mention.whose == OF_BOTH or (sides == [line.side] and not re.search(r"\bdef", mention.phrase))
