"""What the audit can know of one of our modules from its game alone."""

from adjudicator.history.wording import Locate
from adjudicator.logs.pieces import PieceReader
from adjudicator.logs.reader import dice_buttons
from vassal_io.dice import DiceButton
from vassal_io.pieces import Piece
from wargame.game import Game


def locator(game: Game) -> Locate:
    reader = PieceReader(game)

    def locate(piece: Piece) -> str | None:
        place = reader.place(piece)
        return game.world.title(place) if place else None

    return locate


def dice_of(game: Game) -> dict[str, DiceButton]:
    return {
        name: DiceButton(name, (game.die.faces,) * count, each=game.die.lowest - 1)
        for name, (_, count) in dice_buttons(game).items()
    }
