"""Times whole processes."""

import os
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
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, job.command)), cwd=job.cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.statuses:
        sys.exit(f"{' '.join(map(str, job.command))} ended with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def side_by_side(jobs: Sequence[Job], runs: int) -> list[Cost]:
    """Each job's median. They take turns, so that a busy spell falls on all alike."""
    rounds = [[once(job) for job in jobs] for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
