"""Runs each job beside the one that it is compared with, and prints the table of docs/performance.md.

    python benchmarks/run.py [--runs N] [read check build monster]

`read` and `check` need VASSAL_HOME and the reference files in ../shared. `build` needs pdflatex and the LaTeX
`wargame` package with its tutorial (Debian's texlive-games, texlive-latex-extra and python3-pil).
"""

import argparse
import compileall
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from invented import invent
from measure import Cost, Job, once, program, side_by_side

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROBE = SHARED / "vassal-probe" / "probe"
HEXWRIGHT, HEXJUDGE = program("hexwright"), program("hexjudge")

Row = tuple[str, str, str, str]


def row(job: str, ours: Cost, theirs: Cost, against: str, more: str = "") -> Row:
    ratio = theirs.seconds / ours.seconds
    return (
        job,
        f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB",
        f"{against}: {theirs.seconds:.2f} s",
        f"{ratio:.1f}×{more}",
    )


def against_vassal(job: str, ours: Cost, whole: Cost, start_up: Cost) -> Row:
    alone = whole.seconds - start_up.seconds
    return row(
        job,
        ours,
        whole,
        "VASSAL",
        f" ({alone / ours.seconds:.1f}× without its {start_up.seconds:.1f} s start-up)",
    )


def vassal(module: Path, log: Path) -> list[Job]:
    """Opening and stepping a log, and merely starting. A module without its pictures draws warnings: status 1."""
    return [
        Job([PROBE, module, f"open|{log}", "step"], statuses=(0, 1)),
        Job([PROBE, module], statuses=(0, 1)),
    ]


def read(scratch: Path, runs: int) -> Iterator[Row]:
    folder = SHARED / "real-files" / "longest-day"
    module, log = folder / "longest-day.vmod", folder / "0606-1.log"
    costs = side_by_side([Job([HEXJUDGE, "read", log, "--module", module]), *vassal(module, log)], runs)
    yield against_vassal("`hexjudge read`, 1,091 steps and 2,377 pieces", *costs)


def record_ten_turns(folder: Path) -> str:
    """Writes the logs of a random game of Visegrad, and says how many. A move that would win early is made anew."""
    sys.path.append(str(ROOT / "tests"))
    from support.random_play import play
    from support.scrambler import Scrambler
    from support.trials import opening

    from adjudicator.logs.writer import log_bytes

    state = start = opening("visegrad")
    played, seeds = [], count()
    while not state.is_over:
        for turn in play(state, next(seeds)):
            if turn.after.result and turn.before.moment.turn < 10:
                break
            played.append(turn)
            state = turn.after
    plays = Scrambler(start, 0, slips=()).follow(played).plays()
    folder.mkdir()
    for each in plays:
        (folder / each.name).write_bytes(log_bytes(each))
    return f"{len(plays)} logs, {sum(len(each.steps) for each in plays):,} steps"


def check(scratch: Path, runs: int) -> Iterator[Row]:
    size = record_ten_turns(scratch / "logs")
    once(Job([HEXWRIGHT, "build", "visegrad", "--only", "module", "--out", scratch]))
    log = ROOT / "source_data" / "visegrad" / "samples" / "clean-turn.vlog"
    ours = [Job([HEXJUDGE, "check", log]), Job([HEXJUDGE, "check", scratch / "logs"])]
    turn, game, *theirs = side_by_side([*ours, *vassal(scratch / "visegrad" / "visegrad.vmod", log)], runs)
    yield against_vassal("`hexjudge check`, one turn of Visegrad", turn, *theirs)
    yield against_vassal(f"`hexjudge check`, ten turns ({size}), against one turn", game, *theirs)


def latex(scratch: Path) -> Job:
    """The tutorial's own two steps from source to module, without its rulebook."""
    exporter = Path(subprocess.check_output(["kpsewhich", "wargame.sty"], text=True).strip()).with_name(
        "wgexport.py"
    )
    folder = scratch / "tutorial"
    shutil.copytree(
        os.environ.get("WARGAME_TUTORIAL", "/usr/share/doc/texlive-doc/latex/wargame/tutorial"), folder
    )
    for packed in folder.glob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    export = f"/usr/bin/python3 {exporter} export.pdf export.json -p patch.py -o Game.vmod"
    job = Job(["sh", "-c", f"pdflatex -interaction=nonstopmode export.tex && {export}"], cwd=folder)
    once(job)  # The first run makes fonts.
    return job


def cold(game: object, out: Path, *options: str) -> Job:
    return Job(
        [HEXWRIGHT, "build", game, "--out", out, *options], partial(shutil.rmtree, out, ignore_errors=True)
    )


def build(scratch: Path, runs: int) -> Iterator[Row]:
    small, poland = invent(scratch / "small", 9, 6, 78), scratch / "poland"
    shutil.copytree(ROOT / "source_data" / "next-war-poland", poland)
    table, edits = (poland / "counters.csv").read_text("utf-8"), count(1)

    def change_a_counter() -> None:
        (poland / "counters.csv").write_text(table.replace(",138/6,", f",138/6.{next(edits)},"), "utf-8")

    assert ",138/6," in table
    rebuild = Job([HEXWRIGHT, "build", poland, "--out", scratch / "warm"], change_a_counter)
    once(rebuild)
    jobs = [
        cold(small, scratch / "a", "--only", "module"),
        rebuild,
        cold(poland, scratch / "cold"),
        latex(scratch),
    ]
    module, rebuilt, whole, theirs = side_by_side(jobs, runs)
    warm, fresh = (files_of(scratch / name / "next-war-poland") for name in ("warm", "cold"))
    yield row("a module of 54 hexes and 78 faces", module, theirs, "LaTeX tutorial")
    yield row("Next War: Poland, print and module, cold", whole, theirs, "LaTeX tutorial")
    yield row(
        "the same after one counter changes",
        rebuilt,
        theirs,
        "LaTeX tutorial",
        f", {'the same' if warm == fresh else 'OTHER'} bytes",
    )


def files_of(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def monster(scratch: Path, runs: int) -> Iterator[Row]:
    games = invent(scratch / "monster", 160, 125, 6000, 10_000), invent(scratch / "tenth", 50, 40, 600, 1000)
    for game in games:
        once(Job([HEXJUDGE, "record", game / "play.orders"]))
    for job, jobs in (
        ("build, 20,000 hexes and 6,000 faces", [cold(game, scratch / "out") for game in games]),
        (
            "check, 10,000 steps on it",
            [Job([HEXJUDGE, "check", g / "play.vlog", "--game", g]) for g in games],
        ),
    ):
        big, small = side_by_side(jobs, min(runs, 1 if "build" in job else 3))
        sizes = (f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (big, small))
        growth = f"{big.seconds / small.seconds:.1f} times the time, {big.megabytes / small.megabytes:.1f} the memory"
        yield job, next(sizes), f"a tenth its size: {next(sizes)}", growth


def main() -> None:
    groups = {group.__name__: group for group in (read, check, build, monster)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", default=list(groups))
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    # As in any installation.
    compileall.compile_dir(ROOT, rx=re.compile(r"\.venv"), quiet=2)
    print("| job | Hexwright | against | result |\n| --- | --- | --- | --- |")
    for name in given.groups:
        with tempfile.TemporaryDirectory() as scratch:
            for cells in groups[name](Path(scratch), given.runs):
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
