"""The files of an imported game."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from builder.importer import counters, sequence
from builder.importer.boards import Field, fields_of
from builder.importer.seams import seams_of
from builder.importer.setups import setups_of, where
from builder.importer.words import Ids, Setting, printable, slug, toml_table
from builder.importer.zones import zones_of
from vassal_io.maps import Atlas
from vassal_io.module import Module
from vassal_io.palette import Palette
from wargame import limits
from wargame.errors import InputError
from wargame.folder.tablefile import table_bytes
from wargame.game import FORMAT
from wargame.grid import Grid

BLANK = "blank"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_COLOURS = ("#b3352c", "#2f5fa8", "#59633a", "#d9b23c", "#5d3f87", "#74502f")
_RESERVED = (
    BLANK,
    "clear",
    "hex",
    "area",
    "box",
    "cup",
    "space",
    "unit",
    "support",
    "marker",
    "chit",
    "choice",
)
_RULES = """\
# The referee checks moves from the start. Take the # from each further rule that the game has.
[rules.movement]
allowance = "movement"

# [rules.zoc]
# stops = true

# [rules.stacking]
# limit = 3

# [rules.supply]
# sources = {{ {sources} }}
# marker = "out-of-supply"    # a counter's id

# [charts.combat]             # charts/combat.csv: a row for each roll, a column for each odds
# name = "Combat Results Table"

