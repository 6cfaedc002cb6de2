"""Waterloo and Moscow 1941 do what their rulebooks say."""

from pathlib import Path

import pytest
from support import casebook


@pytest.mark.parametrize("case", casebook.cases_in(Path(__file__).parent), ids=str)
def test_case(case):
    casebook.check(case)
