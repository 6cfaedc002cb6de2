"""A designer's picture prints as a viewer shows it, or is refused."""

from base64 import b64encode

import numpy as np
import pytest
from PIL import Image

from builder.art.drawing import Drawing, image
from builder.art.images import read_image
from wargame.errors import InputError

RED, BLUE = (255, 0, 0), (0, 0, 255)
LINKING = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"><image href="{}" width="40" height="20"/></svg>'


@pytest.fixture
def corners(pixels):
    """The printed colours at the top left and top right."""

    def look(file):
        printed = pixels(Drawing(40, 40, {"": image(file, 0, 0, 40, 40)}))
        assert printed[18, 5, 3] == 255
        return printed[18, [5, 35], :3]

    return look


def halves():
    picture = Image.new("RGB", (40, 20), RED)
    picture.paste(BLUE, (20, 0, 40, 20))
    return picture


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(
    ("orientation", "size", "expected"),
    [
        (1, (40, 20), [RED, BLUE]),
        (2, (40, 20), [BLUE, RED]),
        (6, (20, 40), [RED, RED]),
        (8, (20, 40), [BLUE, BLUE]),
    ],
)
def test_a_photograph_is_turned_as_its_camera_says(tmp_path, corners, suffix, orientation, size, expected):
    exif = Image.Exif()
    exif[0x0112] = orientation
    halves().save(
        file := tmp_path / f"photo.{suffix}",
        exif=exif,
        lossless=True,
        **{"quality": 99} if suffix == "jpg" else {},
    )
    assert read_image(file).size == size
    assert np.abs(corners(file) - expected).max() < 45


@pytest.mark.parametrize(
    ("name", "kind", "white"),
    [("a.png", "<u2", 65535), ("a.tif", "<u2", 65535), ("a.tif", ">u2", 65535), ("a.tif", "<f4", 1)],
)
def test_deep_greys_keep_their_tone(tmp_path, corners, name, kind, white):
    levels = np.repeat([[0.2 * white] * 20 + [0.8 * white] * 20], 20, axis=0).astype(kind)
    Image.fromarray(levels).save(tmp_path / name)
    assert corners(tmp_path / name).tolist() == [[51] * 3, [204] * 3]


@pytest.mark.parametrize(
    "link", ["my%20scan.bmp", "MY SCAN.bmp", "file:///C:/Users/ann/my%20scan.bmp", "data"]
)
def test_an_svg_brings_the_pictures_that_it_links(tmp_path, corners, link):
    halves().save(scan := tmp_path / "my scan.bmp")
    link = f"data:image/bmp;base64,{b64encode(scan.read_bytes()).decode()}" if link == "data" else link
    (tmp_path / "art.svg").write_text(LINKING.format(link))
    assert corners(tmp_path / "art.svg").tolist() == [list(RED), list(BLUE)]


@pytest.mark.parametrize(
    "svg",
    [
        '<svg viewBox="0 0 9 9"><path fill="red" d="M0 0h9v9H0z"/><text/></svg>',
        '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st "fill:red">]>'
        '<svg xmlns="&ns;" viewBox="0 0 9 9"><switch><foreignObject requiredExtensions="x"/>'
        '<path style="&st;" d="M0 0h9v9H0z"/></switch></svg>',
    ],
    ids=["no-namespace", "illustrator"],
)
def test_svgs_as_editors_save_them(tmp_path, corners, svg):
    (tmp_path / "art.svg").write_text(svg)
    assert corners(tmp_path / "art.svg").tolist() == [list(RED)] * 2


@pytest.mark.parametrize(
    ("svg", "message"),
    [
        ("<svg><flowRoot><flowPara>6-4</flowPara></flowRoot></svg>", "flowed text"),
        ("<svg><foreignObject/></svg>", "not SVG"),
        ('<svg><use href="other.svg#a"/></svg>', "uses a part of 'other.svg#a'"),
        (LINKING.format("gone.png"), "links the picture 'gone.png', which is not in its folder"),
        (LINKING.format("../private.png"), "not in its folder"),
        (LINKING.format("art.svg"), "link one another"),
        ("<html/>", "no svg element"),
    ],
)
def test_what_would_print_blank_is_refused(tmp_path, svg, message):
    halves().save(tmp_path / "private.png")
    (tmp_path / "game").mkdir()
    (tmp_path / "game/art.svg").write_text(svg)
    with pytest.raises(InputError, match=f"art.svg: .*{message}"):
        read_image(tmp_path / "game/art.svg")
