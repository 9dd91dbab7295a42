"""Independent jobs, spread over the local cores or over a Dask cluster."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

import joblib
import psutil
import tqdm.auto

from annovec.runtime.errors import InputError

T = TypeVar("T")
CONNECT_SECONDS = 10
_inside_job: ContextVar[bool] = ContextVar("inside_job", default=False)
_scheduler: ContextVar[str | None] = ContextVar("scheduler", default=None)
_notebook_scheduler: str | None = None


def cores() -> int:
    """The cores that this process may use, after affinity and container limits."""
    return int(joblib.cpu_count())


def progress(total: float, label: str, unit: str = "it") -> Any:
    """A progress bar that shows only once the work has lasted a second, and never inside a worker.

    Under `annovec run`, a notebook's bars go to the terminal and stay out of its page.
    """
    quiet = _inside_job.get() or bool(os.environ.get("ANNOVEC_QUIET"))
    options = {"total": total, "desc": label, "unit": unit, "delay": 1, "disable": quiet, "leave": False}
    options["unit_scale"] = unit == "B"
    if os.environ.get("ANNOVEC_OUT") and sys.__stderr__:
        return tqdm.tqdm(file=sys.__stderr__, mininterval=0.2 if sys.__stderr__.isatty() else 30, **options)
    return tqdm.auto.tqdm(**options)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Within the block, send parsing, counting and grids of models to the Dask scheduler at `address`."""
    token = _scheduler.set(address)
    try:
        yield
    finally:
        _scheduler.reset(token)


def use_cluster(address: str | None) -> None:
    """As `cluster`, for the rest of a notebook. An address that does not answer is an error now, before any work."""
    global _notebook_scheduler
    _notebook_scheduler = address
    if found := scheduler():
        connect(found).close()


def scheduler() -> str | None:
    """The address in force: from `cluster`, or else from ANNOVEC_SCHEDULER."""
    address = _scheduler.get() or _notebook_scheduler or os.environ.get("ANNOVEC_SCHEDULER")
    return None if _inside_job.get() else address or None


def spread(
    work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], label: str, *, workers: int | None = None,
    threads: bool = False, ordered: bool = True,
) -> Iterator[T]:  # fmt: skip
    """Yield `work(*job)` for each job, in order or else as each ends. `threads` suits work that releases the GIL."""
    if not jobs:
        return
    count = 1 if _inside_job.get() else min(workers or cores(), len(jobs))
    if address := scheduler():
        results = _on_cluster(address, work, jobs, ordered)
    elif count == 1:
        results = (work(*job) for job in jobs)
    else:
        how = "generator" if ordered else "generator_unordered"
        kind = {"prefer": "threads"} if threads else {"initializer": _end_with, "initargs": (os.getpid(),)}
        pool = joblib.Parallel(count, return_as=how, batch_size=1, **kind)
        results = pool(joblib.delayed(_job)(work, job) for job in jobs)
    with progress(len(jobs), label) as bar:
        for result in results:
            bar.update()
            yield result


def _end_with(parent: int) -> None:
    """End this worker when its parent is gone. A parent that is killed cannot end it."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _job(work: Callable[..., T], job: tuple[Any, ...]) -> T:
    token = _inside_job.set(True)
    try:
        return work(*job)
    finally:
        _inside_job.reset(token)


def connect(address: str) -> Any:
    """A Dask client with at least one worker, or an error that says what is missing."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install it with: pip install distributed") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Start one with: dask scheduler") from error
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"The scheduler at {address} has no workers. Start one with: dask worker {address}") from None
    return client


def _on_cluster(address: str, work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], ordered: bool) -> Iterator[T]:
    """Dask runs a dead worker's jobs again elsewhere, which is safe because every job writes atomically."""
    with connect(address) as client:
        futures = [client.submit(_job, work, job, pure=False, priority=-at) for at, job in enumerate(jobs)][::-1]
        if not ordered:
            from distributed import as_completed

            yield from (future.result() for future in as_completed(futures, loop=client.loop))
        while ordered and futures:
            yield futures.pop().result()
