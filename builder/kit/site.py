"""A static site: the kits of several games, and a front page."""

import io
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from PIL.PngImagePlugin import PngImageFile

from builder.art.boards import Boards
from builder.art.workshop import Workshop
from builder.kit.making import Built, Progress, make
from builder.kit.output import Output
from builder.paper.kit import BOOK
from builder.web.pyodide import Pyodide
from builder.web.referee import NAME as REFEREE
from wargame.errors import InputError
from wargame.game import Game

FOLDER = "site"
THUMBNAIL = 900


def build_site(
    games: Sequence[Game], out: Path, python: Pyodide, progress: Progress = lambda step: None
) -> Built:
    """Write `out/site`, which then holds nothing but what is to be published. All its links are relative."""
    ids = [game.id for game in games]
    if twice := next((id_ for id_ in ids if ids.count(id_) > 1), None):
        raise InputError(f"two of these games have the id '{twice}', and each needs a folder of its own")
    output = Output(out, FOLDER)
    # Without this file GitHub Pages runs Jekyll over the site.
    made = {".nojekyll": b""}
    warnings: list[str] = []
    for game in games:
        progress(f"Building {game.title}")
        cache = Output(out, game.id).cache
        parts, own = make(game, cache, "", None, python, lambda step: None)
        made |= {f"{game.id}/{name}": data for part in parts.values() for name, data in part.items()}
        made[f"{game.id}.jpg"] = _thumbnail(game, cache)
        warnings += (f"{game.id}: {warning}" for warning in own)
    source = files(__package__).joinpath("site.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
    made["index.html"] = template.render(games=games, referee=REFEREE, book=BOOK).encode()
    return Built(output.folder, output.publish({FOLDER: made}), tuple(warnings))


def _thumbnail(game: Game, cache: Path) -> bytes:
    with closing(Workshop(cache)) as workshop:
        board = Boards(game, workshop).on_screen(next(iter(game.world.boards))).files["png"].result()
    # Not Image.open, which refuses a monster's map as too large.
    picture = PngImageFile(io.BytesIO(board)).convert("RGB")
    picture.thumbnail((THUMBNAIL, THUMBNAIL))
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=82)
    return buffer.getvalue()
