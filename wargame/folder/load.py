"""From a folder to a game."""

from dataclasses import replace
from os import PathLike
from typing import Any

from wargame.condition_words import place_words
from wargame.folder import cells
from wargame.folder.faults import FaultyGame, did_you_mean, quoted
from wargame.folder.locate import id_from, locate
from wargame.folder.manifest import OWN, ValueColumns, top_level
from wargame.folder.parts.atlas import Atlas
from wargame.folder.parts.cards import read_cards
from wargame.folder.parts.charts import read_chart
from wargame.folder.parts.counters import read_counters
from wargame.folder.parts.lines import with_lines
from wargame.folder.parts.setup import read_setup
from wargame.folder.references import References
from wargame.folder.repeats import with_repeats
from wargame.folder.review.chores import check_chores
from wargame.folder.review.mechanics import check_mechanics
from wargame.folder.review.soundness import check_charts, check_points, check_values
from wargame.folder.settings import Converter
from wargame.folder.stack import Stack
from wargame.folder.tables.columns import TABLES
from wargame.game import Game
from wargame.modifiers import Restriction
from wargame.movement_settings import Exit
from wargame.places import Board
from wargame.rules import Rules
from wargame.scenarios import Scenario
from wargame.sequence import Sequence

CARDS_UNCHECKED = "Cards: who may draw or play one, and what it allows."


def load(game: str | PathLike[str]) -> Game:
    stack = Stack(locate(game))
    loaded = read(stack, Converter(stack.complain))
    if errors := [fault for fault in stack.faults if fault.severity == "error"]:
        raise FaultyGame(errors)
    return loaded


def load_boards(folder: str | PathLike[str]) -> dict[str, Board]:
    """The boards alone, for a game whose tables may not be there yet."""
    stack = Stack(locate(folder))
    boards = Converter(stack.complain).convert(
        dict[str, Board], stack.settings.get("boards", {}), ("boards",)
    )
    if stack.faults:
        raise FaultyGame(stack.faults)
    return dict(boards)


def read(stack: Stack, converter: Converter) -> Game:
    """As much of the game as is sound. What is not is left in `stack.faults`."""
    settings = _settings(stack, converter)
    values = settings.get("values", ValueColumns())
    world = with_lines(stack, Atlas(stack, settings["boards"], settings["sides"], values).read())
    allowance = settings.get("rules", Rules()).movement.allowance
    rows = list(read_counters(stack, settings["nations"], values.counters, allowance))
    charts = (read_chart(stack, chart) for chart in settings.get("charts", {}).values())
    game = Game(
        **{name: value for name, value in settings.items() if name not in OWN},
        world=world,
        counters={counter.id: counter for counter, _ in rows},
        cards={card.id: card for card in read_cards(stack, settings.get("decks", {}), settings["sides"])},
        charts={chart.id: chart for chart in charts if chart},
        folders=tuple(layer.folder.resolve() for layer in reversed(stack.layers)),
        brought=stack.brought,
    )
    references = References(stack, game, values)
    for reference in converter.references:
        # A ruleset may speak of places and counters that this folder has done without.
        if not stack.is_brought(reference.key):
            references.check(reference)
    check_values(game, {counter.id: row for counter, row in rows})
    check_points(stack, game)
    check_charts(stack, game)
    _check_stand_ins(stack, game)
    counters = {
        counter.id: replace(counter, worn_by=row.read("worn by", references.pieces, ""))
        if counter.worn_by
        else counter
        for counter, row in rows
    }
    if game.cards:
        game = replace(
            game, rules=replace(game.rules, not_checked=(*game.rules.not_checked, CARDS_UNCHECKED))
        )
    game = replace(game, counters=counters, scenarios=read_setup(stack, game, references))
    check_mechanics(stack, game)
    check_chores(stack, game)
    return with_repeats(stack, _with_play_areas(stack, _with_exits(game)))


def _with_exits(game: Game) -> Game:
    """A box that joins the map is a way off it, unless the game says more about that box."""
    world, exits = game.world, game.rules.exits
    described = {each.box for each in exits.values()}
    joined = {id_ for own, site in world.sites.items() if site.neighbours for id_ in (own, *site.neighbours)}
    implied = {
        id_: Exit(id=id_, name=world.title(place), box=id_)
        for id_ in sorted(joined - described)
        if (place := world.places.get(id_)) and place.kind == "box" and not world.sites[id_].role
    }
    if game.rules.bespoke or not implied:
        return game
    return _implying(game, "exits", implied)


def _with_play_areas(stack: Stack, game: Game) -> Game:
    """No unit leaves its scenario's play area."""
    if game.rules.bespoke or any(fault.severity == "error" for fault in stack.faults):
        return game
    implied = {
        f"play area {id_}": Restriction(
            id=f"play area {id_}",
            name="Play area",
            forbids=("enter",),
            when=f"scenario({id_}) in({scenario.play_area}) !into({scenario.play_area})",
            rule=scenario.rule,
            text=f"in {scenario.name}, out of {place_words(game, scenario.play_area)}",
        )
        for id_, scenario in game.scenarios.items()
        if scenario.play_area
    }
    return _implying(game, "restrictions", implied)


def _implying(game: Game, table: str, implied: dict[str, Any]) -> Game:
    """Like what a ruleset brings, these are no part of the fingerprint."""
    changes: dict[str, Any] = {table: {**implied, **getattr(game.rules, table)}}
    keys = (("rules", table, id_) for id_ in implied)
    return replace(game, rules=replace(game.rules, **changes), brought=(*game.brought, *keys))


def _check_stand_ins(stack: Stack, game: Game) -> None:
    known = (*TABLES, *(f"charts/{id_}" for id_ in game.charts))
    for name in stack.layers[-1].listed("reconstructed"):
        if name not in known:
            stack.complain(
                ("reconstructed",), f"There is no table {quoted(name)}. {did_you_mean(name, known)}"
            )


def _settings(stack: Stack, converter: Converter) -> dict[str, Any]:
    """The top level of game.toml, with a stand-in for anything missing."""
    found = converter.fill(top_level(), stack.settings, ())
    for name, value in stack.settings.items():
        kept = found.get(name)
        if kept is None or (isinstance(kept, dict) and len(kept) < len(value)):
            stack.unreadable.add(name)
    for name in ("sides", "boards", "sequence"):
        if name not in found:
            stack.unreadable.add(name)
        elif not found[name] and name not in stack.unreadable:
            stack.complain((name,), f"A game needs one of its {name} at least.")
    for id_, board in found.get("boards", {}).items():
        if "grid" in stack.settings["boards"][id_] and not board.grid:
            stack.unreadable.add("boards")
    if "sequence" in found and not stack.settings["sequence"]["phases"]:
        stack.complain(("sequence", "phases"), "A game needs one phase at least.")
    if "print" in found:
        found["printing"] = found.pop("print")
    try:
        id_ = cells.identifier(found.get("id") or id_from(stack.layers[0].folder))
    except ValueError as error:
        stack.complain(("id",), str(error))
        id_ = "game"
    missing = {
        "sides": {},
        "nations": {},
        "boards": {},
        "sequence": Sequence(turns=1, phases={}),
    }
    title = found["title"] if found.get("title", "").strip() else id_
    scenarios = found.get("scenarios") or {"standard": Scenario(id="standard", name="Standard game")}
    return missing | found | {"id": id_, "title": title, "scenarios": scenarios}
