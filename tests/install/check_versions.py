"""Checks the bounds on the dependencies in pyproject.toml.

python tests/install/check_versions.py lowest [TEST...]   runs tests with the lowest version of each
python tests/install/check_versions.py macs               what each Mac would install; needs uv on the PATH
"""

import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]
# Between them these call every library.
TESTS = (
    "tests/folder/test_tables.py",
    "tests/folder/test_starting.py",
    "tests/folder/test_terminal.py",
    "tests/foreign/test_import.py",
    "tests/paper/test_press.py",
    "tests/mapart/test_fonts.py",
    "tests/survey/test_maps_page.py",
)
DARWIN = {"10.15": 19, "11.0": 20, "12.0": 21, "13.0": 22, "14.0": 23, "15.0": 24}
MACS = [*product(["x86_64"], DARWIN), *product(["arm64"], list(DARWIN)[1:])]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def lowest(tests):
    pins = [
        f"{one.name}=={bound.version}" for one in NEEDED for bound in one.specifier if bound.operator == ">="
    ]
    if unbounded := {one.name for one in NEEDED} - {pin.partition("==")[0] for pin in pins}:
        sys.exit(f"No lower bound on {', '.join(unbounded)}")
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder)
        python = Path(folder) / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
        subprocess.run([*install, *pins, "--editable", f"{ROOT}[test]"], check=True)
        sys.exit(subprocess.run([python, "-m", "pytest", "-q", *(tests or TESTS)], cwd=ROOT).returncode)


def resolved(machine, system, python, *flags):
    """uv does not know a Mac's kernel, so the markers are worked out here."""
    mac = {
        "sys_platform": "darwin",
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {DARWIN[system]}.6.0",
        "python_version": python,
    }
    lines = (f"{one.name}{one.specifier}" for one in NEEDED if not one.marker or one.marker.evaluate(mac))
    platform = f"{machine.replace('arm64', 'aarch64')}-apple-darwin"
    command = f"uv pip compile - -q --no-header --no-annotate --python-platform {platform} --python-version {python}"
    done = subprocess.run(
        [*command.split(), *flags],
        input="\n".join(lines),
        capture_output=True,
        text=True,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": system},
    )
    return set(done.stdout.split())


def macs():
    """pip takes the newest release, wheel or not. So where there are wheels, they must be of that release."""
    wrong = False
    for (machine, system), python in product(MACS, PYTHONS):
        wheels = resolved(machine, system, python, "--only-binary", ":all:")
        compiled = resolved(machine, system, python) - wheels if wheels else set()
        verdict = f"would compile {', '.join(sorted(compiled))}" if compiled else "wheels"
        print(f"macOS {system} {machine}, Python {python}: {verdict if wheels else 'no wheels exist'}")
        wrong |= bool(compiled)
    sys.exit(wrong)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["lowest", *chosen]:
            lowest(chosen)
        case ["macs"]:
            macs()
        case _:
            sys.exit(__doc__)
