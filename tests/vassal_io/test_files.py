import io
import lzma
import struct
import zipfile
import zlib

import pytest
from PIL import Image
from support import made_modules as made
from support.made_logs import PASSWORDS, Table

from vassal_io import limits
from vassal_io.archive import zip_bytes
from vassal_io.errors import FormatError
from vassal_io.images import image_size
from vassal_io.log import parse_log, read_log
from vassal_io.module import Module
from vassal_io.palette import Palette
from vassal_io.replay import replay
from vassal_io.savedgame import saved_game_bytes
from vassal_io.write import traits

TEXT = Table({"Łódź": "0101"}).move("Łódź", "0102").mask("Łódź").text().encode()
HEX = b"!VCSK21" + bytes(byte ^ 0x21 for byte in TEXT).hex().encode()
VOBS = b"VOBS\x21" + bytes(byte ^ 0x21 for byte in TEXT)
OPEN = b"begin_save\x1bend_save\x1b"


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "data", [TEXT, HEX, HEX + b"\r\n", VOBS, lzma.compress(TEXT), lzma.compress(VOBS)], ids=range(6)
)
def test_every_wrapping_is_read(data, zipped):
    log = parse_log(zip_bytes({"savedGame": data}) if zipped else data, "made")
    assert len(log.steps) == 2
    assert [piece.name for piece in replay(log).end.pieces.values()] == ["Łódź"]


def test_the_same_game_is_written_as_the_same_bytes():
    data = saved_game_bytes(TEXT.decode(), {"savedata": "<data/>"})
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert archive.read("savedGame").startswith(b"!VCSK")
    assert {entry.date_time for entry in archive.infolist()} == {(2020, 1, 1, 0, 0, 0)}
    assert len(parse_log(data, "made").steps) == 2


def _declaring(size):
    data = bytearray(zip_bytes({"savedGame": TEXT}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = size.to_bytes(4, "little")
    return bytes(data)


def _packed_with(method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("savedGame", TEXT)
    return buffer.getvalue()


LAUGHS = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><data><name>&b;</name></data>'
REFUSED = {
    "is empty": b"",
    "starts with '!VOXZ'": b"!VOXZ1234567",
    "starts with '\\\\x1b\\[2J!'": b"\x1b[2J!",
    "is cut off$": HEX[:-1],
    "cut off before the end of its opening": TEXT[: TEXT.index(b"\x1bPLAYER")],
    "step 1 is cut off": TEXT[: TEXT.index(b"/null/hunter")],
    "zip file is cut off": zip_bytes({"savedGame": TEXT})[:-30],
    "does not decode": HEX[:40] + b"zz" + HEX[42:],
    "is a module": made.module_bytes(),
    "no game in it": zip_bytes({"notes.txt": "hello"}),
    "unpacks to 3,814 MB": _declaring(4_000_000_000),
    "damaged or encrypted": _declaring(20),
    "packed in a way": _packed_with(zipfile.ZIP_BZIP2),
    "DOCTYPE or entities": zip_bytes({"savedGame": TEXT, "moduledata": LAUGHS}),
    "XML is nested": zip_bytes({"savedGame": TEXT, "savedata": "<a>" * 1000}),
    "no opening position": b"!VCSK00" + b"00" * 50,
    "command longer than": lzma.compress(OPEN + bytes(20 * limits.MEGABYTE), preset=0),
    "XZ stream is damaged": lzma.compress(TEXT)[:20] + bytes(100),
    "commands in quotes": OPEN + b"'LOG\tCHATa\\\x1bLOG\t-/1'",
    "nested more than": OPEN + b"LOG\tCHATa" + b"\\" * 6000 + b"\x1bLOG\tCHATb",
    "nested too deeply": OPEN + b"+/1/" + b"mark;\t" * 60_000 + b"piece;;;;/null;0;0",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_by_name_and_cause(cause):
    with pytest.raises(FormatError, match=f"^bad.vlog: .*{cause}") as refusal:
        parse_log(REFUSED[cause], "bad.vlog")
    assert "hunter" not in f"{refusal.value} {refusal.value.__cause__}"


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("SAVED_GAME_BYTES", "MB"), ("COMMANDS", "commands"), ("STEPS", "steps"), ("EFFECTS", "times")],
)
def test_each_limit_holds(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(FormatError, match=f"limit of [01] {cause}"):
        replay(parse_log(TEXT, "big.vlog"))


def test_endless_undos_are_refused():
    with pytest.raises(FormatError, match="limit of 5,000 undos"):
        parse_log(OPEN + b"LOG\tUNDO\ttrue\x1b" * 5001, "big.vlog")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(FormatError, match=r"gone\.vlog: no such file"):
        read_log(tmp_path / "gone.vlog")
    with pytest.raises(FormatError, match="is a folder"):
        read_log(tmp_path)


def test_nothing_that_is_read_holds_a_password():
    table = Table({"a": "0101"}).mask("a").move("a", "0102").say(f"mine is {PASSWORDS['Ann']}")
    table.opening += [
        "+/7/restrict;;true\thide;72,130;Hide\\\tcustom;x\\\\\tpiece;;;;b/hunter-3\thunter-4\\\thunter-5\\\\\tMain;1;1",
        "+/8/piece;;;;cut short/null\thunter-2;\\\tMain;1;1",
        "PYREMOVE\thunter-6",
        "UNMASK\thunter-7",
        "PNOTE\thunter-8\ta note",
        "PLAYER\thunter-9\tCarl\tBlue",
    ]
    log = parse_log(table.text().encode(), "made")
    played = replay(log)
    assert played.end.pieces["id-a"].masked and played.end.pieces["7"].invisible
    assert "hunter" not in repr((log, played))


def test_a_side_that_owns_a_mask_is_not_taken_for_a_password():
    text = "begin_save\x1b+/1/obs;;;;I;?;side:\tpiece;;;;a/Allied;\tMain;1;1\x1bend_save\x1bLOG\tCHAT* Allied Movement"
    assert parse_log(text.encode(), "made").steps[0].commands[0].text == "* Allied Movement"


def test_a_save_may_hold_65000_empty_stacks():
    table = Table({"a": "0101"}).move("a", "0102")
    table.opening += [f"+/{index}/stack/Main;40;100" for index in range(65_000)]
    assert replay(parse_log(table.text().encode(), "made")).end.pieces["id-a"].spot == ("Main", 40, 100)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"hello", "not a zip file"),
        (zip_bytes({"savedGame": TEXT}), "is a log or save"),
        (
            zip_bytes({"buildFile": '<!DOCTYPE m [<!ENTITY x SYSTEM "secret.txt">]><m name="&x;"/>'}),
            "DOCTYPE",
        ),
        (zip_bytes({"buildFile.xml": "<m><open></m>"}), "XML is damaged"),
    ],
    ids=range(4),
)
def test_a_bad_module_is_refused(tmp_path, data, cause):
    with pytest.raises(FormatError, match=f"bad.vmod: .*{cause}"):
        Module(tmp_path / "bad.vmod", data)


