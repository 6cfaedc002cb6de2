"""Files are replaced whole and together, and nothing is left lying about."""

import os
import signal
import subprocess
import sys

import pytest

from builder.newgame import start_game
from wargame.errors import InputError
from wargame.saving import Draft, clear_drafts, save

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and links")


def listing(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_a_failed_write_changes_nothing(tmp_path):
    (tmp_path / "first").write_bytes(b"old")
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="taken: cannot be written"):
        save({tmp_path / "first": b"new", tmp_path / "taken": b"new"})
    assert listing(tmp_path) == {"first": b"old", "taken": False}


def test_ctrl_c_among_the_moves_puts_the_earlier_ones_back(tmp_path, monkeypatch):
    def interrupted(draft, target, move=os.replace):
        if target.name == "c":
            raise KeyboardInterrupt
        move(draft, target)

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save({tmp_path / name: b"new" for name in "abc"})
    assert listing(tmp_path) == {"a": b"old"}


@posix
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    save({tmp_path / "link": b"new"})
    assert listing(tmp_path) == {"real": b"new", "link": b"new"}
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def new_game_stopped(folder, during, how):
    script = f"""import os, pathlib, sys
from builder.cli import main
{during} = lambda *_: os.kill(os.getpid(), {how})
main()"""
    command = [sys.executable, "-c", script, "new", folder]
    return subprocess.run(command, env=os.environ | {"TMPDIR": str(folder.parent.parent)}).returncode


@posix
@pytest.mark.parametrize(("during", "how"), [("pathlib.Path.write_bytes", 9), ("os.fsync", 15)])
def test_a_killed_new_leaves_nothing(tmp_path, during, how):
    (tmp_path / "games").mkdir()
    assert new_game_stopped(tmp_path / "games/mine", during, how) in (-9, 128 + 15)
    assert listing(tmp_path / "games") == {}


@posix
def test_what_a_kill_at_the_last_moment_leaves_is_cleared_by_the_next_run(tmp_path):
    folder = tmp_path / "games/mine"
    assert new_game_stopped(folder, "os.fsync", signal.SIGKILL) == -9
    (folder / ".hexwright-4711.part").mkdir()  # As release 1.0.0 named it.
    start_game(folder)
    assert (folder / "game.toml").is_file() and not [*folder.rglob("*.part")]


@pytest.mark.parametrize("is_cleared_away", [False, True])
def test_a_file_that_was_written_ahead_is_saved_whole(tmp_path, is_cleared_away):
    (tmp_path / "a").write_bytes(b"old")
    draft = Draft(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"old"
    if is_cleared_away:
        clear_drafts(tmp_path, older_than=-1)
    save({tmp_path / "a": draft})
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"new")]
