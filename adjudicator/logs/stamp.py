"""Which game a log belongs to, by what its module stamped on it."""

from dataclasses import dataclass

from adjudicator.history.chapters import Chapter
from builder import conventions
from builder.conventions import names
from wargame import load_game
from wargame.errors import InputError
from wargame.folder.locate import bundled
from wargame.game import Game


@dataclass(frozen=True)
class Stamp:
    game: str
    conventions: str
    scenario: str
    fingerprint: str
    """Of the build that recorded the log, which may be later than the one that began the game."""


def stamp_of(chapter: Chapter) -> Stamp | None:
    """None if the module is not one of ours."""
    properties = chapter.opening.properties
    if not properties.get(names.GAME):
        return None
    return Stamp(
        properties[names.GAME],
        properties.get(names.CONVENTIONS, ""),
        properties.get(names.SCENARIO, ""),
        chapter.log.metadata.extra2 or properties.get(names.FINGERPRINT, ""),
    )


def bundled_game(chapter: Chapter) -> Game | None:
    stamp = stamp_of(chapter)
    # By its path, since a bare name would find a folder of that name first.
    folder = bundled().get(stamp.game) if stamp else None
    return load_game(folder) if folder else None


def find_game(chapter: Chapter) -> Game:
    """The bundled game that a log is of."""
    if game := bundled_game(chapter):
        return game
    stamp = _ours(chapter)
    raise InputError(
        f"{chapter.path}: is of {chapter.log.metadata.module or stamp.game}, which does not ship with Hexwright. "
        "Name its folder with --game."
    )


def check_stamp(game: Game, chapter: Chapter) -> Stamp:
    """The log's stamp, if this game can referee it. Its scenario is then one of the game's."""
    stamp = _ours(chapter)
    if stamp.game != game.id:
        raise InputError(
            f"{chapter.path}: is of {chapter.log.metadata.module or stamp.game}, not of {game.title}"
        )
    if stamp.conventions != str(conventions.VERSION):
        raise InputError(f"{chapter.path}: its module was built by a later Hexwright. Upgrade to referee it.")
    if stamp.scenario and stamp.scenario not in game.scenarios:
        raise InputError(
            f"{chapter.path}: is of the scenario '{stamp.scenario}', which {game.title} does not have"
        )
    return Stamp(
        stamp.game, stamp.conventions, stamp.scenario or next(iter(game.scenarios)), stamp.fingerprint
    )


def _ours(chapter: Chapter) -> Stamp:
    if stamp := stamp_of(chapter):
        return stamp
    raise InputError(
        f"{chapter.path}: is of {chapter.log.metadata.module or 'a module'}, which Hexwright did not build. "
        "`hexjudge read` and `hexjudge audit` take any module's logs. To referee them, give --module, and --game "
        "with a folder that has a [binding]."
    )
