"""Set graphkit up with nothing but Python and a package index, and then use it.

python3 scripts/start.py example          run the main job on the example corpus, from .venv
python3 scripts/start.py test [ARGS...]   run the tests, from .venv; ARGS go to pytest
python3 scripts/start.py install FOLDER   install a copy that needs no checkout, in a new virtual environment

Any Python 3 may start this script. It finds the one that graphkit needs.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = (ROOT / ".python-version").read_text().strip()
BIN = "Scripts" if os.name == "nt" else "bin"
JOBS = {
    "example": (".", ["graphkit", "run", "examples/shore.en", "examples/shore.fr"]),
    "test": (".[dev]", ["pytest"]),
}
NO_PYTHON = (
    f"graphkit needs Python {VERSION}, and none was found. It can stand beside your other versions.\n"
    f"Get it from https://www.python.org/downloads/ or with `uv python install {VERSION}`, and run this again."
)


def output(*command) -> str:
    """What a command prints; nothing if it is missing or fails."""
    try:
        return subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL).decode().strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def fits(*python, needs: str = "venv") -> bool:
    """A name proves nothing: pyenv has a `python3.14` that fails unless that version is switched on."""
    return output(*python, "-c", f"import sys, {needs}; print(*sys.version_info[:2], sep='.')") == VERSION


def pythons():
    yield [getattr(sys, "_base_executable", sys.executable)]
    yield from ([Path(folder, f"python{VERSION}")] for folder in os.get_exec_path())
    yield ["py", f"-{VERSION}"]
    yield [output("uv", "python", "find", "--system", VERSION)]
    yield [Path(output("pyenv", "prefix", VERSION), "bin", "python")]


def install(folder: Path, *package: str) -> Path:
    """Install into the virtual environment `folder`, which is made again if another Python made it."""
    python = folder / BIN / "python"
    if not fits(python, needs="pip"):
        if (
            folder.exists()
            and not (folder / "pyvenv.cfg").exists()
            and (folder.is_file() or any(folder.iterdir()))
        ):
            sys.exit(f"{folder} exists, and is no virtual environment. Move it away, or name a new folder.")
        base = next((command for command in pythons() if fits(*command)), None) or sys.exit(NO_PYTHON)
        print(f"Making {folder} with Python {VERSION}...", file=sys.stderr)
        run(*base, "-m", "venv", "--clear", folder)
    print(f"Installing into {folder}...", file=sys.stderr)
    run(python, "-m", "pip", "install", "--quiet", *package)
    return python


def run(*command) -> None:
    status = subprocess.call(list(map(str, command)), cwd=ROOT)
    if status:
        sys.exit(status)


def main(job: str = "", *arguments: str) -> None:
    if job == "install" and len(arguments) == 1:
        python = install(Path(arguments[0]).expanduser().absolute(), ".")
        print(f"The command is {python.with_name('graphkit')}")
    elif job in JOBS:
        package, command = JOBS[job]
        run(install(ROOT / ".venv", "--editable", package), "-m", *command, *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
