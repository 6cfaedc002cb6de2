"""Finding VASSAL, a JDK and a screen."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from vassal_io.archive import Archive, opened
from wargame.errors import InputError

_JAR_FOLDERS = ("lib", ".", "Contents/Resources/Java", "app")
_CLASS_VERSION_OF_JAVA_0 = 44


def vassal_jars(home: Path | None = None) -> Path:
    """The folder that holds Vengine.jar."""
    if home is None and not os.environ.get("VASSAL_HOME"):
        raise InputError("VASSAL_HOME is not set: set it to the folder where VASSAL 3.7 is installed")
    home = home or Path(os.environ["VASSAL_HOME"])
    for folder in _JAR_FOLDERS:
        if (home / folder / "Vengine.jar").is_file():
            return (home / folder).resolve()
    raise InputError(f"{home}: no VASSAL here: it has no lib/Vengine.jar")


def jdk(jars: Path) -> tuple[Path, Path]:
    """A compiler that can read this VASSAL's classes, and the `java` that belongs to it."""
    needed = java_needed(jars)
    advice = f"Install a JDK, version {needed} or later, and put it on the PATH or set JAVA_HOME"
    home = os.environ.get("JAVA_HOME")
    found = (home and shutil.which("javac", path=str(Path(home) / "bin"))) or shutil.which("javac")
    if not found:
        raise InputError(f"this needs a JDK: the Java that comes with VASSAL has no compiler. {advice}")
    javac = Path(found).resolve()
    asked = subprocess.run([javac, "-version"], capture_output=True, text=True, errors="replace")
    # Java 8 calls itself 1.8, and says so on the error stream.
    version = re.search(r"javac (?:1\.)?(\d+)", asked.stdout + asked.stderr)
    if version and int(version[1]) < needed:
        raise InputError(f"{javac}: is of Java {version[1]}, which is too old for this VASSAL. {advice}")
    return javac, javac.with_stem("java")


def java_needed(jars: Path) -> int:
    """The Java that this VASSAL was compiled for: 11 up to 3.7.24, and 17 from 3.7.25."""
    engine = jars / "Vengine.jar"
    with opened(engine) as stream:
        header = Archive(stream, str(engine)).read("VASSAL/Info.class")
    return int.from_bytes(header[6:8]) - _CLASS_VERSION_OF_JAVA_0


def screen() -> list[str]:
    """What must go before a command for it to have a screen."""
    if sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY"):
        return []
    if not (runner := shutil.which("xvfb-run")):
        raise InputError(
            "VASSAL needs a screen, and there is none: install Xvfb, which gives it a virtual one"
        )
    return [runner, "--auto-servernum", "--server-args=-screen 0 1600x1000x24 -nolisten tcp"]
