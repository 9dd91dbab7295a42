"""A report's record of versions, settings, data, hardware and times."""

import contextlib
import importlib.metadata
import json
import platform
import threading
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

import psutil

from annovec import __version__
from annovec.datasets.sources import sources
from annovec.io.files import write_text
from annovec.io.hashing import digest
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


def write(folder: Path, staged: Path, name: str, run: dict[str, Any], settings: Any) -> dict[str, str]:
    """Stage the folder's record with this run of a notebook added. Return the title of each notebook in it."""
    path = folder / "record.json"
    earlier = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    notebooks = earlier.get("notebooks", {})
    values = asdict(settings) if is_dataclass(settings) and not isinstance(settings, type) else settings
    # A report is for sharing, so a path is recorded by its last part.
    values = {key: Path(value).name if isinstance(value, str) else value for key, value in values.items()}
    before = notebooks[name] if notebooks.get(name, {}).get("machine") == machine() else run
    # A run that finds its steps cached says nothing of their cost, so the most that they have cost here is kept too.
    most = {f"most_{cost}": max(run[cost], before.get(f"most_{cost}", before[cost])) for cost in ("seconds", "peak_gb")}
    notebooks[name] = run | most | {"machine": machine(), "code": code_digest("annovec.study.context")}
    notebooks[name]["settings"] = values
    data = {key: one.get("sha256") or one.get("digest") or one["files"] for key, one in sources().items()}
    checksums = {key: value if isinstance(value, str) else digest(value) for key, value in data.items()}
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