# [rules.combat]
# table = "combat"
# results.AE = {{ name = "Attacker eliminated", attacker = "eliminate" }}
# results.DR = {{ name = "Defender retreats", defender = "retreat 1", advance = "may" }}
"""


class Import:
    def __init__(self, module: Module, warn: Callable[[str], None]) -> None:
        self.module = module
        self.pictures: dict[str, str] = {}
        """The name in the folder of each of the module's entries that is copied."""
        self._picture_ids, ids = Ids(), Ids(_RESERVED)
        self.fields = fields_of(module, ids)
        if not self.fields:
            raise InputError(f"{module.path}: has no hex grid, and only hex games can be imported.")
        palette = Palette(module)
        if palette.unreadable:
            warn(
                f"{palette.unreadable:,} of the module's piece definitions cannot be read, and are left out."
            )
        self.setups = list(setups_of(module, palette, warn))
        self.zones = zones_of(module, self.fields, ids)
        placed = [[piece for piece, _ in setup.pieces] for setup in self.setups]
        self.kinds = counters.kinds_of(palette.pieces, placed, Ids(_RESERVED))
        if sum(kind.count for kind in self.kinds.values()) > limits.COUNTERS:
            raise InputError(f"{module.path}: has more pieces than the limit of {limits.COUNTERS:,}.")
        side_ids = Ids((*_RESERVED, *(kind.id for kind in self.kinds.values())))
        self.sides = {
            name: side_ids.new(name, "side")
            for name in counters.side_names(module.sides, self.kinds.values())
        }
        self.columns = counters.value_columns(self.kinds.values())
        scenario_ids = Ids()
        self.scenarios = {scenario_ids.new(setup.name, "scenario"): setup for setup in self.setups}

    def files(self) -> dict[str, bytes]:
        """All but the pictures, which this adds to `pictures`."""
        terrain = [
            {"id": BLANK, "name": "Not filled in", "style": "clear", "cost": "1", "reconstructed": "yes"},
            {"id": "clear", "name": "Clear", "style": "clear", "cost": "1", "shift": ""},
        ]
        regions = [
            {"id": id_, "name": printable(name), "kind": "zone"} for name, id_ in self.zones.regions.items()
        ]
        tables = {
            "terrain": terrain,
            "hexes": list(self._hexes()),
            "regions": regions,
            "places": self.zones.rows,
            "counters": list(self._counters()),
            "setup": list(self._setup()),
        }
        return {
            "game.toml": "\n".join(self._settings()).encode(),
            **{f"{name}.csv": _table(rows) for name, rows in tables.items() if rows},
            "hexsides.csv": table_bytes(("hex", "neighbour", "terrain"), ()),
            "routes.csv": table_bytes(("route", "name", "hexes"), ()),
        }

    def _hexes(self) -> Iterator[dict[str, str]]:
        seams = seams_of(self.fields, (*(setup.atlas for setup in self.setups), Atlas(self.module.maps, {})))
        for field in self.fields:
            for cell, name in sorted(field.names.items(), key=lambda item: (len(item[1]), item[1])):
                region = self.zones.regions[field.zones[cell].name] if cell in field.zones else ""
                across = {"neighbours": " ".join(seams[name])} if name in seams else {}
                yield {"hex": name, "terrain": BLANK, "name": "", "regions": region, **across}

    def _counters(self) -> Iterator[dict[str, str]]:
        for kind in self.kinds.values():
            side, name = counters.side_of(kind, list(self.sides)), printable(kind.piece.name) or kind.id
            is_unit = bool(side) or "markmoved" in kind.piece.kinds
            values, back = counters.values_of(kind), self._picture(kind.back_image)
            yield {
                "id": kind.id,
                "name": name,
                "kind": "unit" if is_unit else "marker",
                "nation": self.sides.get(side, ""),
                **dict.fromkeys((*counters.FACTORS, *(f"back {factor}" for factor in counters.FACTORS)), ""),
                **{column: values.get(key, "") for key, column in self.columns.items()},
                "count": str(kind.count),
                "unlimited": "" if is_unit else "yes",
                "label": name,
                "back label": name if kind.flip else "",
                "image": self._picture(kind.front_image),
                "back image": back,
            }

    def _setup(self) -> Iterator[dict[str, str]]:
        for scenario, setup in self.scenarios.items():
            lines: Counter[tuple[str, str, bool]] = Counter()
            for piece, location in setup.pieces:
                kind = self.kinds[counters.design_of(piece)]
                flip = counters.Kind(kind.id, piece, kind.test).flip
                back = bool(kind.flip and flip and flip.raised)
                lines[kind.id, where(setup, piece, location, self.fields, self.zones), back] += 1
            for (counter, place, back), copies in lines.items():
                row = scenario, counter, str(copies), place, "", "back" * back
                yield dict(zip(("scenario", "counter", "copies", "where", "turn", "face"), row, strict=True))

    def _picture(self, image: str) -> str:
        """Where an image goes in the folder. The module's own path for it is never used."""
        entry = self.module.image_entry(image)
        path = PurePosixPath(entry or "")
        if entry is None or path.suffix.lower() not in _PICTURES:
            return ""
        if entry not in self.pictures:
            # The prefix keeps clear of the names that Windows reserves.
            name = self._picture_ids.new(f"i-{path.stem}", "image")
            self.pictures[entry] = f"images/{name}{path.suffix.lower()}"
        return self.pictures[entry]

    def _settings(self) -> Iterator[str]:
        title = printable(self.module.name) or "Imported game"
        credit = f"Imported from the VASSAL module {title} {printable(self.module.metadata.version)}".strip()
        credits: Setting = [f"{credit}. Its pictures belong to their makers."]
        yield toml_table(
            "", {"format": FORMAT, "id": slug(title, "game"), "title": title, "credits": credits}
        )
        yield toml_table(
            "values", {"counters": [*dict.fromkeys((*counters.FACTORS, *self.columns.values()))]}
        )
        looks = {
            id_: {"name": printable(name) or id_, "colour": _COLOURS[index % len(_COLOURS)]}
            for index, (name, id_) in enumerate(self.sides.items())
        }
        yield toml_table("sides", looks)
        yield toml_table("nations", {id_: {**look, "side": id_} for id_, look in looks.items()})
        for field in self.fields:
            yield from self._board(field)
        yield toml_table("die", sequence.die_of(self.module))
        guess = "A guess: put the game's own length and phases here."
        yield toml_table("sequence", {"turns": sequence.turns_of(self.module)}, guess)
        yield toml_table("sequence.phases", sequence.phases_of(self.module, self.sides))
        if self.scenarios:
            names = {id_: {"name": printable(setup.name) or id_} for id_, setup in self.scenarios.items()}
            yield toml_table("scenarios", names)
        edges = ("west", "east", "north", "south") * len(self.sides)
        sources = (f'{id_} = "edge:{edge}"' for id_, edge in zip(self.sides.values(), edges, strict=False))
        yield _RULES.format(sources=", ".join(sources))
        yield from self._binding()

    def _board(self, field: Field) -> Iterator[str]:
        yield toml_table(f"boards.{field.id}", {"name": printable(field.board.name) or field.id})
        grid, usual = field.grid, Grid(columns=(1, 1), rows=(1, 1))
        keys = ("order", "column_style", "row_style", "digits", "separator", "prefix")
        settings: dict[str, Setting] = {
            "orientation": grid.orientation,
            "columns": [*grid.columns],
            "rows": [*grid.rows],
            "shifted": grid.shifted,
            **{key: getattr(grid, key) for key in keys if getattr(grid, key) != getattr(usual, key)},
        }
        yield toml_table(f"boards.{field.id}.grid", settings)
        if image := self._picture(field.board.image):
            yield toml_table(f"boards.{field.id}.artwork", {"image": image, "anchors": _anchors(field)})

    def _binding(self) -> Iterator[str]:
        flips = (kind.flip for kind in self.kinds.values())
        settings: dict[str, Setting] = {
            "module": self.module.name,
            "dead": [*self.zones.dead],
            "back": [*dict.fromkeys(flip.name or flip.command for flip in flips if flip)],
            "attack_line": "attack {target} with {attackers}",
        }
        yield toml_table(
            "binding", settings, "How the module shows this game: see other-modules.md in the manual."
        )
        for field in self.fields:
            bound: dict[str, Setting] = {"map": field.map.name, "board": field.board.name}
            bound |= {"zone": field.zone} if field.zone else {}
            bound |= {} if field.named_alike else {"anchors": _anchors(field)}
            yield toml_table(f"binding.boards.{field.id}", bound)
        yield toml_table("binding.places", {id_: name for name, id_ in self.zones.places.items()})
        yield toml_table("binding.pieces", {kind.id: kind.test for kind in self.kinds.values()})


def _anchors(field: Field) -> Setting:
    return {name: [*pixel] for name, pixel in field.anchors().items()}


def _table(rows: Sequence[Mapping[str, str]]) -> bytes:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return table_bytes(headings, ([row.get(heading, "") for heading in headings] for row in rows))
