"""What `read` and the audit can know of one of our modules from its game alone."""

from adjudicator.logs.pieces import PieceReader
from adjudicator.logs.reader import dice_buttons, moment_shown
from builder.conventions import cards
from vassal_io.dice import DiceButton
from vassal_io.pieces import Piece
from wargame.game import Game


class OwnModule:
    def __init__(self, game: Game) -> None:
        self._game, self._pieces = game, PieceReader(game)
        self.dice = {
            name: DiceButton(name, (game.die.faces,) * count, each=game.die.lowest - 1)
            for name, (_, count) in dice_buttons(game).items()
        }

    def location(self, piece: Piece) -> str | None:
        if piece.map in cards.windows(self._game):
            return piece.deck or piece.map
        place = self._pieces.place(piece)
        return self._game.world.title(place) if place else None

    def turn(self, state: str) -> str:
        moment = moment_shown(self._game, state)
        phase = self._game.sequence.phase(moment).name
        return f"{moment.turn}, {phase}" if moment.turn else phase
