"""A report's record of versions, settings, data, hardware and times."""

import contextlib
import importlib.metadata
import json
import platform
import subprocess
import threading
from pathlib import Path
from typing import Any

import psutil

from annovec import __version__
from annovec.datasets.sources import pinned, sources
from annovec.io.files import PROJECT, read_json, write_text
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import cores

_PACKAGES = ["numpy", "numba", "scipy", "pandas", "pyarrow", "scikit-learn", "spacy", "en_core_web_sm", "papermill"]


def machine() -> dict[str, Any]:
    from llvmlite.binding import get_host_cpu_name

    memory = round(psutil.virtual_memory().total / 1e9)
    return {"system": platform.system(), "processor": get_host_cpu_name(), "cores": cores(), "memory_gb": memory}


def versions() -> dict[str, str]:
    found = {"annovec": __version__, "python": platform.python_version()}
    for name in _PACKAGES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return found


def commit() -> str | None:
    """The checkout's commit, which ends in "-edited" if the library or the notebooks differ from it."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=PROJECT, text=True, stderr=subprocess.DEVNULL).strip()

    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        if (PROJECT / ".git").exists():
            edited = git("--no-optional-locks", "status", "--porcelain", "lib", "notebooks")
            return git("rev-parse", "--short", "HEAD") + "-edited" * bool(edited)
    return None


def read(folder: Path) -> dict[str, Any]:
    """The entry of each notebook in a report's record."""
    path = folder / "record.json"
    return read_json(path)["notebooks"] if path.exists() else {}


def write(folder: Path, staged: Path, name: str, run: dict[str, Any]) -> dict[str, str]:
    """Stage the folder's record with this run of a notebook added. Return the title of each notebook in it."""
    notebooks = read(folder)
    before = notebooks[name] if notebooks.get(name, {}).get("machine") == machine() else run
    # A run that finds its steps cached says nothing of their cost, so the most that they have cost here is kept too.
    most = {f"most_{cost}": max(run[cost], before.get(f"most_{cost}", before[cost])) for cost in ("seconds", "peak_gb")}
    code = code_digest(
        "annovec.text.annotate", "annovec.models.fusion", "annovec.models.glove", "annovec.models.attr2vec"
    )
    notebooks[name] = run | most | {"machine": machine(), "code": code, "commit": commit()}
    used = {source for entry in notebooks.values() for source in entry.get("sources", ())}
    checksums = {source: pinned(source) for source in sources() if source in used}
    whole = {"versions": versions(), "machine": machine(), "sources": checksums, "notebooks": notebooks}
    write_text(staged / "record.json", json.dumps(whole, indent=1) + "\n")
    return {key: entry["title"] for key, entry in notebooks.items()}


class MemoryWatch:
    """`peak` is the most resident memory, in GB, of this process and all below it, sampled twice a second."""

    def __init__(self) -> None:
        self.peak = 0.0
        self._stop = threading.Event()

    def __enter__(self) -> "MemoryWatch":
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()

    def _watch(self) -> None:
        while not self._stop.wait(0.5):
            with contextlib.suppress(psutil.Error):
                family = [psutil.Process(), *psutil.Process().children(recursive=True)]
                self.peak = max(self.peak, round(sum(one.memory_info().rss for one in family) / 1e9, 2))
