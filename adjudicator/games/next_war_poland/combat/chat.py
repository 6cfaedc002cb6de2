"""The words in which players declare support and lead units in chat."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from adjudicator.rules.chat_words import folded

MODELS = {
    "mi-24": r"mi-? ?24s?|hinds?",
    "mi-28": r"mi-? ?28s?|havocs?",
    "ka-52": r"ka-? ?52s?|alligators?|hokums?",
    "ah-64": r"ah-? ?64s?|apaches?|longbows?",
    "ah-1z": r"ah-? ?1z?s?|cobras?|vipers?",
    "tiger": r"tigers?",
    "a129": r"a-?129s?|mangustas?",
}
"""Each is a part of its counters' ids."""
ANY, LEAD = "any", "lead"
KINDS = {
    "helicopter": "|".join((*MODELS.values(), r"(?:helicopter|hel[io]|chopper|copter|gunship)s?")),
    "artillery": r"art(?:y|illery)|guns?|rockets?|howitzers?|mlrs|batter(?:y|ies)|tubes",
    "hq": r"hqs?|headquarters",
    "air": (
        r"air(?: points?| pts?)?(?! ?(?:def|super|supr|transport|assault|cover|lift|cav|field|base))"
        r"|cas|aps?|planes|jets|frogfoots?"
    ),
    ANY: r"support\w*|everything",
    LEAD: r"leads?|leading|led",
}
WORDS = re.compile("|".join(rf"(?P<{kind}>\b(?:{words})\b)" for kind, words in KINDS.items()))
COUNTS = {"an": 1, "one": 1, "single": 1, "both": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
FILLER = r"of|my|your|our|the|last|points?|rocket|attack|[a-z-]+(?:ian|ied|ish)"
COUNT = rf"(?<![\w:/+-])([1-9]|{'|'.join(COUNTS)})(?: ?x)? (?:(?:{FILLER}) )*$"
DENIED = (
    r"\b(?:no|zero|0|without|nor|neither|out of|not (?:using|adding|giving))"
    r"(?: \w+,? (?:or|nor)| any| more| other)* $"
)
OF_BOTH = r"\b(?:either|neither|both (?:sides|of us)|us both)\b"
NOT_MEANT = r"\b(?:no|not|none|never|w/o|\w+n['’]t|dont|wont|cant|sav(?:e|ing)|keep(?:ing)?|hold(?:ing)?)\b"
HEDGED = (
    r"\b(?:if|unless|or|might|may|maybe|perhaps|can|could|should|next|later|left|leaves?|remain\w*|ha[sdv]e?|got"
    r"|this turn|a turn|total|available"
    r"|was|were|did|used|spent|mov\w+|rebas\w+|by|at your|on your|against|vs|shoot\w*|shot|flak|adf)\b"
)
AMENDED = (
    r"\b(?:actually|instead|make (?:it|that)|more|another|extra|also add|scratch|correction|oops|wait)\b"
)
REWORDED = (
    (r"\ba (?:couple|pair) of\b", "two"),
    (r"\bunsupported\b|\bnothing (?:from me|added)\b", "no support"),
    (r"(?<![\w)])\+([1-6]) (air|cas|ap)\b", r"\1 \2"),
    (r"\b(air(?: points?| pts?)?|cas|aps?)(?::| x| ×)? ?([0-6])(?=$|[,;.] |[.!]$| and )", r"\2 \1"),
    (r"(\b(?:air|cas|aps?)\b[^.;!?]*?(?:,| and) (?:[1-4]|one|two))( (?:on|at|for|in|to) )", r"\1 air\2"),
)
"""Other ways to say the same, and the way that is understood."""
NATIONS = {
    "allied": r"allied|nato|polish|us|american|british|french|german|dutch|italian",
    "non-allied": r"non-allied|russian|belarusian",
}


class Mention(NamedTuple):
    kind: str
    tone: Literal["firm", "loose", "denied"]
    """A firm one says that it is given now, and how much or which."""
    whose: str
    """A side, `yours` or `both`. Empty for the speaker's."""
    amount: int | None
    model: str
    phrase: str
    """The words around it, which may name a unit."""
    span: tuple[int, int]
    """Of that phrase, in the folded line."""


class Figures(NamedTuple):
    """Of an attack, as its player has worked them out. Each is empty if it is not given."""

    column: str = ""
    modifier: str = ""


def reworded(line: str) -> str:
    for pattern, plain in REWORDED:
        line = re.sub(pattern, plain, line)
    return line


def find(text: str, name: str) -> list[int]:
    """Where a folded line has a name."""
    name = folded(name)
    return [found.start() for found in re.finditer(rf"\b{re.escape(name)}\b", text)] if name in text else []


def numbers_in(text: str) -> set[str]:
    """Those that may be units': 275 of `275/4`, and none of `3:1`."""
    return set(re.findall(r"(?<![\w:/+-])\d+(?![\d:])", text))


def figures_in(line: str) -> Figures:
    """`Ends up column 7 at +2`. Of several steps in a sum, none is taken for its total."""
    columns, modifiers = re.findall(r"\bcol(?:umn)? ?(\d+)\b", line), re.findall(r"(?<![\w)])[+-]\d\b", line)
    is_total = re.search(r"\b(?:at|drm|net|total):? [+-]\d\b(?! for)|[+-]\d (?:drm|net|in all)\b", line)
    if re.search(r"\?|\b(?:before|so far|unless|if|plus)\b", line):
        return Figures()
    return Figures(
        columns[0] if len(columns) == 1 else "",
        str(int(modifiers[0])) if is_total and len(modifiers) == 1 else "",
    )


def is_amended(text: str) -> bool:
    return bool(re.search(AMENDED, re.sub(r"\bno more\b", "", text)))


def clauses(line: str) -> list[tuple[int, str]]:
    """Each with where it starts. A question declares nothing, and is left out."""
    found = re.finditer(r"(?:[^.,;:!?]|(?<=\d)[.:](?=\d))+\??", line)
    return [(clause.start(), clause[0]) for clause in found if clause[0][-1] != "?"]


@lru_cache(1024)
def mentions(line: str) -> tuple[Mention, ...]:
    """Those of a folded line."""
    found = [each for start, clause in clauses(line) for each in _in_clause(clause, start)]
    # In `the rockets in support`, the last word adds nothing.
    particular = any(each.kind not in (ANY, LEAD) and each.tone != "denied" for each in found)
    return tuple(each for each in found if each.kind != ANY or each.tone == "denied" or not particular)


def _in_clause(clause: str, offset: int) -> Iterator[Mention]:
    cuts = [
        0,
        *(cut.end() for cut in re.finditer(r"\b(?:and|plus|but|with|just|only) |[+&] ", clause)),
        len(clause),
    ]
    for word in WORDS.finditer(clause):
        kind, before = word.lastgroup or ANY, clause[: word.start()]
        start = max(cut for cut in cuts if cut <= word.start())
        end = min(cut for cut in cuts if cut >= word.end())
        near, model = (
            before[start:],
            next((id_ for id_, words in MODELS.items() if re.fullmatch(words, word[0])), ""),
        )
        if kind == ANY and any(re.fullmatch(KINDS[other], "".join(near.split()[-1:])) for other in KINDS):
            continue  # It is the end of `air support`.
        mention = Mention(
            kind,
            "loose",
            _whose(near),
            _count(near, word[0]),
            model,
            clause[start:end],
            (offset + start, offset + end),
        )
        is_hedged, is_of_both = re.search(HEDGED, clause), re.search(OF_BOTH, clause)
        if re.search(DENIED, before) or (is_of_both and re.match(r" ?neither\b", clause)):
            if not re.search(r"\b(?:if|unless|might|may|maybe|was|were|had)\b", clause):
                whose = (
                    "both"
                    if is_of_both
                    else "yours"
                    if re.search(r"\b(?:your?|def\w+)\b", clause)
                    else mention.whose
                )
                yield mention._replace(tone="denied", whose=whose)
        elif not re.search(NOT_MEANT, near):
            is_exact = (mention.amount or model or kind == LEAD) and not re.search(NOT_MEANT, clause)
            yield mention._replace(tone="firm") if is_exact and not is_hedged else mention


def _whose(near: str) -> str:
    """By the last word before it that tells."""
    for word in reversed(near.replace("'", " ").split()):
        if word in ("i", "my", "we", "our"):
            break
        if word in ("you", "your"):
            return "yours"
        if side := next((side for side, words in NATIONS.items() if re.fullmatch(words, word)), ""):
            return side
    return ""


def _count(near: str, word: str) -> int | None:
    if found := re.search(COUNT, near):
        return COUNTS.get(found[1]) or int(found[1])
    return 1 if word == "air point" else None
