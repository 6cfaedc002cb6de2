"""The palette of pieces, the prototypes that they share, and the inventory."""

from xml.etree.ElementTree import Element

from builder.module import controls, pieces
from builder.module.designs import Design
from builder.module.icons import icon
from builder.module.pieces import Designer
from vassal_io.write import components as parts
from vassal_io.write import traits
from vassal_io.write.components import component
from vassal_io.write.text import expression, label
from vassal_io.write.traits import Trait
from wargame.counters import Counter
from wargame.game import Game

MARKERS, CARDS = "Markers", "Cards: "
_MOST_IN_A_PANEL = 48
_MOST_TABS = 8


def palette(designer: Designer) -> list[Element]:
    """Markers first, since players take those, and then a page for each nation."""
    game = designer.game
    prototypes: dict[tuple[Trait, ...], str] = {}

    def slot(design: Design, kind: str) -> Element:
        outer = []
        if design.shared:
            outer = [traits.prototype(prototypes.setdefault(design.shared, f"{kind} {len(prototypes) + 1}"))]
        basic = design.own[-1]._replace(state=traits.basic_state(None, 0, 0, design.gpid, {}))
        size = round(designer.size * 1.3)
        return parts.piece_slot(design.name, design.gpid, [*outer, *design.own[:-1], basic], size)

    pages = {MARKERS: [slot(designer.empty_target(), "")]}
    for counter in game.counters.values():
        pages.setdefault(_page(game, counter), []).append(
            slot(designer.design(counter), counter.kind.title())
        )
    for id_, design in designer.cards.designs.items() if designer.cards else ():
        pages.setdefault(CARDS + label(game.decks[game.cards[id_].deck].name), []).append(
            slot(design, "Card")
        )
    nations = {label(nation.name) for nation in game.nations.values()}
    pages = dict(sorted(pages.items(), key=lambda page: page[0] != MARKERS and page[0] not in nations))
    chooser = "widget.TabWidget" if len(pages) <= _MOST_TABS else "widget.BoxWidget"
    text, key = controls.PALETTE
    window = component(
        "module.PieceWindow",
        component(chooser, *(_panel(title, slots) for title, slots in pages.items())),
        name=text,
        text=text,
        hotkey=key,
        icon=icon(designer.pictures, "pieces"),
        tooltip="Markers, and a spare of every counter",
        scale=0.6,
        defaultWidth=540,
    )
    definitions = (parts.prototype_definition(name, shared) for shared, name in prototypes.items())
    return [component("module.PrototypesContainer", *definitions), window]


def _page(game: Game, counter: Counter) -> str:
    if counter.kind in ("chit", "choice"):
        return "Chits and choices"
    if counter.unlimited:
        return MARKERS
    if counter.kind == "marker" or not counter.front.nation:
        return "Other counters"
    return label(game.nations[counter.front.nation].name)


def _panel(title: str, slots: list[Element]) -> Element:
    if len(slots) > _MOST_IN_A_PANEL or title.startswith(CARDS):
        return component("widget.ListWidget", *slots, entryName=title, scale=0.8, divider=150)
    return component("widget.PanelWidget", *slots, entryName=title, fixed=True, nColumns=7, scale=0.6)


def inventory(designer: Designer) -> Element:
    text, key = controls.INVENTORY
    return component(
        "module.Inventory",
        name=text,
        text=text,
        hotkey=key,
        icon=icon(designer.pictures, "units"),
        tooltip="Every unit, by window and nation",
        include=expression(f'({pieces.KIND}=="unit"||{pieces.KIND}=="support")&&DeckName==""'),
        groupBy=f"CurrentMap,{pieces.NATION}",
        nonLeafFormat="$PropertyValue$",
        leafFormat="$PieceName$: $LocationName$",
        sortFormat="$PieceName$",
        sortPieces=True,
        sorting="alpha",
        centerOnPiece=True,
        forwardKeystroke=True,
        showMenu=True,
        drawPieces=True,
        pieceZoom=0.4,
        pieceZoom2=0.6,
        pieceZoom3=0.8,
        launchFunction="functionHide",
    )
