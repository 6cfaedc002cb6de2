"""This game's own words in chat, and the prices and air corps that a remark gives."""

from adjudicator.engine.speech import YOURS, Mention, Remark, Vocabulary

VOCABULARY = Vocabulary(
    kinds={
        "group-army": r"army|armies|ga|group",
        "missile": r"missiles?|rockets?|msls?|ssms?",
        "parachute": r"paras?|parachut\w+|paratroop\w*|airborne",
        "air-defense": r"air def\w*|flak",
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
