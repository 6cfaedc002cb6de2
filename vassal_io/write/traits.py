"""The stock traits. Fields stand in the order that each class's `mySetType` reads them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import add
from typing import NamedTuple

from vassal_io.sequence import join
from vassal_io.write.keys import NO_KEY, Key, key_list

ON, OFF = "1", "-1"
"""The states of a layer of one level."""
UNMASKED = "null;"
MASKED = "nobody;true|0"
"""Face down to everyone, and anyone may turn it over."""
_AWKWARD = ("\t", "\n'", "\n\\", "\\\n")
_NOT_NUMERIC = "false,0,100,false"


class Trait(NamedTuple):
    type: str
    state: str = ""
    name: str = ""
    """What its state is known by, if a set-up or a log may give it another."""


class Change(NamedTuple):
    """A command that sets a property to a format or an expression."""

    key: Key
    value: str
    menu: str = ""


def _trait(*fields: str | int | bool, state: str = "", name: str = "") -> Trait:
    return Trait(join(fields, ";"), state, name)


def basic(image: str, name: str) -> Trait:
    return _trait("piece", "", "", image, name)


def basic_state(map_: str | None, x: int, y: int, gpid: str, kept: Mapping[str, str]) -> str:
    """`kept` are persistent properties, which Refresh Counters carries over."""
    pairs = [word for pair in kept.items() for word in pair]
    return join([map_ or "null", x, y, gpid, len(kept), *pairs], ";")


def prototype(name: str) -> Trait:
    return _trait("prototype", name)


def markers(values: Mapping[str, str]) -> Trait:
    return Trait("mark;" + join(values, ","), join(values.values(), ","))


def calculated(name: str, expression: str) -> Trait:
    return _trait("calcProp", name, expression)


def _changes(changes: Iterable[Change]) -> str:
    return join((join([c.menu, c.key, join(["P", c.value], ",")], ":") for c in changes), ",")


def dynamic(name: str, value: str, changes: Iterable[Change]) -> Trait:
    return _trait("PROP", name, _NOT_NUMERIC, _changes(changes), state=value, name=name)


def set_global(name: str, changes: Iterable[Change]) -> Trait:
    return _trait("setprop", name, _NOT_NUMERIC, _changes(changes), "", "Module")


def hotkey(menu: str, key: Key, fires: Key) -> Trait:
    return _trait("globalhotkey", menu, key, fires)


def layer(
    name: str,
    images: Sequence[str],
    *,
    suffixes: Sequence[str] = (),
    called: Sequence[str] = (),
    menu: str = "",
    key: Key = NO_KEY,
    follows: str = "",
    offset: tuple[int, int] = (0, 0),
    scale: float = 1,
) -> Trait:
    """With a `key`, a picture that is switched on and off. With `follows`, one for each value from 0 up.

    Each level may add a suffix to the piece's name, or have it `called` something else altogether.
    """
    names = [join(["", text], "+") if text else "" for text in suffixes] or list(called) or [""] * len(images)
    unused = ("", 130, "")
    return _trait(
        *("emb2", menu, 130, "", *unused, *unused, "", "", 1, False, *offset),
        *(join(images, ","), join(names, ","), False, name, "", ""),
        *(bool(follows), follows, 0, 1, not key, key, "", "", "", str(scale)),
        state=OFF if key else ON,
        name=name,
    )


def mask(name: str, key: Key, image: str, called: str, owners_mark: str = "") -> Trait:
    """Whoever masks the piece still sees it, under `owners_mark`. Without that picture, nobody does.

    Refresh Counters gives a mask whose type has changed the palette's state, so that state is face down.
    """
    style, access = (f"G{owners_mark}", "player:") if owners_mark else ("I", "sides:")
    return _trait("obs", key, image, "", style, called, access, "", "", False, state=MASKED, name=name)


def side_mask(name: str, key: Key, image: str, called: str, owners_mark: str, deal: Key, to: str) -> Trait:
    """One side sees the piece: that of whoever masks it, or the one that `deal` gives it `to`."""
    fields = (key, image, "", f"G{owners_mark}", called, "side:", "", "", False, deal, to)
    return _trait("obs", *fields, state=MASKED, name=name)


def masked_by(side: str) -> str:
    """The state of a mask that one side sees through, and anyone may turn over."""
    return join([side, "true|0"], ";")


def trigger(
    keys: Iterable[Key], fires: Iterable[Key], when: str = "", menu: tuple[str, Key] = ("", NO_KEY)
) -> Trait:
    return _trait("macro", "", *menu, when, key_list(keys), key_list(fires))


def report(keys: Iterable[Key], text: str) -> Trait:
    return _trait("report", key_list(keys), text, state="-1")


def restrict(keys: Iterable[Key], when: str) -> Trait:
    """Takes the commands of the traits inside it off the menu, and blocks their keys."""
    return _trait("hideCmd", "", "Hide", when, key_list(keys))


def send_to(menu: str, key: Key, map_: str, x: str | int, y: str | int) -> Trait:
    return _trait("sendto", menu, key, map_, "", x, y, state=";;")


def send_to_zone(key: Key, map_: str, zone: str) -> Trait:
    return _trait("sendto", "", key, map_, "", 0, 0, "", "", 0, 0, 0, 0, "", "Z", zone, state=";;")


def return_to_deck(menu: str, key: Key, deck: str) -> Trait:
    return _trait("return", menu, key, "", "", "", 2, False, deck)


def delete(menu: str, key: Key) -> Trait:
    return _trait("delete", menu, key)


def deselect_all(key: Key) -> Trait:
    return _trait("deselect", "", key, "", False, "A")


def submenu(menu: str, entries: Iterable[str]) -> Trait:
    return _trait("submenu", menu, join(entries, ","))


def separator() -> Trait:
    return _trait("menuSeparator", "", "")


def moved_mark(image: str, offset: tuple[int, int], menu: str, key: Key, clear: Key) -> Trait:
    fields = (image, *offset, menu, key, "", True, "", "", "", clear)
    return _trait("markmoved", *fields, state="false")


def trail(colour: str, clear: Key) -> Trait:
    looks = (7, "255,255,255", colour, 100, 55, 20, 30, "4.0")
    return _trait("footprint", "", "", True, True, *looks, "", "", clear, state="true;;0;true")


@cache
def _tabs(count: int) -> list[str]:
    return ["\\" * depth + "\t" for depth in range(count)]


def nest(texts: Sequence[str]) -> str:
    """A piece's type or state from those of its traits, outermost first."""
    lines = "\n".join(("", *texts, ""))
    if not any(map(lines.__contains__, _AWKWARD)):
        # All that nesting then does is to put one more backslash before each tab than before the last.
        return "".join(map(add, texts, _tabs(len(texts) - 1))) + texts[-1]
    whole = texts[-1]
    for text in reversed(texts[:-1]):
        whole = join([text, whole], "\t")
    return whole
