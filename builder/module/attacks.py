"""Declaring and resolving attacks.

A piece only notes its role and calls on the toolbar, which does the work: every log holds every piece's
whole definition, but nothing of the toolbar's.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module import controls
from builder.module.zones import HEX_ZONE
from vassal_io.write import components as parts
from vassal_io.write import traits
from vassal_io.write.keys import named, spell
from vassal_io.write.text import expression, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame.combat import threshold
from wargame.counters import Face
from wargame.game import Game

ROLE, PICKED = names.ROLE, names.PICKED
NONE, ATTACKING, DEFENDING = "023"
SIDE, STRENGTH, DEFENCE = "Side", "Att", "Def"

AIM, DEFEND, STAND_DOWN = named("aim"), named("defend"), named("stand down")
ROLL, END, END_ALL = named("roll combat"), named("end attack"), named("end all attacks")
_DECLARE, _RESOLVE, _CANCEL = named("declare"), named("resolve"), named("cancel")
_ATTACKING_SIDE, _ATTACK_TOTAL, _DEFENCE_TOTAL = "AttackingSide", "AttackTotal", "DefenceTotal"
_ATTACKS_TARGET = f"{names.ATTACK}=={names.TARGET}"
_DEFENDER = f'{names.TARGET}+"{names.DEFENDS}"'


class Attacks:
    def __init__(self, game: Game) -> None:
        self.game, self.combat = game, game.rules.combat
        self._areas = {p.id: game.world.title(p) for p in game.world.places.values() if p.kind == "area"}
        # The engine's sums are of whole numbers, so factors are held as multiples of their finest fraction.
        used = (self.combat.attack, self.combat.defense) if self.combat else ()
        faces = (counter.face(back) for counter in game.counters.values() for back in (False, True))
        factors = (face.values.get(value) for face in faces for value in used)
        self._unit = math.lcm(*(factor.denominator for factor in factors if isinstance(factor, Fraction)))

    def factors(self, face: Face, is_unit: bool) -> dict[str, str]:
        """What the toolbar adds up."""
        found = {SIDE: self.game.side_of(face)}
        if self.combat:
            for name, value in ((STRENGTH, self.combat.attack), (DEFENCE, self.combat.defense)):
                factor = face.values.get(value, 0) if is_unit or name == STRENGTH else 0
                found[name] = "0" if isinstance(factor, str) else str(int(factor * self._unit))
        return found

    @property
    def here(self) -> str:
        """Code that gives a piece's own place as a target."""
        place = 'GetString("LocationName")'
        if self._areas:
            place = f'(CurrentZone.startsWith("{HEX_ZONE}")?{place}:GetString("CurrentZone"))'
        return f'"{names.attack_on("")}"+{place}'

    @property
    def target_title(self) -> str:
        """Code that gives the target's name, as HTML."""
        titles = "".join(
            f"{names.TARGET}=={quoted(names.attack_on(id_))}?{quoted(markup(title))}:"
            for id_, title in self._areas.items()
        )
        return f'({titles}GetString("{names.TARGET}").substring(1))'

    def traits(self, *, attacks: bool = True) -> list[Trait]:
        """For a piece that fights, or without `attacks` for one that only marks a target."""
        unpicked = (
            f'{names.ATTACK}==""?{NONE}:{names.ATTACK}.endsWith("{names.DEFENDS}")?{DEFENDING}:{ATTACKING}'
        )
        toggle = expression(f"{ROLE}=={PICKED}?({unpicked}):{PICKED}")
        pick = [Change(controls.ATTACK.key, toggle, controls.ATTACK.text)] if attacks else []
        roles = [Change(AIM, ATTACKING), Change(DEFEND, DEFENDING), Change(STAND_DOWN, NONE)]
        mine = expression(f"{ROLE}=={ATTACKING}?{names.ATTACK}:{self.here}")
        target = f"${names.TARGET}$"
        return [
            traits.dynamic(ROLE, NONE, pick + roles),
            traits.dynamic(
                names.ATTACK,
                "",
                [Change(AIM, target), Change(DEFEND, target + names.DEFENDS), Change(STAND_DOWN, "")],
            ),
            traits.set_global(
                names.TARGET,
                [
                    Change(controls.TARGET.key, expression(self.here)),
                    Change(controls.RESOLVE.key, mine),
                    Change(controls.CANCEL.key, mine),
                ],
            ),
            traits.set_global(_ATTACKING_SIDE, [Change(AIM, f"${SIDE}$")]),
            traits.hotkey(*controls.TARGET, _DECLARE),
            traits.hotkey(*controls.RESOLVE, _RESOLVE),
            traits.hotkey(*controls.CANCEL, _CANCEL),
        ]

    def properties(self) -> list[Element]:
        fought_on = {p.board for p in self.game.world.places.values() if p.kind in ("hex", "area")}
        totals = []
        for total, factor, role, which in (
            (_ATTACK_TOTAL, STRENGTH, ATTACKING, _ATTACKS_TARGET),
            (_DEFENCE_TOTAL, DEFENCE, DEFENDING, f"{names.ATTACK}=={_DEFENDER}"),
        ):
            wanted = quoted(expression(f"{ROLE}=={role}&&{which}"))
            sums = [f'Sum("{factor}",{wanted},{quoted(stable_name(board))})' for board in sorted(fought_on)]
            add_up = parts.property_setter(named("add up"), expression("+".join(sums) or "0"))
            totals.append(parts.global_property(total, "0", add_up))
        blanks = (parts.global_property(name, "") for name in (names.TARGET, _ATTACKING_SIDE))
        return [*totals, *blanks]

    def components(self) -> Iterator[Element]:
        picked = f"Count({quoted(expression(f'{ROLE}=={PICKED}'))})"
        declared = f"Count({quoted(expression(_ATTACKS_TARGET))})"
        steps = [named(step) for step in ("drop plan", "aim picked", "find defenders", "add up", "tell odds")]
        hint = markup(f"First select the attackers and press {spell(controls.ATTACK.key)}.")
        missing = expression(f'"?No attack on "+{self.target_title}+" is declared."')
        cancelled = expression(f'"|The attack on "+{self.target_title}+" is cancelled."')
        # Each selected piece calls in turn. The first does the work, so only it may complain.
        yield parts.action("No attackers", _DECLARE, when=f"UiPieceIndex<=1&&{picked}==0", report=f"?{hint}")
        yield parts.action("Declare", _DECLARE, when=f"{picked}>0", fires=steps)
        for key in (_RESOLVE, _CANCEL):
            yield parts.action("No attack", key, when=f"UiPieceIndex<=1&&{declared}==0", report=missing)
        yield parts.action("Resolve", _RESOLVE, when=f"{declared}>0", fires=[ROLL])
        yield parts.action("Cancel", _CANCEL, when=f"{declared}>0", report=cancelled, fires=[END])

        defends = f"{self.here}=={names.TARGET}&&{SIDE}!={_ATTACKING_SIDE}"
        takes_part = f"{_ATTACKS_TARGET}||{names.ATTACK}=={_DEFENDER}"
        busy = (ROLE, "GREATER", NONE)
        yield parts.broadcast("Drop plan", steps[0], STAND_DOWN, (ROLE, "EQUALS", ATTACKING), _ATTACKS_TARGET)
        yield parts.broadcast("Aim", steps[1], AIM, (ROLE, "EQUALS", PICKED))
        yield parts.broadcast("Find defenders", steps[2], DEFEND, (ROLE, "EQUALS", NONE), defends)
        yield parts.action("Tell the odds", steps[4], report=expression(self._declaration()))
        yield parts.broadcast("End the attack", END, STAND_DOWN, busy, takes_part)
        yield parts.broadcast("End all attacks", END_ALL, STAND_DOWN, busy)

    def _declaration(self) -> str:
        opening = f'"|<b>Attack on "+{self.target_title}+"</b>'
        if not self.combat:
            return f'{opening} is declared."'
        attack, defence = (self._shown(total) for total in (_ATTACK_TOTAL, _DEFENCE_TOTAL))
        odds = self._column()
        verdict = f'+({_DEFENCE_TOTAL}>0?", base odds <b>"+{odds}+"</b>":"")' if odds else ""
        return f'{opening}: printed factors "+{attack}+" to "+{defence}{verdict}+"."'

    def _shown(self, total: str) -> str:
        if self._unit == 1:
            return total
        return f'({total}%{self._unit}==0?""+{total}/{self._unit}:""+{total}*100/{self._unit}/100.0)'

    def _column(self) -> str:
        """Code that gives the table's column; empty if its headings do not read as odds."""
        assert self.combat
        headings = self.game.charts[self.combat.table].columns
        try:
            columns = sorted(((threshold(text, self.combat.odds), text) for text in headings), reverse=True)
        except ValueError:
            return ""
        forbidden = self.combat.below_table == "forbidden"
        code = ""
        for floor, heading in columns if forbidden else columns[:-1]:
            if self.combat.odds == "difference":
                reached = f"{_ATTACK_TOTAL}-{_DEFENCE_TOTAL}>={int(floor * self._unit)}"
            else:
                reached = f"{_ATTACK_TOTAL}*{floor.denominator}>={_DEFENCE_TOTAL}*{floor.numerator}"
            code += f"{reached}?{quoted(markup(heading))}:"
        return f"({code}{quoted('too low' if forbidden else markup(columns[-1][1]))})"
