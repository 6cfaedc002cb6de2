"""The turn and phase display, and the tidying that each change of phase brings."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from builder.art.pictures import Pictures
from builder.conventions import names
from builder.module import attacks, controls, script
from builder.module.icons import icon
from vassal_io.sequence import join
from vassal_io.write import components as parts
from vassal_io.write.components import component
from vassal_io.write.keys import Key, named
from vassal_io.write.text import INDENT, label
from wargame.game import Game
from wargame.sequence import Moment

TURN = "Turn"
FOLLOWS_TURN = "FollowsTurn"
UNMARK, FOLLOW = named("unmark"), named("follow turn")


def taking_off(mark: str) -> Key:
    return named(f"take off {mark}")


def turn_components(game: Game, pictures: Pictures) -> Iterator[Element]:
    titles = [label(game.sequence.phase(Moment(1, id_)).name) for id_ in names.phase_list(game)]
    phases = component(
        "module.turn.ListTurnLevel", list=join(titles, ","), property="Phase", turnFormat="$value$"
    )
    turns = component(
        "module.turn.CounterTurnLevel", phases, start=1, incr=1, property=TURN, turnFormat="Turn $value$"
    )
    tidy, advance, show = named("new phase"), named("advance"), named("show turn")
    # A heading in bold needs HTML, in which such a name would not stay as it is.
    plain = any(sign in title for title in titles for sign in "<&")
    yield component(
        "module.turn.TurnTracker",
        turns,
        component("module.turn.TurnGlobalHotkey", name="Tidy up", hotkey=tidy, match="", reportFormat=""),
        name="Sequence of play",
        buttonText="",
        icon="",
        hotkey=show,
        nexthotkey=advance,
        turnFormat="$level1$: $level2$",
        reportFormat=f"{INDENT}$newTurn$" if plain else "`<b><u>$newTurn$</u></b>",
        lengthStyle="Maximum",
        tooltip="The turn and phase. Right-click to set them.",
    )
    text, key = controls.NEXT_PHASE
    # Unlike the display's own plus sign, this makes the change and its tidying one step, for one Undo.
    yield parts.action(text, key, fires=[advance], text=text, icon=icon(pictures, "next"), tooltip=text)
    # The display is in a window of its own unless a player docks it, so this button keeps the phase in sight.
    tooltip = "Open the turn display, to go back or to jump"
    yield parts.action("Show the phase", fires=[show], text=f"Turn ${TURN}$: $Phase$", tooltip=tooltip)
    yield parts.action("Stand down", tidy, fires=[attacks.END_ALL])
    yield parts.broadcast("Clear moved marks", tidy, UNMARK, ("Moved", "EQUALS", "true"))
    yield parts.broadcast("Move the turn marker", tidy, FOLLOW, (FOLLOWS_TURN, "EQUALS", "true"))
    for mark in game.sequence.passing_marks:
        titled = zip(names.phase_list(game), titles, strict=True)
        times = (title for id_, title in titled if mark in game.sequence.phase(Moment(1, id_)).unmarks)
        worn = (f"{names.WORN}{mark}_Active", "EQUALS", "true")
        yield parts.broadcast(
            f"Take off {mark}", tidy, taking_off(mark), worn, script.among(script.text("Phase"), times)
        )
