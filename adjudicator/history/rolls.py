"""The dice that a step rolled, in whatever form its module reports them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from adjudicator.engine.records import record
from vassal_io import commands as c
from vassal_io.dice import DiceButton
from vassal_io.log import Log, Step
from vassal_io.randoms import CALL, can_roll
from vassal_io.replay import PieceChange

Buttons = Mapping[str, DiceButton]
_Fields = list[tuple[str, str]]

KEEPS_RECORDS = (3, 2)
"""From this VASSAL on, a dice button logs its result as a property."""
_RESULT = "_result"
# The engine's usual report, which is all that an old log has of a roll.
_REPORT = re.compile(r"\*\*\* (.{1,80}?) = ([-\d,\[\] ]{1,400}?) ?\*\*\*")
_SIGNATURE = re.compile(r"(?:\*\*\*|\s) ?(?:<([^<>]{1,80})>|&lt;(.{1,80}?)&gt;)\s*$")
_TAG = re.compile(r"/.*|.*[=/].*|br|hr|p", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,9}")
_SHOWS_DICE = re.compile(r"\b(?:result\d*|numericalTotal)\b")
_ONE_DIE = re.compile(r"result\d+")
_PLAYER_FIELDS = ("PlayerName", "playerName", "PlayerId", "playerId", "PlayerSide", "playerSide")
_SUMMARY = re.compile(r"(-?\d{1,9}) \D{1,8}(\d{1,3})")


@record
class Roll:
    step: int
    button: str
    result: str
    """As players saw it, so with any modifier that the button adds."""
    numbers: tuple[int, ...]
    """Each die where the result tells them apart, or else their total."""
    faces: tuple[int, ...] = ()
    """Each symbolic die's face, from 1; empty for ordinary dice."""
    player: str = ""
    """The name that the report gives, if it gives one."""
    recorded: bool = True
    """False if a report in the chat is all there is of it."""


def as_logged(buttons: Buttons, log: Log) -> Buttons:
    """An old VASSAL logs only a button's report."""
    settings = (one for step in log.steps for one in step.commands if isinstance(one, c.SetProperty))
    if not log.metadata.is_before(*KEEPS_RECORDS) or any(setting.of_dice for setting in settings):
        return buttons
    return {
        name: one._replace(shown_by="report") if one.shown_by == "button" and not one.faces else one
        for name, one in buttons.items()
    }


def rolls_in(step: Step, buttons: Buttons | None = None, changes: Iterable[PieceChange] = ()) -> list[Roll]:
    """Typed chat is never a roll, and nor is the undo of one. `buttons` are the module's, if it is at hand."""
    if c.is_undo(step.commands):
        return []
    reports = [one.text for one in step.commands if isinstance(one, c.Chat) and not one.typed]
    rolls = list(_of_buttons(step, buttons))
    by_report = (_of_report(step.number, report, buttons or {}, bool(rolls)) for report in reports)
    rolls += [*filter(None, by_report), *_of_properties(step, buttons or {}, changes)]
    signer = (
        next(filter(None, (*(roll.player for roll in rolls), *map(_signer, reports))), "") if rolls else ""
    )
    return [roll if roll.player else replace(roll, player=signer) for roll in rolls]


def _of_buttons(step: Step, buttons: Buttons | None) -> Iterator[Roll]:
    """A button logs its symbolic faces, its report and its properties, in that order, and may lack any."""
    commands = step.commands
    has_faces = {command.button for command in commands if isinstance(command, c.ShowFaces)}
    for index, command in enumerate(commands):
        if isinstance(command, c.ShowFaces):
            after = commands[index + 1 : index + 3]
            total = _settings(after).get(command.button + _RESULT, "")
            yield _of_faces(
                step.number, command, (buttons or {}).get(command.button), _report(after[:1]), total
            )
        elif (
            isinstance(command, c.SetProperty) and command.old is not None and command.name.endswith(_RESULT)
        ):
            name, kept = command.name.removesuffix(_RESULT), _settings(commands[index : index + 4])
            # A global property, too, may be called `combat_result`.
            if name not in has_faces and (buttons is None or name in buttons or f"{name}_total" in kept):
                roll = Roll(step.number, name, command.value, _numbers(command.value))
                report, dice = (
                    _report(commands[max(0, index - 1) : index]),
                    _dice_in(kept.get(f"{name}_summary", "")),
                )
                yield _as_shown(roll, (buttons or {}).get(name), report, dice)


def _as_shown(roll: Roll, button: DiceButton | None, report: str, dice: Sequence[int]) -> Roll:
    """A report may show other than the total that the button keeps: each die, or tens and units."""
    fields = _fields(button, report)
    roll = replace(roll, player=_player(fields))
    shown = [(field, text) for field, text in fields if _SHOWS_DICE.search(field)]
    usual = _REPORT.match(report)
    if shown and all(_ONE_DIE.fullmatch(field) for field, _ in shown):
        each = [text for _, text in sorted(dict(shown).items(), key=lambda one: int(one[0][6:12]))]
        numbers = _numbers(" ".join(each))
        return replace(roll, result=",".join(each), numbers=numbers) if len(each) == len(dice) else roll
    texts = [text for _, text in shown] or ([usual[2]] if usual else re.findall(r"\d+", report))
    if roll.result in ([text for field, text in shown if field.isalpha()] if shown else texts):
        return roll
    for text in texts:
        if digits := _as_digits(text, dice):
            return replace(roll, result=text, numbers=digits)
    return replace(roll, result=texts[-1]) if (shown or usual) and _numbers(texts[-1]) else roll


