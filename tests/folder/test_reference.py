"""docs/game-format.md and the JSON Schema say what the loader does. A new setting needs a row in the page."""

import doctest
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from builder.newgame import STARTER
from wargame import limits
from wargame.folder.locate import bundled
from wargame.folder.manifest import top_level
from wargame.folder.schema import schema
from wargame.folder.settings import alternatives, settings_of
from wargame.folder.tables.columns import TABLES

PAGE = Path(__file__).parents[2] / "docs" / "game-format.md"
TEXT = PAGE.read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", TEXT, re.MULTILINE))
for other in ("combat.md",):
    reference = PAGE.with_name(other).read_text(encoding="utf-8")
    SECTIONS |= re.findall(r"^### (`\[.*)\n((?:(?!#).*\n)*)", reference, re.MULTILINE)
SCHEMA = schema()


def rows(section):
    """Each name in a first column, with its row's cells."""
    lines = [line.strip("|").split("|") for line in SECTIONS[section].splitlines() if line.startswith("|")]
    return {
        name: [cell.strip() for cell in cells] for cells in lines for name in re.findall("`(.+?)`", cells[0])
    }


def tables(table=SCHEMA, settings=None, path=""):
    """Each heading that the page needs, with the settings under it and the names of those that are needed."""
    settings, plain = settings or top_level(), {}
    for name, setting in table["properties"].items():
        inner, shape, dotted = setting, alternatives(settings[name].hint)[0], f"{path}.{name}".lstrip(".")
        if isinstance(setting.get("additionalProperties"), dict):
            inner, shape, dotted = setting["additionalProperties"], shape.__args__[1], f"{dotted}.ID"
        elif isinstance(setting.get("items"), dict):
            inner, shape, dotted = setting["items"], shape.__args__[0], f"[{dotted}]"
        if "properties" in inner and name != "binding":
            yield from tables(inner, settings_of(shape), dotted)
        else:
            plain[name] = setting
    named_by_id = path and "id" in settings
    needed = {name for name in plain if settings[name].required and not (named_by_id and name == "name")}
    yield f"`[{path}]`" if path else "Top level", plain, needed


SETTINGS = list(tables())


def test_the_page_has_a_section_for_each_table_and_no_other():
    assert set(SECTIONS) == {heading for heading, *_ in SETTINGS} | set(TABLES) - {"areas"} | {"Charts"}


@pytest.mark.parametrize(("heading", "settings", "needed"), SETTINGS, ids=[each[0] for each in SETTINGS])
def test_settings_their_defaults_and_their_choices(heading, settings, needed):
    described = rows(heading)
    assert set(described) == set(settings)
    for name, setting in settings.items():
        _, default, meaning = described[name]
        if name in needed:
            assert default == "needed", name
        elif setting.get("default", "") in ("", []):
            assert default == "", name
        else:
            assert tomllib.loads(f"x = {default.strip('`') or '{}'}")["x"] == setting["default"], name
        items = setting.get("items")
        for choice in (items if isinstance(items, dict) else setting).get("enum", ()):
            assert f"`{choice}`" in meaning or f'"{choice}"' in default, name


@pytest.mark.parametrize("table", [table for table in TABLES if table != "areas"])
def test_columns(table):
    assert set(rows(table)) == {*TABLES[table].required, *TABLES[table].optional}
    assert set(re.findall(r"\*\*`(.+?)`\*\*", SECTIONS[table])) == set(TABLES[table].required)


def test_limits():
    stated = f"{limits.HEXES:,} hexes and {limits.COUNTERS:,} counters, a track {limits.SPACES:,} spaces"
    tables = (
        f"a chart {limits.CHART_CELLS:,} cells, and a table {limits.ROWS:,} rows, {limits.COLUMNS:,} columns"
    )
    assert f"{stated}, {tables}" in " ".join(TEXT.split())


def test_the_python_example():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def complaints(text):
    return [error.message for error in Draft7Validator(SCHEMA).iter_errors(tomllib.loads(text))]


@pytest.mark.parametrize("folder", [STARTER, *bundled().values()], ids=lambda folder: folder.name)
def test_real_games_meet_the_schema(folder):
    Draft7Validator.check_schema(SCHEMA)
    assert complaints((folder / "game.toml").read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("rules.zoc.stop = true", "'stop' was unexpected"),
        ("rules.combat.odds = 'ratios'", "is not one of"),
        ("boards.map.grid.columns = [1]", "too short"),
    ],
)
def test_the_schema_finds_slips(settings, complaint):
    (found,) = complaints(f"format = 1\nextends = 'visegrad'\n{settings}")
    assert complaint in found


def test_the_schema_explains_settings():
    stops = SCHEMA["properties"]["rules"]["properties"]["zoc"]["properties"]["stops"]
    assert "zone of control" in stops["description"]
    assert "'title' is a required property" in complaints("format = 1")
