"""What every trainer shares: the loop over epochs, its threads, and the schedule that keeps them apart."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np

from annovec import __version__
from annovec.kernels import simd
from annovec.runtime import checks
from annovec.runtime.errors import DivergenceError
from annovec.runtime.parallel import cores, progress
from annovec.vectors.embeddings import Embeddings
from annovec.vectors.vocabulary import Vocabulary

MAX_DIM = 2048
RUNAWAY = 1e4
"""A coordinate of this size means that training has diverged. Normal ones are far smaller."""


def check_basics(model: Any) -> None:
    checks.whole("dim", model.dim, most=MAX_DIM)
    checks.whole("epochs", model.epochs)
    checks.number("learning_rate", model.learning_rate)


class Training:
    """The state of one `fit`. Kernels run in short calls without the GIL, so the progress bar and Ctrl-C work."""

    def __init__(self, model: Any, seed: int, threads: int | None) -> None:
        checks.whole("seed", seed, least=0, most=2**64 - 1)
        self.model, self.seed = model, int(seed)
        self.threads = cores() if threads is None else threads
        checks.whole("threads", self.threads, most=1024)
        self.random = np.random.default_rng(seed)
        self.history: list[float] = []
        self._hands = min(self.threads, cores())
        self._pool = ThreadPoolExecutor(max(1, self._hands - 1))  # Its threads start when needed, and end with it.

    def reserve(self, rows: int, other_bytes: float = 0) -> None:
        """Raise an error, before anything is allocated, if `rows` vectors and `other_bytes` exceed the memory."""
        size = 4 * rows * simd.padded(self.model.dim) + other_bytes
        checks.fits_in_memory(type(self.model).__name__, size, "Lower dim or threads, or raise min_count.")

    def random_table(self, rows: int, spread: float) -> np.ndarray:
        """A table of vectors drawn uniformly from ±`spread`."""
        table = simd.table(rows, self.model.dim)
        draws = self.random.random((rows, self.model.dim), np.float32)
        simd.matrix(table)[:, : self.model.dim] = (2 * draws - 1) * spread
        return table

    def state(self) -> np.uint64:
        """A fresh state for a kernel's generator. Only the main thread draws these, always in the same order."""
        return self.random.integers(2**64, dtype=np.uint64)

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Run `work(*job)` for all jobs, on no more threads than there are cores, and wait for them."""
        hands = min(self._hands, len(jobs))

        def share(hand: int) -> list[Any]:
            return [work(*job) for job in jobs[hand::hands]]

        others = [self._pool.submit(share, hand) for hand in range(1, hands)]
        shares = [share(0), *(future.result() for future in others)]
        return [shares[at % hands][at // hands] for at in range(len(jobs))]

    def run(self, epoch: Callable[[int], Iterator[tuple[float, int, float]]], tables: Iterable[np.ndarray]) -> None:
        """Run all epochs. `epoch(e)` yields each step's summed loss, number of examples and share of the epoch."""
        name, epochs = type(self.model).__name__, self.model.epochs
        with progress(epochs, name, "epoch") as bar:
            bar.bar_format = "{l_bar}{bar}| {n:.1f}/{total} epochs [{elapsed}<{remaining}{postfix}]"
            for at in range(epochs):
                total, seen = 0.0, 0
                for loss, examples, share in epoch(at):
                    total, seen = total + loss, seen + examples
                    bar.update(min(share, epochs - bar.n))
                    if not math.isfinite(total):
                        break
                sizes = [size for table in tables for size in (simd.matrix(table).max(), -simd.matrix(table).min())]
                if not math.isfinite(total) or not all(size < RUNAWAY for size in sizes):
                    raise DivergenceError(
                        f"{name} diverged in epoch {at + 1} with learning_rate={self.model.learning_rate}. Lower it."
                    )
                self.history.append(total / seen if seen else math.nan)
                bar.set_postfix(loss=f"{self.history[-1]:.4f}", refresh=False)

    def result(self, vocabulary: Vocabulary, matrix: np.ndarray) -> Embeddings:
        settings = {k: v.item() if isinstance(v, np.generic) else v for k, v in asdict(self.model).items()}
        made = {"annovec": __version__, "model": type(self.model).__name__, "settings": settings}
        provenance = {**made, "seed": self.seed, "threads": int(self.threads)}
        return Embeddings(vocabulary, matrix[:, : self.model.dim], history=self.history, provenance=provenance)


def schedule(parts: int, tied: bool) -> np.ndarray:
    """Plan which blocks `a * parts + b` are trained together. The result is indexed by round, task and turn.

    Every block occurs once, and the tasks of a round share no rows. If the two sides have separate tables, a round is a
    diagonal of the grid of blocks. If they share one (`tied`, with an even number of parts), each task takes two parts,
    paired as in a round-robin tournament, and a last round pairs each part with itself.
    """
    at = np.arange(parts)
    if not tied or parts == 1:
        return (at * parts + (at[:, None] + at) % parts)[:, :, None]
    seats = np.array([[*np.roll(at[:-1], turn), parts - 1] for turn in range(parts - 1)])
    a, b = seats[:, : parts // 2], seats[:, : parts // 2 - 1 : -1]
    alone = (at * (parts + 1)).reshape(1, -1, 2)
    return np.concatenate([np.stack([a * parts + b, b * parts + a], axis=-1), alone])
