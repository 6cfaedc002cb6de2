"""This game's own words in chat: kinds of support, lead units, and an attack's figures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from adjudicator.engine.speech import Remark, Vocabulary

MODELS = {
    "mi-24": r"mi ?24s?|hinds?",
    "mi-28": r"mi ?28s?|havocs?",
    "ka-52": r"ka ?52s?|alligators?|hokums?",
    "ah-64": r"ah ?64s?|apaches?|longbows?",
    "ah-1z": r"ah ?1z?s?|cobras?|vipers?",
    "tiger": r"tigers?",
    "a129": r"a ?129s?|mangustas?",
}
"""Of helicopter. Each is a part of its counters' ids."""
ANY, LEAD = "any", "lead"
AIR_POINTS = r"air(?: points?| pts?)?|cas|aps?"
FLAK_COMES = r"(?<!no )(?<!without )(?:flak|adf|air def\w+)"
WHOLE_STACK = (
    r"(?:every(?:thing|one|body)|(?:whole|entire) stack|all (?:the )?units)(?!.* (?:but|except|else)\b)"
)
FLOWN_THERE = r"chopper\w*|heli(?:copter|lift)\w*|helos?|airmobile|airlift\w*|fl(?:y|ies|ying|own)"
PEOPLES = {
    "poland": "poles",
    "uk": "brits|british",
    "us": "americans?|yanks",
    "usmc": "marines|americans?|yanks",
    "denmark": "danes",
    "sweden": "swedes",
}
"""Where that is not the first word of their units' names, or its plural."""
VOCABULARY = Vocabulary(
    kinds={
        **MODELS,
        "helicopter": r"(?:helicopter|hel[io]|chopper|copter|gunship)s?",
        "artillery": r"art(?:y|illery)|guns?|rockets?|howitzers?|mlrs|batter(?:y|ies)|tubes",
        "hq": r"hqs?|headquarters",
        "air": rf"(?!air (?:def|super|supr|transport|assault|cover|lift|cav|field|base))(?:{AIR_POINTS})"
        r"|planes|jets|frogfoots?",
        ANY: r"support\w*|everything",
        LEAD: r"leads?|leading|led",
    },
    sides={
        "allied": r"allied|nato|polish|us|american|british|french|german|dutch|italian",
        "non-allied": r"nonallied|russian|belarusian",
    },
    other_business=r"mov\w+|rebas\w+|shoot\w*|shot|flak|adf",
    rewordings=(
        (r"\bnon.allied\b", "nonallied"),
        (r"\bunsupported\b|\bnothing (?:from me|added)\b", "no support"),
        (r"(?<![\w)])\+([1-6]) (air|cas|ap)\b", r"\1 \2"),
        (rf"\b({AIR_POINTS})(?::| x| ×)? ?([0-6])(?=$|[,;.] |[.!]$| and )", r"\2 \1"),
        (r"(\b(?:air|cas|aps?)\b[^.;!?]*?(?:,| and) [1-4])( (?:on|at|for|in|to) )", r"\1 air\2"),
    ),
)


class Figures(NamedTuple):
    """Of an attack, as its player has worked them out. Each is empty if it is not given."""

    column: str = ""
    modifier: str = ""


def figures_in(remarks: Sequence[Remark]) -> Figures:
    """`Ends up column 7 at +2`. Of several steps in a sum, none is taken for its total."""
    if any(each.is_tentative or each.has("before|so far|unless|if|plus") for each in remarks):
        return Figures()
    line = " ".join(each.text for each in remarks)
    columns, modifiers = re.findall(r"\bcol(?:umn)? ?(\d+)\b", line), re.findall(r"[+-]\d\b", line)
    is_total = re.search(r"\b(?:at|drm|net|total) [+-]\d\b(?! for)|[+-]\d (?:drm|net|in all)\b", line)
    return Figures(
        columns[0] if len(columns) == 1 else "",
        str(int(modifiers[0])) if is_total and len(modifiers) == 1 else "",
    )
