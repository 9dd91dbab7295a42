"""What one core of this machine can do at best, and how long a first call takes."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from annovec.kernels import simd
from annovec.kernels.jit import kernel
from benchmark.clock import environment, timed
from benchmark.workloads import ARITHMETIC, CACHE, MEMORY

_FIRST_CALLS = {
    "import annovec": "import annovec",
    "import annovec and a first fit": "import annovec; annovec.Word2Vec(min_count=1).fit([['a', 'b'], ['b', 'c']])",
}


def machine_limits() -> dict[str, float]:
    """Billions a second: of operations in a matrix product, of bytes in updates of cached rows, and in a long copy."""
    rng = np.random.default_rng(0)
    square, table = rng.random((1024, 1024), np.float32), simd.table(1024, 100)
    rows, (source, target) = rng.integers(len(table), size=1 << 20), np.ones((2, 1 << 27), np.uint8)
    with threadpool_limits(1):
        return {
            ARITHMETIC: 2 * len(square) ** 3 / _best(lambda: square @ square) / 1e9,
            CACHE: 2 * table.itemsize * len(rows) / _best(lambda: _double(table, rows)) / 1e9,
            MEMORY: 2 * source.nbytes / _best(lambda: np.copyto(target, source)) / 1e9,
        }


def start_up() -> dict[str, float]:
    """Wall seconds of a fresh Python. The best of a few runs, because the first may have to compile."""
    run = partial(subprocess.run, env=environment(1), check=True)
    return {name: _best(partial(run, [sys.executable, "-c", code]), 3) for name, code in _FIRST_CALLS.items()}


def _best(work: Callable[[], Any], runs: int = 7) -> float:
    return min(timed(work)[0].wall for _ in range(runs))


@kernel
def _double(table: np.ndarray, rows: np.ndarray) -> None:
    for row in rows:
        vector = simd.load(table, row)
        simd.store(table, row, vector + vector)
