"""Find notebooks, read what their cells define and use, and run their cells out of sight."""

import ast
import contextlib
import dataclasses
import io
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import annovec
from annovec.io.files import PROJECT, expanded
from annovec.pipeline import session
from annovec.pipeline.keys import instructions
from annovec.report import output
from annovec.runtime import checks
from annovec.runtime.errors import InputError, MissingRunError

NOTEBOOKS = PROJECT / "notebooks"
_MAGIC = re.compile(r"^[ \t]*(?:%time |[%!].*)", re.MULTILINE)


class Cell(NamedTuple):
    source: str
    tags: set[str]


class Statement(NamedTuple):
    node: ast.stmt
    code: Any
    reads: set[str]
    writes: set[str]


def locate(name: str, beside: Path | None = None, named: Mapping[str, Path] | None = None) -> Path:
    """A notebook by its path, or by its name: among the `named`, in the folder `beside`, or among the packaged."""
    path, stem = expanded(name), name.removesuffix(".ipynb")
    if path.suffix == ".ipynb" and (found := (beside or Path()) / path).is_file():
        return found.resolve()
    if path.name != name:
        raise InputError(f"There is no notebook at {path.resolve()}. A notebook's file ends in .ipynb.")
    available = {path.stem: path for folder in (NOTEBOOKS, beside) if folder for path in folder.glob("*.ipynb")}
    checks.known(stem, available := available | dict(named or {}), "notebook")
    return available[stem].resolve()


def cells(path: Path, kind: str = "code") -> list[Cell]:
    """A notebook's cells of one kind. They are read as plain JSON, since nbformat takes two seconds to import."""
    try:
        listed = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == kind]
        return [Cell("".join(cell["source"]), set(cell.get("metadata", {}).get("tags", []))) for cell in listed]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a notebook of format 4 ({error}). Save it again in Jupyter.") from None


def title(path: Path) -> str:
    """The notebook's first heading, or else its name."""
    lines = (line for cell in cells(path, "markdown") for line in cell.source.splitlines())
    return next((line.lstrip("# ") for line in lines if line.startswith("#")), path.stem)


@cache
def statements(source: str) -> list[Statement]:
    """A cell's statements without its magics, compiled one by one as IPython does. A broken cell has none."""
    for text in (source, _MAGIC.sub("", source)):
        with contextlib.suppress(SyntaxError):
            return [_statement(node) for node in ast.parse(text).body]
    return []


def _statement(node: ast.stmt) -> Statement:
    code = compile(ast.Module([node], []), "<cell>", "exec", dont_inherit=True)
    steps = list(instructions(code))
    writes = {name for operation, name in steps if operation == "STORE_NAME"}
    for part in ast.walk(node):  # `models["CBOW"] = …` and `models.update(…)` write to models too.
        stored = isinstance(part, ast.Subscript) and not isinstance(part.ctx, ast.Load)
        if stored or (isinstance(part, ast.Attribute) and part.attr in ("update", "append", "extend", "pop")):
            writes |= {re.split(r"\W", ast.unparse(part))[0]}
    return Statement(
        node, code, {name for operation, name in steps if operation in ("LOAD_NAME", "LOAD_GLOBAL")}, writes
    )


def assignments(source: str) -> Iterator[tuple[str, ast.expr]]:
    for node in (statement.node for statement in statements(source)):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((target.id, node.value) for target in targets if isinstance(target, ast.Name))


def parameters_of(path: Path) -> dict[str, Any]:
    """The values in a notebook's parameter cell. One that has to be computed is given as None."""
    found: dict[str, Any] = {}
    for source in (cell.source for cell in cells(path) if "parameters" in cell.tags):
        found |= dict.fromkeys(name for statement in statements(source) for name in sorted(statement.writes))
        for name, node in assignments(source):
            with contextlib.suppress(ValueError, TypeError):
                found[name] = ast.literal_eval(node)
    return found


def names_read(path: Path) -> set[str]:
    return {name for cell in cells(path) for statement in statements(cell.source) for name in statement.reads}


def run_quietly(path: Path, chosen: list[Cell], namespace: dict[str, Any], injected: Mapping[str, Any] = {}) -> None:
    """Run a notebook's cells in `namespace`, without showing or saving anything."""
    now = session.current
    with output.quietly(), contextlib.redirect_stdout(io.StringIO()):
        for cell in chosen:
            try:
                for statement in statements(cell.source):
                    exec(statement.code, namespace)
            except MissingRunError:
                now.lacking = True
            except InputError:
                raise
            except Exception as error:
                if not now.lacking or "unexpected keyword" in str(error):
                    raise explain(path, cell.source, type(error).__name__, str(error)) from error
            namespace |= injected if "parameters" in cell.tags else {}


def explain(path: Path, source: str, kind: str, message: str) -> InputError:
    """An error in a cell, as one message that says where it is."""
    if unknown := re.match(r"(\w+)\.__init__\(\) got an unexpected keyword argument '(\w+)'", message):
        with contextlib.suppress(AttributeError):
            names = [field.name for field in dataclasses.fields(getattr(annovec, unknown[1]))]
            checks.known(unknown[2], names, f"{unknown[1]} setting")
    return InputError(f"{path.name} failed in the cell that starts with {opening(source)}. {kind}: {message}")


def opening(source: str) -> str:
    """The start of a cell, by which a reader can find it."""
    line = source.strip().partition("\n")[0]
    return f"`{line[:50]}{'…' * (len(line) > 50)}`"
