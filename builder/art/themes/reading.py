"""Reading a theme's file, and those that it extends."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from builder.art import font
from builder.art.advice import advice
from builder.art.colour import colour
from builder.art.memo import for_the_last_game
from builder.art.themes.theme import FRAMES, SHAPES, Charts, Counters, Lettering, Sheet, Style, Theme
from wargame.errors import InputError
from wargame.game import Game
from wargame.text import read_text

_FOLDER = Path(__file__).parent
BUNDLED = ("colour", "low-ink", "19th-century", "1940s")
_STYLE_KEYS = ("like", "shape", "fill", "ink", "light", "edge", "width", "dash", "under")
_RANGES = {
    "tint": (0, 1),
    "fade": (0, 0.5),
    "width": (0.1, 60),
    "size": (4, 200),
    "spacing": (0, 100),
    "dash": (0.1, 200),
}
_CHOICES = {"weight": font.WEIGHTS, "frame": FRAMES}
_RELIED_ON = ("clear", "sea", "installation", "river", "bridge", "border", "ridge", "road")
_LISTS = ("dash", "countries", "attacker", "defender")
_FONTS = ("font", "title_font")
_PLAIN_TABLES = {"sheet": Sheet, "charts": Charts, "counters": Counters}

_parsed = lru_cache(maxsize=16)(tomllib.loads)

Tables = dict[str, dict[str, Any]]


def load_theme(game: Game, name: str = "") -> Theme:
    """A bundled theme or a file in the game's folder; by default the one that the game names."""
    fonts = font.fonts_in(game.folders)
    tables: Tables = {
        table: {} for table in (*_PLAIN_TABLES, "colours", "pictures", "tactical", "lettering", *SHAPES)
    }
    for path, data in _files(game, name or game.printing.theme):
        _merge(tables, data, str(path), fonts)
        if path.parent != _FOLDER:
            # A style that a designer has set is theirs at every scale.
            for word in (
                word for kind in SHAPES for word in data.get(kind, {}) if word not in data.get("tactical", {})
            ):
                tables["tactical"].pop(word, None)
    sheet = tables["sheet"]
    for key in _FONTS:
        if chosen := getattr(game.printing, key):
            sheet[key] = fonts.named(chosen, f"game.toml: print.{key}")
    sheet.setdefault("title_font", sheet["font"])
    entries = [(kind, word, entry) for kind in SHAPES for word, entry in tables[kind].items()]
    return Theme(
        sheet=Sheet(**sheet, charts=Charts(**tables["charts"])),
        counters=Counters(**tables["counters"], pictures=tables["pictures"]),
        fonts=fonts,
        tactical=tables["tactical"],
        colours=tables["colours"],
        styles={
            word: Style(word=word, kind=kind, order=order, **entry)
            for order, (kind, word, entry) in enumerate(entries)
        },
        lettering={
            word: Lettering(**{"font": sheet["font"]} | entry) for word, entry in tables["lettering"].items()
        },
    )


@for_the_last_game
def theme_of(game: Game) -> Theme:
    """The theme that the game names, read once."""
    return load_theme(game)


def _files(game: Game, name: str) -> list[tuple[Path, dict[str, Any]]]:
    found: dict[Path, dict[str, Any]] = {}
    where = str(game.file("game.toml")) if game.folders and name == game.printing.theme else "theme"
    while True:
        word = name.strip().lower().replace(" ", "-").replace("color", "colour")
        name = word if word in BUNDLED else name
        path = _FOLDER / f"{name}.toml" if name in BUNDLED or not game.folders else game.file(name)
        if not path.is_file():
            hint = f"{advice(name, BUNDLED)} (your own is a .toml file in the game's folder)"
            raise InputError(f"{where}: unknown theme '{name}'; {hint}")
        if path in found:
            raise InputError(f"{where}: the theme extends itself, by way of '{name}'")
        try:
            found[path] = _parsed(read_text(path))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path}: not a theme that can be read: {error}") from error
        if name == "colour":
            return list(found.items())[::-1]
        name, where = str(found[path].get("extends", "colour")), str(path)


