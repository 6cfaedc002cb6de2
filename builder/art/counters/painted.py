"""A finished face, 100 units square: flat for a sheet, or punched out as a piece of card."""

from dataclasses import dataclass
from functools import cache, cached_property

from builder.art.counters.slots import Lettered
from builder.art.drawing import Drawing, path, rect, stroke

SIDE = 100
STRIPE = (39.5, 20)
"""The top and height of the stripe across a reduced unit."""


@dataclass(frozen=True)
class Painted:
    background: str
    stripe: str
    content: str
    lettering: tuple[Lettered, ...] = ()

    def stripe_across(self, left: float = 0, right: float = 0) -> str:
        """The stripe, running so far past each edge."""
        return rect(-left, STRIPE[0], SIDE + left + right, STRIPE[1], self.stripe) if self.stripe else ""

    @cached_property
    def drawing(self) -> Drawing:
        ground = rect(0, 0, SIDE, SIDE, self.background) + self.stripe_across()
        return Drawing(SIDE, SIDE, {"Counter": ground + self.content})


def punched(painted: Painted, side: float) -> Drawing:
    """A face as a piece of card: clipped corners, a lit edge and a shaded one."""
    card = rect(0, 0, SIDE, SIDE, painted.background, 'rx="6"') + painted.stripe_across() + painted.content
    whole = Drawing(SIDE, SIDE, {"Counter": card + _edges(side)})
    return Drawing(side, side, {"Counter": whole.placed(0, 0, side / SIDE)})


@cache
def _edges(side: float) -> str:
    line = max(SIDE / side, 1.1)
    light = path("M2 94V6Q2 2 6 2H94", more=f'{stroke("#fff", 2)} stroke-opacity=".4"')
    shade = path("M98 6V94Q98 98 94 98H6", more=f'{stroke("#000", 2)} stroke-opacity=".28"')
    edge = rect(
        line / 2,
        line / 2,
        SIDE - line,
        SIDE - line,
        more=f'rx="5.5" {stroke("#222", line)} stroke-opacity=".75"',
    )
    return light + shade + edge
