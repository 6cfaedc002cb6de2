import shutil

import pytest
from support.round_trip import EVERYTHING, ODDITIES

from adjudicator.orders.reader import read_orders
from builder.art.pictures import Pictures
from builder.module import write_module
from wargame import load_game


@pytest.fixture(scope="session")
def oddities():
    return load_game(ODDITIES)


@pytest.fixture(scope="session")
def oddities_module(oddities, tmp_path_factory):
    file = tmp_path_factory.mktemp("module") / "oddities.vmod"
    file.write_bytes(write_module(oddities, Pictures(oddities)))
    return file


@pytest.fixture(scope="session")
def everything(oddities):
    return read_orders(EVERYTHING, oddities).plays


@pytest.fixture
def second_edition(tmp_path):
    """Oddities with its counters in reverse order, a new one first, and one renamed and stronger."""
    folder = shutil.copytree(ODDITIES, tmp_path / "second-edition")
    headings, *rows = (folder / "counters.csv").read_text(encoding="utf-8").splitlines()
    table = "\n".join([headings, "recruits,Recruits,unit,reds,Rec,infantry,1,1,3", *reversed(rows)])
    table = table.replace(
        "fleet,Marines,unit,reds,Mar,marine infantry,6", "fleet,Old Salts,unit,reds,Salt,infantry,8"
    )
    (folder / "counters.csv").write_text(table, encoding="utf-8")
    return load_game(folder)
