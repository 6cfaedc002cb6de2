"""What the chat gives an attack: support that was only said, and what the players' words rule out [S9.6.1]."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.speech import OF_BOTH, YOURS, Mention, Mood, Remark, Role
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.missions import MISSIONS
from adjudicator.games.next_war_poland.combat.attackers import TARGETS
from adjudicator.games.next_war_poland.combat.chat import (
    ANY,
    FLOWN_THERE,
    HELPING,
    LEAD,
    MODELS,
    PEOPLES,
    STANDING_ORDER,
    TELLING,
    VOCABULARY,
    WHOLE_STACK,
    Figures,
    figures_in,
    with_result_in,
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
        """In `the rockets in support`, the last word adds nothing."""
        found = [mention for remark in self.remarks for mention in remark.mentions]
        told = [each for each in found if each.mood is not Mood.ASKED and not each.is_refused]
        is_particular = any(each.kind not in ("", ANY, LEAD) for each in told)
        return [
            each
            for each in found
            if not (is_particular and each in told and re.fullmatch(HELPING, each.words))
        ]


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


LINES = Fact[tuple[Line, ...]](())
"""Orders for a defense may be given in the turn before, or with the set-up."""
FIRES_FLAK = Fact(False)
"""Whether these players have been seen to roll air defense fire by its buttons."""
SAID = Fact[tuple[Said, ...]]((), "turn")


@dataclass
class Heard:
    """The chat about one attack. Support is keyed by side and kind."""

    firm: dict[tuple[str, str], list[Word]] = field(default_factory=dict)
    denied: set[tuple[str, str]] = field(default_factory=set)
    aid: list[Aid] = field(default_factory=list)
    """What it gives, in so many words."""
    sure: list[Aid] = field(default_factory=list)
    """The part of that which can have been meant for no other attack."""
    chosen: list[Aid] = field(default_factory=list)
    """The pieces that another just like them may stand for."""
    loose: set[tuple[str, str]] = field(default_factory=set)
    """Spoken of, with no word of how much."""
    hinted: set[tuple[str, str]] = field(default_factory=set)
    """Only asked about, mused on, or spoken of at some other time."""
    is_complete: bool = False
    """Whether the players have declared this attack's support, so that what nobody mentions was not given."""
    models: set[str] = field(default_factory=set)
    """Of the helicopters that it speaks of. An empty one stands for any."""
    most: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many more points or pieces the words leave room for."""
    refused: list[Finding] = field(default_factory=list)
    """What it gives that the side cannot have, and why not."""
    barred: list[Aid] = field(default_factory=list)
    """The part of that which was surely meant for this attack, and is surely against the rules."""
    leads: list[Piece] = field(default_factory=list)
    sure_leads: list[Piece] = field(default_factory=list)
    """Those of them that are named in so many words, and not thought better of."""
    whole_stacks: set[Place] = field(default_factory=set)
    """The hexes from which everything is said to attack."""
    figures: Figures = field(default_factory=Figures)
    """Those that were called out as the last thing before the roll, and the result that was called after it."""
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
        if action.verb == "fire-flak" and not action.guessed:
            state[FIRES_FLAK] = True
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

    def heard(self, state: State, fight: Engagement, afterwards: Sequence[Remark] = ()) -> Heard:
        """`fight` has what was declared in the module, and `afterwards` is said straight after its roll."""
        heard, lines = Heard(is_complete=bool(fight.aid)), state[LINES]
        enemies = state.position.units(state.position.side(fight.defenders[0])) if fight.defenders else ()
        held = state[TARGETS].union(places_of(enemies) if lines or afterwards else ())
        for index in range(len(lines)):
            self._hear_line(state, fight, heard, lines[index:], held)
        for (side, kind), words in heard.firm.items():
            # Both players may speak of the same thing, and the last word counts.
            for word in {word.model: word for word in words}.values():
                (self._add_air if kind == "air" else self._add_pieces)(state, fight, heard, side, word)
            if len({word.mention.amount for word in words if not word.model}) > 1:
                heard.loose.add((side, kind))
        self._hear_afterwards(state, fight, heard, afterwards, held)
        limited = (key for key in (*heard.firm, *heard.denied) if key not in heard.loose)
        heard.most = {key: heard.most.get(key, 0) for key in limited}
        return heard

    def _hear_line(
        self, state: State, fight: Engagement, heard: Heard, lines: Sequence[Line], held: frozenset[Place]
    ) -> None:
        """The first of these, which the rest may amend."""
        line, target = lines[0], fight.target
        places = {place for remark in line.remarks for place in remark.places if place in held}
        heard.is_silent &= line.is_old and target not in places
        sweeping = (r for r in line.remarks if r.has(WHOLE_STACK) and not (r.is_tentative or line.is_old))
        heard.whole_stacks.update(*(remark.places for remark in sweeping))
        is_amended = any(remark.amends for each in lines for remark in each.remarks)
        is_latest = not (lines[1:] or line.is_old)
        if line.is_last and not lines[1:] and places <= {target}:
            heard.figures = figures_in(line.remarks)
        # `Everything on the 25th` names the hex by its defender.
        meant = {id_ for mention in line.mentions if mention.by_number for id_ in mention.counters}
        is_aimed = not (places or line.is_old) and any(u.counter.id in meant for u in fight.defenders)
        is_new = any(remark.speaks_of_attack for remark in line.remarks)
        for mention in line.mentions:
            about = {target} if is_aimed else mention.about(held)
            if about and target not in about:
                continue
            if mention.kind == LEAD and (about or not line.is_old):
                self._hear_lead(state, fight, heard, mention, line, is_open=is_amended or line.is_old)
            mention, model = self._exactly(state, fight, mention, line)
            if mention.kind in ("", LEAD):
                continue
            sides = self._sides(state, fight, mention, model, line)
            keys = _keys(sides, mention)
            is_placed = (about or places) == {target} or (line.waiting == target and not (about or is_new))
            # With no attack declared, the last words before a roll are about the one that it is for.
            is_placed |= (
                is_latest and not (places or line.waiting) and (line.is_last or mention.role is Role.JOINS)
            )
            if mention.mood is Mood.ASKED:
                # A bare `yes` may answer it, or one that came by email.
                asked = set() if line.is_old and not about else _keys([*self.game.sides], mention)
                heard.hinted, heard.denied = heard.hinted | asked, heard.denied - asked
            elif line.is_old and not about:
                heard.hinted |= keys if _may_still_stand(state, fight, mention, line) else set()
            elif mention.is_refused:
                if _is_binding_denial(mention, sides, line) and not is_amended:
                    heard.loose -= keys  # What was said of them before was not of this attack.
                    # Who says "no air" has sent no helicopter either, unless he names one.
                    heard.denied |= keys | {(side, "helicopter") for side, kind in keys if kind == "air"}
                    heard.is_complete |= is_placed and mention.kind == ANY
            elif _is_table_talk(mention, line, target):
                heard.hinted |= keys
            else:
                heard.models.update([model] * (mention.kind in (ANY, "helicopter")))
                heard.is_complete |= is_placed and mention.mood is Mood.PLAIN and not line.is_old
                is_firm = mention.mood is Mood.PLAIN and mention.kind != ANY and (mention.amount or model)
                heard.loose |= keys if not is_firm or is_amended or sides[1:] else set()
                # Whoever names the very gun, it can be only one side's.
                is_own = sides[0] == line.side or (is_latest and (line.side != "" or model in state.position))
                is_plain = is_placed and is_own and not is_amended
                if is_firm:
                    word = Word(mention, model, is_plain, is_plain and not line.is_old)
                    heard.firm.setdefault((sides[0], mention.kind), []).append(word)

    def _hear_afterwards(
        self, state: State, fight: Engagement, heard: Heard, remarks: Sequence[Remark], held: frozenset[Place]
    ) -> None:
        """`That was with 2 air, the 25th leading: a step each`, until the talk turns to another attack."""

        def is_of_this(remark: Remark) -> bool:
            return fight.target in remark.places or (
                held.isdisjoint(remark.places) and not remark.speaks_of_attack
            )

        remarks = list(takewhile(is_of_this, remarks))
        heard.figures = with_result_in(heard.figures, remarks)
        for line in (Line((remark,), remark.by, fight.target) for remark in remarks):
            for mention in line.mentions:
                if mention.kind == LEAD:
                    is_told = line.remarks[0].has(TELLING)
                    told = mention._replace(mood=Mood.PLAIN) if is_told else mention
                    self._hear_lead(state, fight, heard, told, line, is_open=False)
                mention, model = self._exactly(state, fight, mention, line)
                if mention.kind not in ("", LEAD) and not mention.is_refused:
                    keys = _keys(self._sides(state, fight, mention, model, line), mention)
                    (heard.loose if line.remarks[0].has(TELLING) else heard.hinted).update(keys)

    def _hear_lead(
        self, state: State, fight: Engagement, heard: Heard, mention: Mention, line: Line, is_open: bool
    ) -> None:
        units = [unit for unit in (*fight.attackers, *fight.defenders) if is_combat_unit(unit)]
        named = [unit for unit in units if unit.counter.id in mention.named]
        named = named or [unit for unit in units if _is_of_nation(unit, mention.phrase)]
        named = [unit for unit in named if state.position.side(unit) == line.side] or named
        if len(named) == 1 and not mention.is_refused and mention.mood < Mood.SUPPOSED:
            heard.leads += named
            heard.sure_leads += named if mention.mood is Mood.PLAIN and not is_open else []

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

    def _sides(self, state: State, fight: Engagement, mention: Mention, model: str, line: Line) -> list[str]:
        """Whose it may be, the likelier first."""
        attacker = state.position.side(fight.attackers[0])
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

    def _add_air(self, state: State, fight: Engagement, heard: Heard, side: str, word: Word) -> None:
        mention, _, is_plain, is_sure = word
        said, attacks = mention.amount or 0, side == state.position.side(fight.attackers[0])
        if given := sum(aid.air_points for aid in fight.aid if aid.side == side):
            # Fire at the points that it has does not take back the ones that it lacks.
            is_fired_at = any(m.rolls and f"{side}-air" in m.pieces for m in state[MISSIONS])
            if is_plain and is_fired_at and said > given == self.air_left(state, side):
                heard.refused.append(self._too_many(fight, side, said, given))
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
            heard.refused.append(self._too_many(fight, side, said, points))
            heard.most[side, "air"] = said - points
            if is_plain and (said > MOST_AIR_POINTS[attacks] or left == self.air_left(state, side)):
                heard.barred.append(Aid(side, None, said - points))
        heard.aid += [Aid(side, None, points)] * bool(points)
        heard.sure += [Aid(side, None, points)] * bool(points and is_sure)

    def _too_many(self, fight: Engagement, side: str, said: int, most: int) -> Finding:
        points = counted(said, f"{self.named(side)} air point")
        message = f"The chat gives the attack on {self.at(fight.target)} {points}, where it can have {most}."
        return illegal("support.too-much", message, rule="S6.2.1")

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
            at_hand = (Aid(side, piece) for piece in self.book[Support].at_hand(state, side))
            taken = {aid.piece.id for aid in (*given, *added) if aid.piece}
            others = [aid for aid in at_hand if is_meant(aid) and aid.piece and aid.piece.id not in taken]
            others.sort(key=lambda aid: not self.book[Support].reaches(state, aid, fight.target))
            why = self._why_not(state, fight, [*given, *added], others[:1])
            said = f"The chat gives the attack on {self.at(fight.target)} '{mention.phrase}'."
            heard.refused.append(replace(why, message=f"{said} {why.message}"))
            heard.barred += (
                others[:1] if is_plain and others and (others[0] not in able or len(added) >= room) else []
            )
        # `The Hinds` may be one counter or two, unless the module shows which.
        is_vague = not mention.amount and not any(map(is_meant, fight.aid))
        heard.most[key] = heard.most.get(key, 0) + (len(able) - len(added)) * (
            is_vague or len(added) < wanted
        )
        heard.aid += added
        heard.sure += added * is_sure
        heard.chosen += added * (len(able) > len(added))

    def _why_not(
        self, state: State, fight: Engagement, given: Sequence[Aid], meant: Sequence[Aid]
    ) -> Finding:
        units = [*fight.attackers, *fight.defenders]
        faults = self.book[Support].faults_in(state, [*given, *meant], units, fight.target)
        spent = [
            f"{aid.piece.name} has no mission left, with those in the chat." for aid in meant if aid.piece
        ]
        otherwise = illegal("support.too-much", "".join(spent) or "There are no more.", rule="S9.2.4")
        return next((finding for each, finding in faults if each in meant), otherwise)


def _keys(sides: Sequence[str], mention: Mention) -> set[tuple[str, str]]:
    kinds = UNDECLARED_KINDS if mention.kind == ANY else (mention.kind,)
    return {(side, kind) for side in sides for kind in kinds}


def _is_table_talk(mention: Mention, line: Line, target: Place) -> bool:
    """`Should have saved my air`, or `the Hinds got away`; but not `if you hit Elk, I use my air`."""
    is_tied = any(target in remark.places for remark in line.remarks if mention in remark.mentions)
    is_used = mention.role is Role.JOINS or line.waiting == target
    return not is_tied and (mention.mood is Mood.SUPPOSED or (mention.mood is Mood.LOOSE and not is_used))


def _may_still_stand(state: State, fight: Engagement, mention: Mention, line: Line) -> bool:
    """Words from before the last roll or move may be the defender's orders, or be meant for every attack."""
    is_attackers = line.side == state.position.side(fight.attackers[0]) and mention.whose != YOURS
    return not mention.is_refused and (not is_attackers or any(r.has(STANDING_ORDER) for r in line.remarks))


def _is_of_nation(unit: Piece, words: str) -> bool:
    """`The Belgians lead`."""
    adjective = re.escape(unit.counter.name.split()[0].casefold())
    return bool(re.search(rf"\b(?:{adjective}s?|{PEOPLES.get(unit.face.nation, adjective)})\b", words))


def _is_binding_denial(mention: Mention, sides: list[str], line: Line) -> bool:
    """Only a player's own flat `no air` is. `No defensive air` is likelier said of the other side."""
    if mention.role is not Role.DENIED or mention.mood >= Mood.SUPPOSED:
        return False
    return mention.whose == OF_BOTH or (sides == [line.side] and not re.search(r"\bdef", mention.phrase))
