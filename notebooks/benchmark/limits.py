"""What one core of this machine can do at best, how near each kernel comes, and how long a first call takes."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from annovec.kernels import contrast, factorize, simd, tally
from annovec.kernels.jit import kernel
from benchmark.clock import environment, timed

ARITHMETIC, CACHE, MEMORY = "fused multiply-adds, GFLOP/s", "rows in the cache, GB/s", "memory, GB/s"
_FIRST_CALLS = {
    "import annovec": "import annovec",
    "import annovec and a first fit": "import annovec; annovec.Word2Vec(min_count=1).fit([['a', 'b'], ['b', 'c']])",
}
_STEPS = 1 << 22


def machine_limits() -> dict[str, float]:
    """Billions a second: of operations in registers, of bytes in updates of cached rows, and of bytes in a long copy.

    The operations are independent chains. Six vectors of them fill the registers of AVX2, and twelve suit AVX-512.
    """
    chains, table = [simd.table(1, simd.LANES * vectors, 1) for vectors in (6, 12)], simd.table(256, 100)
    rows, (source, target) = np.random.default_rng(0).integers(len(table), size=1 << 20), np.ones((2, 1 << 27), "u1")
    return {
        ARITHMETIC: max(one.itemsize / 2 * _STEPS / _best(partial(_multiply_add, one, _STEPS)) / 1e9 for one in chains),
        CACHE: 2 * table.itemsize * len(rows) / _best(lambda: _double(table, rows)) / 1e9,
        MEMORY: 2 * source.nbytes / _best(lambda: np.copyto(target, source)) / 1e9,
    }


def start_up() -> dict[str, float]:
    """Wall seconds of a fresh Python. The best of a few runs, because the first may have to compile."""
    run = partial(subprocess.run, env=environment(1), check=True)
    return {name: _best(partial(run, [sys.executable, "-c", code]), 3) for name, code in _FIRST_CALLS.items()}


def _best(work: Callable[[], Any], runs: int = 25) -> float:
    return min(timed(work)[0].wall for _ in range(runs))


@kernel
def _multiply_add(chains: np.ndarray, steps: int) -> None:
    values, half = simd.load(chains, 0), simd.lane(chains, 0, 0) / np.float32(2)
    for _ in range(steps):
        values = values * half + half
    simd.store(chains, 0, values)


@kernel
def _double(table: np.ndarray, rows: np.ndarray) -> None:
    for row in rows:
        vector = simd.load(table, row)
        simd.store(table, row, vector + vector)


Tally = dict[str, float]
"""The operations and the bytes of one call, by the limit that they press against. A row's padding counts."""


def _contrast(_: Any, outputs: np.ndarray, work: contrast.Scratch, examples: int, rows: int) -> Tally:
    """A dot product and two updates for the target and each negative. `rows` more are read and written."""
    width = outputs.itemsize / 4
    return {ARITHMETIC: 6 * width * len(work.slopes) * examples, CACHE: 2 * outputs.itemsize * rows}


def _pairs(_: Any, inputs: Any, outputs: Any, pairs: np.ndarray, noise: Any, work: Any, *rest: Any) -> Tally:
    return _contrast(inputs, outputs, work, len(pairs), 2 * len(pairs))


def _bags(_: Any, inputs: Any, outputs: Any, changes: Any, windows: Any, noise: Any, work: Any, *rest: Any) -> Tally:
    spans = windows[1]
    words = int((spans[:, 2] - spans[:, 0]).sum())
    done = _contrast(inputs, outputs, work, len(spans), words)
    return done | {ARITHMETIC: done[ARITHMETIC] + outputs.itemsize / 2 * words}


def _glove(_: Any, words: factorize.Factors, contexts: Any, cells: Any, spans: np.ndarray, rate: Any) -> Tally:
    """A dot product, and for two rows a step, a root and two multiply-adds. The word's own rows stay in registers."""
    size, count = words.vectors.itemsize, int(np.diff(spans).sum())
    return {ARITHMETIC: (2 + 2 * 6) * size / 4 * count, CACHE: 4 * size * count}


def _machine(_: Any, factors: Any, contexts: Any, shift: Any, cells: np.ndarray, spans: Any, rate: Any) -> Tally:
    """For each variable: a dot product and a sum, but for the first; the sum without it; and AdaGrad as in GloVe."""
    used = np.concatenate([cells["context"][:0], *(cells["context"][start:stop] for start, stop in spans)])
    size, variables = factors.vectors.itemsize, int((2 + np.diff(contexts.offsets)[used]).sum())
    return {ARITHMETIC: (12 * variables - 4 * len(used)) * size / 4, CACHE: 4 * size * variables}


def _windows(rows: tally.Rows, text: tally.Text, n: int, first: int, seen: np.ndarray, *rest: Any) -> Tally:
    """The text is read once, each occurrence is written and read, and the rows are written."""
    return {MEMORY: text.words.nbytes + 2 * 32 * int(seen.sum()) + sum(column.nbytes for column in rows)}


def _product(_: Any, left: np.ndarray, right: np.ndarray, out: np.ndarray) -> Tally:
    return {ARITHMETIC: 2.0 * len(left) * right.size}


class Kernel(NamedTuple):
    module: Any
    name: str
    tally: Callable[..., Tally]
    """Takes the result of a call, and its arguments."""


KERNELS = {
    **dict.fromkeys(["skipgram", "deepwalk", "verse"], Kernel(contrast, "train_pairs", _pairs)),
    "cbow": Kernel(contrast, "train_bags", _bags),
    "glove": Kernel(factorize, "glove", _glove),
    "attr2vec": Kernel(factorize, "machine", _machine),
    "counts": Kernel(tally, "count_windows", _windows),
    "cnn": Kernel(np, "matmul", _product),
}


def tallied(row: str, work: Callable[[], Any]) -> dict[str, Any]:
    """Do the work, and add up the time, the operations and the bytes of every call of its kernel."""
    module, name, count = KERNELS[row]
    real, done = getattr(module, name), dict.fromkeys([ARITHMETIC, CACHE, MEMORY], 0.0)
    inside = counting = 0.0

    def counted(*arguments: Any, **options: Any) -> Any:
        nonlocal inside, counting
        started = time.perf_counter()
        result = real(*arguments, **options)
        inside += (ended := time.perf_counter()) - started
        for limit, amount in count(result, *arguments, **options).items():
            done[limit] += amount
        counting += time.perf_counter() - ended
        return result

    with mock.patch.object(module, name, counted):
        whole = timed(work)[0].wall
    return {"row": row, "kernel": name, "seconds": inside, "of the call": inside / (whole - counting), **done}
