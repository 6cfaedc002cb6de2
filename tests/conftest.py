import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from support.browser import browser as browser
from support.browser import page as page

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which are kept beside the checkout and never in it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference files in ../shared")
    return folder


def _program(package):
    def run(*arguments, cwd=None, env=None):
        return subprocess.run(
            [sys.executable, "-c", f"from {package}.cli import main; main()", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        )

    return run


@pytest.fixture(scope="session")
def hexwright():
    """Runs the real `hexwright` command and returns the finished process."""
    return _program("builder")


@pytest.fixture(scope="session")
def hexjudge():
    """Runs the real `hexjudge` command and returns the finished process."""
    return _program("adjudicator")
