"""A module without its pictures. The last build's serves again when only the looks of units have changed."""

import marshal
from collections.abc import Mapping
from typing import NamedTuple

from builder.art.counters.backs import pools
from builder.art.pictures import Pictures
from builder.art.workshop import key
from builder.module.cover import on_the_cover
from vassal_io.archive import zip_bytes
from wargame.counters import Counter, Face
from wargame.game import Game

_LOOKS = ("label", "colour", "layout", "image")


class Shell(NamedTuple):
    files: dict[str, bytes | str]
    renamed: dict[str, str]
    """The pictures that have another name in the module."""
    stencil: bytes
    digests: dict[str, bytes]
    """Of each picture that it needs, but the boards."""
    rests_on: list[str]
    """Entries in the cache that the next shell will have use for."""

    def filled(self, pictures: Mapping[str, bytes]) -> bytes:
        """The `.vmod`."""
        images = {f"images/{self.renamed.get(name, name)}": data for name, data in sorted(pictures.items())}
        return zip_bytes(self.files | images)


def shell_key(pictures: Pictures) -> str:
    """Empty if the shell may rest on a designer's picture, which can change while its name stays."""
    game = pictures.game
    plain = _shown_by_their_faces(game)
    others = (counter for id_, counter in game.counters.items() if id_ not in plain)
    if not pictures.is_of_a_build or game.decks or any(c.front.image or c.face(True).image for c in others):
        return ""
    counters = [_but_for_looks(each) if id_ in plain else each for id_, each in game.counters.items()]
    return key("shell", *pictures.boards.set_ups.values(), repr((game.printing, counters)))


def recall_shell(pictures: Pictures, name: str) -> Shell | None:
    kept = name and pictures.workshop.recall(name)
    if not kept or not pictures.take_up((shell := Shell(*marshal.loads(kept))).digests):
        return None
    pictures.workshop.spare(shell.rests_on)
    return shell


def keep_shell(pictures: Pictures, name: str, shell: Shell) -> None:
    if name:
        pictures.workshop.keep(name, marshal.dumps(tuple(shell)))


def _shown_by_their_faces(game: Game) -> set[str]:
    """As against those that are also on the cover, on a badge, or in the back that a cup's pieces share."""
    fighters = (
        each for each in game.counters.values() if each.kind in ("unit", "support") and not each.worn_by
    )
    return {each.id for each in fighters} - {each.id for each in on_the_cover(game)} - pools(game).keys()


def _but_for_looks(part: Counter | Face) -> list[object]:
    return [
        _but_for_looks(value) if isinstance(value, Face) else value
        for name, value in vars(part).items()
        if name not in _LOOKS
    ]
