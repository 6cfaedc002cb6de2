import pytest
from support.games import starter_game

from builder.newgame import STARTER
from wargame import load_game


@pytest.fixture
def folder(tmp_path):
    return starter_game(tmp_path / "game")


@pytest.fixture(scope="session")
def clean():
    return load_game(STARTER)
