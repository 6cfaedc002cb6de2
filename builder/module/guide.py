"""The module's help pages. The engine's browser knows only HTML 3.2."""

from collections.abc import Iterable
from html import escape

from builder.module import controls
from builder.module.controls import Control
from vassal_io.write.keys import NO_KEY, spell
from wargame.game import Game

KEYS, EMAIL = "Keys", "Playing by email"
_CARDS = (
    (Control("Draw", NO_KEY), "Open your hand from the Cards button and press Draw, or drag from the deck."),
    (controls.PLAY, "Puts the card face up on the card table."),
    (
        controls.DISCARD,
        "Right-click the discards to search them. Reshuffle, on the card table, puts them back in the deck.",
    ),
    (controls.LAY_DOWN, "Puts it on the card table, where only you see it."),
    (controls.TURN_OVER, "Shows it to everyone, or hides it again."),
    (controls.TO_DECK, ""),
    (controls.TO_REMOVED, ""),
)


def pages(game: Game) -> dict[str, str]:
    return {KEYS: _page(KEYS, _keys(game)), EMAIL: _page(EMAIL, _email(game))}


def _page(title: str, body: str) -> str:
    style = "font-family: sans-serif; font-size: 11px; margin: 10px; width: 560px"
    page = f'<html><body style="{style}"><h2>{title}</h2>{body}</body></html>'
    # Whatever the player's own code page is, it can read this.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _table(heading: str, rows: Iterable[tuple[Control, str]]) -> str:
    cells = "".join(
        f"<tr><td valign=top nowrap><b>{spell(key)}</b></td><td valign=top>{escape(text)}</td>"
        f"<td valign=top>{escape(meaning)}</td></tr>"
        for (text, key), meaning in rows
    )
    return f"<h3>{heading}</h3><table cellpadding=2>{cells}</table>" if cells else ""


def _keys(game: Game) -> str:
    own = controls.GameControls(game)
    kinds = {counter.kind for counter in game.counters.values()}
    attack = [
        (controls.ATTACK, "Select the attackers first. They get a yellow frame."),
        (controls.TARGET, "On a defender. Chat gives the odds. Do both again to add attackers."),
        (
            controls.RESOLVE,
            "On any piece in the attack, once support is on the defender's place. Chat gives the result.",
        ),
        (controls.CANCEL, "On any piece in the attack."),
    ]
    if game.rules.combat and game.rules.combat.several_hexes != "no":
        attack.insert(
            2, (controls.TARGET, "On a defender in another hex, with no attacker picked: adds that hex.")
        )
    if game.rules.combat and game.rules.combat.bombardment and game.rules.combat.bombardment.defends:
        attack.insert(
            -2, (controls.ATTACK, "On the defender's guns, and then target the defender: they support him.")
        )
    pieces = [
        (controls.FLIP, ""),
        (controls.ELIMINATE, "Sends the unit to its dead pile."),
        (controls.REMOVE, "For markers, and for spares from the palette."),
        (controls.MOVED, "Moved marks and trails also clear with each phase."),
        *((control, "Shows the marker on the piece, or takes it off.") for control in own.marks.values()),
    ]
    if kinds & {"chit", "choice"}:
        pieces.append((controls.TURN_OVER, "Reveals a chit or a secret choice to everyone."))
    if any(place.kind == "cup" for place in game.world.places.values()):
        pieces.append((controls.RETURN._replace(text="Return to its cup"), "To draw, drag from the cup."))
        pieces.append(
            (controls.SET_UP._replace(text="Send to its set-up place"), "For a unit drawn from a cup.")
        )
    if any(track.role != "turn" for track in game.world.tracks.values()):
        pieces += [(control, "For a marker on its track.") for control in (controls.RAISE, controls.LOWER)]
    dice = [(controls.dice_button(game, count), "") for count in game.die.counts]
    views = (controls.ZOOM_IN, controls.ZOOM_OUT, controls.OVERVIEW, controls.HIDE_PIECES)
    windows = [(control, "") for control in (controls.CHARTS, controls.PALETTE, controls.INVENTORY, *views)]
    actions = [
        (own.actions[id_], f"{a.text} [{a.rule}]" if a.rule else a.text) for id_, a in game.actions.items()
    ]
    chores = [(Control(chore.name, NO_KEY), chore.text) for chore in game.chores.values()]
    return (
        "<p>Right-click a piece for its menu. On a Mac, Ctrl is Cmd.</p>"
        + _table("An attack", attack)
        + "<p>You may declare several attacks, and then roll for them one at a time. To attack an empty "
        f"place, pick the attackers and drop the crosshairs on it from {controls.PALETTE.text}.</p>"
        + _table("Pieces", pieces)
        + _table("Cards", _CARDS if game.cards else ())
        + _table("This game's actions", actions)
        + _table("Chores, on the toolbar", chores)
        + _table("The toolbar", [(controls.NEXT_PHASE, ""), *dice, *windows])
    )


def _email(game: Game) -> str:
    return f"""
<ol>
<li>To start, choose a scenario from the File menu, and take a side.</li>
<li>To answer, open your opponent's log with <b>File, Load Game or Log</b>, and press <b>Step</b>
(Page Down) to its end.</li>
<li>Only then choose <b>File, Begin Logfile</b>. Number the logs: 01, 02, 03.</li>
<li>Play. Press <b>{controls.NEXT_PHASE.text}</b> as each phase begins. Drag a unit straight to where it
ends, or in stages to show its route. Undo is fine, but not after a roll or a draw.</li>
<li>Stop when your opponent must choose, even in the middle of a combat, and say so in chat.</li>
<li>Choose <b>File, End Logfile</b>, and send the file.</li>
</ol>
<h3>The referee</h3>
<p>Open <b>referee.html</b>, which comes with this module, in a web browser, and drop your logs on it. It checks
them against the rules of {escape(game.title)}, and they never leave your computer. Before you send a turn, drop
a save on it to see moves, supply and odds. In a terminal: <code>hexjudge check 01.vlog 02.vlog</code></p>
<h3>Taking something back</h3>
<p>If you both agree, press <b>{controls.CORRECT}</b>, put the pieces right, and press
<b>{controls.END_CORRECTION}</b>. The referee lists the correction, and finds no fault in it.</p>
<h3>Dice from a server</h3>
<p>Press <b>{controls.OUTSIDE}</b> and type the dice. The next roll, for whatever purpose, uses them.
The referee reports such a roll as unverified.</p>
<h3>Secrets</h3>
<p>Choose from the piece's <b>{controls.CHOOSE}</b> menu, and send the log. Once both have chosen, either
player turns both pieces over. A log holds what is face down, so secrets rest on honour.</p>
"""
