import pytest
from support.paper import write_game

from builder.kit import build


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def built(tiny, tmp_path_factory):
    return build(tiny, tmp_path_factory.mktemp("built"))
