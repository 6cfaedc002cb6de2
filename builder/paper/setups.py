"""A set-up and reinforcement card for each scenario, with the counters at their true size."""

import math
from collections import Counter as Tally
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from builder.art.charts import rule
from builder.art.colour import colour, lighter
from builder.art.counters.faces import SIDE, CounterArt
from builder.art.drawing import path, rect, stroke
from builder.art.lettering import Type
from builder.art.tables import HEADINGS, QUIET, RULE, SLATE, Block, Tables
from builder.paper.cards import LETTERING
from builder.paper.flow import flowed
from builder.paper.pages import Page, Paper, line
from builder.paper.wording import in_words
from wargame.game import Game
from wargame.scenarios import Placement, Scenario

LARGEST_PICTURE = 16
GAP = 1.2
PAD = 1.6
CAPTION = Type(2.7, "semibold")
NOTE = Type(2.4, fill=QUIET, italic=True)
LINE = 3.1


class Lot(NamedTuple):
    """Counters that go to one place at one time."""

    caption: list[tuple[Type, str]]
    pieces: list[tuple[tuple[str, bool], int]]
    """Each counter and whether its back is up, with how many copies."""
    width: float


def setup_card(art: CounterArt, scenario: Scenario, paper: Paper) -> list[Page]:
    game = art.game
    card = _Card(art, Tables(paper.body.width, LETTERING))
    turns = (
        f"Turns {scenario.first_turn} to {scenario.last_turn or game.sequence.turns} {rule(scenario.rule)}"
    )
    area = f" Play area: {in_words(game.world, scenario.play_area)}." if scenario.play_area else ""
    blocks = [
        card.tables.heading(scenario.name, turns, scale=1.5),
        card.tables.note(scenario.description + area, 1),
    ]
    sides = [*game.sides, ""]

    def order(placement: Placement) -> tuple[int, bool, bool, str, int]:
        counter = game.counters[placement.counter]
        side = sides.index(game.side_of(counter.face(placement.back)))
        return side, not placement.at_start, bool(placement.event), placement.event, placement.turn or 0

    printed = (each for each in scenario.placements if game.counters[each.counter].kind != "choice")
    for index, of_side in groupby(sorted(printed, key=order), lambda placement: order(placement)[0]):
        side = game.sides.get(sides[index])
        shade = colour(side.colour) if side and side.colour else SLATE
        blocks += [Block(2), card.tables.heading(side.name if side else "Either side", fill=shade)]
        for _, together in groupby(of_side, order):
            placements = list(together)
            pale = lighter(shade, 0.84) if side else HEADINGS
            blocks += [
                card.tables.heading(_when(placements[0]), fill=pale, scale=0.9),
                *card.rows(placements),
            ]
    if any(placement.reconstructed for placement in scenario.placements):
        blocks.append(card.tables.note("† Reconstructed."))
    return flowed(game, [blocks], paper, scenario.name)


def _when(placement: Placement) -> str:
    event = placement.event.replace("-", " ")
    if placement.turn is None:
        return f"On {event}" if event else "At start"
    return f"On {event}: turn {placement.turn}" if event else f"Turn {placement.turn}"


def _where(game: Game, placement: Placement) -> tuple[str, str]:
    world = game.world
    notes = [f"Waits in {world.title(world.places[placement.waits])}"] if placement.waits else []
    notes += [game.counters[mark].name if mark in game.counters else mark for mark in placement.marks]
    notes += [placement.note.rstrip(".")] * bool(placement.note)
    return (in_words(world, placement.where) or "Set aside") + " †" * placement.reconstructed, ". ".join(
        notes
    )


class _Card:
    def __init__(self, art: CounterArt, tables: Tables) -> None:
        self.art, self.tables = art, tables
        self.size = min(art.game.printing.counter_size, LARGEST_PICTURE)
        self.pitch = self.size + GAP
        self.across = int((tables.width - 2 * PAD + GAP) / self.pitch)

    def rows(self, placements: list[Placement]) -> Iterator[Block]:
        """Small lots stand side by side; a large one takes as many rows as it needs."""
        lots: dict[tuple[str, str], Tally[tuple[str, bool]]] = {}
        for placement in placements:
            lots.setdefault(_where(self.art.game, placement), Tally())[placement.counter, placement.back] += 1
        rows: list[list[Lot]] = []
        for (where, note), pieces in lots.items():
            lot = self._lot(where, note, list(pieces.items()))
            fits = (row for row in rows if sum(each.width for each in row) + lot.width <= self.tables.width)
            if row := next(fits, None):
                row.append(lot)
            else:
                rows.append([lot])
        for row in rows:
            yield from self._row(row)

    def _lot(self, where: str, note: str, pieces: list[tuple[tuple[str, bool], int]]) -> Lot:
        room = self.tables.width - 2 * PAD
        words = CAPTION.width(where) + NOTE.width(note)
        longest = max(CAPTION.width(word) for word in f"{where} {note}".split())
        wanted = max(len(pieces) * self.pitch - GAP, longest, words / 1.8 if words > 2 * self.size else 0)
        width = min(room, wanted)
        caption = []
        for style, text in ((CAPTION, where), (NOTE, note)):
            fitted, lines = style.boxed(text, width, math.inf)
            caption += [(fitted, each) for each in lines]
        return Lot(caption, pieces, width + 2 * PAD)

    def _row(self, lots: list[Lot]) -> Iterator[Block]:
        top = max(len(lot.caption) for lot in lots) * LINE + 1.8
        for first in range(0, max(len(lot.pieces) for lot in lots), self.across):
            last = first + self.across >= len(lots[0].pieces)
            height = top + self.size + (PAD if last else GAP)
            markup, rules, x = (
                "",
                line(0, 0, 0, height) + line(self.tables.width, 0, self.tables.width, height),
                0.0,
            )
            for lot in lots:
                for index, (style, text) in enumerate(() if first else lot.caption, 1):
                    markup += style.text(text, x + PAD, index * LINE + 0.3)
                for index, (piece, copies) in enumerate(lot.pieces[first : first + self.across]):
                    markup += self._picture(*piece, copies, x + PAD + index * self.pitch, top)
                rules += line(x, 0, x, height) * bool(x)
                x += lot.width
            rules += line(0, height, self.tables.width, height) * last
            yield Block(height, markup + path(rules, more=stroke(RULE, 0.16)))
            top = 0

    def _picture(self, counter: str, back: bool, copies: int, x: float, y: float) -> str:
        painted = self.art.paint(self.art.game.counters[counter], back)
        markup = painted.drawing.placed(x, y, self.size / SIDE)
        markup += rect(x, y, self.size, self.size, more=stroke(QUIET, 0.15))
        if copies > 1:
            style, text = Type(2.5, "bold", "#fff"), f"×{copies}"
            width = style.width(text) + 1.4
            markup += rect(
                x + self.size + 0.8 - width, y - 0.9, width, 3, SLATE, f'rx="1.5" {stroke("#fff", 0.2)}'
            )
            markup += style.text(text, x + self.size + 0.1, y + 1.45, "end")
        return markup
