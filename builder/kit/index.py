"""The page that shows a whole kit."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING

from builder.art.colour import WHITE, colour
from builder.art.drawing import Drawing
from builder.art.themes import theme_of
from builder.art.workshop import key
from builder.paper.kit import BOOK, PrintKit
from builder.web.referee import NAME as REFEREE
from wargame.game import Game

if TYPE_CHECKING:
    from builder.paper.press.parcel import Parcel


def index_page(
    kit: PrintKit, parcel: "Parcel | None", made: Mapping[str, bytes], warnings: Sequence[str]
) -> str:
    """The template leaves a tag for each size and for the fingerprint, so that what it gives outlasts most edits."""
    game, module = kit.game, f"{kit.game.id}.vmod"
    facts = {
        "title": game.title,
        "subtitle": game.subtitle,
        "credits": game.credits,
        "edition": game.edition,
        "masthead": _masthead(game),
        "colours": [colour(side.colour) for side in game.sides.values() if side.colour],
        "groups": [(name, list(group)) for name, group in groupby(kit.exhibits, lambda each: each.group)],
        "book": BOOK,
        "paper": kit.paper.name,
        "module": module if module in made else "",
        "referee": REFEREE if REFEREE in made else "",
        "files": sorted(made),
        "warnings": warnings,
    }
    render = partial(_rendered, facts, parcel)
    page = (render() if parcel else kit.workshop.now(key("index", repr(facts)), render)).decode()
    sizes = [_size(len(made[path])) for path in sorted(made)]
    page = re.sub(r"<size (\d+)>", lambda found: sizes[int(found[1])], page)
    return page.replace("<fingerprint>", game.fingerprint)


def _rendered(facts: Mapping[str, object], parcel: "Parcel | None") -> bytes:
    from jinja2 import Environment, StrictUndefined

    source = files(__package__).joinpath("index.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source).render(facts, parcel=parcel).encode()


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{max(1, round(count / 1e3))} kB"


def _masthead(game: Game) -> str:
    """The title in the kit's own lettering, which the reader's browser lacks."""
    title, style = game.title, theme_of(game).sheet.title_type(64, "black", WHITE, spacing=2)
    drawing = Drawing(style.width(title.upper()) + 4, 76, {"Title": style.text(title.upper(), 0, 62)})
    return drawing.svg(outlines=True)
