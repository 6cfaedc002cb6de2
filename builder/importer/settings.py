"""The game.toml of an imported game."""

from collections.abc import Iterator
from dataclasses import fields

from builder.importer import sequence
from builder.importer.boards import Field
from builder.importer.imported import Import
from builder.importer.words import Setting, printable, slug, toml_table
from wargame.game import FORMAT
from wargame.grid import Numbering, Section

_COLOURS = ("#b3352c", "#2f5fa8", "#59633a", "#d9b23c", "#5d3f87", "#74502f")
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
{factors}# results.AE = {{ name = "Attacker eliminated", attacker = "eliminate" }}
# results.DR = {{ name = "Defender retreats", defender = "retreat 1", advance = "may" }}
"""


def settings_of(imported: Import) -> bytes:
    return "\n".join(_settings(imported)).encode()


def _settings(imported: Import) -> Iterator[str]:
    title = printable(imported.module.name) or "Imported game"
    credit = f"Imported from the VASSAL module {title} {printable(imported.module.metadata.version)}".strip()
    credits: Setting = [f"{credit}. Its pictures belong to their makers."]
    yield toml_table("", {"format": FORMAT, "id": slug(title, "game"), "title": title, "credits": credits})
    yield toml_table(
        "values", {"counters": [*dict.fromkeys((*imported.factors, *imported.columns.values()))]}
    )
    looks = {
        id_: {"name": printable(name) or id_, "colour": _COLOURS[index % len(_COLOURS)]}
        for index, (name, id_) in enumerate(imported.sides.items())
    }
    yield toml_table("sides", looks)
    yield toml_table("nations", {id_: {**look, "side": id_} for id_, look in looks.items()})
    for field in imported.fields:
        yield from _board(imported, field)
    yield toml_table("die", sequence.die_of(imported.module))
    guess = "A guess: put the game's own length and phases here."
    yield toml_table("sequence", {"turns": sequence.turns_of(imported.module)}, guess)
    yield toml_table("sequence.phases", sequence.phases_of(imported.module, imported.sides))
    if imported.scenarios:
        names = {id_: {"name": printable(setup.name) or id_} for id_, setup in imported.scenarios.items()}
        yield toml_table("scenarios", names)
    edges = ("west", "east", "north", "south") * len(imported.sides)
    sources = (f'{id_} = "edge:{edge}"' for id_, edge in zip(imported.sides.values(), edges, strict=False))
    factors = '# attack = "attack"\n# defense = "defense"\n' if "attack" in imported.factors else ""
    yield _RULES.format(sources=", ".join(sources), factors=factors)
    yield from _binding(imported)


def _board(imported: Import, field: Field) -> Iterator[str]:
    yield toml_table(f"boards.{field.id}", {"name": printable(field.board.name) or field.id})
    grid = field.grid
    settings: dict[str, Setting] = {
        "orientation": grid.orientation,
        "columns": [*grid.columns],
        "rows": [*grid.rows],
        "shifted": grid.shifted,
        **({} if grid.numbering == "offset" else {"numbering": grid.numbering}),
        **_spelling(grid),
    }
    if grid.sections:
        settings["sections"] = [_section(section) for section in grid.sections]
    is_guess = field.board.image in imported.pictures.lost
    note = (
        f"The module lacks {printable(field.board.image)}, so columns and rows are a guess."
        if is_guess
        else ""
    )
    yield toml_table(f"boards.{field.id}.grid", settings, note)
    if image := imported.pictures.copied.get(field.board.image):
        yield toml_table(f"boards.{field.id}.artwork", {"image": image, "anchors": _anchors(field)})


def _section(section: Section) -> Setting:
    block: dict[str, Setting] = {"columns": [*section.columns], "rows": [*section.rows]}
    return block | {"first_column": section.first_column, "first_row": section.first_row} | _spelling(section)


def _spelling(numbering: Numbering) -> dict[str, Setting]:
    given = ((one, getattr(numbering, one.name)) for one in fields(Numbering))
    return {one.name: value for one, value in given if value != one.default}


def _binding(imported: Import) -> Iterator[str]:
    flips = (kind.flip for kind in imported.kinds.values())
    settings: dict[str, Setting] = {
        "module": imported.module.name,
        "dead": [*imported.zones.dead],
        "back": [*dict.fromkeys(flip.name or flip.command for flip in flips if flip)],
        "attack_line": "attack {target} with {attackers}",
    }
    yield toml_table(
        "binding", settings, "How the module shows this game: see other-modules.md in the manual."
    )
    for field in imported.fields:
        bound: dict[str, Setting] = {"map": field.map.name, "board": field.board.name}
        bound |= {"zone": field.zone} if field.zone else {}
        bound |= {} if field.named_alike else {"anchors": _anchors(field)}
        yield toml_table(f"binding.boards.{field.id}", bound)
    yield toml_table("binding.places", {id_: name for name, id_ in imported.zones.places.items()})
    yield toml_table("binding.pieces", {kind.id: kind.test for kind in imported.kinds.values()})


def _anchors(field: Field) -> Setting:
    return {name: [*pixel] for name, pixel in field.anchors().items()}
