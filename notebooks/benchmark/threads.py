"""What a second thread gains, beside what a second process does, and what many threads do to quality."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import joblib
import numpy as np

from annovec.runtime.parallel import cores
from benchmark.clock import timed
from benchmark.workloads import Work

MANY = (1, 2, 8, 64)
_IDLE_LOOP = """import os
parent = os.getppid()
os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
while os.getppid() == parent: pass"""


def scaling(work: Work, repeats: int) -> dict[str, Any]:
    """Median wall seconds of a fit: on one thread, on two, on two while no core sleeps, and in two processes."""
    times, bits = [], set()
    for _ in range(repeats):
        (one, first), (two, second) = (timed(partial(work.fit, 0, threads)) for threads in (1, 2))
        with _cores_kept_awake():
            awake, third = timed(partial(work.fit, 0, 2))
        apart = joblib.Parallel(2, max_nbytes=None)(joblib.delayed(_second_fit)(work.model, work.data) for _ in "ab")
        times.append([one.wall, two.wall, awake.wall, np.mean(apart)])
        bits |= {(1, first.matrix.tobytes()), (2, second.matrix.tobytes()), (2, third.matrix.tobytes())}
    names = ["one thread", "two threads", "two threads, awake", "two processes"]
    return dict(zip(names, np.median(times, axis=0).tolist(), strict=True)) | {"same bits": len(bits) == 2}


def _second_fit(model: Any, data: Any) -> float:
    """The first fit loads the kernels, and gives the other process time to start."""
    return [timed(partial(model.fit, data, 0, 1))[0].wall for _ in range(2)][-1]


@contextlib.contextmanager
def _cores_kept_awake() -> Iterator[None]:
    """Run a loop on each core that gives way to any other work. Only Linux has that priority."""
    command = [sys.executable, "-S", "-c", _IDLE_LOOP]
    loops = [subprocess.Popen(command) for _ in range(cores() if hasattr(os, "SCHED_IDLE") else 0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def qualities(work: Work, seeds: int) -> dict[str, list[float]]:
    """MEN Spearman for each number of threads and each seed. It does not depend on how many cores run the threads."""
    return {str(threads): [work.men(work.fit(seed, threads)) for seed in range(seeds)] for threads in MANY}
