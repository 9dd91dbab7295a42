"""The map of the library in docs/extending.md."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import annovec

PACKAGE = Path(annovec.__file__).parent
ROWS = [
    {"runtime"},
    {"kernels"},
    {"io"},
    {"vectors", "datasets"},
    {"text"},
    {"counts"},
    {"models", "evaluate"},
    {"explore"},
    {"report"},
    {"pipeline"},
]


@pytest.mark.parametrize("row", range(len(ROWS)))
def test_a_folder_imports_only_from_rows_below_its_own(row):
    """This keeps a figure's code out of a trainer's key, and a trainer's out of the parser's."""
    for folder in ROWS[row]:
        allowed = {folder}.union(*ROWS[:row])
        for path in (PACKAGE / folder).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text()))
            modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
            assert {name.split(".")[1] for name in modules if name.startswith("annovec.")} <= allowed, path


def test_no_two_files_share_a_name():
    names = Counter(path.name for path in PACKAGE.rglob("*.py") if path.name != "__init__.py")
    assert names.most_common(1)[0][1] == 1, names.most_common(3)


def test_the_library_names_no_model_or_claim_of_the_papers_outside_its_docstrings():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            assert getattr(node, "value", None) not in ("rW2V", "aW2V", "rGLV", "VRS", "w_i", "E1", "A1"), path