def _prototype(name, *uses):
    text = made.slot("", traits.markers({name: "yes"}), *map(traits.prototype, uses)).text
    return made.element("PrototypeDefinition", body=text, name=name)


def test_prototypes_may_use_themselves_but_not_multiply_without_end(tmp_path):
    piece = made.slot("a", traits.prototype("p0"))
    looped = made.module_bytes(_prototype("p0", "p1"), _prototype("p1", "p0", "absent"), piece)
    assert {"p0", "p1"} <= Palette(Module(tmp_path, looped)).pieces[0].properties.keys()
    doubling = (_prototype(f"p{level}", f"p{level + 1}", f"p{level + 1}") for level in range(40))
    with pytest.raises(FormatError, match="nested too deeply"):
        Palette(Module(tmp_path, made.module_bytes(*doubling, piece)))


@pytest.mark.parametrize("kind", ["png", "gif", "jpeg", "bmp"])
def test_an_image_is_measured_from_its_first_bytes(kind):
    buffer = io.BytesIO()
    Image.new("RGB", (321, 123)).save(buffer, kind)
    assert image_size(buffer.getvalue()[:700]) == (321, 123)
    assert image_size(buffer.getvalue()[:8]) is None


def test_a_vast_png_with_a_damaged_chunk_of_notes_is_measured():
    header = b"IHDR" + struct.pack(">IIBBBBB", 40000, 30000, 8, 2, 0, 0, 0)
    start = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + zlib.crc32(header).to_bytes(4)
    assert image_size(start + b"\0\0\0\2tEXtab-bad") == (40000, 30000)


def test_an_svg_is_measured_by_its_size_or_its_view_box():
    assert image_size(b'<?xml version="1.0"?><svg stroke-width="9" width="2in" height="50.4"/>') == (192, 50)
    assert image_size(b'<svg width="100%" viewBox="0 0 640 480"/>') == (640, 480)


def test_an_empty_stack_that_a_step_fills_again_carries_its_piece():
    table = Table({"a": "0101"})
    table.opening += ["+/8/stack/null;0;0", "+/9/stack/Main;5;5;@@-1"]
    table.steps += [["D/9/Main;70;80;id-a/Main;5;5"], ["M/9/Main/90/95/null/Main/70/80/null/x"]]
    played = replay(parse_log(table.text().encode(), "made"))
    assert [effect.pieces[0].after.spot for effect in played.effects] == [("Main", 70, 80), ("Main", 90, 95)]


def test_a_module_goes_by_its_own_name_and_not_a_translation():
    data = '<data><name lang="de">Klein</name><name>Mini</name><name lang="es">Chico</name></data>'
    assert parse_log(saved_game_bytes(TEXT.decode(), {"moduledata": data}), "made").metadata.module == "Mini"


def test_a_save_may_end_its_last_line():
    assert parse_log(b"begin_save\x1bend_save\r\n", "edited.sav").opening == ()
