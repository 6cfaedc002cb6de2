"""Silhouettes of aircraft and ships, and the pictures on markers."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_SYMBOL = re.compile(r'<symbol id="([^"]+)" viewBox="0 0 (\d+) (\d+)">(.*?)</symbol>', re.DOTALL)


class Box(NamedTuple):
    """A rectangle by its centre, in hundredths of a counter."""

    x: float
    y: float
    width: float
    height: float


@cache
def pictograms() -> dict[str, tuple[int, int, str]]:
    source = files(__package__).joinpath("pictograms.svg").read_text(encoding="utf-8")
    return {
        name: (int(width), int(height), re.sub(r"\s*\n\s*", "", markup))
        for name, width, height, markup in _SYMBOL.findall(source)
    }


def pictogram(name: str, box: Box, ink: str, behind: str) -> str:
    """As large as the box allows."""
    width, height, markup = pictograms()[name]
    scale = min(box.width / width, box.height / height)
    left, top = box.x - width * scale / 2, box.y - height * scale / 2
    markup = markup.replace('"#fff"', f'"{behind}"').replace("currentColor", ink)
    return (
        f'<g transform="matrix({scale:.3f} 0 0 {scale:.3f} {left:.2f} {top:.2f})" fill="{ink}" '
        f'stroke-linecap="round" stroke-linejoin="round">{markup}</g>'
    )
