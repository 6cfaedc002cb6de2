"""What the chat gives an attack: support that was only said, and what the players' words rule out [S9.6.1]."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.attackers import TARGETS
from adjudicator.games.next_war_poland.combat.chat import (
    ANY,
    HEDGED,
    LEAD,
    NOT_MEANT,
    Figures,
    Mention,
    clauses,
    figures_in,
    find,
    is_amended,
    mentions,
    numbers_in,
    reworded,
)
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.support import (
    MOST_AIR_POINTS,
    MOST_OF_A_KIND,
    ONCE_A_SEGMENT,
    Aid,
    Support,
)
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit
from adjudicator.rules.attacks import COMBAT_ROLL, PLANS, Attack
from adjudicator.rules.chat_words import folded
from adjudicator.rules.movement import Movement
from wargame.places import Place
from wargame.wording import counted

UNDECLARED_KINDS = ("artillery", "hq", "helicopter", "air")
MOST_LINES = 12


class Line(NamedTuple):
    text: str
    side: str
    """Empty if the logs do not show who spoke."""
    waiting: Place | None
    """The one attack that was then declared and not yet rolled."""
    is_old: bool = False
    """Whether a combat has been rolled or a unit moved since."""
    is_last: bool = True
    """Whether nothing at all has been done since."""


class Word(NamedTuple):
    """A firm mention."""

    mention: Mention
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
    named: set[str] = field(default_factory=set)
    """The attackers that it names."""
    figures: Figures = field(default_factory=Figures)
    """Those that were called out as the last thing before the roll."""
    is_silent: bool = True
    """If so, what was said before the last roll may have been meant for this one."""


def _number(piece: Piece) -> str:
    """The first in its name, if it has one."""
    return next(iter(re.findall(r"\d+", piece.counter.name)), "")


def is_named(piece: Piece, text: str) -> bool:
    """By its number, or else by its name's longest word."""
    if number := _number(piece):
        return number in numbers_in(text)
    name = folded(piece.counter.name)
    return bool(find(text, max(re.findall(r"\w+", name)[1:] or [name], key=len)))


