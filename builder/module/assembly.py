"""Putting the module together. Components stand in the order of their buttons on the toolbar."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from xml.etree.ElementTree import Element

from builder.art.pictures import Pictures
from builder.art.workshop import Order, finished, key
from builder.conventions import names
from builder.module import controls, guide, saves
from builder.module.cover import cover
from builder.module.icons import icon
from builder.module.maps import map_windows
from builder.module.palette import inventory, palette
from builder.module.pieces import Designer
from builder.module.shell import Shell, keep_shell, recall_shell, shell_key
from builder.module.toolbar import Toolbar
from builder.module.turns import turn_components
from vassal_io.write import commands
from vassal_io.write import components as parts
from vassal_io.write.components import component
from vassal_io.write.files import game_bytes, module_files
from vassal_io.write.text import label
from wargame.game import Game

_SET_UP_EFFORT = 3
"""Packs in half the usual time. Beside the boards, the extra bytes are little."""


def write_module(game: Game, pictures: Pictures) -> bytes:
    """The `.vmod`. The same game gives the same bytes."""
    return start_module(Designer(game, pictures))()


def start_module(designer: Designer) -> Callable[[], bytes]:
    """The same in two steps: what is returned waits for the pictures."""
    pictures = designer.pictures
    name = shell_key(pictures)
    if kept := recall_shell(pictures, name):
        designer.stencil = kept.stencil
        return lambda: kept.filled(pictures.files())
    assembled = _start_shell(designer)

    def finish() -> bytes:
        images = pictures.files()
        keep_shell(pictures, name, shell := assembled(images))
        return shell.filled(images)

    return finish


def _start_shell(designer: Designer) -> Callable[[Mapping[str, bytes]], Shell]:
    game, pictures = designer.game, designer.pictures
    used_before = pictures.workshop.used()
    identity = saves.identity(game)
    toolbar = Toolbar(game, pictures, designer.attacks)
    stamps = (parts.global_property(name, value) for name, value in saves.stamps(game, "").items())
    properties = (
        *stamps,
        *toolbar.properties(),
        *designer.attacks.properties(),
        *designer.chores.properties(),
    )
    pages = guide.pages(game)
    build = component(
        "GameModule",
        component("module.BasicCommandEncoder"),
        component("module.Documentation", *_help(game, pictures, pages)),
        component("module.Chatter"),
        component("module.KeyNamer"),
        _options(),
        _roster(game, pictures),
        *_scenarios(game),
        component("module.properties.GlobalProperties", *properties),
        *turn_components(game, pictures),
        *toolbar.components(),
        *designer.chores.components(),
        *designer.attacks.components(),
        *palette(designer),
        _charts(pictures, pages),
        inventory(designer),
        component("module.NotesWindow", buttonText="", icon=icon(pictures, "notes"), tooltip="Notes"),
        *map_windows(designer.table, pictures),
        *(designer.cards.table.windows() if designer.cards else ()),
        nextPieceSlotId=names.GPID_LIMIT,
        **identity.attributes,
    )
    files: dict[str, bytes | str] = {_page_file(title): page for title, page in pages.items()}
    packed = dict(_set_ups(designer))
    pictures.send()
    rests_on = [*(pictures.workshop.used() - used_before)]

    def finish(images: Mapping[str, bytes]) -> Shell:
        renamed = _renamed(build, images)
        whole = module_files(identity, build) | files | {name: job.result() for name, job in packed.items()}
        return Shell(whole, renamed, designer.stencil, pictures.digests, rests_on)

    return finish


def _set_ups(designer: Designer) -> Iterator[tuple[str, Order]]:
    """Each scenario's save, by its file's name. A change to a counter's looks alone leaves them as they were."""
    game, workshop = designer.game, designer.pictures.workshop
    identity = saves.identity(game)
    shared = key(*designer.pictures.boards.set_ups.values(), designer.stencil, repr(identity))
    for id_, scenario in game.scenarios.items():
        name = key("set-up", shared, id_)
        if known := workshop.recall(name):
            yield set_up_file(id_), finished(name, known)
        else:
            text = commands.saved_game(saves.opening(designer, id_, saves.set_up(game, id_)))
            pack = partial(game_bytes, identity, text, label(scenario.name), _SET_UP_EFFORT)
            yield set_up_file(id_), workshop.later(name, pack)


def _renamed(build: Element, files: Mapping[str, bytes]) -> dict[str, str]:
    """The engine caches large pictures by name, so a board's or a chart's name must change when it does."""
    renamed = {}
    for element in build.iter():
        for attribute in ("image", "fileName"):
            if (name := element.get(attribute, "")) in files:
                digest = hashlib.sha256(files[name]).hexdigest()[:10]
                renamed[name] = element.attrib[attribute] = f"{name.removesuffix('.png')}-{digest}.png"
    return renamed


def set_up_file(scenario: str) -> str:
    return f"{scenario}.vsav"


def _page_file(title: str) -> str:
    return f"{title.lower().replace(' ', '-')}.html"


def _help(game: Game, pictures: Pictures, pages: dict[str, str]) -> Iterator[Element]:
    about = pictures.add("cover", cover(game)).name
    yield component("module.documentation.AboutScreen", title=f"About {label(game.title)}", fileName=about)
    for title in pages:
        yield component(
            "module.documentation.HelpFile", title=title, fileName=_page_file(title), fileType="archive"
        )


def _options() -> Element:
    return component(
        "module.GlobalOptions",
        autoReport="Always",
        # Only lines that ask for HTML get it, so a piece's name stays text.
        chatterHTMLSupport="Never",
        hotKeysOnClosedWindows="Always",
        # By email, whoever has the log must be able to reveal both secret choices.
        nonOwnerUnmaskable="Always",
        storeLeadingZeroIntegersAsStrings=True,
        playerIdFormat="$PlayerName$",
    )


def _roster(game: Game, pictures: Pictures) -> Element:
    sides = [*(label(side.name) for side in game.sides.values()), controls.SOLITAIRE]
    return component(
        "module.PlayerRoster",
        *(parts.plain_element("entry", side) for side in sides),
        buttonText="",
        buttonIcon=icon(pictures, "side"),
        buttonToolTip="Change sides",
    )


def _scenarios(game: Game) -> Iterator[Element]:
    for id_, scenario in game.scenarios.items():
        name, file = label(scenario.name), set_up_file(id_)
        yield component("module.PredefinedSetup", name=name, file=file, useFile=True, isMenu=False)


def _charts(pictures: Pictures, pages: dict[str, str]) -> Element:
    aids = (
        component("widget.Chart", chartName=label(t), fileName=p.name) for t, p in pictures.aids().items()
    )
    helps = (component("widget.HtmlChart", chartName=title, fileName=_page_file(title)) for title in pages)
    text, hotkey = controls.CHARTS
    return component(
        "module.ChartWindow",
        component("widget.TabWidget", *aids, *helps),
        name=text,
        text=text,
        hotkey=hotkey,
        icon=icon(pictures, "charts"),
        tooltip="Charts and help",
    )
