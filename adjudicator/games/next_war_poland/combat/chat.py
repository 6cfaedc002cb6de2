"""This game's own words in chat: kinds of support, lead units, and an attack's figures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from adjudicator.engine.speech import Mood, Remark, Vocabulary

MODELS = {
    "mi-24": r"mi ?24s?|hinds?|crocodiles?",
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
FLAK_FIRST = rf"{FLAK_COMES}(?: rolls?)?,? (?:first|then)|first (?:\w+ ){{0,2}}{FLAK_COMES}"
PART_OF_AREA = r"stack\w*|only|alone|just|separate\w*|own|apart|split\w*"
"""Words by which only some of a Land Area's units may be meant to defend."""
WHOLE_STACK = (
    r"(?:every(?:thing|one|body)|(?:whole|entire) stack|all (?:the )?units)(?!.* (?:but|except|else)\b)"
)
HELPING = r"support\w*|fir(?:es|ing)|overhead|help(?:s|ing)|chips? in"
ADDING = r"too|also|as well|plus|add\w*|with|sends?|shoots?|shifts?|points?|pts?|^and|in$"
"""In a sentence that names nothing known, it may add support that goes by some other word."""
TROOPS = (
    r"tanks?|armou?r|infantry|paras?|guards|marines|airborne|recon|rifles|cav\w*|mech\w*|poles|brits|yanks|danes|swedes"
    r"|\w+(?:an|ish)s?|(?:brigade|regiment|battalion|division|stack|unit|other)s?|rest|lot|odds|advance|river|roll"
)
STANDING_ORDER = r"each|every|any|all|always|whenever|wherever|both attacks"
LATER_ATTACK = r"^(?:and |but )?(?:after (?:that|this)|afterwards|next(?! to)|secondly)"
TELLING = (
    r"^(?!.*\b(?:should|would|could|wish|if|next))"
    r".*\b(?:(?:that|this|it) (?:1 )?(?:was|had|is with|include[sd])|thats with|forgot|including)"
)
"""Of an attack that has just been rolled."""
FLOWN_THERE = r"chopper\w*|heli(?:copter|lift)\w*|helos?|airmobile|airlift\w*|fl(?:y|ies|ying|own)"
MARCHED_THERE = r"(?<!not )(?:on foot|walk(?:s|ing)|overland|by road)"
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
        "helicopter": r"(?:helicopter|hel[io]|chopper|copter|gunship|whirlybird|rotor)s?|aviation",
        "artillery": r"art(?:y|illery)|guns?|rockets?|howitzers?|mlrs|batter(?:y|ies)|tubes"
        r"|cannons?|barrage|shell(?:s|ing)|bombardment|smerch\w*|uragans?|grads?|mstas?|himars|katyushas?"
        r"|gunners|launchers?|salvo\w*|spgs?|mrls?|bm ?\d\ds?|2s\d+s?|fire missions?",
        "hq": r"hqs?|headquarters",
        "air": rf"(?!air (?:def|super|supr|transport|assault|cover|lift|cav|field|base))(?:{AIR_POINTS})"
        r"|planes?|jets?|aircraft|airpower|airstrikes?|fighters|bombers|sorties?|flyboys"
        r"|frogfoots?|frogfeet|fullbacks?|warthogs?|su ?(?:25|34)s?|f ?(?:16|35)s?|sukhois?|migs?|fast movers",
        ANY: rf"{HELPING}"
        r"|same (?:again|as)|as before|ditto|the works|kitchen sink|all i (?:have|ve got)|the usual",
        LEAD: r"(?:leads?|leading|led)(?! (?:the |my )?(?:way|advance|pursuit|retreat)| to\b)",
    },
    sides={
        "allied": r"allied|nato|polish|us|american|british|french|german|dutch|italian",
        "non-allied": r"nonallied|russian|belarusian",
    },
    other_business=r"mov\w+|rebas\w+|shoot\w*|shot|flak|adf",
    rewordings=(
        (r"\bnon.allied\b", "nonallied"),
        (r"\bevery(?:thing|one|body) (?:next to|adjacent to|around)\b", "all attack"),
        (r"\b(with|plus|using|throw\w*(?: in)?) everything\b(?! (?:in|from) \w)", r"\1 the works"),
        (r"\beverything i(?: have|ve got| can)\b", "the works"),
        (r"\b(?:dont|not) forget\w*", "with"),
        (r"\b([1-6]) ?(?:aps?|a/p)\b", r"\1 air"),
        (r"(\d(?:st|nd|rd|th))s\b", r"\1"),
        (
            r"\b(both|2)(?: of)?(?: the| my)? (?:\d+(?:st|nd|rd|th) )?(?:g\w+ )?(?:army|corps|div\w*) (?=art|guns)",
            r"\1 ",
        ),
        (
            r"(\d(?:st|nd|rd|th)) (?:(?:is|are|will) )?(?:shoot(?:s|ing)?|fire)\b(?! (?:at|down) )",
            r"\1 fires",
        ),
        (r"-/(?=[1-4])", "0/"),
        (r"(?<=[1-4])/-", "/0"),
        (r"\b(?:unsupported|unaided|bare.?handed)\b|\bnothing (?:from me|added)\b", "no support"),
        (
            r"\b(?:nothing|nobody|no 1|none) (?:in support|support\w*|help\w*|behind (?:them|it|him))\b",
            "no support",
        ),
        (r"(?<![\w)])\+([1-6]) (air|cas|ap)\b", r"\1 \2"),
        (rf"\b({AIR_POINTS})(?::| x| ×)? ?([0-6])(?=$|[,;.] |[.!]$| and )", r"\2 \1"),
        (r"(\b(?:air|cas|aps?)\b[^.;!?]*?(?:,| and) [1-4])( (?:on|at|for|in|to) )", r"\1 air\2"),
    ),
)