class Hearing(Verb, WarRule):
    """Keeps the chat until the attack that it is about. It is never offered."""

    id = "say"
    forms = (Form.SAY,)
    provisional = 0.0
    routine = True
    opens_phase = False

    def perform(self, state: State, action: Action) -> None:
        waiting = next(iter(state[PLANS])) if len(state[PLANS]) == 1 else None
        state[LINES] = (*state[LINES], Line(reworded(folded(action.option)), action.by, waiting))[
            -MOST_LINES:
        ]

    def after(self, state: State, action: Action) -> None:
        if state[LINES] and state[LINES][-1].is_last and action.verb != self.id and not action.guessed:
            state[LINES] = (*state[LINES][:-1], state[LINES][-1]._replace(is_last=False))
        if action.verb in (COMBAT_ROLL, Movement.id) and state[LINES] and not state[LINES][-1].is_old:
            state[LINES] = tuple(line._replace(is_old=True) for line in state[LINES] if mentions(line.text))

    def end_phase(self, state: State) -> None:
        if "combat" in state.phase.does and state[TARGETS]:
            state[LINES] = tuple(line for line in state[LINES] if not line.is_old)

    def spend(self, state: State, heard: Heard) -> None:
        said = (
            Said(aid, state.moment.phase, aid in heard.sure and aid not in heard.chosen) for aid in heard.aid
        )
        state[SAID] += tuple(said)
        self.book[Support].assume(state, (), heard.aid)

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
        for index, line in enumerate(lines):
            places = self._places_in(state, line, enemy_of(attacker))
            if not line.is_old or any(place == fight.target for _, place in places):
                heard.is_silent = False
                heard.named.update(unit.id for unit in fight.attackers if is_named(unit, line.text))
            is_amended_later = any(is_amended(each.text) for each in lines[index:])
            if line is lines[-1] and line.is_last and all(place == fight.target for _, place in places):
                heard.figures = figures_in(line.text)
            for mention in (*mentions(line.text), *self._guns_by_number(state, fight, line)):
                about = _about(mention, places)
                if (about and fight.target not in about) or (not about and line.is_old):
                    continue
                if mention.kind == LEAD:
                    heard.leads += self._leaders(state, fight, mention, line)
                    continue
                kinds = UNDECLARED_KINDS if mention.kind == ANY else (mention.kind,)
                sides = self._sides(state, mention, line, attacker)
                keys = {(side, kind) for side in sides for kind in kinds}
                if mention.tone == "denied":
                    is_binding = mention.whose == "both" or (line.side and sides == [line.side])
                    # Who says "no air" has sent no helicopter either, unless he names one.
                    keys |= {(side, "helicopter") for side, kind in keys if kind == "air"}
                    denied |= keys if is_binding and not is_amended_later else set()
                    continue
                heard.models.update([mention.model] * ("helicopter" in kinds))
                mention = self._by_number(state, mention, sides[0])
                if mention.tone == "loose" or is_amended_later or sides[1:]:
                    heard.loose |= keys
                if mention.tone == "firm":
                    is_reply = line.waiting == fight.target and not re.search(Attack.spoken, line.text)
                    is_placed = about == {fight.target} or (is_reply and not about)
                    is_last = index == len(lines) - 1 and not line.is_old
                    is_own = line.side != "" and (sides[0] == line.side or is_last)
                    is_plain = is_placed and is_own and not is_amended_later
                    word = Word(mention, is_plain, is_plain and not line.is_old)
                    firm.setdefault((sides[0], mention.kind), []).append(word)
        for (side, kind), words in firm.items():
            # Both players may speak of the same thing, and the last word counts.
            for word in {word.mention.model: word for word in words}.values():
                (self._add_air if kind == "air" else self._add_pieces)(state, fight, heard, side, word)
            if len({word.mention.amount for word in words if not word.mention.model}) > 1:
                heard.loose.add((side, kind))
        heard.most = {key: heard.most.get(key, 0) for key in (*firm, *denied) if key not in heard.loose}
        return heard

    def _places_in(self, state: State, line: Line, defender: str) -> list[tuple[int, Place]]:
        """Those that have been attacked or could be, and how far into the line each is named."""
        if not mentions(line.text) and line.is_old:
            return []
        held = state[TARGETS].union(unit.place for unit in state.position.units(defender) if unit.place)
        names = ((name, place) for place in held for name in (place.id, state.world.site(place).name) if name)
        return sorted({(at, place) for name, place in names for at in find(line.text, name)})

    def _sides(self, state: State, mention: Mention, line: Line, attacker: str) -> list[str]:
        """Whose it may be, the likelier first."""
        both = [attacker, enemy_of(attacker)]
        if mention.whose in both:
            sides = [mention.whose]
        elif mention.whose == "both" or not line.side:
            sides = both[::-1] if mention.whose == "yours" else both
        else:
            sides = [enemy_of(line.side) if mention.whose == "yours" else line.side]
        at_hand = self.book[Support].at_hand
        owners = [side for side in both if any(mention.model in piece.id for piece in at_hand(state, side))]
        return owners if mention.model and len(owners) == 1 else sides

    def _guns_by_number(self, state: State, fight: Engagement, line: Line) -> Iterator[Mention]:
        """`The 147th fires again` has no word for artillery."""
        if line.is_old or not (numbers := {number for number in numbers_in(line.text) if number[1:]}):
            return
        numbers.difference_update(
            map(_number, (*fight.attackers, *fight.defenders)),
            *(numbers_in(mention.phrase) for mention in mentions(line.text) if mention.kind == "artillery"),
        )
        for start, clause in clauses(line.text):
            if numbers.isdisjoint(numbers_in(clause)) or re.search(NOT_MEANT, clause):
                continue
            for gun in state.position.select("artillery"):
                if gun.on_map and _number(gun) in numbers & numbers_in(clause):
                    whose = state.position.side(gun)
                    yield Mention("artillery", "loose", whose, None, "", clause, (start, start + len(clause)))

    def _by_number(self, state: State, mention: Mention, side: str) -> Mention:
        """`The 147th guns` is as exact as a count, and so is a number that is no count."""
        if mention.kind not in ("artillery", "hq") or re.search(HEDGED, mention.phrase):
            return mention
        guns = (piece for piece in self.book[Support].at_hand(state, side) if is_a(piece, mention.kind))
        named = [piece.id for piece in guns if is_named(piece, mention.phrase)]
        return (
            mention._replace(tone="firm", model=named[0], amount=1)
            if len(named) == 1 and not mention.amount
            else mention
        )

    def _leaders(self, state: State, fight: Engagement, mention: Mention, line: Line) -> list[Piece]:
        units = [unit for unit in (*fight.attackers, *fight.defenders) if is_combat_unit(unit)]
        named = [unit for unit in units if is_named(unit, mention.phrase)]
        named = named or [unit for unit in units if find(mention.phrase, unit.counter.name.split()[0])]
        named = [unit for unit in named if state.position.side(unit) == line.side] or named
        return named if len(named) == 1 else []

    def _add_air(self, state: State, fight: Engagement, heard: Heard, side: str, word: Word) -> None:
        mention, is_plain, is_sure = word
        said, attacks = mention.amount or 0, side == state.position.side(fight.attackers[0])
        if given := sum(aid.air_points for aid in fight.aid if aid.side == side):
            heard.loose |= {(side, "air")} if said != given else set()
            return
        if self.terms.advanced:
            heard.loose.add((side, "air"))
            return
        left = self.air_left(state, side, surely=False)
        points = min(said, MOST_AIR_POINTS[attacks], said if left is None else left)
        if points < said:
            heard.refused.append(
                f"{counted(said, f'{self.named(side)} air point')}, where it can have {points}"
            )
            heard.most[side, "air"] = said - points
            if is_plain and (said > MOST_AIR_POINTS[attacks] or left == self.air_left(state, side)):
                heard.barred.append(Aid(side, None, said - points))
        heard.aid += [Aid(side, None, points)] * bool(points)
        heard.sure += [Aid(side, None, points)] * bool(points and is_sure)

    def _add_pieces(self, state: State, fight: Engagement, heard: Heard, side: str, word: Word) -> None:
        mention, is_plain, is_sure = word

        def is_meant(aid: Aid) -> bool:
            return (
                aid.side == side
                and aid.kind == mention.kind
                and bool(aid.piece and mention.model in aid.piece.id)
            )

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
            heard.refused.append(
                f"'{mention.phrase.strip().removesuffix(' and')}', which is out of range, used up or one too many"
            )
        if is_plain and mention.model and wanted > 0 and not able:
            at_hand = (Aid(side, piece) for piece in self.book[Support].at_hand(state, side))
            heard.barred += [aid for aid in at_hand if is_meant(aid) and not any(map(is_meant, given))][:1]
        # `The Hinds` may be one counter or two.
        heard.most[key] = heard.most.get(key, 0) + (
            len(able) - len(added) if not mention.amount or len(added) < wanted else 0
        )
        heard.aid += added
        heard.sure += added * is_sure
        heard.chosen += added * (len(able) > len(added))


def _about(mention: Mention, places: Sequence[tuple[int, Place]]) -> set[Place]:
    """The places in its own phrase, or else the last before it, or else the first after."""
    start, end = mention.span
    within = {place for at, place in places if start <= at < end}
    before = [place for at, place in places if at < start]
    return within or {*before[-1:]} or {place for _, place in places[:1]}
