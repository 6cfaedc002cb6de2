"""A file that looks meant as a log is read or named."""

import json

import pytest
from support import made_modules as made
from support.made_logs import Table

from adjudicator.history.audit import audit
from adjudicator.history.sequence import read_history
from vassal_io import limits
from vassal_io.archive import zip_bytes
from vassal_io.errors import FormatError


@pytest.fixture
def second(tmp_path):
    """The bytes of a reply to 1.vlog, which lies in the folder."""
    table = Table({"a": "0101"}).move("a", "0102")
    table.write(tmp_path / "1.vlog")
    reply = table.begin("Bob").move("a", "0103").write(tmp_path / "reply")
    data = reply.read_bytes()
    reply.unlink()
    return data


def found(*paths):
    history = read_history(paths)
    rulings = [(ruling.log, ruling.code, ruling.verdict) for ruling in audit(history)]
    return [chapter.name for chapter in history.chapters], rulings


@pytest.mark.parametrize(
    ("packed", "name"),
    [
        (lambda log: {"2.vlog": log}, "2.vlog"),
        (lambda log: {"turn/": b"", "turn/2.vlog": log, "__MACOSX/turn/._2.vlog": b"\0\5"}, "2.vlog"),
        (lambda log: {"..\\turn\\reply.dat": log, "note.txt": "Your move"}, "reply.dat"),
        (lambda log: {"inner.zip": zip_bytes({"2.vlog": log})}, "2.vlog"),
    ],
    ids=range(4),
)
def test_a_log_in_a_zip_is_read(tmp_path, second, packed, name):
    (tmp_path / "mail.zip").write_bytes(zip_bytes(packed(second)))
    assert found(tmp_path) == found(tmp_path / "1.vlog", tmp_path / "mail.zip") == (["1.vlog", name], [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("2.zip", lambda log: zip_bytes({"2.txt": log})[:60]),
        ("2.7z", lambda log: b"7z\xbc\xaf"),
        ("Re turn 2.eml", lambda log: b"From: Bob"),
        ("2.vlog.crdownload", lambda log: b""),
        ("2.vlog.txt", lambda log: b"The attachment was removed."),
        (".2.vlog.icloud", lambda log: b"bplist00"),
        ("2/savedGame", lambda log: b"!VCSK"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, second, name, content):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content(second))
    assert found(tmp_path) == (["1.vlog"], [(name.partition("/")[0], "history.unread", "unchecked")])


def test_a_folder_inside_is_noted_unless_it_is_named_too(tmp_path, second):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "2.vlog").write_bytes(second)
    assert found(tmp_path) == (["1.vlog"], [("new", "history.unread", "note")])
    assert found(tmp_path, tmp_path / "new") == (["1.vlog", "2.vlog"], [])


def test_a_modules_set_ups_and_other_documents_are_no_logs(tmp_path, second):
    module = made.module_bytes(files={"start.vsav": second})
    for name, data in {
        "game.vmod": module,
        "game.zip": module,
        "download.zip": zip_bytes({"game.vmod": module}),
        "losses.xlsx": zip_bytes({"xl/workbook.xml": "<workbook/>"}),
        "._1.vlog": b"\0\5",
        "notes.txt": b"hello",
    }.items():
        (tmp_path / name).write_bytes(data)
    assert found(tmp_path) == (["1.vlog"], [])


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path, second, monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_BYTES", len(second) - 1)
    (tmp_path / "2.zip").write_bytes(zip_bytes({"2.vlog": second}))
    with pytest.raises(FormatError, match=r"2\.zip: may hold a log, but cannot be unzipped .*limit"):
        read_history([tmp_path / "2.zip"])


def test_read_takes_a_zip_of_one_log(hexjudge, tmp_path, second):
    (tmp_path / "one.zip").write_bytes(zip_bytes({"2.vlog": second}))
    (tmp_path / "two.zip").write_bytes(zip_bytes({"2.vlog": second, "3.vlog": second}))
    assert json.loads(hexjudge("read", tmp_path / "one.zip", "--json").stdout)["steps"] == 1
    assert "holds several logs (2.vlog, 3.vlog)" in hexjudge("read", tmp_path / "two.zip").stderr
