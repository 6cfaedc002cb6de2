"""A running VASSAL with a module open, spoken to through `Driver.java`."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote_plus, unquote_plus

from builder.engine import install
from wargame.errors import InputError

DRIVER = Path(__file__).with_name("Driver.java")
HEAP = "1024m"
"""VASSAL's default."""
PATIENCE = 90
"""Seconds to wait for each line of a reply."""
_REPLY = "> "


class EngineError(InputError):
    """VASSAL would not start, stopped, or could not do as it was asked."""


class Session:
    """Use it in a `with` block. The player's own preferences and caches are never touched."""

    def __init__(
        self, module: Path, home: Path | None = None, *, driver: Path = DRIVER, wrapper: Sequence[str] = ()
    ) -> None:
        """`driver` may be a subclass of ours; `wrapper` is a command to run it all under."""
        self.warnings: list[str] = []
        jars = install.vassal_jars(home)
        (javac, java), screen = install.jdk(jars), install.screen()
        self._scratch = tempfile.TemporaryDirectory(prefix="hexwright-", ignore_cleanup_errors=True)
        folder = Path(self._scratch.name)
        path = os.pathsep.join(map(str, [folder, *sorted(jars.glob("*.jar"))]))
        sources = map(str, dict.fromkeys([DRIVER, driver]))
        compiler = [str(javac), "-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding", "UTF-8"]
        built = subprocess.run(
            [*compiler, "-cp", path, "-d", str(folder), *sources],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if built.returncode:
            self._scratch.cleanup()
            raise EngineError(
                f"{jars}: cannot compile the driver; it needs VASSAL 3.7\n{built.stderr.strip()}"
            )
        settings = {
            "VASSAL.conf": folder,
            "user.home": folder,
            "java.io.tmpdir": folder,
            "file.encoding": "UTF-8",
        }
        options = [f"-Xmx{HEAP}", "-XX:TieredStopAtLevel=1", *(f"-D{k}={v}" for k, v in settings.items())]
        self._process = subprocess.Popen(
            [*wrapper, *screen, str(java), *options, "-cp", path, driver.stem, str(module.resolve())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self._noise: deque[str] = deque(maxlen=8)
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self._reply()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(self, *words: object) -> list[list[str]]:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(" ".join(quote_plus(str(word)) for word in words) + "\n")
            self._process.stdin.flush()
        return self._reply()

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            if sys.platform == "win32":
                self._process.kill()
            else:
                # The virtual screen is in the same group.
                os.killpg(self._process.pid, signal.SIGTERM)
            self._process.wait()
        self._scratch.cleanup()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(_REPLY):
                    self._lines.put(line.removeprefix(_REPLY))
                else:
                    self._noise.append(line.rstrip())
        self._lines.put(None)

    def _reply(self) -> list[list[str]]:
        rows, failure = [], ""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                raise EngineError(f"VASSAL has not answered for {PATIENCE} seconds") from None
            if line is None:
                self._lines.put(None)
                raise EngineError("\n".join(["VASSAL stopped.", *self.warnings, *self._noise]))
            kind, *words = map(unquote_plus, line.rstrip("\r\n").split(" "))
            if kind == "row":
                rows.append(words)
            elif kind == "warning":
                self.warnings += words
            elif kind == "error":
                failure = words[0]
            elif kind == "done" and failure:
                raise EngineError(f"VASSAL: {failure}")
            elif kind == "done":
                return rows
