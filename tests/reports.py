"""What the tests of notebooks and whole reports share."""

import json
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pandas as pd
import yaml
from jupyter_client.manager import start_new_kernel

from annovec.cli import main
from annovec.io.files import PROJECT

TINY = str(Path(__file__).with_name("tiny.yml"))
RELEASED = yaml.safe_load((Path(__file__).parent / "released" / "eafe7e1" / "surface.yml").read_text())
NOTEBOOKS = PROJECT / "notebooks"


def run(out, *arguments, profile=TINY):
    assert main(["run", *map(str, arguments), "--profile", str(profile), "--out", str(out)]) == 0
    return out


def table(folder, name, **options):
    return pd.read_csv(folder / "tables" / f"{name}.csv", **options)


def record(folder):
    return json.loads((folder / "record.json").read_text())["notebooks"]


def assert_released_files(folder, report):
    """The report has every file, and every table every column, that it had in release eafe7e1."""
    for name, columns in RELEASED["files"][report].items():
        assert (folder / name).is_file(), name
        assert not columns or set(columns) <= set(pd.read_csv(folder / name)), name


def edited(name, folder, replacements):
    """A copy of a notebook in `folder`. Each text to replace must occur exactly once."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    for old, new in replacements.items():
        (cell,) = [cell for cell in notebook.cells for _ in range(cell.source.count(old))]
        cell.source = cell.source.replace(old, new)
    folder.mkdir(exist_ok=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")
    return folder / f"{name}.ipynb"


def written(path, parameters, *sources):
    """A user's own notebook."""
    cells = [nbformat.v4.new_code_cell(source) for source in (parameters, *sources)]
    cells[0].metadata["tags"] = ["parameters"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def code_of(name):
    return [cell.source for cell in nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells if cell.cell_type == "code"]


@contextmanager
def live_kernel(folder):
    """A kernel as JupyterLab has it. Yields a function that runs a cell and returns all that the cell showed."""
    manager, client = start_new_kernel(cwd=str(folder), extra_arguments=["--log-level=ERROR"])

    def execute(source, interrupt_at=None):
        shown = []

        def keep(message):
            content = message["content"]
            shown.extend([content.get("text", ""), *content.get("traceback", [])])
            shown.append(content.get("data", {}).get("text/html") or content.get("data", {}).get("text/plain", ""))
            if interrupt_at and interrupt_at in content.get("text", ""):
                manager.interrupt_kernel()

        client.execute_interactive(source, output_hook=keep, timeout=600, stop_on_error=False)
        return "\n".join(filter(None, shown))

    try:
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
