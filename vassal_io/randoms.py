"""Rolls that a module makes with `Random()` in an expression, and not with a dice button."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from vassal_io.buildfile import descendants, kind
from vassal_io.commands import AddPiece
from vassal_io.decoder import Decoder
from vassal_io.dice import BUTTONS, MOST_DICE, DiceButton
from vassal_io.reports import report_format
from vassal_io.sequence import split
from vassal_io.traits import Trait

CALL = re.compile(r"Random\s*\(")
_DIE = re.compile(r"\bRandom\((?:(-?\d{1,6}),)?(\d{1,6})\)")
_SUM = re.compile(r"[D+]+(?:[+-]\d{1,6})?")
_ARITHMETIC = re.compile(r"(?=.*Random)(?:Random|[\d\s(),*+%/-])++")
_WITH_PIECES = ("PieceSlot", "CardSlot", "PrototypeDefinition")
_SETS = ("setprop", "PROP", "setpieceprop")


class Randoms:
    def __init__(self, components: Sequence[Element]) -> None:
        self.dice: dict[str, DiceButton] = {}
        self.untraced = False
        """Whether the module can roll without a sign in the log that tells it from other play."""
        self._changers: dict[tuple[str, bool], set[str]] = {}
        """Everything that sets each property, by its name and whether it is global."""
        if not any(
            CALL.search(text) for one in components for text in (one.text or "", *one.attrib.values())
        ):
            return
        for component in components:
            self._component(component)
        for (name, is_global), changers in self._changers.items():
            self._property(name, is_global, changers)

    def _component(self, element: Element) -> None:
        for trait in _traits(element):
            if trait.kind == "report":
                self._report(trait.field(4), trait.field(1))
                self.untraced |= bool(CALL.search(trait.field(3)))
            elif trait.kind in _SETS:
                commands = (split(command, ":") for command in split(trait.field(2), ",") if command)
                key = trait.field(0), trait.kind == "setprop"
                self._changers.setdefault(key, set()).update(command[-1] for command in commands)
            else:
                self.untraced |= bool(CALL.search(trait.type))
        if kind(element) == "GlobalProperty":
            buttons = descendants(element, "ChangePropertyButton")
            changers = self._changers.setdefault((element.get("name", ""), True), set())
            changers.update(button.get("propChanger", "") for button in buttons)
        for attribute, text in element.attrib.items():
            if attribute == "reportFormat" and kind(element) not in BUTTONS:
                self._report(element.get("name") or element.get("text", ""), text)
            elif attribute != "propChanger":
                self.untraced |= bool(CALL.search(text))

    def _report(self, name: str, text: str) -> None:
        if not CALL.search(text):
            return
        report = report_format(text, _ARITHMETIC.fullmatch)
        fields = [field for field in report.fields if CALL.search(field)] if report else []
        if not fields or not all(map(_ARITHMETIC.fullmatch, fields)):
            self.untraced = True
        elif all(button.report != report for button in self.dice.values()):
            button = _thrown(name, fields)._replace(report=report, shown_by="report")
            name = name or _label(button)
            name += f" ({len(self.dice) + 1})" if name in self.dice else ""
            self.dice[name] = button._replace(name=name)

    def _property(self, name: str, is_global: bool, changers: set[str]) -> None:
        """A property is a die if all else that sets it is a fixed value which that die cannot roll."""
        rolls = {changer for changer in changers if CALL.search(changer)}
        if not rolls:
            return
        values = {changer: _value_set(changer) for changer in changers}
        buttons = {_thrown(name, [values[changer] or ""]) for changer in rolls}
        button = buttons.pop()
        resets = (values[changer] for changer in changers - rolls)
        is_die = not buttons and button.plain and all(_is_reset(value, button) for value in resets)
        if is_die and name not in self.dice:
            self.dice[name] = button._replace(shown_by="global property" if is_global else "piece property")
        else:
            self.untraced = True
        # A piece that rolls the number it already shows does not change.
        self.untraced |= not is_global


def can_roll(button: DiceButton, total: int) -> bool:
    added = button.extra + button.each * len(button.sides)
    return not button.plain or len(button.sides) <= total - added <= sum(button.sides)


def _traits(element: Element) -> Iterator[Trait]:
    try:
        piece = Decoder().decode(element.text or "") if kind(element) in _WITH_PIECES else None
    except (ValueError, IndexError):
        return
    if isinstance(piece, AddPiece):
        yield from map(Trait, piece.kinds, piece.types, piece.states)


def _value_set(changer: str) -> str | None:
    """None if it asks the player, or adds to the old value."""
    code, *value = split(changer, ",")
    return ",".join(value).strip().removeprefix("{").removesuffix("}") if code == "P" else None


def _is_reset(value: str | None, die: DiceButton) -> bool:
    text = (value or "").strip('" ')
    is_number = re.fullmatch(r"-?\d{1,9}", text)
    return value is not None and (not text or bool(is_number and not can_roll(die, int(text))))


def _thrown(name: str, expressions: Sequence[str]) -> DiceButton:
    """The dice of one sum such as `Random(6)+Random(6)+1`, or of several single dice."""
    bare = ["".join(expression.split()) for expression in expressions]
    dice = [(int(low or 1), int(high)) for one in bare for low, high in _DIE.findall(one)]
    shapes = [_DIE.sub("D", one) for one in bare]
    shapes = [shape[1:-1] if shape[:1] + shape[-1:] == "()" else shape for shape in shapes]
    is_sum = len(shapes) == 1 and _SUM.fullmatch(shapes[0])
    if not (is_sum or set(shapes) == {"D"}) or len(set(dice)) != 1 or len(dice) > MOST_DICE:
        return DiceButton(name, (), plain=False)
    (low, high), extra = dice[0], int(shapes[0].lstrip("D+") or 0)
    return DiceButton(name, (high - low + 1,) * len(dice), low - 1, extra, totalled=bool(is_sum))


def _label(button: DiceButton) -> str:
    return f"{len(button.sides)}d{button.sides[0]}" if button.sides else "Random"
