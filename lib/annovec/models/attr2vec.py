"""attr2vec (Petroni et al. 2018): GloVe's loss on a factorization machine, which embeds attributes beside words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annovec.counts.rows import Counts
from annovec.kernels import factorize, simd
from annovec.kernels.merge import merge_copies
from annovec.models.blocks import Blocks, check_least_squares
from annovec.models.training import Training
from annovec.vectors.embeddings import Embeddings

FIRST_BIAS_SQUARES = 100
"""The first AdaGrad sum of an attribute's bias. From 1, as for a word, each of a row's biases would correct the whole
miss by itself, and with several attributes they would overshoot together."""
_GAP = 256


@dataclass(frozen=True)
class Attr2Vec:
    """One vector and one bias for each word, dependency context and attribute. Without attributes it is tied GloVe.

    Each pair of variables interacts once, as in the authors' code; equation 4 as printed counts it twice.
    """

    dim: int = 100
    epochs: int = 25
    learning_rate: float = 0.1
    x_max: float = 10.0
    alpha: float = 0.75

    def __post_init__(self) -> None:
        check_least_squares(self)

    def fit(self, counts: Counts, seed: int = 0, threads: int | None = None) -> Embeddings:
        """Train on `window_counts` or `dependency_counts`.

        Attributes occur in every block, so each thread trains its own copy of their vectors. After each round, an
        attribute is set to the average of the copies that were trained on it.
        """
        training = Training(self, seed, threads)
        blocks = Blocks(training, counts, tied=True)
        attributes = len(counts.vocabulary) - counts.paired
        # Unused rows keep the copies apart in memory, or each core would take the next copy's biases from another.
        spaced = attributes + (_GAP if attributes and blocks.threads > 1 else 0)
        training.reserve(2 * (blocks.size + blocks.threads * spaced))
        factors = blocks.factors(blocks.threads * spaced)
        copies, squares = (table[blocks.size :].reshape(blocks.threads, spaced) for table in factors[:2])
        biases = factors.biases[blocks.size :].reshape(blocks.threads, spaced, 2)
        simd.matrix(squares)[:, :attributes] = first_squares(counts)[:, None]
        biases[..., 1] = FIRST_BIAS_SQUARES
        copies[:] = agreed = copies[0].copy()
        shifts = [blocks.size - counts.paired + thread * spaced for thread in range(blocks.threads)]
        rate = np.float32(self.learning_rate)

        def task(shift: int, own: tuple[np.ndarray, np.ndarray]) -> float:
            return factorize.machine(factors, counts.contexts, shift, *own, rate)

        def epoch(_: int) -> Iterator[tuple[float, int, float]]:
            for work, cells in blocks.rounds():
                before = biases.copy()
                loss = sum(training.each(task, list(zip(shifts, work, strict=True))))
                if attributes and blocks.threads > 1 and np.isfinite(loss):
                    moved = (biases != before).any(axis=-1).astype(np.float32)
                    weights = moved / np.maximum(moved.sum(axis=0), 1)
                    merge_copies(agreed, copies.ravel(), weights)
                    biases[..., 0] = before[0, :, 0] + (weights * (biases - before)[..., 0]).sum(axis=0)
                yield loss, cells, cells / blocks.cells

        training.run(epoch, [factors.vectors])
        rows = np.concatenate([blocks.rows, blocks.size + np.arange(attributes)])
        return training.result(counts.vocabulary, simd.matrix(factors.vectors)[rows])


def first_squares(counts: Counts) -> np.ndarray:
    """The first value of each attribute's AdaGrad sum: 1, as for a word, plus 1 for every 100 rows that have it.

    A tag occurs in a large share of all rows. With steps as large as a word's, its vector never settles or may diverge.
    """
    offsets, variables, _ = counts.contexts
    by_context = np.zeros(len(offsets) - 1, np.int64)
    for first in range(0, len(counts), 1 << 20):
        np.add.at(by_context, counts.context[first : first + (1 << 20)], 1)
    rows = np.repeat(by_context, np.diff(offsets))
    return 1 + np.bincount(variables, rows, len(counts.vocabulary))[counts.paired :] / 100
