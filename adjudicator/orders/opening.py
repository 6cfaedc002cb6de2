"""The first part of an orders file: the game, the scenario and the position."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from adjudicator.engine.pieces import Piece
from adjudicator.filenames import folded, written_game
from adjudicator.orders import vocabulary as look
from adjudicator.orders import what_if
from adjudicator.orders.lines import Line
from adjudicator.table.position import Position, starting_position
from wargame import bundled_games, load_game
from wargame.errors import InputError
from wargame.game import Game

VERBS = ("game", "scenario", "option", "history", "turn", "empty", "at", *what_if.VERBS)


@dataclass
class Opening:
    position: Position
    scenario: str
    options: dict[str, str] = field(default_factory=dict)
    whole: bool = True


def read_opening(lines: Sequence[Line], file: str, game: Game | None) -> Opening:
    game = game or _named_game(lines, file)
    scenario = next(iter(game.scenarios))
    for line in lines:
        if line.verb in what_if.VERBS:
            game = what_if.changed(game, line)
        elif line.verb == "scenario":
            scenario = look.one_of(line, " ".join(line.words[1:]), game.scenarios, "scenario")
    opening = Opening(starting_position(game, scenario), scenario)
    for line in lines:
        _follow(line, opening)
    return opening


def _named_game(lines: Sequence[Line], file: str) -> Game:
    line = next((line for line in lines if line.verb == "game"), None)
    if line is None or len(line.words) != 2:
        raise InputError(
            f"{file}: say which game this is, with a first line such as `game visegrad` or with --game"
        )
    name = line.words[1]
    folder = written_game(Path(file).parent, name)
    if "\0" in name or len(name) > 200 or not (folder / "game.toml").is_file():
        raise line.error(
            f"'{name}' is neither a bundled game ({', '.join(bundled_games())}) nor a game's folder"
        )
    return load_game(folder)


def _follow(line: Line, opening: Opening) -> None:
    position, game = opening.position, opening.position.game
    match line.verb, line.words[1:]:
        case "option", [name, choice]:
            option = game.options[look.one_of(line, name, game.options, "option")]
            opening.options[option.id] = look.one_of(line, choice, option.choices, "choice")
        case "history", [word] if word.lower() == "unknown":
            opening.whole = False
        case "turn", words:
            position.moment = look.moment(line, words, game)
        case "empty", []:
            kept = (piece for piece in position if not piece.is_unit)
            opening.position = Position(game, kept, position.moment)
        case "at", [where, _, *_]:
            _stand(line, where, position)
        case "option" | "history" | "empty" | "at", _:
            raise line.error(f"write `{_FORMS[line.verb]}`")


_FORMS = {
    "option": "option NAME CHOICE",
    "history": "history unknown",
    "empty": "empty",
    "at": "at PLACE PIECE...",
}


def _stand(line: Line, where: str, position: Position) -> None:
    """`at 2014 ru-4-armored back out-of-supply ru-6-armored`: a word after a piece describes it."""
    game, piece = position.game, None
    place = look.place(line, where, game)
    copies = {name: counter for counter in game.counters.values() for name in counter.pieces}
    named = {
        folded(c.name): c.id for c in game.counters.values() if c.id not in position.pieces and c.count == 1
    }
    for word in line.words[2:]:
        lower = folded(word) if folded(word) in copies else named.get(folded(word), folded(word))
        counter = game.counters.get(lower)
        if piece and lower in ("back", "reduced", "front"):
            piece = replace(piece, back=lower != "front")
        elif piece and lower in ("hidden", "revealed"):
            piece = replace(piece, hidden=lower == "hidden")
        elif piece and word in piece.counter.options:
            piece = replace(piece, option=word)
        elif piece and counter and position.picks(counter.worn_by, piece):
            piece = replace(piece, marks=piece.marks | {counter.id})
        elif counter and counter.unlimited:
            piece = Piece(next_marker(counter.id, position), counter, place)
        elif lower in copies and lower not in position.pieces:
            piece = Piece(lower, copies[lower], place)
        else:
            piece = replace(position[look.piece(line, word, position)], place=place)
        position.put(piece)


def next_marker(counter: str, position: Position) -> str:
    """`wrecked@1`, or the next number that is free."""
    names = (f"{counter}@{number}" for number in range(1, len(position.pieces) + 2))
    return next(name for name in names if name not in position.pieces)
