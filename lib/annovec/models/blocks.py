"""What GloVe and attr2vec share: their settings, and the count matrix cut into blocks that threads never share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from annovec.counts.rows import Counts
from annovec.io.spill import Piece, Scratch, allowance
from annovec.kernels import factorize, simd
from annovec.models.training import Training, check_basics, schedule
from annovec.runtime import checks
from annovec.runtime.errors import InputError

_PARTS = 8, 256
"""The fewest and the most parts of the vocabulary. With few, many cells of a word follow each other in a block."""
_STEP_CELLS = 2_000_000
"""Beyond this many cells in a step there are more parts, since a step's cells are in memory at once."""
_WINDOW = 250
"""With attributes, cells are shuffled within windows of this many, whose rows stay in the cache, and the windows come
in random order. In the order of the counts, the attributes would drift towards the rare words at their end."""
FEW_CELLS = 5_000
"""A thread should train at least this many cells before it has to wait for the others."""
_ROUND_CELLS, _MERGE_CELLS = 300_000, 30_000
"""How many it trains if it can, and how many with its own copy of the attributes, which must not drift far."""
CHUNK_ROWS = 500_000, 8_000_000
"""The fewest and the most rows that are sorted into blocks at once."""


def check_least_squares(model: Any) -> None:
    check_basics(model)
    checks.number("x_max", model.x_max)
    checks.number("alpha", model.alpha, zero=True)


