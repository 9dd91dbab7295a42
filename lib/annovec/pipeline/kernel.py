"""The hidden cells that `annovec run` adds to a notebook. They run in its kernel."""

import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from IPython import get_ipython
from threadpoolctl import threadpool_limits

from annovec.datasets import sources
from annovec.io.files import write_text
from annovec.pipeline import session
from annovec.pipeline.parameters import shareable
from annovec.report.output import warn
from annovec.runtime.errors import MissingRunError


def begin(handover: str) -> None:
    """Take the command's session. A module beside the notebook can be imported, as it can in JupyterLab."""
    session.current = now = pickle.loads(Path(handover).read_bytes())
    os.environ["ANNOVEC_OUT"] = str(Path(handover).parent)
    sys.path.append(str(now.notebook.parent))
    get_ipython().observe(_fall_silent, "exit_now")
    if now.mode == "redraw":
        # Pages are redrawn side by side, where more threads and workers would only wait for each other.
        threadpool_limits(1)
        os.environ["LOKY_MAX_CPU_COUNT"] = "1"
        get_ipython().set_custom_exc((Exception,), _go_on_without_runs)


def _fall_silent(change: Any) -> None:
    """ipykernel's threads close their sockets in a race, which ZeroMQ may complain of. The notebook is over by then."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _go_on_without_runs(shell: Any, kind: type, error: Exception, trace: Any, tb_offset: Any = None) -> None:
    session.current.lacking |= isinstance(error, MissingRunError)
    if session.current.lacking:
        warn("This part is left out, because runs that it needs are missing.")
    else:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def note_parameters(namespace: dict[str, Any], names: list[str]) -> None:
    session.current.values = shareable({name: namespace.get(name) for name in names})


def finish(namespace: dict[str, Any], summary: str) -> None:
    """Tell the command what the notebook really used."""
    now, study = session.current, namespace.get("_study")
    found = {
        "settings": now.values | shareable(study.parameters.values if study else {}),
        "models": list(now.models),
        "claims": list(now.claims),
        "sources": sorted(sources.used),
        "runs": {status: list(names.values()) for status, names in now.runs.items()},
        "moved": now.moved,
    }
    write_text(summary, json.dumps(found))
