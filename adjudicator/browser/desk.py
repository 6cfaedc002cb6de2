"""The one way in for the page: `Desk.call`."""

import gc
import json
import pickle
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from vassal_io.errors import FormatError
from wargame.errors import InputError
from wargame.game import Game

if TYPE_CHECKING:
    from adjudicator.checking.judgement import Judgement
    from adjudicator.players.screen.screen import Screen


class Desk:
    """The page's game, the files that come and go with a call, and what is remembered between calls."""

    def __init__(self, game: Game, folder: Path) -> None:
        self.game, self._folder = game, folder
        self.given = folder / "given"
        """The files that came with this call. They cannot be written."""
        self.made = folder / "made"
        """Files put here go back with the answer."""
        self.scratch = folder / "scratch"
        self.judged: Judgement | None = None
        """The open match."""
        self.planned: list[Judgement] = []
        """The position that questions are put to, and then each later phase that has been looked ahead to."""
        self.screen: Screen | None = None
        """The game that is being played."""

    @classmethod
    def of_page(cls, folder: str) -> "Desk":
        """With the game that builder/web/shipping.py put into the page."""
        gc.set_threshold(200_000)  # As the commands do.
        game: Game = pickle.loads(Path(folder, "game").read_bytes())
        return cls(replace(game, folders=(Path(game.id),)), Path(folder))

    def call(self, name: str, arguments: str) -> str:
        """Runs `module.function` of this package with the desk and these JSON keywords.

        Gives JSON: its `value`, or why the input was `refused`, in the command line's words.
        """
        for folder in (self.made, self.scratch):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        module, function = name.split(".")
        try:
            value = getattr(import_module(f"{__package__}.{module}"), function)(self, **json.loads(arguments))
        except (InputError, FormatError) as error:
            return json.dumps({"refused": self.as_dropped(str(error))})
        except OSError as error:
            return json.dumps({"refused": self.as_dropped(f"{error.filename}: {error.strerror or error}")})
        return json.dumps({"value": value}, separators=(",", ":"))

    def as_dropped(self, message: str) -> str:
        """Names each file as the player knows it, without the folders that it has here."""
        for parent in (self.given, self.scratch):
            for folder in parent.iterdir() if parent.is_dir() else ():
                message = message.replace(f"{folder}/", "")
        return message
