"""Set Chronicle Annotator up in `.venv` beside this file, then run it.

python3 start.py [ARGUMENTS]    the same as `annotator [ARGUMENTS]`
python3 start.py test           the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only the first time, and when the dependencies have changed."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    done = VENV / f"installed{extras}-{wanted.hexdigest()[:12]}"
    if done.exists():
        return
    print("Installing into .venv; this takes a minute or two, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed for the reason above; check the network connection and run this again.")
    done.touch()


def without_the_window() -> list[str]:
    """Options that leave the window's tests out where Qt cannot load, after the program has said what to install."""
    if not subprocess.run([PYTHON, "-c", "import PySide6.QtWidgets"], capture_output=True).returncode:
        return []
    subprocess.call([PYTHON, "-m", "annotator"], env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    print("The tests of the window are left out.", file=sys.stderr)
    return ["-p", "no:pytest-qt", "--ignore=tests/gui"]


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Chronicle Annotator needs Python 3.11 or later; install it and run this again.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call(
            [PYTHON, "-m", "pytest", "--numprocesses=2", *without_the_window(), *arguments[1:]], cwd=ROOT
        )
    install("")
    return subprocess.call([PYTHON, "-m", "annotator", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
