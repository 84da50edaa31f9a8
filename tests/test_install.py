"""The package runs away from the checkout."""

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, users_environment


def run(*command, **options):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_copy(source, example, finished, tmp_path):
    if source == "wheel":
        run("build", "--wheel", "--outdir", tmp_path, ROOT)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    run("pip", "install", "--no-deps", "--target", tmp_path / "site", package)
    assert (tmp_path / "site/graphkit/cypher/browser/word.cypher").exists()
    # Compiling takes a minute. Numba uses a compiled kernel only where its source file is the same.
    for compiled in ROOT.glob("graphkit/**/__pycache__/*.nb[ci]"):
        if (folder := tmp_path / "site" / compiled.parent.relative_to(ROOT)).is_dir():
            shutil.copy(compiled, folder)
    away = {"cwd": tmp_path, "env": users_environment() | {"PYTHONPATH": str(tmp_path / "site")}}
    assert run("graphkit", "subsumer", "bank", "shore", **away).startswith("geological formation")
    run("graphkit", "run", *example, **away)
    links = (tmp_path / "workspace/out/fr.links.tsv").read_text("utf-8")
    assert "\nrive\tn\t" in links
    if source == "wheel":  # the other is the last commit, which may differ from the checkout
        assert links == (finished / "out/fr.links.tsv").read_text("utf-8")
