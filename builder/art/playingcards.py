"""The fronts and backs of cards, in millimetres."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from builder.art.colour import BLACK, WHITE, colour, darker, ink_on, lighter, mix
from builder.art.counters import Remark
from builder.art.counters.faces import counter_art
from builder.art.drawing import Drawing, image
from builder.art.images import edge_colour, read_image
from builder.art.memo import for_the_last_game
from builder.art.svg import Markup, circle, clipped, moved, number, path, rect, stroke
from builder.art.themes import theme_of
from wargame.cards import Card, Deck
from wargame.counters import Counter, Face
from wargame.errors import InputError
from wargame.game import Game

WIDTH = 63.5
"""Cards are designed as if their shorter side were this, a poker card's."""
FRAME = 3.2
"""One colour round every card of a deck, so that neighbours share a cut and no edge tells a card."""
SMALLEST_TEXT = 1.8
SIZES = (40, 130)


class CardFace(NamedTuple):
    drawing: Drawing
    edge: str
    """The colour that bleeds."""
    text_size: float = 0


class CardArt:
    def __init__(self, game: Game) -> None:
        self.game, self.inks = game, theme_of(game).sheet
        self.size = game.printing.card_size
        if not all(SIZES[0] <= side <= SIZES[1] for side in self.size):
            raise InputError("[print] card_size: each side must be from {} to {} mm".format(*SIZES))
        self._scale = min(self.size) / WIDTH
        self._width, self._height = (side / self._scale for side in self.size)
        self._numbers = {id_: count for count, id_ in enumerate(game.cards, 1)}
        self._fronts: dict[str, CardFace] = {}
        self.back = cache(self._back)

    def front(self, card: Card) -> CardFace:
        if card.id not in self._fronts:
            is_whole = card.image and not (card.text or card.flavour or card.type or card.value)
            self._fronts[card.id] = self._whole(card.image) if is_whole else self._front(card)
        return self._fronts[card.id]

    def _face(self, markup: Markup, edge: str, text_size: float = 0) -> CardFace:
        layers = {"Card": moved(markup, 0, 0, self._scale)}
        return CardFace(Drawing(*self.size, layers), edge, text_size * self._scale)

    def _whole(self, name: str) -> CardFace:
        file = self.game.file(name)
        picture = image(file, 0, 0, self._width, self._height, "xMidYMid slice")
        return self._face(
            clipped(picture, _box(0, 0, self._width, self._height)), edge_colour(read_image(file)) or WHITE
        )

    def _colour(self, deck: Deck) -> str:
        side = self.game.sides.get(deck.side)
        return colour(deck.colour or (side.colour if side else "") or self.inks.heading)

    def _front(self, card: Card) -> CardFace:
        inks, deck = self.inks, self.game.decks[card.deck]
        shade = lighter(colour(card.colour) if card.colour else self._colour(deck), 1 - inks.tint)
        width, bottom = self._width - 2 * FRAME, self._height - FRAME
        markup = rect(FRAME, FRAME, width, bottom - FRAME, inks.card) + self._heading(card, shade)
        y, foot = FRAME + 11.5, bottom - 4.6
        room = foot - y - 5 * bool(card.type)
        if card.image or card.symbol:
            # The words keep their size, and the picture takes what they leave.
            tall = min(max(room - self._words(card, 0, 1)[1] - 5, room * 0.3), room * 0.6)
            tall = tall if card.text or card.flavour else room
            markup += self._picture(card, shade, y, tall)
            y += tall
        if card.type:
            style = inks.type(2.9, "bold", ink_on(darker(shade, 0.3)), spacing=0.25)
            markup += rect(FRAME, y, width, 5, darker(shade, 0.3))
            style = style.fitted(card.type.upper(), width - 4)
            markup += style.text(card.type.upper(), self._width / 2, y + 2.5 + style.cap_height / 2, "middle")
            y += 5
        shrink = 1.0
        while self._words(card, 0, shrink)[1] > foot - y - 3.5 and shrink > 0.2:
            shrink *= 0.96
        spare = foot - y - self._words(card, 0, shrink)[1]
        markup += self._words(card, y + spare * 0.45, shrink)[0]
        small = inks.type(2.1, "medium", inks.muted, spacing=0.1)
        markup += path(
            f"M{FRAME + 2.5} {number(foot)}h{number(width - 5)}",
            **stroke(mix(inks.card, inks.muted, 0.5), 0.15),
        )
        markup += small.fitted(deck.name.upper(), width - 14).text(
            deck.name.upper(), FRAME + 2.5, bottom - 1.6
        )
        markup += small.text(str(self._numbers[card.id]), FRAME + width - 2.5, bottom - 1.6, "end")
        markup = clipped(markup, _box(FRAME, FRAME, width, bottom - FRAME, 1.8))
        markup += rect(FRAME, FRAME, width, bottom - FRAME, rx=1.8, **stroke(inks.accent, 0.35))
        return self._face(markup, inks.surround, 3.3 * shrink if card.text or card.flavour else 0)

    def _heading(self, card: Card, shade: str) -> Markup:
        markup = rect(FRAME, FRAME, self._width - 2 * FRAME, 11.5, shade)
        left, middle = FRAME + 2, FRAME + 5.75
        if card.value:
            style = self.inks.type(6.4, "black", BLACK).fitted(card.value, 6.6)
            markup += circle(left + 4.2, middle, 4.3, WHITE, **stroke(darker(shade, 0.4), 0.35))
            markup += style.text(card.value, left + 4.2, middle + style.cap_height / 2, "middle")
            left += 9.8
        right = self._width - FRAME - 2
        style, lines = self.inks.title_type(4.8, "bold", ink_on(shade)).boxed(
            card.name, right - left, 7.6, 1.02
        )
        first = middle + (style.cap_height - (len(lines) - 1) * style.size * 1.02) / 2
        return markup + style.lines(lines, (left + right) / 2, first, "middle", 1.02)

    def _picture(self, card: Card, shade: str, y: float, tall: float) -> Markup:
        width = self._width - 2 * FRAME
        if card.image:
            picture = image(self.game.file(card.image), FRAME, y, width, tall, "xMidYMid slice")
            return clipped(picture, _box(FRAME, y, width, tall))
        ground = lighter(shade, 0.72)
        hexes = clipped(self._hexes(mix(ground, shade, 0.2), 0.25), _box(FRAME, y, width, tall))
        size = min(tall * 0.95, 36)
        return (
            rect(FRAME, y, width, tall, ground)
            + hexes
            + self._symbol(card.symbol, ground, y + tall / 2, size)
        )

    def _symbol(self, symbol: str, ground: str, y: float, size: float) -> Markup:
        face = Face(symbol=symbol, colour=ground, layout="emblem")
        painted = counter_art(self.game).compose(Counter(id="", name="", kind="marker", front=face), face)
        return moved(painted.content, (self._width - size) / 2, y - size / 2, size / 100)

    def _words(self, card: Card, top: float, shrink: float) -> tuple[Markup, float]:
        """The text and the flavour, in paragraphs, and their height."""
        inks, room, y = self.inks, self._width - 2 * FRAME - 5, top
        markup: Markup = ()
        styles = inks.type(3.3 * shrink, fill=inks.ink), inks.type(2.8 * shrink, fill=inks.muted, italic=True)
        for text, wanted in zip((card.text, card.flavour), styles, strict=True):
            for paragraph in filter(str.strip, text.replace("\\n", "\n").splitlines()):
                style, lines = wanted.boxed(paragraph, room, float("inf"))
                # Lines of even length, so that no word is left alone on the last.
                even = (style.wrap(paragraph, room * share) for share in (0.6, 0.7, 0.8, 0.9))
                lines = next((each for each in even if len(each) == len(lines)), lines)
                y += style.cap_height + style.size * 0.95 * (y > top)
                markup += style.lines(lines, self._width / 2, y, "middle", 1.2)
                y += (len(lines) - 1) * style.size * 1.2
        return markup, y - top

    def _back(self, id_: str) -> CardFace:
        deck, inks = self.game.decks[id_], self.inks
        if deck.image:
            return self._whole(deck.image)
        ground = lighter(self._colour(deck), 1 - inks.tint)
        ink, edge = ink_on(ground), FRAME + 1.3
        inside = (edge, edge, self._width - 2 * edge, self._height - 2 * edge)
        middle, centre = self._height / 2, self._width / 2
        markup = clipped(self._hexes(mix(ground, ink, 0.16), 0.3), _box(*inside, 1.8))
        markup += rect(*inside, rx=1.8, **stroke(mix(ground, ink, 0.75), 0.5))
        radius, deep = min(17, self._height * 0.21), darker(ground, 0.25 * inks.tint)
        markup += path(_hexagon(centre, middle, radius), deep, **stroke(mix(ground, ink, 0.75), 0.7))
        markup += self._symbol(deck.symbol or "star", deep, middle, radius * 1.35)
        for text, size, y in (
            (deck.name, 6.5, middle + radius + 6),
            (self.game.title, 4, middle - radius - 5),
        ):
            style = inks.title_type(size, "black", ink, spacing=size / 14).fitted(text.upper(), inside[2] - 7)
            markup += style.text(text.upper(), centre, y + style.cap_height / 2, "middle")
        return self._face(markup, ground)

    def _hexes(self, ink: str, width: float) -> Markup:
        """A grid over the whole card, the same from either side."""
        radius, across, down = 5, int(self._width / 15) + 1, int(self._height / 17.3) + 1
        centres = (
            (
                self._width / 2 + column * radius * 1.5,
                self._height / 2 + (row + column % 2 / 2) * radius * 3**0.5,
            )
            for column in range(-across, across + 1)
            for row in range(-down - 1, down + 1)
        )
        return path("".join(_hexagon(x, y, radius) for x, y in centres), **stroke(ink, width))


