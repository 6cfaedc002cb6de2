"""Installs Hexwright into clean environments outside the checkout, and has both commands do their main job.

python tests/install/check_install.py          from a wheel
python tests/install/check_install.py --git    from this repository's git URL too (the last commit)
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GAMES = ("visegrad", "red-dragon-falling", "next-war-poland")
# A console that is not UTF-8, and no way back to the checkout.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | {
    "PYTHONIOENCODING": "ascii"
}


def run(*command, cwd, status=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}, not {status}:\n{done.stdout}{done.stderr}")
    return done.stdout


def use(source, folder):
    venv.create(folder / "env")
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "pip", "--python", folder / "env", "install", "--quiet", source, cwd=folder)
    hexwright, hexjudge = programs / "hexwright", programs / "hexjudge"
    for game in GAMES:
        run(hexwright, "build", game, cwd=folder)
        built = folder / "output" / game
        assert "buildFile.xml" in zipfile.ZipFile(built / f"{game}.vmod").namelist()
        assert (built / "print" / "print-and-play.pdf").read_bytes().startswith(b"%PDF")
        run(hexjudge, "samples", game, "--out", game, cwd=folder)
        assert "No faults" in run(
            hexjudge, "check", f"{game}/clean-turn.vlog", "--html", "report.html", cwd=folder
        )
        rulings = json.loads(
            run(hexjudge, "check", f"{game}/eight-faults.vlog", "--json", cwd=folder, status=1)
        )
        assert sum(ruling["verdict"] == "illegal" for ruling in rulings["rulings"]) == 8
    run(hexwright, "new", "my game", cwd=folder)
    run(hexwright, "build", "my game", cwd=folder)
    print(f"{source}: built and refereed {', '.join(GAMES)}, and built a new game")


def main():
    with tempfile.TemporaryDirectory(prefix="hexwright Łódź ") as scratch:
        folder = Path(scratch)
        run(
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "--wheel-dir",
            folder,
            ROOT,
            cwd=folder,
        )
        sources = [*folder.glob("*.whl"), *[f"git+{ROOT.as_uri()}"] * ("--git" in sys.argv)]
        for number, source in enumerate(sources):
            (folder / str(number)).mkdir()
            use(source, folder / str(number))


if __name__ == "__main__":
    main()
