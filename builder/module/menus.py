"""The part of a piece that like counters share: attacks, the game's actions, worn markers and the moved mark."""

from collections.abc import Iterator
from typing import NamedTuple

from builder.art.memo import for_the_last_game
from builder.art.pictures import Pictures
from builder.conventions import names
from builder.module import controls, icons, script, toolbar, turns
from builder.module.attacks import Attacks
from builder.module.controls import GameControls
from builder.module.table import stance
from vassal_io.write import traits
from vassal_io.write.keys import named
from vassal_io.write.text import INDENT, expression, rgb
from vassal_io.write.traits import Change, Trait
from wargame.game import Game

TITLE = "Title"
"""A piece's name as HTML, for the toolbar's reports."""
DROPPED = named("dropped")
"""Sent to a piece at the end of every move."""
_NO_TRAIL = named("clear trail")


class Menu(NamedTuple):
    kind: str
    actions: tuple[str, ...]
    marks: tuple[str, ...]


def menu_traits(own: GameControls, pictures: Pictures, attacks: Attacks, menu: Menu) -> Iterator[Trait]:
    size = pictures.counter_pixels
    if menu.kind == "unit":
        # The engine would join the spot in the tray or the cup to the next one on the map.
        yield traits.trigger([DROPPED], [_NO_TRAIL], expression('OldMap!=CurrentMap||OldDeckName!=""'))
        yield traits.trigger([turns.UNMARK], [_NO_TRAIL])
        yield traits.trail(rgb(icons.MOVED), _NO_TRAIL)
    if menu.kind in ("unit", "support"):
        yield from attacks.traits()
        yield traits.separator()
    yield from _bookkeeping(attacks.game, own, menu)
    if menu.actions:
        yield from _actions(attacks.game, own, menu.actions)
        yield traits.separator()
    if menu.marks:
        yield from _marks(attacks.game, own, pictures, menu.marks)
    if menu.kind == "unit":
        corner = round(size * 0.3), round(size * -0.6)
        yield traits.moved_mark(icons.moved_mark(pictures), corner, *controls.MOVED, turns.UNMARK)
    if menu.kind in ("unit", "support"):
        scale, offset = stance(menu.kind, size)
        yield traits.layer(
            "Frame", icons.role_frames(pictures), follows=attacks.frame, offset=offset, scale=scale
        )
    if menu.kind != "marker":
        # A scenario's own pieces are never deleted, but by an agreed correction.
        yield traits.restrict([controls.REMOVE.key], expression(f'{names.PIECE}!=""&&!{names.CORRECTING}'))


@for_the_last_game
def _has_untried(game: Game) -> bool:
    return any(counter.back_is == "untried" for counter in game.counters.values())


def _actions(game: Game, own: GameControls, ids: tuple[str, ...]) -> Iterator[Trait]:
    keys = [own.actions[id_].key for id_ in ids]
    if once := [own.actions[id_].key for id_ in ids if game.actions[id_].ask or game.actions[id_].once]:
        # The first of the selected pieces drops the selection, which bars the command to the others.
        yield traits.restrict(once, expression("Selected!=true"))
        yield traits.trigger(once, [named("deselect")])
        yield traits.deselect_all(named("deselect"))
    yield traits.set_global(names.ACTOR, [Change(key, "$PieceUID$") for key in keys])
    yield traits.set_global(toolbar.ACTOR_TITLE, [Change(key, f"${TITLE}$") for key in keys])
    yield from (traits.hotkey(*own.actions[id_], toolbar.call(game.actions[id_])) for id_ in ids)


def _bookkeeping(game: Game, own: GameControls, menu: Menu) -> Iterator[Trait]:
    """The markers that an action puts on a piece, and that a phase takes off."""

    def wears(mark: str) -> str:
        return f'{script.text(f"{names.WORN}{mark}_Active")}.equals("true")'

    for id_ in menu.actions:
        marks = [mark for mark in game.actions[id_].marks if mark in menu.marks]
        steps = {named(f"count {id_} {mark}"): at for at, mark in enumerate(marks)}
        if steps:
            # The highest first, or one use would count them all.
            yield traits.trigger([own.actions[id_].key], reversed(steps))
        for key, at in steps.items():
            last = marks[:at][-1:]
            when = [*map(wears, last), *(f"!{wears(mark)}" for mark in marks[at:])]
            swap = (own.marks[mark].key for mark in (*last, marks[at]))
            yield traits.trigger([key], swap, expression("&&".join(when)))
    for mark in game.sequence.passing_marks:
        if mark in menu.marks:
            yield traits.trigger([turns.taking_off(mark)], [own.marks[mark].key], expression(wears(mark)))


def _marks(game: Game, own: GameControls, pictures: Pictures, ids: tuple[str, ...]) -> Iterator[Trait]:
    size = pictures.counter_pixels
    for index, id_ in enumerate(ids):
        # Down the left edge, and then down the right.
        column, row = divmod(index % 6, 3)
        offset = round(size * (column - 0.5)), round(size * (row * 0.38 - 0.34))
        badge, (text, key) = pictures.badge(game.counters[id_]).name, own.marks[id_]
        yield traits.layer(
            names.WORN + id_, [badge], suffixes=[f" [{text}]"], menu=text, key=key, offset=offset
        )
    keys = (own.marks[id_].key for id_ in ids)
    worn = 'GetString("PieceName").contains("["+menuCommand+"]")?"now ":"no longer "'
    # An untried unit goes by the name that its back gives it.
    name = (
        r'GetString("PieceName").replaceAll(" \\[.*","")' if _has_untried(game) else 'GetString("BasicName")'
    )
    text = f'"{INDENT}"+{name}+" is "+({worn})+menuCommand+"."'
    yield traits.report(keys, expression(text))
