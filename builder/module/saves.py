"""A position as the commands that open a save or a log."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from builder import conventions
from builder.conventions import names
from builder.conventions.windows import stable_name
from builder.module.designs import LAYERS, Designs
from vassal_io.write import commands, traits
from vassal_io.write.commands import Spot
from vassal_io.write.files import Identity
from vassal_io.write.text import label
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import SETTING_UP, SETUP, Moment


@dataclass(frozen=True)
class Standing:
    """A piece as it lies on the table."""

    piece: str
    counter: Counter
    place: Place | None
    back: bool = False
    marks: Iterable[str] = ()
    hidden: bool = False
    option: str = ""
    attacks: Place | None = None


def identity(game: Game) -> Identity:
    stamp = f"hexwright {conventions.VERSION} {game.id}"
    return Identity(label(game.title), version(game.edition), label(game.subtitle), stamp, game.fingerprint)


def version(edition: str) -> str:
    """An edition as `x.y.z`, the form that VASSAL's library asks for. Any words in it follow a hyphen."""
    found = re.search(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}", edition)
    numbers = [str(int(number)) for number in found[0].split(".")] if found else ["1"]
    rest = f"{edition[: found.start()]} {edition[found.end() :]}" if found else edition
    words = re.findall("[a-z0-9]+", re.sub(r"^\s*(v|st|nd|rd|th)\b|\bedition\b", "", rest.lower()))
    return "-".join([".".join([*numbers, "0", "0"][:3]), *words])


def stamps(game: Game, scenario: str) -> dict[str, str]:
    return {
        names.GAME: game.id,
        names.CONVENTIONS: str(conventions.VERSION),
        names.FINGERPRINT: game.fingerprint,
        names.SCENARIO: scenario,
    }


@lru_cache(maxsize=16384)
def engine_id(name: str) -> str:
    """Below the engine's own ids, which are the time in milliseconds."""
    return str(names.number_for(name, names.PIECE_ID_LIMIT))


def set_up(game: Game, scenario: str) -> Iterator[Standing]:
    for line in game.scenarios[scenario].placements:
        counter = game.counters[line.counter]
        place = game.starting_place(line)
        yield Standing(line.piece, counter, place, line.back, line.marks, hidden=counter.kind == "chit")


def trait_states(piece: Standing) -> dict[str, str]:
    """By the traits' names. Those that are left out have their usual states."""
    states = {names.WORN + mark: traits.ON for mark in piece.marks}
    states[names.BACK] = traits.ON if piece.back else traits.OFF
    states[names.MASK] = traits.MASKED if piece.hidden else traits.UNMASKED
    if piece.option:
        states[names.OPTION] = str(piece.counter.options.index(piece.option) + 1)
    if piece.attacks:
        states |= {names.ATTACK: names.attack_on(piece.attacks.id), names.ROLE: names.ATTACKING}
    return states


def piece_state(designer: Designs, piece: Standing, spot: Spot) -> str:
    design = designer.design(piece.counter)
    return design.state(
        trait_states(piece), traits.basic_state(*spot, design.gpid, {names.PIECE: piece.piece})
    )


def turn_command(game: Game, scenario: str, moment: Moment) -> str:
    active = (entry != SETUP for entry in names.phase_list(game))
    return commands.set_turn(*names.display_of(game, scenario, moment), active)


def lay_out(designer: Designs, scenario: str, pieces: Iterable[Standing]) -> dict[str, Spot]:
    """In a box or an area, each side's like pieces form a stack of their own."""
    groups: dict[Place | None, dict[object, int]] = {}
    spots = {}
    for piece in pieces:
        counter, found = piece.counter, groups.setdefault(piece.place, {})
        in_area = piece.place is not None and piece.place.kind == "area"
        group = (counter.kind, counter.face(piece.back).nation) if in_area else counter.id
        turn = found.setdefault(group, len(found))
        spots[piece.piece] = designer.table.spot(piece.place, scenario, piece.piece, counter.id, turn)
    return spots


def opening(
    designer: Designs, scenario: str, pieces: Iterable[Standing], moment: Moment = SETTING_UP
) -> Iterator[str]:
    """The roster is left empty, so that each player is asked for a side."""
    game, table, pieces = designer.game, designer.table, list(pieces)
    cups: dict[Place, list[str]] = {p: [] for p in game.world.not_hexes if p.kind == "cup" and p.board}
    stacks: dict[tuple[Spot, str], list[str]] = {}
    spots = lay_out(designer, scenario, pieces)
    for piece in pieces:
        design, id_, spot = designer.design(piece.counter), engine_id(piece.piece), spots[piece.piece]
        yield commands.add(id_, design.type, piece_state(designer, piece, spot))
        (cups[piece.place] if piece.place in cups else stacks.setdefault((spot, design.layer), [])).append(
            id_
        )
    for (spot, layer), members in stacks.items():
        yield commands.add_stack(engine_id(f"stack {members[0]}"), spot, members, LAYERS.index(layer))
    for cup, members in cups.items():
        spot, pile = table.spot(cup, scenario, "", ""), table.pile(cup)
        yield commands.add_deck(engine_id(f"cup {pile.name}"), spot, members, pile)
    yield from designer.card_commands()
    if cups or game.cards:
        yield commands.DECKS_ARE_LAID
    for board in game.world.boards:
        yield commands.choose_board(stable_name(board), board)
    for place in table.windows.beside:
        yield commands.choose_board(stable_name(place.id), table.display_name(place, scenario))
    yield from (commands.set_global(name, value) for name, value in stamps(game, scenario).items())
    yield turn_command(game, scenario, moment)
    about = game.scenarios[scenario]
    yield commands.scenario_note(label(f"{about.name}. {about.description}"))
