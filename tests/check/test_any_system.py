"""Other systems' consoles, file names and line ends, and a disk that fills."""

import json
import shutil
import subprocess
import sys
import unicodedata
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

import adjudicator
from adjudicator.checking.inputs import read_inputs
from adjudicator.report import page
from wargame.errors import InputError

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"
NAME = "tura Łódź.vlog"
MATCH = f'logs = ["{NAME}"]\n[[waivers]]\nlog = "{NAME}"\nstep = 35\n'
CONSOLES = {
    "cp437": {"PYTHONIOENCODING": "cp437"},
    "ascii": {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
}


@pytest.mark.parametrize("console", CONSOLES)
def test_polish_names_on_a_console_that_cannot_show_them(hexjudge, tmp_path, console):
    folder = tmp_path / "Zażółć gęślą"
    folder.mkdir()
    (folder / NAME).write_bytes((SAMPLES / "eight-faults.vlog").read_bytes())
    (folder / "mecz.toml").write_text(MATCH, "utf-8")
    done = hexjudge(
        "check", folder / "mecz.toml", "--json", "--html", folder / "ś.html", env=CONSOLES[console]
    )
    assert [ruling["log"] for ruling in json.loads(done.stdout)["rulings"] if ruling["forgiven"]] == [NAME]
    assert NAME in (folder / "ś.html").read_text("utf-8")
    question = "--target", "Słupsk", "--with", "pl-20-mech", "--json"
    assert hexjudge("odds", folder / NAME, *question, env=CONSOLES[console]).returncode == 0


def test_a_waiver_finds_a_log_whose_accents_macos_has_split_off(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", NAME)).write_bytes((SAMPLES / "eight-faults.vlog").read_bytes())
    (tmp_path / "match.toml").write_text(MATCH.partition("\n")[2], "utf-8")
    assert [ruling.step for ruling in adjudicator.check([tmp_path / "match.toml"]) if ruling.forgiven] == [35]


def test_orders_in_a_code_page_are_refused_with_one_piece_of_advice(tmp_path):
    (tmp_path / "plan.orders").write_bytes("game visegrad\nsay żółw".encode("cp1250"))
    with pytest.raises(InputError, match=r"line 2: .* Save it as UTF-8\.$"):
        adjudicator.check([tmp_path / "plan.orders"])


def test_the_pages_script_may_run_after_a_checkout_with_windows_line_ends(tmp_path, monkeypatch):
    parts = shutil.copytree(page._PARTS, tmp_path / "parts")
    for part in (each for each in parts.rglob("*") if each.is_file()):
        part.write_bytes(part.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setattr(page, "_PARTS", parts)
    (tmp_path / "plan.orders").write_text("game visegrad\nempty\nnext")
    page.write_report(read_inputs([tmp_path / "plan.orders"]), "", tmp_path / "report.html")
    # Read as a browser reads it, with each CR LF as a LF.
    text = (tmp_path / "report.html").read_text("utf-8")
    script = text.partition("<script>")[2].partition("</script>")[0]
    assert f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" in text


@pytest.mark.parametrize(
    "command",
    [
        ["check", SAMPLES / "clean-turn.vlog", "--html", "old.html"],
        ["record", SAMPLES / "clean-turn.orders", "--out", "old.vlog", "--force"],
        ["samples", "visegrad"],
    ],
    ids=lambda command: command[0],
)
def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, command):
    pytest.importorskip("resource")
    before = {"old.html": b"the last report", "old.vlog": b"the last log"}
    for name, data in before.items():
        (tmp_path / name).write_bytes(data)
    program = (
        "import resource as r, adjudicator.cli as cli; r.setrlimit(r.RLIMIT_FSIZE, (999, 999)); cli.main()"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", program, *map(str, command)], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (2, False)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before
