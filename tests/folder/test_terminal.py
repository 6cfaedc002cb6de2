"""Printing on a console that is not UTF-8."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("ascii", r"Lodz -> Slupsk: 7 1/2 x 1/2, \u5317"),
        ("cp1252", r"Lódz -> Slupsk: 7½ × ½, \u5317"),
        ("utf-8", "Łódź → Słupsk: 7½ × ½, 北"),
    ],
)
def test_a_letter_that_the_console_lacks_gives_way_to_its_nearest(encoding, shown):
    text = ascii("Łódź → Słupsk: 7½ × ½, 北")
    script = f"from builder.terminal import launch, say; launch(lambda prog_name: say({text}), '')"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert printed.decode(encoding).strip() == shown
