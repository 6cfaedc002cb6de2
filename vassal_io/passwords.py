"""Keeps a password that was typed in chat out of every output, without changing how its log is read.

A line is withheld whole, since a gap in a sentence shows what stood there. A word that the game itself
uses, such as a hex's number or a player's name, is left alone: to withhold it would point it out.
"""

import re
from collections.abc import Collection, Iterable

from vassal_io.commands import AddPiece, Chat, Command, Join, Private
from vassal_io.pieces import Piece

_LONGEST = 200
_SPEAKS_OF_ONE = re.compile(
    r"pass ?(?:word|wort|code|phrase)|\bpwd?\b|mot de passe|kennwort|contraseña|senha|hasło|пароль|密码|パスワード",
    re.IGNORECASE,
)
# Nobody's report or sentence holds a password like this by chance.
_DISTINCTIVE = re.compile(r"(?=.*[^\W\d])(?=.*[^\w\s]|.*\d)\S{8,}")


def private_lines(passwords: Collection[str], commands: Collection[Command]) -> set[str]:
    """The lines of chat, among all of a log's commands, that would give a password away."""
    lines = {command for command in commands if isinstance(command, Chat)}
    everything = "\n".join(line.text for line in lines)
    present = [word for word in passwords if word.strip() and len(word) <= _LONGEST and word in everything]
    if not present:
        return set()
    typed = {line.text: said[1] for line in lines if (said := line.typed)}
    # The undo of a typed line repeats it.
    reports = [line.text for line in lines if not line.typed and not line.quotes_typed]
    names = "\n".join(_names(commands))
    asked_for = any(map(_SPEAKS_OF_ONE.search, typed.values()))
    private: set[str] = set()
    for password in present:
        word = re.compile(rf"(?<!\w){re.escape(password)}(?!\w)")
        if _DISTINCTIVE.fullmatch(password) and not word.search(names):
            private.update(line.text for line in lines if password in line.text)
        elif asked_for or not (word.search(names) or any(map(word.search, reports))):
            private.update(text for text, words in typed.items() if word.search(words))
            private.update(line.text for line in lines if line.quotes_typed and word.search(line.text))
    return private


def marked(commands: Iterable[Command], private: Collection[str]) -> tuple[Command, ...]:
    if not private:
        return tuple(commands)
    return tuple(
        Chat(Private(command.text)) if isinstance(command, Chat) and command.text in private else command
        for command in commands
    )


def _names(commands: Iterable[Command]) -> set[str]:
    names = set()
    for command in commands:
        if isinstance(command, AddPiece):
            names.add(Piece(*command).name)
        elif isinstance(command, Join):
            names.update((command.name, command.side))
        elif isinstance(command, Chat) and command.typed:
            names.add(command.typed[0])
    return names
