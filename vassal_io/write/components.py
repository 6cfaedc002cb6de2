"""The stock components of `buildFile.xml` that more than one part of a module needs."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from vassal_io.sequence import join
from vassal_io.write import commands
from vassal_io.write.keys import NO_KEY, Key, key_list
from vassal_io.write.text import expression
from vassal_io.write.traits import Trait, nest

Attribute = str | int | float | bool


def component(name: str, /, *children: Element, body: str = "", **attributes: Attribute) -> Element:
    """`name` is the class, without `VASSAL.build.`."""
    element = Element(f"VASSAL.build.{name}", {key: _spelt(value) for key, value in attributes.items()})
    element.extend(children)
    element.text = body or None
    return element


def plain_element(tag: str, body: str) -> Element:
    element = Element(tag)
    element.text = body
    return element


def _spelt(value: Attribute) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _definition(traits: Sequence[Trait]) -> str:
    return commands.add("null", nest([t.type for t in traits]), nest([t.state for t in traits]))


def piece_slot(name: str, gpid: str, traits: Sequence[Trait], size: int) -> Element:
    body = _definition(traits)
    return component("widget.PieceSlot", body=body, entryName=name, gpid=gpid, width=size, height=size)


def prototype_definition(name: str, traits: Sequence[Trait]) -> Element:
    blank = Trait("piece;;;;", "null;0;0;;0")
    return component("module.PrototypeDefinition", body=_definition([*traits, blank]), name=name)


def global_property(name: str, value: str, *buttons: Element, numeric: bool = False) -> Element:
    limits = {"min": "-9999", "max": "9999"} if numeric else {}
    return component(
        "module.properties.GlobalProperty",
        *buttons,
        name=name,
        initialValue=value,
        isNumeric=numeric,
        **limits,
    )


def property_setter(key: Key, value: str) -> Element:
    """Sets the global property that holds it. The engine logs this only if the value changes."""
    return _property_button(key, join(["P", value], ","))


def property_prompt(key: Key, question: str) -> Element:
    return _property_button(key, join(["R", question], ","))


def property_choice(key: Key, question: str, choices: Iterable[str]) -> Element:
    """A player who closes the question leaves the property as it was."""
    return _property_button(key, join(["E", question, join(choices, ",")], ","))


def _property_button(key: Key, changer: str) -> Element:
    name = "module.properties.ChangePropertyButton"
    return component(name, text="", icon="", hotkey=key, propChanger=changer, reportFormat="")


def action(
    name: str,
    key: Key = NO_KEY,
    *,
    when: str = "",
    report: str = "",
    fires: Iterable[Key] = (),
    **button: str,
) -> Element:
    """Reports and then fires hotkeys, all in one step of the log, if the BeanShell code `when` is true.

    `button` may give it `text`, an `icon` and a `tooltip`; without them it is hidden.
    """
    hotkeys = key_list(fires)
    # A loop that runs once or never is the only condition that an action button has.
    loop = {"doLoop": "true", "loopType": "counted", "loopCount": expression(f"({when})?1:0")} if when else {}
    return component(
        "module.DoActionButton",
        name=name,
        hotkey=key,
        doReport=bool(report),
        reportFormat=report,
        doHotkey=bool(hotkeys),
        hotkeys=hotkeys,
        **{"text": "", "icon": "", "tooltip": ""} | button | loop,
    )


def loop(name: str, key: Key, times: str, index: str, fires: Iterable[Key]) -> Element:
    """Fires hotkeys as often as the code `times` says. The property `index` counts from 0, and is not logged."""
    counting = {"index": "true", "indexProperty": index, "indexStart": "0", "indexStep": "1"}
    button = action(name, key, fires=fires)
    button.attrib |= {"doLoop": "true", "loopType": "counted", "loopCount": expression(times), **counting}
    return button


def broadcast(name: str, key: Key, sends: Key, match: tuple[str, str, str], when: str = "") -> Element:
    """Sends a key to pieces outside decks. `match` is a quick first test: property, comparison, value."""
    prop, comparison, value = match
    target = join(["MODULE", False, "MAP", "", "", "", "", 0, 0, "", True, prop, value, comparison], "|")
    return component(
        "module.GlobalKeyCommand",
        name=name,
        buttonText="",
        icon="",
        buttonHotkey=key,
        hotkey=sends,
        target=target,
        filter=expression(when) if when else "",
        deckCount=0,
        reportSingle=True,
        reportFormat="",
    )


def dice(name: str, key: Key, count: int, faces: int, lowest: int, report: str) -> Element:
    """A hidden dice button. Each roll sets `<name>_result` to the dice, parted by commas."""
    return component(
        "module.DiceButton",
        name=name,
        text="",
        icon="",
        hotkey=key,
        nDice=count,
        nSides=faces,
        plus=lowest - 1,
        reportTotal=False,
        reportFormat=report,
    )


def toolbar_menu(text: str, icon: str, tooltip: str, entries: Iterable[str]) -> Element:
    """Gathers the toolbar's buttons that bear these texts."""
    return component(
        "module.ToolbarMenu", text=text, icon=icon, tooltip=tooltip, menuItems=join(entries, ",")
    )


def deck(pile: commands.Pile, x: int, y: int) -> Element:
    hidden = "Never" if pile.face_up else "Always"
    return component(
        "module.map.DrawPile",
        name=pile.name,
        x=x,
        y=y,
        width=pile.width,
        height=pile.height,
        draw=False,
        faceDown=hidden,
        shuffle=hidden,
        drawFaceUp=pile.draws_face_up,
        allowMultiple=pile.draws_several,
        allowSelect=pile.face_up,
        reversible=False,
    )


def deck_button(text: str, icon: str, deck_name: str, sends: Key, count: int, report: str = "") -> Element:
    """For a map's toolbar: sends a key to the next pieces of a deck on any map. A `count` of -1 is all of them."""
    target = join(["MAP", True, "DECK", "", "", "", "", 0, 0, deck_name, False], "|")
    return component(
        "module.map.MassKeyCommand",
        name=text,
        buttonText=text,
        tooltip=text,
        icon=icon,
        hotkey=sends,
        target=target,
        deckCount=count,
        singleMap=False,
        reportSingle=bool(report),
        reportFormat=report,
    )
