"""The commands that players see: their words and their keys."""

from typing import NamedTuple

from vassal_io.write.keys import Key, ctrl, function_key, named
from vassal_io.write.text import label
from wargame.counters import Side
from wargame.game import Game


class Control(NamedTuple):
    text: str
    key: Key


ATTACK = Control("Attack with this", ctrl("A"))
TARGET = Control("Target this", ctrl("T"))
RESOLVE = Control("Roll for the attack", ctrl("R"))
CANCEL = Control("Cancel the attack", ctrl("X"))
FLIP = Control("Flip", ctrl("F"))
TURN_OVER = Control("Turn over", ctrl("F"))
FLIP_HIDDEN = Control("Flip", ctrl("F", shift=True))
ELIMINATE = Control("Eliminate", ctrl("E"))
REMOVE = Control("Remove", ctrl("D"))
MOVED = Control("Moved mark", ctrl("M"))
SET_UP = Control("Send to", ctrl("P"))
RETURN = Control("Return to", ctrl("R", shift=True))
RAISE = Control("Up one", ctrl("="))
LOWER = Control("Down one", ctrl("-"))
PLAY = Control("Play", ctrl("P"))
DISCARD = Control("Discard", ctrl("X"))
LAY_DOWN = Control("Lay face down", ctrl("L"))
TO_DECK = Control("Shuffle into its deck", RETURN.key)
TO_REMOVED = Control("Remove from the game", ELIMINATE.key)
CHOOSE = "Choose in secret"
_ON_PIECES = (ATTACK, TARGET, RESOLVE, CANCEL, FLIP, FLIP_HIDDEN, ELIMINATE, REMOVE, MOVED, SET_UP, RETURN)

NEXT_PHASE = Control("Next phase", function_key(2))
CHARTS = Control("Charts", function_key(3))
PALETTE = Control("Pieces", function_key(4))
INVENTORY = Control("Units", function_key(9))
OVERVIEW = Control("Show or hide the overview", ctrl("O", shift=True))
HIDE_PIECES = Control("Hide the pieces, to see the map", ctrl("H", shift=True))
ZOOM_IN = Control("Zoom in", ctrl("=", shift=True))
ZOOM_OUT = Control("Zoom out", ctrl("-", shift=True))
# Undo, and on a Mac quit, log out and hide.
_SYSTEM_KEYS = (ctrl("Z"), ctrl("Q"), ctrl("Q", shift=True), ctrl("H"))
OUTSIDE = "Outside roll"
CORRECT, END_CORRECTION = "Correct", "End correction"
SOLITAIRE = "Solitaire"
EMPTY_TARGET = "Target an empty place"


def draw(side: Side) -> Control:
    return Control("", named(f"draw {side.id}"))


def to_hand(side: Side) -> Control:
    return Control(f"Put in the {label(side.name)} hand", named(f"give {side.id}"))


def dice_button(game: Game, count: int) -> Control:
    key = function_key(4 + count) if count <= 3 else named(f"plain {count}")
    return Control(f"{count}d{game.die.faces}", key)


class GameControls:
    """The menu entries that a game's data adds. A key that is taken gets Shift, or else is dropped."""

    def __init__(self, game: Game) -> None:
        self._taken = {*(control.key for control in (*_ON_PIECES, OVERVIEW, HIDE_PIECES)), *_SYSTEM_KEYS}
        worn = {mark for scenario in game.scenarios.values() for p in scenario.placements for mark in p.marks}
        self.marks = {
            id_: self._control(counter.name, counter.key, f"wear {id_}")
            for id_, counter in game.counters.items()
            if counter.worn_by or id_ in worn
        }
        self.actions = {
            id_: self._control(action.name, action.key, f"do {id_}") for id_, action in game.actions.items()
        }

    def _control(self, text: str, letter: str, name: str) -> Control:
        usable = len(letter) == 1 and letter.isascii() and letter.isalnum()
        wishes = (ctrl(letter), ctrl(letter, shift=True)) if usable else ()
        key = next((wish for wish in wishes if wish not in self._taken), named(name))
        self._taken.add(key)
        return Control(label(text), key)
