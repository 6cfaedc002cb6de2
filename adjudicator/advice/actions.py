"""Who is to act, and what may be done."""

from itertools import groupby

from adjudicator.advice.answer import Answer
from adjudicator.checking.face_down import NAMELESS
from adjudicator.engine.actions import Action
from adjudicator.engine.state import State

MOST_A_VERB = 12


def actions(state: State, everything: bool = False) -> Answer:
    order = list(state.book.verbs)
    # Face-down pieces that look alike are one line, and the lines' order tells nothing of them.
    found = {(action.verb, _words(state, action)): action for action in state.actions()}
    listed = sorted(found.items(), key=lambda entry: (order.index(entry[0][0]), entry[0][1]))
    lines = []
    for _, group in groupby(listed, key=lambda entry: entry[0][0]):
        words = [f"  {text}" for (_, text), _ in group]
        cut = not everything and len(words) > MOST_A_VERB + 1
        lines += (
            [*words[:MOST_A_VERB], f"  and {len(words) - MOST_A_VERB} more such (--all lists them)"]
            if cut
            else words
        )
    data = [
        {
            "verb": action.verb,
            "text": text,
            "pieces": [id_ for id_ in action.pieces if id_ in state.position and not _is_secret(state, id_)],
            "place": action.place.id if action.place else None,
        }
        for (_, text), action in listed
    ]
    return Answer(state.prompt, lines, {"to_act": state.to_act, "prompt": state.prompt, "actions": data})


def _is_secret(state: State, id_: str) -> bool:
    return state[id_].untried or (state[id_].hidden and state[id_].counter.kind != "choice")


def _words(state: State, action: Action) -> str:
    words = state.words(action)
    for id_ in action.pieces:
        if id_ in state.position and _is_secret(state, id_):
            words = words.replace(state[id_].counter.name, NAMELESS)
    return words
