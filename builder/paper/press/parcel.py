"""What is sent to a print shop, and what to tell the shop about each file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from builder.art.drawing import Drawing
from builder.art.playingcards import card_art
from builder.art.svg import moved, path, stroke
from builder.art.workshop import key
from builder.paper import names
from builder.paper.box import box_wraps
from builder.paper.coverart import cover_page
from builder.paper.decks import cards_of, press_page
from builder.paper.diecut import DIE_LINE, die_line, die_sheets
from builder.paper.dies import Die, chosen_die, plain_die
from builder.paper.kit import PrintKit
from builder.paper.pages import INCH, PRESS_BLEED, Page, Section, line, typeset
from builder.paper.press.inks import Inks
from builder.paper.press.pdfx import STANDARD, as_pdfx
from builder.paper.press.pngs import DPI, fits_a_png, png, png_size
from wargame.cards import Deck
from wargame.wording import counted

FOLDER = "press"
SPOT = "CutContour"


@dataclass(frozen=True)
class Item:
    """A line of the order."""

    title: str
    pdf: str
    size: str
    bleed: str
    printing: str
    stock: str
    pngs: list[str] = field(default_factory=list)
    pixels: str = ""


class Parcel:
    """Lays out what only a press needs. Call it once the kit has its pages."""

    standard, dpi = STANDARD, DPI

    def __init__(self, kit: PrintKit, inks: Inks) -> None:
        self.kit, self.game, self.inks = kit, kit.game, inks
        self.items: list[Item] = []
        self.warnings: list[str] = []
        self._makers: list[Callable[[], dict[str, bytes]]] = []
        for board in self.game.world.boards:
            stem = names.of_board(self.game, board)
            self._add(stem, kit.parts[stem], "One-sided", "150 g/m² matt coated, folded; or mounted on board")
        self._add_counters(chosen_die(self.game.printing) if self.game.printing.die else plain_die(self.game))
        for deck in self.game.decks.values():
            self._add_deck(deck)
        for stem in (names.AIDS, *map(names.of_setup, self.game.scenarios)):
            if section := kit.parts.get(stem):
                sides = "Two-sided" if len(section.pages) > 1 else "One-sided"
                self._add(stem, _with_bleed(section), sides, "250 g/m² card")
        self._add_rulebook()
        self._add_box()

    def files(self) -> dict[str, bytes]:
        return {name: data for make in self._makers for name, data in make().items()}

    def _add_counters(self, die: Die) -> None:
        if sheets := die_sheets(self.kit.art, list(self.game.counters.values()), die):
            printing = f"{counted(len(sheets), 'sheet')}, front then back, turned side to side"
            section = self.kit.section("Counters", "", sheets)
            endings = {n: f"-{n // 2 + 1}-{'back' if n % 2 else 'front'}" for n in range(2 * len(sheets))}
            self._add("counters", section, printing, "Mounted on 2 mm greyboard, and die-cut", endings)
            cuts = self.kit.section("Die line", "", [[die_line(die, self.game.printing.counter_size)]])
            self._add("die-line", cuts, f"Not printed: the cuts, in the spot colour {SPOT}", "", cuts=True)

    def _add_deck(self, deck: Deck) -> None:
        """A page for each copy, and one PNG for each card."""
        art, cards = card_art(self.game), cards_of(self.game, deck)
        pages = [press_page(art.front(card)) for card in cards for _ in range(card.count)]
        section = self.kit.section(f"Cards: {deck.name}", "", [[*pages, press_page(art.back(deck.id))]])
        firsts = accumulate((card.count for card in cards), initial=0)
        endings = {page: f"-{card.id}-x{card.count}" for page, card in zip(firsts, cards, strict=False)}
        printing = f"{counted(len(pages), 'card')}, one to a page; the last page is the back of them all"
        stock = "300 g/m² playing-card board, with rounded corners"
        self._add(names.of_deck(deck.id), section, printing, stock, endings | {len(pages): "-back"})

    def _add_rulebook(self) -> None:
        """Stitched sheets have four pages each. The player aids fill spare pages at the back, if they fit."""
        kit = self.kit
        if not kit.rulebook:
            return
        text = kit.rulebook.run(kit.paper)
        if len(text.pages) <= 2 and not kit.rulebook.long:
            sides = "Two-sided" if len(text.pages) > 1 else "One-sided"
            self._add("rules", _with_bleed(Section("Rules", "", [text])), sides, "150 g/m² matt coated")
            return
        spare, aids = -(1 + len(text.pages)) % 4, kit.parts.get(names.AIDS)
        back = aids.runs if aids and len(aids.pages) <= spare else []
        blanks = [[_notes(kit)]] * (spare - sum(len(run.pages) for run in back))
        inside = _with_bleed(Section("", "", [text, *kit.section("", "", blanks).runs, *back]))
        front = typeset(kit.workshop, [cover_page(kit.boards, kit.paper, PRESS_BLEED)])
        book = Section("Rulebook", "", [front, *inside.runs])
        printing = f"{len(book.pages)} pages with the cover, in reading order; saddle-stitched"
        self._add("rules", book, printing, "115 g/m² matt coated")

    def _add_box(self) -> None:
        size = "{:g} × {:g} × {:g} mm".format(*self.game.printing.box)
        for name, page in zip(("lid", "base"), box_wraps(self.kit.boards, self._contents()), strict=True):
            section = self.kit.section(f"Box {name}", "", [[page]])
            printing = f"One-sided wrap for a box of {size}; dashes mark the folds"
            self._add(f"box-{name}", section, printing, "130 g/m² coated, laminated, on 2 mm greyboard")

    def _contents(self) -> list[str]:
        game, parts = self.game, self.kit.parts
        dice = max(game.die.counts, default=0)
        counts = {
            "map": len(game.world.boards),
            "counter": sum(each.count for each in game.counters.values() if each.kind != "choice"),
            "card": sum(card.count for card in game.cards.values()),
            "player aid": int(names.AIDS in parts),
            "set-up card": len(game.scenarios),
            "rulebook": int(bool(self.kit.rulebook or game.printing.rules_pdf)),
        }
        listed = [counted(count, noun) for noun, count in counts.items() if count]
        return listed + [f"{dice} {'dice' if dice > 1 else 'die'} (d{game.die.faces})"] * bool(dice)

    def _add(
        self,
        stem: str,
        section: Section,
        printing: str,
        stock: str,
        endings: Mapping[int, str] | None = None,
        *,
        cuts: bool = False,
    ) -> None:
        """`endings` name the pages that get a PNG; without them, all do."""
        stem, pages, workshop = Path(stem).name, section.pages, self.kit.workshop
        name, bind = self.kit.bound(f"{self.game.title}: {section.title}", [section])
        spots, pdf = {DIE_LINE: SPOT} if cuts else {}, f"{FOLDER}/{stem}.pdf"
        endings = endings or {index: f"-{index + 1}" * (len(pages) > 1) for index in range(len(pages))}
        pictures = {} if cuts else {f"{FOLDER}/png/{stem}{end}.png": index for index, end in endings.items()}
        if not all(map(fits_a_png, pages)):
            self.warnings.append(f"{section.title} is too large for a PNG at {DPI} dpi; send {pdf}")
            pictures = {}

        def make() -> dict[str, bytes]:
            screen = bind()
            drawn = {
                file: workshop.later(key("png", name, index), partial(png, screen, pages[index], index + 1))
                for file, index in pictures.items()
            }
            inked = key("pdfx", name, self.inks.profile, self.inks.limit)
            made = {pdf: workshop.now(inked, lambda: as_pdfx(screen, self.inks, spots))}
            return made | {file: order.result() for file, order in drawn.items()}

        self._makers.append(make)
        pixels = "{:,} × {:,} pixels".format(*png_size(pages[0]))
        self.items.append(
            Item(
                section.title,
                pdf,
                _size(pages[0]),
                f"{pages[0].bleed:.2g} mm bleed",
                printing,
                stock,
                list(pictures),
                pixels,
            )
        )


def _notes(kit: PrintKit) -> Page:
    """A ruled page."""
    body = kit.paper.body.grown(-8)
    heading = kit.tables._replace(width=body.width).heading("Notes")
    levels = (body.y + heading.height + 8 * row for row in range(1, int(body.height / 8)))
    rules = path(
        "".join(line(body.x, y, body.right, y) for y in levels), **stroke(kit.tables.colours.rule, 0.15)
    )
    layers = {"Notes": moved(heading.drawn(), body.x, body.y) + rules}
    return Page(Drawing(kit.paper.width, kit.paper.height, layers))


def _with_bleed(section: Section) -> Section:
    """For pages with white margins, whose bleed is blank paper."""
    runs = [
        run._replace(pages=[replace(page, trim=page.trimmed, bleed=PRESS_BLEED) for page in run.pages])
        for run in section.runs
    ]
    return replace(section, runs=runs)


def _size(page: Page) -> str:
    millimetres, inches = (
        " × ".join(f"{round(side / unit, digits):g}" for side in page.trimmed[2:])
        for unit, digits in ((1, 1), (INCH, 2))
    )
    return f"{millimetres} mm ({inches} in)"
