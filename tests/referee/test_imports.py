import subprocess
import sys
from pathlib import Path

import source_data

PROGRAM = """
import sys, adjudicator
adjudicator.check([sys.argv[1]])
print(*{name.split(".")[2] for name in sys.modules if name.startswith("adjudicator.games.")})
"""


def test_checking_one_games_log_loads_no_other_games_rules():
    log = Path(next(iter(source_data.__path__)), "visegrad", "samples", "clean-turn.vlog")
    assert subprocess.check_output([sys.executable, "-c", PROGRAM, log], text=True).split() == ["visegrad"]
