"""DeepWalk with weighted walks (Almasian et al. 2019, equations 3 and 4): skip-gram on random walks."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from annovec.counts.graph import Graph, as_graph
from annovec.kernels.examples import walk
from annovec.kernels.random import ALIAS, alias_tables, fill_tables
from annovec.models.training import Training
from annovec.models.word2vec import Reader, check_sampling, train_skipgram
from annovec.runtime import checks
from annovec.text.sentences import Sentences
from annovec.vectors.embeddings import Embeddings

WEIGHTINGS = {"id": np.positive, "log": np.log1p, "sqrt": np.sqrt}
"""The choices for the paper's function f of an edge's weight. "log" is log(1 + w), to stay positive for w < 1."""
_EDGES_A_JOB = 200_000


@dataclass(frozen=True)
class DeepWalk:
    """Takes `walks` walks from every node, of `length` nodes counting the start. All epochs use the same walks."""

    dim: int = 100
    walks: int = 100
    length: int = 4
    weighting: str = "log"
    window: int = 10
    negatives: int = 16
    epochs: int = 2
    learning_rate: float = 0.025
    subsample: float = 0.0

    def __post_init__(self) -> None:
        check_sampling(self)
        checks.whole("walks", self.walks)
        checks.whole("length", self.length, least=2)
        checks.whole("window", self.window, most=1000)
        checks.number("subsample", self.subsample, zero=True)
        checks.one_of("weighting", self.weighting, WEIGHTINGS)

    def fit(self, graph: Graph | Any, seed: int = 0, threads: int | None = None) -> Embeddings:
        """Train on `entity_graph(corpus)` or a networkx graph. A node without edges gets no vector."""
        training, graph = Training(self, seed, threads), as_graph(graph)
        reader = Reader(training, random_walks(training, graph), 1, self.window, self.subsample)
        # The vectors should report how often a key was seen in the text, not in the walks.
        seen = dict(zip(graph.vocabulary.keys, graph.vocabulary.counts.tolist(), strict=True))
        reader.vocabulary = replace(reader.vocabulary, counts=np.array([seen[key] for key in reader.vocabulary.keys]))
        return reader.result(train_skipgram(training, reader)[0])


def edge_tables(graph: Graph, weights: np.ndarray, training: Training | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Where each node's edges start, and the alias tables that draw them in proportion to `weights`."""
    offsets, ends = graph.matrix.indptr.astype(np.int64), graph.matrix.indices.astype(np.int32, copy=False)
    if not training:
        return offsets, alias_tables(offsets, ends, weights)
    cuts = np.unique(np.searchsorted(offsets, np.linspace(0, len(ends), 2 + len(ends) // _EDGES_A_JOB)))
    entries = np.empty(len(ends), ALIAS)
    training.each(fill_tables, [(entries, offsets[a : b + 1], ends, weights) for a, b in pairwise(cuts)])
    return offsets, entries


def random_walks(training: Training, graph: Graph) -> Sentences:
    model, nodes = training.model, len(graph)
    checks.fits_in_memory("The walks", nodes * model.walks * (4 * model.length + 24), "Lower walks or length.")
    tables = edge_tables(graph, WEIGHTINGS[model.weighting](graph.matrix.data), training)
    walks, counts = np.empty((model.walks, nodes, model.length), np.int32), np.zeros(nodes, np.int64)
    for one_from_each_node in walks:
        one_from_each_node[:, 0] = training.random.permutation(nodes)
        walk(*tables, one_from_each_node, training.state())
        counts += np.bincount(one_from_each_node.ravel(), minlength=nodes)
    return Sentences(
        replace(graph.vocabulary, counts=counts), walks.ravel(), np.arange(0, walks.size + 1, model.length)
    )
