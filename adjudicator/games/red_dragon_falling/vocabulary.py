"""This game's own words in chat, and the prices and air corps that a remark gives."""

from adjudicator.engine.speech import YOURS, Mention, Remark, Vocabulary

VOCABULARY = Vocabulary(
    kinds={
        "group-army": r"army|armies|ga|group",
        "missile": r"missiles?|rockets?|msls?|ssms?",
        "parachute": r"paras?|parachut\w+|paratroop\w*|airborne",
        "air-defense": r"air def\w*|flak|sams",
        "seaborne": r"marines?|amphib\w*|aad",
        "taiwanese": r"taiwanese",
        "air": r"air|planes?|jets?|aircraft|bombers?|fighters?|interceptors?|sorties?|airforce",
    },
    other_business=r"recycl\w+|reclaim\w*",
    rewordings=(
        (r"\+", " plus "),
        (r"/|\bby air\b(?! corps)", " "),
        (r"\b(?:3 )?gorges(?: dam)?\b|\b(?:dam|tgd)\b", "dam 1913"),
    ),
)
BRIBERY = r"subver\w*|defect\w*|brib\w*|suborn\w*"
APPEALING = r"taiwan|taipei|taipeh|formosa|appeal\w*"
AIR_OR_FLYING = rf"{VOCABULARY.kinds['air']}|fly\w*"
DEFENDING = r"defend\w*|intercept\w*|scrambl\w+|fl(?:y|ies)|go(?:es)? up|from me"
BARE_FIGURE = r"^(?:(?:yes|ok|just|only|the|ill|i|send|use|fly) )*#(?: of them| from me| please| then)?$"
STANDING = r"defen\w+|(?:this|the) turn|assume|always|never|whatever|any\w+|unless|until|if you\w*|from now"
LIKEWISE = r"same (?:here|goes|for)|likewise|ditto|nor (?:me|will i)|me neither"
REPORTED_REFUSAL = (
    r"you (?:\w+ )?(?:said|told|wrote)(?: \w+){0,5} (?:no|none|not|wont|werent|wouldnt)"
    r"|(?:no (?:air|planes)|none) from (?:you|either)|(?:neither of us|you dont|youre not) fl\w+"
)
OPEN_ENDED = (
    r"along|help\w*|support\w*|too|also|as well|join\w*|chip\w*|add\w*|again|same|this time|lead\w*|spearhead\w*"
    r"|all|both|armies|every\w+|friends|others?|rest|co|etc|neighbou?rs?|stack|lot"
    r"|(?:and|plus|with) (?:the|my|its|his|their|some|an?|those|that)"
    rf"(?! \d| (?:{'|'.join(VOCABULARY.kinds.values())})\b)"
)
"""Words which show that the units that are named may not be all."""
BOOKKEEPING = r"owe\w*|forg[eo]t\w*|paid|down|left|leaves|have|got|cities|chits?|both|per|each"


def prices(remark: Remark, of_a_roll: int) -> list[int]:
    """The MHP that it says are spent, or that the rolls which it speaks of would cost."""
    if remark.has(BOOKKEEPING):
        return []
    spent = remark.numbers(
        r"#(?: more)? ?(?:mhps?|points?|pts?)(?! a )|(?:spend|spending|pay|paying) #|for #(?= worth|$)"
    )
    rolls = remark.numbers(r"#(?: more)? (?:rolls?|tries|try|dice|attempts?|shots?|goes)")
    return [*spent, *(of_a_roll * number for number in rolls)]


def buys_rolls(remark: Remark) -> bool:
    """Whether it names more than the price of a move."""
    return max(prices(remark, 2), default=0) > 1


def own_air(remark: Remark) -> Mention | None:
    """Its first word of the speaker's air corps. The `amount` is 0 if he keeps them back."""
    corps = [each for each in remark.mentions if each.kind == "air" and each.whose != YOURS]
    if not corps:
        return None
    if corps[0].is_refused:
        return corps[0]._replace(amount=0)
    # `the 6th and 7th air` are two.
    numbered = (m for m in remark.mentions if m.by_number and any(c.startswith("air-") for c in m.counters))
    count = sum(each.kind in ("", "air") and not each.is_refused for each in numbered)
    return corps[0]._replace(amount=count) if corps[0].by_number else corps[0]


def refuses_air(remark: Remark) -> bool:
    corps = own_air(remark)
    return bool(corps and corps.amount == 0) or remark.has(r"(?:never|not|wont|dont) (?:\w+ )?fly\w*")
