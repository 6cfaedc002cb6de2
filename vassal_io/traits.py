"""A piece's traits. Its type and its state are both lists of them, outermost first."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import add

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
_SLASHES = tuple("\\" * depth for depth in range(200))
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
    always_on: bool = False
    follows: str = ""
    """The property that sets its level, if one does; `level` is then as last drawn."""

    @property
    def raised(self) -> bool:
        """Whether it is switched on or, if it always is, above its first level."""
        return self.level > self.always_on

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
    if last < len(_SLASHES) and count in (None, last + 1) and "'" not in text:
        # Nearly always nothing is quoted, and no trait has a tab of its own.
        plain = [part.rstrip("\\") for part in parts[:last]]
        if list(map(add, plain, _SLASHES)) == parts[:last]:
            return [*plain, parts[last]]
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


class Design:
    """A piece's type, which says how to read its states."""

    __slots__ = ("_foreign", "_owned", "kinds", "types")

    def __init__(self, text: str) -> None:
        self.types = tuple(split_traits(text))
        self.kinds = tuple([type_.partition(";")[0] for type_ in self.types])
        self._owned = [index for index, kind in enumerate(self.kinds) if kind in _WITH_OWNER]
        # A module's own kind of basic piece is taken to keep its place as the engine's does.
        self._foreign = [index for index, kind in enumerate(self.kinds[:-1]) if kind not in KNOWN]

    def states(self, text: str, passwords: set[str]) -> tuple[str, ...]:
        """A state for each trait. Passwords are taken out, and added to `passwords`."""
        states = split_traits(text, len(self.kinds))
        if len(states) < len(self.kinds):
            raise ValueError("a trait has no state")
        if "\t" in states[-1].partition(";")[0]:
            # The type has lost traits, and their states, with any password, would pass for a map's name.
            states[-1] = "null;0;0"
        for index in self._owned:
            owner = split(states[index], ";")[0] if self.kinds[index] == "obs" else states[index]
            states[index] = "" if owner == "null" or not states[index] else OWNED
            # A side, or a deck ("nobody"), may own a piece instead.
            by_side = ";side:" in self.types[index] or ";sides:" in self.types[index]
            if states[index] and owner != "nobody" and not by_side:
                passwords.add(owner)
        for index in self._foreign:
            # A module's own trait may keep anything; all that is left of it is whether it changed.
            states[index] = str(hash(states[index]))
        return tuple(states)


def layer_of(trait: Trait) -> Layer:
    """Read an `emb2` trait, or its forerunner `emb`."""
    level = whole_number(trait.state.partition(";")[0], -1)
    if trait.kind == "emb":
        levels = [[*split(text, ","), ""] for text in trait.fields[8:]]
        images, names = tuple(level[0] for level in levels), tuple(level[1] for level in levels)
        command = trait.field(1).lstrip("_") or trait.field(3)
        return Layer("", level, images, names, command, not split(trait.field(0), ";")[0])
    return Layer(
        name=trait.field(18),
        level=level,
        images=tuple(split(trait.field(15), ",")),
        names=tuple(split(trait.field(16), ",")),
        command=trait.field(0) or trait.field(3),
        always_on=trait.field(25, "true") == "true" if whole_number(trait.field(24)) else not trait.field(2),
        follows=trait.field(22) if trait.field(21) == "true" else "",
    )


@lru_cache(maxsize=20_000)
def layer_design(type_: str) -> Layer:
    """What an `emb2` trait's type alone says of its layer. Pieces share a few of these."""
    return layer_of(Trait("emb2", type_, ""))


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
