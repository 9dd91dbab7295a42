"""The notebooks, parameters, profile keys, Make targets and report files of release eafe7e1."""

import json
import shutil
import subprocess
from pathlib import Path

import nbformat
import papermill
import pytest
import yaml
from reports import RELEASED, TINY, assert_released_files

from annovec.cli import main
from annovec.io.files import PROJECT


@pytest.mark.parametrize("name", RELEASED["parameters"])
def test_a_notebook_keeps_its_parameters(name):
    found = papermill.inspect_notebook(PROJECT / "notebooks" / f"{name}.ipynb")
    assert set(RELEASED["parameters"][name]) <= set(found)


def test_the_reproduction_keeps_its_files_and_columns(tiny_report):
    assert_released_files(tiny_report, "reproduction")


@pytest.mark.parametrize("base", ["quick", "full", "longer", "paper"])
def test_a_profile_may_extend_a_named_one_and_set_every_key(base, tmp_path):
    values = yaml.safe_load((Path(__file__).parent / "eafe7e1" / "every-key.yml").read_text())
    values |= {"extends": base, "documents": 40, "focus": "Merkel"}
    (tmp_path / "own.yml").write_text(yaml.safe_dump(values))
    assert main(["run", "corpus", "--profile", str(tmp_path / "own.yml"), "--out", str(tmp_path / "report")]) == 0
    settings = json.loads((tmp_path / "report" / "record.json").read_text())["notebooks"]["corpus"]["settings"]
    assert all(settings[name] == value for name, value in values.items() if name != "extends")


def test_plain_papermill_takes_a_profile_a_partial_mapping_and_none(tmp_path):
    parameters = {"profile": TINY, "graph": {"min_count": 2}, "documents": None}
    source = nbformat.read(PROJECT / "notebooks" / "corpus.ipynb", 4)
    done = papermill.execute_notebook(source, None, parameters, cwd=tmp_path, progress_bar=False)
    assert "min_count = 2, min_weight = 0.3" in json.dumps([cell.get("outputs") for cell in done.cells])
    assert "articles,40," in (tmp_path / "reports" / "tiny" / "tables" / "corpus_sizes.csv").read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("target", ["report", "test", "lab", "mine", "speed", "env", "clean", "help"])
def test_make_keeps_its_targets(target):
    assert subprocess.run(["make", "--dry-run", target], cwd=PROJECT, capture_output=True).returncode == 0
