"""The map windows."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from builder.art.boards import Boards
from builder.art.pictures import Pictures
from builder.art.workshop import key
from builder.conventions.layout import BoardLayout, Rect
from builder.conventions.windows import stable_name
from builder.module import controls, pieces
from builder.module.designs import LAYERS
from builder.module.icons import icon
from builder.module.menus import DROPPED
from builder.module.table import Table
from builder.module.zones import board_zones, box_zone, zoned_grid
from vassal_io.sequence import join
from vassal_io.write import commands
from vassal_io.write import components as parts
from vassal_io.write.components import component
from vassal_io.write.text import INDENT, label, literal
from wargame.places import Place

ZOOMS = (0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.3)
MOST_BUTTONS = 1
_OVERVIEW_PIXELS = 420
_COUNTER_ON_SCREEN = 54
"""Pixels across a counter when a window opens."""
_CARD_ON_SCREEN = 170


class CardLook(NamedTuple):
    """A window in which a stack lies side by side."""

    pitch: int
    kind: str


def map_windows(table: Table, pictures: Pictures) -> Iterator[Element]:
    """The first board shares the main window. The others, the trays and the dead piles open from buttons."""
    world = table.game.world
    buttons = []
    for id_, layout in table.windows.layouts.items():
        picture, zones = pictures.board(id_), _zones(pictures.boards, layout)
        board = component("module.map.boardPicker.Board", zones, name=id_, image=picture.name)
        cups = (parts.deck(table.pile(cup), *layout.centre(cup)) for cup in layout.cells if cup.kind == "cup")
        overview = component(
            "module.map.GlobalMap",
            scale=round(min(_OVERVIEW_PIXELS / max(picture.width, picture.height), 0.25), 4),
            color="224,48,30",
            icon=icon(pictures, "overview"),
            tooltip=controls.OVERVIEW.text,
            hotkey=controls.OVERVIEW.key,
        )
        hide = component(
            "module.map.HidePiecesButton",
            showingIcon=icon(pictures, "shown"),
            hiddenIcon=icon(pictures, "hidden"),
            tooltip=controls.HIDE_PIECES.text,
            hotkey=controls.HIDE_PIECES.key,
        )
        camera = component("module.map.ImageSaver", icon=icon(pictures, "camera"), tooltip="Save a picture")
        main = id_ == next(iter(world.boards))
        buttons += [] if main else [label(layout.board.name)]
        title = "" if main else layout.board.name
        yield window(
            pictures, stable_name(id_), title, [board], [overview, hide, camera, *cups], played_on=True
        )
    if len(buttons) > MOST_BUTTONS:
        yield parts.toolbar_menu("Boards", icon(pictures, "board"), "Open another board", buttons)
    for place in table.windows.beside:
        boards = list(_displays(table, pictures, place))
        yield window(pictures, stable_name(place.id), world.title(place), boards, [])
    if table.windows.beside:
        titles = (label(world.title(place)) for place in table.windows.beside)
        yield parts.toolbar_menu("Off map", icon(pictures, "tray"), "Reinforcements and dead piles", titles)


def _zones(boards: Boards, layout: BoardLayout) -> Element:
    name = key("zones", boards.source, layout.board.id)
    return fromstring(boards.workshop.now(name, lambda: tostring(zoned_grid(board_zones(layout)))))


def _displays(table: Table, pictures: Pictures, place: Place) -> Iterator[Element]:
    boards = {table.display_name(place, id_): table.display(place, id_) for id_ in table.game.scenarios}
    for name, display in boards.items():
        picture = pictures.add(f"{place.id}-{name}", display.picture)
        zone = box_zone(place.id, table.game.world.title(place), Rect(0, 0, *picture[1:]))
        yield component("module.map.boardPicker.Board", zoned_grid([zone]), name=name, image=picture.name)


def window(
    pictures: Pictures,
    name: str,
    button: str,
    boards: list[Element],
    more: list[Element],
    *,
    played_on: bool = False,
    cards: CardLook | None = None,
) -> Element:
    default = parts.plain_element("setup", commands.choose_board(name, boards[0].attrib["name"]))
    size = pictures.counter_pixels
    closed = size // 18 if played_on else 1
    spread, piled = ((cards.pitch, 0),) * 2 if cards else ((size // 4, size // 2), (closed, closed))
    return component(
        cards.kind if cards else "module.Map",
        component("module.map.BoardPicker", *boards, default),
        component(
            "module.map.StackMetrics",
            disabled=False,
            exSepX=spread[0],
            exSepY=spread[1],
            unexSepX=piled[0],
            unexSepY=piled[1],
        ),
        *(component(f"module.map.{plain}") for plain in _MOUSE_AND_KEYS),
        component("module.map.HighlightLastMoved", enabled=True, color="224,48,30", thickness=3),
        component("module.map.LayeredPieceCollection", property=pieces.LAYER, layerOrder=join(LAYERS, ",")),
        _zoom(pictures, _CARD_ON_SCREEN / cards.pitch if cards else _COUNTER_ON_SCREEN / size),
        _stack_viewer(),
        component("module.map.Flare", flareKey="keyAlt", circleSize=size, circleColor="224,48,30"),
        *more,
        mapName=name,
        launch=bool(button),
        buttonName=literal(button),
        tooltip=label(button),
        icon=icon(pictures, "board") if played_on else "",
        allowMultiple=False,
        backgroundcolor="88,92,98",
        color="0,120,255",
        thickness=4,
        edgeWidth=0,
        edgeHeight=0,
        markMoved="Always" if played_on else "Never",
        markUnmovedIcon=icon(pictures, "unmoved"),
        markUnmovedTooltip="Clear moved marks and trails",
        moveKey=DROPPED,
        onlyReportChangedLocation=True,
        moveWithinFormat=f"{INDENT}$pieceName$: $previousLocation$ → $location$",
        moveToFormat=f"{INDENT}$pieceName$: $previousLocation$ → $location$",
        createFormat=f"{INDENT}$pieceName$ is placed in $location$.",
        changeFormat="$message$",
    )


_MOUSE_AND_KEYS = (
    *("ForwardToKeyBuffer", "Scroller", "ForwardToChatter", "MenuDisplayer"),
    *("MapCenterer", "StackExpander", "PieceMover", "KeyBufferer"),
)


def _zoom(pictures: Pictures, wanted: float) -> Element:
    start = min(ZOOMS[:-1], key=lambda zoom: abs(zoom - wanted))
    return component(
        "module.map.Zoomer",
        zoomLevels=",".join(map(str, ZOOMS)),
        # The engine counts from the closest level.
        zoomStart=len(ZOOMS) - ZOOMS.index(start),
        inIconName=icon(pictures, "zoom-in"),
        outIconName=icon(pictures, "zoom-out"),
        pickIconName=icon(pictures, "zoom"),
        zoomInKey=controls.ZOOM_IN.key,
        zoomOutKey=controls.ZOOM_OUT.key,
    )


def _stack_viewer() -> Element:
    return component(
        "module.map.CounterDetailViewer",
        version=4,
        delay=500,
        minDisplayPieces=1,
        display="from all layers",
        showgraph=True,
        showtext=True,
        graphicsZoom=1.0,
        zoomlevel=2.0,
        fontSize=12,
        borderWidth=6,
        enableHTML=False,
        centerAll=True,
        centerText=True,
        stretchWidthSummary=True,
        stretchWidthPieces=True,
        showDeck=False,
        fgColor="51,56,63",
        bgColor="243,239,228",
        summaryReportFormat="$LocationName$",
        counterReportFormat="$PieceName$",
        emptyHexReportForma="",
    )
