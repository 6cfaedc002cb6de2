"""A piece's traits. Its type and its state are both lists of them, outermost first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from vassal_io import limits
from vassal_io.sequence import split, unquote

KNOWN = frozenset(
    """AreaOfEffect PROP attach basicName border button calcProp clone cmt delete deselect emb emb2 footprint
    globalhotkey globalkey hide hideCmd immob label locCommand locmsg macro mark markmoved mat matPiece
    menuSeparator nonRect nonRect2 obs piece pivot placemark playSound propertysheet prototype replace report
    restrict return rotate sendto setpieceprop setprop submenu table translate""".split()  # noqa: SIM905
)
OWNED = "owned"
"""Stands for the password in the state of a masked, invisible or restricted piece."""
_WITH_OWNER = frozenset({"obs", "hide", "restrict"})


@dataclass(frozen=True)
class Trait:
    kind: str
    """The engine's id for it: `mark`, `PROP`, `emb2`, `obs`, `piece`..."""
    type: str
    state: str

    @cached_property
    def fields(self) -> list[str]:
        """The type's fields after the kind."""
        return split(self.type, ";")[1:]

    def field(self, index: int, default: str = "") -> str:
        return self.fields[index] if index < len(self.fields) else default


@dataclass(frozen=True, slots=True)
class Layer:
    """A Layer trait: one of several images, or none."""

    name: str
    level: int
    """Counts from 1, and is negative while the layer is switched off."""
    images: tuple[str, ...]
    names: tuple[str, ...]
    command: str = ""
    """The menu entry that switches it on, or else raises it."""
    follows: str = ""
    """The property that sets its level, if one does; `level` is then as last drawn."""

    @property
    def image(self) -> str:
        return self.images[self.level - 1] if 0 < self.level <= len(self.images) else ""

    @property
    def level_name(self) -> str:
        return self.names[self.level - 1].strip("+") if 0 < self.level <= len(self.names) else ""


def split_traits(text: str, count: int | None = None) -> list[str]:
    """One text for each trait, from a piece's type, or from its state and the number of its traits.

    Each trait wraps the next, so the tab after the nth has n backslashes before it.
    Counting them takes linear time, where unwrapping a level at a time does not.
    """
    parts = text.split("\t", 10 * limits.NESTING)
    if len(parts) > 10 * limits.NESTING:
        raise ValueError("too many traits")
    last = len(parts) - 1
    traits: list[str] = []
    pending: list[str] = []
    for index in range(last):
        part, depth = parts[index], len(traits)
        slashes = len(part) - len(part.rstrip("\\"))
        innermost = depth + 1 == count
        if slashes > depth or innermost:
            # A tab in the trait's own text.
            pending.append(part[: len(part) - min(slashes, depth + (not innermost))])
            continue
        pending.append(part[: len(part) - slashes])
        traits.append(unquote("\t".join(pending)))
        pending.clear()
        if parts[last].endswith("'") and parts[index + 1].startswith("'") and parts[index + 1 :] != ["'"]:
            parts[index + 1] = parts[index + 1][1:]
            parts[last] = parts[last][:-1]
    traits.append("\t".join([*pending, parts[last]]))
    if len(traits) > limits.NESTING:
        raise ValueError("too many traits")
    return traits


def kinds_of(types: Iterable[str]) -> tuple[str, ...]:
    return tuple(text.partition(";")[0] for text in types)


def read_states(text: str, kinds: Sequence[str], passwords: set[str]) -> tuple[str, ...]:
    """A state for each trait. Passwords are taken out, and added to `passwords`."""
    states = split_traits(text, len(kinds))
    if len(states) < len(kinds):
        raise ValueError("a trait has no state")
    for index, kind in enumerate(kinds):
        if kind in _WITH_OWNER:
            owner = split(states[index], ";")[0] if kind == "obs" else states[index]
            nobody = owner == "null" or not states[index]
            states[index] = "" if nobody else OWNED
            if not nobody:
                passwords.add(owner)
        elif kind not in KNOWN:
            # A module's own trait may keep anything; all that is left of it is whether it changed.
            states[index] = str(hash(states[index]))
    return tuple(states)


def layer_of(trait: Trait) -> Layer:
    """Read an `emb2` trait, or its forerunner `emb`."""
    level = whole_number(trait.state.partition(";")[0], -1)
    if trait.kind == "emb":
        levels = [[*split(text, ","), ""] for text in trait.fields[8:]]
        images, names = tuple(level[0] for level in levels), tuple(level[1] for level in levels)
        return Layer("", level, images, names, trait.field(1).lstrip("_") or trait.field(3))
    return Layer(
        name=trait.field(18),
        level=level,
        images=tuple(split(trait.field(15), ",")),
        names=tuple(split(trait.field(16), ",")),
        command=trait.field(0) or trait.field(3),
        follows=trait.field(22) if trait.field(21) == "true" else "",
    )


def properties_of(trait: Trait) -> dict[str, str]:
    """The properties that one trait gives its piece, by the engine's names. Expressions are not run."""
    match trait.kind:
        case "mark":
            keys = split(trait.type[len("mark;") :], ",")
            return dict.fromkeys(keys, "") | dict(zip(keys, split(trait.state, ","), strict=False))
        case "PROP":
            return {trait.field(0): trait.state}
        case "label" if trait.field(15):
            return {trait.field(15): trait.state}
        case "markmoved":
            return {"Moved": trait.state}
        case "basicName":
            return {"BasicName": trait.field(0)}
        case "emb2" if (layer := layer_of(trait)).name:
            return {
                f"{layer.name}_Level": str(layer.level),
                f"{layer.name}_Active": str(layer.level > 0).lower(),
                f"{layer.name}_Name": layer.level_name,
                f"{layer.name}_Image": layer.image,
            }
        case "piece":
            kept = split(trait.state, ";")[5:]
            return dict(zip(kept[::2], kept[1::2], strict=False)) | {"BasicName": trait.field(3)}
    return {}


def whole_number(text: str, default: int = 0) -> int:
    """A number as Java reads it, or the default."""
    try:
        number = int(text) if len(text) < 12 else default
    except ValueError:
        return default
    return number if -(2**31) <= number < 2**31 else default