def _merge(tables: Tables, data: dict[str, Any], file: str, fonts: font.Fonts) -> None:
    _table(data, ("extends", *_FONTS, *tables), file)
    for key in _FONTS:
        if key in data:
            tables["sheet"][key] = fonts.named(_value("font", data[key], f"{file}: {key}"), file)
    for name, holder in _PLAIN_TABLES.items():
        own = [key for key in _names(holder) if key not in (*tables, *_FONTS)]
        tables[name] |= _settings(data.get(name, {}), own, f"{file}: {name}")
    for words, picture in _table(data.get("pictures", {}), None, f"{file}: pictures").items():
        tables["pictures"][words] = _value("shape", picture, f"{file}: pictures.{words}")
    for word, value in _table(data.get("colours", {}), None, f"{file}: colours").items():
        tables["colours"][word] = _value("fill", value, f"{file}: colours.{word}")
    for kind in ("lettering", *SHAPES):
        known = tables[kind]
        for word, given in _table(data.get(kind, {}), None, f"{file}: {kind}").items():
            where = f"{file}: {kind}.{word}"
            keys = ("like", *_names(Lettering)) if kind == "lettering" else _STYLE_KEYS
            entry = _settings(given, keys, where)
            if "font" in entry:
                entry["font"] = fonts.named(entry["font"], where)
            like = _choice(entry.pop("like"), known, f"{where}.like") if "like" in entry else word
            known[word] = entry = known.get(like, {}) | entry
            if kind == "lettering":
                continue
            for other in (other for other in SHAPES if other != kind and word in tables[other]):
                if word in _RELIED_ON:
                    raise InputError(f"{where}: '{word}' is already a {other} style; choose another word")
                del tables[other][word]
            if "shape" not in entry:
                others = [other for other in known if other != word]
                raise InputError(
                    f"{where}: it needs a shape, or a style to be `like`; {advice(word, others)}"
                )
            _choice(entry["shape"], SHAPES[kind], f"{where}.shape")
            if not entry.get("fill") and entry["shape"] != "strait":
                raise InputError(f"{where}: it needs a fill colour")
            if entry.get("under"):
                _choice(entry["under"], tables["ground"], f"{where}.under")
    for word, other in _table(data.get("tactical", {}), None, f"{file}: tactical").items():
        where = f"{file}: tactical.{word}"
        kind = next((kind for kind in SHAPES if word in tables[kind]), "ground")
        _choice(word, tables[kind], where)
        tables["tactical"][word] = _choice(_value("like", other, where), tables[kind], where)


def _names(holder: Any) -> list[str]:
    return [field.name for field in fields(holder)]


def _table(given: Any, keys: Collection[str] | None, where: str) -> Mapping[str, Any]:
    if not isinstance(given, dict):
        raise InputError(f"{where}: expected a table of settings, not {given!r}")
    for key in given:
        if keys is not None and key not in keys:
            raise InputError(f"{where}: unknown setting '{key}'; {advice(key, keys)}")
    return given


def _settings(given: Any, keys: Collection[str], where: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in _table(given, keys, where).items():
        if key not in _LISTS:
            settings[key] = _value(key, value, f"{where}.{key}")
        elif isinstance(value, list) and (value or key == "dash"):
            settings[key] = tuple(_value(key, item, f"{where}.{key}") for item in value)
        else:
            raise InputError(f"{where}.{key}: expected a list of one or more, not {value!r}")
    return settings


def _value(key: str, value: Any, where: str) -> Any:
    if key in _RANGES:
        least, most = _RANGES[key]
        if type(value) not in (int, float) or not least <= value <= most:
            raise InputError(f"{where}: expected a number from {least} to {most}, not {value!r}")
        return value
    if key in ("italic", "capitals"):
        if not isinstance(value, bool):
            raise InputError(f"{where}: expected true or false, not {value!r}")
        return value
    if not isinstance(value, str):
        raise InputError(f"{where}: expected a word in quotes, not {value!r}")
    if key in _CHOICES:
        return _choice(value, _CHOICES[key], where)
    optional = key in ("ink", "light", "edge") and not where.endswith("sheet.ink")
    return (
        value
        if key in ("like", "shape", "under", "font") or (optional and not value)
        else colour(value, where)
    )


def _choice(word: str, known: Collection[str], where: str) -> str:
    if word not in known:
        raise InputError(f"{where}: unknown word '{word}'; {advice(word, known)}")
    return word
