"""Composing a counter's two faces from its layout, symbol, words and colours."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from builder.art.advice import advice
from builder.art.colour import BLACK, WHITE, contrast, luminance
from builder.art.counters.backs import Pool, anonymous, pools
from builder.art.counters.layouts import Layout, filled, read_layouts
from builder.art.counters.painted import SIDE, Painted
from builder.art.counters.palettes import Palette, palette_of, stripe_of
from builder.art.counters.pictograms import TROOPS, Box, aspect, pictogram, pictograms
from builder.art.counters.slots import Lettered, letter
from builder.art.counters.stock import Stock
from builder.art.counters.symbols import echelon_marks, echelon_width, framed, read_echelon, read_symbol
from builder.art.counters.words import NUMERAL, SETUP_VALUES, setups, words_of
from builder.art.drawing import Drawing, image
from builder.art.memo import for_the_last_game
from builder.art.svg import Markup, joined, moved
from builder.art.themes import theme_of
from builder.art.workshop import Workshop, key
from wargame.counters import Counter, Face
from wargame.errors import InputError
from wargame.game import Game
from wargame.select import picks_counter
from wargame.values import spell

LAYOUT_MARGIN = 6
CLEAR = 7
"""Between an echelon mark and the text beside it."""


class CounterArt:
    """Paints a game's counters, each face once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.layouts = read_layouts(game.printing.layouts)
        self.theme = theme_of(game)
        self._pictures = _pictures(self.theme.counters.pictures)
        self._fonts = {"": self.theme.sheet.font}
        for name, layout in self.layouts.items():
            for chosen in filter(None, (slot.font for slot in layout.slots.values())):
                self._fonts[chosen] = self.theme.fonts.named(chosen, f"game.toml: [print.layouts.{name}]")
        self._painted: dict[tuple[str, bool], Painted] = {}
        self._stock: Stock | None = None
        self._pool_backs: dict[str, Painted] = {}
        safe = SIDE * game.printing.safe_zone / game.printing.counter_size
        if safe > SIDE / 3:
            size = f"{game.printing.counter_size:g} mm"
            raise InputError(
                f"a safe_zone of {game.printing.safe_zone:g} mm leaves no room on a counter of {size}"
            )
        # A hair's breadth of intrusion is not worth shrinking the lettering for.
        self.shrink = 1 if safe < LAYOUT_MARGIN + 0.5 else (SIDE - 2 * safe) / (SIDE - 2 * LAYOUT_MARGIN)

    def take_stock(self, workshop: Workshop) -> None:
        """From now on, use the faces that the last build painted."""
        game = self.game
        common = (game.printing, game.sides, game.nations, self.theme, self._fonts)
        self._stock = Stock(workshop, key("faces", repr(common), " ".join(game.world.places)), self._fonts)

    def keep_stock(self) -> None:
        if self._stock:
            self._stock.keep()

    def paint(self, counter: Counter, back: bool = False) -> Painted:
        """A face as it is printed. A counter without a back is blank there; one from a cup has the cup's back."""
        side = counter.id, back
        if side not in self._painted:
            try:
                self._painted[side] = self._side(counter, back)
            except InputError as error:
                source = counter.source
                where = f"{source.file}, row {source.row}" if source.file else "counter"
                raise InputError(f"{where}: {counter.id}: {error}") from error
        return self._painted[side]

    def hidden(self, counter: Counter) -> Painted:
        """What the opponent sees of a chit or a choice."""
        if counter.kind == "chit":
            return self._pool_back(counter)
        secret = replace(counter.front, symbol="lock", values={}, layout="marker", image="")
        return self.compose(counter, secret)

    def choice(self, counter: Counter, option: str) -> Painted:
        shown = replace(counter.front, symbol="", values={"option": option}, layout="number", image="")
        return self.compose(counter, shown)

    def badge(self, marker: Counter) -> Painted:
        """A marker reduced to what still reads in the corner of another piece."""
        if marker.front.image:
            return self.paint(marker)
        return self._stocked(marker, "badge", marker.front, partial(self._badge, marker))

    def _badge(self, marker: Counter) -> Painted:
        front = marker.front
        words = front.label.split() or marker.name.split() or [marker.id]
        if front.symbol:
            figures = [*map(spell, front.values.values()), *filter(NUMERAL.fullmatch, words)]
            values = {"figure": figures[0]} if figures else {}
            layout = "tally" if figures else "emblem"
            return self.compose(marker, replace(front, label="", values=values, layout=layout))
        short = "".join(word if NUMERAL.fullmatch(word) else word[0] for word in words[:3]).upper()
        return self.compose(marker, replace(front, values={"short": short}, layout="numeral"))

    def _side(self, counter: Counter, back: bool) -> Painted:
        if not back or counter.back:
            face = counter.face(back)
            return self._stocked(counter, f"back {back}", face, partial(self.compose, counter, face, back))
        if counter.id in pools(self.game) or counter.kind == "chit":
            return self._pool_back(counter)
        return Painted(self.paint(counter).background, "", ())

    def _stocked(self, counter: Counter, view: str, face: Face, paint: Callable[[], Painted]) -> Painted:
        # A designer's picture can change while its name stays.
        if not self._stock or face.image:
            return paint()
        starts = [setups(self.game).get((counter.id, back)) for back in (False, True)]
        description = f"{_described(counter)} {view} {face!r} {starts}"
        return self._stock.find(description) or self._stock.add(description, paint())

    def _pool_back(self, counter: Counter) -> Painted:
        """The designer's own back, if they gave every chit that has one the same; or else an anonymous one."""
        pool = pools(self.game).get(counter.id) or Pool((counter,), ())
        first = pool.counters[0].id
        if first not in self._pool_backs:
            given = [
                self.paint(each, back=True) for each in pool.counters if each.kind == "chit" and each.back
            ]
            if len({each.drawing.digest for each in given}) == 1 and (
                len(given) > 1 or len(pool.counters) == 1
            ):
                self._pool_backs[first] = given[0]
            else:
                plain = anonymous(self.game, pool)
                self._pool_backs[first] = self.compose(
                    Counter(id="", name="", kind="chit", front=plain), plain
                )
        return self._pool_backs[first]

    def compose(self, counter: Counter, face: Face, back: bool = False) -> Painted:
        palette = palette_of(self.game, counter, face, back)
        picture = image(self.game.file(face.image), 0, 0, SIDE, SIDE, "xMidYMid meet") if face.image else ()
        if picture and not face.layout:
            return Painted(palette.background, "", picture)
        if counter.kind in ("marker", "chit") and NUMERAL.fullmatch(face.label) and not face.values:
            face = replace(face, label="", values={"label": face.label}) if not face.layout else face
        layout = self.layout(counter, face)
        words = words_of(self.game, counter, face, layout, back)
        lettering = tuple(
            letter(slot, text, palette, self._fonts[slot.font])
            for slot in layout.slots.values()
            if slot.text and (text := filled(slot.text, words).strip())
            if not slot.when or picks_counter(self.game, slot.when, counter, back)
        )
        reduced = back and counter.back_is == "reduced" and counter.kind in ("unit", "support")
        stripe = stripe_of(palette) if reduced and not picture else ""
        content = self._symbol(counter, face, layout, palette, stripe, lettering)
        content += joined(each.markup for each in lettering)
        if self.shrink != 1:
            inset = SIDE * (1 - self.shrink) / 2
            content = moved(content, inset, inset, self.shrink)
        return Painted(palette.background, stripe, picture + content, lettering)

    def layout(self, counter: Counter, face: Face) -> Layout:
        name = face.layout or ("marker" if counter.kind == "choice" else counter.kind)
        if name not in self.layouts:
            raise InputError(f"unknown layout '{name}'; {advice(name, self.layouts)}")
        fights = counter.kind in ("unit", "support")
        if face.layout or (name in self.game.printing.layouts and not fights):
            return self.layouts[name]
        if fights:
            name = name if face.values.keys() - SETUP_VALUES else "plain" if face.symbol else "words"
        elif face.symbol:
            name = "valued" if face.values else name if face.label else "emblem"
        else:
            name = "words" if not face.values else "number" if face.label else "numeral"
        return self.layouts[name]

    def _symbol(
        self,
        counter: Counter,
        face: Face,
        layout: Layout,
        palette: Palette,
        stripe: str,
        lettering: tuple[Lettered, ...],
    ) -> Markup:
        words, box = read_symbol(face.symbol), layout.symbol
        if not words or not box.height:
            return ()
        marks = read_echelon(counter.echelon)
        fights = counter.kind in ("unit", "support")
        picture = self._pictures.get(frozenset(words), words[0]) if fights else words[0]
        if picture in pictograms():
            behind, ranked = (
                stripe or palette.background,
                marks and fights and (picture != words[0] or picture in TROOPS),
            )
            if box != self.layouts["unit"].symbol:
                return pictogram(picture, box, palette.ink, behind)
            # A silhouette spreads into whatever room the text leaves, and its echelon stands to the right.
            levels = [each.level - box.y for each in lettering]
            wider = 0 if any(abs(level) < 15 for level in levels) else 27
            crowded = any(-26 < level <= -15 for level in levels) or ranked
            taller, drop = 2.0 if crowded else 10, 1
            if picture in TROOPS and aspect(picture) < 1.25:
                wider, taller, drop = 1, 12.5, 2
            room = Box(box.x, box.y + drop - taller / 2, box.width + wider, box.height + taller)
            markup = pictogram(picture, room, palette.ink, behind)
            return markup + (_echelon(marks, 94, 28, lettering, palette.ink, 0.8, 72) if ranked else ())
        if box.height > 40:
            box = Box(box.x, box.y + 4 * bool(marks), min(box.width, 58), box.height)
        top = box.y - min(box.height, box.width * 2 / 3) / 2
        dark = palette.ink if luminance(palette.ink) < 0.1 else BLACK
        ink = dark if contrast(dark, palette.symbol) >= 3 else WHITE
        markup = framed(words, box, ink, palette.symbol, ink)
        return markup + (_echelon(marks, box.x, top - 5.6, lettering, palette.ink) if marks else ())


