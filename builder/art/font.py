"""Fonts: ours and a game's own, and the order in which they are tried for each letter."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import uharfbuzz
from uharfbuzz import OTNameIdPredefined, StyleTag

from builder.art.advice import advice
from wargame.errors import InputError
from wargame.files import find

Weight = Literal["regular", "medium", "semibold", "bold", "black"]
WEIGHTS: dict[Weight, int] = {"regular": 400, "medium": 500, "semibold": 600, "bold": 700, "black": 900}
NAME = "Fira Sans Condensed"
BUNDLED = (NAME, "Spectral", "Playfair Display", "Jost", "Oswald")
OWN_FOLDER = "fonts"
UNITS = 1000
CAP_HEIGHT = 0.69
"""Of the type size. A family is scaled to match it, so that a layout suits any font."""

_DEEP, _TAIL, _MOST_LIFT = "ع", 210, 150
_READ = (".ttf", ".otf", ".ttc", ".otc")
_UNREAD = (".woff", ".woff2", ".pfb", ".dfont", ".fon", ".zip")


def bundled_folder(family: str) -> Path:
    return Path(import_module(f"fontpkg_{family.lower().replace(' ', '_')}").ROOT) / "files"


class Typeface:
    """One font in a file: a single weight, or a range of them."""

    def __init__(self, file: Path, index: int = 0, bundled: bool = False) -> None:
        data = file.read_bytes()
        self.file, self.bundled = file, bundled
        self.face = uharfbuzz.Face(data, index)
        if not self.face.glyph_count or not {"glyf", "CFF ", "CFF2"} & set(self.face.table_tags):
            raise InputError(f"{file}: not a TrueType or OpenType font with outlines, or a damaged one")
        self.id = blake2b(
            b"%d%b" % (index, file.name.encode() if bundled else data), digest_size=3
        ).hexdigest()
        names = (OTNameIdPredefined.TYPOGRAPHIC_FAMILY, OTNameIdPredefined.FONT_FAMILY)
        self.family: str = next(filter(None, map(self.face.get_name, names)), file.stem)
        self._plain = uharfbuzz.Font(self.face)
        self.italic = bool(
            self._plain.get_style_value(StyleTag.ITALIC) or self._plain.get_style_value(StyleTag.SLANT_ANGLE)
        )
        self.width: float = self._plain.get_style_value(StyleTag.WIDTH)
        weight = self._plain.get_style_value(StyleTag.WEIGHT)
        ranges = [(axis.min_value, axis.max_value) for axis in self.face.axis_infos if axis.tag == "wght"]
        self.weights: tuple[float, float] = ranges[0] if ranges else (weight, weight)

    def has(self, letter: str) -> bool:
        return bool(self._plain.get_nominal_glyph(ord(letter)))

    def nearest(self, weight: int) -> float:
        return min(max(weight, self.weights[0]), self.weights[1])

    @cached_property
    def scale(self) -> float:
        """What brings its capitals to our height."""
        capital = self.has("H") and self._plain.get_glyph_extents(self._plain.get_nominal_glyph(ord("H")))
        if self.family == NAME or not capital or capital.y_bearing <= 0:
            return 1
        return round(min(max(CAP_HEIGHT * self.face.upem / float(capital.y_bearing), 0.8), 1.2), 3)

    @cached_property
    def lift(self) -> int:
        """Arabic tails hang lower than a layout leaves room for, so its letters stand a little higher. In `UNITS`."""
        if self.bundled or not self.has(_DEEP):
            return 0
        letter = self._plain.get_glyph_extents(self._plain.get_nominal_glyph(ord(_DEEP)))
        depth = -(letter.y_bearing + letter.height) * self.scale * UNITS / self.face.upem
        return int(min(max(depth - _TAIL, 0), _MOST_LIFT))


@cache
def sized(typeface: Typeface, weight: int) -> Any:
    """HarfBuzz's font, measuring in thousandths of the type size."""
    font = uharfbuzz.Font(typeface.face)
    font.scale = (round(UNITS * typeface.scale),) * 2
    font.set_variations({"wght": typeface.nearest(weight)})
    if not typeface.bundled and weight - typeface.nearest(weight) >= 200:
        # Large fonts often come in one weight, which is too thin beside our bold.
        font.synthetic_bold = (0.016, 0.016, True)
    return font


