"""Runs each job beside the one that it is compared with, and prints the rows of docs/performance.md.

    python benchmarks/run.py [--runs N] [--update] [read check advanced build release checking monster]

`read`, `check` and `advanced` need VASSAL_HOME and the reference files in ../shared. `build` needs pdflatex and the
LaTeX `wargame` package with its tutorial (Debian's texlive-games, texlive-latex-extra and python3-pil).
`release` and `checking` need a checkout of the last release at HEXWRIGHT_RELEASE.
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
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from invented import invent
from measure import Cost, Job, once, program, side_by_side

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROBE = SHARED / "vassal-probe" / "probe"
HEXWRIGHT, HEXJUDGE = program("hexwright"), program("hexjudge")

PAGE = ROOT / "docs" / "performance.md"

Row = tuple[str, ...]


def size(cost: Cost) -> str:
    return f"{cost.seconds:.{2 if cost.seconds < 3 else 1}f} s, {cost.megabytes:,.0f} MB"


def times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio < 20 else 0}f}×"


def row(job: str, ours: Cost, theirs: Cost, against: str, target: int, more: str = "") -> Row:
    ratio = theirs.seconds / ours.seconds
    verdict = "met" if ratio >= target else "**missed**"
    return job, size(ours), f"{against}, {theirs.seconds:.1f} s", times(ratio) + more, f"{target}×: {verdict}"


def against_vassal(job: str, target: int, ours: Cost, whole: Cost, start_up: Cost) -> Row:
    alone = times((whole.seconds - start_up.seconds) / ours.seconds)
    return row(job, ours, whole, "VASSAL", target, f" ({alone})")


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
    yield against_vassal("`hexjudge read`, 1,091 steps and 2,377 pieces", 10, *costs)


def record_ten_turns(folder: Path) -> None:
    """Writes the logs of a random game of Visegrad. A move that would win early is made anew."""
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


def check(scratch: Path, runs: int) -> Iterator[Row]:
    record_ten_turns(scratch / "logs")
    once(Job([HEXWRIGHT, "build", "visegrad", "--only", "module", "--out", scratch]))
    log = ROOT / "source_data" / "visegrad" / "samples" / "clean-turn.vlog"
    ours = [Job([HEXJUDGE, "check", log]), Job([HEXJUDGE, "check", scratch / "logs"])]
    turn, game, *theirs = side_by_side([*ours, *vassal(scratch / "visegrad" / "visegrad.vmod", log)], runs)
    yield against_vassal("`hexjudge check`, one turn of Visegrad", 10, turn, *theirs)
    yield against_vassal(
        "`hexjudge check`, ten turns of random play, against one in VASSAL", 3, game, *theirs
    )


def advanced(scratch: Path, runs: int) -> Iterator[Row]:
    game = "next-war-poland"
    once(Job([HEXWRIGHT, "build", game, "--only", "module", "--out", scratch]))
    log = ROOT / "source_data" / game / "samples" / "advanced-turn.vlog"
    costs = side_by_side([Job([HEXJUDGE, "check", log]), *vassal(scratch / game / f"{game}.vmod", log)], runs)
    yield against_vassal("`hexjudge check`, an Advanced turn of Next War: Poland", 1, *costs)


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


def counter_changer(poland: Path) -> Callable[[], None]:
    table, edits = (poland / "counters.csv").read_text("utf-8"), count(1)
    assert ",138/6," in table

    def change() -> None:
        (poland / "counters.csv").write_text(table.replace(",138/6,", f",138/6.{next(edits)},"), "utf-8")

    return change


def builds(small: Path, poland: Path, out: Path) -> list[Job]:
    """The small module, the rebuild and the cold build."""
    rebuild = Job([HEXWRIGHT, "build", poland, "--out", out / "warm"], counter_changer(poland))
    return [cold(small, out / "module", "--only", "module"), rebuild, cold(poland, out / "cold")]


def build(scratch: Path, runs: int) -> Iterator[Row]:
    poland = shutil.copytree(ROOT / "source_data" / "next-war-poland", scratch / "poland")
    jobs = builds(invent(scratch / "small", 9, 6, 78), poland, scratch)
    once(jobs[1])
    module, rebuilt, whole, theirs = side_by_side([*jobs, latex(scratch)], runs)
    if files_of(scratch / "warm" / "next-war-poland") != files_of(scratch / "cold" / "next-war-poland"):
        sys.exit("the rebuild did not give the bytes of a cold build")
    yield row("a module of 54 hexes and 78 faces", module, theirs, "LaTeX", 10)
    yield row("Next War: Poland, the whole kit, cold", whole, theirs, "LaTeX", 1)
    yield row("the same after one counter changes", rebuilt, theirs, "LaTeX", 5)


def files_of(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def release(scratch: Path, runs: int) -> Iterator[Row]:
    """Both versions are given the release's games, since today's have grown."""
    old = Path(os.environ["HEXWRIGHT_RELEASE"]).resolve()
    inventing = "import sys, pathlib, invented; invented.invent(pathlib.Path(sys.argv[1]), 9, 6, 78)"
    small, log = scratch / "small", old / "source_data" / "visegrad" / "samples" / "clean-turn.vlog"
    once(by(old, Job([sys.executable, "-c", inventing, small], cwd=old / "benchmarks")))
    versions = []
    for root, out in ((ROOT, scratch / "new"), (old, scratch / "old")):
        poland = shutil.copytree(old / "source_data" / "next-war-poland", out / "poland")
        jobs = [by(root, job) for job in (*builds(small, poland, out), Job([HEXJUDGE, "check", log]))]
        once(jobs[1])
        versions.append(jobs)
    costs = iter(side_by_side([job for pair in zip(*versions, strict=True) for job in pair], runs))
    for job in ("the small module", "the rebuild", "the cold build", "checking one turn"):
        yield against_release(job, next(costs), next(costs))


def checking(scratch: Path, runs: int) -> Iterator[Row]:
    """Long logs and a faulty one, by both versions. The release misreads a little of the random game."""
    old, games = Path(os.environ["HEXWRIGHT_RELEASE"]).resolve(), recorded_monsters(scratch)
    record_ten_turns(scratch / "logs")
    jobs = {"checking ten turns of random play": Job([HEXJUDGE, "check", scratch / "logs"], statuses=(0, 1))}
    for name, game in zip(("the monster game", "a tenth of it"), games, strict=True):
        jobs[f"checking {name}"] = Job([HEXJUDGE, "check", game / "play.vlog", "--game", game])
    faulty = ROOT / "source_data" / "red-dragon-falling" / "samples" / "eight-faults.vlog"
    jobs["checking Red Dragon's turn with eight faults"] = Job([HEXJUDGE, "check", faulty], statuses=(1,))
    for name, job in jobs.items():
        yield against_release(name, *side_by_side([by(ROOT, job), by(old, job)], runs))


def against_release(job: str, today: Cost, released: Cost) -> Row:
    now, then = today.processor, released.processor
    return job, f"{now:.2f} s", f"{then:.2f} s", f"{now / then - 1:+.0%}"


def by(root: Path, job: Job) -> Job:
    """The same, done by the source in another folder."""
    return job._replace(command=["env", f"PYTHONPATH={root}", *job.command])


def recorded_monsters(scratch: Path) -> tuple[Path, Path]:
    """The monster game and one a tenth of its size, each with its log."""
    games = invent(scratch / "monster", 160, 125, 6000, 10_000), invent(scratch / "tenth", 50, 40, 600, 1000)
    for game in games:
        once(Job([HEXJUDGE, "record", game / "play.orders"]))
    return games


def monster(scratch: Path, runs: int) -> Iterator[Row]:
    games = recorded_monsters(scratch)
    for job, jobs in (
        ("build", [cold(game, scratch / "out") for game in games]),
        ("check", [Job([HEXJUDGE, "check", game / "play.vlog", "--game", game]) for game in games]),
    ):
        big, small = (cost._replace(seconds=cost.processor) for cost in side_by_side(jobs, 1))
        yield (
            job,
            size(big),
            size(small),
            times(big.seconds / small.seconds),
            times(big.megabytes / small.megabytes),
        )


def update(job: str, line: str) -> None:
    before = PAGE.read_text("utf-8")
    after, found = re.subn(rf"(?m)^\| {re.escape(job)} \|.*", lambda _: line, before)
    if found != 1:
        sys.exit(f"{PAGE} has {found} rows for '{job}'")
    PAGE.write_text(after, "utf-8")


def main() -> None:
    groups = {group.__name__: group for group in (read, check, advanced, build, release, checking, monster)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", default=["read", "check", "advanced", "build"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--update", action="store_true", help="put the rows into docs/performance.md")
    given = parser.parse_args()
    # As in any installation.
    compileall.compile_dir(ROOT, rx=re.compile(r"\.venv|node_modules"), quiet=2)
    for name in given.groups:
        with tempfile.TemporaryDirectory() as scratch:
            for cells in groups[name](Path(scratch), given.runs):
                print(line := f"| {' | '.join(cells)} |", flush=True)
                if given.update:
                    update(cells[0], line)


if __name__ == "__main__":
    main()
