"""The README's commands and the manual's examples are run, and its links lead somewhere."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from support.casebook import faults, game_named, judge

from adjudicator.checking.match import check_names, read_match
from adjudicator.orders.opening import VERBS
from adjudicator.orders.verbs import FORMS
from adjudicator.referee.rulesets import fault_codes

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def test_the_readmes_commands(hexwright, hexjudge, tmp_path):
    commands = [
        shlex.split(line, comments=True) for block in blocks("README.md", "sh") for line in block.splitlines()
    ]
    makefile = (ROOT / "Makefile").read_text("utf-8")
    assert [words[1] for words in commands if words[0] == "make" and f"\n{words[1]}:" in makefile] == [
        "demo",
        "test",
    ]
    # What `make demo` runs, once it has its environment.
    demo = re.findall(r"^\t\$\(BIN\)/(hex.*)", makefile, re.MULTILINE)
    commands += [shlex.split(line.replace("source_data", (ROOT / "source_data").as_posix())) for line in demo]
    programs = {"hexwright": hexwright, "hexjudge": hexjudge}
    for program, *arguments in (words for words in commands if words[0] in programs):
        done = programs[program](*arguments, cwd=tmp_path)
        assert done.returncode == ("eight-faults.vlog" in arguments), done.stderr
    made = (
        "report.html",
        "output/my-game/index.html",
        "output/visegrad/visegrad.vmod",
        "output/visegrad-report.html",
    )
    assert [name for name in made if not (tmp_path / name).is_file()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    outside_code = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", outside_code):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_orders_page_has_every_verb_and_a_legal_example():
    page = (ROOT / "docs" / "orders.md").read_text("utf-8")
    assert [verb for verb in (*VERBS, *FORMS, "log") if f"`{verb}" not in page] == []
    rulings = judge(blocks("docs/orders.md", "text")[0]).rulings
    assert faults(rulings) == []
    assert "result.carried-out" in [ruling.code for ruling in rulings]


def test_the_match_file_example(tmp_path):
    (text,) = blocks("docs/refereeing.md", "toml")
    (tmp_path / "match.toml").write_text(text, "utf-8")
    match, game = read_match(tmp_path / "match.toml"), game_named("visegrad")
    check_names(match, game, fault_codes(game), tmp_path)
    assert match.waivers[0].step == tomllib.loads(text)["waivers"][0]["step"]


def test_the_api_example(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "source_data" / "visegrad" / "samples")
    exec(blocks("docs/architecture.md", "python")[0], {})
    assert capsys.readouterr().out.split()[1] == "replacement.too-many"