class Blocks:
    """The cells of `counts`, in blocks. If a word has only one vector (`tied`), its pair with itself is left out.

    The rows of the counts are sorted into blocks a chunk at a time, so a block has one span of cells for each chunk.
    Cells that do not fit in memory go to a file in the same order, and so they train to the same bits.
    """

    def __init__(self, training: Training, counts: Counts, tied: bool) -> None:
        if not isinstance(counts, Counts):
            raise InputError(f"Expected counts, not a {type(counts).__name__}. Make them with window_counts.")
        self.training, self._counts, self._tied = training, counts, tied
        training.reserve(6 * len(counts.vocabulary))
        self._attributes = counts.paired < len(counts.vocabulary)
        self.threads = int(np.clip((len(counts) / (FEW_CELLS * (2 if tied else 1))) ** 0.5, 1, training.threads))
        groups = self.threads * (2 if tied and self.threads > 1 else 1)
        self.parts = groups * -(-int(np.clip(len(counts) / _STEP_CELLS, *_PARTS)) // groups)
        self._part_size = -(-counts.paired // self.parts)
        self.size = self.parts * self._part_size
        variables = np.arange(counts.paired)
        self.rows = variables % self.parts * self._part_size + variables // self.parts
        plan = _plan(self.parts, groups, tied)
        self._turn = np.argsort(plan.ravel()).astype(np.uint32).reshape(self.parts, -1)
        self._steps = np.arange(plan.size).reshape(plan.shape)
        self._scratch = Scratch()
        self._cells, self._starts = self._arranged()
        self.cells = int((self._starts[:, -1] - self._starts[:, 0]).sum())
        if not self.cells:
            raise InputError("There are no pairs to train on: no two different words occur together.")

    def _arranged(self) -> tuple[Piece, np.ndarray]:
        """All cells, and for each chunk where its blocks start."""
        rows = len(self._counts)
        size = int(np.clip(rows // 16, *CHUNK_ROWS))
        firsts = np.arange(0, rows, size)
        jobs = [(first, self.training.state()) for first in firsts.tolist()]
        if rows * factorize.CELL.itemsize <= allowance():
            cells = np.empty(rows, factorize.CELL)
            starts = self.training.each(self._arrange, [(cells[first : first + size], first, s) for first, s in jobs])
            return cells, np.array(starts) + firsts[:, None]
        starts = []

        def chunks() -> Iterator[np.ndarray]:
            for first, state in jobs:
                starts.append(self._arrange(some := np.zeros(min(size, rows - first), factorize.CELL), first, state))
                yield some

        return self._scratch.shelf(0).write(chunks(), factorize.CELL), np.array(starts) + firsts[:, None]

    def _arrange(self, cells: np.ndarray, first: int, state: np.uint64) -> np.ndarray:
        model, (left, right, context, count) = self.training.model, self._counts.columns(first, first + len(cells))
        # If not tied, a cell stands for both (i, j) and (j, i). For i = j these are one cell with twice the count.
        diagonal = np.flatnonzero(left == right)
        target = np.log(count)
        target[diagonal] += np.log(2)
        weight = np.exp(np.minimum(np.float32(model.alpha) * (target - np.float32(np.log(model.x_max))), 0))
        weight[diagonal] *= 0 if self._tied else 0.5
        starts = factorize.arrange((left, right, context, target, weight), self._part_size, self._turn, cells)
        if self._attributes:
            # Unshuffled, all cells of one pair of words would be trained in a row, and their steps would overshoot.
            factorize.shuffle_blocks(cells, np.union1d(starts, np.arange(0, starts[-1], _WINDOW)), state)
        return starts

    def factors(self, extra_rows: int = 0) -> factorize.Factors:
        """Small random vectors and zero biases, for the paired variables and then `extra_rows` more."""
        rows, dim = self.size + extra_rows, self.training.model.dim
        biases = np.tile(np.array([0, 1], np.float32), (rows, 1))
        return factorize.Factors(self.training.random_table(rows, 0.5 / dim), simd.table(rows, dim, 1), biases)

    def rounds(self) -> Iterator[tuple[list[tuple[np.ndarray, np.ndarray]], int]]:
        """Yield the rounds in random order: each thread's cells and (start, stop) spans, and the number of cells."""
        random, meetings, steps = self.training.random, len(self._steps), len(self._steps[0])
        count = int(np.clip(self.cells / (meetings * self.threads * _ROUND_CELLS), 1, steps))
        count = steps if self.threads == 1 else count
        rounds = [some for meeting in self._steps for some in np.array_split(random.permutation(meeting), count)]
        for at in random.permutation(len(rounds)):
            blocks = rounds[at].swapaxes(0, 1).reshape(self.threads, -1)
            spans = np.stack([self._starts.T[blocks + end].reshape(self.threads, -1) for end in (0, 1)], axis=-1)
            work = [[own] for own in spans]
            if self._attributes:
                pieces = 1 + int(np.diff(spans).sum()) // (self.threads * _MERGE_CELLS)
                work = [np.array_split(random.permutation(_windows(own)), pieces) for own in spans]
            cells = np.asarray(self._cells)  # A file is mapped anew, so only this round's pages are in memory.
            for piece in zip(*work, strict=True):
                yield [(cells, own) for own in piece], sum(int(np.diff(own).sum()) for own in piece)


def _windows(spans: np.ndarray) -> np.ndarray:
    """The same cells, in spans of at most `_WINDOW`."""
    counts = -((spans[:, 0] - spans[:, 1]) // _WINDOW)
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    starts = np.repeat(spans[:, 0], counts) + _WINDOW * within
    return np.stack([starts, np.minimum(starts + _WINDOW, np.repeat(spans[:, 1], counts))], axis=1)


def _plan(parts: int, groups: int, tied: bool) -> np.ndarray:
    """Every block `a * parts + b` once, indexed by meeting, step, thread and turn.

    The parts form groups, and during a meeting each thread has its groups to itself, so it need not wait between steps.
    A step pairs each part of one group with one of the other.
    """
    size = parts // groups
    left_group, right_group = np.divmod(schedule(groups, tied)[:, None, :, :, None], groups)
    own, step = np.arange(size), np.arange(size)[:, None, None, None]
    left, right = np.broadcast_arrays(left_group * size + own, right_group * size + (step - own) % size)
    left, right = (side.reshape(*side.shape[:3], -1) for side in (left, right))
    together = np.argsort(np.minimum(left, right), kind="stable")  # If tied, (a, b) and (b, a) have the same rows.
    return np.take_along_axis(left * parts + right, together, axis=-1)
