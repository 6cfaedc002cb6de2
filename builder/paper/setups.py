"""A set-up and reinforcement card for each scenario, which shows each counter."""

import math
from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from builder.art.charts import rule
from builder.art.colour import WHITE, lighter
from builder.art.counters.faces import CounterArt
from builder.art.counters.painted import SIDE
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import Markup, definitions_in, group, joined, moved, path, rect, stroke, use
from builder.art.tables import QUIET, SLATE, Block, Tables
from builder.art.wording import arrival, in_words
from builder.paper.flow import fitted
from builder.paper.pages import Paper, line
from wargame.counters import Side
from wargame.game import Game
from wargame.scenarios import Placement, Scenario

LARGEST_PICTURE = 16
GAP = 1.2
PAD = 1.5
LINE = 3.0
TAB = 4.4
PALE = 0.17
COPIES = Type(2.5, "bold", WHITE)

Piece = tuple[str, bool]
"""A counter, and whether its back is up."""


class Lot(NamedTuple):
    """Counters that go to one place at one time."""

    when: str
    caption: list[tuple[Type, str]]
    pieces: list[tuple[Piece, int]]
    width: float


def with_faces(card: Drawing, art: CounterArt) -> Drawing:
    """A card with each counter's face in the place that was kept for it."""
    needed = definitions_in(joined(card.layers.values()))
    faces = []
    for name in (name for name, target in needed.items() if target is None):
        side, _, counter = name.partition("-")
        painted = art.paint(art.game.counters[counter], back=side == "back")
        faces.append(group(painted.drawing.layers["Counter"], id=name))
    return replace(card, defs=joined(faces))


def setup_card(game: Game, scenario: Scenario, paper: Paper, tables: Tables) -> list[Drawing]:
    """Its pages without the faces, so that they outlast a change to a counter's values."""
    return fitted(game, lambda each: [_blocks(game, scenario, each)], paper, tables, scenario.name)


def _blocks(game: Game, scenario: Scenario, tables: Tables) -> list[Block]:
    turns = (
        f"Turns {scenario.first_turn} to {scenario.last_turn or game.sequence.turns} {rule(scenario.rule)}"
    )
    area = f" Play area: {in_words(game, scenario.play_area)}." if scenario.play_area else ""
    dagger = " * Reconstructed." * any(placement.reconstructed for placement in scenario.placements)
    blocks = [
        tables.heading(scenario.name, turns, scale=1.5),
        tables.note(scenario.description + area + dagger, 1),
    ]
    by_side: dict[str, list[Placement]] = {side: [] for side in (*game.sides, "")}

    def order(placement: Placement) -> tuple[bool, str, int, str, bool]:
        marker = game.counters[placement.counter].kind == "marker"
        return not placement.at_start, placement.event, placement.turn or 0, placement.waits, marker

    for placement in sorted(scenario.placements, key=order):
        if game.counters[placement.counter].kind != "choice":
            by_side[_owner(game, placement)].append(placement)
    for name, placements in by_side.items():
        if placements:
            blocks += [Block(2), *_Rows(game, tables, game.sides.get(name)).of(placements)]
    return blocks


def _when(game: Game, placement: Placement) -> str:
    waits = placement.waits and game.world.title(game.world.places[placement.waits])
    return " · ".join(filter(None, ("At start" * placement.at_start, *arrival(game, placement), waits)))


def _where(game: Game, placement: Placement) -> tuple[str, str]:
    notes = [game.counters[mark].name if mark in game.counters else mark for mark in placement.marks]
    notes += [placement.note.rstrip(".")] * bool(placement.note)
    where = in_words(game, placement.where) or "Set aside"
    return where + "*" * placement.reconstructed, ". ".join(notes)


def _owner(game: Game, placement: Placement) -> str:
    counter = game.counters[placement.counter]
    # Whoever draws it decides which face is up.
    undecided = counter.back_is == "other-side" and placement.waits
    return "" if undecided else game.side_of(counter.face(placement.back))


