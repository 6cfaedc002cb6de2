"""The page that shows a whole kit."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING

from jinja2 import Environment, StrictUndefined, Template

from builder.art.colour import WHITE, colour
from builder.art.drawing import Drawing
from builder.art.themes import theme_of
from builder.paper.kit import BOOK, Exhibit
from builder.paper.pages import home_paper
from builder.web.referee import NAME as REFEREE
from wargame.game import Game

if TYPE_CHECKING:
    from builder.paper.press.parcel import Parcel


@cache
def template() -> Template:
    source = files(__package__).joinpath("index.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)


def index_page(
    game: Game,
    exhibits: Sequence[Exhibit],
    parcel: "Parcel | None",
    made: Mapping[str, bytes],
    warnings: Sequence[str],
) -> str:
    def size(path: str) -> str:
        count = len(made[path])
        return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{max(1, round(count / 1e3))} kB"

    module = f"{game.id}.vmod"
    return template().render(
        game=game,
        masthead=_masthead(game),
        colours=[colour(side.colour) for side in game.sides.values() if side.colour],
        groups=[(name, list(group)) for name, group in groupby(exhibits, lambda exhibit: exhibit.group)],
        parcel=parcel,
        book=BOOK,
        paper=home_paper(game).name,
        module=module if module in made else "",
        referee=REFEREE if REFEREE in made else "",
        size=size,
        warnings=warnings,
    )


def _masthead(game: Game) -> str:
    """The title in the kit's own lettering, which the reader's browser lacks."""
    title, style = game.title, theme_of(game).sheet.title_type(64, "black", WHITE, spacing=2)
    drawing = Drawing(style.width(title.upper()) + 4, 76, {"Title": style.text(title.upper(), 0, 62)})
    return drawing.svg(outlines=True)