@for_the_last_game
def card_art(game: Game) -> CardArt:
    return CardArt(game)


def bled(face: CardFace, bleed: float) -> Markup:
    """A face on its ground, which runs so far past its edges."""
    width, height = face.drawing.width + 2 * bleed, face.drawing.height + 2 * bleed
    return rect(-bleed, -bleed, width, height, face.edge) + face.drawing.placed(0, 0)


def rounded(face: CardFace, scale: float) -> Drawing:
    """A face as it lies on the module's table, in pixels."""
    width, height = face.drawing.width, face.drawing.height
    card = clipped(bled(face, 0), _box(0, 0, width, height, 3))
    card += rect(0.12, 0.12, width - 0.24, height - 0.24, rx=3, **stroke("#222", 0.25))
    return Drawing(round(width * scale), round(height * scale), {"Card": moved(card, 0, 0, scale)})


def review_cards(game: Game) -> Iterator[Remark]:
    """Unknown symbols and colours, which are errors; text that is too small, and letters that no font has."""
    try:
        art = card_art(game)
        for deck in game.decks:
            art.back(deck)
    except InputError as error:
        yield Remark(str(error), column="decks", error=True)
        return
    for card in game.cards.values():
        try:
            size = art.front(card).text_size
        except InputError as error:
            yield Remark(f"{card.id}: {error}", card.source, error=True)
            continue
        if 0 < size < SMALLEST_TEXT:
            message = (
                f"{card.id}: its text is only {size * 72 / 25.4:.1f} pt; shorten it, or leave out the picture"
            )
            yield Remark(message, card.source, "text")
        if lacking := art.inks.font.missing(card.name + card.value + card.type + card.text + card.flavour):
            yield Remark(f"{card.id}: no font has {' '.join(lacking[:5])}", card.source, "text")


def _box(x: float, y: float, width: float, height: float, corner: float = 0) -> str:
    across, down, turn = number(width - 2 * corner), number(height - 2 * corner), f"a{corner} {corner} 0 0 1"
    return (
        f"M{number(x + corner)} {number(y)}h{across}{turn} {corner} {corner}v{down}{turn} {-corner} {corner}"
        f"h-{across}{turn} {-corner} {-corner}v-{down}{turn} {corner} {-corner}Z"
    )


def _hexagon(x: float, y: float, radius: float) -> str:
    half, rise = number(radius / 2), number(radius * 3**0.5 / 2)
    return (
        f"M{number(x - radius)} {number(y)}l{half} -{rise}h{radius}l{half} {rise}l-{half} {rise}h-{radius}Z"
    )
