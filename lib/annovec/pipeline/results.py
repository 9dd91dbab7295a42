"""A report's `results/`: what its pages need of each run, in files that any machine can read without pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annovec.io.files import atomic, write_text
from annovec.pipeline import session
from annovec.pipeline.steps import Job, compute
from annovec.runtime.errors import InputError, MissingRunError

Stored = tuple[Any, dict[str, float]]
"""A value, and the processor time of the runs behind it."""


def gather(grid: Mapping[Any, list[Job]], folder: Path) -> dict[Any, list[Any]]:
    """The values of a grid of jobs: read from `folder` where the command allows it, or else computed and stored."""
    now, found = session.current, {}
    wanted = {job.key: job for jobs in grid.values() for job in jobs}
    status = dict.fromkeys(wanted, "missing" if now.mode == "redraw" else "new")
    for key, job in wanted.items() if now.mode != "train" else ():
        path = _any_code(folder, job) if now.mode == "redraw" else _path(folder, job)
        if stored := read(path):
            is_new = now.before and not (now.before / path.name).exists()
            found[key] = stored
            status[key] = "other code" if path != _path(folder, job) else "new" if is_new else "reused"
    if now.mode != "redraw":
        found |= _compute([job for key, job in wanted.items() if key not in found], folder)
    for name, jobs in grid.items():
        for job in jobs:
            kind = status[job.key] if job.runs or status[job.key] != "reused" else "reused values"
            if job.runs or kind != "new":
                vectors = job.inputs[0] if job.runs and not job.step.trains else job  # Its measures count as one run.
                now.runs.setdefault(kind, {}).setdefault(vectors.key.recipe, _label(name, job))
    now.seconds |= {recipe: taken for _, seconds in found.values() for recipe, taken in seconds.items()}
    # Models are compared seed by seed, so a seed that one of them lacks is left out for all.
    lacking = {at for jobs in grid.values() for at, job in enumerate(jobs) if job.key not in found}
    kept = {
        name: [found[job.key][0] for at, job in enumerate(jobs) if at not in lacking] for name, jobs in grid.items()
    }
    if lacking and not all(kept.values()):
        raise MissingRunError("The stored results lack runs that this cell needs.")
    return kept


def _compute(jobs: list[Job], folder: Path) -> dict[Any, Stored]:
    """What other pages need of a run is computed with it, so that they never have to train it again."""
    now = session.current
    writes = now.mode != "by hand" and any(not holds(folder, job) for job in jobs)
    extras = [job for job in now.planned if writes and not holds(folder, job)]
    waiting, found = {job.key for job in [*jobs, *extras]}, {}
    for job in compute(jobs, "Training and scoring", extras):
        if job.key in waiting:
            waiting.remove(job.key)
            found[job.key] = content = encode(*job.get())
            if now.mode != "by hand":
                _write(folder, job, content)
    results = {job.key: decode(found[job.key]) for job in jobs}
    for job in jobs:
        if now.before and job.runs and (old := read(_any_code(now.before, job))):
            distance = max(_distances(old[0], results[job.key][0]), default=None)
            now.moved |= {} if distance is None else {job.step.name: max(distance, now.moved.get(job.step.name, 0))}
    return results


def holds(folder: Path, job: Job) -> bool:
    return _path(folder, job).exists()


def _path(folder: Path, job: Job) -> Path:
    return folder / f"{job.step.name}-{job.key.recipe[:16]}-{job.key.code[:8]}.npz"


def _versions(folder: Path, job: Job) -> list[Path]:
    return sorted(folder.glob(f"{job.step.name}-{job.key.recipe[:16]}-*.npz"))


def _any_code(folder: Path, job: Job) -> Path:
    path = _path(folder, job)
    return path if path.exists() else next(iter(_versions(folder, job)), path)


def _write(folder: Path, job: Job, content: bytes) -> None:
    with atomic(path := _path(folder, job)) as scratch:
        scratch.write_bytes(content)
    for other in set(_versions(folder, job)) - {path}:
        other.unlink()
    if (files := session.current.files) != remembered_files(folder):
        write_text(folder / "files.json", json.dumps(files, indent=1, sort_keys=True) + "\n")


def remembered_files(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / "files.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def _label(name: Any, job: Job) -> str:
    seed = next((run.step.options["seed"] for run in job.runs if "seed" in run.step.options), None)
    return (" ".join(map(str, name)) if isinstance(name, tuple) else str(name)) + f" (seed {seed})" * (seed is not None)


def _distances(old: Any, new: Any) -> Iterator[float]:
    """The mean absolute difference of each pair of like columns of scores."""
    if isinstance(new, dict | pd.DataFrame) and type(old) is type(new):
        yield from (distance for name in new if name in old for distance in _distances(old[name], new[name]))
    elif isinstance(new, np.ndarray | pd.Series) and new.ndim == 1 and new.dtype.kind == "f":
        gaps = np.abs(np.asarray(new) - np.asarray(old)) if np.shape(old) == new.shape else np.empty(0)
        yield from [float(np.nanmean(gaps))] if np.isfinite(gaps).any() else []


def read(path: Path) -> Stored | None:
    """None for a file that is missing or damaged."""
    try:
        return decode(path.read_bytes())
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        return None


def encode(value: Any, seconds: dict[str, float]) -> bytes:
    """A compressed NumPy archive: the arrays, and a tree in JSON that says where each belongs."""
    arrays: list[np.ndarray] = []

    def tree(one: Any) -> Any:
        if isinstance(one, pd.DataFrame):
            columns = {name: column.to_numpy() for name, column in one.items()}
            return {"table": tree([columns, None if one.index.equals(pd.RangeIndex(len(one))) else list(one.index)])}
        if isinstance(one, np.ndarray) and one.dtype != object:
            arrays.append(one)
            return {"array": len(arrays) - 1}
        if isinstance(one, dict):
            return {"dict": [[tree(name), tree(item)] for name, item in one.items()]}
        if isinstance(one, list | tuple | np.ndarray):
            return {"tuple" if isinstance(one, tuple) else "list": [tree(item) for item in one]}
        if not isinstance(one := one.item() if isinstance(one, np.generic) else one, str | int | float | None):
            raise InputError(
                f"A result holds numbers, text, arrays, tables, lists and dicts, not a {type(one).__name__}."
            )
        return one

    header = json.dumps({"value": tree(value), "seconds": seconds}).encode()
    np.savez_compressed(stream := io.BytesIO(), *arrays, header=np.frombuffer(header, np.uint8))
    return stream.getvalue()


def decode(content: bytes) -> Stored:
    archive = np.load(io.BytesIO(content))

    def value(one: Any) -> Any:
        if not isinstance(one, dict):
            return one
        ((kind, parts),) = one.items()
        if kind == "array":
            return archive[f"arr_{parts}"]
        if kind == "table":
            return pd.DataFrame(*value(parts))
        if kind == "dict":
            return {value(name): value(item) for name, item in parts}
        return (tuple if kind == "tuple" else list)(map(value, parts))

    header = json.loads(archive["header"].tobytes())
    return value(header["value"]), header["seconds"]
