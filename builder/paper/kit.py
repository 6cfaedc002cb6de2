"""Every file of the print kit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from builder.art.boards import Boards
from builder.art.counters.faces import counter_art
from builder.art.drawing import Drawing
from builder.art.tables import Tables
from builder.art.workshop import Workshop, key
from builder.paper import maps, names
from builder.paper.calibration import calibration
from builder.paper.cover import cover
from builder.paper.diecut import die_line, die_sheets
from builder.paper.dies import chosen_die
from builder.paper.pages import Page, Section, home_paper, typeset
from builder.paper.setups import setup_card, with_faces
from builder.paper.sheets import ADVICE, home_sheets
from builder.preflight import RULES
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Board
from wargame.wording import counted

if TYPE_CHECKING:
    from builder.paper.rulebook.book import Rulebook

BOOK = "print/print-and-play.pdf"
LETTERING = 3.2
PREVIEWS = 4
ONE_SIDED = "One-sided, on card"


@dataclass
class Exhibit:
    """A part of the kit, as the index page shows it."""

    group: str
    title: str
    links: dict[str, str] = field(default_factory=dict)
    """What each file is for, by path."""
    pictures: dict[str, str] = field(default_factory=dict)
    """A caption for each picture, by path."""


class PrintKit:
    """Each method lays some pages out and sets them typesetting; `files` binds them."""

    def __init__(self, game: Game, boards: Boards) -> None:
        self.game, self.boards = game, boards
        self.workshop: Workshop = boards.workshop
        self.art = counter_art(game)
        self.paper = home_paper(game)
        self.tables = Tables(self.paper.body.width, LETTERING).themed(boards.theme.sheet)
        self.exhibits: list[Exhibit] = []
        self.parts: dict[str, Section] = {}
        """What each PDF holds, by its path without the suffix."""
        self._die = chosen_die(game.printing) if game.printing.die else None
        name = game.printing.rules_pdf
        self._rules, self._rules_pages = b"", 0
        if name:
            from builder.paper.binding import read_rules

            self._rules, self._rules_pages = read_rules(game.file(name))
        self._sections: list[Section] = []
        self._makers: dict[str, Callable[[], bytes]] = {}
        self._drawings: dict[str, Drawing] = {}
        self._counters: Section | None = None
        self.rulebook: Rulebook | None = None
        self.warnings: list[str] = []

    def start_counters(self) -> Section:
        """Give another core the counter sheets to typeset while this one draws the map."""
        if self._counters is None:
            sheets = home_sheets(self.art, list(self.game.counters.values()), self.paper, "Counters")
            self._counters = self.section("Counters", ADVICE[self.game.printing.duplex], sheets)
        return self._counters

    def start_rules(self) -> None:
        """The same for rules.md, unless the designer has a PDF of their own."""
        if not self._rules and self.game.folders and self.game.file(RULES).is_file():
            from builder.paper.rulebook.book import start_rulebook

            self.rulebook = start_rulebook(self.boards, self.game.file(RULES), self.paper, self.tables)

    def add_board(self, board: Board) -> None:
        sheet = self.boards.on_paper(board.id)
        stem = names.of_board(self.game, board.id)
        exhibit = self._exhibit("Maps", board.name)
        size = f"{sheet.width:.0f} × {sheet.height:.0f} mm"
        whole = self.section(board.name, "", [[maps.whole(self.game, board, sheet)]])
        self._pdf(exhibit, f"{stem}.pdf", f"One sheet, {size}", [whole])
        pages = maps.tiled(self.game, board, sheet, self.paper, self.tables)
        advice = f"One-sided; {len(pages) - 1} tiles make {size}" if len(pages) > 1 else "One-sided"
        self._sections.append(self.section(board.name, advice, [pages]))
        self._pdf(exhibit, f"{stem}{names.TILES}.pdf", f"For {self.paper.name} paper", self._sections[-1:])
        self._makers[f"{stem}.svg"] = sheet.files["svg"].result
        exhibit.pictures[f"{stem}.svg"] = board.name
        if board.artwork:
            proof = self.section(
                board.name, "", [[maps.whole(self.game, board, self.boards.proof(board.id))]]
            )
            self._pdf(exhibit, f"{stem}{names.PROOF}.pdf", "The terrain data over the artwork", [proof])

    def add_counters(self) -> None:
        counters, duplex = list(self.game.counters.values()), self.game.printing.duplex
        section = self.start_counters()
        if not section.runs:
            return
        total = sum(counter.count for counter in counters if counter.kind != "choice")
        exhibit = self._exhibit("Counters", f"{total:,} counters")
        self._pdf(exhibit, "print/counters.pdf", ADVICE[duplex], [section])
        if duplex != "fold":
            test = self.section(
                "Calibration",
                "Two-sided, before the counters",
                [calibration(self.game, self.paper, self.tables)],
            )
            self._pdf(exhibit, "print/calibration.pdf", "Lines the backs up with the fronts", [test])
            self._sections.append(test)
        self._sections.append(section)
        self._show_sheets(exhibit, "print/counters-", [run.pages for run in section.runs])
        if self._die:
            exhibit = self._exhibit("Counters", f"For the die {self._die.name}")
            section = self.section("Counters", "", die_sheets(self.art, counters, self._die))
            self._pdf(exhibit, "print/counters-die.pdf", "Fronts and backs for the press", [section])
            cuts = die_line(self._die, self.game.printing.counter_size)
            self._pdf(
                exhibit, "print/die-line.pdf", "The cuts alone", [self.section("Die line", "", [[cuts]])]
            )
            self._show(exhibit, "print/die-line.svg", cuts.drawing)

    def add_decks(self) -> None:
        for deck in self.game.decks.values():
            from builder.paper.decks import deck_sheets

            stem, advice = names.of_deck(deck.id), ADVICE[self.game.printing.duplex]
            sheets, exhibit = deck_sheets(self.game, deck, self.paper), self._exhibit("Cards", deck.name)
            self._sections.append(self.section(f"Cards: {deck.name}", advice, sheets))
            self._pdf(exhibit, f"{stem}.pdf", advice, self._sections[-1:])
            self._show_sheets(exhibit, f"{stem}-", sheets)

    def add_errata(self, counters: Sequence[Counter]) -> None:
        section = self.section("Errata", "", home_sheets(self.art, counters, self.paper, "Errata"))
        self._pdf(self._exhibit("Counters", "Errata"), "print/errata.pdf", "", [section])

    def add_aids(self) -> None:
        if pages := self.workshop.drawings(
            key("aids", self.boards.source, repr(self.paper)), self._player_aids
        ):
            self._card("Player aids", "Player aids", names.AIDS, [pages])
        for id_, scenario in self.game.scenarios.items():
            lay_out = partial(setup_card, self.game, scenario, self.paper, self.tables)
            blanks = self.workshop.drawings(key("card", self.boards.set_ups[id_], repr(self.paper)), lay_out)
            # Each page is a run, since an edit to a counter changes only one of them.
            runs = [[with_faces(blank, self.art)] for blank in blanks]
            self._card("Set-up cards", scenario.name, names.of_setup(id_), runs)

    def _player_aids(self) -> list[Drawing]:
        # Its terrain swatches need the map's libraries, which a rebuild can do without.
        from builder.paper.aidcard import player_aids

        return player_aids(self.game, self.paper, self.tables)

    def add_rules(self) -> None:
        """The designer's own PDF, or else their rules.md."""
        if self._rules:
            self._exhibit("Rules", "Rules").links["print/rules.pdf"] = counted(self._rules_pages, "page")
            self._makers["print/rules.pdf"] = lambda: self._rules
        elif self.rulebook:
            self._add_rulebook(self.rulebook)

    def _add_rulebook(self, book: "Rulebook") -> None:
        """Only a long one has a cover, and never within the print-and-play book, which has its own."""
        from builder.paper.rulebook.book import preview

        self.warnings += book.warnings
        exhibit, text = self._exhibit("Rules", "Rules"), book.run(self.paper)
        self._sections.append(Section("Rules", "On paper", [text]))
        runs = [text]
        if book.long:
            from builder.paper.coverart import cover_page

            runs.insert(0, typeset(self.workshop, [cover_page(self.boards, self.paper)]))
        whole = Section("Rules", "", runs)
        self._pdf(exhibit, "print/rules.pdf", counted(len(whole.pages), "page"), [whole])
        for page in range(1, min(len(text.pages), PREVIEWS) + 1):
            picture = self.workshop.later(
                key("preview", book.pdf.name, page), partial(preview, book.pdf, page)
            )
            self._makers[f"print/rules-{page}.png"] = picture.result
            exhibit.pictures[f"print/rules-{page}.png"] = f"Rules, page {page}"

    def add_book(self) -> None:
        entries = [(section.title, section.advice, len(section.pages)) for section in self._sections]
        entries += [("Rules", "On paper", self._rules_pages)] * bool(self._rules)
        board = self.boards.backdrop(next(iter(self.game.world.boards)))
        first = self.section("Contents", "", [[cover(self.art, self.paper, self.tables, board, entries)]])
        _, self._makers[BOOK] = self.bound(self.game.title, [first, *self._sections], self._rules)

    def files(self) -> dict[str, bytes]:
        # These need the interpreter alone, so they are made while the other cores typeset.
        svgs = {
            path: self.workshop.now(key("svg", drawing.digest), partial(_svg, drawing))
            for path, drawing in self._drawings.items()
        }
        # Most of the book's pages are ready long before the last, so it is begun first.
        made = {path: self._makers[path]() for path in sorted(self._makers, key=lambda path: path != BOOK)}
        return {path: made[path] for path in self._makers} | svgs

    def _exhibit(self, group: str, title: str) -> Exhibit:
        self.exhibits.append(Exhibit(group, title))
        return self.exhibits[-1]

    def section(self, title: str, advice: str, runs: Sequence[Sequence[Page]]) -> Section:
        return Section(title, advice, [typeset(self.workshop, pages) for pages in runs])

    def _card(self, group: str, title: str, stem: str, runs: Sequence[Sequence[Drawing]]) -> None:
        exhibit, pages = self._exhibit(group, title), [page for run in runs for page in run]
        name = title if group == title else f"Set-up: {title}"
        self._sections.append(self.section(name, ONE_SIDED, [[Page(page) for page in run] for run in runs]))
        self._pdf(exhibit, f"{stem}.pdf", counted(len(pages), "page"), self._sections[-1:])
        for index, page in enumerate(pages, 1):
            self._show(exhibit, f"{stem}-{index}.svg", page)

    def _pdf(self, exhibit: Exhibit, path: str, purpose: str, sections: Sequence[Section]) -> None:
        exhibit.links[path] = purpose
        self.parts[path.removesuffix(".pdf")] = sections[0]
        _, self._makers[path] = self.bound(f"{self.game.title}: {sections[0].title}", sections)

    def bound(
        self, title: str, sections: Sequence[Section], rules: bytes = b""
    ) -> tuple[str, Callable[[], bytes]]:
        """A PDF's name in the cache, and what makes it."""

        def bind() -> bytes:
            # Its library is slow to load, so that waits until the typesetting is under way.
            from builder.paper import binding

            return binding.bind(title, sections, rules)

        name = _binding_key(title, sections, rules)
        return name, partial(self.workshop.now, name, bind)

    def _show_sheets(self, exhibit: Exhibit, stem: str, sheets: Sequence[Sequence[Page]]) -> None:
        for index, sheet in enumerate(sheets, 1):
            for page, side in zip(sheet, ("-front", "-back") if len(sheet) > 1 else ("",), strict=True):
                self._show(exhibit, f"{stem}{index}{side}.svg", page.drawing)

    def _show(self, exhibit: Exhibit, path: str, drawing: Drawing) -> None:
        exhibit.pictures[path] = drawing.title
        self._drawings[path] = drawing


def _binding_key(title: str, sections: Sequence[Section], rules: bytes) -> str:
    pages = [page for section in sections for page in section.pages]
    shape = [(page.trim, page.bleed, page.under) for page in pages]
    parts = [(section.title, [run.pdf for run in section.runs]) for section in sections]
    return key("bound", repr((title, parts, shape)), rules)


def _svg(drawing: Drawing) -> bytes:
    return drawing.svg(outlines=True, mm_per_unit=1).encode()
