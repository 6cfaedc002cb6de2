"""Finding VASSAL, a JDK and a screen."""

import os
import shutil
import sys
from pathlib import Path

from wargame.errors import InputError

_JAR_FOLDERS = ("lib", ".", "Contents/Resources/Java", "app")
_JDK_ADVICE = "Install a JDK, version 11 or later, and put it on the PATH or set JAVA_HOME"


def vassal_jars(home: Path | None = None) -> Path:
    """The folder that holds Vengine.jar."""
    if home is None and not os.environ.get("VASSAL_HOME"):
        raise InputError("VASSAL_HOME is not set: set it to the folder where VASSAL 3.7 is installed")
    home = home or Path(os.environ["VASSAL_HOME"])
    for folder in _JAR_FOLDERS:
        if (home / folder / "Vengine.jar").is_file():
            return (home / folder).resolve()
    raise InputError(f"{home}: no VASSAL here: it has no lib/Vengine.jar")


def jdk() -> tuple[Path, Path]:
    """A compiler, and the `java` that belongs to it."""
    home = os.environ.get("JAVA_HOME")
    found = (home and shutil.which("javac", path=str(Path(home) / "bin"))) or shutil.which("javac")
    if not found:
        raise InputError(f"this needs a JDK: the Java that comes with VASSAL has no compiler. {_JDK_ADVICE}")
    javac = Path(found).resolve()
    return javac, javac.with_stem("java")


def screen() -> list[str]:
    """What must go before a command for it to have a screen."""
    if sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY"):
        return []
    if not (runner := shutil.which("xvfb-run")):
        raise InputError(
            "VASSAL needs a screen, and there is none: install Xvfb, which gives it a virtual one"
        )
    return [runner, "--auto-servernum", "--server-args=-screen 0 1600x1000x24 -nolisten tcp"]
