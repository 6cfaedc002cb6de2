import pytest
from support.games import append, rewrite, starter_game, write_table
from support.proposals import drawn_map

from builder.conventions.layout import BoardLayout
from wargame import load_game


@pytest.fixture
def folder(tmp_path):
    """The starter game, from whose map hexes can be taken."""
    rewrite(starter_game(tmp_path / "game") / "game.toml", 'fill = "meadow"', "")
    return tmp_path / "game"


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    return load_game(starter_game(tmp_path_factory.mktemp("starter") / "game"))


@pytest.fixture(scope="session")
def starter_picture(starter):
    return drawn_map(starter)


@pytest.fixture
def imported(folder, starter, starter_picture):
    """The starter game as an import leaves a game: with a picture of its map, and no terrain."""
    (folder / "map.png").write_bytes(starter_picture)
    layout = BoardLayout(starter.world, starter.world.boards["map"])
    anchors = ", ".join(
        f"{id_} = {list(layout.centre(starter.world.places[id_]))}" for id_ in ("0101", "1201", "0109")
    )
    append(folder / "game.toml", f'\n[boards.map.artwork]\nimage = "map.png"\nanchors = {{ {anchors} }}')
    rewrite(folder / "terrain.csv", "meadow,", "blank,Not filled in,ground,clear,1,,,\nmeadow,")
    hexes = [
        (id_, "blank", *starter.world.sites[id_].regions) for id_ in starter.world.boards["map"].grid.named
    ]
    write_table(folder / "hexes.csv", ("hex", "terrain", "regions"), hexes)
    write_table(folder / "hexsides.csv", ("hex", "neighbour", "terrain"), ())
    (folder / "routes.csv").unlink()
    write_table(folder / "setup.csv", ("counter", "where"), ())
    return folder
