"""A finished face, 100 units square: flat for a sheet, or punched out as a piece of card."""

from dataclasses import dataclass
from functools import cache, cached_property

from builder.art.counters.slots import Lettered
from builder.art.drawing import Drawing
from builder.art.svg import Markup, moved, path, rect, stroke

SIDE = 100
STRIPE = (39.5, 20)
"""The top and height of the stripe across a reduced unit."""


@dataclass(frozen=True)
class Painted:
    background: str
    stripe: str
    content: Markup
    lettering: tuple[Lettered, ...] = ()

    def stripe_across(self, left: float = 0, right: float = 0) -> Markup:
        """The stripe, running so far past each edge."""
        return rect(-left, STRIPE[0], SIDE + left + right, STRIPE[1], self.stripe) if self.stripe else ()

    @cached_property
    def drawing(self) -> Drawing:
        ground = _card(self.background) + self.stripe_across()
        return Drawing(SIDE, SIDE, {"Counter": ground + self.content})


def punched(painted: Painted, side: float) -> Drawing:
    """A face as a piece of card: clipped corners, a lit edge and a shaded one."""
    card = _card(painted.background, 6) + painted.stripe_across() + painted.content
    return Drawing(side, side, {"Counter": moved(card + _edges(side), 0, 0, side / SIDE)})


@cache
def _card(colour: str, corner: int | None = None) -> Markup:
    return rect(0, 0, SIDE, SIDE, colour, rx=corner)


@cache
def _edges(side: float) -> Markup:
    line = max(SIDE / side, 1.1)
    light = path("M2 94V6Q2 2 6 2H94", stroke_opacity=0.4, **stroke("#fff", 2))
    shade = path("M98 6V94Q98 98 94 98H6", stroke_opacity=0.28, **stroke("#000", 2))
    edge = rect(
        line / 2,
        line / 2,
        SIDE - line,
        SIDE - line,
        rx=5.5,
        stroke_opacity=0.75,
        **stroke("#222", line),
    )
    return light + shade + edge