@cache
def _bundled(family: str, weight: Weight, italic: bool) -> Typeface:
    """Found by its file's name, so that only the faces in use are read."""
    folder, stem = bundled_folder(family), family.replace(" ", "")
    style = {"semibold": "SemiBold", "black": "ExtraBold" if family == "Spectral" else "Black"}.get(
        weight, weight.title()
    )
    style = ("" if italic and weight == "regular" else style) + "Italic" * italic
    names = (f"{stem}-{style}.ttf", f"{stem}{'-Italic' * italic}[wght].ttf", f"{stem}[wght].ttf")
    return _opened(next(folder / name for name in names if (folder / name).is_file()))


@cache
def _opened(file: Path) -> Typeface:
    return Typeface(file, bundled=True)


class Font:
    """Families in the order that they are tried. Each letter is taken from the first that has it."""

    def __init__(self, families: tuple[str, ...], own: Mapping[str, tuple[Typeface, ...]]) -> None:
        self.families, self.own = families, own
        self.typeface = cache(self._typeface)

    def __repr__(self) -> str:
        """It is part of the cache's keys."""
        return f"Font({self.families}, {[each.id for family in self.own.values() for each in family]})"

    def _typeface(self, family: str, weight: Weight, italic: bool) -> Typeface:
        if family not in self.own:
            return _bundled(family, weight, italic)
        wanted = WEIGHTS[weight]
        return min(
            self.own[family],
            key=lambda each: (
                each.italic != italic,
                abs(each.width - 100),
                abs(each.nearest(wanted) - wanted - 1),
            ),
        )

    def typefaces(self, weight: Weight, italic: bool) -> Iterator[Typeface]:
        return (self.typeface(family, weight, italic) for family in self.families)

    def missing(self, text: str) -> str:
        """The characters that none of its families can print, each once."""
        if text.isascii():
            return ""
        letters = (letter for letter in dict.fromkeys(text) if letter.isprintable() and not letter.isspace())
        return "".join(c for c in letters if not any(each.has(c) for each in self.typefaces("bold", False)))


HOUSE = Font((NAME,), {})


class Fonts:
    """Those that a game can name: ours, and the files in its `fonts` folder."""

    def __init__(self, files: tuple[Path, ...]) -> None:
        self.folders = tuple(dict.fromkeys(str(file.parent) for file in files))
        self._own: dict[str, tuple[Typeface, ...]] = {}
        for file in files:
            if file.suffix.lower() in _UNREAD:
                raise InputError(f"{file}: fonts are read as .ttf, .otf or .ttc; put that form in its place")
            first = Typeface(file)
            for typeface in (first, *(Typeface(file, index) for index in range(1, first.face.count))):
                self._own[typeface.family] = (*self._own.get(typeface.family, ()), typeface)
        self._chains: dict[tuple[str, ...], Font] = {(NAME,): HOUSE} if not self._own else {}

    def named(self, names: str, where: str) -> Font:
        """The families in a list with commas, then ours, then the rest of the game's own."""
        known = {name.casefold(): name for name in (*BUNDLED, *self._own)}
        chosen = []
        for name in filter(None, map(str.strip, names.split(","))):
            if name.casefold() not in known:
                hint = f"{advice(name, list(known.values()))} (your own go in the folder {OWN_FOLDER})"
                raise InputError(f"{where}: unknown font '{name}'; {hint}")
            chosen.append(known[name.casefold()])
        families = tuple(dict.fromkeys((*chosen, NAME, *self._own)))
        return self._chains.setdefault(families, Font(families, self._own))


def fonts_in(folders: tuple[Path, ...]) -> Fonts:
    files = [
        file
        for folder in folders
        for file in sorted(find(folder, OWN_FOLDER).rglob("*"))
        if file.suffix.lower() in (*_READ, *_UNREAD) and file.is_file() and not file.name.startswith(".")
    ]
    # A font as it was downloaded often has its web forms beside it.
    files = [file for file in files if file.suffix.lower() in _READ] or files
    return _read_once(tuple(files), tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=4)
def _read_once(files: tuple[Path, ...], _changed: tuple[int, ...]) -> Fonts:
    return Fonts(files)
