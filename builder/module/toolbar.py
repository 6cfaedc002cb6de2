"""Dice, the game's own actions, outside rolls and correction mode."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from builder.art.pictures import Pictures
from builder.conventions import names
from builder.module import attacks, controls
from builder.module.attacks import Attacks
from builder.module.icons import icon
from vassal_io.write import components as parts
from vassal_io.write.keys import Key, named
from vassal_io.write.text import expression, label, literal, markup, quoted
from wargame.game import Game
from wargame.sequence import Action

ACTOR_TITLE = "ActorTitle"
MOST_BUTTONS = 3
_TYPED, _AMOUNT = names.TYPED_DICE, "Amount"
_FORGET_TYPED, _FORGET_AMOUNT, _RESET = named("forget dice"), named("forget amount"), named("reset")
_TYPED_TEXT = f'GetString("{_TYPED}").trim()'
# A roll is signed as the engine's own are, which is how the dice table knows whose it was.
_ROLLER = 'GetString("PlayerName").replace("&","&amp;").replace("<","&lt;")'
_NONE_TYPED = f"{_TYPED_TEXT}.isEmpty()"


class Roll(NamedTuple):
    button: str
    dice: int
    heading: str
    """Code that gives the words before the dice, as HTML."""
    then: tuple[Key, ...] = ()

    @property
    def key(self) -> Key:
        return named(f"roll {self.button}")


def call(action: Action) -> Key:
    """The hotkey by which a piece has the toolbar carry out an action."""
    return named(f"call {action.id}")


class Toolbar:
    def __init__(self, game: Game, pictures: Pictures, fights: Attacks) -> None:
        self.game, self.pictures = game, pictures
        self.plain = {
            count: Roll(names.plain_dice(game, count), count, f'"{count}d{game.die.faces}"')
            for count in game.die.counts
        }
        combat = Roll(
            names.COMBAT_DICE,
            game.rules.combat.dice if game.rules.combat else 1,
            f'"Roll for the attack on "+{fights.target_title}',
            (attacks.END,),
        )
        own = {a.id: Roll(a.id, a.dice, _heading(a)) for a in game.actions.values() if a.dice}
        self.rolls = {**own, combat.button: combat, **{roll.button: roll for roll in self.plain.values()}}

    def properties(self) -> Iterator[Element]:
        actions = self.game.actions.values()
        for name in (names.ACTOR, ACTOR_TITLE, names.CHOOSER):
            yield parts.global_property(name, "")
        # These two go back to blank after each use, so that doing the same thing twice is logged twice.
        reset = parts.property_setter(_RESET, "")
        notes = (
            parts.property_setter(named(f"note {a.id}"), f"{a.id} ${_AMOUNT}$" if a.ask else a.id)
            for a in actions
            if a.ask or not a.dice
        )
        yield parts.global_property(names.DECLARED, "", *notes, reset)
        typed = (parts.property_setter(named(f"note dice {id_}"), f"{id_} ${_TYPED}$") for id_ in self.rolls)
        yield parts.global_property(names.OUTSIDE_ROLL, "", *typed, reset)

        question = "Type the dice that the server gave, with spaces between, and then roll as usual."
        ask_dice = parts.property_prompt(named("ask dice"), question)
        yield parts.global_property(_TYPED, "", ask_dice, parts.property_setter(_FORGET_TYPED, ""))
        asks = (parts.property_prompt(named(f"ask {a.id}"), label(a.ask)) for a in actions if a.ask)
        yield parts.global_property(
            _AMOUNT, "", *asks, parts.property_setter(_FORGET_AMOUNT, ""), numeric=True
        )
        toggle = parts.property_setter(named("switch correcting"), expression(f"{names.CORRECTING}!=true"))
        yield parts.global_property(names.CORRECTING, "false", toggle)

    def components(self) -> Iterator[Element]:
        for count, roll in self.plain.items():
            text, key = controls.dice_button(self.game, count)
            tooltip = "Roll a die" if count == 1 else f"Roll {count} dice"
            picture = icon(self.pictures, "dice") if count == self.game.die.counts[0] else ""
            yield parts.action(text, key, fires=[roll.key], text=text, icon=picture, tooltip=tooltip)
        for roll in self.rolls.values():
            yield from self._roll(roll)
        yield from self._actions()
        yield from self._outside_button()
        yield from self._correction_button()

    def _roll(self, roll: Roll) -> Iterator[Element]:
        """The engine's own dice, unless dice from outside have been typed in and are waiting."""
        die, name = self.game.die, roll.button
        cast = named(f"cast {name}")
        shown = "result1" if roll.dice == 1 else '+" + "+'.join(f"result{n + 1}" for n in range(roll.dice))
        total = '+" = "+numericalTotal' * (roll.dice > 1)
        report = expression(f'"!"+{roll.heading}+": <b>"+{shown}{total}+"</b> &lt;"+{_ROLLER}+"&gt;"')
        yield parts.action(name, roll.key, when=_NONE_TYPED, fires=[cast, *roll.then])
        yield parts.dice(name, cast, roll.dice, die.faces, die.lowest, report)

        one = "(" + "|".join(map(str, die.rolls)) + ")"
        fits = f"{_TYPED_TEXT}.matches({quoted('[ ,+]+'.join([one] * roll.dice))})"
        wanted = f"{roll.dice} of {die.rolls[0]} to {die.rolls[-1]}"
        yield parts.action(
            f"{name} from outside",
            roll.key,
            when=fits,
            report=expression(f'"!"+{roll.heading}+": <b>"+{_TYPED_TEXT}+"</b> (typed in, not rolled here)"'),
            fires=[named(f"note dice {name}"), _RESET, _FORGET_TYPED, *roll.then],
        )
        yield parts.action(
            f"{name} mistyped",
            roll.key,
            when=f"!{_NONE_TYPED}",
            report=f"?The dice typed in do not fit this roll, which takes {wanted}. Nothing was rolled.",
            fires=[_FORGET_TYPED],
        )

    def _actions(self) -> Iterator[Element]:
        own = controls.GameControls(self.game)
        buttons = [action for action in self.game.actions.values() if not action.on]
        for action in self.game.actions.values():
            keys = [named(f"note {action.id}"), _RESET] if action.ask or not action.dice else []
            amount = f'+": <b>"+{_AMOUNT}+"</b>"' if action.ask else '+"."'
            report = expression(f'"|"+{_heading(action)}{amount}') if keys else ""
            keys += [self.rolls[action.id].key] if action.dice else []
            if action.ask:
                # The engine holds that 0 equals "".
                go_on, answered = named(f"answered {action.id}"), f'GetString("{_AMOUNT}").length()>0'
                yield parts.action(action.id, go_on, when=answered, report=report, fires=keys)
                report, keys = "", [named(f"ask {action.id}"), go_on, _FORGET_AMOUNT]
            if action.on:
                yield parts.action(action.id, call(action), report=report, fires=keys)
            else:
                rule = f" [{action.rule}]" * bool(action.rule)
                looks = {"text": literal(action.name), "tooltip": label((action.text or action.name) + rule)}
                key = own.actions[action.id].key
                yield parts.action(action.id, key, report=report, fires=keys, **looks)
        if len(buttons) > MOST_BUTTONS:
            for side in dict.fromkeys(action.side for action in buttons):
                text = self.game.sides[side].name if side else "Actions"
                entries = (label(action.name) for action in buttons if action.side == side)
                yield parts.toolbar_menu(literal(text), icon(self.pictures, "actions"), "Actions", entries)

    def _outside_button(self) -> Iterator[Element]:
        waiting = f'{_NONE_TYPED}?"{controls.OUTSIDE}":"Next roll: "+{_TYPED_TEXT}'
        yield parts.action(
            "Outside roll",
            fires=[named("ask dice")],
            text=expression(waiting),
            icon=icon(self.pictures, "outside"),
            tooltip="Type in dice from a dice server. The next roll uses them.",
        )

    def _correction_button(self) -> Iterator[Element]:
        def either(on: str, off: str) -> str:
            return expression(f'{names.CORRECTING}==true?"{on}":"{off}"')

        yield parts.action(
            "Correction mode",
            report=either("~The correction ends.", "~An agreed correction begins."),
            fires=[named("switch correcting")],
            text=either(controls.END_CORRECTION, controls.CORRECT),
            icon=icon(self.pictures, "correct"),
            tooltip="For a take-back that both players agree on. The referee lists it, and finds no fault.",
        )


def _heading(action: Action) -> str:
    name = quoted(markup(action.name))
    return f'{name}+" ("+{ACTOR_TITLE}+")"' if action.on else name
