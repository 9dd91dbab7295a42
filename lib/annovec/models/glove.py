"""GloVe (Pennington et al. 2014; equation 2 of Almasian et al. 2019)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annovec.counts.rows import Counts
from annovec.kernels import factorize, simd
from annovec.models.blocks import Blocks, check_least_squares
from annovec.models.training import Training
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.vectors.embeddings import Embeddings


@dataclass(frozen=True)
class GloVe:
    """Trains a word vector and a context vector for each word, and returns their sum. If `tied`, it trains only one.

    A count y weighs min(1, (y / x_max) ^ alpha). The usual x_max of 100 suits billions of words, not millions.
    """

    dim: int = 100
    epochs: int = 25
    learning_rate: float = 0.1
    x_max: float = 10.0
    alpha: float = 0.75
    tied: bool = False

    def __post_init__(self) -> None:
        check_least_squares(self)
        checks.one_of("tied", self.tied, [True, False])

    def fit(self, counts: Counts, seed: int = 0, threads: int | None = None) -> Embeddings:
        """Train on `window_counts(sentences)`."""
        training = Training(self, seed, threads)
        blocks = Blocks(training, counts, self.tied)
        if counts.paired < len(counts.vocabulary):
            raise InputError("These counts have attributes, which GloVe cannot use. Fit Attr2Vec, or count without.")
        tables = [blocks.factors()] if self.tied else [blocks.factors(), blocks.factors()]
        sides = list(zip(tables, reversed(tables), strict=True))
        rate = np.float32(self.learning_rate)

        def epoch(_: int) -> Iterator[tuple[float, int, float]]:
            for rounds in zip(*(blocks.rounds() for _ in sides), strict=True):
                for side, (work, cells) in zip(sides, rounds, strict=True):
                    loss = sum(training.each(factorize.glove, [(*side, *own, rate) for own in work]))
                    yield loss, cells, cells / (len(sides) * blocks.cells)

        training.run(epoch, [table.vectors for table in tables])
        total = np.sum([simd.matrix(table.vectors)[blocks.rows] for table in tables], axis=0)
        return training.result(counts.vocabulary, total)
