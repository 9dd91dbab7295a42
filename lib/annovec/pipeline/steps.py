"""Steps of work. A step is computed when its value is first needed, and then kept in this machine's cache."""

import contextlib
import inspect
import io
import json
import pickle
import pkgutil
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import scipy.special
from threadpoolctl import threadpool_limits

from annovec.io.files import atomic, data_home, write_text
from annovec.io.hashing import file_digest
from annovec.pipeline import session
from annovec.pipeline.keys import Describer, Key, content_of
from annovec.runtime.errors import DamagedCorpusError, InputError, Interrupted, MissingRunError
from annovec.runtime.fingerprint import code_of
from annovec.runtime.parallel import scheduler, spread


class Step:
    """`function(*arguments, **options)`. An argument may be or hold other steps. A file counts by its content."""

    trains = False
    here = False
    """It uses every core by itself, so it runs in this process and alone."""
    origin: Any = None
    """Anything else that fixes its value, such as the checksum of a download."""

    def __init__(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> None:
        self.function, self.arguments, self.options = function, arguments, options
        self.name = re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
        try:
            with contextlib.suppress(ValueError):  # Some built-in functions have no signature.
                inspect.signature(function).bind(*arguments, **options)
        except TypeError as error:
            raise InputError(f"These arguments do not fit {self.name}: {error}.") from None

    def but(self, *, here: bool | None = None, origin: Any = None) -> "Step":
        self.here, self.origin = self.here if here is None else here, origin or self.origin
        return self

    @property
    def value(self) -> Any:
        return values([self])[0]

    def __repr__(self) -> str:
        shown = [repr(one) for one in self.arguments if isinstance(one, Step | str | int | list)]
        return f"{self.name}({', '.join(shown + [f'{name}={value!r}' for name, value in self.options.items()])})"


class Run(Step):
    """A step that trains something. Its time is recorded, and a redraw never computes it."""

    trains = True


@dataclass(eq=False)
class Job:
    """A step with its key fixed. Its inputs are jobs too."""

    step: Step
    call: tuple[tuple[Any, ...], dict[str, Any]]
    inputs: list["Job"]
    key: Key
    library: dict[str, str]
    """The key of each module of annovec that it runs."""
    files: dict[Path, str | None]
    own: set[str]
    """The user's modules that it or its inputs run."""
    path: Path

    @property
    def done(self) -> bool:
        return self.path.with_suffix(".json").exists()

    @cached_property
    def runs(self) -> list["Job"]:
        """Itself if it trains, or else the nearest jobs behind it that do."""
        return [self] if self.step.trains else list(dict.fromkeys(run for job in self.inputs for run in job.runs))

    def load(self) -> tuple[Any, dict[str, float]] | None:
        """The value, and the processor time of each run behind it. A damaged entry is dropped."""
        try:
            record = json.loads(self.path.with_suffix(".json").read_text())
            if record["sha256"] == file_digest(self.path):
                with self.path.open("rb") as stream:
                    return pickle.load(stream), record["seconds"]
        except (OSError, ValueError, KeyError, TypeError, AttributeError, ImportError):
            pass
        self.path.with_suffix(".json").unlink(missing_ok=True)
        return None

    def get(self) -> tuple[Any, dict[str, float]]:
        if not (found := self.load()):
            self.run()
        if not (found := found or self.load()):
            raise InputError(f"The value of the step {self.step.name} cannot be read back from {self.path}.")
        return found

    def run(self) -> None:
        if code_of(*self.library) != self.library:
            raise InputError("A worker has other annovec code than this process. Restart the kernel and the workers.")
        for path in (path for path, checksum in self.files.items() if content_of(path) != checksum):
            raise InputError(f"{path} changed while the work was under way. Run it again.")
        try:
            self._run()
        except DamagedCorpusError:
            self._forget_inputs()
            self._run()

    def _run(self) -> None:
        inputs = {job: job.get() for job in self.inputs}
        arguments, options = _replaced(self.call, Job, lambda job: inputs[job][0])
        started = time.process_time()
        with threadpool_limits(1):
            value = self.step.function(*arguments, **options)
        seconds = {recipe: taken for _, times in inputs.values() for recipe, taken in times.items()}
        seconds |= {self.key.recipe: round(time.process_time() - started, 3)} if self.step.trains else {}
        with atomic(self.path) as scratch:
            with scratch.open("wb") as stream:
                cloudpickle.dump(value, stream)  # Plain pickle cannot write an object whose class is in a cell.
            record = {"sha256": file_digest(scratch), "seconds": seconds}
        write_text(self.path.with_suffix(".json"), json.dumps(record))

    def _forget_inputs(self) -> None:
        for job in self.inputs:
            if not job.step.trains:
                job.path.with_suffix(".json").unlink(missing_ok=True)
                job._forget_inputs()


def freeze(steps: Iterable[Step]) -> list[Job]:
    """Take the keys now, so that they describe the code, the values and the files as they are at this moment."""
    jobs: dict[Step, Job] = {}
    library = cache(code_of)

    def job_of(step: Step) -> Job:
        if step not in jobs:
            inputs: list[Job] = []
            call = _replaced((step.arguments, step.options), Step, job_of)
            _replaced(call, Job, inputs.append)
            describer = Describer(lambda value: job_of(value).key if isinstance(value, Step) else None, library)
            key = describer.key(step.function, step.arguments, sorted(step.options.items()), step.origin)
            modules, own = sorted(describer.modules), describer.own.union(*(job.own for job in inputs))
            path = data_home() / "work" / "steps" / f"{step.name}-{key.local}"
            jobs[step] = Job(step, call, inputs, key, library(*modules), describer.files, own, path)
        return jobs[step]

    return [job_of(step) for step in steps]


def values(steps: Iterable[Step], label: str = "Computing") -> list[Any]:
    """The value of each step. Those that are not in the cache are spread over the cores."""
    if session.current.rehearsal:
        raise MissingRunError("A rehearsal computes nothing.")
    jobs = freeze(steps)
    for _ in compute(jobs, label):
        pass
    return [job.get()[0] for job in jobs]


def compute(wanted: list[Job], label: str, extras: Sequence[Job] = ()) -> Iterator[Job]:
    """Compute the wanted jobs and their inputs, and yield each job as soon as it is done.

    An extra job is computed as soon as the runs behind it are there, and never causes any training. Its failure is
    ignored, since the page that wants it will report that.
    """
    missing: dict[Key, Job] = {}

    def visit(job: Job) -> None:
        if job.key not in missing and not job.done:
            for earlier in job.inputs:
                visit(earlier)
            missing[job.key] = job

    for job in wanted:
        visit(job)
    yield from (job for job in [*wanted, *extras] if job.done)
    if session.current.mode == "redraw" and any(job.step.trains or job.step.here for job in missing.values()):
        raise MissingRunError("A redraw trains and parses nothing, and this step is not among the stored results.")
    followers = {job.key: job for job in [*extras, *wanted] if job.runs and not job.step.trains and not job.done}
    total = len(missing)
    try:
        while batch := _next_batch(missing, followers):
            if len(batch) == 1 and (batch[0][0].step.here or not scheduler()):
                done: Iterable[int] = [_work(0, *batch[0])]
            else:
                packed = [(pack([work[0], *work[1]], (at, *work)),) for at, work in enumerate(batch)]
                done = spread(_unpack, packed, label, ordered=False)
            for at in done:
                if batch[at][2] and not batch[at][0].done:
                    raise InputError(f"A worker's result is not in {data_home()}. Every worker must share that folder.")
                for job in (batch[at][0], *batch[at][1]):
                    if job.done:
                        missing.pop(job.key, None)
                        yield job
    except KeyboardInterrupt:
        kept = total - sum(not job.done for job in missing.values())
        raise Interrupted(
            f"Interrupted. {kept} of these {total} steps are finished and kept, as is any text that was parsed. "
            "Run it again to do the rest."
        ) from None


def _next_batch(missing: dict[Key, Job], followers: dict[Key, Job]) -> list[tuple[Job, list[Job], bool]]:
    """The jobs that can start, each with those that wait for it alone, and whether it has to succeed."""
    ready = [job for job in missing.values() if not any(earlier.key in missing for earlier in job.inputs)]
    batch = {job.key: (job, list[Job](), True) for job in [job for job in ready if job.step.here][:1] or ready}
    alone = any(job.step.here for job in ready)
    for key, job in list(followers.items()):
        waits = [run.key for run in job.runs if not run.done]
        if len(waits) == 1 and waits[0] in batch:
            batch[waits[0]][1].append(followers.pop(key))
        elif not waits and not alone and key not in missing:
            batch[key] = (followers.pop(key), [], False)
    return list(batch.values())


def _work(at: int, job: Job, followers: list[Job], needed: bool) -> int:
    for one in [job, *followers]:
        with contextlib.nullcontext() if needed and one is job else contextlib.suppress(Exception):
            if not one.done:
                one.run()
    return at


def _unpack(packed: bytes) -> int:
    return _work(*cloudpickle.loads(packed))


def pack(jobs: Iterable[Job], value: Any) -> bytes:
    """Pickle a value that holds jobs. The user's code goes along, so a worker runs the code that the keys describe."""
    for name in set().union(*(job.own for job in jobs)) & set(sys.modules) - {"__main__"}:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    _Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """SciPy's ufuncs name no module, so pickle would look for one that a cell imported in the worker's __main__."""
        if isinstance(value, np.ufunc) and any(value is one for one in vars(scipy.special).values()):
            return pkgutil.resolve_name, (f"scipy.special:{value.__name__}",)
        return super().reducer_override(value)


def _replaced(value: Any, kind: type, by: Callable[[Any], Any]) -> Any:
    """A copy of nested lists, tuples and dicts, with `by` applied to each value of that kind."""
    if isinstance(value, kind):
        return by(value)
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(_replaced(one, kind, by) for one in value)
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(_replaced(one, kind, by) for one in value)
    return {name: _replaced(one, kind, by) for name, one in value.items()} if type(value) is dict else value
