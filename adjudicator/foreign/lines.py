"""Chat lines that declare something, by a pattern such as `attack {target} with {attackers}`."""

import re
from functools import cache

_LONGEST = 300


@cache
def _compiled(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    parts = re.split(r"\{(\w+)\}", pattern.strip())
    literals = (r"\s+".join(map(re.escape, re.split(r"\s+", literal))) for literal in parts[::2])
    return re.compile("(.+?)".join(literals) + r"[.!]?", re.IGNORECASE), parts[1::2]


def fields_of(pattern: str, line: str) -> dict[str, str] | None:
    """What stands in each `{field}`, if the whole line follows the pattern."""
    if not pattern or len(line) > _LONGEST:
        return None
    expression, names = _compiled(pattern)
    found = expression.fullmatch(" ".join(line.split()))
    return dict(zip(names, map(str.strip, found.groups()), strict=True)) if found else None
