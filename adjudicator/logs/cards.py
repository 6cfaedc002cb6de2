"""When a card was in force. The referee does not know what cards allow, so it accuses nobody meanwhile."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from adjudicator.engine.findings import listed
from adjudicator.engine.records import record
from adjudicator.history.chapters import Chapter
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from builder.conventions import cards
from vassal_io.pieces import Piece
from wargame.game import Game
from wargame.sequence import Moment


@record
class PlayedCard:
    name: str
    log: int
    since: Moment
    """The whole of the phase counts, since players often move first and then show the card."""
    last_turn: int | None = None
    """None while it lies face up on the card table."""


def cards_played(game: Game, chapters: Sequence[Chapter], plays: Sequence[Play]) -> list[PlayedCard]:
    """A card that is laid face up counts until the end of the turn in which it is put away, as does a discard."""
    done: list[PlayedCard] = []
    lying: dict[str, PlayedCard] = {}

    def see(id_: str, card: Piece | None, log: int, moment: Moment, was_secret: bool) -> None:
        shown = card if card and card.map == cards.TABLE and not card.face_down else None
        if shown and cards.CARD in shown.properties and (was_secret or not shown.deck):
            lying.setdefault(id_, PlayedCard(shown.name, log, moment))
        if id_ in lying and (not shown or shown.deck):
            done.append(replace(lying.pop(id_), last_turn=max(moment.turn, 1)))

    for log, (chapter, play) in enumerate(zip(chapters, plays, strict=True) if game.cards else ()):
        moment, there = play.opening.moment, chapter.opening.pieces
        phases = {s.number: e.moment for s in play.steps for e in s.events if isinstance(e, ev.Phased)}
        for id_ in [*lying, *there]:
            see(id_, there.get(id_), log, moment, was_secret=False)
        for effect in chapter.judged:
            moment = phases.get(effect.number, moment)
            for change in effect.pieces:
                was_secret = not change.before or change.before.face_down
                see(change.piece.id, change.after, log, moment, was_secret)
    return [*done, *lying.values()]


def allowing_for(
    played: Sequence[PlayedCard], plays: Sequence[Play], rulings: Iterable[Ruling]
) -> Iterator[Ruling]:
    logs, order = {play.name: index for index, play in enumerate(plays)}, plays[0].opening.game.sequence.order
    for ruling in rulings:
        in_force = {
            card.name: None
            for card in (played if ruling.verdict is Verdict.ILLEGAL and ruling.phase else ())
            if card.log <= logs[ruling.log]
            and order(card.since) <= order(Moment(ruling.turn, ruling.phase))
            and (card.last_turn is None or ruling.turn <= card.last_turn)
        }
        if in_force:
            message = f"{ruling.message} But a card may allow it: {listed(in_force, 'or')}."
            ruling = replace(ruling, verdict=Verdict.UNCHECKED, message=message)
        yield ruling
