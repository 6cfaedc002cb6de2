from builder.art import latin, render
from builder.art.drawing import Drawing
from builder.art.font import WEIGHTS
from builder.art.lettering import Type
from builder.art.svg import joined


def sheet(text):
    styles = [Type(14, weight, italic=italic) for weight in WEIGHTS for italic in (False, True)]
    lines = joined(style.text(text, 2, 20 * row) for row, style in enumerate(styles, 1))
    return Drawing(3000, 210, {"Text": lines})


def test_the_cut_down_font_draws_what_the_whole_one_does():
    printable = "".join(filter(str.isprintable, latin.LETTERS))
    pages = render._Pages()
    pages.add_drawing(sheet(f"AVATAR Tofu office 1/2 {printable}"), 3000, 210, "pt")
    (svg,), files = pages.svgs, pages.files()
    assert latin.serves(svg)
    assert svg.count("<text") == 10
    whole, cut = (render.compile_typst(files, "png", all_latin=each, ppi=72) for each in (False, True))
    assert cut == whole


def test_other_letters_get_the_whole_font():
    assert not latin.serves(sheet("Псков").svg())
