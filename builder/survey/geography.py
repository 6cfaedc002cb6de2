"""A folder of GeoJSON layers, and the features that a rule picks from them."""

import json
import operator
import re
import unicodedata
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from builder.survey.settings import Where
from wargame.errors import InputError
from wargame.files import typed
from wargame.folder.faults import closest

Degrees = tuple[float, float]
"""Longitude and latitude."""

ENDINGS = (".geojson", ".json")
# What Natural Earth and other common sources call the layers that a survey looks for.
USUAL_NAMES = {
    "countries": ("admin_0_countries",),
    "provinces": ("admin_1_states_provinces",),
    "rivers": ("rivers_lake_centerlines",),
    "railways": ("railroads",),
    "urban": ("urban_areas",),
    "seas": ("geography_marine_polys",),
    "regions": ("geography_regions_polys",),
    "towns": ("towns_geonames", "towns_ne", "populated_places", "populated_places_simple"),
}
USUAL_PROPERTIES = {"pop": ("population", "pop_max"), "rank": ("scalerank",), "name_en": ("name",)}
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


class SettingError(Exception):
    """A setting that cannot be followed; the survey adds where it stands in the file."""


def folded(text: str) -> str:
    """A name without case or accents, so that `Lodz` finds Łódź."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l").replace("ø", "o"))
    return "".join(letter for letter in letters if letter.isalnum())


def hint(word: str, known: list[str]) -> str:
    return f" Did you mean {near}?" if (near := closest(word, known)) else ""


def is_degrees(text: str) -> bool:
    return bool(text.strip()) and not any(letter.isalpha() for letter in text)


def read_degrees(text: str) -> list[Degrees]:
    """Points written as `21.0 52.2, 19.9 50.1`."""
    points = []
    for part in text.split(","):
        try:
            longitude, latitude = map(float, part.split())
        except ValueError:
            raise SettingError(
                f"'{part.strip()}' is not a longitude and a latitude, like 21.0 52.2."
            ) from None
        if not (abs(longitude) <= 360 and abs(latitude) <= 90):
            raise SettingError(f"'{part.strip()}' is not on Earth. Longitude comes first.")
        points.append((longitude, latitude))
    return points


@dataclass(frozen=True)
class Feature:
    shape: BaseGeometry
    properties: Mapping[str, object]

    def get(self, key: str) -> object:
        keys = (key.lower(), *USUAL_PROPERTIES.get(key.lower(), ()))
        return next((self.properties[key] for key in keys if self.properties.get(key) is not None), None)

    @cached_property
    def name(self) -> str:
        return str(self.get("name_en") or "")

    @property
    def population(self) -> float:
        return _number(self.get("pop")) or 0


class Geography:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder of GeoJSON layers.")
        self.folder = folder
        self._names: Mapping[str, str] = {}
        self._files = {
            typed(path.stem).casefold(): path
            for path in sorted(folder.iterdir())
            if path.suffix.lower() in ENDINGS
        }
        self._layers: dict[Path, list[Feature]] = {}
        if not self._files:
            raise InputError(f"{folder}: there is no .geojson file in this folder.")

    def calling(self, names: Mapping[str, str]) -> "Geography":
        """The same layers under one board's names for them. No file is read twice."""
        other = copy(self)
        other._names = names
        return other

    def file(self, layer: str) -> Path | None:
        layer = self._names.get(layer, layer).casefold()
        for name in (layer, *USUAL_NAMES.get(layer, ())):
            for stem in (name, f"ne_10m_{name}", f"ne_50m_{name}", f"ne_110m_{name}"):
                if stem in self._files:
                    return self._files[stem]
        return None

    def features(self, layers: str, where: Where | None = None) -> list[Feature]:
        found = [feature for layer in layers.split() for feature in self._layer(layer)]
        for key in where or {}:
            if found and all(feature.get(key) is None for feature in found):
                known = sorted({name for feature in found for name in feature.properties})
                raise SettingError(f"nothing in the layer {layers} has a '{key}'.{hint(key, known)}")
        tests = (where or {}).items()
        return [feature for feature in found if all(_passes(feature.get(key), test) for key, test in tests)]

    def namesakes(self, name: str) -> list[Degrees]:
        """Where the towns of this name are, largest first."""
        towns = self.features("towns")
        found = [town for town in towns if town.name == name]
        found = found or [town for town in towns if folded(town.name) == folded(name)]
        if not found:
            advice = hint(name, [town.name for town in towns]) or " Give its longitude and latitude instead."
            raise SettingError(f"the towns layer has no {name}.{advice}")
        found.sort(key=lambda town: -town.population)
        return [(town.shape.centroid.x, town.shape.centroid.y) for town in found]

    def _layer(self, layer: str) -> list[Feature]:
        path = self.file(layer)
        if path is None:
            raise SettingError(f"{self.folder} has no {layer}.geojson.{hint(layer, list(self._files))}")
        if path not in self._layers:
            self._layers[path] = _read(path)
        return self._layers[path]


def _read(path: Path) -> list[Feature]:
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not GeoJSON, or it is cut short ({error}).") from None
    if not (
        isinstance(document, dict) and "type" in document and isinstance(document.get("features", []), list)
    ):
        raise InputError(f"{path}: this is JSON, but not GeoJSON.")
    features = []
    for number, item in enumerate(document.get("features", [document]), 1):
        try:
            geometry = item.get("geometry", item)
            if geometry:
                properties = {key.lower(): value for key, value in (item.get("properties") or {}).items()}
                features.append(Feature(shape(geometry), properties))
        except (AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError) as error:
            raise InputError(f"{path}: feature {number} has no shape that can be read ({error}).") from None
    features = [feature for feature in features if not feature.shape.is_empty]
    if not (abs(shapely.bounds([feature.shape for feature in features])) <= 360).all():
        raise InputError(f"{path}: its coordinates are not degrees. Export it as WGS 84 (EPSG:4326).")
    return features


def _number(value: object) -> float | None:
    try:
        return float(str(value))
    except ValueError:
        return None


def _passes(value: object, test: object) -> bool:
    if isinstance(test, list):
        return any(_passes(value, one) for one in test)
    if not isinstance(test, str):
        return value == test or (_number(value) is not None and _number(value) == _number(test))
    if test.startswith("!="):
        return not _passes(value, test[2:].strip())
    if comparison := re.fullmatch(r"([<>]=?)\s*(-?[\d_]+(?:\.\d+)?)", test):
        number = _number(value)
        return number is not None and COMPARISONS[comparison[1]](
            number, float(comparison[2].replace("_", ""))
        )
    return value is not None and str(value).casefold() == test.casefold()
