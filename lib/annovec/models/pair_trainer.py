"""Train on (source, target) pairs by negative sampling, on any number of threads. A rerun gives the same bits.

For each chunk of pairs, the rows are split at random into parts. A thread trains the pairs between one part of the
sources and one part of the targets, and draws its noise from that part of the targets. Then the threads change parts.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from annovec.kernels import contrast, examples, simd
from annovec.kernels.random import alias_tables
from annovec.models.training import Training, schedule

CHUNK = 400_000
"""How many pairs a thread trains before the rows are split into new parts: some 50 ms of work."""
OPENING = 30_000
"""How many pairs are trained on one thread at the start. The first steps set a direction that all vectors share. Parts
trained separately would each set their own, and a vector would show its first part for many epochs."""
FEW_PAIRS = 4_000
"""A thread should train at least this many pairs before it has to wait for the others."""
_FEWEST_SPLITS = 20
"""A run splits its rows at least this often. With few splits, the vectors show which parts they were in."""
_LONGEST_RUN, _FEWEST_RUNS = 16, 100
"""A part is made of runs of rows. A core fetches past the end of a row, and would take the next from another core."""
_SMALLEST_PART = 32


def batch_size(rate: float, negatives: int, likeliest: float) -> int:
    """How many pairs to put in a batch.

    A batch computes all its steps from the rows as they were before it. So it is made smaller when the likeliest noise
    row, drawn with probability `likeliest`, would add up too many such steps.
    """
    return int(np.clip(0.4 / (rate * negatives * likeliest), 1, simd.LANES))


def noise_table(weights: np.ndarray) -> np.ndarray:
    return alias_tables(np.array([0, len(weights)]), np.arange(len(weights), dtype=np.int32), weights)


class PairTrainer:
    """`noise` is each row's weight in the draw of negatives. Put the commonest rows first, to balance the parts.

    The whole run has about `pairs` pairs. That decides its `threads`, and each one's `chunk` of pairs.
    """

    def __init__(
        self, training: Training, inputs: np.ndarray, outputs: np.ndarray, noise: np.ndarray, pairs: float
    ) -> None:
        self.training, self.inputs, self.outputs = training, inputs, outputs
        self.noise = noise / noise.sum()
        tied = inputs is outputs
        parts_each = 2 if tied else 1
        few = FEW_PAIRS * parts_each
        fed = min(math.isqrt(int(pairs / (_FEWEST_SPLITS * few))), CHUNK // few)
        self.threads = max(1, min(training.threads, fed, len(outputs) // (parts_each * _SMALLEST_PART)))
        self.chunk = CHUNK if self.threads == 1 else min(CHUNK, pairs / (_FEWEST_SPLITS * self.threads))
        self.parts = 1 if self.threads == 1 else parts_each * self.threads
        self._rounds = schedule(self.parts, tied)
        self._scratch = [contrast.scratch(training.model.dim, training.model.negatives) for _ in range(self.threads)]
        self._whole, self._opened = noise_table(self.noise), False

    def train(
        self, sample: Callable[..., np.ndarray], jobs: Sequence[tuple[Any, ...]], rates: tuple[float, float],
        shifts: tuple[float, float] = (0.0, 0.0),
    ) -> tuple[float, int]:  # fmt: skip
        """Train on the pairs that `sample(*job)` gives, at a rate between `rates`. Return their loss and number."""
        if self.parts == 1:
            pairs = sample(*jobs[0]) if len(jobs) == 1 else np.concatenate([sample(*job) for job in jobs])
            return self._train_whole(pairs, rates[0] + (rates[1] - rates[0]) / 2, shifts), len(pairs)
        loss, done = 0.0, 0
        if not self._opened:
            opening, self._opened = sample(*jobs[0])[:OPENING], True
            loss, done = self._train_whole(opening, rates[0], shifts), len(opening)
        pairs, starts, tables, weights = self._deal(sample, jobs, done)
        likeliest = self.noise.max() * self.parts

        def task(blocks: list[int], scratch: contrast.Scratch, rate: float, states: list[np.uint64]) -> float:
            total, size = 0.0, batch_size(rate, self.training.model.negatives, likeliest)
            for block, state in zip(blocks, states, strict=True):
                part = block % self.parts
                step = contrast.Step(rate, size, float(weights[part]), *shifts)
                chosen = pairs[starts[block] : starts[block + 1]]
                total += contrast.train_pairs(self.inputs, self.outputs, chosen, tables[part], scratch, step, state)
            return total

        for at, tasks in enumerate(self._rounds.tolist()):
            rate = rates[0] + (rates[1] - rates[0]) * (at + 0.5) / len(self._rounds)
            work = [
                (blocks, scratch, rate, [self.training.state() for _ in blocks])
                for blocks, scratch in zip(tasks, self._scratch, strict=True)
            ]
            loss += sum(self.training.each(task, work))
        return loss, done + len(pairs)

    def _train_whole(self, pairs: np.ndarray, rate: float, shifts: tuple[float, float]) -> float:
        step = contrast.Step(rate, batch_size(rate, self.training.model.negatives, self.noise.max()), 1.0, *shifts)
        state = self.training.state()
        return contrast.train_pairs(self.inputs, self.outputs, pairs, self._whole, self._scratch[0], step, state)

    def _deal(
        self, sample: Callable[..., np.ndarray], jobs: Sequence[tuple[Any, ...]], done: int
    ) -> tuple[np.ndarray, np.ndarray, list[np.ndarray], np.ndarray]:
        """Split the rows into random parts, and sort the sampled pairs, except the first `done`, into blocks.

        Returns the pairs, where each block starts, and each part's noise table and noise weight.
        """
        parts, rows = self.parts, len(self.outputs)
        # Of every `parts` consecutive runs of rows, one goes to each part, starting with a random part.
        run = int(np.clip(rows // (parts * _FEWEST_RUNS), 1, _LONGEST_RUN))
        runs = (np.arange(rows, dtype=np.int32) + self.training.random.integers(run, dtype=np.int32)) // np.int32(run)
        first_parts = self.training.random.integers(parts, size=runs[-1] // parts + 1, dtype=np.int32)
        part_of: np.ndarray = (first_parts[runs // parts] + runs) % np.int32(parts)

        def draw(at: int, job: tuple[Any, ...]) -> tuple[np.ndarray, np.ndarray]:
            pairs = sample(*job)[0 if at else done :]
            return pairs, examples.block_sizes(pairs, part_of, parts)

        drawn, counts = zip(*self.training.each(draw, list(enumerate(jobs))), strict=True)
        sizes = np.array(counts)
        starts = np.concatenate([[0], np.cumsum(sizes.sum(axis=0))])
        places = starts[:-1] + np.cumsum(sizes, axis=0) - sizes
        pairs = np.empty((starts[-1], 2), np.int32)
        moves = [(some, part_of, parts, place, pairs) for some, place in zip(drawn, places, strict=True)]
        self.training.each(examples.sort_into_blocks, moves)

        def table(part: int) -> np.ndarray:
            members = np.flatnonzero(part_of == part).astype(np.int32)
            return alias_tables(np.array([0, len(members)]), members, self.noise[members])

        # A part that is the target of few pairs makes each of its negatives count for more, so that a row's
        # expected pull as noise is what it would be on one thread.
        targeted = sizes.reshape(-1, parts).sum(axis=0)
        weights = np.bincount(part_of, self.noise, parts) * len(pairs) / np.maximum(targeted, 1)
        return pairs, starts, self.training.each(table, [(part,) for part in range(parts)]), np.minimum(weights, 2)
