"""A kit's referee.html. The referee lies above the builder, so its files are packed here as data, and never run."""

from collections.abc import Callable

from builder.art.pictures import PictureNames
from builder.module.pieces import Designer
from builder.web import pictures, pyodide, shipping
from builder.web.art import PageArt
from builder.web.packing import HASTY, bundle, packed, page
from builder.web.pyodide import Pyodide

NAME = "referee.html"
_REPORT = shipping.ROOT / "adjudicator" / "report" / "page_parts"
_OWN = shipping.ROOT / "adjudicator" / "browser" / "page"


def start_page(art: PageArt, python: Pyodide, designer: Designer | None = None) -> Callable[[], bytes]:
    """What is returned packs the page, which another core can do.

    `designer` is the module's, which has done most of the stencil's work.
    """
    game = art.game
    samples = {
        file.name: file for folder in game.folders[::-1] for file in sorted(folder.glob("samples/*.vlog"))
    }
    albums = list(art.albums(pictures.every(game)))
    kit = {
        "id": game.id,
        "title": game.title,
        "bound": game.binding is not None,
        "sides": [{"id": side.id, "name": side.name, "colour": side.colour} for side in game.sides.values()],
        "options": [
            {
                "id": id_,
                "name": option.name,
                "choices": option.choices,
                "rule": option.rule,
                "text": option.text,
            }
            for id_, option in game.options.items()
        ],
        "scenarios": [
            {"id": id_, "name": each.name, "description": each.description}
            for id_, each in game.scenarios.items()
        ],
        "samples": list(samples),
        "albums": len(albums),
        "worker": bundle(_OWN / "worker.js"),
        "pyodide": {
            "version": pyodide.VERSION,
            "abi": pyodide.ABI,
            "addresses": python.addresses,
            "files": [{"name": name, **pinned._asdict()} for name, pinned in pyodide.FILES.items()],
            "notice": pyodide.NOTICE,
        },
    }
    blocks = {
        "atlas": art.boards,
        "sources": art.kept("sources", shipping.stamp(game), lambda: shipping.sources(game)),
        "stencil": art.packed((designer or Designer(game, PictureNames(game))).stencil),
        **{f"sample-{index}": art.packed(file.read_bytes()) for index, file in enumerate(samples.values())},
        **{name: art.packed(data) for name, data in python.files.items()},
    }
    pickled = shipping.pickled(game)
    return lambda: page(
        _REPORT / "frame.html",
        title=f"{game.title}: the referee",
        panel=(_OWN / "panel.html").read_text("utf-8"),
        entry=_OWN / "main.js",
        styles=[_REPORT / "page.css", _OWN / "referee.css", _OWN / "play" / "play.css"],
        blocks=blocks
        | {"kit": packed(kit), "game": packed(pickled, HASTY)}
        | {f"album-{index}": album.result().decode() for index, album in enumerate(albums)},
        scripts="blob: 'wasm-unsafe-eval'",
        allow=f"worker-src blob:; connect-src {' '.join(('blob:', *python.addresses))}",
    )
