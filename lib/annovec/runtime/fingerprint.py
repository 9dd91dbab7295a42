"""A key for the library's code, which changes when what the code does may have changed."""

import ast
import hashlib
import sys
from functools import cache
from pathlib import Path

from annovec.runtime.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
_PLUMBING = tuple(f"annovec.{name}" for name in ("runtime", "pipeline", "io.files", "io.hashing", "vectors.summary"))
"""No edit to these modules changes a result."""
_loaded = {path: path.read_bytes() for path in _PACKAGE.rglob("*.py")}
"""The source as it was when this process imported annovec, and so the code that runs here."""


def code_digest(*modules: str) -> str:
    """A key for these modules and all that they import of annovec. Comments, docstrings and layout do not count."""
    return hashlib.sha256(repr(sorted(code_of(*modules).items())).encode()).hexdigest()[:24]


def code_of(*modules: str) -> dict[str, str]:
    """The key of each of those modules. One that was edited after this process loaded it is an error."""
    found: dict[str, str] = {}
    waiting, seen = list(modules), {"annovec"}
    while waiting:
        module = waiting.pop()
        if module in seen or module.startswith(_PLUMBING):
            continue
        seen.add(module)
        if path := _path(module):
            source, package = path.read_bytes(), module.partition(".")[0]
            found[module], imported = _read(_loaded.setdefault(path, source), package)
            if _read(source, package)[0] != found[module]:
                raise InputError(
                    f"{path} was edited after Python loaded it. Restart the kernel, or run the command again. "
                    "Finished work that the edit does not touch is kept."
                )
            waiting += imported
    return found


@cache
def _path(module: str) -> Path | None:
    package, *parts = module.split(".")
    stem = Path(next(iter(getattr(sys.modules.get(package), "__path__", ())), _PACKAGE)).resolve().joinpath(*parts)
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    return path if parts and path.is_file() else None


@cache
def _read(source: bytes, package: str) -> tuple[str, list[str]]:
    """A key for a module's code without its docstrings, and what it imports of annovec and of its own package."""
    tree, imported = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not _does_nothing(line)]
        elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] in ("annovec", package):
            imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), imported


def _does_nothing(line: ast.stmt) -> bool:
    return isinstance(line, ast.Pass) or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