class _Rows:
    """One side's lots, in order of arrival: small ones side by side, a large one over several rows."""

    def __init__(self, game: Game, tables: Tables, side: Side | None) -> None:
        self.game, self.tables, self.width = game, tables, tables.width
        self.title, self.shade = side.name if side else "Either side", tables.shade(side)
        self.pale = lighter(self.shade, 1 - PALE / max(tables.tint, PALE))
        self.when, self.where = tables.type(2.8, "bold", spacing=0.1), tables.type(2.7, "semibold")
        self.note = tables.type(2.4, fill=QUIET, italic=True)
        self.size = min(game.printing.counter_size, LARGEST_PICTURE)
        self.pitch = self.size + GAP
        self.across = int((self.width - 2 * PAD + GAP) / self.pitch)

    def of(self, placements: list[Placement]) -> Iterator[Block]:
        lots: defaultdict[tuple[str, str, str], Tally[Piece]] = defaultdict(Tally)
        for each in placements:
            lots[_when(self.game, each), *_where(self.game, each)][each.counter, each.back] += 1
        times = Tally(when for when, _, _ in lots)
        rows: list[list[Lot]] = []
        for (when, where, note), pieces in lots.items():
            lot = self._lot(when.upper(), where, note, list(pieces.items()), times[when])
            # It may fill a gap in an earlier row, but never go back in time.
            open_rows = (row for row in rows if row is rows[-1] or row[-1].when == lot.when)
            if row := next((row for row in open_rows if self._has_room(row, lot)), None):
                row.append(lot)
            else:
                rows.append([lot])
        yield self.tables.heading(self.title, fill=self.shade)
        for before, row in zip([None, *rows], rows, strict=False):
            again = self.tables.heading(self.title, f"{row[0].when} (continued)", self.shade)
            tabbed = not before or any(lot.when != before[-1].when for lot in row)
            yield from (replace(block, under=again) for block in self._row(row, tabbed))

    def _has_room(self, row: list[Lot], lot: Lot) -> bool:
        tab = 0 if row[-1].when == lot.when else self.when.width(lot.when) + 2 * PAD
        return sum(each.width for each in row) + max(lot.width, tab) <= self.width

    def _lot(self, when: str, where: str, note: str, pieces: list[tuple[Piece, int]], fellows: int) -> Lot:
        words = self.where.width(where) + self.note.width(note)
        longest = self.where.narrowest(f"{where} {note}")
        two_lines = words / 1.7 if words > self.size else 0
        width = min(
            self.width - 2 * PAD,
            max(len(pieces) * self.pitch - GAP, longest, two_lines, self.when.width(when) / fellows),
        )
        caption = []
        for style, text in ((self.where, where), (self.note, note)):
            fitted, lines = style.boxed(text, width, math.inf)
            caption += [(fitted, each) for each in lines]
        return Lot(when, caption, pieces, width + 2 * PAD)

    def _row(self, lots: list[Lot], tabbed: bool) -> Iterator[Block]:
        head = TAB * tabbed
        top = head + max(len(lot.caption) for lot in lots) * LINE + 1.7
        for first in range(0, len(lots[0].pieces), self.across):
            last = first + self.across >= len(lots[0].pieces)
            height = top + self.size + (PAD if last else GAP)
            yield Block(height, partial(self._strip, lots, first, head, top, height, last))
            top = head = 0

    def _strip(
        self, lots: list[Lot], first: int, head: float, top: float, height: float, last: bool
    ) -> Markup:
        """One line of counters, from each lot's `first` on."""
        markup, x = self._tabs(lots) if head else (), 0.0
        rules = line(self.width, 0, self.width, height) + line(0, height, self.width, height) * last
        for before, lot in zip([None, *lots], lots, strict=False):
            for index, (style, text) in enumerate(() if first else lot.caption, 1 - len(lot.caption)):
                markup += style.text(text, x + PAD, top - 1.4 + index * LINE)
            for index, (piece, copies) in enumerate(lot.pieces[first : first + self.across]):
                markup += self._picture(piece, copies, x + PAD + index * self.pitch, top)
            rules += line(x, head if before and before.when == lot.when else 0, x, height)
            x += lot.width
        return markup + path(rules, **stroke(self.tables.colours.rule, 0.16))

    def _tabs(self, lots: list[Lot]) -> Markup:
        markup, x = rect(0, 0, self.width, TAB, self.pale), 0.0
        for when, together in groupby(lots, lambda lot: lot.when):
            width = sum(lot.width for lot in together)
            room = self.width - x if when == lots[-1].when else width
            markup += self.when.fitted(when, room - 2 * PAD).text(
                when, x + PAD, (TAB + self.when.cap_height) / 2
            )
            x += width
        return markup

    def _picture(self, piece: Piece, copies: int, x: float, y: float) -> Markup:
        face = use(f"{'back' if piece[1] else 'front'}-{piece[0]}")
        markup = moved(face, x, y, self.size / SIDE)
        markup += rect(x, y, self.size, self.size, **stroke(QUIET, 0.15))
        if copies > 1:
            text, right = f"×{copies}", x + self.size + 1
            width = COPIES.width(text) + 1.4
            markup += rect(right - width, y - 0.9, width, 3, SLATE, rx=1.5, **stroke(WHITE, 0.2))
            markup += COPIES.text(text, right - 0.7, y + 1.45, "end")
        return markup
