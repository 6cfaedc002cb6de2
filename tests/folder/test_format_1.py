"""What format 1 wrote, every later release reads, and to the same effect."""

from pathlib import Path

from wargame import load_game

FOLDER = Path(__file__).parent / "format-1"


def test_the_folder_keeps_its_fingerprint():
    # Modules are stamped with this, so a change would tell every game in progress that its data had changed.
    assert load_game(FOLDER).fingerprint == "6eed53eeceaf"


def test_its_orders_are_still_legal(hexjudge):
    run = hexjudge("check", FOLDER / "first-turn.orders")
    assert run.returncode == 0 and "7 against 2 is 3 to 1" in run.stdout
