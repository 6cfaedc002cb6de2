from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from builder.art import render
from builder.art.collage import Collage, box, lettered
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import rect, stroke


@pytest.mark.parametrize("lines", [["Żelazny Ågård, jg"], ['"#x" \\ <b>', "Псков", "Qy"]])
def test_a_collage_looks_as_the_same_drawing_does(lines):
    style = Type(20, "bold", "#223344")
    boxes = [box(0, 0, 300, 120, "#f3efe4"), box(10, 10, 280, 100, "#ffffff", 6, "#cfc8b6", 1.5)]
    collage = Collage(300, 120, boxes, lettered(style, lines, 16.5, 40.25))
    shapes = rect(0, 0, 300, 120, "#f3efe4") + rect(10, 10, 280, 100, "#fff", rx=6, **stroke("#cfc8b6", 1.5))
    drawing = Drawing(300, 120, {"All": shapes + style.lines(lines, 16.5, 40.25)})
    one, other = (np.asarray(Image.open(BytesIO(png)), int) for png in render.pngs([collage, drawing]))
    assert one[:, :, :3].min() < 80
    assert abs(one - other).max() < 40