def _described(counter: Counter) -> str:
    """All but its faces and its row's number."""
    return repr([value for name, value in vars(counter).items() if name not in ("front", "back", "source")])


def _pictures(given: Mapping[str, str]) -> dict[frozenset[str], str]:
    """A theme's picture for each set of symbol words. A blank one brings the frame back."""
    try:
        for name in filter(None, given.values()):
            if name not in pictograms():
                raise InputError(f"unknown picture '{name}'; {advice(name, pictograms())}")
        read = {frozenset(read_symbol(words)): name for words, name in given.items()}
    except InputError as error:
        raise InputError(f"the theme's [pictures]: {error}") from error
    return {words: name for words, name in read.items() if name}


def _echelon(
    marks: str,
    x: float,
    y: float,
    lettering: tuple[Lettered, ...],
    ink: str,
    scale: float = 1,
    least: float = 0,
) -> Markup:
    """As near `x` as the text on its line allows, such as a set-up hex, and smaller if it must be."""
    beside = [each for each in lettering if abs(each.level - y) < each.style.cap_height / 2 + 4]
    left = max([least, LAYOUT_MARGIN, *(each.right + CLEAR for each in beside if each.right < 50)])
    right = min([SIDE - LAYOUT_MARGIN - 1, *(each.left - CLEAR for each in beside if each.left > 50)])
    scale = max(0.45, min(scale, (right - left) / echelon_width(marks)))
    half = echelon_width(marks) * scale / 2
    return echelon_marks(marks, min(max(x, left + half), right - half), y, ink, scale)


@for_the_last_game
def counter_art(game: Game) -> CounterArt:
    return CounterArt(game)


def face(game: Game, counter: Counter, back: bool = False) -> Drawing:
    return counter_art(game).paint(counter, back).drawing
