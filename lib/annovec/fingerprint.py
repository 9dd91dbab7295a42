"""Content keys: of values, of files and of the code behind a stage."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path

_LIBRARY = Path(__file__).resolve().parent.parent
# These move bytes and jobs about. No edit to them changes a result.
_PLUMBING = {"annovec", "annovec.errors", "annovec.files", "annovec.fingerprint", "annovec.parallel"}


def digest(*values: object) -> str:
    """A short key for JSON values and dataclasses."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def code_digest(*modules: str) -> str:
    """A key for these modules and every annovec module that they import. Comments and layout do not count."""
    trees: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in trees and module not in _PLUMBING and (found := _read(module)):
            trees[module], imported = found
            waiting += imported
    return digest(trees)


@cache
def _read(module: str) -> tuple[str, list[str]] | None:
    """A module's syntax tree without docstrings, and the names that it imports."""
    stem = _LIBRARY.joinpath(*module.split("."))
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not path.is_file():
        return None
    tree = ast.parse(path.read_text(encoding="utf-8"))
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("annovec"):
            imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return ast.dump(tree), imported