def _as_digits(text: str, dice: Sequence[int]) -> tuple[int, ...]:
    """The dice in the order of a number's digits, if it is made of them. A 10 counts as 0."""
    if not (len(dice) > 1 and text.isascii() and text.isdecimal()):
        return ()
    by_digit = {die % 10: die for die in dice}
    digits = [int(digit) for digit in text.zfill(len(dice))]
    return tuple(map(by_digit.__getitem__, digits)) if sorted(digits) == sorted(d % 10 for d in dice) else ()


def _of_faces(step: int, shown: c.ShowFaces, button: DiceButton | None, report: str, total: str) -> Roll:
    faces = tuple(face + 1 for face in shown.faces)
    roll = Roll(step, shown.button, total, _numbers(total), faces, _player(_fields(button, report)))
    dice = button.faces if button else ()
    if len(dice) != len(faces) or not all(
        0 < face <= len(die) for die, face in zip(dice, faces, strict=True)
    ):
        # Makers often leave every face's value at 0.
        if total not in ("", "0"):
            return roll
        usual = _REPORT.match(report)
        result = usual[2] if usual else f"face {','.join(map(str, faces))}"
        return replace(roll, result=result, numbers=_numbers(usual[2]) if usual else ())
    thrown = [die[face] for die, face in zip(dice, shown.faces, strict=True)]
    words = [face.text.strip() for face in thrown]
    if any(len({face.value for face in die}) > 1 for die in dice):
        numbers = tuple(face.value for face in thrown)
    else:
        numbers = tuple(map(int, words)) if all(map(_NUMBER.fullmatch, words)) else ()
    named = ", ".join(word or f"face {face}" for word, face in zip(words, faces, strict=True))
    if not numbers:
        return replace(roll, result=named, numbers=())
    only_numbers = all(not word or _NUMBER.fullmatch(word) for word in words)
    return replace(
        roll, result=str(sum(numbers)) if only_numbers else f"{named} ({sum(numbers)})", numbers=numbers
    )


def _of_report(step: int, report: str, buttons: Buttons, has_record: bool) -> Roll | None:
    """A roll of which a report is all that the log has. `has_record` if a button of this step left more."""
    for button in (button for button in buttons.values() if button.shown_by == "report"):
        fields = _fields(button, report)
        shown = [text for field, text in fields if CALL.search(field)] or _result_fields(fields)
        numbers = _numbers(" ".join(shown))
        # What a module makes of its dice, such as tens and units, may be any number.
        is_computed = any(_SHOWS_DICE.search(field) and not field.isalnum() for field, _ in fields)
        fits = numbers and (is_computed or can_roll(button, sum(numbers)))
        if fits and dict(fields).get("name", button.name) == button.name:
            return Roll(step, button.name, ",".join(shown), numbers, (), _player(fields), recorded=False)
    usual = None if has_record else _REPORT.match(report)
    return Roll(step, usual[1], usual[2], _numbers(usual[2]), recorded=False) if usual else None


def _result_fields(fields: _Fields) -> list[str]:
    """The result if a report has it, or else each die, or else what the module makes of them."""
    shown = {field: text for field, text in fields if _SHOWS_DICE.search(field)}
    each = [text for field, text in shown.items() if _ONE_DIE.fullmatch(field)]
    return [shown["result"]] if "result" in shown else each or list(shown.values())[-1:]


def _of_properties(step: Step, buttons: Buttons, changes: Iterable[PieceChange]) -> Iterator[Roll]:
    """What `Random()` has put in a global property, or in a piece that is face up."""
    values = [
        (one.name, one.value, "global property") for one in step.commands if isinstance(one, c.SetProperty)
    ]
    on_pieces = [name for name, button in buttons.items() if button.shown_by == "piece property"]
    for change in changes if on_pieces else ():
        if change.changed and change.before and change.after and not change.after.face_down:
            old, new = change.before.properties, change.after.properties
            values += [
                (name, new.get(name, ""), "piece property")
                for name in on_pieces
                if old.get(name) != new.get(name)
            ]
    for name, value, where in values:
        button = buttons.get(name)
        if button and button.shown_by == where and _NUMBER.fullmatch(value) and can_roll(button, int(value)):
            yield Roll(step.number, name, value, (int(value),))


def _fields(button: DiceButton | None, report: str) -> _Fields:
    return (button.report.read(report) if button and button.report and report else None) or []


def _player(fields: _Fields) -> str:
    values = dict(fields)
    return next(filter(None, map(values.get, _PLAYER_FIELDS)), "")


def _signer(report: str) -> str:
    signed = _SIGNATURE.search(report[-200:])
    return "" if not signed or _TAG.fullmatch(signed[1] or "") else signed[1] or signed[2]


def _report(commands: Iterable[c.Command]) -> str:
    return next((one.text for one in commands if isinstance(one, c.Chat) and not one.typed), "")


def _settings(commands: Iterable[c.Command]) -> dict[str, str]:
    return {command.name: command.value for command in commands if isinstance(command, c.SetProperty)}


def _dice_in(summary: str) -> list[int]:
    """From a button's `2 x1, 5 x2`, which has every die that it kept, though not their order."""
    return [int(die) for die, times in _SUMMARY.findall(summary[:1000]) for _ in range(int(times))]


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(text)))
