"""Times whole processes."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The most memory that the process, or any one of its children, held."""
    processor: float
    """Seconds, over all cores."""


class Job(NamedTuple):
    command: Sequence[object]
    prepare: Callable[[], object] = lambda: None
    """Done before each run, and not timed."""
    cwd: Path | None = None
    statuses: tuple[int, ...] = (0,)


def program(name: str) -> Path:
    return Path(sys.executable).with_name(name)


def once(job: Job) -> Cost:
    job.prepare()
    # A child starts with its parent's peak memory, so a small process of its own starts each job.
    timer = [sys.executable, "-S", __file__, *map(str, job.command)]
    status, *figures = subprocess.check_output(timer, cwd=job.cwd).split()
    if int(status) not in job.statuses:
        sys.exit(f"{' '.join(map(str, job.command))} ended with {int(status)}")
    return Cost(*map(float, figures))


def side_by_side(jobs: Sequence[Job], runs: int) -> list[Cost]:
    """Each job's median. They take turns, so that a busy spell falls on all alike."""
    rounds = [[once(job) for job in jobs] for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def main(command: list[str]) -> None:
    start = time.perf_counter()
    status = subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(status, seconds, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime)


if __name__ == "__main__":
    main(sys.argv[1:])
