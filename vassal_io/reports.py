"""A module's report formats, read backwards: from a line of chat to what stood in each field."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

_LONGEST_REPORT = 1000
_LONGEST_FORMAT = 10_000
_MOST_FIELDS = 40
_FIELD = re.compile(r"\$([^$]+)\$")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_TOKEN = re.compile(rf"{_STRING.pattern}|.", re.DOTALL)
_NUMBERS = re.compile(r"-?\d+(?:, ?-?\d+)*")
# The engine puts one of these before every report.
_MARKS = "* "


@dataclass(frozen=True, slots=True)
class ReportFormat:
    texts: tuple[str, ...]
    """The fixed text before each field, and after the last."""
    fields: tuple[str, ...]
    """Each a property's name or an expression."""
    numeric: tuple[bool, ...]

    def read(self, report: str) -> list[tuple[str, str]] | None:
        """Each field with its value, or None if the report is not in this format."""
        line, first, last = report.lstrip(_MARKS), self.texts[0], self.texts[-1]
        if len(line) > _LONGEST_REPORT or not (line.startswith(first) and line.endswith(last)):
            return None

        @cache
        def values_from(index: int, start: int) -> tuple[str, ...] | None:
            if index == len(self.fields):
                return () if start == len(line) else None
            text = self.texts[index + 1]
            end = line.find(text, start)
            while end >= 0:
                rest = values_from(index + 1, end + len(text))
                if rest is not None and (not self.numeric[index] or _NUMBERS.fullmatch(line, start, end)):
                    return line[start:end], *rest
                end = line.find(text, end + 1)
            return None

        values = values_from(0, len(first))
        return None if values is None else list(zip(self.fields, values, strict=True))


def report_format(text: str, is_numeric: Callable[[str], object]) -> ReportFormat | None:
    """Of `$field$` text or an expression in braces; None if it is empty or huge. Expressions are never run."""
    if not text or len(text) > _LONGEST_FORMAT:
        return None
    text = text.strip() if text.strip().startswith("{") else text
    terms = _terms(text[1:-1]) if text.startswith("{") and text.endswith("}") else [(text, True)]
    texts = [""]
    fields: list[str] = []
    for term, is_text in terms:
        # Splitting leaves text and fields in turn.
        before, *rest = _FIELD.split(term) if is_text else ("", term, "")
        texts[-1] += before
        fields += rest[::2]
        texts += rest[1::2]
    if len(fields) > _MOST_FIELDS:
        return None
    texts[0] = texts[0].lstrip(_MARKS)
    return ReportFormat(tuple(texts), tuple(fields), tuple(bool(is_numeric(field)) for field in fields))


def _terms(expression: str) -> Iterator[tuple[str, bool]]:
    """What an expression joins with plus signs, and whether each is fixed text."""
    terms: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(expression):
        depth += (token == "(") - (token == ")")
        if token == "?" and not depth:
            yield expression.strip(), False
            return
        if token == "+" and not depth:
            terms.append([])
        else:
            terms[-1].append(token)
    joined = ["".join(term).strip() for term in terms]
    # Until the first text, a plus sign adds.
    sum_ = next((index for index, term in enumerate(joined) if '"' in term), len(joined))
    for term in ["+".join(joined[:sum_]), *joined[sum_:]] if sum_ else joined:
        is_text = bool(_STRING.fullmatch(term))
        yield re.sub(r"\\(.)", r"\1", term[1:-1]) if is_text else term, is_text
