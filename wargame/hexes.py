"""Hex geometry in axial coordinates, free of any numbering or pixels."""

from collections.abc import Iterator
from typing import NamedTuple


class Hex(NamedTuple):
    q: int
    r: int

    def neighbours(self) -> tuple["Hex", ...]:
        """The six adjacent hexes, clockwise."""
        return tuple(Hex(self.q + q, self.r + r) for q, r in DIRECTIONS)

    def distance(self, other: "Hex") -> int:
        q, r = self.q - other.q, self.r - other.r
        return (abs(q) + abs(r) + abs(q + r)) // 2

    def opposite(self, other: "Hex") -> "Hex":
        """The hex that faces `other` across this one."""
        return Hex(2 * self.q - other.q, 2 * self.r - other.r)

    def within(self, radius: int) -> Iterator["Hex"]:
        for q in range(-radius, radius + 1):
            for r in range(max(-radius, -q - radius), min(radius, radius - q) + 1):
                yield Hex(self.q + q, self.r + r)


DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def nearest(q: float, r: float) -> Hex:
    """The hex that holds a point given in fractional axial coordinates."""
    s = -q - r
    whole_q, whole_r, whole_s = round(q), round(r), round(s)
    off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s - s)
    if off_q > off_r and off_q > off_s:
        whole_q = -whole_r - whole_s
    elif off_r > off_s:
        whole_r = -whole_q - whole_s
    return Hex(whole_q, whole_r)
