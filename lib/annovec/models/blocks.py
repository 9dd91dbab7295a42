"""What GloVe and attr2vec share: their settings, and the count matrix cut into blocks that threads never share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from annovec.counts.rows import Counts
from annovec.kernels import factorize, simd
from annovec.models.training import Training, check_basics, schedule
from annovec.runtime import checks
from annovec.runtime.errors import InputError

_PART_BYTES = 400_000
"""The rows of two parts should fit in one core's cache."""
_PASSES = 3
"""With attributes, an epoch visits each block in this many pieces, or they would drift towards the last block."""


def check_least_squares(model: Any) -> None:
    check_basics(model)
    checks.number("x_max", model.x_max)
    checks.number("alpha", model.alpha, zero=True)


class Blocks:
    """The cells of `counts`, in blocks. If a word has only one vector (`tied`), its pair with itself is left out."""

    def __init__(self, training: Training, counts: Counts, tied: bool) -> None:
        if not isinstance(counts, Counts):
            raise InputError(f"Expected counts, not a {type(counts).__name__}. Make them with window_counts.")
        model, self.training = training.model, training
        training.reserve(6 * len(counts.vocabulary), 28 * len(counts))
        fitting = counts.paired * 8 * simd.padded(model.dim) // _PART_BYTES
        self._passes = _PASSES if counts.paired < len(counts.vocabulary) else 1
        worthwhile = int((len(counts) / 500) ** 0.5)  # A block needs enough cells to be worth loading its rows.
        wanted = max(min(fitting, worthwhile, 256), 16, training.threads * (2 if tied else 1))
        self.parts = wanted + wanted % 2
        part_size = -(-counts.paired // self.parts)
        self.size = self.parts * part_size
        variables = np.arange(counts.paired)
        self.rows = variables % self.parts * part_size + variables // self.parts

        # If not tied, a cell stands for both (i, j) and (j, i). For i = j these are one cell with twice the count.
        diagonal = np.flatnonzero(counts.left == counts.right)
        target = np.log(counts.count)
        target[diagonal] += np.log(2)
        weight = np.exp(np.minimum(np.float32(model.alpha) * (target - np.float32(np.log(model.x_max))), 0))
        weight[diagonal] *= 0 if tied else 0.5
        columns = counts.left, counts.right, counts.context, target, weight
        self.cells, self._starts = factorize.arrange(columns, self.parts, part_size)
        if self._passes > 1:
            # Unshuffled, all cells of one pair of words would be trained in a row, and their steps would overshoot.
            factorize.shuffle_blocks(self.cells, self._starts, training.state())
        if not len(self.cells):
            raise InputError("There are no pairs to train on: no two different words occur together.")
        self._rounds = schedule(self.parts, tied)
        self.threads = min(training.threads, self._rounds.shape[1])

    def factors(self, extra_rows: int = 0) -> factorize.Factors:
        """Small random vectors and zero biases, for the paired variables and then `extra_rows` more."""
        rows, dim = self.size + extra_rows, self.training.model.dim
        biases = np.tile(np.array([0, 1], np.float32), (rows, 1))
        return factorize.Factors(self.training.random_table(rows, 0.5 / dim), simd.table(rows, dim, 1), biases)

    def rounds(self) -> Iterator[tuple[list[np.ndarray], int]]:
        """Yield the rounds in random order: each thread's (start, stop) ranges, and the round's number of cells."""
        sizes = np.diff(self._starts)[:, None]
        for piece in range(self._passes):
            pieces = self._starts[:-1, None] + sizes * np.array([piece, piece + 1]) // self._passes
            for spans in pieces[self.training.random.permutation(self._rounds)]:
                work = [spans[thread :: self.threads].reshape(-1, 2).copy() for thread in range(self.threads)]
                yield work, int(np.diff(spans).sum())
