"""Check that graphkit and its extras for users install with no compiler, by resolving them for each platform.

python scripts/check_wheels.py [PYTHON]   for the Python in .python-version, or for another, such as 3.15
"""

import os
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parent.parent
# The oldest systems that docs/downloads.md promises.
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
MACOS = {"MACOSX_DEPLOYMENT_TARGET": "15.0"}


def resolves(platform: str, python: str) -> bool:
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--extra", "best", "--extra", "cluster"]
    command += ["--only-binary", ":all:", "--python-platform", platform, "--python-version", python]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | MACOS, capture_output=True, encoding="utf-8")
    print(f"Python {python}, {platform}:", done.stderr if done.returncode else "wheels for every dependency")
    return not done.returncode


if __name__ == "__main__":
    python = sys.argv[1] if sys.argv[1:] else (ROOT / ".python-version").read_text("utf-8").strip()
    sys.exit(sum(not resolves(platform, python) for platform in PLATFORMS))
