"""What happened in a log, step by step, in plain words."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from adjudicator.history.chapters import Chapter
from adjudicator.history.secrets import Secrets
from adjudicator.history.wording import Wording, alterations, listed, name_of
from vassal_io import commands as c
from vassal_io.log import Log
from vassal_io.maps import DEAD_PILE
from vassal_io.pieces import Piece
from vassal_io.replay import Effect, PieceChange
from vassal_io.traits import KNOWN


@dataclass(frozen=True, slots=True)
class Happening:
    step: int
    kind: str
    """move, eliminate, add, flip, change, hide, reveal, roll, turn, property, chat, report, join or undo."""
    text: str
    details: dict[str, object] = field(default_factory=dict)


def account(chapter: Chapter, wording: Wording) -> list[Happening]:
    """Every step's happenings, the undone ones too."""
    happenings = []
    secrets = Secrets(chapter.played.opening)
    for effect in chapter.effects:
        secrets.follow(effect)
        if effect.number in chapter.undos.targets:
            target = chapter.undos.targets[effect.number]
            text = f"undo of step {target}" if target else "undo of a step that is not in this log"
            happenings.append(Happening(effect.number, "undo", text, {"undoes": target}))
            left = Effect(effect.number, (), chapter.leftovers(effect.number))
            happenings += _of_pieces(left, wording)
            continue
        happenings += _of_pieces(effect, wording)
        happenings += _of_rolls(chapter, effect.number)
        happenings += _of_table(effect, wording, secrets)
    return happenings


def passed_over(log: Log) -> dict[str, int]:
    """How many commands and traits are of kinds that the engine itself does not have."""
    commands = [*log.opening, *(command for step in log.steps for command in step.commands)]
    designs = Counter(command.kinds for command in commands if isinstance(command, c.AddPiece))
    return {
        "commands": sum(isinstance(command, c.Other) and not command.kind for command in commands),
        "traits": sum(count for kinds, count in designs.items() for kind in kinds if kind not in KNOWN),
    }


def _of_pieces(effect: Effect, wording: Wording) -> Iterator[Happening]:
    # Pieces that do the same thing together share a line.
    together: dict[tuple[str, str, str | None, str | None], list[Piece]] = {}
    for change in effect.pieces:
        if deed := _deed(change, wording):
            together.setdefault(deed, []).append(change.piece)
    for (kind, words, origin, destination), pieces in together.items():
        names = [name_of(piece) for piece in pieces]
        ids = [piece.id for piece in pieces if not piece.face_down]
        details: dict[str, object] = {"pieces": names, "ids": ids, "from": origin, "to": destination}
        who = listed([name + f" (x{count})" * (count > 1) for name, count in Counter(names).items()])
        yield Happening(effect.number, kind, f"{who} {_agreeing(words, len(names))}", details)
    for change in effect.pieces:
        for kind, words in alterations(change):
            piece, place = change.piece, wording.place(change.piece)
            name = "a piece" if piece.face_down else name_of(piece)
            details = {"pieces": [name], "ids": [] if piece.face_down else [piece.id], "at": place}
            yield Happening(effect.number, kind, f"{name} in {place} {words}", details)


def _deed(change: PieceChange, wording: Wording) -> tuple[str, str, str | None, str | None] | None:
    before, after = (piece if piece and piece.map else None for piece in (change.before, change.after))
    if before is None:
        return ("add", f"is placed in {wording.place(after)}", None, wording.place(after)) if after else None
    if after is None:
        return "eliminate", f"is removed from {wording.place(before)}", wording.place(before), None
    if not change.moved:
        return None
    ends = wording.place(before), wording.place(after)
    origin, destination = (wording.place(piece, before.map != after.map) for piece in (before, after))
    if DEAD_PILE.search(destination) and not DEAD_PILE.search(origin):
        return "eliminate", f"is eliminated: from {origin} to {destination}", *ends
    words = f"moves within {origin}" if origin == destination else f"moves from {origin} to {destination}"
    return "move", words, *ends


def _agreeing(words: str, count: int) -> str:
    verb, _, rest = words.partition(" ")
    return words if count == 1 else f"{'are' if verb == 'is' else verb.removesuffix('s')} {rest}"


def _of_rolls(chapter: Chapter, step: int) -> Iterator[Happening]:
    for roll in chapter.rolls.get(step, ()):
        player = roll.player or chapter.author
        details = {"button": roll.button, "result": roll.result, "faces": roll.faces, "player": player}
        yield Happening(
            step, "roll", f"{player or 'someone'} rolls {roll.button}: {roll.result}", dict(details)
        )


def _of_table(effect: Effect, wording: Wording, secrets: Secrets) -> Iterator[Happening]:
    number = effect.number
    for command in effect.commands:
        match command:
            case c.SetTurn(tracker, state):
                turn = wording.turn(tracker, state)
                yield Happening(number, "turn", f"the turn is now {turn}", {"turn": turn})
            case c.SetProperty(name, value) if not command.of_dice:
                value = secrets.value(value)
                yield Happening(
                    number, "property", f"{name} is now {value or 'blank'}", {"name": name, "value": value}
                )
            case c.Join(_, name, side):
                yield Happening(
                    number, "join", f"{name} takes the side {side}", {"player": name, "side": side}
                )
            case c.Chat() if typed := command.typed:
                yield Happening(number, "chat", f"{typed[0]} says: {typed[1]}", {"player": typed[0]})
            case c.Chat(text):
                yield Happening(number, "report", secrets.report(_as_shown(f"{text}")))


def _as_shown(report: str) -> str:
    """A report's words. One of the engine's colour signs at its start makes the rest HTML."""
    words = report.lstrip("* \u00a0")
    if words.startswith(tuple("|!?~`")):
        return html.unescape(re.sub(r"<[^<>]{1,200}>", "", words[1:]))
    return words
