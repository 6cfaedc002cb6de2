"""What the chat gives an attack: support that was only said, and what the players' words rule out [S9.6.1]."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

from adjudicator.engine.findings import Finding, illegal, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.speech import OF_BOTH, YOURS, Mention, Mood, Remark, Role
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.flights import flier
from adjudicator.games.next_war_poland.air.missions import MISSIONS, fired_at_over
from adjudicator.games.next_war_poland.combat.attackers import TARGETS
from adjudicator.games.next_war_poland.combat.chat import (
    ANY,
    LATER_ATTACK,
    LEAD,
    MODELS,
    PART_OF_AREA,
    PEOPLES,
    STANDING_ORDER,
    TELLING,
    WHOLE_STACK,
    Figures,
    adds_something_unknown,
    figures_in,
    with_result_in,
)
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.spoken import LINES, Hearing, Line
from adjudicator.games.next_war_poland.combat.support import MOST_AIR_POINTS, MOST_OF_A_KIND, Aid, Support
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_combat_unit
from wargame.places import Place
from wargame.wording import counted

UNDECLARED_KINDS = ("artillery", "hq", "helicopter", "air")


class Word(NamedTuple):
    """A mention which says that support is given now, and how much or which."""

    mention: Mention
    model: str
    """A part of the ids of the counters that may be meant."""
    is_plain: bool
    """Whether it is a player's own word about this very attack."""
    is_sure: bool
    """Whether it is that, and no roll or move since may have changed his mind."""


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
    picks_defenders: bool = False
    """Whether it may leave some of a Land Area's units out of the defense."""
    figures: Figures = field(default_factory=Figures)
    """Those that were called out as the last thing before the roll, and the result that was called after it."""
    is_silent: bool = True
    """If so, what was said before the last roll may have been meant for this one."""


def hear(state: State, fight: Engagement, afterwards: Sequence[Remark] = ()) -> Heard:
    """`fight` has what was declared in the module, and `afterwards` is said straight after its roll."""
    listener, lines = _Listener(state, fight), state[LINES]
    for index, line in enumerate(lines):
        listener.before(line, lines[index + 1 :])
    listener.after(afterwards)
    listener.count_support()
    heard = listener.heard
    limited = (key for key in (*listener.firm, *listener.denied) if key not in heard.loose)
    heard.most = {key: heard.most.get(key, 0) for key in limited}
    return heard


