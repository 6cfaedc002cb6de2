"""Declaring and resolving attacks.

A piece only notes its role and calls on the toolbar, which does the work: every log holds every piece's
whole definition, but nothing of the toolbar's.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial
from xml.etree.ElementTree import Element

from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module import controls
from builder.module.odds import tables
from builder.module.odds.roster import RollCall, place_of_piece
from builder.module.odds.state_of_play import in_phases
from builder.module.odds.survey import count, is_flipped
from builder.module.odds.telling import CHOSEN, TELL_ODDS, TELL_RESULT, TOLD, Telling, can_reckon
from builder.module.script import FALSE, Code, Script, all_of, among, choice, negated, text
from vassal_io.write import traits
from vassal_io.write.keys import named, spell
from vassal_io.write.text import expression, markup, quoted
from vassal_io.write.traits import Change, Trait
from wargame.counters import Face
from wargame.game import Game

ROLE, PICKED = names.ROLE, names.PICKED
NONE, ATTACKING, DEFENDING = names.NO_ROLE, names.ATTACKING, names.DEFENDING
SIDE, STRENGTH, DEFENCE = "Side", "Att", "Def"

AIM, DEFEND, STAND_DOWN = named("aim"), named("defend"), named("stand down")
ROLL, END, END_ALL = named("roll combat"), named("end attack"), named("end all attacks")
_DECLARE, _RESOLVE, _CANCEL = named("declare"), named("resolve"), named("cancel")
_ADD_UP, _JOIN, _TELL, _STOP = named("add up"), named("join"), named("tell"), named("stop attack")
_ATTACKING_SIDE, _ATTACK_TOTAL, _DEFENCE_TOTAL = "AttackingSide", "AttackTotal", "DefenceTotal"
_LAST = "LastTarget"
_ATTACKS_TARGET = f"{names.ATTACK}=={names.TARGET}"
_DEFENDER = f'{names.TARGET}+"{names.DEFENDS}"'
_BUSY = (ROLE, "GREATER", NONE)


class Attacks:
    def __init__(self, game: Game) -> None:
        self.game, self.combat = game, game.rules.combat
        self._areas = {p.id: game.world.title(p) for p in game.world.places.values() if p.kind == "area"}
        # The engine's sums are of whole numbers, so factors are held as multiples of their finest fraction.
        used = (self.combat.attack, self.combat.defense) if self.combat else ()
        faces = (counter.face(back) for counter in game.counters.values() for back in (False, True))
        factors = (face.values.get(value) for face in faces for value in used)
        self._unit = math.lcm(*(factor.denominator for factor in factors if isinstance(factor, Fraction)))
        self._several = bool(self.combat and self.combat.several_hexes != "no")
        guns = self.combat.bombardment if self.combat else None
        self._names_enemies = self._several or bool(guns and guns.defends)
        """The units of a second hex, and the defender's guns, are in an attack as the attackers are."""

    def factors(self, face: Face, is_unit: bool) -> dict[str, str]:
        """What the toolbar adds up."""
        found = {SIDE: self.game.side_of(face)}
        if self.combat:
            for name, value in ((STRENGTH, self.combat.attack), (DEFENCE, self.combat.defense)):
                factor = face.values.get(value, 0) if is_unit or name == STRENGTH else 0
                found[name] = "0" if isinstance(factor, str) else str(int(factor * self._unit))
        return found

    @property
    def here(self) -> Code:
        """A piece's own place as a target."""
        return f'"{names.attack_on("")}"+{place_of_piece(self.game)}'

    @property
    def target_title(self) -> Code:
        """The target's name, as HTML."""
        titles = "".join(
            f"{names.TARGET}=={quoted(names.attack_on(id_))}?{quoted(markup(title))}:"
            for id_, title in self._areas.items()
        )
        return f"({titles}{text(names.TARGET)}.substring(1))"

    @property
    def frame(self) -> str:
        """What the frame round a piece follows."""
        is_foe = f'{ROLE}=={ATTACKING}&&{_ATTACKING_SIDE}!=""&&{SIDE}!={_ATTACKING_SIDE}'
        return expression(f"{is_foe}?{DEFENDING}:{ROLE}") if self._names_enemies else ROLE

    @cached_property
    def _roll_call(self) -> list[Trait]:
        return RollCall(self.game).traits() if can_reckon(self.game) else []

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
            *(self._roll_call if attacks else ()),
        ]

    def properties(self) -> Iterator[Element]:
        return self._script.properties()

    def components(self) -> list[Element]:
        return self._script.components()

    @cached_property
    def _script(self) -> Script:
        script = Script("Odds")
        script.keep(names.TARGET, _ATTACKING_SIDE)
        telling = (
            Telling(self.game, script, self.target_title, partial(self._printed, script))
            if self.combat
            else None
        )
        picked, declared = count(self.game, f"{ROLE}=={PICKED}"), count(self.game, _ATTACKS_TARGET)
        # Each selected piece calls in turn. The first does the work, so only it may complain.
        is_first = "UiPieceIndex<=1"
        self._add_up(script)
        with script.on(_JOIN):
            self._join(script)
        with script.on(_TELL):
            self._find_defenders(script)
            if telling:
                script.fire(script.forget, _ADD_UP, TELL_ODDS, script.forget)
            else:
                script.say(f'"|<b>Attack on "+{self.target_title}+"</b> is declared."')
        with script.on(_DECLARE):
            self._declare(script, picked, declared, is_first)
        for key in (_RESOLVE, _CANCEL):
            with script.on(key):
                with script.when(f"{is_first}&&{declared}==0"):
                    script.say(f'"?No attack on "+{self.target_title}+" is declared."')
                with script.when(f"{declared}>0"):
                    if key == _CANCEL:
                        script.say(f'"|The attack on "+{self.target_title}+" is cancelled."')
                        script.set(CHOSEN, '""')
                        script.fire(_STOP)
                    else:
                        self._resolve(script, telling, picked)
        with script.on(END):
            script.fire(*[TELL_RESULT] * bool(telling), _STOP)
        with script.on(_STOP):
            script.broadcast(STAND_DOWN, _BUSY, f"{_ATTACKS_TARGET}||{names.ATTACK}=={_DEFENDER}")
            script.set(TOLD, '""')
            script.fire(script.forget)
        with script.on(END_ALL):
            script.broadcast(STAND_DOWN, _BUSY)
            fighting = [phase for phase in self.game.sequence.phases.values() if "combat" in phase.does]
            # A table may be chosen before the phase button is pressed.
            script.set(CHOSEN, choice(in_phases(self.game, fighting).possibly, text(CHOSEN)))
        return script

    def _join(self, script: Script) -> None:
        """The picked pieces join the attack on the target."""
        script.broadcast(AIM, (ROLE, "EQUALS", PICKED))
        # Each has set the attacking side to its own, and so may have a gun of the defender's.
        for side in self.game.sides if self._names_enemies else ():
            is_own = f'{text(SIDE)}.equals("{side}")'
            holds = count(self.game, f'{is_own}&&Kind=="unit"&&{self.here}=={names.TARGET}')
            with script.when(f"{count(self.game, f'{is_own}&&{_ATTACKS_TARGET}')}>0&&{holds}==0"):
                script.set(_ATTACKING_SIDE, quoted(side))

    def _find_defenders(self, script: Script) -> None:
        script.broadcast(
            DEFEND, (ROLE, "EQUALS", NONE), f"{self.here}=={names.TARGET}&&{SIDE}!={_ATTACKING_SIDE}"
        )

    def _declare(self, script: Script, picked: Code, declared: Code, is_first: Code) -> None:
        in_last = f"{names.ATTACK}=={_LAST}&&{ROLE}=={ATTACKING}"
        if self._several:
            # Any hex of an attack stands for the whole of it.
            with script.when(
                f"{count(self.game, f'{in_last}&&{self.here}=={names.TARGET}&&{SIDE}!={_ATTACKING_SIDE}')}>0"
            ):
                script.set(names.TARGET, text(_LAST))
        more = f'{ROLE}=={NONE}&&Kind=="unit"&&{SIDE}!='
        spread_to = count(self.game, f"{more}{_ATTACKING_SIDE}&&{self.here}=={names.TARGET}")
        can_spread = f"{count(self.game, in_last)}>0&&{spread_to}>0"
        step = script.variable(
            "Step",
            f'{picked}>0?"join":{declared}>0?({is_first}?"tell":"")'
            f':{can_spread if self._several else FALSE}?"spread":{is_first}?"hint":""',
        )
        with script.when(f'{step}=="hint"'):
            script.say(
                quoted("?" + markup(f"First select the attackers and press {spell(controls.ATTACK.key)}."))
            )
            script.fire(script.forget)
        with script.when(f'{step}=="join"'):
            script.fire(_JOIN)
        if self._several:
            with script.when(f'{step}=="spread"'):
                place, side = (
                    script.variable("Hex", text(names.TARGET)),
                    script.variable("Side", text(_ATTACKING_SIDE)),
                )
                script.set(names.TARGET, text(_LAST))
                script.broadcast(AIM, (ROLE, "EQUALS", NONE), f"{more}{side}&&{self.here}=={place}")
                script.set(_ATTACKING_SIDE, text(side))
        with script.when(f'{step}!=""'):
            if self._several:
                script.set(_LAST, text(names.TARGET))
            script.fire(_TELL)

    def _resolve(self, script: Script, telling: Telling | None, picked: Code) -> None:
        script.fire(script.forget)
        if telling:
            unsure = script.variable("Unsure", FALSE)
            with script.when(f"{picked}>0"):
                answer = script.ask("Do the pieces with a yellow frame join this attack?", ('"Yes"', '"No"'))
                script.set(unsure, f"{answer}.isEmpty()")
                with script.when(f'{answer}.equals("Yes")'):
                    # They stand down within this step, so the log needs another sign that they joined.
                    script.set(names.JOINING, '"true"')
                    script.fire(_JOIN)
                    script.set(names.JOINING, '""')
            with script.when(negated(unsure)):
                script.set(telling.survey.asking, '"yes"')
                script.set(telling.dice, f"{text(names.TYPED_DICE)}.trim()")
                self._find_defenders(script)
                script.fire(_ADD_UP, TELL_ODDS)
        script.fire(ROLL)

    # Where the final odds cannot be worked out, chat gives the printed factors.

    def _add_up(self, script: Script) -> None:
        fought_on = {p.board for p in self.game.world.places.values() if p.kind in ("hex", "area")}
        attacks, defends = f"{ROLE}=={ATTACKING}&&{_ATTACKS_TARGET}", f"{names.ATTACK}=={_DEFENDER}"
        if self._names_enemies:
            attacks, defends = (
                f"{attacks}&&{SIDE}=={_ATTACKING_SIDE}",
                f"{defends}||{attacks}&&{SIDE}!={_ATTACKING_SIDE}",
            )
        for total, factor, which in ((_ATTACK_TOTAL, STRENGTH, attacks), (_DEFENCE_TOTAL, DEFENCE, defends)):
            sums = (
                f'Sum("{factor}",{quoted(expression(which))},{quoted(stable_name(board))})'
                for board in sorted(fought_on)
            )
            script.set(total, "+".join(sums) or "0", on=_ADD_UP)

    def _printed(self, script: Script) -> Code:
        assert self.combat
        attack, defence = (self._shown(total) for total in (_ATTACK_TOTAL, _DEFENCE_TOTAL))
        chart, units = (
            self.game.charts[self.combat.table],
            [c for c in self.game.counters.values() if c.kind == "unit"],
        )
        front, back = (
            among(
                text(names.COUNTER),
                (c.id for c in units if isinstance(c.face(side).values.get(self.combat.defense, ""), str)),
            )
            for side in (False, True)
        )
        unprinted = count(
            self.game,
            all_of(
                f"{names.ATTACK}=={_DEFENDER}", front if front == back else choice(is_flipped(), back, front)
            ),
        )
        try:
            column = script.variable(
                "Base", tables.base_column(self.combat, chart, _ATTACK_TOTAL, _DEFENCE_TOTAL, self._unit)
            )
            odds = tables.heading(chart, column)
            odds = (
                choice(f"{column}<0", '"too low"', odds) if self.combat.below_table == "forbidden" else odds
            )
            verdict = choice(f"{_DEFENCE_TOTAL}>0", f'", base odds <b>"+{odds}+"</b>"')
        except ValueError:
            verdict = '""'
        rest = choice(f"{_DEFENCE_TOTAL}>0", f'{defence}+" and "')
        against = choice(f"{unprinted}>0", f'{rest}+"a strength that is not printed"', f"{defence}+{verdict}")
        return f'": printed factors "+{attack}+" to "+{against}+"."'

    def _shown(self, total: str) -> Code:
        if self._unit == 1:
            return f'(""+{total})'
        return f'({total}%{self._unit}==0?""+{total}/{self._unit}:""+{total}*100/{self._unit}/100.0)'
