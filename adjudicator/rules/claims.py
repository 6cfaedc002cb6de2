"""What players say of an attack as they roll it: its odds, and its result."""

import re
from collections.abc import Iterator

from adjudicator.engine.rules import Claim
from adjudicator.rules.reckoning import Reckoning
from wargame.rules import Combat

TO = r" ?(?::|-|to|vs?|against) ?"


def claims_about(rules: Combat, reckoning: Reckoning, roll: int) -> Iterator[Claim]:
    attack, defense = int(reckoning.attack), int(reckoning.defense)
    pairs = [(attack, defense), *([(attack // defense, 1)] if attack >= defense > 0 else [])]
    pairs += [
        pair for column in (reckoning.base, reckoning.column) for pair in re.findall(r"(\d+)\D(\d+)", column)
    ]
    yield Claim(rf"\d\d?{TO}\d\d?", "|".join(f"{left}{TO}{right}" for left, right in pairs))
    if codes := result_words(rules):
        result = reckoning.result(roll)
        yield Claim("|".join(codes.values()), codes.get(result, ""), f"{result} at {reckoning.column}")


def result_words(rules: Combat) -> dict[str, str]:
    """A pattern for each result. Its code counts only in capitals, since that may also be a word."""
    return {
        code: "|".join(filter(None, (f"(?-i:{re.escape(code)})", re.escape(result.name))))
        for code, result in rules.results.items()
        if code.isalpha() and code[1:]
    }
