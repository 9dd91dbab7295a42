"""Run one notebook with papermill, and publish its page, tables and figures once it has ended well."""

import ast
import json
import logging
import os
import pprint
import threading
import time
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError

from annovec.io.files import claim_folder, scratch_in, write_text
from annovec.pipeline import notebooks, record
from annovec.pipeline.processes import kernel_manager
from annovec.pipeline.session import Session
from annovec.pipeline.steps import pack
from annovec.report import links, pages
from annovec.runtime.errors import InputError

_QUIET_EXIT = "--IPKernelApp.exec_lines=__import__('logging').getLogger('asyncio').disabled = True"
"""ipykernel now and then complains of a pending task as it ends."""
_RARE_COLLECTIONS = "--IPKernelApp.exec_lines=__import__('gc').set_threshold(100_000)"
"""At Python's usual threshold, the garbage collector takes a sixth of the time of a page's imports."""
_OPTIONS = ["--IPKernelApp.capture_fd_output=False", "--log-level=ERROR", _QUIET_EXIT]
_publishing = threading.Lock()
_PLAIN_ERRORS = (InputError, *InputError.__subclasses__(), OSError, PermissionError)


def publish(task: Session, parameters: dict[str, Any], contents: dict[str, str]) -> bool:
    """Return whether the page makes claims. It is written to a scratch folder, so a failed run leaves the old page.

    `contents` has the title of each page that the report will have, in order.
    """
    assert task.notebook and task.folder
    name, folder, started = task.notebook.stem, task.folder, time.monotonic()
    with scratch_in(folder) as scratch:
        staged = claim_folder(scratch, "report")
        with record.MemoryWatch() as memory, kernel_manager() as manager:
            executed = _execute(task, task.notebook, parameters, staged, manager)
        used = json.loads((staged / ".summary").read_text(encoding="utf-8"))
        _show_values(executed, used["settings"])
        title = notebooks.title(task.notebook)
        body = pages.body(executed, used["runs"], used["moved"], explain="notebooks" in used["settings"])
        body = links.resolved(body, name, contents, lambda path: (folder / path).exists())
        write_text(staged / f"{name}.html", page := pages.frame(title, body, alone=len(contents) < 2))
        cost = {"seconds": round(time.monotonic() - started, 1), "peak_gb": memory.peak}
        with _publishing:
            used["files"], earlier = _saved(staged), record.read(folder)
            titles = record.write(folder, staged, name, {"title": title, "mode": task.mode} | cost | used)
            if "index" not in titles:
                listing = pages.frame("annovec report", "<h1>Pages</h1>" + links.listed(titles))
                write_text(staged / "index.html", listing if len(titles) > 1 else page)
            for path in sorted(staged.rglob("[!.]*")):
                if path.is_file():
                    (target := folder / path.relative_to(staged)).parent.mkdir(parents=True, exist_ok=True)
                    path.replace(target)
            dropped = set(earlier.pop(name, {}).get("files", [])).intersection(_saved(folder))
            for file in dropped.difference(used["files"], *(entry.get("files", []) for entry in earlier.values())):
                (folder / file).unlink()
    return bool(used["claims"])


def _saved(folder: Path) -> list[str]:
    """The tables, figures and summary in a folder. The record lists each page's, so that none outlives its page."""
    patterns = "tables/[!.]*.*", "figures/[!.]*.*", "README.md"
    return sorted(path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern))


def _execute(task: Session, path: Path, parameters: dict[str, Any], staged: Path, manager: type) -> Any:
    def hidden(call: str) -> Any:
        source = f"__import__('annovec.pipeline.kernel').pipeline.kernel.{call}"
        return nbformat.v4.new_code_cell(source, metadata={"tags": [pages.HIDDEN]})

    (staged / ".session").write_bytes(pack(task.planned, task))
    notebook = nbformat.v4.upgrade(nbformat.read(path, 4))
    notebook.metadata["kernelspec"] = {"name": "python3", "language": "python", "display_name": "Python 3"}
    cells = notebook.cells
    for cell in cells if task.mode == "redraw" else ():
        cell.metadata["tags"] = [*_tags(cell), "raises-exception"]
    after = [at + 1 for at, cell in enumerate(cells) if {"parameters", "injected-parameters"} & {*_tags(cell)}]
    cells.insert(max(after, default=0), hidden(f"note_parameters(globals(), {list(notebooks.parameters_of(path))})"))
    cells.insert(0, hidden(f"begin({str(staged / '.session')!r})"))
    cells.append(hidden(f"finish(globals(), {str(staged / '.summary')!r})"))
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    # The kernel ends with joblib's idle workers still alive. Their tracker cleans up after them, and says so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    try:
        # papermill would expand {braces} in a path, so it gets the notebook itself.
        executed = papermill.execute_notebook(
            notebook,
            None,
            parameters,
            kernel_name="python3",
            progress_bar=False,
            kernel_manager_class=manager,
            extra_arguments=_OPTIONS + [_RARE_COLLECTIONS] * (task.mode == "redraw"),
        )
    except DeadKernelError:
        raise InputError(
            f"The Python that ran {path.name} was killed, most likely for want of memory. Finished work is kept. "
            "Set ANNOVEC_MEMORY to the gigabytes that are free, or take fewer documents."
        ) from None
    except papermill.PapermillExecutionError as error:
        if error.ename in (plain.__name__ for plain in _PLAIN_ERRORS):
            raise InputError(error.evalue) from None
        raise notebooks.explain(path, error.source, error.ename, error.evalue) from None
    if not (staged / ".summary").exists():
        raise InputError(f"{path.name} stopped before its last cell, so no page was written.")
    return executed


def _tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


def _show_values(notebook: Any, values: dict[str, Any]) -> None:
    """Write the values that were used into the parameter cell, beside their comments."""
    for cell in (cell for cell in notebook.cells if "parameters" in _tags(cell)):
        lines = [line.encode() for line in cell.source.split("\n")]  # The parser counts columns in bytes.
        for name, node in reversed(list(notebooks.assignments(cell.source))):
            if name in values and repr(values[name]) != ast.unparse(node) and node.end_lineno:
                text = pprint.pformat(values[name], width=150, sort_dicts=False).replace("\n", "\n    ")
                first, last = lines[node.lineno - 1], lines[node.end_lineno - 1]
                lines[node.lineno - 1 : node.end_lineno] = [
                    first[: node.col_offset] + text.encode() + last[node.end_col_offset :]
                ]
        cell.source = b"\n".join(lines).decode()
