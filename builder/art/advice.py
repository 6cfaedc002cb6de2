"""What to say after "unknown symbol" and the like."""

from collections.abc import Collection

MOST_LISTED = 40


def advice(word: str, known: Collection[str], otherwise: str = "docs/printing.md lists them") -> str:
    """The nearest word, or else all of them if they are few enough."""
    from difflib import get_close_matches

    if near := get_close_matches(word, known, 1, 0.65):
        return f"did you mean {near[0]}?"
    return f"choose from {', '.join(known)}" if 0 < len(known) <= MOST_LISTED else otherwise
