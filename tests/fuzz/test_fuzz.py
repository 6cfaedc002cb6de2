import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    return runpy.run_path(str(Path(__file__).with_name("fuzz.py")))["Fuzzer"](tmp_path_factory.mktemp("fuzz"))


@pytest.mark.parametrize(("target", "runs"), [("log", 150), ("module", 30), ("orders", 60)])
def test_a_damaged_file_is_read_or_clearly_refused(fuzzer, target, runs):
    outcomes = {fuzzer.once(target, seed)[1].removeprefix("slow\n").strip() for seed in range(runs)}
    assert outcomes == {"accepted", "refused"}
