"""Bookkeeping that the module does at one click. It only moves and flips pieces, as a player would."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from wargame.names import ActionId, CounterId, Pieces, PlaceId, Places, SideId
from wargame.record import record


@record
class ChoreButton:
    """It has one of `deal`, `pay` and `pieces`."""

    id: str
    name: str
    text: str = ""
    rule: str = ""
    deal: Mapping[PlaceId, tuple[SideId, ...]] = field(default_factory=dict)
    """Each cup, and the sides that draw from it in turn. A piece goes to its set-up place, in its side's colour."""
    pay: CounterId = ""
    """A marker that goes down its track by one."""
    answers: tuple[ActionId, ...] = ()
    """After one of these actions, it goes down by the number that was given instead."""
    pieces: Pieces = ""
    lying: Literal["anywhere", "on-map", "in-box"] = "anywhere"
    """Which of them. Those in a tray or a dead pile are left alone."""
    leave: Places = ""
    """So are those in these places."""
    unless_marked: tuple[CounterId, ...] = ()
    """And those that wear one of these markers."""
    to: tuple[PlaceId, ...] = ()
    """Each goes to the first of these that is its side's, or nobody's."""
    bases: Mapping[PlaceId, tuple[PlaceId, ...]] = field(default_factory=dict)
    """In place of `to`: each box that pieces go to, with its base's other boxes. A piece keeps to its last base."""
    face: Literal["same", "front", "back"] = "same"
