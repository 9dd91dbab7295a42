"""VERSE with adjacency similarity (Tsitsulin et al., arXiv:1803.04742; equation 5 of Almasian et al. 2019)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from annovec.counts.graph import Graph, as_graph
from annovec.kernels import simd
from annovec.kernels.examples import walk
from annovec.models.deepwalk import edge_tables
from annovec.models.pair_trainer import PairTrainer
from annovec.models.training import Training
from annovec.models.word2vec import check_sampling
from annovec.runtime import checks
from annovec.vectors.embeddings import Embeddings


@dataclass(frozen=True)
class Verse:
    """Trains one vector for each node. The whole run samples `steps` edges per node.

    A neighbour is drawn by its edge's weight if `weighted`, and else uniformly, as in equation 5. With `decay` the
    learning rate falls to zero; the authors keep it constant. `epochs` only divides the run for the loss history.
    """

    dim: int = 100
    steps: int = 3000
    negatives: int = 16
    learning_rate: float = 0.025
    weighted: bool = True
    decay: bool = True
    epochs: int = 10

    def __post_init__(self) -> None:
        check_sampling(self)
        checks.whole("steps", self.steps)
        checks.one_of("weighted", self.weighted, [True, False])
        checks.one_of("decay", self.decay, [True, False])

    def fit(self, graph: Graph | Any, seed: int = 0, threads: int | None = None) -> Embeddings:
        """Train on `entity_graph(corpus)` or a networkx graph. A node without edges gets no vector."""
        training, graph = Training(self, seed, threads), as_graph(graph)
        nodes = len(graph)
        training.reserve(3 * nodes, 12 * graph.matrix.nnz)
        vectors = training.random_table(nodes, 0.5)
        trainer = PairTrainer(training, vectors, vectors, np.ones(nodes), self.steps * nodes)
        tables = edge_tables(graph, graph.matrix.data if self.weighted else np.ones_like(graph.matrix.data), training)
        shifts = math.log(nodes), math.log(nodes / self.negatives)
        samples = self.steps * nodes / (self.epochs * trainer.threads)
        chunks = math.ceil(samples / trainer.chunk)

        def epoch(at: int) -> Iterator[tuple[float, int, float]]:
            for chunk in range(at * chunks, (at + 1) * chunks):
                left = [1 - self.decay * done / (self.epochs * chunks) for done in (chunk, chunk + 1)]
                jobs = [(tables, math.ceil(samples / chunks), training.state()) for _ in range(trainer.threads)]
                rates = self.learning_rate * left[0], self.learning_rate * left[1]
                yield *trainer.train(sample_edges, jobs, rates, shifts), 1 / chunks

        training.run(epoch, [vectors])
        return training.result(graph.vocabulary, simd.matrix(vectors))


def sample_edges(tables: tuple[np.ndarray, np.ndarray], count: int, state: np.uint64) -> np.ndarray:
    """`count` pairs of a uniformly drawn node and one of its neighbours."""
    pairs = np.empty((count, 2), np.int32)
    pairs[:, 0] = np.random.default_rng(state).integers(len(tables[0]) - 1, size=count, dtype=np.int32)
    walk(*tables, pairs, state)
    return pairs