def adds_something_unknown(remark: Remark) -> bool:
    """`The god of war too`, or one such thing in a list: `with the rockets and the whirlies`."""
    if not (remark.mentions or remark.speaks_of_attack):
        return remark.has(ADDING)
    known = {word for mention in remark.mentions for word in mention.words.split()}
    listed = re.split(r"\b(?:with|plus|using)\b", remark.text, maxsplit=1)[1:]
    items = (item.strip() for each in listed for item in re.split(r"\b(?:with|plus|and)\b", each))
    things = filter(None, (re.fullmatch(r"(?:the|my|some|\d) ([a-z]+)(?: too)?", item) for item in items))
    return any(each[1] not in known and not re.fullmatch(TROOPS, each[1]) for each in things)


class Figures(NamedTuple):
    """Of an attack, as its player has worked them out. Each is empty if it is not given."""

    column: str = ""
    modifier: str = ""
    attacker: str = ""
    defender: str = ""
    """The steps that each loses."""
    retreat: str = ""

    def with_result(self, code: str) -> "Figures":
        """From a cell such as `-/1R`."""
        own, _, other = code.upper().removesuffix("R").replace("-", "0").partition("/")
        return self._replace(attacker=own, defender=other, retreat=str(code.upper().endswith("R")))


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


def with_result_in(figures: Figures, remarks: Sequence[Remark]) -> Figures:
    """As much of a result as is called out after the roll: `1/1R`, `a step each`, `you owe two`, `no retreat`."""
    line = " . ".join(each.text for each in remarks if each.mood is not Mood.ASKED)
    if code := re.search(r"(?<!the )\b[0-4]/[0-4]r?\b(?! g(?:uar)?ds)", line):
        return figures.with_result(code[0])
    line = re.sub(r"\ba step\b|(?<!\d )\bstep\b", "1 step", line)

    def steps(*patterns: str) -> str:
        found = (re.search(rf"\b(?:{each})\b".replace("#", "([1-4])(?: steps?)?"), line) for each in patterns)
        return next((match[1] for match in found if match), "")

    each = "# (?:each|apiece|all round)"
    own = steps(each, "# (?:for|from|off) me", "i (?:lose|owe|take) #")
    other = steps(each, "# (?:and a retreat )?(?:for|from|off) your?", "you (?:lose|owe|take) #")
    retreat = re.search(r"\b(no )?(?:retreat|back|withdraw|run)", line)
    # Who calls out both sides' losses would call out a retreat too.
    called = str(not retreat[1]) if retreat else str(False) if own and other else ""
    return figures._replace(attacker=own, defender=other, retreat=called)
