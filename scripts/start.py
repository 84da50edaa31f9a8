"""Set graphkit up in .venv, with nothing but Python and a package index, and then use it.

python3 scripts/start.py example          run the main job on the example corpus
python3 scripts/start.py test [ARGS...]   run the tests; ARGS go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
JOBS = {
    "example": (".", ["graphkit", "run", "examples/shore.en", "examples/shore.fr"]),
    "test": (".[dev]", ["pytest"]),
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before pip can say so)
        sys.exit("graphkit needs Python 3.11 or later.")
    if not arguments or arguments[0] not in JOBS:
        sys.exit(__doc__)
    package, command = JOBS[arguments[0]]
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    print("Installing into .venv...", file=sys.stderr)
    install = subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", package], cwd=ROOT)
    return install or subprocess.call([PYTHON, "-m", *command, *arguments[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