class _Listener:
    def __init__(self, state: State, fight: Engagement) -> None:
        self.state, self.fight, self.target = state, fight, fight.target
        self.hearing, self.support = state.book[Hearing], state.book[Support]
        self.units = [*fight.attackers, *fight.defenders]
        self.attacker = state.position.side(fight.attackers[0])
        self.heard = Heard(is_complete=bool(fight.aid))
        self.firm: dict[tuple[str, str], list[Word]] = {}
        self.denied: set[tuple[str, str]] = set()

    @cached_property
    def held(self) -> frozenset[Place]:
        """The places that an attack could be on."""
        return self.state[TARGETS].union(places_of(self.state.position.units(enemy_of(self.attacker))))

    # The lines.

    def before(self, line: Line, later: Sequence[Line]) -> None:
        heard, target = self.heard, self.target
        places = {place for remark in line.remarks for place in remark.places if place in self.held}
        heard.is_silent &= line.is_old and target not in places
        sweeping = (r for r in line.remarks if r.has(WHOLE_STACK) and not (r.is_tentative or line.is_old))
        heard.whole_stacks.update(*(remark.places for remark in sweeping))
        if not line.is_old or target in places:
            heard.picks_defenders |= any(map(self._picks_defenders, line.remarks))
        is_amended = any(remark.amends for each in (line, *later) for remark in each.remarks)
        is_latest = not (later or line.is_old)
        if line.is_last and not later and places <= {target}:
            heard.figures = figures_in(line.remarks)
        # `Everything on the 25th` names the hex by its defender.
        meant = {id_ for mention in line.mentions if mention.by_number for id_ in mention.counters}
        is_aimed = not (places or line.is_old) and any(u.counter.id in meant for u in self.fight.defenders)
        is_waiting = line.waiting == target and not any(remark.speaks_of_attack for remark in line.remarks)
        # With no attack declared, the last words before a roll are about the one that it is for.
        is_next = is_latest and not (places or line.waiting)
        is_about_it = is_waiting or is_aimed or places == {target}
        if is_about_it and not line.is_old and any(map(adds_something_unknown, line.remarks)):
            heard.hinted.update(
                product([line.side] if line.side else self.state.game.sides, UNDECLARED_KINDS)
            )
        for mention in line.mentions:
            about = {target} if is_aimed else mention.about(self.held)
            if about and target not in about:
                continue
            is_stale = line.is_old and not about
            if mention.kind == LEAD and not is_stale:
                self._lead(mention, line, is_open=is_amended or line.is_old)
            mention, model = self._exactly(mention, line)
            if mention.kind in ("", LEAD):
                continue
            is_placed = (
                about == {target} or is_waiting or (is_next and (line.is_last or mention.role is Role.JOINS))
            )
            if is_stale:
                self._stale(mention, model, line)
            else:
                self._support(mention, model, line, is_placed, is_latest, is_amended)

    def _picks_defenders(self, remark: Remark) -> bool:
        def is_meant(unit: Piece) -> bool:
            return unit.counter.id in remark.named or _is_of_nation(unit, remark.text)

        return not self.target.hex and (remark.has(PART_OF_AREA) or any(map(is_meant, self.fight.defenders)))

    def _stale(self, mention: Mention, model: str, line: Line) -> None:
        """Words from before the last roll or move may be the defender's orders, or be meant for every attack."""
        is_attackers = line.side == self.attacker and mention.whose != YOURS
        may_stand = not is_attackers or any(
            remark.has(STANDING_ORDER) or remark.has(LATER_ATTACK) for remark in line.remarks
        )
        if may_stand and not mention.is_refused and mention.mood is not Mood.ASKED:
            self.heard.hinted |= _keys(self._sides(mention, model, line), mention)

    def _support(
        self, mention: Mention, model: str, line: Line, is_placed: bool, is_latest: bool, is_amended: bool
    ) -> None:
        heard, sides = self.heard, self._sides(mention, model, line)
        keys = _keys(sides, mention)
        if mention.mood is Mood.ASKED:
            # A bare `yes` may answer it, or one that came by email.
            asked = _keys([*self.state.game.sides], mention)
            heard.hinted |= asked
            self.denied -= asked
        elif mention.is_refused:
            if _is_binding_denial(mention, sides, line) and not is_amended:
                heard.loose -= keys  # What was said of them before was not of this attack.
                # Who says "no air" has sent no helicopter either, unless he names one.
                self.denied |= keys | {(side, "helicopter") for side, kind in keys if kind == "air"}
                heard.is_complete |= is_placed and mention.kind == ANY
        elif _is_table_talk(mention, line, self.target):
            heard.hinted |= keys
        else:
            heard.models.update([model] * (mention.kind in (ANY, "helicopter")))
            heard.is_complete |= is_placed and mention.mood is Mood.PLAIN and not line.is_old
            is_firm = mention.mood is Mood.PLAIN and mention.kind != ANY and (mention.amount or model)
            if not is_firm or is_amended or sides[1:]:
                heard.loose |= keys
            is_given = is_placed and mention.role is Role.JOINS and mention.mood is Mood.PLAIN
            if is_given and mention.kind == "artillery" and not (is_firm or line.is_old or sides[1:]):
                # `With their rockets` is one battery at least, unless the result shows otherwise.
                self.firm.setdefault((sides[0], mention.kind), []).append(Word(mention, "", False, False))
            # Whoever names the very gun, it can be only one side's.
            is_own = sides[0] == line.side or (
                is_latest and (line.side != "" or model in self.state.position)
            )
            is_plain = is_placed and is_own and not is_amended
            if is_firm:
                is_sure = is_plain and not (line.is_old or self._went_unchallenged(mention))
                word = Word(mention, model, is_plain, is_sure)
                self.firm.setdefault((sides[0], mention.kind), []).append(word)

    def _went_unchallenged(self, mention: Mention) -> bool:
        """Players who fired at this attack's other fliers would have fired at a helicopter too, had it flown."""
        return mention.kind == "helicopter" and bool(fired_at_over(self.state, self.target))

    def after(self, remarks: Sequence[Remark]) -> None:
        """`That was with 2 air, the 25th leading: a step each`, until the talk turns to another attack."""

        def is_of_this(remark: Remark) -> bool:
            is_elsewhere = remark.speaks_of_attack or not self.held.isdisjoint(remark.places)
            return self.target in remark.places or not is_elsewhere

        heard, remarks = self.heard, list(takewhile(is_of_this, remarks))
        heard.figures = with_result_in(heard.figures, remarks)
        heard.picks_defenders |= any(map(self._picks_defenders, remarks))
        for remark in remarks:
            line, is_told = Line((remark,), remark.by, self.target), remark.has(TELLING)
            for mention in line.mentions:
                if mention.kind == LEAD:
                    self._lead(mention._replace(mood=Mood.PLAIN) if is_told else mention, line, is_open=False)
                mention, model = self._exactly(mention, line)
                if mention.kind not in ("", LEAD) and not mention.is_refused:
                    sides = self._sides(mention, model, line)
                    (heard.loose if is_told else heard.hinted).update(_keys(sides, mention))
                    if is_told and mention.kind != ANY and (mention.amount or model):
                        word = Word(mention, model, is_plain=False, is_sure=False)
                        self.firm.setdefault((sides[0], mention.kind), []).append(word)

    # What a mention names.

    def _lead(self, mention: Mention, line: Line, is_open: bool) -> None:
        units = list(filter(is_combat_unit, self.units))
        named = [unit for unit in units if unit.counter.id in mention.named]
        named = self._own(named or [unit for unit in units if _is_of_nation(unit, mention.phrase)], line)
        if len(named) == 1 and not mention.is_refused and mention.mood < Mood.SUPPOSED:
            self.heard.leads += named
            self.heard.sure_leads += named if mention.mood is Mood.PLAIN and not is_open else []

    def _own(self, pieces: list[Piece], line: Line) -> list[Piece]:
        """The speaker's, if any are."""
        return [piece for piece in pieces if self.state.position.side(piece) == line.side] or pieces

    def _exactly(self, mention: Mention, line: Line) -> tuple[Mention, str]:
        """With the model that it names. `The 147th fires again` is as exact as a count, with no word for guns."""
        if mention.kind in MODELS:
            return mention._replace(kind="helicopter"), mention.kind
        if mention.words == "air point":
            return mention._replace(amount=mention.amount or 1), ""
        is_bare, position = mention.by_number and mention.kind in ("", ANY), self.state.position
        if is_bare and (line.is_old or any(unit.counter.id in mention.counters for unit in self.units)):
            return mention, ""
        kind = "artillery" if is_bare else mention.kind
        meant = mention.counters if mention.by_number else mention.named
        pieces = position.select(kind) if kind in ("artillery", "hq") and not mention.amount else ()
        named = self._own([piece for piece in pieces if piece.on_map and piece.counter.id in meant], line)
        if len(named) != 1:
            return mention._replace(kind=kind) if named else mention, ""
        return mention._replace(kind=kind, amount=1, whose=position.side(named[0])), named[0].id

    def _sides(self, mention: Mention, model: str, line: Line) -> list[str]:
        """Whose it may be, the likelier first."""
        both = [self.attacker, enemy_of(self.attacker)]
        if mention.whose in both:
            sides = [mention.whose]
        elif not mention.whose and mention.role is Role.JOINS and self._is_said_of_attackers(mention, line):
            sides = [self.attacker]
        elif mention.whose == OF_BOTH or not line.side:
            sides = both[::-1] if mention.whose == YOURS else both
        else:
            sides = [enemy_of(line.side) if mention.whose == YOURS else line.side]
        owners = [side for side in both if any(model in p.id for p in self.support.at_hand(self.state, side))]
        return owners if model and len(owners) == 1 else sides

    def _is_said_of_attackers(self, mention: Mention, line: Line) -> bool:
        """`138th and 25th hit 4011 with 2 air` gives them the air, whoever's log it seems to be."""
        first = (remark := line.remark_of(mention)).mentions[0]
        is_subject = remark.speaks_of_attack and first.by_number and first.role is Role.LEADS
        return is_subject and any(unit.counter.id in first.counters for unit in self.fight.attackers)

    # What the firm words add up to.

    def count_support(self) -> None:
        for (side, kind), words in self.firm.items():
            # Both players may speak of the same thing, and the last word counts.
            for word in {word.model: word for word in words}.values():
                (self._add_air if kind == "air" else self._add_pieces)(side, word)
            if len({word.mention.amount for word in words if not word.model}) > 1:
                self.heard.loose.add((side, kind))

    def _refuse(self, what: str, why: Finding, barred: Sequence[Aid]) -> None:
        said = f"The chat gives the attack on {self.hearing.at(self.target)} {what}"
        self.heard.refused.append(replace(why, message=said + why.message))
        self.heard.barred += barred

    def _add_air(self, side: str, word: Word) -> None:
        state, heard, said = self.state, self.heard, word.mention.amount or 0
        most, surely_left = MOST_AIR_POINTS[side == self.attacker], self.hearing.air_left(state, side)

        def refuse_beyond(points: int, is_barred: bool) -> None:
            why = illegal("support.too-much", f", where it can have {points}.", rule="S6.2.1")
            what = counted(said, f"{self.hearing.named(side)} air point")
            self._refuse(what, why, [Aid(side, None, said - points)] if is_barred else [])

        if given := sum(aid.air_points for aid in self.fight.aid if aid.side == side):
            # Fire at the points that it has does not take back the ones that it lacks.
            is_fired_at = any(m.rolls and f"{side}-air" in m.pieces for m in state[MISSIONS])
            if word.is_plain and is_fired_at and said > given and given in (most, surely_left):
                refuse_beyond(given, is_barred=True)
            elif said != given:
                heard.loose.add((side, "air"))
            return
        if self.hearing.terms.advanced:
            heard.loose.add((side, "air"))
            return
        left = self.hearing.air_left(state, side, surely=False)
        points = min(said, most, said if left is None else left)
        if points < said:
            refuse_beyond(points, word.is_plain and (said > most or left == surely_left))
            heard.most[side, "air"] = said - points
        heard.aid += [Aid(side, None, points)] * bool(points)
        heard.sure += [Aid(side, None, points)] * bool(points and word.is_sure)

    def _add_pieces(self, side: str, word: Word) -> None:
        state, heard, (mention, model, is_plain, is_sure) = self.state, self.heard, word

        def is_meant(aid: Aid) -> bool:
            return aid.side == side and aid.kind == mention.kind and model in flier(aid)

        key, given = (side, mention.kind), [*self.fight.aid, *heard.aid]
        able = [a for a in self.hearing.able(state, self.fight, side) if is_meant(a) and a not in heard.aid]
        fresh = [
            aid for aid in able if aid.piece and not self.hearing.is_spent(state, aid.piece, surely=False)
        ]
        nations = {unit.face.nation for unit in self.units}
        fresh.sort(key=lambda aid: (aid.piece and aid.piece.face.nation not in nations, -aid.die))
        wanted = (mention.amount or 1) - sum(map(is_meant, given))
        room = MOST_OF_A_KIND[side == self.attacker] - sum((aid.side, aid.kind) == key for aid in given)
        added = fresh[: max(min(wanted, room), 0)]
        if is_short := len(added) < wanted:
            taken = set(map(flier, (*given, *added)))
            at_hand = (
                Aid(side, piece) for piece in self.support.at_hand(state, side) if piece.id not in taken
            )
            meant = sorted(
                filter(is_meant, at_hand), key=lambda a: not self.support.reaches(state, a, self.target)
            )[:1]
            is_barred = is_plain and (len(added) >= room or not any(aid in able for aid in meant))
            self._refuse(f"'{mention.phrase}'. ", self._why_not([*given, *added], meant), meant * is_barred)
        # `The Hinds` may be one counter or two, unless the module shows which.
        is_vague = not mention.amount and not any(map(is_meant, self.fight.aid))
        heard.most[key] = heard.most.get(key, 0) + (len(able) - len(added) if is_vague or is_short else 0)
        heard.aid += added
        heard.sure += added * is_sure
        heard.chosen += added * (len(able) > len(added))

    def _why_not(self, given: Sequence[Aid], meant: Sequence[Aid]) -> Finding:
        faults = self.support.faults_in(self.state, [*given, *meant], self.units, self.target)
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
    remark = line.remark_of(mention)
    if target in remark.places:
        return False
    is_used = mention.role is Role.JOINS or line.waiting == target
    is_for_later = line.waiting == target and remark.has(LATER_ATTACK)
    return is_for_later or mention.mood is Mood.SUPPOSED or (mention.mood is Mood.LOOSE and not is_used)


def _is_of_nation(unit: Piece, words: str) -> bool:
    """`The Belgians lead`."""
    adjective = re.escape(unit.counter.name.split()[0].casefold())
    return bool(re.search(rf"\b(?:{adjective}s?|{PEOPLES.get(unit.face.nation, adjective)})\b", words))


def _is_binding_denial(mention: Mention, sides: list[str], line: Line) -> bool:
    """Only a player's own flat `no air` is. `No defensive air` is likelier said of the other side."""
    if mention.role is not Role.DENIED or mention.mood >= Mood.SUPPOSED:
        return False
    return mention.whose == OF_BOTH or (sides == [line.side] and not re.search(r"\bdef", mention.phrase))
