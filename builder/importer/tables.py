"""The tables of an imported game."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from builder.importer import counters
from builder.importer.imported import BLANK, Import
from builder.importer.seams import seams_of
from builder.importer.setups import entry, where
from builder.importer.words import printable
from vassal_io.maps import Atlas
from wargame.folder.tables.tablefile import table_bytes


def tables_of(imported: Import) -> dict[str, bytes]:
    terrain = [
        {"id": BLANK, "name": "Not filled in", "style": "clear", "cost": "1", "reconstructed": "yes"},
        {"id": "clear", "name": "Clear", "style": "clear", "cost": "1", "shift": ""},
    ]
    regions = [
        {"id": id_, "name": printable(name), "kind": "zone"} for name, id_ in imported.zones.regions.items()
    ]
    tables = {
        "terrain": terrain,
        "hexes": list(_hexes(imported)),
        "regions": regions,
        "places": imported.zones.rows,
        "counters": list(_counters(imported)),
        "setup": list(_setup(imported)),
    }
    return {
        **{f"{name}.csv": _table(rows) for name, rows in tables.items() if rows},
        "hexsides.csv": table_bytes(("hex", "neighbour", "terrain"), ()),
        "routes.csv": table_bytes(("route", "name", "hexes"), ()),
    }


def _hexes(imported: Import) -> Iterator[dict[str, str]]:
    seams = seams_of(
        imported.fields, (*(setup.atlas for setup in imported.setups), Atlas(imported.module.maps, {}))
    )
    for field in imported.fields:
        for cell, name in sorted(field.names.items(), key=lambda item: (len(item[1]), item[1])):
            region = imported.zones.regions[field.zones[cell].name] if cell in field.zones else ""
            across = {"neighbours": " ".join(seams[name])} if name in seams else {}
            yield {"hex": name, "terrain": BLANK, "name": "", "regions": region, **across}


def _counters(imported: Import) -> Iterator[dict[str, str]]:
    pictures = imported.pictures.copied
    for kind in imported.kinds.values():
        guess, values = imported.guesses[kind.id], counters.values_of(kind)
        name = printable(kind.piece.name) or kind.id
        yield {
            "id": kind.id,
            "name": name,
            "kind": guess.kind,
            "nation": imported.sides.get(guess.side.side, ""),
            **{factor: guess.factors.front.get(factor, "") for factor in imported.factors},
            **{f"back {factor}": guess.factors.back.get(factor, "") for factor in imported.factors},
            "reconstructed": "yes" if guess.told else "",
            "#guessed": guess.told,
            **{column: values.get(key, "") for key, column in imported.columns.items()},
            "count": str(kind.count),
            "unlimited": "yes" if guess.kind == "marker" else "",
            "label": name,
            "back label": name if kind.flip else "",
            "image": pictures.get(kind.piece.front_image, ""),
            "back image": pictures.get(kind.back_image, ""),
        }


def _setup(imported: Import) -> Iterator[dict[str, str]]:
    entries = {place: entry(place, imported.zones) for place in imported.zones.windows}
    for scenario, setup in imported.scenarios.items():
        lines: Counter[tuple[str, str, bool]] = Counter()
        for piece, location in setup.pieces:
            kind = imported.kinds[counters.design_of(piece)]
            flip = counters.Kind(kind.id, piece, kind.test).flip
            back = bool(kind.flip and flip and flip.raised)
            lines[kind.id, where(setup, piece, location, imported.fields, imported.zones), back] += 1
        for (counter, place, back), copies in lines.items():
            row = {
                "scenario": scenario,
                "counter": counter,
                "copies": str(copies),
                "where": place,
                "turn": "",
            }
            is_unit = imported.guesses[counter].kind == "unit"
            yield row | {"waits": "", "face": "back" * back} | (entries.get(place, {}) if is_unit else {})


def _table(rows: Sequence[Mapping[str, str]]) -> bytes:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return table_bytes(headings, ([row.get(heading, "") for heading in headings] for row in rows))
