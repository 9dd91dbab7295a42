"""Run notebooks with papermill, and publish each one's page, tables and figures once it has ended well."""

import ast
import logging
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
import papermill
import yaml
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from annovec.io.files import PROJECT, claim_folder, write_text
from annovec.report import pages
from annovec.report.output import reports_folder
from annovec.runtime.errors import InputError
from annovec.study import record
from annovec.study.mine import Mine
from annovec.study.parameters import check_name, check_values
from annovec.study.profile import Profile

NOTEBOOKS = PROJECT / "notebooks"
_PATHS = {"profile", "corpus", "aliases", "focus", "text", "date", "id", "spans", "pipeline", "folder", "scheduler"}
"""Parameters whose value is taken as typed, since YAML would misread a name such as `2016` or `a: b.csv`."""
_QUIET_EXIT = "--IPKernelApp.exec_lines=__import__('logging').getLogger('asyncio').disabled = True"
"""ipykernel now and then complains of a pending task as it ends."""


class _ThisPython(AsyncKernelManager):
    """A kernel in this environment, whichever kernels the user has installed."""

    def __init__(self, **options: Any) -> None:
        transport = "tcp" if os.name == "nt" else "ipc"
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport=transport, **options)


def run(names: list[str], profile: str, assignments: list[str], out: str | None) -> Path:
    """Check everything, then run the named notebooks, or all of the profile's. Return the report's folder."""
    given = dict(_assignment(text) for text in assignments)
    profile = given.pop("profile", profile)
    available = {path.stem: path for path in NOTEBOOKS.glob("*.ipynb")}
    names = [Path(name).name.removesuffix(".ipynb") for name in names] or Profile.load(profile).notebooks
    for name in names:
        check_name(name, available, "notebook")
    declared = {name: parameters_of(available[name]) for name in names}
    for parameter in given:
        check_name(parameter, set().union(*declared.values()))
    chosen = {name: {k: v for k, v in given.items() if k in declared[name]} for name in names}
    settings: dict[str, Any] = dict(chosen)
    for name in names:
        if "profile" in declared[name]:
            settings[name] = Profile.load(profile, {k: v for k, v in chosen[name].items() if v is not None})
            chosen[name] = {**chosen[name], "profile": profile}
        elif name == "your-corpus":
            check_values(Mine, chosen[name])
            settings[name] = Mine(**chosen[name])
    default = Path(profile).stem if "profile" in declared[names[0]] else getattr(settings[names[0]], "name", names[0])
    folder = claim_folder(out or reports_folder() / default, "report")
    for name in names:
        print(f"Running {name}", file=sys.stderr, flush=True)
        _run_one(available[name], chosen[name], settings[name], folder)
    return folder


def parameters_of(notebook: Path) -> set[str]:
    cells = nbformat.read(notebook, 4).cells
    source = "\n".join(cell.source for cell in cells if "parameters" in cell.metadata.get("tags", []))
    nodes = ast.walk(ast.parse(source))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Write a parameter as NAME=VALUE, not {text!r}.")
    try:
        return name, value if name in _PATHS and value not in ("null", "false") else yaml.safe_load(value)
    except yaml.YAMLError:
        raise InputError(f"The value of {name} is not valid YAML: {value!r}.") from None


def _run_one(notebook: Path, parameters: dict[str, Any], settings: Any, folder: Path) -> None:
    """The notebook writes to a scratch folder, so that a failed or killed run leaves the earlier report whole."""
    for abandoned in folder.glob(f".{notebook.stem}.*.part"):
        shutil.rmtree(abandoned)
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix=f".{notebook.stem}.", suffix=".part", dir=folder) as scratch:
        staged = Path(scratch)
        with record.MemoryWatch() as memory:
            executed = _execute(notebook, parameters, staged)
        write_text(staged / f"{notebook.stem}.html", page := pages.page(executed))
        run = {"title": pages.title(executed), "seconds": round(time.monotonic() - started, 1), "peak_gb": memory.peak}
        titles = record.write(folder, staged, notebook.stem, run, settings)
        if "index" not in titles:
            contents = pages.frame("annovec report", "<h1>Pages</h1>" + pages.links(titles))
            write_text(staged / "index.html", contents if len(titles) > 1 else page)
        for path in sorted(staged.rglob("[!.]*")):
            if path.is_file():
                (target := folder / path.relative_to(staged)).parent.mkdir(exist_ok=True)
                path.replace(target)


def _execute(notebook: Path, parameters: dict[str, Any], staged: Path) -> Any:
    logging.getLogger("papermill").setLevel(logging.ERROR)
    os.environ["ANNOVEC_OUT"] = str(staged)
    # The kernel ends with joblib's idle workers still alive. Their tracker cleans up after them, and says so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    # papermill would expand {braces} in a path, so it gets the notebook itself.
    source = nbformat.read(notebook, 4)
    try:
        return papermill.execute_notebook(
            source,
            None,
            parameters,
            kernel_name="python3",
            progress_bar=False,
            kernel_manager_class=_ThisPython,
            extra_arguments=["--IPKernelApp.capture_fd_output=False", "--log-level=ERROR", _QUIET_EXIT],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in ("InputError", "DivergenceError", "OSError", "PermissionError"):
            raise InputError(error.evalue) from None
        raise
    finally:
        del os.environ["ANNOVEC_OUT"]
