"""A stage is made again when, and only when, something that shapes it has changed."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

import grimp
import polars as pl
import pytest
from conftest import ROOT

from graphkit import models
from graphkit.base.stages import PACKAGE, Stage, source_files, stage
from graphkit.links.candidates import find_links

IMPORTS = grimp.build_graph("graphkit", cache_dir=None)
STAGES = {
    found.kind: found
    for module in IMPORTS.modules
    - {"graphkit.__main__", "graphkit.encoders.on_torch"}  # which needs the extra
    for found in vars(import_module(module)).values()
    if isinstance(found, Stage)
}


def test_a_stage_runs_once_for_its_inputs(tmp_path):
    runs = []

    @stage("sum", {"total": {"value": pl.Int64}})
    def add(out, table, extra):
        runs.append(extra)
        return {"total": table.sum() + extra}

    one, other = pl.DataFrame({"value": [1, 2]}), pl.DataFrame({"value": [1, 3]})
    asked = [(one, 0), (one.clone(), 0), (other, 0), (one, 5)]
    totals = [add.run(tmp_path, table=table, extra=extra).read("total").item() for table, extra in asked]
    assert (totals, runs) == ([3, 3, 4, 8], [0, 0, 5])


def test_a_new_schema_is_a_new_key():
    wider = replace(find_links, schemas={"links": {**find_links.schemas["links"], "more": pl.String}})
    assert wider.key({}) != find_links.key({})


def test_every_model_is_declared():
    declared = {model for found in STAGES.values() for model in found.models}
    shipped = {path for path in models.FOLDER.glob("*.*") if path.suffix != ".py"}
    assert shipped - declared == {models.INDUCTION}  # whose choices are never stored


@pytest.mark.parametrize("kind", sorted(STAGES))
def test_a_stage_knows_its_code(kind):
    module = STAGES[kind].function.__module__
    files = source_files(module)
    waiting, needed = [module], set()
    while waiting:
        needed.add(name := waiting.pop())
        waiting += IMPORTS.find_modules_directly_imported_by(name) - needed - {"graphkit"}
    assert {find_spec(name).origin for name in needed} <= set(map(str, files))
    assert PACKAGE / "api/building.py" not in files


def test_another_name_does_not_align_again(workspace, example):
    def aligned():
        return {
            path.name for path in workspace.path.glob("stages/*") if path.name.startswith(("tok", "align"))
        }

    before = aligned()
    workspace.load(*example, name="again")
    assert aligned() == before


def test_an_upgrade_remakes_what_it_changes(finished, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "graphkit")
    shutil.copytree(ROOT / "cypher", tmp_path / "cypher")
    shutil.copytree(finished, tmp_path / "workspace")

    def remade():
        manifest = tmp_path / "workspace/workspace.json"
        before = json.loads(manifest.read_bytes())["stages"]
        subprocess.run([sys.executable, "-m", "graphkit", "export"], cwd=tmp_path, check=True)
        return {
            role for role, name in json.loads(manifest.read_bytes())["stages"].items() if name != before[role]
        }

    trees = tmp_path / "graphkit/models/links.parquet"
    pl.read_parquet(trees.read_bytes()).with_columns(pl.col("value") - 1).write_parquet(
        trees
    )  # it doubts every link
    assert remade() == {"candidates", "links", "retags"}
    assert (tmp_path / "workspace/out/fr.tab").stat().st_size < (finished / "out/fr.tab").stat().st_size
    with (tmp_path / "graphkit/senses/projection.py").open("a") as code:
        code.write("# changed\n")
    assert remade() == {"tags", "candidates", "links", "retags"}
