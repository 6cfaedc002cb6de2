"""The one table of slips: what each departure from tidy, legal play costs a reading.

The cheapest reading wins. A slip is far cheaper than a fault, so a fault is ruled only where no few slips
explain the play. The referee charges the named slips, and rules cite the grades.
"""

from adjudicator.engine.findings import Finding
from adjudicator.rulings import Verdict

FAULT = 30.0
UNEXPLAINED = 5.5
"""On top of its verdict's price, for what fits no verb or no phase. A fault that fits is the likelier one."""
VERDICTS = {Verdict.LEGAL: 0.0, Verdict.NOTE: 1.0, Verdict.UNCHECKED: 6.0, Verdict.ILLEGAL: FAULT}

NEXT_BEST = 0.05
"""Each further meaning of one event, in the order that the rules give them."""
AGAINST_CLUE = 0.3
"""A plain die is taken for a place that the chat does not name, or for the side that did not record the log."""
LEAST_SLIP = 0.3
IN_TROUBLE = 0.1
"""An action that costs less than this is never taken for a slip."""

# For a rule's misgiving or a clue against its guess: how seldom honest play looks like that.
TO_BE_EXPECTED = -5.5
"""Takes nearly all the price off an `unchecked`, for what the logs cannot be expected to show."""
TIE_BREAK = 0.01
EVERYDAY = 0.5
COMMON = 1.0
LESS_COMMON = 2.0
OCCASIONAL = 3.0
UNUSUAL = 5.0
SELDOM = 7.0
RARE = 12.0
"""A guess that costs this much is reported as unchecked."""
VERY_RARE = 20.0
FAR_FETCHED = 26.0
"""Barely likelier than a fault."""
RULED_OUT = 40.0
"""A fault is likelier."""
NEVER = 100.0

# Handling a piece.
NUDGE = 1.0
"""It is put somewhere, or turned over, on its way to where it is meant to be."""
NUDGE_AFTER_ROLL = 12.0
"""On top of that, where it comes straight after a roll and the log is sent so, as a result would be."""
LEFT_IN_MARGIN = 15.0
SWEPT_AFTER_ROLL = 6.0
"""A unit is left off the map and taken for no loss; and on top of that, straight after a roll."""
CHANGE_OF_MIND = 2.0
"""What was done with it is taken back without Undo."""
OTHER_ROUTE = 0.5
"""Its stops are read against the look of them: as a route though one turns back, or as slips though none does."""
PUSHED_ABOUT = 0.5
"""It is handled while a chore for it is still to be done."""

# Order.
TOO_SOON = 2.0
WAITING = 0.01
"""For each event that passes before the thing that was done too soon has its turn."""
FORESEEN = 8.0
"""A result is shown before the roll that gives it."""
TOO_LATE = 3.0
LEFT_FOR_LATER = 1.0
"""For each thing still owed as a phase ends."""
LEFT_UNDONE = 4.0
"""For each thing still owed as the logs end."""

# Dice and declarations.
DICE_REGROUPED = 1.0
"""Plain dice are rolled together for separate things, or singly for one."""
DIE_IGNORED = 12.0
"""A plain die counts for nothing, though it could have been for something."""
DIE_PASSED_OVER = 24.0
DIE_DISOWNED = 8.0
"""The same where the game was waiting for it, and where its roller then says that it was a slip."""
DIE_FOR_LATER = 14.0
"""The game was waiting for it, but it has a use in a later phase. The forgotten button is charged as well."""
UNSEEN = 4.0
"""An action is shown only by what follows it."""
SPOKEN_OF = -2.0
SPOKEN_EARLIER = 3.0
"""The words came before the last roll, so they were likelier meant for that."""
WORDS_SPENT = 18.0
"""On top of that, where they were said of another attack, and nothing else shows it."""
SAID_OTHERWISE = 18.0
"""The only words for it deny it, or are said of the other side. Twice that for both."""
IN_OTHERS_LOG = 20.0
"""It is rolled for in the other player's log, with no word from its own."""
UNHEEDED = 2.5
"""A player has just said that he does something, and is taken not to have done it."""
BELIED = 1.5
"""The chat gives another result or other figures."""
MISCALLED = 10.0
"""On top of that, for a result that is called out straight after the roll."""
UNHINTED = 2.0
"""Nothing near the roll points to the attack: it shows only in a loss that is taken later."""
NAMED = -0.8
"""For a place or an amount that the chat names."""
ELSEWHERE = 14.0
"""The chat names one hex that can be attacked, and the guess is at another."""
LEFT_OUT = 4.5
"""For a unit that the chat names and that could have joined an attack, and for a second."""
LIST_SPLIT = FAULT + 2
"""The chat lists or counts the attackers, and the guess has only some of them."""
OTHER_TOTALS = FAULT
"""The chat gives the very strengths of one attack, and the guess is at another on that hex."""
LOST_IDLY = 2.0
"""For a piece that is always lost by taking part, and is lost at once, though the guess leaves it out."""
LOST_LATER, NOT_LOST = 3.0, 12.0
"""The guess has such a piece that nobody names, and it is lost only after another action, or not at all."""
AGAINST_THE_CLUES = 7.5
"""A guess that the clues count this much against is reported as unchecked."""
MISNAMED = 0.3
"""For each piece that the chat and the guess disagree about."""

# The phase button.
BUTTON_FORGOTTEN = 4.0
PHASE_PASSED = 1.0
WRONG_PHASE_SIGN = 6.0
"""What is done suits another phase better, so a forgotten button is likelier."""
MOVE_OF_LATER_PHASE = 14.0
"""A march is taken for a later phase's: less than a fault, unless the next press belies it."""
IDLE_MOVEMENT = 25.0
"""A side's whole chance to move in a turn goes by unused, and with no press to say so."""
IDLE_TURN = 1.5
"""Times that, if its combat goes by as well."""
FEW_MOVES = (1.0, 0.9, 0.7)
"""How much of that is charged for a movement phase with no, one or two actions in it."""
OTHERS_LOG = 20.0
"""Play passes to the other side with no press, within a log that this side recorded."""
BUTTON_BEHIND = 12.0
"""It is pressed, but to a phase that the reading has already left."""
SET_UP_BEHIND = 40.0
"""The same for the first press of all, which far more often ends the set-up."""
BUTTON_EARLY = 4.0
OWN_BUTTON_EARLY = 45.0
"""One move in a player's own next phase is a fault, unless he owns up. Two show that he pressed too soon."""


def price_of(objection: Finding) -> float:
    if not objection.code:
        return objection.unlikely
    out_of_phase = objection.is_fault and objection.code.endswith("wrong-phase")
    return VERDICTS[objection.verdict] + UNEXPLAINED * out_of_phase + objection.unlikely
