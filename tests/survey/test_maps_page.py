import re
import tomllib
from dataclasses import fields, is_dataclass
from pathlib import Path

from builder.survey import settings
from wargame.folder.settings import Converter

PAGE = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")


def test_the_page_lists_every_setting_and_no_other():
    real = {field.name for shape in vars(settings).values() if is_dataclass(shape) for field in fields(shape)}
    reference = PAGE[PAGE.index("## Settings") : PAGE.index("## Layers")]
    cells = " ".join(re.findall(r"^\| (`.*?) \|", reference, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", cells)) == real


def test_the_pages_examples_are_sound_settings():
    examples, faults = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL), []
    for example in examples:
        Converter(lambda *fault: faults.append(fault)).convert(settings.Settings, tomllib.loads(example), ())
    assert examples
    assert faults == []
